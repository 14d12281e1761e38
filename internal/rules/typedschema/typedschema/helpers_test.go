package typedschema_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
)

var roomy = budget.Limits{Bytes: 1 << 50, Work: 1 << 50}

func schemaOf(t testing.TB, packages ...string) *typedschema.Schema {
	t.Helper()
	schema, err := typedschema.Of(contenttest.Snapshot(t, packages...))
	require.NoError(t, err)
	return schema
}

// prepare validates a query as the server does. Variables are JSON, or "".
func prepare(t require.TestingT, schema *typedschema.Schema, query, variables string) typedschema.Request {
	document, problems := gqlparser.LoadQueryWithRules(schema.AST(), query, nil)
	require.Empty(t, problems, query)
	var given map[string]any
	if variables != "" {
		decoder := json.NewDecoder(strings.NewReader(variables))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&given))
	}
	coerced, err := validator.VariableValues(schema.AST(), document.Operations[0], given)
	require.NoError(t, err)
	return typedschema.Request{
		Query: query, Operation: document.Operations[0], Variables: coerced, PageSize: 500, Counter: budget.NewCounter(roomy, nil),
	}
}

// ask returns the data of a query that must succeed.
func ask(t require.TestingT, schema *typedschema.Schema, query string, variables ...string) string {
	result := schema.Execute(prepare(t, schema, query, strings.Join(variables, "")))
	require.Empty(t, result.Errors, query)
	return string(result.Data)
}

// fieldsOf lists a type's own fields, as "name: Type".
func fieldsOf(t testing.TB, schema *typedschema.Schema, typeName string) string {
	t.Helper()
	require.Contains(t, schema.AST().Types, typeName)
	var fields []string
	for _, field := range schema.AST().Types[typeName].Fields {
		if schema.AST().Types["Definition"].Fields.ForName(field.Name) == nil {
			fields = append(fields, field.Name+": "+field.Type.String())
		}
	}
	return strings.Join(fields, ", ")
}
