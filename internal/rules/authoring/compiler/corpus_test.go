package compiler_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

const heroScriptRevision = "027242e537cc532a728f8decd44d42b59d165576f86b69acecadef962ecb8bce"

func readFolder(t *testing.T, name string) folder {
	t.Helper()
	files, fsys := folder{}, os.DirFS(corpus.Path(t, name))
	require.NoError(t, fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, path)
		files[path] = string(data)
		return err
	}))
	return files
}

func TestHeroScriptHashes(t *testing.T) {
	result := compiler.Compile(os.DirFS(corpus.Path(t, "corpus/heroscript")), compiler.Options{Roots: []string{"configs"}})
	require.Empty(t, result.Diagnostics)
	require.Equal(t, heroScriptRevision, result.Snapshot.Manifest.Revision)
	require.Len(t, result.Snapshot.Manifest.Artifacts, 46)
	require.Len(t, result.Snapshot.Kinds(), 27)
	require.Equal(t, "Ember Archive", result.Presentation.DisplayName)
	require.Equal(t, "0e9015d08e9b80bb5dad7ae7697c072820e5d905f940752218d4aadb4ab4d700", result.Snapshot.Definition("resources", "block").Hash)
}

func patchedHeroScript(t *testing.T) *content.Snapshot {
	t.Helper()
	result := game("heroscript.prototype-test").
		plus(readFolder(t, "corpus/heroscript/configs")).plus(readFolder(t, "corpus/heroscript/patch-sample")).
		with("heroscript.ascendant@1.1.0 heroscript.base").with("heroscript.payment-lab@1.1.0 heroscript.base").
		compileWith(t, compiler.Options{Setting: "tiny"})
	require.Empty(t, result.Diagnostics)
	return result.Snapshot
}

func TestHeroScriptPatch(t *testing.T) {
	require.Equal(t, "4d6cfe97616c6d5dbfb81720c13dd7023fe1fc7937c9cf8e7d5add0a011c7783",
		patchedHeroScript(t).Definition("resources", "block").Hash)
}

func TestStoredSnapshotReadsTheSame(t *testing.T) { requireRoundTrip(t, patchedHeroScript(t)) }

func requireRoundTrip(t require.TestingT, compiled *content.Snapshot) {
	decoded := contenttest.Stored(t, compiled)
	require.Equal(t, compiled.Manifest, decoded.Manifest)
	require.Equal(t, compiled.Packages(), decoded.Packages())
	require.Equal(t, compiled.Kinds(), decoded.Kinds())
	for _, kind := range compiled.Kinds() {
		for _, want := range compiled.Definitions(kind) {
			got := *decoded.Definition(kind, want.Key)
			require.Equal(t, want.Body.String(), got.Body.String())
			require.Equal(t, compiled.Provenance(want), decoded.Provenance(&got))
			got.Body = want.Body
			require.Equal(t, *want, got)
		}
	}
}
