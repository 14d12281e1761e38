package moneyloop

import (
	"math/big"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// rollTolerance is the share by which a bundle must gain. It is above the rounding error of a loot table's averages.
const rollTolerance = 1e-9

// addAmount adds units of a wallet's cents or of an item to a list, in which each asset is once. It leaves facts out.
func addAmount(list []amount, of model.Asset, units *big.Rat) []amount {
	added := amount{asset: asset{of.Kind == model.AssetWallet, of.Key}, units: units}
	if added.money {
		added.units = quo(units, big.NewRat(100, 1))
	} else if of.Kind != model.AssetItem {
		return list
	}
	if at := slices.IndexFunc(list, func(a amount) bool { return a.asset == added.asset }); at >= 0 {
		list[at].units = new(big.Rat).Add(list[at].units, added.units)
		return list
	}
	return append(list, added)
}

// contents returns what a bundle gives on average in the long run, with pity.
func contents(bundle *shop.Bundle) (list []amount) {
	for _, grant := range bundle.Grants {
		if grant.Table == nil {
			list = addAmount(list, grant.Asset, big.NewRat(grant.Delta, 1))
			continue
		}
		picks := float64(grant.Delta) * grant.Table.Rolls.Mean()
		for _, odds := range grant.Table.Odds() {
			if average := picks * odds.Rate * odds.Count.Mean() * float64(odds.Prize.Delta); average > 0 {
				list = addAmount(list, odds.Prize.Asset, new(big.Rat).SetFloat64(average))
			}
		}
	}
	return list
}

// factMove is a fact, and whether it goes up or down.
type factMove struct {
	fact model.Asset
	up   bool
}

// factMoves holds the ways in which purchases can change facts.
type factMoves map[factMove]bool

func factMovesOf(offers []offer) factMoves {
	moves := factMoves{}
	note := func(p model.Posting) {
		if p.Kind == model.AssetFact {
			moves[factMove{p.Asset, p.Delta > 0}] = true
		}
	}
	for _, s := range offers {
		for _, product := range s.AllProducts() {
			if product.Bundle == nil {
				continue
			}
			for _, grant := range product.Bundle.Grants {
				if grant.Table == nil {
					note(grant.Posting)
					continue
				}
				for _, odds := range grant.Table.Odds() {
					note(odds.Prize)
				}
			}
		}
	}
	return moves
}

// endedByCriteria reports whether buying a bundle sooner or later makes its own criteria fail, with no purchase that moves
// the fact back. If so, once reports whether that is after the first unit.
func (moves factMoves) endedByCriteria(e *exchange) (ended, once bool) {
	if e.product.Bundle == nil {
		return false, false
	}
	for _, criterion := range slices.Concat(e.shop.Criteria, e.product.Criteria) {
		fact := model.FactAsset(criterion.Fact)
		step := e.product.Bundle.FixedChange(fact)
		if ends, atOnce := criterion.Ends(step); ends && !moves[factMove{fact, step < 0}] {
			ended, once = true, once || atOnce
		}
	}
	return ended, once
}

// withOwnTerms adds a product's costs to its purchase, which may be nil. For a bundle it returns one purchase for each
// thing in it, because a route leads to one asset. It returns none for a gift that cannot be had again at will.
func withOwnTerms(e *exchange, moves factMoves) []*exchange {
	if e == nil {
		return nil
	}
	if e.product.HasOwnTerms() {
		e.gives = slices.DeleteFunc(e.gives, func(given amount) bool { return given.units.Sign() == 0 })
	}
	for _, cost := range e.product.Costs {
		e.gives = addAmount(e.gives, cost.Asset, big.NewRat(cost.Delta, 1))
	}
	ended, once := moves.endedByCriteria(e)
	e.endedByCriteria = ended
	if once || e.product.LifetimeLimit == 1 || len(e.gives) == 0 && e.limited() {
		return nil
	}
	if e.product.Bundle == nil {
		return []*exchange{e}
	}
	var parts []*exchange
	for _, content := range contents(e.product.Bundle) {
		part := *e
		part.gets = content
		parts = append(parts, &part)
	}
	for _, part := range parts {
		part.parts = parts
	}
	return parts
}

// outlet is the best way found to turn one unit of an asset into a currency.
type outlet struct {
	// first takes the asset and nothing else. It is nil for the currency itself.
	first *exchange
	// next holds an outlet, or nil, for each thing that first yields.
	next  []*outlet
	value *big.Rat
}

// outlets finds the outlets into one currency, by the number of the asset. It holds nil for an asset that has none.
type outlets struct {
	exchangeIndex
	known map[int]*outlet
}

func (o outlets) of(number int) *outlet {
	if found, tried := o.known[number]; tried {
		return found
	}
	// While an asset is being tried it has no outlet, so none leads through it twice.
	o.known[number] = nil
	var best *outlet
	for _, e := range o.taking[number] {
		if len(e.gives) > 1 || e.parts != nil && e.parts[0] != e {
			continue
		}
		next, value := o.after(e)
		value = quo(value, e.gives[0].units)
		if value.Sign() > 0 && (best == nil || value.Cmp(best.value) > 0) {
			best = &outlet{e, next, value}
		}
	}
	o.known[number] = best
	return best
}

// results returns the exchanges that together stand for all that one trade yields.
func (e *exchange) results() []*exchange {
	if e.parts == nil {
		return []*exchange{e}
	}
	return e.parts
}

// after returns the outlets of all that a trade yields, and what they bring in together.
func (o outlets) after(e *exchange) (next []*outlet, value *big.Rat) {
	value = new(big.Rat)
	for _, result := range e.results() {
		found := o.of(result.gets.number)
		next = append(next, found)
		if found != nil {
			value.Add(value, mul(found.value, result.gets.units))
		}
	}
	return next, value
}

// appendOutlets appends the trades that follow a trade which is made some number of times. It stops past maxSteps.
func appendOutlets(steps []step, e *exchange, next []*outlet, times *big.Rat) []step {
	for i, result := range e.results() {
		if out := next[i]; out != nil && out.first != nil && len(steps) <= maxSteps {
			outTimes := quo(mul(times, result.gets.units), out.first.gives[0].units)
			steps = appendOutlets(append(steps, step{out.first, outTimes}), out.first, out.next, outTimes)
		}
	}
	return steps
}

// bundleLoops returns a loop for each bundle whose contents together bring in more of a currency than it costs.
// The loop's last exchange stands for the purchase together with the trades that follow it.
func (x exchangeIndex) bundleLoops(currency amount, best cheapest) (found []*route) {
	o := outlets{x, map[int]*outlet{currency.number: {value: one}}}
	for _, purchase := range x.bundles {
		loop := &route{last: new(*purchase)}
		for _, given := range purchase.gives {
			loop.inputs = append(loop.inputs, best[given.number])
		}
		if slices.Contains(loop.inputs, nil) {
			continue
		}
		next, value := o.after(purchase)
		if value.Sign() == 0 {
			continue
		}
		loop.last.gets = amount{asset: currency.asset, units: value}
		if cost, _ := loop.cost().Float64(); cost < 1-rollTolerance {
			loop.following = appendOutlets(nil, purchase, next, one)
			found = append(found, loop)
		}
	}
	return found
}
