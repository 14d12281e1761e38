package shop

import (
	"fmt"

	"github.com/lorekeep/lorekeep/model"
)

// Reserve takes the stock and the limits for a decision that was not denied,
// while the game is asked for the money. It moves no price.
func (l *LiveState) Reserve(decision Decision, player string) *model.PendingTrade {
	pending := &model.PendingTrade{Trade: *l.record(decision, player), PrivateStock: l.Shop.PerPlayer}
	pending.Status = model.TradePending
	l.reserve(pending, 1)
	return pending
}

// Settle completes a reserved trade, and numbers it. A trade reserved before a reset used the stock of the old cycle, so
// it does not change the new one.
func (l *LiveState) Settle(pending *model.PendingTrade) {
	if pending.Cycle == l.State.Cycle {
		l.reserve(pending, -1)
		l.count(&pending.Trade, 1)
		l.moveStock(&pending.Trade)
	}
	pending.Status, pending.Number = model.TradeSettled, l.NextNumber()
}

// CancelReservation gives back what a trade reserved, unless the shop has been reset since.
func (l *LiveState) CancelReservation(pending *model.PendingTrade) {
	if pending.Cycle == l.State.Cycle {
		l.reserve(pending, -1)
	}
}

func (l *LiveState) reserve(pending *model.PendingTrade, sign int64) {
	l.count(&pending.Trade, sign)
	if pending.Side == model.Sell {
		return
	}
	// StockKey is not used, because a release may have changed perPlayer since the trade was reserved.
	stock := CounterKey{Item: pending.ShopItem}
	if pending.PrivateStock {
		stock.Player = pending.Player
	}
	l.update(stock, func(c *Counter) { c.Reserved += sign * int64(pending.Quantity) })
}

// pendingProfit returns a warning if players could gain because pending purchases do not raise the price, or "".
func (s *Shop) pendingProfit(product *Product) string {
	buy, sell := product.Curve(model.Buy), product.Curve(model.Sell)
	if !s.Currency.External() || s.PerPlayer || buy == nil || sell == nil || sell.Flat() {
		return ""
	}
	cost, reward := mul(buy.At(0), product.TaxFactor(model.Buy)), mul(sell.At(product.StockMax-1), product.TaxFactor(model.Sell))
	if cost.Sign() == 0 || reward.Cmp(cost) <= 0 {
		return ""
	}
	return fmt.Sprintf("players who wait for the game at the same time can all buy %q for %s, "+
		"and then sell it back for up to %s; lower sellPriceMax, or set perPlayer",
		product.Key, describePrice(cost), describePrice(reward))
}
