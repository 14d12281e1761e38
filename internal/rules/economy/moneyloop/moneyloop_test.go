package moneyloop_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/moneyloop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

const (
	endless = "; no stock or limit stops them from repeating it"
	bounded = "; they can repeat it as far as stock and limits allow"
)

func fixed(item string, buy, sell float64) string {
	return fmt.Sprintf(`{"item": %q, "priceMode": "FIXED", "fixedBuyPrice": %v, "fixedSellPrice": %v}`, item, buy, sell)
}

func store(key, fields string, items ...string) string {
	return fmt.Sprintf(`%q: {"items": [%s], %s},`, key, strings.Join(items, ","), fields)
}

func TestLoops(t *testing.T) {
	const (
		net   = `{"item": "net", "priceMode": "ITEMS", "itemPrice": [{"item": "rope", "amount": 3}, {"item": "cork", "amount": 2}]}`
		curve = `{"item": "rope", "dynamicPricing": {"price": 10, "max": 30, "sellPrice": 9, "sellPriceMax": 27, "stockMax": 10}}`
	)
	sound := store("a", "", fixed("rope", 10, 0)) + store("b", "", fixed("rope", 12, 8))
	for name, c := range map[string]struct {
		shops, promotions string
		want              []string
	}{
		"buy here and sell there": {
			shops: store("a", "", fixed("rope", 10, 4)) + store("b", "", fixed("rope", 20, 12.5)),
			want: []string{`b/items/0 players can gain 2.50 vault: buy 1 "rope" at "a" for 10.00 vault, ` +
				`then sell 1 "rope" at "b" for 12.50 vault` + endless},
		},
		"two products of one item": {
			shops: store("a", "", fixed("rope", 10, 4), `{"key": "frayed", "item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 3}`),
			want: []string{`a/items/0 players can gain 1.00 vault: buy 1 "frayed" (item "rope") at "a" for 3.00 vault, ` +
				`then sell 1 "rope" at "a" for 4.00 vault` + endless},
		},
		"breaking even is no loop": {shops: store("a", "", fixed("rope", 10, 0)) + store("b", "", fixed("rope", 0, 10))},
		"tax takes the gain": {shops: store("a", `"taxRate": 10`, fixed("rope", 10, 0)) + store("b", `"taxRate": 10`,
			fixed("rope", 0, 12))},
		"another currency":   {shops: store("a", "", fixed("rope", 10, 0)) + store("b", `"currency": "POINTS"`, fixed("rope", 0, 99))},
		"one pair of curves": {shops: store("a", "", curve)},
		"barter, then sell": {
			shops: store("a", `"globalBuyLimit": 9`, fixed("rope", 2, 0), fixed("cork", 1, 0), net) + store("b", "", fixed("net", 20, 9)),
			want: []string{`b/items/0 players can gain 1.00 vault: buy 3 "rope" at "a" for 6.00 vault, then buy 2 "cork" at "a" for 2.00 vault, ` +
				`then barter for 1 "net" at "a" with 3 "rope" and 2 "cork", then sell 1 "net" at "b" for 9.00 vault` + bounded},
		},
		"a barter that money cannot supply": {shops: store("a", "", fixed("rope", 2, 0), net) + store("b", "", fixed("net", 0, 90))},
		"through two currencies, told once": {
			shops: store("a", "", fixed("rope", 10, 0), fixed("cork", 0, 30)) + store("b", `"currency": "POINTS"`, fixed("rope", 0, 4),
				fixed("cork", 8, 0)),
			want: []string{`b/items/0 players can gain 1.3333 points: buy 0.3333 "cork" at "b" for 2.6667 points, ` +
				`then sell 0.3333 "cork" at "a" for 10.00 vault, ` +
				`then buy 1 "rope" at "a" for 10.00 vault, then sell 1 "rope" at "b" for 4.00 points` + endless},
		},
		"a scarce stock pays more": {
			shops: store("a", "", curve) + store("b", "", fixed("rope", 20, 0)),
			want: []string{`a/items/0 players can gain 5.20 vault: buy 1 "rope" at "b" for 20.00 vault, ` +
				`then sell 1 "rope" at "a" for 25.20 vault (once its stock has run out)` + bounded},
		},
		"promotions that overlap": {
			shops: sound, promotions: `"x": {"targetShop": "a", "discountPercent": 15}, "y": {"targetShop": "a", "discountPercent": 10}`,
			want: []string{`b/items/0 players can gain 0.35 vault: buy 1 "rope" at "a" for 7.65 vault (promotion "x") (promotion "y"), ` +
				`then sell 1 "rope" at "b" for 8.00 vault` + endless},
		},
		"promotions that overlap on one product": {
			shops: store("a", "", fixed("rope", 10, 4)),
			promotions: `"x": {"targetShop": "a", "discountPercent": 40, "appliesTo": "BUY"}, "y": {"targetShop": "a", ` +
				`"discountPercent": 40, "appliesTo": "BUY"}`,
			want: []string{`a/items/0 players can gain 0.40 vault: buy 1 "rope" at "a" for 3.60 vault (promotion "x") (promotion "y"), ` +
				`then sell 1 "rope" at "a" for 4.00 vault` + endless},
		},
		"mild promotions on one pair of curves": {
			shops: store("a", "", curve),
			promotions: `"x": {"targetShop": "a", "discountPercent": 2, "appliesTo": "BUY"}, "y": {"targetShop": "a", ` +
				`"discountPercent": 2, "appliesTo": "BUY"}`,
		},
		"promotions that never meet": {
			shops: sound,
			promotions: `"x": {"targetShop": "a", "discountPercent": 15, "startsAt": "2027-01-01T00:00:00Z", "endsAt": "2027-02-01T00:00:00Z"},
				"y": {"targetShop": "a", "discountPercent": 10, "startsAt": "2027-02-01T00:00:00Z"}`,
		},
		"a lasting promotion lowers the reward": {
			shops: sound, promotions: `"x": {"targetShop": "a", "discountPercent": 30}, "y": {"targetShop": "b", "discountPercent": 20}`,
		},
		"a gift": {
			shops: sound, promotions: `"x": {"targetShop": "a", "discountPercent": 100}`,
			want: []string{`b/items/0 players can gain 8.00 vault: buy 1 "rope" at "a" for 0.00 vault (promotion "x"), ` +
				`then sell 1 "rope" at "b" for 8.00 vault` + endless},
		},
	} {
		t.Run(name, func(t *testing.T) {
			snapshot := contenttest.Snapshot(t, fmt.Sprintf(
				`{"items": {"rope": {}, "cork": {}, "net": {}}, "shop-definitions": {%s}, "shop-promotions": {%s}}`, c.shops, c.promotions))
			for _, finding := range shop.Check(snapshot) {
				require.Equal(t, model.SeverityWarning, finding.Severity, finding.Message)
			}
			var got []string
			for _, finding := range moneyloop.Check(snapshot) {
				got = append(got, finding.Definition.Key+finding.Pointer+" "+finding.Message)
			}
			require.Equal(t, c.want, got)
		})
	}
}
