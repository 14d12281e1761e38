package translation_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

const spells = `{
	"kinds": {"schools": {"idKey": "name"}},
	"schools": {"Light": {"name": "Light", "label": "Light"}},
	"spells": {
		"light": {"name": "Light", "element": "Light", "desc": ["One.", "Two."], "cost": {"mana": 1}},
		"feather": {"name": "Light", "desc": ["One.", "Two."], "ranks": [{"title": "Rank 2"}, "Light"]},
		"plain": {"name": "Other"},
	},
	"translations": {"z": {"_meta": {"locale": "fr"},
		"strings": {"Light": "Lampe", "One.": "Un.", "Rank": "Rang"},
		"ruleset": {"Other": "Autre", "Rank": "Grade", "Light": "Clarté"},
		"overrides": {"Spells": {"feather": {"/name": "Léger", "/desc": ["Un, deux."]}, "light": {"/element": "Non", "/desc/1": "Bis."}}},
	}},
}`

func TestBody(t *testing.T) {
	snapshot := contenttest.Snapshot(t, spells, `{"translations": {"a": {"_meta": {"locale": "fr"}, "strings": {"Light": "Lumière"}}}}`)
	french := translation.Of(snapshot).Translator(locale.Prefer("fr-CA"), "en")
	light, feather, plain := snapshot.Definition("spells", "light"), snapshot.Definition("spells",
		"feather"), snapshot.Definition("spells", "plain")
	before := light.Body.String()

	body := french.Body(snapshot, light)
	require.JSONEq(t, `{"name": "Lumière", "element": "Light", "desc": ["Un.", "Bis."], "cost": {"mana": 1}}`, body.String())
	require.Same(t, light.Body.Get("cost"), body.Get("cost"))
	require.Equal(t, before, light.Body.String())
	require.JSONEq(t, `{"name": "Léger", "desc": ["Un, deux."], "ranks": [{"title": "Rang 2"}, "Light"]}`,
		french.Body(snapshot, feather).String())
	require.Same(t, plain.Body, french.Body(snapshot, plain), "the ruleset section is for rulesets")
	require.JSONEq(t, `{"name": "Light", "label": "Lumière"}`, french.Body(snapshot, snapshot.Definition("schools", "Light")).String())

	require.Equal(t, "Léger", french.TextAt(feather, "/name"))
	require.Equal(t, []string{"Un, deux."}, french.TextsAt(feather, "/desc"))
	require.Equal(t, []string{"Un.", "Bis."}, french.TextsAt(light, "/desc"))
	require.Equal(t, "Autre", french.Text("Other"))

	rulesets := translation.Of(snapshot).RulesetTranslator(locale.Prefer("fr"), "en")
	require.Equal(t, "Grade", rulesets.Text("Rank"))
	require.Equal(t, "Lumière", rulesets.Text("Light"), "a later package wins, in whichever section")
}

func TestRegionalTextsWinOverTheParentsOverrides(t *testing.T) {
	snapshot := contenttest.Snapshot(t, spells,
		`{"translations": {"ca": {"_meta": {"locale": "fr-CA"}, "strings": {"Light": "Fanal", "Two.": "Deux."}}}}`)
	body := translation.Of(snapshot).Translator(locale.Prefer("fr-CA"), "en").Body(snapshot, snapshot.Definition("spells", "feather"))
	require.Equal(t, "Fanal", body.Get("name").Text)
	require.JSONEq(t, `["Un.", "Deux."]`, body.Get("desc").String())
}

func TestCheck(t *testing.T) {
	snapshot := contenttest.Snapshot(t, `{
		"items": {"rope": {"name": "Rope of {owner}", "lore": ["a"], "weight": "1"}},
		"translations": {
			"br": {"_meta": {"locale": "pt-BR"}, "strings": {"Buy {item}": "Comprar"}, "overrides": {"items": {
				"rope": {"/name": "Corda de {dono}", "/lore": "x", "/weight": "2", "name": "x", "/lore/0": 1}, "net": {"/name": "Rede"}}}},
			"br2": {"_meta": {"locale": "pt-BR"}, "strings": {"a": "b"}},
			"nameless": {"string": {}},
		},
	}`)
	var got []string
	for _, finding := range translation.Check(snapshot, translation.Target) {
		got = append(got, finding.Definition.Key+" "+finding.Diagnostic().String())
	}
	require.Equal(t, []string{
		`br warning TRANSLATION_TOKEN_MISMATCH: strings.Buy {item}: the translation loses {item}`,
		`br error TRANSLATION_INVALID: overrides.items.rope.name: is not a JSON pointer; start it with a slash, as in "/name"`,
		`br error TRANSLATION_INVALID: overrides.items.rope./lore/0: must be a string or an array of strings, not a number`,
		`br warning TRANSLATION_TOKEN_MISMATCH: overrides.items.rope./name: the translation loses {owner} and invents {dono}`,
		`br warning TRANSLATION_OVERRIDE_STALE: overrides.items.rope./lore: is ignored: it must be an array, like the value that it replaces`,
		`br warning TRANSLATION_OVERRIDE_STALE: overrides.items.rope./weight: is ignored: "rope" has no displayed text at "/weight"`,
		`br warning TRANSLATION_OVERRIDE_STALE: overrides.items.net./name: is ignored: the kind "items" has no definition "net"`,
		`br warning TRANSLATION_REGION_ONLY: _meta.locale: only readers who ask for pt-BR get this translation, ` +
			`and those who ask for pt do not; name it pt to serve them all`,
		`nameless error TRANSLATION_INVALID: string: is not a known key; did you mean "strings"?`,
		`nameless error TRANSLATION_INVALID: _meta: is required`,
	}, got)
}

func FuzzAddress(f *testing.F) {
	f.Add("/Items/a~1b~0/lore/0")
	f.Add("items/rope")
	f.Fuzz(func(t *testing.T, text string) {
		if address, ok := translation.ParseAddress(text); ok {
			again, _ := translation.ParseAddress(address.String())
			require.Equal(t, address, again)
		}
		address := translation.Address{Kind: "items", Key: text}.Child(text).Item(1)
		again, _ := translation.ParseAddress(address.String())
		require.Equal(t, address, again)
	})
}
