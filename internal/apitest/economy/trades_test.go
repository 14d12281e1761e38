package economy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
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
		require.Equal(t, []string{"100", "null"},
			[]string{changes.Next().Text("/stockChanged/stock"), changes.Next().Text("/stockChanged/stock")})

		run(s.As(model.RoleBackend), "Grant", vars{"player": "ann", "currency": "vault", "amount": "2000"}).Is("/wallet/balance", `"2000.00"`)
		run(operator, "StockSet", vars{"stock": 95}).Is("/state/stock", "95")
		changes.Next().Is("/stockChanged/stock", "95")

		bought := run(ann, "Buy", vars{"quantity": 12, "maxTotal": "1165.86"})
		require.Equal(t, []string{"1270.00", "190.50", "86.36", "1165.86", "834.14"}, []string{
			bought.Text("/trade/subtotal"), bought.Text("/trade/discount"), bought.Text("/trade/tax"), bought.Text("/trade/total"),
			bought.Text("/wallet/balance"),
		})
		changes.Next().Is("/stockChanged",
			`{"id": `+bought.At("/state/id").String()+`, "itemKey": "rope", "stock": 83, "listBuyPrice": "110.00", "listSellPrice": "44.00"}`)

		front := run(ann, "Storefront", vars{}).At("/shop")
		front.Is("/title", `{"plain": "Store"}`)
		front.Is("/currency", `{"key": "vault", "symbol": "$"}`)
		front.Is("/nextResetAt", `"2030-01-07T13:00:00Z"`)
		front.Is("/items/nodes/0", `{"key": "rope", "index": 0, "name": {"plain": "Rope"}, "barterPrice": null, "remainingLimit": 18,
			"state": {"id": `+bought.At("/state/id").String()+`, "stock": 83, "stockMax": 100, "listBuyPrice": "110.00",
				"listSellPrice": "44.00", "trend": "UP"},
			"quote": {"total": "100.98", "refusal": null}}`)
		front.Is("/items/nodes/1/barterPrice", `[{"item": {"key": "copper"}, "quantity": 12}, {"item": {"key": "kelp"}, "quantity": 3}]`)
		front.Is("/items/nodes/1/quote",
			`{"total": null, "refusal": {"code": "MISSING_ITEMS", "message": "You are missing: 12 × copper, 3 × kelp"}}`)

		public := run(s.Anyone, "Storefront", vars{}).At("/shop/items/nodes")
		public.Is("/0/remainingLimit", "null")
		public.Is("/1/quote/refusal", "null")

		run(ann, "Sell", vars{"quantity": 2}).Is("/trade/total", `"68.81"`)
		held := run(ann, "Purse", vars{}).At("/player")
		require.Equal(t, []string{"902.95", "10", "2"}, []string{
			held.Text("/wallets/0/balance"), held.Text("/inventory/nodes/0/quantity"), held.Text("/trades/totalCount"),
		})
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

func TestARefusalChangesNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"inventorySlots": 3, "invalidAmountMessage": "<red>Count again"`, "", rope, lamp, glass))
		fund(s, "ann", "150")
		give(s, "ann", "copper", 40)
		give(s, "ann", "kelp", 7)
		const everything = `wallet { balance } items { nodes { held state { stock trend } } }`
		before := look(s, "ann", everything).String()
		for _, c := range []struct {
			mutation string
			input    vars
			want     string
		}{
			{"shopBuy", vars{"item": "rope", "quantity": 0}, `INVALID_AMOUNT ["quantity"] Count again`},
			{"shopBuy", vars{"item": "rope", "quantity": -3}, `INVALID_AMOUNT ["quantity"] Count again`},
			{"shopSell", vars{"item": "rope", "quantity": 2147483647},
				`INVALID_AMOUNT ["quantity"] Count again (the quantity is over the limit of 1000000; raise it with --max-trade-units)`},
			{"shopBuy", vars{"item": "rope", "maxTotal": "100.001"}, `INVALID_AMOUNT ["maxTotal"] Count again`},
			{"shopSell", vars{"item": "rope", "minTotal": "-1"}, `INVALID_AMOUNT ["minTotal"] Count again`},
			{"shopBuy", vars{"item": "rope", "maxTotal": "99.99"}, `PRICE_CHANGED ["maxTotal"] The total is now 100.00`},
			{"shopBuy", vars{"item": "rope", "quantity": 2}, `INSUFFICIENT_FUNDS null You cannot afford this purchase`},
			{"shopBuy", vars{"item": "lamp", "quantity": 11}, `OUT_OF_STOCK ["quantity"] Not enough in stock`},
			{"shopBuy", vars{"item": "lamp", "quantity": 5}, `INVENTORY_FULL ["quantity"] Not enough inventory space`},
			{"shopBuy", vars{"item": "glass", "quantity": 4}, `MISSING_ITEMS null You are missing: 8 × copper, 5 × kelp`},
			{"shopSell", vars{"item": "glass"}, `CANNOT_SELL null This item cannot be sold`},
			{"shopSell", vars{"item": "rope", "measure": "MAX"}, `NOT_ENOUGH_ITEMS ["quantity"] You don't have enough items to sell`},
			{"shopBuy", vars{"item": "ropes"}, `NOT_FOUND ["item"] shop "store" has no item "ropes"; did you mean "rope"?`},
			{"shopBuy", vars{"item": "rope", "shop": "stor"}, `NOT_FOUND ["shop"] there is no shop "stor"; did you mean "store"?`},
			{"shopBuy", vars{"item": "rope", "channel": "beta"}, `NOT_FOUND ["setting"] setting "game" has no release on channel "beta"`},

			{"walletGrant", vars{"currency": "vault", "amount": "1.005"}, `INVALID_AMOUNT ["amount"] "1.005" has more than two decimals`},
			{"walletGrant", vars{"currency": "vault", "amount": "0"}, `INVALID_AMOUNT ["amount"] the amount must be above 0`},
			{"walletSet", vars{"currency": "vault", "amount": "-1"}, `INVALID_AMOUNT ["amount"] the amount must not be negative`},
			{"walletGrant", vars{"currency": "vault", "amount": model.MaxMoney.String()},
				`INVALID_AMOUNT null the balance would pass the largest amount, 92233720368547758.07`},
			{"walletGrant", vars{"currency": "gold", "amount": "1"},
				`NOT_FOUND ["currency"] no shop uses a wallet "gold", and it is not declared; the wallets are points, vault`},
			{"walletTake", vars{"currency": "vault", "amount": "150.01"}, `INSUFFICIENT_FUNDS null player "ann" is short of 0.01 vault`},
			{"inventoryTake", vars{"item": "kelp", "quantity": 9}, `NOT_ENOUGH_ITEMS null player "ann" is short of 2 × kelp`},
			{"inventoryGrant", vars{"item": "kelp", "quantity": 2147483647},
				`INVENTORY_FULL null an inventory holds at most 2147483647 of one item`},
			{"inventoryGrant", vars{"item": "lamp", "quantity": 5, "roomIn": "store"},
				`INVENTORY_FULL ["quantity"] player "ann" has room for 4 more of "lamp"`},
			{"inventoryGrant", vars{"item": "kelps", "quantity": 1}, `NOT_FOUND ["item"] there is no item "kelps"; did you mean "kelp"?`},
		} {
			c.input["player"] = "ann"
			refusal := call(s.Admin, c.mutation, c.input).At("/userErrors/0")
			require.Equal(t, c.want, refusal.Text("/code")+" "+refusal.Text("/field")+" "+refusal.Text("/message"))
		}
		require.Equal(t, before, look(s, "ann", everything).String())
		require.Equal(t, "vault 150.00, copper 40, kelp 7", purse(s, "ann"))
		requireBalancedBooks(t, s)
	})
}

