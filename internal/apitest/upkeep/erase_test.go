package upkeep

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// naming returns, by table, the rows that contain a text.
func naming(t *testing.T, database db.Config, text string) map[string][]string {
	found := map[string][]string{}
	for table, rows := range dbtest.Dump(t, database) {
		rows = slices.DeleteFunc(rows, func(row string) bool { return !strings.Contains(row, text) })
		if len(rows) > 0 {
			found[table] = rows
		}
	}
	return found
}

// requireSupplyOfPoints checks that what was created, less what was destroyed, is what the wallets hold.
func requireSupplyOfPoints(t *testing.T, s *testkit.Server) {
	flows := s.Admin.Query(testkit.Operation(t, "transactions", "Flows"), testkit.Vars{"setting": "game", "currency": "points"})
	held := model.Money(s.Scalar("SELECT sum(amount) FROM holdings WHERE channel = 'live' AND kind = 'WALLET' AND asset = 'points'"))
	require.Equal(t, held.String(), flows.Text("/setting/economyFlows/nodes/0/supply"))
	var net model.Money
	for _, flow := range flows.List("/setting/economyFlows/nodes/0/sources") {
		created, _ := model.ParseMoney(flow.Text("/created"))
		destroyed, _ := model.ParseMoney(flow.Text("/destroyed"))
		net += created - destroyed
	}
	require.Equal(t, held, net)
	require.Contains(t, flows.String(), `"cause":"TRADE","source":"store"`)
}

const verification = `{ verify(channel: "live") { balanced holdingCount ledgerEntryCount } }`

const books = `{
	setting(key: "game") {
		shops { nodes { item(key: "rope") { state { stock listBuyPrice } } } }
		trades { nodes { key number total status } }
		economyFlows(currency: "points") { nodes { supply sources { cause source created destroyed } } }
		tradeTotals { nodes { tradeCount moneyIn moneyOut } }
	}
}`

func TestErasureLeavesNoTraceAndKeepsTheTotals(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database db.Config) {
		s := populated(t, database)
		change(s, "walletGrant", "", as(ada, "test", testkit.Vars{"channel": "staging", "currency": "points", "amount": "1"}))
		orphan := &model.WebhookDelivery{
			WebhookSequence: 99, Player: ada, Payload: "{}", Status: model.WebhookDeliveryStatusFailed, CreatedAt: s.Clock.Now(),
		}
		require.NoError(t, s.Database.Write(t.Context(), func(tx *db.Session) error {
			tx.Deliveries().Add([]*model.WebhookDelivery{orphan})
			return nil
		}))
		require.Len(t, naming(t, database, secret), 16, "every table with a player but pending_trades")
		before, others := s.Admin.Query(books, nil).String(), naming(t, database, "bob")
		s.Admin.Query(verification, nil).Is("/verify", `[{"balanced": true, "holdingCount": 9, "ledgerEntryCount": 22}]`)

		fails(t, s.Run("player", "erase", ada), 2, "add --yes")
		fails(t, s.Run("player", "erase", "bob", "--yes"), 1, "TRADE_PENDING")
		fails(t, s.Run("player", "erase", ada, "--yes", "--channel", "beta"), 1, "NOT_FOUND")
		succeeds(t, s.Run("player", "erase", ada, "--yes", "--channel", "live"))
		require.Len(t, naming(t, database, secret)["holdings"], 1, "staging is another world")
		succeeds(t, s.Run("player", "erase", ada, "--yes"))

		require.Empty(t, naming(t, database, secret))
		require.Equal(t, others, naming(t, database, "bob"))
		require.Equal(t, before, s.Admin.Query(books, nil).String())
		// Only the player's bag is gone, with its two holdings and three entries.
		s.Admin.Query(verification, nil).Is("/verify", `[{"balanced": true, "holdingCount": 7, "ledgerEntryCount": 19}]`)
		require.Len(t, naming(t, database, "erased-")["webhook_deliveries"], 2, "what has not arrived is still sent")
		succeeds(t, s.Run("verify"))
		change(s, "playerErase", "recordCount", testkit.Vars{"setting": "game", "player": ada}).Is("/recordCount", "0")

		history := s.Admin.Query(`{ setting(key: "game") { trades { nodes { key side playerKey } } } }`, nil)
		for _, trade := range history.List("/setting/trades/nodes") {
			if trade.Text("/side") == "SELL" && strings.HasPrefix(trade.Text("/playerKey"), "erased-") {
				change(s, "tradeReverse", "", testkit.Vars{"setting": "game", "trade": trade.Text("/key"), "reason": "fraud", "idempotencyKey": "late"})
			}
		}
		gift := s.Admin.Query(`{ setting(key: "game") { transactions { nodes { key } } } }`, nil).Text("/setting/transactions/nodes/0/key")
		change(s, "transactionReverse", "", testkit.Vars{"setting": "game", "transaction": gift, "reason": "fraud", "idempotencyKey": "late"})
		requireSupplyOfPoints(t, s)
		require.Equal(t, 2, s.Scalar("SELECT count(*) FROM trades WHERE status = 'REVERSED'"))
		change(s, "walletGrant", "wallet { balance }", as(ada, "back", testkit.Vars{"currency": "points", "amount": "2"})).
			Is("/wallet/balance", `"2.00"`)
		succeeds(t, s.Run("verify"))
	})
}

