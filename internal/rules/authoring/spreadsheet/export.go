package spreadsheet

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// Export returns a kind as a workbook or a CSV file, with a row for each definition.
func Export(snapshot *content.Snapshot, kind string, format formats.Format) ([]byte, error) {
	definitions := slices.Clone(snapshot.Definitions(kind))
	if len(definitions) == 0 {
		return nil, unknownKind(snapshot, kind)
	}
	l := layoutOf(definitions)
	if l.keyIsANumber {
		slices.SortStableFunc(definitions, func(a, b *content.Definition) int {
			x, _ := a.Body.Get(l.key).Float()
			y, _ := b.Body.Get(l.key).Float()
			return cmp.Compare(x, y)
		})
	}
	switch rows := l.rows(definitions); format {
	case formats.CSV:
		return writeCSV(rows)
	case formats.XLSX:
		return l.writeWorkbook(rows)
	}
	return nil, model.Refusef(model.CodeInvalidInput, "a table is exported as xlsx or csv, not %.40q", format)
}

func unknownKind(snapshot *content.Snapshot, kind string) *model.Refusal {
	return model.Refusef(model.CodeNotFound, "there is no kind %.80q%s", kind, shape.Suggest(kind, snapshot.Kinds()))
}

// rows starts with the header.
func (l layout) rows(definitions []*content.Definition) [][]*jsondoc.Value {
	header, headerDigests := []*jsondoc.Value{jsondoc.NewString(l.key)}, []string{}
	for _, c := range l.columns {
		header, headerDigests = append(header, jsondoc.NewString(c.header)), append(headerDigests, digest(c.header))
	}
	rows := [][]*jsondoc.Value{append(header, jsondoc.NewString(removeHeader), jsondoc.NewString(downloadedHeader))}
	for _, d := range definitions {
		row := []*jsondoc.Value{jsondoc.NewString(d.Key)}
		if l.keyIsANumber {
			row[0] = d.Body.Get(l.key)
		}
		var marks strings.Builder
		marks.WriteString(markPrefix + digest(d.Key))
		for i, c := range l.columns {
			shown := c.shown(d.Body.At(c.pointer))
			if row = append(row, shown); shown != nil {
				marks.WriteString(headerDigests[i] + digestOf(shown))
			}
		}
		rows = append(rows, append(row, nil, jsondoc.NewString(marks.String())))
	}
	return rows
}

func writeCSV(rows [][]*jsondoc.Value) ([]byte, error) {
	// Excel reads a file as UTF-8 only if it has a byte order mark.
	out := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(out)
	for n, row := range rows {
		record := make([]string, len(row))
		for i, cell := range row {
			if cell.Is(jsondoc.String) && n > 0 || isLongInteger(cell) {
				record[i] = protect(cell.Text)
			} else if cell != nil {
				record[i] = cell.Text
			}
		}
		if err := w.Write(record); err != nil {
			return nil, err
		}
	}
	w.Flush()
	return out.Bytes(), w.Error()
}

func (l layout) writeWorkbook(rows [][]*jsondoc.Value) ([]byte, error) {
	const textFormat, columnWidth = 49, 16
	book := excelize.NewFile()
	defer book.Close()
	bold, boldErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	// What is typed into a cell with the text format stays a text.
	asText, textErr := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err := errors.Join(boldErr, textErr, err); err != nil {
		return nil, err
	}
	width := len(rows[0])
	err = errors.Join(sheet.SetColWidth(1, width, columnWidth), sheet.SetColVisible(width, width, false),
		sheet.SetPanes(&excelize.Panes{Freeze: true, XSplit: 1, YSplit: 1, TopLeftCell: "B2", ActivePane: "bottomRight"}))
	for n, row := range rows {
		cells := make([]any, len(row))
		for i, v := range row {
			cell := excelize.Cell{Value: workbookValue(v, i == 0)}
			if n == 0 {
				cell.StyleID = bold
			} else if i == 0 && !l.keyIsANumber || i > 0 && i <= len(l.columns) && l.columns[i-1].kind == formats.Text {
				cell.StyleID = asText
			}
			cells[i] = cell
		}
		err = cmp.Or(err, sheet.SetRow("A"+strconv.Itoa(n+1), cells))
	}
	if err := cmp.Or(err, sheet.Flush()); err != nil {
		return nil, err
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return saved.Bytes(), nil
}

// workbookValue gives a text as a string, which is never a formula. So it gives a number that has more digits than a workbook keeps.
func workbookValue(v *jsondoc.Value, isKey bool) any {
	number, isNumber := v.Float()
	switch {
	case v == nil:
		return nil
	case v.Is(jsondoc.Bool):
		return v.IsTrue()
	case isNumber && len(v.Text) <= exactDigits:
		return number
	case isKey && strings.ContainsAny(v.Text[:1], "#'"):
		return protect(v.Text)
	}
	return v.Text
}
