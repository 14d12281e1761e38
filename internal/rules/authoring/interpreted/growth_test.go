package interpreted_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/model"
)

func repeat(n int, text func(i int) string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = text(i)
	}
	return strings.Join(parts, ",")
}

// shops returns the items and n shops, which have a currency each and all trade the same ten items.
func shops(n int) string {
	items := repeat(10, func(i int) string { return fmt.Sprintf(`"i%d": {}`, i) })
	return fmt.Sprintf(`"items": {%s}, "shop-definitions": {%s}`, items, repeat(n, func(s int) string {
		return fmt.Sprintf(`"s%d": {"wallet": "w%[1]d", "items": [%s]}`, s, repeat(10, func(i int) string {
			price := (10 + s) * (1 + i)
			return fmt.Sprintf(`{"item": "i%d", "dynamicPricing": {"price": %d, "max": %d, "sellPrice": %d, "sellPriceMax": %d, "stockMax": 50}}`,
				i, 4*price, 8*price, price, 2*price)
		}))
	}))
}

// promotions returns one shop with n promotions, which start a day apart and last some days.
func promotions(n, days int) string {
	return fmt.Sprintf(`%s, "shop-promotions": {%s}`, shops(1), repeat(n, func(i int) string {
		start := time.Date(2027, 1, 1+i, 0, 0, 0, 0, time.UTC)
		return fmt.Sprintf(`"p%d": {"targetShop": "s0", "discountPercent": 0.0%d, "startsAt": %q, "endsAt": %q}`,
			i, 1+i%5, start.Format(time.RFC3339), start.AddDate(0, 0, days).Format(time.RFC3339))
	}))
}

// tenfold holds pairs of bundles, of which the second is ten times the first.
var tenfold = map[string][2]string{
	"shops":                   {shops(10), shops(100)},
	"promotions":              {promotions(100, 3), promotions(1000, 3)},
	"promotions that overlap": {promotions(100, 2000), promotions(1000, 2000)},
}

func checkAll(t testing.TB, kinds string) {
	snapshot := contenttest.Snapshot(t, "{"+kinds+"}")
	for _, kind := range interpreted.Kinds {
		if kind.Check == nil {
			continue
		}
		for _, finding := range kind.Check(snapshot) {
			require.NotEqual(t, model.SeverityError, finding.Severity, finding.Message)
		}
	}
}

func TestTenTimesTheContentAllocatesAtMostTwelveTimesAsOften(t *testing.T) {
	for name, pair := range tenfold {
		small := testing.AllocsPerRun(1, func() { checkAll(t, pair[0]) })
		large := testing.AllocsPerRun(1, func() { checkAll(t, pair[1]) })
		require.Less(t, large, 12*small, name)
	}
}

func BenchmarkTenTimesTheContent(b *testing.B) {
	for name, pair := range tenfold {
		b.Run(name, func(b *testing.B) {
			var took [2]time.Duration
			for b.Loop() {
				for i, kinds := range pair {
					start := time.Now()
					checkAll(b, kinds)
					took[i] += time.Since(start)
				}
			}
			b.ReportMetric(float64(took[1])/float64(took[0]), "times")
		})
	}
}