func TestARefusalGivesItsDetails(t *testing.T) {
	testkit.Each(t, func(_ *testing.T, s *testkit.Server) {
		s.Publish(store("", "", lamp, glass))
		refused := call(s.Player("ann"), "shopBuy", vars{"item": "lamp", "quantity": 11})
		refused.Is("/trade", "null")
		refused.Is("/state/stock", "10")
		refused.Is("/userErrors/0/available", "10")
		refused.Is("/userErrors/0/currentTotal", `"219.89"`)
		call(s.Player("ann"), "shopBuy", vars{"item": "glass"}).Is("/userErrors/0/missingItems",
			`[{"itemKey": "copper", "quantity": 12}, {"itemKey": "kelp", "quantity": 3}]`)
	})
}

func TestStacksMaximumsAndBarter(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", "", rope, lamp, glass))
		fund(s, "ann", "2579.96")
		give(s, "ann", "copper", 40)
		give(s, "ann", "kelp", 7)
		ann := s.Player("ann")
		trade := func(mutation, item, measure string) string {
			return call(ann, mutation, vars{"item": item, "measure": measure}).Text("/message/plain")
		}
		require.Equal(t, "Purchased x4 for 79.96", trade("shopBuy", "lamp", "STACK"))
		look(s, "ann", `item(key: "rope") { quote(measure: MAX) { quantity total } }`).Is("/item/quote", `{"quantity": 23, "total": "2460.00"}`)
		require.Equal(t, "Purchased x23 for 2460.00", trade("shopBuy", "rope", "MAX"))
		require.Equal(t, "Purchased x2 for 24 × copper, 6 × kelp", trade("shopBuy", "glass", "MAX"))
		require.Equal(t, "Sold x4 for 29.40", trade("shopSell", "lamp", "STACK"))
		require.Equal(t, "Sold x23 for 984.00", trade("shopSell", "rope", "MAX"))
		require.Equal(t, "vault 1053.40, copper 16, glass 2, kelp 1", purse(s, "ann"))
		require.Equal(t, "BAD_USER_INPUT", ann.Do(request("shopBuy", vars{"item": "rope", "measure": "MAX", "quantity": 2})).Code())
	})
}

func TestAnIdempotencyKeyGivesItsFirstAnswer(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store("", "", lamp))
		ann := s.Player("ann")
		order := vars{"item": "lamp", "quantity": 2, "maxTotal": "40", "idempotencyKey": "k"}
		require.Equal(t, "INSUFFICIENT_FUNDS", call(ann, "shopBuy", order).Refusal())

		grant := vars{"player": "ann", "currency": "vault", "amount": "100", "idempotencyKey": "k"}
		must(s, "walletGrant", grant)
		first := call(ann, "shopBuy", order)
		require.Equal(t, "39.98", outcome(first), "neither a refusal nor the backend used the player's key up")
		require.Equal(t, "19.99", buy(s, "ann", "lamp", 1))

		s.Publish(store("", "", rope))
		s.Restart()
		order["maxTotal"] = "40.00"
		require.Equal(t, strings.Replace(first.String(), `"replayed":false`, `"replayed":true`, 1), call(ann, "shopBuy", order).String())
		must(s, "walletGrant", grant).Is("/wallet/balance", `"100.00"`)
		require.Equal(t, "IDEMPOTENCY_CONFLICT", call(ann, "shopSell", vars{"item": "lamp", "quantity": 2, "idempotencyKey": "k"}).Refusal())
		require.Equal(t, "vault 40.03, lamp 3", purse(s, "ann"), "a removed item keeps its holders")
	})
}

