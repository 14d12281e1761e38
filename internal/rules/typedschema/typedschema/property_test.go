package typedschema_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/naming"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
)

var (
	randomKinds = []string{
		"spells", "5e-spells", "loot-table", "loot_table", "query", "card", "card_filter", "__x", "заклинания", "node", "a.b",
	}
	randomKeys = []string{
		"name", "tags", "Tags", "id", "_id", "id_", "_key", "_json", "__typename", "__x", "a", "a__a", "a-a", "a_a", "a a", "", "1", "имя", "名前",
		"not", "isNull", "Filter", `"""`, "\x00\n`",
	}
	randomScalars = [][]string{
		{`0`, `-0`, `7`, `-2147483648`}, {`2147483648`, `-9007199254740993`, `123456789012345678901234567890`, `3`},
		{`1.5`, `2.0`, `1e-7`, `4`, `1E3`}, {`true`, `false`}, {`""`, `"a\"\\\u0000"`, `"é😀\u2028"`, `"plain"`}, {`1e999`, `null`, `"x"`, `1`},
	}
)

// A mould makes values that mostly share a shape, as real definitions do.
type mould func() *jsondoc.Value

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func randomMould(t *testing.T, random *rand.Rand, depth int) mould {
	var usual mould
	switch roll := random.IntN(10); {
	case depth > 0 && roll < 3:
		usual = objectMould(t, random, depth-1)
	case depth > 0 && roll < 5:
		item := randomMould(t, random, depth-1)
		usual = func() *jsondoc.Value {
			list := jsondoc.NewArray()
			for range random.IntN(4) {
				list.Items = append(list.Items, item())
			}
			return list
		}
	default:
		scalars := pick(random, randomScalars)
		usual = func() *jsondoc.Value { return contenttest.JSON(t, pick(random, scalars)) }
	}
	return func() *jsondoc.Value {
		if random.IntN(25) == 0 {
			return contenttest.JSON(t, pick(random, []string{`null`, `null`, `{}`, `[]`, `"odd"`}))
		}
		return usual()
	}
}

func objectMould(t *testing.T, random *rand.Rand, depth int) mould {
	var keys []string
	var moulds []mould
	for range 1 + random.IntN(6) {
		keys, moulds = append(keys, pick(random, randomKeys)), append(moulds, randomMould(t, random, depth))
	}
	return func() *jsondoc.Value {
		object := jsondoc.NewObject()
		for i, key := range keys {
			if random.IntN(8) > 0 {
				object.Set(key, moulds[i]())
			}
		}
		return object
	}
}

func TestRandomDefinitionsReadBack(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 7))
		bundle := jsondoc.NewObject()
		for range 1 + random.IntN(3) {
			definitions, body := jsondoc.NewObject(), objectMould(t, random, 3)
			for range 1 + random.IntN(5) {
				definitions.Set(pick(random, randomKeys), body())
			}
			bundle.Set(pick(random, randomKinds), definitions)
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { requireReadsBack(t, bundle) })
	}
}

