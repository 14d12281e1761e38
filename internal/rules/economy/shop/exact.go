package shop

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/lorekeep/lorekeep/model"
)

// A *big.Rat in this package is never changed once made, so all are shared freely.
var (
	zero    = whole(0)
	half    = big.NewRat(1, 2)
	one     = whole(1)
	hundred = whole(100)
)

func whole[T int | int64](n T) *big.Rat { return new(big.Rat).SetInt64(int64(n)) }
func add(a, b *big.Rat) *big.Rat        { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat        { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat        { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat        { return new(big.Rat).Quo(a, b) }
func times(a, b *big.Int) *big.Int      { return new(big.Int).Mul(a, b) }

// scale is mul, but allocates nothing when the factor is the variable one, as it usually is.
func scale(amount, factor *big.Rat) *big.Rat {
	if factor == one {
		return amount
	}
	return mul(amount, factor)
}

func floor(a *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(a.Num(), a.Denom())) }

func ceil(a *big.Rat) *big.Rat {
	if a.IsInt() {
		return a
	}
	return add(floor(a), one)
}

func fromMoney(amount model.Money) *big.Rat { return big.NewRat(int64(amount), 100) }

// toMoney is the only function that turns an exact amount, times some factors, into cents. A cost rounds up to the unit and
// a reward down, so that splitting a trade never gains. It returns false for an amount that does not fit.
func toMoney(amount *big.Rat, side model.Side, unit model.Money, factors ...*big.Rat) (model.Money, bool) {
	cents := smallFraction{100, 1}.times(amount)
	for _, factor := range factors {
		cents = cents.times(factor)
	}
	if units := cents.scaled(1, uint64(max(unit, 1))); units.denominator != 0 {
		return model.Money(units.round(side)) * max(unit, 1), true
	}
	for _, factor := range factors {
		amount = scale(amount, factor)
	}
	return largeToMoney(amount, side, unit)
}

// smallFraction is exact like a big.Rat, and many times faster, because it is never reduced and needs no memory.
// It is the zero value once a number was negative or above maxSmall.
type smallFraction struct{ numerator, denominator uint64 }

// maxSmall leaves room to round up in an int64.
const maxSmall = math.MaxInt64 / 2

func (f smallFraction) times(factor *big.Rat) smallFraction {
	switch {
	case factor == one:
		return f
	case !factor.Num().IsUint64() || !factor.Denom().IsUint64():
		return smallFraction{}
	}
	return f.scaled(factor.Num().Uint64(), factor.Denom().Uint64())
}

func (f smallFraction) scaled(numerator, denominator uint64) smallFraction {
	numeratorCarry, numerator := bits.Mul64(f.numerator, numerator)
	denominatorCarry, denominator := bits.Mul64(f.denominator, denominator)
	if numeratorCarry != 0 || denominatorCarry != 0 || max(numerator, denominator) > maxSmall {
		return smallFraction{}
	}
	return smallFraction{numerator, denominator}
}

func (f smallFraction) round(side model.Side) uint64 {
	if side == model.Buy {
		return (f.numerator + f.denominator - 1) / f.denominator
	}
	return f.numerator / f.denominator
}

// largeToMoney is toMoney for numbers of any size.
func largeToMoney(amount *big.Rat, side model.Side, unit model.Money) (model.Money, bool) {
	var cents, rest big.Int
	cents.QuoRem(cents.Mul(amount.Num(), hundred.Num()), amount.Denom(), &rest)
	if side == model.Buy && rest.Sign() > 0 {
		cents.Add(&cents, one.Num())
	}
	if unit > 1 {
		if side == model.Buy {
			cents.Add(&cents, big.NewInt(int64(unit-1)))
		}
		cents.Sub(&cents, rest.Rem(&cents, big.NewInt(int64(unit))))
	}
	return model.Money(cents.Int64()), cents.IsInt64()
}

// floorSum returns the sum of floor((start + rise×i) / run) for i from 0 to count-1, in
// the logarithmic time of Euclid's algorithm. Nothing may be negative.
func floorSum(count int, start, rise, run *big.Int) *big.Int {
	var total, quotient, pairs, part big.Int
	n := big.NewInt(int64(count))
	start, rise, run = new(big.Int).Set(start), new(big.Int).Set(rise), new(big.Int).Set(run)
	for n.Sign() > 0 {
		quotient.QuoRem(start, run, start)
		total.Add(&total, part.Mul(&quotient, n))
		quotient.QuoRem(rise, run, rise)
		pairs.Rsh(pairs.Mul(n, part.Sub(n, one.Num())), 1)
		total.Add(&total, part.Mul(&quotient, &pairs))
		// Count the remaining lattice points under the line by rows instead of columns.
		n.QuoRem(part.Add(part.Mul(rise, n), start), run, start)
		rise, run = run, rise
	}
	return &total
}
