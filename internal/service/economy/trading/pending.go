package trading

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

const (
	pendingInterval = 5 * time.Second
	// One check tries up to pendingPerCheck trades, pendingAtOnce at a time.
	pendingPerCheck = 256
	pendingAtOnce   = 16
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
	due, err := db.Query(ctx, s.database, func(session *db.Session) ([]*model.PendingTrade, error) {
		return session.PendingTrades().Due(s.now(), pendingPerCheck)
	})
	if err != nil {
		return err
	}
	var calls errgroup.Group
	calls.SetLimit(pendingAtOnce)
	for _, p := range due {
		calls.Go(func() error {
			claimed, err := db.Transact(ctx, s.database, func(session *db.Session) (bool, error) {
				return session.PendingTrades().Claim(p, s.now(), s.now().Add(retryDelay(p.Attempts)))
			})
			if !claimed {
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
			return nil, s.database.Write(ctx, func(session *db.Session) error { return session.PendingTrades().NoteFailure(p, failure.Error()) })
		}
		bundle, err := s.bundleOf(ctx, p)
		if err != nil {
			return nil, err
		}
		return s.withPending(ctx, p, func(tx *shopTx) (bool, error) {
			concluded, err := tx.conclude(*p, bundle, applied)
			if concluded || err != nil {
				return concluded, err
			}
			return false, tx.checkAgreement(ctx, p, applied)
		})
	})
	return err
}

var errNotPending = model.Refusef(model.CodeNotFound, "no trade with that key is pending").At("trade")

// withPending runs a transaction that may conclude a pending trade.
func (s *Service) withPending(ctx context.Context, p *model.PendingTrade, change func(*shopTx) (bool, error)) (bool, error) {
	needs, err := s.dependenciesOf(ctx, p.World, p.Shop, p.ShopItem)
	if err != nil {
		return false, err
	}
	touched := scope{dependencies: []dependencies{needs}, fallback: &shop.Shop{Key: p.Shop}}
	touched.addTrade(p.Owner(), p.Shop, p.ShopItem)
	return transact(ctx, s, touched, change)
}

// bundleOf returns the bundle that a pending trade opens if it settles, or nil. It is that of the revision under
// which the player agreed to the trade and room was kept. Pruning keeps that revision.
func (s *Service) bundleOf(ctx context.Context, p *model.PendingTrade) (*shop.Bundle, error) {
	if p.Granted == nil {
		return nil, nil
	}
	snapshot, err := s.publishing.WholeSnapshot(ctx, &model.Revision{World: p.World, Hash: p.Revision})
	if err != nil {
		return nil, err
	}
	return shop.Of(snapshot).Shop(p.Shop).Product(p.ShopItem).Bundle, nil
}

// conclude settles or releases a pending trade, and reports false if it is no longer pending.
// It first deletes the trade under its player's lock, so that it is concluded only once.
func (tx *shopTx) conclude(p model.PendingTrade, bundle *shop.Bundle, applied bool) (bool, error) {
	deleted, err := tx.Session.PendingTrades().Delete(&p)
	if !deleted || err != nil {
		return false, err
	}
	if err := tx.Forget(p.Request); err != nil {
		return false, err
	}
	// A player has only one pending trade, so all the room that is kept is this one's.
	for asset := range tx.Customer(p.Player).Incoming {
		tx.KeepRoom(p.Player, asset, 0)
	}
	if !applied {
		tx.release(&p)
		return true, nil
	}
	request := idempotency.Request{Key: p.Request, Fingerprint: p.Fingerprint}
	_, _, err = ledger.Once(tx.Tx, request, func() (Outcome, error) { return tx.settle(&p, bundle), nil })
	return true, err
}

func (tx *shopTx) release(p *model.PendingTrade) {
	tx.shops[p.Shop].CancelReservation(p)
	tx.PostChecked(entryFor(&p.Trade, model.CauseRefund), shop.Refund(&p.Trade)...)
}

func (tx *shopTx) settle(p *model.PendingTrade, bundle *shop.Bundle) Outcome {
	tx.shops[p.Shop].Settle(p)
	tx.give(&p.Trade, bundle)
	tx.trades = append(tx.trades, &p.Trade)
	outcome := tx.outcomeOf(&p.Trade)
	// Whoever settles the trade, its message may go to the player.
	wording := shop.NewWording(projection.Of(tx.Snapshot), locale.ParseAcceptLanguage(p.Language), tx.Release.SourceLocale)
	outcome.Message = wording.WithGranted(tx.shops[p.Shop].Shop, richtext.Unpack(p.IfSettled), p.Granted)
	return outcome
}

// checkAgreement audits a late answer that contradicts how a trade was concluded.
// Only an operator's guess, or a game that changes its answer, can cause one.
func (tx *shopTx) checkAgreement(ctx context.Context, p *model.PendingTrade, applied bool) error {
	settled, err := tx.Session.Trades().Find(p.World, p.Key)
	if err == nil && applied != (settled != nil) {
		tx.service.log.ErrorContext(ctx, "the game's answer contradicts a concluded trade; correct it by hand", "trade", p.Key, "applied",
			applied)
		tx.Audit(access.From(ctx), p.Player, "pendingTradeResolve", "",
			"trade %s of player %s, for %s, needs correcting: it was concluded, and then the game answered the opposite (applied: %t)",
			p.Key, p.Player, p.Total, applied)
	}
	return err
}

func (s *Service) findPending(ctx context.Context, world model.World, key string) (*model.PendingTrade, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (*model.PendingTrade, error) {
		return session.PendingTrades().Find(world, key)
	})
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
	return db.Query(ctx, s.database, func(session *db.Session) (*model.PendingTrade, error) { return session.PendingTrades().Of(player) })
}

// Pending returns a world's pending trades with keys past after, oldest first.
func (s *Service) Pending(ctx context.Context, world model.World, after string, limit int) ([]*model.PendingTrade, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(session *db.Session) ([]*model.PendingTrade, error) {
		return session.PendingTrades().List(world, after, limit)
	})
}

// CountPending counts what Pending pages through.
func (s *Service) CountPending(ctx context.Context, world model.World) (int, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (int, error) { return session.PendingTrades().Count(world) })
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
	err = s.database.Write(ctx, func(session *db.Session) error {
		return access.Audit(ctx, session,
			model.AuditEntry{At: s.now(), Action: "pendingTradeRetry", World: world, Summary: "asked the game again about trade " + key})
	})
	if err != nil {
		return err
	}
	return s.attempt(context.WithoutCancel(ctx), p)
}

// ResolvePending concludes a trade by an operator's statement of what the game did.
func (s *Service) ResolvePending(ctx context.Context, world model.World, key string, applied bool, reason string) error {
	if err := ledger.RequireReason(reason); err != nil {
		return err
	}
	p, err := s.requirePending(ctx, world, key)
	if err != nil {
		return err
	}
	bundle, err := s.bundleOf(ctx, p)
	if err != nil {
		return err
	}
	verb := "released"
	if applied {
		verb = "settled"
	}
	_, err = s.withPending(ctx, p, func(tx *shopTx) (bool, error) {
		tx.Audit(access.From(ctx), p.Player, "pendingTradeResolve", reason, "%s pending trade %s of player %s, for %s", verb, key, p.Player,
			p.Total)
		concluded, err := tx.conclude(*p, bundle, applied)
		if !concluded && err == nil {
			return false, errNotPending
		}
		return concluded, err
	})
	return err
}
