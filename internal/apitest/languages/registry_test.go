package languages

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const (
	artifact = "ruleset-fen-1.0.0.ruleset.json"
	russian  = "ruleset-fen-1.0.0.ru.json"
)

func TestInstallUpdateAndRollBack(t *testing.T) {
	withStore(t, func(t *testing.T, s *testkit.Server, registry *fakeRegistry) {
		registry.list(1, "ru", "Топь", "pt", "Pântano")
		require.Regexp(t, `ruleset-fen +1.0.0 +- .* Pântano +Wet ground.`, s.Run("ruleset", "search", "pantano", "--locale", "pt_BR").Stdout)
		require.Contains(t, s.Run("ruleset", "search", "ground", "fen", "WET").Stdout, "ruleset-fen")
		require.NotContains(t, s.Run("ruleset", "search", "pantano").Stdout, "ruleset-fen")
		require.Zero(t, registry.count("ruleset-fen-1.0.0.pt.json"), "a card needs no pack")
		require.Contains(t, s.Run("ruleset", "install", "fen").Stderr, `did you mean "ruleset-fen"`)

		require.Equal(t, "Installed ruleset-fen 1.0.0 (ruleset fen, version 1).\nTranslations: pt, ru\n",
			s.Run("ruleset", "install", "ruleset-fen").Stdout)
		require.Equal(t, "Топь", nameIn(s, "ru"))
		require.Regexp(t, `fen +1 +Fen +catalog: ruleset-fen 1.0.0 +pt ru`, s.Run("ruleset", "list").Stdout)

		registry.list(1, "pt", "Brejo", "de", "Moor")
		require.Contains(t, s.Run("ruleset", "update").Stdout, "is up to date")
		require.Equal(t, []string{"Brejo", "Moor", "Fen"}, []string{nameIn(s, "pt"), nameIn(s, "de"), nameIn(s, "ru")})
		s.Run("ruleset", "update", "ruleset-fen")
		require.Equal(t, []int{1, 1}, []int{registry.count(artifact), registry.count("ruleset-fen-1.0.0.de.json")},
			"what is held is not fetched again")

		registry.list(2, "de", "Sumpf")
		s.Clock.Advance(time.Minute)
		testkit.ParseJSON(t, s.Run("ruleset", "search", "--json").Stdout).Is("/0/isUpdate", "true")
		testkit.ParseJSON(t, s.Run("ruleset", "update", "fen", "--json").Stdout).Is("/0/current/locales", `["de"]`)
		require.Equal(t, "Sumpf", nameIn(s, "de"))
		s.Anyone.Query(`{ ruleset(key: "fen", version: 1) { locales } }`, nil).Is("/ruleset/locales", `[]`)
		require.Equal(t, "CATALOG_DOWNGRADE", install(s, "1.0.0").Refusal())

		require.Equal(t, "Rolled back to ruleset-fen 1.0.0 (ruleset fen, version 1).\n", s.Run("ruleset", "rollback", "fen").Stdout)
		require.Equal(t, "Fen", nameIn(s, "de"))
		awaitRecord(t, s, "/locales", "de")
		require.Equal(t, "Moor", nameIn(s, "de"))
		require.Contains(t, s.Run("ruleset", "rollback", "fen").Stderr, "NO_PREVIOUS_VERSION")

		require.Contains(t, s.Run("ruleset", "update").Stdout, "Updated to ruleset-fen 2.0.0")
		require.Equal(t, "Sumpf", nameIn(s, "de"))
		registry.unlist("2.0.0")
		require.Contains(t, s.Run("ruleset", "update").Stdout, "2.0.0 (ruleset fen, version 2) is up to date")
	})
}

