package operations_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

func requireShed(t *testing.T, response testkit.Response, flag string) {
	t.Helper()
	require.Equal(t, http.StatusServiceUnavailable, response.Status)
	require.Equal(t, "1", response.Header.Get("Retry-After"))
	require.Equal(t, "UNAVAILABLE", response.Code())
	require.Contains(t, response.Message(), flag)
}

// halfSend begins a request of the admin's, and withholds its body once the server is reading it.
func halfSend(t *testing.T, s *testkit.Server, length int) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(testkit.Patience)))
	_, err = fmt.Fprintf(conn, "POST /graphql HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", testkit.AdminKey, length)
	require.NoError(t, err)
	const goAhead = "HTTP/1.1 100 Continue\r\n\r\n"
	answer, err := io.ReadAll(io.LimitReader(conn, int64(len(goAhead))))
	require.NoError(t, err)
	require.Equal(t, goAhead, string(answer))
	return conn
}

func TestOverloadIsShedAndPasses(t *testing.T) {
	s := open(t, func(c *app.Config) { c.Server.Limits.Requests, c.Server.Limits.Streams = 1, 2 })
	buyer := customer(s, "ida")
	// Neither a slow client nor a stream counts as work.
	halfSend(t, s, 100)
	events := s.Anyone.Subscribe(releaseEvents, nil)
	k := connect(t, s.URL+"/graphql", "")
	k.subscribe("1", releaseEvents, nil)
	k.expect("next")
	s.Anyone.Query(hashQuery, nil)
	requireShed(t, s.Anyone.WithHeader("Accept", "text/event-stream").Do(releaseEvents, nil), "--max-streams")

	entered, release := stall(t, s)
	bought := make(chan testkit.Response, 1)
	go func() { bought <- buyer.Do(buyMutation, vars{"key": "a"}) }()
	<-entered
	requireShed(t, s.Anyone.Do(hashQuery, nil), "--max-requests")
	require.Equal(t, http.StatusServiceUnavailable, get(s.Anyone, "/api/v1/content/settings").Status)
	k.subscribe("2", hashQuery, nil)
	k.expect("error").Is("/payload/0/extensions/code", `"UNAVAILABLE"`)
	require.Equal(t, http.StatusOK, get(s.Anyone, "/readyz").Status)
	awaitMetric(t, s, `lorekeep_shed_total{limit="max-requests"} 3`)

	release()
	(<-bought).Data()
	s.Anyone.Query(hashQuery, nil)
	events.Close()
	awaitMetric(t, s, "lorekeep_streams_open 1")
}

func TestAFullTradeQueueIsShed(t *testing.T) {
	s := open(t, func(c *app.Config) { c.Trading.QueueSize = 1 })
	buyer := customer(s, "ida")
	entered, release := stall(t, s)
	answers := make(chan testkit.Response, 3)
	buy := func(key string) { answers <- buyer.Do(buyMutation, vars{"key": key}) }
	go buy("a")
	<-entered
	// One of these takes the place in the queue.
	go buy("b")
	go buy("c")
	requireShed(t, <-answers, "--max-queued-trades")
	awaitMetric(t, s, `lorekeep_shed_total{limit="max-queued-trades"} 1`)
	release()
	(<-answers).Data()
	(<-answers).Data()
	require.Equal(t, 2, s.Scalar("SELECT count(*) FROM trades"))
}

func TestRoutesThatOnlyReadSaySo(t *testing.T) {
	s := open(t)
	for _, path := range []string{"/", "/healthz", "/readyz", "/metrics", editorschema.Route, "/api/v1/content/settings"} {
		require.Equal(t, http.StatusOK, s.Anyone.At(path).Send(http.MethodHead, nil).Status, path)
		refusal := s.Anyone.At(path).Send(http.MethodPost, nil)
		require.Equal(t, "405 GET, HEAD", fmt.Sprint(refusal.Status, " ", refusal.Header.Get("Allow")), path)
	}
}

func TestLargeUploadsAreBoundedInNumber(t *testing.T) {
	s := open(t, func(c *app.Config) { c.Server.Limits.Uploads, c.Server.Limits.RequestBytes = 1, 2000 })
	large := hashQuery + strings.Repeat(" ", 2000)
	slow := halfSend(t, s, 5000)
	requireShed(t, s.Admin.Do(large, nil), "--max-uploads")
	s.Admin.Query(hashQuery, nil)
	require.NoError(t, slow.Close())
	awaitMetric(t, s, "lorekeep_uploads_in_flight 0")
	s.Admin.Query(large, nil)
}

