package formats

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The size of a sheet.
const (
	maxRow    = 1 << 20
	maxColumn = 1 << 14
)

// cellRange is a rectangle of merged cells. Only the Row and Column of its corners are set.
type cellRange struct{ first, last Cell }

// parseAddress reads the name of a cell, such as "C12".
func parseAddress(name string) (Cell, error) {
	var cell Cell
	rest := name
	for ; rest != "" && 'A' <= rest[0] && rest[0] <= 'Z' && cell.Column <= maxColumn; rest = rest[1:] {
		cell.Column = cell.Column*26 + int32(rest[0]-'A') + 1
	}
	row, _ := strconv.Atoi(rest)
	if row < 1 || row > maxRow || cell.Column < 1 || cell.Column > maxColumn {
		return cell, fmt.Errorf("%.20q is not the name of a cell", name)
	}
	cell.Row = int32(row)
	return cell, nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// textCollector gathers the text of a cell or a shared string, without the phonetic readings that Japanese text carries.
type textCollector struct {
	text                 []byte
	isInText, isPhonetic bool
}

func (c *textCollector) visit(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		c.isInText = token.Name.Local == "t" || token.Name.Local == "v"
		c.isPhonetic = c.isPhonetic || token.Name.Local == "rPh"
	case xml.EndElement:
		c.isInText = false
		c.isPhonetic = c.isPhonetic && token.Name.Local != "rPh"
	case xml.CharData:
		if c.isInText && !c.isPhonetic {
			c.text = append(c.text, token...)
		}
	}
}

// escapedCharacter is how a workbook writes a character that XML cannot hold, such as _x000D_.
var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// take returns the text so far, and starts a new one.
func (c *textCollector) take() string {
	text := string(c.text)
	c.text = c.text[:0]
	if strings.Contains(text, "_x") {
		text = escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
			char, _ := strconv.ParseUint(escape[2:6], 16, 16)
			return string(rune(char))
		})
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

func (w *workbook) readSharedStrings() error {
	if w.stringsPart == "" {
		return nil
	}
	var collector textCollector
	return w.scanPart(w.stringsPart, func(token xml.Token) error {
		collector.visit(token)
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "si" {
			w.sharedStrings = append(w.sharedStrings, collector.take())
		}
		return nil
	})
}

// sheetReader gathers the cells of a sheet from its XML.
type sheetReader struct {
	*workbook
	cells  []Cell
	merged []cellRange

	// These describe the cell that is being read.
	at                    Cell
	collector             textCollector
	cellType, style       string
	hasFormula, hasResult bool
}

func (s *sheetReader) visit(token xml.Token) error {
	s.collector.visit(token)
	switch token := token.(type) {
	case xml.StartElement:
		return s.start(token)
	case xml.EndElement:
		if token.Name.Local == "c" {
			return s.endCell()
		}
	}
	return nil
}

// start reads an opening tag. A row or a cell without a name follows the one before it.
func (s *sheetReader) start(element xml.StartElement) (err error) {
	switch element.Name.Local {
	case "row":
		s.at.Row++
		if number := attribute(element, "r"); number != "" {
			s.at, err = parseAddress("A" + number)
		}
		s.at.Column = 0
	case "c":
		s.at.Column++
		if name := attribute(element, "r"); name != "" {
			s.at, err = parseAddress(name)
		}
		s.cellType, s.style, s.hasFormula, s.hasResult = attribute(element, "t"), attribute(element, "s"), false, false
	case "f":
		s.hasFormula = true
	case "v", "is":
		s.hasResult = true
	case "mergeCell":
		s.addMerged(attribute(element, "ref"))
	}
	return err
}

// addMerged ignores what is not a range, such as a single cell.
func (s *sheetReader) addMerged(name string) {
	from, to, _ := strings.Cut(name, ":")
	first, firstErr := parseAddress(from)
	last, lastErr := parseAddress(to)
	if firstErr == nil && lastErr == nil && first.Row <= last.Row && first.Column <= last.Column {
		s.merged = append(s.merged, cellRange{first, last})
	}
}

func (s *sheetReader) endCell() error {
	cell, stored := s.at, s.collector.take()
	isText := s.cellType == "str" || s.cellType == "inlineStr"
	switch {
	case s.hasFormula && (!s.hasResult || stored == "" && !isText):
		cell.Text, cell.fault = "=", formulaNotCalculated
	case stored == "" || isText:
		cell.Text = stored
	case s.cellType == "s":
		i, err := strconv.Atoi(stored)
		if err != nil || i < 0 || i >= len(s.sharedStrings) {
			return fmt.Errorf("the text %.20q is missing", stored)
		}
		cell.Text = s.sharedStrings[i]
	case s.cellType == "b":
		cell.Text = strconv.FormatBool(stored == "1" || stored == "true")
	case s.cellType == "e":
		cell.Text, cell.fault = stored, formulaFailed
	case s.cellType == "d":
		cell.Text = strings.TrimSuffix(strings.TrimSuffix(stored, "Z"), "T00:00:00")
	default:
		cell.Text = s.numberText(stored, s.style)
	}
	if strings.TrimSpace(cell.Text) != "" {
		s.cells = append(s.cells, cell)
	}
	return nil
}
