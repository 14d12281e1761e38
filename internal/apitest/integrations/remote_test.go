package integrations

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// allowLoopback also waits long for a game, since a test works while a call is open.
func allowLoopback(c *app.Config) {
	c.Outbound.AllowPrivate, c.CurrencyTimeout = true, testkit.Patience
}

// remote is an endpoint on loopback. Each call waits for the test to answer it.
type remote struct {
	URL string

	t     *testing.T
	calls chan *remoteCall
}

type remoteCall struct {
	*http.Request
	testkit.JSON
	body   string
	answer chan http.HandlerFunc
}

func newRemote(t *testing.T) *remote {
	endpoint := &remote{t: t, calls: make(chan *remoteCall, 100)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		call := &remoteCall{Request: r, body: string(body), answer: make(chan http.HandlerFunc, 1)}
		endpoint.calls <- call
		select {
		case answer := <-call.answer:
			answer(w, r)
		case <-r.Context().Done():
		case <-t.Context().Done():
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	endpoint.URL = server.URL
	return endpoint
}

func (r *remote) next() *remoteCall {
	r.t.Helper()
	select {
	case call := <-r.calls:
		call.JSON = testkit.ParseJSON(r.t, call.body)
		return call
	case <-time.After(testkit.Patience):
		r.t.Fatal("the endpoint was not called")
		return nil
	}
}

func (c *remoteCall) reply(status int, body string) *remoteCall {
	c.answer <- func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
	return c
}

func (c *remoteCall) signedWith(secret string) bool {
	key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", c.Header.Get("webhook-id"), c.Header.Get("webhook-timestamp"), c.body)
	return strings.Contains(c.Header.Get("webhook-signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
}
