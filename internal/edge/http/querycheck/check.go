// Package querycheck decides whether a GraphQL operation may run, before any of
// it does: by its access rules, and by the work that it would take.
package querycheck

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Limits bounds one operation.
type Limits struct{ Depth, Cost, PageSize int }

// Reuse says how far an operation's answer may be used again.
type Reuse struct {
	// Content is set if the answer follows from releases and the library alone.
	Content bool
	// Pinned is set if revisions named by their hash decide all of it.
	Pinned bool
}

// Check refuses a valid operation that the caller may not run, or that is too
// large. Nil rules mean that the whole schema is content.
func Check(schema *ast.Schema, rules graph.Rules, limits Limits, caller access.Caller, operation *graphql.OperationContext) (Reuse, error) {
	in := inspection{
		schema: schema, rules: rules, limits: limits, caller: caller, variables: operation.Variables,
		fragments: map[string]weight{}, contentOnly: operation.Operation.Operation == ast.Query,
	}
	total := in.selections(operation.Operation.SelectionSet)
	switch {
	case in.err != nil:
		return Reuse{}, in.err
	case total.depth > limits.Depth:
		return Reuse{}, model.OverLimit("the query's depth", int64(limits.Depth), model.MaxQueryDepth)
	case total.cost > float64(limits.Cost):
		return Reuse{}, model.OverLimit("the query's cost (its fields, times the size of their pages)", int64(limits.Cost), model.MaxQueryCost)
	}
	return Reuse{Content: in.contentOnly, Pinned: in.pinning.holds()}, checkEnums(schema, operation)
}