func TestAPackageIsTriedWithoutInstallingItAndItsPacksAreFetchedOnRequest(t *testing.T) {
	withStore(t, func(_ *testing.T, s *testkit.Server, registry *fakeRegistry) {
		try := func(version string) testkit.JSON {
			return s.Admin.Query(`query($version: String) { catalogIndex { locales
				sheetDryRun(package: "ruleset-fen", version: $version) { dryRun { rulesetVersion } diagnostics { code } } } }`,
				testkit.Vars{"version": version}).At("/catalogIndex")
		}
		registry.list(1, "ru", "Топь")
		registry.list(2, "de", "Sumpf", "ru", "Топь")
		install(s, "1.0.0")
		try("2.0.0").Is("/sheetDryRun/dryRun/rulesetVersion", "2")
		try("3.0.0").Is("", `{"locales": ["de", "ru"], "sheetDryRun": {"dryRun": null, "diagnostics": [{"code": "NOT_FOUND"}]}}`)
		record(s).Is("/version", "1")

		install(s, "2.0.0")
		s.Run("ruleset", "rollback", "fen")
		s.Admin.Mutate(`mutation { rulesetPacksFetch(input: {ruleset: "fen"}) { current { version locales } userErrors { code } } }`, nil).
			Is("/current", `{"version": 1, "locales": ["ru"]}`)
	})
}

func TestARefusedInstallationStoresNothing(t *testing.T) {
	withStore(t, func(t *testing.T, s *testkit.Server, registry *fakeRegistry) {
		sound := packageFile("1.0.0", rulesettest.Fen(t))
		listing := func(file string) func() {
			return func() { registry.edit("/artifact", registry.host(artifact, file)) }
		}
		answering := func(name string, handler http.HandlerFunc) func() { return func() { registry.serve(name, handler) } }
		broken := packageFile("1.0.0", rulesettest.Fen(t, "/name", ""))
		for _, c := range []struct {
			spoil         func()
			code, message string
			downloads     int
		}{
			{answering(artifact, serving(sound+" ")), "CATALOG_FILE_MISMATCH", "more than the", 1},
			{answering(artifact, serving(sound[1:])), "CATALOG_FILE_MISMATCH", "bytes, and the catalog lists", 1},
			{answering(artifact, serving(strings.Replace(sound, "Wet", "Dry", 1))), "CATALOG_FILE_MISMATCH", "SHA-256", 1},
			{listing(strings.Replace(sound, "Wet", "Dry", 1)), "CATALOG_FILE_MISMATCH", "the manifest inside", 1},
			{listing(string(rulesettest.Fen(t))), "CATALOG_FILE_MISMATCH", "it has no manifest", 1},
			{listing("PK\x03\x04"), "RULESET_INVALID", "nothing was imported", 1},
			{func() {
				listing(broken)()
				registry.edit("/manifest", testkit.ParseJSON(t, broken).At("/manifest").String())
			}, "RULESET_INVALID", "nothing was imported", 1},
			{answering(artifact, http.NotFound), "CATALOG_UNAVAILABLE", "status 404", 1},
			{answering(artifact, func(w http.ResponseWriter, r *http.Request) {
				http.Redirect(w, r, "http://"+r.Host+"/plain", http.StatusFound)
			}), "CATALOG_UNAVAILABLE", "it leaves https", 1},
			{func() { registry.edit("/locales/ru/url", `"`+registry.URL+`/fen-1.ru.json"`) }, "CATALOG_ENTRY_INVALID", "must end in", 0},
			{func() { registry.edit("/manifest/capabilityApi/minor", "900") }, "CATALOG_ENTRY_INVALID", "reads 1.0 to", 0},
			{func() { registry.edit("/manifest/contributions/assets/paths/-", `"locales/ru.json"`) }, "CATALOG_ENTRY_INVALID", "are packs", 0},
			{answering("index.json", serving("<html>")), "CATALOG_UNAVAILABLE", "is not a catalog's index", 0},
			{answering("index.json", serving(strings.Repeat(" ", 2<<20+1))), "CATALOG_UNAVAILABLE", "too large", 0},
		} {
			registry.list(1, "ru", "Топь")
			before := registry.count(artifact)
			c.spoil()
			refused := install(s, "")
			require.Equal(t, c.code, refused.Refusal(), c.message)
			require.Contains(t, refused.Text("/userErrors/0/message"), c.message)
			require.Equal(t, c.downloads, registry.count(artifact)-before, c.message)
		}
		s.Anyone.Query(`{ rulesets { totalCount } }`, nil).Is("/rulesets/totalCount", "0")
		require.Zero(t, registry.count(russian))
	})
}

