package integrations

import (
	"fmt"
	"maps"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/service/webhooks"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// onWebhook runs a mutation whose input names the webhook "news", unless fields say otherwise.
func onWebhook(c testkit.Client, mutation, inputType, selection string, fields testkit.Vars) testkit.JSON {
	input := testkit.Vars{"setting": testkit.Setting, "key": "news"}
	maps.Copy(input, fields)
	return c.Try(fmt.Sprintf(`mutation($input: %s!) { %s(input: $input) { %s userErrors { code message field } } }`,
		inputType, mutation, selection), testkit.Vars{"input": input})
}

func createWebhook(s *testkit.Server, fields testkit.Vars) testkit.JSON {
	return onWebhook(s.Admin, "webhookCreate", "WebhookCreateInput", "secret webhook { id }", fields)
}

func pingWebhook(s *testkit.Server) testkit.JSON {
	return onWebhook(s.Admin, "webhookTest", "WebhookInput", "delivery { id }", nil)
}

func replayFailures(s *testkit.Server, fields testkit.Vars) int {
	return onWebhook(s.Admin, "webhookFailuresReplay", "WebhookFailuresReplayInput", "replayedCount", fields).Int("/replayedCount")
}

func webhookLog(s *testkit.Server, key string) testkit.JSON {
	return s.Admin.Query(`query($key: String!) { setting(key: "game") { webhook(key: $key) { enabled pausedUntil locale
		deliveries { totalCount nodes { id eventId eventType status nextAttemptAt payload attempts { httpStatus failure } } }
	} } }`, testkit.Vars{"key": key}).At("/setting/webhook")
}

// awaitAttempts waits until the newest delivery to "news" has logged so many attempts.
func awaitAttempts(t *testing.T, s *testkit.Server, attempts int) (delivery testkit.JSON) {
	t.Helper()
	require.Eventually(t, func() bool {
		delivery = webhookLog(s, "news").At("/deliveries/nodes/0")
		return len(delivery.List("/attempts")) >= attempts
	}, testkit.Patience, 5*time.Millisecond)
	return delivery
}

func passTime(s *testkit.Server, by time.Duration) {
	s.Clock.Advance(by)
	s.Webhooks.Wake()
}

func TestAReleaseIsAnnouncedToItsOwnChannelAndSigned(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first, endpoint := s.Publish(`{"notes": {"a": {}}}`), newRemote(t)
		secret := createWebhook(s, testkit.Vars{"url": endpoint.URL}).Text("/secret")
		createWebhook(s, testkit.Vars{"key": "trades", "url": endpoint.URL, "events": []string{"TRADE_SETTLED"}})
		s.PublishFolder("staging", testkit.Package(t, `{"notes": {"b": {}}}`))
		second := s.Publish(`{"notes": {"c": {}}}`)

		call := endpoint.next().reply(http.StatusNoContent, "")
		require.True(t, call.signedWith(secret))
		require.Equal(t, fmt.Sprint(s.Clock.Now().Unix()), call.Header.Get("webhook-timestamp"))
		require.Equal(t, call.Text("/id"), call.Header.Get("webhook-id"))
		require.Equal(t, []string{"release.created", "live", second, first},
			[]string{call.Text("/type"), call.Text("/data/channel"), call.Text("/data/revision"), call.Text("/data/previousRevision")})

		delivery := awaitAttempts(t, s, 1)
		require.Equal(t, "DELIVERED", delivery.Text("/status"))
		delivery.Is("/payload", call.body)
		require.Equal(t, 1, webhookLog(s, "news").Int("/deliveries/totalCount"))
		require.Zero(t, webhookLog(s, "trades").Int("/deliveries/totalCount"))

		newer := onWebhook(s.Admin, "webhookSecretRotate", "WebhookInput", "secret", nil).Text("/secret")
		pingWebhook(s)
		call = endpoint.next().reply(http.StatusOK, "")
		require.True(t, call.signedWith(newer) && call.signedWith(secret), "both secrets sign for a day")
		awaitAttempts(t, s, 1)
		passTime(s, 24*time.Hour)
		pingWebhook(s)
		call = endpoint.next().reply(http.StatusOK, "")
		require.True(t, call.signedWith(newer) && !call.signedWith(secret))
	}, allowLoopback)
}

