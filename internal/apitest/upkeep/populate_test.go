package upkeep

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// ada has every kind of state. All that is personal about her contains secret.
const (
	secret = "lovelace"
	ada    = `ada "<` + secret + `>`
)

// game returns one of many editions, each a revision of its own.
func game(edition int) string {
	return fmt.Sprintf(`{
		"items": {"rope": {"name": "Rope %d"}},
		"shop-definitions": {
			"store": {"currency": "POINTS", "globalPlayerLimit": 9,
				"items": [{"item": "rope", "dynamicPricing": {"price": 10, "max": 30, "sellPrice": 4, "stockMax": 10}}]},
			"own": {"currency": "POINTS", "perPlayer": true, "items": [{"item": "rope", "dynamicPricing": {"price": 1, "stockMax": 5}}]},
			"forge": {"currency": "PLACEHOLDER", "balancePlaceholder": "%%coins%%",
				"addCommand": "give {player} {amount}", "removeCommand": "take {player} {amount}",
				"items": [{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 2}]},
		},
	}`, edition)
}

const ferry = `{"schemaVersion": 1, "id": "ferry", "version": 1, "name": "Last Ferry", "coverage": {"summary": "One die.", "checks": true},
	"resolution": {"kind": "dice-highest", "abilityModifier": {"op": "identity"}, "proficiencyTiers": [{"id": "any", "label": "Anyone"}],
		"difficultyLadder": [{"label": "Likely", "dc": 3}, {"label": "Unlikely", "dc": 5}]},
	"items": {"categories": [{"id": "gear", "label": "Gear"}],
		"currencies": [{"id": "coin", "label": "Coin", "units": [{"id": "obol", "label": "obols", "value": 1}]}],
		"lootTables": [{"id": "purse", "label": "Purse", "entries": [{"coins": "obol", "count": 9}]}],
		"market": {"prices": [{"id": "fair", "label": "fair", "times": 1, "default": true}], "buyBack": 1,
			"places": [{"id": "quay", "label": "quay"}]}},
	"catalogs": [{"id": "kit", "label": "Kit", "holds": "items",
		"entries": [{"id": "oar", "label": "Oar", "item": {"category": "gear", "cost": {"amount": 2, "unit": "obol"}}}]}],
	"gm": {"checkGuidance": "Roll."}, "sheet": {"version": 1}, "layers": [{"id": "night", "label": "Night"}]}`

// change runs a mutation that must not be refused.
func change(s *testkit.Server, field, selection string, input testkit.Vars) testkit.JSON {
	return s.Admin.Mutate(mutation(field, selection), testkit.Vars{"input": input})
}

// try is change for one that may be refused.
func try(s *testkit.Server, field string, input testkit.Vars) testkit.JSON {
	return s.Admin.Try(mutation(field, ""), testkit.Vars{"input": input})
}

func mutation(field, selection string) string {
	schema, _ := graph.Schema()
	inputType := schema.Mutation.Fields.ForName(field).Arguments.ForName("input").Type
	return fmt.Sprintf(`mutation($input: %s) { %s(input: $input) { %s userErrors { code message } } }`, inputType, field, selection)
}

// as is the input of a request by a player, with an idempotency key.
func as(player, retryKey string, input testkit.Vars) testkit.Vars {
	input["setting"], input["player"], input["idempotencyKey"] = testkit.Setting, player, retryKey
	return input
}

func allowLoopback(c *app.Config) { c.Outbound.AllowPrivate = true }

// newRemote answers calls of /up and questions about a balance, and fails all others.
func newRemote(t *testing.T) string {
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		// The event of a transaction has balances too, in its entries.
		if strings.Contains(string(body), `"balance"`) && !strings.Contains(string(body), `"entries"`) {
			fmt.Fprint(w, `{"balance": 100}`)
		} else if r.URL.Path != "/up" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(remote.Close)
	return remote.URL
}

func awaitWebhooks(t *testing.T, s *testkit.Server) {
	require.Eventually(t, func() bool {
		return s.Scalar("SELECT count(*) FROM webhook_deliveries WHERE status = 'PENDING' AND failures = 0") == 0
	}, testkit.Patience, 5*time.Millisecond)
}

