package publishing

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/examples"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

// succeeded requires exit status 0, and returns standard output.
func succeeded(t *testing.T, result testkit.Result) string {
	t.Helper()
	require.Zero(t, result.Status, result.Stderr)
	return result.Stdout
}

func succeededJSON(t *testing.T, result testkit.Result) testkit.JSON {
	t.Helper()
	return testkit.ParseJSON(t, succeeded(t, result))
}

func writePackageFile(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
}

func packageOnDisk(t *testing.T, definitions string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, testkit.Package(t, definitions)))
	return dir
}

func TestHeroScriptPublishesUnchangedAndSurvivesARestart(t *testing.T) {
	const revision = "027242e537cc532a728f8decd44d42b59d165576f86b69acecadef962ecb8bce"
	base, patch := corpus.Path(t, "corpus/heroscript/configs"), corpus.Path(t, "corpus/heroscript/patch-sample")
	standIns := t.TempDir()
	for _, name := range []string{"ascendant", "payment-lab"} {
		writePackageFile(t, standIns, name+"/package.json",
			`{"packageId": "heroscript.`+name+`", "version": "1.1.0", "dependencies": [{"packageId": "heroscript.base"}]}`)
	}
	writePackageFile(t, standIns, "ascendant/settings/s.json",
		`{"settingId": "patched", "packages": [{"packageId": "heroscript.prototype-test"}]}`)

	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		published := succeededJSON(t, s.Run("publish", base, "--json"))
		require.Equal(t, revision, published.Text("/revision"))
		published.Is("/diagnostics", "[]")
		published.Is("/manifest", succeededJSON(t, testkit.Run(t, "compile", base, "--json")).Text("/manifest"))
		succeeded(t, s.Run("publish", base, patch, standIns, "--setting", "patched"))

		read := func() (answers []testkit.JSON) {
			for _, setting := range []string{"default", "patched"} {
				vars := testkit.Vars{"setting": setting, "kind": "resources", "key": "block"}
				answers = append(answers, s.Anyone.Query(testkit.Operation(t, "content", "Definitions"), vars),
					s.Anyone.Query(testkit.Operation(t, "content", "Provenance"), vars))
			}
			return answers
		}
		before := read()
		s.Restart()
		after := read()
		require.Equal(t, fmt.Sprint(before), fmt.Sprint(after))
		require.Equal(t, revision, after[0].Text("/setting/revision/hash"))
		const block = "/setting/revision/definitions/nodes/0/hash"
		require.Equal(t, "0e9015d08e9b80bb5dad7ae7697c072820e5d905f940752218d4aadb4ab4d700", after[0].Text(block))
		require.Equal(t, "4d6cfe97616c6d5dbfb81720c13dd7023fe1fc7937c9cf8e7d5add0a011c7783", after[2].Text(block))
		after[3].Is("/setting/revision/definition/provenance/0",
			`{"pointer": "", "package": {"key": "heroscript.prototype-test", "version": "1.1.0"},
			"sourcePath": "Resources/persistent-block-patch.json", "operation": "PATCH"}`)
		require.Equal(t, succeeded(t, testkit.Run(t, "export", base)), succeeded(t, s.Run("export", "--setting", "default")))
	})
}

func TestPlainDataPublishesAfterInit(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(corpus.Path(t, "corpus/5e-srd/en"))))
	require.Len(t, succeededJSON(t, testkit.Run(t, "init", dir, "--json")).List("/created"), 2)
	again := testkit.Run(t, "init", dir)
	require.Equal(t, 1, again.Status)
	require.Contains(t, again.Stderr, "PACKAGE_EXISTS")
	want := testkit.ParseJSON(t, string(corpus.Read(t, "corpus/5e-srd/en/Spells.json"))).Texts("", "/index")
	slices.Sort(want)

	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		succeeded(t, s.Run("publish", dir))
		var keys []string
		for vars, more := (testkit.Vars{"setting": "default", "kind": "spells"}), true; more; {
			page := s.Anyone.Query(testkit.Operation(t, "content", "Definitions"), vars).At("/setting/revision/definitions")
			keys = append(keys, page.Texts("/nodes", "/key")...)
			vars["after"], more = page.Text("/pageInfo/endCursor"), page.Text("/pageInfo/hasNextPage") == "true"
		}
		require.Len(t, keys, 319)
		require.Equal(t, want, keys)
	})
}

