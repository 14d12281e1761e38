package projection_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
)

func compile(t *testing.T, definitions string) *content.Snapshot {
	result := compiler.Compile(contenttest.Package(t, definitions), compiler.Options{})
	require.NotNil(t, result.Snapshot, "%v", result.Diagnostics)
	return result.Snapshot
}

func TestARevisionThatHidesNothingIsItsOwnProjection(t *testing.T) {
	snapshot := compile(t, `{"kinds": {"beasts": {"serverOnly": false}}, "beasts": {"rat": {}}}`)
	require.Same(t, snapshot, projection.Of(snapshot))
}

func TestTheProjectionHasTheHashesOfAGameWithoutTheHiddenParts(t *testing.T) {
	whole := compile(t, `{
		"kinds": {"plots": {"serverOnly": true}, "beasts": {
			"serverOnly": ["DROPRATE", "drops[].weight", "**.note", "hints[]"], "text": ["name", "hints[]", "drops[].name"],
			"references": [{"path": "plot", "kind": "plots"}, {"path": "kin", "kind": ["plots", "beasts"]}],
			"schema": {"required": ["name", "dropRate"], "examples": [{"name": "Rat", "dropRate": 0.5}],
				"properties": {"name": {"default": "Rat"}, "dropRate": {"$ref": "#/$defs/rate"},
					"drops": {"items": {"allOf": [{"$ref": "#/$defs/drop"}]}}},
				"$defs": {"rate": {"maximum": 1}, "drop": {"properties": {"name": {}, "weight": {}, "note": {}}}}}}},
		"plots": {"twist": {"name": "Twist 2"}},
		"beasts": {"rat": {"name": "Rat", "dropRate": 0.5, "hints": ["Rat", "Behind you"],
			"drops": [{"name": "Tail", "weight": 3, "note": "Soon", "id": "tail"}]}},
		"translations": {"fr": {"_meta": {"locale": "fr"},
			"strings": {"Rat": "Raton", "Twist": "Tour", "Behind you": "Derrière", "Quit": "Quitter"},
			"overrides": {"plots": {"twist": {"/name": "Tour"}},
				"beasts": {"rat": {"/hints": ["Un", "Deux"], "/drops/id=tail/name": "Queue"}}}}}}`)
	want := compile(t, `{
		"kinds": {"beasts": {
			"text": ["name", "drops[].name"], "references": [{"path": "kin", "kind": ["beasts"]}],
			"schema": {"required": ["name"],
				"properties": {"name": {"default": "Rat"}, "drops": {"items": {"allOf": [{"$ref": "#/$defs/drop"}]}}},
				"$defs": {"drop": {"properties": {"name": {}}}}}}},
		"beasts": {"rat": {"name": "Rat", "hints": [], "drops": [{"name": "Tail", "id": "tail"}]}},
		"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Rat": "Raton", "Quit": "Quitter"},
			"overrides": {"beasts": {"rat": {"/drops/0/name": "Queue"}}}}}}`)
	bundle := string(whole.Bundle())

	public := projection.Of(whole)
	require.JSONEq(t, want.Document().Get("artifacts").String(), public.Document().Get("artifacts").String())
	require.Equal(t, want.Manifest.Artifacts, public.Manifest.Artifacts)
	require.Equal(t, whole.Manifest.Revision, public.Manifest.Revision)
	require.Same(t, public, projection.Of(public))
	require.Equal(t, bundle, string(whole.Bundle()))
}

func TestAPathHidesItsValuesWhereverTheListsAre(t *testing.T) {
	for bat, want := range map[string]string{
		`{"drops": {"item": "wing", "weight": 2}}`:               `{"drops": {"item": "wing"}}`,
		`{"drops": [[{"weight": 2}]]}`:                           `{"drops": [[{}]]}`,
		`{"hints": "Look up", "weight": 1}`:                      `{"weight": 1}`,
		`{"hints": ["Look up"], "boss": [{"hp": 9, "size": 1}]}`: `{"hints": [], "boss": [{"size": 1}]}`,
	} {
		whole := compile(t, `{"kinds": {"beasts": {"serverOnly": ["drops[].weight", "hints[]", "boss.hp"]}},
			"beasts": {"rat": {"drops": [{"weight": 1}], "hints": ["Run"], "boss": {"hp": 1}}, "bat": `+bat+`}}`)
		require.JSONEq(t, want, projection.Of(whole).Definition("beasts", "bat").Body.String())
		require.Empty(t, projection.Check(whole), bat)
	}
}

func TestASchemaLosesAHiddenFieldWhereverTheListsAre(t *testing.T) {
	whole := compile(t, `{"kinds": {"beasts": {"serverOnly": ["drops[].weight", "hint[]", "boss.hp"], "text": ["hint"],
		"schema": {"required": ["hint"], "properties": {"hint": {"type": "string"},
			"drops": {"properties": {"weight": {}}}, "boss": {"items": {"properties": {"hp": {}}}}}}}},
		"beasts": {"rat": {"hint": "Run"}}}`)
	require.NotRegexp(t, "weight|hint|hp", projection.Of(whole).Definition("kinds", "beasts").Body.String())
}

func TestPlayersMustKeepARulesetThatWorks(t *testing.T) {
	result := compiler.Compile(contenttest.Package(t, `{"kinds": {"rulesets": {"serverOnly": ["resolution"]}},
		"rulesets": {"ferry": {"schemaVersion": 1, "id": "ferry", "version": 1, "name": "Last Ferry",
		"coverage": {"summary": "One die."}, "gm": {"checkGuidance": "Roll."}, "sheet": {"version": 1},
		"resolution": {"kind": "dice-highest", "abilityModifier": {"op": "identity"},
			"proficiencyTiers": [{"id": "anyone", "label": "Anyone"}], "difficultyLadder": [{"label": "Likely", "dc": 3}]}}}}`), compiler.Options{})
	require.Len(t, result.Diagnostics, 1)
	require.Equal(t, "SERVER_ONLY_INVALID", result.Diagnostics[0].Code)
}
