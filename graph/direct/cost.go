package direct

import (
	"context"
	"reflect"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/request"
)

// spendList counts the fields that a list's entries are about to resolve, and reports whether they may be.
// The estimate before execution could only guess the length of a list without pages.
func (p planner) spendList(ctx context.Context, field graphql.CollectedField, list any) bool {
	entries := reflect.ValueOf(list)
	if entries.Kind() != reflect.Slice || entries.Len() == 0 {
		return true
	}
	fields := entries.Len() * max(1, p.fieldsIn(field.Selections))
	if strings.HasPrefix(field.ObjectDefinition.Name, "__") {
		return request.SpendIntrospection(ctx, fields)
	}
	return request.SpendFields(ctx, fields)
}

// fieldsIn leaves out what is below a list, which is counted when its length is known.
func (p planner) fieldsIn(set ast.SelectionSet) (count int) {
	if len(set) == 0 {
		return 0
	}
	for _, field := range graphql.CollectFields(p.operation, set, nil) {
		count += 1 + len(field.Alias)/request.BytesPerField
		if field.Definition.Type.Elem == nil {
			count += p.fieldsIn(field.Selections)
		}
	}
	return count
}
