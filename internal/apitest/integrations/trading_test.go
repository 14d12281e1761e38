package integrations

import (
	"crypto/rand"
	"maps"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

const walletShops = `{
	"items": {"rope": {"name": "<gold>Rope"}, "lamp": {}, "ale": {}},
	"shop-definitions": {
		"forge": {"title": "<aqua>The Forge", "notificationWebhookId": "news", "priceFormat": "{amount} {currency}", "currencySymbol": "g",
			"items": [
			{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 10, "fixedSellPrice": 4},
			{"item": "lamp", "priceMode": "ITEMS", "itemPrice": [{"item": "rope", "amount": 2}]},
		]},
		"inn": {"items": [{"item": "ale", "priceMode": "FIXED", "fixedBuyPrice": 2}]},
	},
	"translations": {"pt": {"_meta": {"locale": "pt-BR"}, "strings": {
		"<gold>Rope": "<gold>Corda",
		"**{player}** bought {amount} × {item} at {shop} for {price}": "**{player}** comprou {amount} × {item} por {price}",
	}}},
}`

const (
	tradeFields  = `{ trade { key total } message { plain } userErrors { code message } }`
	buyMutation  = `mutation($input: ShopBuyInput!) { shopBuy(input: $input) ` + tradeFields + ` }`
	sellMutation = `mutation($input: ShopSellInput!) { shopSell(input: $input) ` + tradeFields + ` }`
)

// order is one rope at the forge, under a new idempotency key, unless fields say otherwise.
func order(player string, fields testkit.Vars) testkit.Vars {
	input := testkit.Vars{"setting": testkit.Setting, "player": player, "shop": "forge", "item": "rope", "idempotencyKey": rand.Text()}
	if fields["shop"] == "inn" {
		input["item"] = "ale"
	}
	maps.Copy(input, fields)
	return testkit.Vars{"input": input}
}

func buy(s *testkit.Server, player string, fields testkit.Vars) testkit.JSON {
	return s.Admin.Try(buyMutation, order(player, fields))
}

func sell(s *testkit.Server, player string, fields testkit.Vars) testkit.JSON {
	return s.Admin.Try(sellMutation, order(player, fields))
}

func fund(s *testkit.Server, player, amount string) {
	s.Admin.Mutate(`mutation($player: String!, $amount: Money!, $key: String!) {
		walletGrant(input: {setting: "game", player: $player, currency: "vault", amount: $amount, idempotencyKey: $key}) {
			userErrors { code message } }
	}`, testkit.Vars{"player": player, "amount": amount, "key": rand.Text()})
}

func giveRope(s *testkit.Server, player string, quantity int) {
	s.Admin.Mutate(`mutation($player: String!, $quantity: Int!, $key: String!) {
		inventoryGrant(input: {setting: "game", player: $player, item: "rope", quantity: $quantity, idempotencyKey: $key}) {
			userErrors { code message } }
	}`, testkit.Vars{"player": player, "quantity": quantity, "key": rand.Text()})
}

func reverse(s *testkit.Server, trade string) {
	s.Admin.Mutate(`mutation($trade: String!) {
		tradeReverse(input: {setting: "game", trade: $trade, reason: "a mistake", idempotencyKey: $trade}) { userErrors { code message } }
	}`, testkit.Vars{"trade": trade})
}
