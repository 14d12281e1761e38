package shop_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

const barter = `"priceMode": "ITEMS", "itemPrice": [{"item": "copper", "amount": 12}, {"item": "kelp", "amount": 3}]`

func TestFixedPrices(t *testing.T) {
	perItem := `"taxRate": 10, "taxMode": "PER_ITEM"`
	for _, c := range []struct {
		name, item, shop, kinds string
		buy, sell               int
		want                    string
	}{
		{"a plain purchase", productF, "", "", 3, 0, "3 for 59.97"},
		{"tax on a purchase", productF, `"taxRate": 7.5`, "", 3, 0, "3 for 64.47"},
		{"tax on a sale", productF, `"taxRate": 7.5`, "", 0, 3, "3 for 20.39"},
		{"promotion and tax on a purchase", productF, `"taxRate": 10`, promotions(20), 5, 0, "5 for 87.96"},
		{"promotion and tax on a sale", productF, `"taxRate": 10`, promotions(20), 0, 5, "5 for 26.46"},
		{"two promotions", productF, "", promotions(20, 30), 100, 0, "100 for 1119.44"},
		{"a tax override of 0", productF + `, "taxRateOverride": 0`, perItem, "", 10, 0, "10 for 199.90"},
		{"a tax override", productF + `, "taxRateOverride": 25`, perItem, "", 10, 0, "10 for 249.88"},
		{"a negative tax override", productF + `, "taxRateOverride": -1`, perItem, "", 10, 0, "10 for 219.89"},
		{"an override without PER_ITEM", productF + `, "taxRateOverride": 25`, `"taxRate": 10`, "", 10, 0, "10 for 219.89"},
		{"a reward of nothing", productF, "", promotions(100), 0, 2, "CANNOT_SELL"},
		{"less than a cent", `"priceMode": "FIXED", "fixedBuyPrice": 0.004`, "", "", 1, 0, "1 for 0.01"},
		{"a full promotion gives away", productF, "", promotions(100), 2, 0, "2 for 0.00"},
		{"a price of 0", `"priceMode": "FIXED", "fixedSellPrice": 1`, "", "", 1, 0, "NOT_FOR_SALE"},
		{"buying off", productF + `, "buyEnabled": false`, "", "", 1, 0, "NOT_FOR_SALE"},
		{"selling off", productF + `, "sellEnabled": false`, "", "", 0, 1, "CANNOT_SELL"},
		{"a full tax", productF, `"taxRate": 100`, "", 0, 1, "CANNOT_SELL"},
		{"too few held", productF, "", "", 0, 101, "NOT_ENOUGH_ITEMS"},
		{"a negative quantity", productF, "", "", -1, 0, "INVALID_AMOUNT"},
		{"no quantity", productF, "", "", 0, 0, "INVALID_AMOUNT"},
		{"a huge quantity", productF, "", "", 1_000_001, 0, "INVALID_AMOUNT"},
		{"a total that overflows", `"priceMode": "FIXED", "fixedBuyPrice": 1e15`, "", "", 1000, 0, "INVALID_AMOUNT"},
		{"a barter that overflows", `"priceMode": "ITEMS", "itemPrice": [{"item": "kelp", "amount": 2000000000}]`, "", "", 2, 0,
			"INVALID_AMOUNT"},
		{"a barter without a price", `"priceMode": "ITEMS"`, "", "", 1, 0, "NO_ECONOMY"},
		{"a barter with a line of 0", `"priceMode": "ITEMS", "itemPrice": [{"item": "kelp", "amount": 0}]`,
			`"defaultItemPrice": [{"item": "rope"}]`, "", 1, 0, "NO_ECONOMY"},
		{"the default barter price", `"priceMode": "ITEMS"`, `"defaultItemPrice": [{"item": "rope", "amount": 50}]`, "", 3, 0, "MISSING_ITEMS"},
		{"a bartered item is not bought back", barter, "", "", 0, 1, "CANNOT_SELL"},
		{"half a currency", productF, `"currency": "PLACEHOLDER", "addCommand": "pay"`, "", 1, 0, "NO_ECONOMY"},
		{"another wallet", productF, `"currency": "POINTS"`, "", 1, 0, "INSUFFICIENT_FUNDS"},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := enter(t, c.item, c.shop, c.kinds).holding("rope", 100)
			if c.sell != 0 {
				require.Equal(t, c.want, v.sell(c.sell))
			} else {
				require.Equal(t, c.want, v.buy(c.buy))
			}
		})
	}
}

