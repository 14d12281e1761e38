package trading

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// batchTimeout keeps a database that has stopped answering from holding a world's queue for ever.
const batchTimeout = 30 * time.Second

// errNothingTraded rolls back a batch of refusals and replays, which has nothing to store.
var errNothingTraded = errors.New("nothing was traded")

// commit gives every ticket of a batch its final answer.
func (s *Service) commit(world model.World, batch []*ticket) {
	err := s.tryBatch(world, batch)
	if err == nil || errors.Is(err, errNothingTraded) {
		return
	}
	if len(batch) > 1 && !isRefusal(err) && model.CodeOf(err) != model.Unavailable {
		// One order may be the cause. The idempotency keys make it safe to try each alone.
		for i := range batch {
			s.commit(world, batch[i:i+1])
		}
		return
	}
	for _, t := range batch {
		t.outcome, t.err = Outcome{}, err
	}
}

func (s *Service) tryBatch(world model.World, batch []*ticket) (err error) {
	// No request's handler stands above this goroutine to catch a panic.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a trade: %v\n%s", cause, debug.Stack())
		}
	}()
	// The batch belongs to no one caller, so none can cancel it.
	ctx, cancel := context.WithTimeout(access.AsServer(context.Background()), batchTimeout)
	defer cancel()
	var touched scope
	keys := make([]model.RetryKey, len(batch))
	for i, t := range batch {
		touched.addTrade(t.Shop, t.Item, t.Player.Key)
		touched.orders = append(touched.orders, t.Order)
		keys[i] = t.request.Key
	}
	return s.database.Write(ctx, func(tx *db.Session) error {
		b, err := s.open(tx, world, touched)
		if err != nil {
			return err
		}
		known, err := tx.Receipts().Find(keys...)
		if err != nil {
			return err
		}
		issued, err := b.tradeInTurn(batch, known)
		if err != nil {
			return err
		}
		if len(issued) == 0 {
			return errNothingTraded
		}
		if err := tx.Players().Discard(world, turnedAway(b.newcomers, batch)...); err != nil {
			return err
		}
		if err := tx.Receipts().Add(issued...); err != nil {
			return err
		}
		return b.close(ctx)
	})
}

// turnedAway returns the newcomers who made no trade. Their rows were made only
// to be locked, and must not ride along with the others' commit.
func turnedAway(newcomers []string, batch []*ticket) []string {
	return slices.DeleteFunc(slices.Clone(newcomers), func(player string) bool {
		return slices.ContainsFunc(batch, func(t *ticket) bool { return t.Player.Key == player && t.err == nil })
	})
}

// tradeInTurn answers each ticket and returns the new receipts. A refusal or a replay touches nothing.
func (b *books) tradeInTurn(batch []*ticket, known map[model.RetryKey]model.Receipt) ([]model.Receipt, error) {
	var issued []model.Receipt
	for _, t := range batch {
		if stored, found := known[t.request.Key]; found {
			t.outcome, t.err = replay(t.request, stored)
			continue
		}
		if t.outcome, t.err = b.trade(t); t.err != nil {
			continue
		}
		stored, err := idempotency.NewReceipt(t.request, t.outcome, b.at)
		if err != nil {
			return nil, err
		}
		known[t.request.Key], issued = stored, append(issued, stored)
	}
	return issued, nil
}

func replay(request idempotency.Request, stored model.Receipt) (Outcome, error) {
	first, err := idempotency.Replay[Outcome](request, stored)
	if err != nil {
		return Outcome{}, err
	}
	first.Replayed = true
	return first, nil
}
