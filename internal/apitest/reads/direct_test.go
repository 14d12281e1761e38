package reads

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

const directFragments = `
	fragment Layer on RulesetLayer { key label summary isAdded }
	fragment Price on RulesetPrice { amount worth text repricedBy { ...Layer } unit { key label one value isRemoved removedBy { ...Layer } } }
	fragment Entry on RulesetEntry {
		__typename ... on Node { id } key name: label label reference summary isHidden document hiddenBy { ...Layer }
		gone: key @skip(if: true) price @include(if: false) { text } rows { list } rows { values displayValues }
			empty: rows { list @skip(if: true) }
		filters { __typename key label number options { value label isRemoved removedBy { ...Layer } } } price { ...Price }
		item { category { key label } rarity { key label } tags { key label } isService limited isForSale unsoldBy { ...Layer }
			basePrice { ...Price }
			place { key label purse { ...Price } } }
	}`

// A list of entries is written by plan, and a single entry by the generated code.
func TestPlannedListsMatchTheGeneratedCode(t *testing.T) {
	s := cachingServer(t)
	s.ImportRuleset(rulesettest.Fen(t, "/layers", testkit.FenLayers),
		rulesettest.Translation("sv", "Ward", "Ä \"r\" \\ <l>\u2028a 🜂", "Turns a blow.", "a\tb\nc"))
	s.ImportRuleset(corpus.Read(t, "corpus/marinara/gravewatch.json"))
	s.ImportRuleset(corpus.Read(t, "corpus/marinara/ember-roads.json"))
	type page struct {
		Nodes []json.RawMessage
		Edges []struct{ Node json.RawMessage }
	}
	var answer struct {
		Data struct {
			Ruleset struct {
				View struct {
					Catalogs []struct{ Planned, Mixed page }
					Entry    json.RawMessage
				}
			}
		}
	}
	compared := 0
	for _, key := range []string{"fen", "gravewatch", "ember-roads"} {
		ask := func(selection string) {
			response := s.Anyone.Do(`{ ruleset(key: "`+key+`") {
				view(locale: "sv", layers: ["lean", "long_night"]) { `+selection+` } } }`+directFragments, nil)
			response.Data()
			answer.Data.Ruleset.View.Catalogs, answer.Data.Ruleset.View.Entry = nil, nil
			require.NoError(t, json.Unmarshal([]byte(response.Body), &answer))
		}
		const unplanned = ` more: hiddenBy { conflicts { key } }`
		wantLists := s.Lists.Written()
		ask(`catalogs { planned: entries(includeHidden: true) { nodes { ...Entry } edges { cursor node { ...Entry } } }
			mixed: entries(includeHidden: true) { nodes { ...Entry` + unplanned + ` } } }`)
		for _, catalog := range answer.Data.Ruleset.View.Catalogs {
			if len(catalog.Planned.Nodes) > 0 {
				wantLists += 2
			}
			for i, node := range catalog.Planned.Nodes {
				entry := `entry(reference: "` + testkit.ParseJSON(t, string(node)).Text("/reference") + `")`
				ask(entry + ` { ...Entry }`)
				require.Equal(t, string(answer.Data.Ruleset.View.Entry), string(node))
				require.Equal(t, string(node), string(catalog.Planned.Edges[i].Node))
				require.True(t, strings.HasPrefix(string(catalog.Mixed.Nodes[i]), strings.TrimSuffix(string(node), "}")+`,"more":[`))
				compared++
			}
		}
		require.Equal(t, wantLists, s.Lists.Written(), "a plan writes the nodes and edges of each planned page, and nothing else")
	}
	require.Greater(t, compared, 20)
}

func TestAliasesCannotOutgrowTheResponseLimit(t *testing.T) {
	const limit = 100_000
	s := cachingServer(t, func(c *app.Config) { c.Server.Limits.ResponseBytes = limit })
	s.ImportRuleset(rulesettest.Fen(t), rulesettest.Translation("sv", "Turns a blow.", strings.Repeat("lång ", 40)))
	for _, field := range []string{"document", `entry(reference: "spells/ward") { summary document }`,
		`catalog(key: "spells") { entries { nodes { summary } } }`} {
		ask := func(aliases int) testkit.Response {
			var fields strings.Builder
			for i := range aliases {
				fmt.Fprintf(&fields, "a%04d: view(locale: $l) { ...F } ", i)
			}
			return s.Anyone.Do(`query($l: Locale = "sv") { ruleset(key: "fen") { `+fields.String()+` } } fragment F on RulesetView { `+field+` }`,
				nil)
		}
		each := len(ask(2).Body) - len(ask(1).Body)
		ask(limit/each - 1).Data()
		require.Contains(t, ask(limit/each+1).Message(), "max-response-bytes", field)
	}
}
