package translation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

func file(t *testing.T, code, pairs string) *translation.File {
	t.Helper()
	text := fmt.Sprintf(`{"_meta": {"locale": %q}, "ruleset": %s}`, code, pairs)
	parsed, diagnostics := translation.Parse("t.json", []byte(text), translation.Expect{})
	require.Empty(t, diagnostics)
	return parsed
}

func reader(tag model.Locale, files ...*translation.File) translation.Translator {
	return translation.NewSet(files...).RulesetTranslator(locale.Prefer(tag), "")
}

func TestLookup(t *testing.T) {
	wolf := reader("pt", file(t, "pt", `{"Wolf": "Lobo"}`))
	for source, want := range map[string]string{
		"Wolf 12": "Lobo 12", "Wolf2": "Wolf2", "wolf": "wolf", "Wolf 1 2": "Wolf 1 2", "Wolf  2": "Wolf  2",
		"Wolf ": "Wolf ", "Wolf ٢": "Wolf ٢", "Wolf 007": "Lobo 007", "Wolf (Wolf)": "Wolf (Wolf)", " 1": " 1", "": "",
	} {
		require.Equal(t, want, wolf.Text(source))
	}
	require.Equal(t, "Veterano", reader("pt", file(t, "pt", `{"Tier": "Grau", "Tier 2": "Veterano"}`)).Text("Tier 2"))

	blank := file(t, "pt", `{"Wolf": "  ", " ": "x"}`)
	require.True(t, blank.Empty())
	require.Equal(t, "Wolf", reader("pt", blank).Text("Wolf"))
	require.Equal(t, model.Locale("en"), reader("pt", blank).Locale())
}

func TestEachTextFallsBackOnItsOwn(t *testing.T) {
	files := []*translation.File{
		file(t, "pt", `{"Wolf": "Lobo", "Train": "Comboio", "Tier 2": "Veterano"}`),
		file(t, "pt-BR", `{"Train": "Trem", "Tier": "Grau"}`),
	}
	brazil := reader("pt-BR", files...)
	require.Equal(t, translation.Result{Source: "Train", Text: "Trem", Locale: "pt-BR"}, brazil.Lookup("Train"))
	require.Equal(t, translation.Result{Source: "Wolf 2", Text: "Lobo 2", Locale: "pt"}, brazil.Lookup("Wolf 2"))
	require.Equal(t, translation.Result{Source: "Bear", Text: "Bear", Locale: "en"}, brazil.Lookup("Bear"))
	require.Equal(t, "Veterano", brazil.Text("Tier 2"))

	require.Equal(t, "pt-BR,pt,en", brazil.Key())
	require.Equal(t, reader("pt", files...).Key(), reader("pt-AO", files...).Key())
	require.Equal(t, translation.Translator{}.Key(), reader("tlh", files...).Key())
	require.Equal(t, brazil, translation.NewSet(files...).RulesetTranslator(locale.ParseAcceptLanguage(brazil.Key()), ""))
}

func TestDirectionIsThatOfTheLanguageShown(t *testing.T) {
	arabic, invented := file(t, "ar", `{"Wolf": "ذئب"}`), file(t, "qaa", `{"Wolf": "flow"}`)
	invented.Direction = locale.RTL
	require.Equal(t, locale.RTL, reader("ar-EG", arabic).Direction())
	require.Equal(t, locale.RTL, reader("qaa", invented).Direction())
	require.Equal(t, locale.LTR, reader("he", arabic).Direction())
}

func TestParseRefuses(t *testing.T) {
	const meta = `"_meta": {"locale": "pt-BR"}`
	for text, want := range map[string]string{
		`{"_meta": {"locale": "pt-br"}}`:     `_meta.locale: is "pt-br", but the file is named for "pt-BR"`,
		`{"_meta": {"locale": "pt_BR"}}`:     `write it as "pt-BR"`,
		`{"_meta": {"locale": "Brazilian"}}`: `must be a language code`,
		`{}`:                                 `_meta: is required`,
		`[]`:                                 `must be an object`,
		`{"_meta": {"locale": "pt-BR", "direction": "up"}}`:                        `must be one of ltr, rtl`,
		`{"_meta": {"locale": "pt-BR", "year": 2020}}`:                             `_meta.year: must be a string`,
		`{` + meta + `, "$comment": "x"}`:                                          `$comment: is not a known key`,
		`{` + meta + `, "strings": {}}`:                                            `strings: is not a known key`,
		`{` + meta + `, "ruleset": {"a": null}}`:                                   `ruleset.a: must be a string`,
		`{` + meta + `, "package": {"name": "` + strings.Repeat("a", 4001) + `"}}`: `most allowed is 4000`,
		`{` + meta + `, "ruleset": {"` + strings.Repeat("😀", 4001) + `": "a"}}`:    `most allowed is 8000`,
		`{` + meta + `, "ruleset": {"a": "` + strings.Repeat("a", 16001) + `"}}`:   `most allowed is 16000`,
		`{` + meta + `}` + strings.Repeat(" ", translation.MaxFileBytes):           `may have 8388608`,
	} {
		parsed, diagnostics := translation.Parse("pt-BR.json", []byte(text), translation.Expect{Code: "pt-BR"})
		require.Nil(t, parsed, want)
		require.Len(t, diagnostics, 1, want)
		require.Contains(t, diagnostics[0].Message, want)
	}

	listing := []byte(`{` + meta + `, "package": {"name": "Fen"}}`)
	_, diagnostics := translation.Parse("", listing, translation.Expect{})
	require.Empty(t, diagnostics)
	_, diagnostics = translation.Parse("", listing, translation.Expect{Pack: true})
	require.Equal(t, "ruleset: is required", diagnostics[0].Message)
}

func TestParseWarnsOfTokens(t *testing.T) {
	text := `{"_meta": {"locale": "de"}, "ruleset": {"Pay {price} for {item}": "{item} kostet {preis}", "{a}{b}": "{b}{a}{a}"}}`
	parsed, diagnostics := translation.Parse("de.json", []byte(text), translation.Expect{})
	require.Len(t, parsed.Ruleset, 2)
	require.Len(t, diagnostics, 1)
	require.Contains(t, diagnostics[0].Message, "the translation loses {price} and invents {preis}")
}

func TestPublishedTranslation(t *testing.T) {
	data := corpus.Read(t, "corpus/marinara/ruleset-5e-2014.excerpt.pt-BR.json")
	parsed, diagnostics := translation.Parse("pt-BR.json", data, translation.Expect{Code: "pt-BR", Pack: true})
	require.Empty(t, diagnostics)
	require.Len(t, parsed.Ruleset, 145)
	require.Equal(t, "5e (SRD 5.1)", parsed.Package["name"])
	require.Equal(t, "Destruir Mortos-vivos 2", reader("pt-BR", parsed).Text("Destroy Undead 2"))
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"_meta": {"locale": "pt-br", "direction": "rtl"}, "package": {"name": "x"}, "ruleset": {"a {b}": "c", "": ""}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, diagnostics := translation.Parse("t.json", data, translation.Expect{})
		require.Equal(t, parsed == nil, model.HasErrors(diagnostics))
		if parsed != nil {
			again, _ := translation.Parse("t.json", parsed.Encode(), translation.Expect{})
			require.Equal(t, parsed, again)
		}
	})
}
