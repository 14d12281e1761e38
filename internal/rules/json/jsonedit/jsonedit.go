// Package jsonedit rewrites a file that a person keeps, so that it holds a new
// value and still has their comments, layout and line ends.
package jsonedit

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	indentStep = "  "
	// maxDepth is deeper than any file that the program accepts.
	maxDepth = 10_000
)

var errLayout = errors.New("it cannot be changed without losing its comments or layout; " +
	"save it as JSON with LF or CRLF line ends, or make the change by hand")

// Update returns original, changed as little as it takes to hold wanted, in the
// encoding that it had. New keys go last. A value that is replaced loses the
// comments inside it. A nil original gives a new file. If the rest cannot be
// kept as it is, Update fails.
func Update(original []byte, wanted *jsondoc.Value) ([]byte, error) {
	if original == nil {
		return wanted.Indented(), nil
	}
	if _, err := text.Decode(original); err != nil {
		return nil, err
	}
	old := parse(original)
	if old == nil {
		return nil, errLayout
	}
	updated, err := UpdateParsed(original, old, wanted)
	if err == nil && !jsondoc.Equal(parse(updated), wanted) {
		return nil, errLayout
	}
	return updated, err
}

// UpdateParsed is Update for a caller that has read original as old.
// It is fastest if wanted shares with old the values that do not change.
func UpdateParsed(original []byte, old, wanted *jsondoc.Value) ([]byte, error) {
	decoded, err := text.Decode(original)
	if err != nil {
		return nil, err
	}
	s := splicer{editor: editor{lineEnd: text.LineEnd(string(decoded))}, text: decoded, out: make([]byte, 0, len(decoded))}
	if s.lineEnd == "\r" {
		return nil, errLayout
	}
	if err := s.visit(old, wanted); err != nil {
		return nil, err
	}
	return text.EncodeLike(original, append(s.out, decoded[s.copied:]...)), nil
}

func parse(written []byte) *jsondoc.Value {
	file, _ := jsondoc.Read("", written, jsondoc.Options{Relaxed: true, MaxDepth: maxDepth})
	return file.Root
}

type editor struct {
	lineEnd string
}

// layout is where a value stands: on a line that starts with indent, and perhaps among siblings on that line.
type layout struct {
	indent   string
	isInline bool
}

// update makes value, which was read as old, hold wanted.
func (e editor) update(value *hujson.Value, old, wanted *jsondoc.Value, at layout) {
	if jsondoc.Equal(old, wanted) {
		return
	}
	var inside hujson.Extra
	switch current := value.Value.(type) {
	case *hujson.Object:
		inside = current.AfterExtra
		if wanted.Is(jsondoc.Object) && len(current.Members) > 0 {
			current.Members = e.updateChildren(current.Members, &current.AfterExtra, old, wanted, at)
			return
		}
	case *hujson.Array:
		inside = current.AfterExtra
		if wanted.Is(jsondoc.Array) && len(current.Elements) > 0 {
			e.updateArray(current, old, wanted, at)
			return
		}
	}
	value.Value = e.fresh(wanted, at).Value
	// An object or array that gets its first children keeps the comments that it had.
	switch filled := value.Value.(type) {
	case *hujson.Object:
		filled.AfterExtra = e.join(commentsOf(inside), filled.AfterExtra)
	case *hujson.Array:
		filled.AfterExtra = e.join(commentsOf(inside), filled.AfterExtra)
	}
}

// join puts comments before some space. It starts a new line between them if a
// line comment would otherwise run on into what follows.
func (e editor) join(comments, following hujson.Extra) hujson.Extra {
	lastLine := comments[bytes.LastIndexByte(comments, '\n')+1:]
	if bytes.Contains(lastLine, []byte("//")) && !bytes.HasPrefix(bytes.TrimLeft(following, " \t\r"), []byte("\n")) {
		return slices.Concat(comments, hujson.Extra(e.lineEnd), following)
	}
	return slices.Concat(comments, following)
}

// updateArray treats the items as members without names.
func (e editor) updateArray(array *hujson.Array, old, wanted *jsondoc.Value, at layout) {
	children := make([]hujson.ObjectMember, len(array.Elements))
	for i, item := range array.Elements {
		children[i].Name.BeforeExtra, children[i].Value = item.BeforeExtra, item
	}
	array.Elements = nil
	for _, child := range e.updateChildren(children, &array.AfterExtra, old, wanted, at) {
		child.Value.BeforeExtra = child.Name.BeforeExtra
		array.Elements = append(array.Elements, child.Value)
	}
}

