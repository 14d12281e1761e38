package economy_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

const (
	starterPack = `{"key": "pack", "item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 10, "lifetimeLimit": 1,
		"costs": [{"item": "kelp", "amount": 2}],
		"grants": [{"item": "rope", "amount": 20}, {"currency": "gems", "amount": 3}, {"fact": "packs", "add": 1}]}`
	chest = `{"key": "chest", "item": "glass", "priceMode": "FIXED", "fixedBuyPrice": 1, "grants": [{"roll": "chest"}]}`

	chestTables = `"economy-currencies": {"gems": {"name": "Gems", "decimals": 0}}, "economy-loot-tables": {
		"chest": {"name": "Sea chest", "rolls": 2, "pity": {"tag": "rare", "after": 3}, "entries": [
			{"item": "rope", "count": "1d4", "weight": 6}, {"currency": "gems", "amount": 5, "weight": 3},
			{"table": "relics", "tag": "rare"}, {"nothing": true, "weight": 2}]},
		"relics": {"entries": [{"item": "glass"}, {"item": "copper", "weight": 3}]}}`

	amounts     = `{ itemKey currencyKey factKey amount }`
	bundleTrade = `trade { key total granted ` + amounts + ` costs ` + amounts + `
		picks { tableKey itemKey currencyKey nestedTableKey amount tag pityCount byPity } }
		wallet { balance } wallets { balance } inventory { quantity } message { plain }`
)

func buyBundle(s *testkit.Server, player, item string, quantity int, key string) testkit.JSON {
	return s.Admin.Try(`mutation($input: ShopBuyInput!) { shopBuy(input: $input) { `+bundleTrade+` userErrors { code message } } }`,
		vars{"input": vars{"setting": "game", "shop": "store", "player": player, "item": item, "quantity": quantity, "idempotencyKey": key}})
}

func TestABundleIsQuotedBoughtRecordedAndReversed(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", chestTables, starterPack))
		fund(s, "ada", "25")
		look(s, "ada", `item(key: "pack") { lifetimeLimit grants { name { plain } amount } display { lore { plain } }
			quote { total costs { itemKey amount } refusal { code missingItems { itemKey quantity } } } }`).Is("/item", `{"lifetimeLimit": 1,
			"grants": [{"name": {"plain": "Rope"}, "amount": "20"}, {"name": {"plain": "Gems"}, "amount": "3.00"},
				{"name": {"plain": "packs"}, "amount": "1"}],
			"display": {"lore": [{"plain": "+ 20 × Rope"}, {"plain": "+ 3 Gems"}, {"plain": "- 2 × kelp"}, {"plain": "Buy: 10.00"}]},
			"quote": {"total": "10.00", "costs": [{"itemKey": "kelp", "amount": "2"}],
				"refusal": {"code": "MISSING_ITEMS", "missingItems": [{"itemKey": "kelp", "quantity": 2}]}}}`)
		give(s, "ada", "kelp", 4)

		bought := buyBundle(s, "ada", "pack", 1, "first")
		require.Equal(t, "gems 3.00, vault 15.00, kelp 2, rope 20", purse(s, "ada"))
		require.Equal(t, "Purchased x1 for 10.00, 2 × kelp", bought.Text("/message/plain"))
		require.Equal(t, "15.00", bought.Text("/wallet/balance"))
		require.Equal(t, []string{"3.00", "15.00"}, bought.Texts("/wallets", "/balance"))
		require.Equal(t, []string{"20", "3.00", "1"}, bought.Texts("/trade/granted", "/amount"))
		stored := s.Admin.Query(`{ setting(key: "game") { trades { nodes { granted `+amounts+` costs `+amounts+` } } } }`, nil)
		stored.Is("/setting/trades/nodes/0/granted", bought.At("/trade/granted").String())
		stored.Is("/setting/trades/nodes/0/costs", `[{"itemKey": "kelp", "currencyKey": null, "factKey": null, "amount": "2"}]`)

		must(s, "shopReset", nil)
		require.Equal(t, "LIMIT_REACHED", buy(s, "ada", "pack", 1))
		must(s, "tradeReverse", vars{"trade": bought.Text("/trade/key"), "reason": "bought by mistake"})
		require.Equal(t, "gems 0.00, vault 25.00, kelp 4", purse(s, "ada"))
		require.Zero(t, s.Scalar(`SELECT count(*) FROM holdings WHERE kind = 'FACT' AND amount <> 0`))
		require.Equal(t, "10.00", buy(s, "ada", "pack", 1), "a reversal gives the allowance back, even after a reset")
	})
}

