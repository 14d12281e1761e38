package shop

import (
	"math/big"
	"slices"
)

// clearlyBelow is a quick proof that the sell curve never rises above the buy curve times factor. It compares only their
// ends. That is enough because both curves of a product change at the same depletions: at each of them the cost is at or
// above the straight line between its ends, and the reward is at or below the line between its own.
func clearlyBelow(sell, buy *Curve, factor *big.Rat) bool {
	sellLow, sellHigh := sell.unrounded(0), sell.ceiling
	if sell.Flat() {
		sellHigh = sellLow
	}
	buyLow, buyHigh := buy.base, buy.ceiling
	if buy.Flat() {
		buyLow = buy.unrounded(0)
		buyHigh = buyLow
	}
	margin := mul(add(sell.rounding, mul(buy.rounding, factor)), half)
	return add(sellLow, margin).Cmp(mul(buyLow, factor)) <= 0 && add(sellHigh, margin).Cmp(mul(buyHigh, factor)) <= 0
}

// FirstGain returns a depletion at which selling pays more than buying costs, when the cost is scaled by factor.
func FirstGain(buy, sell *Curve, factor *big.Rat) (sold int, found bool) {
	if buy == nil || sell == nil || clearlyBelow(sell, buy, factor) || !buy.Offered() || !sell.Offered() {
		return 0, false
	}
	if buy.stepped() || sell.stepped() {
		return firstGainInSteps(buy, sell, factor)
	}
	if buy.sloped() && sell.sloped() && factor.Cmp(one) != 0 {
		return searchGain(buy, sell, factor)
	}
	// Two slopes with the same rounding can be rounded to equal prices at a corner and still gain between corners, so their
	// unrounded prices are compared too.
	hidden := buy.sloped() && sell.sloped()
	corners := append(buy.corners(), sell.corners()...)
	slices.Sort(corners)
	for _, sold := range corners {
		if sell.At(sold).Cmp(mul(buy.At(sold), factor)) > 0 ||
			(hidden && sell.unrounded(sold).Cmp(mul(buy.unrounded(sold), factor)) > 0) {
			return sold, true
		}
	}
	return 0, false
}

// firstGainInSteps is FirstGain for curves that move in the same steps, or of which one is flat.
func firstGainInSteps(buy, sell *Curve, factor *big.Rat) (sold int, found bool) {
	// The same rounding keeps two prices in order, so it is enough that the unrounded prices are in order where they bend.
	crossed := func(sold int) bool { return sell.unrounded(sold).Cmp(buy.unrounded(sold)) > 0 }
	corners := append(buy.corners(), sell.corners()...)
	if factor.Cmp(one) >= 0 && buy.rounding.Cmp(sell.rounding) == 0 && !slices.ContainsFunc(corners, crossed) {
		return 0, false
	}
	stepped := buy
	if buy.Flat() {
		stepped = sell
	}
	steps := rampReader{ramp: stepped.ramp}
	// search halves a stretch, between two steps, until its highest reward is under its lowest cost.
	var search func(from, to int) (int, bool)
	search = func(from, to int) (int, bool) {
		lowestCost := scale(buy.At(from), factor)
		switch {
		case sell.At(to).Cmp(lowestCost) <= 0:
			return 0, false
		case sell.At(from).Cmp(lowestCost) > 0:
			return from, true
		}
		middle := steps.stepStart((steps.stepAt(from)+steps.stepAt(to))/2 + 1)
		if sold, found := search(from, middle-1); found {
			return sold, true
		}
		return search(middle, to)
	}
	return search(0, stepped.stockMax)
}

// maxGainProbes bounds searchGain where two long slopes nearly touch. Giving up there loses only a warning.
const maxGainProbes = 1000

// searchGain halves the stock until each stretch's highest reward is under its
// lowest cost. It is for a scaled cost, where rounding alone can make a gain.
func searchGain(buy, sell *Curve, factor *big.Rat) (sold int, found bool) {
	stretches := [][2]int{{0, buy.stockMax}}
	for probe := 0; probe < len(stretches) && probe < maxGainProbes; probe++ {
		from, to := stretches[probe][0], stretches[probe][1]
		for _, end := range []int{from, to} {
			if sell.At(end).Cmp(mul(buy.At(end), factor)) > 0 {
				return end, true
			}
		}
		if middle := (from + to) / 2; to-from > 1 && sell.At(to).Cmp(mul(buy.At(from), factor)) > 0 {
			stretches = append(stretches, [2]int{from, middle}, [2]int{middle, to})
		}
	}
	return 0, false
}
