package rulesetview_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

// fen reads the fixture, with a Swedish translation, after edits.
func fen(t testing.TB, edits ...string) *rulesetview.Source {
	t.Helper()
	swedish := rulesettest.Translation("sv", "Hook", "Änterhake", "Fire", "Öld", "Origin", "Ursprung", "Ward", "Värn", "Low", "Låg",
		"point", "poäng", "Cut", "Skuren", "Sailor", "Sjöman", "fair", "skälig", "sun", "sol", "Checks and trade.", "Slag och handel.")
	imported, diagnostics := ruleset.Import("fen.json", rulesettest.Fen(t, edits...),
		ruleset.ImportOptions{Translations: []rulepack.File{{Path: "sv.json", Data: []byte(swedish)}}})
	require.Empty(t, diagnostics)
	return rulesetview.New(imported.Ruleset, imported.Translations)
}

func in(source *rulesetview.Source, language model.Locale, layers ...string) *rulesetview.View {
	return source.View(layers, locale.Prefer(language))
}

func keysOf(matches rulesetview.Matches) string {
	var keys []string
	for _, entry := range matches.Entries {
		keys = append(keys, matches.Show(entry).Key())
	}
	return strings.Join(keys, " ")
}

func labelsOf(options []*rulesetview.Option) string {
	var labels []string
	for _, option := range options {
		labels = append(labels, option.Value+"="+option.Label)
	}
	return strings.Join(labels, " ")
}

func TestTheSheetIsTranslatedAndItsRulesAreNot(t *testing.T) {
	view := in(fen(t,
		"/sheet/fields/-", `{"id":"trade","label":"Trade","type":"text","maxLength":9,"default":"Sailor","suggestions":[{"of":"x"},"Sailor"]}`,
		"/sheet/live", `{"pools":[{"id":"mana","label":"Mana","max":{"const":3},"start":"empty","unit":"point"}],
			"tracks":[{"id":"harm","label":"Harm","min":0,"max":1,"kinds":[{"id":"cut","label":"Cut","severity":2}],"levels":[{"label":"Low",
				"penalty":-1}]}],
			"states":[{"id":"stance","label":"Stance","values":["Low","High"]}],
			"text":[{"id":"focus","label":"Ward","maxLength":30,"hideWhen":{"field":"rank","in":[1,2]}}]}`), "sv")
	layout := view.Sheet()

	trade := layout.Field("trade").(*rulesetview.TextField)
	require.Equal(t, "Sailor=Sjöman", labelsOf(trade.Suggestions))
	require.Equal(t, "Sailor", *trade.DefaultText)
	rank := layout.Field("rank").(*rulesetview.NumberField)
	require.Equal(t, []float64{1, 9, 2}, []float64{rank.Min, rank.Max, *rank.DefaultNumber})
	require.Nil(t, layout.Field("gone"))

	require.Equal(t, &rulesetview.Pool{Term: rulesetview.Term{Key: "mana", Label: "Mana"}, Unit: new("poäng"), StartsEmpty: true},
		layout.Pools()[0])
	require.Equal(t, "Skuren Låg", layout.Tracks()[0].Kinds[0].Label+" "+layout.Tracks()[0].Levels[0].Label)
	require.Equal(t, "Low=Låg High=High", labelsOf(layout.States()[0].Options))
	focus := layout.Texts()[0]
	require.Equal(t, "Värn rank [1 2]", fmt.Sprint(focus.Label, " ", *focus.HideWhen.Field, " ", focus.HideWhen.Values))

	require.Equal(t, "Slag och handel.", view.Coverage().Summary)
	require.Equal(t, "skälig", view.Market().PriceLevels()[0].Label)
	require.Equal(t, "Low", in(view.Source, "en").Sheet().Tracks()[0].Levels[0].Label, "the base is shared, and stays as written")
}

func TestThingsAreFoundByKey(t *testing.T) {
	view := in(fen(t, "/edition", `"Low"`, "/license", `{"spdx":"MIT"}`, "/items/rarities", `[{"id":"low","label":"Low"}]`,
		"/sheet/version", "3", "/sheet/sections", `[{"id":"ward","label":"Ward"}]`,
		"/items/market/unsold", `[{"rarity":"low"}]`,
		"/layers", `[{"id":"plain","label":"Plain","currencies":{"removeUnits":["shield"]}}]`), "sv", "plain")
	require.Equal(t, []string{"Låg", "MIT"}, []string{*view.Edition(), *view.License().SPDX})
	require.Equal(t, 3, view.Sheet().Version())
	require.Equal(t, []*rulesetview.Term{{Key: "ward", Label: "Värn"}}, view.Sheet().Sections())
	require.Equal(t, []*rulesetview.Term{{Key: "low", Label: "Låg"}}, view.ItemRarities())
	require.Equal(t, []string{"arm", "silver"}, []string{view.ItemCategories()[0].Key, view.ItemTags()[0].Key})
	require.Equal(t, []*rulesetview.Unsold{{Filter: &rulesetview.ItemFilter{Rarity: view.ItemRarities()[0]}}}, view.Market().Unsold())
	require.Equal(t, "3", view.LootTable("pockets").Rolls)

	blade := view.Catalog("kit").Entry("blade")
	require.Equal(t, "kit/blade", blade.Reference())
	price := blade.Price()
	require.Equal(t, "1 sol realm", fmt.Sprint(price.Amount(), " ", *price.Unit().One(), " ", price.Unit().Currency().Key))
	require.Len(t, price.RepricedBy(), 1)
	require.Empty(t, blade.Item().BasePrice.RepricedBy())

	require.Nil(t, view.LootTable("gone"))
	require.Nil(t, view.Catalog("kit").Entry("ward"))
	require.Nil(t, view.Entry("blade"))
}