func TestDynamicPrices(t *testing.T) {
	for _, c := range []struct {
		name, item, shop, kinds string
		stock, buy, sell        int
		want                    []string
		stockAfter              int
	}{
		{"buying across steps", productD, "", "", 100, 25, 0, []string{"25 for 2700.00"}, 75},
		{"selling across steps", productD, "", "", 75, 0, 25, []string{"25 for 1080.00"}, 100},
		{"selling at a step", productD, "", "", 90, 0, 1, []string{"1 for 40.00"}, 91},
		{"selling past a full stock", productD, "", "", 98, 0, 5, []string{"5 for 200.00"}, 100},
		{"promotion and tax", productD, `"taxRate": 8`, promotions(15), 95, 12, 0, []string{"12 for 1165.86"}, 83},
		{"buying all and selling back", productE, "", "", 10, 10, 10, []string{"10 for 190.00", "10 for 171.00"}, 10},
		{"buying one and selling back", productE, "", "", 10, 1, 1, []string{"1 for 10.00", "1 for 9.00"}, 10},
		{"more than the stock", productE, "", "", 2, 5, 0, []string{"OUT_OF_STOCK"}, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := enter(t, c.item, c.shop, c.kinds).holding("rope", 100).atStock(c.stock)
			var got []string
			if c.buy > 0 {
				got = append(got, v.buy(c.buy))
			}
			if c.sell > 0 {
				got = append(got, v.sell(c.sell))
			}
			require.Equal(t, c.want, got)
			require.Equal(t, c.stockAfter, *v.listing().Stock)
		})
	}
}

func TestBuyingTheMost(t *testing.T) {
	limited := enter(t, productF+`, "playerLimit": 10, "globalLimit": 50`, `"globalPlayerLimit": 20`, "").withCents(1000_00)
	limited.Counters = map[shop.CounterKey]shop.Counter{
		{Item: "rope", Player: "ann"}: {Bought: 4}, {Item: "rope"}: {Bought: 45}, {Player: "ann"}: {Bought: 17},
	}
	for name, c := range map[string]struct {
		visit         *visit
		want, balance string
	}{
		"funds on a curve": {enter(t, productD, "", "").withCents(2500_00), "23 for 2460.00", "40.00"},
		"stock":            {enter(t, productE, "", "").atStock(4).withCents(1000_00), "4 for 100.00", "900.00"},
		"a promotion":      {enter(t, productF, "", promotions(50)).withCents(100_00), "10 for 99.95", "0.05"},
		"tax":              {enter(t, productF+`, "taxRateOverride": 25`, `"taxMode": "PER_ITEM"`, "").withCents(100_00), "4 for 99.95", "0.05"},
		"exact funds":      {enter(t, `"priceMode": "FIXED", "fixedBuyPrice": 0.10`, "", "").withCents(30), "3 for 0.30", "0.00"},
		"room": {enter(t, productF, `"inventorySlots": 4`, "").holding("rope", 60).holding("pearl", 17).withCents(9000_00),
			"68 for 1359.32", "7640.68"},
		"a limit": {limited, "3 for 59.97", "940.03"},

		"turned off":        {enter(t, productF+`, "buyMaxEnabled": false`, "", "").withCents(100_00), "NOT_FOR_SALE", "100.00"},
		"funds before room": {enter(t, productF, `"inventorySlots": 0`, "").withCents(0), "INSUFFICIENT_FUNDS", "0.00"},
		"no room":           {enter(t, productF, `"inventorySlots": 1`, "").holding("kelp", 200).withCents(100_00), "INVENTORY_FULL", "100.00"},
	} {
		t.Run(name, func(t *testing.T) {
			require.Equal(t, c.want, c.visit.buyMax())
			require.Equal(t, c.balance, c.visit.balance())
		})
	}
}

