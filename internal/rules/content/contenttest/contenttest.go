// Package contenttest builds snapshots for tests of the rules, without packages or a compiler.
package contenttest

import (
	"testing"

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