func TestARetryNeverRollsAgainAndPityCarriesOver(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", chestTables, chest))
		fund(s, "ada", "100")
		misses := 0
		for i := range 6 {
			answers := race(t, 3, func(int) string { return buyBundle(s, "ada", "chest", 4, playerKey(i)).String() })
			require.Len(t, answers, 1)
			for _, pick := range buyBundle(s, "ada", "chest", 4, playerKey(i)).List("/trade/picks") {
				if pick.Text("/tableKey") != "chest" {
					continue
				}
				require.Equal(t, misses == 2, pick.Text("/byPity") == "true")
				misses++
				if pick.Text("/tag") == "rare" {
					misses = 0
				}
				require.Less(t, misses, 3)
				require.Equal(t, misses, pick.Int("/pityCount"))
			}
		}
		for _, trade := range s.Admin.Query(`{ setting(key: "game") { trades { nodes { key } } } }`, nil).Texts("/setting/trades/nodes", "/key") {
			must(s, "tradeReverse", vars{"trade": trade, "reason": "a test"})
		}
		require.Equal(t, "gems 0.00, vault 100.00", purse(s, "ada"))
	})
}

func TestOddsArePublicAndInTheMenu(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", chestTables, chest))
		outcomes := s.Anyone.Query(`{ setting(key: "game") { revision { lootTable(key: "chest") {
			outcomes { itemKey currencyKey maxAmount probability } } } } }`, nil).At("/setting/revision/lootTable")
		require.Equal(t, []string{"rope", "null", "glass", "copper", "null"}, outcomes.Texts("/outcomes", "/itemKey"))
		outcomes.Is("/outcomes/1", `{"itemKey": null, "currencyKey": "gems", "maxAmount": "5.00", "probability": 0.25}`)
		require.Equal(t, []string{
			"+ 1 × Sea chest", "  50%: 1–4 × Rope", "  25%: 5 Gems", "  2.08%: 1 × glass", "  6.25%: 1 × copper",
			"  At least one rare in every 3 picks", "Buy: 1.00",
		}, look(s, "", `item(key: "chest") { display { lore { plain } } }`).Texts("/item/display/lore", "/plain"))
	})
}

func TestAnOperatorRaisesRewards(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", "", lamp))
		give(s, "ada", "lamp", 2)
		for _, bad := range []vars{{"bonusPercent": "lots"}, {"bonusPercent": "5", "appliesTo": "BUY"}, {}} {
			bad["key"], bad["reason"] = "fair", "the fair"
			require.Equal(t, "INVALID_INPUT", call(s.Admin, "shopPromotionStart", bad).Refusal(), bad)
		}
		must(s, "shopPromotionStart", vars{"key": "fair", "bonusPercent": "20", "reason": "the fair"}).Is("/warnings", "[]")
		look(s, "ada", `promotions { bonusPercent } item(key: "lamp") { quote(side: SELL) { bonus total } }`).Is("",
			`{"promotions": [{"bonusPercent": "20"}], "item": {"quote": {"bonus": "1.47", "total": "8.82"}}}`)
		require.Equal(t, "17.64", sell(s, "ada", "lamp", 2))
		s.Admin.Query(`{ setting(key: "game") { trades { nodes { bonus } } } }`, nil).Is("/setting/trades/nodes", `[{"bonus": "2.94"}]`)
		generous := must(s, "shopPromotionStart", vars{"key": "more", "bonusPercent": "200", "reason": "the fair"})
		require.Contains(t, generous.Text("/warnings/0"), "players can gain 6.47 vault")
	})
}
