package trading

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// Adjustment grants, takes or sets some of a wallet, an item or a fact, outside any trade.
type Adjustment struct {
	// Player must come from the caller's Subject.
	Player model.Player `json:"-"`
	Asset  model.Asset  `json:"asset"`
	// Cause is CauseGrant, CauseTake or CauseSet.
	Cause model.LedgerCause `json:"cause"`
	// Amount is in cents, units or a fact's own terms.
	Amount int64 `json:"amount"`
	// RoomIn, if set, is the shop whose inventorySlots must hold the items.
	RoomIn string `json:"roomIn,omitempty"`
	Reason string `json:"reason,omitempty"`
	// IdempotencyKey may be nil only for setting a fact, which moves no value.
	IdempotencyKey *string `json:"-"`
}

// vocabulary holds the names under which the API knows each kind of holding.
var vocabulary = map[model.AssetKind]struct{ noun, keyField, amountField string }{
	model.AssetWallet: {"wallet", "currency", "amount"},
	model.AssetItem:   {"inventory", "item", "quantity"},
	model.AssetFact:   {"fact", "fact", "value"},
}

var verbs = map[model.LedgerCause]string{model.CauseGrant: "Grant", model.CauseTake: "Take", model.CauseSet: "Set"}

// Adjust carries an adjustment out, and returns the holding as it then stands.
func (s *Service) Adjust(ctx context.Context, adjustment Adjustment) (model.Holding, error) {
	caller, player := access.From(ctx), adjustment.Player
	if err := checkReason(adjustment.Reason); err != nil {
		return model.Holding{}, err
	}
	return transact(ctx, s, player.World, scope{players: []string{player.Key}}, func(b *books) (model.Holding, error) {
		adjust := func() (model.Holding, error) { return b.adjust(caller, adjustment) }
		if adjustment.IdempotencyKey == nil {
			return adjust()
		}
		request, err := newRequest(caller, player, *adjustment.IdempotencyKey, "adjust", adjustment)
		if err != nil {
			return model.Holding{}, err
		}
		return idempotency.Once(b.tx, request, b.at, adjust)
	})
}

func (b *books) adjust(caller access.Caller, a Adjustment) (model.Holding, error) {
	customer, names := b.customers[a.Player.Key], vocabulary[a.Asset.Kind]
	if refusal := b.checkAsset(customer, a.Asset); refusal != nil {
		return model.Holding{}, refusal.At(names.keyField)
	}
	before := customer.Holdings[a.Asset]
	delta, refusal := a.delta(before)
	if refusal != nil {
		return model.Holding{}, refusal.At(names.amountField)
	}
	if err := b.move(customer, a, delta); err != nil {
		return model.Holding{}, err
	}
	b.noteOn(customer.Key, caller, names.noun+verbs[a.Cause], a.Reason, "player %s had %s and now has %s",
		customer.Key, shop.DescribeAmount(a.Asset, before), shop.DescribeAmount(a.Asset, before+delta))
	return b.holding(customer.Key, a.Asset), nil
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

func (b *books) move(customer *shop.Customer, a Adjustment, delta int64) error {
	if delta == 0 {
		return nil
	}
	if a.Asset.Kind == model.AssetFact {
		value := customer.Holdings[a.Asset] + delta
		if value < math.MinInt32 || value > math.MaxInt32 {
			return model.Refusef(shop.CodeInvalidAmount, "a fact is from %d to %d, and would be %d", math.MinInt32, math.MaxInt32, value).At("value")
		}
		b.hold(customer.Key, a.Asset, value)
		return nil
	}
	posting := model.Posting{Asset: a.Asset, Delta: delta}
	if err := customer.CheckPostings([]model.Posting{posting}); err != nil {
		return err
	}
	if err := b.checkRoom(customer, a.RoomIn, posting); err != nil {
		return err
	}
	b.post(model.LedgerEntry{Player: customer.Key, Cause: a.Cause, Reason: a.Reason}, posting)
	return nil
}

func (b *books) checkRoom(customer *shop.Customer, shopKey string, posting model.Posting) error {
	if shopKey == "" {
		return nil
	}
	definition := b.catalog.Shop(shopKey)
	if definition == nil {
		return unknownShop(b.catalog, shopKey).At("roomIn")
	}
	if room := definition.Room(b.catalog.Items.Get(posting.Key), customer); posting.Delta > int64(room) {
		return model.Refusef(shop.CodeInventoryFull, "player %q has room for %d more of %q", customer.Key, room, posting.Key).At("quantity")
	}
	return nil
}

// checkAsset catches a mistyped key, which would put value where no shop can
// reach it. What a player already holds stays within reach after the content drops it.
func (b *books) checkAsset(customer *shop.Customer, asset model.Asset) *model.Refusal {
	if _, held := customer.Holdings[asset]; held {
		return nil
	}
	if !shop.ValidKey(asset.Key) {
		return model.Refusef(model.CodeInvalidInput, "a key has 1 to %d bytes and no control characters", shop.MaxKeyBytes)
	}
	switch asset.Kind {
	case model.AssetWallet:
		wallets := []string{shop.PointsWallet, shop.VaultWallet}
		for _, currency := range b.catalog.Wallets() {
			wallets = append(wallets, currency.Key)
		}
		if !slices.Contains(wallets, asset.Key) {
			return model.Refusef(model.CodeNotFound, "no shop uses a wallet %q; the wallets are %s", asset.Key, strings.Join(distinct(wallets), ", "))
		}
	case model.AssetItem:
		if b.catalog.Items.Find(asset.Key) == nil {
			return model.Refusef(model.CodeNotFound, "there is no item %q%s", asset.Key, shape.Suggest(asset.Key, b.catalog.Items.Keys()))
		}
	case model.AssetFact:
		if len(customer.Holdings.OfKind(model.AssetFact)) >= b.config.MaxFacts {
			return model.Refusef(shop.CodeLimitReached, "a player has at most %d facts; raise it with %s", b.config.MaxFacts, model.MaxFacts)
		}
	}
	return nil
}
