// Package po reads and writes gettext PO files, as far as they carry singular
// messages. What it writes passes `msgfmt --check`.
package po

import (
	"slices"
	"strings"
)

// FlagFuzzy marks a translation that a person has yet to confirm.
const FlagFuzzy = "fuzzy"

// File is a message catalog.
type File struct {
	Header  []Field
	Entries []Entry
}

// Field is one line of the header, such as Language.
type Field struct {
	Name, Value string
}

// Get returns the value of a header field, or "".
func (f *File) Get(name string) string {
	for _, field := range f.Header {
		if strings.EqualFold(field.Name, name) {
			return field.Value
		}
	}
	return ""
}

// Entry is one message.
type Entry struct {
	// Context tells apart entries with the same ID.
	Context string
	ID      string
	Text    string
	Flags   []string
	// Plural is set by Parse for a message with plural forms. Its Text is then empty.
	Plural bool

	// These are written for the translator, and not read back. Obsolete marks a
	// translation kept for a message that is gone.
	Obsolete   bool
	Notes      []string
	References []string
	PreviousID string

	// Line is where Parse found the entry's msgid, and TextLine its msgstr.
	Line, TextLine int
}

// Fuzzy reports whether the translation is only a suggestion.
func (e Entry) Fuzzy() bool { return slices.Contains(e.Flags, FlagFuzzy) }

// CanHold reports whether a text can stand in a PO file. Gettext reserves NUL,
// and EOT to separate a context.
func CanHold(text string) bool { return !strings.ContainsAny(text, "\x00\x04") }
