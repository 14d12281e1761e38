package operations_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func TestAWebsocketEndsWithItsCredential(t *testing.T) {
	s := open(t)
	url := s.URL + "/graphql"
	greet(t, url, "not-a-key").closes(4403, "not a key")

	reader := s.As(model.RoleReader)
	k, events := connect(t, url, reader.Credential), reader.Subscribe(releaseEvents, nil)
	k.subscribe("1", releaseEvents, nil)
	k.expect("next")
	events.Next()
	revoke(s, reader)
	k.closes(4403, "revoked")
	_, more := events.Receive()
	require.False(t, more)

	player := s.Player("ida")
	k = connect(t, url, player.Credential)
	s.Clock.Advance(25 * time.Hour)
	k.closes(4403, "expired")
	greet(t, url, player.Credential).closes(4403, "expired")
}

func TestAWebsocketThatBreaksTheProtocolIsToldHow(t *testing.T) {
	url := open(t).URL + "/graphql"
	early, _ := dial(t, url, nil)
	early.subscribe("1", hashQuery, nil)
	early.closes(4401, "connection_init")

	for code, message := range map[websocket.StatusCode]vars{
		4400: {"type": "next"},
		4429: {"type": "connection_init"},
		4409: {"type": "subscribe", "id": "1", "payload": vars{"query": hashQuery}},
	} {
		k := connect(t, url, "")
		k.subscribe("1", releaseEvents, nil)
		k.expect("next")
		k.send(message)
		k.closes(code, "")
	}

	// A refused operation gets one error, after which its id is free.
	k := connect(t, url, "")
	for query, code := range map[string]string{
		`{ nothing }`: "GRAPHQL_VALIDATION_FAILED", `{ auditLog { totalCount } }`: "UNAUTHENTICATED", "": "BAD_USER_INPUT",
	} {
		k.subscribe("1", query, nil)
		require.Equal(t, code, k.expect("error").Text("/payload/0/extensions/code"))
	}
	k.subscribe("1", releaseEvents, nil)
	k.expect("next")
	k.send(vars{"type": "complete", "id": "1"})
	k.subscribe("1", hashQuery, nil)
	k.expect("next").At("/payload/data/setting")
	k.expect("complete")
	k.send(vars{"type": "ping"})
	k.expect("pong")
}

func TestASilentWebsocketIsClosed(t *testing.T) {
	s := open(t, func(c *app.Config) { c.Server.PingInterval = 20 * time.Millisecond })
	connect(t, s.URL+"/graphql", "").closes(websocket.StatusGoingAway, "ping")
	awaitMetric(t, s, "lorekeep_streams_open 0")

	s.Restart(func(c *app.Config) { c.Server.ReadTimeout = time.Second })
	mute, _ := dial(t, s.URL+"/graphql", nil)
	mute.closes(4408, "connection_init")
}

func TestAWebsocketThatAnswersPingsStaysOpen(t *testing.T) {
	s := open(t, func(c *app.Config) { c.Server.PingInterval = time.Second })
	k := connect(t, s.URL+"/graphql", "")
	// The third comes after a silent client would have been dropped.
	for range 3 {
		_, text, err := k.conn.Read(t.Context())
		require.NoError(t, err)
		require.JSONEq(t, `{"type": "ping"}`, string(text))
		k.send(vars{"type": "pong"})
	}
}

func TestTheTypedSchemaTakesAWebsocketsCredentialAndFollowsReleases(t *testing.T) {
	s := open(t, func(c *app.Config) { c.Access.Private = true })
	const query = `{ __type(name: "Tool") { name } }`
	url := s.URL + "/content/game/graphql?channel=staging"
	greet(t, url, "").closes(4401, "private")

	k := connect(t, url, s.As(model.RoleReader).Credential)
	k.subscribe("1", query, nil)
	require.Contains(t, k.expect("error").Text("/payload/0/message"), "no release")
	s.PublishFolder("staging", testkit.Package(t, `{"tools": {"awl": {"weight": 1}}}`))
	k.subscribe("2", query, nil)
	k.expect("next").Is("/payload/data/__type/name", `"Tool"`)

	outsider := connect(t, url, s.Player("ida").Credential)
	outsider.subscribe("1", query, nil)
	require.Contains(t, outsider.expect("error").Text("/payload/0/message"), "no release")
}

func TestEveryOperationOfAWebsocketCountsOnceAgainstTheRate(t *testing.T) {
	s := open(t, func(c *app.Config) { c.Server.Limits.Rate = 1 })
	k := connect(t, s.URL+"/graphql", s.Player("ida").Credential)
	k.subscribe("1", hashQuery, nil)
	k.expect("next")
	k.expect("complete")
	for _, code := range []string{"GRAPHQL_VALIDATION_FAILED", "LIMIT_EXCEEDED"} {
		k.subscribe("1", "{ nothing }", nil)
		require.Equal(t, code, k.expect("error").Text("/payload/0/extensions/code"))
	}
}

func TestAShutdownAnswersAMutationSentAsAnEventStream(t *testing.T) {
	s := open(t)
	buyer := customer(s, "ida")
	entered, release := stall(t, s)
	watcher, purchase := s.Anyone.Subscribe(releaseEvents, nil), buyer.Subscribe(buyMutation, vars{"key": "a"})
	watcher.Next()
	<-entered

	stopped := make(chan error, 1)
	go func() { stopped <- s.Close() }()
	_, more := watcher.Receive()
	require.False(t, more)
	release()
	purchase.Next().Is("/shopBuy/state/stock", "9")
	require.NoError(t, <-stopped)
	s.App = nil
}

func TestAShutdownAnswersWhatHasBegun(t *testing.T) {
	s := open(t)
	buyer, other := customer(s, "ida"), customer(s, "bo")
	entered, release := stall(t, s)
	watcher, trader := connect(t, s.URL+"/graphql", ""), connect(t, s.URL+"/graphql", other.Credential)
	watcher.subscribe("1", releaseEvents, nil)
	watcher.expect("next")

	bought := make(chan testkit.Response, 1)
	go func() { bought <- buyer.Do(buyMutation, vars{"key": "a"}) }()
	<-entered
	trader.subscribe("1", buyMutation, vars{"key": "b"})
	// A socket's messages are handled in order, so the purchase has begun.
	trader.send(vars{"type": "ping"})
	trader.expect("pong")

	stopped := make(chan error, 1)
	go func() { stopped <- s.Close() }()
	// No "complete" comes first, or the client would not subscribe again elsewhere.
	watcher.closes(websocket.StatusGoingAway, "stopping")
	release()
	answer := <-bought
	require.Equal(t, http.StatusOK, answer.Status)
	answer.Data().Is("/shopBuy/state/stock", "9")
	trader.expect("next").Is("/payload/data/shopBuy/state/stock", "8")
	trader.expect("complete")
	trader.closes(websocket.StatusGoingAway, "stopping")
	require.NoError(t, <-stopped)
	s.App = nil
}

func TestAWebsocketsVariablesKeepTheirKeyOrderAndDigits(t *testing.T) {
	s := open(t)
	importRuleset(t, s, "Lobo")
	const extra = `{"z":1.50,"a":12345678901234567890}`
	k := connect(t, s.URL+"/graphql", "")
	k.subscribe("1", `query($sheet: JSON!) { ruleset(key: "fen") { view { sheetMigration(document: $sheet) { document } } } }`,
		vars{"sheet": json.RawMessage(`{"v":1,"build":{},"extra":` + extra + `}`)})
	require.Contains(t, k.expect("next").String(), extra)
}
