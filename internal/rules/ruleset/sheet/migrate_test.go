package sheet_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

const (
	routeRank = `{"route": "rank", "by": "trade", "else": "r_other", "default": 1, "cases": [
		{"words": ["witch", "hedge mage"], "to": "r_witch"}, {"words": ["guard", "écuyer"], "to": "r_guard"}]}`
	routeMana = `{"routeLive": "pool", "from": "mana", "cases": ["m_sun", "m_moon"], "else": "m_any"}`
)

func numberField(id string) string {
	return fmt.Sprintf(`{"id": %q, "type": "number", "min": 0, "max": 9}`, id)
}

// fenSheet is a sheet section at layout 3 with the given migrations.
func fenSheet(migrations string) string {
	return `{"version": 3, "migrations": ` + migrations + `,
	"abilities": [{"id": "wits", "min": 0, "max": 5, "default": 1}], "skills": [{"id": "sail"}], "saves": [{"id": "hold"}],
	"fields": [{"id": "trade", "type": "text", "maxLength": 60}, {"id": "sworn", "type": "boolean"},
		{"id": "age", "type": "number", "min": 0, "max": 99, "default": 1},
		` + numberField("c") + `,` + numberField("sun") + `,` + numberField("moon") + `,
		` + numberField("r_witch") + `,` + numberField("r_guard") + `,` + numberField("r_other") + `],
	"lists": [{"id": "gear", "maxItems": 9, "columns": [{"id": "name", "type": "text", "maxLength": 40}, {"id": "sharp",
		"type": "boolean"}, ` + numberField("bulk") + `]}],
	"live": {
		"pools": [{"id": "m_sun", "max": {"field": "sun"}, "hideWhen": {"field": "sworn", "equals": true}},
			{"id": "m_moon", "max": {"field": "moon"}}, {"id": "m_any", "max": {"const": 0}}],
		"tracks": [{"id": "dread", "min": 0, "max": 0}, {"id": "doubt", "min": 0, "max": 5, "hideWhen": {"field": "sworn", "equals": false}},
			{"id": "harm", "min": 0, "max": 3, "boxes": {}, "kinds": [{"id": "cut", "severity": 0}]}]}}`
}

func steps(list string) string { return `[{"from": 1, "steps": [` + list + `]}]` }

func renameField(from, to string) string {
	return fmt.Sprintf(`{"rename": "field", "from": %q, "to": %q}`, from, to)
}

func character(t require.TestingT, version int, build, live string) sheet.Character {
	c := sheet.Character{Document: parse(t, fmt.Sprintf(`{"v": %d, "build": %s}`, version, build)), Live: parse(t, live)}
	require.Empty(t, sheet.CheckDocument(c.Document))
	require.Empty(t, sheet.CheckLive(c.Live))
	return c
}

