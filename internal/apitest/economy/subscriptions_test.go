package economy_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const stockChanged = `subscription { stockChanged(setting: "game", shop: "store") { itemKey stock } }`

func TestStockSubscribersHearOfChangesOnly(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(hourly, "", lamp))
		fund(s, "ann", "100")
		stocks := s.Anyone.Subscribe(stockChanged, nil)
		cycles := s.Anyone.Subscribe(`subscription { shopChanged(setting: "game", shop: "store") { cycle itemKeys } }`, nil)
		stocks.Next().Is("/stockChanged", `{"itemKey": "lamp", "stock": 10}`)
		cycles.Next().Is("/shopChanged/cycle", "1")

		require.Equal(t, "INSUFFICIENT_FUNDS", buy(s, "ann", "lamp", 9))
		buy(s, "ann", "lamp", 2)
		stocks.Next().Is("/stockChanged", `{"itemKey": "lamp", "stock": 8}`)
		s.Publish(store(hourly, "", lamp, rope))
		stocks.Next().Is("/stockChanged", `{"itemKey": "rope", "stock": 100}`)
		cycles.Next().Is("/shopChanged", `{"cycle": 1, "itemKeys": ["lamp", "rope"]}`)

		s.Clock.Advance(time.Hour)
		require.NoError(t, s.Trading.ApplyDue(t.Context()))
		stocks.Next().Is("/stockChanged", `{"itemKey": "lamp", "stock": 10}`)
		cycles.Next().Is("/shopChanged/cycle", "2")

		unknown, _ := s.Anyone.Subscribe(`subscription { stockChanged(setting: "game", shop: "none") { stock } }`, nil).Receive()
		require.Equal(t, "BAD_USER_INPUT", unknown.Code())
	})
}

func TestSubscribersHearWhenAPlannedPromotionStartsAndEnds(t *testing.T) {
	testkit.Each(t, func(_ *testing.T, s *testkit.Server) {
		s.Publish(store("", "", rope, lamp))
		const step = 20 * time.Millisecond
		must(s, "shopPromotionStart", vars{"key": "sale", "discountPercent": "50", "items": []string{"lamp"}, "reason": "fair",
			"startsAt": s.Clock.Now().Add(step), "endsAt": s.Clock.Now().Add(2 * step)})
		items := s.Anyone.Subscribe(`subscription { stockChanged(setting: "game", shop: "store") { itemKey promotionKeys } }`, nil)
		shops := s.Anyone.Subscribe(`subscription { shopChanged(setting: "game", shop: "store") { activePromotionKeys } }`, nil)
		items.Next().Is("/stockChanged", `{"itemKey": "rope", "promotionKeys": []}`)
		for _, keys := range []string{`[]`, `["sale"]`, `[]`} {
			items.Next().Is("/stockChanged", `{"itemKey": "lamp", "promotionKeys": `+keys+`}`)
			shops.Next().Is("/shopChanged/activePromotionKeys", keys)
			s.Clock.Advance(step)
		}
	})
}

func TestAPlayerFollowsTheirOwnHoldings(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", "", lamp))
		give(s, "ann", "lamp", 1)
		ann := s.Player("ann")
		wallets := ann.Subscribe(`subscription { walletChanged(setting: "game") { balance } }`, nil)
		inventory := ann.Subscribe(`subscription { inventoryChanged(setting: "game") { item { key } quantity } }`, nil)
		wallets.Next().Is("/walletChanged/balance", `"0.00"`)
		inventory.Next().Is("/inventoryChanged", `{"item": {"key": "lamp"}, "quantity": 1}`)

		fund(s, "bob", "5")
		sell(s, "ann", "lamp", 1)
		wallets.Next().Is("/walletChanged/balance", `"7.35"`)
		inventory.Next().Is("/inventoryChanged", `{"item": {"key": "lamp"}, "quantity": 0}`)

		others, _ := ann.Subscribe(`subscription { walletChanged(setting: "game", player: "bob") { balance } }`, nil).Receive()
		require.Equal(t, "FORBIDDEN", others.Code())
	})
}

func TestAFeedThatNobodyReadsDelaysNoTradeAndMissesNone(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", "", rope))
		fund(s, "ann", "100000")
		buy(s, "ann", "rope", 1)
		// Straight from the service, whose channel has no buffer to hide a stalled reader.
		feed, err := s.Trading.WatchTrades(access.AsServer(t.Context()), model.World{Setting: "game", Channel: "live"}, "")
		require.NoError(t, err)
		overHTTP := s.As(model.RoleOperator).Subscribe(`subscription { tradeMade(setting: "game", shop: "store") { number player { key } } }`,
			nil)

		race(t, 30, func(int) string { return buy(s, "ann", "rope", 1) })
		require.Equal(t, 69, stock(s, "", "rope"))
		for number := 2; number <= 31; number++ {
			require.EqualValues(t, number, (<-feed).Number)
			require.Equal(t, number, overHTTP.Next().Int("/tradeMade/number"))
		}
	})
}

func TestChangesReachAnotherServer(t *testing.T) {
	t.Parallel()
	dbtest.EachShared(t, func(t *testing.T, database db.Config) {
		s := testkit.Start(t, database)
		s.Publish(store(hourly, "", lamp))
		fund(s, "ann", "100")
		peer := s.Peer()
		stocks := peer.Anyone.Subscribe(stockChanged, nil)
		stocks.Next().Is("/stockChanged/stock", "10")
		buy(s, "ann", "lamp", 2)
		stocks.Next().Is("/stockChanged/stock", "8")

		s.Clock.Advance(time.Hour)
		servers := []*testkit.Server{s, peer}
		require.Equal(t, map[string]int{"<nil>": 8},
			race(t, 8, func(i int) string { return fmt.Sprint(servers[i%2].Trading.ApplyDue(t.Context())) }))
		stocks.Next().Is("/stockChanged/stock", "10")
		require.Equal(t, 2, s.Scalar("SELECT cycle FROM shop_states"), "the reset is stored, once")
	})
}