func TestADeliveryBacksOffThenFailsAndCanBeReplayed(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"notes": {"a": {}}}`)
		endpoint := newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL})
		id := pingWebhook(s).Text("/delivery/id")
		eventID := endpoint.next().reply(http.StatusBadGateway, "down\x00\n").Text("/id")

		var lastWait time.Duration
		for attempts := 1; attempts < 10; attempts++ {
			due, err := time.Parse(time.RFC3339, awaitAttempts(t, s, attempts).Text("/nextAttemptAt"))
			require.NoError(t, err)
			require.Greater(t, due.Sub(s.Clock.Now()), lastWait)
			lastWait = due.Sub(s.Clock.Now())
			passTime(s, lastWait)
			require.Equal(t, eventID, endpoint.next().reply(http.StatusInternalServerError, "").Header.Get("webhook-id"))
		}
		failed := awaitAttempts(t, s, 10)
		require.Equal(t, "FAILED", failed.Text("/status"))
		require.Equal(t, `the endpoint answered 502 Bad Gateway: "down\x00"`, failed.Text("/attempts/0/failure"))

		s.Clock.Advance(time.Minute)
		require.Zero(t, replayFailures(s, testkit.Vars{"since": s.Clock.Now()}))
		require.Equal(t, 1, replayFailures(s, nil))
		endpoint.next().reply(http.StatusOK, "")
		require.Equal(t, "DELIVERED", awaitAttempts(t, s, 11).Text("/status"))

		s.Admin.Mutate(`mutation($id: ID!) { webhookDeliveryReplay(input: {delivery: $id}) { userErrors { code } } }`, testkit.Vars{"id": id})
		require.Equal(t, eventID, endpoint.next().reply(http.StatusGone, "").Text("/id"))
		awaitAttempts(t, s, 12)
		require.Equal(t, "false", webhookLog(s, "news").Text("/enabled"))
		require.Equal(t, "WEBHOOK_DISABLED", pingWebhook(s).Refusal())
	}, allowLoopback)
}

func TestAReplayIsSentAtOnceAlthoughTheDeliveryAndTheWebhookWait(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"notes": {"a": {}}}`)
		endpoint := newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL})
		id := pingWebhook(s).Text("/delivery/id")
		endpoint.next().reply(http.StatusInternalServerError, "")
		require.Equal(t, "PENDING", awaitAttempts(t, s, 1).Text("/status"))

		// The server's clock stands still, so no wait ends by itself.
		s.Admin.Mutate(`mutation($id: ID!) { webhookDeliveryReplay(input: {delivery: $id}) { userErrors { code } } }`, testkit.Vars{"id": id})
		endpoint.next().reply(http.StatusInternalServerError, "")
		awaitAttempts(t, s, 2)

		require.Equal(t, 1, replayFailures(s, nil))
		endpoint.next().reply(http.StatusOK, "")
		require.Equal(t, "DELIVERED", awaitAttempts(t, s, 3).Text("/status"))
		require.Zero(t, replayFailures(s, nil), "what was delivered is not sent again")
	}, allowLoopback)
}

