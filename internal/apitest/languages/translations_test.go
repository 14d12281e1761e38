package languages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

const bestiary = `{
	"beasts": {"wolf": {"name": "Wolf", "text": "Bites for {damage}"}, "bear": {"name": "Cave bears"}},
	"translations": {
		"pt": {"_meta": {"locale": "pt"}, "strings": {"Wolf": "Lobo", "Cave bear": "Urso", "Bites for {damage}": "Morde"}},
		"br": {"_meta": {"locale": "pt-BR"}, "strings": {"Cave bears": "Ursos"}},
		"ar": {"_meta": {"locale": "ar"}, "overrides": {"beasts": {"wolf": {"/name": "ذئب"}}}}
	}
}`

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func read(t *testing.T, parts ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	require.NoError(t, err)
	return string(data)
}

func succeed(t *testing.T, args ...string) testkit.Result {
	t.Helper()
	result := testkit.Run(t, args...)
	require.Zero(t, result.Status, result.Stderr)
	return result
}

// poFile writes a PO file of a language, from pairs of a source and its translation.
func poFile(t *testing.T, language string, pairs ...string) string {
	text := "msgid \"\"\nmsgstr \"Language: " + language + "\\n\"\n"
	for i := 0; i < len(pairs); i += 2 {
		text += "\nmsgid \"" + pairs[i] + "\"\nmsgstr \"" + pairs[i+1] + "\"\n"
	}
	return write(t, t.TempDir(), "work.po", text)
}

func TestStrings(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(bestiary)
		strings := func(locale string) testkit.Response {
			return s.Anyone.Do(testkit.Operation(t, "content", "Strings"),
				testkit.Vars{"setting": testkit.Setting, "locale": locale, "texts": []string{"Wolf 2", "Cave bears", "Owl"}})
		}
		strings("PT_br").Data().Is("/setting/revision/translate", `[
			{"source": "Wolf 2", "text": "Lobo 2", "locale": "pt"},
			{"source": "Cave bears", "text": "Ursos", "locale": "pt-BR"},
			{"source": "Owl", "text": "Owl", "locale": "en"}]`)
		require.Equal(t, []string{"en", "en", "en"}, strings("tlh").Data().Texts("/setting/revision/translate", "/locale"))
		require.Equal(t, "BAD_USER_INPUT", strings("no such").Code())

		s.Anyone.WithHeader("Accept-Language", "ja, pt;q=0.2, ar-EG;q=0.8").Query(`query($setting: String!) { setting(key: $setting) { revision {
			sourceLocale locales language { locale direction } definition(kind: "beasts", key: "wolf") { name asked: name(locale: "pt") }
		} } }`, testkit.Vars{"setting": testkit.Setting}).Is("/setting/revision", `{"sourceLocale": "en", "locales": ["ar", "pt", "pt-BR"],
			"language": {"locale": "ar", "direction": "RTL"}, "definition": {"name": "ذئب", "asked": "Lobo"}}`)
	})
}

func TestCoverageOfARevision(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(bestiary)
		s.Anyone.Query(`query($setting: String!) { setting(key: $setting) { revision {
			translationCoverages { locale translatedCount }
			source: translationCoverage(locale: "en") { locale }
			translationCoverage(locale: "pt") {
				textCount missingCount staleCount tokenMismatchCount
				texts(status: MISSING) { nodes { source status text places { kind key pointer } } }
				stale { nodes { source text likelySource } }
				tokenMismatches { nodes { source lost invented } }
			}
		} } }`, testkit.Vars{"setting": testkit.Setting}).Is("/setting/revision", `{
			"translationCoverages": [{"locale": "ar", "translatedCount": 1}, {"locale": "pt", "translatedCount": 2},
				{"locale": "pt-BR", "translatedCount": 3}],
			"source": null,
			"translationCoverage": {
				"textCount": 3, "missingCount": 1, "staleCount": 1, "tokenMismatchCount": 1,
				"texts": {"nodes": [{"source": "Cave bears", "status": "MISSING", "text": null,
					"places": [{"kind": "beasts", "key": "bear", "pointer": "/name"}]}]},
				"stale": {"nodes": [{"source": "Cave bear", "text": "Urso", "likelySource": "Cave bears"}]},
				"tokenMismatches": {"nodes": [{"source": "Bites for {damage}", "lost": ["{damage}"], "invented": []}]}
			}}`)

		folder := t.TempDir()
		require.NoError(t, os.CopyFS(folder, testkit.Package(t, bestiary)))
		for _, args := range [][]string{{"status"}, {"status", "--json"}, {"export", "--locale", "pt"}, {"export", "--locale", "de"}} {
			args = append([]string{"translations"}, args...)
			require.Equal(t, succeed(t, append(args, folder)...), s.Run(args...), "the server and the folder agree on %s", args)
		}
		checked := s.Run("translations", "status", "--locale", "pt", "--check")
		require.Equal(t, 1, checked.Status)
		require.Regexp(t, `(?s)pt +2 of 3 \(66%\) +1 +1 +1.*"Cave bear" is likely now "Cave bears".*loses \{damage\}`, checked.Stdout)
		require.Equal(t, 2, s.Run("translations", "export", "--locale", "en").Status)
	})
}

