package transaction

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// Reversal returns the postings that undo what a transaction did to one customer, given the transaction's ledger
// entries in order. It refuses if a fact that the transaction set has changed since.
func Reversal(t *model.Transaction, entries []*model.LedgerEntry, customer *shop.Customer) ([]model.Posting, error) {
	// left holds the value at which the transaction left each fact that it set.
	left := model.Holdings{}
	sets := slices.DeleteFunc(slices.Clone(t.Steps), func(step *model.TransactionStep) bool {
		return step.Player != customer.Key || step.Action != model.ActionSetFact
	})
	for _, step := range sets {
		left[step.Asset()] = step.Amount
	}
	var first, takes []model.Posting
	for _, entry := range entries {
		if entry.Player != customer.Key {
			continue
		}
		left[entry.Asset] = entry.Balance
		// Money and items come back before any are taken, so that a player is short only of what they would end up owing.
		if undo := (model.Posting{Asset: entry.Asset, Delta: -entry.Delta}); undo.Delta < 0 && undo.Kind != model.AssetFact {
			takes = append(takes, undo)
		} else {
			first = append(first, undo)
		}
	}
	for _, step := range sets {
		if now := customer.Holdings[step.Asset()]; now != left[step.Asset()] {
			return nil, model.Refusef(shop.CodeNotReversible, "this transaction left fact %s of player %q at %d, and it has since changed to %d",
				step.Key, customer.Key, left[step.Asset()], now).At("transaction")
		}
	}
	slices.Reverse(first)
	return append(first, takes...), nil
}
