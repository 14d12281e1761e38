package guards

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// subscriber follows the stock of rope over a websocket.
type subscriber struct{ *websocket.Conn }

func subscribe(ctx context.Context, url string) (subscriber, error) {
	options := &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}
	conn, _, err := websocket.Dial(ctx, url+"/graphql", options) //nolint:bodyclose // Dial owns the body.
	if err != nil {
		return subscriber{}, err
	}
	s := subscriber{conn}
	if err := wsjson.Write(ctx, conn, testkit.Vars{"type": "connection_init"}); err != nil {
		return s, err
	}
	if err := s.await(ctx, "connection_ack"); err != nil {
		return s, err
	}
	operation := testkit.Vars{"query": `subscription { stockChanged(setting: "game", shop: "store") { stock } }`}
	if err := wsjson.Write(ctx, conn, testkit.Vars{"type": "subscribe", "id": "1", "payload": operation}); err != nil {
		return s, err
	}
	return s, s.await(ctx, `"stock":1000`)
}

// await answers pings until a message holds the text.
func (s subscriber) await(ctx context.Context, text string) error {
	for {
		_, message, err := s.Read(ctx)
		if err == nil && strings.Contains(string(message), `"ping"`) {
			err = wsjson.Write(ctx, s.Conn, testkit.Vars{"type": "pong"})
		}
		if err != nil {
			return fmt.Errorf("waiting for %s: %w", text, err)
		}
		if strings.Contains(string(message), text) {
			return nil
		}
	}
}

// It counts the process's goroutines, so it is not parallel.
func TestAThousandSubscribersLeaveNothingBehind(t *testing.T) {
	const count = 1000
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, "max-subscriptions=1000"),
		func(c *app.Config) { c.Server.PingInterval = 4 * time.Second })
	s.Publish(newEdition())
	fundAda(s)
	ada := s.Player("ada")
	atStart := runtime.NumGoroutine()

	ctx, cancel := context.WithTimeout(t.Context(), 4*testkit.Patience)
	defer cancel()
	var listening errgroup.Group
	for i := range count {
		client, err := subscribe(ctx, s.URL)
		require.NoError(t, err)
		// The silent half neither reads nor closes, like a phone in a tunnel.
		t.Cleanup(func() { _ = client.CloseNow() })
		if i%2 == 0 {
			listening.Go(func() error {
				defer func() { _ = client.CloseNow() }()
				return client.await(ctx, `"stock":997`)
			})
		}
	}
	require.Greater(t, runtime.NumGoroutine(), atStart+count)

	for range 3 {
		buyRope(ada)
	}
	require.NoError(t, listening.Wait())
	for runtime.NumGoroutine() > atStart {
		require.NoError(t, ctx.Err(), "%d goroutines remain of %d at the start", runtime.NumGoroutine(), atStart)
		time.Sleep(50 * time.Millisecond)
	}
	s.Anyone.Subscribe(`subscription { released(setting: "game") { id } }`, nil).Next()
}
