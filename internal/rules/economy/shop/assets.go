package shop

import "github.com/lorekeep/lorekeep/model"

// AssetsInvolved lists all of a customer's holdings that a trade of an item can
// read or change. It returns false where every item counts: for the room in a
// bounded inventory, and for the pending trade that bars another with the game's money.
func (m *LiveState) AssetsInvolved(product *Product) (assets []model.Asset, listed bool) {
	if m.Shop.InventorySlots != nil || m.Shop.Currency.External() {
		return nil, false
	}
	assets = []model.Asset{model.WalletAsset(m.Shop.Currency.Key), model.ItemAsset(product.Item.Key)}
	for _, cost := range product.BarterPrice {
		assets = append(assets, model.ItemAsset(cost.Item.Key))
	}
	addFacts := func(criteria Criteria) {
		for _, criterion := range criteria {
			assets = append(assets, model.FactAsset(criterion.Fact))
		}
	}
	addFacts(m.Shop.Criteria)
	addFacts(product.Criteria)
	for _, promotion := range m.Promotions() {
		addFacts(promotion.Criteria)
	}
	return assets, true
}
