package direct

import (
	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// tradePayload is for a payload without user errors.
var tradePayload = table[bind.TradePayload]{
	"trade":      object(func(p *bind.TradePayload) *model.Trade { return p.Trade }, trade),
	"state":      object(func(p *bind.TradePayload) *shop.ItemState { return p.State }, itemState),
	"wallet":     object(func(p *bind.TradePayload) *bind.Wallet { return p.Wallet }, wallet),
	"message":    derive(signature{nullable: true, fields: richText.signatures()}, richText.column(), writeMessage),
	"replayed":   boolean(func(p *bind.TradePayload) bool { return p.Replayed }),
	"userErrors": emptyList[bind.TradePayload](),
}

// writeMessage leaves a message that still needs the shop to the resolver.
func writeMessage(o *output, payload *bind.TradePayload, write writer[richtext.Text]) {
	if !payload.Message.IsComplete() {
		o.failed = true
	} else if message := payload.Message.Text(); message.IsEmpty() {
		o.raw("null")
	} else {
		write(o, &message)
	}
}

var trade = table[model.Trade]{
	"id":           text((*model.Trade).ID),
	"key":          text(func(t *model.Trade) string { return t.Key }),
	"number":       integer(func(t *model.Trade) int64 { return t.Number }),
	"shopKey":      text(func(t *model.Trade) string { return t.Shop }),
	"itemKey":      text(func(t *model.Trade) string { return t.ShopItem }),
	"itemIndex":    integer(func(t *model.Trade) int { return t.ItemIndex }),
	"playerKey":    text(func(t *model.Trade) string { return t.Player }),
	"side":         text(func(t *model.Trade) string { return string(t.Side) }),
	"quantity":     integer(func(t *model.Trade) int { return t.Quantity }),
	"subtotal":     money(func(t *model.Trade) *model.Money { return &t.Subtotal }),
	"discount":     money(func(t *model.Trade) *model.Money { return &t.Discount }),
	"tax":          money(func(t *model.Trade) *model.Money { return &t.Tax }),
	"total":        money(func(t *model.Trade) *model.Money { return &t.Total }),
	"status":       text(func(t *model.Trade) string { return string(t.Status) }),
	"revisionHash": text(func(t *model.Trade) string { return t.Revision }),
}

var wallet = table[bind.Wallet]{
	"id":        text((*bind.Wallet).ID),
	"playerKey": text((*bind.Wallet).PlayerKey),
	"balance":   money(func(w *bind.Wallet) *model.Money { return new(w.Balance()) }),
}
