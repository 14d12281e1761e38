package server

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/model"
)

const graphQLResponseType = "application/graphql-response+json"

// httpTransport follows the GraphQL over HTTP specification. gqlgen's own
// transports have no body limit, echo a malformed body, and answer 422.
type httpTransport struct{ server *Server }

func (httpTransport) Supports(*http.Request) bool { return true }

func (t httpTransport) Do(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) {
	if err := t.serve(w, r, executor); err != nil {
		t.server.Refuse(w, r, err)
	}
}

func (t httpTransport) serve(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) error {
	sent, err := t.server.readEnvelope(w, r)
	if err != nil {
		return err
	}
	params, err := sent.params(r)
	if err != nil {
		return err
	}
	ctx := r.Context()
	if len(params.Variables) > 0 {
		ctx = request.WithVariables(ctx, sent.Variables)
	}
	streaming := accepts(r, "text/event-stream")

	operation, problems := executor.CreateOperationContext(ctx, params)
	if problems != nil {
		response := executor.DispatchError(graphql.WithOperationContext(ctx, operation), t.server.explain(problems))
		if streaming {
			stream(ctx, w, graphql.OneShot(response))
		} else {
			respond(w, r, refusalStatus(r, problems[0]), response)
		}
		return nil
	}
	switch kind := operation.Operation.Operation; {
	case kind == ast.Mutation && r.Method != http.MethodPost:
		w.Header().Set("Allow", "POST")
		return withStatus(http.StatusMethodNotAllowed, model.Errorf(model.BadUserInput, "a mutation needs POST"))
	case streaming:
		ctx, end := t.server.streamContext(ctx, r.Header.Get("Authorization"))
		defer end()
		responses, ctx := executor.DispatchOperation(ctx, operation)
		stream(ctx, w, responses)
		return nil
	case kind == ast.Subscription:
		return model.Errorf(model.BadUserInput, `a subscription needs a websocket, or the header "Accept: text/event-stream"`)
	}
	responses, ctx := executor.DispatchOperation(ctx, operation)
	if response := responses(ctx); response != nil {
		respond(w, r, http.StatusOK, response)
	}
	return nil
}

// explain replaces the parser's complaint about its token limit with one that names the flag.
func (s *Server) explain(problems gqlerror.List) gqlerror.List {
	limit := s.config.Limits.QueryTokens
	if strings.HasPrefix(problems[0].Message, "exceeded token limit of "+strconv.Itoa(limit)) {
		return gqlerror.List{gqlerror.WrapIfUnwrapped(model.OverLimit("the query's length, in tokens,", int64(limit), "max-query-tokens"))}
	}
	return problems
}

func accepts(r *http.Request, mediaType string) bool {
	return strings.Contains(r.Header.Get("Accept"), mediaType)
}

// refusalStatus is for a well-formed request that was not run. A client of
// plain JSON cannot tell our 4xx from a proxy's, so it gets 200.
func refusalStatus(r *http.Request, problem *gqlerror.Error) int {
	if explicit, ok := errors.AsType[statusError](problem); ok {
		return explicit.status
	}
	switch {
	case !accepts(r, graphQLResponseType), problem.Extensions["code"] == "PERSISTED_QUERY_NOT_FOUND":
		return http.StatusOK
	case model.CodeOf(problem) == model.Internal:
		// The executor's own errors have no code of ours.
		return http.StatusBadRequest
	}
	return StatusOf(problem)
}

func respond(w http.ResponseWriter, r *http.Request, status int, response *graphql.Response) {
	contentType := "application/json"
	if accepts(r, graphQLResponseType) {
		contentType = graphQLResponseType
	}
	body := encode(response)
	header := w.Header()
	header.Set("Content-Type", contentType+"; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("Cache-Control", "private, no-store")
	SetRefusalHeaders(header, status)
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// SetRefusalHeaders adds the headers that belong with a status.
func SetRefusalHeaders(header http.Header, status int) {
	switch status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
}

// encode leaves out `data` when nothing was run, and does not scan it again when something was.
func encode(response *graphql.Response) []byte {
	body := append(make([]byte, 0, len(response.Data)+len(`{"data":}`)), '{')
	if len(response.Errors) > 0 {
		// Errors hold only strings and numbers, which always marshal.
		listed, _ := json.Marshal(response.Errors)
		body = append(append(body, `"errors":`...), listed...)
	}
	if response.Data != nil {
		if len(body) > 1 {
			body = append(body, ',')
		}
		body = append(append(body, `"data":`...), response.Data...)
	}
	return append(body, '}')
}
