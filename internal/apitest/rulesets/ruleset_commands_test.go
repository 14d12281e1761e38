package rulesets

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

func rulesetFile(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func TestRulesetViewCommand(t *testing.T) {
	t.Parallel()
	gravewatch := corpus.Path(t, "corpus/marinara/gravewatch.json")
	translation := rulesetFile(t, "any, name.txt", []byte(rulesettest.Translation("pt", "Watch pistol", "Pistola\u001b de vigia")))
	args := []string{"ruleset", "view", gravewatch, "--layer", "long_night", "--layer", "gone", "--locale", "pt-BR", "--translation",
		translation}

	result := testkit.Run(t, append(args, "--json")...)
	require.Equal(t, 0, result.Status, result.Stderr)
	require.Contains(t, result.Stderr, `Dropped (UNKNOWN): "gone" is not a layer`)
	view := testkit.ParseJSON(t, result.Stdout)
	view.Is("/appliedLayers", `["long_night"]`)
	view.Is("/ruleset/catalogs/2/entries/3/item/cost", `{"amount":15,"unit":"shilling"}`)
	require.Equal(t, "Pistola\u001b de vigia", view.Text("/ruleset/catalogs/2/entries/3/label"))
	require.Regexp(t, `watch-pistol +Pistola  de vigia +15 shillings`, testkit.Run(t, args...).Stdout)

	choice := rulesetFile(t, "choice.json", []byte(`{"layer.long_night": true}`))
	require.Contains(t, testkit.Run(t, "ruleset", "view", gravewatch, "--choice", choice).Stdout, "Layers on: The long night")

	borrower := rulesetFile(t, "bog.json", rulesettest.Fen(t, "/id", `"bog"`, "/catalogs/0/entries", "", "/catalogs/0/from",
		`{"ruleset":"fen","catalog":"spells"}`))
	require.Contains(t, testkit.Run(t, "ruleset", "view", borrower, "--borrow-from", rulesetFile(t, "fen.json", rulesettest.Fen(t))).Stdout,
		"Spells (3)")

	for want, c := range map[string]struct {
		status int
		args   []string
	}{
		"FILE_UNREADABLE":                  {1, []string{"absent.json"}},
		"broken.json:1:8: error JSON_INVA": {1, []string{rulesetFile(t, "broken.json", []byte(`{"id": }`))}},
		"RULESET_LENDER_MISSING":           {1, []string{borrower}},
		"BAD_USER_INPUT":                   {2, []string{gravewatch, "--locale", "not a tag"}},
	} {
		result := testkit.Run(t, append([]string{"ruleset", "view"}, c.args...)...)
		require.Equal(t, c.status, result.Status, want)
		require.Contains(t, result.Stderr, want)
	}
}

func TestAPackedRulesetImportsAgain(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		folder, packed := t.TempDir(), filepath.Join(t.TempDir(), "ferry.ruleset.json")
		require.NoError(t, os.CopyFS(folder, os.DirFS(filepath.Join(corpus.ModuleRoot(t), "examples", "ferry"))))
		french := rulesetFile(t, "french.json", []byte(rulesettest.Translation("fr", "Return", "Aller-retour")))
		result := testkit.Run(t, "ruleset", "pack", folder, "--translation", french, "-o", packed)
		require.Equal(t, testkit.Result{Stdout: result.Stdout}, result)

		require.Equal(t, "Imported ferry, version 1.\nTranslations stored: de, fr\n", s.Run("ruleset", "import", packed).Stdout)
		testkit.ParseJSON(t, s.Run("ruleset", "import", packed, "--json").Stdout).Is("/isNew", "false")
		s.Anyone.Query(`{ ruleset(key: "ferry") { view(layers: ["exact_change"], locale: "de") {
			entry(reference: "fares/return") { label price { text } } } } }`, nil).
			Is("/ruleset/view/entry", `{"label":"Hin und zurück","price":{"text":"12 Obolen"}}`)

		bare := filepath.Join(folder, "ruleset.json")
		refused := s.Run("ruleset", "import", bare)
		require.Equal(t, 1, refused.Status)
		require.Contains(t, refused.Stderr, "RULESET_CATALOG_MISSING: catalogs.0.asset")
		require.Equal(t, 2, testkit.Run(t, "ruleset", "pack", folder, "-o", bare).Status)

		fares, unwritten := filepath.Join(folder, "catalogs", "fares.json"), filepath.Join(folder, "out.json")
		require.NoError(t, os.WriteFile(fares, []byte(`{"schemaVersion": 2, "catalog": "fares", "entries": []}`), 0o600))
		require.Contains(t, testkit.Run(t, "ruleset", "pack", bare, "-o", unwritten).Stderr, fares+":1:19: error RULESET_INVALID")
		require.NoFileExists(t, unwritten)
	})
}

