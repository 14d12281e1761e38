package shop

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/shopspring/decimal"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/model"
)

// maxOddsLines bounds the outcomes that a menu lists for one table. The API lists all.
const maxOddsLines = 24

// AssetName returns the name of an item or a currency, else the asset's key.
func (w Wording) AssetName(asset model.Asset) richtext.Text {
	switch asset.Kind {
	case model.AssetItem:
		return w.Markup(w.Item(Of(w.Snapshot).Items.Get(asset.Key)).Label())
	case model.AssetWallet:
		name := Text{Source: Of(w.Snapshot).Wallet(asset.Key).Name, Kind: KindCurrencies, Key: asset.Key, Pointer: "/name"}
		return richtext.Literal(cmp.Or(w.Template(name), asset.Key))
	}
	return richtext.Literal(asset.Key)
}

// amountOf words an amount, or the range from least to most: "3 × Rope", "1–4 × Rope" or "25 Gems".
func (w Wording) amountOf(shop *Shop, least, most model.Posting) richtext.Text {
	number := func(posting model.Posting) string {
		if posting.Kind == model.AssetWallet {
			return decimal.New(posting.Delta, -2).StringFixed(int32(Of(w.Snapshot).Wallet(posting.Key).Decimals()))
		}
		return posting.FormatDelta()
	}
	amount := number(least)
	if most != least {
		amount += "–" + number(most)
	}
	if least.Kind == model.AssetWallet {
		return richtext.Join(richtext.Literal(" "), richtext.Literal(amount), w.AssetName(least.Asset))
	}
	return w.counted(shop, amount, w.AssetName(least.Asset))
}

func (w Wording) counted(shop *Shop, amount string, name richtext.Text) richtext.Text {
	return richtext.Fill(w.Template(shop.Texts.MissingItem), richtext.Values{"amount": richtext.Literal(amount), "name": name})
}

// Amounts joins a trade's money, which is left out if it is empty, a barter's payment and other amounts into one text.
func (w Wording) Amounts(shop *Shop, money richtext.Text, payment []Cost, others []model.Posting) richtext.Text {
	var parts []richtext.Text
	if !money.IsEmpty() {
		parts = append(parts, money)
	}
	if len(payment) > 0 {
		parts = append(parts, w.List(shop, payment))
	}
	for _, other := range others {
		parts = append(parts, w.amountOf(shop, other, other))
	}
	if parts == nil {
		return w.Markup(shop.Texts.NoPrice)
	}
	return richtext.Join(w.Markup(shop.Texts.MissingSeparator), parts...)
}

// WithGranted completes the message of a purchase with what the product's bundle gave. Granted is nil for any other trade.
func (w Wording) WithGranted(shop *Shop, message richtext.Draft, granted *model.Granted) richtext.Draft {
	if granted == nil {
		return message
	}
	shown := slices.DeleteFunc(slices.Clone(granted.Postings), func(p model.Posting) bool { return p.Kind == model.AssetFact })
	message.Values["granted"] = w.Amounts(shop, richtext.Text{}, nil, shown)
	if rolled := w.Template(shop.Texts.Rolled); len(granted.Picks) > 0 && rolled != "" && message.Template != "" {
		message.Template += "<reset>\n" + rolled
	}
	return message
}

// Line is a format with the values of its own tokens.
type Line struct {
	Format Text
	Values richtext.Values
}

// TermLines returns the lines in which a menu shows a product's grants, with the odds of its rolls, and then its costs.
// Facts are the game's own counters, so they are left out.
func (w Wording) TermLines(shop *Shop, product *Product) (lines []Line) {
	if product.Bundle != nil {
		for _, grant := range product.Bundle.Grants {
			switch {
			case grant.Table != nil:
				entry := w.counted(shop, strconv.FormatInt(grant.Delta, 10), w.TableName(grant.Table))
				lines = append(lines, Line{shop.Texts.GrantLine, richtext.Values{"entry": entry}})
				lines = append(lines, w.oddsLines(shop, grant.Table)...)
			case grant.Kind != model.AssetFact:
				lines = append(lines, Line{shop.Texts.GrantLine, richtext.Values{"entry": w.amountOf(shop, grant.Posting, grant.Posting)}})
			}
		}
	}
	for _, cost := range product.Costs {
		lines = append(lines, Line{shop.Texts.CostLine, richtext.Values{"entry": w.amountOf(shop, cost, cost)}})
	}
	return lines
}

func (w Wording) oddsLines(shop *Shop, table *LootTable) (lines []Line) {
	if w.Hides(KindLootTables) {
		return nil
	}
	for _, odds := range table.Odds() {
		least, most := RangeOf(odds)
		if least.Kind != model.AssetItem && least.Kind != model.AssetWallet {
			continue
		}
		if len(lines) == maxOddsLines {
			lines = append(lines, Line{Format: Text{Source: "<gray>…"}})
			break
		}
		// Three significant digits, so that a rare outcome never reads as 0.
		percent, _ := decimal.NewFromString(strconv.FormatFloat(odds.Probability*100, 'g', 3, 64))
		lines = append(lines, Line{shop.Texts.OddsLine, richtext.Values{
			"entry": w.amountOf(shop, least, most), "percent": richtext.Literal(percent.String()),
		}})
	}
	if pity := table.Pity; pity != nil {
		lines = append(lines, Line{shop.Texts.PityLine, richtext.Values{
			"tag": richtext.Literal(pity.Tag), "after": richtext.Literal(strconv.Itoa(pity.After)),
		}})
	}
	return lines
}
