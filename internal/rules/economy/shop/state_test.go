package shop_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

func pool(items string) string {
	return `"item-pools": {"wares": {"displayCount": 2, "items": [` + items + `]}}`
}

const (
	withPool     = `"itemPools": ["wares"]`
	weightedTrio = `{"item": "copper", "weight": 5}, {"item": "kelp", "weight": 3}, {"item": "iron", "weight": 2}`
)

func (v *visit) after(elapsed time.Duration) *visit {
	v.Now = noon.Add(elapsed)
	v.State.Advance(v.Shop, v.Now, time.UTC)
	return v
}

// release gives the visit other content and keeps its state.
func (v *visit) release(next *visit) *visit {
	v.Shop, v.rope = next.Shop, next.rope
	v.State.Advance(v.Shop, v.Now, time.UTC)
	return v
}

func (v *visit) drawn() (keys []string) {
	for _, product := range v.Products()[1:] {
		keys = append(keys, product.Key)
	}
	return keys
}

func TestChancesOfBeingDrawn(t *testing.T) {
	const cycles = 20_000
	v, shown := enter(t, productF, withPool, pool(weightedTrio)), map[string]float64{}
	for range cycles {
		v.State.Reset(v.Shop, noon, time.UTC)
		for _, key := range v.drawn() {
			shown[key] += 1.0 / cycles
		}
	}
	require.InDeltaMapValues(t, map[string]float64{"copper": 47.0 / 56, "kelp": 27.0 / 40, "iron": 17.0 / 35}, shown, 0.012)
}

func TestADrawLastsItsCycle(t *testing.T) {
	v := enter(t, productF, withPool, pool(`{"item": "copper", "weight": 0}, {"item": "kelp", "weight": 0}, {"item": "iron", "weight": 0}`))
	require.Equal(t, []string{"copper", "kelp"}, v.drawn(), "without weights, the first")
	require.Nil(t, v.Product("iron"))

	v.release(enter(t, productF, withPool, pool(`{"item": "pearl"}, {"item": "iron", "weight": 0}, {"item": "kelp", "weight": 0}`)))
	require.Equal(t, []string{"kelp", "pearl"}, v.drawn(), "only the removed item is replaced")
}

func TestOnlyAPricedPoolItemIsTraded(t *testing.T) {
	v := enter(t, productF, withPool+`, "taxRate": 10`,
		pool(`{"item": "kelp"}, {"item": "iron", "isLimited": true, "limit": 2, `+productF+`}`))
	v.rope = v.Product("kelp")
	require.Equal(t, "NOT_FOR_SALE", v.buy(1))
	v.rope = v.Product("iron")
	require.Equal(t, "2 for 43.98", v.buyMax())
}

func TestAResetRefillsAndKeepsTheTrend(t *testing.T) {
	v := enter(t, productE+`, "playerLimit": 5`, `"reset": {"case": "interval", "value": {"seconds": 3600}}`, "")
	v.buy(4)
	v.buy(1)
	require.Equal(t, "LIMIT_REACHED", v.after(time.Hour-1).buy(1))

	v.after(4*time.Hour + 20*time.Minute)
	require.EqualValues(t, 1, v.State.Cycle, "missed resets count once")
	require.Equal(t, noon.Add(5*time.Hour), v.State.NextResetAt)
	require.Equal(t, shop.TrendDown, v.listing().Trend)
	require.Equal(t, "5 for 70.00", v.buyMax())
}

func TestAChangedScheduleStartsFromNow(t *testing.T) {
	v := enter(t, productF, "", "")
	require.Zero(t, v.State.NextResetAt)
	v.release(enter(t, productF, `"timeZone": "Asia/Tokyo", "reset": {"case": "daily", "value": {"hour": 6}}`, ""))
	require.Equal(t, noon.Add(9*time.Hour), v.State.NextResetAt)
	require.Zero(t, v.State.Cycle)
	require.False(t, v.State.Advance(v.Shop, noon, time.UTC))
}

func TestStockIsDerivedFromTheCurrentMaximum(t *testing.T) {
	v := enter(t, productD, "", "")
	v.buy(30)
	require.Equal(t, 0, *v.release(enter(t, productE, "", "")).listing().Stock)
	require.Equal(t, 70, *v.release(enter(t, productD, "", "")).listing().Stock)
}

func TestWhenAPromotionRuns(t *testing.T) {
	const full, half = "1 for 19.99", "1 for 10.00"
	for fields, want := range map[string]map[time.Duration]string{
		`"durationSeconds": 60`:                                                     {0: half, time.Minute: half, time.Minute + 1: full},
		`"createdAt": 1803902460000, "durationSeconds": 60`:                         {0: full, time.Minute: half, 2*time.Minute + 1: full},
		`"startsAt": "2027-03-01T14:00:00+01:00", "endsAt": "2027-03-01T14:00:00Z"`: {time.Hour - 1: full, time.Hour: half, 2 * time.Hour: full},
	} {
		kinds := `"shop-promotions": {"p": {"targetShop": "s", "discountPercent": 50, ` + fields + `}}`
		for elapsed, price := range want {
			v := enter(t, productF, "", kinds).after(elapsed).release(enter(t, productF, `"title": "Again"`, kinds))
			require.Equal(t, price, v.buy(1), "%s after %s", fields, elapsed)
		}
	}
}

func TestAnOverrideEndsOnTimeAndNeverMakesMoney(t *testing.T) {
	v := enter(t, productF, "", "")
	cheap := shop.Override{BuyPrice: new(model.Money(8_00)), Until: noon.Add(time.Hour)}
	v.State.Overrides = map[string]shop.Override{"rope": cheap}
	require.Equal(t, "2 for 16.00", v.buy(2))

	v.release(enter(t, `"priceMode": "FIXED", "fixedBuyPrice": 19.99, "fixedSellPrice": 9`, "", ""))
	require.Contains(t, cheap.Fault(v.rope), "sells for 9.00 but costs 8.00")
	require.Equal(t, "1 for 19.99", v.buy(1), "set aside once it is unsound")

	require.Equal(t, "1 for 8.00", v.release(enter(t, productF, "", "")).after(time.Hour-1).buy(1))
	require.Equal(t, "1 for 19.99", v.after(time.Hour).buy(1))
}
