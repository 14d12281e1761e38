package graph_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
)

func eachField(visit func(name string, definition *ast.Definition, field *ast.FieldDefinition)) {
	schema, _ := graph.Schema()
	for _, definition := range schema.Types {
		for _, field := range definition.Fields {
			if !definition.BuiltIn && !strings.HasPrefix(field.Name, "__") {
				visit(definition.Name+"."+field.Name, definition, field)
			}
		}
	}
}

func TestEveryFieldHasAnAccessRule(t *testing.T) {
	schema, rules := graph.Schema()
	eachField(func(name string, definition *ast.Definition, field *ast.FieldDefinition) {
		rule, ruled := rules[field]
		assert.True(t, ruled || definition.Kind != ast.Object, "%s needs @access or @content, on itself or its type", name)
		assert.False(t, definition == schema.Mutation && rule.Anyone, "%s lets anyone write", name)
	})
}

func TestEverythingIsDescribed(t *testing.T) {
	described := func(name, description string) {
		assert.False(t, description == "" || description[0] == '\n', "%s has no description", name)
	}
	schema, _ := graph.Schema()
	for _, definition := range schema.Types {
		if !definition.BuiltIn {
			described(definition.Name, definition.Description)
			for _, value := range definition.EnumValues {
				described(definition.Name+"."+value.Name, value.Description)
			}
		}
	}
	eachField(func(name string, _ *ast.Definition, field *ast.FieldDefinition) {
		described(name, field.Description)
		for _, argument := range field.Arguments {
			described(name+"("+argument.Name+":)", argument.Description)
		}
	})
}

func TestEveryConnectionHasOneShape(t *testing.T) {
	schema, _ := graph.Schema()
	eachField(func(name string, _ *ast.Definition, field *ast.FieldDefinition) {
		if strings.HasSuffix(field.Type.Name(), "Connection") {
			assert.True(t, field.Arguments.ForName("first") != nil && field.Arguments.ForName("after") != nil, name)
			for _, part := range []string{"edges", "nodes", "totalCount", "pageInfo"} {
				assert.NotNil(t, schema.Types[field.Type.Name()].Fields.ForName(part), "%s lacks %s", field.Type.Name(), part)
			}
		}
	})
}

func TestThePrintedSchemaLoadsAndNamesRoles(t *testing.T) {
	schema, _ := graph.Schema()
	printed, err := gqlparser.LoadSchema(&ast.Source{Input: graph.SDL(schema)})
	require.NoError(t, err)
	require.Contains(t, printed.Mutation.Fields.ForName("revisionRelease").Description, "Needs a key with the role AUTHOR.")
}
