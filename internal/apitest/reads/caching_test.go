package reads

import (
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const (
	cachingName = `query($channel: String) { setting(key: "game", channel: $channel) {
		revision { definition(kind: "cards", key: "a") { name } } } }`
	cachingTyped   = "/content/game/graphql"
	cachingForever = "max-age=31536000, immutable"
)

func cachingCard(name string) string { return `{"cards": {"a": {"name": "` + name + `"}}}` }

func cachingServer(t *testing.T, options ...testkit.Option) *testkit.Server {
	t.Parallel()
	return testkit.Start(t, dbtest.SQLite(t), options...)
}

func isHit(response testkit.Response) bool { return response.Header.Get("Cache-Status") != "" }

// cached asks twice, and requires that the second answer is the first, from the cache.
func cached(t *testing.T, client testkit.Client, query string, vars testkit.Vars) testkit.JSON {
	t.Helper()
	first, second := client.Do(query, vars), client.Do(query, vars)
	require.True(t, isHit(second), "not from the cache: %s", second.Body)
	require.Equal(t, first.Body, second.Body)
	return second.Data()
}

func cachingGet(client testkit.Client, route, query string) testkit.Response {
	if !strings.Contains(route, "?") {
		route += "?"
	}
	return client.At(route+"&query="+url.QueryEscape(query)).Send(http.MethodGet, nil)
}

func TestTheCacheKeepsToWhatEachCallerMayRead(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(cachingCard("Live"))
		s.PublishFolder("staging", testkit.Package(t, cachingCard("Secret")))
		tester := s.PlayerIn(model.World{Setting: testkit.Setting, Channel: "staging"}, "tess")
		// Those who see most go first, so that there is something to leak.
		for _, c := range []struct {
			who                string
			client             testkit.Client
			byDefault, staging string
		}{
			{"an admin", s.Admin, "Live", "Secret"},
			{"a key for the setting", s.As(model.RoleReader, testkit.Setting), "Live", "Secret"},
			{"a player on staging", tester, "Secret", "Secret"},
			{"a key for another setting", s.As(model.RoleOperator, "other"), "Live", ""},
			{"a player on live", s.Player("ann"), "Live", ""},
			{"anyone", s.Anyone, "Live", ""},
		} {
			name := func(vars testkit.Vars) string {
				return cached(t, c.client, cachingName, vars).Value.At("/setting/revision/definition/name").Str()
			}
			require.Equal(t, c.byDefault, name(nil), c.who)
			require.Equal(t, c.staging, name(testkit.Vars{"channel": "staging"}), c.who)

			const typed = `{ cards { nodes { name } } }`
			require.Equal(t, c.byDefault, cached(t, c.client.At(cachingTyped), typed, nil).Text("/cards/nodes/0/name"), c.who)
			staged := c.client.At(cachingTyped+"?channel=staging").Do(typed, nil)
			require.Equal(t, c.staging, staged.Value.At("/data/cards/nodes/0/name").Str(), c.who)
		}
	})
}

func TestOnlyContentIsCached(t *testing.T) {
	s := cachingServer(t)
	s.Publish(cachingCard("Live"))
	never := func(client testkit.Client, query string) testkit.Response {
		cachingGet(client, "/graphql", query)
		again := cachingGet(client, "/graphql", query)
		require.False(t, isHit(again), query)
		require.Equal(t, "private, no-store", again.Header.Get("Cache-Control"), query)
		require.Empty(t, again.Header.Get("ETag"), query)
		return again
	}
	for _, player := range []string{"ann", "bob"} {
		mixed := never(s.Player(player), `{ setting(key: "game") { displayName ...Mine } } fragment Mine on Setting { player { key } }`)
		require.Equal(t, player, mixed.Data().Text("/setting/player/key"))
	}
	const forKeys = `{ setting(key: "game") { release { actor } } }`
	never(s.Admin, forKeys).Data()
	require.Equal(t, "FORBIDDEN", never(s.Player("ann"), forKeys).Code())
	never(s.Anyone, `{ setting(key: "game") { key shops { totalCount } } }`).Data()
	never(s.Anyone, `{ server { time } }`).Data()
	require.Equal(t, "BAD_USER_INPUT", never(s.Anyone, `{ settings(after: "nonsense") { totalCount } }`).Code())
}

