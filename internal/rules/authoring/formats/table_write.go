package formats

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// tableWriter rewrites the cells of a CSV or TSV file that change, and leaves every other byte.
type tableWriter struct {
	*Document
	*columnSet
	header []Cell
	rows   []*tableRow
	// removed holds the cells of the rows that go.
	removed [][]Cell
	// isSpaced, quotesTexts and hasDecimalCommas are the habits of the file.
	isSpaced, quotesTexts, hasDecimalCommas bool
}

// tableRow is a row that the table is to have.
type tableRow struct {
	// cells and old are nil for a new row.
	cells []Cell
	old   *jsondoc.Value
	// changes holds nil for a cell that is cleared.
	changes map[*Column]*jsondoc.Value
}

func rewriteTable(d *Document, options Options, wanted *jsondoc.Value, translations []Translation) (string, map[string]Type, error) {
	w := &tableWriter{Document: d, columnSet: newColumnSet(d.Table, options)}
	if err := w.findChanges(wanted, translations); err != nil {
		return "", nil, err
	}
	w.findHabits()
	declared := map[string]Type{}
	for _, column := range w.columns {
		isChanged := func(row *tableRow) bool { _, ok := row.changes[column]; return ok }
		if !w.hasFixedType(column) && (w.removed != nil || slices.ContainsFunc(w.rows, isChanged)) && w.chooseType(column) {
			declared[column.Header] = column.Type
		}
	}
	written, err := w.write()
	return written, declared, err
}

func (w *tableWriter) findChanges(wanted *jsondoc.Value, translations []Translation) error {
	cellsByRow := map[int32][]Cell{}
	for _, cells := range rowsOf(w.Table.Cells) {
		cellsByRow[cells[0].Row] = cells
	}
	w.header = cellsByRow[w.Table.HeaderRow]
	left := make(map[int32]int, len(w.Root.Items))
	for i, row := range w.Root.Items {
		left[row.Offset] = i
	}
	oldPositions := make([]int, len(wanted.Items))
	for i, item := range wanted.Items {
		row := &tableRow{}
		w.rows, oldPositions[i] = append(w.rows, row), -1
		if at, ok := left[item.Offset]; ok && item.Source >= 0 {
			row.cells, row.old, oldPositions[i] = cellsByRow[w.Table.Cells[item.Offset].Row], w.Root.Items[at], at
			delete(left, item.Offset)
		}
		if err := w.compare(row, "", row.old, item); err != nil {
			return err
		}
	}
	for _, offset := range slices.Sorted(maps.Keys(left)) {
		w.removed = append(w.removed, cellsByRow[w.Table.Cells[offset].Row])
	}
	for _, t := range translations {
		if err := w.compare(w.rows[t.Row], t.Locale, w.Table.Translated(oldPositions[t.Row], t.Locale), t.Body); err != nil {
			return err
		}
	}
	return nil
}

// Translated returns what the translated columns say of a row in one language, or nil.
func (t *Table) Translated(row int, tag model.Locale) *jsondoc.Value {
	first, _ := slices.BinarySearchFunc(t.Translations, row, func(t Translation, row int) int { return t.Row - row })
	for _, translated := range t.Translations[first:] {
		if translated.Row != row {
			break
		} else if translated.Locale == tag {
			return translated.Body
		}
	}
	return nil
}

// compare records the cells in which two versions of a row differ.
func (w *tableWriter) compare(row *tableRow, tag model.Locale, old, wanted *jsondoc.Value) error {
	if old == wanted {
		return nil
	}
	before, after := map[*Column]*jsondoc.Value{}, map[*Column]*jsondoc.Value{}
	if err := cmp.Or(w.spread(before, tag, nil, old), w.spread(after, tag, nil, wanted)); err != nil {
		return err
	}
	for _, column := range w.columns {
		if !jsondoc.Equal(before[column], after[column]) {
			row.set(column, after[column])
		}
	}
	return nil
}

func (r *tableRow) set(column *Column, v *jsondoc.Value) {
	if r.changes == nil {
		r.changes = map[*Column]*jsondoc.Value{}
	}
	r.changes[column] = v
}

