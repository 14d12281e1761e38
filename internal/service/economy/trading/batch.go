package trading

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// batchTimeout keeps a database that has stopped answering from holding a world's queue for ever.
const batchTimeout = 30 * time.Second

// errRollback ends the transaction of a batch that has nothing to store. It never leaves tryBatch.
var errRollback = errors.New("nothing was traded")

// commit gives every order of a batch its result. The orders are all of one world.
func (s *Service) commit(batch []*queuedOrder) {
	err := s.tryBatch(batch)
	if err == nil {
		return
	}
	if len(batch) > 1 && !model.IsRefusal(err) && model.CodeOf(err) != model.Unavailable {
		// One order may be the cause. The idempotency keys make it safe to try each alone.
		for single := range slices.Chunk(batch, 1) {
			s.commit(single)
		}
		return
	}
	for _, order := range batch {
		order.result = result{state: finished, err: err}
	}
}

func (s *Service) tryBatch(batch []*queuedOrder) (err error) {
	// This runs on the queue's goroutine, where no HTTP handler would recover from a panic.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a trade: %v\n%s", cause, debug.Stack())
		}
	}()
	// The batch serves many callers, so none of them may cancel it.
	ctx, cancel := context.WithTimeout(access.AsServer(context.Background()), batchTimeout)
	defer cancel()
	_, err = transact(ctx, s, batchScope(batch), func(tx *shopTx) (none struct{}, err error) {
		var traders []string
		for _, order := range batch {
			order.result = tx.process(order)
			if order.result.outcome.Trade != nil {
				traders = append(traders, order.Player.Key)
			}
		}
		if len(tx.trades)+len(tx.pending)+len(tx.changedStates) == 0 {
			return none, errRollback
		}
		tx.DiscardNewPlayers(traders)
		return none, nil
	})
	if errors.Is(err, errRollback) {
		return nil
	}
	return err
}
