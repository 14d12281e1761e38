package sheet_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

func TestPublishedRulesetsReadUnchanged(t *testing.T) {
	require.Len(t, publishedLayout(t, "ember-roads").Derived, 8)
	grave := publishedLayout(t, "gravewatch")
	require.True(t, grave.Tracks[0].IsWound())
	require.True(t, grave.HideWhenUses("watch", "night"))
	require.False(t, grave.HideWhenUses("watch", "dawn"))
}

func TestNarrowLeavesTheBaseAlone(t *testing.T) {
	base := layoutOf(t, `{"version": 1, "fields": [{"id": "origin", "type": "enum", "values": ["Coast", "Hill"],
		"valueLabels": {"Coast": "Shore", "Hill": "Upland"}, "default": "Coast"}]}`)
	narrowed := base.Narrow(map[string]sheet.Narrowing{"origin": {Values: []string{"Hill"}}}).Field("origin")
	require.Len(t, narrowed.ValueLabels, 1)
	require.Equal(t, "Upland", narrowed.ValueLabels["Hill"].Source)
	require.Nil(t, narrowed.Default)
	require.Equal(t, "Hill", narrowed.Effective(nil).Text)
	require.Equal(t, "Coast", base.Field("origin").Effective(nil).Text)
	require.Len(t, base.Field("origin").ValueLabels, 2)
}

