package operations_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func pollEvery(interval time.Duration) testkit.Option {
	return func(c *app.Config) { c.PollInterval = interval }
}

func TestChangesReachAnotherServer(t *testing.T) {
	t.Parallel()
	quickly := pollEvery(50 * time.Millisecond)
	for name, options := range map[string]func(*testing.T) []testkit.Option{
		"by notification alone": func(*testing.T) []testkit.Option { return []testkit.Option{pollEvery(time.Hour)} },
		"with notifications lost": func(t *testing.T) []testkit.Option {
			return []testkit.Option{quickly, (&proxy{deaf: true}).before(t)}
		},
		"set up for a pooler": func(*testing.T) []testkit.Option {
			return []testkit.Option{quickly, func(c *app.Config) { c.Database.Pooler = true }}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := testkit.Start(t, dbtest.Postgres(t))
			followsChanges(t, first, first.Peer(options(t)...))
		})
	}
}

func followsChanges(t *testing.T, first, second *testkit.Server) {
	// A server begins to listen in the background, so the first release may come too early to be heard.
	edition := 0
	eventually(t, "a release arrives", func() bool {
		arrived := second.Anyone.Query(hashQuery, nil).Text("/setting") != "null"
		edition++
		if !arrived {
			first.Publish(game(edition))
		}
		return arrived
	})
	hash := first.Publish(game(0))
	for releases := second.Anyone.Subscribe(releaseEvents, nil); releases.Next().Text("/released/revision/hash") != hash; {
		continue
	}
	require.Equal(t, hash, second.Anyone.Query(hashQuery, nil).Text("/setting/revision/hash"))

	// A new credential works elsewhere at once.
	buyer, reader := customer(first, "ida"), first.As(model.RoleReader)
	stock := second.With(reader.Credential).Subscribe(stockEvents, nil)
	buyer.Mutate(buyMutation, vars{"key": "a"})
	for stock.Next().Int("/stockChanged/stock") != 9 {
		continue
	}

	menu := second.With(buyer.Credential).Subscribe(`subscription { menuChanged(setting: "game") { menu { __typename } } }`, nil)
	menu.Next().Is("/menuChanged/menu", "null")
	buyer.Mutate(`mutation { menuOpen(input: {setting: "game", shop: "store"}) { userErrors { code message } } }`, nil)
	require.NotEqual(t, "null", menu.Next().Text("/menuChanged/menu"))

	for _, wolf := range []string{"Lobo", "Loba"} {
		importRuleset(t, first, wolf)
		eventually(t, "a translation arrives", func() bool { return strings.Contains(second.Anyone.Query(rulesetQuery, nil).String(), wolf) })
	}

	k := connect(t, second.URL+"/graphql", reader.Credential)
	revoke(first, reader)
	k.closes(4403, "revoked")
	require.Equal(t, "UNAUTHENTICATED", second.With(reader.Credential).Do(hashQuery, nil).Code())
}

func TestServersThatStartTogetherShareOneSchemaAndOneAdminKey(t *testing.T) {
	t.Parallel()
	database := dbtest.Postgres(t)
	servers := make([]*testkit.Server, 3)
	var starting sync.WaitGroup
	for i := range servers {
		starting.Go(func() { servers[i] = testkit.Start(t, database) })
	}
	starting.Wait()
	require.NotContains(t, servers, (*testkit.Server)(nil))
	require.Equal(t, 1, servers[0].Scalar("SELECT count(*) FROM api_keys"))
	servers[1].Publish(game(1))
	servers[2].With(servers[1].Player("ida").Credential).Query(hashQuery, nil)
}

func TestAnOutageLeavesContentServedAndEndsUnaided(t *testing.T) {
	t.Parallel()
	for name, outage := range map[string]proxyMode{"refusing": refusing, "hanging": hanging} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			direct, link := testkit.Start(t, dbtest.Postgres(t)), &proxy{}
			direct.Publish(game(1))
			importRuleset(t, direct, "Lobo")
			reader, buyer := direct.As(model.RoleReader).Credential, customer(direct, "ida").Credential
			var log record
			// This server has answered nothing when the outage begins.
			s := direct.Peer(link.before(t), pollEvery(50*time.Millisecond), func(c *app.Config) {
				c.DatabaseTimeout, c.Log = 3*time.Second, slog.New(slog.NewTextHandler(&log, nil))
			})
			releases := s.Anyone.Subscribe(releaseEvents, nil)
			releases.Next()
			link.set(outage)

			refused := s.With(buyer).Do(buyMutation, vars{"key": "a"})
			require.Equal(t, "UNAVAILABLE", refused.Code(), refused.Body)
			require.Equal(t, "1", refused.Header.Get("Retry-After"))
			require.Equal(t, "UNAVAILABLE", s.Admin.Do(`{ auditLog { totalCount } }`, nil).Code())
			ready := get(s.Anyone, "/readyz")
			require.Equal(t, "503 the database is unavailable\n", fmt.Sprint(ready.Status, " ", ready.Body))
			require.Equal(t, http.StatusOK, get(s.Anyone, "/healthz").Status)
			awaitMetric(t, s, "lorekeep_database_up 0")
			awaitMetric(t, s, "lorekeep_trades_pending NaN")
			servesContent(t, s.Anyone)
			s.Clock.Advance(4 * time.Minute)
			servesContent(t, s.With(reader))
			require.Equal(t, "UNAVAILABLE", s.With("lk_made_elsewhere").Do(hashQuery, nil).Code())

			k := connect(t, s.URL+"/graphql", reader)
			s.Clock.Advance(2 * time.Minute)
			require.Equal(t, http.StatusServiceUnavailable, s.With(reader).Do(hashQuery, nil).Status)
			k.closes(1013, "cannot be checked")
			servesContent(t, s.Anyone)

			missed := direct.Publish(game(2))
			link.set(passing)
			require.Equal(t, missed, releases.Next().Text("/released/revision/hash"))
			eventually(t, "it is ready", func() bool { return get(s.Anyone, "/readyz").Status == http.StatusOK })
			eventually(t, "it trades", func() bool { return s.With(buyer).Do(buyMutation, vars{"key": "a"}).Code() == "" })
			require.Equal(t, 1, direct.Scalar("SELECT count(*) FROM trades"))
			require.Regexp(t, `(?s)serving content from memory.*the database is back`, log.String())
		})
	}
}

func servesContent(t *testing.T, client testkit.Client) {
	t.Helper()
	client.Query(`{ setting(key: "game") { revision { definitions(kind: "items") { nodes { name } } } } }`, nil).
		Is("/setting/revision/definitions/nodes/0/name", `"Lamp 1"`)
	client.Query(rulesetQuery, nil).Is("/ruleset/view/translate/0/text", `"Lobo"`)
	client.At("/content/game/graphql").Query(`{ __typename }`, nil)
	require.Contains(t, get(client, "/api/v1/content/items/lamp?configName=game").Body, "Lamp 1")
}