func TestAFolderDoesForItsPackageFile(t *testing.T) {
	t.Parallel()
	s, folder := testkit.Start(t, dbtest.SQLite(t)), t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS(filepath.Join(corpus.ModuleRoot(t), "examples", "ferry"))))
	require.Contains(t, testkit.Run(t, "ruleset", "view", folder, "--locale", "de").Stdout, "Hin und zurück")
	require.Contains(t, testkit.Run(t, "ruleset", "view", folder, "--locale", "fr").Stderr, "No translation serves that --locale")
	require.Empty(t, testkit.Run(t, "ruleset", "view", folder, "--locale", "en-GB").Stderr)
	require.Equal(t, "Imported ferry, version 1.\nTranslations stored: de\n", s.Run("ruleset", "import", folder).Stdout)

	packed := filepath.Join(t.TempDir(), "ferry.ruleset.json")
	require.Zero(t, testkit.Run(t, "ruleset", "pack", folder, "--no-translations", "-o", packed).Status)
	require.Equal(t, "ferry, version 1, is unchanged.\n", s.Run("ruleset", "import", packed).Stdout)

	broken := rulesetFile(t, "fr.json", []byte(`{"ruleset": {}}`))
	require.Contains(t, testkit.Run(t, "ruleset", "view", folder, "--translation", broken).Stderr, broken+" cannot be used")
	misnamed := filepath.Join(folder, "locales", "de_AT.json")
	require.NoError(t, os.WriteFile(misnamed, []byte(rulesettest.Translation("de-AT")), 0o600))
	require.Contains(t, testkit.Run(t, "ruleset", "view", folder).Stderr, misnamed+": error RULESET_PACKAGE_INVALID")
	fares := filepath.Join(folder, "catalogs", "fares.json")
	require.NoError(t, os.WriteFile(fares, []byte(`{"schemaVersion": 2, "catalog": "fares", "entries": []}`), 0o600))
	for _, command := range [][]string{{"ruleset", "view"}, {"ruleset", "import"}, {"sheet", "dry-run"}, {"translations", "status"}} {
		require.Contains(t, s.Run(append(command, folder)...).Stderr, fares+":1:19: error RULESET_INVALID", command)
	}
}

func TestGoingForwardAfterARollback(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, dbtest.SQLite(t))
	second := rulesetFile(t, "fen.json", rulesettest.Fen(t, "/version", "2"))
	s.ImportRuleset(rulesettest.Fen(t))
	require.Equal(t, "Imported fen, version 2.\n", s.Run("ruleset", "import", second).Stdout)
	require.Zero(t, s.Run("ruleset", "rollback", "fen").Status)
	require.Contains(t, s.Run("ruleset", "import", second).Stdout, "run `lorekeep ruleset use fen 2`")
	require.Equal(t, "Now current: fen, version 2.\n", s.Run("ruleset", "use", "fen", "2").Stdout)
	s.Anyone.Query(`{ ruleset(key: "fen") { version } }`, nil).Is("/ruleset/version", "2")
	require.Contains(t, s.Run("ruleset", "use", "fen", "3").Stderr, "NOT_FOUND")
	require.Equal(t, 2, s.Run("ruleset", "use", "fen", "2.0.0").Status)
}