func TestLayoutRefusals(t *testing.T) {
	const (
		number = `{"id": "n", "type": "number", "min": 0, "max": 9}`
		enum   = `{"id": "e", "type": "enum", "values": ["a", "b"]}`
		pool   = `{"id": "p", "max": {"const": 1}}`
		wound  = `"id": "w", "kinds": [{"id": "cut", "severity": 0}], "levels": [{"label": "Hurt", "penalty": -1}]`
		list   = `{"id": "l", "maxItems": 1, "columns": [` + number + `,` + enum + `]}`
	)
	for _, c := range []struct{ section, want string }{
		{`"fields": [` + number + `,` + number + `]`, `fields.1.id: repeats the id "n"`},
		{`"skills": [{"id": "s"}], "saves": [{"id": "s"}]`, `saves.0.id: "s" is already the id of a skill`},
		{`"fields": [` + number +
			`], "derived": [{"id": "n", "op": "sum", "of": [{"const": 1}]}]`, `derived.0.id: "n" is already the id of a field`},
		{`"live": {"pools": [` + pool + `], "tracks": [{"id": "p", "min": 0, "max": 1}]}`, `live.tracks.0.id: "p" is already the id of a pool`},
		{`"skills": [{"id": "Sea-legs"}]`, `skills.0.id: is "Sea-legs"; it must be a lower-case letter`},
		{`"skills": [{"id": "s", "label": "[s]"}]`, `skills.0.label: contains "["`},
		{`"skills": [{"id": "s", "section": "gone"}]`, `skills.0.section: the sheet has no section "gone"`},
		{`"skills": [{"id": "s", "untrained": "never"}]`, `skills.0.untrained: is "never"`},
		{`"abilities": [{"id": "a", "min": 1, "max": 5, "default": 6}]`, `abilities.0.default: is 6; it must be from 1 to 5`},
		{`"fields": [{"id": "n", "type": "number", "min": 2, "max": 1}]`, `fields.0.max: is 1; it must be from 2`},
		{`"fields": [{"id": "t", "type": "text"}]`, `fields.0.maxLength: is required`},
		{`"fields": [{"id": "e", "type": "enum", "values": ["a", "a"]}]`, `fields.0.values.1: repeats the value "a"`},
		{`"fields": [{"id": "e", "type": "enum", "values": ["a"], "default": "z"}]`, `fields.0.default: "z" is not one of the values`},
		{`"fields": [{"id": "e", "type": "enum", "values": ["a"], "valueLabels": {"z": "Z"}}]`,
			`fields.0.valueLabels.z: "z" is not one of the values`},
		{`"derived": [{"id": "d", "op": "sum", "of": [{"const": 1, "field": "n"}]}]`, `derived.0.of.0: must have exactly one of the keys`},
		{`"fields": [` + enum +
			`], "derived": [{"id": "d", "op": "sum", "of": [{"field": "e"}]}]`, `derived.0.of.0.field: "e" is of type enum; it must be number`},
		{`"derived": [{"id": "d", "op": "sum", "of": [{"derived": "d"}]}]`, `derived.0.of.0.derived: "d" must be declared above`},
		{`"derived": [{"id": "d", "op": "scale", "multiplier": 2, "of": {"derived": "z"}}, {"id": "z", "op": "sum", "of": [{"const": 1}]}]`,
			`derived.0.of.derived: "z" must be declared above`},
		{`"derived": [{"id": "d", "op": "max", "of": [{"const": 1}]}]`, `derived.0.of: has 1 items; it needs at least 2`},
		{`"derived": [{"id": "d", "op": "stepTable", "from": {"const": 1}, "table": [[1, 0], [1, 2]]}]`, `derived.0.table.1.0: must be above`},
		{`"lists": [` + list +
			`], "derived": [{"id": "d", "op": "sum", "of": [{"listSum": {"list": "l", "column": "e"}}]}]`,
			`derived.0.of.0.listSum.column: "e" is of type enum`},
		{`"skills": [{"id": "s"}, {"id": "t", "cap": {"derived": "d"}}], "derived": [{"id": "d", "op": "sum", "of": [{"skillMod": "s"}]}]`,
			`skills.1.cap: may not depend on a skill`},
		{`"skills": [{"id": "s", "untrained": {"add": {"skillMod": "s"}}}]`, `skills.0: the skill "s" depends on itself`},
		{`"abilities": [{"id": "a", "min": 0, "max": 1, "default": 0, "value": [{"const": 1}]}, {"id": "b", "min": 0, "max": 1, "default": 0, ` +
			`"value": [{"abilityMod": "a"}]}]`, `abilities.1.value: may not depend on an ability whose score is computed`},
		{`"live": {"pools": [{"id": "p", "max": 3}]}`, `live.pools.0.max: must be a reference, such as {"const": 3}`},
		{`"skills": [{"id": "s", "cap": {"livePool": "p"}}], "live": {"pools": [` + pool +
			`, {"id": "q", "max": {"skillMod": "s"}}]}`, `live.pools.1.max: may not depend on live state`},
		{`"live": {"tracks": [{"id": "t", "min": 0, "max": {"itemStat": {}}}]}`, `live.tracks.0.max: may not depend on live state`},
		{`"live": {"tracks": [{` + wound + `, "min": 0, "max": 2}]}`, `live.tracks.0.max: must be 1, the number of levels`},
		{`"fields": [` + enum + `], "live": {"tracks": [{` + wound +
			`, "min": 0, "max": 1, "hideWhen": {"field": "e", "equals": "a"}}]}`, `live.tracks.0.hideWhen: is not allowed on a wound track`},
		{`"fields": [` + enum +
			`], "live": {"pools": [{"id": "p", "max": {"const": 1}, "hideWhen": {"field": "e", "in": ["z"]}}]}`,
			`live.pools.0.hideWhen.in.0: "z" is not one of the values`},
		{`"fields": [` + number +
			`], "live": {"pools": [{"id": "p", "max": {"const": 1}, "hideWhen": {"field": "n", "equals": "1"}}]}`,
			`live.pools.0.hideWhen.equals: must be a number`},
		{`"lists": [{"id": "l", "maxItems": 1, "columns": [{"id": "n", "type": "number", "min": 0, "max": 9, "sum": ["n"]}]}]`,
			`lists.0.columns.0.sum.0: "n" is itself a sum`},
		{`"migrations": []`, `migrations: must not be empty`},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, report := tryLayout(t, plainResolution, `{"version": 1, `+c.section+`}`)
			require.Contains(t, problems(report), "sheet."+c.want)
			require.Len(t, report.Problems, 1, problems(report))
		})
	}
}

func TestProficiencyComesFromTheBuildAlone(t *testing.T) {
	_, report := tryLayout(t,
		`{"abilityModifier": {"op": "identity"}, "proficiency": {"bonus": {"livePool": "p"}}, "proficiencyTiers": [{"id": "none"}]}`,
		`{"version": 1, "live": {"pools": [{"id": "p", "max": {"const": 1}}]}}`)
	require.Contains(t, problems(report), "resolution.proficiency.bonus: may not depend on live state")
}
