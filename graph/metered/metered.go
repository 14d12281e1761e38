// Package metered charges the fields of the main API to the response's counter
// as they are resolved, whether gqlgen or package direct writes them.
package metered

import (
	"context"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/charges"
	"github.com/lorekeep/lorekeep/graph/direct"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	// minChargedText is the length from which a string is charged as it is
	// resolved. The limit on fields bounds the sum of the shorter ones.
	minChargedText = 64
	// introspectionWeight makes the limit on fields allow one whole schema, but
	// not dozens. Types refer to each other, so introspection has no natural end.
	introspectionWeight = 10
)

// largeDocuments are the types whose documents are built one at a time, to save
// memory. For a small document, the waiting goroutine would take more than the document.
var largeDocuments = []string{"RulesetView", "RevisionDiff"}

// Wrap returns the schema with its fields charged, and with its long lists written by lists.
func Wrap(schema graphql.ExecutableSchema, lists *direct.Writer) graphql.ExecutableSchema {
	return wrapped{schema, lists}
}

type wrapped struct {
	graphql.ExecutableSchema
	lists *direct.Writer
}

func (s wrapped) Exec(ctx context.Context) graphql.ResponseHandler {
	graphql.GetOperationContext(ctx).ResolverMiddleware = s.resolve
	return s.ExecutableSchema.Exec(ctx)
}

// written is a field's value as JSON. gqlgen copies it into the response as it is.
type written struct {
	json    []byte
	counter *budget.Counter
}

// omitted replaces a value in a response that has been stopped.
var omitted = graphql.WriterFunc(func(io.Writer) {})

func (v written) MarshalGQL(w io.Writer) {
	if v.counter.Err() == nil {
		_, _ = w.Write(v.json)
	}
}

// writtenDirectly is written for a value from package direct. gqlgen copies each value once, and then its memory is free.
type writtenDirectly written

func (v *writtenDirectly) MarshalGQL(w io.Writer) {
	written(*v).MarshalGQL(w)
	direct.Release(v.json)
	v.json = nil
}

// resolve runs around every field that gqlgen resolves.
func (s wrapped) resolve(ctx context.Context, next graphql.Resolver) (any, error) {
	field, counter := graphql.GetFieldContext(ctx).Field, request.Counter(ctx)
	if field.Definition != nil && field.Definition.Type.NamedType == "JSON" {
		return resolveDocument(ctx, next)
	}
	if !hasUnknownSize(field) {
		value, err := compute(ctx, next)
		if _, isTrade := value.(*bind.TradePayload); isTrade && err == nil {
			return s.writeDirectly(ctx, field, value), nil
		}
		if size := textSize(value); err == nil && size >= minChargedText && !counter.Charge(budget.Bytes, size) {
			return omitted, nil
		}
		return value, err
	}
	if counter.Err() != nil {
		return omitted, nil
	}
	value, err := compute(ctx, next)
	if err != nil {
		return nil, err
	}
	if !chargeFieldsBelow(counter, graphql.GetOperationContext(ctx), field, value) || !counter.AwaitTurn() {
		return omitted, nil
	}
	return s.writeDirectly(ctx, field, value), nil
}

// writeDirectly returns the value as JSON if package direct can write it, and otherwise as it is.
func (s wrapped) writeDirectly(ctx context.Context, field graphql.CollectedField, value any) any {
	counter := request.Counter(ctx)
	json, ok := s.lists.Write(s.Schema(), graphql.GetOperationContext(ctx), field, value, func(bytes, work int) bool {
		return counter.Charge(budget.Bytes, bytes) && counter.Charge(budget.Work, work) && counter.AwaitTurn()
	})
	if !ok {
		return value
	}
	return &writtenDirectly{json, counter}
}

// compute runs a field's own code and charges its work. In a response that has been stopped, it returns omitted.
func compute(ctx context.Context, next graphql.Resolver) (any, error) {
	field, counter := graphql.GetFieldContext(ctx), request.Counter(ctx)
	// Each mutation that was asked for is carried out, even if the response cannot be sent.
	if !field.IsMethod || field.Object == "Mutation" || field.Object == "Subscription" {
		return next(ctx)
	}
	charge, _ := charges.Of(field.Object, field.Field.Name)
	if charge.Queued {
		request.EnterQueue(ctx)
		defer request.LeaveQueue(ctx)
	}
	if charge.Units > 0 {
		counter.Charge(budget.Work, charge.Units)
	}
	if !counter.AwaitTurn() {
		return omitted, nil
	}
	value, err := next(ctx)
	if work := charges.WorkOf(value); work > 0 {
		counter.Charge(budget.Work, work)
	}
	if counter.Err() != nil {
		return omitted, nil
	}
	return value, err
}

func textSize(value any) int {
	if text, ok := value.(*string); ok && text != nil {
		return len(*text)
	}
	text, _ := value.(string)
	return len(text)
}

// resolveDocument turns a document into text as soon as it is built. Trees are
// many times larger, so a query's aliases could otherwise fill the memory.
func resolveDocument(ctx context.Context, next graphql.Resolver) (any, error) {
	if slices.Contains(largeDocuments, graphql.GetFieldContext(ctx).Object) {
		unlock := request.LockLargeDocument(ctx)
		defer unlock()
	}
	if request.Stopped(ctx) {
		return omitted, nil
	}
	value, err := compute(ctx, next)
	document, _ := value.(*jsondoc.Value)
	if document == nil || err != nil {
		return value, err
	}
	json := jsondoc.Compact.Append(nil, document)
	if !request.Charge(ctx, budget.Bytes, len(json)) {
		return omitted, nil
	}
	return written{json, request.Counter(ctx)}, nil
}

// hasUnknownSize is true where the estimate before execution can only guess how
// many objects a field has: for a list, and for ofType, whose chain mostly ends early.
func hasUnknownSize(field graphql.CollectedField) bool {
	return field.Definition != nil && (field.Definition.Type.Elem != nil || field.Name == "ofType" && field.ObjectDefinition.Name == "__Type")
}

// chargeFieldsBelow charges the fields that are about to be resolved in a value's objects, and reports whether they may be.
func chargeFieldsBelow(counter *budget.Counter, operation *graphql.OperationContext, field graphql.CollectedField, value any) bool {
	objects := countObjects(reflect.ValueOf(value))
	if objects == 0 {
		return true
	}
	fields := objects * max(1, countFields(operation, field.Selections))
	if strings.HasPrefix(field.ObjectDefinition.Name, "__") {
		// The extra weight is not rated, because tools introspect often.
		counter.ChargeUnrated(budget.Fields, fields*(introspectionWeight-1))
	}
	return counter.Charge(budget.Fields, fields)
}

func countObjects(value reflect.Value) int {
	switch {
	case value.Kind() == reflect.Slice:
		return value.Len()
	case value.Kind() == reflect.Pointer && !value.IsNil():
		return 1
	}
	return 0
}

// countFields leaves out what is below a field of unknown size, which is charged when that field is resolved.
func countFields(operation *graphql.OperationContext, set ast.SelectionSet) (count int) {
	if len(set) == 0 {
		return 0
	}
	for _, field := range graphql.CollectFields(operation, set, nil) {
		count += 1 + len(field.Alias)/budget.BytesPerField
		if !hasUnknownSize(field) {
			count += countFields(operation, field.Selections)
		}
	}
	return count
}
