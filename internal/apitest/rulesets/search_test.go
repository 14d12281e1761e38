package rulesets

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestContentAndRulesetsAreSearchedByOneRule(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"things": {
			"a": {"name": "Brass lantern"}, "b": {"name": "ゴブリン"}, "c": {"name": "Half\u2011Elf"}, "basic-attack": {"name": "Épée"}}}`)
		s.ImportRuleset(rulesettest.Fen(t, "/items/lootTables", `[]`,
			"/items/market/sellers", `[{"id": "all", "label": "All", "sells": [{"category": "arm"}]}]`,
			"/catalogs", `[{"id": "kit", "label": "Kit", "holds": "items", "entries": [
				{"id": "a", "label": "Brass lantern", "item": `+pricedArm+`}, {"id": "b", "label": "ゴブリン", "item": `+pricedArm+`},
				{"id": "c", "label": "Half\u2011Elf", "item": `+pricedArm+`}, {"id": "basic-attack", "label": "Épée", "item": `+pricedArm+`}]}]`))
		for text, want := range map[string]string{
			"lantern brass": "a", "ss lant": "a", "ＢＲＡＳＳ": "a", "ごぶりん": "b", "half-elf": "c", "elf half": "c",
			"basic attack": "basic-attack", "attack epee": "basic-attack", "brass elf": "",
		} {
			vars := testkit.Vars{"text": text}
			found := s.Anyone.Query(`query($text: String) {
				setting(key: "game") { revision { definitions(search: $text) { nodes { key } } } }
				ruleset(key: "fen") { view {
					items(search: $text) { nodes { key } } catalog(key: "kit") { entries(search: $text) { nodes { key } } }
					market { seller(key: "all") { wares(search: $text) { nodes { key } } } } } } }`, vars)
			for _, list := range []string{
				"/setting/revision/definitions", "/ruleset/view/items", "/ruleset/view/catalog/entries", "/ruleset/view/market/seller/wares",
			} {
				require.Equal(t, want, strings.Join(found.Texts(list+"/nodes", "/key"), " "), "%s in %s", text, list)
			}
			typed := s.Anyone.At("/content/game/graphql").Query(`query($text: String) { things(search: $text) { nodes { _key } } }`, vars)
			require.Equal(t, want, strings.Join(typed.Texts("/things/nodes", "/_key"), " "), "%s in the typed schema", text)
		}
		s.Anyone.Query(`{ ruleset(key: "fen") { view { items(search: "e", sort: {by: RELEVANCE}) { nodes { key } } } } }`, nil).
			Is("/ruleset/view/items/nodes", `[{"key": "basic-attack"}, {"key": "a"}, {"key": "c"}]`)
	})
}

const pricedArm = `{"category": "arm", "cost": {"amount": 1, "unit": "bit"}}`

func TestSearchFollowsTheRevisionAndTheLanguage(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		find := func(arguments string) []string {
			return s.Anyone.Query(`{ setting(key: "game") { revision { definitions(`+arguments+`) { nodes { key } } } } }`, nil).
				Texts("/setting/revision/definitions/nodes", "/key")
		}
		s.Publish(`{"moves": {"basic_attack": {"name": "Strike"}}, "notes": {"n": {"name": "Attack, basic"}},
			"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Strike": "Coup"}}}}`)
		require.Equal(t, []string{"basic_attack", "n"}, find(`search: "basic attack"`))
		require.Equal(t, []string{"basic_attack"}, find(`search: "basic attack", kind: "MOVES"`))
		require.Equal(t, []string{"basic_attack"}, find(`search: "coup", locale: "fr"`))
		require.Empty(t, find(`search: "coup"`))
		s.Publish(`{"moves": {"dodge": {"name": "Coup"}}}`)
		require.Equal(t, []string{"dodge"}, find(`search: "coup"`))
	})
}
