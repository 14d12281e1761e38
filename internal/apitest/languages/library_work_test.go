package languages

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func importFen(t *testing.T, s *testkit.Server, edits []string, flags ...string) testkit.Result {
	t.Helper()
	path := write(t, t.TempDir(), "fen.json", string(rulesettest.Fen(t, edits...)))
	result := s.Run(append([]string{"ruleset", "import", path}, flags...)...)
	require.Zero(t, result.Status, result.Stderr)
	return result
}

func editFen(s *testkit.Server, locale string, changes ...testkit.Vars) testkit.JSON {
	return s.Admin.Try(`mutation($locale: Locale!, $changes: [TextChangeInput!]!) {
		rulesetTranslationEdit(input: {ruleset: "fen", locale: $locale, changes: $changes}) {
			ruleset { locales } clashes { source current incoming } userErrors { code message }
		} }`, testkit.Vars{"locale": locale, "changes": changes})
}

func readsAs(s *testkit.Server, locale string, texts ...string) []string {
	return s.Anyone.Query(`query($locale: Locale, $texts: [String!]!) { ruleset(key: "fen") { view(locale: $locale) {
		translate(texts: $texts) { text } } } }`, testkit.Vars{"locale": locale, "texts": texts}).Texts("/ruleset/view/translate", "/text")
}

func TestTheNextVersionTakesTranslationsOver(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		german := func(pairs ...string) string {
			return write(t, t.TempDir(), "de.json", rulesettest.Translation("de", pairs...))
		}
		importFen(t, s, []string{"/version", "1"}, "--translation", german("Fen", "Moor", "Untrained", "Ungeübt", "Long gone", "Weg"))

		second := []string{"/version", "2", "/name", `"Fens"`}
		require.Contains(t, importFen(t, s, second).Stderr, "version 1 is translated into de, and version 2 is not")
		require.Equal(t, []string{"Untrained"}, readsAs(s, "de", "Untrained"))

		carried := importFen(t, s, second, "--carry-translations")
		require.Contains(t, carried.Stdout, "Translations carried over: de")
		require.Contains(t, carried.Stderr, `version 2 no longer has "Fen"; what translates`)
		require.Equal(t, []string{"Ungeübt"}, readsAs(s, "de", "Untrained"))
		require.Contains(t, s.Run("translations", "status", "--ruleset", "fen", "--locale", "de").Stdout, `"Fen"`)

		third := importFen(t, s, []string{"/version", "3"}, "--carry-translations", "--translation", german("Untrained", "Laie"))
		require.Contains(t, third.Stderr, `changes or drops the translations of "Untrained"; version 2 still has them`)
		require.Equal(t, []string{"Moor", "Laie"}, readsAs(s, "de", "Fen", "Untrained"))

		again := importFen(t, s, []string{"/version", "3"}, "--translation", german("Untrained", "Laie"))
		require.Contains(t, again.Stderr, `changes or drops the translations of "Fen", "Long gone"`)
	})
}

