package rulesets

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

func withLayeredFen(t *testing.T, test func(t *testing.T, s *testkit.Server, view func(arguments, fields string) testkit.JSON)) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.ImportRuleset(rulesettest.Fen(t, "/layers", testkit.FenLayers), testkit.FenSwedish)
		test(t, s, func(arguments, fields string) testkit.JSON {
			return s.Anyone.Query(`{ ruleset(key: "fen") { view(`+arguments+`) { `+fields+` } } }`, nil).At("/ruleset/view")
		})
	})
}

func TestGravewatchUnderTheLongNight(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.ImportRuleset(corpus.Read(t, "corpus/marinara/gravewatch.json"),
			rulesettest.Translation("pt", "Watch pistol", "Pistola de vigia", "The long night", "A longa noite", "Grave wight", "Aparição")).
			Is("/diagnostics", `[]`)
		pistol := func(layers []string, locale string) testkit.JSON {
			vars := testkit.Vars{"ruleset": "gravewatch", "layers": layers, "locale": locale, "catalog": "kit"}
			return s.Anyone.Query(testkit.Operation(t, "rulesets", "RulesetView"), vars).At("/ruleset/view/catalog/entries/nodes/3")
		}
		require.Equal(t, "3 crowns", pistol(nil, "en").Text("/price/text"))
		require.Equal(t, "15 shillings", pistol([]string{"long_night"}, "en").Text("/price/text"))
		require.Equal(t, "Watch pistol", pistol(nil, "tlh").Text("/label"))
		require.Equal(t, "Pistola de vigia", pistol(nil, "PT_br").Text("/label"))

		vars := testkit.Vars{"ruleset": "gravewatch", "locale": "pt", "texts": []string{"Grave wight 2", "Dig"}}
		s.Anyone.Query(testkit.Operation(t, "rulesets", "LayerWizard"), vars).Is("/ruleset/view/layers/0/label", `"A longa noite"`)
		s.Anyone.Query(testkit.Operation(t, "rulesets", "RulesetStrings"), vars).Is("/ruleset/view/translate",
			`[{"source":"Grave wight 2","text":"Aparição 2","locale":"pt"},{"source":"Dig","text":"Dig","locale":"en"}]`)
		vars["locale"] = "not a tag"
		require.Equal(t, "BAD_USER_INPUT", s.Anyone.Do(testkit.Operation(t, "rulesets", "LayerWizard"), vars).Code())
	})
}

func TestTheTypedSheetOfRealRulesets(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, dbtest.SQLite(t))
	s.ImportRuleset(corpus.Read(t, "corpus/marinara/gravewatch.json"))
	s.ImportRuleset(corpus.Read(t, "corpus/marinara/ember-roads.json"),
		string(corpus.Read(t, "corpus/marinara/ruleset-5e-2014.excerpt.pt-BR.json")))
	views := s.Anyone.Query(`{ rulesets(first: 2) { nodes { locales view { resolution sheet {
		abilities { short defaultScore } skills { ability { key } section { label } } saves { key } tiers { flat } derived { key }
			conditions { label }
		fields { __typename hideWhen { field values isNegated } } pools { key } states { defaultOption { label } }
		tracks { isWound kinds { severity } levels { label penalty } }
		lists { columns { __typename isRequired ... on DiceField { example } ... on BooleanField { defaultBoolean }
			... on EnumField { defaultOption { label } } } }
	} entry(reference: "knacks/last-ember") { rows { list displayValues } } } } } }`, nil).At("/rulesets/nodes")
	ember, grave := views.At("/0/view"), views.At("/1/view")
	views.Is("/0/locales", `["pt-BR"]`)
	ember.Is("/sheet/lists/0/columns/3", `{"__typename":"DiceField","isRequired":false,"example":"1d6"}`)
	ember.Is("/sheet/lists/0/columns/6/defaultBoolean", `true`)
	ember.Is("/entry/rows/1", `{"list":"tricks","displayValues":{"name":"Last Ember","uses":1,"recharge":"At camp"}}`)
	grave.Is("/resolution", `"DICE_POOL"`)
	grave.Is("/sheet/abilities/0", `{"short":"SIN","defaultScore":2}`)
	grave.Is("/sheet/skills/0", `{"ability":{"key":"sinew"},"section":{"label":"Labour"}}`)
	grave.Is("/sheet/fields/2", `{"__typename":"NumberField","hideWhen":{"field":"watch","values":["night"],"isNegated":true}}`)
	grave.Is("/sheet/tracks/0/levels/2", `{"label":"Bleeding","penalty":-3}`)
	grave.Is("/sheet/states/0/defaultOption/label", `"Lit"`)
}

