package ruleset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/model"
)

func TestWhichLayersApply(t *testing.T) {
	t.Run("a dropped layer blocks no other", func(t *testing.T) {
		r := fen(t, `[{"id":"a","label":"A"},{"id":"b","label":"B","conflicts":["a"]},{"id":"c","label":"C","conflicts":["b"]}]`)
		l := apply(r, "c", "b", "a")
		require.Equal(t, []string{"a", "c"}, applied(l))
		require.Equal(t, []ruleset.Dropped{{Key: "b", Reason: ruleset.DropConflict, Message: "b conflicts with a", By: r.Layer("a").Bit}},
			l.Dropped)
	})
	t.Run("the earlier layer wins a conflict", func(t *testing.T) {
		r := fen(t, layersAB(`"conflicts":["b"]`, ``))
		require.Equal(t, []string{"a"}, applied(apply(r, "b", "a")))
		var refusal *model.Refusal
		require.ErrorAs(t, r.CheckChoice([]string{"a", "b"}).Refusal(), &refusal)
		require.Equal(t, ruleset.CodeLayerConflict, refusal.Code)
	})
	t.Run("a saved choice is repaired", func(t *testing.T) {
		r := fen(t, layerA(`"gm":{"guidance":"Cold."}`))
		l := r.Apply(ruleset.SavedChoice(contenttest.JSON(t, `{"layer.a":"true","layer.gone":true}`)))
		require.Equal(t, document(apply(r)).String(), document(l).String())
		require.Len(t, l.Dropped, 1)
		require.Equal(t, ruleset.DropUnknown, l.Dropped[0].Reason)
	})
	t.Run("a layer skipped for emptying a field has still blocked its rival", func(t *testing.T) {
		r := fen(t, `[
			{"id":"a","label":"A","fields":[{"id":"origin","removeValues":["Coast","Hill"],"default":"Marsh"}]},
			{"id":"b","label":"B","fields":[{"id":"origin","removeValues":["Marsh","Steppe"]}]},
			{"id":"c","label":"C","conflicts":["b"]}]`)
		require.Equal(t, []string{"a"}, applied(apply(r, "a", "b", "c")))
	})
}

func TestNewChoice(t *testing.T) {
	r := fen(t, `[{"id":"frost","label":"A","conflicts":["thaw"]},{"id":"thaw","label":"B"},{"id":"fog","label":"C"}]`)
	choice := r.CheckChoice([]string{"thaw"})
	require.NoError(t, choice.Refusal())
	require.Equal(t, r.Layer("thaw").Bit, choice.Toggles[0].Obstacle.By)
	require.Equal(t, []ruleset.Toggle{{Layer: r.Layer("thaw"), Chosen: true}, {Layer: r.Layer("fog")}}, choice.Toggles[1:])

	refusals := r.CheckChoice([]string{"thaw", "frost", "fogg"}).Refusals
	require.Equal(t, []*model.Refusal{
		{Code: ruleset.CodeLayerUnknown, Message: `"fogg" is not a layer of fen; did you mean "fog"?`},
		{Code: ruleset.CodeLayerConflict, Message: "thaw conflicts with frost; choose one of them"},
	}, refusals)
}

func TestGuidance(t *testing.T) {
	r := fen(t, layersAB(`"gm":{"guidance":" Be cold.","worldGuidance":"Ice."}`, `"gm":{"guidance":"Be brief."}`))
	require.Equal(t, "Roll high. Be cold. Be brief.", apply(r, "b", "a").GM().CheckGuidance)
	require.Equal(t, "Ice.", apply(r, "a").GM().WorldGuidance)
	require.JSONEq(t, `{"checkGuidance":"Roll high. Be brief."}`, document(apply(r, "b")).Get("gm").String())

	long := func(world int) string {
		return layerA(fmt.Sprintf(`"gm":{"guidance":%q,"worldGuidance":%q}`, strings.Repeat("é", 2500), strings.Repeat("a", world)))
	}
	t.Run("both kinds of guidance share one limit", func(t *testing.T) {
		fen(t, long(1500))
		requireRefused(t, rulesettest.Fen(t, "/layers", long(1501)), "layers.0.gm: guidance and worldGuidance have 4001 characters")
	})
}

