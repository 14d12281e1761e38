package coverage_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

// compileSpells compiles an array of spells, a patch to them, and a French translation.
func compileSpells(t *testing.T, spells, patch string, french *translation.File) *content.Snapshot {
	t.Helper()
	result := compiler.Compile(fstest.MapFS{
		"package.json": {Data: []byte(`{"packageId": "p", "version": "1", "content": [
			{"kind": "spells", "sourcePath": "data/Spells.json", "artifactPath": "spells/a.json", "idKey": "index"},
			{"operation": "patch", "sourcePath": "patch.json", "target": {"kind": "spells", "artifactPath": "spells/a.json"}},
			{"kind": "translations", "sourcePath": "fr.json", "artifactPath": "translations/fr.json", "definitionId": "fr"}]}`)},
		"settings/s.json":  {Data: []byte(`{"settingId": "s", "packages": [{"packageId": "p"}]}`)},
		"data/Spells.json": {Data: []byte(spells)},
		"patch.json":       {Data: []byte(patch)},
		"fr.json":          {Data: french.Encode()},
	}, compiler.Options{})
	require.Empty(t, result.Diagnostics)
	return result.Snapshot
}

func importCopy(t *testing.T, snapshot *content.Snapshot, name, text string) *coverage.Changes {
	t.Helper()
	file, diagnostics := formats.Read(name, []byte(text), formats.Options{})
	require.Empty(t, diagnostics)
	return coverage.Of(snapshot).Report("fr", "en").ImportParallel([]*formats.Document{file})
}

func TestImportParallel(t *testing.T) {
	snapshot := compileSpells(t, `[
		{"index": "a", "name": "Light", "desc": ["One.", "Two."], "range": "far",
			"uses": [{"id": "x", "name": "Cut"}, {"id": "y", "name": "Burn"}]},
		{"index": "b", "name": "Light", "desc": ["One."], "ranks": [{"name": "Low"}, {"name": "High"}]},
		{"index": "c", "name": "Light", "title": "Old", "label": "Odd"}
	]`, `{"c": {"title": "New"}}`, translation.NewFile("fr"))
	changes := importCopy(t, snapshot, "spells.json", `[
		{"index": "c", "name": "Lumière", "title": "Vieux", "label": 3},
		{"index": "b", "name": "Lumière", "desc": ["Un."], "ranks": [{"name": "Haut"}]},
		{"index": "a", "name": "Léger", "desc": ["Un, deux."], "range": "loin", "uses": [{"id": "y", "name": "Brûler"}, {"id": "x", "name": ""}]}
	]`)
	require.JSONEq(t, `{"_meta": {"locale": "fr"}, "strings": {"Light": "Lumière", "One.": "Un.", "Burn": "Brûler"},
		"overrides": {"spells": {"a": {"/name": "Léger", "/desc": ["Un, deux."]}}}}`, changes.File.JSON().String())
	require.Len(t, changes.Warnings, 2)
	require.Contains(t, changes.Warnings[0].String(), "spells.json:2:")
	require.Contains(t, changes.Warnings[1].Message, "also differs at range;")

	stray := importCopy(t, snapshot, "Monsters.json", `[{"index": "a", "name": "Autre"}]`)
	require.True(t, stray.File.Empty())
	require.Equal(t, "Monsters.json", stray.Warnings[0].File)
}

func TestEverySpellReadsInFrench(t *testing.T) {
	english, french := string(corpus.Read(t, "corpus/5e-srd/en/Spells.json")), string(corpus.Read(t, "corpus/5e-srd/fr-FR/Spells.json"))
	changes := importCopy(t, compileSpells(t, english, "{}", translation.NewFile("fr")), "Spells.json", french)
	require.NotEmpty(t, changes.File.Overrides)

	snapshot := compileSpells(t, english, "{}", changes.File)
	reader := translation.Of(snapshot).Translator(locale.Prefer("fr-FR"), "en")
	require.Equal(t, "Boule de feu", reader.Body(snapshot, snapshot.Definition("spells", "fireball")).Get("name").Text)

	type spell struct {
		Index, Name string
		Desc        []string
		School      struct{ Index, Name string }
	}
	var wanted []spell
	require.NoError(t, json.Unmarshal([]byte(french), &wanted))
	require.Len(t, wanted, 319)
	for _, want := range wanted {
		var got spell
		require.NoError(t, json.Unmarshal([]byte(reader.Body(snapshot, snapshot.Definition("spells", want.Index)).String()), &got))
		require.Equal(t, want, got)
	}
	require.True(t, importCopy(t, snapshot, "Spells.json", french).File.Empty(), "a second import changes nothing")
}

func TestRewordedSpellsFindTheirOldTranslations(t *testing.T) {
	english := string(corpus.Read(t, "corpus/5e-srd/en/Spells.json"))
	reword := strings.NewReplacer(" creature", " being", " the ", " this ", "Wall of", "Walls of", "Fire", "Fyre")
	french := importCopy(t, compileSpells(t, english, "{}", translation.NewFile("fr")), "Spells.json",
		string(corpus.Read(t, "corpus/5e-srd/fr-FR/Spells.json"))).File
	stale := coverage.Of(compileSpells(t, reword.Replace(english), "{}", french)).Report("fr", "en").Stale()

	right := 0
	for _, s := range stale {
		if s.LikelySource() == reword.Replace(s.Source) {
			right++
		}
	}
	t.Logf("%d of %d", right, len(stale))
	require.Greater(t, len(stale), 800)
	require.Greater(t, 100*right/len(stale), 97)
}