func TestEachChangeNamesItsLayer(t *testing.T) {
	withLayeredFen(t, func(_ *testing.T, _ *testkit.Server, view func(string, string) testkit.JSON) {
		v := view(`layers: ["dry", "gone", "rich", "lean"], locale: "sv"`, `
			appliedLayers { label } droppedLayers { key reason blockedBy { key } }
			gm { checkGuidance extendedBy { key } } difficultyLadderReplacedBy { key }
			sheet { field(key: "origin") { ... on EnumField {
				options { value label } all: options(includeRemoved: true) { value } defaultOption { value } defaultSetBy { key }
				option(value: "Hill") { label isRemoved removedBy { key } }
			} } }
			blast: entry(reference: "spells/blast") { label isHidden hiddenBy { key } }
			hook: entry(reference: "kit/hook") { price { text worth repricedBy { key } } item { basePrice { text } } }
			feast: entry(reference: "kit/feast") { price { text } item { isForSale basePrice { unit { removedBy { key } } } } }
			blade: entry(reference: "kit/blade") { price { text } item { isForSale unsoldBy { key } limited place { key } } }
			currencies { units { key } } all: currencies(includeRemoved: true) { isRemoved } unit(key: "shield") { value removedBy { key } }
			market {
				sellers { key wares { nodes { key } } stock { label } } seller(key: "cooper") { removedBy { key } wares { totalCount } }
				unsold { addedBy { key } } places { purse { text } }
			}
			lootTables { rolls replacedBy { key } lines { dropsNothing entry { key } } }`)
		const lean = `[{"key":"lean"}]`
		v.Is("/appliedLayers", `[{"label":"Mager"}]`)
		v.Is("/droppedLayers",
			`[{"key":"rich","reason":"CONFLICT","blockedBy":`+lean+`},{"key":"dry","reason":"EMPTIES_FIELD","blockedBy":`+lean+`},
			{"key":"gone","reason":"UNKNOWN","blockedBy":[]}]`)
		v.Is("/gm", `{"checkGuidance":"Roll high. Be thrifty.","extendedBy":`+lean+`}`)
		v.Is("/difficultyLadderReplacedBy/key", `"lean"`)
		v.Is("/sheet/field", `{"options":[{"value":"Marsh","label":"Kärr"},{"value":"Steppe","label":"Steppe"}],
			"all":[{"value":"Coast"},{"value":"Hill"},{"value":"Marsh"},{"value":"Steppe"}],
			"defaultOption":{"value":"Marsh"},"defaultSetBy":{"key":"lean"},
			"option":{"label":"Bergsland","isRemoved":true,"removedBy":`+lean+`}}`)
		v.Is("/blast", `{"label":"Zenit","isHidden":true,"hiddenBy":`+lean+`}`)
		v.Is("/hook", `{"price":{"text":"15 daler","worth":60,"repricedBy":`+lean+`},"item":{"basePrice":{"text":"3 shields"}}}`)
		v.Is("/feast", `{"price":null,"item":{"isForSale":false,"basePrice":{"unit":{"removedBy":`+lean+`}}}}`)
		v.Is("/blade", `{"price":{"text":"1 sun"},"item":{"isForSale":false,"unsoldBy":`+lean+`,"limited":"1d2","place":{"key":"town"}}}`)
		v.Is("/currencies", `[{"units":[{"key":"groat"},{"key":"bit"},{"key":"sun"}]}]`)
		v.Is("/all", `[{"isRemoved":false},{"isRemoved":true}]`)
		v.Is("/unit", `{"value":20,"removedBy":`+lean+`}`)
		v.Is("/market", `{"sellers":[{"key":"baker","wares":{"nodes":[{"key":"loaf"}]},"stock":null},
			{"key":"tinker","wares":{"nodes":[{"key":"hook"}]},"stock":{"label":"Thin"}}],"seller":{"removedBy":`+lean+`,"wares":{"totalCount":0}},
			"unsold":[{"addedBy":{"key":"lean"}}],"places":[{"purse":{"text":"10 daler"}},{"purse":null}]}`)
		v.Is("/lootTables", `[{"rolls":"1","replacedBy":{"key":"lean"},
			"lines":[{"dropsNothing":true,"entry":null},{"dropsNothing":false,"entry":{"key":"hook"}}]}]`)
	})
}

