package menus_test

import (
	"crypto/rand"
	"fmt"
	"maps"
	"testing"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

const (
	hostileName = "<red>@everyone {price}"

	menuFields = `ticket title { source plain spans { text colorName } } rows page pageCount view deniedMessage { plain }
		shop { key } selectedItem { key } dialog { prompt { plain } side item { key } } tabs { key shopKey active name { plain } }
		slots { index kind active icon { material } name { plain } lore { plain } item { key } actions {
			click action quantity quote { total } } }`

	clickMutation = `mutation($input: MenuClickInput!) { menuClick(input: $input) {
		action replayed trade { key itemKey side quantity total } wallet { balance } messages { source plain } sound { key }
		userErrors { code message field } menu { ` + menuFields + ` } } }`
	openMutation = `mutation($input: MenuOpenInput!) { menuOpen(input: $input) { menu { ` + menuFields + ` } userErrors { code message } } }`
)

// quay is a bundle with the shop "quay", whose first product has a stock of 10.
func quay(fields, kinds string) string {
	return fmt.Sprintf(`{"items": {"rope": {"name": "Rope"}, "kelp": {"name": "Kelp"}, "gem": {}},
		"shop-definitions": {"quay": {"rows": 2, "items": [
			{"key": "deal", "item": "rope", "lore": ["{stock} left"], "dynamicPricing": {"stockMax": 10, "price": 10, "max": 20, "sellPrice": 4}},
			{"item": "gem", "priceMode": "FIXED", "fixedBuyPrice": 3, "primaryAction": "BUY_CUSTOM"}], %s}}, %s}`, fields, kinds)
}

func fund(s *testkit.Server, player, amount string) {
	s.Admin.Mutate(`mutation($player: String!, $amount: Money!, $key: String!) {
		walletGrant(input: {setting: "game", player: $player, currency: "vault", amount: $amount, idempotencyKey: $key}) {
			userErrors { code } } }`,
		testkit.Vars{"player": player, "amount": amount, "key": rand.Text()})
}

func rename(s *testkit.Server, player, name string) {
	s.Admin.Mutate(`mutation($player: String!, $name: String) {
		playerDisplayNameSet(input: {setting: "game", player: $player, displayName: $name}) { userErrors { code } } }`,
		testkit.Vars{"player": player, "name": name})
}

func drawQuay(client testkit.Client) testkit.JSON {
	return client.Query(`{ setting(key: "game") { shop(key: "quay") { menu { `+menuFields+` } } } }`, nil).At("/setting/shop/menu")
}

func clickInput(menu testkit.JSON, fields testkit.Vars) testkit.Vars {
	input := testkit.Vars{"ticket": menu.Text("/ticket"), "idempotencyKey": rand.Text()}
	maps.Copy(input, fields)
	return testkit.Vars{"input": input}
}

func click(client testkit.Client, menu testkit.JSON, fields testkit.Vars) testkit.JSON {
	return client.Try(clickMutation, clickInput(menu, fields))
}

func slot(t *testing.T, menu testkit.JSON, index int) testkit.JSON {
	t.Helper()
	for _, candidate := range menu.List("/slots") {
		if candidate.Int("/index") == index {
			return candidate
		}
	}
	t.Fatalf("slot %d is empty in %s", index, menu)
	return menu
}
