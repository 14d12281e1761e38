package trading

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

const (
	pendingInterval = 5 * time.Second
	// One look tries up to pendingPerLook trades, pendingAtOnce at a time.
	pendingPerLook = 256
	pendingAtOnce  = 16
)

// RunPending finishes the trades that a timeout or a crash left pending, until ctx ends.
func (s *Service) RunPending(ctx context.Context) {
	for ok := true; ok; ok = events.Sleep(ctx, pendingInterval) {
		if err := s.retryDue(ctx); err != nil && ctx.Err() == nil {
			s.log.WarnContext(ctx, "could not finish pending trades", "error", err)
		}
	}
}

// retryDue asks the games again about the pending trades whose turn has come.
func (s *Service) retryDue(ctx context.Context) error {
	due, err := db.Query(ctx, s.database, func(tx *db.Session) ([]*model.PendingTrade, error) {
		return tx.PendingTrades().Due(s.now(), pendingPerLook)
	})
	if err != nil {
		return err
	}
	var calls errgroup.Group
	calls.SetLimit(pendingAtOnce)
	for _, p := range due {
		calls.Go(func() error {
			ours, err := db.Transact(ctx, s.database, func(tx *db.Session) (bool, error) {
				return tx.PendingTrades().Claim(p, s.now(), s.now().Add(retryDelay(p.Attempts)))
			})
			if !ours {
				return err
			}
			return s.attempt(ctx, p)
		})
	}
	return calls.Wait()
}

// attempt asks the game for a trade's money, and acts on its answer if one
// comes. Callers on this server who ask at the same time share one call.
func (s *Service) attempt(ctx context.Context, p *model.PendingTrade) error {
	_, err, _ := s.attempts.Do(p.Key, func() (any, error) {
		applied, failure := s.bank.Transfer(ctx, p)
		ctx, cancel := context.WithTimeout(access.AsServer(ctx), batchTimeout)
		defer cancel()
		if failure != nil {
			return nil, s.database.Write(ctx, func(tx *db.Session) error { return tx.PendingTrades().NoteFailure(p, failure.Error()) })
		}
		return transact(ctx, s, p.World, pendingScope(p), func(b *books) (Outcome, error) {
			outcome, err := b.conclude(*p, applied)
			if errors.Is(err, errNotPending) {
				err = b.checkAgreement(ctx, p, applied)
			}
			return outcome, err
		})
	})
	return err
}

var errNotPending = model.Refusef(model.CodeNotFound, "no trade with that key is pending").At("trade")

func pendingScope(p *model.PendingTrade) scope {
	touched := scope{standIn: &shop.Shop{Key: p.Shop, PerPlayer: p.PrivateStock}}
	touched.addTrade(p.Shop, p.ShopItem, p.Player)
	return touched
}

// conclude settles or releases a pending trade. Deleting it under its player's
// lock comes first, so that it is concluded once.
func (b *books) conclude(p model.PendingTrade, applied bool) (Outcome, error) {
	if deleted, err := b.tx.PendingTrades().Delete(&p); err != nil {
		return Outcome{}, err
	} else if !deleted {
		return Outcome{}, errNotPending
	}
	if err := b.tx.Receipts().Delete(p.Request); err != nil {
		return Outcome{}, err
	}
	b.keepRoom(&p, 0)
	entry := model.LedgerEntry{Player: p.Player, Cause: model.CauseTrade, Trade: p.Key}
	if !applied {
		b.markets[p.Shop].CancelReservation(&p)
		if p.Side == model.Sell {
			entry.Cause = model.CauseRefund
			b.post(entry, shop.Reversal(&p.Trade)...)
		}
		return Outcome{}, nil
	}
	b.markets[p.Shop].Settle(&p)
	if p.Side == model.Buy {
		b.post(entry, shop.Postings(&p.Trade)...)
	}
	b.trades = append(b.trades, &p.Trade)
	outcome := b.outcomeOf(&p.Trade)
	outcome.Message = richtext.Unpack(p.IfSettled)
	stored, err := idempotency.NewReceipt(idempotency.Request{Key: p.Request, Fingerprint: p.Fingerprint}, outcome, b.at)
	if err != nil {
		return Outcome{}, err
	}
	return outcome, b.tx.Receipts().Add(stored)
}

