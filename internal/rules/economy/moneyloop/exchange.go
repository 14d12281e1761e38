package moneyloop

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// asset is a currency or an item.
type asset struct {
	money bool
	key   string
}

func currencyOf(s *shop.Shop) asset {
	if s.Currency.External() {
		// Shops that ask the game for the same balance share a currency.
		return asset{true, s.Currency.BalancePlaceholder}
	}
	return asset{true, s.Currency.Key}
}

type amount struct {
	asset
	units *big.Rat
	// number and rough are set by indexExchanges: the asset's number, and the nearest float to units.
	number int
	rough  float64
}

// exchange is one trade of one unit, at the best terms that a player can get.
type exchange struct {
	shop    *shop.Shop
	product *shop.Product
	side    model.Side
	gives   []amount
	gets    amount
	// parts is set for the purchase of a bundle. It holds an exchange for each thing in the bundle, this one included.
	parts []*exchange
	// promotions are those that the terms count on.
	promotions []*shop.Promotion
	// scarce marks a sale at the price of an empty stock.
	scarce bool
	// endedByCriteria marks the purchase of a bundle that uses up a fact which its criteria read.
	endedByCriteria bool
	// override says how the terms count on an operator's price override.
	override overrideUse
}

type overrideUse int

const (
	noOverride overrideUse = iota
	duringOverride
	afterOverride
)

// offer is a shop, with the promotions and the overrides that a search counts on.
type offer struct {
	*shop.Shop
	// promotions may lower the cost of a purchase.
	promotions []*shop.Promotion
	// lasting are the promotions that a seller cannot wait out.
	lasting []*shop.Promotion
	// live is nil in a search of content alone.
	live *shop.LiveState
	// overridesOver has every trade made once the override of its product has ended.
	overridesOver bool
}

func contentOffer(s *shop.Shop) offer {
	// A promotion lowers a reward, so a player waits for the end of any that has one.
	lasting := slices.DeleteFunc(slices.Clone(s.Promotions), func(p *shop.Promotion) bool {
		return !p.EndsAt.IsZero() || p.Duration > 0 || !p.StartsAt.IsZero() || len(p.Criteria) > 0
	})
	return offer{Shop: s, promotions: s.Promotions, lasting: lasting}
}

// limited reports whether stock or a limit ends the exchange within a reset cycle.
func (e *exchange) limited() bool {
	if e.side == model.Sell {
		return e.shop.GlobalSellLimit > 0 || e.scarce
	}
	p := e.product
	return e.endedByCriteria ||
		max(p.StockMax, p.PlayerLimit, p.GlobalLimit, p.LifetimeLimit, e.shop.GlobalBuyLimit, e.shop.GlobalPlayerLimit) > 0
}

var one = big.NewRat(1, 1)

func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }

// exchanges lists the trades that the shops offer. Prices rise as stock falls,
// so buying is best at a full stock, and selling, if scarce is set, at none.
func exchanges(offers []offer, scarce bool) []*exchange {
	var all []*exchange
	moves := factMovesOf(offers)
	for _, s := range offers {
		discounts := bestDiscounts{}
		for _, product := range s.AllProducts() {
			offered := withOwnTerms(cmp.Or(barter(s.Shop, product), purchase(s, product, s.buyTerms(product, discounts), 0)), moves)
			for _, terms := range s.sellTerms(product) {
				offered = append(offered, bestSale(s, product, terms, scarce))
			}
			for _, e := range offered {
				if e != nil && !product.DisplayOnly {
					all = append(all, e)
				}
			}
		}
	}
	return all
}

func itemAmount(item *shop.Item, units int) amount {
	return amount{asset: asset{key: item.Key}, units: big.NewRat(int64(units), 1)}
}

