package formats

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"
)

// workbook is an .xlsx file: a zip archive of XML parts. It is read with the
// standard library, because the streaming readers of the spreadsheet libraries
// do not tell a cell's type, its format or whether its formula has a result.
type workbook struct {
	*reader
	parts  map[string]*zip.File
	sheets []sheet
	// stringsPart and stylesPart are "" if the workbook has none.
	stringsPart, stylesPart string
	uses1904                bool

	sharedStrings []string
	// formats holds the kind of number that each cell style shows.
	formats []numberFormat
}

type sheet struct {
	Name     string `xml:"name,attr"`
	State    string `xml:"state,attr"`
	Relation string `xml:"id,attr"`
	part     string
}

func (s sheet) isVisible() bool { return s.State == "" || s.State == "visible" }

// errReported ends the reading of a workbook whose fault is already a diagnostic.
var errReported = errors.New("the workbook is beyond the limits")

// Sheets lists the visible sheets of a workbook.
func Sheets(data []byte) ([]string, error) {
	w := &workbook{reader: &reader{Document: &Document{}, options: Options{MaxFileBytes: DefaultMaxFileBytes}}}
	if err := w.open(data); err != nil {
		return nil, err
	}
	return sheetNames(slices.DeleteFunc(w.sheets, func(s sheet) bool { return !s.isVisible() })), nil
}

func sheetNames(sheets []sheet) (names []string) {
	for _, s := range sheets {
		names = append(names, s.Name)
	}
	return names
}

func (r *reader) readWorkbook(data []byte) {
	w := &workbook{reader: r}
	err := w.open(data)
	if err == nil {
		err = w.readChosenSheet()
	}
	if err != nil && !errors.Is(err, errReported) {
		r.failFile(CodeTableInvalid, "the file cannot be read as a workbook: %.200v; save it again as .xlsx, without a password", err)
	}
}

