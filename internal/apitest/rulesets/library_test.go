package rulesets

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// libraryReads returns how the current version of fen reads "Wolf" and "Bear".
func libraryReads(s *testkit.Server, locale string) []string {
	return s.Anyone.Query(`query($locale: Locale) { ruleset(key: "fen") {
		view(locale: $locale) { translate(texts: ["Wolf", "Bear"]) { text } } } }`,
		testkit.Vars{"locale": locale}).Texts("/ruleset/view/translate", "/text")
}

func libraryLocales(locales ...model.Locale) testkit.Option {
	return func(c *app.Config) { c.Library.Locales = locales }
}

// libraryPackage is fen with a translation of "Wolf" into each language.
func libraryPackage(t *testing.T, languages ...string) []byte {
	var files []string
	for _, language := range languages {
		files = append(files, rulepack.LocalePath(language), rulesettest.Translation(language, "Wolf", "Wolf in "+language))
	}
	return rulesettest.Package(813, rulesettest.Fen(t), files...)
}

func TestARulesetVersionIsImmutable(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.ImportRuleset(rulesettest.Fen(t), rulesettest.Translation("pt", "Wolf", "Lobo")).Is("/isNew", "true")
		stamp := s.Library.Index().Stamp
		s.ImportRuleset(rulesettest.Fen(t), rulesettest.Translation("pt", "Wolf", "Lobo")).Is("/isNew", "false")

		refused := s.Admin.Try(testkit.RulesetImportMutation,
			testkit.RulesetUpload(rulesettest.Fen(t, "/sheet/fields/0/label", `"Home"`), rulesettest.Translation("pt", "Wolf", "Loba")))
		require.Equal(t, "RULESET_VERSION_CONFLICT", refused.Refusal())
		require.Contains(t, refused.Text("/userErrors/0/message"), `raise "version" to 2`)
		require.Equal(t, stamp, s.Library.Index().Stamp)

		s.Restart()
		require.Equal(t, []string{"Lobo", "Bear"}, libraryReads(s, "pt-BR"))
		s.Anyone.Query(`{ ruleset(key: "fen") { view { sheet { field(key: "origin") { label } } } } }`, nil).
			Is("/ruleset/view/sheet/field/label", `"Origin"`)
	})
}

func TestARefusedImportListsItsFaultsAndStoresNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		broken := rulesettest.Package(813, rulesettest.Fen(t, "/name", "7", "/catalogs/0/feeds/0", `"nope"`), "locales/de.json",
			`{"_meta":{"locale":"fr"}}`)
		refused := s.Admin.Try(testkit.RulesetImportMutation, testkit.RulesetUpload(broken, `{"_meta":{"locale":"ru"},"ruleset":{"Wolf":1}}`))
		require.Equal(t, "RULESET_INVALID", refused.Refusal())
		require.Equal(t, []string{"ruleset.json", "ruleset.json", "locales/de.json", "t0.json"}, refused.Texts("/diagnostics", "/file"))
		require.Equal(t, []string{"/name", "/catalogs/0/feeds/0", "/_meta/locale", "/ruleset/Wolf"}, refused.Texts("/diagnostics", "/pointer"))
		s.Anyone.Query(`{ rulesets { totalCount } ruleset(key: "fen") { key } }`, nil).Is("", `{"rulesets":{"totalCount":0},"ruleset":null}`)

		upload := testkit.RulesetUpload(rulesettest.Fen(t))
		require.Equal(t, "UNAUTHENTICATED", s.Anyone.Do(testkit.RulesetImportMutation, upload).Code())
		require.Equal(t, "FORBIDDEN", s.As(model.RoleOperator).Do(testkit.RulesetImportMutation, upload).Code())
		require.Equal(t, "FORBIDDEN", s.As(model.RoleAuthor, "game").Do(testkit.RulesetImportMutation, upload).Code())
		s.As(model.RoleAuthor).Mutate(testkit.RulesetImportMutation, upload).Is("/isNew", "true")
	})
}

