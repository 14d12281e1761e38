package economy_test

import (
	"encoding/csv"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func TestFlowsSayWhereTheMoneyWentBeforeAndAfterFolding(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Clock.Set(time.Date(2040, 3, 1, 23, 0, 0, 0, time.UTC))
		s.Publish(store(hourly, gemsAndChests, lamp))
		fund(s, "ann", "100")
		bought := must(s, "shopBuy", vars{"player": "ann", "item": "lamp", "quantity": 2})
		s.Clock.Advance(2 * time.Hour)
		must(s, "tradeReverse", vars{"trade": bought.Text("/trade/key"), "reason": "mistake"})
		must(s, "transactionApply", vars{"source": "market", "steps": []vars{moneyStep("ann", "-10"), moneyStep("bo", "9")}})
		s.Clock.Advance(48 * time.Hour)
		fund(s, "cy", model.MaxMoney.String())
		fund(s, "di", model.MaxMoney.String())

		flows := func(arguments string) testkit.JSON {
			return s.Admin.Query(`{ setting(key: "game") { economyFlows(currency: "vault", `+arguments+`) {
				totalCount pageInfo { endCursor } nodes { day supply sources { cause source created destroyed } } } } }`, nil).
				At("/setting/economyFlows")
		}
		for folded := true; folded; {
			flows("first: 5").Is("/nodes", `[
				{"day": "2040-03-04", "supply": "184467440737095615.14", "sources": [
					{"cause": "GRANT", "source": null, "created": "184467440737095516.14", "destroyed": "0.00"}]},
				{"day": "2040-03-02", "supply": "99.00", "sources": [
					{"cause": "REVERSAL", "source": "store", "created": "39.98", "destroyed": "0.00"},
					{"cause": "TRANSACTION", "source": "market", "created": "9.00", "destroyed": "10.00"}]},
				{"day": "2040-03-01", "supply": "60.02", "sources": [
					{"cause": "GRANT", "source": null, "created": "100.00", "destroyed": "0.00"},
					{"cause": "TRADE", "source": "store", "created": "0.00", "destroyed": "39.98"}]}]`)
			page := flows(`first: 1, after: "` + flows("first: 1").Text("/pageInfo/endCursor") + `"`)
			require.Equal(t, []string{"99.00"}, page.Texts("/nodes", "/supply"))
			page.Is("/totalCount", "3")
			require.Equal(t, []string{"99.00"}, flows(`from: "2040-03-02T12:00:00Z", until: "2040-03-04T00:00:00Z"`).Texts("/nodes", "/supply"))
			var err error
			folded, err = s.History.FoldFlows(t.Context(), 2)
			require.NoError(t, err)
		}
		require.Zero(t, s.Scalar("SELECT count(*) FROM flow_changes"))

		seen := s.Admin.Query(`{ setting(key: "game") { walletCurrencies { key } largestWallets(currency: "vault", first: 3) { player { key } }
			economyFlows(currency: "gems") { totalCount nodes { day } } } }`, nil).At("/setting")
		require.Equal(t, []string{"cy", "di", "ann"}, seen.Texts("/largestWallets", "/player/key"))
		require.Equal(t, []string{"gems", "vault"}, seen.Texts("/walletCurrencies", "/key"))
		seen.Is("/economyFlows", `{"totalCount": 0, "nodes": []}`)
	})
}

// table runs `lorekeep economy`, and returns each row by the names of its columns.
func table(t *testing.T, s *testkit.Server, args ...string) (rows []map[string]string) {
	result := s.Run(append([]string{"economy"}, args...)...)
	require.Zero(t, result.Status, result.Stderr)
	text, marked := strings.CutPrefix(result.Stdout, "\uFEFF")
	require.True(t, marked)
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestHistoryDownloadsAsCSVInWhichTextStaysText(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(hourly, "", lamp))
		must(s, "playerDisplayNameSet", vars{"player": "@ann", "displayName": `=HYPERLINK("x", "é")`})
		must(s, "walletGrant", vars{"player": "@ann", "currency": "vault", "amount": "50", "reason": " +1,\n2"})
		must(s, "factSet", vars{"player": "@ann", "fact": "rank", "value": -2})
		buy(s, "@ann", "lamp", 1)
		for range 6 {
			must(s, "transactionApply", vars{"source": "-drip", "steps": slices.Repeat([]vars{moneyStep("bo", "0.01")}, 100)})
		}

		trades := table(t, s, "trades", "--shop", "store")
		require.Len(t, trades, 1)
		require.Subset(t, trades[0], map[string]string{"player": "'@ann", "player_name": `'=HYPERLINK("x", "é")`, "total": "19.99"})
		ledger := table(t, s, "ledger")
		require.Len(t, ledger, 603, "more than one page")
		require.Equal(t, []string{"' +1,\n2", "-19.99", "6.00"}, []string{ledger[0]["reason"], ledger[1]["change"], ledger[602]["balance"]})
		require.Equal(t, "-2", table(t, s, "ledger", "--kind", "fact", "--player", "@ann")[0]["balance"])
		require.Empty(t, table(t, s, "ledger", "--until", "2001-01-01"))
		flows := table(t, s, "flows")
		require.Len(t, flows, 3)
		require.Subset(t, flows[2], map[string]string{"source": "'-drip", "created": "6.00", "supply_at_day_end": "36.01"})

		require.Contains(t, s.Run("economy", "flows", "--from", "31.1.2030").Stderr, "write a date such as 2030-01-31")
		for _, file := range []string{"trades", "ledger", "flows"} {
			status := func(c testkit.Client, query string) int {
				return c.At("/api/v1/economy/game/"+file+".csv"+query).Send(http.MethodGet, nil).Status
			}
			require.Equal(t, []int{200, 400, 404, 401, 403, 403, 403}, []int{
				status(s.As(model.RoleBackend), ""), status(s.Admin, "?plyer=bo"), status(s.Admin, "?channel=beta"), status(s.Anyone, ""),
				status(s.Player("bo"), ""), status(s.As(model.RoleAuthor), ""), status(s.As(model.RoleOperator, "other"), ""),
			}, file)
		}
	})
}