func TestOnlyTheGamesOwnBackendErasesAndOnlyAnAdminPrunes(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(game(1))
		erase := func(c testkit.Client) string {
			return c.Do(mutation("playerErase", ""), testkit.Vars{"input": testkit.Vars{"setting": "game", "player": "bob"}}).Code()
		}
		prune := func(c testkit.Client) string {
			return c.Do(mutation("storagePrune", ""), testkit.Vars{"input": testkit.Vars{"setting": "game"}}).Code()
		}
		backend := s.As(model.RoleBackend, "game")
		require.Empty(t, erase(backend))
		require.Equal(t, "FORBIDDEN", prune(backend))
		for _, outsider := range []testkit.Client{s.Player("bob"), s.As(model.RoleOperator), s.As(model.RoleAdmin, "other")} {
			require.Equal(t, []string{"FORBIDDEN", "FORBIDDEN"}, []string{erase(outsider), prune(outsider)})
		}
	})
}

func TestErasureAmidThePlayersOwnTradesKeepsTheLedgerBalanced(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(game(1))
		var clients sync.WaitGroup
		var bought atomic.Int64
		for client := range 3 {
			clients.Go(func() {
				for round := range 3 {
					retryKey := fmt.Sprint(client, round)
					change(s, "walletGrant", "", as(ada, "grant "+retryKey, testkit.Vars{"currency": "points", "amount": "30"}))
					if try(s, "shopBuy", as(ada, "buy "+retryKey, testkit.Vars{"shop": "store", "item": "rope", "quantity": 1})).Refusal() == "" {
						bought.Add(1)
					}
					change(s, "playerErase", "", testkit.Vars{"setting": "game", "player": ada})
				}
			})
		}
		clients.Wait()
		succeeds(t, s.Run("verify"))
		require.EqualValues(t, bought.Load(),
			s.Scalar("SELECT coalesce(sum(amount), 0) FROM holdings WHERE asset = 'rope' AND player LIKE 'erased-%'"))
		require.Equal(t, 9*30_00,
			s.Scalar("SELECT (SELECT sum(amount) FROM holdings WHERE asset = 'points') + (SELECT coalesce(sum(total), 0) FROM trades)"))
		s.Admin.Query(`{ setting(key: "game") { shop(key: "store") { item(key: "rope") { state { stock } } } } }`, nil).
			Is("/setting/shop/item/state/stock", fmt.Sprint(10-bought.Load()))
	})
}
