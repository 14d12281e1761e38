package trading

import (
	"context"
	"sync"

	"github.com/lorekeep/lorekeep/model"
)

// maxBatch bounds the trades of one transaction, and so how long it holds its locks.
const maxBatch = 100

// queues holds the trades that wait, in a bounded queue per shop. While any
// wait in a world, one goroutine takes them from its shops in turn and commits
// them together. So a busy shop crowds out no other, and a hundred trades cost
// one round of locks and one flush to disk, whether in one shop or in many.
type queues struct {
	size   int
	commit func(model.World, []*ticket)

	mu      sync.Mutex
	worlds  map[model.World]*worldQueue
	closed  bool
	workers sync.WaitGroup
}

type worldQueue struct {
	byShop map[string][]*ticket
	// turns lists the shops that have a queue, the next to be served first.
	turns []string
}

func newQueues(size int, commit func(model.World, []*ticket)) *queues {
	return &queues{size: size, commit: commit, worlds: map[model.World]*worldQueue{}}
}

// await queues a ticket and returns once it has been answered.
func (q *queues) await(ctx context.Context, t *ticket) error {
	t.abandoned, t.answered = ctx.Done(), make(chan struct{})
	if err := q.add(t); err != nil {
		return err
	}
	select {
	case <-t.answered:
		return nil
	case <-ctx.Done():
		return &model.Error{Code: model.Unavailable, Cause: ctx.Err(),
			Message: "the request ended before the trade did; send it again with the same idempotency key"}
	}
}

func (q *queues) add(t *ticket) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return model.Errorf(model.Unavailable, "the server is stopping; send the trade again with the same idempotency key")
	}
	world := t.Player.World
	queue := q.worlds[world]
	if queue == nil {
		queue = &worldQueue{byShop: map[string][]*ticket{}}
		q.worlds[world] = queue
		q.workers.Go(func() { q.work(world) })
	}
	waiting := queue.byShop[t.Shop]
	if len(waiting) >= q.size {
		return model.Overloaded("trades waiting for this shop", int64(q.size), model.MaxQueuedTrades)
	}
	if len(waiting) == 0 {
		queue.turns = append(queue.turns, t.Shop)
	}
	queue.byShop[t.Shop] = append(waiting, t)
	return nil
}

func (q *queues) work(world model.World) {
	for batch := q.take(world); len(batch) > 0; batch = q.take(world) {
		q.commit(world, batch)
		for _, t := range batch {
			close(t.answered)
		}
	}
}

// take returns the next batch. With none left, the world's queue is gone and its worker must end.
func (q *queues) take(world model.World) []*ticket {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue := q.worlds[world]
	var batch []*ticket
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

func (w *worldQueue) peek() *ticket { return w.byShop[w.turns[0]][0] }

func (w *worldQueue) pop() *ticket {
	shop, next := w.turns[0], w.peek()
	w.turns, w.byShop[shop] = w.turns[1:], w.byShop[shop][1:]
	if len(w.byShop[shop]) > 0 {
		w.turns = append(w.turns, shop)
	} else {
		delete(w.byShop, shop)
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