func TestInitNamesSchemasThatTheServerOffers(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		dir := filepath.Join(t.TempDir(), "new game")
		succeeded(t, s.Run("init", dir))
		succeeded(t, s.Run("publish", dir))
		for _, name := range []string{"package.json", "settings/default.json", "content/kinds.json", "content/translations.json"} {
			text, err := os.ReadFile(filepath.Join(dir, name))
			require.NoError(t, err)
			schema := s.Anyone.At(strings.TrimPrefix(testkit.ParseJSON(t, string(text)).Text("/$schema"), s.URL)).Send(http.MethodGet, nil)
			require.Contains(t, schema.Text("/title"), "Lorekeep", name)
		}
		require.Contains(t, s.Anyone.At("/schemas/").Send(http.MethodGet, nil).Body, "shop-definitions.schema.json")
		require.Equal(t, http.StatusNotFound, s.Anyone.At("/schemas/none.json").Send(http.MethodGet, nil).Status)
	}, func(c *app.Config) { c.Access.Private = true })
}

func TestAFaultIsShownInPlaceAndPublishesNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		dir := packageOnDisk(t, `{"cards": {"zap": {}}, "runs": {"r": {"startingCards": ["zap"]}}}`)
		good := succeededJSON(t, s.Run("publish", dir, "--json")).Text("/revision")
		writePackageFile(t, dir, "cards.json", `{}`)
		file := filepath.ToSlash(filepath.Join(dir, "runs.json"))

		for _, command := range []string{"compile", "publish"} {
			refused := s.Run(command, dir)
			require.Equal(t, testkit.Result{Status: 1,
				Stderr: file + ":4:7: error REFERENCE_MISSING: runs/r startingCards.0: names cards/zap, which no package defines\n" +
					"    \"zap\"\n    ^\n1 error.\n"}, refused)
			refused = s.Run(command, dir, "--json")
			require.Equal(t, 1, refused.Status)
			printed := testkit.ParseJSON(t, refused.Stdout)
			printed.Is("/revision", "null")
			require.Equal(t, []string{file, "4", "7", "/r/startingCards/0"}, []string{printed.Text("/diagnostics/0/file"),
				printed.Text("/diagnostics/0/line"), printed.Text("/diagnostics/0/column"), printed.Text("/diagnostics/0/pointer")})
		}
		uploaded := s.Admin.Try(testkit.PublishMutation, testkit.Vars{"input": testkit.Vars{"files": testkit.Upload(t, os.DirFS(dir))}})
		require.Equal(t, "COMPILE_FAILED", uploaded.Refusal())
		require.Equal(t, good, releasedOnLive(s))
		require.Equal(t, 2, s.Run("compile").Status)
	})
}

func TestTheServersLimitsHoldForAnUpload(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		for size, flag := range map[int]string{2000: "--max-file-bytes", 3 << 20: "--max-upload-bytes"} {
			refused := s.Run("publish", packageOnDisk(t, `{"books": {"a": {"text": "`+strings.Repeat("x", size)+`"}}}`))
			require.Equal(t, 1, refused.Status)
			require.Contains(t, refused.Stderr, "LIMIT_EXCEEDED")
			require.Contains(t, refused.Stderr, flag)
		}
		s.Admin.Query(`{ settings { totalCount } }`, nil).Is("/settings/totalCount", "0")
	}, func(c *app.Config) { c.Publishing.Limits.FileBytes, c.Server.Limits.UploadBytes = 1000, 2<<20 })
}

func TestExplainGivesTheHashThatAPatchExpects(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, examples.Tidewrack))
		succeeded(t, s.Run("publish", dir))
		shown := succeeded(t, s.Run("explain", "wrecks/marigold"))
		require.Equal(t, shown, succeeded(t, testkit.Run(t, "explain", "wrecks/marigold", dir)))
		require.Regexp(t, `(?m)^/depth +14 +tidewrack.storms 1.0.0 +patches/marigold.json +patch$`, shown)
		require.Regexp(t, `(?m)^/name +"The Marigold" +tidewrack.base 1.0.0 +content/wrecks.json +definition$`, shown)

		explained := succeededJSON(t, s.Run("explain", "wrecks/marigold", "--json"))
		writePackageFile(t, dir, "mod/settings/s.json", `{"settingId": "modded", "packages": [{"packageId": "mod"}]}`)
		writePackageFile(t, dir, "mod/patch.json", `{"depth": 1}`)
		writePackageFile(t, dir, "mod/package.json",
			fmt.Sprintf(`{"packageId": "mod", "version": "1", "dependencies": [{"packageId": "tidewrack.storms"}],
			"content": [{"operation": "patch", "sourcePath": "patch.json", "expectedHash": %q,
				"target": {"kind": "wrecks", "artifactPath": %q, "definitionId": "marigold"}}]}`,
				explained.Text("/hash"), explained.Text("/artifactPath")))
		succeeded(t, testkit.Run(t, "compile", dir, "--setting", "modded"))
		require.Contains(t, s.Run("explain", "wrecks/nothing").Stderr, "NOT_FOUND")
	})
}
