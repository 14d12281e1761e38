package jsondoc_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

func TestCanonicalForm(t *testing.T) {
	for _, c := range []struct{ name, text, want, hash string }{
		{"numbers stay as written", `{"b":1.50, "a":[1E3,-0], "Z":null}`, `{"Z":null,"a":[1E3,-0],"b":1.50}`,
			"4fe6c962f4ce350b738b88efc6b055d1e6de800e86dcd5582ec278dfb6eef314"},
		{"only ASCII is written", `{"t":"d'é+<\"\/\n😀"}`, `{"t":"d\u0027\u00E9\u002B\u003C\u0022/\n\uD83D\uDE00"}`,
			"cf4bab10f7e3a7c00fc0c174521aa9cfda07c8a3e652169d749f5f849d626688"},
		{"keys sort by UTF-16 unit", `{"\uFF21":1,"😀":2}`, `{"\uD83D\uDE00":2,"\uFF21":1}`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			value, err := jsondoc.Parse([]byte(c.text), 0)
			require.NoError(t, err)
			require.Equal(t, c.want, string(jsondoc.Canonical.Append(nil, value)))
			if c.hash != "" {
				require.Equal(t, c.hash, jsondoc.Canonical.Hash(value))
			}
		})
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = `{"b":"é😀","a":[1]}`
	inUTF16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(plain)
		require.NoError(t, err)
		return text
	}
	for _, text := range []string{
		"\uFEFF" + plain,
		"// note\r\n{\"b\": \"é😀\", /* x */\r\n\"a\": [1,],} // end",
		inUTF16(unicode.LittleEndian),
		inUTF16(unicode.BigEndian),
	} {
		file, diagnostics := jsondoc.Read("f.json", []byte(text), jsondoc.Options{Relaxed: true})
		require.Empty(t, diagnostics)
		require.Equal(t, plain, file.Root.String())
		_, err := jsondoc.Parse([]byte(text), 0)
		require.Error(t, err, "Parse takes strict UTF-8 alone")
	}
}

func TestFaultsNameTheirPosition(t *testing.T) {
	for _, c := range []struct{ text, pointer, want string }{
		{"{\r\n\t\"é\": 1 \"b\": 2}", "",
			"f.json:2:9: error JSON_INVALID: found '\"' where a comma or '}' should be\n    \"é\": 1 \"b\": 2}\n           ^"},
		{`{"a":[{"k":1,"k":2}]}`, "/a/0/k", `1:14: error JSON_DUPLICATE_KEY: the key "k" is repeated`},
		{`{"p":"C:\data"}`, "/p", `write a backslash as \\`},
		{`["\uD83D"]`, "/0", "half of a surrogate pair"},
		{"{\"n\":\"caf\xE9\"}", "", "1:10: error ENCODING_UNSUPPORTED: byte 0xE9 is not UTF-8: the file looks like Windows-1252"},
		{"{\x00}\x00", "", "error ENCODING_UNSUPPORTED: the file is UTF-16 without a byte order mark"},
		{`[1,]`, "", "trailing comma"},
		{`{“a”:1}`, "", "straight double quotes"},
		{``, "", "the text is empty"},
		{strings.Repeat("[", 65), strings.Repeat("/0", 64), "more than 64 deep"},
	} {
		file, diagnostics := jsondoc.Read("f.json", []byte(c.text), jsondoc.Options{})
		require.Nil(t, file.Root)
		require.Len(t, diagnostics, 1)
		require.Contains(t, diagnostics[0].String(), c.want)
		require.Equal(t, c.pointer, diagnostics[0].Pointer)
	}
}

func TestPointers(t *testing.T) {
	value, err := jsondoc.Parse([]byte(`{"a/b":[{"~":7}]}`), 0)
	require.NoError(t, err)
	var pointers []string
	value.Walk(func(pointer string, v *jsondoc.Value) {
		pointers = append(pointers, pointer)
		require.Same(t, v, value.At(pointer))
	})
	require.Equal(t, []string{"", "/a~1b", "/a~1b/0", "/a~1b/0/~0"}, pointers)
	require.Nil(t, value.At("/a~1b/1"))
	require.Same(t, value.Get("a/b"), value.Nearest("/a~1b/1/x"))
}

// Whatever is accepted is JSON to the standard library too, and survives each form.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1.0,-0,"\u00e9\n"],"b":null}`, `[1e`, `"\uD83D\uDE00"`, "\xFF\xFE1\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, _ := jsondoc.Read("f", data, jsondoc.Options{Relaxed: true})
		if file.Root == nil {
			return
		}
		for _, form := range []jsondoc.Form{jsondoc.Compact, jsondoc.Canonical, jsondoc.CanonicalOrdered} {
			written := form.Append(nil, file.Root)
			require.True(t, json.Valid(written))
			again, err := jsondoc.Parse(written, 0)
			require.NoError(t, err)
			require.Equal(t, jsondoc.Canonical.Hash(file.Root), jsondoc.Canonical.Hash(again))
		}
	})
}

func TestTrailLeadsToItsValue(t *testing.T) {
	root, err := jsondoc.Parse([]byte(`{"a/b": [0, {"~": 7}]}`), 0)
	require.NoError(t, err)
	trail := jsondoc.Trail{jsondoc.KeyStep("a/b"), jsondoc.ItemStep(1), jsondoc.KeyStep("~")}
	require.Equal(t, "/a~1b/1/~0", trail.Pointer())
	require.Equal(t, "7", root.At(trail.Pointer()).Text)
	require.Nil(t, root.At("/a~1b/01"))
}
