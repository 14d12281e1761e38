package webhooks

import (
	"math/big"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// The types in this file are a published format: add to them, never remove.

var wireTypes = map[model.WebhookEventType]string{
	model.WebhookEventTypeTradeSettled:   "trade.settled",
	model.WebhookEventTypeTradeReversed:  "trade.reversed",
	model.WebhookEventTypeReleaseCreated: "release.created",
	model.WebhookEventTypeWebhookTested:  "webhook.tested",

	model.WebhookEventTypeTransactionApplied:  "transaction.applied",
	model.WebhookEventTypeTransactionReversed: "transaction.reversed",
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
	Bonus    string             `json:"bonus,omitempty"`
	// Granted is a list, even an empty one, exactly if the product has grants. Item then did not move.
	Granted []amountData `json:"granted,omitzero"`
	Costs   []amountData `json:"costs,omitempty"`
}

// amountData is an amount of an item, a currency or a fact. One of the three keys is set.
type amountData struct {
	Item     *string `json:"item,omitempty"`
	Currency *string `json:"currency,omitempty"`
	Fact     *string `json:"fact,omitempty"`
	Amount   string  `json:"amount"`
}

func newAmountData(postings []model.Posting) []amountData {
	amounts := make([]amountData, len(postings))
	for i, p := range postings {
		amounts[i] = amountData{p.ItemKey(), p.CurrencyKey(), p.FactKey(), p.FormatDelta()}
	}
	return amounts
}

// costs reads Costs back.
func (d tradeData) costs() ([]model.Posting, error) {
	var costs []model.Posting
	for _, cost := range d.Costs {
		hundredths, err := model.ParseMoney(cost.Amount)
		switch {
		case err != nil:
			return nil, err
		case cost.Currency != nil:
			costs = append(costs, model.Posting{Asset: model.WalletAsset(*cost.Currency), Delta: int64(hundredths)})
		case cost.Item != nil:
			costs = append(costs, model.Posting{Asset: model.ItemAsset(*cost.Item), Delta: int64(hundredths / 100)})
		}
	}
	return costs, nil
}

func newTradeData(t *model.Trade, playerName string) tradeData {
	data := tradeData{
		worldData: worldData(t.World), Trade: t.Key, Revision: t.Revision, Shop: t.Shop, ShopItem: t.ShopItem, Item: t.Item,
		Player: t.Player, PlayerName: playerName, Side: t.Side, Quantity: t.Quantity, Currency: t.Currency,
		Subtotal: t.Subtotal.String(), Discount: t.Discount.String(), Tax: t.Tax.String(), Total: t.Total.String(), Payment: t.Payment,
		Costs: newAmountData(t.Costs),
	}
	if t.Bonus > 0 {
		data.Bonus = t.Bonus.String()
	}
	if t.Granted != nil {
		data.Granted = newAmountData(t.Granted.Postings)
	}
	return data
}

type transactionData struct {
	worldData
	Transaction string      `json:"transaction"`
	Source      string      `json:"source,omitempty"`
	Revision    string      `json:"revision"`
	Entries     []entryData `json:"entries"`
}

type entryData struct {
	Player  string          `json:"player"`
	Kind    model.AssetKind `json:"kind"`
	Asset   string          `json:"asset"`
	Change  string          `json:"change"`
	Balance string          `json:"balance"`
}

func newTransactionData(t *model.Transaction, entries []model.LedgerEntry) transactionData {
	data := transactionData{worldData(t.World), t.Key, t.Source, t.Revision, make([]entryData, len(entries))}
	for i, e := range entries {
		data.Entries[i] = entryData{e.Player, e.Kind, e.Asset.Key, e.Kind.Format(big.NewInt(e.Delta)), e.Kind.Format(big.NewInt(e.Balance))}
	}
	return data
}

type releaseData struct {
	worldData
	Revision         string `json:"revision"`
	PreviousRevision string `json:"previousRevision,omitempty"`
	Actor            string `json:"actor"`
	Note             string `json:"note"`
}
