package formats

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// yamlSpan is a node with its extent in the text. The library tells only where a node starts.
type yamlSpan struct {
	*yaml.Node
	// start includes an anchor and a tag, and content does not. A block collection ends with its last line, comment included.
	start, content, end int
	entries             []yamlEntry
}

// yamlEntry is a pair of a mapping, an item of a sequence, or a document.
type yamlEntry struct {
	// start is at the key or the dash, and slot is after the colon or the dash.
	start, slot, end int
	key              *yaml.Node
	value            *yamlSpan
}

func (s *yamlSpan) isCollection() bool {
	return s.Kind == yaml.MappingNode || s.Kind == yaml.SequenceNode
}

func (s *yamlSpan) isBlock() bool { return s.isCollection() && s.Style&yaml.FlowStyle == 0 }

func (s *yamlSpan) isBlockText() bool { return s.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func (y *yamlReader) span(node *yaml.Node) *yamlSpan {
	s := &yamlSpan{Node: node, start: int(y.offset(node.Line, node.Column))}
	s.content, s.end = s.start, s.start
	hasProperties := node.Anchor != "" || node.Style&yaml.TaggedStyle != 0
	for hasProperties && s.content < len(y.text) && strings.ContainsAny(y.text[s.content:][:1], "&!") {
		s.end = y.endOfRun(s.content, func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(",[]{}", r) })
		s.content = y.skipSpace(s.end, "")
	}
	switch {
	case s.isCollection():
		y.spanEntries(s)
	case node.Kind == yaml.AliasNode:
		s.end = s.content + len("*"+node.Value)
	case node.Style&yaml.DoubleQuotedStyle != 0:
		s.end = y.endOfQuoted(s.content, `"`, `\`)
	case node.Style&yaml.SingleQuotedStyle != 0:
		s.end = y.endOfQuoted(s.content, "'", "''")
	case s.isBlockText():
		s.end = y.endOfLine(y.endOfWords(y.endOfLine(s.content), node.Value))
	case node.Value != "":
		s.end = y.endOfWords(s.content, node.Value)
	}
	return s
}

func (y *yamlReader) spanEntries(s *yamlSpan) {
	at, size := s.content, 1
	if s.Kind == yaml.MappingNode {
		size = 2
	}
	for nodes := range slices.Chunk(s.Content, size) {
		var e yamlEntry
		if size == 2 {
			key := y.span(nodes[0])
			e.key, e.start, e.slot = nodes[0], key.start, min(y.skipSpace(key.end, "")+len(":"), len(y.text))
		}
		e.value = y.span(nodes[size-1])
		if size == 1 {
			e.start, e.slot = e.value.start, e.value.start
		}
		if size == 1 && s.isBlock() {
			e.start = y.skipSpace(at, "")
			e.slot = min(e.start+len("-"), len(y.text))
		}
		if e.value.end == e.value.start {
			e.value.start, e.value.content, e.value.end = e.slot, e.slot, e.slot
		}
		if e.end = e.value.end; s.isBlock() {
			e.end = y.endOfLine(e.end)
		}
		s.entries, at = append(s.entries, e), e.end
	}
	if s.end = at; !s.isBlock() {
		s.end = min(y.skipSpace(max(at, s.content+len("[")), ",")+len("]"), len(y.text))
	}
}

func (y *yamlReader) endOfRun(from int, belongs func(rune) bool) int {
	return len(y.text) - len(strings.TrimLeftFunc(y.text[from:], belongs))
}

func (y *yamlReader) endOfLine(from int) int {
	return y.endOfRun(from, func(r rune) bool { return r != '\n' && r != '\r' })
}

// skipSpace passes over spaces, line ends, comments and the characters of also.
func (y *yamlReader) skipSpace(at int, also string) int {
	for {
		at = y.endOfRun(at, func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) || strings.ContainsRune(also, r) })
		if !strings.HasPrefix(y.text[at:], "#") {
			return at
		}
		at = y.endOfLine(at)
	}
}

// endOfWords finds the end of a scalar without escapes, whose value differs from its text only in white space.
func (y *yamlReader) endOfWords(at int, value string) int {
	for word := range strings.FieldsSeq(value) {
		at = min(y.endOfRun(at, unicode.IsSpace)+len(word), len(y.text))
	}
	return at
}

// endOfQuoted finds the end of a quoted scalar. An escape takes two bytes.
func (y *yamlReader) endOfQuoted(start int, quote, escape string) int {
	for at := start + 1; at < len(y.text); at++ {
		if strings.HasPrefix(y.text[at:], escape) {
			at++
		} else if strings.HasPrefix(y.text[at:], quote) {
			return at + 1
		}
	}
	return len(y.text)
}
