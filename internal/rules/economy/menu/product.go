package menu

import (
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

const barterToken = "item_price"

// priceTokens are the tokens that drop their line where the price does not exist.
var priceTokens = []string{"buy", "sell", "buy_total", "sell_total", barterToken}

// Describe returns a product's name and lore as its slot shows them.
func (s Scene) Describe(item *shop.Item) Display { return s.describe(item, nil) }

// Name returns a product's own name, else that of its goods.
func (s Scene) Name(item *shop.Item) richtext.Text {
	return s.name(item, item.Name, s.productTokens(item))
}

// Lore returns a product's own lore.
func (s Scene) Lore(item *shop.Item) []richtext.Text {
	return s.priced(item, s.lines(item.Lore), s.productTokens(item))
}

func (s Scene) name(item *shop.Item, format shop.Text, tokens lookup) richtext.Text {
	if template := s.text(format); template != "" && !lacksPrice(template, tokens) {
		return s.fill(template, tokens)
	}
	return s.goodName(item.Good)
}

func (s Scene) describe(item *shop.Item, outer lookup) Display {
	texts, tokens := &s.Shop.Texts, either(s.productTokens(item), outer)
	name, lore := item.Name, item.Lore
	if name.Source == "" && !item.DisplayOnly {
		name = texts.DefaultNameFormat
	}
	if len(lore) == 0 && !item.DisplayOnly {
		lore = texts.DefaultLoreFormat
	}
	display := Display{Name: s.name(item, name, tokens), Lore: s.sayLines(s.lines(item.Good.Lore), tokens)}
	display.Lore = append(display.Lore, s.priced(item, s.lines(lore), tokens)...)
	if !item.DisplayOnly {
		display.Lore = append(display.Lore, s.priced(item, s.lines(texts.PriceLore), tokens)...)
	}
	if item.Pool != nil {
		display.Lore = append(display.Lore, s.poolLine(item, tokens)...)
	}
	return display
}

func (s Scene) poolLine(item *shop.Item, tokens lookup) []richtext.Text {
	line, available := item.Pool.UnlimitedLore, item.Limit
	if item.IsLimited {
		line = item.Pool.LimitedLore
	}
	if left, limited := s.Remaining(item, model.Buy, nil); limited && !item.DisplayOnly {
		available = left
	}
	if line.Source == "" {
		return nil
	}
	return []richtext.Text{s.say(line, either(richtext.Values{"limit": number(available)}.Lookup, tokens))}
}

// priced fills in lines about a product, which may be nil. A line that asks for
// a price that does not exist is dropped, and one with a barter price is
// repeated for each item that is asked.
func (s Scene) priced(item *shop.Item, templates []string, tokens lookup) []richtext.Text {
	if item == nil {
		return s.sayLines(templates, tokens)
	}
	var lines []richtext.Text
	for _, template := range splitLines(templates) {
		switch {
		case lacksPrice(template, tokens):
		case richtext.Mentions(template, barterToken):
			for _, cost := range s.barterLines(item) {
				lines = append(lines, s.fill(template, either(richtext.Values{barterToken: cost}.Lookup, tokens)))
			}
		default:
			lines = append(lines, s.fill(template, tokens))
		}
	}
	return lines
}

func lacksPrice(template string, tokens lookup) bool {
	if !strings.Contains(template, "{") {
		return false
	}
	for _, token := range priceTokens {
		if richtext.Mentions(template, token) {
			if _, exists := tokens(token); !exists {
				return true
			}
		}
	}
	return false
}

func barterable(item *shop.Item) bool { return item.BuyEnabled && len(item.BarterPrice) > 0 }

func (s Scene) barterLines(item *shop.Item) []richtext.Text {
	lines := make([]richtext.Text, len(item.BarterPrice))
	for i, cost := range item.BarterPrice {
		lines[i] = s.Wording.Cost(s.Shop, s.Shop.Texts.ItemPriceLineFormat, cost)
	}
	return lines
}

func (s Scene) goodName(good *shop.Good) richtext.Text {
	if good.Name.Source == "" {
		return richtext.Literal(s.text(good.Label()))
	}
	return s.say(good.Name, nil)
}

// productTokens has no value for a price that does not exist.
func (s Scene) productTokens(item *shop.Item) lookup {
	// Most texts need no price, so the listing waits for the first that does.
	listing := sync.OnceValue(func() shop.Listing { return s.listing(item) })
	tokens := func(token string) (richtext.Text, bool) {
		switch token {
		case "item":
			return s.goodName(item.Good), true
		case "buy":
			return s.price(listing().ListBuyPrice)
		case "sell":
			return s.price(listing().ListSellPrice)
		case "buy_total":
			return s.price(s.unitTotal(item, model.Buy))
		case "sell_total":
			return s.price(s.unitTotal(item, model.Sell))
		case barterToken:
			return richtext.Join(richtext.Markup(s.text(s.Shop.Texts.MissingSeparator)), s.barterLines(item)...), barterable(item)
		case "stock":
			return number(orZero(listing().Stock)), true
		case "stock_max":
			return number(item.StockMax), true
		}
		return richtext.Text{}, false
	}
	return func(token string) (richtext.Text, bool) {
		if token != "item_name" {
			return tokens(token)
		}
		// The name has tokens of its own, but cannot hold itself.
		if template := s.text(item.Name); template != "" && !lacksPrice(template, tokens) {
			return s.fill(template, tokens), true
		}
		if item.Good.Definition != nil && item.Good.Name.Source != "" {
			return s.goodName(item.Good), true
		}
		return s.say(s.Shop.Texts.DefaultItemName, nil), true
	}
}

// unitTotal is what one unit costs or pays after promotions and tax, or nil.
func (s Scene) unitTotal(item *shop.Item, side model.Side) *model.Money {
	price := s.Decide(shop.Order{Item: item, Side: side, Measure: shop.Exactly, Quantity: 1}, s.Customer).Price
	if price == nil {
		return nil
	}
	return &price.Total
}

func (s Scene) price(amount *model.Money) (richtext.Text, bool) {
	if amount == nil {
		return richtext.Text{}, false
	}
	return s.say(s.Shop.Texts.PriceFormat, richtext.Values{"amount": richtext.Literal(amount.String())}.Lookup), true
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
