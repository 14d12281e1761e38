package saves

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestPricesFollowTheLevelAndTheLayers(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		ann := withGravewatch(t, s)
		for _, c := range []struct {
			layers                   []string
			item, level, text, worth string
		}{
			{nil, "lantern-coat", "cheap", "6 shillings", "72"},
			{nil, "lantern-coat", "dear", "12 shillings", "144"},
			{nil, "shot-and-powder", "cheap", "1 pennies", "1"},
			{nil, "shot-and-powder", "dear", "2 pennies", "2"},
			{nil, "watch-pistol", "dear", "270 pennies", "270"},
			{[]string{"long_night"}, "watch-pistol", "fair", "15 shillings", "180"},
		} {
			warden := ann.newWarden(t, c.layers...).holding("30 shilling", "city")
			want := fmt.Sprintf(`{"text": %q, "worth": %s}`, c.text, c.worth)
			shelves := warden.read(warden.run, "Run", fmt.Sprintf(
				`marketDay { sellers { wares(priceLevel: %q, where: {keys: [%q]}) { nodes { price { text worth } } } } }`, c.level, c.item))
			require.Contains(t, shelves.String(), testkit.ParseJSON(t, want).String())
			warden.quote(fmt.Sprintf(`item: "kit/%s", priceLevel: %q`, c.item, c.level)).Is("/total", want)
			require.Equal(t, "30 shilling", warden.bag(), "a quote changes nothing")
			warden.buy(c.item, 1, testkit.Vars{"priceLevel": c.level}).Is("/total", want)
		}
	})
}

func TestBuyingPaysWithTheLargestCoinsAndMakesChange(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		ann := withGravewatch(t, s)
		for _, c := range []struct{ bag, place, item, refusal, after string }{
			{"1 crown", "village", "grave-spade", "", "2 shilling, 1 kit/grave-spade"},
			{"1 shilling, 3 penny", "hamlet", "warming-tonic", "", "11 penny, 1 kit/warming-tonic"},
			{"6 penny", "hamlet", "watch-house-bed", "", ""},
			{"1 crown", "hamlet", "grave-spade", "NOT_FOR_SALE", "1 crown"},
			{"1 crown", "town", "litany-page", "CRITERIA_NOT_MET", "1 crown"},
			{"2 shilling, 11 penny", "village", "grave-spade", "INSUFFICIENT_FUNDS", "2 shilling, 11 penny"},
			{"1 crown", "city", "widows-ring", "NOT_FOR_SALE", "1 crown"},
			{"1 crown", "city", "moon", "NOT_FOUND", "1 crown"},
		} {
			warden := ann.newWarden(t).holding(c.bag, c.place)
			bought := warden.buy(c.item, 1)
			require.Equal(t, c.refusal, bought.Refusal(), c)
			require.Equal(t, c.after, warden.bag(), c)
			if c.refusal == "" {
				require.Equal(t, c.after, contentsOf(bought.At("/bag")))
			}
		}

		steady := ann.newWarden(t).another(`{"abilities": {"nerve": 3}}`)
		require.Equal(t, "NO_MARKET", steady.buy("litany-page", 1).Refusal())
		for range 5 {
			require.Equal(t, "OUT_OF_STOCK", steady.holding("1 crown", "town").buy("litany-page", 3).Refusal())
		}
		require.Equal(t, "INVALID_AMOUNT", steady.buy("litany-page", 0).Refusal())
		require.Equal(t, "NOT_FOR_SALE", steady.buy("litany-page", 1, testkit.Vars{"seller": "smith"}).Refusal())
		require.Equal(t, "NOT_FOUND", steady.buy("litany-page", 1, testkit.Vars{"seller": "nobody"}).Refusal())
		require.Equal(t, "NOT_FOUND", steady.buy("litany-page", 1, testkit.Vars{"priceLevel": "free"}).Refusal())
		require.Equal(t, "NOT_FOUND", steady.visit("moon").Refusal())
		require.Empty(t, steady.buy("litany-page", 1, testkit.Vars{"seller": "chapel"}).Refusal())
	})
}

