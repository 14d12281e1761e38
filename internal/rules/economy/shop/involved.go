package shop

import "github.com/lorekeep/lorekeep/model"

// AssetsInvolved lists the holdings that a trade of a product can read or change. It returns false if the trade needs all
// of the customer's holdings: to work out the room in a bounded inventory, or to find a pending trade in the game's
// currency.
func (s *Shop) AssetsInvolved(product *Product) (assets []model.Asset, listed bool) {
	if s.InventorySlots != nil || s.Currency.External() {
		return nil, false
	}
	assets = []model.Asset{model.WalletAsset(s.Currency.Key), model.ItemAsset(product.Item.Key)}
	for _, cost := range product.BarterPrice {
		assets = append(assets, model.ItemAsset(cost.Item.Key))
	}
	for _, cost := range product.Costs {
		assets = append(assets, cost.Asset)
	}
	if product.Bundle != nil {
		assets = append(assets, product.Bundle.assets()...)
	}
	addFacts := func(criteria Criteria) {
		for _, criterion := range criteria {
			assets = append(assets, model.FactAsset(criterion.Fact))
		}
	}
	addFacts(s.Criteria)
	addFacts(product.Criteria)
	// The promotions that operators start have no criteria.
	for _, promotion := range s.Promotions {
		addFacts(promotion.Criteria)
	}
	return assets, true
}

// SharedCountersInvolved lists the counters that players share and that can change the price of a trade of a product, or
// refuse it. The trade still adds to the other shared counters, but its outcome does not depend on them.
func (s *Shop) SharedCountersInvolved(product *Product) (keys []CounterKey) {
	if s.GlobalBuyLimit > 0 || s.GlobalSellLimit > 0 {
		keys = append(keys, CounterKey{})
	}
	if product.GlobalLimit > 0 || (product.StockMax > 0 && !s.PerPlayer) {
		keys = append(keys, CounterKey{Item: product.Key})
	}
	return keys
}
