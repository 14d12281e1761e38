// Package operations_test tries what an operator relies on: several servers,
// outages, overload, websockets, issuers, TLS, logs, metrics and traces.
package operations_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

type vars = testkit.Vars

const (
	hashQuery     = `{ setting(key: "game") { revision { hash } } }`
	rulesetQuery  = `{ ruleset(key: "fen") { view(locale: "pt") { translate(texts: ["Wolf"]) { text } } } }`
	stockEvents   = `subscription { stockChanged(setting: "game", shop: "store") { stock } }`
	releaseEvents = `subscription { released(setting: "game") { revision { hash } } }`
	buyMutation   = `mutation($key: String!) {
		shopBuy(input: {setting: "game", shop: "store", item: "lamp", quantity: 1, idempotencyKey: $key}) {
			state { stock } userErrors { code message } } }`
)

// game is content with a shop of ten lamps. Each edition is another revision.
func game(edition int) string {
	return fmt.Sprintf(`{"items": {"lamp": {"name": "Lamp %d"}}, "shop-definitions": {"store": {"items": [
		{"item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 1, "dynamicPricing": {"stockMax": 10}}]}}}`, edition)
}

// open starts a server on SQLite, with the game released.
func open(t *testing.T, options ...testkit.Option) *testkit.Server {
	t.Parallel()
	s := testkit.Start(t, dbtest.SQLite(t), options...)
	s.Publish(game(1))
	return s
}

// customer returns a player who can afford every lamp.
func customer(s *testkit.Server, key string) testkit.Client {
	s.Admin.Mutate(`mutation($player: String!, $key: String!) {
		walletGrant(input: {setting: "game", player: $player, currency: "vault", amount: "100", idempotencyKey: $key}) {
			userErrors { code message } } }`,
		vars{"player": key, "key": rand.Text()})
	return s.Player(key)
}

// importRuleset puts a ruleset in the library, with a translation of "Wolf".
func importRuleset(t *testing.T, s *testkit.Server, wolf string) {
	s.Admin.Mutate(`mutation($input: RulesetImportInput!) { rulesetImport(input: $input) { userErrors { code message } } }`,
		vars{"input": vars{
			"file":         vars{"path": "ruleset.json", "text": string(rulesettest.Fen(t))},
			"translations": []vars{{"path": "pt.json", "text": rulesettest.Translation("pt", "Wolf", wolf)}},
		}})
}

func revoke(s *testkit.Server, holder testkit.Client) {
	prefix := holder.Credential[:strings.LastIndexByte(holder.Credential, '_')]
	s.Admin.Mutate(`mutation($prefix: String!) { apiKeyRevoke(input: {prefix: $prefix}) { userErrors { code message } } }`,
		vars{"prefix": prefix})
}

func get(client testkit.Client, path string) testkit.Response {
	return client.At(path).Send(http.MethodGet, nil)
}

// eventually asks on the test's own goroutine, so that holds may fail the test.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(testkit.Patience); !holds(); time.Sleep(5 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "never happened: %s", what)
	}
}

func awaitMetric(t *testing.T, s *testkit.Server, line string) {
	t.Helper()
	eventually(t, line, func() bool { return strings.Contains(get(s.Anyone, "/metrics").Body, "\n"+line+"\n") })
}

// stall holds trades inside their transaction. entered closes when one is there.
func stall(t *testing.T, s *testkit.Server) (entered <-chan struct{}, release func()) {
	inside, gate := make(chan struct{}), make(chan struct{})
	arrive, release := sync.OnceFunc(func() { close(inside) }), sync.OnceFunc(func() { close(gate) })
	t.Cleanup(release)
	s.Trading.OnTrades(func(context.Context, *db.Session, *content.Snapshot, []*model.Trade) error {
		arrive()
		<-gate
		return nil
	})
	return inside, release
}

// record is text that several goroutines write.
type record struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (r *record) Write(data []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(data)
}

func (r *record) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

// socket is a client of graphql-transport-ws.
type socket struct {
	t    *testing.T
	conn *websocket.Conn
}

// dial returns the status of the handshake, and a socket if that is 101.
func dial(t *testing.T, url string, header http.Header) (socket, int) {
	t.Helper()
	options := &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}, HTTPHeader: header}
	conn, response, err := websocket.Dial(t.Context(), url, options) //nolint:bodyclose // Dial closes it.
	require.NotNil(t, response, "%v", err)
	if err == nil {
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return socket{t, conn}, response.StatusCode
}

// greet sends connection_init, with a credential unless it is empty.
func greet(t *testing.T, url, credential string) socket {
	t.Helper()
	k, status := dial(t, url, nil)
	require.Equal(t, http.StatusSwitchingProtocols, status)
	payload := vars{}
	if credential != "" {
		payload["Authorization"] = "Bearer " + credential
	}
	k.send(vars{"type": "connection_init", "payload": payload})
	return k
}

// connect is greet for a credential that must be accepted.
func connect(t *testing.T, url, credential string) socket {
	t.Helper()
	k := greet(t, url, credential)
	k.expect("connection_ack")
	return k
}

func (k socket) send(message vars) {
	k.t.Helper()
	require.NoError(k.t, wsjson.Write(k.t.Context(), k.conn, message))
}

func (k socket) subscribe(id, query string, variables vars) {
	k.t.Helper()
	k.send(vars{"type": "subscribe", "id": id, "payload": vars{"query": query, "variables": variables}})
}

// read passes over pings.
func (k socket) read() (testkit.JSON, error) {
	ctx, cancel := context.WithTimeout(k.t.Context(), testkit.Patience)
	defer cancel()
	for {
		_, text, err := k.conn.Read(ctx)
		if err != nil {
			return testkit.JSON{}, err
		}
		if message := testkit.ParseJSON(k.t, string(text)); message.Text("/type") != "ping" {
			return message, nil
		}
	}
}

func (k socket) expect(kind string) testkit.JSON {
	k.t.Helper()
	message, err := k.read()
	require.NoError(k.t, err)
	require.Equal(k.t, kind, message.Text("/type"), "%s", message)
	return message
}

// closes fails the test unless the next thing to come is a close with that code and reason.
func (k socket) closes(code websocket.StatusCode, reason string) {
	k.t.Helper()
	message, err := k.read()
	closed, ok := errors.AsType[websocket.CloseError](err)
	require.True(k.t, ok, "got %v, %v", message.Value, err)
	require.Equal(k.t, code, closed.Code, closed.Reason)
	require.Contains(k.t, closed.Reason, reason)
}
