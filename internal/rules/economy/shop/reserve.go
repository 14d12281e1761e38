package shop

import (
	"github.com/lorekeep/lorekeep/model"
)

// Reserve takes the stock and the limits for a decision that was not denied,
// while the game is asked for the money. See depletionFor for how it moves prices.
func (l *LiveState) Reserve(decision Decision, player string) *model.PendingTrade {
	pending := &model.PendingTrade{Trade: *l.record(decision, player), PrivateStock: l.Shop.PerPlayer}
	pending.Status = model.TradePending
	l.reserve(pending, 1)
	return pending
}

// Settle completes a reserved trade, and counts it. A trade reserved before a reset used the stock of the old cycle, so
// it does not change the new one.
func (l *LiveState) Settle(pending *model.PendingTrade) {
	if pending.Cycle == l.State.Cycle {
		l.reserve(pending, -1)
		l.count(&pending.Trade, 1)
		l.moveStock(&pending.Trade, pending.PrivateStock)
	}
	l.countLifetime(&pending.Trade, 1)
	l.CountTrade()
	pending.Status = model.TradeSettled
}

// CancelReservation gives back what a trade reserved, unless the shop has been reset since.
func (l *LiveState) CancelReservation(pending *model.PendingTrade) {
	if pending.Cycle == l.State.Cycle {
		l.reserve(pending, -1)
	}
}

func (l *LiveState) reserve(pending *model.PendingTrade, sign int64) {
	l.count(&pending.Trade, sign)
	l.update(stockOf(&pending.Trade, pending.PrivateStock), func(c *Counter) {
		if units := sign * int64(pending.Quantity); pending.Side == model.Buy {
			c.Reserved += units
		} else {
			// A sale that has been pending since before the upgrade to this counter was never added to it.
			c.PendingSales = max(c.PendingSales+units, 0)
		}
	})
}