func barter(s *shop.Shop, product *shop.Product) *exchange {
	if !product.BuyEnabled || !product.Barterable() {
		return nil
	}
	e := &exchange{shop: s, product: product, side: model.Buy, gets: itemAmount(product.Item, 1)}
	for _, cost := range product.BarterPrice {
		e.gives = append(e.gives, itemAmount(cost.Item, cost.Quantity))
	}
	return e
}

// terms are what one side of a product is traded at. The curve is nil if that side is not offered.
type terms struct {
	curve *shop.Curve
	discount
	override overrideUse
}

// overrideOf returns the override in force on one side of a product, or nil.
func (s offer) overrideOf(product *shop.Product, side model.Side) *shop.Override {
	if s.live == nil || s.live.Curve(product, side) == product.Curve(side) {
		return nil
	}
	return new(s.live.State.Overrides[product.Key])
}

// buyTerms counts only on the promotions that run while the list price holds.
func (s offer) buyTerms(product *shop.Product, discounts bestDiscounts) terms {
	promotions, override := covering(s.promotions, product, model.Buy), s.overrideOf(product, model.Buy)
	switch {
	case override == nil:
		return terms{product.Curve(model.Buy), discounts.among(promotions), noOverride}
	case s.overridesOver:
		promotions = slices.DeleteFunc(promotions, func(p *shop.Promotion) bool { return p.Over(override.Until) })
		return terms{product.Curve(model.Buy), discounts.among(promotions), afterOverride}
	}
	promotions = slices.DeleteFunc(promotions, func(p *shop.Promotion) bool { return !p.StartsAt.Before(override.Until) })
	return terms{s.live.Curve(product, model.Buy), discounts.among(promotions), duringOverride}
}

// sellTerms lists a seller's choices. Items keep, so a seller may wait for an override to end.
func (s offer) sellTerms(product *shop.Product) []terms {
	promotions := covering(s.lasting, product, model.Sell)
	// A seller also waits for the promotions that together raise the reward most.
	promotions = slices.DeleteFunc(promotions, raisesReward)
	raising := slices.DeleteFunc(slices.Clone(s.promotions), func(p *shop.Promotion) bool { return !raisesReward(p) })
	raising = covering(raising, product, model.Sell)
	if len(raising) > 0 {
		promotions = append(promotions, deepestOverlap(raising, func(p *shop.Promotion) *big.Rat { return quo(one, rewardFactor(p)) })...)
	}
	best := discount{promotions, rewardFactor(promotions...)}
	if s.overrideOf(product, model.Sell) == nil {
		return []terms{{product.Curve(model.Sell), best, noOverride}}
	}
	later := terms{product.Curve(model.Sell), best, afterOverride}
	if s.overridesOver {
		return []terms{later}
	}
	return []terms{{s.live.Curve(product, model.Sell), best, duringOverride}, later}
}

// rewardFactor returns what some promotions together multiply a reward by.
func rewardFactor(promotions ...*shop.Promotion) *big.Rat {
	return mul(shop.PromotionFactor(promotions), shop.BonusFactor(promotions))
}

func raisesReward(p *shop.Promotion) bool { return p.HasBonus() && rewardFactor(p).Cmp(one) > 0 }

// purchase is the purchase of one unit while the stock lacks depleted units, or nil.
func purchase(s offer, product *shop.Product, t terms, depleted int) *exchange {
	if t.curve == nil || t.curve.At(depleted).Sign() == 0 && !product.HasOwnTerms() || !s.Currency.Usable() {
		return nil
	}
	price := mul(mul(t.curve.At(depleted), t.factor), product.TaxFactor(model.Buy))
	return &exchange{
		shop: s.Shop, product: product, side: model.Buy, promotions: t.promotions, override: t.override,
		gives: []amount{{asset: currencyOf(s.Shop), units: price}}, gets: itemAmount(product.Item, 1),
	}
}

