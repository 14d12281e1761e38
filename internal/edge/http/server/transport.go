package server

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/model"
)

// httpTransport follows the GraphQL over HTTP specification. gqlgen's own
// transports have no body limit, echo a malformed body, and answer 422.
type httpTransport struct {
	server *Server
	basis  BasisFunc
}

func (httpTransport) Supports(*http.Request) bool { return true }

func (t httpTransport) Do(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) {
	if err := t.serve(w, r, executor); err != nil {
		t.server.Refuse(w, r, err)
	}
}

// slot is where a request's answer is in the cache, or would be.
type slot struct {
	key   string
	basis Basis
}

// serve is reached only by callers who have been admitted, so the cache is too.
func (t httpTransport) serve(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) error {
	body, err := t.server.readRequest(w, r)
	if err != nil {
		return err
	}
	at := slot{t.server.responses.keyOf(r, body), t.basis(r.Context())}
	if found := t.server.responses.find(at.key, at.basis); found != nil && !accepts(r, eventStreamType) {
		t.server.counters.cache("hit")
		found.repeat(w, r)
		return nil
	}
	return t.execute(w, r, executor, body, at)
}

func (t httpTransport) execute(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor, body []byte, at slot) error {
	sent, err := openEnvelope(r, body)
	if err != nil {
		return err
	}
	params, err := sent.params(r)
	if err != nil {
		return err
	}
	if sent.Query != "" && params.Extensions["persistedQuery"] != nil {
		// It registers a query, which a hit would not do.
		at.key = ""
	}
	ctx := r.Context()
	if len(params.Variables) > 0 {
		ctx = request.WithVariables(ctx, sent.Variables)
	}
	streaming := accepts(r, eventStreamType)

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
		if kind == ast.Subscription {
			var end context.CancelFunc
			ctx, end = t.server.streamContext(ctx, r.Header.Get("Authorization"))
			defer end()
		}
		responses, ctx := executor.DispatchOperation(ctx, operation)
		stream(ctx, w, responses)
		return nil
	case kind == ast.Subscription:
		return model.Errorf(model.BadUserInput, `a subscription needs a websocket, or the header "Accept: text/event-stream"`)
	}
	responses, ctx := executor.DispatchOperation(ctx, operation)
	if response := responses(ctx); response != nil {
		t.deliver(w, r, response, verdictOf(operation), at)
	}
	return nil
}

// deliver sends a response, and keeps it if it may be used again.
func (t httpTransport) deliver(w http.ResponseWriter, r *http.Request, response *graphql.Response, reuse *verdict, at slot) {
	if reuse.release != nil {
		defer reuse.release()
	}
	if !reuse.Content || len(response.Errors) > 0 {
		respond(w, r, executedStatus(response), response)
		return
	}
	t.server.counters.cache("miss")
	encodeBriefly(response, func(body []byte) {
		// If content changed meanwhile, there is no telling which state the answer shows.
		if t.server.responses.takes(at.key, body) && t.basis(r.Context()) == at.basis {
			t.server.responses.keep(at.key, newAnswer(bytes.Clone(body), at.basis, reuse)).send(w, r)
		} else {
			newAnswer(body, at.basis, reuse).send(w, r)
		}
	})
}

// explain replaces the parser's complaint about its token limit with one that names the flag.
func (s *Server) explain(problems gqlerror.List) gqlerror.List {
	limit := s.config.Limits.QueryTokens
	if strings.HasPrefix(problems[0].Message, "exceeded token limit of "+strconv.Itoa(limit)) {
		return gqlerror.List{gqlerror.WrapIfUnwrapped(model.OverLimit("the query's length, in tokens,", int64(limit), model.MaxQueryTokens))}
	}
	return problems
}

func accepts(r *http.Request, mediaType string) bool {
	return strings.Contains(r.Header.Get("Accept"), mediaType)
}

// refusalStatus is for a well-formed request that was not run. A client of
// plain JSON cannot tell our 4xx from a proxy's, so it gets 200.
func refusalStatus(r *http.Request, problem *gqlerror.Error) int {
	if status, ok := ownStatus(problem); ok {
		return status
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

// executedStatus is 200, unless the operation was shed and has no data to lose.
func executedStatus(response *graphql.Response) int {
	if len(response.Errors) > 0 && (response.Data == nil || string(response.Data) == "null") {
		if status, ok := ownStatus(response.Errors[0]); ok {
			return status
		}
	}
	return http.StatusOK
}
