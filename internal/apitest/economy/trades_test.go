package economy_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func TestTheCoreOperations(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"title": "<aqua>Store", "currencySymbol": "$", "taxRate": 8, "globalPlayerLimit": 30, `+hourly,
			`"shop-promotions": {"sale": {"targetShop": "store", "discountPercent": 15}}`, rope, glass))
		ann, operator := s.Player("ann"), s.As(model.RoleOperator)
		run := func(client testkit.Client, name string, more vars) testkit.JSON {
			more["setting"], more["shop"], more["item"], more["retryKey"] = "game", "store", "rope", name
			return client.Try(testkit.Operation(t, "shops", name), more)
		}
		changes := ann.Subscribe(testkit.Operation(t, "shops", "StockChanged"), vars{"setting": "game", "shop": "store"})
		require.Equal(t, []string{"100", "null"}, []string{changes.Next().Text("/stockChanged/stock"), changes.Next().Text("/stockChanged/stock")})

		run(s.As(model.RoleBackend), "Grant", vars{"player": "ann", "currency": "vault", "amount": "2000"}).Is("/wallet/balance", `"2000.00"`)
		run(operator, "StockSet", vars{"stock": 95}).Is("/state/stock", "95")
		changes.Next().Is("/stockChanged/stock", "95")

		bought := run(ann, "Buy", vars{"quantity": 12, "maxTotal": "1165.86"})
		require.Equal(t, []string{"1270.00", "190.50", "86.36", "1165.86", "834.14"}, []string{
			bought.Text("/trade/subtotal"), bought.Text("/trade/discount"), bought.Text("/trade/tax"), bought.Text("/trade/total"), bought.Text("/wallet/balance"),
		}, "case 24")
		changes.Next().Is("/stockChanged", `{"id": `+bought.At("/state/id").String()+`, "itemKey": "rope", "stock": 83, "listBuyPrice": "110.00", "listSellPrice": "44.00"}`)

		front := run(ann, "Storefront", vars{}).At("/shop")
		front.Is("/title", `{"plain": "Store"}`)
		front.Is("/currency", `{"key": "vault", "symbol": "$"}`)
		front.Is("/nextResetAt", `"2030-01-07T13:00:00Z"`)
		front.Is("/items/nodes/0", `{"key": "rope", "index": 0, "name": {"plain": "Rope"}, "barterPrice": null, "remainingLimit": 18,
			"state": {"id": `+bought.At("/state/id").String()+`, "stock": 83, "stockMax": 100, "listBuyPrice": "110.00", "listSellPrice": "44.00", "trend": "UP"},
			"quote": {"total": "100.98", "refusal": null}}`)
		front.Is("/items/nodes/1/barterPrice", `[{"item": {"key": "copper"}, "quantity": 12}, {"item": {"key": "kelp"}, "quantity": 3}]`)
		front.Is("/items/nodes/1/quote", `{"total": null, "refusal": {"code": "MISSING_ITEMS", "message": "You are missing: 12 × copper, 3 × kelp"}}`)

		public := run(s.Anyone, "Storefront", vars{}).At("/shop/items/nodes")
		public.Is("/0/remainingLimit", "null")
		public.Is("/1/quote/refusal", "null")

		run(ann, "Sell", vars{"quantity": 2}).Is("/trade/total", `"68.81"`)
		require.Equal(t, "vault 902.95, rope 10", purse(s, "ann"))
	})
}

func TestTheDemoPlayerIsEquippedOnce(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, dbtest.SQLite(t), func(c *app.Config) { c.Demo = true })
	crowns := vars{"setting": "tidewrack", "player": "diver", "currency": "crowns"}
	bought := must(s, "shopBuy", vars{"setting": "tidewrack", "shop": "chandlery", "player": "diver", "item": "rope"})
	require.Empty(t, bought.Refusal())

	crowns["amount"] = "0"
	must(s, "walletSet", crowns)
	s.Restart()
	crowns["amount"] = "0.01"
	require.Equal(t, "INSUFFICIENT_FUNDS", call(s.Admin, "walletTake", crowns).Refusal())
}
