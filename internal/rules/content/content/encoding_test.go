package content_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/model"
)

// patched is a snapshot in which a second package has changed one value.
func patched(t testing.TB) *content.Snapshot {
	boards := contenttest.JSON(t, `{"b2": {"w": 1.50, "tags": ["é"]}, "b1": {}}`)
	boards.At("/b2/w").Source = 1
	return content.Build(interpreted.BuiltIn(), "tiny",
		[]content.Package{{PackageRef: model.PackageRef{Key: "p", Version: "1"}}, {PackageRef: model.PackageRef{Key: "q", Version: "2"}}},
		[]content.Source{
			{Path: "a.json", Operation: content.OperationDefinition}, {PackageIndex: 1, Path: "fix.json", Operation: content.OperationPatch},
		},
		[]content.Artifact{{Kind: "boards", Path: "boards/a.json", Map: boards}})
}

func TestDecodeRefusesDamage(t *testing.T) {
	bundle, origins := content.EncodeBundle(patched(t))
	edit := func(data []byte, old, replacement string) []byte {
		require.Contains(t, string(data), old)
		return bytes.Replace(data, []byte(old), []byte(replacement), 1)
	}
	const entry = `"artifacts":[{`
	for want, damaged := range map[string][2][]byte{
		"the bundle is damaged":  {edit(bundle, "1.50", "1.5"), origins},
		"do not belong":          {bundle, edit(origins, `"package":1`, `"package":2`)},
		"have version 2":         {bundle, edit(origins, `"version":1`, `"version":2`)},
		`lacks its artifact "x"`: {edit(bundle, entry, entry+`"path":"x"},{`), origins},
		"is not a map":           {edit(bundle, `"b1":{}`, `"b1":7`), origins},
		"twice":                  {edit(bundle, entry, entry+`"kind":"boards","path":"boards/a.json"},{`), origins},
	} {
		_, err := content.DecodeBundle(interpreted.BuiltIn(), damaged[0], damaged[1])
		require.ErrorContains(t, err, want)
	}
}

// Whatever Decode accepts can be read in full, and is stored again without loss.
func FuzzDecode(f *testing.F) {
	bundle, origins := content.EncodeBundle(patched(f))
	f.Add(bundle, origins)
	f.Fuzz(func(t *testing.T, bundle, origins []byte) {
		first, err := content.DecodeBundle(interpreted.BuiltIn(), bundle, origins)
		if err != nil {
			return
		}
		encodedBundle, encodedOrigins := content.EncodeBundle(first)
		second, err := content.DecodeBundle(interpreted.BuiltIn(), encodedBundle, encodedOrigins)
		require.NoError(t, err)
		require.Equal(t, first.Manifest, second.Manifest)
		require.Equal(t, first.Bundle(), second.Bundle())
		for _, kind := range first.Kinds() {
			for _, definition := range first.Definitions(kind) {
				require.Equal(t, first.Provenance(definition), second.Provenance(second.Definition(kind, definition.Key)))
			}
		}
	})
}
