package telemetry

import (
	"bytes"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHeadersAreReadAndNeverRepeated(t *testing.T) {
	header, err := parseHeaders("authorization=Basic c2VjcmV0==, x-team = divers")
	require.NoError(t, err)
	require.Equal(t, map[string]string{"Authorization": "Basic c2VjcmV0==", "X-Team": "divers"}, header)
	for _, list := range []string{"Authorization: Bearer secret", "Authorization: Basic secret==", "a=secret\nb"} {
		_, err := parseHeaders(list)
		require.EqualError(t, err, "--otlp-headers must be written as name=value,name=value")
	}
}

func FuzzHeaders(f *testing.F) {
	f.Add("a=b, Authorization=Basic c2VjcmV0==")
	f.Fuzz(func(t *testing.T, list string) {
		header, _ := parseHeaders(list)
		for name, value := range header {
			require.NotContains(t, name+value, "\n")
			require.NotContains(t, name+value, "\r")
		}
	})
}

// newCollector answers with a status, and sends the path, content type and team of each request to the channel.
func newCollector(t *testing.T, status int) (url string, requests chan string) {
	requests = make(chan string, 8)
	collector := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(status)
		requests <- r.URL.Path + " " + r.Header.Get("Content-Type") + " " + r.Header.Get("X-Team")
	}))
	t.Cleanup(collector.Close)
	return collector.URL, requests
}

// traceOneRequest returns what was logged.
func traceOneRequest(t *testing.T, config TraceConfig) string {
	var log bytes.Buffer
	config.Ratio = 1
	tracer, err := NewTracer(config, "1.0.0", slog.New(slog.NewTextHandler(&log, nil)))
	require.NoError(t, err)
	tracer.End(tracer.Begin(t.Context(), nil), Outcome{Method: "GET", Route: "/graphql", Status: http.StatusOK})
	require.NoError(t, tracer.provider.ForceFlush(t.Context()))
	tracer.Close()
	return log.String()
}

func TestTheStandardVariablesApplyUnlessAFlagIsGiven(t *testing.T) {
	url, requests := newCollector(t, http.StatusOK)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", url+"/variable")
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=divers")
	require.Empty(t, traceOneRequest(t, TraceConfig{}))
	require.Equal(t, "/variable/v1/traces application/x-protobuf divers", <-requests)

	require.Empty(t, traceOneRequest(t, TraceConfig{Endpoint: url + "/flag/", Headers: "x-team=wreckers"}))
	require.Equal(t, "/flag/v1/traces application/json wreckers", <-requests)

	t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf")
	require.Empty(t, traceOneRequest(t, TraceConfig{Endpoint: url + "/v1/traces"}))
	require.Equal(t, "/v1/traces application/x-protobuf divers", <-requests)

	t.Setenv("OTEL_SDK_DISABLED", "true")
	tracer, err := NewTracer(TraceConfig{}, "1.0.0", slog.Default())
	require.NoError(t, err)
	require.Nil(t, tracer)
}

func TestARefusedBatchIsLogged(t *testing.T) {
	url, _ := newCollector(t, http.StatusUnauthorized)
	require.Contains(t, traceOneRequest(t, TraceConfig{Endpoint: url}), "traces were not delivered")
}
