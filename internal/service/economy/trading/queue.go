package trading

import (
	"context"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

const (
	// maxBatchesAtOnce bounds the batches that a server runs side by side in one world. More would only be smaller.
	maxBatchesAtOnce = 4
	// A batch starts beside one that is running once gatherCount orders have arrived, or an order has waited for gatherTime.
	// Much of a batch's cost is the same whatever its size, so starting sooner would make every trade dearer.
	gatherCount = 16
	gatherTime  = 10 * time.Millisecond
)

// queues holds the orders that wait, in a bounded queue per shop, and commits them in batches. A batch takes
// orders from a world's shops in turn. So a busy shop crowds out no other, and a hundred trades cost two round
// trips and one flush to disk, whether in one shop or in many. Batches that do not overlap run side by side.
type queues struct {
	size, batchesAtOnce int
	commit              func([]*queuedOrder)

	mu      sync.Mutex
	worlds  map[model.World]*worldQueue
	closed  bool
	batches sync.WaitGroup
}

func newQueues(size, batchesAtOnce int, commit func([]*queuedOrder)) *queues {
	return &queues{size: size, batchesAtOnce: batchesAtOnce, commit: commit, worlds: map[model.World]*worldQueue{}}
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
		queue = newWorldQueue(q.batchesAtOnce)
		q.worlds[world] = queue
	}
	if len(queue.byShop[order.Shop]) >= q.size {
		return model.Overloaded("trades waiting for this shop", int64(q.size), model.MaxQueuedTrades)
	}
	queue.push(order)
	if queue.gathered++; queue.running == 0 || queue.gathered >= gatherCount {
		q.startBatches(world, queue)
	} else {
		q.startLater(world, queue)
	}
	return nil
}

// startBatches starts every batch that can start in a world. The caller holds the mutex.
func (q *queues) startBatches(world model.World, queue *worldQueue) {
	for batch := queue.take(); batch != nil; batch = queue.take() {
		q.batches.Go(func() { q.run(world, queue, batch) })
	}
	queue.gathered = 0
	if len(queue.turns) == 0 {
		queue.stopTimer()
	} else if !queue.overdue {
		q.startLater(world, queue)
	}
	if queue.running == 0 {
		delete(q.worlds, world)
	}
}

// startLater calls startBatches after gatherTime, unless the timer is already set. The caller holds the mutex.
func (q *queues) startLater(world model.World, queue *worldQueue) {
	if queue.timer != nil {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(gatherTime, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if queue.timer == timer {
			queue.timer, queue.overdue = nil, true
			q.startBatches(world, queue)
		}
	})
	queue.timer = timer
}

func (q *queues) run(world model.World, queue *worldQueue, batch []*queuedOrder) {
	q.commit(batch)
	q.mu.Lock()
	queue.finish(batch)
	if queue.running == 0 || queue.overdue {
		q.startBatches(world, queue)
	}
	q.mu.Unlock()
	for _, order := range batch {
		close(order.answered)
	}
}

// close refuses further trades and waits for those that are queued.
func (q *queues) close() {
	q.mu.Lock()
	q.closed = true
	q.mu.Unlock()
	q.batches.Wait()
}
