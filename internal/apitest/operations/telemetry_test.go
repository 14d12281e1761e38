package operations_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func TestAFailureIsLoggedUnderItsRequestsID(t *testing.T) {
	var log record
	s := open(t, func(c *app.Config) { c.Log = slog.New(slog.NewJSONHandler(&log, nil)) })
	buyer := customer(s, "ida")
	s.Anyone.Query(hashQuery, nil)
	require.Empty(t, log.String())

	s.Trading.OnTrades(func(context.Context, *db.Session, *content.Snapshot, []*model.Trade) error {
		return errors.New("a loose plank")
	})
	failed := buyer.Do(buyMutation, vars{"key": "a"})
	require.Equal(t, "INTERNAL", failed.Code())
	line := testkit.ParseJSON(t, log.String())
	require.Contains(t, line.Text("/error"), "a loose plank")
	require.Equal(t, failed.Header.Get("X-Request-Id"), line.Text("/request"))
	require.Contains(t, get(s.Anyone, "/metrics").Body, `lorekeep_trades_total{side="BUY"} 0`)

	missing := get(s.Anyone, "/api/v1/nothing")
	require.Equal(t, missing.Header.Get("X-Request-Id"), missing.Text("/correlationId"))
}

func TestLogsMetricsAndTracesTellOfRequestsAndHoldNoSecrets(t *testing.T) {
	var log, traces record
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/v1/traces" && r.Header.Get("X-Team") == "divers" {
			fmt.Fprintf(&traces, "%s\n", body)
		}
	}))
	t.Cleanup(collector.Close)
	s := open(t, func(c *app.Config) {
		c.Log, c.Server.LogRequests = slog.New(slog.NewJSONHandler(&log, nil)), true
		c.Traces.Endpoint, c.Traces.Headers = collector.URL, "x-team=divers"
	})
	const trace, parent = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	buyer := customer(s, "private-person")
	buyer.Mutate(buyMutation, vars{"key": "private-retry"})
	for range 3 {
		s.Anyone.Query(hashQuery, nil)
	}
	s.With("private-guess").Do(hashQuery, nil)
	get(s.Anyone, "/content/private-path/graphql?private-query")
	traced := s.Admin.WithHeader("Traceparent", "00-"+trace+"-"+parent+"-01").Do(`{ auditLog { totalCount } }`, nil)
	metrics := get(s.Anyone, "/metrics").Body
	s.Stop()

	for _, line := range []string{
		`lorekeep_trades_total{side="BUY"} 1`, `lorekeep_errors_total{code="UNAUTHENTICATED"} 1`,
		"lorekeep_release_sequence 1", "lorekeep_database_up 1",
		`lorekeep_content_answers_total{cache="hit"} 2`, `lorekeep_content_answers_total{cache="miss"} 1`,
		`lorekeep_http_request_duration_seconds_count{route="/content/{setting}/graphql",status="404"} 1`,
	} {
		require.Contains(t, metrics, line+"\n")
	}
	require.Regexp(t, `"route":"/graphql","status":200,.*"key":"lk_\w+","request":"`+traced.Header.Get("X-Request-Id")+`","trace":"`+trace,
		log.String())

	// OTLP allows either letter case in ids.
	parents, ids := map[string]string{}, map[string]string{}
	for batch := range strings.Lines(traces.String()) {
		for _, span := range testkit.ParseJSON(t, batch).List("/resourceSpans/0/scopeSpans/0/spans") {
			if name := span.Text("/name"); strings.EqualFold(span.Text("/traceId"), trace) {
				parents[name], ids[name] = strings.ToLower(span.Text("/parentSpanId")), strings.ToLower(span.Text("/spanId"))
			}
		}
	}
	require.Equal(t, map[string]string{"POST /graphql": parent, "database read": ids["POST /graphql"]}, parents)

	for _, secret := range []string{"private-", buyer.Credential, testkit.AdminKey} {
		require.NotContains(t, log.String()+metrics+traces.String(), secret)
	}
}

func TestTheMetricsAreForThisMachineOrAKey(t *testing.T) {
	s := open(t)
	status := func(client testkit.Client) int { return get(client, "/metrics").Status }
	relayed := s.Anyone.WithHeader("X-Forwarded-For", "192.0.2.1")
	require.Equal(t, []int{200, 401}, []int{status(s.Anyone), status(relayed)})

	s.Restart(func(c *app.Config) { c.Access.Private = true })
	require.Equal(t, []int{401, 403, 403, 200}, []int{
		status(s.Anyone), status(s.Player("ida")), status(s.As(model.RoleAdmin, "game")), status(s.As(model.RoleReader)),
	})

	s.Restart(func(c *app.Config) {
		require.NoError(t, errors.Join(c.Server.MetricsFrom.Set("192.0.2.0/24"), c.Server.TrustedProxies.Set("127.0.0.1")))
	})
	require.Equal(t, []int{401, 200}, []int{status(s.Anyone), status(relayed)})
}
