package shop_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

const lootTables = `"economy-loot-tables": {
	"chest": {"rolls": 2, "pity": {"tag": "rare", "after": 3}, "entries": [
		{"item": "copper", "count": "1d4", "weight": 6}, {"currency": "points", "amount": 2.5, "weight": 3},
		{"table": "relics", "tag": "rare"}, {"nothing": true, "weight": 2}]},
	"relics": {"all": true, "entries": [{"item": "pearl", "count": 9}, {"fact": "relics", "add": 1}]}}`

func findingsOf(snapshot *content.Snapshot) string {
	var lines []string
	for _, finding := range shop.Check(snapshot) {
		lines = append(lines, finding.Code+": "+finding.Diagnostic().Message)
	}
	return strings.Join(lines, "\n")
}

func TestARollGivesItsPicksPostingsAndPityCount(t *testing.T) {
	table := shop.Of(bundle(t, productF, "", lootTables)).LootTable("chest")
	require.Equal(t, model.Holdings{
		model.ItemAsset("copper"): 8, model.WalletAsset("points"): 500, model.ItemAsset("pearl"): 18, model.FactAsset("relics"): 2,
	}, table.Most)
	require.Equal(t, 6, table.PickLimit)

	rolled := table.Draw(1, model.Holdings{model.PityAsset("chest"): 2}, rand.New(rand.NewPCG(1, 1)))
	require.Equal(t, model.LootPick{Table: "chest", NestedTable: "relics", Tag: "rare", PityCount: new(0), ByPity: true}, rolled.Picks[0])
	require.Equal(t, []model.Posting{{Asset: model.ItemAsset("pearl"), Delta: 9}, {Asset: model.FactAsset("relics"), Delta: 1}},
		rolled.Postings[:2])
	require.Equal(t, model.Holdings{model.PityAsset("chest"): 1}, rolled.Pity)
}

func TestAFaultyLootTableIsAnErrorAndCannotBeRolled(t *testing.T) {
	for body, want := range map[string]string{
		`"entries": [{"table": "t"}]`:                        "LOOT_CYCLE: entries.0.table: closes a cycle of loot tables: t → t",
		`"entries": [{"table": "u"}]`:                        "closes a cycle of loot tables: t → u → t",
		`"entries": [{"table": "v"}]`:                        `names "v", which is not in economy-loot-tables`,
		`"entries": [{"item": "rop"}]`:                       `did you mean "rope"?`,
		`"entries": [{"item": null}]`:                        "must name a definition of kind items",
		`"entries": [{"item": "rope", "amount": 2}]`:         "entries.0.amount: is not a known key here",
		`"entries": [{"item": "rope", "nothing": true}]`:     "must have exactly one of the keys",
		`"entries": [{"item": "rope", "count": "1d4-2"}]`:    "gives from -1 to 2",
		`"entries": [{"item": "rope", "count": "1-4"}]`:      "write a whole number, or dice",
		`"entries": [{"item": "rope", "weight": 0}]`:         "has no entry with a weight above 0",
		`"entries": [{"currency": "vault", "amount": 1e-3}]`: "with at most two decimals",
		`"entries": []`: "must not be empty",
		`"roll": 2, "entries": [{"item": "rope"}]`:     `did you mean "rolls"?`,
		`"rolls": 1001, "entries": [{"item": "rope"}]`: "can make more than 1000 picks",

		`"pity": {"tag": "rare", "after": 2}, "entries": [{"item": "rope"}]`: "no entry of this table has that tag",
	} {
		snapshot := bundle(t, productF, "", `"economy-loot-tables": {"t": {`+body+`}, "u": {"entries": [{"table": "t"}]}}`)
		require.Contains(t, findingsOf(snapshot), want)
		require.Empty(t, shop.Of(snapshot).LootTables(), body)
	}
	require.Contains(t, findingsOf(bundle(t, productF, "", `"economy-loot-tables": {"t": {"entries": [{"currency": "valt", "amount": 1}]}}`)),
		`names "valt", which is neither in economy-currencies nor a shop's wallet; did you mean "vault"?`)
}
