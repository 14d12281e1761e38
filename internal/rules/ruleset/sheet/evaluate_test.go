package sheet_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

const richResolution = `{"abilityModifier": {"op": "floorHalfMinusTen"}, "proficiency": {"bonus": {"const": 3}},
	"proficiencyTiers": [{"id": "none"}, {"id": "half", "multiplier": 0.5, "round": "up", "flat": 1}]}`

// richSheet ends with the derived value under test.
func richSheet(derived string) string {
	return `{"version": 1, "sections": [{"id": "craft", "untrained": {"by": -2}}],
	"abilities": [{"id": "wits", "min": 1, "max": 20, "default": 9},
		{"id": "luck", "min": 0, "max": 8, "default": 0, "value": [{"derived": "base"}, {"const": 0.5}]}],
	"skills": [{"id": "sail", "ability": "wits", "section": "craft"}, {"id": "knot", "section": "craft", "untrained": "harder"},
		{"id": "dive", "cap": {"const": 2.9}, "untrained": {"add": {"field": "n"}}}],
	"saves": [{"id": "hold", "ability": "wits"}],
	"fields": [{"id": "n", "type": "number", "min": 1, "max": 9}, {"id": "trade", "type": "text", "maxLength": 40},
		{"id": "lead", "type": "enum", "values": ["wits", "other"]},
		{"id": "origin", "type": "enum", "values": ["Coast", "Hill", "Marsh"], "default": "Coast"}],
	"lists": [{"id": "gear", "maxItems": 9, "hideWhen": {"field": "origin", "in": ["Marsh"]}, "columns": [
		{"id": "bulk", "type": "number", "min": 0, "max": 9, "default": 1}, {"id": "worn", "type": "boolean", "default": true}, {"id": "kind",
			"type": "text", "maxLength": 9}]}],
	"live": {"pools": [{"id": "air", "max": {"field": "n"}}, {"id": "rage", "max": {"const": 4}, "start": "empty"}],
		"tracks": [{"id": "heat", "min": 1, "max": 6, "default": 2}],
		"states": [{"id": "stance", "values": ["low", "high"]}],
		"text": [{"id": "focus", "maxLength": 9, "hideWhen": {"derived": "base", "notEquals": 2}}]},
	"derived": [{"id": "base", "op": "sum", "of": [{"field": "n"}]}, {"id": "x", ` + derived + `}]}`
}

func richLayout(t require.TestingT, derived string) *sheet.Layout {
	layout, report := tryLayout(t, richResolution, richSheet(derived))
	require.Empty(t, report.Problems)
	return layout
}

func sumOf(ref string) string { return `"op": "sum", "of": [` + ref + `]` }

const originTable = `"op": "enumTable", "from": {"field": "origin"}, "table": {"Coast": 1, "Hill": 2}, "default": 7`

func TestDerivedValues(t *testing.T) {
	const (
		gear  = `{"lists": {"gear": [{"bulk": 3, "kind": "tool"}, {"kind": "Tool"}, {"bulk": 5, "worn": false}]}`
		table = `"op": "stepTable", "from": {"field": "n"}, "table": [[2, 10], [5, 20]]`
		words = `"op": "wordsTable", "from": {"field": "trade"}, "table": {"witch": 1, "hedge mage": 2, "guard": 3}`
	)
	n := func(value string) string { return `{"fields": {"n": ` + value + `}}` }
	scale := func(round string) string {
		return `"op": "scale", "of": {"field": "n"}, "multiplier": 0.5, "round": "` + round + `"`
	}
	for _, c := range []struct {
		name, derived, build string
		want                 float64
	}{
		{"a blank number is clamped", sumOf(`{"field": "n"}`), `{}`, 1},
		{"a stored number is not", sumOf(`{"field": "n"}, {"const": 1}`), n("50"), 51},
		{"text in a number field", sumOf(`{"field": "n"}`), n(`"5"`), 1},
		{"min", `"op": "min", "of": [{"const": 4}, {"derived": "base"}]`, n("6"), 4},
		{"max", `"op": "max", "of": [{"const": 4}, {"derived": "base"}]`, n("6"), 6},
		{"multiply", `"op": "multiply", "of": [{"const": 4}, {"derived": "base"}]`, n("6"), 24},
		{"an overflow saturates", `"op": "multiply", "of": [{"field": "n"}, {"field": "n"}]`, n("1e308"), math.MaxFloat64},
		{"down", scale("down"), n("-3"), -2},
		{"up", scale("up"), n("3"), 2},
		{"nearest", scale("nearest"), n("5"), 3},
		{"nearest, below zero", scale("nearest"), n("-3"), -1},
		{"below every threshold", table, n("1"), 10},
		{"on a threshold", table, n("5"), 20},
		{"an enum's default", originTable, `{}`, 1},
		{"an enum without a row", originTable, `{"fields": {"origin": "Marsh"}}`, 7},
		{"words go by the table's order", words, `{"fields": {"trade": "Guard, HEDGE mage"}}`, 2},
		{"no words", words, `{"fields": {"trade": "Guardian"}}`, 0},
		{"9 gives -1", sumOf(`{"abilityMod": "wits"}`), `{}`, -1},
		{"a computed score ignores the stored one", sumOf(`{"abilityScore": "luck"}`), `{"abilities": {"luck": 1}, "fields": {"n": 4}}`, 4},
		{"a computed score is clamped", sumOf(`{"abilityScore": "luck"}`), n("9"), 8},
		{"a chosen ability", sumOf(`{"abilityModFromField": "lead"}`), `{"abilities": {"wits": 16}, "fields": {"lead": "wits"}}`, 3},
		{"the first value chooses no ability", sumOf(`{"abilityModFromField": "lead"}`), `{"abilities": {"wits": 16}}`, 0},
		{"a trained skill", sumOf(`{"skillMod": "sail"}`), `{"skills": {"sail": "half"}, "bonuses": {"sail": 4}}`, -1 + 2 + 1 + 4},
		{"an unknown tier is untrained", sumOf(`{"skillMod": "sail"}`), `{"skills": {"sail": "gone"}}`, -1 - 2},
		{"a skill's own rule beats its section's", sumOf(`{"skillMod": "knot"}`), `{}`, 0},
		{"untrained add", sumOf(`{"skillMod": "dive"}`), `{}`, 1},
		{"a cap", sumOf(`{"skillMod": "dive"}`), n("7"), 2},
		{"a save", sumOf(`{"saveMod": "hold"}`), `{"saves": {"hold": "half"}}`, 2},
		{"missing cells read their defaults", sumOf(`{"listSum": {"list": "gear", "column": "bulk", "onlyWhen": "worn"}}`), gear + `}`, 4},
		{"where is strict", sumOf(`{"listSum": {"list": "gear", "count": true, "where": {"column": "kind", "equals": "tool"}}}`), gear + `}`, 1},
		{"a hidden list", sumOf(`{"listSum": {"list": "gear", "count": true}}`), gear + `, "fields": {"origin": "Marsh"}}`, 0},
		{"pools at their start", sumOf(`{"livePool": "air"}, {"livePool": "rage"}`), n("5.5"), 5},
		{"a track's value", sumOf(`{"liveTrack": "heat"}`), `{}`, 2},
		{"filled", sumOf(`{"liveTrack": "heat", "read": "filled"}`), `{}`, 1},
		{"remaining", sumOf(`{"liveTrack": "heat", "read": "remaining"}`), `{}`, 4},
		{"a state starts at its first value", `"op": "enumTable", "from": {"liveState": "stance"}, "table": {"low": 3}`, `{}`, 3},
		{"no items are carried", sumOf(`{"itemStat": {"from": "worn", "pick": "max", "default": 2}}`), `{}`, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			require.Equal(t, c.want, richLayout(t, c.derived).Evaluate(character(t, 1, c.build, `{}`)).Derived[1].Value)
		})
	}
}

