// Package jsonedit rewrites a file that a person keeps, so that it holds a new
// value and still has their comments, layout and line ends.
package jsonedit

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	byteOrderMark = "\uFEFF"
	indentStep    = "  "
)

// Update returns original, changed as little as it takes to hold wanted. New
// keys go last. A file that is not UTF-8 JSON is written afresh.
func Update(original []byte, wanted *jsondoc.Value) []byte {
	text, marked := bytes.CutPrefix(original, []byte(byteOrderMark))
	tree, err := hujson.Parse(text)
	if err != nil {
		return wanted.Indented()
	}
	e := editor{lineEnd: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		e.lineEnd = "\r\n"
	}
	e.update(&tree, wanted, "")
	updated := tree.Pack()
	if !holds(updated, wanted) {
		// A line comment that has moved can swallow what follows it. The value matters more.
		return wanted.Indented()
	}
	if marked {
		return append([]byte(byteOrderMark), updated...)
	}
	return updated
}

func holds(text []byte, wanted *jsondoc.Value) bool {
	file, _ := jsondoc.Read("", text, jsondoc.Options{Relaxed: true})
	return file.Root != nil && jsondoc.Canonical.Hash(file.Root) == jsondoc.Canonical.Hash(wanted)
}

type editor struct {
	lineEnd string
}

// update makes value hold wanted. It stands on a line that starts with indent.
func (e editor) update(value *hujson.Value, wanted *jsondoc.Value, indent string) {
	switch current := value.Value.(type) {
	case *hujson.Object:
		if wanted.Is(jsondoc.Object) && len(current.Members) > 0 {
			e.updateObject(current, wanted, indent)
			return
		}
	case *hujson.Array:
		if n := len(current.Elements); n > 0 && n <= len(wanted.Items) {
			e.updateArray(current, wanted, indent)
			return
		}
	}
	if !holds(hujson.Value{Value: value.Value}.Pack(), wanted) {
		value.Value = e.fresh(wanted, indent).Value
	}
}

func (e editor) updateObject(object *hujson.Object, wanted *jsondoc.Value, indent string) {
	last := object.Members[len(object.Members)-1]
	lead, trailingComma := e.leadOf(last.Name.BeforeExtra), last.Value.AfterExtra != nil
	pending := make(map[string]*jsondoc.Value, len(wanted.Members))
	for _, member := range wanted.Members {
		pending[member.Key] = member.Value
	}
	var kept []hujson.ObjectMember
	var orphans hujson.Extra
	for _, member := range object.Members {
		key := member.Name.Value.(hujson.Literal).String()
		if pending[key] == nil {
			orphans = append(orphans, commentsOf(member.Name.BeforeExtra)...)
			continue
		}
		member.Name.BeforeExtra, orphans = slices.Concat(orphans, member.Name.BeforeExtra), nil
		e.update(&member.Value, pending[key], indentOf(lead, indent))
		delete(pending, key)
		kept = append(kept, member)
	}
	object.AfterExtra = slices.Concat(orphans, object.AfterExtra)
	for _, member := range wanted.Members {
		if pending[member.Key] != nil {
			name, value := e.fresh(jsondoc.NewString(member.Key), ""), e.fresh(member.Value, indentOf(lead, indent))
			name.BeforeExtra, value.BeforeExtra = e.takeLead(&object.AfterExtra, lead), hujson.Extra(" ")
			kept = append(kept, hujson.ObjectMember{Name: name, Value: value})
		}
	}
	if object.Members = kept; len(kept) > 0 {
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
	text := bytes.ReplaceAll(bytes.TrimSpace(value.Indented()), []byte("\n"), []byte(e.lineEnd+indent))
	tree, _ := hujson.Parse(text) // It was written as JSON a line ago.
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
