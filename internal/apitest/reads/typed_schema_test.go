package reads

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const (
	typedRoute  = "/content/" + testkit.Setting + "/graphql"
	typedSpells = `{"spells": {"bolt": {"name": "Bolt", "level": 1, "seed": 123456789012345678901234567890}},
		"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Bolt": "Éclair"}}}}`
	typedRenamed = `{"spells": {"bolt": {"name": "Bolt", "tier": 1, "seed": 123456789012345678901234567890}},
		"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Bolt": "Éclair"}}}}`
)

func TestPinnedRevisionKeepsItsTypedSchema(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const old = `{ _revision spell(key: "bolt") { level } }`
		first := s.Publish(typedSpells)
		require.Equal(t, first, s.Anyone.At(typedRoute).Query(old, nil).Text("/_revision"))

		s.Publish(typedRenamed)
		require.Equal(t, "GRAPHQL_VALIDATION_FAILED", s.Anyone.At(typedRoute).Do(old, nil).Code())
		s.Anyone.At(typedRoute).Query(`{ spell(key: "bolt") { tier } }`, nil).Is("/spell/tier", "1")

		s.Restart()
		s.Anyone.At(typedRoute+"?revision="+first).Query(old, nil).Is("/spell/level", "1")
	})
}

func TestTypedSchemaHidesWhatTheCallerMayNotRead(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const query = `{ _revision }`
		live := s.Publish(typedSpells)
		staged := s.PublishFolder("staging", testkit.Package(t, typedRenamed))
		tester := s.PlayerIn(model.World{Setting: testkit.Setting, Channel: "staging"}, "ada")

		for _, address := range []string{typedRoute + "?channel=staging", typedRoute + "?revision=" + staged} {
			for _, reader := range []testkit.Client{s.As(model.RoleReader), tester} {
				require.Equal(t, staged, reader.At(address).Query(query, nil).Text("/_revision"))
			}
			for _, stranger := range []testkit.Client{s.Anyone, s.Player("bo"), s.As(model.RoleReader, "other")} {
				answer := stranger.At(address).Do(query, nil)
				require.Equal(t, http.StatusNotFound, answer.Status)
				require.Nil(t, answer.Value.Get("data"))
			}
		}
		require.Equal(t, staged, tester.At(typedRoute).Query(query, nil).Text("/_revision"), "a token brings its channel")
		require.Equal(t, live, tester.At(typedRoute+"?channel=live").Query(query, nil).Text("/_revision"))
		for _, address := range []string{"/content/other/graphql?revision=" + live, "/content/a%00/graphql?revision=a", typedRoute + "?revision=",
			typedRoute + "?revision=%00"} {
			require.Equal(t, http.StatusNotFound, s.Admin.At(address).Do(query, nil).Status, address)
		}
		require.Equal(t, "UNAUTHENTICATED", s.With("wrong").At(typedRoute).Do(query, nil).Code())

		s.Restart(func(c *app.Config) { c.Access.Private = true })
		require.Equal(t, "UNAUTHENTICATED", s.Anyone.At(typedRoute).Do(query, nil).Code())
	})
}

func TestTypedSchemaSharesTransportsLimitsAndErrors(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(typedSpells)
		typed := s.Anyone.At(typedRoute)
		const names = `{ asked: spell(key: "bolt") { name } en: spell(key: "bolt", locale: "en") { name } }`
		typed.WithHeader("Accept-Language", "fr-CA, en;q=0.5").Query(names, nil).Is("", `{"asked": {"name": "Éclair"}, "en": {"name": "Bolt"}}`)
		s.Anyone.At(typedRoute+"?query="+url.QueryEscape(names)).Send(http.MethodGet, nil).Data().Is("/asked/name", `"Bolt"`)
		typed.Subscribe(names, nil).Next().Is("/asked/name", `"Bolt"`)
		typed.Query(`{ spells(where: {seed: {eq: "123456789012345678901234567890"}}) { nodes { seed } } }`, nil).
			Is("/spells/nodes/0/seed", `"123456789012345678901234567890"`)

		var sorts []string
		for i := range 30 {
			sorts = append(sorts, fmt.Sprintf(`a%d: spells(orderBy: {name: ASC}) { totalCount }`, i))
		}
		for query, want := range map[string]string{
			`{ spells(first: 501) { totalCount } }`:                       "LIMIT_EXCEEDED --max-page-size",
			`{ spells(first: 500) { nodes { name level seed _key } } }`:   "LIMIT_EXCEEDED --max-query-cost",
			`{ ` + strings.Join(sorts, " ") + ` }`:                        "LIMIT_EXCEEDED --max-query-work",
			`{ __schema { directives { description locations } } }`:       "LIMIT_EXCEEDED --max-response-bytes",
			`{ spells(after: "x") { totalCount } }`:                       "BAD_USER_INPUT cursor",
			`{ spells(where: {level: {eq: 2147483648}}) { totalCount } }`: "2147483648",
			`mutation { spells { totalCount } }`:                          "GRAPHQL_VALIDATION_FAILED mutation",
		} {
			answer := typed.Do(query, nil)
			require.NotEqual(t, "INTERNAL", answer.Code(), query)
			for part := range strings.FieldsSeq(want) {
				require.Contains(t, answer.Code()+answer.Message(), part, query)
			}
		}
	}, func(c *app.Config) {
		c.Server.Limits.QueryCost, c.Server.Limits.QueryWork, c.Server.Limits.ResponseBytes = 2000, 5000, 700
	})
}