func FuzzDefinitionsReadBack(f *testing.F) {
	f.Add(`{"a": [{"b": 1}, {"b": 1e3}], "id": null}`, `{"a": {"_": []}}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		definitions := jsondoc.NewObject()
		for key, text := range map[string]string{"a": first, "b": second} {
			if body, err := jsondoc.Parse([]byte(text), 12); err == nil && body.Is(jsondoc.Object) && len(text) < 1000 {
				definitions.Set(key, body)
			}
		}
		requireReadsBack(t, jsondoc.NewObject(jsondoc.Member{Key: "things", Value: definitions}))
	})
}

func FuzzDeclaredSchema(f *testing.F) {
	f.Add(`{"properties": {"a": {"anyOf": [{"$ref": "#"}, {"enum": ["x", null]}]}}, "required": ["a"]}`, `{"a": {"a": "x"}}`, "**.a")
	f.Fuzz(func(t *testing.T, declared, body, path string) {
		for _, text := range []string{declared, body} {
			if value, err := jsondoc.Parse([]byte(text), 12); err != nil || !value.Is(jsondoc.Object) {
				t.Skip()
			}
		}
		schema := schemaOf(t,
			fmt.Sprintf(`{"things": {"x": %s}, "kinds": {"things": {"schema": %s, "references": [{"path": %s, "kind": "things"}]}}}`,
				body, declared, jsondoc.NewString(path)))
		require.Equal(t, `{"thing":{"_key":"x"}}`, ask(t, schema, `{ thing(key: "x") { _key } }`))
	})
}

func requireReadsBack(t *testing.T, bundle *jsondoc.Value) {
	snapshot := contenttest.Snapshot(t, bundle.String())
	require.Empty(t, typedschema.Check(snapshot))
	schema, err := typedschema.Of(snapshot)
	require.NoError(t, err)
	printed, err := gqlparser.LoadSchema(&ast.Source{Input: schema.SDL()})
	require.NoError(t, err)
	require.Empty(t, schemadiff.Compare(schema.AST(), printed))

	for _, kind := range snapshot.Kinds() {
		names := naming.ForKind(kind, "")
		typ := ast.NonNullNamedType(names.Type, nil)
		answer := ask(t, schema, fmt.Sprintf(`{ all: %s(first: 500) { nodes %s } }`, names.Many, selectAll(printed, typ)))
		nodes := contenttest.JSON(t, answer).At("/all/nodes").Items
		require.Len(t, nodes, len(snapshot.Definitions(kind)))
		for i, definition := range snapshot.Definitions(kind) {
			require.Equal(t, definition.Key, nodes[i].Get("_key").Text)
			require.Equal(t, definition.Hash, jsondoc.Canonical.Hash(nodes[i].Get("_json")))
			requireSame(t, printed, typ, definition.Body, nodes[i])
		}
	}
}

func selectAll(schema *ast.Schema, typ *ast.Type) string {
	var fields []string
	for _, field := range schema.Types[typ.Name()].Fields {
		fields = append(fields, field.Name+selectAll(schema, field.Type))
	}
	if fields == nil {
		return ""
	}
	return " {" + strings.Join(fields, " ") + "}"
}

// requireSame checks that what was read is what was written, and is of its promised type.
func requireSame(t *testing.T, schema *ast.Schema, typ *ast.Type, written, read *jsondoc.Value) {
	require.NotNil(t, read, "%s has no field", written)
	switch {
	case written == nil || written.Is(jsondoc.Null):
		require.False(t, typ.NonNull)
		require.Equal(t, "null", read.String())
	case typ.Elem != nil:
		require.Len(t, read.Items, len(written.Items))
		for i, item := range written.Items {
			requireSame(t, schema, typ.Elem, item, read.Items[i])
		}
	case schema.Types[typ.NamedType].Kind == ast.Object:
		fields, unread := schema.Types[typ.NamedType].Fields, read.Shallow()
		for _, member := range written.Members {
			name := naming.Field(member.Key)
			require.NotNil(t, fields.ForName(name), member.Key)
			requireSame(t, schema, fields.ForName(name).Type, member.Value, read.Get(name))
			unread.Delete(name)
		}
		for _, member := range unread.Members {
			if schema.Types["Definition"].Fields.ForName(member.Key) == nil {
				requireSame(t, schema, fields.ForName(member.Key).Type, nil, member.Value)
			}
		}
	case typ.NamedType == "Int" || typ.NamedType == "BigInt":
		want, _ := new(big.Int).SetString(written.Text, 10)
		require.Equal(t, want.String(), read.Text)
		require.Equal(t, typ.NamedType == "BigInt", read.Is(jsondoc.String))
		require.True(t, typ.NamedType == "BigInt" || want.BitLen() <= 32)
	default:
		require.Equal(t, written.String(), read.String())
		kinds := map[string]jsondoc.Kind{"String": jsondoc.String, "Float": jsondoc.Number, "Boolean": jsondoc.Bool, "JSON": read.Kind}
		require.Equal(t, kinds[typ.NamedType], read.Kind)
	}
}
