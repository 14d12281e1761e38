package formats

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Table is what a Document knows of a table besides its values.
type Table struct {
	// Sheet is the name of the sheet, or "" outside a workbook.
	Sheet string
	// Separator is 0 in a workbook.
	Separator rune
	HeaderRow int32
	// Cells holds the cells that are not blank, row by row, from the header down.
	Cells []Cell
	// Columns lists the columns that are read, from left to right.
	Columns []*Column
	// Translations holds what the columns such as "name@fr" say.
	Translations []Translation
	// NumberedLists holds the pointers, from a row, of the arrays whose items have a column each, such as "/drops" for "drops[0].item".
	NumberedLists map[string]bool

	// byNumber holds the Columns by their number. Under a merged header, several numbers share one.
	byNumber map[int32]*Column
}

// Cell is a cell that is not blank.
type Cell struct {
	Text string
	// Row and Column count from 1, as a spreadsheet does.
	Row, Column int32
	// Start and End bound the cell, with its quotes, in the text of a CSV or TSV file as UTF-8 without a byte order mark.
	Start, End int32

	fault cellFault
}

// cellFault is a reason why a workbook has no value for a cell.
type cellFault uint8

const (
	formulaFailed cellFault = iota + 1
	formulaNotCalculated
)

// Translation is one row in one language.
type Translation struct {
	// Row is an index into the items of the Document's Root.
	Row    int
	Locale model.Locale
	// Body has the shape of the row, and holds only the translated texts.
	Body *jsondoc.Value
}

// ColumnOf returns the column that a cell is in, or nil if that column is skipped.
func (t *Table) ColumnOf(cell Cell) *Column { return t.byNumber[cell.Column] }

// columnName returns the letters by which a spreadsheet names a column.
func columnName(number int32) string {
	name := ""
	for ; number > 0; number = (number - 1) / 26 {
		name = string('A'+(number-1)%26) + name
	}
	return name
}

func (t *Table) describe(cell Cell) string {
	name := fmt.Sprintf("row %d, column %s", cell.Row, columnName(cell.Column))
	if column := t.byNumber[cell.Column]; column != nil && cell.Row != t.HeaderRow {
		name += fmt.Sprintf(" (%.60q)", column.Header)
	}
	if t.Sheet != "" {
		return fmt.Sprintf("sheet %q, %s", t.Sheet, name)
	}
	return name
}

// rowsOf yields each row of sorted cells, with the index of its first cell.
func rowsOf(cells []Cell) iter.Seq2[int, []Cell] {
	return func(yield func(int, []Cell) bool) {
		for start, end := 0, 0; start < len(cells); start = end {
			for end < len(cells) && cells[end].Row == cells[start].Row {
				end++
			}
			if !yield(start, cells[start:end]) {
				return
			}
		}
	}
}

// isComment reports whether a row that starts with this cell is a comment.
func isComment(first Cell) bool {
	return first.Column == 1 && startsComment(first)
}

func startsComment(cell Cell) bool {
	return strings.HasPrefix(strings.TrimSpace(cell.Text), "#") && cell.fault == 0 && !isErrorValue(cell.Text)
}

// dataRow is a row that gives a definition.
type dataRow struct {
	// first is the index in Table.Cells of the first of the cells.
	first int
	cells []Cell
}

// readTable turns the cells into values. widths gives the number of columns under each merged header, by its first column.
func (r *reader) readTable(widths map[int32]int32) {
	var rows []dataRow
	for first, cells := range rowsOf(r.Table.Cells) {
		if first == 0 {
			r.readHeader(cells, widths)
			if r.errors > 0 {
				return
			}
		} else if r.isDataRow(cells) {
			rows = append(rows, dataRow{first, cells})
		}
	}
	style := r.decideTypes(rows)
	r.Root = r.newValue(jsondoc.Array, "", 0)
	r.Root.Items = make([]*jsondoc.Value, 0, len(rows))
	for _, row := range rows {
		if !r.expandTable(r.readRow(row, style)) {
			return
		}
	}
}

func (r *reader) expandTable(bytes int64) bool {
	return r.expand(bytes, tableExpansion*r.options.MaxFileBytes)
}

