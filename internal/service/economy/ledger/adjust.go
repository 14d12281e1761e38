package ledger

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Adjustment grants, takes or sets some of a wallet, an item or a fact, outside any trade.
type Adjustment struct {
	// Player must come from the caller's Subject.
	Player model.Player `json:"-"`
	Asset  model.Asset  `json:"asset"`
	// Cause is CauseGrant, CauseTake or CauseSet.
	Cause model.LedgerCause `json:"cause"`
	// Amount is in cents for a wallet, and in units for an item or a fact.
	Amount int64 `json:"amount"`
	// RoomIn, if set, is the shop whose inventorySlots must hold the items.
	RoomIn string `json:"roomIn,omitempty"`
	Reason string `json:"reason,omitempty"`
	// IdempotencyKey may be nil only for setting a fact, which moves no value.
	IdempotencyKey *string `json:"-"`
}

// apiNames holds the names under which the API knows each kind of holding.
var apiNames = map[model.AssetKind]struct{ noun, keyField, amountField string }{
	model.AssetWallet: {"wallet", "currency", "amount"},
	model.AssetItem:   {"inventory", "item", "quantity"},
	model.AssetFact:   {"fact", "fact", "value"},
}

var verbs = map[model.LedgerCause]string{model.CauseGrant: "Grant", model.CauseTake: "Take", model.CauseSet: "Set"}

// Adjust carries an adjustment out, and returns the holding as it then stands.
func (s *Service) Adjust(ctx context.Context, adjustment Adjustment) (model.Holding, error) {
	caller, player := access.From(ctx), adjustment.Player
	if err := CheckReason(adjustment.Reason); err != nil {
		return model.Holding{}, err
	}
	scope := Scope{World: player.World, Players: []string{player.Key}}
	if adjustment.IdempotencyKey == nil {
		return Transact(ctx, s, scope, func(tx *Tx) (model.Holding, error) { return s.adjust(tx, caller, adjustment) })
	}
	request, err := NewRequest(caller, player, *adjustment.IdempotencyKey, "adjust", adjustment)
	if err != nil {
		return model.Holding{}, err
	}
	scope.Keys = []model.RetryKey{request.Key}
	return Transact(ctx, s, scope, func(tx *Tx) (model.Holding, error) {
		holding, _, err := Once(tx, request, func() (model.Holding, error) { return s.adjust(tx, caller, adjustment) })
		return holding, err
	})
}

func (s *Service) adjust(tx *Tx, caller access.Caller, a Adjustment) (model.Holding, error) {
	customer, names := tx.Customer(a.Player.Key), apiNames[a.Asset.Kind]
	if refusal := shop.Of(tx.Snapshot).CheckAsset(customer, a.Asset, s.maxFacts); refusal != nil {
		return model.Holding{}, refusal.At(names.keyField)
	}
	before := customer.Holdings[a.Asset]
	delta, refusal := a.delta(before)
	if refusal == nil && a.Asset.Kind == model.AssetWallet {
		refusal = shop.Of(tx.Snapshot).Wallet(a.Asset.Key).CheckAmount(model.Money(a.Amount))
	}
	if refusal != nil {
		return model.Holding{}, refusal.At(names.amountField)
	}
	if err := tx.move(caller, a, delta); err != nil {
		return model.Holding{}, err
	}
	tx.Audit(caller, customer.Key, names.noun+verbs[a.Cause], a.Reason, "player %s had %s and now has %s",
		customer.Key, shop.DescribeAmount(a.Asset, before), shop.DescribeAmount(a.Asset, before+delta))
	return tx.Holding(customer.Key, a.Asset), nil
}

func (a Adjustment) delta(before int64) (int64, *model.Refusal) {
	switch {
	case a.Cause == model.CauseSet && a.Amount < 0 && a.Asset.Kind != model.AssetFact:
		return 0, model.Refusef(shop.CodeInvalidAmount, "the amount must not be negative")
	case a.Cause == model.CauseSet:
		return a.Amount - before, nil
	case a.Amount <= 0:
		return 0, model.Refusef(shop.CodeInvalidAmount, "the amount must be above 0")
	case a.Cause == model.CauseTake:
		return -a.Amount, nil
	}
	return a.Amount, nil
}

func (tx *Tx) move(caller access.Caller, a Adjustment, delta int64) error {
	if delta == 0 {
		return nil
	}
	customer, posting := tx.Customer(a.Player.Key), model.Posting{Asset: a.Asset, Delta: delta}
	// The range is checked first, so that its refusal wins over that of a shop's room.
	if err := shop.Of(tx.Snapshot).CheckPosting(customer, posting); err != nil {
		if refusal, ok := errors.AsType[model.UserError](err); ok && a.Asset.Kind == model.AssetFact {
			refusal.Reason().Field = []string{"value"}
		}
		return err
	}
	if err := tx.checkRoom(customer, a.RoomIn, posting); err != nil {
		return err
	}
	tx.PostChecked(model.LedgerEntry{Player: customer.Key, Cause: a.Cause, Actor: ActorOf(caller), Reason: a.Reason}, posting)
	return nil
}

// UnknownShop refuses the key of a shop that a revision lacks, and suggests a similar key.
func UnknownShop(shops *shop.Set, key string) *model.Refusal {
	return model.Refusef(model.CodeNotFound, "there is no shop %.128q%s", key, shops.SuggestShop(key))
}

func (tx *Tx) checkRoom(customer *shop.Customer, shopKey string, posting model.Posting) error {
	if shopKey == "" {
		return nil
	}
	shops := shop.Of(tx.Snapshot)
	definition := shops.Shop(shopKey)
	if definition == nil {
		return UnknownShop(shops, shopKey).At("roomIn")
	}
	if refusal := definition.CheckRoom(customer, posting); refusal != nil {
		return refusal.At("quantity")
	}
	return nil
}
