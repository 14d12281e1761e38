package richtext

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// Terminal renders the text for a terminal, with ANSI styles if styled is set.
// No character of the text itself can command the terminal.
func (t Text) Terminal(styled bool) string {
	if !styled {
		return replaceControls(t.Plain())
	}
	var out strings.Builder
	for _, span := range t.Spans() {
		if codes := span.ansi(); codes != "" {
			fmt.Fprintf(&out, "\x1b[%sm%s\x1b[0m", codes, replaceControls(span.Text))
		} else {
			out.WriteString(replaceControls(span.Text))
		}
	}
	return out.String()
}

func (s Style) ansi() string {
	var codes []string
	for code, on := range [...]bool{1: s.Bold, 3: s.Italic, 4: s.Underlined, 9: s.Strikethrough} {
		if on {
			codes = append(codes, strconv.Itoa(code))
		}
	}
	switch c := s.color; {
	case c.name != "":
		codes = append(codes, strconv.Itoa(int(c.ansi)))
	case c.set:
		codes = append(codes, fmt.Sprintf("38;2;%d;%d;%d", c.rgb>>16, c.rgb>>8&0xff, c.rgb&0xff))
	}
	return strings.Join(codes, ";")
}

// replaceControls replaces control characters, and those that reorder the rest of a line.
func replaceControls(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		if reorders || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
