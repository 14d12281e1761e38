package jsondoc

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxFaults bounds the repeated keys reported for one file.
const maxFaults = 100

// scanLimit is the object size up to which scanning for a repeated key beats a map.
const scanLimit = 16

type fault struct {
	code, message, pointer string
	offset                 int32
}

// parser stops at the first syntax error, and goes on past repeated keys.
type parser struct {
	text    string
	at      int
	options Options
	trail   Trail
	faults  []fault
	stopped bool
	// rereader is nil, and base is 0, unless Reread is reading.
	rereader *rereader
	base     int32

	// Children collect here until their container closes, so that each
	// container gets one allocation of the exact size.
	items   []*Value
	members []Member
}

func parse(text string, options Options, r *rereader) (*Value, []fault) {
	p := &parser{text: text, options: options, rereader: r}
	if r != nil {
		p.base = r.base
	}
	root := p.value()
	p.skipSpace()
	if p.at < len(text) {
		p.unexpected("the end of the file")
	}
	if len(p.faults) > 0 {
		return nil, p.faults
	}
	return root, nil
}

func (p *parser) report(code string, offset int, message string) {
	if p.stopped || len(p.faults) >= maxFaults {
		return
	}
	p.faults = append(p.faults, fault{code, message, p.trail.Pointer(), int32(offset)})
}

// stop reports a fault and ends the parse by moving to the end of the text.
func (p *parser) stop(code, message string) {
	p.report(code, p.at, message)
	p.stopped, p.at = true, len(p.text)
}

func (p *parser) unexpected(wanted string) {
	if strings.TrimSpace(p.text) == "" {
		p.stop(CodeSyntax, "the text is empty; it must hold a JSON value, such as {}")
		return
	}
	if p.at >= len(p.text) {
		p.stop(CodeSyntax, "the text ends where "+wanted+" should be")
		return
	}
	found, _ := utf8.DecodeRuneInString(p.text[p.at:])
	hint := ""
	switch {
	case strings.ContainsRune("'“”‘’„", found):
		hint = `; use straight double quotes (")`
	case strings.HasPrefix(p.text[p.at:], "```"):
		hint = "; remove the Markdown fence around the JSON"
	case strings.HasPrefix(p.text[p.at:], "NaN"), strings.HasPrefix(p.text[p.at:], "Infinity"):
		hint = "; JSON has no NaN or Infinity, so write a number or null"
	case found == '/' && !p.options.Relaxed:
		hint = "; this file cannot have comments"
	}
	p.stop(CodeSyntax, fmt.Sprintf("found %q where %s should be%s", found, wanted, hint))
}

func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) accept(b byte) bool {
	if p.peek() != b {
		return false
	}
	p.at++
	return true
}

func (p *parser) skipSpace() {
	for {
		switch p.peek() {
		case ' ', '\t', '\n', '\r':
			p.at++
		case '/':
			if !p.options.Relaxed || !p.skipComment() {
				return
			}
		default:
			return
		}
	}
}

func (p *parser) skipComment() bool {
	rest := p.text[p.at:]
	switch {
	case strings.HasPrefix(rest, "//"):
		if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
			rest = rest[:end]
		}
		p.at += len(rest)
	case strings.HasPrefix(rest, "/*"):
		body, _, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			p.stop(CodeSyntax, "this comment is never closed; end it with */")
			return false
		}
		p.at += len(body) + len("/**/")
	default:
		return false
	}
	return true
}

func (p *parser) value() *Value {
	p.skipSpace()
	v := &Value{Source: p.options.Source, Offset: p.base + int32(p.at)}
	switch b := p.peek(); {
	case b == '{':
		v.Kind, v.Members = Object, p.object()
	case b == '[':
		v.Kind, v.Items = Array, p.array()
	case b == '"':
		v.Kind, v.Text = String, p.quoted()
	case b == '-' || isDigit(b):
		v.Kind, v.Text = Number, p.number()
	case p.word("true"):
		v.Kind, v.Text = Bool, "true"
	case p.word("false"):
		v.Kind, v.Text = Bool, "false"
	case p.word("null"):
	default:
		p.unexpected("a value")
	}
	return v
}

// sequence reads a container's children up to the closing bracket.
func (p *parser) sequence(closing byte, child func()) {
	if len(p.trail) >= p.options.maxDepth() {
		p.stop(CodeTooDeep, fmt.Sprintf("arrays and objects nest more than %d deep here", p.options.maxDepth()))
		return
	}
	p.at++
	p.skipSpace()
	for !p.stopped && !p.accept(closing) {
		child()
		p.skipSpace()
		if p.accept(closing) {
			return
		}
		if !p.accept(',') {
			p.unexpected(fmt.Sprintf("a comma or %q", closing))
		}
		p.skipSpace()
		if p.peek() == closing && !p.options.Relaxed {
			p.stop(CodeSyntax, "this file cannot have a trailing comma; remove it")
		}
	}
}

func (p *parser) array() []*Value {
	first := len(p.items)
	p.sequence(']', func() {
		p.trail.Push(ItemStep(len(p.items) - first))
		_, item := p.child("")
		p.trail.Pop()
		p.items = append(p.items, item)
	})
	items := slices.Clone(p.items[first:])
	p.items = p.items[:first]
	return items
}

func (p *parser) object() []Member {
	first := len(p.members)
	var seen map[string]bool
	p.sequence('}', func() {
		if p.peek() != '"' {
			p.unexpected("a key in double quotes")
			return
		}
		keyOffset := p.at
		key := p.quoted()
		p.trail.Push(KeyStep(key))
		if isRepeated(key, p.members[first:], &seen) {
			p.report(CodeDuplicateKey, keyOffset, fmt.Sprintf("the key %.80q is repeated in this object; keep one", key))
		}
		p.skipSpace()
		if !p.accept(':') {
			p.unexpected("a colon")
		}
		key, value := p.child(key)
		p.trail.Pop()
		p.members = append(p.members, Member{key, value})
	})
	members := slices.Clone(p.members[first:])
	p.members = p.members[:first]
	return members
}

func isRepeated(key string, earlier []Member, seen *map[string]bool) bool {
	if len(earlier) < scanLimit {
		return slices.ContainsFunc(earlier, func(m Member) bool { return m.Key == key })
	}
	if *seen == nil {
		*seen = map[string]bool{}
		for _, member := range earlier {
			(*seen)[member.Key] = true
		}
	}
	repeated := (*seen)[key]
	(*seen)[key] = true
	return repeated
}
