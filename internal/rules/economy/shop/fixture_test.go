package shop_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// The three products of the worked cases.
const (
	productF = `"priceMode": "FIXED", "fixedBuyPrice": 19.99, "fixedSellPrice": 7.35`
	productD = `"dynamicPricing": {"price": 100, "max": 200, "sellPrice": 40, "sellPriceMax": 80, "stockMax": 100}`
	productE = `"dynamicPricing": {"price": 10, "max": 30, "sellPrice": 9, "sellPriceMax": 27, "stockMax": 10}`
)

const itemDefinitions = `"items": {"rope": {"name": "Rope"}, "copper": {}, "kelp": {}, "iron": {}, "pearl": {"stackSize": 16}}`

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

// bundle holds the shop "s", which sells rope, and any other kinds.
func bundle(t testing.TB, item, shopFields, kinds string) *content.Snapshot {
	t.Helper()
	return contenttest.Snapshot(t, fmt.Sprintf(`{%s, "shop-definitions": {"s": {"items": [{"item": "rope", %s}], %s}}, %s}`,
		itemDefinitions, item, shopFields, kinds))
}

func promotions(percents ...int) string {
	text := `"shop-promotions": {`
	for i, percent := range percents {
		text += fmt.Sprintf(`"p%d": {"targetShop": "s", "discountPercent": %d},`, i, percent)
	}
	return text + "}"
}

// visit is one customer in one shop.
type visit struct {
	*shop.LiveState
	customer *shop.Customer
	rope     *shop.Product
}

func enter(t testing.TB, item, shopFields, kinds string) *visit {
	t.Helper()
	snapshot := bundle(t, item, shopFields, kinds)
	for _, finding := range shop.Check(snapshot) {
		require.NotEqual(t, model.SeverityError, finding.Severity, finding.Diagnostic().String())
	}
	live := &shop.LiveState{
		Shop: shop.Of(snapshot).Shop("s"), State: &shop.State{}, Counters: map[shop.CounterKey]shop.Counter{},
		Now: noon, MaxUnits: 1_000_000,
	}
	live.State.Advance(live.Shop, noon, time.UTC)
	holdings := model.Holdings{model.WalletAsset("vault"): 1e15}
	return &visit{live, &shop.Customer{Key: "ann", Holdings: holdings}, live.Shop.Products[0]}
}

func (v *visit) atStock(stock int) *visit {
	v.SetStock(v.rope, v.customer.Key, stock)
	return v
}

func (v *visit) holding(item string, count int64) *visit {
	v.customer.Holdings[model.ItemAsset(item)] = count
	return v
}

func (v *visit) withCents(cents int64) *visit {
	v.customer.Holdings[model.WalletAsset("vault")] = cents
	return v
}

func (v *visit) balance() string {
	return model.Money(v.customer.Holdings[model.WalletAsset("vault")]).String()
}

func (v *visit) listing() shop.Listing { return v.Listing(v.rope, v.customer.Key) }

// trade carries out an order, and says "quantity for total" or the code of the refusal.
func (v *visit) trade(order shop.Order) string {
	order.Product = v.rope
	decision := v.Decide(order, v.customer)
	if decision.Denial != nil {
		return decision.Denial.Code
	}
	trade := v.Apply(decision, v.customer.Key)
	if decision.Bundle != nil {
		trade.Granted, _ = decision.Bundle.Open(trade.Quantity, v.customer.Holdings, rand.New(rand.NewPCG(1, 1)))
	}
	for _, posting := range shop.Postings(trade) {
		v.customer.Holdings[posting.Asset] += posting.Delta
	}
	return fmt.Sprintf("%d for %s", trade.Quantity, trade.Total)
}

func (v *visit) buy(n int) string  { return v.trade(shop.Order{Side: model.Buy, Quantity: n}) }
func (v *visit) sell(n int) string { return v.trade(shop.Order{Side: model.Sell, Quantity: n}) }
func (v *visit) buyMax() string    { return v.trade(shop.Order{Side: model.Buy, Measure: shop.Most}) }
func (v *visit) sellAll() string   { return v.trade(shop.Order{Side: model.Sell, Measure: shop.Most}) }
