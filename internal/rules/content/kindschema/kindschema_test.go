package kindschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/content/kindschema"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// check returns what is found in one definition under one schema, a line each.
func check(t *testing.T, schema, body string) string {
	var lines []string
	for _, f := range kindschema.Check(contenttest.Snapshot(t, `{"kinds": {"spells": {"schema": `+schema+`}}, "spells": {"a": `+body+`}}`)) {
		lines = append(lines, f.Code+" "+f.Pointer+": "+f.Message)
	}
	return strings.Join(lines, "\n")
}

func field(schema string) string { return `{"properties": {"x": ` + schema + `}}` }

func repeated(item string, times int) string { return "[" + strings.Repeat(item+",", times) + "]" }

func TestEachViolationIsToldOnceAtItsPlace(t *testing.T) {
	for schema, want := range map[string]string{
		`{"type": "integer", "minLength": 9}`: "got string, want integer",
		`{"const": "fire"}`:                   "value must be 'fire'",
		`{"enum": ["fire", "air"]}`:           "value must be one of 'fire', 'air'",
		`{"anyOf": [{"type": "null"}, {"minLength": 4}]}`: "fits none of the schema's alternatives: got string, want null; " +
			"or minLength: got 3, want 4",
	} {
		require.Equal(t, "SCHEMA_VIOLATION /x: "+want, check(t, field(schema), `{"x": "ice"}`))
	}
	require.Empty(t, check(t, field(`{"type": "string", "not": {"const": "fire"}, "pattern": "^i"}`), `{"x": "ice"}`))
	require.Equal(t, "SCHEMA_VIOLATION /x/x/x: got number, want object",
		check(t, `{"type": "object", "properties": {"x": {"$ref": "#"}}}`, `{"x": {"x": {"x": 1}}}`))
}

func TestCostlySchemasAreRefused(t *testing.T) {
	chain := `"d200": {}`
	for i := range 200 {
		chain += fmt.Sprintf(`, "d%d": {"$ref": "#/$defs/d%d"}`, i, i+1)
	}
	for name, c := range map[string]struct{ schema, body, want string }{
		"a long enum": {
			field(`{"items": {"enum": ` + repeated("null", 20_000) + `}}`), `{"x": ` + repeated("null", 5000) + `}`, "takes too long",
		},
		"a vast pattern": {field(`{"pattern": "(a?){1000}b"}`), `{"x": "` + strings.Repeat("a", 200_000) + `"}`, "takes too long"},
		"a long chain":   {`{"$ref": "#/$defs/d0", "$defs": {` + chain + `}}`, `{}`, "more than 100 subschemas"},
		"a cycle":        {`{"anyOf": [{"$ref": "#"}]}`, `{}`, "leads back to itself"},
	} {
		found := check(t, c.schema, c.body)
		require.Contains(t, found, "KIND_SCHEMA_INVALID /schema: ", name)
		require.Contains(t, found, c.want, name)
	}
}

// The budget rewires each subschema, which must not change a verdict.
func FuzzVerdictIsTheValidators(f *testing.F) {
	f.Add(field(`{"oneOf": [{"type": "integer"}, {"enum": [1, "a"]}, {"const": null}]}`), `{"x": 1}`)
	f.Add(`{"if": {"required": ["a"]}, "then": {"properties": {"a": {"type": "array", "uniqueItems": true}}},
		"unevaluatedProperties": false}`, `{"a": [1, 2]}`)
	f.Add(`{"$defs": {"n": {"not": {"const": "b"}, "pattern": "^[a-c]"}}, "propertyNames": {"$ref": "#/$defs/n"}}`, `{"b": 0}`)
	f.Fuzz(func(t *testing.T, schema, body string) {
		var decoded []any
		for _, text := range []string{schema, body} {
			root, err := jsondoc.Parse([]byte(text), 20)
			if err != nil || !root.Is(jsondoc.Object) {
				return
			}
			value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
			if err != nil {
				return
			}
			decoded = append(decoded, value)
		}
		found := check(t, schema, body)
		if strings.Contains(found, "KIND_SCHEMA_INVALID") || strings.Contains(found, "too long, large or small") {
			return
		}
		const address = "lorekeep:///kinds/spells"
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(jsonschema.SchemeURLLoader{})
		require.NoError(t, compiler.AddResource(address, decoded[0]))
		plain, err := compiler.Compile(address)
		require.NoError(t, err)
		require.Equal(t, plain.Validate(decoded[1]) == nil, found == "", found)
	})
}

func TestSchemasReferToEachOtherWhateverTheirIDs(t *testing.T) {
	for _, c := range []struct{ ownID, otherID, ref string }{
		{"", "cost.schema.json", "cost.schema.json"},
		{"", "./defs/cost.json#", "defs/cost.json"},
		{"spell.json", "cost.json", "costs"},
		{"defs/spell.json", "defs/cost.json", "cost.json"},
		{"defs/spell.json", "", "costs"},
		{"/schemas/spell", "/schemas/cost", "/schemas/cost"},
		{"https://example.com/s/spell.json", "https://example.com/s/cost.json", "costs"},
		{"https://example.com/s/spell.json", "https://example.com/s/cost.json", "cost.json"},
		{"https://example.com/s/spell.json", "https://example.com/t/cost.json", "../t/cost.json"},
		{"https://example.com/s/spell.json", "cost.json", "cost.json"},
		{"", "https://example.com/cost.json#", "https://example.com/cost.json"},
		{"urn:game:spell", "urn:game:cost", "urn:game:cost"},
	} {
		snapshot := contenttest.Snapshot(t, fmt.Sprintf(`{"spells": {"a": {"x": "ice"}}, "kinds": {
			"spells": {"schema": {"$id": %q, "properties": {"x": {"$ref": "%s#/$defs/n"}}}},
			"costs": {"schema": {"$id": %q, "$defs": {"n": {"$ref": "#/$defs/m"}, "m": {"type": "integer"}}}}}}`, c.ownID, c.ref, c.otherID))
		findings := kindschema.Check(snapshot)
		require.Len(t, findings, 1, c)
		require.Equal(t, "got string, want integer", findings[0].Message, c)
		require.Equal(t, "costs", kindschema.SchemasOf(snapshot).Target(snapshot.Kind("spells"), c.ref).Name, c)
	}
	require.Contains(t, check(t, field(`{"$ref": "https://example.com/spells"}`), `{}`), "not in the bundle")
}
