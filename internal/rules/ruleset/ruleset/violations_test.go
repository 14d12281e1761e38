package ruleset_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

func TestViolationsCoverEveryRangeAndChoice(t *testing.T) {
	imported, diagnostics := ruleset.Import("fen.json", rulesettest.Fen(t,
		"/sheet/bonusRange", `{"min": 0, "max": 3}`, "/sheet/lists/0/maxItems", "1",
		"/sheet/live/states", `[{"id": "stance", "label": "Stance", "values": ["low", "high"]}]`,
		"/sheet/live/text", `[{"id": "note", "label": "Note", "maxLength": 2}]`,
		"/sheet/live/tracks", `[{"id": "dread", "label": "Dread", "min": 0, "max": 4}, {"id": "harm", "label": "Harm", "min": 0, "max": 1,
			"kinds": [{"id": "cut", "label": "Cut", "severity": 1}], "levels": [{"label": "Hurt", "penalty": -1}]}]`,
	), ruleset.ImportOptions{})
	require.Empty(t, diagnostics)
	violations := func(build, live string) (found []string) {
		character := sheet.Character{Document: contenttest.JSON(t, `{"v": 1, "build": `+build+`}`), Live: contenttest.JSON(t, live)}
		for _, v := range sheet.NewReading(imported.Ruleset.Layout, character).Violations() {
			found = append(found, string(v.Kind)+" "+strings.Join(v.Path, ".")+" "+v.Value.String())
		}
		return found
	}

	require.Empty(t, violations(`{"abilities": {"wits": 5, "gone": 99}, "skills": {"sail": "untrained"}, "bonuses": {"sail": 3},
		"fields": {"origin": "Hill", "rank": 1.0}, "lists": {"spells": [{"name": "Ward"}]}}`,
		`{"pools": {"mana": {"value": 3}}, "tracks": {"dread": 4}, "wounds": {"harm": {"marks": ["cut"]}}, "text": {"note": "éé"}}`))
	require.Equal(t, []string{
		`OUT_OF_RANGE document.build.abilities.wits 1.5`,
		`NOT_OFFERED document.build.skills.sail "master"`,
		`OUT_OF_RANGE document.build.bonuses.sail 4`,
		`WRONG_TYPE document.build.fields.origin 1`,
		`OUT_OF_RANGE document.build.fields.rank 0`,
		`TOO_LONG document.build.lists.spells 2`,
		`WRONG_TYPE document.build.lists.spells.1.name true`,
		`OUT_OF_RANGE live.pools.mana.value 4`,
		`OUT_OF_RANGE live.pools.mana.temp 1`,
		`OUT_OF_RANGE live.tracks.dread -1`,
		`NOT_OFFERED live.wounds.harm.marks.0 "burn"`,
		`NOT_OFFERED live.states.stance "flying"`,
		`TOO_LONG live.text.note "abc"`,
	}, violations(`{"abilities": {"wits": 1.5}, "skills": {"sail": "master"}, "bonuses": {"sail": 4},
		"fields": {"origin": 1, "rank": 0}, "lists": {"spells": [{}, {"name": true}]}}`,
		`{"pools": {"mana": {"value": 4, "temp": 1}}, "tracks": {"dread": -1}, "wounds": {"harm": {"marks": ["burn"]}},
		"states": {"stance": "flying"}, "text": {"note": "abc"}}`))
}
