package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"

	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/internal/edge/http/negotiate"
	"github.com/lorekeep/lorekeep/internal/edge/http/querycheck"
	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// rawRequest is a GraphQL request as the client wrote it.
type rawRequest struct {
	Query         string          `json:"query"`
	OperationName string          `json:"operationName"`
	Variables     json.RawMessage `json:"variables"`
	Extensions    json.RawMessage `json:"extensions"`
}

// readRequest returns the body of a POST, and nothing for a GET.
func (s *Server) readRequest(w http.ResponseWriter, r *http.Request, endpoint Endpoint) ([]byte, error) {
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		return nil, nil
	case http.MethodPost:
		return s.readBody(w, r, endpoint)
	}
	w.Header().Set("Allow", "GET, POST")
	return nil, WrongMethod("use GET or POST")
}

// mayUpload reports whether the caller works on content, and so may send packages, tables and PO files in a request.
func mayUpload(r *http.Request) bool {
	return access.From(r.Context()).Has(model.RoleAuthor, model.RoleEditor, model.RoleTranslator)
}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request, endpoint Endpoint) (body []byte, err error) {
	if !isJSON(r.Header.Get("Content-Type")) {
		err = model.Errorf(model.BadUserInput, `send the header "Content-Type: application/json"`)
		return nil, WithStatus(http.StatusUnsupportedMediaType, err)
	}
	limit, flag := s.config.Limits.RequestBytes, model.MaxRequestBytes
	if mayUpload(r) {
		limit, flag = s.config.Limits.UploadBytes, model.MaxUploadBytes
	}
	release, err := s.holdRequest(r)
	if err != nil {
		return nil, err
	}
	defer release()
	if r.ContentLength <= limit {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	}
	if _, cut := errors.AsType[*http.MaxBytesError](err); cut || r.ContentLength > limit {
		return nil, s.refuseLarge(r, endpoint, body, model.OverLimit("the request, in bytes,", limit, flag))
	}
	if err != nil {
		return nil, model.Errorf(model.BadUserInput, "the request's body did not arrive whole")
	}
	return body, nil
}

// refuseLarge returns the error for a body that is too large, of which read has been read.
func (s *Server) refuseLarge(r *http.Request, endpoint Endpoint, read []byte, overLimit error) error {
	start := io.LimitReader(io.MultiReader(bytes.NewReader(read), r.Body), s.config.Limits.RequestBytes)
	// A higher limit would not help a caller who may not upload at all.
	denied := endpoint.Executor.checkMutationRoles(r.Context(), queryIn(start))
	if denied == nil {
		return WithStatus(http.StatusRequestEntityTooLarge, overLimit)
	}
	if access.From(r.Context()).Key != nil {
		// A client that is still sending would see a reset connection instead of the answer.
		_, _ = io.CopyN(io.Discard, r.Body, s.config.Limits.UploadBytes)
	}
	return denied
}

// queryIn returns the query of a body that may be cut short, or "" if it comes after the cut.
func queryIn(body io.Reader) string {
	decoder := json.NewDecoder(body)
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return ""
	}
	for {
		var value json.RawMessage
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return ""
		}
		var query string
		if name == "query" && json.Unmarshal(value, &query) == nil {
			return query
		}
	}
}

func isJSON(contentType string) bool {
	if contentType != negotiate.JSON {
		contentType, _, _ = mime.ParseMediaType(contentType)
	}
	return contentType == negotiate.JSON
}

func parseRequest(r *http.Request, body []byte) (sent rawRequest, err error) {
	if r.Method != http.MethodPost {
		query := r.URL.Query()
		return rawRequest{query.Get("query"), query.Get("operationName"), []byte(query.Get("variables")), []byte(query.Get("extensions"))}, nil
	}
	body, err = text.Decode(body)
	if err != nil {
		return sent, model.Errorf(model.BadUserInput, "the request's body is not UTF-8")
	}
	if json.Unmarshal(body, &sent) != nil {
		return sent, model.Errorf(model.BadUserInput, `the body must be a JSON object such as {"query": "…", "variables": {…}}`)
	}
	return sent, nil
}

// params is a GraphQL request with its variables and extensions decoded.
type params struct {
	graphql.RawParams
	// rawVariables is the JSON of the variables, if there are any.
	rawVariables []byte
}

func (raw rawRequest) decode(header http.Header) (params, error) {
	sent := params{RawParams: graphql.RawParams{Query: raw.Query, OperationName: raw.OperationName, Headers: header}}
	if !decodeObject(raw.Variables, &sent.Variables) || !decodeObject(raw.Extensions, &sent.Extensions) {
		return sent, model.Errorf(model.BadUserInput, "variables and extensions must be JSON objects")
	}
	if raw.Query == "" && sent.Extensions["persistedQuery"] == nil {
		return sent, model.Errorf(model.BadUserInput, "the request has no query")
	}
	if len(sent.Variables) > 0 {
		sent.rawVariables = raw.Variables
		querycheck.NormalizeIntegers(sent.Variables)
	}
	return sent, nil
}

func decodeObject(raw []byte, into *map[string]any) bool {
	if len(raw) == 0 {
		return true
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return decoder.Decode(into) == nil
}
