package trading

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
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
// cycle, the stock and the limits go back too, even if a release has removed the shop.
func (s *Service) Reverse(ctx context.Context, reversal Reversal) (Outcome, error) {
	caller := access.From(ctx)
	if err := caller.CheckWorld(reversal.World); err != nil {
		return Outcome{}, err
	}
	if err := ledger.RequireReason(reversal.Reason); err != nil {
		return Outcome{}, err
	}
	// Only a trade's status ever changes, so it can be read before locking, to learn which shop and player to lock.
	trade, err := s.FindTrade(ctx, reversal.World, reversal.Trade)
	if err != nil {
		return Outcome{}, err
	}
	if trade == nil {
		return Outcome{}, model.Refusef(model.CodeNotFound, "there is no trade %.128q; give its key, not its id", reversal.Trade).At("trade")
	}
	player := model.Player{World: trade.World, Key: trade.Player}
	request, err := ledger.NewRequest(caller, player, reversal.IdempotencyKey, "reverse", reversal)
	if err != nil {
		return Outcome{}, err
	}
	// Pruning keeps every revision that a trade was made under.
	tradedUnder, err := s.publishing.WholeSnapshot(ctx, &model.Revision{World: trade.World, Hash: trade.Revision})
	if err != nil {
		return Outcome{}, err
	}
	privateStock := shop.Of(tradedUnder).Shop(trade.Shop).PerPlayer
	touched := scope{Scope: ledger.Scope{Keys: []model.RetryKey{request.Key}}, fallback: &shop.Shop{Key: trade.Shop}}
	touched.addTrade(player, trade.Shop, trade.ShopItem)
	return transact(ctx, s, touched, func(tx *shopTx) (Outcome, error) {
		outcome, replayed, err := ledger.Once(tx.Tx, request, func() (Outcome, error) {
			return tx.reverse(caller, *trade, privateStock, reversal.Reason)
		})
		outcome.Replayed = replayed
		return outcome, err
	})
}

func (tx *shopTx) reverse(caller access.Caller, trade model.Trade, privateStock bool, reason string) (Outcome, error) {
	if trade.External {
		return Outcome{}, model.Refusef(shop.CodeNotReversible,
			"the game holds the money of this trade; correct it there, and grant or take the goods yourself").At("trade")
	}
	marked, err := tx.Session.Trades().MarkReversed(&trade, tx.Now)
	if err != nil {
		return Outcome{}, err
	}
	if !marked {
		return Outcome{}, model.Refusef(shop.CodeNotReversible, "this trade has been reversed already").At("trade")
	}
	entry := entryFor(&trade, model.CauseReversal)
	entry.Reason, entry.Actor = reason, ledger.ActorOf(caller)
	if err := tx.Post(entry, shop.Reversal(&trade)...); err != nil {
		return Outcome{}, err
	}
	tx.shops[trade.Shop].Undo(&trade, privateStock)
	trade.Status, trade.ReversedAt = model.TradeReversed, new(tx.Now)
	tx.reversed = append(tx.reversed, &trade)
	tx.Audit(caller, trade.Player, "tradeReverse", reason, "reversed trade %s of player %s in shop %s", trade.Key, trade.Player, trade.Shop)
	return tx.outcomeOf(&trade), nil
}
