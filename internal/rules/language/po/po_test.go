package po_test

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/lorekeep/lorekeep/internal/rules/language/po"
)

const edited = `# A translator's comment
msgid ""
msgstr ""
"Language: pt_BR\n"
"Content-Type: text/plain; charset=ISO-8859-1\n"

#. A note
#, fuzzy, python-brace-format
#| msgid "Old"
msgid "Potion"
msgstr "Poção"
msgctxt "/items/a/name"
msgid ""
"Pot" "ion"
msgstr "\"A\"\n"
  "\303\251\x41\\"

#~| msgid "Older"
#~ msgid "Potion"
#~ msgstr ""
#~ "Gone"

#, fuzzy
#~ msgid "A coin"
#~ msgid_plural "Coins"
#~ msgstr[0] "Moeda"
#~ msgstr[1] "Moedas"

msgid "Rope"
msgstr "Corda"
`

func TestParse(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(edited)
	require.NoError(t, err)
	var latin1, windows []byte
	for _, r := range edited {
		latin1 = append(latin1, byte(r))
		if r == '\n' {
			windows = append(windows, '\r')
		}
		windows = utf8.AppendRune(windows, r)
	}
	for _, data := range []string{edited, "\uFEFF" + string(windows), utf16, string(latin1)} {
		file, diagnostics := po.Parse("pt.po", []byte(data))
		require.Empty(t, diagnostics)
		require.Equal(t, "pt_BR", file.Get("language"))
		require.Equal(t, []po.Entry{
			{ID: "Potion", Text: "Poção", Flags: []string{"fuzzy", "python-brace-format"}, Line: 10, TextLine: 11},
			{Context: "/items/a/name", ID: "Potion", Text: "\"A\"\néA\\", Line: 13, TextLine: 15},
			{ID: "Rope", Text: "Corda", Line: 29, TextLine: 30},
		}, file.Entries)
	}
}

func TestParseNamesEachFault(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "no messages",
		`{"a": 1}`:                         `a.po:1:1: error PO_INVALID: found "{\"a\": 1}" where msgctxt`,
		"msgid \"a\"\nmsgstr \"b":          "2:1: error PO_INVALID: the string has no closing quote",
		"msgid \"a\"\nmsgstr \"b \"c\"\"":  "after the closing quote",
		"msgid \"a\"\nmsgstr \"b\"\x00":    "NUL character",
		"msgid \"a\"\nmsgstr\n":            "must follow the keyword",
		"msgid \"a\"\nmsgstr “b”":          "straight quotes",
		"msgid \"a\"\nmsgstr \"\\q\"":      "is not an escape",
		"msgid \"a\"\nmsgstr \"\\377\"":    "do not spell UTF-8",
		"msgid \"a\"\nmsgstr \"\xE9\"":     "2:1: error PO_INVALID: this line is not UTF-8",
		"msgid \"a\"":                      "has no msgstr",
		"msgstr \"a\"":                     "has no msgid",
		"\xde\x12\x04\x95\x00\x00\x00\x00": "not the .mo",
		"msgid \"a\"\nmsgid_plural \"b\"":  "has no msgstr",
		"msgid \"a\"\nmsgstr[0] \"b\"":     "out of place",
		"msgid \"\"\nmsgstr \"Content-Type: charset=X9\"\n# \xE9": `"X9" is not a known encoding`,
		"msgid \"a\"\nmsgstr \"b\"\nmsgid \"a\"\nmsgstr \"c\"":    `3:1: error PO_INVALID: the message "a" is also on line 1`,
	} {
		file, diagnostics := po.Parse("a.po", []byte(text))
		require.Nil(t, file)
		require.Len(t, diagnostics, 1, text)
		require.Contains(t, diagnostics[0].String(), want)
	}
	_, diagnostics := po.Parse("a.po", []byte("msgid \"a\nmsgstr \"\"\n\nmsgid \"b\"\n\nmsgid \"c\"\nmsgstr \"\\q\""))
	require.Len(t, diagnostics, 3)
}

func messages(file *po.File) (all [][3]string) {
	for _, entry := range file.Entries {
		all = append(all, [3]string{entry.Context, entry.ID, entry.Text})
	}
	return all
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(edited))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, diagnostics := po.Parse("a.po", data)
		require.Equal(t, file == nil, len(diagnostics) > 0)
		if file == nil {
			return
		}
		again, diagnostics := po.Parse("a.po", (&po.File{Entries: file.Entries}).Encode())
		require.Empty(t, diagnostics)
		require.Equal(t, messages(file), messages(again))
	})
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("ctx\\", "a\n\"b\"\r\x1b1", "\nmsgid \"x\"\u2028")
	f.Fuzz(func(t *testing.T, context, id, text string) {
		if id == "" || !utf8.ValidString(context+" "+id+" "+text) || !po.CanHold(context+id+text) {
			return
		}
		entry := po.Entry{Context: context, ID: id, Text: text, Notes: []string{text}, References: []string{id}, PreviousID: text}
		file, diagnostics := po.Parse("a.po", (&po.File{Entries: []po.Entry{entry}}).Encode())
		require.Empty(t, diagnostics)
		require.Len(t, file.Entries, 1)
		require.Equal(t, []string{context, id, text}, []string{file.Entries[0].Context, file.Entries[0].ID, file.Entries[0].Text})
	})
}

func TestCharsetsOfGettext(t *testing.T) {
	// The second byte of 表 in CP932 and of 功 in CP950 is a backslash.
	for charset, c := range map[string][2]string{
		"CP932": {"\x95\x5c", "表"}, "CP936": {"\xbd\xa3", "剑"}, "CP949": {"\xb0\xcb", "검"}, "CP950": {"\xa5\x5c", "功"},
		"CP874": {"\xa1", "ก"}, "CP850": {"\x82", "é"}, "CP1251": {"\xcc", "М"}, "EUC-JP": {"\xb7\xf5", "剣"},
	} {
		file, diagnostics := po.Parse("a.po",
			[]byte("msgid \"\"\nmsgstr \"Content-Type: text/plain; \"\n\"charset="+charset+"\\n\"\nmsgid \"a\"\nmsgstr \""+c[0]+`"`))
		require.Empty(t, diagnostics, charset)
		require.Equal(t, c[1], file.Entries[0].Text)
	}
}

func TestAStringMayBeginBelowItsKeyword(t *testing.T) {
	file, faults := po.Parse("de.po", []byte("msgid\n\"Bear\"\nmsgstr\n\"Bär\"\n"))
	require.Empty(t, faults)
	require.Equal(t, []string{"Bear", "Bär"}, []string{file.Entries[0].ID, file.Entries[0].Text})
}
