package jsondoc

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func (p *parser) word(word string) bool {
	if !strings.HasPrefix(p.text[p.at:], word) {
		return false
	}
	p.at += len(word)
	return true
}

func (p *parser) digits() {
	if !isDigit(p.peek()) {
		p.unexpected("a digit")
	}
	for isDigit(p.peek()) {
		p.at++
	}
}

func (p *parser) number() string {
	start := p.at
	p.accept('-')
	if !p.accept('0') {
		p.digits()
	} else if isDigit(p.peek()) {
		p.stop(CodeSyntax, "a number cannot start with 0; remove it, or quote the value")
	}
	if p.accept('.') {
		p.digits()
	}
	if p.accept('e') || p.accept('E') {
		if !p.accept('+') {
			p.accept('-')
		}
		p.digits()
	}
	return p.text[start:p.at]
}

// quoted reads a string. One without escapes shares the memory of the file.
func (p *parser) quoted() string {
	opening := p.at
	p.at++
	var decoded []byte
	for run := p.at; p.at < len(p.text); {
		switch b := p.text[p.at]; {
		case b == '"':
			tail := p.text[run:p.at]
			p.at++
			if decoded == nil {
				return tail
			}
			return string(decoded) + tail
		case b == '\\':
			decoded = append(decoded, p.text[run:p.at]...)
			decoded = utf8.AppendRune(decoded, p.escape())
			run = p.at
		case b == '\n' || b == '\r':
			p.stop(CodeSyntax, `the line ends inside a string; close the string, or write the break as \n`)
		case b < ' ':
			p.stop(CodeSyntax, `a control character cannot stand in a string; escape it, as in \t`)
		default:
			p.at++
		}
	}
	p.at = opening
	p.stop(CodeSyntax, "this string is never closed")
	return ""
}

func (p *parser) escape() rune {
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	if p.at+1 < len(p.text) {
		if i := strings.IndexByte(letters, p.text[p.at+1]); i >= 0 {
			p.at += 2
			return rune(meanings[i])
		}
	}
	start := p.at
	r, ok := p.codeUnit()
	if !ok {
		p.stop(CodeSyntax, `this is not a JSON escape; write a backslash as \\`)
		return 0
	}
	if utf16.IsSurrogate(r) {
		low, _ := p.codeUnit()
		r = utf16.DecodeRune(r, low)
		if r == utf8.RuneError {
			p.at = start
			p.stop(CodeSyntax, "this escape is half of a surrogate pair; write both halves, or the character itself")
		}
	}
	return r
}

// codeUnit reads a \uXXXX escape, if one is next.
func (p *parser) codeUnit() (rune, bool) {
	const size = len(`\uXXXX`)
	rest := p.text[p.at:]
	if len(rest) < size || !strings.HasPrefix(rest, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(rest[2:size], 16, 16)
	if err != nil {
		return 0, false
	}
	p.at += size
	return rune(unit), true
}
