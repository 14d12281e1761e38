package shop

import (
	"math/big"
	"sort"
	"sync"
	"sync/atomic"
)

// Curve gives the price of one unit from the number of units that the stock
// lacks. It never falls as that number rises.
type Curve struct {
	// A ceiling of 0 means none, and makes the curve flat. A step or a rounding of 0 is not applied.
	base, floor, ceiling, step, rounding *big.Rat
	stockMax                             int

	flat     bool
	plateaus func() []plateau
	// ramp is nil unless the curve is sloped and rounded.
	ramp *ramp
	// latest caches the last price worked out on a slope, because a trade asks for the same price several times.
	latest *atomic.Pointer[plateau]
}

// plateau is a stretch of a curve at one price.
type plateau struct {
	from  int
	price *big.Rat
	// before is the sum of the prices of all earlier units.
	before *big.Rat
}

// ramp describes a rounded slope in whole numbers, so that no fraction has to be reduced for each price. From floorEnd on,
// a price is (start + rise×sold) / run multiples of the rounding.
type ramp struct {
	floorEnd         int
	start, rise, run *big.Int
}

func (c *Curve) findRamp() *ramp {
	start, rise := add(quo(c.base, c.rounding), half), quo(c.slope(), c.rounding)
	times := func(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }
	return &ramp{c.floorEnd(), times(start.Num(), rise.Denom()), times(rise.Num(), start.Denom()), times(start.Denom(), rise.Denom())}
}

func (r *ramp) multiples(sold int) *big.Rat {
	n := big.NewInt(int64(sold))
	return new(big.Rat).SetInt(n.Mul(n, r.rise).Add(n, r.start).Quo(n, r.run))
}

func newCurve(c Curve) *Curve {
	c.flat = c.stockMax == 0 || c.ceiling.Cmp(c.base) <= 0
	if c.sloped() && c.rounding.Sign() > 0 {
		c.ramp = c.findRamp()
	}
	c.plateaus, c.latest = sync.OnceValue(c.findPlateaus), new(atomic.Pointer[plateau])
	return &c
}

func flatCurve(price *big.Rat) *Curve {
	return newCurve(Curve{base: price, floor: zero, ceiling: zero, step: zero, rounding: zero})
}

// Flat reports whether the price is the same at every stock.
func (c *Curve) Flat() bool { return c.flat }

// sloped reports whether the price moves with every unit instead of in steps.
func (c *Curve) sloped() bool { return !c.Flat() && c.step.Sign() == 0 }

// At returns the exact price of one unit while the stock lacks sold units.
func (c *Curve) At(sold int) *big.Rat {
	if c.ramp != nil && sold >= c.ramp.floorEnd {
		return mul(c.ramp.multiples(min(sold, c.stockMax)), c.rounding)
	}
	return c.round(c.unrounded(sold))
}

// unit returns the same price as At, but from a cache. Filling the cache is worth it only for a curve that is traded on.
func (c *Curve) unit(sold int) *big.Rat {
	if !c.sloped() {
		return c.plateauAt(sold).price
	}
	latest := c.latest.Load()
	if latest == nil || latest.from != sold {
		latest = &plateau{from: sold, price: c.At(sold)}
		c.latest.Store(latest)
	}
	return latest.price
}

// Offered reports whether the price is above 0 at any stock.
func (c *Curve) Offered() bool { return c != nil && c.At(MaxCount).Sign() > 0 }

func (c *Curve) unrounded(sold int) *big.Rat {
	price := c.base
	if !c.Flat() {
		level := big.NewRat(int64(min(sold, c.stockMax)), int64(c.stockMax))
		if c.step.Sign() > 0 {
			level = mul(floor(quo(level, c.step)), c.step)
		}
		price = add(c.base, mul(sub(c.ceiling, c.base), level))
	}
	switch {
	case price.Cmp(c.floor) < 0:
		return c.floor
	case c.ceiling.Sign() > 0 && price.Cmp(c.ceiling) > 0:
		return c.ceiling
	}
	return price
}

func (c *Curve) round(price *big.Rat) *big.Rat {
	if c.rounding.Sign() == 0 {
		return price
	}
	return mul(floor(add(quo(price, c.rounding), half)), c.rounding)
}

func (c *Curve) findPlateaus() []plateau {
	plateaus := []plateau{{price: c.At(0), before: zero}}
	if c.Flat() {
		return plateaus
	}
	width := mul(c.step, whole(c.stockMax))
	for last := plateaus[0]; ; plateaus = append(plateaus, last) {
		nextStep := add(floor(quo(whole(last.from), width)), one)
		from := int(ceil(mul(nextStep, width)).Num().Int64())
		if from > c.stockMax {
			return plateaus
		}
		last = plateau{from: from, price: c.At(from), before: last.sumBelow(from)}
	}
}

func (p plateau) sumBelow(sold int) *big.Rat { return add(p.before, mul(p.price, whole(sold-p.from))) }

func (c *Curve) plateauAt(sold int) plateau {
	plateaus := c.plateaus()
	return plateaus[sort.Search(len(plateaus), func(i int) bool { return plateaus[i].from > sold })-1]
}

// sum adds up At(first) to At(first+n-1), in a time that does not grow with n. A depletion below 0 counts as 0: that is
// the price of a sale to a shop whose stock is full.
func (c *Curve) sum(first, n int) *big.Rat {
	switch {
	case n == 1:
		return c.unit(max(first, 0))
	case c.Flat():
		return mul(c.unit(0), whole(n))
	case first < 0:
		overflow := min(-first, n)
		return add(mul(c.unit(0), whole(overflow)), c.sum(0, n-overflow))
	case c.sloped():
		return c.sumSlope(first, first+n)
	}
	return sub(c.plateauAt(first+n).sumBelow(first+n), c.plateauAt(first).sumBelow(first))
}

func (c *Curve) slope() *big.Rat { return quo(sub(c.ceiling, c.base), whole(c.stockMax)) }

// floorEnd returns the smallest depletion at which a sloped curve has reached its floor price.
func (c *Curve) floorEnd() int {
	if c.floor.Cmp(c.base) <= 0 {
		return 0
	}
	return int(ceil(quo(sub(c.floor, c.base), c.slope())).Num().Int64())
}

// sumSlope sums the stretch on the floor, the slope itself, and what lies past an empty stock.
func (c *Curve) sumSlope(from, to int) *big.Rat {
	start, end := min(max(c.floorEnd(), from), to), max(min(c.stockMax, to), from)
	total := add(mul(c.At(0), whole(start-from)), mul(c.At(c.stockMax), whole(to-end)))
	n, first := whole(end-start), c.unrounded(start)
	if c.rounding.Sign() == 0 {
		return add(total, mul(n, add(first, mul(c.slope(), mul(sub(n, one), half)))))
	}
	multiples := floorSum(n, add(quo(first, c.rounding), half), quo(c.slope(), c.rounding))
	return add(total, mul(multiples, c.rounding))
}

// corners lists the depletions at which the curve jumps or bends, in rising order from 0. Between two of them it is level
// or straight.
func (c *Curve) corners() []int {
	if c.sloped() {
		return []int{0, max(c.floorEnd()-1, 0), c.floorEnd(), c.stockMax}
	}
	var corners []int
	for _, plateau := range c.plateaus() {
		corners = append(corners, plateau.from)
	}
	return corners
}
