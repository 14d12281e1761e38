package shop

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

var (
	defaultStep     = big.NewRat(1, 10)
	defaultRounding = big.NewRat(1, 100)
	// leastStep bounds the number of steps that the price of a large order adds up.
	leastStep   = big.NewRat(1, 10000)
	priceFields = []string{"priceMode", "fixedBuyPrice", "fixedSellPrice", "itemPrice", "dynamicPricing"}
)

// product reads a product's own fields, or returns nil if it has no item. Shop.addProduct later fills in what comes from the shop.
func (r reader) product(n shape.Node) *Product {
	errorsBefore := n.Report().Errors()
	item := r.item(n.Key("item"))
	if item == nil && n.Report().Errors() == errorsBefore {
		n.Key("item").Failf("is required: name a definition of kind %s", KindItems)
	}
	product := &Product{
		Item: item, Definition: r.definition, Pointer: n.Pointer(), Key: readKey(n.Key("key"), ""),
		Name: ReadText(r.definition, n.Key("name"), ""), Lore: ReadLines(r.definition, n.Key("lore")), Criteria: ReadCriteria(n.Key("criteria")),

		BuyEnabled: n.Key("buyEnabled").BoolOr(true), BuyMaxEnabled: n.Key("buyMaxEnabled").BoolOr(true),
		SellEnabled: n.Key("sellEnabled").BoolOr(true), SellAllEnabled: n.Key("sellAllEnabled").BoolOr(true),
		PlayerLimit: readCount(n.Key("playerLimit"), 0), GlobalLimit: readCount(n.Key("globalLimit"), 0),

		PrimaryAction:   shape.Word(n.Key("primaryAction"), "BUY_1", Actions...),
		SecondaryAction: shape.Word(n.Key("secondaryAction"), "SELL_1", Actions...),
		ShiftAction:     shape.Word(n.Key("shiftAction"), "BUY_SUBMENU", Actions...),
		GUISlot:         n.Key("guiSlot").IntOr(-1, math.MinInt32, math.MaxInt32),
		RefreshTicks:    readCount(n.Key("refreshTicks"), 0),
	}
	if rate := readNumber(n.Key("taxRateOverride"), nil, math.MinInt32, 100); rate != nil && rate.Sign() >= 0 {
		product.TaxRate = rate
	}
	r.ownTerms(n, product)
	r.pricing(n, product)
	warnIgnoredTerms(n, product)
	if item == nil {
		return nil
	}
	product.Key = cmp.Or(product.Key, item.Key)
	return product
}

func (r reader) pricing(n shape.Node, product *Product) {
	errorsBefore := n.Report().Errors()
	dynamic := Constant(n.Key("dynamicPricing"))
	warnUnknownKeys(dynamic, "dynamicPricing")
	product.Mode = shape.Word(n.Key("priceMode"), Dynamic, Fixed, Dynamic, Barter)
	product.StockMax = readCount(dynamic.Key("stockMax"), 0)
	fixedBuy, fixedSell := readPrice(n.Key("fixedBuyPrice")), readPrice(n.Key("fixedSellPrice"))
	switch product.Mode {
	case Barter:
		product.BarterPrice = r.costs(n.Key("itemPrice"))
		return
	case Fixed:
		product.BuyCurve, product.SellCurve = flatCurve(fixedBuy), flatCurve(fixedSell)
	case Dynamic:
		product.BuyCurve = readCurve(dynamic, product.StockMax, "price", "min", "max")
		product.SellCurve = readCurve(dynamic, product.StockMax, "sellPrice", "sellPriceMin", "sellPriceMax")
	}
	if n.Report().Errors() > errorsBefore {
		return
	}
	if fault := product.sellAboveBuy(product.BuyCurve, product.SellCurve); fault != "" {
		n.FailCodef(codeSellAboveBuy, "%s", fault)
	}
	if hasPriceFields(n) && !product.HasOwnTerms() && !product.BuyCurve.Offered() && !product.SellCurve.Offered() {
		n.Warnf(codeUntradable, "has no price above 0 for priceMode %s, so it cannot be traded; "+
			"FIXED reads fixedBuyPrice, DYNAMIC (the default) dynamicPricing.price, and ITEMS itemPrice", product.Mode)
	}
}

func hasPriceFields(n shape.Node) bool {
	return slices.ContainsFunc(priceFields, func(key string) bool { return n.Key(key).Nullable().Present() })
}

