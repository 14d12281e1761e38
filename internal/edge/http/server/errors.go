package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/internal/edge/http/querycheck"
	"github.com/lorekeep/lorekeep/model"
)

// statusError is a failure with an HTTP status that its code does not imply.
type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// WithStatus gives an error an HTTP status other than that of its code.
func WithStatus(status int, err error) error { return statusError{err, status} }

// ownStatus returns the HTTP status of an error that must not be sent with 200, such as a refusal for rate or load.
func ownStatus(err error) (int, bool) {
	if explicit, ok := errors.AsType[statusError](err); ok {
		return explicit.status, true
	}
	coded, ok := errors.AsType[*model.Error](err)
	return http.StatusServiceUnavailable, ok && coded.LimitFlag != ""
}

// NotFound refuses a request whose address leads to nothing.
func NotFound(format string, args ...any) error {
	return WithStatus(http.StatusNotFound, model.Errorf(model.BadUserInput, format, args...))
}

// WrongMethod refuses a request for its HTTP method.
func WrongMethod(message string) error {
	return WithStatus(http.StatusMethodNotAllowed, model.Errorf(model.BadUserInput, "%s", message))
}

// StatusOf returns the HTTP status for a request that was refused whole.
func StatusOf(err error) int {
	if status, ok := ownStatus(err); ok {
		return status
	}
	switch model.CodeOf(err) {
	case model.Unauthenticated:
		return http.StatusUnauthorized
	case model.Forbidden:
		return http.StatusForbidden
	case model.BadUserInput, model.LimitExceeded:
		return http.StatusBadRequest
	case model.Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

// refuse answers a GraphQL request that is not run at all.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	respond(w, r, StatusOf(err), s.failure(r.Context(), err))
}

func (s *Server) failure(ctx context.Context, err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{s.present(ctx, err)}}
}

type errorCountKey struct{}

func countingErrors(ctx context.Context) context.Context {
	return context.WithValue(ctx, errorCountKey{}, new(atomic.Int32))
}

// presentFirst drops all but the first errors of a response. One bad argument in a list is an error for each entry.
func (s *Server) presentFirst(ctx context.Context, err error) *gqlerror.Error {
	if count, ok := ctx.Value(errorCountKey{}).(*atomic.Int32); ok && count.Add(1) > querycheck.MaxErrors {
		return nil
	}
	return s.present(ctx, err)
}

// present is the one place where an error becomes what a client sees. Only
// messages that were written for clients get through.
func (s *Server) present(ctx context.Context, err error) *gqlerror.Error {
	shown := *graphql.DefaultErrorPresenter(ctx, err)
	if shown.Extensions["code"] != nil {
		return &shown
	}
	code := model.Internal
	coded, isCoded := errors.AsType[*model.Error](err)
	refusal, isRefusal := errors.AsType[model.UserError](err)
	switch {
	case isCoded:
		code, shown.Message = coded.Code, coded.Message
		if coded.Cause != nil && ctx.Err() == nil {
			s.log.WarnContext(ctx, "a request failed", "code", code, "error", coded.Cause)
		}
	case isRefusal:
		// A query has no userErrors to put it in.
		code, shown.Message = model.BadUserInput, refusal.Error()
	case shown.Err == nil && graphql.GetFieldContext(ctx) == nil, len(shown.Path) > len(graphql.GetPath(ctx)):
		// gqlgen itself rejected the request, or one of the field's arguments.
		code = model.BadUserInput
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		code, shown.Message = model.Unavailable, "the request was cancelled or took too long"
	default:
		s.log.ErrorContext(ctx, "a request failed", "path", shown.Path.String(), "error", err)
		shown.Message = "the server failed; its log has the details"
	}
	s.CountShed(err)
	s.counters.errors(string(code))
	if x := exchangeOf(ctx); x != nil {
		x.failure.Store(&code)
	}
	shown.Extensions = map[string]any{"code": code}
	return &shown
}

// CountShed adds to the metric if err is a refusal for overload. Call it once for each error that a client is sent.
func (s *Server) CountShed(err error) {
	if coded, ok := errors.AsType[*model.Error](err); ok && coded.LimitFlag != "" {
		s.counters.shed(coded.LimitFlag)
	}
}

func recovered(_ context.Context, cause any) error {
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}