func TestReimportKeepsAndReplacesEachLanguage(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		fen := rulesettest.Fen(t)
		s.ImportRuleset(fen, rulesettest.Translation("pt", "Wolf", "Lobo", "Bear", "Urso"), rulesettest.Translation("de", "Bear", "Bär"))
		require.Equal(t, []string{"Lobo", "Urso"}, libraryReads(s, "pt"))

		stamp := s.Library.Index().Stamp
		s.ImportRuleset(fen, rulesettest.Translation("pt", "Wolf", "Loba")).Is("/isNew", "false")
		require.Equal(t, []string{"Loba", "Bear"}, libraryReads(s, "pt"))
		require.Greater(t, s.Library.Index().Stamp, stamp)

		s.ImportRuleset(fen, rulesettest.Translation("de", "Bear", "  ")).Is("/ruleset/locales", `["de","pt"]`)
		require.Equal(t, []string{"Wolf", "Bär"}, libraryReads(s, "de"))

		regional := s.ImportRuleset(rulesettest.Fen(t, "/version", "2"), rulesettest.Translation("pt-BR", "Bear", "Urso"))
		regional.Is("/ruleset/locales", `["pt-BR"]`)
		require.Equal(t, []string{"TRANSLATION_REGION_ONLY", "TRANSLATION_NOT_CARRIED", "TRANSLATION_NOT_CARRIED"},
			regional.Texts("/diagnostics", "/code"), "de and pt are left behind, and each is named")
		require.Equal(t, []string{"Wolf", "Bear"}, libraryReads(s, "pt"))
	})
}

func TestLocalesFlagNarrowsWhatIsKept(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.ImportRuleset(libraryPackage(t, "pt-BR")).Is("/ruleset/locales", `[]`)

		s.Restart(libraryLocales("pt-BR"))
		imported := s.ImportRuleset(libraryPackage(t, "pt", "ru"))
		imported.Is("/ruleset/locales", `["pt"]`)
		imported.Is("/discardedLocales", `["ru"]`)
		s.ImportRuleset(libraryPackage(t, "ru")).Is("/ruleset/locales", `["pt"]`)

		s.Restart(libraryLocales("ru", "pt"))
		s.ImportRuleset(libraryPackage(t, "ru", "de")).Is("/ruleset/locales", `["pt","ru"]`)

		s.Restart(libraryLocales("de"))
		require.Equal(t, []string{"Wolf in ru", "Bear"}, libraryReads(s, "ru"), "changing the flag deletes nothing")
		s.ImportRuleset(libraryPackage(t, "ru", "de")).Is("/ruleset/locales", `["de"]`)
	}, libraryLocales("pt"))
}

func TestLibraryVersions(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		for _, version := range []string{"2", "3", "1"} {
			s.ImportRuleset(rulesettest.Fen(t, "/version", version)).Is("/ruleset/libraryVersion/isCurrent", fmt.Sprint(version != "1"))
		}
		s.ImportRuleset(rulesettest.Package(813, rulesettest.Fen(t, "/id", `"bog"`)))
		const list = `query($after: String) {
			rulesets { nodes { key version libraryVersion { origin package { key version } } } }
			rulesetVersions(key: "fen", first: 2, after: $after) { totalCount nodes { isCurrent ruleset { version } }
				pageInfo { endCursor hasNextPage } }
			old: ruleset(key: "fen", version: 1) { version } zero: ruleset(key: "fen", version: 0) { version }
		}`
		first := s.Anyone.Query(list, nil)
		first.Is("/rulesets/nodes",
			`[{"key":"bog","version":1,"libraryVersion":{"origin":"IMPORT","package":{"key":"ruleset-fen","version":"1.2.0"}}},
			{"key":"fen","version":3,"libraryVersion":{"origin":"IMPORT","package":null}}]`)
		first.Is("/old/version", "1")
		first.Is("/zero", "null")
		require.Equal(t, []string{"3", "2"}, first.Texts("/rulesetVersions/nodes", "/ruleset/version"))

		const setCurrent = `mutation($version: Int!) { rulesetCurrentSet(input: {ruleset: "fen", version: $version}) { ruleset { version }
			userErrors { code } } }`
		s.Admin.Mutate(setCurrent, testkit.Vars{"version": 1})
		for _, absent := range []int{0, 9} {
			require.Equal(t, "NOT_FOUND", s.Admin.Try(setCurrent, testkit.Vars{"version": absent}).Refusal())
		}
		rest := s.Anyone.Query(list, testkit.Vars{"after": first.Text("/rulesetVersions/pageInfo/endCursor")})
		rest.Is("/rulesetVersions/nodes", `[{"isCurrent":true,"ruleset":{"version":1}}]`)
		rest.Is("/rulesets/nodes/1/version", "1")
	})
}

