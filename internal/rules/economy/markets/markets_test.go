package markets_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/markets"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/model"
)

// game is one sheet in a run of the ruleset "fen", with all its layers applied.
type game struct {
	*markets.Rules
	t         *testing.T
	warnings  []string
	random    *rand.Rand
	day       *model.MarketDay
	character sheet.Character
	bag       model.BagContents
}

func newGame(t *testing.T, edits ...string) *game {
	t.Helper()
	imported, diagnostics := ruleset.Import("fen.json", rulesettest.Fen(t, edits...), ruleset.ImportOptions{})
	require.NotNil(t, imported, "%v", diagnostics)
	var layers []string
	for _, layer := range imported.Ruleset.Layers {
		layers = append(layers, layer.Key)
	}
	g := &game{
		Rules: markets.New(rulesetview.New(imported.Ruleset, nil).View(layers, locale.Prefer("en")), snippet.Set{}),
		t:     t, random: rand.New(rand.NewPCG(1, 2)), bag: model.BagContents{"sun": 1000},
		character: sheet.Character{Document: contenttest.JSON(t, `{"v": 1, "build": {}}`)},
	}
	for _, diagnostic := range diagnostics {
		g.warnings = append(g.warnings, diagnostic.Code+" "+diagnostic.Pointer)
	}
	return g
}

func (g *game) visit(place string) *game {
	state, err := g.Visit(place, g.random)
	require.NoError(g.t, err)
	g.day = &model.MarketDay{Place: place, MarketState: state}
	return g
}

// trade makes a trade if it can, and returns its refusal's code or else the text of its total.
func (g *game) trade(side model.Side, item string, quantity int) string {
	decision := g.Day(g.day).Decide(markets.Order{Side: side, Item: "kit/" + item, Quantity: quantity}, g.Customer(g.character, g.bag))
	if decision.Refusal != nil {
		return decision.Refusal.Code
	}
	decision.Record()
	for _, change := range decision.Changes {
		g.bag[change.Key] += change.Quantity
	}
	return g.ShowTotal(decision.Total).Text
}

// shelves reads as "baker: loaf feast=2", with the stock of what has a limit.
func (g *game) shelves() string {
	var shelves []string
	for _, seller := range g.Day(g.day).Sellers() {
		wares, err := seller.Wares(rulesetview.Query{}, nil)
		require.NoError(g.t, err)
		shelf := ":"
		if seller.Key != nil {
			shelf = *seller.Key + shelf
		}
		for _, entry := range wares.Entries {
			shelf += " " + entry.Key
			if stock := wares.Show(entry).Stock; stock != nil {
				shelf += fmt.Sprint("=", *stock)
			}
		}
		shelves = append(shelves, shelf)
	}
	return strings.Join(shelves, "; ")
}

// randomCoins returns the values of up to 6 coins, those that random layers remove, and the edits that declare both.
func randomCoins(random *rand.Rand) (values map[string]int64, removed map[string]bool, edits []string) {
	values, removed = map[string]int64{}, map[string]bool{}
	var units, layers []string
	for i, value := 0, int64(1); i <= random.IntN(12) && i < 6; i, value = i+1, value+1+random.Int64N(3*value) {
		key := fmt.Sprint("c", i)
		values[key], units = value, append(units, fmt.Sprintf(`{"id": %q, "label": "coins", "value": %d}`, key, value))
		if i > 0 && random.IntN(3) == 0 {
			removed[key] = true
			layers = append(layers, fmt.Sprintf(`{"id": "no_%s", "label": "Gone", "currencies": {"removeUnits": [%[1]q]}}`, key))
		}
	}
	random.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	return values, removed, []string{
		"/items/currencies/-", `{"id": "odd", "label": "Odd", "units": [` + strings.Join(units, ",") + `]}`,
		"/layers", "[" + strings.Join(layers, ",") + "]",
	}
}

