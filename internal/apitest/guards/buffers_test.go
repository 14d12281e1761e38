package guards

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// longAnswer asks for so many mebibytes. The kernel's buffers take a few of them.
func longAnswer(mebibytes int) string {
	return inSetting(`revision { definition(kind: "notes", key: "long") {` + repeat("a#: name", mebibytes) + `} }`)
}

func startWithLongNote(t *testing.T, settings ...string) *testkit.Server {
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, append(settings, "response-cache=0")...))
	s.Publish(fmt.Sprintf(`{"notes": {"long": {"name": %q}}}`, strings.Repeat("a", mebibyte)))
	return s
}

// uncompressed returns a client whose answers take their full length in the buffers.
func uncompressed(c testkit.Client) testkit.Client {
	return c.WithHeader("Accept-Encoding", "identity")
}

// leaveUnread asks as an anonymous client for a long answer, and reads only its header.
func leaveUnread(t *testing.T, s *testkit.Server) io.ReadCloser {
	response, err := post(t.Context(), t, s, longAnswer(16))
	require.NoError(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	require.Equal(t, http.StatusOK, response.StatusCode)
	return response.Body
}

func TestAClientsUnreadAnswersAreBounded(t *testing.T) {
	s := startWithLongNote(t, "max-client-buffered-bytes=17MiB")
	anyone, unread := uncompressed(s.Anyone), leaveUnread(t, s)
	const rest = "/api/v1/content/notes/long?configName=game"
	for _, refusal := range []testkit.Response{
		anyone.Do(longAnswer(2), nil),
		anyone.At(rest).Send(http.MethodGet, nil),
		anyone.Send(http.MethodPost, padded(t, mebibyte)),
	} {
		require.Equal(t, http.StatusTooManyRequests, refusal.Status)
		require.Contains(t, refusal.Body, "--max-client-buffered-bytes")
	}
	event, _ := anyone.Subscribe(longAnswer(2), nil).Receive()
	requireOverLimit(t, event, "--max-client-buffered-bytes")
	require.ErrorContains(t, askOverSocket(t, s, longAnswer(2)), "--max-client-buffered-bytes")

	anyone.Query("{ __typename }", nil)
	// A compressed answer counts only for the bytes that are sent.
	s.Anyone.Query(longAnswer(2), nil)
	uncompressed(s.Player("ada")).Query(longAnswer(2), nil)
	_, err := io.Copy(io.Discard, unread)
	require.NoError(t, err)
	require.Eventually(t, func() bool { return anyone.Do(longAnswer(2), nil).Code() == "" }, testkit.Patience, 10*time.Millisecond)
}

func askOverSocket(t *testing.T, s *testkit.Server, query string) error {
	options := &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}
	conn, _, err := websocket.Dial(t.Context(), s.URL+"/graphql", options) //nolint:bodyclose // Dial owns the body.
	require.NoError(t, err)
	defer func() { _ = conn.CloseNow() }()
	require.NoError(t, wsjson.Write(t.Context(), conn, testkit.Vars{"type": "connection_init"}))
	require.NoError(t, wsjson.Write(t.Context(), conn, testkit.Vars{"type": "subscribe", "id": "1", "payload": testkit.Vars{"query": query}}))
	return subscriber{conn}.await(t.Context(), `"complete"`)
}

func TestWhenTheBuffersAreFullTheClientThatHoldsMostIsDropped(t *testing.T) {
	s := startWithLongNote(t, "max-buffered-bytes=17MiB")
	anyone, unread := uncompressed(s.Anyone), leaveUnread(t, s)
	refusal := anyone.Do(longAnswer(2), nil)
	require.Equal(t, http.StatusServiceUnavailable, refusal.Status)
	require.Contains(t, refusal.Message(), "--max-buffered-bytes")

	uncompressed(s.Player("ada")).Query(longAnswer(2), nil)
	_, err := io.Copy(io.Discard, unread)
	require.Error(t, err)
}