func TestImportIntoPackages(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	write(t, root, "base/package.json", `{"packageId": "base", "version": "1", "content": [
		{"kind": "beasts", "sourcePath": "beasts.json", "artifactPath": "beasts/a.json"},
		{"kind": "translations", "sourcePath": "all.json", "artifactPath": "translations/a.json"}]}`)
	write(t, root, "base/settings/s.json", `{"settingId": "s", "packages": [{"packageId": "base"}, {"packageId": "mod"}]}`)
	write(t, root, "base/beasts.json", `{"wolf": {"name": "Wolf"}, "bear": {"name": "Bear"}}`)
	write(t, root, "base/all.json", `{"pt": {"_meta": {"locale": "pt"}, "strings": {
  "Wolf": "Lobo", // Not the surname.
  "Gone": "Foi"
}}}`)
	write(t, root, "mod/package.json", `{"packageId": "mod", "version": "1"} // Empty so far.`+"\n")

	result := succeed(t, "translations", "import", poFile(t, "pt", "Wolf", "Loba", "Bear", "Urso"), root, "--prune")
	require.Equal(t, "pt: 2 texts new or changed, 1 stale and deleted.\nWrote "+root+"/base/all.json\n", result.Stdout)
	require.Equal(t, `{"pt": {"_meta": {"locale": "pt"}, "strings": {
  "Wolf": "Loba", // Not the surname.
  "Bear": "Urso"
}}}`, read(t, root, "base/all.json"))
	succeed(t, "translations", "status", root, "--check")

	succeed(t, "translations", "import", root, poFile(t, "pt", "Wolf", "Lobisomem"), "--package", "mod")
	require.Contains(t, read(t, root, "mod/translations/pt.json"), "Lobisomem")
	require.Contains(t, read(t, root, "mod/package.json"), "// Empty so far.")
	require.Contains(t, succeed(t, "translations", "export", root, "--locale", "pt").Stdout, `msgstr "Lobisomem"`)
	require.Contains(t, succeed(t, "translations", "import", root, poFile(t, "pt", "Wolf", "Cão"), "--package", "base").Stderr,
		"TRANSLATION_SHADOWED")

	unlisted := write(t, root, "mod/translations/de.json", "someone's notes")
	before := read(t, root, "mod/package.json")
	for want, args := range map[string][]string{
		"is in the way":         {poFile(t, "de", "Wolf", "Wolf")},
		"says that it is in de": {poFile(t, "de", "Wolf", "Wolf"), "--locale", "pt"},
		"names no Language":     {poFile(t, "", "Wolf", "Wolf")},
		"work.po:5:1: error":    {poFile(t, "fr", "Wolf", `Le "loup"`)},
		"FILE_UNREADABLE":       {filepath.Join(root, "absent.po")},
		"nothing in":            {"--parallel", t.TempDir(), "--locale", "fr"},
	} {
		result := testkit.Run(t, append([]string{"translations", "import", root}, args...)...)
		require.Equal(t, 1, result.Status, want)
		require.Contains(t, result.Stderr, want)
	}
	require.Equal(t, []string{before, "someone's notes"}, []string{read(t, root, "mod/package.json"), read(t, unlisted)})
}

func TestImportBesideARuleset(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(filepath.Join(corpus.ModuleRoot(t), "examples", "ferry"))))
	exported := succeed(t, "translations", "export", folder, "--locale", "fr").Stdout
	edited := strings.Replace(exported, "msgid \"Return\"\nmsgstr \"\"", "msgid \"Return\"\nmsgstr \"Aller-retour\"", 1)
	succeed(t, "translations", "import", write(t, t.TempDir(), "fr.po", edited), folder)
	require.JSONEq(t, `{"_meta": {"locale": "fr"}, "ruleset": {"Return": "Aller-retour"}}`, read(t, folder, "locales/fr.json"))

	packed := filepath.Join(t.TempDir(), "ferry.ruleset.json")
	succeed(t, "ruleset", "pack", folder, "-o", packed)
	require.Regexp(t, `fr +1 of`, succeed(t, "translations", "status", packed).Stdout)
}

