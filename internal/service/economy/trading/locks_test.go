package trading_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// general returns a shop with a stock of lamps that players share, and ropes without end.
func general(ropeFields string) string {
	return `{"items": {"lamp": {}, "rope": {}}, "shop-definitions": {"0": {"items": [
		{"item": "lamp", "dynamicPricing": {"price": 10, "max": 13, "stockMax": 3, "step": 0}},
		{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 1` + ropeFields + `}]}}}`
}

func ropes(player model.Player, quantity int, key string) trading.Order {
	order := lamps(player, "0", quantity, key)
	order.Item = "rope"
	return order
}

func TestATradeThatSharesNothingWaitsOnlyForItsOwnPlayer(t *testing.T) {
	database := dbtest.Postgres(t)
	s, ctx := testkit.Start(t, database), access.AsServer(t.Context())
	s.Publish(general(""))
	ann, bob, cy := funded(t, s, "ann"), funded(t, s, "bob"), funded(t, s, "cy")

	// Another server is in the middle of selling ann a lamp, and stays there until the function returns.
	var waiting sync.WaitGroup
	require.NoError(t, dbtest.Open(t, database).Write(ctx, func(other *db.Session) error {
		other.Releases().LockWorld(ann.World, false)
		other.Shops().Lock(ann.World, []string{"0"}, false)
		locked := other.Players().Lock(ann.World, ann.Key)
		other.Counters().LockShared(ann.World, []db.ShopCounterKey{{Shop: "0", CounterKey: shop.CounterKey{Item: "lamp"}}})
		_, err := locked.Get()
		require.NoError(t, err)

		for _, order := range []trading.Order{ropes(ann, 1, "a"), lamps(bob, "0", 1, "b")} {
			waiting.Go(func() {
				_, err := s.Trading.Trade(ctx, order)
				assert.NoError(t, err)
			})
		}
		for i := range int64(5) {
			outcome, err := s.Trading.Trade(ctx, ropes(cy, 1, fmt.Sprint(i)))
			require.NoError(t, err)
			require.Equal(t, i+1, outcome.Trade.Number)
		}
		funded(t, s, "di")
		require.Zero(t, s.Scalar("SELECT count(*) FROM trades WHERE player <> 'cy'"))
		return nil
	}))
	waiting.Wait()
	require.Equal(t, 7, s.Scalar("SELECT max(number) FROM trades"))
}

func TestTradesThatShareNothingAreAllNumberedAndCounted(t *testing.T) {
	database := dbtest.Postgres(t)
	servers, ctx := []*testkit.Server{testkit.Start(t, database), testkit.Start(t, database)}, access.AsServer(t.Context())
	s := servers[0]
	s.Publish(general(""))
	var players []model.Player
	for i := range 12 {
		players = append(players, funded(t, s, fmt.Sprint("player-", i)))
	}
	const each = 5
	numbers := make([]int64, len(players)*len(servers)*each)
	var buyers sync.WaitGroup
	for buyer := range len(players) * len(servers) {
		buyers.Go(func() {
			for i := buyer * each; i < (buyer+1)*each; i++ {
				outcome, err := servers[buyer%2].Trading.Trade(ctx, ropes(players[buyer/2], 1, fmt.Sprint(i)))
				if assert.NoError(t, err) {
					numbers[i] = outcome.Trade.Number
				}
			}
		})
	}
	buyers.Wait()
	var want []int64
	for i := range numbers {
		want = append(want, int64(i+1))
	}
	require.ElementsMatch(t, want, numbers)

	again, err := servers[1].Trading.Trade(ctx, ropes(players[0], 1, "0"))
	require.NoError(t, err)
	require.True(t, again.Replayed)
	require.Equal(t, numbers[0], again.Trade.Number)

	s.Publish(general(fmt.Sprintf(`, "globalLimit": %d`, len(numbers)+1)))
	require.Equal(t, []string{"LIMIT_REACHED", "#121 for 1.00"},
		together(t, servers[1], ropes(players[0], 2, "more"), ropes(players[0], 1, "last")))
}
