package schemadiff_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
)

func TestCompare(t *testing.T) {
	const shared = `type Query { a: Int } interface Named { a: Int } type A { a: Int } type B { a: Int } `
	for _, c := range []struct{ before, after, want string }{
		{`type T { a: Int }`, `type T { a: Int!, b: Int } type U { a: Int }`, ``},
		{`type T { a(x: Int!): [Int] }`, `type T { a(x: Int, y: Int, z: Int! = 1): [Int!]! }`, ``},
		{`input T { a: [Int!]! } enum E { X }`, `input T { a: [Int], b: Int } enum E { X Y }`, ``},
		{`type T { a: Int }`, ``, `TYPE_REMOVED T was removed`},
		{`type T { a: Int }`, `input T { a: Int }`, `TYPE_KIND_CHANGED T changed from OBJECT to INPUT_OBJECT`},
		{`input T { a: Int }`, `input T @oneOf { a: Int }`, `TYPE_KIND_CHANGED T now takes exactly one field`},
		{``, `schema { query: A }`, `TYPE_KIND_CHANGED Query is no longer the query root`},
		{`type T { a: Int, b: Int }`, `type T { a: Int }`, `FIELD_REMOVED T.b was removed`},
		{`type T { a: Int }`, `type T { a: Float }`, `FIELD_RETYPED T.a changed from Int to Float`},
		{`type T { a: [Int] }`, `type T { a: Int }`, `FIELD_RETYPED T.a changed from [Int] to Int`},
		{`type T { a: Int! }`, `type T { a: Int }`, `FIELD_BECAME_NULLABLE T.a became nullable: from Int! to Int`},
		{`type T { a: [Int!] }`, `type T { a: [Int]! }`, `FIELD_BECAME_NULLABLE T.a became nullable: from [Int!] to [Int]!`},
		{`type T { a(x: Int): Int }`, `type T { a: Int }`, `ARGUMENT_REMOVED T.a(x:) was removed`},
		{`type T { a(x: Int): Int }`, `type T { a(x: ID): Int }`, `ARGUMENT_RETYPED T.a(x:) changed from Int to ID`},
		{`type T { a: Int }`, `type T { a(x: Int!): Int }`, `INPUT_BECAME_REQUIRED T.a(x:) is new and required`},
		{`type T { a(x: Int = 1): Int }`, `type T { a(x: Int): Int }`, `DEFAULT_CHANGED T.a(x:) no longer defaults to 1`},
		{`input T { a: Int! = 1 }`, `input T { a: Int! }`, `INPUT_BECAME_REQUIRED T.a lost its default, and is now required`},
		{`input T { a: Int }`, `input T { a: Int! }`, `INPUT_BECAME_REQUIRED T.a no longer takes null: from Int to Int!`},
		{`input T { a: Int, b: Int }`, `input T { a: Int }`, `FIELD_REMOVED T.b was removed`},
		{`enum E { X Y }`, `enum E { X }`, `ENUM_VALUE_REMOVED E.Y was removed`},
		{`union U = A | B`, `union U = A`, `POSSIBLE_TYPE_REMOVED U no longer includes B`},
		{`type T implements Named { a: Int }`, `type T { a: Int }`, `POSSIBLE_TYPE_REMOVED T no longer implements Named`},
		{`directive @d on FIELD`, ``, `DIRECTIVE_REMOVED @d was removed`},
		{`directive @d on FIELD | QUERY`, `directive @d on FIELD`, `DIRECTIVE_REMOVED @d is no longer allowed on QUERY`},
		{`directive @d(x: Int) on FIELD`, `directive @d on FIELD`, `ARGUMENT_REMOVED @d(x:) was removed`},
	} {
		load := func(sdl string) *ast.Schema { return gqlparser.MustLoadSchema(&ast.Source{Input: shared + sdl}) }
		got := ""
		for _, change := range schemadiff.Compare(load(c.before), load(c.after)) {
			got += change.Code + " " + change.Message
		}
		require.Equal(t, c.want, got, "%s -> %s", c.before, c.after)
	}
}
