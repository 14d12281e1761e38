package moneyloop

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// Loop is a money loop in a live world.
type Loop struct {
	// Message says which trades make the loop, and what it gains.
	Message string
	steps   []step
}

// Passes reports whether the loop makes a wanted trade in one shop.
func (l Loop) Passes(shopKey string, wanted func(*shop.Product, model.Side) bool) bool {
	return slices.ContainsFunc(l.steps, func(s step) bool { return s.shop.Key == shopKey && wanted(s.product, s.side) })
}

// SellsBack reports whether the loop only buys one product and sells it back.
func (l Loop) SellsBack() bool { return len(l.steps) == 2 && l.steps[0].product == l.steps[1].product }

// NeedsOperator reports whether the loop counts on a promotion or an override that an operator started, which Check cannot see.
func (l Loop) NeedsOperator() bool {
	return slices.ContainsFunc(l.steps, func(s step) bool {
		return s.override == duringOverride || slices.ContainsFunc(s.promotions, func(p *shop.Promotion) bool { return p.Live })
	})
}

// Live finds the loops among a world's shops, with their overrides and the promotions that are running or still
// to come. It reads no counters. A pause closes no loop, because nothing is checked when the pause ends.
func Live(shops []*shop.LiveState) []Loop {
	var now, later []offer
	overridden := false
	for _, live := range shops {
		s := contentOffer(live.Shop)
		s.live, s.promotions = live, live.Promotions()
		s.lasting = slices.DeleteFunc(s.lasting, func(p *shop.Promotion) bool { return live.State.Ended[p.Key] })
		now = append(now, s)
		s.overridesOver = true
		later = append(later, s)
		overridden = overridden || len(live.State.Overrides) > 0
	}
	routes := slices.Concat(findSellBacks(now), find(now))
	if overridden {
		routes = slices.Concat(routes, findSellBacks(later), find(later))
	}
	var loops []Loop
	// A loop is told once for each pair of the product that begins it and the product that ends it.
	told := map[[2]*shop.Product]bool{}
	for _, found := range routes {
		steps := found.plan(one)
		if ends := [2]*shop.Product{steps[0].product, found.last.product}; !told[ends] {
			told[ends] = true
			loops = append(loops, Loop{describe(found), steps})
		}
	}
	return loops
}

// findSellBacks finds the products that gain money when they are bought and sold back, at any stock.
func findSellBacks(offers []offer) (found []*route) {
	for _, s := range offers {
		discounts := bestDiscounts{}
		for _, product := range s.AllProducts() {
			buy := s.buyTerms(product, discounts)
			for _, sell := range s.sellTerms(product) {
				if loop := sellBack(s, product, buy, sell); loop != nil {
					found = append(found, loop)
				}
			}
		}
	}
	return found
}

func sellBack(s offer, product *shop.Product, buy, sell terms) *route {
	rewardShare := mul(sell.factor, product.TaxFactor(model.Sell))
	if product.DisplayOnly || product.HasOwnTerms() || rewardShare.Sign() == 0 {
		return nil
	}
	depleted, gains := shop.FirstGain(buy.curve, sell.curve, quo(mul(buy.factor, product.TaxFactor(model.Buy)), rewardShare))
	bought, sold := purchase(s, product, buy, depleted), sale(s, product, sell, depleted)
	if !gains || bought == nil || sold == nil {
		return nil
	}
	return &route{last: sold, inputs: []*route{{last: bought, inputs: []*route{{}}}}}
}