func typedFolder(t *testing.T, definitions string) string {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, testkit.Package(t, definitions)))
	return folder
}

func TestBreakingChangesAreReportedAndRefused(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		renamed := typedFolder(t, typedRenamed)
		require.Zero(t, s.Run("publish", typedFolder(t, typedSpells), "--fail-on-breaking").Status, "a first release breaks nothing")
		require.Zero(t, s.Run("publish", typedFolder(t, strings.Replace(typedSpells, `"level"`, `"added": 1, "level"`, 1)),
			"--fail-on-breaking").Status)
		live := s.Anyone.At(typedRoute).Query(`{ _revision }`, nil).Text("/_revision")
		require.Zero(t, s.Run("publish", renamed, "--channel", "staging").Status)

		for _, command := range [][]string{{"diff", renamed}, {"diff", "live", "staging"}, {"publish", renamed, "--dry-run"}} {
			told, failed := s.Run(command...), s.Run(append(command, "--fail-on-breaking")...)
			require.Contains(t, told.Stdout, "! breaking: Spell.level was removed")
			require.Equal(t, []int{0, 1}, []int{told.Status, failed.Status})
			require.Equal(t, told.Stdout, failed.Stdout)
		}
		testkit.ParseJSON(t, s.Run("diff", renamed, "--json").Stdout).
			Is("/breakingChanges/1", `{"code": "FIELD_REMOVED", "coordinate": "Spell.level", "message": "Spell.level was removed"}`)

		tomorrow := s.Clock.Now().Add(24 * time.Hour).Format(time.RFC3339)
		for _, command := range [][]string{{"publish", renamed}, {"release", "staging"}, {"release", "staging", "--at", tomorrow}, {"rollback"}} {
			refused := s.Run(append(command, "--fail-on-breaking")...)
			require.Equal(t, 1, refused.Status, command)
			require.Regexp(t, `BREAKING_CHANGE: .* Spell\.added was removed`, refused.Stderr)
		}
		require.Equal(t, live, s.Anyone.At(typedRoute).Query(`{ _revision }`, nil).Text("/_revision"))
		require.Zero(t, s.Run("publish", renamed).Status)
	})
}

func TestTypedSchemaCommand(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first := s.Publish(typedSpells)
		s.Publish(typedRenamed)
		offline := testkit.Run(t, "schema", "--setting", testkit.Setting, typedFolder(t, typedSpells))
		require.Contains(t, offline.Stdout, "level: Int!")
		require.Equal(t, offline, s.Run("schema", "--setting", testkit.Setting, "--revision", first[:8]))
		require.Contains(t, s.Run("schema", "--setting", testkit.Setting).Stdout, "tier: Int!")
		require.Contains(t, s.Run("schema", "--setting", "other").Stderr, `NOT_FOUND: there is no setting "other", only game`)
		require.Contains(t, s.Run("schema", "--channel", "live").Stdout, "tier: Int!")
		require.Equal(t, 2, s.Run("schema", "--revision", first, typedFolder(t, typedSpells)).Status)
		require.Contains(t, s.Run("schema", "--setting", testkit.Setting, "--revision", "000000").Stderr, "has no revision")
	})
}

func TestAnAuthorsListNamedNodesCostsLikeAnyOther(t *testing.T) {
	s := cachingServer(t, func(c *app.Config) { c.Server.Limits.QueryCost = 100 })
	s.Publish(`{"maps": {"a": {"nodes": [{"x": 1}], "spots": [{"x": 1}]}}}`)
	typed := s.Anyone.At("/content/game/graphql")
	for _, list := range []string{"spots", "nodes"} {
		typed.Query(`{ maps(first: 10) { nodes { `+list+` { x } } } }`, nil)
		require.Equal(t, "LIMIT_EXCEEDED", typed.Do(`{ maps(first: 20) { nodes { `+list+` { x } } } }`, nil).Code(), list)
	}
}

func TestAnItemLeadsToItsTypedDefinition(t *testing.T) {
	testkit.Each(t, func(_ *testing.T, s *testkit.Server) {
		s.Publish(`{"items": {"rope": {"name": "Rope", "metres": 15}},
			"shop-definitions": {"store": {"items": [{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 1}]}},
			"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Rope": "Corde"}}}}`)
		s.Admin.Mutate(`mutation { inventoryGrant(input: {setting: "game", player: "ann", item: "rope", quantity: 1, idempotencyKey: "k"}) {
			userErrors { code message } } }`, nil)
		const query = `{ setting(key: "game") { shop(key: "store") { items { nodes { item { ...Link } } } }
			player { inventory { nodes { item { ...Link } } } } } } fragment Link on GameItem { definition { typedEndpoint typedId(locale: "fr") } }`
		ann := s.Player("ann")
		found := ann.Query(query, nil).At("/setting")
		s.Publish(typedSpells)
		for _, list := range []string{"/shop/items", "/player/inventory"} {
			link := found.At(list + "/nodes/0/item/definition")
			ann.At(link.Text("/typedEndpoint")).Query(`query($id: ID!) { node(id: $id) { ... on Item { name metres } } }`,
				testkit.Vars{"id": link.Text("/typedId")}).Is("/node", `{"name": "Corde", "metres": 15}`)
		}
		ann.Query(query, nil).Is("/setting/player/inventory/nodes/0/item/definition", "null")
	})
}
