package shop

import (
	"math/big"
	"sort"
)

// clearlyBelow spares most items a walk along their curves. Two curves of one
// item move at the same places, the cost never under the line from its base to
// its top, and the reward never over the line between its own ends.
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

// firstGain returns a place at which selling pays more than buying costs, when
// the cost is scaled by factor.
func firstGain(buy, sell *Curve, factor *big.Rat) (sold int, found bool) {
	if buy == nil || sell == nil || clearlyBelow(sell, buy, factor) || !buy.Offered() || !sell.Offered() {
		return 0, false
	}
	if buy.sloped() && sell.sloped() && factor.Cmp(one) != 0 {
		return searchGain(buy, sell, factor)
	}
	// Between the corners of two slopes that round alike, rounding can hide a gain but never make one.
	hidden := buy.sloped() && sell.sloped()
	corners := append(buy.corners(), sell.corners()...)
	sort.Ints(corners)
	for _, sold := range corners {
		if sell.At(sold).Cmp(mul(buy.At(sold), factor)) > 0 ||
			(hidden && sell.unrounded(sold).Cmp(mul(buy.unrounded(sold), factor)) > 0) {
			return sold, true
		}
	}
	return 0, false
}

// maxGainProbes bounds searchGain, which serves only a warning, where two long slopes nearly touch.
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
