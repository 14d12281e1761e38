package ruleset_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
)

func repeat(item string, count int) string {
	return "[" + strings.TrimSuffix(strings.Repeat(item+",", count), ",") + "]"
}

func TestRefusedRulesets(t *testing.T) {
	for _, c := range []struct{ name, pointer, value, want string }{
		{"case 2, entry", "/catalogs/0/entries/0/id", `"fire_bolt"`, `catalogs.0.entries.0.id: is "fire_bolt"`},
		{"case 2, ruleset", "/id", `"traditional"`, `id: "traditional" is reserved`},
		{"an asset without a package", "/catalogs/0", `{"id":"spells","label":"S","asset":"catalogs/spells.json"}`,
			"catalogs.0.asset: a bare ruleset cannot have catalog files"},
		{"schema version", "/schemaVersion", `2`, "schemaVersion: is 2; it must be 1"},
		{"unknown key", "/layer", `[]`, `layer: is not a known key; did you mean "layers"?`},
		{"null is not absent", "/edition", `null`, "edition: must be a string, not null"},
		{"missing guidance", "/gm/checkGuidance", ``, "gm.checkGuidance: is required"},
		{"wide array", "/party", repeat("0", 2001), "party: has 2001 items"},
		{"13 rests", "/rests", repeat("{}", 13), "rests: has 13 items"},
		{"unknown resolution", "/resolution/kind", `"cards"`, `resolution.kind: is "cards"`},
		{"mixed ladder", "/resolution/difficultyLadder/1/successes", `2`, "does not belong in a step of a dice-sum ladder"},
		{"no source", "/catalogs/0/entries", ``, "catalogs.0: must have exactly one of the keys entries, asset"},
		{"unknown list", "/catalogs/0/feeds/0", `"spels"`, `"spels" is not a list of the sheet; did you mean "spells"?`},
		{"feeds on items", "/catalogs/1/feeds", `["spells"]`, "is only for a catalog that holds rows"},
		{"repeated entry", "/catalogs/0/entries/1/id", `"ward"`, `catalogs.0.entries.1.id: repeats the id "ward"`},
		{"undeclared filter", "/catalogs/0/entries/0/filters/tier", `1`, `is not a filter of the catalog "spells"`},
		{"filter of another type", "/catalogs/0/entries/0/filters/level", `"2"`, "must be a number, not a string"},
		{"item among rows", "/catalogs/0/entries/0", `{"id":"x","label":"X","item":{"category":"arm"}}`,
			"does not belong in a catalog that holds rows"},
		{"empty entry", "/catalogs/0/entries/0/rows", ``, "must have exactly one of the keys rows, creature, item"},
		{"unknown coin", "/catalogs/1/entries/0/item/cost/unit", `"crown"`, `"crown" is not a coin`},
		{"no smallest coin", "/items/currencies/1/units/0/value", `2`, "needs a smallest coin"},
		{"equal coins", "/items/currencies/0/units/0/value", `20`, `is 20, the same as that of "groat"`},
		{"coin in two families", "/items/currencies/1/units/-", `{"id":"bit","label":"bits","value":2}`, "unique across families"},
		{"no default price", "/items/market/prices/0/default", ``, "must have exactly one price"},
		{"empty item filter", "/items/market/sellers/0/sells/0", `{}`, "must have at least one of rarity, category, tag"},
		{"unknown stock", "/items/market/sellers/2/stock/table", `"chest"`, `"chest" is not a loot table`},
		{"loot from rows", "/items/lootTables/0/entries/0/item", `"spells/ward"`, "holds rows, not items"},
		{"unknown loot", "/items/lootTables/0/entries/0/item", `"kit/loav"`, `has no entry "loav"; did you mean "loaf"?`},
		{"bad dice", "/items/lootTables/0/rolls", `"1D4"`, "it must be dice"},
		{"case 2, layer", "/layers", `[{"id":"low-magic","label":"Low"}]`, `layers.0.id: is "low-magic"`},
		{"repeated layer", "/layers", repeat(`{"id":"a","label":"A"}`, 2), `layers.1.id: "a" is the id of another layer`},
	} {
		t.Run(c.name, func(t *testing.T) { requireRefused(t, rulesettest.Fen(t, c.pointer, c.value), c.want) })
	}
}