func (w *tableWriter) findHabits() {
	w.isSpaced = len(w.header) > 1 && !slices.ContainsFunc(w.header[1:], func(cell Cell) bool { return w.text[cell.Start-1] != ' ' })
	w.quotesTexts = !slices.ContainsFunc(w.header, func(cell Cell) bool { return w.text[cell.Start] != '"' })
	w.hasDecimalCommas = w.Table.allowsDecimalComma() && slices.ContainsFunc(w.Table.Cells, func(cell Cell) bool {
		column := w.Table.ColumnOf(cell)
		return column != nil && column.Type == Number && cell.Row != w.Table.HeaderRow && strings.Contains(cell.Text, ",")
	})
}

// chooseType gives a column a type that holds all its values, and reports whether the envelope must declare it.
// A column of values of several types becomes one of JSON, so that a text among numbers does not turn them into texts.
func (w *tableWriter) chooseType(column *Column) (mustDeclare bool) {
	types, count := map[Type]bool{}, &census{}
	for _, row := range w.rows {
		value, isChanged := row.changes[column]
		for _, part := range column.parts(value) {
			types[typeOf(part, column.IsList)] = true
			mustDeclare = mustDeclare || part.Text != "" && isErrorValue(part.Text)
			count.add(strings.TrimSpace(w.scalar(part)), Cell{})
		}
		if at := cellIn(row.cells, column); at >= 0 && !isChanged {
			types[withoutInteger(column.Type)] = true
			count.addCell(column, row.cells[at])
		}
	}
	if len(types) > 1 || types[JSONText] {
		w.convertToJSON(column)
		return true
	}
	for only := range types {
		column.Type = only
		// The reader has no room for diagnostics, which the compiler will give.
		silent := &reader{Document: w.Document, warnings: maxProblems}
		mustDeclare = mustDeclare || withoutInteger(silent.inferType(column, count)) != only
	}
	return mustDeclare
}

func withoutInteger(t Type) Type {
	if t == Integer {
		return Number
	}
	return t
}

func cellIn(cells []Cell, column *Column) int {
	return slices.IndexFunc(cells, func(cell Cell) bool { return cell.Column == column.Number })
}

// convertToJSON also rewrites the column's cells that JSON would read otherwise. Plain numbers stay as they are.
func (w *tableWriter) convertToJSON(column *Column) {
	column.Type = JSONText
	pointer := column.Pointer()
	for _, row := range w.rows {
		at := cellIn(row.cells, column)
		if _, isChanged := row.changes[column]; at >= 0 && !isChanged {
			if old := row.old.At(pointer); w.cellText(column, old) != strings.TrimSpace(row.cells[at].Text) {
				row.set(column, old)
			}
		}
	}
}

func (w *tableWriter) scalar(v *jsondoc.Value) string {
	if !v.Is(jsondoc.Number) {
		return v.Text
	}
	written := v.Text
	if w.Table.allowsDecimalComma() && oneGroupPattern.MatchString(written) {
		written += "0" // 1.234 could be taken for a thousand and more.
	}
	if w.hasDecimalCommas {
		return strings.Replace(written, ".", ",", 1)
	}
	return written
}

func (w *tableWriter) cellText(column *Column, v *jsondoc.Value) string {
	var parts []string
	for _, part := range column.parts(v) {
		switch {
		case column.Type != JSONText:
			parts = append(parts, w.scalar(part))
		case column.IsList:
			parts = append(parts, strings.ReplaceAll(part.String(), "|", `\u007c`))
		default:
			parts = append(parts, part.String())
		}
	}
	return strings.Join(parts, "|")
}

// checkCell refuses a value that would be read as something else without any diagnostic.
func (w *tableWriter) checkCell(column *Column, v *jsondoc.Value) error {
	if column.Number <= w.header[0].Column && v != nil && startsComment(Cell{Text: w.cellText(column, v)}) {
		return fmt.Errorf("a cell of the first column, %q, cannot start with #, which makes its row a comment", column.Header)
	}
	for _, part := range column.parts(v) {
		if column.Type != JSONText && typeOf(part, column.IsList) == JSONText && !part.Is(jsondoc.Null) {
			return fmt.Errorf(`the column %q has the type %s, and cannot hold %.60s; declare it as "json" under "columns" in its envelope`,
				column.Header, column.Type, part)
		}
	}
	return nil
}