func (w *workbook) open(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errors.New("it is not a whole zip archive")
	}
	w.parts = map[string]*zip.File{}
	for _, file := range archive.File {
		w.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	top, err := w.relations("")
	if err != nil {
		return err
	}
	main := top.ofType("officeDocument")
	var book struct {
		Properties struct {
			Uses1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheet `xml:"sheets>sheet"`
	}
	if err := w.decodePart(main, &book); err != nil {
		return err
	}
	related, err := w.relations(main)
	w.stringsPart, w.stylesPart, w.uses1904 = related.ofType("sharedStrings"), related.ofType("styles"), book.Properties.Uses1904
	worksheets := map[string]string{}
	for _, r := range related {
		if path.Base(r.Type) == "worksheet" {
			worksheets[r.ID] = r.Target
		}
	}
	for _, s := range book.Sheets {
		if s.part = worksheets[s.Relation]; s.part != "" {
			w.sheets = append(w.sheets, s)
		}
	}
	return err
}

// relations are the links from one part to others.
type relations []struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relations returns a part's links, with their targets as paths from the top of the archive.
func (w *workbook) relations(part string) (relations, error) {
	dir, name := path.Split(part)
	var file struct {
		Relations relations `xml:"Relationship"`
	}
	err := w.decodePart(dir+"_rels/"+name+".rels", &file)
	for i, r := range file.Relations {
		target, isAbsolute := strings.CutPrefix(r.Target, "/")
		if !isAbsolute {
			target = path.Join(dir, target)
		}
		file.Relations[i].Target = target
	}
	return file.Relations, err
}

func (all relations) ofType(name string) string {
	for _, r := range all {
		if path.Base(r.Type) == name {
			return r.Target
		}
	}
	return ""
}

// readPart checks a part's size before it unpacks anything. The zip reader refuses a part that is longer than it says.
func (w *workbook) readPart(name string, read func(*xml.Decoder) error) error {
	part := w.parts[strings.ToLower(name)]
	if part == nil {
		return fmt.Errorf("it lacks the part %q", name)
	}
	if !w.expandTable(int64(min(part.UncompressedSize64, math.MaxInt64/2))) {
		return errReported
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return read(xml.NewDecoder(content))
}

func (w *workbook) decodePart(name string, into any) error {
	return w.readPart(name, func(decoder *xml.Decoder) error { return decoder.Decode(into) })
}

// scanPart passes each token of a part to visit, without keeping the part in memory.
func (w *workbook) scanPart(name string, visit func(xml.Token) error) error {
	return w.readPart(name, func(decoder *xml.Decoder) error {
		for depth := 0; ; {
			token, err := decoder.RawToken()
			switch token.(type) {
			case xml.StartElement:
				depth++
			case xml.EndElement:
				depth--
			}
			if errors.Is(err, io.EOF) && depth == 0 {
				return nil
			}
			if err == nil {
				err = visit(token)
			}
			if err != nil {
				return fmt.Errorf("%s is damaged (%w)", name, err)
			}
		}
	})
}

func (w *workbook) readChosenSheet() error {
	wanted := w.options.Sheet
	i := slices.IndexFunc(w.sheets, func(s sheet) bool {
		return wanted == "" && s.isVisible() || strings.EqualFold(strings.TrimSpace(s.Name), strings.TrimSpace(wanted))
	})
	if i < 0 {
		w.failFile(CodeTableInvalid, `the workbook has no sheet %.60q; name one of %s under "sheet" in the envelope`,
			cmp.Or(wanted, "that is visible"), quoteAll(sheetNames(w.sheets), ", "))
		return nil
	}
	if err := w.readSharedStrings(); err != nil {
		return err
	}
	if err := w.readFormats(); err != nil {
		return err
	}
	s := &sheetReader{workbook: w}
	if err := w.scanPart(w.sheets[i].part, s.visit); err != nil {
		return err
	}
	// The limit applies to the unpacked parts and to the values, each by itself.
	unpacked := w.ExpandedBytes
	w.Table, w.ExpandedBytes = &Table{Sheet: w.sheets[i].Name}, 0
	w.readSheet(s.cells, s.merged)
	w.ExpandedBytes = max(w.ExpandedBytes, unpacked)
	return nil
}

func compareCells(a, b Cell) int { return int(cmp.Or(a.Row-b.Row, a.Column-b.Column)) }

func (w *workbook) readSheet(cells []Cell, merged []cellRange) {
	if !slices.IsSortedFunc(cells, compareCells) {
		slices.SortStableFunc(cells, compareCells)
	}
	var topRows [][]Cell
	for _, row := range rowsOf(cells) {
		topRows = append(topRows, row)
		if len(topRows) == maxHeaderRow {
			break
		}
	}
	header := w.findHeader(topRows).cells
	if header == nil {
		w.failNoHeader(topRows)
		return
	}
	start, _ := slices.BinarySearchFunc(cells, header[0], compareCells)
	w.Table.HeaderRow, w.Table.Cells = header[0].Row, cells[start:]
	widths := map[int32]int32{}
	for _, m := range merged {
		if m.first.Row == w.Table.HeaderRow {
			widths[m.first.Column] = m.last.Column - m.first.Column + 1
		}
	}
	if w.fillMerged(merged) && w.checkTextSize() {
		w.readTable(widths)
	}
}

// fillMerged gives each cell of a merged range below the header the range's value. It reports whether that is within the limits.
func (w *workbook) fillMerged(merged []cellRange) bool {
	const perCell = 64
	var filled []Cell
	for _, m := range merged {
		i, found := slices.BinarySearchFunc(w.Table.Cells, m.first, compareCells)
		if !found || m.first.Row <= w.Table.HeaderRow {
			continue
		}
		if !w.expandTable(perCell * int64(m.last.Row-m.first.Row+1) * int64(m.last.Column-m.first.Column+1)) {
			return false
		}
		cell := w.Table.Cells[i]
		for cell.Row = m.first.Row; cell.Row <= m.last.Row; cell.Row++ {
			for cell.Column = m.first.Column; cell.Column <= m.last.Column; cell.Column++ {
				filled = append(filled, cell)
			}
		}
	}
	if filled != nil {
		// The filled cells come first, so that they replace what a range hides.
		filled = append(filled, w.Table.Cells...)
		slices.SortStableFunc(filled, compareCells)
		w.Table.Cells = filled
	}
	w.Table.Cells = slices.CompactFunc(w.Table.Cells, func(a, b Cell) bool { return compareCells(a, b) == 0 })
	return true
}

// checkTextSize reports whether the cells are within the limits. Many cells can share one long text.
func (w *workbook) checkTextSize() bool {
	var size int64
	for _, cell := range w.Table.Cells {
		size += int64(len(cell.Text))
	}
	isWithin := w.expandTable(size)
	// readTable counts the texts of the cells that it reads.
	w.ExpandedBytes -= size
	return isWithin
}