func TestRefusedLayers(t *testing.T) {
	for _, c := range []struct{ name, keys, want string }{
		{"brackets in guidance", `"gm":{"guidance":"Use [brackets]."}`, `layers.0.gm.guidance: contains "["`},
		{"the default is removed", `"fields":[{"id":"origin","removeValues":["Coast"]}]`, `removes "Coast", the default of "origin"`},
		{"two comparisons in one rule", `"catalogs":[{"id":"spells","hide":{"filter":"level","above":1,"below":5}}]`, "must have exactly one of"},
		{"unknown key", `"pools":[]`, "layers.0.pools: is not a known key"},
		{"unknown key in a step", `"difficultyLadder":[{"label":"X","dc":1,"note":""}]`, "note: is not a known key"},
		{"empty ladder", `"difficultyLadder":[]`, "must not be empty"},
		{"own conflict", `"conflicts":["a"]`, "cannot conflict with itself"},
		{"unknown conflict", `"conflicts":["z"]`, `"z" is not a layer`},
		{"unknown field", `"fields":[{"id":"home","removeValues":["Hill"]}]`, `"home" is not a field`},
		{"not an enum", `"fields":[{"id":"rank","removeValues":["1"]}]`, "can only narrow an enum"},
		{"field twice", `"fields":` + repeat(`{"id":"origin","removeValues":["Hill"]}`, 2), `repeats the id "origin"`},
		{"wrong case", `"fields":[{"id":"origin","removeValues":["hill"]}]`, `did you mean "Hill"?`},
		{"nothing left", `"fields":[{"id":"origin","removeValues":["Coast","Hill","Marsh","Steppe"]}]`, "removes every value"},
		{"removed default", `"fields":[{"id":"origin","removeValues":["Hill"],"default":"Hill"}]`, "is not one of the values that stay"},
		{"unknown catalog", `"catalogs":[{"id":"feats","hide":{"filter":"level","above":1}}]`, `"feats" is not a catalog`},
		{"unknown filter", `"catalogs":[{"id":"kit","hide":{"filter":"level","above":1}}]`, "is not a filter of the catalog kit"},
		{"number on text", `"catalogs":[{"id":"spells","hide":{"filter":"school","above":1}}]`, `does not suit "school"`},
		{"text on number", `"catalogs":[{"id":"spells","hide":{"filter":"level","equals":"1"}}]`, `does not suit "level"`},
		{"no coins named", `"currencies":{}`, "must have at least one of removeUnits, removeFamilies"},
		{"unknown family", `"currencies":{"removeFamilies":["gold"]}`, "is not a currency family"},
		{"no item change", `"items":{}`, "must have at least one of market, lootTables"},
		{"no market change", `"items":{"market":{}}`, "must have at least one of removeSellers, unsold"},
		{"unknown seller", `"items":{"market":{"removeSellers":["smith"]}}`, `"smith" is not a seller`},
		{"every seller", `"items":{"market":{"removeSellers":["baker","cooper","tinker"]}}`, "removes every seller"},
		{"new loot table", `"items":{"lootTables":[{"id":"chest","label":"C","entries":[{"coins":"bit"}]}]}`, "a layer can only replace one"},
	} {
		t.Run(c.name, func(t *testing.T) { requireRefused(t, rulesettest.Fen(t, "/layers", layerA(c.keys)), c.want) })
	}
	t.Run("a value that hideWhen compares must stay", func(t *testing.T) {
		requireRefused(t, rulesettest.Fen(t, "/sheet/live/pools/0/hideWhen", `{"field":"origin","notEquals":"Marsh"}`,
			"/layers", layerA(`"fields":[{"id":"origin","removeValues":["Marsh"]}]`)), "a hideWhen compares")
	})
	t.Run("the smallest coin goes only with its family", func(t *testing.T) {
		layers := layersAB(`"currencies":{"removeUnits":["bit"]}`, `"currencies":{"removeFamilies":["realm"]}`)
		requireRefused(t, rulesettest.Fen(t, "/layers", layers), `"bit" is the smallest coin`)
		fen(t, layerA(`"currencies":{"removeUnits":["bit"],"removeFamilies":["realm"]}`))
	})
	t.Run("no market", func(t *testing.T) {
		requireRefused(t, rulesettest.Fen(t, "/items/market", "", "/layers", layerA(`"items":{"market":{"unsold":[{"tag":"silver"}]}}`)),
			"has no market")
	})
	t.Run("unsold filters of all layers add up", func(t *testing.T) {
		twelve := `"items":{"market":{"unsold":` + repeat(`{"tag":"silver"}`, 12) + `}}`
		fen(t, layersAB(twelve, twelve))
		requireRefused(t, rulesettest.Fen(t, "/items/market/unsold", `[{"category":"arm"}]`, "/layers", layersAB(twelve, twelve)),
			"to 25; the most allowed is 24")
	})
}

