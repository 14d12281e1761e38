package typedschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
)

func TestInferredTypes(t *testing.T) {
	for values, want := range map[string]string{
		`1 | 2`:                    "Int!",
		`1 | null`:                 "Int",
		`1 | absent`:               "Int",
		`1 | 2.5`:                  "Float!",
		`1 | 2147483648`:           "BigInt!",
		`0.5 | 9007199254740992`:   "Float!",
		`9007199254740993 | 0.5`:   "JSON!",
		`1e999`:                    "JSON!",
		`1 | "one"`:                "JSON!",
		`null`:                     "JSON",
		`true`:                     "Boolean!",
		`["a"] | []`:               "[String!]!",
		`[[1, null]] | absent`:     "[[Int]!]",
		`[1, "a"]`:                 "[JSON!]!",
		`[]`:                       "JSON!",
		`{}`:                       "JSON!",
		`{"a": 1} | {"b": 2}`:      "Thing__v!",
		`{"1": "1d6", "5": "2d6"}`: "JSON!",
		`{"a":1,"b":1,"c":1} | {"d":1,"e":1,"f":1} | {"g":1,"h":1,"i":1} | {"j":1,"k":1,"l":1}`: "JSON!",
	} {
		var bodies []string
		for i, value := range strings.Split(values, " | ") {
			bodies = append(bodies, strings.Replace(fmt.Sprintf(`"k%d": {"v": %s}`, i, value), `"v": absent`, "", 1))
		}
		require.Equal(t, "v: "+want, fieldsOf(t, schemaOf(t, `{"things": {`+strings.Join(bodies, ",")+`}}`), "Thing"), values)
	}
}

func TestDeclaredTypes(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"type": "number"}`, `1`, "Float!"},
		{`{"type": "number"}`, `9007199254740993`, "JSON!"},
		{`{"type": "integer"}`, `2.0`, "Int!"},
		{`{"type": "integer"}`, `1e10`, "BigInt!"},
		{`{"type": "integer", "maximum": 1e12}`, `1`, "BigInt!"},
		{`{"type": ["string", "null"]}`, `"a"`, "String"},
		{`{"type": ["string", "integer"]}`, `"a"`, "JSON!"},
		{`{"anyOf": [{"type": "null"}, {"type": "boolean"}]}`, `true`, "Boolean"},
		{`{"enum": ["a", "b"]}`, `"a"`, "Thing__v!"},
		{`{"enum": [1, 2]}`, `1`, "Int!"},
		{`{"anyOf": [{"const": "a"}, {"type": "string"}]}`, `"a"`, "String!"},
		{`{"items": {"type": "string"}}`, `[]`, "[String!]!"},
		{`{"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "integer"}}`, `[]`, "JSON!"},
		{`{"type": "object", "additionalProperties": {"type": "integer"}}`, `{"a": 1}`, "JSON!"},
		{`{"properties": {"a": {"type": "integer"}}}`, `7`, "JSON!"},
		{`{"$ref": "#/$defs/count"}`, `1`, "Int!"},
		{`{"$ref": "#count"}`, `1`, "Int!"},
		{`{"$ref": "#/properties/v"}`, `1`, "JSON"},
		{`{"$ref": "shared#/$defs/flag"}`, `true`, "Boolean!"},
		{`true`, `1`, "JSON"},
	} {
		schema := schemaOf(t, fmt.Sprintf(`{"things": {"a": {"v": %s, "undeclared": 1}}, "kinds": {
			"shared": {"schema": {"$defs": {"flag": {"$ref": "#/$defs/count"}, "count": {"type": "boolean"}}}}, "things": {"schema": {
			"required": ["v"], "properties": {"v": %s, "optional": {"type": "string"}}, "$defs": {"count": {"$anchor": "count",
				"type": "integer"}}}}}}`, c.value, c.schema))
		require.Equal(t, "v: "+c.want+", optional: String", fieldsOf(t, schema, "Thing"), c.schema)
	}
}

