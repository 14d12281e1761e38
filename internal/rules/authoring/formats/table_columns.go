package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// columnKey is a pointer from a row, in one language.
type columnKey struct {
	locale  model.Locale
	pointer string
}

// columnSet spreads rows over the columns of a table, and adds the columns that it lacks.
type columnSet struct {
	options Options
	columns []*Column
	byKey   map[columnKey]*Column
	// containers tells whether the values above the columns are objects or arrays.
	containers map[columnKey]jsondoc.Kind
	// width is the number of the last column that has any cell.
	width int32
}

// newColumnSet copies the columns, so that their types can change.
func newColumnSet(t *Table, options Options) *columnSet {
	set := &columnSet{options: options, byKey: map[columnKey]*Column{}, containers: map[columnKey]jsondoc.Kind{}}
	for _, column := range t.Columns {
		set.register(new(*column))
	}
	for _, cell := range t.Cells {
		set.width = max(set.width, cell.Column)
	}
	return set
}

func (s *columnSet) register(column *Column) {
	var trail jsondoc.Trail
	for _, step := range column.Path {
		s.containers[columnKey{column.Locale, trail.Pointer()}] = jsondoc.Object
		if step.IsItem() {
			s.containers[columnKey{column.Locale, trail.Pointer()}] = jsondoc.Array
		}
		trail.Push(step)
	}
	s.columns, s.byKey[columnKey{column.Locale, trail.Pointer()}] = append(s.columns, column), column
}

// IsBlank reports whether a table has no way to tell a value from an absent one, outside a column of JSON.
func IsBlank(v *jsondoc.Value) bool {
	return v == nil || v.Kind != jsondoc.Number && v.Kind != jsondoc.Bool && isEmpty(v) && strings.TrimSpace(v.Text) == ""
}

// spread puts the parts of a value at a path into cells.
func (s *columnSet) spread(cells map[*Column]*jsondoc.Value, tag model.Locale, path jsondoc.Trail, v *jsondoc.Value) error {
	key := columnKey{tag, path.Pointer()}
	column := s.byKey[key]
	container, isContainer := s.containers[key]
	switch {
	case IsBlank(v) && (v == nil || column == nil || column.Type != JSONText || column.IsList):
		return nil
	case isContainer && v.Kind != container:
		return fmt.Errorf("the table has columns for the parts of %s, so it must be %s, not %s", key.pointer, container, v.Kind)
	case isContainer, column == nil && v.Is(jsondoc.Object) && !slices.ContainsFunc(v.Members, lacksHeader):
		return s.spreadChildren(cells, tag, path, v)
	case column == nil:
		added, err := s.add(tag, path, v)
		cells[added] = v
		return err
	case column.IsList && !v.Is(jsondoc.Array):
		return fmt.Errorf("the column %q holds lists, not %s", column.Header, v.Kind)
	}
	cells[column] = v
	return nil
}

// lacksHeader reports whether a field can only be kept as part of a cell of JSON.
func lacksHeader(member jsondoc.Member) bool {
	return IsBlank(member.Value) || strings.ContainsAny(member.Key, ".[]@\"\r\n") || !pathPart.MatchString(member.Key)
}

func (s *columnSet) spreadChildren(cells map[*Column]*jsondoc.Value, tag model.Locale, path jsondoc.Trail, v *jsondoc.Value) error {
	for i, item := range v.Items {
		if err := s.spread(cells, tag, append(slices.Clip(path), jsondoc.ItemStep(i)), item); err != nil {
			return err
		}
	}
	for _, member := range v.Members {
		if err := s.spread(cells, tag, append(slices.Clip(path), jsondoc.KeyStep(member.Key)), member.Value); err != nil {
			return err
		}
	}
	return nil
}

// Header returns the header of a column for a path, such as "drops[0].item".
func Header(path []jsondoc.Step) string {
	var header string
	for _, step := range path {
		if step.IsItem() {
			header += fmt.Sprintf("[%d]", step.Index)
		} else {
			header += "." + step.Key
		}
	}
	return strings.TrimPrefix(header, ".")
}

// add adds a column for a value, to the right of all others.
func (s *columnSet) add(tag model.Locale, path jsondoc.Trail, v *jsondoc.Value) (*Column, error) {
	header := Header(path)
	if v.Is(jsondoc.Array) && !slices.ContainsFunc(v.Items, func(item *jsondoc.Value) bool { return typeOf(item, true) == JSONText }) {
		header += "[]"
	}
	if tag != "" {
		header += "@" + string(tag)
	}
	// The header is read as the compiler will read it.
	s.width++
	cell, r := Cell{Text: header, Column: s.width}, &reader{Document: &Document{Table: &Table{}}, options: s.options}
	column := r.parseHeader(cell, false, nil)
	if r.errors > 0 || header == "" || startsComment(cell) || column.Locale != tag || !slices.Equal(column.Path, path) {
		return nil, fmt.Errorf("a table cannot have a column for the field %.80q; choose a name without . [ ] @ or a leading #", header)
	}
	r.Table.Columns = []*Column{column}
	r.declareTypes()
	s.register(column)
	return column, nil
}

// typeOf returns the simplest type of a column that can hold a value, or an item of a list.
func typeOf(v *jsondoc.Value, isItem bool) Type {
	switch {
	case v.Is(jsondoc.Number):
		return Number
	case v.Is(jsondoc.Bool):
		return Boolean
	case !v.Is(jsondoc.String), IsBlank(v), strings.ContainsAny(v.Text, "\r\x00"):
	case !isItem || v.Text == strings.TrimSpace(v.Text) && !strings.Contains(v.Text, "|"):
		return Text
	}
	return JSONText
}

// parts returns the items of a cell's value in a column of lists, and otherwise the value alone.
func (c *Column) parts(v *jsondoc.Value) []*jsondoc.Value {
	if c.IsList || v == nil {
		return v.Elements()
	}
	return []*jsondoc.Value{v}
}

// hasFixedType reports whether the column's type does not depend on its cells.
func (s *columnSet) hasFixedType(column *Column) bool {
	translates := func(other *Column) bool { return other.Locale != "" && slices.Equal(other.Path, column.Path) }
	return column.IsDeclared || s.options.DefaultType != "" && !column.isKey || slices.ContainsFunc(s.columns, translates)
}
