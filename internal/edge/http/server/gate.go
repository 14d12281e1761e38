package server

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/edge/http/querycheck"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/service/access"
)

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
	limits := &g.server.config.Limits
	size := querycheck.Limits{Depth: limits.QueryDepth, Cost: limits.QueryCost, PageSize: limits.PageSize}
	reuse, err := querycheck.Check(g.schema, g.rules, size, access.From(ctx), operation)
	if err != nil {
		return err
	}
	setVerdict(operation, verdict{Reuse: reuse})
	if operation.Operation.Operation != ast.Mutation {
		return nil
	}
	// Each field counts as a request, and one was counted on arrival.
	fields := graphql.CollectFields(operation, operation.Operation.SelectionSet, []string{g.schema.Mutation.Name})
	return g.server.quotas.spend(ctx, len(fields)-1)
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
	ctx, _ = request.Begin(ctx, operation.Headers.Get("Accept-Language"), g.server.config.Limits.budget())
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
	// Only a query is cut short for its caller's rate: a mutation has happened, and an event would be lost.
	budget, done := g.server.budget(ctx, operation.Operation.Operation != ast.Query)
	defer done()
	ctx, state := request.Begin(ctx, operation.Headers.Get("Accept-Language"), budget)
	response := next(countingErrors(ctx))
	if reuse := verdictOf(operation); reuse.Content {
		reuse.Pinned, reuse.effects = reuse.Pinned && !state.Mutable(), state.Effects()
	}
	if response == nil {
		return nil
	}
	if err := state.Settle(len(response.Data)); err != nil {
		return g.failure(ctx, err)
	}
	return response
}

func (g *gate) failure(ctx context.Context, err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{g.server.present(ctx, err)}}
}
