package menus_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestAPlayersNameStaysText(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay(`"title": "<gold>{player}", "priceLore": ["%player_name% pays {buy}"], "purchaseMessage": "{player} paid {price}"`, ""))
		rename(s, "ann", hostileName)
		// One player has it as a display name, and the other as a key.
		for _, key := range []string{"ann", hostileName} {
			fund(s, key, "50")
			player := s.Player(key)
			menu := drawQuay(player)
			menu.Is("/title", `{"source": "<gold>\\<red>@everyone {price}", "plain": "<red>@everyone {price}",
				"spans": [{"text": "<red>@everyone {price}", "colorName": "gold"}]}`)
			require.Equal(t, hostileName+" pays 3.00", slot(t, menu, 1).Text("/lore/0/plain"))
			require.Equal(t, hostileName+" paid 6.00", click(player, menu, testkit.Vars{"slot": 1, "amount": "2"}).Text("/messages/0/plain"))

			require.Equal(t, "Opened quay for "+hostileName+".\n", succeed(t, s, "open", "quay", key))
			require.Equal(t, "Recent transactions for "+hostileName+" (1):\n2030-01-07T12:00:00Z | buy | quay[1] | amount=2 | price=6.00\n",
				succeed(t, s, "history", key))
		}
		require.Contains(t, succeed(t, s, "history"), "| "+hostileName+" | buy | quay[1] | amount=2 | price=6.00\n")
	})
}

func TestPlaceholdersAndSnippetsAsQueries(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"items": {"rope": {}}, "shop-definitions": {
			"quay": {"perPlayer": true, "items": [{"item": "rope", "dynamicPricing": {"stockMax": 10, "price": 10, "max": 20}}]},
			"pier": {"title": "%typewriter_shop:quay:0:stock% at the quay", "items": [
				{"item": "rope", "name": "Rope at {buy}", "lore": ["{sell}", "There: %typewriter_shop:quay:rope:buy_price%"],
					"priceMode": "FIXED", "fixedBuyPrice": 12}]}}}`)
		succeed(t, s, "stock", "quay", "0", "set", "5", "--player", "ann")
		const query = `{ setting(key: "game") {
			stock: placeholder(name: "%typewriter_shop:quay:0:stock%") { plain }
			unknown: placeholder(name: "typewriter_shop:quay:7:stock") { plain }
			expandText(template: "<b>{player}</b>: %typewriter_shop:quay:0:buy_price% %other%") { source }
			shop(key: "pier") { title { plain } item(key: "rope") { name { plain } lore { plain } display { lore { plain } } } }
			revision { snippet(key: "admin.closed") { render(values: [{token: "player", value: "<b>{player}"}]) { plain } } } } }`
		s.Player("ann").Query(query, nil).Is("/setting", `{
			"stock": {"plain": "5"}, "unknown": null, "expandText": {"source": "<b>ann</b>: 15.0 %other%"},
			"shop": {"title": {"plain": "5 at the quay"}, "item": {"name": {"plain": "Rope at 12.00"}, "lore": [{"plain": "There: 15.0"}],
				"display": {"lore": [{"plain": "There: 15.0"}, {"plain": "Buy: 12.00"}]}}},
			"revision": {"snippet": {"render": {"plain": "Closed the shop session for <b>{player}."}}}}`)
		require.Equal(t, "10", s.Anyone.Query(query, nil).Text("/setting/stock/plain"))
		require.Equal(t, "FORBIDDEN", s.Player("bob").Do(
			`{ setting(key: "game") { placeholder(name: "typewriter_shop:quay:0:stock", player: "ann") { plain } } }`, nil).Code())
	})
}

func TestATradesMessageIsFilledInOnePass(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const name = "{stock} {player} %player_name%"
		s.Publish(`{"items": {"rope": {"name": "Rope"}, "odd": {"name": "` + name + `"}}, "shop-definitions": {"quay": {
			"cannotAffordItemsMessage": "{player} lacks {missing} for {item}", "purchaseMessage": "{player} paid {price}",
			"items": [{"item": "rope", "priceMode": "ITEMS", "itemPrice": [{"item": "odd"}]}]}}}`)
		ann := s.Player("ann")
		const buy = `mutation { shopBuy(input: {setting: "game", shop: "quay", item: "rope", idempotencyKey: "k"}) { message {
			plain } userErrors { code message } } }`
		quoted := ann.Query(`{ setting(key: "game") { shop(key: "quay") { item(key: "rope") { quote { refusal { message } } } } } }`, nil)
		lacks := "ann lacks 1 × " + name + " for Rope"
		require.Equal(t, []string{lacks, lacks, lacks}, []string{
			quoted.Text("/setting/shop/item/quote/refusal/message"), ann.Try(buy, nil).Text("/userErrors/0/message"),
			click(ann, drawQuay(ann), testkit.Vars{"slot": 0}).Text("/messages/0/plain"),
		})

		s.Admin.Mutate(`mutation { inventoryGrant(input: {setting: "game", player: "ann", item: "odd", quantity: 2,
			idempotencyKey: "k"}) { userErrors { code } } }`, nil)
		paid := "ann paid 1 × " + name
		require.Equal(t, []string{paid, paid, paid}, []string{
			ann.Mutate(buy, nil).Text("/message/plain"), ann.Mutate(buy, nil).Text("/message/plain"),
			click(ann, drawQuay(ann), testkit.Vars{"slot": 0}).Text("/messages/0/plain"),
		}, "a trade, its replay and a click")
	})
}
