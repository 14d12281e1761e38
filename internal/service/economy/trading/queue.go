package trading

import (
	"context"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// maxBatch bounds the trades of one transaction, and so how long it holds its locks.
const maxBatch = 100

// orderState says what an order needs after a batch has processed it.
type orderState int

const (
	// finished means that the order has its answer: a trade, a refusal or a failure.
	finished orderState = iota
	// needsBalance means that the game holds the money, and must be asked for the player's balance.
	needsBalance
	// needsTransfer means that the trade is stored as pending, and the game must be asked to move the money.
	needsTransfer
)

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
	game *gameReport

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

// queues holds the orders that wait, in a bounded queue per shop. While any
// wait in a world, one goroutine takes them from its shops in turn and commits
// them together. So a busy shop crowds out no other, and a hundred trades cost
// one round of locks and one flush to disk, whether in one shop or in many.
type queues struct {
	size   int
	commit func([]*queuedOrder)

	mu      sync.Mutex
	worlds  map[model.World]*worldQueue
	closed  bool
	workers sync.WaitGroup
}

type worldQueue struct {
	byShop map[string][]*queuedOrder
	// turns lists the shops that have a queue, the next to be served first.
	turns []string
}

func newQueues(size int, commit func([]*queuedOrder)) *queues {
	return &queues{size: size, commit: commit, worlds: map[model.World]*worldQueue{}}
}

// await queues an order and returns once it has been answered.
func (q *queues) await(ctx context.Context, order *queuedOrder) error {
	order.abandoned, order.answered = ctx.Done(), make(chan struct{})
	if err := q.add(order); err != nil {
		return err
	}
	select {
	case <-order.answered:
		return nil
	case <-ctx.Done():
		return &model.Error{Code: model.Unavailable, Cause: ctx.Err(),
			Message: "the request ended before the trade did; send it again with the same idempotency key"}
	}
}

func (q *queues) add(order *queuedOrder) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return model.Errorf(model.Unavailable, "the server is stopping; send the trade again with the same idempotency key")
	}
	world := order.Player.World
	queue := q.worlds[world]
	if queue == nil {
		queue = &worldQueue{byShop: map[string][]*queuedOrder{}}
		q.worlds[world] = queue
		q.workers.Go(func() { q.work(world) })
	}
	waiting := queue.byShop[order.Shop]
	if len(waiting) >= q.size {
		return model.Overloaded("trades waiting for this shop", int64(q.size), model.MaxQueuedTrades)
	}
	if len(waiting) == 0 {
		queue.turns = append(queue.turns, order.Shop)
	}
	queue.byShop[order.Shop] = append(waiting, order)
	return nil
}

func (q *queues) work(world model.World) {
	for batch := q.take(world); len(batch) > 0; batch = q.take(world) {
		q.commit(batch)
		for _, order := range batch {
			close(order.answered)
		}
	}
}

// take returns the next batch. With none left, the world's queue is gone and its worker must end.
func (q *queues) take(world model.World) []*queuedOrder {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue := q.worlds[world]
	var batch []*queuedOrder
	for len(batch) < maxBatch && len(queue.turns) > 0 {
		select {
		case <-queue.peek().abandoned:
			queue.pop()
		default:
			batch = append(batch, queue.pop())
		}
	}
	if len(batch) == 0 {
		delete(q.worlds, world)
	}
	return batch
}

func (w *worldQueue) peek() *queuedOrder { return w.byShop[w.turns[0]][0] }

func (w *worldQueue) pop() *queuedOrder {
	key, next := w.turns[0], w.peek()
	w.turns, w.byShop[key] = w.turns[1:], w.byShop[key][1:]
	if len(w.byShop[key]) > 0 {
		w.turns = append(w.turns, key)
	} else {
		delete(w.byShop, key)
	}
	return next
}

// close refuses further trades and waits for those that are queued.
func (q *queues) close() {
	q.mu.Lock()
	q.closed = true
	q.mu.Unlock()
	q.workers.Wait()
}
