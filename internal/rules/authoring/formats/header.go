package formats

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// maxHeaderRow is how many rows, not counting empty ones, are searched for the header.
const maxHeaderRow = 200

// Column is a column that is read, or the columns under one merged header.
type Column struct {
	// Header is trimmed.
	Header string
	// Number counts from 1.
	Number int32
	// Path leads from a row to the column's value.
	Path []jsondoc.Step
	// IsList is set for a header such as "tags[]", whose cells hold items between "|".
	IsList bool
	// Locale is "" unless the column translates another.
	Locale model.Locale
	// Type is the declared type, or else the one that all the cells have. For a list it is the type of the items.
	Type       Type
	IsDeclared bool

	isKey bool
	// root is the row itself, in the column's language.
	root *field
	// fields has one entry, or one for each column under a merged header.
	fields []*field
}

// field is a place in the values of every row: a column's own, or an object or array above it.
type field struct {
	parent   *field
	step     jsondoc.Step
	children map[jsondoc.Step]*field
	// kind is Object or Array, or Null for the place of a column's value.
	kind jsondoc.Kind
	// header is the first one that leads here.
	header Cell
	// minItems is the width of a merged header.
	minItems int

	// value is the object or array that was made here for the row with the number row.
	row   int32
	value *jsondoc.Value
}

// headerSearch is the outcome of looking for the header.
type headerSearch struct {
	// cells is nil if there is no header.
	cells   []Cell
	topRows [][]Cell
}

func (s headerSearch) isBetterThan(other headerSearch) bool {
	return cmp.Or(len(s.cells)-len(other.cells), len(widest(s.topRows))-len(widest(other.topRows))) > 0
}

func widest(rows [][]Cell) (found []Cell) {
	for _, row := range rows {
		if len(row) > len(found) {
			found = row
		}
	}
	return found
}

// likelyHeader returns the first row that is more than half as wide as the widest.
func likelyHeader(rows [][]Cell) []Cell {
	width := len(widest(rows))
	for _, row := range rows {
		if 2*len(row) > width {
			return row
		}
	}
	return nil
}

func (r *reader) findHeader(topRows [][]Cell) headerSearch {
	search := headerSearch{topRows: topRows}
	if len(r.options.KeyColumns) == 0 {
		search.cells = likelyHeader(topRows)
		return search
	}
	for _, row := range topRows {
		lacksKey := slices.ContainsFunc(r.options.KeyColumns, func(key string) bool { return keyCell(row, key) < 0 })
		// A title that happens to be the key's name gives way to a wider row that has the key.
		if !lacksKey && (search.cells == nil || len(search.cells) == 1 && len(row) > 1) {
			search.cells = row
		}
	}
	return search
}

// headerText trims a header, also of the quotes that remain where a space stands before them.
func headerText(cell Cell) string {
	return strings.Trim(strings.TrimSpace(cell.Text), "\"\ufeff\u200b")
}

// keyCell returns the index of the cell that names a key column, or -1. The exact letter case wins.
func keyCell(row []Cell, key string) int {
	if exact := slices.IndexFunc(row, func(cell Cell) bool { return headerText(cell) == key }); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(row, func(cell Cell) bool { return strings.EqualFold(headerText(cell), key) })
}

func (r *reader) failNoHeader(topRows [][]Cell) {
	row := likelyHeader(topRows)
	if row == nil {
		r.failFile(CodeTableInvalid, "the table is empty; it needs a header row, such as id,name")
		return
	}
	headers := make([]string, len(row))
	for i, cell := range row {
		headers[i] = headerText(cell)
	}
	r.reportCell(model.SeverityError, row[0], CodeTableInvalid,
		`no row has the key column %s. This one has %s; name the column of keys under "idKey" in the envelope`,
		quoteAll(r.options.KeyColumns, " and "), quoteAll(headers, ", "))
}

// readHeader fills in the table's Columns.
func (r *reader) readHeader(cells []Cell, widths map[int32]int32) {
	t := r.Table
	t.byNumber, t.NumberedLists = map[int32]*Column{}, map[string]bool{}
	headers, keys, roots := map[string]bool{}, map[int]bool{}, map[model.Locale]*field{}
	for _, cell := range cells {
		headers[headerText(cell)] = true
	}
	for _, key := range r.options.KeyColumns {
		keys[keyCell(cells, key)] = true
	}
	for i, cell := range cells {
		isHiddenByMerge := t.byNumber[cell.Column] != nil && !keys[i]
		if isHiddenByMerge || startsComment(cell) || headerText(cell) == "" || !r.hasValue(cell, Text) {
			continue
		}
		column := r.parseHeader(cell, keys[i], headers)
		if roots[column.Locale] == nil {
			roots[column.Locale] = &field{kind: jsondoc.Object, children: map[jsondoc.Step]*field{}}
		}
		column.root = roots[column.Locale]
		r.addColumn(column, cell, widths[cell.Column])
	}
	for _, column := range t.Columns {
		r.checkNumbering(column.fields[0])
	}
}