func TestPayingKeepsABagsWorthExactUnderAnyLayers(t *testing.T) {
	random, outcomes := rand.New(rand.NewPCG(21, 1)), map[string]int{}
	for range 150 {
		values, removed, edits := randomCoins(random)
		amount, unit := random.Int64N(9), fmt.Sprint("c", random.IntN(len(values)))
		g := newGame(t, append(edits, "/items/market/buyBack", "0.5",
			"/catalogs/1/entries/0/item/cost", fmt.Sprintf(`{"amount": %d, "unit": %q}`, amount, unit))...).visit("town")
		spendable := func() (worth int64) {
			for key, value := range values {
				if !removed[key] {
					worth += g.bag[key] * value
				}
			}
			return worth
		}
		for range 30 {
			g.bag = model.BagContents{"kit/hook": 3}
			for _, key := range slices.Sorted(maps.Keys(values)) {
				g.bag[key] = random.Int64N(3) * random.Int64N(6)
			}
			side, quantity := []model.Side{model.Buy, model.Sell}[random.IntN(2)], 1+random.Int64N(3)
			before, worth, price := maps.Clone(g.bag), spendable(), amount*values[unit]*quantity
			result, outcome := g.trade(side, "hook", int(quantity)), string(side)
			switch {
			case side == model.Buy && price > worth:
				require.Equal(t, "INSUFFICIENT_FUNDS", result)
				outcome = result
			case side == model.Buy:
				worth, before["kit/hook"] = worth-price, 3+quantity
			case price >= 2:
				worth, before["kit/hook"] = worth+price/2, 3-quantity
			}
			outcomes[outcome]++
			require.Equal(t, worth, spendable(), "%s from %v, with coins %v less %v", side, before, values, removed)
			for key, count := range g.bag {
				require.GreaterOrEqual(t, count, int64(0), key)
				require.False(t, (removed[key] || key == "kit/hook") && count != before[key], "%s went from %d to %d", key, before[key], count)
			}
		}
	}
	require.Greater(t, min(outcomes["BUY"], outcomes["SELL"], outcomes["INSUFFICIENT_FUNDS"]), 200, outcomes)
}

func TestRolledStockIsOneSellersAndIsSoldFirst(t *testing.T) {
	g := newGame(t, "/items/lootTables/0/entries", `[{"item": "kit/blade"}]`, "/items/market/sold/0/limited", "1").visit("hamlet")
	require.Equal(t, "baker: loaf feast; tinker: hook blade=3", g.shelves(), "the hamlet is too small for the usual blade")
	require.Equal(t, "baker: loaf feast; cooper: loaf feast; tinker: hook blade=4", g.visit("town").shelves())
	require.Equal(t, "15 shields", g.trade(model.Buy, "blade", 3))
	require.Empty(t, g.day.Bought)
	require.Equal(t, "OUT_OF_STOCK", g.trade(model.Buy, "blade", 2))
	require.Equal(t, "5 shields", g.trade(model.Buy, "blade", 1))
	require.Contains(t, g.shelves(), "tinker: hook blade=0")

	for _, item := range []string{
		`{"category": "food"}`,
		`{"category": "food", "cost": {"amount": 1, "unit": "bit"}, "binds": {"cursed": true}}`,
		`{"category": "food", "cost": {"amount": 1, "unit": "bit"}, "passesFor": "kit/feast"}`,
	} {
		require.Equal(t, "baker: feast; tinker: hook", newGame(t, "/catalogs/1/entries/2/item", item).visit("hamlet").shelves(), item)
	}
}

func TestALimitIsRolledOnceADay(t *testing.T) {
	g, seen := newGame(t, "/items/market/sellers", ""), map[string]bool{}
	for range 20 {
		shelves := g.visit("town").shelves()
		require.Equal(t, shelves, g.shelves())
		seen[shelves] = true
	}
	require.Equal(t, map[string]bool{": hook blade=1 loaf feast": true, ": hook blade=2 loaf feast": true}, seen)
}

// lean hides the feast and takes arms off the market. It also removes the shield and the cooper, and replaces the loot table.
var lean = []string{
	"/catalogs/1/filters", `[{"id": "tier", "label": "Tier", "type": "number"}]`, "/catalogs/1/entries/3/filters", `{"tier": 2}`,
	"/catalogs/1/entries/3/item/cost/unit", `"sun"`, "/items/market/buyBack", "0.29",
	"/layers", `[{"id": "lean", "label": "Lean", "catalogs": [{"id": "kit", "hide": {"filter": "tier", "above": 1}}],
		"currencies": {"removeUnits": ["shield"]},
		"items": {"market": {"removeSellers": ["cooper"], "unsold": [{"category": "arm"}]}, "lootTables": [{"id": "pockets", "label": "Thin",
			"entries": [{"coins": "shield"}, {"item": "kit/feast"}, {"filter": {"category": "food"}}, {"filter": {"category": "arm"}}]}]}}]`,
}

func TestLootFollowsTheLayers(t *testing.T) {
	g, drops := newGame(t, lean...), map[string]int{}
	for range 4000 {
		changes, err := g.Loot(nil, "pockets", g.random)
		require.NoError(t, err)
		for _, change := range changes {
			drops[change.Key]++
		}
	}
	require.InDeltaMapValues(t, map[string]int{"kit/loaf": 1000, "kit/hook": 500, "kit/blade": 500}, drops, 90)
}

