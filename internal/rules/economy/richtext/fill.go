package richtext

import (
	"slices"
	"strings"
)

const maxTokenBytes = 64

// Values maps the name of a token, without its braces, to its value.
type Values map[string]Text

// Lookup returns the value of a token.
func (v Values) Lookup(name string) (Text, bool) {
	value, ok := v[name]
	return value, ok
}

// Fill replaces each {token} of a MiniMessage template, in one pass. A token
// without a value stays as written.
func Fill(template string, values Values) Text { return Expand(template, values.Lookup) }

// Expand is Fill with a function for the values. The function is also asked
// about each %placeholder%, whose name includes the percent signs.
func Expand(template string, lookup func(name string) (Text, bool)) Text {
	if !strings.ContainsAny(template, "{%") {
		return Text{template}
	}
	var out strings.Builder
	out.Grow(len(template) + 16)
	// The template is split before anything is filled in, and its loose text is
	// escaped, so that a value cannot complete a tag or an escape that it began.
	for piece := range pieces(template) {
		if piece.kind > pieceUnknownTag {
			out.WriteString(piece.raw)
			continue
		}
		if piece.kind == pieceUnknownTag {
			if tag, ok := expandArguments(piece.raw, lookup); ok {
				out.WriteString(tag)
				continue
			}
		}
		rest, filled := piece.text, false
		for {
			start, end, value := findToken(rest, lookup)
			if start < 0 {
				break
			}
			out.WriteString(escaper.Replace(rest[:start]))
			value.embed(&out)
			rest, filled = rest[end:], true
		}
		if piece.kind == pieceUnknownTag && !filled {
			out.WriteString(rest)
		} else {
			out.WriteString(escaper.Replace(rest))
		}
	}
	return Text{out.String()}
}

// Mentions reports whether a template has the token.
func Mentions(template, token string) bool { return strings.Contains(template, "{"+token+"}") }

// Substitute replaces each {token} of a template that is not MiniMessage, in one pass.
func Substitute(template string, values map[string]string) string {
	return substitute(template, func(name string) (string, bool) {
		value, ok := values[name]
		return value, ok
	})
}

func substitute(template string, lookup func(string) (string, bool)) string {
	var out strings.Builder
	for {
		start, end, value := findToken(template, lookup)
		if start < 0 {
			return out.String() + template
		}
		out.WriteString(template[:start])
		out.WriteString(value)
		template = template[end:]
	}
}

// findToken finds the first token or placeholder that has a value. The start is -1 if there is none.
func findToken[T any](text string, lookup func(string) (T, bool)) (start, end int, value T) {
	for start = range len(text) {
		name := ""
		switch text[start] {
		case '{':
			if length := strings.IndexByte(text[start:min(len(text), start+maxTokenBytes)], '}'); length > 0 {
				name, end = text[start+1:start+length], start+length+1
			}
		case '%':
			if length := strings.IndexByte(text[start+1:], '%'); length > 0 {
				end = start + length + 2
				name = text[start:end]
			}
		}
		if name == "" {
			continue
		}
		if found, ok := lookup(name); ok {
			return start, end, found
		}
	}
	return -1, 0, value
}

// embed writes the text so that it neither changes nor ends the styles around it.
func (t Text) embed(out *strings.Builder) {
	if !hasMarkup(t.source) {
		out.WriteString(t.source)
		return
	}
	var open []string
	closeTo := func(depth int) {
		for _, name := range slices.Backward(open[depth:]) {
			out.WriteString("</" + name + ">")
		}
		open = open[:depth]
	}
	for piece := range pieces(t.source) {
		switch piece.kind {
		case pieceText:
			out.WriteString(escaper.Replace(piece.text))
		case pieceClose, pieceReset:
			closeTo(piece.depth)
		case pieceOpen:
			open = append(open, piece.tag.name)
			fallthrough
		default:
			out.WriteString(piece.raw)
		}
	}
	closeTo(0)
}
