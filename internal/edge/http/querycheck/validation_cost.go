package querycheck

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/lorekeep/lorekeep/model"
)

const (
	// stepsPerToken ties the work of validation to --max-query-tokens.
	stepsPerToken = 10
	// A name costs more than a literal, because the validator compares it with the schema's names to make suggestions.
	nameBytesPerStep, literalBytesPerStep = 16, 2048
)

// ValidationLimit refuses a document that would be slow to validate. The
// validator compares every two fields that share a name in the response, and
// walks a fragment again for each definition that reaches it, so a few
// kilobytes could otherwise take seconds and gigabytes.
type ValidationLimit struct {
	Tokens int
	// Validated holds the documents that have passed before.
	Validated graphql.Cache[*ast.QueryDocument]
}

// ExtensionName implements graphql.HandlerExtension.
func (ValidationLimit) ExtensionName() string { return "ValidationLimit" }

// Validate implements graphql.HandlerExtension.
func (ValidationLimit) Validate(graphql.ExecutableSchema) error { return nil }

// MutateOperationParameters implements graphql.OperationParameterMutator.
func (l ValidationLimit) MutateOperationParameters(ctx context.Context, params *graphql.RawParams) *gqlerror.Error {
	if _, known := l.Validated.Get(ctx, params.Query); known {
		return nil
	}
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: params.Query}, l.Tokens)
	if err != nil {
		// The executor reports it.
		return nil
	}
	c := validationCost{left: l.Tokens * stepsPerToken, fragments: map[string]*ast.FragmentDefinition{}, acyclic: map[string]bool{}}
	for _, fragment := range document.Fragments {
		if c.fragments[fragment.Name] != nil {
			return invalid(fragment.Position, "There can be only one fragment named %.200q.", fragment.Name)
		}
		c.fragments[fragment.Name] = fragment
	}
	for _, fragment := range document.Fragments {
		if spread := c.findCycle(fragment.SelectionSet); spread != nil {
			return invalid(spread.Position, "Cannot spread fragment %.200q within itself.", spread.Name)
		}
		c.merge([]ast.SelectionSet{fragment.SelectionSet}, 1)
	}
	for _, operation := range document.Operations {
		c.merge([]ast.SelectionSet{operation.SelectionSet}, 1)
	}
	if c.left < 0 {
		const what = "the query's length, counting the fields and fragments that it repeats,"
		return gqlerror.WrapIfUnwrapped(model.OverLimit(what, int64(l.Tokens), model.MaxQueryTokens))
	}
	return nil
}

func invalid(at *ast.Position, format string, args ...any) *gqlerror.Error {
	problem := gqlerror.ErrorLocf("", at.Line, at.Column, format, args...)
	errcode.Set(problem, errcode.ValidationFailed)
	return problem
}

// validationCost subtracts from left an upper bound on the steps that validating
// a document will take. It stops counting once left is negative.
type validationCost struct {
	left      int
	fragments map[string]*ast.FragmentDefinition
	// acyclic is false for a fragment that is being searched, and true once it has been.
	acyclic map[string]bool
}

// findCycle returns a spread that leads back to itself, if there is one.
func (c *validationCost) findCycle(set ast.SelectionSet) (found *ast.FragmentSpread) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			found = c.findCycle(selection.SelectionSet)
		case *ast.InlineFragment:
			found = c.findCycle(selection.SelectionSet)
		case *ast.FragmentSpread:
			done, entered := c.acyclic[selection.Name]
			if fragment := c.fragments[selection.Name]; !entered && fragment != nil {
				c.acyclic[selection.Name] = false
				found = c.findCycle(fragment.SelectionSet)
				c.acyclic[selection.Name] = true
			} else if entered && !done {
				found = selection
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// level is what several selection sets select of one object.
type level struct {
	fields  map[string][]*ast.Field
	spread  map[string]bool
	spreads int
	// nesting is the depth of the deepest inline fragment. The validator makes another pass for each depth.
	nesting int
	steps   int
}

// merge counts selection sets that the validator compares with each other, in the given number of passes.
func (c *validationCost) merge(sets []ast.SelectionSet, passes int) {
	if c.left < 0 || len(sets) == 0 {
		return
	}
	l := level{fields: map[string][]*ast.Field{}, spread: map[string]bool{}}
	for _, set := range sets {
		c.collect(&l, set, 0)
	}
	passes += l.nesting
	c.left -= passes * (l.steps + l.spreads*l.spreads/2 + len(l.spread)*len(l.fields)/stepsPerToken)
	for _, sameName := range l.fields {
		var below []ast.SelectionSet
		steps := 0
		for _, field := range sameName {
			steps += nameSteps(field.Alias) + len(field.Name)/nameBytesPerStep + argumentSteps(field.Arguments) + directiveSteps(field.Directives)
			if len(field.SelectionSet) > 0 {
				below = append(below, field.SelectionSet)
			}
		}
		c.left -= passes * steps * (len(sameName) + 1) / 2
		c.merge(below, passes)
	}
}

func (c *validationCost) collect(l *level, set ast.SelectionSet, nesting int) {
	l.nesting = max(l.nesting, nesting)
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			l.fields[selection.Alias] = append(l.fields[selection.Alias], selection)
		case *ast.InlineFragment:
			l.steps += nameSteps(selection.TypeCondition) + directiveSteps(selection.Directives)
			c.collect(l, selection.SelectionSet, nesting+1)
		case *ast.FragmentSpread:
			l.spreads++
			l.steps += nameSteps(selection.Name) + directiveSteps(selection.Directives)
			if fragment := c.fragments[selection.Name]; fragment != nil && !l.spread[selection.Name] {
				l.spread[selection.Name] = true
				l.steps += directiveSteps(fragment.Directives)
				c.collect(l, fragment.SelectionSet, nesting)
			}
		}
	}
}

func nameSteps(name string) int { return 1 + len(name)/nameBytesPerStep }

func directiveSteps(directives ast.DirectiveList) (steps int) {
	for _, directive := range directives {
		steps += nameSteps(directive.Name) + argumentSteps(directive.Arguments)
	}
	return steps
}

func argumentSteps(arguments ast.ArgumentList) (steps int) {
	for _, argument := range arguments {
		steps += len(argument.Name)/nameBytesPerStep + valueSteps(argument.Value)
	}
	return steps
}

func valueSteps(value *ast.Value) int {
	steps := 1 + len(value.Raw)/literalBytesPerStep
	for _, child := range value.Children {
		steps += len(child.Name)/nameBytesPerStep + valueSteps(child.Value)
	}
	return steps
}
