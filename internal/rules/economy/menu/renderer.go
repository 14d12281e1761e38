package menu

import (
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
)

// Renderer renders the texts and menus of a storefront. Placeholder and Expand also work on a storefront
// without a shop. A Renderer is for one goroutine.
type Renderer struct {
	*shop.Storefront
	data  TemplateData
	needs *Needs
}

// NewRenderer returns a renderer that takes from data whatever the storefront itself does not hold.
func NewRenderer(front *shop.Storefront, data TemplateData) Renderer {
	return Renderer{front, data, &Needs{}}
}

// lookup gives the value of a token. A nil one has none.
type lookup func(token string) (richtext.Text, bool)

func firstOf(first, second lookup) lookup {
	if second == nil {
		return first
	}
	return func(token string) (richtext.Text, bool) {
		if value, ok := first(token); ok {
			return value, true
		}
		return second(token)
	}
}

func number(n int) richtext.Text { return richtext.Markup(strconv.Itoa(n)) }

func (r Renderer) listing(product *shop.Product) shop.Listing {
	return r.Listing(product, r.PlayerKey())
}

func (r Renderer) text(text shop.Text) string { return r.Wording.Template(text) }

// fill substitutes tokens and placeholders together, in one pass.
func (r Renderer) fill(template string, tokens lookup) richtext.Text {
	return richtext.Expand(template, func(token string) (richtext.Text, bool) {
		if tokens != nil {
			if value, ok := tokens(token); ok {
				return value, true
			}
		}
		switch {
		case token == "player" || token == playerPlaceholder:
			return richtext.Literal(r.playerName()), true
		case token == "currency" && r.LiveState != nil:
			return richtext.Markup(r.Shop.Currency.Symbol), true
		case strings.HasPrefix(token, placeholderPrefix):
			value, _ := r.Placeholder(token)
			return value, true
		}
		return richtext.Text{}, false
	})
}

// Expand fills the placeholders of a template that is not part of the content.
func (r Renderer) Expand(template string) richtext.Text { return r.fill(template, nil) }

func (r Renderer) render(text shop.Text, tokens lookup) richtext.Text {
	return r.fill(r.text(text), tokens)
}

// renderOr is render, but returns a plain name in place of an empty text.
func (r Renderer) renderOr(text shop.Text, tokens lookup, name string) richtext.Text {
	if text.Source == "" {
		return richtext.Literal(name)
	}
	return r.render(text, tokens)
}

func (r Renderer) snippet(key string, tokens lookup) richtext.Text {
	found, _ := snippet.Of(r.Wording.Snapshot, r.Wording.Translator).Get(key)
	return r.fill(found.Source(), tokens)
}

// Outdated is the answer to a click on a menu that was drawn before a release.
func (r Renderer) Outdated() richtext.Text { return r.snippet("menu.outdated", nil) }

// Render returns one of the shop's messages that has no tokens of its own.
func (r Renderer) Render(message shop.Text) richtext.Text { return r.render(message, nil) }

// Info returns what the INFO button says.
func (r Renderer) Info() []richtext.Text { return r.renderLines(nil, r.Shop.Texts.InfoMessage, nil) }

// TradeMessage fills the message of a trade in one pass: its own values, the product's tokens, and placeholders.
func (r Renderer) TradeMessage(itemKey string, message richtext.Draft) richtext.Text {
	var productTokens lookup
	if product := r.Shop.Product(itemKey); product != nil {
		productTokens = r.productTokens(product)
	}
	return r.fill(message.Template, firstOf(message.Values.Lookup, productTokens))
}

// Title returns the shop's own title, else its name.
func (r Renderer) Title() richtext.Text {
	return r.renderOr(r.Shop.Texts.Title, nil, r.Wording.ShopName(r.Shop))
}
