package rulepack_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

var (
	header = rulepack.Header{Key: "ruleset-fen", Name: "Fen", Version: "1.2.0-beta.1", Description: "A <marsh>", API: rulepack.Supported}
	files  = []rulepack.File{
		{Path: "ruleset.json", Data: []byte("\xEF\xBB\xBF{}")},
		{Path: "catalogs/kit.json", Data: []byte(`{"$comment": "é"}`)},
		{Path: "locales/pt-BR.json", Data: []byte(`{}`)},
	}
)

func TestWhatIsWrittenOpensUnchanged(t *testing.T) {
	pack, diagnostics := rulepack.Open(header.FileName(), rulepack.Write(header, files))
	require.Empty(t, diagnostics)
	require.Equal(t, files, slices.Concat(pack.Content(), pack.Locales))
	m := pack.Manifest
	require.Equal(t, header, rulepack.Header{Key: m.Key, Name: m.Name, Version: m.Version, Description: m.Description, API: m.API})
}

func TestVersionsAreOrderedAsSemver(t *testing.T) {
	rising := []string{"1.0.0-alpha", "1.0.0-alpha.2", "1.0.0-alpha.10", "1.0.0", "1.9.0", "1.10.0"}
	for i := range rising[1:] {
		require.Negative(t, rulepack.CompareVersions(rising[i], rising[i+1]))
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(rulepack.Write(header, files))
	f.Add([]byte(`{"id": "fen"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		pack, diagnostics := rulepack.Open("fuzz.json", data)
		require.True(t, model.HasErrors(diagnostics) || pack.Ruleset != nil)
	})
}
