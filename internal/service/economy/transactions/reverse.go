package transactions

import (
	"cmp"
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/transaction"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/model"
)

// Reversal is a request to undo a transaction.
type Reversal struct {
	World          model.World `json:"-"`
	Transaction    string      `json:"transaction"`
	Reason         string      `json:"reason"`
	IdempotencyKey string      `json:"-"`
}

// Reverse undoes a transaction for all of its players or for none, with ledger entries that name it.
func (s *Service) Reverse(ctx context.Context, r Reversal) (Outcome, error) {
	caller := access.From(ctx)
	if err := cmp.Or(caller.CheckWorld(r.World), ledger.RequireReason(r.Reason)); err != nil {
		return Outcome{}, err
	}
	// This first reading only says which players to lock.
	seen, err := s.Find(ctx, r.World, r.Transaction)
	if err != nil {
		return Outcome{}, err
	}
	if seen == nil {
		return Outcome{}, model.Refusef(model.CodeNotFound, "there is no transaction %.128q; give its key, not its id", r.Transaction).
			At("transaction")
	}
	request, err := ledger.NewRequest(caller, model.Player{World: r.World, Key: seen.Players[0]}, r.IdempotencyKey, "reverse transaction", r)
	if err != nil {
		return Outcome{}, err
	}
	return s.once(ctx, seen.Players, request, func(tx *ledger.Tx) (*model.Transaction, error) {
		// Both readings could miss the same player, if a worker had yet to commit that part.
		if err := tx.Session.AwaitCommits(); err != nil {
			return nil, err
		}
		t, err := tx.Session.Transactions().Find(r.World, r.Transaction)
		switch {
		case err != nil:
			return nil, err
		case !slices.Equal(t.Players, seen.Players):
			return nil, model.Errorf(model.Unavailable, "a player of this transaction has just been erased; send the request again")
		case t.ReversedAt != nil:
			return nil, model.Refusef(shop.CodeNotReversible, "this transaction has been reversed already").At("transaction")
		}
		return t, reverse(tx, caller, t, r.Reason)
	})
}

func reverse(tx *ledger.Tx, caller access.Caller, t *model.Transaction, reason string) error {
	entries, err := tx.Session.History().EntriesOfTransaction(t)
	if err != nil {
		return err
	}
	for _, player := range t.Players {
		postings, err := transaction.Reversal(t, entries, tx.Customer(player))
		if err != nil {
			return err
		}
		entry := entryFor(t, player, model.CauseReversal)
		entry.Actor, entry.Reason = ledger.ActorOf(caller), reason
		if err := tx.Post(entry, postings...); err != nil {
			return err
		}
		tx.Audit(caller, player, "transactionReverse", reason, "reversed transaction %s for player %s", t.Key, player)
	}
	t.ReversedAt = new(tx.Now)
	return tx.Session.Transactions().MarkReversed(t, tx.Now)
}
