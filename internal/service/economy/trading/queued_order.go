package trading

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// orderState says what an order needs after a batch has processed it.
type orderState int

const (
	// finished means that the order has its answer: a trade, a refusal or a failure.
	finished orderState = iota
	// needsBalance means that the game holds the money, and must be asked for the player's balance.
	needsBalance
	// needsTransfer means that the trade is stored as pending, and the game must be asked to move the money.
	needsTransfer
	// playerBusy means that another transaction holds the player, so the batch went on without the order.
	playerBusy
)

// maxSkips is how often an order is left out of a batch because its player is busy, before it waits for the player.
const maxSkips = 2

// result is what one batch made of an order.
type result struct {
	state   orderState
	outcome Outcome
	err     error
	// shop is set with needsBalance, and names the currency to ask about.
	shop *shop.Shop
}

// queuedOrder is an order on its way through a queue.
type queuedOrder struct {
	Order
	caller  access.Caller
	request idempotency.Request
	// game is nil until the game has been asked for the balance.
	game         *gameReport
	dependencies dependencies
	// skips counts the batches that found the player busy.
	skips int

	// abandoned is closed when the caller has left, and answered when result may be read.
	abandoned <-chan struct{}
	answered  chan struct{}
	result    result
}

func newQueuedOrder(ctx context.Context, order Order) (*queuedOrder, error) {
	caller := access.From(ctx)
	request, err := ledger.NewRequest(caller, order.Player, order.IdempotencyKey, "trade", order)
	if err != nil {
		return nil, err
	}
	if !shop.ValidKey(order.Shop) || !shop.ValidKey(order.Item) {
		return nil, model.Refusef(model.CodeNotFound, "there is no item %.128q in a shop %.128q", order.Item, order.Shop).At("item")
	}
	return &queuedOrder{Order: order, caller: caller, request: request}, nil
}

func (o *queuedOrder) waitsForPlayer() bool { return o.skips >= maxSkips }

func (o *queuedOrder) isAbandoned() bool {
	select {
	case <-o.abandoned:
		return true
	default:
		return false
	}
}

// batchKind says what a batch may have to wait for. Only orders of one kind share a batch, so none waits for what only another needs.
type batchKind struct {
	sharedCounters bool
	// player is the one that the batch waits for, or "" if it leaves busy players out.
	player string
}

func (o *queuedOrder) kind() batchKind {
	kind := batchKind{sharedCounters: len(o.dependencies.sharedCounters) > 0}
	if o.waitsForPlayer() {
		kind.player = o.Player.Key
	}
	return kind
}
