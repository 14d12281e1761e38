package ruleset_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/model"
)

func mustImport(t testing.TB, data []byte) *ruleset.Imported {
	t.Helper()
	imported, diagnostics := ruleset.Import("test.json", data, ruleset.ImportOptions{})
	require.Empty(t, diagnostics)
	return imported
}

// fen reads the fixture with these layers, after further edits.
func fen(t testing.TB, layers string, edits ...string) *ruleset.Ruleset {
	t.Helper()
	return mustImport(t, rulesettest.Fen(t, append(edits, "/layers", layers)...)).Ruleset
}

// layerA is a list of one layer, whose other keys are given.
func layerA(keys string) string { return `[{"id": "a", "label": "A", ` + keys + `}]` }

// layersAB is a list of two layers.
func layersAB(a, b string) string {
	return `[{"id": "a", "label": "A", ` + a + `}, {"id": "b", "label": "B", ` + b + `}]`
}

func apply(r *ruleset.Ruleset, keys ...string) *ruleset.Layered { return r.Apply(keys) }

func document(l *ruleset.Layered) *jsondoc.Value { return translated(l, nil) }

// translated returns a view's document as a client reads it.
func translated(l *ruleset.Layered, translate func(string) string) *jsondoc.Value {
	var bySource ruleset.Translate
	if translate != nil {
		bySource = func(text ruletext.Text) string { return translate(text.Source) }
	}
	doc, err := jsondoc.Parse([]byte(l.Document(bySource, true).String()), 0)
	if err != nil {
		panic(err)
	}
	return doc
}

func messages(diagnostics []model.Diagnostic) []string {
	var all []string
	for _, d := range diagnostics {
		all = append(all, d.Message)
	}
	return all
}

// requireRefused expects one fault, whose message contains want.
func requireRefused(t testing.TB, data []byte, want string) {
	t.Helper()
	imported, diagnostics := ruleset.Import("test.json", data, ruleset.ImportOptions{})
	require.Nil(t, imported)
	require.Len(t, messages(diagnostics), 1)
	require.Contains(t, diagnostics[0].Message, want)
}

func shown(l *ruleset.Layered, catalog string) []string {
	var keys []string
	for _, entry := range l.Ruleset.Catalog(catalog).Entries {
		if !l.Hides(entry) {
			keys = append(keys, entry.Key)
		}
	}
	return keys
}

func applied(l *ruleset.Layered) []string {
	var keys []string
	for _, layer := range l.Layers() {
		keys = append(keys, layer.Key)
	}
	return keys
}
