package trading

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// orderOf returns a player's order, which depends on the shared stocks that are named.
func orderOf(player string, stocks ...string) *queuedOrder {
	order := &queuedOrder{Order: Order{Player: model.Player{Key: player}}}
	for _, item := range stocks {
		order.dependencies.sharedCounters = append(order.dependencies.sharedCounters, db.ShopCounterKey{CounterKey: shop.CounterKey{Item: item}})
	}
	return order
}

func playersOf(batch []*queuedOrder) (players []string) {
	for _, order := range batch {
		players = append(players, order.Player.Key)
	}
	return players
}

func TestBatchesThatDoNotOverlapRunSideBySide(t *testing.T) {
	w := newWorldQueue(4)
	w.push(orderOf("ann", "lamp"), orderOf("bob"), orderOf("cy", "lamp"))
	lamps := w.take()
	require.Equal(t, []string{"ann", "cy"}, playersOf(lamps))
	require.Equal(t, []string{"bob"}, playersOf(w.take()), "an order that shares nothing joins no batch that may wait")

	w.push(orderOf("di", "lamp"), orderOf("ann"), orderOf("ed", "rope"))
	require.Equal(t, []string{"ed"}, playersOf(w.take()))
	require.Nil(t, w.take(), "the stock of lamps and the player ann are in use")

	w.finish(lamps)
	require.Equal(t, []string{"di"}, playersOf(w.take()))
	require.Equal(t, []string{"ann"}, playersOf(w.take()))
}

func TestOrdersThatWaitForTheirPlayersHoldUpNoOthers(t *testing.T) {
	w := newWorldQueue(3)
	waiting := func(player string) *queuedOrder {
		order := orderOf(player, "lamp")
		order.skips = maxSkips
		return order
	}
	w.push(waiting("ann"), orderOf("bob", "lamp"), waiting("cy"), orderOf("di"))
	require.Equal(t, []string{"ann"}, playersOf(w.take()))
	require.Equal(t, []string{"bob"}, playersOf(w.take()))
	require.Equal(t, []string{"di"}, playersOf(w.take()), "the last place is kept for orders that wait for nothing")
	require.Nil(t, w.take())
}

func TestBusyPlayersLeaveAPlaceForSharedStock(t *testing.T) {
	w := newWorldQueue(4)
	for _, player := range []string{"ann", "bob", "cy"} {
		order := orderOf(player)
		order.skips = maxSkips
		w.push(order)
	}
	w.push(orderOf("di", "lamp"))
	first := w.take()
	require.Equal(t, []string{"bob"}, playersOf(w.take()))
	lamps := w.take()
	require.Equal(t, []string{"di"}, playersOf(lamps))
	w.finish(lamps)
	require.Nil(t, w.take())
	w.finish(first)
	require.Equal(t, []string{"cy"}, playersOf(w.take()))
}

func TestAnOrderIsServedThoughItsPlayerAndItsStockAreInSteadyUse(t *testing.T) {
	w := newWorldQueue(4)
	w.push(orderOf("bob", "lamp"), orderOf("ann"))
	lamps, anns := w.take(), w.take()
	annsLamp := orderOf("ann", "lamp")
	w.push(annsLamp, orderOf("ann"), orderOf("cy", "lamp"))
	w.finish(anns)
	require.Nil(t, w.take(), "ann's later order would keep her in use when the lamps are free")
	w.finish(lamps)
	require.Contains(t, w.take(), annsLamp)
}

func TestTheFeedKeepsEachShopsTradesInTheOrderOfTheirNumbers(t *testing.T) {
	first, second := &model.Trade{Shop: "a", Number: 1, Key: "3"}, &model.Trade{Shop: "a", Number: 2, Key: "1"}
	other := &model.Trade{Shop: "b", Number: 1, Key: "2"}
	require.Equal(t, []*model.Trade{first, other, second}, inSendingOrder([]*model.Trade{first, second, other}))
}
