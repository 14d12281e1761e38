package notification

import (
	"cmp"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// OfTrade announces a trade with the shop's texts, without their styles. A shop or an item that a release has since
// removed is named by its key.
func OfTrade(wording shop.Wording, trade *model.Trade, playerName string) Announcement {
	shops := shop.Of(wording.Snapshot)
	values := map[string]string{
		"player": cmp.Or(playerName, trade.Player), "player_key": trade.Player, "amount": strconv.Itoa(trade.Quantity),
		"shop": trade.Shop, "item": wording.Markup(shops.Items.Get(trade.Item).Label()).Plain(), "price": trade.Total.String(), "currency": "",
	}
	if in := shops.Shop(trade.Shop); in != nil {
		values["shop"] = cmp.Or(wording.Markup(in.Texts.Title).Plain(), in.Name)
		values["currency"] = richtext.Markup(in.Currency.Symbol).Plain()
		values["price"] = price(wording, in, trade).Plain()
		if product := in.Product(trade.ShopItem); product != nil {
			values["item"] = wording.Markup(product.Label()).Plain()
		}
	}
	occasion := Buy
	switch {
	case trade.Status == model.TradeReversed:
		occasion = Reversal
	case trade.Side == model.Sell:
		occasion = Sell
	}
	return Announcement{Occasion: occasion, Shop: trade.Shop, Values: values}
}

func price(wording shop.Wording, in *shop.Shop, trade *model.Trade) richtext.Text {
	var money richtext.Text
	if trade.Total > 0 || len(trade.Payment)+len(trade.Costs) == 0 {
		money = richtext.Fill(wording.Template(in.Texts.PriceFormat), richtext.Values{
			"amount": richtext.Literal(trade.Total.String()), "currency": richtext.Markup(in.Currency.Symbol),
		})
	}
	payment := make([]shop.Cost, len(trade.Payment))
	for i, paid := range trade.Payment {
		payment[i] = shop.Cost{Item: shop.Of(wording.Snapshot).Items.Get(paid.Item), Quantity: paid.Quantity}
	}
	return wording.Amounts(in, money, payment, trade.Costs)
}
