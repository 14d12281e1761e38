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
		{"a new key follows a comment", "{\n\t\"a\": 1 // one\n}", `{"a": 2, "b": {"c": 3}}`, "{\n\t\"a\": 2, // one\n\t\"b\": {\n\t  \"c\": 3\n\t}\n}"},
		{"Windows and a trailing comma", "\uFEFF[\r\n  1,\r\n]\r\n", `[1, 2]`, "\uFEFF[\r\n  1,\r\n  2,\r\n]\r\n"},
		{"a removed key leaves its comment", "{\n  // Shops\n  \"a\": 1,\n  \"b\": 2,\n  \"c\": 3\n}", `{"b": 2}`, "{\n  // Shops\n  \"b\": 2\n}"},
		{"one line", `{"a": [1, 2], "b": {}}`, `{"a": [1, 2, 3], "b": {}, "c": true}`, `{"a": [1, 2, 3], "b": {}, "c": true}`},
		{"not JSON", "\xFF\xFE{\x00}\x00", `{"a": 1}`, "{\n  \"a\": 1\n}\n"},
	} {
		require.Equal(t, c.want, string(jsonedit.Update([]byte(c.original), contenttest.JSON(t, c.wanted))), c.name)
	}
}

func FuzzUpdate(f *testing.F) {
	f.Add([]byte("{// c\n\"a\": [1,], \"b\": 2}"), []byte(`{"a": [1, {"x": null}], "c": ""}`))
	f.Fuzz(func(t *testing.T, original, text []byte) {
		wanted, err := jsondoc.Parse(text, 0)
		if err != nil {
			return
		}
		got := contenttest.JSON(t, string(jsonedit.Update(original, wanted)))
		require.Equal(t, jsondoc.Canonical.Hash(wanted), jsondoc.Canonical.Hash(got))
	})
}
