package moneyloop

import (
	"math/big"
	"slices"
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
	return amount{asset{key: item.Key}, big.NewRat(int64(units), 1)}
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
		gives: []amount{{currencyOf(s), price}}, gets: itemAmount(product.Item, 1),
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
		gives: []amount{itemAmount(product.Item, 1)}, gets: amount{currencyOf(s), reward},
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
	runningAt := func(instant time.Time) []*shop.Promotion {
		return slices.DeleteFunc(slices.Clone(promotions), func(p *shop.Promotion) bool {
			if p.StartsAt.IsZero() {
				return !p.EndsAt.IsZero() && !instant.Before(p.EndsAt)
			}
			return !p.Active(instant)
		})
	}
	deepest, tried := discount{factor: one}, map[time.Time]bool{}
	for _, promotion := range promotions {
		if tried[promotion.StartsAt] {
			continue
		}
		tried[promotion.StartsAt] = true
		running := runningAt(promotion.StartsAt)
		if left := shop.PromotionFactor(running); left.Cmp(deepest.factor) < 0 {
			deepest = discount{running, left}
		}
	}
	return deepest
}
