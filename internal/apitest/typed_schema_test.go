package apitest

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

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
		for _, address := range []string{"/content/other/graphql?revision=" + live, "/content/a%00/graphql?revision=a", typedRoute + "?revision=", typedRoute + "?revision=%00"} {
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
