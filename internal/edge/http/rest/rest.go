// Package rest serves released content on the read-only routes that HeroScript
// launchers already use, and the economy's history as CSV, under the same access rules as the GraphQL API.
package rest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/gzhttp"

	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/history"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Prefix is the path below which the routes are.
const Prefix = "/api/v1/"

var compressStream, _ = gzhttp.NewWrapper(gzhttp.EnableZstd(false))

type routes struct {
	edge       *server.Server
	publishing *publishing.Service
	history    *history.Service
	limits     server.Limits
	log        *slog.Logger
}

// New returns the handler of everything below Prefix, and of SchemaRoute.
func New(edge *server.Server, service *publishing.Service, economy *history.Service, limits server.Limits, log *slog.Logger) http.Handler {
	r := &routes{edge, service, economy, limits, log}
	mux := http.NewServeMux()
	mux.Handle(Prefix+"content/settings", route(r, r.settings))
	mux.Handle(Prefix+"content/revisions", route(r, r.revisions))
	mux.Handle(Prefix+"content/revisions/{revision}", route(r, r.revision))
	mux.Handle(Prefix+"content/{kind}", route(r, r.definitions))
	mux.Handle(Prefix+"content/{kind}/{id...}", route(r, r.definition))
	mux.Handle(SchemaRoute, route(r, r.editorSchema))
	mux.Handle(Prefix+"economy/{setting}/{file}", compressStream(http.HandlerFunc(r.download)))
	mux.HandleFunc(Prefix, func(w http.ResponseWriter, request *http.Request) {
		r.refuse(w, request, server.NotFound("there is no such route; only those below %[1]scontent/ and %[1]seconomy/ are served", Prefix))
	})
	return mux
}

// route admits the caller, and writes what read returns.
func route[T any](r *routes, read func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Allow", "GET, HEAD")
		admitted, err := r.admit(request)
		var body []byte
		if err == nil {
			body, err = r.edge.BuildAnswer(admitted.Context(), func(ctx context.Context) ([]byte, error) {
				answer, err := read(admitted.WithContext(ctx))
				return encode(answer), err
			})
		}
		if err == nil {
			err = send(w, admitted, body)
		}
		if err != nil {
			r.refuse(w, request, err)
		}
	}
}

func send(w http.ResponseWriter, request *http.Request, body []byte) error {
	header, etag := w.Header(), `"`+jsondoc.HashBytes(body)[:32]+`"`
	header.Add("Vary", "Authorization, Accept-Language")
	body = server.Compress(header, request, body)
	release, err := server.HoldAnswer(request.Context(), body)
	if err != nil {
		header.Del("Content-Encoding")
		return err
	}
	defer release()
	if header.Get("Content-Encoding") != "" {
		// A strong tag would promise the same bytes in both encodings.
		etag = "W/" + etag
	}
	header.Set("Content-Type", "application/json; charset=utf-8")
	header.Set("ETag", etag)
	header.Set("Cache-Control", server.CacheControl(access.From(request.Context()), false))
	http.ServeContent(w, request, "", time.Time{}, bytes.NewReader(body))
	return nil
}

func (r *routes) admit(request *http.Request) (*http.Request, error) {
	admitted, err := r.edge.Admit(request)
	if err == nil {
		// Admit skips this check for a websocket upgrade, which these routes treat as an ordinary request.
		err = access.From(admitted.Context()).CheckAdmitted()
	}
	switch {
	case err != nil:
		return nil, err
	case request.Method != http.MethodGet && request.Method != http.MethodHead:
		return nil, server.WrongMethod("these routes are read-only; changes go through /graphql")
	case !isText(request):
		return nil, model.Errorf(model.BadUserInput, "the address must be UTF-8 text without U+0000")
	}
	return admitted.WithContext(r.publishing.Pin(admitted.Context())), nil
}

// isText is false for an address that PostgreSQL would refuse as a string.
func isText(request *http.Request) bool {
	all := request.URL.Path + fmt.Sprint(request.URL.Query())
	return utf8.ValidString(all) && !strings.ContainsRune(all, 0)
}

func encode[T any](answer T) []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	// The answers hold only strings, numbers and documents that were parsed before.
	_ = encoder.Encode(answer)
	return body.Bytes()
}

// problem is an RFC 9457 error.
type problem struct {
	Type          string `json:"type"`
	Title         string `json:"title"`
	Status        int    `json:"status"`
	Detail        string `json:"detail"`
	Instance      string `json:"instance"`
	Code          string `json:"code"`
	CorrelationID string `json:"correlationId"`
}

var problemCodes = map[int]string{
	http.StatusBadRequest:          "INVALID_REQUEST",
	http.StatusUnauthorized:        "UNAUTHORIZED",
	http.StatusForbidden:           "FORBIDDEN",
	http.StatusNotFound:            "RESOURCE_NOT_FOUND",
	http.StatusMethodNotAllowed:    "INVALID_REQUEST",
	http.StatusTooManyRequests:     "LIMIT_EXCEEDED",
	http.StatusInternalServerError: "INTERNAL",
	http.StatusServiceUnavailable:  "DEPENDENCY_UNAVAILABLE",
}

func (r *routes) refuse(w http.ResponseWriter, request *http.Request, err error) {
	r.edge.CountShed(err)
	p := problem{
		Type: "about:blank", Status: server.StatusOf(err), Instance: request.URL.Path, CorrelationID: server.RequestID(request.Context()),
	}
	coded, isCoded := errors.AsType[*model.Error](err)
	switch {
	case isCoded:
		p.Detail = coded.Message
	case request.Context().Err() == nil:
		r.log.ErrorContext(request.Context(), "a request failed", "path", p.Instance, "error", err)
		p.Detail = "the server failed; its log has the details"
	}
	p.Title, p.Code = http.StatusText(p.Status), problemCodes[p.Status]
	w.Header().Set("Content-Type", "application/problem+json")
	w.Header().Set("Cache-Control", "no-store")
	server.SetRefusalHeaders(w.Header(), p.Status)
	w.WriteHeader(p.Status)
	_, _ = w.Write(encode(p))
}
