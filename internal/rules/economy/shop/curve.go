package shop

import (
	"math/big"
	"sync/atomic"
)

// Curve gives the price of one unit from the number of units that the stock
// lacks. It never falls as that number rises.
type Curve struct {
	// A ceiling of 0 means none, and makes the curve flat. A step or a rounding of 0 is not applied.
	base, floor, ceiling, step, rounding *big.Rat
	stockMax                             int

	// ramp is nil for a flat curve.
	ramp *ramp
	// floorEnd is the smallest depletion at which the curve has risen to its floor price.
	floorEnd int
	// latest caches the last price worked out, because a trade asks for the same price several times.
	latest *atomic.Pointer[priceAt]
}

type priceAt struct {
	sold  int
	price *big.Rat
}

func newCurve(c Curve) *Curve {
	c.latest = new(atomic.Pointer[priceAt])
	if c.stockMax == 0 || c.ceiling.Cmp(c.base) <= 0 {
		return &c
	}
	c.ramp = newRamp(&c)
	if c.floor.Cmp(c.base) > 0 {
		sold := mul(quo(sub(c.floor, c.base), sub(c.ceiling, c.base)), whole(c.stockMax))
		steps := ceil(quo(sold, c.ramp.width))
		c.floorEnd = min(int(ceil(mul(steps, c.ramp.width)).Num().Int64()), c.stockMax)
	}
	return &c
}

func flatCurve(price *big.Rat) *Curve {
	return newCurve(Curve{base: price, floor: zero, ceiling: zero, step: zero, rounding: zero})
}

// Flat reports whether the price is the same at every stock.
func (c *Curve) Flat() bool { return c.ramp == nil }

// sloped reports whether the price moves with every unit instead of in steps.
func (c *Curve) sloped() bool { return !c.Flat() && c.step.Sign() == 0 }

// stepped reports whether the price moves in steps.
func (c *Curve) stepped() bool { return !c.Flat() && c.step.Sign() > 0 }

// At returns the exact price of one unit while the stock lacks sold units.
func (c *Curve) At(sold int) *big.Rat {
	if c.Flat() {
		return c.unit(0)
	}
	reader := rampReader{ramp: c.ramp}
	return reader.price(reader.multiples(reader.stepAt(min(sold, c.stockMax))))
}

// unit returns the same price as At, but from a cache.
func (c *Curve) unit(sold int) *big.Rat {
	latest := c.latest.Load()
	switch {
	case latest != nil && (latest.sold == sold || c.Flat()):
		return latest.price
	case c.Flat():
		latest = &priceAt{price: c.round(c.unrounded(0))}
	default:
		latest = &priceAt{sold, c.At(sold)}
	}
	c.latest.Store(latest)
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

// sum adds up At(first) to At(first+n-1). A depletion below 0 counts as 0: that is the price of a sale to a shop whose
// stock is full.
func (c *Curve) sum(first, n int) *big.Rat {
	switch {
	case n == 1:
		return c.unit(max(first, 0))
	case c.Flat():
		return mul(c.unit(0), whole(n))
	}
	reader := rampReader{ramp: c.ramp}
	from, to := min(max(first, 0), c.stockMax), min(max(first+n, 0), c.stockMax)
	var total *big.Int
	if c.sloped() {
		total = c.ramp.sumSlope(from, to, c.floorEnd)
	} else {
		total = reader.sumSteps(from, to)
	}
	overfull := min(max(-first, 0), n)
	total.Add(total, times(reader.multiples(0), big.NewInt(int64(overfull))))
	pastEmpty := n - overfull - (to - from)
	total.Add(total, times(reader.multiples(reader.stepAt(c.stockMax)), big.NewInt(int64(pastEmpty))))
	return reader.price(total)
}

// stepsIn returns about how many steps sum visits to add up n units.
func (c *Curve) stepsIn(n int) int {
	if !c.stepped() {
		return 0
	}
	reader := rampReader{ramp: c.ramp}
	return min(n, reader.stepAt(min(n, c.stockMax)))
}

// corners lists the depletions at which the curve's unrounded price bends, in rising order from 0.
func (c *Curve) corners() []int {
	if c.Flat() {
		return []int{0}
	}
	return []int{0, max(c.floorEnd-1, 0), c.floorEnd, c.stockMax}
}
