package menu

import (
	"slices"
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
func (r Renderer) Describe(product *shop.Product) Display { return r.describe(product, nil) }

// Name returns a product's own name, else that of its item.
func (r Renderer) Name(product *shop.Product) richtext.Text {
	if product.Name.Source == "" {
		return r.itemName(product.Item)
	}
	return r.name(product, product.Name, r.productTokens(product))
}

// Lore returns a product's own lore.
func (r Renderer) Lore(product *shop.Product) []richtext.Text {
	return r.renderLines(product, product.Lore, r.productTokens(product))
}

func (r Renderer) name(product *shop.Product, format shop.Text, tokens lookup) richtext.Text {
	if template := r.text(format); template != "" && !lacksPrice(template, tokens) {
		return r.fill(template, tokens)
	}
	return r.itemName(product.Item)
}

func (r Renderer) describe(product *shop.Product, outer lookup) Display {
	texts, tokens := &r.Shop.Texts, firstOf(r.productTokens(product), outer)
	name, lore := product.Name, product.Lore
	if name.Source == "" && !product.DisplayOnly {
		name = texts.DefaultNameFormat
	}
	if len(lore) == 0 && !product.DisplayOnly {
		lore = texts.DefaultLoreFormat
	}
	display := Display{Name: r.name(product, name, tokens), Lore: r.renderLines(nil, product.Item.Lore, tokens)}
	display.Lore = append(display.Lore, r.renderLines(product, lore, tokens)...)
	for _, line := range r.Wording.TermLines(r.Shop, product) {
		if line.Format.Source != "" {
			display.Lore = append(display.Lore, r.render(line.Format, firstOf(line.Values.Lookup, tokens)))
		}
	}
	if !product.DisplayOnly {
		display.Lore = append(display.Lore, r.renderLines(product, texts.PriceLore, tokens)...)
	}
	if product.Pool != nil {
		display.Lore = append(display.Lore, r.poolLine(product, tokens)...)
	}
	return display
}

func (r Renderer) poolLine(product *shop.Product, tokens lookup) []richtext.Text {
	line, available := product.Pool.UnlimitedLore, product.Limit
	if product.IsLimited {
		line = product.Pool.LimitedLore
	}
	if left, limited := r.Remaining(product, model.Buy, nil); limited && !product.DisplayOnly {
		available = left
	}
	if line.Source == "" {
		return nil
	}
	return []richtext.Text{r.render(line, firstOf(richtext.Values{"limit": number(available)}.Lookup, tokens))}
}

// renderLines renders the lines of one field. If they are about a product, a line that mentions a price which does not
// exist is dropped, and a line with the barter price is repeated for each item in that price.
func (r Renderer) renderLines(product *shop.Product, texts []shop.Text, tokens lookup) []richtext.Text {
	var templates []string
	for _, template := range r.Wording.Templates(texts) {
		templates = append(templates, strings.Split(template, "\n")...)
	}
	var lines []richtext.Text
	for _, template := range templates {
		switch {
		case product == nil:
			lines = append(lines, r.fill(template, tokens))
		case lacksPrice(template, tokens):
		case richtext.Mentions(template, barterToken):
			for _, cost := range r.barterLines(product) {
				lines = append(lines, r.fill(template, firstOf(richtext.Values{barterToken: cost}.Lookup, tokens)))
			}
		default:
			lines = append(lines, r.fill(template, tokens))
		}
	}
	return lines
}

func lacksPrice(template string, tokens lookup) bool {
	return strings.Contains(template, "{") && slices.ContainsFunc(priceTokens, func(token string) bool {
		if !richtext.Mentions(template, token) {
			return false
		}
		_, exists := tokens(token)
		return !exists
	})
}

func barterable(product *shop.Product) bool {
	return product.BuyEnabled && len(product.BarterPrice) > 0
}

func (r Renderer) barterLines(product *shop.Product) []richtext.Text {
	lines := make([]richtext.Text, len(product.BarterPrice))
	for i, cost := range product.BarterPrice {
		lines[i] = r.Wording.Cost(r.Shop, r.Shop.Texts.ItemPriceLineFormat, cost)
	}
	return lines
}

func (r Renderer) itemName(item *shop.Item) richtext.Text {
	item = r.Wording.Item(item)
	if item.Name.Source == "" {
		return richtext.Literal(r.text(item.Label()))
	}
	return r.render(item.Name, nil)
}

// productTokens has no value for a price that does not exist.
func (r Renderer) productTokens(product *shop.Product) lookup {
	// Most texts mention no price, so the listing is worked out only when one does.
	listing := sync.OnceValue(func() shop.Listing { return r.listing(product) })
	tokens := func(token string) (richtext.Text, bool) {
		switch token {
		case "item":
			return r.itemName(product.Item), true
		case "buy":
			return r.price(listing().ListBuyPrice)
		case "sell":
			return r.price(listing().ListSellPrice)
		case "buy_total":
			return r.price(r.unitTotal(product, model.Buy))
		case "sell_total":
			return r.price(r.unitTotal(product, model.Sell))
		case barterToken:
			return richtext.Join(richtext.Markup(r.text(r.Shop.Texts.MissingSeparator)), r.barterLines(product)...), barterable(product)
		case "stock":
			return number(orZero(listing().Stock)), true
		case "stock_max":
			return number(product.StockMax), true
		}
		return richtext.Text{}, false
	}
	return func(token string) (richtext.Text, bool) {
		if token != "item_name" {
			return tokens(token)
		}
		// The product's name can hold tokens too, except {item_name} itself.
		if template := r.text(product.Name); template != "" && !lacksPrice(template, tokens) {
			return r.fill(template, tokens), true
		}
		if product.Item.Definition != nil && product.Item.Name.Source != "" {
			return r.itemName(product.Item), true
		}
		return r.render(r.Shop.Texts.DefaultItemName, nil), true
	}
}

// unitTotal is what one unit costs or pays after promotions and tax, or nil.
func (r Renderer) unitTotal(product *shop.Product, side model.Side) *model.Money {
	price := r.Decide(shop.Order{Product: product, Side: side, Measure: shop.Exactly, Quantity: 1}, r.Customer).Price
	if price == nil {
		return nil
	}
	return &price.Total
}

func (r Renderer) price(amount *model.Money) (richtext.Text, bool) {
	if amount == nil {
		return richtext.Text{}, false
	}
	return r.render(r.Shop.Texts.PriceFormat, richtext.Values{"amount": richtext.Literal(amount.String())}.Lookup), true
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
