package shop

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/model"
)

func TestSmallAmountsRoundAsLargeOnesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The numbers have every length, so that many products are near the largest that fits.
	number := func() int64 { return random.Int64() >> random.IntN(64) }
	for range 20_000 {
		amount, factor, unit := big.NewRat(number(), max(number(), 1)), one, model.Money(number()>>(63*random.IntN(2)))
		if random.IntN(2) == 0 {
			factor = big.NewRat(number()>>32, max(number()>>32, 1))
		}
		for _, side := range []model.Side{model.Buy, model.Sell} {
			want, wantFits := largeToMoney(mul(amount, factor), side, unit)
			got, fits := toMoney(amount, side, unit, factor)
			if got != want || fits != wantFits {
				require.Failf(t, "wrong amount", "%s × %s, %s in units of %d: %d, not %d", amount, factor, side, unit, got, want)
			}
		}
	}
}
