package web

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
)

func ask(method, address string, header http.Header) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, address, nil)
	request.Header = header
	answer := httptest.NewRecorder()
	Handler().ServeHTTP(answer, request)
	return answer
}

func TestOnlyABrowserGetsTheDashboardAtAnUnknownAddress(t *testing.T) {
	browser := http.Header{"Accept": {"text/html,*/*"}}
	for _, c := range []struct {
		method, address string
		header          http.Header
		status          int
	}{
		{"GET", "/", nil, 200},
		{"GET", "/settings/my.game/content", browser, 200},
		{"GET", "/grahpql", nil, 404},
		{"POST", "/grahpql", nil, 404},
		{"GET", "/assets/gone.js", browser, 404},
		{"POST", "/", nil, 405},
	} {
		require.Equal(t, c.status, ask(c.method, c.address, c.header).Code, "%s %s", c.method, c.address)
	}
}

func TestEveryFileIsTypedGuardedAndCached(t *testing.T) {
	require.Greater(t, len(dashboard), 1)
	for address := range dashboard {
		header := ask("GET", address, nil).Header()
		require.NotEmpty(t, header.Get("Content-Type"), address)
		require.Contains(t, header.Get("Content-Security-Policy"), "default-src 'none'")
		require.NotContains(t, header.Get("Content-Security-Policy"), "unsafe")
		if address == "/" {
			require.Equal(t, "no-cache", header.Get("Cache-Control"))
		} else {
			require.Contains(t, header.Get("Cache-Control"), "immutable")
		}
		require.Equal(t, 304, ask("GET", address, http.Header{"If-None-Match": {header.Get("ETag")}}).Code)
	}
}

func TestGzipIsSentOnlyWhenAccepted(t *testing.T) {
	plain := ask("GET", "/", nil).Body.String()
	for _, refusal := range []string{"br", "gzip;q=0", "br, gzip; q=0.0"} {
		require.Equal(t, plain, ask("GET", "/", http.Header{"Accept-Encoding": {refusal}}).Body.String())
	}
	for _, consent := range []string{"gzip", "br, gzip;q=0.5"} {
		reader, err := gzip.NewReader(ask("GET", "/", http.Header{"Accept-Encoding": {consent}}).Body)
		require.NoError(t, err)
		unpacked, err := io.ReadAll(reader)
		require.NoError(t, err)
		require.Equal(t, plain, string(unpacked))
	}
}