func TestAnImportedRulesetIsNotReplaced(t *testing.T) {
	withStore(t, func(t *testing.T, s *testkit.Server, registry *fakeRegistry) {
		registry.list(2)
		s.Run("ruleset", "import", write(t, t.TempDir(), "fen.json", string(rulesettest.Fen(t))))
		refused := install(s, "")
		require.Equal(t, "RULESET_ORIGIN_CONFLICT", refused.Refusal())
		require.Contains(t, refused.Text("/userErrors/0/message"), `"fen"`)
		require.Contains(t, s.Run("ruleset", "update", "fen").Stderr, "imported from a file")
	})
}

func TestAFailedPackIsRetriedByReadersWithBackOff(t *testing.T) {
	withStore(t, func(t *testing.T, s *testkit.Server, registry *fakeRegistry) {
		registry.list(1, "de", "Moor", "ru", "Топь")
		registry.edit("/locales/ru", registry.host(russian, pack("uk", "Багно")))
		installed := s.Run("ruleset", "install", "ruleset-fen@1.0.0")
		require.Zero(t, installed.Status)
		require.Contains(t, installed.Stderr, `ru reads in English for now: `+russian+` is not a valid language pack: _meta.locale: is "uk"`)
		require.Equal(t, "Moor", nameIn(s, "de"))

		for attempt, backOff := range []time.Duration{2 * time.Second, 4 * time.Second} {
			require.Equal(t, "Fen", nameIn(s, "ru-RU"))
			awaitRecord(t, s, "/packs/1/retryAt", s.Clock.Now().Add(backOff).Format(time.RFC3339))
			s.Clock.Advance(backOff - time.Millisecond)
			nameIn(s, "ru")
			require.Equal(t, 2+attempt, registry.count(russian))
			s.Clock.Advance(time.Millisecond)
		}

		registry.list(1, "de", "Moor", "ru", "Топь")
		nameIn(s, "ru")
		awaitRecord(t, s, "/locales", "ru")
		require.Equal(t, "Топь", nameIn(s, "ru"))
		require.Equal(t, []int{4, 1}, []int{registry.count(russian), registry.count("ruleset-fen-1.0.0.de.json")})

		registry.list(1, "de", "Moor", "ru", "Болото")
		registry.serve(russian, http.NotFound)
		install(s, "").Is("/current/locales", `["de"]`) // The older pack does not stand in for the one that failed.
		registry.list(1, "de", "Moor", "ru", "Болото")
		s.Restart()
		awaitRecord(t, s, "/locales", "ru")
	})
}

func TestPacksFollowTheOperatorsLanguages(t *testing.T) {
	withStore(t, func(t *testing.T, s *testkit.Server, registry *fakeRegistry) {
		registry.list(1, "de", "Moor", "pt", "Pântano", "pt-BR", "Brejo", "ru", "Топь")
		install(s, "").Is("/current/locales", `["ru"]`)
		require.Zero(t, registry.count("ruleset-fen-1.0.0.de.json"))

		registry.serve("ruleset-fen-1.0.0.de.json", serving(pack("de", "Meer")))
		s.Restart(keeping("de"))
		awaitRecord(t, s, "/packs/0/failure", "SHA-256")
		record(s).Is("/locales", `[]`)

		registry.serve("ruleset-fen-1.0.0.pt-BR.json", http.NotFound)
		s.Restart(keeping("pt-BR", "ru"))
		awaitRecord(t, s, "/locales", "ru")
		require.Zero(t, registry.count("ruleset-fen-1.0.0.pt.json"), "the second candidate is not tried")

		registry.list(1, "pt", "Pântano", "ru", "Топь")
		install(s, "").Is("/current/locales", `["pt", "ru"]`)
		registry.serve("index.json", http.NotFound)
		s.Restart(keeping("pt-AO"))
		awaitRecord(t, s, "/locales", `["pt"]`)
	}, keeping("ru"))
}