func TestALayerNarrowsAFieldButNotAColumnOfTheSameKey(t *testing.T) {
	view := in(fen(t,
		"/sheet/lists/0/columns/-",
		`{"id":"origin","label":"Origin","type":"enum","values":["Coast","Hill"],"valueLabels":{"Coast":"Low"},"default":"Coast"}`,
		"/catalogs/0/entries/0/rows/0/values", `{"name":"Ward","harm":"Cut","origin":"Coast","unknown":"Ward"}`,
		"/layers", `[{"id":"dry","label":"Dry","fields":[{"id":"origin","removeValues":["Coast"],"default":"Hill"}]}]`), "sv", "dry")

	field := view.Sheet().Field("origin").(*rulesetview.EnumField)
	require.Equal(t, "Hill=Hill country Marsh=Marsh Steppe=Steppe", labelsOf(field.Options(false)))
	column := view.Catalog("spells").Feeds()[0].Columns[2].(*rulesetview.EnumField)
	require.Equal(t, "Coast=Låg Hill=Hill", labelsOf(column.Options(false)))
	require.Equal(t, "Coast", column.DefaultOption.Value)

	row := view.Entry("spells/ward").Rows()[0]
	require.JSONEq(t, `{"name":"Värn","harm":"Cut","origin":"Låg","unknown":"Ward"}`, row.DisplayValues.String())
	require.JSONEq(t, `{"name":"Ward","harm":"Cut","origin":"Coast","unknown":"Ward"}`, row.Values.String())
}

func TestAQuerySpansTheCatalogsThatHoldItems(t *testing.T) {
	source := fen(t,
		"/catalogs/-", `{"id":"relics","label":"Relics","holds":"items","filters":[{"id":"age","label":"Age","type":"number"}],"entries":[
			{"id":"urn","label":"Urn","filters":{"age":9},"item":{"category":"food"}},
			{"id":"axe","label":"Axe","filters":{"age":2},"item":{"category":"arm","cost":{"amount":1,"unit":"sun"}}}]}`,
		"/layers", `[{"id":"poor","label":"Poor","currencies":{"removeFamilies":["favor"]},"catalogs":[{"id":"relics","hide":{"filter":"age",`+
			`"above":5}}]}]`)
	by := func(key rulesetview.SortKey, descending bool) rulesetview.Query {
		return rulesetview.Query{Sort: &rulesetview.Sort{By: key, Descending: descending}}
	}
	oldest := rulesetview.Query{Sort: &rulesetview.Sort{By: rulesetview.SortFilter, Filter: new("age"), Descending: true}}
	for _, c := range []struct {
		view  *rulesetview.View
		query rulesetview.Query
		want  string
	}{
		{in(source, "en"), by(rulesetview.SortLabel, false), "axe feast hook loaf blade urn"},
		{in(source, "sv"), by(rulesetview.SortLabel, false), "axe feast loaf blade urn hook"},
		{in(source, "en"), by(rulesetview.SortPrice, false), "hook axe loaf blade feast urn"},
		{in(source, "en"), by(rulesetview.SortPrice, true), "axe loaf blade hook feast urn"},
		{in(source, "en"), oldest, "urn axe feast hook loaf blade"},
		{in(source, "en", "poor"), oldest, "axe feast hook loaf blade"},
		{in(source, "sv"), rulesetview.Query{Search: new("anter")}, "hook"},
		{in(source, "en"), rulesetview.Query{Where: &rulesetview.Where{Keys: []string{}}}, ""},
	} {
		matches, err := c.view.Items(c.query, false)
		require.NoError(t, err)
		require.Equal(t, c.want, keysOf(matches))
	}
	require.Equal(t, []float64{2}, in(source, "en", "poor").Catalog("relics").Filters()[0].Numbers(), "a hidden entry offers no number")
	require.Equal(t, "1 sol", in(source, "sv").Entry("relics/axe").Price().Text())

	_, err := in(source, "en").Items(rulesetview.Query{Search: new(strings.Repeat("a ", 17))}, false)
	require.ErrorContains(t, err, "the most allowed is 16")
	_, err = in(source, "en").Market().Sellers(new("towm"), false)
	require.ErrorContains(t, err, `did you mean "town"?`)
}

