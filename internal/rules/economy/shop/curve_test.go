package shop_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

func dynamic(fields string) string { return `"dynamicPricing": {` + fields + `}` }

func TestCurves(t *testing.T) {
	for _, c := range []struct {
		name, item string
		side       model.Side
		atStock    map[int]string
	}{
		{"buy price by step", productD, model.Buy, map[int]string{100: "100", 91: "100", 90: "110", 1: "190", 0: "200"}},
		{"buy price on a step", productD, model.Buy, map[int]string{70: "130", 40: "160", 30: "170"}},
		{"sell price by step", productD, model.Sell, map[int]string{100: "40", 55: "56", 50: "60", 0: "80"}},
		{"a step that never reaches the top", dynamic(`"price": 100, "max": 200, "stockMax": 100, "step": 0.3`), model.Buy,
			map[int]string{71: "100", 70: "130", 10: "190", 0: "190"}},
		{"no step", dynamic(`"price": 10, "max": 20, "stockMax": 3, "step": 0`), model.Buy, map[int]string{2: "13.33", 1: "16.67"}},
		{"rounding above the top", dynamic(`"price": 10, "max": 10.3, "stockMax": 2, "step": 0.5, "rounding": 0.5`), model.Buy,
			map[int]string{1: "10", 0: "10.5"}},
		{"a floor", dynamic(`"price": 5, "min": 8, "max": 15, "stockMax": 10`), model.Buy, map[int]string{10: "8", 8: "8", 5: "10"}},
		{"half a cent rounds up", dynamic(`"price": 1.005, "stockMax": 0`), model.Buy, map[int]string{0: "1.01"}},
		{"no top", dynamic(`"price": 50, "max": 0, "stockMax": 10`), model.Buy, map[int]string{10: "50", 9: "50"}},
		{"no sell price", dynamic(`"sellPrice": 0, "sellPriceMax": 0, "stockMax": 10`), model.Sell, map[int]string{9: "0"}},
		{"a ceiling below the base", dynamic(`"price": 50, "max": 20, "stockMax": 10`), model.Buy, map[int]string{10: "20", 0: "20"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			rope := enter(t, c.item, "", "").rope
			for stock, want := range c.atStock {
				require.Equal(t, want, shop.FormatDecimal(rope.Curve(c.side).At(rope.StockMax-stock)), "at %d", stock)
			}
		})
	}
}

func randomCurves(random *rand.Rand) string {
	price := func(most int) string {
		return fmt.Sprintf("%d.%03d", random.IntN(most)*random.IntN(2), random.IntN(1000))
	}
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	return dynamic(fmt.Sprintf(`"price": %s, "min": %s, "max": %s, "sellPrice": %s, "sellPriceMin": %s, "sellPriceMax": %s,
		"stockMax": %d, "step": %s, "rounding": %s`,
		price(30), price(20), pick("0", "20", "33.3", "77"), price(9), price(9), pick("0", "9", "21.7", "60"),
		random.IntN(40), pick("0", "0", "0.1", "0.3", "0.007", "1.5"), pick("0", "0.01", "0.25", "3")))
}

func TestASubtotalIsTheSumOfItsUnits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		item := randomCurves(random)
		rope := enter(t, item+`, "sellEnabled": false`, "", "").rope
		depleted, n := random.IntN(rope.StockMax+1), 1+random.IntN(50)
		cost, reward := new(big.Rat), new(big.Rat)
		for i := range n {
			cost.Add(cost, rope.BuyCurve.Defined(depleted+i))
			reward.Add(reward, rope.SellCurve.Defined(max(depleted-1-i, 0)))
		}
		require.Equal(t, cost.String(), rope.BuyCurve.Subtotal(model.Buy, depleted, n).String(), "%d from %d of %s", n, depleted, item)
		require.Equal(t, reward.String(), rope.SellCurve.Subtotal(model.Sell, depleted, n).String(), "%d from %d of %s", n, depleted, item)
	}
}

