// Package economy_test tries shops, trades and holdings through the API, on both databases.
package economy_test

import (
	"crypto/rand"
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

type vars = testkit.Vars

const (
	rope  = `{"item": "rope", "dynamicPricing": {"price": 100, "max": 200, "sellPrice": 40, "sellPriceMax": 80, "stockMax": 100}}`
	lamp  = `{"item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 19.99, "fixedSellPrice": 7.35, "dynamicPricing": {"stockMax": 10}}`
	glass = `{"item": "glass", "priceMode": "ITEMS", "itemPrice": [{"item": "copper", "amount": 12}, {"item": "kelp", "amount": 3}]}`

	goods  = `"items": {"rope": {"name": "<gold>Rope"}, "lamp": {"stackSize": 4}, "glass": {}, "copper": {}, "kelp": {}}`
	hourly = `"reset": {"case": "interval", "value": {"seconds": 3600}}`
)

// store makes content with the shop "store", which has fields and items, and any other kinds.
func store(fields, kinds string, items ...string) string {
	return fmt.Sprintf(`{%s, "shop-definitions": {"store": {"items": [%s], %s}}, %s}`, goods, strings.Join(items, ","), fields, kinds)
}

const userErrors = `userErrors { code message field
	... on TradeRefusal { currentTotal available missingItems { itemKey quantity } }
	... on ShortfallRefusal { missingMoney missingItems { itemKey quantity } } }`

const tradeFields = `trade { id key number quantity subtotal discount tax total status revisionHash payment { item { key } quantity } }
	state { id stock listBuyPrice } wallet { balance } inventory { item { key } quantity } message { plain } replayed`

const transactionFields = `replayed transaction { id key reversedAt entries { playerKey kind assetKey change balance }
	steps { action amount picks { itemKey amount pityCount } } }`

// mutations gives the input type and the selection of each mutation.
var mutations = map[string][2]string{
	"shopBuy": {"ShopBuyInput", tradeFields}, "shopSell": {"ShopSellInput", tradeFields}, "tradeReverse": {"TradeReverseInput", tradeFields},

	"walletGrant": {"WalletChangeInput", "wallet { id balance }"}, "walletTake": {"WalletChangeInput", "wallet { balance }"},
	"walletSet":      {"WalletChangeInput", "wallet { balance }"},
	"inventoryGrant": {"InventoryChangeInput", "entry { id quantity }"}, "inventoryTake": {"InventoryChangeInput", "entry { quantity }"},
	"inventorySet": {"InventoryChangeInput", "entry { quantity }"},
	"factGrant":    {"FactChangeInput", "fact { value }"}, "factTake": {"FactChangeInput", "fact { value }"},
	"factSet":              {"FactSetInput", "fact { id value }"},
	"playerDisplayNameSet": {"PlayerDisplayNameSetInput", "player { displayName }"},

	"transactionApply": {"TransactionApplyInput", transactionFields}, "transactionReverse": {"TransactionReverseInput", transactionFields},

	"shopStockSet": {"ShopStockSetInput", "state { stock playerKey }"}, "shopStockUpdate": {"ShopStockUpdateInput", "states { stock }"},
	"shopReset": {"ShopResetInput", "shop { state { cycle nextResetAt } items { nodes { state { stock } } } }"},
	"shopPause": {"ShopPauseInput", "shop { state { paused } }"}, "shopResume": {"ShopPauseInput", "shop { state { paused } }"},
	"shopPriceOverride":  {"ShopPriceOverrideInput", "state { stock listBuyPrice priceOverride { buyPrice sellPrice } } warnings"},
	"shopPriceRestore":   {"ShopPriceRestoreInput", "state { listBuyPrice } warnings"},
	"shopPromotionStart": {"ShopPromotionStartInput", "promotion { key discountPercent active live } warnings"},
	"shopPromotionEnd":   {"ShopPromotionEndInput", "shop { promotions { key } } warnings"},
}

// call runs a mutation in the test's setting, with the shop "store" and a fresh
// idempotency key where it takes them and input names none.
func call(client testkit.Client, mutation string, input vars) testkit.JSON {
	return client.Try(request(mutation, input))
}

func request(mutation string, input vars) (string, vars) {
	whole := vars{"setting": testkit.Setting}
	isShop := strings.HasPrefix(mutation, "shop")
	if isShop {
		whole["shop"] = "store"
	}
	if mutation == "shopBuy" || mutation == "shopSell" || (!isShop && mutation != "playerDisplayNameSet") {
		whole["idempotencyKey"] = rand.Text()
	}
	maps.Copy(whole, input)
	return fmt.Sprintf(`mutation($input: %s!) { %s(input: $input) { %s %s } }`,
		mutations[mutation][0], mutation, mutations[mutation][1], userErrors), vars{"input": whole}
}

// must is call for an admin, who must not be refused.
func must(s *testkit.Server, mutation string, input vars) testkit.JSON {
	return s.Admin.Mutate(request(mutation, input))
}

func fund(s *testkit.Server, player, amount string) {
	must(s, "walletGrant", vars{"player": player, "currency": "vault", "amount": amount})
}

func give(s *testkit.Server, player, item string, quantity int) {
	must(s, "inventoryGrant", vars{"player": player, "item": item, "quantity": quantity})
}

// outcome says what a trade came to, or why it was refused.
func outcome(payload testkit.JSON) string {
	if code := payload.Refusal(); code != "" {
		return code
	}
	return payload.Text("/trade/total")
}

func buy(s *testkit.Server, player, item string, quantity int) string {
	return outcome(call(s.Admin, "shopBuy", vars{"player": player, "item": item, "quantity": quantity}))
}

func sell(s *testkit.Server, player, item string, quantity int) string {
	return outcome(call(s.Admin, "shopSell", vars{"player": player, "item": item, "quantity": quantity}))
}

// look reads some fields of the shop "store", for a player or with "" for nobody.
func look(s *testkit.Server, player, fields string) testkit.JSON {
	named := vars{}
	if player != "" {
		named["player"] = player
	}
	return s.Admin.Query(`query($player: String) { setting(key: "game") { shop(key: "store", player: $player) { `+fields+` } } }`,
		named).At("/setting/shop")
}

func stock(s *testkit.Server, player, item string) int {
	return look(s, player, `item(key: "`+item+`") { state { stock } }`).Int("/item/state/stock")
}

// purse lists all that a player holds, as "vault 1.00, rope 2".
func purse(s *testkit.Server, player string) string {
	held := s.Admin.Query(`query($player: String) { setting(key: "game") { player(key: $player) {
		wallets { currency { key } balance } inventory { nodes { item { key } quantity } } } } }`, vars{"player": player}).At("/setting/player")
	var parts []string
	for _, wallet := range held.List("/wallets") {
		parts = append(parts, wallet.Text("/currency/key")+" "+wallet.Text("/balance"))
	}
	for _, entry := range held.List("/inventory/nodes") {
		parts = append(parts, entry.Text("/item/key")+" "+entry.Text("/quantity"))
	}
	return strings.Join(parts, ", ")
}

// race runs n calls at once, and counts their results.
func race(t *testing.T, n int, run func(i int) string) map[string]int {
	t.Helper()
	results, start := make([]string, n), make(chan struct{})
	var running sync.WaitGroup
	for i := range n {
		running.Go(func() {
			<-start
			results[i] = run(i)
		})
	}
	close(start)
	running.Wait()
	counts := map[string]int{}
	for _, result := range results {
		counts[result]++
	}
	return counts
}

func playerKey(i int) string { return fmt.Sprint("player-", i) }

// requireBalancedBooks checks in SQL that each holding is the sum of its ledger
// entries, that each trade in money moved just its total, and that the flows add up to the wallets.
func requireBalancedBooks(t *testing.T, s *testkit.Server) {
	t.Helper()
	require.Positive(t, s.Scalar(`SELECT count(*) FROM ledger_entries`))
	require.Zero(t, s.Scalar(`SELECT count(*) FROM (
		SELECT 1 FROM (
			SELECT channel, player, kind, asset, delta FROM ledger_entries WHERE kind <> 'FACT'
			UNION ALL SELECT channel, player, kind, asset, -amount FROM holdings WHERE kind IN ('WALLET', 'ITEM')) AS moves
		GROUP BY channel, player, kind, asset HAVING sum(delta) <> 0) AS unbalanced`))
	require.Zero(t, s.Scalar(`SELECT count(*) FROM trades WHERE
		CASE WHEN status = 'REVERSED' THEN 0 WHEN side = 'BUY' THEN -total ELSE total END <>
		(SELECT coalesce(sum(delta), 0) FROM ledger_entries WHERE player = trades.player AND trade_id = trades.id AND kind = 'WALLET')`))
	days := s.Admin.Query(testkit.Operation(t, "transactions", "Flows"), vars{"setting": "game", "currency": "vault"})
	supplies := append(days.Texts("/setting/economyFlows/nodes", "/supply"), "0.00")
	held := s.Scalar(`SELECT coalesce(sum(amount), 0) FROM holdings WHERE channel = 'live' AND kind = 'WALLET' AND asset = 'vault'`)
	require.Equal(t, model.Money(held).String(), supplies[0], "the newest day's supply")
}
