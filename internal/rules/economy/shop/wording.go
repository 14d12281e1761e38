package shop

import (
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// Wording puts a revision's shop texts into one reader's language. A text is
// translated first and its tokens are filled afterwards.
type Wording struct {
	// Snapshot is the whole revision, whoever the reader is, because a shop's rules need all of it.
	Snapshot   *content.Snapshot
	Translator translation.Translator
	// projection is what the reader may see, or nil if that is everything.
	projection *content.Snapshot
}

// NewWording returns the wording for a reader's languages. If the snapshot is a projection, it leaves out what that hides.
func NewWording(snapshot *content.Snapshot, preference locale.Preference, source model.Locale) Wording {
	w := Wording{Snapshot: snapshot.Whole(), Translator: translation.Of(snapshot.Whole()).Translator(preference, source)}
	if snapshot != w.Snapshot {
		w.projection = snapshot
	}
	return w
}

// Template returns a text translated, its tags and tokens still in it.
func (w Wording) Template(text Text) string {
	if text.Source == "" || w.hidesText(text) {
		return ""
	}
	return w.Translator.LookupAt(translation.Address{Kind: text.Kind, Key: text.Key, Pointer: text.Pointer}, text.Source).Text
}

// Markup returns a text translated, with no token filled.
func (w Wording) Markup(text Text) richtext.Text { return richtext.Markup(w.Template(text)) }

// Templates translates the lines of one field. A translation may have a different number of lines.
func (w Wording) Templates(lines []Text) []string {
	if len(lines) > 0 && w.hidesText(lines[0]) {
		return nil
	}
	if len(lines) > 0 && !w.Translator.IsSource() {
		first := lines[0]
		definition := w.Snapshot.Definition(first.Kind, first.Key)
		if list, isList := strings.CutSuffix(first.Pointer, "/0"); isList && definition != nil && definition.Body.At(list) != nil {
			return w.Translator.TextsAt(definition, list)
		}
	}
	templates := make([]string, len(lines))
	for i, line := range lines {
		templates[i] = w.Template(line)
	}
	return templates
}

// Message returns the shop's message for a decision: the reason for a denial, or else the confirmation of the trade.
func (w Wording) Message(shop *Shop, decision Decision) richtext.Draft {
	message, values := shop.Texts.Purchase, richtext.Values{"amount": richtext.Literal(strconv.Itoa(decision.Quantity))}
	if decision.Price != nil {
		values["price"] = richtext.Literal(decision.Price.Total.String())
	} else {
		values["price"] = w.Markup(shop.Texts.NoPrice)
	}
	switch denial := decision.Denial; {
	case denial == nil && decision.Side == model.Sell:
		message = shop.Texts.Sell
	case denial == nil && (decision.Price == nil || decision.Price.Total == 0 && decision.Costs != nil):
		values["price"] = w.Amounts(shop, richtext.Text{}, decision.Payment, decision.Costs)
	case denial == nil:
		values["price"] = w.Amounts(shop, values["price"], nil, decision.Costs)
	case denial.Code == CodeLimitReached || denial.Code == CodeNoEconomy || denial.Code == CodeCriteriaNotMet:
		return richtext.Draft{Template: w.Template(denial.Message)}
	default:
		message, values["missing"] = denial.Message, w.List(shop, denial.Missing)
	}
	return richtext.Draft{Template: w.Template(message), Values: values}
}

// List joins the lines of a barter into one text.
func (w Wording) List(shop *Shop, costs []Cost) richtext.Text {
	entries := make([]richtext.Text, len(costs))
	for i, cost := range costs {
		entries[i] = w.Cost(shop, shop.Texts.MissingItem, cost)
	}
	return richtext.Join(w.Markup(shop.Texts.MissingSeparator), entries...)
}

// Cost fills the {amount} and {name} of a format with one line of a barter.
func (w Wording) Cost(shop *Shop, format Text, cost Cost) richtext.Text {
	name := w.Item(cost.Item).labelInList().Or(shop.Texts.UnknownItemName)
	return richtext.Fill(w.Template(format), richtext.Values{"amount": richtext.Literal(strconv.Itoa(cost.Quantity)), "name": w.Markup(name)})
}

// Refusal returns a denied decision as a user error, and nil for any other.
func (w Wording) Refusal(shop *Shop, decision Decision) *TradeRefusal {
	denial := decision.Denial
	if denial == nil {
		return nil
	}
	refusal := NewTradeRefusal(denial.Code, w.Message(shop, decision))
	refusal.cause = denial.Cause
	refusal.SetText(refusal.Text)
	refusal.Available = denial.Available
	if decision.Price != nil {
		refusal.CurrentTotal = &decision.Price.Total
	}
	for _, cost := range denial.Missing {
		refusal.MissingItems = append(refusal.MissingItems, model.ItemAmount{Item: cost.Item.Key, Quantity: cost.Quantity})
	}
	switch {
	case denial.Code == CodePriceChanged:
		refusal.Field = []string{PriceLimitField(decision.Side)}
	case denial.Code == CodeInvalidAmount || denial.Available != nil:
		refusal.Field = []string{"quantity"}
	}
	return refusal
}

// PriceLimitField names the API's input field that holds an order's PriceLimit.
func PriceLimitField(side model.Side) string {
	if side == model.Buy {
		return "maxTotal"
	}
	return "minTotal"
}