func TestTheBacklogIsCountedUntilItExpires(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"notes": {"a": {}}}`)
		endpoint := newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL})
		waiting := func() int {
			count, err := db.Query(t.Context(), s.Database, func(tx *db.Session) (int, error) { return tx.Deliveries().CountWaiting() })
			require.NoError(t, err)
			return count
		}
		pingWebhook(s)
		endpoint.next().reply(http.StatusBadGateway, "")
		awaitAttempts(t, s, 1)
		require.NoError(t, webhooks.Expiry.Sweep(t.Context(), s.Database, s.Clock.Now().Add(29*24*time.Hour)))
		require.Equal(t, 1, waiting())

		onWebhook(s.Admin, "webhookUpdate", "WebhookUpdateInput", "", testkit.Vars{"enabled": false})
		require.Zero(t, waiting(), "nothing is owed to a disabled webhook")
		require.NoError(t, webhooks.Expiry.Sweep(t.Context(), s.Database, s.Clock.Now().Add(31*24*time.Hour)))
		require.Zero(t, webhookLog(s, "news").Int("/deliveries/totalCount"))
	}, allowLoopback)
}

func TestDiscordsRetryAfterIsHonoured(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"notes": {"a": {}}}`)
		endpoint := newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL + "/hook?thread_id=7", "format": "DISCORD"})
		pingWebhook(s)
		limited := endpoint.next().reply(http.StatusTooManyRequests, `{"message": "slow down", "retry_after": 64.57, "global": false}`)
		require.Equal(t, "thread_id=7&wait=true", limited.URL.RawQuery)
		awaitAttempts(t, s, 1)
		resumes := s.Clock.Now().Add(64570 * time.Millisecond)
		require.Equal(t, resumes.Format(time.RFC3339Nano), webhookLog(s, "news").Text("/pausedUntil"))

		// A newer event waits too, and keeps its place behind the first.
		s.Publish(`{"shop-notifications": {"a": {"release": "New on {channel}"}}}`)
		passTime(s, 65*time.Second)
		again := endpoint.next().reply(http.StatusOK, "{}")
		require.Equal(t, limited.body, again.body)
		require.Equal(t, fmt.Sprint(s.Clock.Now().Unix()), again.Header.Get("webhook-timestamp"))
		endpoint.next().reply(http.StatusOK, "{}").Is("", `{"content": "New on live", "allowed_mentions": {"parse": []}}`)
	}, allowLoopback)
}

