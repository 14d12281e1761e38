// Package querycheck decides whether a GraphQL operation may run, before any of
// it does: by its access rules, and by an estimate of its size. While it runs,
// package budget counts what it really uses.
package querycheck

import (
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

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
	// Pinned is set if the answer depends only on revisions that the operation names by their hash.
	Pinned bool
}

// Check refuses a valid operation that the caller may not run, or that is too
// large. Nil rules mean that the whole schema is content.
func Check(
	schema *ast.Schema, rules graph.Rules, limits Limits, caller access.Caller, operation *graphql.OperationContext,
) (Reuse, error) {
	in := inspection{
		schema: schema, rules: rules, limits: limits, caller: caller, variables: operation.Variables,
		fragments: map[string]estimate{}, variableCosts: map[string]int{}, contentOnly: operation.Operation.Operation == ast.Query,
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

func (in *inspection) authorize(parent *ast.Definition, field *ast.Field) {
	if parent.Kind != ast.Object || strings.HasPrefix(field.Name, "__") {
		// The field that returned the interface has decided who gets the object, and anyone may introspect.
		return
	}
	rule := in.rules[field.Definition]
	in.contentOnly = in.contentOnly && rule.Content
	if !rule.Allows(in.caller) {
		in.fail(denial(in.caller, parent, field, rule))
	}
}

func denial(caller access.Caller, parent *ast.Definition, field *ast.Field, rule graph.Rule) error {
	code := model.Forbidden
	if caller.Anonymous() {
		code = model.Unauthenticated
	}
	return model.Errorf(code, "%s.%s needs %s", parent.Name, field.Name, rule.Needs())
}

// CheckMutationRoles refuses a query, not yet validated, whose one operation is a mutation that the caller may not run.
// It finds no fault with any other text.
func CheckMutationRoles(schema *ast.Schema, rules graph.Rules, caller access.Caller, query string, maxTokens int) error {
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: query}, maxTokens)
	isMutation := err == nil && len(document.Operations) == 1 && document.Operations[0].Operation == ast.Mutation
	if !isMutation || schema.Mutation == nil {
		return nil
	}
	for _, selection := range document.Operations[0].SelectionSet {
		if field, ok := selection.(*ast.Field); ok {
			if rule, known := rules[schema.Mutation.Fields.ForName(field.Name)]; known && !rule.Allows(caller) {
				return denial(caller, schema.Mutation, field, rule)
			}
		}
	}
	return nil
}
