package trading

import (
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/db"
)

// maxBatch bounds the trades of one transaction, and so how long it holds its locks.
const maxBatch = 100

// worldQueue holds the waiting orders of one world, and chooses its batches. It keeps two batches from needing the same player
// or shared counter, because the later one would only wait in the database. The locks there are what keeps trades correct.
type worldQueue struct {
	byShop map[string][]*queuedOrder
	// turns lists the shops that have a queue, the next to be served first.
	turns []string
	// gathered counts the orders that have arrived since batches were last started.
	gathered int
	// timer, if set, will start batches. If it has fired and orders still wait, overdue is set.
	timer   *time.Timer
	overdue bool

	batchesAtOnce int
	// running counts the batches that have been taken and not finished, and mayWait those of them that may wait for a lock.
	running, mayWait int
	// waitForPlayers counts those of mayWait that wait for a busy player.
	waitForPlayers int
	// players and counters hold what the running batches use.
	players  map[string]bool
	counters map[db.ShopCounterKey]bool
}

func newWorldQueue(batchesAtOnce int) *worldQueue {
	return &worldQueue{
		byShop: map[string][]*queuedOrder{}, batchesAtOnce: batchesAtOnce, players: map[string]bool{}, counters: map[db.ShopCounterKey]bool{},
	}
}

func (w *worldQueue) stopTimer() {
	if w.timer != nil {
		w.timer.Stop()
	}
	w.timer, w.overdue = nil, false
}

func (w *worldQueue) push(orders ...*queuedOrder) {
	for _, order := range orders {
		if len(w.byShop[order.Shop]) == 0 {
			w.turns = append(w.turns, order.Shop)
		}
		w.byShop[order.Shop] = append(w.byShop[order.Shop], order)
	}
}

func (w *worldQueue) pop() *queuedOrder {
	key := w.turns[0]
	next := w.byShop[key][0]
	w.turns, w.byShop[key] = w.turns[1:], w.byShop[key][1:]
	if len(w.byShop[key]) > 0 {
		w.turns = append(w.turns, key)
	} else {
		delete(w.byShop, key)
	}
	return next
}

// putBack returns orders to the front of their queues, and gives their shops the next turns.
func (w *worldQueue) putBack(orders []*queuedOrder) {
	if len(orders) == 0 {
		return
	}
	later, turns := w.byShop, w.turns
	w.byShop, w.turns = make(map[string][]*queuedOrder, len(later)), nil
	w.push(orders...)
	for _, key := range turns {
		w.push(later[key]...)
	}
}

// take returns the next batch, or nil if none can start now. Call finish when the batch has ended.
func (w *worldQueue) take() (batch []*queuedOrder) {
	if w.running == w.batchesAtOnce {
		return nil
	}
	var passedOver []*queuedOrder
	// A player's later orders stay behind one that is passed over. They could otherwise keep the player in use for ever.
	playersPassedOver := map[string]bool{}
	for len(batch) < maxBatch && len(w.turns) > 0 {
		switch order := w.pop(); {
		case order.isAbandoned():
		case !playersPassedOver[order.Player.Key] && w.canStart(order) && (batch == nil || order.kind() == batch[0].kind()):
			batch = append(batch, order)
		default:
			passedOver, playersPassedOver[order.Player.Key] = append(passedOver, order), true
		}
	}
	w.putBack(passedOver)
	if batch == nil {
		return nil
	}
	w.count(batch, 1)
	for _, order := range batch {
		w.players[order.Player.Key] = true
		for _, key := range countersUsedBy(order) {
			w.counters[key] = true
		}
	}
	return batch
}

func (w *worldQueue) finish(batch []*queuedOrder) {
	w.count(batch, -1)
	for _, order := range batch {
		delete(w.players, order.Player.Key)
		for _, key := range countersUsedBy(order) {
			delete(w.counters, key)
		}
	}
}

// count adds a batch to those that run, or subtracts it if sign is -1.
func (w *worldQueue) count(batch []*queuedOrder, sign int) {
	w.running += sign
	if mayWait(batch[0]) {
		w.mayWait += sign
	}
	if batch[0].waitsForPlayer() {
		w.waitForPlayers += sign
	}
}

func (w *worldQueue) canStart(order *queuedOrder) bool {
	// One place is kept for the batches that wait for nothing.
	if mayWait(order) && w.mayWait == max(w.batchesAtOnce-1, 1) {
		return false
	}
	// Another is kept from those that wait for a player, so that a few busy players do not stop the sale of every shared stock.
	if order.waitsForPlayer() && w.waitForPlayers == max(w.batchesAtOnce-2, 1) {
		return false
	}
	return !w.players[order.Player.Key] &&
		!slices.ContainsFunc(countersUsedBy(order), func(key db.ShopCounterKey) bool { return w.counters[key] })
}

func mayWait(order *queuedOrder) bool { return order.kind() != batchKind{} }

// countersUsedBy returns none for an order that waits for its player: it locks no counter until then, and must hold up no other order.
func countersUsedBy(order *queuedOrder) []db.ShopCounterKey {
	if order.waitsForPlayer() {
		return nil
	}
	return order.dependencies.sharedCounters
}