func TestARevokedKeyOrExpiredTokenGetsNothingFromTheCache(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(cachingCard("Live"))
		created := s.Admin.Mutate(`mutation { apiKeyCreate(input: {name: "k", role: READER}) { secret apiKey { prefix } userErrors { code } } }`,
			nil)
		clients := []testkit.Client{s.With(created.Text("/secret")), s.Player("ann")}
		for _, client := range clients {
			cached(t, client, cachingName, nil)
			cachingGet(client, "/graphql", cachingName).Data()
		}
		s.Admin.Mutate(`mutation($prefix: String!) { apiKeyRevoke(input: {prefix: $prefix}) { userErrors { code } } }`,
			testkit.Vars{"prefix": created.Text("/apiKey/prefix")})
		s.Clock.Set(s.Clock.Now().AddDate(0, 0, 2))
		for _, client := range clients {
			for _, refused := range []testkit.Response{client.Do(cachingName, nil),
				cachingGet(client.WithHeader("If-None-Match", "*"), "/graphql", cachingName)} {
				require.Equal(t, http.StatusUnauthorized, refused.Status)
				require.NotContains(t, refused.Body, "Live")
			}
		}
	})
}

func TestTheCacheFollowsReleases(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		for _, name := range []string{"One", "Two", "One"} {
			s.Publish(cachingCard(name))
			require.Equal(t, name, cached(t, s.Anyone, cachingName, nil).Text("/setting/revision/definition/name"))
			require.Equal(t, name, cached(t, s.Anyone.At(cachingTyped), `{ cards { nodes { name } } }`, nil).Text("/cards/nodes/0/name"))
		}
	})
}

func TestTheCacheKeepsLanguagesLayersAndCorrectionsApart(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.ImportRuleset(rulesettest.Fen(t, "/layers", testkit.FenLayers), testkit.FenSwedish)
		const query = `query($layers: [String!], $locale: Locale) { ruleset(key: "fen") { view(layers: $layers, locale: $locale) {
			entry(reference: "spells/blast") { label isHidden } } } }`
		reads := func(client testkit.Client, vars testkit.Vars, label string, hidden bool) {
			t.Helper()
			cached(t, client, query, vars).Is("/ruleset/view/entry", fmt.Sprintf(`{"label": %q, "isHidden": %t}`, label, hidden))
		}
		swede := s.Anyone.WithHeader("Accept-Language", "sv")
		reads(s.Anyone, nil, "Blast", false)
		reads(swede, nil, "Zenit", false)
		reads(swede, testkit.Vars{"locale": "en"}, "Blast", false)
		reads(swede, testkit.Vars{"layers": []string{"lean"}}, "Zenit", true)
		s.ImportRuleset(rulesettest.Fen(t, "/layers", testkit.FenLayers), rulesettest.Translation("sv", "Blast", "Smäll"))
		reads(swede, nil, "Smäll", false)
		reads(s.Anyone, nil, "Blast", false)
	})
}

func TestETagsAndWhoMayKeepAnAnswer(t *testing.T) {
	s := cachingServer(t)
	s.Publish(cachingCard("One"))
	first := cachingGet(s.Anyone, "/graphql", cachingName)
	require.Equal(t, "public, no-cache", first.Header.Get("Cache-Control"))
	require.Contains(t, first.Header.Values("Vary"), "Accept, Accept-Encoding, Accept-Language, Authorization")
	require.Equal(t, "private, no-cache", cachingGet(s.Admin, "/graphql", cachingName).Header.Get("Cache-Control"))
	require.Equal(t, "private, no-store", s.Anyone.Do(cachingName, nil).Header.Get("Cache-Control"))

	holder := s.Anyone.WithHeader("If-None-Match", `"other", `+first.Header.Get("ETag"))
	require.Equal(t, http.StatusNotModified, cachingGet(holder, "/graphql", cachingName).Status)

	s.Restart(func(c *app.Config) { c.Server.Limits.ResponseCache = 0 })
	for range 2 {
		unchanged := cachingGet(holder, "/graphql", cachingName)
		require.Equal(t, http.StatusNotModified, unchanged.Status, "the tag is the same on another server, and without the cache")
		require.False(t, isHit(unchanged))
	}
	s.Publish(cachingCard("Two"))
	require.Contains(t, cachingGet(holder, "/graphql", cachingName).Body, "Two")
}

