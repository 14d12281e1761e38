package text_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/lib/text"
)

func TestAMarkDecidesAndIsWrittenBack(t *testing.T) {
	const want = "é\uFFFD"
	for _, saved := range []string{want, "\uFEFF" + want, "\xFF\xFE\xE9\x00\xFD\xFF", "\xFE\xFF\x00\xE9\xFF\xFD"} {
		decoded, err := text.Decode([]byte(saved))
		require.NoError(t, err)
		require.Equal(t, want, string(decoded))
		require.Equal(t, saved, string(text.EncodeLike([]byte(saved), decoded)))
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for saved, want := range map[string]string{
		"{\x00}\x00":                    "without a byte order mark",
		"\x00{\x00}":                    "without a byte order mark",
		"\xFF\xFE\x00\x00{\x00\x00\x00": "UTF-32",
		"\xFF\xFE{\x00}":                "damaged UTF-16",
		"\xFF\xFE\x3D\xD8a\x00":         "damaged UTF-16",
		"caf\xE9":                       "byte 0xE9 is not UTF-8",
		"\uFEFFcaf\xE9":                 "byte 0xE9 is not UTF-8",
	} {
		_, err := text.Decode([]byte(saved))
		require.ErrorContains(t, err, want, "%q", saved)
		require.ErrorContains(t, err, "save it as UTF-8")
	}
}

func TestADeclaredEncodingAppliesWithoutAMark(t *testing.T) {
	for _, saved := range []string{"caf\xE9", "\uFEFFcafé"} {
		decoded, err := text.DecodeAs([]byte(saved), "windows-1252")
		require.NoError(t, err)
		require.Equal(t, "café", string(decoded))
	}
	_, err := text.DecodeAs([]byte("caf\xE9"), "utf-8")
	require.ErrorContains(t, err, "not in utf-8")
	_, err = text.DecodeAs(nil, "CHARSET")
	require.ErrorContains(t, err, "not a known encoding")
}