func TestTheSellLimit(t *testing.T) {
	v := enter(t, productF, `"globalSellLimit": 100`, "").holding("rope", 30)
	v.Counters[shop.CounterKey{}] = shop.Counter{Sold: 88}
	require.Equal(t, []string{"LIMIT_REACHED", "12 for 88.20", "LIMIT_REACHED"}, []string{v.sell(13), v.sellAll(), v.sellAll()})
}

func TestASaleGivesNoAllowanceBack(t *testing.T) {
	v := enter(t, productF+`, "playerLimit": 5`, "", "")
	require.Equal(t, []string{"5 for 99.95", "5 for 36.75", "LIMIT_REACHED"}, []string{v.buy(5), v.sell(5), v.buy(1)})
}

func TestEachBuyLimitBindsWhomItShould(t *testing.T) {
	for _, c := range []struct{ item, shop, forAnother string }{
		{`, "playerLimit": 2`, "", "1 for 19.99"},
		{"", `"globalPlayerLimit": 2`, "1 for 19.99"},
		{`, "globalLimit": 2`, `"perPlayer": true`, "LIMIT_REACHED"},
		{"", `"globalBuyLimit": 2`, "LIMIT_REACHED"},
	} {
		v := enter(t, productF+c.item, c.shop, "")
		require.Equal(t, []string{"LIMIT_REACHED", "2 for 39.98", "LIMIT_REACHED"}, []string{v.buy(3), v.buy(2), v.buy(1)})
		v.customer.Key = "bob"
		require.Equal(t, c.forAnother, v.buy(1))
	}
}

func TestABarterNamesWhatIsMissing(t *testing.T) {
	v := enter(t, barter, "", "").holding("copper", 40).holding("kelp", 7)
	denial := v.Decide(shop.Order{Product: v.rope, Side: model.Buy, Quantity: 4}, v.customer).Denial
	require.Equal(t, "MISSING_ITEMS", denial.Code)
	var missing []string
	for _, cost := range denial.Missing {
		missing = append(missing, fmt.Sprint(cost.Quantity, " ", cost.Item.Key))
	}
	require.Equal(t, []string{"8 copper", "5 kelp"}, missing)
}

func TestBarterIgnoresPromotionsAndTax(t *testing.T) {
	v := enter(t, barter, `"taxRate": 10`, promotions(50)).holding("copper", 40).holding("kelp", 7)
	require.Equal(t, "2 for 0.00", v.buyMax())
	require.EqualValues(t, 16, v.customer.Holdings[model.ItemAsset("copper")])
	require.EqualValues(t, 1, v.customer.Holdings[model.ItemAsset("kelp")])
}

func TestLinesForOneItemAddUp(t *testing.T) {
	v := enter(t, `"priceMode": "ITEMS", "itemPrice": [{"item": "iron", "amount": 5}, {"item": "iron", "amount": 3}]`, "",
		"").holding("iron", 15)
	require.Equal(t, "1 for 0.00", v.buyMax())
	require.EqualValues(t, 7, v.customer.Holdings[model.ItemAsset("iron")])
}

func TestTheTrendFollowsTheLatestTrade(t *testing.T) {
	v := enter(t, productD, "", "")
	trend := func(string) string { return fmt.Sprint(v.listing().Trend, " ", v.listing().PriceDelta) }
	require.Equal(t, []string{"UNKNOWN 0.00", "STABLE 0.00", "UP 10.00", "DOWN -10.00"},
		[]string{trend(""), trend(v.buy(9)), trend(v.buy(1)), trend(v.sell(1))})
}

func TestAQuoteShowsItsParts(t *testing.T) {
	v := enter(t, productF, `"taxRate": 10`, promotions(20))
	quote := func(side model.Side) model.Price {
		return *v.Decide(shop.Order{Product: v.rope, Side: side, Quantity: 5}, nil).Price
	}
	require.Equal(t, model.Price{Subtotal: 99_95, Discount: 19_99, Tax: 8_00, Total: 87_96}, quote(model.Buy))
	require.Equal(t, model.Price{Subtotal: 36_75, Discount: 7_35, Tax: 2_94, Total: 26_46}, quote(model.Sell))
}

