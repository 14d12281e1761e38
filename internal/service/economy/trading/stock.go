package trading

import (
	"context"
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/model"
)

// maxStockChanges bounds how long one update holds a shop.
const maxStockChanges = 1000

// SetStock changes one stock, and returns its state.
func (s *Service) SetStock(ctx context.Context, target Target, change shop.StockChange) (*shop.ItemState, error) {
	return withShop(ctx, s, target, []shop.StockChange{change}, func(tx *shopTx, live *shop.LiveState) (*shop.ItemState, error) {
		if refusal := tx.changeStock(ctx, "shopStockSet", target, change); refusal != nil {
			return nil, refusal
		}
		return live.ItemState(tx.World, live.Shop.Product(change.Item), change.Player), nil
	})
}

// UpdateStock makes all the changes in turn or none, and returns the state after each. The key may be nil.
func (s *Service) UpdateStock(
	ctx context.Context, target Target, changes []shop.StockChange, idempotencyKey *string,
) ([]*shop.ItemState, error) {
	if len(changes) == 0 || len(changes) > maxStockChanges {
		return nil, model.Refusef(model.CodeInvalidInput, "give 1 to %d changes", maxStockChanges).At("changes")
	}
	return withShop(ctx, s, target, changes, func(tx *shopTx, live *shop.LiveState) ([]*shop.ItemState, error) {
		update := func() (states []*shop.ItemState, err error) {
			for i, change := range changes {
				if refusal := tx.changeStock(ctx, "shopStockUpdate", target, change); refusal != nil {
					refusal.Reason().Field = slices.Concat([]string{"changes", strconv.Itoa(i)}, refusal.Reason().Field)
					return nil, refusal
				}
			}
			for _, change := range changes {
				states = append(states, live.ItemState(tx.World, live.Shop.Product(change.Item), change.Player))
			}
			return states, nil
		}
		if idempotencyKey == nil {
			return update()
		}
		// No lock of a player guards the receipt, so the worker that has it may have yet to commit it.
		if err := tx.Session.AwaitCommits(); err != nil {
			return nil, err
		}
		// The idempotency key belongs to the shop, and the shop's lock guards it. It is stored under
		// an owner that begins with a control character, which no player's key can hold.
		owner := model.Player{World: tx.World, Key: "\x01" + target.Shop}
		request, err := ledger.NewRequest(access.From(ctx), owner, *idempotencyKey, "stock", changes)
		if err != nil {
			return nil, err
		}
		states, _, err := ledger.Once(tx.Tx, request, update)
		return states, err
	})
}

func (tx *shopTx) changeStock(ctx context.Context, action string, target Target, change shop.StockChange) model.UserError {
	live := tx.shops[target.Shop]
	before, refusal := live.ChangeStock(tx.World, change)
	if refusal != nil {
		return refusal
	}
	state, whose := live.ItemState(tx.World, live.Shop.Product(change.Item), change.Player), ""
	if state.Owner != "" {
		whose = " for player " + state.Owner
	}
	tx.Audit(access.From(ctx), state.Owner, action, target.Reason, "changed the stock of %s in shop %s%s from %d to %d", change.Item,
		target.Shop, whose, before, *state.Stock)
	return nil
}
