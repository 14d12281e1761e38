package shop

import (
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/model"
)

// CounterKeys lists the counters that a player's trade of a product reads and writes.
func CounterKeys(item, player string) []CounterKey {
	return []CounterKey{{}, {Item: item}, {Player: player}, {item, player}}
}

func (l *LiveState) update(key CounterKey, change func(*Counter)) {
	counter := l.Counter(key)
	change(&counter)
	l.Counters[key] = counter
}

// Apply moves the stock and the counters for a decision that was not denied, and returns the trade. The caller sets the
// trade's key, world and revision, opens its bundle if it has one, and applies its Postings.
func (l *LiveState) Apply(decision Decision, player string) *model.Trade {
	trade := l.record(decision, player)
	l.count(trade, 1)
	l.countLifetime(trade, 1)
	l.moveStock(trade, l.Shop.PerPlayer)
	return trade
}

// CountTrade counts one more stored trade of the shop. The count becomes the trade's number when it is stored.
func (l *LiveState) CountTrade() { l.update(CounterKey{}, func(c *Counter) { c.Trades++ }) }

// record returns the trade that a decision describes, without moving anything.
func (l *LiveState) record(decision Decision, player string) *model.Trade {
	trade := &model.Trade{
		Shop: l.Shop.Key, Player: player, Side: decision.Side, Quantity: decision.Quantity,
		ShopItem: decision.Product.Key, ItemIndex: slices.Index(l.Products(), decision.Product), Item: decision.Product.Item.Key,
		Status: model.TradeSettled, Cycle: l.State.Cycle, CreatedAt: l.Now, Costs: decision.Costs,
	}
	if decision.Bundle != nil {
		trade.Granted = &model.Granted{}
	}
	if decision.Price != nil {
		trade.Currency, trade.External, trade.Price = l.Shop.Currency.Key, l.Shop.Currency.External(), *decision.Price
	}
	for _, cost := range decision.Payment {
		trade.Payment = append(trade.Payment, model.ItemAmount{Item: cost.Item.Key, Quantity: cost.Quantity})
	}
	return trade
}

// count adds a trade to the counters of the limits, or subtracts it if sign is -1. Trades are counted even where there is
// no limit, so that a limit which a later release adds takes them into account.
func (l *LiveState) count(trade *model.Trade, sign int64) {
	for _, key := range CounterKeys(trade.ShopItem, trade.Player) {
		l.update(key, func(c *Counter) {
			if trade.Side == model.Buy {
				c.Bought += sign * int64(trade.Quantity)
			} else {
				c.Sold += sign * int64(trade.Quantity)
			}
		})
	}
}

// countLifetime is count for a product's lifetimeLimit. A pending purchase is counted only when it settles, because its
// player can start no other before then.
func (l *LiveState) countLifetime(trade *model.Trade, sign int64) {
	if trade.Side == model.Buy {
		l.update(CounterKey{trade.ShopItem, trade.Player}, func(c *Counter) { c.Lifetime += sign * int64(trade.Quantity) })
	}
}

// stockOf names the counter of the stock that a trade used. Shop.StockKey would
// not do, because a release may have changed perPlayer since the trade was decided.
func stockOf(trade *model.Trade, privateStock bool) CounterKey {
	if privateStock {
		return CounterKey{trade.ShopItem, trade.Player}
	}
	return CounterKey{Item: trade.ShopItem}
}

// moveStock takes a buy out of the stock or puts a sale into it, and notes the
// price that the trend starts from.
func (l *LiveState) moveStock(trade *model.Trade, privateStock bool) {
	stock := stockOf(trade, privateStock)
	if product := l.Shop.Product(trade.ShopItem); product != nil {
		l.update(stock, func(c *Counter) {
			c.LastPrice = product.listPrice(l.Curve(product, model.Buy), model.Buy, product.depletionFor(model.Buy, *c))
		})
	}
	if trade.Side == model.Buy {
		l.deplete(stock, trade.Quantity)
	} else {
		trade.Overstock = trade.Quantity + l.deplete(stock, -trade.Quantity)
	}
}

// deplete takes units from a stock, or puts them back if units is negative, as far as the stock's bounds allow. It
// returns the number moved, with the same sign.
func (l *LiveState) deplete(stock CounterKey, units int) (moved int) {
	most := int64(math.MaxInt64)
	if product := l.Shop.Product(stock.Item); product != nil && product.StockMax > 0 {
		most = int64(product.StockMax)
	}
	l.update(stock, func(c *Counter) {
		before := min(c.Depleted, most)
		c.Depleted = min(max(before+int64(units), 0), most)
		moved = int(c.Depleted - before)
	})
	return moved
}

// Undo gives back the stock and the limits that a trade used. A reset since
// then has already done so. privateStock is what perPlayer was when the trade was made.
func (l *LiveState) Undo(trade *model.Trade, privateStock bool) {
	l.countLifetime(trade, -1)
	if trade.Cycle != l.State.Cycle {
		return
	}
	l.count(trade, -1)
	if stock := stockOf(trade, privateStock); trade.Side == model.Buy {
		l.deplete(stock, -trade.Quantity)
	} else {
		l.deplete(stock, trade.Quantity-trade.Overstock)
	}
}

// SetStock sets the stock on offer. The stock must be from 0 to stockCeiling.
func (l *LiveState) SetStock(product *Product, player string, stock int) {
	depleted := l.stockCeiling(product, player) - stock
	l.update(l.Shop.StockKey(product.Key, player), func(c *Counter) { c.Depleted = int64(depleted) })
}

// stockCeiling returns the product's StockMax, less what pending trades hold.
func (l *LiveState) stockCeiling(product *Product, player string) int {
	return max(product.StockMax-int(l.stockCounter(product, player).Reserved), 0)
}

// Postings returns what a trade does to its player's holdings. What leaves comes first.
func Postings(trade *model.Trade) []model.Posting { return append(Taken(trade), Given(trade)...) }

// Taken returns the postings of what a trade takes from its player, apart from money that the game holds.
func Taken(trade *model.Trade) (postings []model.Posting) {
	if trade.Side == model.Sell {
		return []model.Posting{{Asset: model.ItemAsset(trade.Item), Delta: -int64(trade.Quantity)}}
	}
	for _, paid := range trade.Payment {
		postings = append(postings, model.Posting{Asset: model.ItemAsset(paid.Item), Delta: -int64(paid.Quantity)})
	}
	for _, cost := range trade.Costs {
		postings = append(postings, model.Posting{Asset: cost.Asset, Delta: -cost.Delta})
	}
	return append(postings, inWallet(trade, -trade.Total)...)
}

// Given returns the postings of what a trade gives its player, apart from money that the game holds.
func Given(trade *model.Trade) []model.Posting {
	switch {
	case trade.Side == model.Sell:
		return inWallet(trade, trade.Total)
	case trade.Granted != nil:
		return trade.Granted.Postings
	}
	return []model.Posting{{Asset: model.ItemAsset(trade.Item), Delta: int64(trade.Quantity)}}
}

func inWallet(trade *model.Trade, change model.Money) []model.Posting {
	if trade.External || change == 0 {
		return nil
	}
	return []model.Posting{{Asset: model.WalletAsset(trade.Currency), Delta: int64(change)}}
}