func TestSellingStopsAtThePurse(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		ann := withGravewatch(t, s)
		coats := ann.newWarden(t).holding("3 kit/lantern-coat", "hamlet")
		for range 2 {
			coats.sell("lantern-coat", 1).Is("/total/text", `"4 shillings"`)
		}
		require.Equal(t, "LIMIT_REACHED", coats.sell("lantern-coat", 1).Refusal())
		coats.read(coats.run, "Run", `marketDay { number place { key } purse { text } }`).
			Is("/marketDay", `{"number": 1, "place": {"key": "hamlet"}, "purse": {"text": "2 shillings"}}`)
		coats.visit("hamlet")
		require.Equal(t, "12 shilling", contentsOf(coats.sell("lantern-coat", 1).At("/bag")))
		require.Equal(t, "NOT_ENOUGH_ITEMS", coats.sell("lantern-coat", 1).Refusal())

		sold := ann.newWarden(t).holding("1 kit/watch-pistol", "town").sell("watch-pistol", 1)
		require.Equal(t, "1 crown, 2 shilling, 6 penny", contentsOf(sold.At("/bag")))
		sold.Is("/total", `{"text": "1 crowns, 2 shillings, 6 pennies", "worth": 90}`)
		night := ann.newWarden(t, "long_night").holding("1 kit/watch-pistol", "town")
		require.Equal(t, "7 shilling, 6 penny", contentsOf(night.sell("watch-pistol", 1).At("/bag")))
		require.Equal(t, "COIN_REMOVED", night.change("1 penny, 1 crown").Refusal())
		require.Equal(t, "7 shilling, 6 penny", night.bag())

		powder := ann.newWarden(t).holding("3 kit/shot-and-powder", "hamlet")
		require.Equal(t, "CANNOT_SELL", powder.sell("shot-and-powder", 1).Refusal())
		require.Equal(t, "1 penny", contentsOf(powder.sell("shot-and-powder", 3).At("/bag")))
	})
}

