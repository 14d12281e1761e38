package direct

import (
	"context"
	"reflect"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/request"
)

// countedLate reports whether what is below a field is counted only once its value is known. The
// estimate before execution can only guess a list's length, and a chain of ofType mostly ends early.
func countedLate(field graphql.CollectedField) bool {
	return field.Definition != nil && (field.Definition.Type.Elem != nil || field.Name == "ofType" && field.ObjectDefinition.Name == "__Type")
}

// spendBelow counts the fields that are about to be resolved below a value, and reports whether they may be.
func (p planner) spendBelow(ctx context.Context, field graphql.CollectedField, value any) bool {
	objects := objectsIn(reflect.ValueOf(value))
	if objects == 0 {
		return true
	}
	fields := objects * max(1, p.fieldsIn(field.Selections))
	if strings.HasPrefix(field.ObjectDefinition.Name, "__") {
		return request.SpendIntrospection(ctx, fields)
	}
	return request.SpendFields(ctx, fields)
}

func objectsIn(value reflect.Value) int {
	switch {
	case value.Kind() == reflect.Slice:
		return value.Len()
	case value.Kind() == reflect.Pointer && !value.IsNil():
		return 1
	}
	return 0
}

// fieldsIn leaves out what is counted late.
func (p planner) fieldsIn(set ast.SelectionSet) (count int) {
	if len(set) == 0 {
		return 0
	}
	for _, field := range graphql.CollectFields(p.operation, set, nil) {
		count += 1 + len(field.Alias)/request.BytesPerField
		if !countedLate(field) {
			count += p.fieldsIn(field.Selections)
		}
	}
	return count
}
