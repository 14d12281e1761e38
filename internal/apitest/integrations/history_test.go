package integrations

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// everyPage reads a connection of the setting two entries at a time, and checks its count.
func everyPage(t *testing.T, c testkit.Client, field, selection string, filter testkit.Vars) []string {
	t.Helper()
	entries, vars := []string{}, testkit.Vars{"filter": filter}
	for {
		page := c.Query(`query($filter: TradeFilter, $after: String) { setting(key: "game") {
			page: `+field+`(filter: $filter, first: 2, after: $after) { totalCount nodes { `+selection+` } pageInfo { hasNextPage endCursor } }
		} }`, vars).At("/setting/page")
		for _, node := range page.List("/nodes") {
			var values []string
			for name := range strings.FieldsSeq(selection) {
				values = append(values, node.Text("/"+name))
			}
			entries = append(entries, strings.Join(values, " "))
		}
		vars["after"] = page.Text("/pageInfo/endCursor")
		if page.Text("/pageInfo/hasNextPage") == "false" {
			require.Len(t, entries, page.Int("/totalCount"), "%v", filter)
			return entries
		}
	}
}

func TestHistoryIsFilteredPagedAndTotalled(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first := s.Publish(walletShops)
		fund(s, "ada", "1000")
		fund(s, "bo", "1000")
		buy(s, "ada", testkit.Vars{"quantity": 1}) // 7 January, at noon
		mistake := buy(s, "bo", testkit.Vars{"quantity": 2}).Text("/trade/key")
		s.Clock.Advance(12 * time.Hour)
		buy(s, "ada", testkit.Vars{"quantity": 7}) // 8 January, at midnight
		s.Publish(strings.Replace(walletShops, `"fixedBuyPrice": 10`, `"fixedBuyPrice": 11`, 1))
		s.Clock.Advance(time.Hour)
		buy(s, "ada", testkit.Vars{"quantity": 4})
		sell(s, "ada", testkit.Vars{"quantity": 5})
		reverse(s, mistake)
		s.Clock.Advance(30 * time.Hour)
		buy(s, "bo", testkit.Vars{"shop": "inn", "quantity": 6}) // 9 January, at 07:00
		buy(s, "ada", testkit.Vars{"item": "lamp", "quantity": 3})
		s.Restart()

		for want, filter := range map[string]testkit.Vars{
			"3 6 5 4 7 2 1": nil,
			"6 2":           {"player": "bo"},
			"6":             {"shop": "inn"},
			"3":             {"item": "lamp"},
			"7 2 1":         {"revision": first},
			"3 6 5 4 7":     {"from": "2030-01-08T00:00:00Z"},
			"2 1":           {"until": "2030-01-08T00:00:00Z"},
			"5 4 7 2 1":     {"from": "2030-01-07T09:00:00-03:00", "until": "2030-01-09T07:00:00Z"},
			"5 4":           {"from": "2030-01-08T00:30:00Z", "until": "2030-01-08T02:00:00Z"},
			"5 4 7":         {"player": "ada", "shop": "forge", "item": "rope", "from": "2030-01-07T13:00:00Z"},
			"":              {"from": "2030-01-09T00:00:00Z", "until": "2030-01-07T00:00:00Z"},
		} {
			require.Equal(t, strings.Fields(want), everyPage(t, s.Admin, "trades", "quantity", filter), "%v", filter)
		}

		const columns = "day itemKey currencyKey tradeCount reversedCount unitsBought moneyIn averageBuyPrice unitsSold moneyOut averageSellPrice"
		totals := []string{
			"2030-01-09 lamp null 1 0 3 0.00 null 0 0.00 null",
			"2030-01-09 ale vault 1 0 6 12.00 2.00 0 0.00 null",
			"2030-01-08 rope vault 3 0 11 114.00 10.36 5 20.00 4.00",
			"2030-01-07 rope vault 2 1 1 10.00 10.00 0 0.00 null",
		}
		require.Equal(t, totals, everyPage(t, s.Admin, "tradeTotals", columns, nil))
		require.Equal(t, totals[2:3],
			everyPage(t, s.Admin, "tradeTotals", columns, testkit.Vars{"from": "2030-01-08T10:00:00Z", "until": "2030-01-08T11:00:00Z"}))
		require.Equal(t, []string{totals[1], "2030-01-07 rope vault 1 1 0 0.00 null 0 0.00 null"},
			everyPage(t, s.Admin, "tradeTotals", columns, testkit.Vars{"player": "bo"}))

		bo := s.Player("bo")
		require.Equal(t, []string{"6", "2"}, everyPage(t, bo, "trades", "quantity", nil))
		require.Equal(t, "FORBIDDEN", bo.Do(`{ setting(key: "game") { trades(filter: {player: "ada"}) { totalCount } } }`, nil).Code())
		require.Equal(t, "FORBIDDEN", s.As(model.RoleOperator, "other").Do(`{ setting(key: "game") { trades { totalCount } } }`, nil).Code())
		bo.Query(`{ setting(key: "game") { player { ledger(kind: WALLET, first: 3) {
			totalCount nodes { cause change balance reason } } } } }`, nil).
			Is("/setting/player/ledger", `{"totalCount": 4, "nodes": [
				{"cause": "TRADE", "change": "-12.00", "balance": "988.00", "reason": ""},
				{"cause": "REVERSAL", "change": "20.00", "balance": "1000.00", "reason": "a mistake"},
				{"cause": "TRADE", "change": "-20.00", "balance": "980.00", "reason": ""}]}`)
		require.Equal(t, 2,
			bo.Query(testkit.Operation(t, "shops", "Purse"), testkit.Vars{"setting": "game"}).Int("/setting/player/trades/totalCount"))
	})
}

