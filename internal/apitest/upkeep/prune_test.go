package upkeep

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

const day = 24 * time.Hour

func prune(t *testing.T, s *testkit.Server, flags ...string) testkit.JSON {
	return testkit.ParseJSON(t, succeeds(t, s.Run(append([]string{"prune", "--json"}, flags...)...)))
}

func TestPruningKeepsWhatIsNeeded(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		edition := 0
		next := func() string {
			edition++
			s.Clock.Advance(time.Minute)
			return s.Publish(game(edition))
		}
		unused := next()
		next()
		change(s, "walletGrant", "", as("bob", "grant", testkit.Vars{"currency": "points", "amount": "50"}))
		change(s, "shopBuy", "", as("bob", "buy", testkit.Vars{"shop": "store", "item": "rope", "quantity": 1}))
		next()
		change(s, "runStart", "", as("bob", "run", testkit.Vars{}))
		next()
		change(s, "currencyEndpointSet", "", testkit.Vars{"setting": "game", "url": newRemote(t)})
		require.Equal(t, "TRADE_PENDING",
			try(s, "shopBuy", as("bob", "forge", testkit.Vars{"shop": "forge", "item": "rope", "quantity": 1})).Refusal())
		change(s, "revisionRelease", "", testkit.Vars{"setting": "game", "channel": "staging", "revision": next()})
		change(s, "releaseSchedule", "", testkit.Vars{"setting": "game", "channel": "staging", "revision": next(), "at": "2031-01-01T00:00:00Z"})
		twoBack, oneBack := next(), next()
		next()
		withdrawn := next()
		s.Clock.Advance(20 * day)
		change(s, "releaseRollback", "", testkit.Vars{"setting": "game"})
		s.Clock.Advance(20 * day)

		pruned := func(flags ...string) []string { return prune(t, s, flags...).Texts("/revisions", "/hash") }
		require.Empty(t, pruned())
		require.Equal(t, []string{unused}, pruned("--keep-rollbacks", "2", "--dry-run"))
		require.Equal(t, []string{unused, twoBack, withdrawn}, pruned("--keep-rollbacks", "1", "--older-than-days", "19", "--dry-run"))
		require.Equal(t, 10, s.Scalar("SELECT count(*) FROM revisions"))
		require.Equal(t, []string{unused, twoBack, withdrawn}, pruned("--keep-rollbacks", "1", "--older-than-days", "19"))
		require.Equal(t, 7, s.Scalar("SELECT count(*) FROM revisions"))

		require.Equal(t, oneBack,
			change(s, "releaseRollback", "release { revision { hash } }", testkit.Vars{"setting": "game"}).Text("/release/revision/hash"))
		require.Equal(t, "NOT_FOUND", try(s, "revisionRelease", testkit.Vars{"setting": "game", "revision": unused}).Refusal())
		require.Equal(t, unused, s.Publish(game(1)), "it can be published again")
		fails(t, s.Run("prune", "--setting", "gone"), 1, "NOT_FOUND")
		require.Equal(t, "INVALID_INPUT", try(s, "storagePrune", testkit.Vars{"olderThanDays": -1}).Refusal())
	}, allowLoopback)
}

func TestEveryServerForgetsAPrunedRevision(t *testing.T) {
	t.Parallel()
	dbtest.EachShared(t, func(t *testing.T, database db.Config) {
		s := testkit.Start(t, database)
		old := s.Publish(game(1))
		s.Publish(game(2))
		peer := s.Peer()
		knows := func(server *testkit.Server) bool {
			return server.Anyone.Query(`query($hash: String) { setting(key: "game") { revision(hash: $hash) { kinds { key } } } }`,
				testkit.Vars{"hash": old}).At("/setting/revision").String() != "null"
		}
		require.True(t, knows(s) && knows(peer))
		s.Clock.Advance(time.Second)
		prune(t, s, "--older-than-days", "0", "--keep-rollbacks", "0")
		require.False(t, knows(s))
		require.Eventually(t, func() bool { return !knows(peer) }, testkit.Patience, 5*time.Millisecond)
	})
}

func TestPruningDeletesOnlyOldDeliveriesThatSucceeded(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(game(1))
		remote := newRemote(t)
		send := func(key string) {
			change(s, "webhookTest", "", testkit.Vars{"setting": "game", "key": key})
			awaitWebhooks(t, s)
		}
		for _, key := range []string{"up", "down"} {
			change(s, "webhookCreate", "", testkit.Vars{"setting": "game", "key": key, "url": remote + "/" + key})
			send(key)
		}
		s.Clock.Advance(2 * day)
		send("up")
		prune(t, s, "--older-than-days", "1", "--dry-run").Is("/deliveryCount", "1")
		prune(t, s, "--older-than-days", "1").Is("/deliveryCount", "1")
		require.Equal(t, 2, s.Scalar("SELECT count(DISTINCT webhook_id) FROM webhook_deliveries"))
		require.Equal(t, 2, s.Scalar("SELECT count(*) FROM webhook_deliveries"))
	}, allowLoopback)
}