func TestAStalledDownloadShowsProgressAndEnds(t *testing.T) {
	t.Parallel()
	registry := newFakeRegistry(t)
	s := testkit.Start(t, db.Config{DataDir: t.TempDir()}, registry.option)
	registry.list(1)
	file, release := packageFile("1.0.0", rulesettest.Fen(t, "/version", "1")), make(chan struct{})
	registry.serve(artifact, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(file[:100]))
		w.(http.Flusher).Flush()
		select {
		case <-release:
			_, _ = w.Write([]byte(file[100:]))
		case <-r.Context().Done():
		}
	})
	s.Restart(func(c *app.Config) { c.Registry.Timeout = time.Nanosecond })
	require.Equal(t, "CATALOG_UNAVAILABLE", install(s, "").Refusal())

	s.Restart(func(c *app.Config) { c.Registry.Timeout = time.Minute })
	done := make(chan testkit.Result)
	go func() { done <- s.Run("ruleset", "install", "ruleset-fen") }()
	download := func() testkit.JSON {
		return s.Admin.Query(`{ catalogIndex { download { receivedBytes totalBytes } } }`, nil).At("/catalogIndex/download")
	}
	require.Eventually(t, func() bool {
		return strings.Contains(download().String(), `"receivedBytes":100,`)
	}, 30*time.Second, 5*time.Millisecond)
	require.Equal(t, len(file), download().Int("/totalBytes"))
	close(release)
	require.Zero(t, (<-done).Status)
	download().Is("", "null")
}

func TestOnlyTheOperatorsRegistryIsCalled(t *testing.T) {
	t.Parallel()
	registry := newFakeRegistry(t)
	registry.list(1)
	s := testkit.Start(t, db.Config{DataDir: t.TempDir()})
	require.Equal(t, "CATALOG_NOT_CONFIGURED", install(s, "").Refusal())
	require.Contains(t, s.Run("ruleset", "search").Stderr, "--catalog-url")

	serve := func(url string) string {
		return testkit.Run(t, "serve", "--listen", "127.0.0.1:0", "--data-dir", t.TempDir(), "--catalog-url", url).Stderr
	}
	require.Contains(t, serve(registry.URL+"/index.json"), "--allow-private-addresses")
	require.Contains(t, serve(strings.Replace(registry.URL, "https", "http", 1)), "must look like https://")

	s.Restart(registry.option)
	const mutation = `mutation { rulesetInstall(input: {package: "ruleset-fen"}) { userErrors { code } } }`
	require.Equal(t, "UNAUTHENTICATED", s.Anyone.Do(`{ catalogIndex { packages { totalCount } } }`, nil).Code())
	require.Equal(t, "FORBIDDEN", s.As(model.RoleReader).Do(mutation, nil).Code())
	require.Equal(t, "FORBIDDEN", s.As(model.RoleAuthor, "one").Do(mutation, nil).Code())
	require.Zero(t, registry.count("index.json"))

	s.Restart(func(c *app.Config) { c.Outbound.Roots = nil })
	require.Contains(t, install(s, "").Text("/userErrors/0/message"), "certificate")
}

func TestAnotherServerRetriesWhatOneCouldNotFetch(t *testing.T) {
	t.Parallel()
	registry := newFakeRegistry(t)
	first := testkit.Start(t, dbtest.Postgres(t), registry.option)
	second := first.Peer()
	registry.list(1, "ru", "Топь")
	registry.serve(russian, http.NotFound)
	install(first, "").Is("/current/locales", `[]`)

	registry.list(1, "ru", "Топь")
	require.Eventually(t, func() bool {
		return strings.Contains(second.Anyone.Do(`{ ruleset(key: "fen") { view(locale: "ru") { name } } }`, nil).Body, "Топь")
	}, 30*time.Second, 5*time.Millisecond)
	awaitRecord(t, first, "/locales", "ru")
}

func TestInstallingOneRulesetRetriesTheOthersPacks(t *testing.T) {
	withStore(t, func(t *testing.T, s *testkit.Server, registry *fakeRegistry) {
		registry.list(1, "ru", "Топь")
		registry.serve(russian, http.NotFound)
		install(s, "").Is("/current/locales", `[]`)

		registry.list(1, "ru", "Топь")
		header := rulepack.Header{Key: "bog", Name: "Bog", Version: "1.0.0", API: rulepack.Supported}
		registry.listFile("bog", header.FileName(),
			string(rulepack.Write(header, []rulepack.File{{Path: rulepack.RulesetPath, Data: rulesettest.Fen(t, "/id", `"bog"`)}})))
		require.Zero(t, s.Run("ruleset", "install", "bog").Status)
		awaitRecord(t, s, "/locales", "ru")
	})
}
