package typedschema_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

func srdFile(t *testing.T, name string) []*jsondoc.Value {
	t.Helper()
	return contenttest.JSON(t, string(corpus.Read(t, "corpus/5e-srd/"+name+".json"))).Items
}

// srd returns the English 5e data as {kind: {key: body}}.
func srd(t *testing.T) *jsondoc.Value {
	t.Helper()
	bundle := jsondoc.NewObject()
	for _, name := range []string{"Ability-Scores", "Classes", "Conditions", "Damage-Types", "Magic-Schools", "Spells", "Subclasses"} {
		definitions := jsondoc.NewObject()
		for _, body := range srdFile(t, "en/"+name) {
			definitions.Set(body.Get("index").Text, body)
		}
		bundle.Set(strings.ToLower(name), definitions)
	}
	return bundle
}

func TestSRDWithoutDeclarations(t *testing.T) {
	bundle := srd(t)
	requireReadsBack(t, bundle)
	schema := schemaOf(t, bundle.String())
	for _, field := range []string{
		"level: Int!", "desc: [String!]!", "material: String,", "ritual: Boolean!", "school: Spell__school!", "classes: [Spell__classes!]!",
	} {
		require.Contains(t, fieldsOf(t, schema, "Spell"), field)
	}
	require.Equal(t, "damage_at_character_level: JSON, damage_at_slot_level: JSON, damage_type: Spell__damage__damage_type",
		fieldsOf(t, schema, "Spell__damage"))
	require.Equal(t, "meteor-swarm", keysOf(t, schema, "spells", `where: {level: {gte: 9}, school: {name: {eq: "Evocation"}}}`))
}

func TestSRDWalksReferencesInFrench(t *testing.T) {
	overrides := jsondoc.NewObject()
	for _, spell := range srdFile(t, "fr-FR/Spells") {
		overrides.Set(spell.Get("index").Text, jsondoc.NewObject(jsondoc.Member{Key: "/name", Value: spell.Get("name")}))
	}
	schema := schemaOf(t, srd(t).String(), fmt.Sprintf(`{
		"kinds": {"spells": {"references": [{"path": "school.index", "kind": "magic-schools"}, {"path": "classes[].index", "kind": "classes"}]}},
		"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Evocation": "Évocation"}, "overrides": {"spells": %s}}}}`, overrides))
	require.JSONEq(t, `{"spells": {"nodes": [{"name": "Flèche acide", "school": {"name": "Évocation"}, "school_raw": {"index": "evocation"},
		"classes": [{"name": "Wizard", "hit_die": 6, "_referencedBy": {"spells": {"nodes": [{"name": "Souhait"}]}}}]}]}}`,
		ask(t, schema, `{ spells(where: {name: {contains: "fleche acide"}}, locale: "fr") { nodes { name school { name } school_raw { index }
			classes { name hit_die _referencedBy { spells(where: {_key: {eq: "wish"}}) { nodes { name } } } } } } }`))
}

func TestHeroScriptWithoutDeclarations(t *testing.T) {
	result := compiler.Compile(os.DirFS(corpus.Path(t, "corpus/heroscript")), compiler.Options{Roots: []string{"configs"}})
	require.Empty(t, result.Diagnostics)
	schema, err := typedschema.Of(result.Snapshot)
	require.NoError(t, err)
	require.JSONEq(t, `{"card": {"rarity": "Uncommon", "basePrices": [{"amount": 25, "resourceId": "gold", "resource": {"_key": "gold"}}]},
		"mode": {"runDefinition": {"_key": "spire_showcase_run"}}}`,
		ask(t, schema,
			`{ card(key: "fireball") { rarity basePrices { amount resourceId resource { _key } } } mode(key: "spire_showcase") { runDefinition { `+
				`_key } } }`))
}