// populated starts a server that has something in every table, and is at rest.
func populated(t *testing.T, database db.Config) *testkit.Server {
	s, remote := testkit.Start(t, database, allowLoopback), newRemote(t)
	populateContent(t, s)
	change(s, "webhookCreate", "", testkit.Vars{"setting": "game", "key": "up", "url": remote + "/up", "allShops": true})
	change(s, "webhookCreate", "", testkit.Vars{
		"setting": "game", "key": "down", "url": remote + "/down", "allShops": true, "events": []string{"TRADE_REVERSED"},
	})
	change(s, "webhookCreate", "", testkit.Vars{
		"setting": "game", "key": "gifts", "url": remote + "/down", "events": []string{"TRANSACTION_APPLIED"},
	})
	change(s, "currencyEndpointSet", "", testkit.Vars{"setting": "game", "url": remote + "/down"})
	populateEconomy(s)
	_, err := s.History.FoldFlows(t.Context(), 1)
	require.NoError(t, err)
	populateMarkets(s, populateSaves(s))
	require.Equal(t, "TRADE_PENDING",
		try(s, "shopBuy", as("bob", "forge", testkit.Vars{"shop": "forge", "item": "rope", "quantity": 1})).Refusal())
	awaitWebhooks(t, s)
	for table, rows := range dbtest.Dump(t, database) {
		require.NotEmpty(t, rows, "populate %s, and read it in testdata/everything.graphql", table)
	}
	return s
}

func populateContent(t *testing.T, s *testkit.Server) {
	s.Publish(game(1))
	second := s.Publish(game(2))
	change(s, "releaseRollback", "", testkit.Vars{"setting": "game", "note": "too soon"})
	change(s, "revisionRelease", "", testkit.Vars{"setting": "game", "channel": "staging", "revision": second})
	change(s, "releaseSchedule", "", testkit.Vars{"setting": "game", "revision": second, "at": "2031-01-01T00:00:00Z"})
	for _, channel := range []string{"staging", "live"} {
		draft := change(s, "draftCreate", "draft { id }", testkit.Vars{"setting": "game", "channel": channel, "key": channel}).Text("/draft/id")
		change(s, "draftEdit", "", testkit.Vars{"draft": draft, "changes": []testkit.Vars{
			{"kind": "items", "key": "rope", "pointer": "/name", "value": "Cord"},
		}})
		if channel == "staging" {
			change(s, "draftPublish", "", testkit.Vars{"draft": draft})
		}
	}
	change(s, "apiKeyRevoke", "", testkit.Vars{"prefix": change(s, "apiKeyCreate", "apiKey { prefix }",
		testkit.Vars{"name": "old", "role": "READER", "settings": []string{"game"}}).Text("/apiKey/prefix")})
	change(s, "rulesetImport", "", testkit.Vars{
		"file":         testkit.Vars{"path": "ruleset.json", "text": ferry},
		"translations": []testkit.Vars{{"path": "de.json", "text": `{"_meta": {"locale": "de"}, "ruleset": {"Last Ferry": "Letzte Fähre"}}`}},
	})
	// Only a catalog's server brings this about through the API.
	require.NoError(t, s.Database.Write(t.Context(), func(tx *db.Session) error {
		corrections := []byte(`{"_meta":{"locale":"fr"},"ruleset":{"Last Ferry":"Dernier bac"}}`)
		stored := model.StoredTranslation{Locale: "fr", Hash: jsondoc.HashBytes(corrections)}
		require.NoError(t, tx.Library().SetCorrections("ferry", stored, corrections))
		return tx.Packs().Set(model.PackState{
			Ruleset: "ferry", Version: 1, Packs: []model.LanguagePack{{Locale: "fr", Failure: "not found"}}, RetryAt: s.Clock.Now(),
		})
	}))
	s.Restart()
}

