package guards

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

const shopKinds = `
	"items": {"rope": {"name": "Rope"}, "sand": {}},
	"shop-definitions": {"store": {"items": [
		{"item": "rope", "dynamicPricing": {"stockMax": 1000, "price": 2, "max": 4, "sellPrice": 1}},
		{"item": "sand", "priceMode": "FIXED", "fixedBuyPrice": 0.01},
	]}}`

// newEdition returns a game with a shop that no other call returns.
func newEdition() string {
	return `{` + shopKinds + `, "notes": {"edition": {"name": "` + rand.Text() + `"}}}`
}

var ferryFile = fileInput("ruleset.json", []byte(`{
	"schemaVersion": 1, "id": "ferry", "version": 1, "name": "Last Ferry", "coverage": {"summary": "One die."},
	"items": {"categories": [{"id": "gear", "label": "Gear"}],
		"currencies": [{"id": "coin", "label": "Coin", "units": [{"id": "obol", "label": "obols", "value": 1}]}],
		"lootTables": [{"id": "purse", "label": "Purse", "entries": [{"coins": "obol", "count": 9}]}],
		"market": {"prices": [{"id": "fair", "label": "fair", "times": 1, "default": true}], "buyBack": 1,
			"places": [{"id": "quay", "label": "quay"}]}},
	"catalogs": [{"id": "kit", "label": "Kit", "holds": "items",
		"entries": [{"id": "oar", "label": "Oar", "item": {"category": "gear", "cost": {"amount": 2, "unit": "obol"}}}]}],
	"gm": {"checkGuidance": "Roll."}, "sheet": {"version": 1},
	"resolution": {"kind": "dice-highest", "abilityModifier": {"op": "identity"},
		"proficiencyTiers": [{"id": "anyone", "label": "Anyone"}], "difficultyLadder": [{"label": "Likely", "dc": 3}]}
}`))

func fileInput(path string, data []byte) string {
	return fmt.Sprintf("{path: %q, base64: %q}", path, base64.StdEncoding.EncodeToString(data))
}

// change runs one mutation, which must succeed, and returns its payload.
func change(c testkit.Client, field, selection string) testkit.JSON {
	return c.Mutate(`mutation { `+field+` { `+selection+` userErrors { code message } } }`, nil)
}

func retryKey() string { return `idempotencyKey: "` + rand.Text() + `"` }

func fundAda(s *testkit.Server) {
	change(s.Admin, `walletGrant(input: {setting: "game", player: "ada", currency: "vault", amount: "100000", `+retryKey()+`})`, "")
}

func buyRope(c testkit.Client) {
	change(c, `shopBuy(input: {setting: "game", shop: "store", item: "rope", quantity: 1, `+retryKey()+`})`, "trade { id key }")
}
