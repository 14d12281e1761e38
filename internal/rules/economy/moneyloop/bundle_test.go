package moneyloop_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/moneyloop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
)

func TestLoopsThroughBundlesCostsAndBonuses(t *testing.T) {
	pack := func(price int, fields string) string {
		return fmt.Sprintf(`{"item": "box", "priceMode": "FIXED", "fixedBuyPrice": %d, %s}`, price, fields)
	}
	const (
		both  = `"grants": [{"item": "rope"}, {"item": "cork", "amount": 2}]`
		claim = `"grants": [{"currency": "vault", "amount": 50}, {"fact": "claimed", "add": 1}], "criteria": [{"fact": "claimed", `
		// One pick in four gives 40, and with pity one in 1.75.
		tables = `"plain": {"entries": [{"currency": "vault", "amount": 40}, {"nothing": true, "weight": 3}]},
			"kind": {"pity": {"tag": "win", "after": 2},
				"entries": [{"currency": "vault", "amount": 40, "tag": "win"}, {"nothing": true, "weight": 3}]}`
	)
	for name, c := range map[string]struct{ products, promotions, want string }{
		"contents that gain only together": {products: pack(10, both), want: `players can gain 2.00 vault: buy 1 "box" at "a" for 10.00 vault, ` +
			`then sell 1 "rope" at "a" for 6.00 vault, then sell 2 "cork" at "a" for 6.00 vault` + endless},
		"a bundle that breaks even":     {products: pack(12, both)},
		"a starter pack":                {products: pack(1, both+`, "lifetimeLimit": 1`)},
		"a daily gift":                  {products: pack(0, both+`, "playerLimit": 1`)},
		"a gift without a limit":        {products: pack(0, both), want: `players can gain 12.00 vault: buy 1 "box" at "a" for nothing`},
		"a chest that breaks even":      {products: pack(10, `"grants": [{"roll": "plain"}]`)},
		"a chest that gains by pity":    {products: pack(10, `"grants": [{"roll": "kind"}]`), want: "players can gain 12.8571 vault"},
		"a gift that is claimed once":   {products: pack(0, claim+`"value": 0}]`)},
		"a pack that is bought once":    {products: pack(1, claim+`"operator": "<", "value": 1}]`)},
		"a gift that is claimed thrice": {products: pack(0, claim+`"operator": "<", "value": 3}]`)},
		"a pack that is bought thrice":  {products: pack(1, claim+`"operator": "<", "value": 3}]`), want: "as far as stock and limits allow"},
		"a claim that never ends":       {products: pack(0, claim+`"operator": ">=", "value": 0}]`), want: endless},
		"a claim that a purchase renews": {
			products: pack(0, claim+`"value": 0}]`) + `, {"key": "renew", "item": "box", "grants": [{"fact": "claimed", "add": -1}]}`,
			want:     "players can gain 50.00 vault",
		},
		"a box that is opened": {
			products: fixed("box", 11, 0) + `, {"key": "open", "item": "box", "costs": [{"item": "box"}], ` + both + `}`,
			want: `players can gain 1.00 vault: buy 1 "box" at "a" for 11.00 vault, ` +
				`then buy 1 "open" (item "box") at "a" for 1 "box", then sell`,
		},
		"a recipe that gains": {
			products: pack(1, `"fixedSellPrice": 30, "costs": [{"item": "rope", "amount": 2}]`),
			want:     `gain 9.00 vault: buy 2 "rope" at "a" for 20.00 vault, then buy 1 "box" at "a" for 1.00 vault and 2 "rope", then sell 1`,
		},
		"a recipe that is worth its costs": {products: pack(1, `"fixedSellPrice": 21, "costs": [{"item": "rope", "amount": 2}]`)},
		"a small bonus":                    {promotions: `"up": {"targetShop": "a", "bonusPercent": 50}`},
		"bonuses that gain together": {
			promotions: `"up": {"targetShop": "a", "bonusPercent": 50}, "more": {"targetShop": "a", "bonusPercent": 20}`,
			want:       `gain 0.80 vault: buy 1 "rope" at "a" for 10.00 vault, then sell 1 "rope" at "a" for 10.80 vault (promotion "more")`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			snapshot := contenttest.Snapshot(t, fmt.Sprintf(`{"items": {"rope": {}, "cork": {}, "box": {}},
				"shop-definitions": {%s}, "shop-promotions": {%s}, "economy-loot-tables": {%s}}`,
				store("a", "", fixed("rope", 10, 6), fixed("cork", 0, 3), c.products), c.promotions, tables))
			require.Empty(t, shop.Check(snapshot))
			var got []string
			for _, finding := range moneyloop.Check(snapshot) {
				got = append(got, finding.Message)
			}
			require.Len(t, got, min(len(c.want), 1))
			require.Contains(t, strings.Join(got, ""), c.want)
		})
	}
}
