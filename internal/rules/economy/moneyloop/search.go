// Package moneyloop finds ways to make money out of nothing by trading between
// a setting's shops: buying here and selling there, bartering on the way, or
// going round through other currencies.
package moneyloop

import (
	"maps"
	"math/big"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// maxSteps bounds the trades of one loop.
	maxSteps = 24
	// maxRounds is the longest chain of trades that is sure to be found.
	maxRounds = 8
	// tolerance is the share by which two rough costs must differ to count as different.
	tolerance = 1e-12
)

// route is a way to get one unit of an asset, starting from some currency.
type route struct {
	// last is nil for the starting currency itself.
	last *exchange
	// inputs holds a route for each thing that last takes.
	inputs []*route
	// rough is the cost as a float. Routes are chosen by it, because every currency tries every exchange.
	rough float64
	steps int
	// following holds the trades that turn a bundle into money, for each time that last is made.
	following []step
}

// cost returns exactly how much of the starting currency the route takes.
func (r *route) cost() *big.Rat {
	if r.last == nil {
		return one
	}
	total := new(big.Rat)
	for i, input := range r.inputs {
		total.Add(total, mul(input.cost(), r.last.gives[i].units))
	}
	return quo(total, r.last.gets.units)
}

// yields reports whether any trade of the route yields the asset with a number.
func (r *route) yields(number int) bool {
	return r.last != nil &&
		(r.last.gets.number == number || slices.ContainsFunc(r.inputs, func(input *route) bool { return input.yields(number) }))
}

// exchangeIndex numbers the assets, and lists the exchanges that take and that yield each.
type exchangeIndex struct {
	numbers          map[asset]int
	taking, yielding [][]*exchange
	// bundles holds the first part of each purchase of a bundle.
	bundles []*exchange
}

func indexExchanges(all []*exchange) exchangeIndex {
	x := exchangeIndex{numbers: map[asset]int{}}
	number := func(a *amount) int {
		if _, found := x.numbers[a.asset]; !found {
			x.numbers[a.asset] = len(x.numbers)
			x.taking, x.yielding = append(x.taking, nil), append(x.yielding, nil)
		}
		a.number = x.numbers[a.asset]
		a.rough, _ = a.units.Float64()
		return a.number
	}
	for _, e := range all {
		if e.parts != nil && e.parts[0] == e {
			x.bundles = append(x.bundles, e)
		}
		result := number(&e.gets)
		x.yielding[result] = append(x.yielding[result], e)
		for i := range e.gives {
			given := number(&e.gives[i])
			x.taking[given] = append(x.taking[given], e)
		}
	}
	return x
}

// cheapest holds the best route so far to each asset, by its number, or nil if the asset was not reached.
type cheapest []*route

// through returns the route that ends with an exchange. It returns nil if there is none, or if rival is at least as cheap.
func (c cheapest) through(e *exchange, rival *route) *route {
	rough, steps := 0.0, 1
	for i := range e.gives {
		input := c[e.gives[i].number]
		if input == nil {
			return nil
		}
		rough, steps = rough+input.rough*e.gives[i].rough, steps+input.steps
	}
	rough /= e.gets.rough
	if steps > maxSteps || rival != nil && rough >= rival.rough*(1-tolerance) {
		return nil
	}
	// A route that passes through its own result contains a loop, and that loop is found separately.
	if slices.ContainsFunc(e.gives, func(given amount) bool { return c[given.number].yields(e.gets.number) }) {
		return nil
	}
	made := &route{last: e, rough: rough, steps: steps}
	for _, given := range e.gives {
		made.inputs = append(made.inputs, c[given.number])
	}
	return made
}

