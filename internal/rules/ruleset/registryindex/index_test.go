package registryindex_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/registryindex"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

// entry returns a sound entry for ruleset-fen, with the value at each pointer replaced.
func entry(t testing.TB, version string, edits ...string) *jsondoc.Value {
	t.Helper()
	header := rulepack.Header{Key: "ruleset-fen", Name: "Fen", Description: "Wet ground.", Version: version, API: rulepack.Supported}
	container := contenttest.JSON(t, string(rulepack.Write(header, []rulepack.File{{Path: "ruleset.json", Data: []byte("{}")}})))
	file := `"sha256": "` + strings.Repeat("a", 64) + `", "bytes": 9, "url": "https://catalog.test/ruleset-fen-` + version
	value := contenttest.JSON(t, `{"artifact": {`+file+`.ruleset.json"}, "locales": {
		"ru": {`+file+`.ru.json?v=1", "name": "Топь"},
		"pt": {`+file+`.pt.json", "name": "Pântano", "description": "Chão molhado."},
		"pt-BR": {`+file+`.pt-BR.json", "name": "Brejo", "description": 7}}}`)
	value.Set("manifest", container.Get("manifest"))
	for i := 0; i < len(edits); i += 2 {
		cut := strings.LastIndex(edits[i], "/")
		value.At(edits[i][:cut]).Set(edits[i][cut+1:], contenttest.JSON(t, edits[i+1]))
	}
	return value
}

func indexOf(entries ...*jsondoc.Value) []byte {
	return []byte(`{"schemaVersion": 1, "packages": ` + jsondoc.NewArray(entries...).String() + `}`)
}

func TestPublishedIndex(t *testing.T) {
	index, err := registryindex.Parse(corpus.Read(t, "corpus/marinara/catalog.excerpt.json"))
	require.NoError(t, err)
	require.Empty(t, index.Dropped)
	found := index.Find("ruleset-5e-2014", "1.0.3")
	require.Len(t, found.Packs, 11)
	require.Equal(t, 6971823, found.Artifact.Bytes)
	require.True(t, strings.HasPrefix(found.Card(locale.Prefer("ar-EG")).Description, "العب في وضع اللعب"))
	require.True(t, strings.HasPrefix(found.Card(locale.Prefer("zh-TW")).Description, "Play Game Mode"))
	require.Equal(t, model.Locale("zh-Hans"), found.Card(locale.Prefer("zh-CN")).Locale)
}

func TestInvalidEntriesAreDropped(t *testing.T) {
	for _, c := range [][3]string{
		{"/locales/ru/url", `"https://catalog.test/fen-7.ru.json"`, `must end in "/ruleset-fen-1.2.0.ru.json"`},
		{"/locales/ru/url", `"http://catalog.test/ruleset-fen-1.2.0.ru.json"`, "must be an https URL"},
		{"/locales/ru/bytes", `8388609`, "must be from 1 to 8388608"},
		{"/locales/en", `{}`, "English is the ruleset itself"},
		{"/locales/Russian", `{}`, "is not a language code"},
		{"/artifact/url", `"https://catalog.test/ruleset-fen-1.2.0.zip"`, "must end in"},
		{"/artifact/sha256", `"AB"`, "64 lower-case hex digits"},
		{"/artifact/bytes", `0`, "must be from 1 to 104857600"},
		{"/artifact", `null`, "must be an object"},
		{"/manifest/capabilityApi/minor", `810`, "an entry with locales needs 1.811"},
		{"/manifest/capabilityApi/minor", `814`, "reads 1.0 to 1.813"},
		{"/manifest/contributions/assets/paths", `["ruleset.json", "locales/ru.json"]`, "translations are packs"},
	} {
		index, err := registryindex.Parse(indexOf(entry(t, "1.2.0", c[0], c[1]), entry(t, "1.0.0")))
		require.NoError(t, err)
		require.Len(t, index.Entries, 1, c)
		require.Contains(t, index.Dropped[0].Problems[0], c[2])
	}
}

func TestUnreadableIndex(t *testing.T) {
	for text, want := range map[string]string{
		`<html>`: "line 1", `[]`: "must be an object", `{"schemaVersion": 2, "packages": []}`: "reads 1",
		`{"schemaVersion": 1}`: "packages: is required",
	} {
		_, err := registryindex.Parse([]byte(text))
		require.ErrorContains(t, err, want)
	}
}

func TestSearch(t *testing.T) {
	index, err := registryindex.Parse(indexOf(
		entry(t, "1.9.0"), entry(t, "1.10.0", "/iconUrl", `"javascript:alert(1)"`),
		entry(t, "2.0.0", "/manifest/kind", `["agent"]`), jsondoc.NewInt(7),
	))
	require.NoError(t, err)
	require.Empty(t, index.Dropped)

	cards := index.Search("CHAO brejo", locale.Prefer("pt-BR"))
	require.Len(t, cards, 1)
	require.Equal(t, []string{"1.10.0", "Brejo", "Chão molhado.", ""},
		[]string{cards[0].Manifest.Version, cards[0].Name, cards[0].Description, cards[0].IconURL})
	require.Empty(t, index.Search("brejo", locale.Prefer("ru")))
	require.Equal(t, "Wet ground.", index.Search("топь", locale.Prefer("ru"))[0].Description)
}

func FuzzParse(f *testing.F) {
	f.Add(indexOf(entry(f, "1.0.0")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if index, err := registryindex.Parse(data); err == nil {
			for _, card := range index.Search("", locale.Prefer("ru")) {
				require.True(t, strings.HasPrefix(strings.ToLower(card.Artifact.URL), "https://"))
			}
		}
	})
}