func TestCheckingANewChoice(t *testing.T) {
	withLayeredFen(t, func(t *testing.T, s *testkit.Server, _ func(string, string) testkit.JSON) {
		check := func(layers ...string) testkit.JSON {
			return s.Anyone.Query(`query($layers: [String!]!) { ruleset(key: "fen") { checkLayers(layers: $layers) {
				isValid userErrors { code } toggles { isChosen isDisabled obstacle { reason } }
			} } }`, testkit.Vars{"layers": layers}).At("/ruleset/checkLayers")
		}
		check("lean").Is("", `{"isValid":true,"userErrors":[],"toggles":[{"isChosen":true,"isDisabled":false,"obstacle":null},
			{"isChosen":false,"isDisabled":true,"obstacle":{"reason":"CONFLICT"}},
			{"isChosen":false,"isDisabled":true,"obstacle":{"reason":"EMPTIES_FIELD"}}]}`)
		refused := check("rich", "lean", "gone")
		refused.Is("/isValid", "false")
		require.Equal(t, []string{"RULESET_LAYER_UNKNOWN", "RULESET_LAYER_CONFLICT"}, refused.Texts("/userErrors", "/code"))
	})
}

func TestCatalogQueries(t *testing.T) {
	withLayeredFen(t, func(t *testing.T, s *testkit.Server, view func(string, string) testkit.JSON) {
		for _, c := range []struct{ view, entries, want string }{
			{`locale: "en"`, `sort: {by: LABEL}`, "blast glow ward"},
			{`locale: "sv"`, `sort: {by: LABEL}`, "glow blast ward"}, // Swedish puts Ä after Z.
			{`locale: "sv"`, `sort: {by: DECLARED, descending: true}`, "glow blast ward"},
			{`locale: "en"`, `sort: {by: FILTER, filter: "level", descending: true}`, "blast ward glow"},
			{`locale: "en"`, `sort: {by: FILTER, filter: "school", descending: true}`, "blast ward glow"},
			{`locale: "sv"`, `search: "SLAG arla"`, "ward"},
			{`locale: "sv"`, `search: "blow"`, ""},
			{`locale: "en"`, `search: "blow"`, "ward"},
			{`locale: "sv"`, `where: {filters: [{key: "traits", anyOf: ["fire", "ice"]}]}`, "ward blast"},
			{`locale: "en"`, `where: {filters: [{key: "traits", allOf: ["fire", "holy"]}]}`, "ward"},
			{`locale: "en"`, `where: {filters: [{key: "level", min: 3}]}`, "blast"},
			{`locale: "en"`, `where: {filters: [{key: "level", max: 2}]}`, "ward"},
			{`layers: ["lean"]`, `where: {keys: ["blast", "glow"]}`, "glow"},
			{`layers: ["lean"]`, `includeHidden: true`, "ward blast glow"},
		} {
			found := view(c.view, `catalog(key: "spells") { entries(`+c.entries+`) { nodes { key } } }`).Texts("/catalog/entries/nodes", "/key")
			require.Equal(t, c.want, strings.Join(found, " "), "%+v", c)
		}
		v := view(`layers: ["rich"], locale: "sv"`, `
			catalog(key: "spells") { filters { numbers options { value label entryCount } } entries(first: 2) { totalCount pageInfo { endCursor } } }
			items(sort: {by: PRICE, descending: true}) { nodes { key } } arms: items(where: {category: "arm", tag: "silver"}) { nodes { key } }
			market { sellers(place: "hamlet") { key wares(place: "hamlet") { nodes { key } } } }`)
		v.Is("/catalog/filters/0/numbers", `[2,3]`)
		v.Is("/catalog/filters/2/options", `[{"value":"fire","label":"eld","entryCount":2},{"value":"holy","label":"helig","entryCount":1}]`)
		require.Equal(t, []string{"loaf", "blade", "hook", "feast"}, v.Texts("/items/nodes", "/key"))
		require.Equal(t, []string{"blade"}, v.Texts("/arms/nodes", "/key"))
		v.Is("/market/sellers/1", `{"key":"tinker","wares":{"nodes":[{"key":"hook"}]}}`)
		view(`locale: "sv"`, fmt.Sprintf(`catalog(key: "spells") { entries(after: %q) { nodes { key } } }`,
			v.Text("/catalog/entries/pageInfo/endCursor"))).
			Is("/catalog/entries/nodes", `[{"key":"glow"}]`)

		for arguments, want := range map[string]string{
			`where: {filters: [{key: "levl", min: 1}]}`:   `did you mean "level"?`,
			`where: {filters: [{key: "school", min: 1}]}`: "is a text filter",
			`where: {rarity: "rare"}`:                     `has no rarity "rare"`,
			`sort: {by: FILTER}`:                          "`sort.filter` must be given",
		} {
			refused := s.Anyone.Do(`{ ruleset(key: "fen") { view { catalog(key: "spells") { entries(`+arguments+`) { totalCount } } } } }`, nil)
			require.Equal(t, "BAD_USER_INPUT", refused.Code())
			require.Contains(t, refused.Message(), want)
		}
	})
}