func TestMigratingTheBuild(t *testing.T) {
	newestFirst := `[{"from": 2, "steps": [` + renameField("b", "c") + `]}, {"from": 1, "steps": [` + renameField("a", "b") + `]}]`
	type buildCase struct {
		name, migrations string
		v                int
		build, want      string
	}
	routed := func(name, fields, added string) buildCase {
		return buildCase{name, steps(routeRank), 1, `{"fields": {` + fields + `}}`, `{"fields": {` + fields + `,` + added + `}}`}
	}
	for _, c := range []buildCase{
		{"migrations run oldest first", newestFirst, 1, `{"fields": {"a": 5}}`, `{"fields": {"a": 5, "b": 5, "c": 5}}`},
		{"an entry from before the sheet is skipped", newestFirst, 2, `{"fields": {"a": 5}}`, `{"fields": {"a": 5}}`},
		{"a newer sheet is left alone", newestFirst, 9, `{"fields": {"a": 5, "b": 1}}`, `{"fields": {"a": 5, "b": 1}}`},
		{"a rename keeps a taken target", steps(renameField("a", "c")), 1, `{"fields": {"a": 5, "c": 0}}`, `{"fields": {"a": 5, "c": 0}}`},
		{"a skill is renamed", steps(`{"rename": "skill", "from": "row", "to": "sail"}`), 1,
			`{"skills": {}, "bonuses": {"row": 2}}`, `{"skills": {}, "bonuses": {"row": 2, "sail": 2}}`},
		{"an ability and a save",
			steps(`{"rename": "ability", "from": "mind", "to": "wits"}, {"rename": "save", "from": "grip", "to": "hold"}`), 1,
			`{"abilities": {"mind": 2.50}, "saves": {"grip": "x"}}`,
			`{"abilities": {"mind": 2.50, "wits": 2.50}, "saves": {"grip": "x", "hold": "x"}}`},
		routed("digits and hyphens end a word", `"rank": 4, "trade": "Sea-WITCH2"`, `"r_witch": 4`),
		routed("any run of spaces", `"rank": 4, "trade": "Hedge \u00a0 Mage"`, `"r_witch": 4`),
		routed("two words of one case", `"rank": 4, "trade": "witch, hedge mage"`, `"r_witch": 4`),
		routed("part of a word", `"rank": 4, "trade": "Witchfinder"`, `"r_other": 4`),
		routed("two cases", `"rank": 4, "trade": "Witch / Guard"`, `"r_other": 4`),
		routed("no text", `"rank": 4`, `"r_other": 4`),
		routed("absent", `"trade": "Guard"`, `"r_guard": 1`),
		routed("zero", `"trade": "Guard", "rank": 0`, `"r_guard": 0`),
		routed("a later occurrence", `"trade": "Witchfinder witch"`, `"r_witch": 1`),
		routed("case is ignored beyond ASCII", `"trade": "ÉCUYER"`, `"r_guard": 1`),
		routed("accents are not ignored", `"trade": "ecuyer"`, `"r_other": 1`),
		routed("any letter continues a word", `"trade": "éguard"`, `"r_other": 1`),
		{"a taken target does not divert", steps(
			routeRank), 1, `{"fields": {"trade": "guard", "r_guard": 7}}`, `{"fields": {"trade": "guard", "r_guard": 7}}`},
		{"a default makes the map", steps(routeRank), 1, `{}`, `{"fields": {"r_other": 1}}`},
		{"two cases with one target are two",
			steps(`{"route": "rank", "by": "trade", "else": "c", "cases": [{"words": ["x"], "to": "sun"}, {"words": ["y"], "to": "sun"}]}`), 1,
			`{"fields": {"rank": 2, "trade": "x y"}}`, `{"fields": {"rank": 2, "trade": "x y", "c": 2}}`},
		{"a column is set in matching rows",
			steps(`{"setColumn": {"list": "gear", "where": {"name": ["Hook"], "bulk": [1]}, "column": "sharp", "to": true}}`), 1,
			`{"lists": {"gear": [{"sharp": false, "name": " hook ", "bulk": 1.0, "_catalog": "kit/hook"}, {"name": "Hook", "bulk": 2}, ` +
				`{"name": "Boat hook", "bulk": 1}, {"name": "Hook", "bulk": "1"}, {"name": "Hook"}]}}`,
			`{"lists": {"gear": [{"sharp": true, "name": " hook ", "bulk": 1.0, "_catalog": "kit/hook"}, {"name": "Hook", "bulk": 2}, ` +
				`{"name": "Boat hook", "bulk": 1}, {"name": "Hook", "bulk": "1"}, {"name": "Hook"}]}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			stored := character(t, c.v, c.build, `{}`)
			read, _ := layoutOf(t, fenSheet(c.migrations)).Migrate(stored)
			require.Equal(t, character(t, max(c.v, 3), c.want, `{}`).Document.String(), read.Document.String())
			require.Equal(t, character(t, c.v, c.build, `{}`), stored, "the input must not change")
		})
	}
}

func TestMigratingLiveState(t *testing.T) {
	const (
		mana    = `{"pools": {"mana": {"value": 9, "temp": 2}}}`
		toAny   = `{"pools": {"m_any": {"value": 9, "temp": 2}}}`
		toHarm  = `{"routeLive": "track", "from": "hurt", "cases": ["harm"], "else": "harm"}`
		toDread = `{"routeLive": "track", "from": "fear", "cases": ["dread", "doubt"], "else": "doubt"}`
	)
	for _, c := range []struct {
		name, step, fields, live, want string
		outcome                        sheet.Outcome
		fellToElse                     bool
	}{
		{"the one shown pool is chosen", routeMana, `"sun": 3, "moon": 0`, mana, `{"pools": {"m_sun": {"value": 9, "temp": 2}}}`,
			sheet.Written, false},
		{"both shown", routeMana, `"sun": 3, "moon": 1`, mana, toAny, sheet.Written, true},
		{"neither shown", routeMana, `"sun": 0.9`, mana, toAny, sheet.Written, true},
		{"a hidden pool is not shown", routeMana, `"sun": 3, "sworn": true`, mana, toAny, sheet.Written, true},
		{"a taken pool keeps its value", routeMana, `"sun": 3`, `{"pools": {"mana": {"value": 1}, "m_sun": {"value": 0}}}`,
			`{"pools": {"m_sun": {"value": 0}}}`, sheet.TargetTaken, false},
		{"a number does not suit a wound track", toHarm, ``, `{"tracks": {"hurt": 2}, "weather": 1}`, `{"weather": 1}`, sheet.Dropped, false},
		{"marks move whole", toHarm, ``, `{"wounds": {"hurt": {"marks": ["cut"]}}}`, `{"wounds": {"harm": {"marks": ["cut"]}}}`,
			sheet.Written, false},
		{"a track's maximum plays no part", toDread, ``, `{"tracks": {"fear": 4}}`, `{"tracks": {"dread": 4}}`, sheet.Written, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The sheet is already at the newest layout: live steps run whatever its version.
			read, effects := layoutOf(t, fenSheet(steps(c.step))).Migrate(character(t, 3, `{"fields": {`+c.fields+`}}`, c.live))
			require.Equal(t, parse(t, c.want).String(), read.Live.String())
			require.Len(t, effects, 1)
			require.Equal(t, c.outcome, effects[0].Outcome)
			require.Equal(t, c.fellToElse, effects[0].FellToElse)
		})
	}
}

func TestLiveStateIsJudgedByTheMigratedBuild(t *testing.T) {
	layout := layoutOf(t, fenSheet(steps(routeMana+","+renameField("night", "moon"))))
	read, _ := layout.Migrate(character(t, 1, `{"fields": {"night": 2}}`, `{"pools": {"mana": {"value": 1}}}`))
	require.JSONEq(t, `{"pools": {"m_moon": {"value": 1}}}`, read.Live.String())
}

func TestSumColumnsAreRecomputedOnEveryRead(t *testing.T) {
	layout := layoutOf(t, `{"version": 1, "lists": [{"id": "l", "maxItems": 9, "columns": [`+numberField("a")+`,
		{"id": "b", "type": "number", "min": 0, "max": 9, "default": 2}, {"id": "all", "type": "number", "min": 0, "max": 9, "sum": ["a",
			"b"]}]}]}`)
	read, _ := layout.Migrate(character(t, 1, `{"lists": {"l": [{"all": 0, "a": 1.5}, {"a": 8, "b": 8}]}}`, `{}`))
	require.Equal(t, `[{"all":3,"a":1.5},{"a":8,"b":8,"all":9}]`, read.Document.At("/build/lists/l").String())
}

func routeTo(by, to, otherwise string) string {
	return fmt.Sprintf(`{"route": "rank", "by": %q, "cases": [{"words": ["x"], "to": %q}], "else": %q}`, by, to, otherwise)
}

func TestMigrationRefusals(t *testing.T) {
	for _, c := range []struct{ name, migrations, want string }{
		{"a target with a default", steps(routeTo("trade", "c", "age")), `0.steps.0.else: the field "age" has the default 1`},
		{"tracks of different kinds", steps(
			`{"routeLive": "track", "from": "hurt", "cases": ["dread"], "else": "harm"}`),
			`0.steps.0.cases.0: "dread" and "harm" must both be wound tracks`},
		{"still a field", steps(renameField("sun", "c")), `0.steps.0.from: the sheet still has the field "sun"`},
		{"from the current layout", `[{"from": 3, "steps": [` + routeMana + `]}]`, `0.from: is 3; it must be below sheet.version, which is 3`},
		{"one from twice", `[{"from": 1, "steps": [` + routeMana + `]}, {"from": 1, "steps": [` + routeMana +
			`]}]`, `1.from: another migration also starts from 1`},
		{"no steps", steps(``), `0.steps: must not be empty`},
		{"unknown key", steps(`{"rename": "field", "from": "a", "to": "c", "too": 1}`), `0.steps.0.too: is not a known key`},
		{"unknown step", steps(`{"move": "a"}`), `0.steps.0: must have exactly one of the keys rename`},
		{"unknown target", steps(renameField("a", "suns")), `0.steps.0.to: the sheet has no field "suns"; did you mean "sun"?`},
		{"target of another kind", steps(`{"rename": "skill", "from": "a", "to": "hold"}`), `0.steps.0.to: the sheet has no skill "hold"`},
		{"an earlier rename is not followed", steps(renameField("b", "c") + "," +
			renameField("a", "b")), `0.steps.1.to: the sheet has no field "b"`},
		{"chain that ends nowhere", steps(renameField("a", "b") + "," + renameField("b", "z")), `0.steps.0.to: "b" is later renamed to "z"`},
		{"unknown by", steps(routeTo("job", "c", "c")), `0.steps.0.by: the sheet has no field "job"`},
		{"target that is a boolean", steps(routeTo("trade", "sworn", "c")), `0.steps.0.cases.0.to: "sworn" is of type boolean`},
		{"no else", steps(`{"route": "rank", "by": "trade", "cases": [{"words": ["x"], "to": "c"}]}`), `0.steps.0.else: is required`},
		{"blank word", steps(
			`{"route": "rank", "by": "trade", "else": "c", "cases": [{"words": [" "], "to": "c"}]}`),
			`0.steps.0.cases.0.words.0: must not be empty`},
		{"route case twice", steps(
			`{"route": "rank", "by": "trade", "else": "c", "cases": [{"words": ["a", "B"], "to": "c"}, {"words": ["b", "A"], "to": "c"}]}`),
			`0.steps.0.cases.1: is listed twice`},
		{"live case twice", steps(
			`{"routeLive": "pool", "from": "mana", "cases": ["m_sun", "m_sun"], "else": "m_any"}`), `0.steps.0.cases.1: is listed twice`},
		{"still a pool", steps(
			`{"routeLive": "pool", "from": "m_any", "cases": ["m_sun"], "else": "m_sun"}`), `0.steps.0.from: the sheet still has the pool "m_any"`},
		{"unknown pool", steps(
			`{"routeLive": "pool", "from": "mana", "cases": ["m_sun"], "else": "dread"}`), `0.steps.0.else: the sheet has no pool "dread"`},
		{"unknown list", steps(
			`{"setColumn": {"list": "kit", "where": {"name": ["x"]}, "column": "bulk", "to": 1}}`),
			`0.steps.0.setColumn.list: the sheet has no list "kit"`},
		{"unknown column", steps(
			`{"setColumn": {"list": "gear", "where": {"name": ["x"]}, "column": "mass", "to": 1}}`),
			`0.steps.0.setColumn.column: the list "gear" has no column "mass"`},
		{"unknown where", steps(
			`{"setColumn": {"list": "gear", "where": {"mass": [1]}, "column": "bulk", "to": 1}}`),
			`0.steps.0.setColumn.where.mass: the list "gear" has no column "mass"`},
		{"boolean in where", steps(
			`{"setColumn": {"list": "gear", "where": {"sharp": [true]}, "column": "bulk", "to": 1}}`),
			`0.steps.0.setColumn.where.sharp.0: must be a number or a string`},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, report := tryLayout(t, plainResolution, fenSheet(c.migrations))
			require.Contains(t, problems(report), "sheet.migrations."+c.want)
			require.NotZero(t, report.Errors())
		})
	}
}

func TestMigrationsThatAreNotRefused(t *testing.T) {
	for name, list := range map[string]string{
		"a rename feeds a route":         renameField("grade", "rank") + "," + routeRank,
		"a target is renamed later":      routeTo("trade", "b", "b") + "," + renameField("b", "c"),
		"by is renamed later":            routeTo("job", "c", "c") + "," + renameField("job", "trade"),
		"a source still on the sheet":    `{"route": "age", "by": "trade", "cases": [{"words": ["x"], "to": "c"}], "else": "c"}`,
		"else among the cases":           `{"routeLive": "pool", "from": "mana", "cases": ["m_sun"], "else": "m_sun"}`,
		"a value unsuited to its column": `{"setColumn": {"list": "gear", "where": {"name": ["x"]}, "column": "bulk", "to": "heavy"}}`,
	} {
		_, report := tryLayout(t, plainResolution, fenSheet(steps(list)))
		require.Empty(t, report.Problems, name)
	}
}

func TestReadingAnIDBeforeItIsFilledDrawsAWarning(t *testing.T) {
	_, report := tryLayout(t, plainResolution, fenSheet(steps(routeRank+","+renameField("job", "trade"))))
	require.Zero(t, report.Errors())
	require.Len(t, report.Problems, 1)
	require.Equal(t, sheet.CodeStepOrder, report.Problems[0].Code)
	require.Equal(t, "sheet.migrations.0.steps.0.by", report.Problems[0].Path())
}
