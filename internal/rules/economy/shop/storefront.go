package shop

import (
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// Storefront is a shop as one reader sees it at one instant. Nothing changes
// it, so any number of goroutines may read it.
type Storefront struct {
	*LiveState
	Release *model.Release
	// Customer is nil if the reader named no player.
	Customer *Customer
	Wording  Wording
}

// PlayerKey returns the customer's key, or "".
func (s *Storefront) PlayerKey() string { return s.Customer.key() }

// ItemState is a Listing with the keys that identify it, and backs the API's ShopItemState. It does not vary by language.
type ItemState struct {
	World            model.World
	ShopKey, ItemKey string
	// Owner is the player whose private stock it is, and otherwise empty.
	Owner string
	Listing
	// Reserved is the units that pending purchases hold.
	Reserved int `json:",omitempty"`
	// PromotionKeys names the running promotions that cover the product, whatever their criteria.
	PromotionKeys []string `json:",omitempty"`
}

// ID is the state's opaque id.
func (s *ItemState) ID() string {
	return model.NewID("ShopItemState", s.World.Setting, s.World.Channel, s.ShopKey, s.Owner, s.ItemKey)
}

// PlayerKey returns the Owner, or nil.
func (s *ItemState) PlayerKey() *string {
	if s.Owner == "" {
		return nil
	}
	return &s.Owner
}

// ItemState returns a product's state as one player sees it. The player may be "".
func (l *LiveState) ItemState(world model.World, product *Product, player string) *ItemState {
	state := &ItemState{
		World: world, ShopKey: l.Shop.Key, ItemKey: product.Key, Owner: l.Shop.StockKey(product.Key, player).Player,
		Listing: l.Listing(product, player), Reserved: int(l.stockCounter(product, player).Reserved),
	}
	for _, promotion := range l.Promotions() {
		if promotion.Active(l.Now) && (promotion.Covers(product, model.Buy) || promotion.Covers(product, model.Sell)) {
			state.PromotionKeys = append(state.PromotionKeys, promotion.Key)
		}
	}
	return state
}

// Status is the live state of a shop as a whole. It varies by neither language nor player.
type Status struct {
	World   model.World
	ShopKey string
	Cycle   int64
	// NextResetAt is nil for a shop that never resets by itself.
	NextResetAt *time.Time
	Paused      bool
	// ItemKeys lists what is on display, and PromotionKeys what is running or still to come.
	ItemKeys, PromotionKeys []string
	// ActivePromotionKeys lists what is running.
	ActivePromotionKeys []string
}

// ID is the status's opaque id.
func (s *Status) ID() string {
	return model.NewID("ShopState", s.World.Setting, s.World.Channel, s.ShopKey)
}

// Status returns the shop's live state.
func (l *LiveState) Status(world model.World) *Status {
	status := &Status{World: world, ShopKey: l.Shop.Key, Cycle: l.State.Cycle, NextResetAt: l.NextResetAt(), Paused: l.State.Paused}
	for _, product := range l.Products() {
		status.ItemKeys = append(status.ItemKeys, product.Key)
	}
	for _, promotion := range l.Promotions() {
		status.PromotionKeys = append(status.PromotionKeys, promotion.Key)
		if promotion.Active(l.Now) {
			status.ActivePromotionKeys = append(status.ActivePromotionKeys, promotion.Key)
		}
	}
	return status
}

// NextResetAt returns nil for a shop that never resets by itself.
func (l *LiveState) NextResetAt() *time.Time {
	if l.State.NextResetAt.IsZero() {
		return nil
	}
	return new(l.State.NextResetAt)
}
