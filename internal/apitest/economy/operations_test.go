package economy_test

import (
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/economy/resets"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

func lastAudit(s *testkit.Server) string {
	entry := s.Admin.Query(`{ auditLog(first: 1) { nodes { action summary reason } } }`, nil).At("/auditLog/nodes/0")
	return entry.Text("/action") + ": " + entry.Text("/summary") + " (" + entry.Text("/reason") + ")"
}

func TestStockChangesAreAllOrNone(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", "", rope, lamp, glass))
		update := func(second vars) testkit.JSON {
			return call(s.Admin, "shopStockUpdate",
				vars{"changes": []vars{{"item": "rope", "add": -30}, second}, "idempotencyKey": "k", "reason": "count"})
		}
		for want, second := range map[string]vars{
			`STOCK_OUT_OF_RANGE ["changes","1","stock"]`:     {"item": "lamp", "stock": 11},
			`STOCK_OUT_OF_RANGE ["changes","1","add"]`:       {"item": "rope", "add": -71},
			`STOCK_CONFLICT ["changes","1","expectedStock"]`: {"item": "lamp", "stock": 1, "expectedStock": 9},
			`STOCK_NOT_TRACKED ["changes","1","item"]`:       {"item": "glass", "stock": 1},
			`NOT_FOUND ["changes","1","item"]`:               {"item": "kelp", "stock": 1},
			`INVALID_INPUT ["changes","1","player"]`:         {"item": "lamp", "stock": 1, "player": "ann"},
			`INVALID_INPUT ["changes","1","stock"]`:          {"item": "lamp"},
			`INVALID_INPUT ["changes","1","fill"]`:           {"item": "lamp", "fill": true, "add": 1},
		} {
			refused := update(second)
			require.Equal(t, want, refused.Refusal()+" "+refused.Text("/userErrors/0/field"))
		}
		require.Equal(t, 100, stock(s, "", "rope"))
		for range 2 {
			update(vars{"item": "lamp", "stock": 0, "expectedStock": 10}).Is("/states", `[{"stock": 70}, {"stock": 0}]`)
		}
		require.Equal(t, 70, stock(s, "", "rope"))
		require.Equal(t, "shopStockUpdate: changed the stock of lamp in shop store from 10 to 0 (count)", lastAudit(s))
	})
}

func TestPrivateStocksAreSetApartAndResetTogether(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"perPlayer": true`, "", lamp))
		fund(s, "bob", "100")
		require.Equal(t, "INVALID_INPUT", call(s.Admin, "shopStockSet", vars{"item": "lamp", "stock": 3}).Refusal())
		must(s, "shopStockSet", vars{"item": "lamp", "stock": 3, "player": "ann"}).Is("/state", `{"stock": 3, "playerKey": "ann"}`)
		buy(s, "bob", "lamp", 1)
		stocks := func() []int { return []int{stock(s, "ann", "lamp"), stock(s, "bob", "lamp"), stock(s, "", "lamp")} }
		require.Equal(t, []int{3, 9, 10}, stocks())
		must(s, "shopReset", nil).Is("/shop/state", `{"cycle": 2, "nextResetAt": null}`)
		require.Equal(t, []int{10, 10, 10}, stocks())
	})
}

func TestAMissedResetHappensOnce(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"globalPlayerLimit": 4, `+hourly, "", lamp))
		fund(s, "ann", "1000")
		require.Equal(t, []string{"79.96", "LIMIT_REACHED"}, []string{buy(s, "ann", "lamp", 4), buy(s, "ann", "lamp", 1)})
		s.Stop()
		s.Clock.Advance(4*time.Hour + 20*time.Minute)
		s.Restart()
		const state = `state { cycle nextResetAt }`
		look(s, "", state).Is("/state", `{"cycle": 2, "nextResetAt": "2030-01-07T17:00:00Z"}`)
		require.Equal(t, []string{"79.96", "LIMIT_REACHED"}, []string{buy(s, "ann", "lamp", 4), buy(s, "ann", "lamp", 1)})

		s.Clock.Advance(40 * time.Minute)
		require.Equal(t, 10, stock(s, "ann", "lamp"), "the next read sees it")
		require.Equal(t, "19.99", buy(s, "ann", "lamp", 1), "and so does the next trade")
		s.Clock.Advance(10 * time.Minute)
		must(s, "shopReset", nil).Is("/shop/state", `{"cycle": 4, "nextResetAt": "2030-01-07T18:10:00Z"}`)
	})
}

func TestAShopsOwnZoneBeatsTheServers(t *testing.T) {
	tokyo, err := resets.LoadZone("Asia/Tokyo")
	require.NoError(t, err)
	testkit.Each(t, func(_ *testing.T, s *testkit.Server) {
		const daily = `"reset": {"case": "daily", "value": {"hour": 6}}`
		s.Publish(store(daily, "", lamp))
		look(s, "", "nextResetAt").Is("/nextResetAt", `"2030-01-07T21:00:00Z"`)
		s.Publish(store(daily+`, "timeZone": "America/New_York"`, "", lamp))
		look(s, "", "nextResetAt").Is("/nextResetAt", `"2030-01-08T11:00:00Z"`)
	}, func(c *app.Config) { c.Trading.TimeZone = tokyo })
}

