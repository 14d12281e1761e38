// Package contenttest builds content for tests: snapshots that need no compiler, and packages to compile.
package contenttest

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// JSON parses text, which may have comments and trailing commas.
func JSON(t testing.TB, text string) *jsondoc.Value {
	t.Helper()
	file, diagnostics := jsondoc.Read("test.json", []byte(text), jsondoc.Options{Relaxed: true})
	require.Empty(t, diagnostics)
	return file.Root
}

// Snapshot builds a snapshot from one text per package, each {kind: {key: body}}.
func Snapshot(t testing.TB, packages ...string) *content.Snapshot {
	t.Helper()
	var definitions []*content.Definition
	for i, text := range packages {
		for _, kind := range JSON(t, text).Members {
			for _, definition := range kind.Value.Members {
				definitions = append(definitions, &content.Definition{
					Kind: kind.Key, Key: definition.Key, Artifact: kind.Key + "/all.json", PackageIndex: i,
					Hash: jsondoc.Canonical.Hash(definition.Value), Body: definition.Value,
				})
			}
		}
	}
	return content.New(interpreted.BuiltIn(), model.Manifest{SchemaVersion: 1, Setting: "test"}, definitions)
}

// Stored encodes a snapshot, and decodes it again.
func Stored(t require.TestingT, snapshot *content.Snapshot) *content.Snapshot {
	chunks := map[string][]byte{}
	index, err := content.ParseIndex(content.Encode(snapshot, func(hash string, text func() []byte) { chunks[hash] = text() }))
	require.NoError(t, err)
	decoded, err := index.Decode(interpreted.BuiltIn(), content.NewCache(0), func(hash string) ([]byte, error) {
		require.Equal(t, hash, jsondoc.HashBytes(chunks[hash]))
		return chunks[hash], nil
	})
	require.NoError(t, err)
	return decoded
}

// Setting is the key of the setting that Package makes.
const Setting = "game"

// Package makes one package and its setting from {kind: {key: body}}.
func Package(t testing.TB, definitions string) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{"settings/game.json": {Data: []byte(`{"settingId": "` + Setting + `", "packages": [{"packageId": "base"}]}`)}}
	var envelopes []string
	for _, kind := range JSON(t, definitions).Members {
		files[kind.Key+".json"] = &fstest.MapFile{Data: kind.Value.Indented()}
		envelopes = append(envelopes, fmt.Sprintf(`{"kind": %[1]q, "sourcePath": "%[1]s.json", "artifactPath": "%[1]s/all.json"}`, kind.Key))
	}
	manifest := `{"packageId": "base", "version": "1.0.0", "content": [` + strings.Join(envelopes, ",\n") + `]}`
	files["package.json"] = &fstest.MapFile{Data: []byte(manifest)}
	return files
}
