package bind

import (
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
	"github.com/lorekeep/lorekeep/model"
)

// TradePayload shows the result of a trade or of its reversal.
type TradePayload struct {
	trading.Outcome
	// Order is what the outcome's message is about. A reversal has neither.
	Order      trading.Order
	Wallet     *Wallet
	Wallets    []*Wallet
	Inventory  []*InventoryEntry
	UserErrors []model.UserError
}
