package direct

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
)

// writtenAs maps each scalar that a table may hold to the scalar of its signature.
var writtenAs = map[string]string{
	"String": "String", "ID": "String", "Money": "String", "Long": "Int",
	"Int": "Int", "Float": "Float", "Boolean": "Boolean", "JSON": "JSON",
}

func TestTheTablesAgreeWithTheSchema(t *testing.T) {
	// Every other table is reached from these.
	checkTable(t, "RulesetEntryEdge", entryEdge.signatures())
	checkTable(t, "ShopItemEdge", shopItemEdge.signatures())
	checkTable(t, "TradePayload", tradePayload.signatures())
}

func checkTable(t *testing.T, typeName string, columns map[string]signature) {
	schema, _ := graph.Schema()
	require.Contains(t, schema.Types, typeName)
	for name, assumed := range columns {
		path, field := typeName+"."+name, schema.Types[typeName].Fields.ForName(name)
		require.NotNil(t, field, "%s is not in the schema", path)
		var arguments []string
		for _, argument := range field.Arguments {
			arguments = append(arguments, argument.Name)
		}
		assert.ElementsMatch(t, arguments, assumed.arguments, "the arguments of %s", path)
		assert.Equal(t, field.Type.Elem != nil, assumed.list, "whether %s is a list", path)
		assert.True(t, field.Type.NonNull || assumed.nullable, "%s can be null", path)
		assert.True(t, field.Type.Elem == nil || field.Type.Elem.NonNull, "an element of %s can be null", path)
		if assumed.empty {
			continue
		}

		switch fieldType := schema.Types[field.Type.Name()]; fieldType.Kind {
		case ast.Object:
			assert.Empty(t, assumed.scalar, path)
			checkTable(t, fieldType.Name, assumed.fields)
		case ast.Enum:
			assert.Equal(t, "String", assumed.scalar, path)
		default:
			assert.Contains(t, writtenAs, fieldType.Name, path)
			assert.Equal(t, writtenAs[fieldType.Name], assumed.scalar, path)
		}
	}
}
