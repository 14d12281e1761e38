package economy_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

const limitedLamp = `{"item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 1, "playerLimit": 3, "dynamicPricing": {"stockMax": 10}}`

func rollBack(s *testkit.Server) testkit.JSON {
	return s.Admin.Mutate(`mutation { releaseRollback(input: {setting: "game"}) { warnings { code message } userErrors { code } } }`, nil)
}

func TestAReversalRestoresAShopThatAReleaseHasRemoved(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		for _, without := range []string{"{" + goods + "}", store(hourly, "", rope)} {
			s.Publish(store(hourly, "", limitedLamp))
			fund(s, "ann", "100")
			trade := must(s, "shopBuy", vars{"player": "ann", "item": "lamp", "quantity": 3}).Text("/trade/key")
			s.Publish(without)
			must(s, "tradeReverse", vars{"trade": trade, "reason": "mistake"}).Is("/state", "null")
			rollBack(s)
			look(s, "ann", `item(key: "lamp") { remainingLimit state { stock } }`).Is("/item", `{"remainingLimit": 3, "state": {"stock": 10}}`)
		}
		requireBalancedBooks(t, s)
	})
}

func TestAReversalReturnsUnitsToTheStockThatTheyCameFrom(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		private, shared := store(`"perPlayer": true`, "", lamp), store(`"perPlayer": false`, "", lamp)
		buyAll := func(player string) vars {
			fund(s, player, "200")
			return vars{"trade": must(s, "shopBuy", vars{"player": player, "item": "lamp", "quantity": 10}).Text("/trade/key"), "reason": "mistake"}
		}
		s.Publish(private)
		fromPrivate := buyAll("ann")
		s.Publish(shared)
		fromShared := buyAll("bob")
		must(s, "tradeReverse", fromPrivate)
		require.Zero(t, stock(s, "", "lamp"))

		s.Publish(private)
		require.Equal(t, 10, stock(s, "ann", "lamp"))
		buyAll("bob")
		must(s, "tradeReverse", fromShared)
		require.Zero(t, stock(s, "bob", "lamp"))
		s.Publish(shared)
		require.Equal(t, 10, stock(s, "", "lamp"))
	})
}

func TestEveryChangeOfPricesIsCheckedAgainstWhatIsLive(t *testing.T) {
	const (
		loop = `players can gain 1.00 vault: buy 1 "rope" at "store" for 3.00 vault`
		rest = ` (promotion "half"), then sell 1 "rope" at "store" for 4.00 vault; no stock or limit stops them from repeating it`
	)
	priced := func(buy string) string {
		return store(hourly, "", `{"item": "rope", "priceMode": "FIXED", "fixedSellPrice": 4, "fixedBuyPrice": `+buy+`}`)
	}
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		publish := func(buy string, dryRun bool) []string {
			return s.Admin.Mutate(`mutation($input: RevisionPublishInput!) { revisionPublish(input: $input) {
				diagnostics { message } userErrors { code } } }`,
				vars{"input": vars{"files": testkit.Upload(t, testkit.Package(t, priced(buy))), "dryRun": dryRun}}).Texts("/diagnostics", "/message")
		}
		override := func(price string) []string {
			input := vars{"item": "rope", "buyPrice": price, "until": s.Clock.Now().Add(time.Hour), "reason": "glut"}
			return must(s, "shopPriceOverride", input).Texts("/warnings", "")
		}
		s.Publish(priced("10"))
		must(s, "shopPromotionStart", vars{"key": "half", "discountPercent": "50", "appliesTo": "BUY", "reason": "fair"}).Is("/warnings", "[]")
		require.Equal(t, []string{loop + " (price override)" + rest}, override("6"))
		require.Empty(t, override("8"))
		must(s, "shopPriceRestore", vars{"item": "rope", "reason": "over"}).Is("/warnings", "[]")

		require.Equal(t, []string{loop + rest}, publish("6", true))
		require.Equal(t, []string{loop + rest}, publish("6", false))
		require.Equal(t, []string{loop + " (once its price override has ended)" + rest}, override("9"))
		require.Equal(t, []string{loop + rest}, must(s, "shopPriceRestore", vars{"item": "rope", "reason": "over"}).Texts("/warnings", ""))
		require.Empty(t, publish("11", false))
		require.Equal(t, []string{loop + rest}, rollBack(s).Texts("/warnings", "/message"))

		s.PublishFolder("staging", testkit.Package(t, priced("7")))
		s.Admin.Mutate(`mutation($at: DateTime!) { releaseSchedule(input: {setting: "game", fromChannel: "staging", at: $at}) {
			warnings { code } userErrors { code } } }`, vars{"at": s.Clock.Now().Add(time.Hour)}).Is("/warnings", `[{"code": "SHOP_MONEY_LOOP"}]`)
		s.Admin.Mutate(`mutation { revisionRelease(input: {setting: "game", fromChannel: "staging"}) { warnings { code } userErrors { code } } }`,
			nil).Is("/warnings", `[{"code": "SCHEDULED_RELEASE_HELD"}, {"code": "SHOP_MONEY_LOOP"}]`)
	})
}

