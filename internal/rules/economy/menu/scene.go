package menu

import (
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
)

// Scene puts a storefront into words and pictures. One that only answers
// placeholders needs no Market.
type Scene struct{ *shop.Storefront }

// Perform returns what say makes of a storefront, unless something that its texts mention could not be loaded.
func Perform[T any](front *shop.Storefront, say func(Scene) T) (T, error) {
	result := say(Scene{front})
	return result, front.Around.Err()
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

func (s Scene) listing(item *shop.Item) shop.Listing { return s.Listing(item, s.PlayerKey()) }

func (s Scene) text(text shop.Text) string { return s.Wording.Template(text) }

func (s Scene) lines(texts []shop.Text) []string { return s.Wording.Templates(texts) }

// fill substitutes tokens and placeholders together, in one pass.
func (s Scene) fill(template string, tokens lookup) richtext.Text {
	return richtext.Expand(template, func(token string) (richtext.Text, bool) {
		if tokens != nil {
			if value, ok := tokens(token); ok {
				return value, true
			}
		}
		switch {
		case token == "player" || token == playerPlaceholder:
			return richtext.Literal(s.Around.PlayerName()), true
		case token == "currency" && s.Market != nil:
			return richtext.Markup(s.Shop.Currency.Symbol), true
		case strings.HasPrefix(token, placeholderPrefix):
			value, _ := s.Placeholder(token)
			return value, true
		}
		return richtext.Text{}, false
	})
}

// Expand fills the placeholders of a template that is not part of the content.
func (s Scene) Expand(template string) richtext.Text { return s.fill(template, nil) }

func (s Scene) say(text shop.Text, tokens lookup) richtext.Text { return s.fill(s.text(text), tokens) }

func (s Scene) sayLines(templates []string, tokens lookup) []richtext.Text {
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

func (s Scene) snippet(key string, tokens lookup) richtext.Text {
	found, _ := snippet.Open(s.Wording.Snapshot, s.Wording.Translator).Get(key)
	return s.fill(found.Source(), tokens)
}

// Outdated is the answer to a click on a menu that was drawn before a release.
func (s Scene) Outdated() richtext.Text { return s.snippet("menu.outdated", nil) }

// Say returns one of the shop's messages that has no tokens of its own.
func (s Scene) Say(message shop.Text) richtext.Text { return s.say(message, nil) }

// Info returns what the INFO button says.
func (s Scene) Info() []richtext.Text {
	return s.sayLines(s.lines(s.Shop.Texts.InfoMessage), nil)
}

// About fills the trade path's message about a product, in one pass: its own
// values, the product's tokens, and placeholders.
func (s Scene) About(itemKey string, message richtext.Draft) richtext.Text {
	var product lookup
	if item := s.Shop.Item(itemKey); item != nil {
		product = s.productTokens(item)
	}
	return s.fill(message.Template, either(message.Values.Lookup, product))
}

// Reword is About for a refusal, which may be nil. It changes it in place.
func (s Scene) Reword(itemKey string, refusal *shop.TradeRefusal) {
	if refusal != nil && !refusal.Draft.IsComplete() {
		refusal.SetText(s.About(itemKey, refusal.Draft))
	}
}

// Title returns the shop's own title, else its name.
func (s Scene) Title() richtext.Text {
	if s.Shop.Texts.Title.Source == "" {
		return richtext.Literal(s.Shop.Name)
	}
	return s.Say(s.Shop.Texts.Title)
}