func TestStateFollowsKeysAcrossReleases(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const kinds = `"shop-promotions": {"day": {"targetShop": "store", "discountPercent": 50, "durationSeconds": 86400,
			"targetItemIndices": [1]}},
			"shop-categories": {"light": {"shop": "store", "items": ["lamp"]}},
			"item-pools": {"odds": {"displayCount": 1, "items": [{"item": "kelp"}, {"item": "copper"}, {"item": "glass"}]}}`
		const shown = `promotions { endsAt } state { itemKeys } items(category: "light") { nodes { index state { stock } } }`
		original := store(`"itemPools": ["odds"]`, kinds, rope, lamp)
		s.Publish(original)
		fund(s, "ann", "1000")
		require.Equal(t, "29.99", buy(s, "ann", "lamp", 3))
		before := look(s, "", shown)
		before.Is("/items/nodes", `[{"index": 1, "state": {"stock": 7}}]`)
		require.Len(t, before.List("/state/itemKeys"), 3)

		s.Clock.Advance(time.Hour)
		s.Publish(store("", "", lamp, rope))
		require.Equal(t, []int{7, 100}, []int{stock(s, "", "lamp"), stock(s, "", "rope")})
		s.Publish(`{` + goods + `}`)
		require.Equal(t, "NOT_FOUND", buy(s, "ann", "lamp", 1))
		s.Publish(original)
		require.Equal(t, before.String(), look(s, "", shown).String(), "the stock, the draw and the promotion's start are kept")
	})
}

func TestPauses(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", "", rope, lamp))
		fund(s, "ann", "1000")
		trades := func() []string { return []string{buy(s, "ann", "rope", 1), buy(s, "ann", "lamp", 1)} }
		require.Equal(t, "INVALID_INPUT", call(s.Admin, "shopPause", vars{"reason": " "}).Refusal())
		must(s, "shopPause", vars{"item": "lamp", "reason": "dupe"})
		require.Equal(t, "shopPause: paused lamp in shop store (dupe)", lastAudit(s))
		require.Equal(t, []string{"100.00", "PAUSED"}, trades())

		must(s, "shopPause", vars{"reason": "audit"}).Is("/shop/state/paused", "true")
		must(s, "shopReset", nil)
		require.Equal(t, "PAUSED", sell(s, "ann", "rope", 1))
		must(s, "shopResume", vars{"reason": "done"})
		require.Equal(t, []string{"100.00", "PAUSED"}, trades())
		must(s, "shopResume", vars{"item": "lamp", "reason": "done"})
		require.Equal(t, []string{"100.00", "19.99"}, trades())
	})
}

