package moneyloop

import (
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
	// promotions are those that the terms count on.
	promotions []*shop.Promotion
	// scarce marks a sale at the price of an empty stock.
	scarce bool
}

// limited reports whether stock or a limit ends the exchange within a reset cycle.
func (e *exchange) limited() bool {
	if e.side == model.Sell {
		return e.shop.GlobalSellLimit > 0 || e.scarce
	}
	return max(e.product.StockMax, e.product.PlayerLimit, e.product.GlobalLimit, e.shop.GlobalBuyLimit, e.shop.GlobalPlayerLimit) > 0
}

var one = big.NewRat(1, 1)

func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }

// exchanges lists the trades that the shops offer. Prices rise as stock falls,
// so buying is best at a full stock, and selling, if scarce is set, at none.
func exchanges(shops *shop.Set, scarce bool) []*exchange {
	var all []*exchange
	for _, s := range shops.Shops {
		discounts := bestDiscounts{}
		for _, product := range s.AllProducts() {
			for _, e := range []*exchange{barter(s, product), purchase(s, product, discounts), sale(s, product, scarce)} {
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
	if !product.BuyEnabled || len(product.BarterPrice) == 0 {
		return nil
	}
	e := &exchange{shop: s, product: product, side: model.Buy, gets: itemAmount(product.Item, 1)}
	for _, cost := range product.BarterPrice {
		e.gives = append(e.gives, itemAmount(cost.Item, cost.Quantity))
	}
	return e
}

func purchase(s *shop.Shop, product *shop.Product, discounts bestDiscounts) *exchange {
	curve := product.Curve(model.Buy)
	if curve == nil || curve.At(0).Sign() == 0 || !s.Currency.Usable() {
		return nil
	}
	best := discounts.among(covering(s, product, model.Buy))
	price := mul(mul(curve.At(0), best.factor), product.TaxFactor(model.Buy))
	return &exchange{
		shop: s, product: product, side: model.Buy, promotions: best.promotions,
		gives: []amount{{asset: currencyOf(s), units: price}}, gets: itemAmount(product.Item, 1),
	}
}

func sale(s *shop.Shop, product *shop.Product, scarce bool) *exchange {
	curve := product.Curve(model.Sell)
	if curve == nil || !s.Currency.Usable() {
		return nil
	}
	price := curve.At(0)
	// With a private stock, a player could only empty it by buying here.
	if best := curve.At(max(product.StockMax-1, 0)); scarce && !s.PerPlayer && product.BuyEnabled && best.Cmp(price) > 0 {
		price = best
	} else {
		scarce = false
	}
	// A promotion lowers a reward, so a player waits for the end of any that has one.
	promotions := slices.DeleteFunc(covering(s, product, model.Sell), func(p *shop.Promotion) bool {
		return !p.EndsAt.IsZero() || p.Duration > 0 || !p.StartsAt.IsZero() || len(p.Criteria) > 0
	})
	reward := mul(mul(price, shop.PromotionFactor(promotions)), product.TaxFactor(model.Sell))
	if reward.Sign() == 0 {
		return nil
	}
	return &exchange{
		shop: s, product: product, side: model.Sell, promotions: promotions, scarce: scarce,
		gives: []amount{itemAmount(product.Item, 1)}, gets: amount{asset: currencyOf(s), units: reward},
	}
}

func covering(s *shop.Shop, product *shop.Product, side model.Side) []*shop.Promotion {
	return slices.DeleteFunc(slices.Clone(s.Promotions), func(p *shop.Promotion) bool {
		return p.Percent.Sign() == 0 || !p.Covers(product, side)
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
		best = deepestOverlap(promotions)
		known[keys.String()] = best
	}
	return best
}

// deepestOverlap returns the promotions that take most off while running at the same time. A promotion that starts when it
// is released has no known start, so it can overlap any other.
func deepestOverlap(promotions []*shop.Promotion) discount {
	var starts []time.Time
	for _, promotion := range promotions {
		starts = append(starts, promotion.StartsAt)
	}
	slices.SortFunc(starts, time.Time.Compare)
	// changes[i] is how the logarithm of the price's share changes at starts[i].
	changes := make([]float64, len(starts)+1)
	for _, promotion := range promotions {
		factor, _ := promotion.Factor().Float64()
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
	best := slices.DeleteFunc(slices.Clone(promotions), func(p *shop.Promotion) bool {
		from, to := running(p, starts)
		return deepest < from || deepest >= to
	})
	return discount{best, shop.PromotionFactor(best)}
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
