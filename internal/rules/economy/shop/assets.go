package shop

import "github.com/lorekeep/lorekeep/model"

// AssetsInvolved lists the holdings that a trade of a product can read or change. It returns false if the trade needs all
// of the customer's holdings: to work out the room in a bounded inventory, or to find a pending trade in the game's
// currency.
func (l *LiveState) AssetsInvolved(product *Product) (assets []model.Asset, listed bool) {
	if l.Shop.InventorySlots != nil || l.Shop.Currency.External() {
		return nil, false
	}
	assets = []model.Asset{model.WalletAsset(l.Shop.Currency.Key), model.ItemAsset(product.Item.Key)}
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
	addFacts(l.Shop.Criteria)
	addFacts(product.Criteria)
	for _, promotion := range l.Promotions() {
		addFacts(promotion.Criteria)
	}
	return assets, true
}