func TestTheReadTimeoutEndsASlowBodyAndNoStream(t *testing.T) {
	s := open(t)
	s.Restart(func(c *app.Config) { c.Server.ReadTimeout = time.Second })
	events := s.Anyone.Subscribe(releaseEvents, nil)
	events.Next()
	response, err := http.ReadResponse(bufio.NewReader(halfSend(t, s, 100)), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Contains(t, string(body), "did not arrive whole")
	hash := s.Publish(game(2))
	require.Equal(t, hash, events.Next().Text("/released/revision/hash"))
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	s := open(t, func(c *app.Config) { c.Server.Limits.Rate = 1 })
	status := func(forwardedFor string) int {
		return s.Anyone.WithHeader("X-Forwarded-For", forwardedFor).Do(hashQuery, nil).Status
	}
	named := s.Admin.WithHeader("X-Request-Id", "edge-1")
	require.Equal(t, []int{200, 200, 429}, []int{status("192.0.2.1"), status("192.0.2.2"), status("192.0.2.3")})
	require.Len(t, named.Do(hashQuery, nil).Header.Get("X-Request-Id"), 16)

	s.Restart(func(c *app.Config) { require.NoError(t, c.Server.TrustedProxies.Set("127.0.0.1, 10.0.0.0/8")) })
	require.Equal(t, []int{200, 200, 429, 200}, []int{
		status("192.0.2.1"), status("192.0.2.1:5000, 10.1.1.1"), status("198.51.100.7, 192.0.2.1"), status("192.0.2.2"),
	})
	require.Equal(t, []int{200, 200, 429}, []int{status("2001:db8::1"), status("[2001:db8::2]:80"), status("2001:db8::3")})
	require.Equal(t, "edge-1", named.Do(hashQuery, nil).Header.Get("X-Request-Id"))
}

func TestOnlyAllowedOriginsMayCall(t *testing.T) {
	s := open(t)
	check := func(origin, shared string) {
		t.Helper()
		page := s.Anyone.WithHeader("Origin", origin)
		asked := page.WithHeader("Access-Control-Request-Method", "POST").WithHeader("Access-Control-Request-Headers", "authorization").
			Send(http.MethodOptions, nil)
		for _, response := range []testkit.Response{
			asked, page.Do(hashQuery, nil), page.Do(hashQuery, nil), get(page, "/api/v1/content/nothing"),
		} {
			require.Equal(t, shared, response.Header.Get("Access-Control-Allow-Origin"), origin)
		}
		_, upgraded := dial(t, s.URL+"/graphql", http.Header{"Origin": {origin}})
		if shared == "" {
			require.Equal(t, []int{403, 403}, []int{asked.Status, upgraded}, origin)
		} else {
			require.Equal(t, []int{204, 101}, []int{asked.Status, upgraded}, origin)
			require.Equal(t, "authorization", asked.Header.Get("Access-Control-Allow-Headers"))
		}
	}
	check("https://play.example", "")
	own, upgraded := dial(t, s.URL+"/graphql", http.Header{"Origin": {s.URL}})
	require.Equal(t, http.StatusSwitchingProtocols, upgraded)
	require.NoError(t, own.conn.CloseNow())

	s.Restart(func(c *app.Config) {
		require.NoError(t, c.Server.Origins.Set("https://Play.example:443/,https://*.games.example"))
	})
	for _, origin := range []string{"https://play.example", "https://a.games.example"} {
		check(origin, origin)
	}
	for _, origin := range []string{
		"http://play.example", "https://play.example:8443", "https://notgames.example", "https://a.games.example.test", "null",
	} {
		check(origin, "")
	}
	// Also without an Origin, or a cache would hand that answer to a page.
	varies := strings.Join(get(s.Anyone, "/graphql?query=%7B__typename%7D").Header.Values("Vary"), ", ")
	require.Contains(t, varies, "Authorization")
	require.Equal(t, 1, strings.Count(varies, "Origin"))

	s.Restart(func(c *app.Config) { require.NoError(t, c.Server.Origins.Set("*")) })
	check("https://notgames.example", "*")
}
