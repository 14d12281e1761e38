package shop

import (
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/model"
)

// The codes with which an operator's or a menu's request is refused.
const (
	CodeStockOutOfRange = "STOCK_OUT_OF_RANGE"
	CodeStockNotTracked = "STOCK_NOT_TRACKED"
	CodeStockConflict   = "STOCK_CONFLICT"
	CodeInvalidPrice    = "INVALID_PRICE"
	CodeNotReversible   = "NOT_REVERSIBLE"
	CodeMenuOutdated    = "MENU_OUTDATED"
)

// TradeRefusal is a shop's refusal in its own words.
type TradeRefusal struct {
	model.Refusal
	// Draft is the message before its tokens are filled, and Text the message with its styles.
	Draft        richtext.Draft
	Text         richtext.Text
	CurrentTotal *model.Money
	Available    *int
	MissingItems []model.ItemAmount

	cause error
}

// NewTradeRefusal returns a refusal whose message has the draft's own values filled in, and no other tokens.
func NewTradeRefusal(code string, draft richtext.Draft) *TradeRefusal {
	text := draft.Text()
	return &TradeRefusal{Refusal: model.Refusal{Code: code, Message: text.Plain()}, Draft: draft, Text: text}
}

// SetText replaces the refusal's text. Message also names the server's limit, if one was passed.
func (r *TradeRefusal) SetText(text richtext.Text) {
	r.Text, r.Message = text, text.Plain()
	if r.cause != nil {
		r.Message += " (" + r.cause.Error() + ")"
	}
}

// StockRefusal refuses a change of stock, and says where the stock stands.
type StockRefusal struct {
	model.Refusal
	State *ItemState
}

// ShortfallRefusal refuses to take more than a player holds.
type ShortfallRefusal struct {
	model.Refusal
	MissingMoney *model.Money
	MissingItems []model.ItemAmount
}