func TestTotalsThatOverflowFailNoTrade(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const shops = `{"items": {"rope": {}},
			"shop-definitions": {"forge": {"items": [{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 60000000000}]}}}`
		s.Publish(shops)
		for _, player := range []string{"ada", "bo", "next release"} {
			if player == "next release" {
				s.Publish(strings.Replace(shops, `"forge": {`, `"forge": {"title": "New",`, 1))
			}
			fund(s, player, model.MaxMoney.String())
			require.Empty(t, buy(s, player, testkit.Vars{"quantity": 1_000_000}).Refusal())
		}
		require.Equal(t, []string{"3000000 " + model.MaxMoney.String()}, everyPage(t, s.Admin, "tradeTotals", "unitsBought moneyIn", nil))
		requireBalanced(t, s)
	})
}

func requireBalanced(t *testing.T, s *testkit.Server) {
	t.Helper()
	result := s.Run("verify")
	require.Zero(t, result.Status, "%s%s", result.Stdout, result.Stderr)
}

func TestVerifyFindsWhatTheLedgerDoesNotExplain(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(walletShops)
		s.PublishFolder("staging", testkit.Package(t, walletShops))
		fund(s, "ada", "100")
		buy(s, "ada", testkit.Vars{"quantity": 2})
		require.Equal(t, "game on live: holdings 2, ledger entries 3, differences 0\ngame on staging: holdings 0, ledger entries 0, "+
			"differences 0\n", s.Run("verify").Stdout)

		// A changed balance, a holding without entries, and entries without a holding.
		world := model.World{Setting: testkit.Setting, Channel: model.LiveChannel}
		wallet, lamp := model.WalletAsset("vault"), model.ItemAsset("lamp")
		require.NoError(t, s.Database.Write(t.Context(), func(tx *db.Session) error {
			forged := map[string]*shop.Customer{"ada": {Holdings: model.Holdings{wallet: 8001, lamp: 1}}}
			tx.Holdings().Save(world, forged, []db.PlayerAsset{{Player: "ada", Asset: wallet}, {Player: "ada", Asset: lamp}})
			tx.Trades().Post([]model.LedgerEntry{{Key: "x", World: world, Player: "bo", Posting: model.Posting{Asset: wallet, Delta: -5}}})
			return nil
		}))
		result := s.Run("verify", "--channel", "live", "--json")
		require.Equal(t, 1, result.Status)
		testkit.ParseJSON(t, result.Stdout).Is("/0/differences", `[
			{"player": "ada", "kind": "ITEM", "asset": "lamp", "stored": "1", "computed": "0"},
			{"player": "ada", "kind": "WALLET", "asset": "vault", "stored": "80.01", "computed": "80.00"},
			{"player": "bo", "kind": "WALLET", "asset": "vault", "stored": "0.00", "computed": "-0.05"}]`)
		require.Contains(t, s.Run("verify").Stdout, "ada     WALLET  vault  80.01   80.00")
		require.Contains(t, s.Run("verify", "--setting", "gaem").Stderr, "nothing was verified")
		s.As(model.RoleOperator, "other").Query(`{ verify { balanced } }`, nil).Is("/verify", `[]`)
	})
}
