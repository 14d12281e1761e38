package shop_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
)

func TestTheSharedCountersInvolvedAreExactlyThoseThatCanChangeATrade(t *testing.T) {
	for _, item := range []string{productF, productD, productF + `, "globalLimit": 50`, productD + `, "playerLimit": 50`} {
		for _, fields := range []string{"", `"perPlayer": true`, `"globalBuyLimit": 50`, `"globalSellLimit": 50`, `"globalPlayerLimit": 50`} {
			for _, key := range []shop.CounterKey{{}, {Item: "rope"}} {
				fresh, used := enter(t, item, fields, "").holding("rope", 1), enter(t, item, fields, "").holding("rope", 1)
				used.Counters[key] = shop.Counter{Cycle: used.State.Cycle, Bought: 60, Sold: 60, Depleted: 60, Reserved: 5, PendingSales: 5}
				differs := fresh.buy(1) != used.buy(1) || fresh.sell(1) != used.sell(1)
				require.Equal(t, differs, slices.Contains(used.Shop.SharedCountersInvolved(used.rope), key), "%v of {%s} in {%s}", key, item, fields)
			}
		}
	}
}

func TestACountersChangeLeavesOutWhatAnEarlierCycleCounted(t *testing.T) {
	now := shop.Counter{Cycle: 2, Bought: 5, Depleted: 1, Trades: 9}
	require.Equal(t, shop.Counter{Cycle: 2, Bought: 2, Depleted: -2, Trades: 2},
		now.Since(shop.Counter{Cycle: 2, Bought: 3, Depleted: 3, Trades: 7}))
	require.Equal(t, shop.Counter{Cycle: 2, Bought: 5, Depleted: 1, Trades: 2},
		now.Since(shop.Counter{Cycle: 1, Bought: 3, Depleted: 3, Trades: 7}))
}