func TestViewIDsCoverLayersAndLanguage(t *testing.T) {
	withLayeredFen(t, func(t *testing.T, s *testkit.Server, view func(string, string) testkit.JSON) {
		const fields = `id locale appliedLayers { key } droppedLayers { key } ruleset { id }
			entry(reference: "spells/blast") { id label isHidden }`
		seen := map[string]bool{}
		for _, arguments := range []string{`layers: []`, `locale: "sv"`, `layers: ["lean"]`,
			`layers: ["lean", "rich", "dry", "x"], locale: "sv-FI"`} {
			v := view(arguments, fields)
			require.False(t, seen[v.Text("/id")] || seen[v.Text("/entry/id")], arguments)
			seen[v.Text("/id")], seen[v.Text("/entry/id")] = true, true
			again := s.Anyone.WithHeader("Accept-Language", "sv").Query(`query($view: ID!, $entry: ID!, $ruleset: ID!) {
				view: node(id: $view) { ... on RulesetView { `+fields+` } }
				entry: node(id: $entry) { ... on RulesetEntry { id label isHidden } } ruleset: node(id: $ruleset) { id }
			}`, testkit.Vars{"view": v.Text("/id"), "entry": v.Text("/entry/id"), "ruleset": v.Text("/ruleset/id")})
			again.Is("/view", v.String())
			again.Is("/entry", v.At("/entry").String())
			again.Is("/ruleset", v.At("/ruleset").String())
		}
		s.Anyone.WithHeader("Accept-Language", "de, sv;q=0.5").Query(`{ ruleset(key: "fen") { view { locale } } }`, nil).
			Is("/ruleset/view/locale", `"sv"`)
	})
}