// updateChildren returns the new children of an object or array, and updates the space before its closing bracket.
func (e editor) updateChildren(
	children []hujson.ObjectMember, closing *hujson.Extra, old, wanted *jsondoc.Value, at layout,
) (kept []hujson.ObjectMember) {
	first, last := children[0].Name.BeforeExtra, children[len(children)-1]
	lead, pairs := e.leadOf(last.Name.BeforeExtra), Pairs(old, wanted)
	inner := layout{indentOf(lead, at.indent), lead == " "}
	// A new child is written on one line if the last one is an object or array on one line.
	likeLast, lastText := inner, hujson.Value{Value: last.Value.Value}.Pack()
	if len(lastText) > len("{}") && bytes.ContainsAny(lastText[:1], "{[") && !bytes.Contains(lastText, []byte("\n")) {
		likeLast.isInline = true
	}
	// before returns the space before an old child, or before the closing bracket.
	before := func(i int) *hujson.Extra {
		if i == len(children) {
			return closing
		}
		return &children[i].Name.BeforeExtra
	}
	next := 0
	removeUpTo := func(end int) {
		for ; next < end; next++ {
			*before(next + 1) = e.join(commentsOf(*before(next)), withoutFirstLine(*before(next + 1)))
		}
	}
	for _, pair := range pairs {
		if pair.Old < 0 {
			child := hujson.ObjectMember{Name: e.fresh(jsondoc.NewString(pair.Key), inner), Value: e.fresh(pair.Value, likeLast)}
			child.Name.BeforeExtra, child.Value.BeforeExtra = e.takeLead(before(next), lead), hujson.Extra(" ")
			kept = append(kept, child)
			continue
		}
		removeUpTo(pair.Old)
		e.update(&children[next].Value, childAt(old, next), pair.Value, inner)
		kept, next = append(kept, children[next]), next+1
	}
	removeUpTo(len(children))
	if len(kept) == 0 {
		if len(commentsOf(*closing)) == 0 {
			*closing = nil
		}
		return nil
	}
	if string(kept[0].Name.BeforeExtra) == " " && len(first) == 0 {
		kept[0].Name.BeforeExtra = nil
	}
	setTrailingComma(&kept[len(kept)-1].Value, closing, last.Value.AfterExtra != nil)
	return kept
}

func childAt(container *jsondoc.Value, i int) *jsondoc.Value {
	if container.Is(jsondoc.Array) {
		return container.Items[i]
	}
	return container.Members[i].Value
}

// withoutFirstLine drops the line comment that follows a removed child.
func withoutFirstLine(extra hujson.Extra) hujson.Extra {
	if end := bytes.IndexAny(extra, "\r\n"); end >= 0 && bytes.HasPrefix(bytes.TrimSpace(extra[:end]), []byte("//")) {
		return extra[end:]
	}
	return extra
}

// fresh lays a value out.
func (e editor) fresh(value *jsondoc.Value, at layout) hujson.Value {
	written := bytes.TrimSpace(value.Indented())
	if at.isInline {
		written = lineBreak.ReplaceAll(bytes.ReplaceAll(written, []byte(",\n"), []byte(", \n")), nil)
	}
	tree, _ := hujson.Parse(bytes.ReplaceAll(written, []byte("\n"), []byte(e.lineEnd+at.indent))) // Indented writes valid JSON.
	return tree
}

var lineBreak = regexp.MustCompile(`\n *`)

// leadOf returns the space before a child, without its comments, for a new sibling to copy.
func (e editor) leadOf(before hujson.Extra) string {
	start := bytes.LastIndexByte(before, '\n')
	if start < 0 {
		return " "
	}
	line := before[start+1:]
	return e.lineEnd + string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// takeLead returns what goes before a new child. It takes over the comments
// that follow the child above, given the space that holds them.
func (e editor) takeLead(following *hujson.Extra, lead string) hujson.Extra {
	comments := commentsOf(*following)
	if len(comments) > 0 && lead == " " {
		lead = e.lineEnd + indentStep
	}
	*following = (*following)[len(comments):]
	return slices.Concat(comments, hujson.Extra(lead))
}

func indentOf(lead, outer string) string {
	if lead == " " {
		return outer
	}
	return string(bytes.TrimLeft([]byte(lead), "\r\n"))
}

// commentsOf returns space up to the end of its last comment.
func commentsOf(extra hujson.Extra) hujson.Extra { return bytes.TrimRight(extra, " \t\r\n") }

// setTrailingComma relies on hujson's writing a comma after a last child whose AfterExtra is not nil.
func setTrailingComma(last *hujson.Value, closing *hujson.Extra, wanted bool) {
	if !wanted {
		*closing, last.AfterExtra = slices.Concat(last.AfterExtra, *closing), nil
	} else if last.AfterExtra == nil {
		last.AfterExtra = hujson.Extra{}
	}
}
