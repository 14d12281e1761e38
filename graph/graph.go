// Package graph is the GraphQL schema, one file per subject, and the access
// rules that are written in it.
package graph

//go:generate go tool gqlgen generate
//go:generate go run ./printsdl ../schema.graphql

import (
	"slices"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/lorekeep/lorekeep/graph/generated"
)

// buildDirectives guide the generator and the server, and mean nothing to a client.
var buildDirectives = []string{"access", "content", "goModel", "goField", "goEnum"}

var load = sync.OnceValues(func() (*ast.Schema, Rules) {
	schema := generated.NewExecutableSchema(generated.Config{}).Schema()
	rules := readRules(schema)
	for _, definition := range schema.Types {
		describeAccess(definition)
		stripDirectives(definition)
	}
	for _, name := range buildDirectives {
		delete(schema.Directives, name)
	}
	delete(schema.Types, "Audience")
	return schema, rules
})

// Schema returns the schema as clients see it, and the rule of each of its fields.
func Schema() (*ast.Schema, Rules) { return load() }

// SDL prints a schema.
func SDL(schema *ast.Schema) string {
	var text strings.Builder
	formatter.NewFormatter(&text, formatter.WithIndent("  ")).FormatSchema(schema)
	return text.String()
}

func stripDirectives(definition *ast.Definition) {
	strip := func(list *ast.DirectiveList) {
		*list = slices.DeleteFunc(*list, func(d *ast.Directive) bool { return slices.Contains(buildDirectives, d.Name) })
	}
	strip(&definition.Directives)
	for _, field := range definition.Fields {
		strip(&field.Directives)
	}
	for _, value := range definition.EnumValues {
		strip(&value.Directives)
	}
}