func TestAValueThatALayerRemovedStays(t *testing.T) {
	t.Run("a removed value reads as the default", func(t *testing.T) {
		base := richLayout(t, originTable)
		layered := base.Narrow(map[string]sheet.Narrowing{"origin": {Values: []string{"Coast", "Marsh"}, Default: "Coast"}})
		read, _ := layered.Migrate(character(t, 1, `{"fields": {"origin": "Hill"}}`, `{}`))
		require.Equal(t, "Hill", read.Document.At("/build/fields/origin").Text)

		evaluation := layered.Evaluate(read)
		require.Equal(t, "Hill", evaluation.Fields[3].Stored.Text)
		require.Equal(t, "Coast", evaluation.Fields[3].Effective.Text)
		require.Equal(t, 1.0, evaluation.Derived[1].Value)
		require.Equal(t, 2.0, base.Evaluate(read).Derived[1].Value)
	})
}

func TestALiveTextIsHiddenByADerivedValue(t *testing.T) {
	layout := richLayout(t, originTable)
	require.True(t, layout.Evaluate(character(t, 1, `{}`, `{}`)).Texts[0].Hidden)
	require.Equal(t, []sheet.EvaluatedText{{Key: "focus", Value: "Ward"}},
		layout.Evaluate(character(t, 1, `{"fields": {"n": 2}}`, `{"text": {"focus": "Ward"}}`)).Texts)
}

func TestEvaluatingPublishedRulesets(t *testing.T) {
	grave := publishedLayout(t, "gravewatch").Evaluate(character(t, 1,
		`{"abilities": {"nerve": 3, "warmth": 4}, "fields": {"watch": "dawn"}}`,
		`{"pools": {"resolve": {"value": 1, "temp": 2}}, "wounds": {"harm": {"marks": ["tear", "knock", ""]}}, "states": {"light": "out"}}`))
	require.Equal(t, []sheet.EvaluatedPool{{Key: "resolve", Value: 1, Temp: 2, Max: 6}}, grave.Pools)
	require.Equal(t, []sheet.EvaluatedTrack{{Key: "harm", Value: 2, Max: 4, Penalty: -1}}, grave.Tracks)
	require.Contains(t, grave.Skills, sheet.EvaluatedSkill{Key: "soothe", Tier: "rating_0", Modifier: 1})
	require.Contains(t, grave.Derived, sheet.EvaluatedDerived{Key: "light_nerve", Value: -2})
	require.True(t, grave.Fields[2].Hidden, "the lantern is for the night watch")

	ember := publishedLayout(t, "ember-roads").Evaluate(character(t, 1,
		`{"abilities": {"brawn": 2}, "lists": {"gear": [{"bulk": 3}, {"bulk": 3, "packed": false}]}}`,
		`{"wounds": {"strain": {"marks": ["strain", "strain"]}}}`))
	require.Equal(t, 8.0, ember.Pools[0].Max)
	require.Contains(t, ember.Derived, sheet.EvaluatedDerived{Key: "burdened", Value: -1})
	require.Equal(t, sheet.EvaluatedTrack{Key: "strain", Value: 2, Max: 2, Penalty: -1}, ember.Tracks[1])
}

// requireUsable migrates and evaluates, and requires that the results can be sent as JSON.
func requireUsable(t *testing.T, layout *sheet.Layout, stored sheet.Character) {
	read, _ := layout.Migrate(stored)
	_, err := json.Marshal(layout.Evaluate(read))
	require.NoError(t, err)
	require.True(t, json.Valid([]byte(read.Document.String())))
}
