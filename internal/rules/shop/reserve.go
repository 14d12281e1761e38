package shop

import "github.com/lorekeep/lorekeep/model"

// Reserve takes the stock and the limits for a decision that was not denied,
// while the game is asked for the money. It moves no price.
func (m *Market) Reserve(decision Decision, player string) *model.PendingTrade {
	pending := &model.PendingTrade{Trade: *m.record(decision, player), PrivateStock: m.Shop.PerPlayer}
	pending.Status = model.TradePending
	m.reserve(pending, 1)
	return pending
}

// Settle completes a reserved trade, and numbers it. One reserved before a
// reset has used the stock of that cycle, and leaves the new one alone.
func (m *Market) Settle(pending *model.PendingTrade) {
	if pending.Cycle == m.State.Cycle {
		m.reserve(pending, -1)
		m.count(&pending.Trade, 1)
		m.moveStock(&pending.Trade)
	}
	pending.Status, pending.Number = model.TradeSettled, m.NextNumber()
}

// Release gives back what a trade reserved, but only into its own cycle.
func (m *Market) Release(pending *model.PendingTrade) {
	if pending.Cycle == m.State.Cycle {
		m.reserve(pending, -1)
	}
}

func (m *Market) reserve(pending *model.PendingTrade, sign int64) {
	m.count(&pending.Trade, sign)
	if pending.Side == model.Sell {
		return
	}
	// Not StockKey, since a release may have changed perPlayer in between.
	stock := CounterKey{Item: pending.ShopItem}
	if pending.PrivateStock {
		stock.Player = pending.Player
	}
	m.update(stock, func(c *Counter) { c.Reserved += sign * int64(pending.Quantity) })
}