func TestMessagesAreTranslatedAndThenFilled(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"title": "Store"`, `"translations": {"pt": {"_meta": {"locale": "pt-BR"}, "strings": {
			"Store": "Loja", "<red>You are missing: {missing}": "<red>Falta: {missing}", "<gold>Rope": "<gold>Corda {amount}"}}}`,
			`{"item": "glass", "priceMode": "ITEMS", "itemPrice": [{"item": "rope", "amount": 2}]}`))
		ann := s.Player("ann").WithHeader("Accept-Language", "pt-BR")
		require.Equal(t, "Falta: 2 × Corda {amount}", call(ann, "shopBuy", vars{"item": "glass"}).Text("/userErrors/0/message"))
		require.Equal(t, "You are missing: 2 × Rope", call(ann, "shopBuy", vars{"item": "glass", "locale": "en"}).Text("/userErrors/0/message"))

		both := ann.Query(`{ setting(key: "game") { pt: shop(key: "store") { ...f } en: shop(key: "store", locale: "en") { ...f } } }
			fragment f on Shop { id title { plain } state { id } }`, nil).At("/setting")
		require.Equal(t, []string{"Loja", "Store"}, []string{both.Text("/pt/title/plain"), both.Text("/en/title/plain")})
		require.NotEqual(t, both.Text("/pt/id"), both.Text("/en/id"))
		require.Equal(t, both.Text("/pt/state/id"), both.Text("/en/state/id"))
	})
}

func TestFactsUnlockAndNamesStayText(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"criteria": [{"fact": "rank", "operator": ">=", "value": 2}]`, "", lamp))
		fund(s, "ann", "100")
		fund(s, "100%", "1")
		rank := func(mutation string, value int) testkit.JSON {
			return call(s.Admin, mutation, vars{"player": "ann", "fact": "rank", "value": value})
		}
		rank("factTake", 1).Is("/fact/value", "-1")
		require.Equal(t, "CRITERIA_NOT_MET", buy(s, "ann", "lamp", 1))
		rank("factGrant", 3).Is("/fact/value", "2")
		require.Equal(t, "19.99", buy(s, "ann", "lamp", 1))
		require.Equal(t, "INVALID_AMOUNT", rank("factGrant", 2147483647).Refusal())
		rank("factSet", 7).Is("/fact/value", "7")
		require.Equal(t, "LIMIT_REACHED", call(s.Admin, "factSet", vars{"player": "ann", "fact": "other", "value": 1}).Refusal())

		must(s, "playerDisplayNameSet", vars{"player": "ann", "displayName": "<red>Ann {price}"})
		require.Equal(t, "INVALID_INPUT", call(s.Admin, "playerDisplayNameSet", vars{"player": "ann", "displayName": "a\nb"}).Refusal())
		players := func(arguments string) testkit.JSON {
			return s.As(model.RoleOperator).Query(`{ setting(key: "game") { players(`+arguments+`) {
				totalCount pageInfo { endCursor } nodes { key displayName facts { nodes { key value } } } } } }`, nil).At("/setting/players")
		}
		page := players("first: 1")
		page.Is("/totalCount", "2")
		page.Is("/nodes", `[{"key": "100%", "displayName": null, "facts": {"nodes": []}}]`)
		players("after: "+page.At("/pageInfo/endCursor").String()).Is("/nodes",
			`[{"key": "ann", "displayName": "<red>Ann {price}", "facts": {"nodes": [{"key": "rank", "value": 7}]}}]`)
		require.Equal(t, []string{"100%"}, players(`search: "%"`).Texts("/nodes", "/key"))
		require.Equal(t, []string{"ann"}, players(`search: "RED>a"`).Texts("/nodes", "/key"))
		require.Equal(t, []string{"ann"}, players(`search: "price red"`).Texts("/nodes", "/key"))
		require.Empty(t, players(`search: "price 100"`).Texts("/nodes", "/key"))
	}, func(c *app.Config) { c.MaxFacts = 1 })
}

