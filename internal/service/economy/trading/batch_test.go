package trading_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// stalls publishes shops "0", "1" and so on, each with three lamps at 10, 11 and 12.
func stalls(s *testkit.Server, count int) {
	var shops []string
	for i := range count {
		shops = append(shops,
			fmt.Sprintf(`"%d": {"items": [{"item": "lamp", "dynamicPricing": {"price": 10, "max": 13, "stockMax": 3, "step": 0}}]}`, i))
	}
	s.Publish(`{"items": {"lamp": {}}, "shop-definitions": {` + strings.Join(shops, ",") + `}}`)
}

func funded(t *testing.T, s *testkit.Server, key string) model.Player {
	player := model.Player{World: model.World{Setting: testkit.Setting, Channel: model.LiveChannel}, Key: key}
	_, err := s.Ledger.Adjust(access.AsServer(t.Context()), ledger.Adjustment{
		Player: player, Asset: model.WalletAsset("vault"), Cause: model.CauseGrant, Amount: 1000_00, IdempotencyKey: new("funds"),
	})
	require.NoError(t, err)
	return player
}

func lamps(player model.Player, shopKey string, quantity int, key string) trading.Order {
	return trading.Order{Player: player, Shop: shopKey, Item: "lamp", Side: model.Buy, Measure: shop.Exactly, Quantity: quantity,
		IdempotencyKey: key}
}

func together(t *testing.T, s *testkit.Server, orders ...trading.Order) (results []string) {
	outcomes, errs := s.Trading.TradeTogether(access.AsServer(t.Context()), orders...)
	for i, err := range errs {
		if refusal, refused := errors.AsType[model.UserError](err); refused {
			results = append(results, refusal.Reason().Code)
		} else if err != nil {
			results = append(results, string(model.CodeOf(err)))
		} else {
			results = append(results, fmt.Sprintf("#%d for %s", outcomes[i].Trade.Number, outcomes[i].Trade.Total))
		}
	}
	return results
}

func TestARefusalOrAReplayInABatchAffectsOnlyItself(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		stalls(s, 1)
		ann, bob := funded(t, s, "ann"), funded(t, s, "bob")
		require.Equal(t,
			[]string{"#1 for 10.00", "OUT_OF_STOCK", "#1 for 10.00", "IDEMPOTENCY_CONFLICT", "NOT_FOUND", "#2 for 23.00", "OUT_OF_STOCK"},
			together(t, s, lamps(ann, "0", 1, "a"), lamps(bob, "0", 3, "b"), lamps(ann, "0", 1, "a"), lamps(ann, "0", 2, "a"),
				lamps(bob, "none", 1, "c"), lamps(bob, "0", 2, "b"), lamps(ann, "0", 1, "d")))
		require.Equal(t, 2, s.Scalar("SELECT count(*) FROM trades"))
		require.Equal(t, 2000_00-33_00, s.Scalar("SELECT sum(amount) FROM holdings WHERE kind = 'WALLET'"))
	})
}

func TestAFailedCommitAcknowledgesNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		stalls(s, 1)
		ann, bob := funded(t, s, "ann"), funded(t, s, "bob")
		// A recorder runs last, when everything else has been written.
		failure := model.Errorf(model.Unavailable, "down")
		s.Trading.OnTrades(func(_ context.Context, _ *db.Session, _ *content.Snapshot, trades []*model.Trade) error {
			if slices.ContainsFunc(trades, func(trade *model.Trade) bool { return trade.Player == "bob" }) {
				return failure
			}
			return nil
		})
		orders := []trading.Order{lamps(bob, "0", 1, "b"), lamps(ann, "0", 1, "a")}
		require.Equal(t, []string{"UNAVAILABLE", "UNAVAILABLE"}, together(t, s, orders...))
		require.Zero(t, s.Scalar("SELECT (SELECT count(*) FROM trades) + (SELECT count(*) FROM shop_counters)"))

		failure = errors.New("a fault in one trade")
		require.Equal(t, []string{"INTERNAL", "#1 for 10.00"}, together(t, s, orders...))
	})
}

func TestABatchTakesTheSameStatementsForOneTradeOrFiftyShops(t *testing.T) {
	tables := regexp.MustCompile(
		`\b(shop_states|shop_counters|player_counters|holdings|players|trades|ledger_entries|receipts|audit_entries)\b`)
	dbtest.Each(t, func(t *testing.T, database db.Config) {
		statements := dbtest.CountStatements(t, &database, func(sql string) bool {
			return tables.MatchString(sql) && !strings.Contains(sql, "check_at <=")
		})
		s := testkit.Start(t, database)
		stalls(s, 50)
		players := []model.Player{funded(t, s, "ann"), funded(t, s, "bob"), funded(t, s, "cy")}
		var counts []int64
		for _, size := range []int{1, 50} {
			var orders []trading.Order
			for i := range size {
				orders = append(orders, lamps(players[i%3], fmt.Sprint(i), 1, fmt.Sprint(size, " ", i)))
			}
			statements.Store(0)
			together(t, s, orders...)
			counts = append(counts, statements.Load())
		}
		require.Equal(t, counts[0], counts[1])
		require.LessOrEqual(t, counts[0], int64(18), "up to three locks, seven reads and eight writes")
		require.Equal(t, 51, s.Scalar("SELECT count(*) FROM trades"))
	})
}

func TestARefusedNewcomerLeavesNoTrace(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"items": {"lamp": {}}, "shop-promotions": {"gift": {"targetShop": "free", "discountPercent": 100}}, "shop-definitions": {
			"0": {"items": [{"item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 10}]},
			"free": {"items": [{"item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 10}]}}}`)
		known := funded(t, s, "known")
		poor, lucky := model.Player{World: known.World, Key: "poor"}, model.Player{World: known.World, Key: "lucky"}
		require.Equal(t, []string{"INSUFFICIENT_FUNDS", "INSUFFICIENT_FUNDS", "INSUFFICIENT_FUNDS", "#1 for 0.00"},
			together(t, s, lamps(poor, "0", 1, "a"), lamps(known, "0", 101, "a"), lamps(lucky, "0", 1, "a"), lamps(lucky, "free", 1, "b")))
		players := s.Admin.Query(`{ setting(key: "game") { players { nodes { key } } } }`, nil)
		require.Equal(t, []string{"known", "lucky"}, players.Texts("/setting/players/nodes", "/key"))
	})
}
