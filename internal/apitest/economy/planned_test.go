package economy_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

const productFragments = `
	fragment Goods on ItemQuantity { quantity item { key name { source plain } lore { plain } stackSize material } }
	fragment Quote on Quote { side quantity subtotal discount tax total payment { ...Goods } refusal { code message text {
		source } currentTotal available } }
	fragment Product on ShopItem {
		__typename id key index name { source plain } hasName display { name { plain } lore { source } } item { key }
			priceMode barterPrice { ...Goods }
		taxRate poolKey unlocked playerLimit globalLimit held room remainingLimit selling: remainingLimit(side: SELL)
		state { id shopKey itemKey playerKey stock stockMax listBuyPrice listSellPrice trend priceDelta paused }
		quote { ...Quote } some: quote(side: $side, quantity: $quantity) { ...Quote } most: quote(measure: MAX) { ...Quote }
	}`

// A list of products is written by plan, and a single one by the generated code.
func TestPlannedProductsMatchTheGeneratedCode(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		limited := `{"item": "kelp", "name": "\"Kelp\" for {player}", "priceMode": "FIXED", "fixedBuyPrice": 1, "playerLimit": 3,
			"globalLimit": 5}`
		s.Publish(store(`"taxRate": 5, "inventorySlots": 4, "perPlayer": true`, `"notes": {"a": {}}`, rope, lamp, glass, limited))
		fund(s, "ada", "5000")
		require.Equal(t, "1281.00", buy(s, "ada", "rope", 12))
		for _, variables := range []vars{{"player": "ada", "side": "SELL", "quantity": 2}, {"player": "ada", "side": "BUY", "quantity": 11},
			{"side": "BUY"}} {
			lists := s.Lists.Written()
			response := s.Admin.Do(`query($player: String, $side: TradeSide!, $quantity: Int) { setting(key: "game") {
				shop(key: "store", player: $player) {
				items { nodes { ...Product } edges { node { ...Product } } }
				rope: item(key: "rope") { ...Product } lamp: item(key: "lamp") { ...Product }
				glass: item(key: "glass") { ...Product } kelp: item(key: "kelp") { ...Product } } } }`+productFragments, variables)
			response.Data()
			require.Equal(t, lists+2, s.Lists.Written(), "a plan writes the nodes and the edges")
			var answer struct {
				Data struct {
					Setting struct {
						Shop struct {
							Items struct {
								Nodes []json.RawMessage
								Edges []struct{ Node json.RawMessage }
							}
							Rope, Lamp, Glass, Kelp json.RawMessage
						}
					}
				}
			}
			require.NoError(t, json.Unmarshal([]byte(response.Body), &answer))
			shop := answer.Data.Setting.Shop
			for i, generated := range []json.RawMessage{shop.Rope, shop.Lamp, shop.Glass, shop.Kelp} {
				require.Equal(t, string(generated), string(shop.Items.Nodes[i]))
				require.Equal(t, string(generated), string(shop.Items.Edges[i].Node))
			}
		}

		failed := s.Admin.Do(`{ setting(key: "game") { shop(key: "store") { items(first: 1) { nodes { key quote(measure: MAX,
			quantity: 2) { total } } } } } }`, nil)
		require.Contains(t, failed.Message(), "leave `quantity` out")
	})
}

// A replay repeats the answer, and `inventory` has no plan, so the same answer can be had from both writers.
func TestAPlannedTradeMatchesTheGeneratedCode(t *testing.T) {
	const operation = `mutation($input: ShopBuyInput!, $unplanned: Boolean!) { shopBuy(input: $input) {
		__typename replayed message { source plain } wallet { id playerKey balance } state { id stock listBuyPrice trend }
		trade { id key number shopKey itemKey itemIndex playerKey side quantity subtotal discount tax total status revisionHash }
		userErrors { code } inventory @include(if: $unplanned) { quantity } } }`
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		fund := sync.OnceFunc(func() {
			fund(s, "ada", "5000")
			give(s, "ada", "copper", 100)
			give(s, "ada", "kelp", 100)
		})
		for i, test := range []struct {
			item, message string
			plans         int64
		}{{"rope", `<gold>\"{amount}\" for {price}`, 1}, {"glass", "", 1}, {"rope", "{stock} left", 0}, {"unknown", "", 0}} {
			s.Publish(store(`"taxRate": 5, "purchaseMessage": "`+test.message+`"`, "", lamp, rope, glass))
			fund()
			send := func(unplanned bool) (body string, plans int64) {
				before := s.Lists.Written()
				input := vars{"setting": "game", "shop": "store", "player": "ada", "item": test.item, "quantity": 2, "idempotencyKey": fmt.Sprint(i)}
				response := s.Admin.Do(operation, vars{"input": input, "unplanned": unplanned})
				response.Data()
				return response.Body, s.Lists.Written() - before
			}
			send(false)
			planned, plans := send(false)
			require.Equal(t, test.plans, plans, planned)
			generated, plans := send(true)
			require.Zero(t, plans)
			generated, _, _ = strings.Cut(generated, `,"inventory":`)
			require.Equal(t, generated+"}}}", planned)
		}
	})
}