func TestAnEventOutlivesARestartInMidCall(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"notes": {"a": {}}}`)
		endpoint := newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL})
		pingWebhook(s)
		unanswered := endpoint.next()
		s.Restart()
		require.Equal(t, unanswered.body, endpoint.next().reply(http.StatusOK, "").body)
		awaitAttempts(t, s, 1).Is("/attempts", `[{"httpStatus": 200, "failure": null}]`)
	}, allowLoopback)
}

func TestTwoServersSendEachEventOnceAndTakeOverALapsedLease(t *testing.T) {
	t.Parallel()
	dbtest.EachShared(t, func(t *testing.T, database db.Config) {
		s := testkit.Start(t, database, allowLoopback)
		s.Publish(`{"notes": {"a": {}}}`)
		peer, endpoint := s.Peer(), newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL})
		for range 10 {
			pingWebhook(s)
			pingWebhook(peer)
		}
		seen := map[string]bool{}
		for range 20 {
			seen[endpoint.next().reply(http.StatusOK, "").Text("/id")] = true
		}
		require.Len(t, seen, 20)
		awaitAttempts(t, s, 1)

		pingWebhook(s)
		stuck := endpoint.next()
		passTime(s, time.Minute)
		require.Equal(t, stuck.body, endpoint.next().reply(http.StatusOK, "").body)
		require.Equal(t, "DELIVERED", awaitAttempts(t, s, 1).Text("/status"))
	})
}

func TestManagingWebhooks(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		// Nothing is released or tested once a webhook exists, so nothing is called.
		const url = "https://hooks.invalid/secret-token"
		require.Equal(t, "NOT_FOUND", createWebhook(s, testkit.Vars{"url": url}).Refusal())
		s.Publish(`{"notes": {"a": {}}}`)
		require.Contains(t, createWebhook(s, testkit.Vars{"url": newRemote(t).URL}).Text("/userErrors/0/message"), "--allow-private-addresses")
		createWebhook(s, testkit.Vars{"url": "ftp://hooks.invalid"}).Is("/userErrors/0/field", `["url"]`)
		createWebhook(s, testkit.Vars{"url": url, "key": "two words"}).Is("/userErrors/0/field", `["key"]`)
		id := testkit.Vars{"id": createWebhook(s, testkit.Vars{"url": url, "locale": "pt_br"}).Text("/webhook/id")}
		require.Equal(t, "KEY_TAKEN", createWebhook(s, testkit.Vars{"url": url}).Refusal())

		update := func(fields testkit.Vars) testkit.JSON {
			onWebhook(s.Admin, "webhookUpdate", "WebhookUpdateInput", "", fields)
			return s.Admin.Query(`query($id: ID!) { node(id: $id) { ... on Webhook { url locale enabled events } } }`, id)
		}
		update(testkit.Vars{"enabled": false, "events": []string{}}).Is("/node",
			`{"url": "`+url+`", "locale": "pt-BR", "enabled": false, "events": []}`)
		require.Equal(t, "null", update(testkit.Vars{"locale": nil}).Text("/node/locale"))
		require.Equal(t, url, update(testkit.Vars{"url": "nonsense"}).Text("/node/url"))

		const refetch = `query($id: ID!) { node(id: $id) { id } }`
		for _, outsider := range []testkit.Client{s.Anyone, s.As(model.RoleOperator), s.As(model.RoleAdmin, "other")} {
			outsider.Query(refetch, id).Is("/node", "null")
			require.NotEmpty(t, outsider.Do(`{ setting(key: "game") { webhooks { nodes { url } } } }`, nil).Code())
		}
		require.Equal(t, id["id"], onWebhook(s.Admin, "webhookDelete", "WebhookInput", "deletedId", nil).Text("/deletedId"))
		s.Admin.Query(refetch, id).Is("/node", "null")
		audit := s.Admin.Query(`{ auditLog { nodes { summary } } }`, nil).String()
		require.Contains(t, audit, "deleted webhook news, which calls hooks.invalid")
		require.NotContains(t, audit, "secret-token")
	})
}

func TestAShopPicksItsWebhookAndADeadOneHoldsUpNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		revision, named, dead := s.Publish(walletShops), newRemote(t), newRemote(t)
		createWebhook(s, testkit.Vars{"url": named.URL})
		createWebhook(s, testkit.Vars{"key": "dead", "url": dead.URL, "allShops": true})
		fund(s, "ada", "100")

		buy(s, "ada", testkit.Vars{"shop": "inn"}).Is("/trade/total", `"2.00"`)
		dead.next() // It never answers.
		order := testkit.Vars{"quantity": 3, "idempotencyKey": "once"}
		key := buy(s, "ada", order).Text("/trade/key")
		require.Equal(t, key, buy(s, "ada", order).Text("/trade/key"))
		require.Equal(t, "INSUFFICIENT_FUNDS", buy(s, "ada", testkit.Vars{"quantity": 50}).Refusal())

		call := named.next().reply(http.StatusOK, "")
		require.Equal(t, "trade.settled", call.Text("/type"))
		call.Is("/data", `{"setting": "game", "channel": "live", "trade": "`+key+`", "revision": "`+revision+`", "shop": "forge",
			"shopItem": "rope", "item": "rope", "player": "ada", "side": "BUY", "quantity": 3, "currency": "vault",
			"subtotal": "30.00", "discount": "0.00", "tax": "0.00", "total": "30.00"}`)
		require.Equal(t, 1, webhookLog(s, "news").Int("/deliveries/totalCount"), "a replay and a refusal announce nothing")
		require.Equal(t, 2, webhookLog(s, "dead").Int("/deliveries/totalCount"))

		reverse(s, key)
		call = named.next().reply(http.StatusOK, "")
		require.Equal(t, []string{"trade.reversed", key}, []string{call.Text("/type"), call.Text("/data/trade")})
	}, allowLoopback)
}

func TestAHostileNameReachesDiscordAsTextAndPingsNobody(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(walletShops)
		discord := newRemote(t)
		createWebhook(s, testkit.Vars{"url": discord.URL, "format": "DISCORD"})
		s.Admin.Mutate(
			`mutation { playerDisplayNameSet(input: {setting: "game", player: "ada", displayName: "<red>@everyone {price}"}) {
				userErrors { code } } }`, nil)
		fund(s, "ada", "100")

		buy(s, "ada", testkit.Vars{"quantity": 2})
		discord.next().reply(http.StatusOK, "{}").Is("", `{
			"content": "**<red>@everyone {price}** bought 2 × Rope at The Forge for 20.00 g", "allowed_mentions": {"parse": []}
		}`)
		onWebhook(s.Admin, "webhookUpdate", "WebhookUpdateInput", "", testkit.Vars{"locale": "pt-BR"})
		awaitAttempts(t, s, 1)
		buy(s, "ada", testkit.Vars{"item": "lamp"})
		require.Equal(t, "**<red>@everyone {price}** comprou 1 × lamp por 2 × Corda", discord.next().reply(http.StatusOK, "{}").Text("/content"))
	}, allowLoopback)
}

func TestAWebhookThatAsksIsToldOfATransactionAndItsReversal(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		revision, endpoint, discord := s.Publish(walletShops), newRemote(t), newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL, "events": []string{"TRANSACTION_APPLIED", "TRANSACTION_REVERSED"}})
		createWebhook(s, testkit.Vars{"key": "chat", "url": discord.URL, "format": "DISCORD", "events": []string{"TRANSACTION_APPLIED"}})
		createWebhook(s, testkit.Vars{"key": "older", "url": endpoint.URL, "allShops": true})
		key := s.Admin.Mutate(testkit.Operation(t, "transactions", "Transact"), testkit.Vars{
			"setting": "game", "source": "quest", "retryKey": "once", "steps": []testkit.Vars{{"player": "ada", "item": "rope", "quantity": 2}},
		}).Text("/transaction/key")

		call := endpoint.next().reply(http.StatusOK, "")
		require.Equal(t, "transaction.applied", call.Text("/type"))
		call.Is("/data", `{"setting": "game", "channel": "live", "transaction": "`+key+`", "source": "quest", "revision": "`+revision+`",
			"entries": [{"player": "ada", "kind": "ITEM", "asset": "rope", "change": "2", "balance": "2"}]}`)
		require.Regexp(t, `^Transaction \*\*quest\*\*: ada \\?\+2 rope$`, discord.next().reply(http.StatusOK, "").Text("/content"))

		succeed(t, s, "transaction", "reverse", key, "--reason", "mistake")
		call = endpoint.next().reply(http.StatusOK, "")
		require.Equal(t, []string{"transaction.reversed", "-2"}, []string{call.Text("/type"), call.Text("/data/entries/0/change")})
		require.Zero(t, webhookLog(s, "older").Int("/deliveries/totalCount"))
	}, allowLoopback)
}

func TestA404DisablesOnlyADiscordWebhook(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"notes": {"a": {}}}`)
		endpoint := newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL})
		pingWebhook(s)
		require.Equal(t, "Lorekeep", endpoint.next().reply(http.StatusNotFound, "").Header.Get("User-Agent"))
		require.Equal(t, "PENDING", awaitAttempts(t, s, 1).Text("/status"))

		onWebhook(s.Admin, "webhookUpdate", "WebhookUpdateInput", "", testkit.Vars{"format": "DISCORD"})
		passTime(s, time.Minute)
		call := endpoint.next().reply(http.StatusNotFound, `{"message": "Unknown Webhook", "code": 10015}`)
		require.Regexp(t, `^DiscordBot \(https://\S+, \S+\)$`, call.Header.Get("User-Agent"))
		require.Equal(t, "FAILED", awaitAttempts(t, s, 2).Text("/status"))
		require.Equal(t, "false", webhookLog(s, "news").Text("/enabled"))
		require.Contains(t, s.Admin.Query(`{ auditLog { nodes { summary } } }`, nil).String(), "404 Not Found, disabled")
	}, allowLoopback)
}