func TestCorrectionsStayAboveThePacks(t *testing.T) {
	withStore(t, func(t *testing.T, s *testkit.Server, registry *fakeRegistry) {
		registry.list(1, "de", "Moor", "ru", "Топь")
		registry.serve(russian, http.NotFound)
		install(s, "").Is("/current/locales", `["de"]`)
		require.Zero(t, s.Run("translations", "import", poFile(t, "ru", "Untrained", "Новичок"), "--ruleset", "fen").Status)
		editFen(s, "de", testkit.Vars{"source": "Fen", "text": "Ried", "expected": "Moor"}).Is("/ruleset/locales", `["de", "ru"]`)

		registry.list(1, "de", "Meer", "ru", "Топь")
		install(s, "")
		require.Equal(t, []string{"Топь", "Новичок"}, readsAs(s, "ru", "Fen", "Untrained"), "a late pack")
		require.Equal(t, "Ried", nameIn(s, "de"), "a corrected pack")

		registry.list(2, "de", "Sumpf")
		install(s, "").Is("/current/locales", `["de", "ru"]`)
		require.Equal(t, "Ried", nameIn(s, "de"), "an update")
		editFen(s, "de", testkit.Vars{"source": "Untrained", "text": "Ungeübt"})
		s.Run("ruleset", "rollback", "fen")
		s.Restart()
		require.Equal(t, []string{"Ried", "Ungeübt"}, readsAs(s, "de", "Fen", "Untrained"), "a rollback")

		install(s, "")
		editFen(s, "de", testkit.Vars{"source": "Fen", "text": ""})
		require.Equal(t, []string{"Sumpf", "Ungeübt"}, readsAs(s, "de", "Fen", "Untrained"), "without its correction, a text is the pack's")
		remove := []string{"translations", "remove", "--ruleset", "fen", "--locale", "de"}
		require.Equal(t, "Removed the de corrections of fen.\n", s.Run(remove...).Stdout)
		require.Equal(t, []string{"Sumpf", "Untrained"}, readsAs(s, "de", "Fen", "Untrained"))
		require.Contains(t, s.Run(remove...).Stderr, "only the catalog's pack")
	})
}

func TestALanguageThatAnOlderServerStoredByHandOutlivesAnUpdate(t *testing.T) {
	withStore(t, func(t *testing.T, s *testkit.Server, registry *fakeRegistry) {
		registry.list(1)
		install(s, "")
		data := []byte(rulesettest.Translation("de", "Untrained", "Ungeübt"))
		require.NoError(t, s.Database.Write(t.Context(), func(tx *db.Session) error {
			stored := model.StoredTranslation{Locale: "de", Hash: jsondoc.HashBytes(data)}
			require.NoError(t, tx.Library().SetTranslation(&model.RulesetVersion{Key: "fen", Version: 1}, stored, data))
			return tx.Library().RecordChange("fen", 1)
		}))
		registry.list(2, "de", "Sumpf")
		install(s, "")
		require.Equal(t, []string{"Sumpf", "Ungeübt"}, readsAs(s, "de", "Fen", "Untrained"))
	})
}

func TestTwoTranslatorsOfOneRuleset(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		importFen(t, s, nil)
		editFen(s, "de", testkit.Vars{"source": "Fen", "text": "Moor", "expected": ""}, testkit.Vars{"source": "Untrained", "text": "Roh"})
		exported := s.Run("translations", "export", "--ruleset", "fen", "--locale", "de").Stdout
		editFen(s, "de", testkit.Vars{"source": "Fen", "text": "Ried"}, testkit.Vars{"source": "Untrained", "text": "Ungeübt"})

		late := editFen(s, "de", testkit.Vars{"source": "Untrained", "text": "Laie"},
			testkit.Vars{"source": "Fen", "text": "Sumpf", "expected": "Moor"})
		require.Equal(t, "EDIT_CONFLICT", late.Refusal())
		late.Is("/clashes", `[{"source": "Fen", "current": "Ried", "incoming": "Sumpf"}]`)
		require.Equal(t, "NOT_FOUND", editFen(s, "de", testkit.Vars{"source": "No such text", "text": "x"}).Refusal())
		require.Equal(t, "INVALID_INPUT", editFen(s, "de", testkit.Vars{"source": "Fen", "text": strings.Repeat("x", 16001)}).Refusal())
		require.Equal(t, "INVALID_INPUT", editFen(s, "en", testkit.Vars{"source": "Fen", "text": "Bog"}).Refusal())

		second := strings.Replace(exported, `msgstr "Moor"`, `msgstr "Sumpf"`, 1)
		s.Admin.Try(`mutation($text: String) { rulesetTranslationImport(input: {
			ruleset: "fen", file: {path: "de.po", text: $text}, overwrite: true, dryRun: true
		}) { changes { source before after } clashes { source current incoming } userErrors { code } } }`, testkit.Vars{"text": second}).Is("", `{
			"changes": [{"source": "Fen", "before": "Ried", "after": "Sumpf"}],
			"clashes": [{"source": "Fen", "current": "Ried", "incoming": "Sumpf"}], "userErrors": []}`)
		bring := []string{"translations", "import", write(t, t.TempDir(), "de.po", second), "--ruleset", "fen"}
		require.Contains(t, s.Run(bring...).Stdout, "1 changed on both sides")
		require.Equal(t, []string{"Ried", "Ungeübt"}, readsAs(s, "de", "Fen", "Untrained"))
		s.Run(append(bring, "--overwrite")...)
		require.Equal(t, []string{"Sumpf", "Ungeübt"}, readsAs(s, "de", "Fen", "Untrained"))
	})
}

