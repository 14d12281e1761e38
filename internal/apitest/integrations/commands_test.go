package integrations

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func succeed(t *testing.T, s *testkit.Server, args ...string) string {
	t.Helper()
	result := s.Run(args...)
	require.Zero(t, result.Status, result.Stderr)
	return result.Stdout
}

func TestAnOperatorEndsPendingTradesWithCommands(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		operator := "--key=" + s.As(model.RoleOperator).Credential
		leavePending := func() (key string) {
			play(game, buying(s, "ada", twoRopes), balance("100"), "")
			return testkit.ParseJSON(t, succeed(t, s, "trade", "pending", "--json", operator)).Text("/0/key")
		}
		retry := func(key string, status int, answer string) testkit.Result {
			result := meanwhile(func() testkit.Result { return s.Run("trade", "retry", key, operator) })
			game.next().reply(status, answer)
			return result()
		}
		key := leavePending()
		require.Regexp(t, key+` .* ada +coins take ada 22.00 +1 +the endpoint answered 500`, succeed(t, s, "trade", "pending", operator))
		stuck := retry(key, http.StatusBadGateway, "")
		require.Equal(t, 1, stuck.Status)
		require.Contains(t, stuck.Stderr, "is still pending: the endpoint answered 502")

		require.Equal(t, 2, s.Run("trade", "resolve", key, "refused").Status, "it needs a reason")
		require.Equal(t, 2, s.Run("trade", "resolve", key, "maybe", "--reason", "a guess").Status)
		require.Contains(t, succeed(t, s, "trade", "resolve", key, "refused", "--reason", "looked it up", operator), "released")
		require.Equal(t, untouched, standing(s))
		require.Contains(t, s.Run("trade", "retry", key).Stderr, "NOT_FOUND")

		key = leavePending()
		require.Equal(t, "Trade "+key+" is settled.\n", retry(key, http.StatusOK, applied).Stdout)
		require.Equal(t, twoBought, standing(s))
		require.Equal(t, "No trade is pending.\n", succeed(t, s, "trade", "pending"))
	})
}

func TestATradeIsReversedOnceWithACommand(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		revision := s.Publish(walletShops)
		fund(s, "ada", "10")
		buy(s, "ada", nil)
		key := testkit.ParseJSON(t, succeed(t, s, "shop", "history", "--revision", revision[:12], "--json")).Text("/0/key")
		require.Equal(t, "Reversed trade "+key+": 1 × rope at forge, by ada.\n", succeed(t, s, "trade", "reverse", key, "--reason", "a slip"))
		require.Contains(t, s.Run("trade", "reverse", key, "--reason", "again").Stderr, "NOT_REVERSIBLE")
		require.Equal(t, "10.00", buy(s, "ada", nil).Text("/trade/total"), "the money came back")
	})
}

func TestTheCurrencyEndpointCommands(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		require.Contains(t, succeed(t, s, "currency-endpoint", "set", game.URL+"/hidden"), "It keeps its secret")
		shown := succeed(t, s, "currency-endpoint", "show", "--key", s.As(model.RoleOperator).Credential)
		require.Contains(t, shown, strings.TrimPrefix(game.URL, "http://")+", since")

		secret := strings.TrimSpace(succeed(t, s, "currency-endpoint", "set", game.URL, "--rotate-secret"))
		result := meanwhile(buying(s, "ada", nil))
		require.True(t, game.next().reply(http.StatusOK, balance("0")).signedWith(secret))
		result()

		succeed(t, s, "currency-endpoint", "delete")
		require.Contains(t, s.Run("currency-endpoint", "show").Stderr, "NOT_FOUND")
	})
}

func TestTheWebhookCommands(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(walletShops)
		endpoint := newRemote(t)
		require.Equal(t, 2, s.Run("webhook", "create", "news", endpoint.URL, "--event", "trades").Status)
		secret := strings.TrimSpace(succeed(t, s, "webhook", "create", "news", endpoint.URL+"/hidden", "--event", "trade.reversed"))
		testkit.ParseJSON(t, succeed(t, s, "webhook", "list", "--json")).Is("/0/events", `["TRADE_REVERSED"]`)

		queued := succeed(t, s, "webhook", "test", "news")
		call := endpoint.next().reply(http.StatusGone, "")
		require.True(t, call.signedWith(secret))
		require.Contains(t, queued, call.Text("/id"))
		awaitAttempts(t, s, 1)
		require.Regexp(t, `news +127.0.0.1:\d+ +JSON +0 +1 +disabled`, succeed(t, s, "webhook", "list"))

		require.Equal(t, "Webhook news is enabled.\n", succeed(t, s, "webhook", "enable", "news"))
		require.Contains(t, succeed(t, s, "webhook", "replay", "news", "--since", s.Clock.Now().Add(time.Hour).Format(time.RFC3339)), ": 0.")
		require.Contains(t, succeed(t, s, "webhook", "replay", "news"), ": 1.")
		require.Equal(t, call.Text("/id"), endpoint.next().reply(http.StatusOK, "").Text("/id"))

		require.Equal(t, "Webhook news is disabled.\n", succeed(t, s, "webhook", "disable", "news"))
		succeed(t, s, "webhook", "delete", "news")
		require.Equal(t, "This channel has no webhook.\n", succeed(t, s, "webhook", "list"))
	}, allowLoopback)
}
