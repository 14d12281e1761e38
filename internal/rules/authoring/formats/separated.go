package formats

import (
	"encoding/csv"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/model"
)

// readSeparated reads a CSV or TSV file.
func (r *reader) readSeparated(data []byte) {
	text, ok := r.decode(data)
	if !ok {
		return
	}
	text = replaceLoneReturns(text)
	separator, header := r.findSeparator(text)
	r.Table = &Table{Separator: separator}
	if header.cells == nil {
		r.failNoHeader(header.topRows)
		return
	}
	// A header written as "id, name, hp" says that the space after a separator is not part of a cell.
	isSpaced := separator != '\t' && len(header.cells) > 1 &&
		!slices.ContainsFunc(header.cells[1:], func(cell Cell) bool { return !strings.HasPrefix(cell.Text, " ") })
	r.Table.HeaderRow = header.cells[0].Row
	r.Table.Cells = make([]Cell, 0, min(strings.Count(text, "\n")*len(header.cells), len(text)/2))
	var width int32
	for row, fields := range records(text, separator, isSpaced) {
		if row[0].Row == r.Table.HeaderRow {
			width = fields
		}
		if width > 0 {
			r.checkRecord(text, row, width)
			r.Table.Cells = append(r.Table.Cells, row...)
		}
	}
	if r.errors == 0 {
		r.readTable(nil)
	}
}

// replaceLoneReturns makes the line ends of classic Mac OS readable for encoding/csv. Every offset stays the same.
func replaceLoneReturns(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}

// findSeparator returns the separator under which the header has the most cells.
func (r *reader) findSeparator(text string) (separator rune, best headerSearch) {
	candidates := []rune{',', ';', '\t'}
	if r.Format == TSV {
		slices.Reverse(candidates)
	}
	for _, candidate := range candidates {
		var rows [][]Cell
		for row := range records(text, candidate, false) {
			rows = append(rows, slices.Clone(row))
			if len(rows) == maxHeaderRow {
				break
			}
		}
		if found := r.findHeader(rows); separator == 0 || found.isBetterThan(best) {
			separator, best = candidate, found
		}
	}
	return separator, best
}

// records yields each row that has a cell that is not blank: those cells, in a
// slice that is reused, and the number of its fields.
func records(text string, separator rune, isSpaced bool) iter.Seq2[[]Cell, int32] {
	return func(yield func([]Cell, int32) bool) {
		parser := csv.NewReader(strings.NewReader(text))
		parser.Comma, parser.TrimLeadingSpace, parser.FieldsPerRecord, parser.ReuseRecord = separator, isSpaced, -1, true
		// This allows 5" nails. It also lets a broken quote swallow other cells, which checkRecord finds.
		parser.LazyQuotes = true
		var cells []Cell
		line, lineStart := 1, 0
		startOf := func(field int) int32 {
			fieldLine, column := parser.FieldPos(field)
			for ; line < fieldLine; line++ {
				lineStart += strings.IndexByte(text[lineStart:], '\n') + 1
			}
			return int32(lineStart + column - 1)
		}
		for row := int32(1); ; row++ {
			previousEnd := parser.InputOffset()
			fields, err := parser.Read()
			if err != nil {
				return // With lazy quotes and any number of fields, the only error is the end of the text.
			}
			start := startOf(0)
			// The parser passes over empty lines, which a spreadsheet shows as rows.
			row += int32(strings.Count(text[previousEnd:start], "\n"))
			cells = cells[:0]
			for i, field := range fields {
				next := int32(parser.InputOffset())
				end := start + int32(len(strings.TrimRight(text[start:next], "\r\n")))
				if i+1 < len(fields) {
					next = startOf(i + 1)
					end = start + int32(strings.LastIndexByte(text[start:next], byte(separator)))
				}
				if strings.TrimSpace(field) != "" {
					cells = append(cells, Cell{Text: field, Row: row, Column: int32(i + 1), Start: start, End: end})
				}
				start = next
			}
			if len(cells) > 0 && !yield(cells, int32(len(fields))) {
				return
			}
		}
	}
}

// checkRecord finds the faults of a row that would move its cells to other columns, or hide the rows below it.
func (r *reader) checkRecord(text string, row []Cell, width int32) {
	for _, cell := range row {
		if written := text[cell.Start:cell.End]; strings.HasPrefix(written, `"`) && !isWellQuoted(written) {
			r.reportCell(model.SeverityError, cell, CodeCellInvalid,
				`the cell starts with a quote, so it must end with one, and each quote inside it must be doubled, as in "a ""big"" wolf"`)
			return
		}
	}
	if last := row[len(row)-1]; last.Column > width && !isComment(row[0]) && !strings.HasPrefix(strings.TrimSpace(last.Text), "#") {
		r.reportCell(model.SeverityError, last, CodeTableInvalid,
			"the row has %d cells, but the header has %d; put quotes around a cell that holds %q, or give the column a header",
			last.Column, width, r.Table.Separator)
	}
}

func isWellQuoted(written string) bool {
	inside, isClosed := strings.CutSuffix(written[1:], `"`)
	return isClosed && strings.Count(inside, `"`) == 2*strings.Count(inside, `""`)
}

// errorValue matches what a spreadsheet shows, and exports, for a formula that failed.
var errorValue = regexp.MustCompile(`^(#(REF!|DIV/0!|N/A|NAME\?|VALUE!|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:5[0-9][0-9])$`)

func isErrorValue(text string) bool {
	return (text[0] == '#' || text[0] == 'E') && errorValue.MatchString(text)
}