func TestARulesetInsideARevision(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		definitions := fmt.Sprintf(`{
			"rulesets": {"fen": %s},
			"ruleset-catalogs": {"fen.lamps": {"schemaVersion": 1, "catalog": "lamps", "entries": [
				{"id": "light", "label": "Light", "grants": {}}, {"id": "feather", "label": "Light", "grants": {}}]}},
			"ruleset-layers": {"thrift": {"ruleset": "fen", "id": "thrift", "label": "Thrift", "currencies": {"removeUnits": ["shield"]}}},
			"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Light": "Lumière", "Thrift": "Épargne", "Léger": "Wrong"},
				"overrides": {"ruleset-catalogs": {"fen.lamps": {"/entries/1/label": "Léger"}},
					"rulesets": {"fen": {"/sheet/fields/0/label": "Pays"}}}}}
		}`, rulesettest.Fen(t, "/catalogs/-", `{"id":"lamps","label":"Lamps","asset":"catalogs/lamps.json"}`))
		s.PublishFolder("staging", testkit.Package(t, definitions))
		const query = `query($locale: Locale) { setting(key: "game", channel: "staging") {
			revision { rulesets { totalCount } ruleset(key: "fen") {
			libraryVersion { key } view(layers: ["thrift"], locale: $locale) {
				id layers { label isAdded } entry(reference: "kit/hook") { price { text } } sheet { fields { label } } document
				catalog(key: "lamps") { entries(sort: {by: LABEL}) { nodes { label } } }
		} } } } }`
		s.Restart()
		view := s.Admin.Query(query, testkit.Vars{"locale": "fr"}).At("/setting/revision/ruleset/view")
		view.Is("/layers", `[{"label":"Épargne","isAdded":true}]`)
		view.Is("/entry/price/text", `"15 groats"`)
		view.Is("/sheet/fields/0/label", `"Pays"`)
		view.Is("/document/catalogs/2/entries/1/label", `"Léger"`)
		require.Equal(t, []string{"Léger", "Lumière"}, view.Texts("/catalog/entries/nodes", "/label"))
		english := s.Admin.Query(query, nil).At("/setting/revision/ruleset/view")
		require.Equal(t, []string{"Light", "Light"}, english.Texts("/catalog/entries/nodes", "/label"))

		const refetch = `query($id: ID!) { node(id: $id) { id } }`
		s.Admin.Query(refetch, testkit.Vars{"id": view.Text("/id")}).Is("/node/id", view.At("/id").String())
		s.Anyone.Query(refetch, testkit.Vars{"id": view.Text("/id")}).Is("/node", "null")

		broken := testkit.Package(t, strings.Replace(definitions, `["shield"]`, `["bit"]`, 1))
		refused := s.Admin.Try(testkit.PublishMutation, testkit.Vars{"input": testkit.Vars{"files": testkit.Upload(t, broken)}})
		refused.Is("/diagnostics/0/file", `"ruleset-layers.json"`)
		refused.Is("/diagnostics/0/pointer", `"/thrift/currencies/removeUnits/0"`)
	})
}

func TestTheDemoHasItsRulesetInBothPlaces(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		stamp := s.Library.Index().Stamp
		s.Restart()
		require.Equal(t, stamp, s.Library.Index().Stamp)
		const view = `ruleset(key: "tidewrack") { view(layers: ["storm_season"], locale: "ar") { direction appliedLayers { key } } }`
		s.Anyone.Query(`{ `+view+` setting(key: "tidewrack") { revision { `+view+` } } }`, nil).Is("", `{
			"ruleset": {"view": {"direction": "RTL", "appliedLayers": []}},
			"setting": {"revision": {"ruleset": {"view": {"direction": "RTL", "appliedLayers": [{"key": "storm_season"}]}}}}}`)
	}, func(c *app.Config) { c.Demo = true })
}

func TestAliasesOfTheDocumentAreBounded(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, dbtest.SQLite(t), func(c *app.Config) { c.Server.Limits.ResponseBytes = 10_000 })
	s.ImportRuleset(rulesettest.Fen(t))
	view := s.Anyone.Query(`{ ruleset(key: "fen") { view { document(entries: false) entry(reference: "spells/blast") { document } } } }`, nil).
		At("/ruleset/view")
	view.Is("/document/catalogs/1", `{"id":"kit","label":"Kit","holds":"items"}`)
	require.Equal(t, "1.50", view.Text("/entry/document/mechanics/range"))
	require.Equal(t, "LIMIT_EXCEEDED", s.Anyone.Do(`{ ruleset(key: "fen") { view { a: document b: document c: document d: document } } }`,
		nil).Code())
}
