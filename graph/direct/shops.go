package direct

import (
	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

type product = bind.ShopItem

var shopItemEdge = table[bind.Edge[*product]]{
	"cursor": text(func(e *bind.Edge[*product]) string { return e.Cursor }),
	"node":   object(func(e *bind.Edge[*product]) *product { return e.Node }, shopItem),
}

var shopItem = table[product]{
	"id":             text((*product).ID),
	"key":            text((*product).Key),
	"index":          integer(func(i *product) int { return i.Index }),
	"name":           made((*product).Name, richText.column()),
	"hasName":        boolean((*product).HasName),
	"display":        made((*product).Display, display.column()),
	"item":           object((*product).Item, gameItem),
	"priceMode":      text(func(i *product) string { return string(i.PriceMode()) }),
	"barterPrice":    optionalList((*product).BarterPrice, itemQuantity),
	"taxRate":        text((*product).TaxRate),
	"poolKey":        optionalText((*product).PoolKey),
	"unlocked":       boolean((*product).Unlocked),
	"playerLimit":    optionalInteger((*product).PlayerLimit),
	"globalLimit":    optionalInteger((*product).GlobalLimit),
	"lifetimeLimit":  optionalInteger((*product).LifetimeLimit),
	"held":           optionalInteger((*product).Held),
	"room":           optionalInteger((*product).Room),
	"state":          object((*product).State, itemState),
	"remainingLimit": {signature{scalar: "Int", nullable: true, arguments: []string{"side"}}, planRemainingLimit},
	"quote":          {signature{fields: quote.fields, arguments: []string{"side", "quantity", "measure"}}, planQuote},
}

func planRemainingLimit(p planner, field graphql.CollectedField) writer[product] {
	side, given := field.ArgumentMap(p.operation.Variables)["side"].(string)
	if !given {
		return nil
	}
	return optionalInteger(func(i *product) *int { return i.RemainingLimit(model.Side(side)) }).plan(p, field)
}

// planQuote leaves faulty arguments to the generated code, which reports them.
func planQuote(p planner, field graphql.CollectedField) writer[product] {
	arguments := field.ArgumentMap(p.operation.Variables)
	side, hasSide := arguments["side"].(string)
	measure, hasMeasure := arguments["measure"].(string)
	if !hasSide || !hasMeasure {
		return nil
	}
	var quantity *int
	if given := arguments["quantity"]; given != nil {
		units, err := bind.UnmarshalInt(given)
		if err != nil {
			return nil
		}
		quantity = &units
	}
	return made(func(i *product) (bind.Quote, error) {
		return i.QuoteValue(model.Side(side), quantity, shop.Measure(measure))
	}, quote).plan(p, field)
}

var richText = table[richtext.Text]{
	"source": text((*richtext.Text).Source),
	"plain":  text((*richtext.Text).Plain),
}

var display = table[menu.Display]{
	"name": object(func(d *menu.Display) *richtext.Text { return &d.Name }, richText),
	"lore": list(func(d *menu.Display) []*richtext.Text { return bind.Pointers(d.Lore) }, richText),
}

var gameItem = table[bind.GameItem]{
	"key":       text((*bind.GameItem).Key),
	"name":      object(func(g *bind.GameItem) *richtext.Text { return new(g.Name()) }, richText),
	"lore":      list((*bind.GameItem).Lore, richText),
	"stackSize": integer((*bind.GameItem).StackSize),
	"material":  optionalText((*bind.GameItem).Material),
}

var itemQuantity = table[bind.ItemQuantity]{
	"item":     object(func(q *bind.ItemQuantity) *bind.GameItem { return q.Item }, gameItem),
	"quantity": integer(func(q *bind.ItemQuantity) int { return q.Quantity }),
}

var itemState = table[shop.ItemState]{
	"id":            text((*shop.ItemState).ID),
	"shopKey":       text(func(s *shop.ItemState) string { return s.ShopKey }),
	"itemKey":       text(func(s *shop.ItemState) string { return s.ItemKey }),
	"playerKey":     optionalText((*shop.ItemState).PlayerKey),
	"stock":         optionalInteger(func(s *shop.ItemState) *int { return s.Stock }),
	"stockMax":      optionalInteger(func(s *shop.ItemState) *int { return s.StockMax }),
	"listBuyPrice":  money(func(s *shop.ItemState) *model.Money { return s.ListBuyPrice }),
	"listSellPrice": money(func(s *shop.ItemState) *model.Money { return s.ListSellPrice }),
	"trend":         text(func(s *shop.ItemState) string { return string(s.Trend) }),
	"priceDelta":    money(func(s *shop.ItemState) *model.Money { return &s.PriceDelta }),
	"paused":        boolean(func(s *shop.ItemState) bool { return s.Paused }),
}

var quote = table[bind.Quote]{
	"side":     text(func(q *bind.Quote) string { return string(q.Side) }),
	"quantity": integer(func(q *bind.Quote) int { return q.Quantity }),
	"subtotal": money(func(q *bind.Quote) *model.Money { return q.Subtotal }),
	"discount": money(func(q *bind.Quote) *model.Money { return q.Discount }),
	"bonus":    money(func(q *bind.Quote) *model.Money { return q.Bonus }),
	"tax":      money(func(q *bind.Quote) *model.Money { return q.Tax }),
	"total":    money(func(q *bind.Quote) *model.Money { return q.Total }),
	"payment":  list((*bind.Quote).Payment, itemQuantity),
	"refusal":  object((*bind.Quote).Refusal, tradeRefusal),
}.column()

var tradeRefusal = table[shop.TradeRefusal]{
	"code":         text(func(r *shop.TradeRefusal) string { return r.Code }),
	"message":      text(func(r *shop.TradeRefusal) string { return r.Message }),
	"text":         object(func(r *shop.TradeRefusal) *richtext.Text { return &r.Text }, richText),
	"currentTotal": money(func(r *shop.TradeRefusal) *model.Money { return r.CurrentTotal }),
	"available":    optionalInteger(func(r *shop.TradeRefusal) *int { return r.Available }),
}

func money[T any](get func(*T) *model.Money) column[T] {
	return optional(get, leaf("String", func(o *output, amount *model.Money) {
		o.bytes = append(amount.Append(append(o.bytes, '"')), '"')
	}))
}
