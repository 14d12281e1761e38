// Package spreadsheet turns a kind into a table that a designer edits in a spreadsheet
// program, and that table back into changes. Only the cells that differ from the download become changes.
package spreadsheet

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// The headers of the columns that are no fields.
const (
	// keyHeader is used if no field repeats the key in all definitions.
	keyHeader        = "$key"
	removeHeader     = "$remove"
	downloadedHeader = "$downloaded"
)

// maxFieldColumns is how many fields an object may have for each to get a column. One with more is a map, and gets one cell of JSON.
const maxFieldColumns = 64

// column is a field that has a column.
type column struct {
	header, pointer string
	// kind is the type of all its values. In a column of JSON, a text needs quotes only if it could be taken for something else.
	kind   formats.Type
	isList bool
}

// layout is the columns of a kind.
type layout struct {
	// key is keyHeader, or the field that repeats each key.
	key          string
	keyIsANumber bool
	columns      []column
}

func layoutOf(definitions []*content.Definition) layout {
	l, bodies := layout{key: keyHeader}, make([]*jsondoc.Value, len(definitions))
	for i, d := range definitions {
		bodies[i] = d.Body
	}
	names, values := fieldsOf(bodies)
	for _, name := range slices.Concat(jsondoc.ItemKeyFields, names) {
		differs := func(d *content.Definition) bool { text, _ := compiler.KeyText(d.Body.Get(name)); return text != d.Key }
		if values[name] != nil && isHeader(name) && !slices.ContainsFunc(definitions, differs) {
			l.key, l.keyIsANumber = name, all(values[name], jsondoc.Number)
			break
		}
	}
	// The name comes first, since a revision has its fields in alphabetical order.
	if at := slices.Index(names, "name"); at > 0 {
		names = slices.Insert(slices.Delete(names, at, at+1), 0, "name")
	}
	for _, name := range names {
		if name != l.key && isHeader(name) {
			l.add(name, jsondoc.Child("", name), values[name])
		}
	}
	return l
}

// fieldsOf returns the names of the fields of some objects, and all the values of each.
func fieldsOf(objects []*jsondoc.Value) (names []string, values map[string][]*jsondoc.Value) {
	values = map[string][]*jsondoc.Value{}
	for _, object := range objects {
		for _, member := range object.Members {
			if values[member.Key] == nil {
				names = append(names, member.Key)
			}
			values[member.Key] = append(values[member.Key], member.Value)
		}
	}
	return names, values
}

// isHeader reports whether a field's name means that field in a header, and nothing to a spreadsheet program.
func isHeader(name string) bool {
	return name != "" && name == strings.TrimSpace(name) && !strings.ContainsAny(name, ".[]@\"\r\n") && !strings.ContainsAny(name[:1], "#$=+-")
}

func all(values []*jsondoc.Value, kind jsondoc.Kind) bool {
	return !slices.ContainsFunc(values, func(v *jsondoc.Value) bool { return !v.Is(kind) })
}

// isPlainList reports whether a value is a list of texts that can stand in one cell with "|" between them.
func isPlainList(v *jsondoc.Value) bool {
	return v.Is(jsondoc.Array) && !slices.ContainsFunc(v.Items, func(item *jsondoc.Value) bool {
		return item.Str() == "" || item.Text != strings.TrimSpace(item.Text) || strings.Contains(item.Text, "|")
	})
}

func (l *layout) add(header, pointer string, values []*jsondoc.Value) {
	c := column{header: header, pointer: pointer, kind: formats.JSONText}
	switch names, children := fieldsOf(values); {
	case all(values, jsondoc.Object) && len(names) > 0 && len(names) <= maxFieldColumns &&
		!slices.ContainsFunc(names, func(name string) bool { return !isHeader(name) }):
		for _, name := range names {
			l.add(header+"."+name, jsondoc.Child(pointer, name), children[name])
		}
		return
	case all(values, jsondoc.String):
		c.kind = formats.Text
	case all(values, jsondoc.Number) && !slices.ContainsFunc(values, isLongInteger):
		c.kind = formats.Number
	case all(values, jsondoc.Bool):
		c.kind = formats.Boolean
	case !slices.ContainsFunc(values, func(v *jsondoc.Value) bool { return !isPlainList(v) }):
		c.header, c.kind, c.isList = header+"[]", formats.Text, true
	}
	l.columns = append(l.columns, c)
}
