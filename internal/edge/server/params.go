package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"unicode/utf8"

	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// envelope is a GraphQL request as it travels.
type envelope struct {
	Query         string          `json:"query"`
	OperationName string          `json:"operationName"`
	Variables     json.RawMessage `json:"variables"`
	Extensions    json.RawMessage `json:"extensions"`
}

func (s *Server) readEnvelope(w http.ResponseWriter, r *http.Request) (envelope, error) {
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		query := r.URL.Query()
		return envelope{query.Get("query"), query.Get("operationName"), []byte(query.Get("variables")), []byte(query.Get("extensions"))}, nil
	case http.MethodPost:
		return s.readBody(w, r)
	}
	w.Header().Set("Allow", "GET, POST")
	return envelope{}, withStatus(http.StatusMethodNotAllowed, model.Errorf(model.BadUserInput, "use GET or POST"))
}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request) (sent envelope, err error) {
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != "application/json" {
		return sent, withStatus(http.StatusUnsupportedMediaType, model.Errorf(model.BadUserInput, `send the header "Content-Type: application/json"`))
	}
	limit, flag := s.config.Limits.RequestBytes, "max-request-bytes"
	if access.From(r.Context()).Has(model.RoleAuthor) {
		limit, flag = s.config.Limits.UploadBytes, "max-upload-bytes"
	}
	var body []byte
	if r.ContentLength <= limit {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	if _, cut := errors.AsType[*http.MaxBytesError](err); cut || r.ContentLength > limit {
		return sent, withStatus(http.StatusRequestEntityTooLarge, model.OverLimit("the request, in bytes,", limit, flag))
	}
	switch {
	case err != nil:
		return sent, model.Errorf(model.BadUserInput, "the request's body did not arrive whole")
	case !utf8.Valid(body):
		return sent, model.Errorf(model.BadUserInput, "the request's body is not UTF-8")
	case json.Unmarshal(bytes.TrimPrefix(body, []byte("\uFEFF")), &sent) != nil:
		return sent, model.Errorf(model.BadUserInput, `the body must be a JSON object such as {"query": "…", "variables": {…}}`)
	}
	return sent, nil
}

func (e envelope) params(r *http.Request) (*graphql.RawParams, error) {
	params := &graphql.RawParams{Query: e.Query, OperationName: e.OperationName, Headers: r.Header}
	if !decodeObject(e.Variables, &params.Variables) || !decodeObject(e.Extensions, &params.Extensions) {
		return nil, model.Errorf(model.BadUserInput, "variables and extensions must be JSON objects")
	}
	if e.Query == "" && params.Extensions["persistedQuery"] == nil {
		return nil, model.Errorf(model.BadUserInput, "the request has no query")
	}
	return params, nil
}

func decodeObject(raw []byte, into *map[string]any) bool {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return len(raw) == 0 || decoder.Decode(into) == nil
}