func TestImportIntoTheLibrary(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		dir := t.TempDir()
		s.Run("ruleset", "import", write(t, dir, "fen.json", string(rulesettest.Fen(t))),
			"--translation", write(t, dir, "de.json", rulesettest.Translation("de", "Untrained", "Ungeübt", "Gone", "Weg")))
		require.Regexp(t, `de +1 of \d+ .* 1 +0`, s.Run("translations", "status", "--ruleset", "fen").Stdout)

		result := s.Run("translations", "import", poFile(t, "de", "Fen", "Moor", "Untrained", ""), "--ruleset", "fen", "--prune")
		require.Equal(t, "de: 1 text new or changed, 1 stale and deleted.\n", result.Stdout, result.Stderr)
		require.Equal(t, "Moor", nameIn(s, "de"))
		require.Regexp(t, `de +2 of \d+ .* 0 +0`, s.Run("translations", "status", "--ruleset", "fen").Stdout)

		for want, args := range map[string][]string{
			"PO_INVALID":       {poFile(t, "de", "Fen", `"`), "--ruleset", "fen"},
			"NOT_FOUND":        {poFile(t, "de", "Fen", "x"), "--ruleset", "fen", "--ruleset-version", "9"},
			"LOCALE_NOT_KEPT":  {poFile(t, "fr", "Fen", "x"), "--ruleset", "fen"},
			"allowed is 16000": {poFile(t, "de", "Fen", strings.Repeat("x", 16001)), "--ruleset", "fen"},
			"FORBIDDEN":        {poFile(t, "de", "Fen", "x"), "--ruleset", "fen", "--key", s.As(model.RoleAuthor, "one").Credential},
		} {
			require.Contains(t, s.Run(append([]string{"translations", "import"}, args...)...).Stderr, want)
		}
		require.Equal(t, "Moor", nameIn(s, "de"))
	}, keeping("de"))
}

func TestFireballReadsInFrench(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "srd")
	require.NoError(t, os.CopyFS(folder, os.DirFS(corpus.Path(t, "corpus/5e-srd/en"))))
	succeed(t, "init", folder)
	imported := succeed(t, "translations", "import", "--parallel", corpus.Path(t, "corpus/5e-srd/fr-FR"), folder)
	require.Contains(t, imported.Stderr, "TRANSLATION_REGION_ONLY")

	s := testkit.Start(t, db.Config{DataDir: t.TempDir()})
	require.Zero(t, s.Run("publish", folder).Status)
	body := s.Anyone.Query(
		`{ setting(key: "default") { revision { definition(kind: "spells", key: "fireball") { body(locale: "fr-FR") } } } }`, nil).
		At("/setting/revision/definition/body")
	require.Equal(t, []string{"fireball", "Boule de feu"}, []string{body.Text("/index"), body.Text("/name")})
	require.Contains(t, body.Text("/desc/0"), "Une éclatante traînée lumineuse")
}

func TestASettingsOwnTextsAreTranslatedAndNeverPruned(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write(t, folder, "package.json",
		`{"packageId": "base", "version": "1.0.0", "content": [{"kind": "beasts", "sourcePath": "b.json", "artifactPath": "beasts/b.json"}]}`)
	write(t, folder, "b.json", `{"wolf": {"name": "Wolf"}}`)
	write(t, folder, "settings/game.json",
		`{"settingId": "game", "displayName": "The Wilds", "description": "Run.", "packages": [{"packageId": "base"}]}`)
	require.Contains(t, succeed(t, "translations", "export", folder, "--locale", "de").Stdout, `msgid "The Wilds"`)
	succeed(t, "translations", "import", poFile(t, "de", "The Wilds", "Die Wildnis", "Wolf", "Isegrim"), folder)
	succeed(t, "translations", "import", poFile(t, "de", "Wolf", "Grauwolf"), folder, "--prune")

	s := testkit.Start(t, db.Config{DataDir: t.TempDir()})
	const query = `{ setting(key: "game") { displayName(locale: "de") revision { translationCoverage(locale: "de") {
		staleCount texts(status: MISSING) { nodes { source places { kind key pointer } } } } } } }`
	require.Zero(t, s.Run("publish", folder).Status)
	s.Admin.Query(query, nil).Is("/setting", `{"displayName": "Die Wildnis", "revision": {"translationCoverage": {"staleCount": 0,
		"texts": {"nodes": [{"source": "Run.", "places": [{"kind": "settings", "key": "game", "pointer": "/description"}]}]}}}}`)

	write(t, folder, "settings/game.json", `{"settingId": "game", "packages": [{"packageId": "base"}]}`)
	require.Zero(t, s.Run("publish", folder).Status)
	s.Admin.Query(query, nil).Is("/setting/revision/translationCoverage", `{"staleCount": 1, "texts": {"nodes": []}}`)
}
