package coverage_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// armoury has two texts, and a German file with these members.
func armoury(german string) string {
	return `{"mobs": {"a": {"name": "Sword"}, "b": {"name": "Shield"}}, "translations": {"de": {"_meta": {"locale": "de"}, ` + german + `}}}`
}

func TestAnOldExportChangesOnlyWhatItsTranslatorChanged(t *testing.T) {
	exported := string(report(t, "de", armoury(`"strings": {"Sword": "Schwret"}`)).PO())
	filled := strings.Replace(exported, "msgid \"Shield\"\nmsgstr \"\"", "msgid \"Shield\"\nmsgstr \"Schild\"", 1)
	for _, since := range []string{`{"Sword": "Schwert"}`, `{"Sword": "Schwret"}`, `{}`} {
		changes := report(t, "de", armoury(`"strings": `+since)).ImportPO("de.po", parsePO(t, filled), coverage.TakeIncoming)
		require.Equal(t, map[string]string{"Shield": "Schild"}, changes.File.Strings, since)
		require.Empty(t, changes.Warnings)
	}

	corrected := report(t, "de", armoury(`"strings": {"Sword": "Schwert"}`))
	both := parsePO(t, strings.Replace(exported, "Schwret", "Degen", 1))
	kept := corrected.ImportPO("de.po", both, coverage.KeepCurrent)
	require.True(t, kept.File.Empty())
	require.Equal(t, []coverage.Clash{{Source: "Sword", Current: "Schwert", Incoming: "Degen", Line: both.Entries[0].TextLine}}, kept.Clashes)
	require.Equal(t, coverage.CodeClash, kept.Warnings[0].Code)
	require.Equal(t, "Degen", corrected.ImportPO("de.po", both, coverage.TakeIncoming).File.Strings["Sword"])

	elsewhere := report(t, "de", `{"mobs": {"a": {"name": "Sword"}}}`).ImportPO("de.po", parsePO(t, exported), coverage.KeepCurrent)
	require.Equal(t, "Schwret", elsewhere.File.Strings["Sword"], "a game without the language takes the whole file")

	withOverride := parsePO(t, string(report(t, "de", armoury(`"overrides": {"mobs": {"a": {"/name": "Schwret"}}}`)).PO()))
	since := report(t, "de", armoury(`"overrides": {"mobs": {"a": {"/name": "Schwert"}}}`))
	require.True(t, since.ImportPO("de.po", withOverride, coverage.KeepCurrent).File.Empty())
}

func TestPluralEntriesAreSkipped(t *testing.T) {
	changes := report(t, "de", armoury(`"strings": {}`)).ImportPO("de.po", parsePO(t, `
msgid "%d coin"
msgid_plural ""
"%d coins"
msgstr[0] "Münze"
msgstr[1] "Münzen"
#, fuzzy
msgid "Shield"
msgstr "Schuld"
msgid "Sword"
msgstr "Schwert"`), coverage.KeepCurrent)
	require.Equal(t, map[string]string{"Sword": "Schwert"}, changes.File.Strings)
	require.Len(t, changes.Warnings, 1)
	require.Contains(t, changes.Warnings[0].String(), "de.po:2:1: warning PO_PLURAL_SKIPPED")
}

func TestARegionThatAToolAdded(t *testing.T) {
	for _, c := range []struct {
		path, language, crowdin string
		held, want              model.Locale
	}{
		{"x.po", "de_DE", "de", "de", "de"},
		{"x.po", "de_DE", "de", "", "de"},
		{"de.po", "de_DE", "de", "de-DE", "de-DE"},
		{"es.po", "es_ES", "es-ES", "es", "es"},
		{"out/de (1).PO", "de_DE", "", "de", "de"},
		{"game.de.po", "de_DE", "", "de", "de"},
		{`locale\de\LC_MESSAGES\game.po`, "de_DE", "", "de", "de"},
		{"x.po", "de_DE", "", "de", "de-DE"},
		{"de.po", "de_AT", "de", "de", "de-AT"},
		{"x.po", "nb", "", "no", "no"},
		{"no.po", "no_NO", "no", "nb", "nb"},
	} {
		file := &po.File{Header: []po.Field{{Name: "Language", Value: c.language}, {Name: "X-Crowdin-Language", Value: c.crowdin}}}
		got, err := coverage.LocaleFor(c.path, file, "", "en", []model.Locale{c.held})
		require.NoError(t, err)
		require.Equal(t, c.want, got, c)
	}
	changes := report(t, "de-AT", armoury(`"strings": {"Sword": "Schwert"}`)).
		ImportPO("x.po", parsePO(t, "msgid \"Sword\"\nmsgstr \"Säbel\""), coverage.KeepCurrent)
	require.Equal(t, coverage.CodeNewRegion, changes.Warnings[0].Code)
}