func TestSellersBuyWhatIsUnsoldButNotWhatIsHidden(t *testing.T) {
	g := newGame(t, append(slices.Clone(lean), "/items/market/sellers/2/stock", "")...).visit("hamlet")
	g.bag["kit/blade"], g.bag["kit/feast"] = 2, 1
	require.Equal(t, "baker: loaf; tinker:", g.shelves())
	require.Equal(t, "7 groats, 1 bits", g.trade(model.Sell, "blade", 1), "0.29 of 100 is 29")
	require.Equal(t, "LIMIT_REACHED", g.trade(model.Sell, "blade", 1))
	require.Equal(t, "CANNOT_SELL", g.trade(model.Sell, "feast", 1))
	require.Equal(t, "NOT_FOR_SALE", g.trade(model.Buy, "feast", 1))

	g = newGame(t, "/items/market/buyBack", "1", "/items/market/places/0/purse/amount", "0").visit("hamlet")
	g.bag["kit/feast"] = 1
	require.Equal(t, "2 tokens", g.trade(model.Sell, "feast", 1), "the purse bounds only its own family")
	require.Equal(t, "CANNOT_SELL", newGame(t).visit("town").trade(model.Sell, "loaf", 1), "without buyBack")
}

func TestARequirementReadsLiveStateAndCoversStock(t *testing.T) {
	g := newGame(t, "/items/market/sellers", `[{"id": "witch", "label": "witch", "sells": [{"category": "arm"}],
		"stock": {"table": "pockets"}, "only": {"value": {"livePool": "mana"}, "atLeast": 3}}]`,
		"/items/lootTables/0/entries", `[{"item": "kit/loaf"}]`).visit("town")
	require.Equal(t, "25 groats", g.trade(model.Buy, "loaf", 1))
	g.character.Live = contenttest.JSON(t, `{"pools": {"mana": {"value": 2}}}`)
	require.Equal(t, "CRITERIA_NOT_MET", g.trade(model.Buy, "loaf", 9))
}

func TestAValueThatCannotBeUsedIsAWarning(t *testing.T) {
	for _, c := range []struct {
		pointer, value, at string
		side               model.Side
		want               string
	}{
		{"/items/market/sold/0/limited", `"a few"`, "", model.Buy, "OUT_OF_STOCK"},
		{"/items/market/sold/0/limited", `-1`, "", model.Buy, "OUT_OF_STOCK"},
		{"/items/market/sold/0/limited", `true`, "", model.Buy, "OUT_OF_STOCK"},
		{"/items/market/sellers/2/only", `{"value": {"abilityScore": "luck"}, "atLeast": 0}`, "", model.Buy, "CRITERIA_NOT_MET"},
		{"/items/market/sellers/2/only", `{"value": {"const": 1}}`, "", model.Buy, "CRITERIA_NOT_MET"},
		{"/items/market/sellers/2/only", `"friends"`, "", model.Buy, "CRITERIA_NOT_MET"},
		{"/items/market/buyBack", `3`, "", model.Sell, "1 sun"},
		{"/items/market/prices/0/times", `1e300`, "/catalogs/1/entries/1/item/cost", model.Buy, "INVALID_AMOUNT"},
	} {
		g := newGame(t, c.pointer, c.value).visit("town")
		g.bag["kit/blade"] = 1
		require.Contains(t, g.warnings, "RULESET_VALUE_UNUSABLE "+cmp.Or(c.at, c.pointer))
		require.Equal(t, c.want, g.trade(c.side, "blade", 1), c)
	}

	g := newGame(t, "/items/lootTables/0/rolls", `"999d9999"`, "/items/lootTables/0/entries", `[{"coins": "bit"}]`)
	require.Equal(t, []string{"RULESET_VALUE_UNUSABLE /items/lootTables/0/rolls"}, g.warnings)
	changes, err := g.Loot(nil, "pockets", g.random)
	require.NoError(t, err)
	require.Equal(t, []markets.Change{{Key: "bit", Quantity: 1000}}, changes)
	_, err = g.Loot(model.BagContents{"bit": markets.MaxAmount}, "pockets", g.random)
	require.EqualError(t, err, "That amount is too large.")

	g = newGame(t, "/items/lootTables/0/entries", `[{"coins": "bit", "count": "1d2-9"}]`)
	require.Equal(t, []string{"RULESET_VALUE_UNUSABLE /items/lootTables/0/entries/0/count"}, g.warnings)
	changes, err = g.Loot(nil, "pockets", g.random)
	require.NoError(t, err)
	require.Empty(t, changes)
}