func TestOnlyAPinnedRevisionIsImmutable(t *testing.T) {
	s := cachingServer(t)
	hash := s.Publish(cachingCard("One"))
	fill := strings.NewReplacer("PINNED", `revision(hash: "`+hash+`")`, "UNKNOWN", `"`+strings.Repeat("0", 64)+`"`)
	for query, want := range map[string]string{
		`{ __typename setting(key: "game") { key PINNED { definitions { nodes { body } } } } }`: cachingForever,
		`{ setting(key: "game") { revision { hash } } }`:                                        "no-cache",
		`{ setting(key: "game") { revision(hash: null) { hash } } }`:                            "no-cache",
		`{ setting(key: "game") { revision(hash: UNKNOWN) { hash } } }`:                         "no-cache",
		`{ setting(key: "later") { PINNED { hash } } }`:                                         "no-cache",
		`{ setting(key: "game") { displayName PINNED { hash } } }`:                              "no-cache",
		`{ setting(key: "game") { now: revision { hash } PINNED { hash } } }`:                   "no-cache",
		`{ setting(key: "game") { PINNED { sourceLocale } } }`:                                  cachingForever,
		`{ setting(key: "game") { PINNED { translationCoverages { locale } } } }`:               "no-cache",
		`{ setting(key: "game") { PINNED { diff(from: UNKNOWN) { __typename } } } }`:            "no-cache",
		`{ setting(key: "game") { PINNED { hash } } rulesets { totalCount } }`:                  "no-cache",
		`{ setting(key: "game") { PINNED { hash } } __schema { description } }`:                 "no-cache",
	} {
		for range 2 {
			require.Equal(t, "public, "+want, cachingGet(s.Anyone, "/graphql", fill.Replace(query)).Header.Get("Cache-Control"), query)
		}
	}
	const typed = `{ cards { totalCount } }`
	require.Equal(t, "public, no-cache", cachingGet(s.Anyone, cachingTyped, typed).Header.Get("Cache-Control"))
	require.Equal(t, "public, "+cachingForever, cachingGet(s.Anyone, cachingTyped+"?revision="+hash, typed).Header.Get("Cache-Control"))
	require.Equal(t, "private, "+cachingForever, cachingGet(s.Admin, cachingTyped+"?revision="+hash, typed).Header.Get("Cache-Control"))
}

func TestAPersistedQueryOverGETIsCachedAndCompressed(t *testing.T) {
	s := cachingServer(t)
	s.Publish(cachingCard(strings.Repeat("long ", 500)))
	extensions := fmt.Sprintf(`{"persistedQuery": {"version": 1, "sha256Hash": "%x"}}`, sha256.Sum256([]byte(cachingName)))
	route := "/graphql?extensions=" + url.QueryEscape(extensions)
	get := func(encodings string) testkit.Response {
		return s.Anyone.At(route).WithHeader("Accept-Encoding", encodings).Send(http.MethodGet, nil)
	}
	unknown := get("identity")
	require.Equal(t, "PERSISTED_QUERY_NOT_FOUND", unknown.Code())
	require.Equal(t, "private, no-store", unknown.Header.Get("Cache-Control"))
	want := cachingGet(s.Anyone, route, cachingName).Body
	require.False(t, isHit(cachingGet(s.Anyone, route, cachingName)), "registering must reach the store of queries")

	require.Equal(t, want, get("identity").Body)
	require.Equal(t, want, get("br, gzip;q=0").Body)
	packed := get("br, GZIP; q=0.5")
	require.True(t, isHit(packed))
	require.Equal(t, "gzip", packed.Header.Get("Content-Encoding"))
	reader, err := gzip.NewReader(strings.NewReader(packed.Body))
	require.NoError(t, err)
	unpacked, err := io.ReadAll(reader)
	require.NoError(t, err)
	require.Equal(t, want, string(unpacked))
}

func TestACachedAnswerIsNotSentInAnotherForm(t *testing.T) {
	s := cachingServer(t, func(c *app.Config) { c.Server.Limits.ResponseCache = 8 << 10 })
	s.Publish(cachingCard("One"))
	cached(t, s.Anyone, cachingName, nil)
	require.Contains(t, s.Anyone.Subscribe(cachingName, nil).Next().String(), "One")
	modern := s.Anyone.WithHeader("Accept", "application/graphql-response+json").Do(cachingName, nil)
	require.Contains(t, modern.Header.Get("Content-Type"), "graphql-response")
	require.Equal(t, http.StatusUnsupportedMediaType, s.Anyone.WithHeader("Content-Type", "text/plain").Do(cachingName, nil).Status)

	s.Publish(cachingCard(strings.Repeat("long ", 500)))
	for range 2 {
		large := s.Anyone.Do(cachingName, nil)
		require.Contains(t, large.Body, "long")
		require.False(t, isHit(large), "it would take over a quarter of the cache")
	}
}

func TestConcurrentAnswersDoNotShareMemory(t *testing.T) {
	s := cachingServer(t)
	s.Publish(cachingCard(strings.Repeat("long ", 2000)))
	var readers sync.WaitGroup
	for reader := range 8 {
		readers.Go(func() {
			// The second round reads what the first left in the cache.
			for i := range 20 {
				alias := fmt.Sprintf("r%d_%d", reader, i%10)
				got := s.Anyone.At(cachingTyped).Do(`{ cards { nodes { `+alias+`: name } } }`, nil).Body
				assert.Equal(t, `{"data":{"cards":{"nodes":[{"`+alias+`":"`+strings.Repeat("long ", 2000)+`"}]}}}`, got)
			}
		})
	}
	readers.Wait()
}
