package shop

import "math/big"

// ramp describes a rising curve in whole numbers, so that no fraction has to be reduced for each price. The price of step k
// is (start + rise×k) / run times the unit, rounded down, and at least lowest times the unit.
type ramp struct {
	unit                     *big.Rat
	lowest, start, rise, run *big.Int
	// width is the number of units in one step. It need not be whole.
	width *big.Rat
}

func newRamp(c *Curve) *ramp {
	r := &ramp{unit: c.rounding, width: one}
	if c.step.Sign() > 0 {
		r.width = mul(c.step, whole(c.stockMax))
	}
	rise := mul(quo(sub(c.ceiling, c.base), whole(c.stockMax)), r.width)
	if r.unit.Sign() == 0 {
		// Every price is a multiple of this unit, so rounding to it changes nothing.
		r.unit = new(big.Rat).SetFrac(one.Num(), times(times(c.base.Denom(), c.floor.Denom()), rise.Denom()))
	}
	start, rise := add(quo(c.base, r.unit), half), quo(rise, r.unit)
	r.lowest = floor(add(quo(c.floor, r.unit), half)).Num()
	r.start, r.rise, r.run = times(start.Num(), rise.Denom()), times(rise.Num(), start.Denom()), times(start.Denom(), rise.Denom())
	return r
}

func (r *ramp) price(multiples *big.Int) *big.Rat {
	return new(big.Rat).SetFrac(times(multiples, r.unit.Num()), r.unit.Denom())
}

// rampReader reads a ramp. It reuses its numbers, so each result is valid only until the next call.
type rampReader struct {
	*ramp
	factor, product, quotient, remainder big.Int
}

// divide returns (n×factor + offset) / divisor, rounded down.
func (r *rampReader) divide(n int, factor, offset, divisor *big.Int) *big.Int {
	r.product.Mul(r.factor.SetInt64(int64(n)), factor)
	r.quotient.QuoRem(r.product.Add(&r.product, offset), divisor, &r.remainder)
	return &r.quotient
}

// stepAt returns the number of the step that a depletion is on.
func (r *rampReader) stepAt(sold int) int {
	return int(r.divide(sold, r.width.Denom(), zero.Num(), r.width.Num()).Int64())
}

// stepStart returns the smallest depletion that is on a step or past it.
func (r *rampReader) stepStart(step int) int {
	sold := int(r.divide(step, r.width.Num(), zero.Num(), r.width.Denom()).Int64())
	return sold + r.remainder.Sign()
}

// multiples returns the price of a step, in units.
func (r *rampReader) multiples(step int) *big.Int {
	if multiples := r.divide(step, r.rise, r.start, r.run); multiples.Cmp(r.lowest) > 0 {
		return multiples
	}
	return r.lowest
}

// sumSteps adds up the multiples of the depletions from one up to, but not including, another. It visits each step between them.
func (r *rampReader) sumSteps(from, to int) *big.Int {
	var total, count, part big.Int
	for from < to {
		step := r.stepAt(from)
		next := min(r.stepStart(step+1), to)
		total.Add(&total, part.Mul(r.multiples(step), count.SetInt64(int64(next-from))))
		from = next
	}
	return &total
}

// sumSlope gives the same sum as sumSteps, in logarithmic time, if every step is one unit wide. The price is on its floor
// below floorEnd.
func (r *ramp) sumSlope(from, to, floorEnd int) *big.Int {
	first := min(max(floorEnd, from), to)
	start := times(r.rise, big.NewInt(int64(first)))
	total := floorSum(to-first, start.Add(start, r.start), r.rise, r.run)
	return total.Add(total, times(r.lowest, big.NewInt(int64(first-from))))
}
