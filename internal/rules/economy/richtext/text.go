// Package richtext reads MiniMessage, the markup of everything that a player
// reads in a shop, and fills its tokens. A value that is filled in is never
// read again as a tag or a token, here or by a client that parses the source.
package richtext

import "strings"

// Text is a piece of MiniMessage. Making one costs nothing: it is parsed only
// as far as a reader asks. The zero value is the empty text.
type Text struct {
	source string
}

var escaper = strings.NewReplacer(`\`, `\\`, `<`, `\<`)

// Markup returns an author's text, in which tags count.
func Markup(source string) Text { return Text{source} }

// Literal returns a text that reads exactly as plain, whatever that holds.
func Literal(plain string) Text { return Text{escaper.Replace(plain)} }

// Source returns the MiniMessage.
func (t Text) Source() string { return t.source }

// IsEmpty reports whether the text has no source at all.
func (t Text) IsEmpty() bool { return t.source == "" }

// Plain returns the text without its styles.
func (t Text) Plain() string {
	if !hasMarkup(t.source) {
		return t.source
	}
	var plain strings.Builder
	plain.Grow(len(t.source))
	for piece := range pieces(t.source) {
		plain.WriteString(piece.text)
	}
	return plain.String()
}

// MarshalText implements encoding.TextMarshaler, with the source.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.source), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Text) UnmarshalText(source []byte) error {
	t.source = string(source)
	return nil
}

// Join puts separator between the parts. Each keeps its styles to itself.
func Join(separator Text, parts ...Text) Text {
	var out strings.Builder
	for i, part := range parts {
		if i > 0 {
			separator.embed(&out)
		}
		part.embed(&out)
	}
	return Text{out.String()}
}

func hasMarkup(source string) bool { return strings.ContainsAny(source, `<\`) }
