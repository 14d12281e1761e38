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
)

// route is a way to get one unit of an asset, starting from some currency.
type route struct {
	// last is nil for the starting currency itself.
	last *exchange
	// inputs holds a route for each thing that last takes.
	inputs []*route
	cost   *big.Rat
	steps  int
}

func (r *route) uses(wanted func(*exchange) bool) bool {
	return r.last != nil && (wanted(r.last) || slices.ContainsFunc(r.inputs, func(input *route) bool { return input.uses(wanted) }))
}

// exchangeIndex indexes the exchanges.
type exchangeIndex struct {
	all              []*exchange
	taking, yielding map[asset][]*exchange
}

func indexExchanges(all []*exchange) exchangeIndex {
	m := exchangeIndex{all, map[asset][]*exchange{}, map[asset][]*exchange{}}
	for _, e := range all {
		m.yielding[e.gets.asset] = append(m.yielding[e.gets.asset], e)
		for _, given := range e.gives {
			m.taking[given.asset] = append(m.taking[given.asset], e)
		}
	}
	return m
}

// cheapest holds the best route so far for each asset that can be reached.
type cheapest map[asset]*route

// through returns the route that ends with an exchange, or nil if there is none.
func (c cheapest) through(e *exchange) *route {
	made := &route{last: e, cost: new(big.Rat), steps: 1}
	for _, given := range e.gives {
		input := c[given.asset]
		// A route that passes through its own result contains a loop, and that loop is found separately.
		if input == nil || input.uses(func(earlier *exchange) bool { return earlier.gets.asset == e.gets.asset }) {
			return nil
		}
		made.inputs, made.steps = append(made.inputs, input), made.steps+input.steps
		made.cost.Add(made.cost, mul(input.cost, given.units))
	}
	made.cost = quo(made.cost, e.gets.units)
	if made.steps > maxSteps {
		return nil
	}
	return made
}

// from finds the cheapest route from a currency to every asset, with the Bellman-Ford algorithm.
func (x exchangeIndex) from(currency asset) cheapest {
	best := cheapest{currency: {cost: one}}
	improved := []asset{currency}
	for range maxRounds {
		var next []asset
		queued := map[asset]bool{}
		for _, input := range improved {
			for _, e := range x.taking[input] {
				result, made := e.gets.asset, best.through(e)
				if made == nil || result == currency || best[result] != nil && made.cost.Cmp(best[result].cost) >= 0 {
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
func (x exchangeIndex) loops(currency asset) []*route {
	best := x.from(currency)
	var found []*route
	for _, sale := range x.yielding[currency] {
		sold := sale.gives[0].asset
		source := best[sold]
		if source != nil && checkedByShop(source.last, sale) {
			source = x.otherSource(best, sale)
		}
		if loop := (cheapest{sold: source}).through(sale); loop != nil && loop.cost.Cmp(one) < 0 {
			found = append(found, loop)
		}
	}
	return found
}

// checkedByShop reports whether package shop already checks this purchase and sale for a gain. It does so for the two
// curves of one product, with one promotion at a time.
func checkedByShop(purchase, sale *exchange) bool {
	return purchase.product == sale.product && purchase.gives[0].asset == sale.gets.asset && (sale.scarce || len(purchase.promotions) < 2)
}

func (x exchangeIndex) otherSource(best cheapest, sale *exchange) (source *route) {
	for _, e := range x.yielding[sale.gives[0].asset] {
		if made := best.through(e); e.product != sale.product && made != nil && (source == nil || made.cost.Cmp(source.cost) < 0) {
			source = made
		}
	}
	return source
}

// find lists the loops among a revision's shops. Those that work at a full stock come first. No sale is part of two loops,
// so a loop through two currencies is reported once.
func find(shops *shop.Set) []*route {
	var found []*route
	reported := map[*shop.Product]bool{}
	for _, scarce := range []bool{false, true} {
		m := indexExchanges(exchanges(shops, scarce))
		currencies := map[string]bool{}
		for _, e := range m.all {
			if e.side == model.Sell {
				currencies[e.gets.key] = true
			}
		}
		for _, key := range slices.Sorted(maps.Keys(currencies)) {
			for _, loop := range m.loops(asset{true, key}) {
				if reported[loop.last.product] {
					continue
				}
				found = append(found, loop)
				for _, s := range loop.plan(one) {
					reported[s.product] = reported[s.product] || s.side == model.Sell
				}
			}
		}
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
	return append(steps, step{r.last, times})
}
