package richtext

import (
	"iter"
	"strings"
)

// These bounds keep scanning linear in the length of any source.
const (
	maxTagBytes = 512
	// maxCloseDepth is how many open tags a closing tag looks back over.
	maxCloseDepth = 64
)

type pieceKind uint8

const (
	pieceText pieceKind = iota
	// pieceUnknownTag is a well-formed tag that we do not know. It reads as text,
	// but stays as written in the source, for a game that does know it.
	pieceUnknownTag
	pieceNewline
	pieceOpen
	pieceClose
	pieceReset
)

// piece is a run of text or one tag.
type piece struct {
	kind pieceKind
	raw  string
	// text is what a reader sees of the piece.
	text string
	tag  tag
	// depth is how many tags are open after the piece.
	depth int
}

// pieces splits a source into text and tags, and matches the closing tags.
func pieces(source string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		open := make([]string, 0, 8)
		for rest := source; rest != ""; {
			next := nextPiece(rest, open)
			switch next.kind {
			case pieceOpen:
				open = append(open, next.tag.name)
			case pieceClose, pieceReset:
				open = open[:next.depth]
			}
			next.depth = len(open)
			if !yield(next) {
				return
			}
			rest = rest[len(next.raw):]
		}
	}
}

func nextPiece(source string, open []string) piece {
	if strings.HasPrefix(source, `\<`) || strings.HasPrefix(source, `\\`) {
		return piece{raw: source[:2], text: source[1:2]}
	}
	if length := tagLength(source); length > 0 {
		return tagPiece(source[:length], open)
	}
	run := source
	if end := strings.IndexAny(source[1:], `<\`); end >= 0 {
		run = source[:end+1]
	}
	return piece{raw: run, text: run}
}

// tagLength measures the tag that source starts with, or returns 0. An argument
// in quotes may hold angle brackets.
func tagLength(source string) int {
	if source[0] != '<' {
		return 0
	}
	var quote byte
	for i := 1; i < min(len(source), maxTagBytes); i++ {
		switch c := source[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '\'' || c == '"') && source[i-1] == ':':
			quote = c
		case c == '>':
			return i + 1
		case c == '<' || c == '\\':
			return 0
		}
	}
	return 0
}

func tagPiece(raw string, open []string) piece {
	body := strings.ToLower(raw[1 : len(raw)-1])
	switch body {
	case "newline", "br", "newline/", "br/":
		return piece{kind: pieceNewline, raw: raw, text: "\n"}
	case "reset":
		return piece{kind: pieceReset, raw: raw}
	}
	if closing, ok := strings.CutPrefix(body, "/"); ok {
		return closingPiece(raw, closing, open)
	}
	if known, ok := parseTag(body); ok {
		return piece{kind: pieceOpen, raw: raw, tag: known}
	}
	return piece{kind: pieceUnknownTag, raw: raw, text: raw}
}

// closingPiece closes the innermost tag of its name, and all opened since.
func closingPiece(raw, body string, open []string) piece {
	name, _, _ := strings.Cut(body, ":")
	for depth := len(open) - 1; depth >= max(0, len(open)-maxCloseDepth); depth-- {
		if open[depth] == name {
			return piece{kind: pieceClose, raw: raw, depth: depth}
		}
	}
	if isTagName(name) {
		return piece{raw: raw, text: raw}
	}
	return piece{kind: pieceUnknownTag, raw: raw, text: raw}
}