func TestAPriceLimitRefusesAWorseTotal(t *testing.T) {
	v := enter(t, productF, "", "")
	order := func(side model.Side, measure shop.Measure, worst model.Money) string {
		return v.trade(shop.Order{Side: side, Measure: measure, Quantity: 1, PriceLimit: &worst})
	}
	require.Equal(t, "PRICE_CHANGED", order(model.Buy, shop.Exactly, 19_98))
	require.Equal(t, "1 for 19.99", order(model.Buy, shop.Exactly, 19_99))
	require.Equal(t, "5 for 99.95", order(model.Buy, shop.Most, 100_00))
	require.Equal(t, "PRICE_CHANGED", order(model.Sell, shop.Exactly, 7_36))
	require.Equal(t, "1 for 7.35", order(model.Sell, shop.Exactly, 7_35))
	require.Equal(t, "64 for 1279.36", order(model.Buy, shop.Stack, 2000_00))
}

func TestARewardThatWouldOverflowIsRefused(t *testing.T) {
	v := enter(t, productF, "", "").holding("rope", 2).withCents(int64(model.MaxMoney - 7_35))
	require.Equal(t, []string{"1 for 7.35", "INVALID_AMOUNT"}, []string{v.sell(1), v.sell(1)})
}

func TestCriteriaOfShopItemAndPromotion(t *testing.T) {
	atLeast := func(rank int) string {
		return fmt.Sprintf(`"criteria": [{"fact": "rank", "operator": ">=", "value": %d}]`, rank)
	}
	promotion := `"shop-promotions": {"p": {"targetShop": "s", "discountPercent": 50, "appliesTo": "BUY", ` + atLeast(3) + `}}`
	for _, v := range []*visit{enter(t, productF+","+atLeast(2), atLeast(1), promotion),
		enter(t, productF+","+atLeast(1), atLeast(2), promotion)} {
		var got []string
		for rank := range int64(4) {
			v.customer.Holdings[model.FactAsset("rank")] = rank
			got = append(got, v.buy(1))
		}
		require.Equal(t, []string{"CRITERIA_NOT_MET", "CRITERIA_NOT_MET", "1 for 19.99", "1 for 10.00"}, got)
		require.Equal(t, "1 for 7.35", v.sell(1))
	}
}

func TestOperators(t *testing.T) {
	for operator, want := range map[string][]bool{
		"==": {false, true, false}, "!=": {true, false, true}, "<": {true, false, false},
		"<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
	} {
		for fact, passes := range want {
			criteria := shop.Criteria{{Fact: "f", Operator: operator, Value: 1}}
			require.Equal(t, passes, criteria.Pass(model.Holdings{model.FactAsset("f"): int64(fact)}), "%d %s 1", fact, operator)
		}
	}
}

func TestPrivateStock(t *testing.T) {
	v := enter(t, productE, `"perPlayer": true`, "")
	require.Equal(t, "10 for 190.00", v.buyMax())
	require.Equal(t, 10, *v.Listing(v.rope, "").Stock)
	v.customer.Key = "bob"
	require.Equal(t, "1 for 10.00", v.buy(1))
}

func TestPendingTradesMovePricesOnlyAgainstTheirOwnSide(t *testing.T) {
	v := enter(t, productE, "", "").holding("rope", 1)
	v.Counters[shop.CounterKey{Item: "rope"}] = shop.Counter{Depleted: 5, Reserved: 4, PendingSales: 2}
	require.Equal(t, []model.Money{28_00, 12_60}, []model.Money{*v.listing().ListBuyPrice, *v.listing().ListSellPrice})
	require.Equal(t, []string{"OUT_OF_STOCK", "1 for 28.00", "1 for 14.40"}, []string{v.buy(2), v.buy(1), v.sell(1)})
}