func TestAcceptedCurvesNeverPayMoreThanTheyCost(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	accepted := 0
	for range 600 {
		item := randomCurves(random)
		snapshot := bundle(t, item, "", "")
		rope := shop.Of(snapshot).Shop("s").Products[0]
		if len(shop.Check(snapshot)) > 0 || !rope.BuyCurve.Offered() {
			continue
		}
		accepted++
		for depleted := range rope.StockMax + 1 {
			require.LessOrEqual(t, rope.SellCurve.At(depleted).Cmp(rope.BuyCurve.At(depleted)), 0, "at %d of %s", depleted, item)
		}
	}
	require.Greater(t, accepted, 100)
}

// Unit by unit, these would take minutes.
func TestTheLargestStockIsSummedAtOnce(t *testing.T) {
	for step, want := range map[string]string{"0": "2999999999.50", "0.5": "2500000000.00"} {
		v := enter(t, dynamic(`"price": 1, "max": 2, "stockMax": 2000000000, "rounding": 0.0000000005, "step": `+step), "", "")
		v.MaxUnits = shop.MaxCount
		require.Equal(t, "2000000000 for "+want, v.buyMax())
	}
}

func TestAPlotRunsFromFullToEmpty(t *testing.T) {
	var points []string
	for _, point := range enter(t, productD, "", "").rope.Plot(3) {
		points = append(points, fmt.Sprint(point.Stock, point.ListBuyPrice, point.ListSellPrice))
	}
	require.Equal(t, []string{"100 100.00 40.00", "50 150.00 56.00", "0 200.00 76.00"}, points)
}

func TestAPromotionThatPaysAnywhereDrawsAWarning(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	paying := 0
	for range 600 {
		item, percent := randomCurves(random), random.IntN(90)
		snapshot := bundle(t, item, "", promotions(percent))
		rope := shop.Of(snapshot).Shop("s").Products[0]
		for depleted := range rope.StockMax + 1 {
			cost := new(big.Rat).Mul(rope.BuyCurve.At(depleted), big.NewRat(int64(100-percent), 100))
			if rope.BuyCurve.Offered() && rope.SellCurve.At(depleted).Cmp(cost) > 0 {
				require.NotEmpty(t, shop.Check(snapshot), "%d%% at %d of %s", percent, depleted, item)
				paying++
				break
			}
		}
	}
	require.Greater(t, paying, 100)
}

func TestOnlyCurvesThatGainAreRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	refused := 0
	for range 600 {
		item := randomCurves(random)
		snapshot := bundle(t, item, "", "")
		findings, rope := shop.Check(snapshot), shop.Of(snapshot).Shop("s").Products[0]
		if len(findings) == 0 || findings[0].Code != "SHOP_SELL_ABOVE_BUY" || strings.Contains(item, `"step": 0,`) {
			continue
		}
		refused++
		depleted := 0
		for ; rope.SellCurve.Defined(depleted).Cmp(rope.BuyCurve.Defined(depleted)) <= 0; depleted++ {
			require.Less(t, depleted, rope.StockMax, item)
		}
		if !rope.BuyCurve.Flat() || !rope.SellCurve.Flat() {
			require.Contains(t, findings[0].Message, fmt.Sprintf("at a stock of %d,", rope.StockMax-depleted), item)
		}
	}
	require.Greater(t, refused, 50)
}

func TestReadingAndPricingCostTheSameAtAnyStep(t *testing.T) {
	for _, sellPrices := range []string{`"sellPrice": 4, "sellPriceMax": 9`, `"sellPrice": 10, "sellPriceMax": 33.33`} {
		allocations := func(step string) float64 {
			return testing.AllocsPerRun(3, func() {
				v := enter(t, dynamic(`"price": 10, "max": 33.33, "stockMax": 99999, "step": `+step+", "+sellPrices), "", "")
				v.atStock(50000).listing()
				require.Contains(t, v.buy(20000), "20000 for")
			})
		}
		require.Less(t, allocations("0.0001"), 1.2*allocations("0.1"))
	}
}
