package webhooks

import (
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// The types in this file are a published format: add to them, never remove.

var wireTypes = map[model.WebhookEventType]string{
	model.WebhookEventTypeTradeSettled:   "trade.settled",
	model.WebhookEventTypeTradeReversed:  "trade.reversed",
	model.WebhookEventTypeReleaseCreated: "release.created",
	model.WebhookEventTypeWebhookTested:  "webhook.tested",
}

type event[Data any] struct {
	ID        string    `json:"id"`
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      Data      `json:"data"`
}

type worldData struct {
	Setting string `json:"setting"`
	Channel string `json:"channel"`
}

type tradeData struct {
	worldData
	Trade      string     `json:"trade"`
	Revision   string     `json:"revision"`
	Shop       string     `json:"shop"`
	ShopItem   string     `json:"shopItem"`
	Item       string     `json:"item"`
	Player     string     `json:"player"`
	PlayerName string     `json:"playerName,omitempty"`
	Side       model.Side `json:"side"`
	Quantity   int        `json:"quantity"`
	// Currency is empty for barter.
	Currency string             `json:"currency,omitempty"`
	Subtotal string             `json:"subtotal"`
	Discount string             `json:"discount"`
	Tax      string             `json:"tax"`
	Total    string             `json:"total"`
	Payment  []model.ItemAmount `json:"payment,omitempty"`
}

func newTradeData(t *model.Trade, playerName string) tradeData {
	return tradeData{
		worldData: worldData(t.World), Trade: t.Key, Revision: t.Revision, Shop: t.Shop, ShopItem: t.ShopItem, Item: t.Item,
		Player: t.Player, PlayerName: playerName, Side: t.Side, Quantity: t.Quantity, Currency: t.Currency,
		Subtotal: t.Subtotal.String(), Discount: t.Discount.String(), Tax: t.Tax.String(), Total: t.Total.String(), Payment: t.Payment,
	}
}

type releaseData struct {
	worldData
	Revision         string `json:"revision"`
	PreviousRevision string `json:"previousRevision,omitempty"`
	Actor            string `json:"actor"`
	Note             string `json:"note"`
}
