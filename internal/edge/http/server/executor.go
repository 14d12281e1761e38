package server

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/edge/http/querycheck"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Route chooses the endpoint for one operation, from the URL of r. On a
// websocket, r is the request that opened it, and only ctx has the caller.
type Route func(ctx context.Context, r *http.Request) (Endpoint, error)

// Endpoint is a schema together with the content that it serves.
type Endpoint struct {
	Executor *Executor
	Basis    BasisFunc
}

// Executor checks and runs the operations of one schema, for HTTP and websockets alike.
type Executor struct {
	server *Server
	schema *ast.Schema
	rules  graph.Rules
	gqlgen *executor.Executor
}

// NewExecutor applies the server's limits and errors to a schema. Nil rules mean that the whole schema is content.
func (s *Server) NewExecutor(schema graphql.ExecutableSchema, rules graph.Rules) *Executor {
	e, documents := executor.New(schema), newDocumentCache()
	e.SetErrorPresenter(s.presentFirst)
	e.SetRecoverFunc(recovered)
	e.SetParserTokenLimit(s.config.Limits.QueryTokens)
	e.SetQueryCache(deferInliner{documents})
	e.SetDefaultRulesFn(querycheck.ValidationRules)
	e.Use(extension.Introspection{})
	e.Use(extension.AutomaticPersistedQuery{Cache: s.persisted})
	e.Use(querycheck.ValidationLimit{Tokens: s.config.Limits.QueryTokens, Validated: documents})
	return &Executor{server: s, schema: schema.Schema(), rules: rules, gqlgen: e}
}

// operation is a query, mutation or subscription that has passed every check.
type operation struct {
	Endpoint
	parsed       *graphql.OperationContext
	rawVariables []byte

	reuse querycheck.Reuse
	// effects are run again whenever the answer is served from the cache.
	effects []func()
	// release, if set, frees the memory of the response's data.
	release func()
}

type operationKey struct{}

// BasisOf returns the basis of the endpoint whose operation is running.
func BasisOf(ctx context.Context) Basis { return ctx.Value(operationKey{}).(*operation).Basis(ctx) }

// OnSent has release called once the running operation's data is no longer needed. For a stream it is not called.
func OnSent(ctx context.Context, release func()) {
	ctx.Value(operationKey{}).(*operation).release = release
}

// prepare parses, validates and checks an operation. If it is refused, the errors are ready for the client.
func (e Endpoint) prepare(ctx context.Context, sent params) (*operation, gqlerror.List) {
	ctx = graphql.StartOperationTrace(ctx)
	parsed, problems := e.Executor.gqlgen.CreateOperationContext(ctx, &sent.RawParams)
	if problems == nil {
		reuse, err := e.Executor.check(ctx, parsed)
		if err == nil {
			return &operation{Endpoint: e, parsed: parsed, rawVariables: sent.rawVariables, reuse: reuse}, nil
		}
		problems = gqlerror.List{gqlerror.WrapIfUnwrapped(err)}
	}
	// The parser's message about its token limit does not name our flag.
	limit := e.Executor.server.config.Limits.QueryTokens
	if strings.HasPrefix(problems[0].Message, "exceeded token limit of "+strconv.Itoa(limit)) {
		problems[0] = gqlerror.WrapIfUnwrapped(model.OverLimit("the query's length, in tokens,", int64(limit), model.MaxQueryTokens))
	}
	return nil, e.Executor.gqlgen.DispatchError(graphql.WithOperationContext(ctx, parsed), problems).Errors
}

func (e *Executor) check(ctx context.Context, parsed *graphql.OperationContext) (querycheck.Reuse, error) {
	limits := &e.server.config.Limits
	size := querycheck.Limits{Depth: limits.QueryDepth, Cost: limits.QueryCost, PageSize: limits.PageSize}
	reuse, err := querycheck.Check(e.schema, e.rules, size, access.From(ctx), parsed)
	if err != nil || parsed.Operation.Operation != ast.Mutation {
		return reuse, err
	}
	if err := e.server.buffers.checkRoom(ctx); err != nil {
		return reuse, err
	}
	// Each field of a mutation counts as a request, and one was counted on arrival.
	fields := graphql.CollectFields(parsed, parsed.Operation.SelectionSet, []string{e.schema.Mutation.Name})
	return reuse, e.server.quotas.spend(ctx, len(fields)-1)
}

// checkMutationRoles checks as much as can be known of a request whose variables cannot be read.
func (e *Executor) checkMutationRoles(ctx context.Context, query string) error {
	return querycheck.CheckMutationRoles(e.schema, e.rules, access.From(ctx), query, e.server.config.Limits.QueryTokens)
}

func (o *operation) kind() ast.Operation { return o.parsed.Operation.Operation }

// start begins the operation. Each call of next waits for a response, and returns nil after the last or once ctx has ended.
func (o *operation) start(ctx context.Context) (next func() *graphql.Response) {
	s := o.Executor.server
	ctx = context.WithValue(ctx, operationKey{}, o)
	if len(o.rawVariables) > 0 {
		ctx = request.WithVariables(ctx, o.rawVariables)
	}
	if o.kind() == ast.Subscription {
		if err := s.quotas.subscribe(ctx); err != nil {
			return oneResponse(s.failure(ctx, err))
		}
		// A subscription's resolver runs before its first response, and needs the reader's language too.
		// Its reads go on for as long as it lasts, so they are bounded by their pace and not by their sum.
		limits := s.config.Limits.budget()
		limits.Work = math.MaxInt64
		ctx, _ = request.Begin(ctx, o.parsed.Headers.Get("Accept-Language"), budget.NewCounter(limits, nil))
	}
	responses, ctx := o.Executor.gqlgen.DispatchOperation(ctx, o.parsed)
	return func() *graphql.Response { return o.respond(ctx, responses) }
}

// respond builds one response, with a counter of its own.
func (o *operation) respond(ctx context.Context, responses graphql.ResponseHandler) *graphql.Response {
	s := o.Executor.server
	if o.kind() == ast.Mutation {
		ctx = access.ForChanging(ctx)
	} else {
		// A mutation is not pinned, because it must see what it has just released.
		ctx = s.publishing.Pin(ctx)
	}
	// Only a query is stopped for its caller's rate: a mutation has already happened, and an event would be lost.
	counter, done := s.newCounter(ctx, o.kind() != ast.Query)
	defer done()
	ctx, state := request.Begin(ctx, o.parsed.Headers.Get("Accept-Language"), counter)
	if o.kind() == ast.Query {
		counter.Charge(budget.Work, int(min(int64(len(o.parsed.RawQuery)+len(o.rawVariables)), s.config.Limits.RequestBytes)))
	}
	response := responses(countingErrors(ctx))
	if response == nil || o.kind() == ast.Subscription && ctx.Err() != nil {
		return nil
	}
	if err := counter.Finish(len(response.Data)); err != nil {
		return s.failure(ctx, err)
	}
	o.reuse.Pinned, o.effects = o.reuse.Pinned && !state.Mutable(), state.Effects()
	o.reuse.Content = o.reuse.Content && !state.Uncacheable()
	return response
}

func oneResponse(response *graphql.Response) (next func() *graphql.Response) {
	once := graphql.OneShot(response)
	return func() *graphql.Response { return once(context.Background()) }
}