// checkAgreement audits a late answer that contradicts how a trade was concluded.
// Only an operator's guess, or a game that changes its answer, can cause one.
func (b *books) checkAgreement(ctx context.Context, p *model.PendingTrade, applied bool) error {
	settled, err := b.tx.Trades().Find(p.World, p.Key)
	if err == nil && applied != (settled != nil) {
		b.log.ErrorContext(ctx, "the game's answer contradicts a concluded trade; correct it by hand", "trade", p.Key, "applied", applied)
		b.noteOn(p.Player, access.From(ctx), "pendingTradeResolve", "", "trade %s of player %s, for %s, needs correcting: it was concluded, and then the game answered the opposite (applied: %t)",
			p.Key, p.Player, p.Total, applied)
	}
	return err
}

func (s *Service) findPending(ctx context.Context, world model.World, key string) (*model.PendingTrade, error) {
	return db.Query(ctx, s.database, func(tx *db.Session) (*model.PendingTrade, error) { return tx.PendingTrades().Find(world, key) })
}

// FindPending returns a pending trade, or nil if there is none that the caller may see.
func (s *Service) FindPending(ctx context.Context, world model.World, key string) (*model.PendingTrade, error) {
	p, err := s.findPending(ctx, world, key)
	if p == nil || !access.From(ctx).Sees(p.Owner()) {
		return nil, err
	}
	return p, nil
}

// PendingOf returns the pending trade of a player whom the caller sees, or nil.
func (s *Service) PendingOf(ctx context.Context, player model.Player) (*model.PendingTrade, error) {
	return db.Query(ctx, s.database, func(tx *db.Session) (*model.PendingTrade, error) { return tx.PendingTrades().Of(player) })
}

// Pending returns a world's pending trades with keys past after, oldest first.
func (s *Service) Pending(ctx context.Context, world model.World, after string, limit int) ([]*model.PendingTrade, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(tx *db.Session) ([]*model.PendingTrade, error) {
		return tx.PendingTrades().List(world, after, limit)
	})
}

// CountPending counts what Pending pages through.
func (s *Service) CountPending(ctx context.Context, world model.World) (int, error) {
	return db.Query(ctx, s.database, func(tx *db.Session) (int, error) { return tx.PendingTrades().Count(world) })
}

func (s *Service) requirePending(ctx context.Context, world model.World, key string) (*model.PendingTrade, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	p, err := s.findPending(ctx, world, key)
	if p == nil && err == nil {
		return nil, errNotPending
	}
	return p, err
}

// RetryPending asks the game about one trade now.
func (s *Service) RetryPending(ctx context.Context, world model.World, key string) error {
	p, err := s.requirePending(ctx, world, key)
	if err != nil {
		return err
	}
	err = s.database.Write(ctx, func(tx *db.Session) error {
		return access.Audit(ctx, tx, model.AuditEntry{At: s.now(), Action: "pendingTradeRetry", World: world, Summary: "asked the game again about trade " + key})
	})
	if err != nil {
		return err
	}
	return s.attempt(context.WithoutCancel(ctx), p)
}

// ResolvePending concludes a trade on an operator's word of what the game did.
func (s *Service) ResolvePending(ctx context.Context, world model.World, key string, applied bool, reason string) error {
	if err := requireReason(reason); err != nil {
		return err
	}
	p, err := s.requirePending(ctx, world, key)
	if err != nil {
		return err
	}
	verb := "released"
	if applied {
		verb = "settled"
	}
	_, err = transact(ctx, s, world, pendingScope(p), func(b *books) (Outcome, error) {
		b.noteOn(p.Player, access.From(ctx), "pendingTradeResolve", reason, "%s pending trade %s of player %s, for %s", verb, key, p.Player, p.Total)
		return b.conclude(*p, applied)
	})
	return err
}