func TestDeclaredAlternativesRecursionAndDescriptions(t *testing.T) {
	schema := schemaOf(t, `{
		"kinds": {"spells": {"schema": {"description": "A \"\"\"spell\"\"\".\u0000", "properties": {"effect": {"$ref": "#/$defs/effect"}},
			"$defs": {
			"effect": {"description": "What happens.", "oneOf": [
				{"required": ["type", "amount"], "properties": {"type": {"const": "heal", "description": "Mends."}, "amount": {"type": "integer"}}},
				{"required": ["type"], "properties": {"type": {"const": "all-of"}, "parts": {"items": {"$ref": "#/$defs/effect"}}}}]}}}},
			"unused": {"schema": {"properties": {"a": {"type": "string"}}}}},
		"spells": {"a": {"effect": {"type": "all-of", "parts": [{"type": "heal", "amount": 3.0}]}}}}`)
	require.Equal(t, "type: Spell__effect__type!, amount: Int, parts: [Spell__effect!]", fieldsOf(t, schema, "Spell__effect"))
	require.JSONEq(t, `{"spell": {"effect": {"type": "all_of_", "parts": [{"type": "heal", "amount": 3}]}}, "unuseds": {"totalCount": 0}}`,
		ask(t, schema, `{ spell(key: "a") { effect { type parts { type amount } } } unuseds { totalCount } }`))
	types := schema.AST().Types
	require.Equal(t, `A """spell""".`, types["Spell"].Description)
	require.Equal(t, "What happens.", types["Spell"].Fields.ForName("effect").Description)
	require.Equal(t, "Mends.", types["Spell__effect__type"].EnumValues.ForName("heal").Description)
}

func TestSchemaThatDoublesAtEachLevelStaysSmall(t *testing.T) {
	var levels []string
	for i := range 40 {
		levels = append(levels, fmt.Sprintf(`"d%d": {"properties": {"a": {"$ref": "#/$defs/d%[2]d"}, "b": {"$ref": "#/$defs/d%[2]d"}}}`, i, i+1))
	}
	schema := schemaOf(t, `{"kinds": {"things": {"schema": {"$ref": "#/$defs/d0", "$defs": {`+strings.Join(levels, ",")+`}}}}}`)
	require.Less(t, len(schema.AST().Types), 10_000)
}

func TestAwkwardNamesSitSideBySide(t *testing.T) {
	const body = `{"a": {"id": 1, "_id": 2, "Tags": {"id": 3}, "tags": {"x": 4}, "not": 5, "_key": 6}}`
	kinds := []string{"card", "card_filter", "card-filter", "card-tags", "loot-table", "loot_table", "5e-spells", "query", "__x", "заклинания"}
	var packages []string
	for _, kind := range kinds {
		packages = append(packages, fmt.Sprintf(`{%q: %s}`, kind, body))
		before, after := contenttest.Snapshot(t, packages[:len(packages)-1]...), contenttest.Snapshot(t, packages...)
		require.Empty(t, typedschema.Check(after))
		changes, err := typedschema.BreakingChanges(before, after)
		require.NoError(t, err)
		require.Empty(t, changes, "adding %s", kind)
	}
	require.JSONEq(t,
		`{"queries": {"nodes": [{"_key": "a", "id_": 1, "_id_": 2, "Tags": {"id_": 3}, "tags": {"x": 4}, "not": 5, "_key_": 6}]}}`,
		ask(t, schemaOf(t, packages...), `{ queries(where: {not_: {eq: 5}}) { nodes { _key id_ _id_ Tags { id_ } tags { x } not _key_ } } }`))
}

