package trading

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// Reversal is a request to undo a trade.
type Reversal struct {
	World          model.World `json:"-"`
	Trade          string      `json:"trade"`
	Reason         string      `json:"reason"`
	IdempotencyKey string      `json:"-"`
}

// Reverse undoes a trade with ledger entries that name it. Within the trade's
// cycle, the stock and the limits go back too.
func (s *Service) Reverse(ctx context.Context, reversal Reversal) (Outcome, error) {
	caller := access.From(ctx)
	if err := caller.CheckWorld(reversal.World); err != nil {
		return Outcome{}, err
	}
	if err := requireReason(reversal.Reason); err != nil {
		return Outcome{}, err
	}
	// All but its status never changes, so it can be read before the locks that it names.
	trade, err := s.FindTrade(ctx, reversal.World, reversal.Trade)
	if err != nil {
		return Outcome{}, err
	}
	if trade == nil {
		return Outcome{}, model.Refusef(model.CodeNotFound, "there is no trade %.128q; give its key, not its id", reversal.Trade).At("trade")
	}
	request, err := newRequest(caller, model.Player{World: trade.World, Key: trade.Player}, reversal.IdempotencyKey, "reverse", reversal)
	if err != nil {
		return Outcome{}, err
	}
	var touched scope
	touched.addTrade(trade.Shop, trade.ShopItem, trade.Player)
	return transact(ctx, s, trade.World, touched, func(b *books) (Outcome, error) {
		outcome, err := idempotency.Once(b.tx, request, b.at, func() (Outcome, error) { return b.reverse(caller, *trade, reversal.Reason) })
		outcome.Replayed = len(b.reversed) == 0
		return outcome, err
	})
}

func (b *books) reverse(caller access.Caller, trade model.Trade, reason string) (Outcome, error) {
	if trade.External {
		return Outcome{}, model.Refusef(shop.CodeNotReversible,
			"the game holds the money of this trade; correct it there, and the goods with inventoryGrant or inventoryTake").At("trade")
	}
	marked, err := b.tx.Trades().MarkReversed(&trade, b.at)
	if err != nil {
		return Outcome{}, err
	}
	if !marked {
		return Outcome{}, model.Refusef(shop.CodeNotReversible, "this trade has been reversed already").At("trade")
	}
	postings := shop.Reversal(&trade)
	if err := b.customers[trade.Player].CheckPostings(postings); err != nil {
		return Outcome{}, err
	}
	b.post(model.LedgerEntry{Player: trade.Player, Cause: model.CauseReversal, Trade: trade.Key, Reason: reason}, postings...)
	if market := b.markets[trade.Shop]; market != nil {
		market.Undo(&trade)
	}
	trade.Status, trade.ReversedAt = model.TradeReversed, new(b.at)
	b.reversed = append(b.reversed, &trade)
	b.noteOn(trade.Player, caller, "tradeReverse", reason, "reversed trade %s of player %s in shop %s", trade.Key, trade.Player, trade.Shop)
	return b.outcomeOf(&trade), nil
}