func TestOverridesFollowKeys(t *testing.T) {
	const bow, crown = `{"item": "bow", "name": "Bow"}`, `{"item": "crown", "name": "Crown"}`
	game := func(items, pointer string) string {
		return `{"stalls": {"s": {"items": [` + items + `]}},
			"translations": {"fr": {"_meta": {"locale": "fr"}, "overrides": {"stalls": {"s": {"` + pointer + `": "Arc"}}}}}}`
	}
	moved := func(items, pointer string) []model.Diagnostic {
		return coverage.MovedOverrides(contenttest.Snapshot(t, game(bow+","+crown, pointer)), contenttest.Snapshot(t, game(items, pointer)))
	}
	swapped := contenttest.Snapshot(t, game(crown+","+bow, "/items/item=bow/name"))
	body := translation.Of(swapped).Translator(locale.Prefer("fr"), "en").Body(swapped, swapped.Definition("stalls", "s"))
	require.Equal(t, []string{"Crown", "Arc"}, []string{body.At("/items/0/name").Text, body.At("/items/1/name").Text})
	require.Empty(t, translation.Check(swapped, translation.Target))
	require.Empty(t, coverage.Of(swapped).Report("fr", "en").Stale())
	require.Empty(t, moved(crown+","+bow, "/items/item=bow/name"))
	require.Empty(t, moved(bow, "/items/0/name"))
	require.Contains(t, moved(crown+","+bow, "/items/0/name")[0].Message, `write the pointer as "/items/item=bow/name"`)

	byPosition := game(bow+","+crown, "/items/0/name")
	r := report(t, "fr", byPosition)
	require.Contains(t, string(r.PO()), `msgctxt "/stalls/s/items/item=bow/name"`)
	changes := r.ImportPO("fr.po", parsePO(t, strings.Replace(string(r.PO()), `"Arc"`, `"Arc long"`, 1)), coverage.KeepCurrent)
	require.Equal(t, `{"/items/item=bow/name":"Arc long"}`,
		changes.ApplyTo(contenttest.JSON(t, byPosition).At("/translations/fr")).At("/overrides/stalls/s").String())
}

func TestACopyTranslatesOnlyItsOwnKinds(t *testing.T) {
	snapshot := compiler.Compile(fstest.MapFS{
		"package.json": {Data: []byte(`{"packageId": "p", "version": "1", "content": [
			{"kind": "monsters", "sourcePath": "monsters.json"}, {"kind": "languages", "sourcePath": "languages.json"}]}`)},
		"settings/s.json": {Data: []byte(`{"settingId": "s", "packages": [{"packageId": "p"}]}`)},
		"monsters.json":   {Data: []byte(`{"goblin": {"name": "Goblin"}, "orc": {"name": "Orc 2"}}`)},
		"languages.json": {Data: []byte(
			`{"goblin": {"name": "Goblin"}, "old": {"name": "Goblin"}, "orc": {"name": "Orc"}, "elvish": {"name": "Elvish"}}`)},
	}, compiler.Options{}).Snapshot
	changes := importCopy(t, snapshot, "languages.json",
		`{"goblin": {"name": "Gobelin"}, "orc": {"name": "Orque"}, "elvish": {"name": "Elfe"}}`)
	require.JSONEq(t, `{"_meta": {"locale": "fr"}, "strings": {"Elvish": "Elfe"},
		"overrides": {"languages": {"goblin": {"/name": "Gobelin"}, "old": {"/name": "Gobelin"}, "orc": {"/name": "Orque"}}}}`,
		changes.File.JSON().String())
}

func TestASourceIsFoundHoweverAnEditorHasEncodedIt(t *testing.T) {
	texts := report(t, "fr", `{"mobs": {"a": {"name": "Café bear\nAsleep"}}}`)
	for _, source := range []string{"Cafe\u0301 bear\\nAsleep", "Café\u00a0bear\\nAsleep", `Café bear\r\nAsleep`} {
		changes := texts.ImportPO("fr.po", parsePO(t, "msgid \""+source+"\"\nmsgstr \"Chut\u00a0!\""), coverage.KeepCurrent)
		require.Equal(t, map[string]string{"Café bear\nAsleep": "Chut\u00a0!"}, changes.File.Strings)
		require.Empty(t, changes.Warnings)
	}
}
