package bind

import (
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

const maxCurvePoints = 201

// ShopItem is a product in a storefront.
type ShopItem struct {
	Front   *trading.Storefront
	Product *shop.Product
	Index   int
}

// ID implements Node.
func (i *ShopItem) ID() string { return viewID("ShopItem", i.Front, i.Product.Key) }

// isDefinitionHidden reports whether the reader may see only the product's present terms, and not the rules behind them.
func (i *ShopItem) isDefinitionHidden() bool {
	return i.Front.Wording.Hides(shop.KindShops) || i.Product.Pool != nil && i.Front.Wording.Hides(shop.KindPools)
}

// Key is unique in the shop.
func (i *ShopItem) Key() string { return i.Product.Key }

// Name is the product's, else that of its item.
func (i *ShopItem) Name() (richtext.Text, error) {
	return trading.Render(i.Front, func(r menu.Renderer) richtext.Text { return r.Name(i.Product) })
}

// Lore is the product's own.
func (i *ShopItem) Lore() ([]richtext.Text, error) {
	return trading.Render(i.Front, func(r menu.Renderer) []richtext.Text { return r.Lore(i.Product) })
}

func lines(wording shop.Wording, texts []shop.Text) []*richtext.Text {
	return Pointers(Map(wording.Templates(texts), richtext.Markup))
}

// Item is what a buyer receives.
func (i *ShopItem) Item() *GameItem { return NewGameItem(i.Front.Wording, i.Product.Item) }

// PriceMode says how the product is priced.
func (i *ShopItem) PriceMode() shop.PriceMode { return i.Product.Mode }

// BarterPrice is nil without a usable one.
func (i *ShopItem) BarterPrice() []*ItemQuantity {
	if len(i.Product.BarterPrice) == 0 {
		return nil
	}
	return NewItemQuantities(i.Front.Wording, i.Product.BarterPrice)
}

// TaxRate is a percentage.
func (i *ShopItem) TaxRate() string { return shop.FormatDecimal(i.Product.TaxRate) }

// PoolKey is nil for the shop's own products.
func (i *ShopItem) PoolKey() *string {
	if i.Product.Pool == nil || i.isDefinitionHidden() {
		return nil
	}
	return &i.Product.Pool.Key
}

// Unlocked reports whether the player passes the product's criteria.
func (i *ShopItem) Unlocked() bool { return i.Front.Customer.Meets(i.Product.Criteria) }

// PlayerLimit is nil for none.
func (i *ShopItem) PlayerLimit() *int { return OrNull(i.Product.PlayerLimit) }

// GlobalLimit is nil for none.
func (i *ShopItem) GlobalLimit() *int { return OrNull(i.Product.GlobalLimit) }

// RemainingLimit is nil where no limit applies.
func (i *ShopItem) RemainingLimit(side model.Side) *int {
	if units, limited := i.Front.Remaining(i.Product, side, i.Front.Customer); limited {
		return new(units)
	}
	return nil
}

// Held is nil without a player.
func (i *ShopItem) Held() *int {
	if i.Front.Customer == nil {
		return nil
	}
	return new(int(i.Front.Customer.Holdings[model.ItemAsset(i.Product.Item.Key)]))
}

// Room is nil without a player or a bound.
func (i *ShopItem) Room() *int {
	if i.Front.Customer == nil || i.Front.Shop.InventorySlots == nil {
		return nil
	}
	return new(i.Front.Shop.RoomFor(i.Product, i.Front.Customer))
}

// State holds the product's live values.
func (i *ShopItem) State() *shop.ItemState { return i.Front.StateOf(i.Product) }

// Quote decides an order without carrying it out.
func (i *ShopItem) Quote(side model.Side, quantity *int, measure shop.Measure) (*Quote, error) {
	quote, err := i.QuoteValue(side, quantity, measure)
	if err != nil {
		return nil, err
	}
	return &quote, nil
}

// QuoteValue is Quote for a caller that has the memory for it.
func (i *ShopItem) QuoteValue(side model.Side, quantity *int, measure shop.Measure) (Quote, error) {
	units, err := Units(quantity, measure)
	if err != nil {
		return Quote{}, err
	}
	order := shop.Order{Product: i.Product, Side: side, Measure: measure, Quantity: units}
	quote := Quote{Side: side, front: i.Front, decision: i.Front.Decide(order, i.Front.Customer)}
	quote.Quantity = quote.decision.Quantity
	if price := quote.decision.Price; price != nil {
		quote.Subtotal, quote.Discount, quote.Tax, quote.Total = &price.Subtotal, &price.Discount, &price.Tax, &price.Total
		quote.Bonus = &price.Bonus
	}
	return quote, nil
}

// Units reads the quantity of an order, which only an exact one may state.
func Units(quantity *int, measure shop.Measure) (int, error) {
	switch {
	case quantity == nil:
		return 1, nil
	case measure != shop.Exactly:
		return 0, model.Errorf(model.BadUserInput, "the measure %s finds the quantity; leave `quantity` out", measure)
	}
	return *quantity, nil
}

// PriceCurve plots the content's list prices.
func (i *ShopItem) PriceCurve(points int) ([]*shop.CurvePoint, error) {
	if points < 2 || points > maxCurvePoints {
		return nil, model.Errorf(model.BadUserInput, "`points` must be from 2 to %d", maxCurvePoints)
	}
	if i.isDefinitionHidden() {
		return nil, nil
	}
	return Pointers(i.Product.Plot(points)), nil
}

// Quote shows a decision.
type Quote struct {
	Side                                  model.Side
	Quantity                              int
	Subtotal, Discount, Bonus, Tax, Total *model.Money

	front    *trading.Storefront
	decision shop.Decision
}

// Work implements charges.Worker.
func (q *Quote) Work() int {
	if q == nil {
		return 0
	}
	return q.decision.Work
}

// Payment is what a barter would take.
func (q *Quote) Payment() []*ItemQuantity {
	return NewItemQuantities(q.front.Wording, q.decision.Payment)
}

// Promotions lists those that were counted.
func (q *Quote) Promotions() []*Promotion { return showPromotions(q.front, q.decision.Promotions) }

// Refusal is nil for a trade that would succeed.
func (q *Quote) Refusal() *shop.TradeRefusal {
	refusal := q.front.Wording.Refusal(q.front.Shop, q.decision)
	// The refusal holds even if its message mentions something that cannot be loaded.
	_ = q.front.FillRefusal(q.decision.Product.Key, refusal)
	return refusal
}

// GameItem is an item in one reader's language.
type GameItem struct {
	item    *shop.Item
	wording shop.Wording
}

// NewGameItem shows an item; nil gives nil.
func NewGameItem(wording shop.Wording, item *shop.Item) *GameItem {
	if item == nil {
		return nil
	}
	return &GameItem{wording.Item(item), wording}
}

// Key is what inventories count the item under.
func (g *GameItem) Key() string { return g.item.Key }

// Name is never empty.
func (g *GameItem) Name() richtext.Text { return g.wording.Markup(g.item.Label()) }

// Lore describes the item.
func (g *GameItem) Lore() []*richtext.Text { return lines(g.wording, g.item.Lore) }

// StackSize is the units in one slot.
func (g *GameItem) StackSize() int { return g.item.StackSize }

// Material is nil if unknown.
func (g *GameItem) Material() *string { return OrNull(g.item.Material) }

// Body is nil for an item that the content no longer has.
func (g *GameItem) Body() *jsondoc.Value { return g.item.Body }

// Source returns the item's definition, which may be nil, and the revision that it was read from.
func (g *GameItem) Source() (*content.Definition, *content.Snapshot) {
	return g.item.Definition, g.wording.Shown()
}

// ItemQuantity is a number of units of one item.
type ItemQuantity struct {
	Item     *GameItem
	Quantity int
}

// NewItemQuantities shows the lines of a barter.
func NewItemQuantities(wording shop.Wording, costs []shop.Cost) []*ItemQuantity {
	return Map(costs, func(cost shop.Cost) *ItemQuantity {
		return &ItemQuantity{NewGameItem(wording, cost.Item), cost.Quantity}
	})
}