func TestEachCallerReachesOnlyWhatIsTheirs(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		content := store(`"perPlayer": true`, "", lamp)
		s.Publish(content)
		s.PublishFolder("staging", testkit.Package(t, content))
		fund(s, "ann", "100")
		ann, bob, elsewhere := s.Player("ann"), s.Player("bob"), s.As(model.RoleOperator, "other")
		bought := call(ann, "shopBuy", vars{"item": "lamp"})
		require.Equal(t, "INSUFFICIENT_FUNDS", call(s.Admin, "shopBuy", vars{"item": "lamp", "player": "ann", "channel": "staging"}).Refusal())

		require.Equal(t, "UNAUTHENTICATED", s.Anyone.Do(request("shopBuy", vars{"item": "lamp", "player": "ann"})).Code())
		for name, response := range map[string]testkit.Response{
			"as another":        bob.Do(request("shopBuy", vars{"item": "lamp", "player": "ann"})),
			"another channel":   ann.Do(request("shopBuy", vars{"item": "lamp", "channel": "staging"})),
			"an operator's buy": s.As(model.RoleOperator).Do(request("shopBuy", vars{"item": "lamp", "player": "ann"})),
			"a player's grant":  ann.Do(request("walletGrant", vars{"player": "ann", "currency": "vault", "amount": "1"})),
			"a backend's reset": s.As(model.RoleBackend).Do(request("shopReset", nil)),
			"another's reset":   elsewhere.Do(request("shopReset", nil)),
			"another's players": elsewhere.Do(`{ setting(key: "game") { players { totalCount } } }`, nil),
			"another's view":    bob.Do(`{ setting(key: "game") { shop(key: "store", player: "ann") { key } } }`, nil),
		} {
			require.Equal(t, "FORBIDDEN", response.Code(), name)
		}

		seen := look(s, "ann", `id wallet { id } item(key: "lamp") { id state { id } } player { inventory { nodes { id } } }`)
		fact := must(s, "factSet", vars{"player": "ann", "fact": "rank", "value": 1})
		const refetch = `query($id: ID!) { node(id: $id) { id } }`
		for _, id := range []string{
			bought.Text("/trade/id"), fact.Text("/fact/id"), seen.Text("/id"), seen.Text("/wallet/id"),
			seen.Text("/item/id"), seen.Text("/item/state/id"), seen.Text("/player/inventory/nodes/0/id"),
		} {
			require.Equal(t, id, ann.Query(refetch, vars{"id": id}).Text("/node/id"))
			for _, stranger := range []testkit.Client{bob, s.Anyone, elsewhere, s.As(model.RoleReader)} {
				stranger.Query(refetch, vars{"id": id}).Is("/node", "null")
			}
		}
		public := look(s, "", `id state { id } item(key: "lamp") { id state { id } }`)
		for _, pointer := range []string{"/id", "/state/id", "/item/id", "/item/state/id"} {
			require.Equal(t, public.Text(pointer), ann.Query(refetch, vars{"id": public.Text(pointer)}).Text("/node/id"))
		}
	})
}

func TestTheManualsPriceTable(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(corpus.ModuleRoot(t), "docs", "shops.md"))
	require.NoError(t, err)
	row := regexp.MustCompile(`(?m)^\| (Buy|Sell) (\d+) (\w+) \| (\d+|untracked) \|.*\| (\S+) \| (\S+) \| (\S+) \| (\S+) \|$`)
	rows := row.FindAllStringSubmatch(string(page), -1)
	require.Len(t, rows, 6)
	s := testkit.Start(t, dbtest.SQLite(t), func(c *app.Config) { c.Demo = true })
	for _, row := range rows {
		if stock, err := strconv.Atoi(row[4]); err == nil {
			must(s, "shopStockSet", vars{"setting": "tidewrack", "shop": "chandlery", "item": row[3], "stock": stock})
		}
		s.Anyone.Query(fmt.Sprintf(`{ setting(key: "tidewrack") { shop(key: "chandlery") { item(key: %q) {
			quote(side: %s, quantity: %s) { subtotal discount tax total } } } } }`, row[3], strings.ToUpper(row[1]), row[2]), nil).
			Is("/setting/shop/item/quote", fmt.Sprintf(`{"subtotal": %q, "discount": %q, "tax": %q, "total": %q}`, row[5], row[6], row[7], row[8]))
	}
}
