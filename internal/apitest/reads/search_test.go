package reads

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestDefinitionsArePagedByRelevance(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"gear": {"a": {"name": "Wand", "desc": "Casts fireball."}, "b": {"name": "Fireball wand"}},
			"spells": {"c": {"name": "Delayed Fireball"}, "d": {"name": "Fireball"}, "e": {"name": "Fog"}}}`)
		var keys []string
		vars := testkit.Vars{}
		for range 2 {
			page := s.Anyone.Query(`query($after: String) { setting(key: "game") { revision {
				definitions(search: "fireball", orderBy: RELEVANCE, first: 2, after: $after) { nodes { key } pageInfo { endCursor } } } } }`, vars).
				At("/setting/revision/definitions")
			keys, vars["after"] = append(keys, page.Texts("/nodes", "/key")...), page.Text("/pageInfo/endCursor")
		}
		require.Equal(t, []string{"d", "b", "c", "a"}, keys)
	})
}

func TestPlayersAreFoundInAnyScript(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(twoTools)
		for key, name := range map[string]string{"a": "Иван Petrov", "b": "Élodie", "c": "ELODIE 100%", "d": "ゴブリン", "Ÿves": "Petra"} {
			s.Admin.Mutate(`mutation($key: String!, $name: String) {
				playerDisplayNameSet(input: {setting: "game", player: $key, displayName: $name}) { userErrors { code message } } }`,
				testkit.Vars{"key": key, "name": name})
		}
		var manyWords strings.Builder
		for i := range 40 {
			fmt.Fprint(&manyWords, " ", i)
		}
		for text, want := range map[string]string{
			"иван": "a", "petrov ИВАН": "a", "élodie": "b c", "elodie": "b c", "%": "c", "_": "", "ごぶりん": "d", "yves": "Ÿves", "petr": "a Ÿves",
			"": "a b c d Ÿves", manyWords.String(): "",
		} {
			found := s.Admin.Query(`query($text: String!) { setting(key: "game") {
				players(search: $text) { totalCount nodes { key } } one: players(search: $text, first: 1) { pageInfo { hasNextPage } } } }`,
				testkit.Vars{"text": text}).At("/setting")
			matches := len(strings.Fields(want))
			require.Equal(t, want, strings.Join(found.Texts("/players/nodes", "/key"), " "), text)
			require.Equal(t, matches, found.Int("/players/totalCount"), text)
			found.Is("/one/pageInfo/hasNextPage", fmt.Sprint(matches > 1))
		}
	})
}