// isDataRow also reports a row that should be one but cannot be.
func (r *reader) isDataRow(cells []Cell) bool {
	// The table may start to the right of column A.
	if cells[0].Column <= r.Table.Cells[0].Column && startsComment(cells[0]) {
		r.warnIfData(cells)
		return false
	}
	var first Cell
	read, keys, headers := 0, 0, 0
	for _, cell := range cells {
		column := r.Table.byNumber[cell.Column]
		if column == nil {
			continue
		}
		if read == 0 {
			first = cell
		}
		read++
		if column.isKey {
			keys++
		}
		if strings.TrimSpace(cell.Text) == column.Header {
			headers++
		}
	}
	switch {
	case read == 0:
	case headers > 1 && headers == read:
		r.reportCell(model.SeverityError, first, CodeTableInvalid, "this row repeats the header; remove it, or start it with #")
	case keys < len(r.options.KeyColumns):
		r.reportCell(model.SeverityError, first, CodeTableInvalid,
			"this row has no key; fill in %s, or start the row with # to skip it", quoteAll(r.options.KeyColumns, " and "))
	default:
		return true
	}
	return false
}

// warnIfData warns of a comment that may be a row whose first value starts with #, as a colour does.
func (r *reader) warnIfData(comment []Cell) {
	first := r.Table.byNumber[comment[0].Column]
	if first == nil || first.isKey {
		return
	}
	var keys []string
	for _, cell := range comment {
		if column := r.Table.byNumber[cell.Column]; column != nil && column.isKey && !startsComment(cell) {
			keys = append(keys, strings.TrimSpace(cell.Text))
		}
	}
	if len(keys) > 0 && len(keys) >= len(r.options.KeyColumns) {
		r.reportCell(model.SeverityWarning, comment[0], CodeRowsSkipped,
			"the row with the key %.60q is skipped, because its first cell starts with #. If it is data, make %s the first column; "+
				"if it is a comment, start its key with # too", strings.Join(keys, "."), quoteAll(r.options.KeyColumns[:1], ""))
	}
}

// readRow adds a row to Root, and returns about how many bytes of data it holds.
func (r *reader) readRow(row dataRow, style numberStyle) (size int64) {
	index := len(r.Root.Items)
	body := r.newValue(jsondoc.Object, "", int32(row.first))
	body.Members = make([]jsondoc.Member, 0, len(row.cells))
	r.Root.Items = append(r.Root.Items, body)
	for i, cell := range row.cells {
		column, offset := r.Table.byNumber[cell.Column], int32(row.first+i)
		if column == nil {
			continue
		}
		if column.isKey && strings.EqualFold(column.Header, r.options.KeyColumns[0]) {
			body.Offset = offset
		}
		if root := column.root; root.row != cell.Row {
			root.row, root.value = cell.Row, body
			if column.Locale != "" {
				root.value = r.newValue(jsondoc.Object, "", offset)
				r.Table.Translations = append(r.Table.Translations, Translation{index, column.Locale, root.value})
			}
		}
		field := column.fields[cell.Column-column.Number]
		size += int64(len(cell.Text)) + r.put(field, cell.Row, r.cellValue(column, cell, offset, style))
	}
	return size
}

// put sets a field of the current row, making the objects and arrays above it as
// they are needed. It returns about how many bytes that adds, besides the value's own.
func (r *reader) put(f *field, row int32, value *jsondoc.Value) (size int64) {
	const perValue = 8
	parent := f.parent
	if parent.row != row {
		parent.row, parent.value = row, r.newValue(parent.kind, "", value.Offset)
		size = r.put(parent, row, parent.value)
	}
	container := parent.value
	if !f.step.IsItem() {
		container.Members = append(container.Members, jsondoc.Member{Key: f.step.Key, Value: value})
		return size + perValue + int64(len(f.step.Key))
	}
	for len(container.Items) < max(f.step.Index+1, parent.minItems) {
		container.Items, size = append(container.Items, r.newValue(jsondoc.Null, "", value.Offset)), size+perValue
	}
	container.Items[f.step.Index] = value
	return size
}

// quoteAll joins names for a message, keeping it short.
func quoteAll(names []string, joiner string) string {
	const most = 12
	quoted := slices.Clone(names[:min(len(names), most)])
	for i, name := range quoted {
		quoted[i] = fmt.Sprintf("%.60q", name)
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, joiner)
}
