// Package direct writes the bulky parts of a response without gqlgen's
// executor, which spends a goroutine on each element of a list and a context
// on each field. A selection is planned once and then run for every element.
// Whatever has no table here is left to the generated code, and both give the
// same bytes.
package direct

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
)

// countedText is the length from which a string counts against the response's
// size as it is resolved. The query's cost bounds the sum of shorter ones.
const countedText = 64

// largeDocuments are the types whose documents take so long to build that many
// would be under way at once. Small ones do not take turns, since a waiting
// goroutine needs more memory than they do.
var largeDocuments = []string{"RulesetView", "RevisionDiff"}

// Wrap returns the schema with direct writing.
func Wrap(schema graphql.ExecutableSchema) graphql.ExecutableSchema { return wrapped{schema} }

type wrapped struct{ graphql.ExecutableSchema }

func (s wrapped) Exec(ctx context.Context) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	outer, p := operation.ResolverMiddleware, planner{operation, s.Schema()}
	operation.ResolverMiddleware = func(ctx context.Context, next graphql.Resolver) (any, error) {
		return outer(ctx, func(ctx context.Context) (any, error) { return p.resolve(ctx, next) })
	}
	return s.ExecutableSchema.Exec(ctx)
}

// resolve returns a field's value, or a graphql.Marshaler, which gqlgen takes as already written.
func (p planner) resolve(ctx context.Context, next graphql.Resolver) (any, error) {
	field := graphql.GetFieldContext(ctx).Field
	if field.Definition != nil && field.Definition.Type.NamedType == "JSON" {
		return resolveDocument(ctx, next)
	}
	late := countedLate(field)
	if late && !request.SpendFields(ctx, 0) {
		return &output{ctx: ctx}, nil
	}
	value, err := next(ctx)
	if err != nil {
		return nil, err
	}
	if late && !p.spendBelow(ctx, field, value) {
		return &output{ctx: ctx}, nil
	}
	switch value := value.(type) {
	case []*rulesetview.Entry:
		return writeList(ctx, p, field, value, entry), nil
	case []*bind.Edge[*rulesetview.Entry]:
		return writeList(ctx, p, field, value, entryEdge), nil
	case []*bind.ShopItem:
		return writeList(ctx, p, field, value, shopItem), nil
	case []*bind.Edge[*bind.ShopItem]:
		return writeList(ctx, p, field, value, shopItemEdge), nil
	case string:
		return counted(ctx, &value, value), nil
	case *string:
		return counted(ctx, value, value), nil
	}
	return value, nil
}

// counted drops a text for which the response has no room, since it will be refused anyway.
func counted(ctx context.Context, text *string, value any) any {
	if text != nil && len(*text) >= countedText && !request.Spend(ctx, len(*text)) {
		return &output{ctx: ctx}
	}
	return value
}

// resolveDocument turns a document into text as soon as it is built. As trees,
// which are many times larger, a query's aliases could fill the memory.
func resolveDocument(ctx context.Context, next graphql.Resolver) (any, error) {
	if slices.Contains(largeDocuments, graphql.GetFieldContext(ctx).Object) {
		defer request.LockLargeDocument(ctx)()
	}
	out := &output{ctx: ctx}
	if !request.Spend(ctx, 0) {
		return out, nil
	}
	value, err := next(ctx)
	document, _ := value.(*jsondoc.Value)
	if document == nil || err != nil {
		return value, err
	}
	out.document(document)
	return out.finish(), nil
}

// writeList returns the items as they are if the selection cannot be planned, or fails.
func writeList[T any](ctx context.Context, p planner, field graphql.CollectedField, items []*T, fields table[T]) any {
	if len(items) == 0 {
		return items
	}
	write := planObject(p, field, fields)
	if write == nil {
		return items
	}
	out := &output{ctx: ctx}
	if writeEach(out, items, write); out.failed {
		return items
	}
	return out.finish()
}