func TestEnums(t *testing.T) {
	t.Run("a layer that would empty a field is skipped", func(t *testing.T) {
		r := fen(t, layersAB(
			`"fields":[{"id":"origin","removeValues":["Coast","Hill"],"default":"Marsh"}]`,
			`"fields":[{"id":"origin","removeValues":["Marsh","Steppe"]}],"difficultyLadder":[{"label":"Grim","dc":20}]`))
		l := apply(r, "a", "b")
		require.Equal(t, []string{"a"}, applied(l))
		require.Equal(t, ruleset.DropEmptiesField, l.Dropped[0].Reason)
		require.Equal(t, []string{"Marsh", "Steppe"}, l.Layout().Field("origin").Values)
		ladder, _ := l.Ladder()
		require.Equal(t, r.Ladder, ladder)
		require.NoError(t, r.CheckChoice([]string{"a", "b"}).Refusal())
		require.Equal(t, ruleset.DropEmptiesField, r.CheckChoice([]string{"a"}).Toggles[1].Obstacle.Reason)
	})
	r := fen(t, layersAB(`"fields":[{"id":"origin","removeValues":["Coast"],"default":"Hill"}]`,
		`"fields":[{"id":"origin","removeValues":["Hill"]}]`))
	t.Run("a removed default gives way", func(t *testing.T) {
		l := apply(r, "a", "b")
		require.Equal(t, "Marsh", l.Layout().Field("origin").Effective(nil).Text)
		require.JSONEq(t, `{"id":"origin","label":"Origin","type":"enum","values":["Marsh","Steppe"],"valueLabels":{}}`,
			document(l).At("/sheet/fields/0").String())
	})
	t.Run("a removed value reads as the default", func(t *testing.T) {
		l := apply(r, "b")
		require.Equal(t, "Coast", l.Layout().Field("origin").Effective(jsondoc.NewString("Hill")).Text)
		require.Equal(t, r.Layer("b").Bit, l.ValueRemovedBy("origin", 1))
		require.Equal(t, "Hill country", r.Layout.Field("origin").ValueLabels["Hill"].Source)
	})
	t.Run("the last named default wins even if the base's survives", func(t *testing.T) {
		r := fen(t, layersAB(`"fields":[{"id":"origin","removeValues":["Hill"],"default":"Marsh"}]`,
			`"fields":[{"id":"origin","removeValues":["Hill"],"default":"Steppe"}]`))
		preset, by := apply(r, "a", "b").Default(r.Layout.Field("origin"))
		require.Equal(t, "Steppe", preset)
		require.Equal(t, "b", by.Key)
	})
}

func TestLastLadderWins(t *testing.T) {
	r := fen(t, layersAB(`"difficultyLadder":[{"label":"One","dc":1}]`, `"difficultyLadder":[{"label":"Two","dc":2}]`))
	require.JSONEq(t, `[{"label":"Two","dc":2}]`, document(apply(r, "b", "a")).At("/resolution/difficultyLadder").String())
}

func TestHiding(t *testing.T) {
	for name, c := range map[string]struct {
		hide string
		want []string
	}{
		"above a number":  {`"filter":"level","above":2`, []string{"ward", "glow"}},
		"not in a list":   {`"filter":"traits","notIn":["holy"]`, []string{"ward", "glow"}},
		"equals is exact": {`"filter":"school","equals":"fire"`, []string{"ward", "blast", "glow"}},
		"below":           {`"filter":"level","below":3`, []string{"blast", "glow"}},
		"equals a tag":    {`"filter":"traits","equals":"fire"`, []string{"glow"}},
		"text not in":     {`"filter":"school","notIn":["Fire"]`, []string{"ward", "glow"}},
		"equals a text":   {`"filter":"school","equals":"Fire"`, []string{"blast", "glow"}},
	} {
		t.Run(name, func(t *testing.T) {
			l := apply(fen(t, layerA(`"catalogs":[{"id":"spells","hide":{`+c.hide+`}}]`)), "a")
			require.Equal(t, c.want, shown(l, "spells"))
			require.Len(t, document(l).At("/catalogs/0/entries").Items, len(c.want))
		})
	}
}

