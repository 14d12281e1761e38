package bind

import (
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

// Pages of shops.
type (
	ShopConnection     = Connection[*Shop]
	ShopEdge           = Edge[*Shop]
	ShopItemConnection = Connection[*ShopItem]
	ShopItemEdge       = Edge[*ShopItem]
)

// Shop shows a storefront. All its fields, quotes included, are computed from memory.
type Shop struct{ Front *trading.Storefront }

// NewShop shows a storefront; nil gives nil.
func NewShop(front *trading.Storefront) *Shop {
	if front == nil {
		return nil
	}
	return &Shop{front}
}

// viewID makes the id of something that varies as a storefront does.
func viewID(typeName string, front *trading.Storefront, more ...string) string {
	return model.NewID(typeName, append([]string{
		front.Release.Setting, front.Release.Channel, front.Shop.Key, front.PlayerKey(), front.Wording.Translator.Key(),
	}, more...)...)
}

// ID implements Node.
func (s *Shop) ID() string { return viewID("Shop", s.Front) }

// Key is the key of the shop's definition.
func (s *Shop) Key() string { return s.Front.Shop.Key }

// Name is the author's label.
func (s *Shop) Name() string { return s.Front.Wording.ShopName(s.Front.Shop) }

// Title is the shop's title, else its name.
func (s *Shop) Title() (richtext.Text, error) { return trading.Render(s.Front, menu.Renderer.Title) }

func textOr(wording shop.Wording, text shop.Text, fallback string) richtext.Text {
	if text.Source == "" {
		return richtext.Literal(fallback)
	}
	return wording.Markup(text)
}

// Locale is the language shown.
func (s *Shop) Locale() model.Locale { return s.Front.Wording.Translator.Locale() }

// Revision is the one that defines the shop.
func (s *Shop) Revision() *model.Revision { return s.Front.Release.Revision }

// Player is nil for nobody in particular.
func (s *Shop) Player() *model.Player {
	if s.Front.Customer == nil {
		return nil
	}
	return &model.Player{World: s.Front.Release.World, Key: s.Front.Customer.Key}
}

// Wallet is the player's, in the shop's currency.
func (s *Shop) Wallet() *Wallet {
	if s.Front.Customer == nil || s.Currency().External() {
		return nil
	}
	asset := model.WalletAsset(s.Currency().Key)
	return NewWallet(model.Holding{Player: *s.Player(), Asset: asset, Amount: s.Front.Customer.Holdings[asset]})
}

// Currency is what the shop trades in.
func (s *Shop) Currency() *shop.Currency { return &s.Front.Shop.Currency }

// TaxRate is a percentage.
func (s *Shop) TaxRate() string { return shop.FormatDecimal(s.Front.Shop.TaxRate) }

// PerPlayer reports whether stock is private.
func (s *Shop) PerPlayer() bool { return s.Front.Shop.PerPlayer }

// InventorySlots is nil for no bound.
func (s *Shop) InventorySlots() *int { return s.Front.Shop.InventorySlots }

// GlobalPlayerLimit is nil for none.
func (s *Shop) GlobalPlayerLimit() *int { return OrNull(s.Front.Shop.GlobalPlayerLimit) }

// GlobalBuyLimit is nil for none.
func (s *Shop) GlobalBuyLimit() *int { return OrNull(s.Front.Shop.GlobalBuyLimit) }

// GlobalSellLimit is nil for none.
func (s *Shop) GlobalSellLimit() *int { return OrNull(s.Front.Shop.GlobalSellLimit) }

// Unlocked reports whether the player passes the shop's criteria.
func (s *Shop) Unlocked() bool { return s.Front.Customer.Meets(s.Front.Shop.Criteria) }

// ResetSchedule puts the reset policy in words.
func (s *Shop) ResetSchedule() string { return s.Front.State.Schedule }

// NextResetAt is nil for never.
func (s *Shop) NextResetAt() *time.Time { return s.Front.NextResetAt() }

// State holds the shop's live values.
func (s *Shop) State() *shop.Status { return s.Front.Status(s.Front.Release.World) }

// Item returns an item on display, or nil.
func (s *Shop) Item(key string) *ShopItem {
	item := s.Front.Product(key)
	if item == nil {
		return nil
	}
	return &ShopItem{s.Front, item, slices.Index(s.Front.Products(), item)}
}

// Items pages what is on display.
func (s *Shop) Items(category *string, first int, after *string) (*ShopItemConnection, error) {
	members := map[*shop.Product]bool{}
	for _, candidate := range s.Front.Shop.Categories {
		if category != nil && candidate.Key == *category {
			for _, product := range candidate.Products {
				members[product] = true
			}
		}
	}
	products := s.Front.Products()
	items := make([]ShopItem, 0, len(products))
	for index, item := range products {
		if category == nil || members[item] {
			items = append(items, ShopItem{s.Front, item, index})
		}
	}
	return PageByIndex(Page{First: first, After: after, Work: 2 * (len(products) + len(members))}, Pointers(items), Same)
}

// ShopCategory is a category with the keys of its items on display.
type ShopCategory struct {
	Key         string
	DisplayName richtext.Text
	Icon        *GameItem
	ItemKeys    []string
}

// Categories lists the shop's categories.
func (s *Shop) Categories() []*ShopCategory {
	return Map(s.Front.Shop.Categories, func(category *shop.Category) *ShopCategory {
		shown := &ShopCategory{
			Key: category.Key, DisplayName: textOr(s.Front.Wording, category.DisplayName, category.Key),
			Icon: NewGameItem(s.Front.Wording, category.Icon),
		}
		for _, item := range category.Products {
			if s.Front.Product(item.Key) != nil {
				shown.ItemKeys = append(shown.ItemKeys, item.Key)
			}
		}
		return shown
	})
}

// Promotions lists those that are running or still to come.
func (s *Shop) Promotions() []*Promotion { return showPromotions(s.Front, s.Front.Promotions()) }

// Promotion is a promotion as one reader sees it.
type Promotion struct {
	Key                    string
	DisplayName            richtext.Text
	DiscountPercent        string
	BonusPercent           string
	AppliesTo              shop.Sides
	ItemKeys               []string
	StartsAt               time.Time
	EndsAt                 *time.Time
	Active, Unlocked, Live bool
}

// NewPromotion shows a promotion whose start is fixed.
func NewPromotion(front *trading.Storefront, p *shop.Promotion) *Promotion {
	shown := &Promotion{
		Key: p.Key, DisplayName: textOr(front.Wording, p.DisplayName, p.Key), DiscountPercent: shop.FormatDecimal(p.Percent),
		AppliesTo: p.AppliesTo, ItemKeys: p.Items, StartsAt: p.StartsAt, BonusPercent: "0",
		Active: p.Active(front.Now), Unlocked: front.Customer.Meets(p.Criteria), Live: p.Live,
	}
	if p.HasBonus() {
		shown.BonusPercent = shop.FormatDecimal(p.Bonus)
	}
	if end := p.End(); !end.IsZero() {
		shown.EndsAt = &end
	}
	return shown
}

func showPromotions(front *trading.Storefront, promotions []*shop.Promotion) []*Promotion {
	return Map(promotions, func(p *shop.Promotion) *Promotion { return NewPromotion(front, p) })
}