func TestAnOperatorIsWarnedOfALoopThroughAnotherShop(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{` + goods + `, "shop-promotions": {"slump": {"targetShop": "pier", "discountPercent": 50, "appliesTo": "SELL"}},
			"shop-definitions": {"store": {"items": [{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 10}]},
			"pier": {"items": [{"item": "rope", "priceMode": "FIXED", "fixedSellPrice": 12}]}}}`)
		warnings := must(s, "shopPromotionStart", vars{"key": "half", "discountPercent": "50", "reason": "fair"}).Texts("/warnings", "")
		require.Len(t, warnings, 1)
		require.Contains(t, warnings[0],
			`gain 1.00 vault: buy 1 "rope" at "store" for 5.00 vault (promotion "half"), then sell 1 "rope" at "pier"`)
		must(s, "shopPromotionEnd", vars{"key": "half", "reason": "a loop"}).Is("/warnings", "[]")
		warnings = must(s, "shopPromotionEnd", vars{"shop": "pier", "key": "slump", "reason": "over"}).Texts("/warnings", "")
		require.Len(t, warnings, 1)
		require.Contains(t, warnings[0], "gain 2.00 vault")
	})
}

func TestAClockThatWasAheadLeavesNothingWaiting(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const daily, year = `"reset": {"case": "daily", "value": {"hour": 6}}`, 365 * 24 * time.Hour
		s.Publish(store(daily, "", limitedLamp))
		fund(s, "ann", "100")
		scheduled := look(s, "", "state { nextResetAt }").Text("/state/nextResetAt")
		s.Clock.Advance(year)
		s.Publish(store(daily, `"shop-promotions": {"half": {"targetShop": "store", "discountPercent": 50}}`, limitedLamp))
		require.Equal(t, "1.50", buy(s, "ann", "lamp", 3))
		s.Clock.Advance(-year)
		require.Equal(t, scheduled, look(s, "", "state { nextResetAt }").Text("/state/nextResetAt"))
		require.Equal(t, "1.00", buy(s, "ann", "lamp", 2))
		require.Equal(t, 8, stock(s, "", "lamp"))
		s.Clock.Advance(24 * time.Hour)
		require.Equal(t, 10, stock(s, "", "lamp"))

		require.Equal(t, "0.50", buy(s, "ann", "lamp", 1))
		s.Clock.Advance(-12 * time.Hour)
		require.Equal(t, 9, stock(s, "", "lamp"), "a step back over one reset does not repeat it")
		fund(s, "ann", "1")
		balances := s.Admin.Query(`{ setting(key: "game") { player(key: "ann") { ledger(kind: WALLET) { nodes { balance } } } } }`, nil).
			Texts("/setting/player/ledger/nodes", "/balance")
		slices.Reverse(balances)
		require.Equal(t, []string{"100.00", "98.50", "97.50", "97.00", "98.00"}, balances)
	})
}

func TestAFactThatIsZeroDoesNotCountTowardsTheLimit(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(hourly, "", lamp))
		set := func(fact string, value int) string {
			return call(s.Admin, "factSet", vars{"player": "ann", "fact": fact, "value": value}).Refusal()
		}
		require.Equal(t, []string{"", "", "LIMIT_REACHED", "", "", "LIMIT_REACHED", ""},
			[]string{set("a", 1), set("b", 1), set("c", 1), set("a", 0), set("c", 1), set("a", 1), set("b", 2)})
		require.Equal(t, 2, s.Scalar("SELECT count(*) FROM holdings"))
	}, func(c *app.Config) { c.MaxFacts = 2 })
}
