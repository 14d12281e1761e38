package locale_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

func tags(list string) []model.Locale {
	var locales []model.Locale
	for tag := range strings.FieldsSeq(list) {
		locales = append(locales, model.Locale(tag))
	}
	return locales
}

func TestParse(t *testing.T) {
	for text, want := range map[string]model.Locale{
		"pt_BR": "pt-BR", "PT-br": "pt-BR", "ZH-hant-hk": "zh-Hant-HK", "es-419": "es-419",
		"de-CH-1996": "de-CH-1996", "xx-yy": "xx-YY", "en-US-U-CA-gregory": "en-US-u-ca-gregory",
	} {
		got, err := locale.Parse(text)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	for _, text := range []string{"", "e", "english", "pt-", "pt--BR", "pt BR", "en,de", "*", "en-a", "en\n", "../x", "é"} {
		_, err := locale.Parse(text)
		require.Equal(t, model.BadUserInput, model.CodeOf(err), "%q", text)
	}
}

func TestParseAcceptLanguage(t *testing.T) {
	for header, want := range map[string]string{
		"":                             "",
		"de;q=0.5, pt_br , fr; Q=0.9":  "pt-BR,fr,de",
		"de;q=0, fr":                   "fr",
		"???, de;q=high, ru;q=NaN, fr": "fr",
		"fr, *;q=0.5, de;q=0.1":        "fr",
		"fr, FR":                       "fr",
	} {
		require.Equal(t, want, locale.ParseAcceptLanguage(header).String(), header)
	}
}

func TestChain(t *testing.T) {
	for _, c := range []struct{ header, held, source, want string }{
		{"pt-BR", "pt ru pt-BR pt-PT", "en", "pt-BR pt"},
		{"pt", "pt-BR", "en", ""},
		{"zh-TW", "zh zh-Hans zh-Hant", "en", "zh-Hant"},
		{"zh-Hant-HK", "zh zh-Hans zh-Hant zh-HK", "en", "zh-HK zh-Hant"},
		{"zh-CN", "zh zh-Hans zh-Hant", "en", "zh-Hans zh"},
		{"zh-Hant", "zh zh-Hans", "en", ""},
		{"zh", "zh-Hans zh-Hant", "en", "zh-Hans"},
		{"sr-Latn", "sr", "en", ""},
		{"es-MX", "es es-419 es-ES", "en", "es-419 es"},
		{"de-CH-1996", "de de-CH de-1901", "en", "de-CH de"},
		{"nb-NO", "no", "en", "no"},
		{"no", "nb nn", "en", "nb"},
		{"no-NO", "nb", "en", "nb"},
		{"nb", "no nb", "en", "nb no"},
		{"tl", "fil", "en", "fil"},
		{"cmn-TW", "zh zh-Hant", "en", "zh-Hant"},
		{"iw", "he", "en", "he"},
		{"de-QQ", "de", "en", "de"},
		{"xx-YY", "xx de", "en", "xx"},
		{"tlh", "de", "en", ""},
		{"und", "en", "de", ""},
		{"ja, de;q=0.8, fr;q=0.5", "fr de", "en", "de"},
		{"en-US, de;q=0.8", "de", "en", ""},
		{"en-GB", "en en-GB", "en", "en-GB"},
		{"en", "en", "pt-BR", "en"},
		{"pt-BR", "pt", "pt-BR", ""},
		{"pt, en;q=0.5", "en", "pt-BR", ""},
	} {
		got := locale.Chain(locale.ParseAcceptLanguage(c.header), tags(c.held), model.Locale(c.source))
		require.Equal(t, tags(c.want), got, "%+v", c)
	}
}

func TestKeep(t *testing.T) {
	require.Equal(t, tags("pt"), locale.Keep(tags("pt-BR"), tags("pt ru")))
	require.Empty(t, locale.Keep(tags("pt"), tags("pt-BR")))
	require.Equal(t, tags("ru pt-BR"), locale.Keep(tags("ru pt-BR"), tags("de pt pt-BR ru")))
	require.Equal(t, tags("de ru"), locale.Keep(nil, tags("de ru")))
}

func TestUnreached(t *testing.T) {
	for held, want := range map[string]model.Locale{"pt-BR": "pt", "zh-TW zh": "zh-Hant", "pt-BR pt": "", "en-GB": "", "zh-Hant": ""} {
		bare, unreached := locale.Unreached(tags(held)[0], tags(held), "en")
		require.Equal(t, want != "", unreached, held)
		if unreached {
			require.Equal(t, want, bare)
		}
	}
}

func TestDirectionOf(t *testing.T) {
	for _, l := range tags("ar he fa-IR ur az-Arab ckb yi") {
		require.Equal(t, locale.RTL, locale.DirectionOf(l), l)
	}
	for _, l := range tags("en ar-Latn az xx zh-Hant") {
		require.Equal(t, locale.LTR, locale.DirectionOf(l), l)
	}
}

func TestSortBy(t *testing.T) {
	sorted := func(l model.Locale) string {
		words := []string{"Zorn", "Ärm 10", "bär", "Ärm 2"}
		locale.SortBy(l, words, func(word string) string { return word })
		return strings.Join(words, ", ")
	}
	require.Equal(t, "Ärm 2, Ärm 10, bär, Zorn", sorted("de"))
	require.Equal(t, "bär, Zorn, Ärm 2, Ärm 10", sorted("sv"))
	require.Equal(t, sorted("en"), sorted("xx"))
}

func TestFold(t *testing.T) {
	for text, typed := range map[string]string{
		"Poção": "POCAO", "Straße": "strasse", "Cœur d’or": "coeur d'or", "IŞIK": "ışık", "Ёж": "еж", "سَيْف": "سيف", "ＨＰ": "hp",
	} {
		require.Equal(t, locale.Fold(typed), locale.Fold(text))
	}
	require.NotContains(t, locale.Fold("ガ"), locale.Fold("カ"))
}

func FuzzParse(f *testing.F) {
	f.Add("zh_hant-HK")
	f.Add("de;q=0.5, en-x-a, *")
	f.Fuzz(func(t *testing.T, text string) {
		if l, err := locale.Parse(text); err == nil {
			again, err := locale.Parse(string(l))
			require.NoError(t, err)
			require.Equal(t, l, again)
		}
		preference := locale.ParseAcceptLanguage(text)
		require.Equal(t, preference, locale.ParseAcceptLanguage(preference.String()))
		require.Subset(t, tags("pt zh-Hant es-419"), locale.Chain(preference, tags("pt zh-Hant es-419"), "en"))
	})
}