func TestCoins(t *testing.T) {
	cost := func(removal, pointer string) string {
		return document(apply(fen(t, layerA(`"currencies":`+removal)), "a")).At(pointer).String()
	}
	const shield = `{"removeUnits":["shield"]}`
	require.JSONEq(t, `{"amount":15,"unit":"groat"}`, cost(shield, "/catalogs/1/entries/0/item/cost"))
	require.JSONEq(t, `{"amount":1,"unit":"sun"}`, cost(shield, "/catalogs/1/entries/1/item/cost"))
	require.JSONEq(t, `{"amount":25,"unit":"groat"}`, cost(`{"removeUnits":["sun"]}`, "/catalogs/1/entries/2/item/cost"))
	require.JSONEq(t, `{"category":"food"}`, cost(`{"removeFamilies":["favor"]}`, "/catalogs/1/entries/3/item"))
	require.JSONEq(t, `{"amount":10,"unit":"groat"}`, cost(shield, "/items/market/places/0/purse"))
	require.Equal(t, `"sun"`, cost(shield, "/items/currencies/0/units/2/id"))
	require.Equal(t, "null", cost(`{"removeFamilies":["favor"]}`, "/items/currencies/1"))

	r := fen(t, layerA(`"currencies":{"removeUnits":["groat","shield","sun"]}`),
		"/items/currencies/0/units/3/value", "1000000", "/catalogs/1/entries/0/item/cost", `{"amount":1e9,"unit":"sun"}`)
	require.Equal(t, int64(1e15), apply(r, "a").Price(r.Catalog("kit").Entry("hook").Item.Cost).Amount)
}

func wares(l *ruleset.Layered, seller int, place *ruleset.Place) []string {
	var keys []string
	for _, entry := range l.Ruleset.Catalog("kit").Entries {
		if l.Sells(l.Ruleset.Items.Market.Sellers[seller], entry, place) {
			keys = append(keys, entry.Key)
		}
	}
	return keys
}

func TestMarket(t *testing.T) {
	const baker, cooper, tinker = 0, 1, 2
	r := fen(t, layersAB(`"items":{"market":{"removeSellers":["baker"]}}`,
		`"items":{"market":{"removeSellers":["cooper","tinker"],"unsold":[{"category":"arm","tag":"silver"}]}}`))
	both := apply(r, "a", "b")
	t.Run("the market keeps some seller", func(t *testing.T) {
		require.Equal(t, []string{"a", "b"}, applied(both))
		require.Len(t, document(both).At("/items/market/sellers").Items, 3)
		require.Len(t, document(both).At("/items/market/unsold").Items, 1)
		require.Len(t, document(apply(r, "a")).At("/items/market/sellers").Items, 2)
	})
	require.Equal(t, []string{"hook"}, wares(both, tinker, nil))

	hamlet, town := r.Items.Market.Places[0], r.Items.Market.Places[1]
	require.Equal(t, []string{"hook"}, wares(apply(r), tinker, hamlet))
	require.Equal(t, []string{"hook", "blade"}, wares(apply(r), tinker, town))
	require.Empty(t, wares(apply(r), cooper, hamlet))

	r = fen(t, layerA(`"currencies":{"removeFamilies":["favor"]}`),
		"/catalogs/1/entries/0/item/binds", `{"cursed":true}`, "/catalogs/1/entries/1/item/passesFor", `"kit/hook"`)
	require.Empty(t, wares(apply(r), tinker, nil))
	require.Equal(t, []string{"loaf"}, wares(apply(r, "a"), baker, nil))
}

func TestLootTables(t *testing.T) {
	table := func(label string) string {
		return `"items":{"lootTables":[{"id":"pockets","label":"` + label + `","entries":[{"coins":"bit"}]}]}`
	}
	r := fen(t, layersAB(table("Thin"), table("Bare")))
	require.Equal(t, "1", apply(r, "a").LootTable(r.Items.LootTables[0]).Rolls)
	require.Equal(t, "3", apply(r).LootTable(r.Items.LootTables[0]).Rolls)
	require.Equal(t, "Bare", document(apply(r, "b", "a")).At("/items/lootTables/0/label").Str())
}