func TestPriceOverrides(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"taxRate": 10`, "", rope, glass))
		fund(s, "ann", "1000")
		buy(s, "ann", "rope", 1)
		override := func(input vars) testkit.JSON {
			whole := vars{"item": "rope", "until": "2030-01-07T13:00:00Z", "reason": "fair"}
			maps.Copy(whole, input)
			return call(s.Admin, "shopPriceOverride", whole)
		}
		for want, input := range map[string]vars{
			"sells for 52.00 but costs 50.00 at a stock of 70": {"buyPrice": "50"},
			"needs a price from 0":                             {"sellPrice": "-1"},
			"more than two decimals":                           {"buyPrice": "90.001"},
			"is not traded for money":                          {"buyPrice": "90", "item": "glass"},
			"must lie in the future":                           {"buyPrice": "90", "until": "2030-01-07T12:00:00Z"},
			"a sell price or both":                             {},
		} {
			require.Contains(t, override(input).Text("/userErrors/0/message"), want)
		}
		require.Equal(t, "BAD_USER_INPUT", s.Admin.Do(request("shopPriceOverride",
			vars{"item": "rope", "buyPrice": "80", "until": "9999-12-31T23:59:59-05:00", "reason": "for ever"})).Code())
		override(vars{"buyPrice": "80"}).Is("/state",
			`{"stock": 99, "listBuyPrice": "80.00", "priceOverride": {"buyPrice": "80.00", "sellPrice": null}}`)
		require.Equal(t,
			"shopPriceOverride: overrode the prices of rope (buy 80.00, sell unchanged) until 2030-01-07T13:00:00Z in shop store (fair)",
			lastAudit(s))
		require.Equal(t, "176.00", buy(s, "ann", "rope", 2))
		must(s, "shopPriceRestore", vars{"item": "rope", "reason": "early"}).Is("/state/listBuyPrice", `"100.00"`)

		override(vars{"buyPrice": "80"})
		s.Clock.Advance(time.Hour)
		require.Equal(t, "110.00", buy(s, "ann", "rope", 1))
	})
}

func TestLivePromotions(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", `"shop-promotions": {"always": {"targetShop": "store", "discountPercent": 20}}`, rope))
		fund(s, "ann", "1000")
		start := func(key, percent string) testkit.JSON {
			return call(s.Admin, "shopPromotionStart", vars{
				"key": key, "discountPercent": percent, "items": []string{"rope"}, "endsAt": "2030-01-07T13:00:00Z", "reason": "fair",
			})
		}
		start("fair", "30.0").Is("/promotion", `{"key": "fair", "discountPercent": "30", "active": true, "live": true}`)
		require.Equal(t, "shopPromotionStart: started promotion fair of 30% in shop store (fair)",
			lastAudit(s))
		for key, percent := range map[string]string{"fair": "5", "always": "5", "none": "0", "more": "100.1", "words": "half", "": "5"} {
			require.Equal(t, "INVALID_INPUT", start(key, percent).Refusal(), key)
		}
		nothing := call(s.Admin, "shopPromotionStart", vars{"key": "bare", "discountPercent": "90", "items": []string{}, "reason": "a slip"})
		require.Equal(t, "INVALID_INPUT", nothing.Refusal(), "an empty choice of items is not taken for all")
		require.Equal(t, "56.00", buy(s, "ann", "rope", 1))

		must(s, "shopPromotionEnd", vars{"key": "always", "reason": "enough"}).Is("/shop/promotions", `[{"key": "fair"}]`)
		require.Equal(t, "70.00", buy(s, "ann", "rope", 1))
		start("deep", "50").Is("/warnings", `["lets players buy \"rope\" for 35.00 and later sell it back for 40.00"]`)
		must(s, "shopPromotionEnd", vars{"key": "deep", "reason": "with the fair it is too much"})
		start("mild", "20").Is("/warnings", `[]`)
		must(s, "shopPromotionEnd", vars{"key": "mild", "reason": "enough"})
		must(s, "shopPriceOverride", vars{"item": "rope", "buyPrice": "70", "sellPrice": "40", "until": "2030-01-07T13:00:00Z", "reason": "glut"})
		start("mild", "20").Is("/warnings", `["lets players buy \"rope\" for 39.20 and later sell it back for 40.00"]`)
		s.Clock.Advance(time.Hour)
		require.Equal(t, "100.00", buy(s, "ann", "rope", 1))
		require.Equal(t, "NOT_FOUND", call(s.Admin, "shopPromotionEnd", vars{"key": "fair", "reason": "late"}).Refusal())
	})
}

func TestReversals(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"globalPlayerLimit": 4`, "", lamp, glass))
		fund(s, "ann", "100")
		give(s, "ann", "copper", 12)
		give(s, "ann", "kelp", 3)
		trade := func(mutation, item string, quantity int) string {
			return must(s, mutation, vars{"player": "ann", "item": item, "quantity": quantity}).Text("/trade/key")
		}
		reverse := func(key, retryKey string) testkit.JSON {
			return call(s.Admin, "tradeReverse", vars{"trade": key, "reason": "mistake", "idempotencyKey": retryKey})
		}
		bought, bartered, sold := trade("shopBuy", "lamp", 3), trade("shopBuy", "glass", 1), trade("shopSell", "lamp", 2)
		must(s, "walletSet", vars{"player": "ann", "currency": "vault", "amount": "10"})
		reverse(bought, "a").Is("/userErrors/0", `{"code": "NOT_ENOUGH_ITEMS", "message": "player \"ann\" is short of 2 × lamp", "field": null,
			"missingMoney": null, "missingItems": [{"itemKey": "lamp", "quantity": 2}]}`)
		reverse(sold, "b").Is("/userErrors/0/missingMoney", `"4.70"`)

		fund(s, "ann", "4.70")
		reverse(sold, "b").Is("/state/stock", "7")
		reverse(bought, "a").Is("/trade/status", `"REVERSED"`)
		require.Equal(t, "tradeReverse: reversed trade "+bought+" of player ann in shop store (mistake)", lastAudit(s))
		reverse(bought, "a").Is("/replayed", "true")
		require.Equal(t, []string{"NOT_REVERSIBLE", "NOT_FOUND"}, []string{reverse(bought, "c").Refusal(), reverse("x", "d").Refusal()})
		reverse(bartered, "e")
		require.Equal(t, "vault 59.97, copper 12, kelp 3", purse(s, "ann"))
		look(s, "ann", `item(key: "lamp") { remainingLimit state { stock } }`).Is("/item", `{"remainingLimit": 4, "state": {"stock": 10}}`)

		give(s, "ann", "lamp", 2)
		trade("shopBuy", "lamp", 1)
		reverse(trade("shopSell", "lamp", 3), "g").Is("/state/stock", "9")

		earlier := trade("shopBuy", "lamp", 1)
		must(s, "shopReset", nil)
		trade("shopBuy", "lamp", 1)
		reverse(earlier, "f").Is("/state/stock", "9")
		requireBalancedBooks(t, s)
		require.Equal(t, 2,
			s.Scalar(`SELECT count(*) FROM ledger_entries WHERE cause = 'REVERSAL' AND reason = 'mistake' AND trade_id = '`+bought+`'`))
	})
}
