package menu

import (
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content"
	"github.com/lorekeep/lorekeep/internal/rules/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/shop"
	"github.com/lorekeep/lorekeep/internal/rules/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/translation"
	"github.com/lorekeep/lorekeep/model"
)

// Scene is one reader in front of one shop, at one instant.
type Scene struct {
	Snapshot   *content.Snapshot
	Translator translation.Translator
	// Market may be nil for a scene that only answers placeholders.
	Market *shop.Market
	// Customer is nil for nobody in particular.
	Customer   *shop.Customer
	PlayerName string
	// MarketOf loads another shop that a placeholder asks about. It may return nil.
	MarketOf func(*shop.Shop) *shop.Market
}

// lookup gives the value of a token. A nil one has none.
type lookup func(token string) (richtext.Text, bool)

func either(first, second lookup) lookup {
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

func (s *Scene) listing(market *shop.Market, item *shop.Item) shop.Listing {
	if s.Customer == nil {
		return market.Listing(item, "")
	}
	return market.Listing(item, s.Customer.Key)
}

// text translates a text. Its tokens are filled in afterwards, so that a translation may move them.
func (s *Scene) text(text shop.Text) string {
	if s.Translator.IsSource() || text.Source == "" {
		return text.Source
	}
	if definition := s.Snapshot.Definition(text.Kind, text.Key); definition != nil && definition.Body.At(text.Pointer).Str() != "" {
		return s.Translator.TextAt(definition, text.Pointer)
	}
	return s.Translator.Text(text.Source)
}

// lines translates a list of texts, which an override may lengthen or shorten.
func (s *Scene) lines(texts []shop.Text) []string {
	if len(texts) > 0 && !s.Translator.IsSource() {
		list, isItem := strings.CutSuffix(texts[0].Pointer, "/0")
		if definition := s.Snapshot.Definition(texts[0].Kind, texts[0].Key); isItem && definition != nil && definition.Body.At(list) != nil {
			return s.Translator.TextsAt(definition, list)
		}
	}
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = s.text(text)
	}
	return lines
}

// fill substitutes tokens and placeholders together, in one pass.
func (s *Scene) fill(template string, tokens lookup) richtext.Text {
	return richtext.Expand(template, func(token string) (richtext.Text, bool) {
		if tokens != nil {
			if value, ok := tokens(token); ok {
				return value, true
			}
		}
		switch {
		case token == "player" || token == playerPlaceholder:
			return richtext.Literal(s.PlayerName), true
		case token == "currency" && s.Market != nil:
			return richtext.Markup(s.Market.Shop.Currency.Symbol), true
		case strings.HasPrefix(token, placeholderPrefix):
			value, _ := s.Placeholder(token)
			return value, true
		}
		return richtext.Text{}, false
	})
}

// Expand fills the placeholders of a template that is not part of the content.
func (s *Scene) Expand(template string) richtext.Text { return s.fill(template, nil) }

func (s *Scene) say(text shop.Text, tokens lookup) richtext.Text { return s.fill(s.text(text), tokens) }

func (s *Scene) sayLines(templates []string, tokens lookup) []richtext.Text {
	var lines []richtext.Text
	for _, template := range splitLines(templates) {
		lines = append(lines, s.fill(template, tokens))
	}
	return lines
}

func splitLines(templates []string) []string {
	var lines []string
	for _, template := range templates {
		lines = append(lines, strings.Split(template, "\n")...)
	}
	return lines
}

func (s *Scene) snippet(key string, tokens lookup) richtext.Text {
	found, _ := snippet.Open(s.Snapshot, s.Translator).Get(key)
	return s.fill(found.Source(), tokens)
}

// Outdated is the answer to a click on a menu that was drawn before a release.
func (s *Scene) Outdated() richtext.Text { return s.snippet("menu.outdated", nil) }

// Say returns one of the shop's messages that has no tokens of its own.
func (s *Scene) Say(message shop.Text) richtext.Text { return s.say(message, nil) }

// Info returns what the INFO button says.
func (s *Scene) Info() []richtext.Text {
	return s.sayLines(s.lines(s.Market.Shop.Texts.InfoMessage), nil)
}

// Receipt returns the message and the sound, if any, for a trade that was made.
func (s *Scene) Receipt(trade *model.Trade) (richtext.Text, *shop.Sound) {
	from := s.Market.Shop
	message, sound := from.Texts.Purchase, from.BuySound
	if trade.Side == model.Sell {
		message, sound = from.Texts.Sell, from.SellSound
	}
	values := richtext.Values{"amount": number(trade.Quantity), "price": richtext.Literal(trade.Total.String())}
	if len(trade.Payment) > 0 {
		values["price"] = s.payment(trade.Payment)
	}
	if item := from.Item(trade.ShopItem); item != nil {
		return s.say(message, either(values.Lookup, s.productTokens(item))), sound
	}
	return s.say(message, values.Lookup), sound
}

// payment lists what a barter took, in the form of a list of missing items.
func (s *Scene) payment(paid []model.ItemAmount) richtext.Text {
	texts, goods := &s.Market.Shop.Texts, shop.Of(s.Snapshot).Goods
	parts := make([]richtext.Text, len(paid))
	for i, line := range paid {
		values := richtext.Values{"amount": number(line.Quantity), "name": s.costName(goods.Get(line.Item))}
		parts[i] = s.say(texts.MissingItem, values.Lookup)
	}
	return richtext.Join(richtext.Markup(s.text(texts.MissingSeparator)), parts...)
}
