package po

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Encode returns the file in UTF-8.
func (f *File) Encode() []byte {
	var header strings.Builder
	for _, field := range f.Header {
		fmt.Fprintf(&header, "%s: %s\n", field.Name, oneLine(field.Value))
	}
	out := appendString(appendString(nil, "", "msgid", ""), "", "msgstr", header.String())
	for _, entry := range f.Entries {
		out = entry.append(append(out, '\n'))
	}
	return out
}

func (e Entry) append(out []byte) []byte {
	for _, note := range e.Notes {
		out = fmt.Appendf(out, "#. %s\n", oneLine(note))
	}
	for _, reference := range e.References {
		out = fmt.Appendf(out, "#: %s\n", strings.ReplaceAll(oneLine(reference), " ", "%20"))
	}
	flags := e.Flags
	if e.Text != "" && !e.Fuzzy() && !sameOuterBreaks(e.ID, e.Text) {
		flags = slices.Concat([]string{FlagFuzzy}, flags)
	}
	if len(flags) > 0 {
		out = fmt.Appendf(out, "#, %s\n", strings.Join(flags, ", "))
	}
	if e.PreviousID != "" {
		out = appendString(out, "#| ", "msgid", e.PreviousID)
	}
	prefix := ""
	if e.Obsolete {
		prefix = "#~ "
	}
	if e.Context != "" {
		out = appendString(out, prefix, "msgctxt", e.Context)
	}
	return appendString(appendString(out, prefix, "msgid", e.ID), prefix, "msgstr", e.Text)
}

// sameOuterBreaks is what gettext demands of every translation that is not fuzzy.
func sameOuterBreaks(a, b string) bool {
	return strings.HasPrefix(a, "\n") == strings.HasPrefix(b, "\n") && strings.HasSuffix(a, "\n") == strings.HasSuffix(b, "\n")
}

// appendString writes each line of a text as a line of the file, so that it diffs well.
func appendString(out []byte, prefix, keyword, text string) []byte {
	out = append(out, prefix+keyword+" "...)
	lines := slices.Collect(strings.Lines(text))
	if len(lines) <= 1 {
		return appendQuoted(out, text)
	}
	out = appendQuoted(out, "")
	for _, line := range lines {
		out = appendQuoted(append(out, prefix...), line)
	}
	return out
}

// The characters that have a one-letter escape, and those letters.
const (
	escaped       = "\"\\\n\t\r\a\b\f\v"
	escapeLetters = `"\ntrabfv`
)

func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for _, b := range []byte(text) {
		switch i := strings.IndexByte(escaped, b); {
		case i >= 0:
			out = append(out, '\\', escapeLetters[i])
		case b < ' ' || b == 0x7F:
			out = fmt.Appendf(out, `\%03o`, b)
		default:
			out = append(out, b)
		}
	}
	return append(out, '"', '\n')
}

// oneLine keeps an author's text from ending a comment or a header field. That
// includes a backslash, which at the end of a line would join the next to it.
func oneLine(text string) string {
	return strings.TrimRight(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text), `\ `)
}
