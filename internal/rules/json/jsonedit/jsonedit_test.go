package jsonedit_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
)

func TestUpdate(t *testing.T) {
	for _, c := range []struct{ name, original, wanted, want string }{
		{"no change", "{ /* a */ \"a\":\"\\u00e9\" , \"b\": [ ]}\n", `{"b": [], "a": "é"}`, "{ /* a */ \"a\":\"\\u00e9\" , \"b\": [ ]}\n"},
		{"a new key follows a comment", "{\n\t\"a\": 1 // one\n}", `{"a": 2, "b": {"c": 3}}`,
			"{\n\t\"a\": 2, // one\n\t\"b\": {\n\t  \"c\": 3\n\t}\n}"},
		{"Windows and a trailing comma", "\uFEFF[\r\n  1,\r\n]\r\n", `[1, 2]`, "\uFEFF[\r\n  1,\r\n  2,\r\n]\r\n"},
		{"a removed key leaves its comment", "{\n  // Shops\n  \"a\": 1,\n  \"b\": 2,\n  \"c\": 3\n}", `{"b": 2}`,
			"{\n  // Shops\n  \"b\": 2\n}"},
		{"one line", `{"a": [1, 2], "b": {}}`, `{"a": [1, 2, 3], "b": {}, "c": true}`, `{"a": [1, 2, 3], "b": {}, "c": true}`},
		{"UTF-16 stays UTF-16", "\xFF\xFE[\x001\x00]\x00", `[2]`, "\xFF\xFE[\x002\x00]\x00"},
		{"a comment ends the file", `[1] // end`, `[2]`, `[2] // end`},
		{"a moved comment hides nothing", "{ // c\n\"a\": 1, \"b\": 2}", `{"b": 2}`, "{ // c\n \"b\": 2}"},
		{"an empty array keeps its comment", "[ // c\n]", `[1]`, "[\n  1 // c\n]"},
	} {
		updated, err := jsonedit.Update([]byte(c.original), contenttest.JSON(t, c.wanted))
		require.NoError(t, err, c.name)
		require.Equal(t, c.want, string(updated), c.name)
	}
}

func TestAFileThatCannotBeKeptIsNotRewritten(t *testing.T) {
	for original, want := range map[string]string{
		"{ // c\r\"a\": 1\r}": "line ends", "notes": "save it as JSON", "{\x00}\x00": "byte order mark", "[\"caf\xE9\"]": "not UTF-8",
	} {
		_, err := jsonedit.Update([]byte(original), contenttest.JSON(t, `{"a": 2}`))
		require.ErrorContains(t, err, want)
	}
}

func FuzzUpdate(f *testing.F) {
	f.Add([]byte("{// c\n\"a\": [1,], \"b\": 2}"), []byte(`{"a": [1, {"x": null}], "c": ""}`))
	f.Fuzz(func(t *testing.T, original, text []byte) {
		wanted, err := jsondoc.Parse(text, 0)
		if err != nil {
			return
		}
		updated, err := jsonedit.Update(original, wanted)
		if err != nil {
			return
		}
		got := contenttest.JSON(t, string(updated))
		require.Equal(t, jsondoc.Canonical.Hash(wanted), jsondoc.Canonical.Hash(got))
	})
}