func TestLadderLimits(t *testing.T) {
	const target = `"target":{"default":6,"min":4,"max":8}`
	for _, c := range []struct{ name, resolution, accepted, refused string }{
		{"exploding dice double the successes", `"kind":"dice-pool","pool":{"min":1,"max":5},"explode":{"from":10},` +
			target, `"successes":10`, `"successes":11`},
		{"a fixed target", `"kind":"dice-pool","target":{"default":6,"min":6,"max":6}`, `"successes":1`, `"successes":1,"target":6`},
		{"pool doubled twice", `"kind":"dice-pool","pool":{"max":5},"explode":{},"double":{},` + target, `"successes":20`, `"successes":21`},
		{"pool target", `"kind":"dice-pool",` + target, `"successes":40,"target":8`, `"successes":1,"target":9`},
		{"sum", `"kind":"dice-sum"`, `"dc":-100.0`, `"dc":1001`},
		{"divide", `"kind":"dice-sum"`, `"dc":1`, `"dc":1,"divide":2`},
		{"highest", `"kind":"dice-highest","keep":2`, `"dc":12`, `"dc":13`},
		{"roll against", `"kind":"roll-against"`, `"dc":-1000,"divide":10`, `"dc":0,"divide":1`},
		{"symbols", `"kind":"symbol-pool"`, `"dc":0`, `"dc":6`},
	} {
		t.Run(c.name, func(t *testing.T) {
			ladder := func(step string) string { return `"difficultyLadder":[{"label":"X",` + step + `}]` }
			resolution := func(step string) string {
				return `{"abilityModifier":{"op":"identity"},"proficiencyTiers":[{"id":"none","label":"None"}],` + c.resolution + "," +
					ladder(step) + "}"
			}
			fen(t, layerA(ladder(c.accepted)), "/resolution", resolution(c.accepted))
			requireRefused(t, rulesettest.Fen(t, "/resolution", resolution(c.refused)), "resolution.difficultyLadder.0.")
			requireRefused(t, rulesettest.Fen(t, "/resolution", resolution(c.accepted), "/layers", layerA(ladder(c.refused))),
				"layers.0.difficultyLadder.0.")
		})
	}
}

func TestEveryFaultIsListedInPlace(t *testing.T) {
	data := rulesettest.Fen(t, "/name", `""`, "/sheet/fields/1/default", `99`, "/layers", layerA(`"conflicts":["z"]`))
	_, diagnostics := ruleset.Import("fen.json", data, ruleset.ImportOptions{})
	var pointers []string
	for _, d := range diagnostics {
		pointers = append(pointers, d.Pointer)
		require.Equal(t, "fen.json", d.File)
		require.Contains(t, strings.Split(string(data), "\n")[d.Line-1], d.Excerpt)
	}
	require.Equal(t, []string{"/name", "/sheet/fields/1/default", "/layers/0/conflicts/0"}, pointers)
}
