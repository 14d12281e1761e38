package server

import (
	"context"
	"net/http"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Endpoint serves a schema with the shared transports, limits and errors. Nil
// rules mean that the whole schema is content. It belongs behind Guard.
func (s *Server) Endpoint(schema graphql.ExecutableSchema, rules graph.Rules, basis BasisFunc) http.Handler {
	h := handler.New(schema)
	h.AddTransport(s.websocket())
	h.AddTransport(httpTransport{s, basis})
	h.SetErrorPresenter(s.presentFirst)
	h.SetRecoverFunc(recovered)
	h.SetParserTokenLimit(s.config.Limits.QueryTokens)
	documents := newDocumentCache()
	h.SetQueryCache(documents)
	h.SetValidationRulesFn(validationRules)
	h.Use(extension.Introspection{})
	h.Use(extension.AutomaticPersistedQuery{Cache: s.persisted})
	h.Use(validationLimit{s.config.Limits.QueryTokens, documents})
	h.Use(&gate{server: s, schema: schema.Schema(), rules: rules})
	return h
}

// gate checks an operation whole before any of it runs, and frames each response.
type gate struct {
	server *Server
	schema *ast.Schema
	rules  graph.Rules
}

func (*gate) ExtensionName() string                   { return "Gate" }
func (*gate) Validate(graphql.ExecutableSchema) error { return nil }

// MutateOperationContext implements graphql.OperationContextMutator.
func (g *gate) MutateOperationContext(ctx context.Context, operation *graphql.OperationContext) *gqlerror.Error {
	if err := g.check(ctx, operation); err != nil {
		return gqlerror.WrapIfUnwrapped(err)
	}
	return nil
}

func (g *gate) check(ctx context.Context, operation *graphql.OperationContext) error {
	reuse, err := inspect(g.schema, g.rules, g.server.config.Limits, access.From(ctx), operation)
	if err != nil {
		return err
	}
	setVerdict(operation, reuse)
	if err := checkEnums(g.schema, operation); err != nil {
		return err
	}
	requests := 1
	if operation.Operation.Operation == ast.Mutation {
		requests = len(graphql.CollectFields(operation, operation.Operation.SelectionSet, []string{g.schema.Mutation.Name}))
	}
	if !onWebsocket(ctx) {
		// Admit has counted one.
		requests--
	}
	return g.server.quotas.spend(ctx, requests)
}

// InterceptOperation implements graphql.OperationInterceptor.
func (g *gate) InterceptOperation(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	if operation.Operation.Operation != ast.Subscription {
		return next(ctx)
	}
	if err := g.server.quotas.subscribe(ctx); err != nil {
		return graphql.OneShot(g.failure(ctx, err))
	}
	// A subscription's resolver runs before its first response, and needs the reader's language too.
	ctx, _ = g.begin(ctx, operation)
	return next(ctx)
}

// InterceptResponse implements graphql.ResponseInterceptor.
func (g *gate) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	if !graphql.HasOperationContext(ctx) || graphql.GetOperationContext(ctx).Operation == nil {
		return next(ctx)
	}
	operation := graphql.GetOperationContext(ctx)
	if operation.Operation.Operation != ast.Mutation {
		// A mutation must see what it has just released.
		ctx = g.server.publishing.Pin(ctx)
	}
	ctx, state := g.begin(ctx, operation)
	response := next(countingErrors(ctx))
	if reuse := verdictOf(operation); reuse.content {
		reuse.pinned, reuse.effects = reuse.pinned && !state.Provisional(), state.Effects()
	}
	if response != nil && state.TooCostly() {
		return g.failure(ctx, model.OverLimit("the query's cost (its fields, times the length of their lists)", int64(g.server.config.Limits.QueryCost), "max-query-cost"))
	}
	if limit := g.server.config.Limits.ResponseBytes; response != nil && (state.Overspent() || int64(len(response.Data)) > limit) {
		return g.failure(ctx, model.OverLimit("the response, in bytes,", limit, "max-response-bytes"))
	}
	return response
}

func (g *gate) begin(ctx context.Context, operation *graphql.OperationContext) (context.Context, *request.Response) {
	limits := &g.server.config.Limits
	return request.Begin(ctx, operation.Headers.Get("Accept-Language"), limits.ResponseBytes, int64(limits.QueryCost))
}

func (g *gate) failure(ctx context.Context, err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{g.server.present(ctx, err)}}
}