var (
	// pathPart is what stands between two dots of a header, such as "drops[0]".
	pathPart   = regexp.MustCompile(`^([^\[\]\s](?:[^\[\]]*[^\[\]\s])?)((?:\[[0-9]{1,6}\])*)$`)
	itemNumber = regexp.MustCompile(`[0-9]+`)
)

func (r *reader) parseHeader(cell Cell, isKey bool, headers map[string]bool) *Column {
	column := &Column{Header: headerText(cell), Number: cell.Column, isKey: isKey}
	if isKey {
		column.Path = []jsondoc.Step{jsondoc.KeyStep(column.Header)}
		return column
	}
	name := column.Header
	if at := strings.LastIndexByte(name, '@'); at > 0 {
		if tag, err := locale.Parse(strings.TrimSpace(name[at+1:])); err == nil && translation.IsCode(string(tag)) {
			name, column.Locale = strings.TrimSpace(name[:at]), tag
		}
	}
	if column.Locale == r.options.SourceLocale && !headers[name] {
		column.Locale = ""
	}
	name, column.IsList = strings.CutSuffix(name, "[]")
	if strings.Contains(name, "[]") {
		r.reportCell(model.SeverityError, cell, CodeTableInvalid,
			`"[]" can only end a header; give each item its own columns, as in "drops[0].item" and "drops[1].item"`)
	}
	column.Path = parsePath(name)
	return column
}

// parsePath reads a header such as "drops[0].item". One that is not a path, such as "No." or "Weight [kg]", is one field.
func parsePath(header string) (path []jsondoc.Step) {
	for part := range strings.SplitSeq(header, ".") {
		match := pathPart.FindStringSubmatch(part)
		if match == nil {
			return []jsondoc.Step{jsondoc.KeyStep(header)}
		}
		path = append(path, jsondoc.KeyStep(match[1]))
		for _, digits := range itemNumber.FindAllString(match[2], -1) {
			index, _ := strconv.Atoi(digits)
			path = append(path, jsondoc.ItemStep(index))
		}
	}
	return path
}

// addColumn gives a column its place in the rows. width is above 1 for a merged header.
func (r *reader) addColumn(column *Column, header Cell, width int32) {
	// The array of rows, and a list in the cell, are levels too.
	if len(column.Path)+2 > r.options.MaxDepth {
		r.reportCell(model.SeverityError, header, jsondoc.CodeTooDeep, "this header nests more than %d deep", r.options.MaxDepth)
		return
	}
	f := r.claim(column, header)
	if f == nil {
		return
	}
	r.Table.Columns, r.Table.byNumber[column.Number] = append(r.Table.Columns, column), column
	if width <= 1 || column.isKey {
		column.fields = []*field{f}
		return
	}
	f.kind, f.minItems, column.IsList = jsondoc.Array, int(width), false
	for i := range width {
		column.fields = append(column.fields, &field{parent: f, step: jsondoc.ItemStep(int(i))})
		r.Table.byNumber[column.Number+i] = column
	}
}

// claim returns the field at a column's path, or nil if another column is in the way.
func (r *reader) claim(column *Column, header Cell) *field {
	f := column.root
	var trail jsondoc.Trail
	for i, step := range column.Path {
		container := jsondoc.Object
		if step.IsItem() {
			container, r.Table.NumberedLists[trail.Pointer()] = jsondoc.Array, true
		}
		if f.header == header {
			f.kind = container
		}
		child := f.children[step]
		switch {
		case f.kind != container || f.minItems > 0:
			r.failClash(header, f.header)
			return nil
		case child != nil && i == len(column.Path)-1:
			r.failClash(header, child.header)
			return nil
		case child == nil:
			child = &field{parent: f, step: step, children: map[jsondoc.Step]*field{}, header: header}
			f.children[step] = child
		}
		f = child
		trail.Push(step)
	}
	return f
}

func (r *reader) failClash(header, earlier Cell) {
	r.reportCell(model.SeverityError, header, CodeTableInvalid,
		"the header %.60q sets the same field as %.60q in column %s; rename one, or start one with # to skip its column",
		headerText(header), headerText(earlier), columnName(earlier.Column))
}

// checkNumbering requires the items of a list to be numbered from 0, without a gap.
func (r *reader) checkNumbering(f *field) {
	for ; f.parent != nil; f = f.parent {
		if f.step.Index > 0 && f.parent.minItems == 0 && f.parent.children[jsondoc.ItemStep(f.step.Index-1)] == nil {
			r.reportCell(model.SeverityError, f.header, CodeTableInvalid,
				"%.60q has the item [%d], but no column has [%d]; number the items from 0", headerText(f.header), f.step.Index, f.step.Index-1)
		}
	}
}