// splice replaces a part of the text.
type splice struct {
	start, end int
	text       string
}

func (w *tableWriter) write() (string, error) {
	lineEnd, added := text.LineEnd(w.text), ""
	headers := map[int32]string{}
	for _, column := range w.columns[len(w.Table.Columns):] {
		headers[column.Number] = column.Header
	}
	splices := []splice{w.rewriteRow(w.header, headers)}
	for _, row := range w.rows {
		texts := map[int32]string{}
		for column, v := range row.changes {
			if err := w.checkCell(column, v); err != nil {
				return "", err
			}
			texts[column.Number] = w.cellText(column, v)
		}
		if row.cells == nil {
			added += lineEnd + w.joinFields(make([]string, w.width), texts)
		} else if len(texts) > 0 {
			splices = append(splices, w.rewriteRow(row.cells, texts))
		}
	}
	for _, cells := range w.removed {
		// A row goes with the line end before it, which the last row has too.
		start, end := w.bounds(cells)
		splices = append(splices, splice{len(strings.TrimSuffix(strings.TrimSuffix(w.text[:start], "\n"), "\r")), end, ""})
	}
	slices.SortFunc(splices, func(a, b splice) int { return a.start - b.start })
	// New rows go below the last one, and so above any closing comments.
	_, bottom := w.bounds(w.header)
	if n := len(w.Root.Items); n > 0 {
		row := w.Table.Cells[w.Root.Items[n-1].Offset].Row
		after, _ := slices.BinarySearchFunc(w.Table.Cells, row+1, func(cell Cell, row int32) int { return int(cell.Row - row) })
		_, bottom = w.bounds(w.Table.Cells[after-1 : after])
	}
	var out strings.Builder
	copied := 0
	for _, s := range append(splices, splice{bottom, bottom, added}) {
		out.WriteString(w.text[copied:s.start])
		out.WriteString(s.text)
		copied = s.end
	}
	return out.String() + w.text[copied:], nil
}

// bounds returns where a row starts and ends, without its line end.
func (w *tableWriter) bounds(cells []Cell) (start, end int) {
	rest := strings.TrimLeftFunc(w.text[cells[len(cells)-1].End:], func(r rune) bool { return r != '\n' && r != '\r' })
	return strings.LastIndexAny(w.text[:cells[0].Start], "\r\n") + 1, len(w.text) - len(rest)
}

func (w *tableWriter) rewriteRow(cells []Cell, texts map[int32]string) splice {
	start, end := w.bounds(cells)
	// Between the cells that are not blank, every separator starts a field.
	fields, at := []string{""}, start
	for _, cell := range append(slices.Clip(cells), Cell{Start: int32(end), End: int32(end)}) {
		blanks := strings.Split(w.text[at:cell.Start], string(w.Table.Separator))
		fields[len(fields)-1] += blanks[0]
		fields = append(fields, blanks[1:]...)
		fields[len(fields)-1] += w.text[cell.Start:cell.End]
		at = int(cell.End)
	}
	return splice{start, end, w.joinFields(fields, texts)}
}

// joinFields puts texts, by the number of their column, among fields as they are written.
func (w *tableWriter) joinFields(fields []string, texts map[int32]string) string {
	separator := string(w.Table.Separator)
	for number, content := range texts {
		fields = append(fields, make([]string, max(0, int(number)-len(fields)))...)
		old := strings.TrimSpace(fields[number-1])
		_, spelling := readNumber(content)
		isQuoted := strings.HasPrefix(old, `"`) || old == "" && w.quotesTexts && spelling == notANumber
		if content != "" && (isQuoted || strings.ContainsAny(content, separator+"\"\n") || content != strings.TrimSpace(content)) {
			content = `"` + strings.ReplaceAll(content, `"`, `""`) + `"`
		}
		if w.isSpaced && number > 1 {
			content = " " + content
		}
		fields[number-1] = content
	}
	return strings.Join(fields, separator)
}