func TestTwoSheetsCannotBothBuyTheLastItem(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"rulesets": {"fen": ` + string(rulesettest.Fen(t, "/items/market/sold/0", `{"filter": {"category": "food"}, "limited": 1}`,
			"/items/market/sellers/2/stock", "")) + `}}`)
		first := saver{s.Player("ann")}.newShopper(t, testkit.Vars{"ruleset": "fen"})
		sheets := []shopper{first, first.another(`{}`)}
		for range 5 {
			refusals := make([]string, len(sheets))
			var buying sync.WaitGroup
			for _, sheet := range sheets {
				sheet.holding("1 sun", "town")
			}
			for i, seller := range []string{"baker", "cooper"} {
				buying.Go(func() { refusals[i] = sheets[i].buy("loaf", 1, testkit.Vars{"seller": seller}).Refusal() })
			}
			buying.Wait()
			require.ElementsMatch(t, []string{"", "OUT_OF_STOCK"}, refusals)
		}
		require.Equal(t, 5, s.Scalar(`SELECT sum(amount) FROM holdings WHERE asset LIKE '%/kit/loaf'`))
	})
}

func TestARetryGivesTheSameShelfAndTheSameLoot(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		warden := withGravewatch(t, s).newWarden(t)
		day, loot := warden.visit("city", testkit.Vars{"retryKey": "visit"}), warden.loot("grave_goods", "loot")
		require.NotEmpty(t, warden.bag())
		for range 5 {
			require.Equal(t, day.String(), warden.visit("city", testkit.Vars{"retryKey": "visit"}).String())
			require.Equal(t, loot.String(), warden.loot("grave_goods", "loot").String())
		}
		require.Equal(t, "IDEMPOTENCY_CONFLICT", warden.visit("town", testkit.Vars{"retryKey": "visit"}).Refusal())
		require.Equal(t, "IDEMPOTENCY_CONFLICT", warden.another(`{}`).loot("grave_goods", "loot").Refusal())
		require.Equal(t, "NOT_FOUND", warden.loot("hoard", "other").Refusal())

		warden.change("1 crown")
		bought := warden.buy("grave-spade", 1, testkit.Vars{"retryKey": "buy"})
		require.Equal(t, bought.String(), warden.buy("grave-spade", 1, testkit.Vars{"retryKey": "buy"}).String())
		warden.read(day.Text("/day/id"), "MarketDay", `number`).Is("/number", "1")
		require.NotEqual(t, day.Text("/day/id"), warden.visit("city").Text("/day/id"))
		require.Equal(t, "null", warden.read(day.Text("/day/id"), "MarketDay", `number`).String())
	})
}

func TestRefusalsAreInTheReadersLanguage(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		ann := withGravewatch(t, s, rulesettest.Translation("sv", "pennies", "ören", "You are short of {missing}.", "Det fattas {missing}."))
		s.Publish(`{"snippets": {"own": {"market.not_visited": "Find a town."}},
			"translations": {"sv": {"_meta": {"locale": "sv"}, "strings": {"Find a town.": "Hitta en stad."}}}}`)
		warden := ann.newWarden(t)
		swede := warden.as(ann.WithHeader("Accept-Language", "sv"))
		swede.buy("warming-tonic", 1).Is("/userErrors/0/message", `"Hitta en stad."`)
		warden.holding("1 penny", "hamlet").buy("warming-tonic", 1).Is("/userErrors/0/message", `"You are short of 3 pennies."`)
		swede.buy("warming-tonic", 1).Is("/userErrors/0/message", `"Det fattas 3 ören."`)
		warden.quote(`item: "kit/warming-tonic", locale: "sv"`).Is("", `{"total": {"text": "4 ören", "worth": 4}, "changes": [],
			"refusal": {"code": "INSUFFICIENT_FUNDS", "message": "Det fattas 3 ören."}}`)
	})
}

func TestRefusalsOfASheetOrARunAreInTheReadersLanguage(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		ann := withGravewatch(t, s)
		s.Publish(`{"translations": {"sv": {"_meta": {"locale": "sv"}, "strings": {
			"There is no such sheet.": "Bladet finns inte.", "There is no such run.": "Spelet finns inte.",
			"The sheet is in no run, so it has no bag. Copy it into a run.": "Bladet har ingen väska."}}}}`)
		warden := ann.newWarden(t)
		stranger := warden.as(s.Player("bob").WithHeader("Accept-Language", "sv"))
		stranger.buy("warming-tonic", 1).Is("/userErrors/0/message", `"Bladet finns inte."`)
		stranger.visit("town").Is("/userErrors/0/message", `"Spelet finns inte."`)

		swede := warden.as(ann.WithHeader("Accept-Language", "sv"))
		swede.sheet = warden.copy(testkit.Vars{"sheet": warden.sheet}).Text("/sheet/id")
		swede.buy("warming-tonic", 1).Is("/userErrors/0/message", `"Bladet har ingen väska."`)
		swede.sheet = "not an id"
		swede.buy("warming-tonic", 1).Is("/userErrors/0/message", `"There is no such sheet."`)
	})
}

func TestWaresTakeAsManyStatementsForALargeCatalog(t *testing.T) {
	t.Parallel()
	ofPlay := regexp.MustCompile(`\b(runs|sheets|market_days|holdings|receipts|players|ledger_entries)\b`)
	dbtest.Each(t, func(t *testing.T, database db.Config) {
		var statements atomic.Int64
		database.OnStatement = func(sql string, _ time.Duration) {
			if ofPlay.MatchString(sql) {
				statements.Add(1)
			}
		}
		s := testkit.Start(t, database)
		count := func(items int) int64 {
			entries := slices.Repeat([]string{""}, items)
			for i := range entries {
				entries[i] = fmt.Sprintf(`{"id": "i%d", "label": "Bread", "item": {"category": "food", "sold": {"limited": "2d6"},
					"cost": {"amount": 1, "unit": "bit"}}}`, i)
			}
			s.Publish(`{"rulesets": {"fen": ` + string(rulesettest.Fen(t, "/catalogs/1/entries", "["+strings.Join(entries, ",")+"]",
				"/items/lootTables/0/entries", `[{"filter": {"category": "food"}}]`)) + `}}`)
			buyer := saver{s.Player("ann")}.newShopper(t, testkit.Vars{"ruleset": "fen"})
			before := statements.Load()
			require.Len(t, buyer.visit("town").List("/day/sellers/0/wares/nodes"), min(items, 100))
			day := buyer.read(buyer.run, "Run", `marketDay { sellers { wares(first: 100) { totalCount nodes { stock price { text } } } } }`)
			require.Equal(t, items, day.Int("/marketDay/sellers/0/wares/totalCount"))
			return statements.Load() - before
		}
		few := count(2)
		require.Positive(t, few)
		require.Equal(t, few, count(2000))
	})
}