func populateEconomy(s *testkit.Server) {
	for _, player := range []string{"bob", ada} {
		why := "for " + player
		s.Player(player)
		change(s, "playerDisplayNameSet", "", testkit.Vars{"setting": "game", "player": player, "displayName": "Dear " + player, "reason": why})
		change(s, "walletGrant", "", as(player, "grant "+player, testkit.Vars{"currency": "points", "amount": "100.50", "reason": why}))
		change(s, "factGrant", "", as(player, "fact", testkit.Vars{"fact": "met " + player, "value": 3}))
		change(s, "shopBuy", "", as(player, "buy", testkit.Vars{"shop": "store", "item": "rope", "quantity": 2}))
		change(s, "shopSell", "", as(player, "sell", testkit.Vars{"shop": "store", "item": "rope", "quantity": 1}))
		change(s, "menuOpen", "", testkit.Vars{"setting": "game", "player": player, "shop": "store"})
	}
	regret(s)
	change(s, "transactionApply", "", testkit.Vars{
		"setting": "game", "source": "gift", "reason": "from " + secret, "idempotencyKey": "gift", "steps": []testkit.Vars{
			{"player": "cy", "currency": "points", "amount": "1"}, {"player": ada, "currency": "points", "amount": "-1"},
			{"player": ada, "fact": "kind " + secret, "set": -1},
		},
	})
	change(s, "shopPause", "", testkit.Vars{"setting": "game", "shop": "own", "reason": "stocktaking"})
}

func regret(s *testkit.Server) {
	trade := change(s, "shopBuy", "trade { key }", as(ada, "regret", testkit.Vars{"shop": "own", "item": "rope", "quantity": 1})).
		Text("/trade/key")
	change(s, "tradeReverse", "", testkit.Vars{"setting": "game", "trade": trade, "reason": secret + " asked", "idempotencyKey": "undo"})
	change(s, "shopStockUpdate", "", testkit.Vars{
		"setting": "game", "shop": "own", "idempotencyKey": "restock", "changes": []testkit.Vars{{"item": "rope", "player": ada, "stock": 2}},
	})
}

func populateSaves(s *testkit.Server) map[string]string {
	sheetsByRun := map[string]string{}
	for _, player := range []string{"bob", ada} {
		run := change(s, "runStart", "run { id }", as(player, "run", testkit.Vars{"ruleset": "ferry", "layers": []string{"night"}})).
			Text("/run/id")
		sheet := change(s, "sheetCreate", "sheet { id }",
			as(player, "sheet", testkit.Vars{"run": run, "name": player, "document": testkit.Vars{"v": 1, "build": testkit.Vars{}}}))
		change(s, "sheetCheckpointCreate", "", testkit.Vars{"sheet": sheet.Text("/sheet/id"), "name": player, "idempotencyKey": "checkpoint"})
		sheetsByRun[run] = sheet.Text("/sheet/id")
	}
	return sheetsByRun
}

// populateMarkets is apart from populateSaves, whose requests are also retried on a database of the first release.
func populateMarkets(s *testkit.Server, sheetsByRun map[string]string) {
	for run, sheet := range sheetsByRun {
		change(s, "marketVisit", "", testkit.Vars{"run": run, "place": "quay", "idempotencyKey": "visit"})
		change(s, "bagLoot", "", testkit.Vars{"sheet": sheet, "table": "purse", "idempotencyKey": "loot"})
		change(s, "marketBuy", "", testkit.Vars{"sheet": sheet, "item": "kit/oar", "idempotencyKey": "oar"})
	}
}

// readEverything answers a query that reaches every stored thing.
func readEverything(t *testing.T, s *testkit.Server) string {
	query, err := os.ReadFile("testdata/everything.graphql")
	require.NoError(t, err)
	return string(s.Admin.Query(string(query), nil).Value.Indented())
}

// on runs a command that works straight on a database.
func on(t *testing.T, database db.Config, args ...string) testkit.Result {
	return testkit.Run(t, append(args, "--data-dir", database.DataDir, "--database-url", database.URL)...)
}

func succeeds(t *testing.T, result testkit.Result) string {
	t.Helper()
	require.Zero(t, result.Status, result.Stderr)
	return strings.TrimSpace(result.Stdout)
}

func fails(t *testing.T, result testkit.Result, status int, message string) {
	t.Helper()
	require.Contains(t, result.Stderr, message)
	require.Equal(t, status, result.Status)
}