func TestDeliveriesDoNotWaitForAClockThatWasAhead(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const year = 365 * 24 * time.Hour
		s.Publish(`{"notes": {"a": {}}}`)
		endpoint := newRemote(t)
		createWebhook(s, testkit.Vars{"url": endpoint.URL})
		s.Clock.Advance(year)
		pingWebhook(s)
		retried := endpoint.next().reply(http.StatusBadGateway, "").Text("/id")
		awaitAttempts(t, s, 1)
		// This one is queued behind the pause that follows a failure.
		pingWebhook(s)
		queued := webhookLog(s, "news").Text("/deliveries/nodes/0/eventId")

		passTime(s, -year)
		first, second := endpoint.next().reply(http.StatusOK, ""), endpoint.next().reply(http.StatusOK, "")
		require.ElementsMatch(t, []string{retried, queued}, []string{first.Text("/id"), second.Text("/id")})
		awaitAttempts(t, s, 1)

		// The clock steps back in the middle of a call.
		s.Clock.Advance(year)
		pingWebhook(s)
		unanswered := endpoint.next()
		s.Clock.Advance(-year)
		unanswered.reply(http.StatusTooManyRequests, "")
		awaitAttempts(t, s, 1)
		passTime(s, time.Minute)
		require.Equal(t, unanswered.body, endpoint.next().reply(http.StatusOK, "").body)
	}, allowLoopback)
}
