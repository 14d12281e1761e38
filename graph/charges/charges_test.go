package charges_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/graph/charges"
	"github.com/lorekeep/lorekeep/graph/generated"
)

// resolvers returns "type.field", in lower case, for each field that has a resolver.
func resolvers() map[string]bool {
	found := map[string]bool{}
	for object := range reflect.TypeFor[generated.ResolverRoot]().Methods() {
		for field := range object.Type.Out(0).Methods() {
			found[strings.ToLower(object.Name+"."+field.Name)] = true
		}
	}
	return found
}

func TestEveryComputedFieldHasACharge(t *testing.T) {
	schema, _ := graph.Schema()
	resolved := resolvers()
	require.True(t, resolved["revision.definitions"])
	for name, definition := range schema.Types {
		// The rate limit counts each mutation and each subscription, and what they return is charged like a query.
		if definition.Kind != ast.Object || definition.BuiltIn || definition == schema.Mutation || definition == schema.Subscription {
			continue
		}
		for _, field := range definition.Fields {
			computed := len(field.Arguments) > 0 || resolved[strings.ToLower(name+"."+field.Name)]
			_, charged := charges.Of(name, field.Name)
			assert.True(t, charged || !computed || strings.HasPrefix(field.Name, "__"),
				"%s.%s needs a row in graph/charges/table.go: lookup, stored, batched, counted or fixed(units)", name, field.Name)
		}
	}
}

func TestEveryChargeHasAField(t *testing.T) {
	schema, _ := graph.Schema()
	for name, fields := range charges.Table {
		require.Contains(t, schema.Types, name)
		for field := range fields {
			assert.NotNil(t, schema.Types[name].Fields.ForName(field), "%s.%s is not in the schema", name, field)
		}
	}
}
