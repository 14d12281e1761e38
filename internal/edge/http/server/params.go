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

// readRequest returns the body of a POST, and nothing for a GET.
func (s *Server) readRequest(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		return nil, nil
	case http.MethodPost:
		return s.readBody(w, r)
	}
	w.Header().Set("Allow", "GET, POST")
	return nil, withStatus(http.StatusMethodNotAllowed, model.Errorf(model.BadUserInput, "use GET or POST"))
}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request) (body []byte, err error) {
	if !isJSON(r.Header.Get("Content-Type")) {
		return nil, withStatus(http.StatusUnsupportedMediaType, model.Errorf(model.BadUserInput, `send the header "Content-Type: application/json"`))
	}
	limit, flag := s.config.Limits.RequestBytes, model.MaxRequestBytes
	if access.From(r.Context()).Has(model.RoleAuthor) {
		limit, flag = s.config.Limits.UploadBytes, model.MaxUploadBytes
	}
	if r.ContentLength <= limit {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	if _, cut := errors.AsType[*http.MaxBytesError](err); cut || r.ContentLength > limit {
		return nil, withStatus(http.StatusRequestEntityTooLarge, model.OverLimit("the request, in bytes,", limit, flag))
	}
	if err != nil {
		return nil, model.Errorf(model.BadUserInput, "the request's body did not arrive whole")
	}
	return body, nil
}

func isJSON(contentType string) bool {
	if contentType != jsonType {
		contentType, _, _ = mime.ParseMediaType(contentType)
	}
	return contentType == jsonType
}

func openEnvelope(r *http.Request, body []byte) (sent envelope, err error) {
	switch {
	case r.Method != http.MethodPost:
		query := r.URL.Query()
		return envelope{query.Get("query"), query.Get("operationName"), []byte(query.Get("variables")), []byte(query.Get("extensions"))}, nil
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