func TestNamesThatCannotBeHad(t *testing.T) {
	for _, c := range []struct {
		packages     []string
		want, served string
	}{
		{
			[]string{`{"spells": {"a": {"old": 1}}}`, `{"spell": {"b": {"new": 1}}}`},
			`ERROR TYPE_NAME_TAKEN spell/b: the kind "spell" (spell/all.json) and the kind "spells" (spells/all.json) both need the GraphQL type ` +
				`Spell; ` +
				`give one its own "typeName" in a definition of kind "kinds"`, "old: Int!",
		},
		{[]string{`{"spell": {"a": {"old": 1}}, "spells": {"b": {"new": 1}}}`}, `ERROR TYPE_NAME_TAKEN spells/b: `, "old: Int!"},
		{
			[]string{`{"spells": {"a": {"old": 1}}, "charms": {"b": {}}, "kinds": {"charms": {"typeName": "Spell"}}}`},
			`ERROR TYPE_NAME_TAKEN kinds/charms/typeName: the kind "charms" (kinds/all.json) and the kind "spells"`, "old: Int!",
		},
		{[]string{`{"spells": {"a": {"old": 1}}, "kinds": {"charms": {"typeName": "Query"}}}`},
			`ERROR TYPE_NAME_RESERVED kinds/charms/typeName: `, "old: Int!"},
		{
			[]string{`{"spells": {"a": {"": "", "key_e3b0c442": 1}}}`},
			`WARNING FIELD_OMITTED spells/a: the keys "" and "key_e3b0c442" of Spell both need the name`, "key_e3b0c442: Int!",
		},
	} {
		findings := typedschema.Check(contenttest.Snapshot(t, c.packages...))
		require.Len(t, findings, 1)
		f := findings[0]
		require.Contains(t, fmt.Sprintf("%s %s %s/%s%s: %s", f.Severity, f.Code, f.Definition.Kind, f.Definition.Key, f.Pointer, f.Message),
			c.want)
		require.Equal(t, c.served, fieldsOf(t, schemaOf(t, c.packages...), "Spell"))
	}
	require.Empty(t,
		typedschema.Check(contenttest.Snapshot(t, `{"spell": {"a": {}}, "spells": {"b": {}}, "kinds": {"spell": {"typeName": "Charm"}}}`)))
}

func TestBreakingChangesNameEachCauseOnce(t *testing.T) {
	changes, err := typedschema.BreakingChanges(
		contenttest.Snapshot(t, `{"spells": {"a": {"level": 1, "name": "A", "cost": {"gold": 1}, "range": 5}}, "runes": {"r": {"x": {"y": 1}}},
			"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"A": "B"}}}}`),
		contenttest.Snapshot(t, `{"spells": {"a": {"level": 1.5, "name": "A", "range": 5, "added": 1}, "b": {"level": 2, "range": 5}},
			"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"C": "D"}}}}`))
	require.NoError(t, err)
	var messages []string
	for _, change := range changes {
		messages = append(messages, change.Message)
	}
	require.Equal(t, []string{
		"Query.rune was removed", "Query.runes was removed", "Rune was removed", "Spell.cost was removed",
		"Spell.level changed from Int! to Float!", "Spell.name became nullable: from String! to String",
	}, messages)
}

func TestNoKindTakesTheNameOfAnother(t *testing.T) {
	const own, builtIn = `{"card": {"a": {}}}`, `{"cards": {"b": {}}}`
	for _, packages := range [][]string{{own, builtIn}, {builtIn, own}} {
		findings := typedschema.Check(contenttest.Snapshot(t, packages...))
		require.Len(t, findings, 1)
		require.Equal(t, "ERROR TYPE_NAME_TAKEN", string(findings[0].Severity)+" "+findings[0].Code)
		require.Equal(t, 1, findings[0].Definition.PackageIndex)
	}
	declared := strings.Join(interpreted.BuiltIn().Names(), `": {"a": {}}, "`)
	require.Empty(t, typedschema.Check(contenttest.Snapshot(t, `{"`+declared+`": {"a": {}}}`)), "the built-in kinds never clash")
}
