package rulesetview_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

// overriddenFen has one layer of its own and one added. In French, each text is overridden with its own address.
func overriddenFen(t *testing.T) *rulesetview.Source {
	const changes = `"label": "L", "summary": "S", "difficultyLadder": [{"label": "Step", "dc": 8}],
		"items": {"lootTables": [{"id": "pockets", "label": "Loot", "entries": [{"item": "kit/loaf"}]}]}`
	definitions := fmt.Sprintf(`"rulesets": {"fen": %s}, "ruleset-layers": {"extra": {"ruleset": "fen", "id": "added", %s}}`,
		rulesettest.Fen(t, "/layers", `[{"id": "own", "currencies": {"removeUnits": ["groat"]}, `+changes+`}]`), changes)
	plain := contenttest.Snapshot(t, "{"+definitions+"}")
	require.Empty(t, ruleset.Check(plain))
	overridesOf := func(kind, key string) *jsondoc.Value {
		texts := jsondoc.NewObject()
		ruleset.DefinitionTexts(plain, plain.Definition(kind, key), func(pointer, _ string) {
			texts.Set(pointer, jsondoc.NewString(key+pointer))
		})
		return texts
	}
	return rulesetview.Of(&model.Revision{}, contenttest.Snapshot(t, fmt.Sprintf(`{%s, "translations": {"fr": {"_meta": {"locale": "fr"},
		"overrides": {"rulesets": {"fen": %s}, "ruleset-layers": {"extra": %s}}}}}`,
		definitions, overridesOf(ruleset.KindRulesets, "fen"), overridesOf(ruleset.KindLayers, "extra"))), "en", "fen")
}

func TestAnOverrideFindsEachTextByItsAddress(t *testing.T) {
	source := overriddenFen(t)
	view := in(source, "fr")
	origin := view.Sheet().Field("origin").(*rulesetview.EnumField)
	for address, shown := range map[string]string{
		"fen/name":             view.Name(),
		"fen/coverage/summary": view.Coverage().Summary,
		"fen/resolution/difficultyLadder/1/label": view.DifficultyLadder()[1].Label,
		"fen/sheet/abilities/0/short":             *view.Sheet().Abilities()[0].Short,
		"fen/sheet/fields/0/valueLabels/Hill":     origin.Option("Hill").Label,
		"fen/items/currencies/0/units/3/one":      *view.Unit("sun").One(),
		"fen/catalogs/1/entries/2/label":          view.Entry("kit/loaf").Label(),
		"fen/catalogs/0/entries/0/summary":        *view.Entry("spells/ward").Summary(),
	} {
		require.Equal(t, address, shown)
	}
	require.Equal(t, "Fen", in(source, "en").Name())
}

func TestAnOverrideFollowsATextThatALayerMoves(t *testing.T) {
	source := overriddenFen(t)
	for layer, address := range map[string]string{"own": "fen/layers/0", "added": "extra"} {
		view := in(source, "fr", layer)
		document := contenttest.JSON(t, view.Document(true).String())
		require.Equal(t, address+"/label", view.DifficultyLadderReplacedBy().Label)
		require.Equal(t, address+"/summary", *view.DifficultyLadderReplacedBy().Summary)
		require.Equal(t, address+"/difficultyLadder/0/label", view.DifficultyLadder()[0].Label)
		require.Equal(t, address+"/difficultyLadder/0/label", document.At("/resolution/difficultyLadder/0/label").Str())
		require.Equal(t, address+"/items/lootTables/0/label", view.LootTables()[0].Label)
		require.Equal(t, address+"/items/lootTables/0/label", document.At("/items/lootTables/0/label").Str())
		require.Equal(t, "extra/label", document.At("/layers/1/label").Str())
		require.Equal(t, "fen/catalogs/1/entries/0/label", document.At("/catalogs/1/entries/0/label").Str())
	}
	withoutGroats := in(source, "fr", "own").Document(false)
	require.Equal(t, "fen/items/currencies/0/units/1/label", withoutGroats.At("/items/currencies/0/units/0/label").Str())
}