// from finds the cheapest route from a currency to every asset, with the Bellman-Ford algorithm.
func (x exchangeIndex) from(currency int) cheapest {
	best := make(cheapest, len(x.numbers))
	best[currency] = &route{rough: 1}
	improved, queued := []int{currency}, make([]bool, len(best))
	for range maxRounds {
		var next []int
		clear(queued)
		for _, input := range improved {
			for _, e := range x.taking[input] {
				result := e.gets.number
				made := best.through(e, best[result])
				if made == nil || result == currency {
					continue
				}
				best[result] = made
				if !queued[result] {
					queued[result], next = true, append(next, result)
				}
			}
		}
		improved = next
	}
	return best
}

// loops returns, for each sale into a currency, the most gainful loop that ends with it.
func (x exchangeIndex) loops(currency int, best cheapest) []*route {
	var found []*route
	for _, sale := range x.yielding[currency] {
		if sale.side != model.Sell {
			continue
		}
		source := best[sale.gives[0].number]
		if source != nil && checkedByShop(source.last, sale) {
			source = x.otherSource(best, sale)
		}
		if source == nil || source.steps == maxSteps || source.rough > sale.gets.rough*(1+tolerance) {
			continue
		}
		if loop := (&route{last: sale, inputs: []*route{source}}); loop.cost().Cmp(one) < 0 {
			found = append(found, loop)
		}
	}
	return found
}

// checkedByShop reports whether package shop already checks this purchase and sale for a gain. It does so for the two
// curves of one product, with one promotion at a time. In a live world, findSellBacks does.
func checkedByShop(purchase, sale *exchange) bool {
	return purchase.product == sale.product && sale.product.Costs == nil && purchase.gives[0].asset == sale.gets.asset &&
		(sale.scarce || len(purchase.promotions) < 2)
}

func (x exchangeIndex) otherSource(best cheapest, sale *exchange) (source *route) {
	for _, e := range x.yielding[sale.gives[0].number] {
		if made := best.through(e, source); e.product != sale.product && made != nil {
			source = made
		}
	}
	return source
}

// find lists the loops among some shops. Those that work at a full stock come first. No sale and no bundle is part of two loops,
// so a loop through two currencies is reported once.
func find(offers []offer) []*route {
	var found []*route
	reported := map[*shop.Product]bool{}
	for _, scarce := range []bool{false, true} {
		all := exchanges(offers, scarce)
		if scarce && !slices.ContainsFunc(all, func(e *exchange) bool { return e.scarce }) {
			break
		}
		for _, loop := range allLoops(all) {
			steps := loop.plan(one)
			repeats := func(s step) bool { return reported[s.product] && (s.parts != nil || s.exchange == loop.last) }
			if slices.ContainsFunc(steps, repeats) {
				continue
			}
			found = append(found, loop)
			// The sales that follow a bundle may still end loops of their own.
			for i, s := range steps {
				isSale := s.side == model.Sell && i < len(steps)-len(loop.following)
				reported[s.product] = reported[s.product] || isSale || s.parts != nil
			}
		}
	}
	return found
}

// allLoops returns the loops of each currency that some exchange yields, in order of key.
func allLoops(all []*exchange) (found []*route) {
	x, currencies := indexExchanges(all), map[string]amount{}
	for _, e := range all {
		if e.gets.money {
			currencies[e.gets.key] = e.gets
		}
	}
	for _, key := range slices.Sorted(maps.Keys(currencies)) {
		currency := currencies[key]
		best := x.from(currency.number)
		found = append(append(found, x.bundleLoops(currency, best)...), x.loops(currency.number, best)...)
	}
	return found
}

// step is an exchange, made some number of times.
type step struct {
	*exchange
	times *big.Rat
}

// plan lists the route's trades in the order in which they are made. The last trade is made the given number of times.
func (r *route) plan(times *big.Rat) []step {
	var steps []step
	for i, input := range r.inputs {
		if input.last != nil {
			steps = append(steps, input.plan(quo(mul(times, r.last.gives[i].units), input.last.gets.units))...)
		}
	}
	steps = append(steps, step{r.last, times})
	for _, s := range r.following {
		steps = append(steps, step{s.exchange, mul(s.times, times)})
	}
	return steps
}