func TestAnOverrideReachesOneValueAndLeavesItAsWritten(t *testing.T) {
	base := rulesettest.Fen(t,
		"/sheet/fields/-", `{"id":"trade","label":"Trade","type":"text","maxLength":9,"suggestions":[{"of":"x"},"Smith"]}`,
		"/sheet/lists/0/columns/-", `{"id":"aim","label":"Aim","type":"enum","values":["Near","Far"]}`,
		"/sheet/live/states", `[{"id":"stance","label":"Stance","values":["Low","High"]}]`,
		"/catalogs/-", `{"id":"rites","label":"Rites","asset":"catalogs/rites.json"}`)
	borrower := rulesettest.Fen(t, "/id", `"bog"`, "/catalogs/0/from", `{"ruleset":"fen","catalog":"spells"}`, "/catalogs/0/entries", "[]")
	snapshot := contenttest.Snapshot(t, fmt.Sprintf(`{
		"rulesets": {"fen": %s, "bog": %s},
		"ruleset-catalogs": {"fen.rites": {"schemaVersion": 1, "catalog": "rites", "entries": [
			{"id": "vow", "label": "Vow", "rows": [{"list": "spells", "values": {"name": "Ward", "aim": "Far"}}]}]}},
		"translations": {"fr": {"_meta": {"locale": "fr"}, "ruleset": {"fire": "feu", "Ward": "Garde"}, "overrides": {
			"ruleset-catalogs": {"fen.rites": {"/entries/0/rows/0/values/name": "Serment", "/entries/0/label": "Vœu"}},
			"rulesets": {"fen": {
				"/catalogs/0/entries/0/filters/traits/1": "flamme", "/catalogs/0/entries/0/filters/school": "Pyromancie",
				"/sheet/fields/0/values/2": "Marais", "/sheet/fields/2/suggestions/1": "Forgeron",
				"/sheet/lists/0/columns/2/values/1": "Loin", "/sheet/live/states/0/values/0": "Basse"}}}}}}`, base, borrower))
	require.Empty(t, append(ruleset.Check(snapshot), ruleset.CheckTranslations(snapshot)...))
	french := func(key string) *rulesetview.View {
		return in(rulesetview.Of(&model.Revision{}, snapshot, "en", key), "fr")
	}
	view := french("fen")

	for _, ward := range []*rulesetview.Entry{view.Entry("spells/ward"), french("bog").Entry("spells/ward")} {
		require.Equal(t, "Fire=Pyromancie", labelsOf(ward.Filters()[1].Options))
		require.Equal(t, "holy=holy fire=flamme", labelsOf(ward.Filters()[2].Options))
		require.JSONEq(t, `{"name":"Garde"}`, ward.Rows()[0].DisplayValues.String())
	}
	require.Equal(t, "fire=feu", labelsOf(view.Entry("spells/blast").Filters()[2].Options))
	require.Equal(t, "feu", view.Catalog("spells").Filters()[2].Options()[0].Label)
	bySchool, err := view.Catalog("spells").
		Entries(rulesetview.Query{Sort: &rulesetview.Sort{By: rulesetview.SortFilter, Filter: new("school")}}, false)
	require.NoError(t, err)
	require.Equal(t, "blast ward glow", keysOf(bySchool))

	vow := view.Entry("rites/vow")
	require.JSONEq(t, `{"name":"Serment","aim":"Loin"}`, vow.Rows()[0].DisplayValues.String())
	require.JSONEq(t, `{"id":"vow","label":"Vœu","rows":[{"list":"spells","values":{"name":"Ward","aim":"Far"}}]}`, vow.Document().String())
	require.Equal(t, "Marais", view.Sheet().Field("origin").(*rulesetview.EnumField).Option("Marsh").Label)
	require.Equal(t, "Smith=Forgeron", labelsOf(view.Sheet().Field("trade").(*rulesetview.TextField).Suggestions))
	require.Equal(t, "Low=Basse High=High", labelsOf(view.Sheet().States()[0].Options))
}

func FuzzViewID(f *testing.F) {
	source := fen(f, "/layers", `[{"id":"a","label":"A"},{"id":"b","label":"B","conflicts":["a"]},{"id":"c","label":"C"}]`)
	f.Add("c b a gone", "de, sv-FI;q=0.5")
	f.Fuzz(func(t *testing.T, layers, header string) {
		chosen := strings.Fields(layers)
		source.EntryByID(chosen)
		source.ViewByID(chosen)

		view := source.View(chosen, locale.ParseAcceptLanguage(header))
		_, parts := model.ParseID(view.ID())
		again := source.ViewByID(parts)
		require.Equal(t, view.ID(), again.ID())
		require.Equal(t, view.Locale(), again.Locale())
		_, parts = model.ParseID(view.Entry("kit/hook").ID())
		require.Equal(t, view.Entry("kit/hook").Label(), source.EntryByID(parts).Label())
	})
}