// sale is the sale of one unit that leaves the stock lacking depleted units, or nil.
func sale(s offer, product *shop.Product, t terms, depleted int) *exchange {
	if t.curve == nil || !s.Currency.Usable() {
		return nil
	}
	reward := mul(mul(t.curve.At(depleted), t.factor), product.TaxFactor(model.Sell))
	if reward.Sign() == 0 {
		return nil
	}
	return &exchange{
		shop: s.Shop, product: product, side: model.Sell, promotions: t.promotions, override: t.override,
		gives: []amount{itemAmount(product.Item, 1)}, gets: amount{asset: currencyOf(s.Shop), units: reward},
	}
}

// bestSale is the sale at a full stock or, if scarce is set and that pays more, at none.
func bestSale(s offer, product *shop.Product, t terms, scarce bool) *exchange {
	empty := max(product.StockMax-1, 0)
	// With a private stock, a player could only empty it by buying here.
	if !scarce || s.PerPlayer || !product.BuyEnabled || t.curve == nil || t.curve.At(empty).Cmp(t.curve.At(0)) <= 0 {
		return sale(s, product, t, 0)
	}
	e := sale(s, product, t, empty)
	if e != nil {
		e.scarce = true
	}
	return e
}

func covering(promotions []*shop.Promotion, product *shop.Product, side model.Side) []*shop.Promotion {
	return slices.DeleteFunc(slices.Clone(promotions), func(p *shop.Promotion) bool {
		return p.Percent.Sign() == 0 && !p.HasBonus() || !p.Covers(product, side)
	})
}

// discount is some promotions, and the share of a price that they leave.
type discount struct {
	promotions []*shop.Promotion
	factor     *big.Rat
}

// bestDiscounts caches deepestOverlap for one shop, because most of its products are covered by the same promotions.
type bestDiscounts map[string]discount

func (known bestDiscounts) among(promotions []*shop.Promotion) discount {
	var keys strings.Builder
	for _, promotion := range promotions {
		keys.WriteString(promotion.Key + "\n")
	}
	best, ok := known[keys.String()]
	if !ok {
		best.promotions = deepestOverlap(promotions, (*shop.Promotion).Factor)
		best.factor = shop.PromotionFactor(best.promotions)
		known[keys.String()] = best
	}
	return best
}

// deepestOverlap returns the promotions whose shares have the lowest product while they run at the same time.
// A promotion that starts when it is released has no known start, so it can overlap any other.
func deepestOverlap(promotions []*shop.Promotion, share func(*shop.Promotion) *big.Rat) []*shop.Promotion {
	var starts []time.Time
	for _, promotion := range promotions {
		starts = append(starts, promotion.StartsAt)
	}
	slices.SortFunc(starts, time.Time.Compare)
	// changes[i] is how the logarithm of the price's share changes at starts[i].
	changes := make([]float64, len(starts)+1)
	for _, promotion := range promotions {
		factor, _ := share(promotion).Float64()
		logarithm := math.Log(max(factor, math.SmallestNonzeroFloat64))
		from, to := running(promotion, starts)
		changes[from] += logarithm
		changes[to] -= logarithm
	}
	deepest, lowest, sum := 0, 0.0, 0.0
	for i := range starts {
		sum += changes[i]
		if sum < lowest-tolerance {
			deepest, lowest = i, sum
		}
	}
	return slices.DeleteFunc(slices.Clone(promotions), func(p *shop.Promotion) bool {
		from, to := running(p, starts)
		return deepest < from || deepest >= to
	})
}

// running returns the stretch of the sorted instants at which a promotion runs.
func running(p *shop.Promotion, instants []time.Time) (from, to int) {
	from, _ = slices.BinarySearchFunc(instants, p.StartsAt, time.Time.Compare)
	to = sort.Search(len(instants), func(i int) bool {
		if p.StartsAt.IsZero() {
			return !p.EndsAt.IsZero() && !instants[i].Before(p.EndsAt)
		}
		return p.Over(instants[i])
	})
	return from, max(from, to)
}