// sellAboveBuy explains how players could make money from a pair of curves, or returns "".
// It leaves a product with costs to the search for money loops, which knows what those are worth.
func (p *Product) sellAboveBuy(buy, sell *Curve) string {
	if !p.BuyEnabled || !p.SellEnabled || p.Costs != nil {
		return ""
	}
	sold, found := FirstGain(buy, sell, one)
	if !found {
		return ""
	}
	where := ""
	if !buy.Flat() || !sell.Flat() {
		where = fmt.Sprintf(" at a stock of %d", p.StockMax-sold)
	}
	cost, reward := buy.At(sold), sell.At(sold)
	if reward.Cmp(cost) <= 0 {
		cost, reward = buy.unrounded(sold), sell.unrounded(sold)
	}
	return fmt.Sprintf("sells for %s but costs %s%s, so buying and selling back would make money; lower the sell price",
		describePrice(reward), describePrice(cost), where)
}

func describePrice(price *big.Rat) string {
	digits, exact := price.FloatPrec()
	if !exact {
		digits = 4
	}
	return price.FloatString(max(digits, 2))
}

func readCurve(n shape.Node, stockMax int, baseKey, floorKey, ceilingKey string) *Curve {
	curve := Curve{
		base: readPrice(n.Key(baseKey)), floor: readPrice(n.Key(floorKey)), ceiling: readPrice(n.Key(ceilingKey)),
		step:     readNumber(n.Key("step"), defaultStep, 0, MaxCount),
		rounding: readNumber(n.Key("rounding"), defaultRounding, 0, maxPrice),
		stockMax: stockMax,
	}
	if curve.step.Sign() > 0 && curve.step.Cmp(leastStep) < 0 {
		n.Key("step").Failf("must be at least 0.0001, or 0 for a price that moves with every unit")
		curve.step = defaultStep
	}
	if curve.ceiling.Sign() > 0 && curve.floor.Cmp(curve.ceiling) > 0 {
		n.Key(floorKey).Failf("is %s, above %s, which is %s", FormatDecimal(curve.floor), ceilingKey, FormatDecimal(curve.ceiling))
		curve.floor = zero
	}
	return newCurve(curve)
}

// costs reads a barter price. Lines for the same item add up. The result is
// nil if no line is written, and empty if one of them is unusable.
func (r reader) costs(n shape.Node) []Cost {
	var costs []Cost
	usable := true
	for _, line := range Constant(n).Items(0, shape.Unbounded) {
		errorsBefore := n.Report().Errors()
		item := r.item(line.Key("item"))
		quantity := Constant(line.Key("amount")).IntOr(1, math.MinInt32, MaxCount)
		if item == nil || quantity < 1 {
			usable = false
			if n.Report().Errors() == errorsBefore {
				line.Warnf(codeUntradable, "needs an item and an amount of 1 or more; until then nothing can be bought at this price")
			}
			continue
		}
		at := slices.IndexFunc(costs, func(cost Cost) bool { return cost.Item.Key == item.Key })
		if at < 0 {
			costs = append(costs, Cost{item, quantity})
			continue
		}
		costs[at].Quantity += quantity
		if costs[at].Quantity > MaxCount {
			line.Failf("brings the amount of %q above %d", item.Key, MaxCount)
		}
	}
	if !usable {
		return []Cost{}
	}
	return costs
}

func (r reader) pool(n shape.Node) *Pool {
	pool := &Pool{
		Key: r.definition.Key, DisplayCount: readCount(n.Key("displayCount"), 0),
		LimitedLore:   ReadText(r.definition, n.Key("limitedLore"), "<yellow>Limited: <red>{limit}"),
		UnlimitedLore: ReadText(r.definition, n.Key("unlimitedLore"), "<yellow>Unlimited"),
	}
	keys := map[string]bool{}
	for _, entry := range n.Key("items").Items(0, shape.Unbounded) {
		warnUnknownKeys(entry, "poolItem")
		product := r.product(entry)
		if product == nil {
			continue
		}
		product.Pool, product.DisplayOnly = pool, !hasPriceFields(entry) && !product.HasOwnTerms()
		product.weight = entry.Key("weight").FloatOr(1, 0, maxPrice)
		product.IsLimited, product.Limit = entry.Key("isLimited").BoolOr(false), readCount(entry.Key("limit"), 0)
		if product.IsLimited && product.GlobalLimit == 0 {
			product.GlobalLimit = product.Limit
		}
		if keys[product.Key] {
			failDuplicate(entry, product.Key)
			continue
		}
		keys[product.Key] = true
		pool.Products = append(pool.Products, product)
	}
	return pool
}

func failDuplicate(n shape.Node, key string) {
	n.FailCodef(codeDuplicateKey, `repeats the item key %q; give one of the two a "key" of its own`, key)
}