func TestABorrowerKeepsItsLendersVersionAndFollowsItsTranslations(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		bog := rulesettest.Fen(t, "/id", `"bog"`, "/catalogs/0/entries", "", "/catalogs/0/from", `{"ruleset":"fen","catalog":"spells"}`)
		s.Admin.Try(testkit.RulesetImportMutation, testkit.RulesetUpload(bog)).Is("/diagnostics/0/code", `"RULESET_LENDER_MISSING"`)
		s.ImportRuleset(rulesettest.Fen(t))
		s.ImportRuleset(bog, rulesettest.Translation("de", "Glow", "Schein"))
		s.ImportRuleset(rulesettest.Fen(t, "/version", "2", "/catalogs/0/entries", "[]"))
		s.ImportRuleset(rulesettest.Fen(t), rulesettest.Translation("de", "Ward", "Schutz", "Glow", "Glut"))
		for range 2 {
			view := s.Anyone.Query(`{ ruleset(key: "bog") {
				view(locale: "de") { catalog(key: "spells") { borrowedFrom entries { nodes { label } } } } } }`, nil)
			require.Equal(t, []string{"Schutz", "Blast", "Schein"}, view.Texts("/ruleset/view/catalog/entries/nodes", "/label"))
			s.Restart()
		}
	})
}

func TestOriginsDoNotMix(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		install := func(data []byte) error {
			upload := library.Upload{File: rulepack.File{Data: rulesettest.Package(813, data)}, Origin: model.OriginCatalog}
			_, err := s.Library.Import(access.AsServer(t.Context()), upload)
			return err
		}
		s.ImportRuleset(rulesettest.Fen(t))
		require.ErrorContains(t, install(rulesettest.Fen(t, "/version", "2")), `already has a ruleset "fen"`)

		require.NoError(t, install(rulesettest.Fen(t, "/id", `"bog"`)))
		require.Equal(t, "RULESET_ORIGIN_CONFLICT", s.Admin.Try(testkit.RulesetImportMutation,
			testkit.RulesetUpload(rulesettest.Fen(t, "/id", `"bog"`, "/version", "2"))).Refusal())
		s.ImportRuleset(rulesettest.Fen(t, "/id", `"bog"`), rulesettest.Translation("de", "Fen", "Moor")).Is("/ruleset/locales", `["de"]`)
	})
}

func TestTwoServersShareOneLibrary(t *testing.T) {
	t.Parallel()
	first := testkit.Start(t, dbtest.Postgres(t))
	servers := []*testkit.Server{first, first.Peer()}
	refusals := make([]string, len(servers))
	var racing sync.WaitGroup
	for i, s := range servers {
		upload := testkit.RulesetUpload(rulesettest.Fen(t, "/name", fmt.Sprintf(`"Fen %d"`, i)))
		racing.Go(func() { refusals[i] = s.Admin.Try(testkit.RulesetImportMutation, upload).Refusal() })
	}
	racing.Wait()
	require.ElementsMatch(t, []string{"", "RULESET_VERSION_CONFLICT"}, refusals)

	first.ImportRuleset(rulesettest.Fen(t, "/version", "2"), rulesettest.Translation("pt", "Wolf", "Lobo"))
	require.Eventually(t, func() bool { return servers[1].Library.Index().Stamp == first.Library.Index().Stamp }, testkit.Patience,
		5*time.Millisecond)
	require.Equal(t, []string{"Lobo", "Bear"}, libraryReads(servers[1], "pt"))
}
