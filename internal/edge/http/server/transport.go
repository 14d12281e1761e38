package server

import (
	"bytes"
	"context"
	"net/http"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/internal/edge/http/negotiate"
	"github.com/lorekeep/lorekeep/model"
)

// cacheSlot is where a request's answer is in the response cache, or would be.
type cacheSlot struct {
	key   string
	basis Basis
}

// serveHTTP follows the GraphQL over HTTP specification. gqlgen's own
// transports have no body limit, echo a malformed body, and answer 422.
// The caller has been admitted, so the cache answers nobody else.
func (s *Server) serveHTTP(w http.ResponseWriter, r *http.Request, route Route) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = recovered(r.Context(), cause)
		}
	}()
	endpoint, err := route(r.Context(), r)
	if err != nil {
		return err
	}
	body, err := s.readRequest(w, r, endpoint)
	if err != nil {
		return err
	}
	slot := cacheSlot{s.responses.keyOf(r, body), endpoint.Basis(r.Context())}
	if found := s.responses.find(slot.key, slot.basis); found != nil && !negotiate.PrefersStream(r.Header) {
		s.counters.cache("hit")
		found.sendFromCache(w, r)
		return nil
	}
	raw, err := parseRequest(r, body)
	if err != nil {
		return err
	}
	sent, err := raw.decode(r.Header)
	if err != nil {
		return err
	}
	if sent.Query != "" && sent.Extensions["persistedQuery"] != nil {
		// This request registers a persisted query, which an answer from the cache would not do.
		slot.key = ""
	}
	return s.execute(w, r, endpoint, sent, slot)
}

func (s *Server) execute(w http.ResponseWriter, r *http.Request, endpoint Endpoint, sent params, slot cacheSlot) error {
	ctx, streaming := r.Context(), negotiate.PrefersStream(r.Header)
	o, problems := endpoint.prepare(ctx, sent)
	if o != nil && o.kind() == ast.Subscription {
		// A stream is the only form that its answer can have.
		streaming = negotiate.AcceptsStream(r.Header)
	}
	if streaming {
		if err := s.load.streams.enter(); err != nil {
			return err
		}
		defer s.load.streams.leave()
	}
	exchangeOf(ctx).mutated = o != nil && o.kind() == ast.Mutation
	switch {
	case o == nil && streaming:
		s.stream(ctx, w, oneResponse(&graphql.Response{Errors: problems}))
	case o == nil:
		respond(w, r, refusalStatus(r, problems[0]), &graphql.Response{Errors: problems})
	case o.kind() == ast.Mutation && r.Method != http.MethodPost:
		w.Header().Set("Allow", "POST")
		return WrongMethod("a mutation needs POST")
	case streaming:
		if o.kind() == ast.Subscription {
			var end context.CancelFunc
			ctx, end = s.streamContext(ctx, r.Header.Get("Authorization"))
			defer end()
		}
		s.stream(ctx, w, o.start(ctx))
	case o.kind() == ast.Subscription:
		return model.Errorf(model.BadUserInput, `a subscription needs a websocket, or the header "Accept: text/event-stream"`)
	default:
		next := o.start(ctx)
		if response := next(); response != nil {
			s.sendAndCache(w, r, response, o, slot)
		}
	}
	return nil
}

// sendAndCache sends a response, and caches it if it may be used again.
func (s *Server) sendAndCache(w http.ResponseWriter, r *http.Request, response *graphql.Response, o *operation, slot cacheSlot) {
	if o.release != nil {
		defer o.release()
	}
	if !o.reuse.Content || len(response.Errors) > 0 {
		respond(w, r, executedStatus(response), response)
		return
	}
	s.counters.cache("miss")
	withEncoded(response, func(body []byte) {
		// If the content changed while the operation ran, the answer may show either state, so it is not cached.
		if s.responses.accepts(slot.key, body) && o.Basis(r.Context()) == slot.basis {
			s.responses.add(slot.key, newAnswer(bytes.Clone(body), slot.basis, o)).send(w, r)
		} else {
			newAnswer(body, slot.basis, o).send(w, r)
		}
	})
}

// refusalStatus is for a well-formed request that was not run. A client of
// plain JSON cannot tell our 4xx from a proxy's, so it gets 200.
func refusalStatus(r *http.Request, problem *gqlerror.Error) int {
	if status, ok := ownStatus(problem); ok {
		return status
	}
	switch {
	case negotiate.JSONType(r.Header) == negotiate.JSON, problem.Extensions["code"] == "PERSISTED_QUERY_NOT_FOUND":
		return http.StatusOK
	case model.CodeOf(problem) == model.Internal:
		// The executor's own errors have no code of ours.
		return http.StatusBadRequest
	}
	return StatusOf(problem)
}

// executedStatus is 200, unless the operation was shed and has no data to lose.
func executedStatus(response *graphql.Response) int {
	if len(response.Errors) > 0 && (response.Data == nil || string(response.Data) == "null") {
		if status, ok := ownStatus(response.Errors[0]); ok {
			return status
		}
	}
	return http.StatusOK
}