func TestAWrongFileOrLanguageDoesNotStay(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		importFen(t, s, nil)
		importFen(t, s, []string{"/id", `"bog"`})
		ofBog := strings.Replace(s.Run("translations", "export", "--ruleset", "bog", "--locale", "de").Stdout,
			"msgid \"Fen\"\nmsgstr \"\"", "msgid \"Fen\"\nmsgstr \"Moor\"", 1)
		bring := []string{"translations", "import", "--ruleset", "fen", write(t, t.TempDir(), "de.po", ofBog)}
		require.Contains(t, s.Run(bring...).Stderr, `exported from "bog", not from "fen"`)
		unrelated := poFile(t, "de", "Fen", "Moor", "Laser", "Laser", "Warp drive", "Warpantrieb")
		require.Contains(t, s.Run("translations", "import", "--ruleset", "fen", unrelated).Stderr, `"fen" has 1 of its 3 texts`)
		require.Contains(t, s.Run(append(bring, "--allow-other-ruleset", "--dry-run")...).Stdout, "1 text new or changed")
		require.Equal(t, "Fen", nameIn(s, "de"))

		s.Run(append(bring, "--allow-other-ruleset")...)
		require.Equal(t, "Moor", nameIn(s, "de"))
		remove := []string{"translations", "remove", "--ruleset", "fen", "--locale", "de"}
		require.Contains(t, s.Run(remove...).Stdout, "Removed de from fen")
		record(s).Is("/locales", `[]`)
		require.Contains(t, s.Run(remove...).Stderr, "has no translation into de")
	})
}

func TestTextsSayWhatAnEditWouldReplace(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, db.Config{DataDir: t.TempDir()})
	s.Publish(`{
		"beasts": {"a": {"name": "Wolf"}, "b": {"name": "Wolf"}, "c": {"name": "Wolf 2"}, "d": {"name": "Bear", "text": "Hugs {foe}"}},
		"translations": {"pt": {"_meta": {"locale": "pt"},
			"strings": {"Wolf": "Lobo", "Hugs {foe}": "Abraça"}, "overrides": {"beasts": {"a": {"/name": "Loba"}}}}}
	}`)
	s.Anyone.Query(`query($setting: String!) { setting(key: $setting) { revision { translationCoverage(locale: "pt") {
		found: texts(search: "LOBO") { nodes { text ownText sharedPlace { key } sharedPlaceCount overrides { place { key } text isInherited } } }
		wrong: texts(wrongTokens: true) { nodes { source } }
		kept: texts(status: MISSING, including: ["Wolf"]) { nodes { source } }
	} } } }`, testkit.Vars{"setting": testkit.Setting}).Is("/setting/revision/translationCoverage", `{
		"found": {"nodes": [
			{"text": "Lobo", "ownText": "Lobo", "sharedPlace": {"key": "b"}, "sharedPlaceCount": 1,
				"overrides": [{"place": {"key": "a"}, "text": "Loba", "isInherited": false}]},
			{"text": "Lobo 2", "ownText": null, "sharedPlace": {"key": "c"}, "sharedPlaceCount": 1, "overrides": []}]},
		"wrong": {"nodes": [{"source": "Hugs {foe}"}]},
		"kept": {"nodes": [{"source": "Wolf"}, {"source": "Bear"}]}}`)
}
