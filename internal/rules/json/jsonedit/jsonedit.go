// Package jsonedit rewrites a file that a person keeps, so that it holds a new
// value and still has their comments, layout and line ends.
package jsonedit

import (
	"bytes"
	"errors"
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
// encoding that it had. New keys go last. A value that is replaced, or an array
// that gets shorter, loses the comments inside it. A nil original gives a new
// file. If the rest cannot be kept as it is, Update fails.
func Update(original []byte, wanted *jsondoc.Value) ([]byte, error) {
	if original == nil {
		return wanted.Indented(), nil
	}
	decoded, err := text.Decode(original)
	if err != nil {
		return nil, err
	}
	// hujson needs a line end after a comment on the last line.
	tree, err := hujson.Parse(slices.Concat(decoded, []byte("\n")))
	if err != nil {
		return nil, errLayout
	}
	e := editor{lineEnd: "\n"}
	if bytes.Contains(decoded, []byte("\r\n")) {
		e.lineEnd = "\r\n"
	}
	e.update(&tree, wanted, "")
	updated := bytes.TrimSuffix(tree.Pack(), []byte("\n"))
	if !holds(updated, wanted) {
		return nil, errLayout
	}
	return text.EncodeLike(original, updated), nil
}

func holds(written []byte, wanted *jsondoc.Value) bool {
	file, _ := jsondoc.Read("", written, jsondoc.Options{Relaxed: true, MaxDepth: maxDepth})
	return file.Root != nil && jsondoc.Canonical.Hash(file.Root) == jsondoc.Canonical.Hash(wanted)
}

type editor struct {
	lineEnd string
}

// update makes value hold wanted. It stands on a line that starts with indent.
func (e editor) update(value *hujson.Value, wanted *jsondoc.Value, indent string) {
	var inside hujson.Extra
	switch current := value.Value.(type) {
	case *hujson.Object:
		inside = current.AfterExtra
		if wanted.Is(jsondoc.Object) && len(current.Members) > 0 {
			e.updateObject(current, wanted, indent)
			return
		}
	case *hujson.Array:
		inside = current.AfterExtra
		if n := len(current.Elements); n > 0 && n <= len(wanted.Items) {
			e.updateArray(current, wanted, indent)
			return
		}
	}
	if holds(hujson.Value{Value: value.Value}.Pack(), wanted) {
		return
	}
	value.Value = e.fresh(wanted, indent).Value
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

func (e editor) updateObject(object *hujson.Object, wanted *jsondoc.Value, indent string) {
	last := object.Members[len(object.Members)-1]
	lead, trailingComma := e.leadOf(last.Name.BeforeExtra), last.Value.AfterExtra != nil
	pending := make(map[string]*jsondoc.Value, len(wanted.Members))
	for _, member := range wanted.Members {
		pending[member.Key] = member.Value
	}
	var kept []hujson.ObjectMember
	// leftComments stood before removed members, and move to the next one that stays.
	var leftComments hujson.Extra
	for _, member := range object.Members {
		key := member.Name.Value.(hujson.Literal).String()
		if pending[key] == nil {
			if comments := commentsOf(member.Name.BeforeExtra); len(comments) > 0 {
				leftComments = e.join(leftComments, comments)
			}
			continue
		}
		member.Name.BeforeExtra, leftComments = e.join(leftComments, member.Name.BeforeExtra), nil
		e.update(&member.Value, pending[key], indentOf(lead, indent))
		delete(pending, key)
		kept = append(kept, member)
	}
	object.AfterExtra = e.join(leftComments, object.AfterExtra)
	for _, member := range wanted.Members {
		if pending[member.Key] != nil {
			name, value := e.fresh(jsondoc.NewString(member.Key), ""), e.fresh(member.Value, indentOf(lead, indent))
			name.BeforeExtra, value.BeforeExtra = e.takeLead(&object.AfterExtra, lead), hujson.Extra(" ")
			kept = append(kept, hujson.ObjectMember{Name: name, Value: value})
		}
	}
	object.Members = kept
	if len(kept) > 0 {
		setTrailingComma(&kept[len(kept)-1].Value, &object.AfterExtra, trailingComma)
	}
}

func (e editor) updateArray(array *hujson.Array, wanted *jsondoc.Value, indent string) {
	last := array.Elements[len(array.Elements)-1]
	lead := e.leadOf(last.BeforeExtra)
	for i, item := range wanted.Items {
		if i < len(array.Elements) {
			e.update(&array.Elements[i], item, indentOf(lead, indent))
			continue
		}
		value := e.fresh(item, indentOf(lead, indent))
		value.BeforeExtra = e.takeLead(&array.AfterExtra, lead)
		array.Elements = append(array.Elements, value)
	}
	setTrailingComma(&array.Elements[len(array.Elements)-1], &array.AfterExtra, last.AfterExtra != nil)
}

// fresh lays a value out to stand on a line that starts with indent.
func (e editor) fresh(value *jsondoc.Value, indent string) hujson.Value {
	written := bytes.ReplaceAll(bytes.TrimSpace(value.Indented()), []byte("\n"), []byte(e.lineEnd+indent))
	tree, _ := hujson.Parse(written) // Indented writes valid JSON.
	return tree
}

// leadOf returns the space before a child, without its comments, for a new sibling to copy.
func (e editor) leadOf(before hujson.Extra) string {
	start := bytes.LastIndexByte(before, '\n')
	if start < 0 {
		return " "
	}
	line := before[start+1:]
	return e.lineEnd + string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// takeLead returns what goes before a new last child. It takes over the
// comments before the closing bracket, which are about the children above.
func (e editor) takeLead(closing *hujson.Extra, lead string) hujson.Extra {
	comments := commentsOf(*closing)
	if len(comments) > 0 && lead == " " {
		lead = e.lineEnd + indentStep
	}
	*closing = (*closing)[len(comments):]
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
