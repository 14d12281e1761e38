package formats

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Type is what the cells of a column hold.
type Type string

// The types, under the names that an envelope's "columns" gives them.
const (
	Text    Type = "text"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	// JSONText is a cell that holds any JSON value.
	JSONText Type = "json"
)

// Types lists the types.
var Types = []Type{Text, Integer, Number, Boolean, JSONText}

// items yields the text of a cell, or its trimmed items if the column is a list.
func (c *Column) items(cell Cell) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !c.IsList {
			yield(cell.Text)
			return
		}
		for item := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(cell.Text), "|"), "|") {
			if !yield(strings.TrimSpace(item)) {
				return
			}
		}
	}
}

// census counts how the cells of one column are written.
type census struct {
	total, booleans int
	bySpelling      [spellings]int
	// first holds the first cell of each spelling.
	first [spellings]Cell
	// hasFraction is set if a number is not written as a whole number.
	hasFraction bool
	numberStyle
}

func (c *census) add(text string, cell Cell) {
	token, written := readNumber(text)
	if c.bySpelling[written] == 0 {
		c.first[written] = cell
	}
	c.total++
	c.bySpelling[written]++
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		c.booleans++
	}
	if skipDigits(strings.TrimPrefix(token, "-")) != "" {
		c.hasFraction = true
		if mark := strings.LastIndexAny(text, ".,"); mark >= 0 && !oneGroupPattern.MatchString(text) {
			c.hasComma, c.hasPoint = c.hasComma || text[mark] == ',', c.hasPoint || text[mark] == '.'
		}
	}
}

// numberStyle tells which decimal marks the numbers of a table use beyond doubt.
type numberStyle struct{ hasComma, hasPoint bool }

// decideTypes gives every column its Type.
func (r *reader) decideTypes(rows []dataRow) (style numberStyle) {
	r.declareTypes()
	counts := map[*Column]*census{}
	for _, column := range r.Table.Columns {
		if column.Type == "" || column.Type == Number {
			counts[column] = &census{}
		}
	}
	for _, row := range rows {
		for _, cell := range row.cells {
			if column := r.Table.byNumber[cell.Column]; counts[column] != nil {
				counts[column].addCell(column, cell)
			}
		}
	}
	for _, column := range r.Table.Columns {
		count := counts[column]
		if column.Type == "" {
			column.Type = r.inferType(column, count)
		}
		if column.Type == Number {
			style.hasComma, style.hasPoint = style.hasComma || count.hasComma, style.hasPoint || count.hasPoint
		}
	}
	return style
}

func (c *census) addCell(column *Column, cell Cell) {
	for item := range column.items(cell) {
		if item = strings.TrimSpace(item); item != "" && cell.fault == 0 && !isErrorValue(item) {
			c.add(item, cell)
		}
	}
}

// declareTypes sets the types that do not depend on the cells. A translated column and its translations are texts.
func (r *reader) declareTypes() {
	translated := map[string]bool{}
	for _, column := range r.Table.Columns {
		if column.Locale != "" {
			translated[column.Pointer()] = true
		}
	}
	for _, column := range r.Table.Columns {
		column.Type = cmp.Or(r.options.Columns[column.Header], r.options.Columns[strings.TrimSuffix(column.Header, "[]")])
		column.IsDeclared = column.Type != ""
		switch {
		case column.Locale != "", column.Type == "" && translated[column.Pointer()]:
			column.Type = Text
		case column.Type == "" && !column.isKey:
			column.Type = r.options.DefaultType
		}
	}
}

// allowsDecimalComma reports whether 1,5 is a number in a column that is not declared.
func (t *Table) allowsDecimalComma() bool { return t.Separator == ';' || t.Separator == '\t' }

// inferType returns the type that all of a column's cells have. It warns where a few cells make the others texts.
func (r *reader) inferType(column *Column, c *census) Type {
	const declare = `declare the column as "number" or "text" under "columns" in the envelope`
	numbers, doubtful := c.bySpelling[plain]+c.bySpelling[commaOrThousands]+c.bySpelling[grouped], groupedOrList
	if r.Table.allowsDecimalComma() {
		numbers += c.bySpelling[decimalComma]
	} else if c.bySpelling[decimalComma] > 0 {
		doubtful = decimalComma
	}
	switch texts := c.bySpelling[notANumber]; {
	case c.total == 0:
	case c.booleans == c.total && !column.isKey:
		return Boolean
	case numbers == c.total && c.hasFraction:
		return Number
	case numbers == c.total:
		return Integer
	case texts == 0 && c.bySpelling[doubtful] > 0:
		r.reportCell(model.SeverityWarning, c.first[doubtful], CodeNumberAmbiguous,
			"%.40q may be a number, but is read as text, and so is its whole column; %s", c.first[doubtful].Text, declare)
	case texts > 0 && isFew(texts, numbers):
		r.reportCell(model.SeverityWarning, c.first[notANumber], CodeColumnMixed,
			"%.40q is not a number, so the %d numbers in this column are read as text too; correct the cell, or %s",
			c.first[notANumber].Text, numbers, declare)
	}
	return Text
}

// isFew reports whether some texts are more likely mistakes than the rule in a column that also has numbers.
func isFew(texts, numbers int) bool { return texts == 1 && numbers >= 2 || 4*texts <= numbers }

// hasValue reports whether a cell holds a value, and fails if it holds the trace of a formula instead.
func (r *reader) hasValue(cell Cell, declared Type) bool {
	switch {
	case cell.fault == formulaNotCalculated:
		r.reportCell(model.SeverityError, cell, CodeCellInvalid,
			"the formula has no stored result; open the workbook in a spreadsheet program, and save it again")
	case cell.fault == formulaFailed, declared != Text && isErrorValue(cell.Text):
		r.reportCell(model.SeverityError, cell, CodeCellInvalid, "the cell holds the error %.40s; correct its formula, or clear it", cell.Text)
	default:
		return true
	}
	return false
}

// cellValue returns null for a cell that has an error.
func (r *reader) cellValue(column *Column, cell Cell, offset int32, style numberStyle) *jsondoc.Value {
	if (cell.fault != 0 || isErrorValue(cell.Text)) && !r.hasValue(cell, r.options.Columns[column.Header]) {
		return r.newValue(jsondoc.Null, "", offset)
	}
	if !column.IsList {
		return r.itemValue(column, cell, offset, style)
	}
	list := r.newValue(jsondoc.Array, "", offset)
	for item := range column.items(cell) {
		cell.Text = item
		list.Items = append(list.Items, r.itemValue(column, cell, offset, style))
	}
	return list
}

// The words of a column that is declared as Boolean. Spreadsheet programs export TRUE and FALSE in their own language.
var (
	trueWords  = []string{"true", "1", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda", "истина"}
	falseWords = []string{"false", "0", "no", "n", "falsch", "faux", "falso", "onwaar", "fałsz", "ложь"}
)

func (r *reader) itemValue(column *Column, cell Cell, offset int32, style numberStyle) *jsondoc.Value {
	errors, reported := r.errors, len(r.diagnostics)
	value := r.typedValue(column, cell, offset, style)
	if r.errors == errors || !r.options.KeepWrongCells {
		return value
	}
	r.errors, r.wrongCells = errors, r.wrongCells+1
	if r.wrongCells > maxProblems {
		r.diagnostics = r.diagnostics[:reported]
	}
	return r.newValue(jsondoc.String, cell.Text, offset)
}

func (r *reader) typedValue(column *Column, cell Cell, offset int32, style numberStyle) *jsondoc.Value {
	trimmed := strings.TrimSpace(cell.Text)
	switch {
	case trimmed == "":
		return r.newValue(jsondoc.Null, "", offset)
	case column.Type == Text && column.isKey:
		return r.newValue(jsondoc.String, trimmed, offset)
	case column.Type == Text:
		return r.newValue(jsondoc.String, cell.Text, offset)
	case column.Type == JSONText:
		return r.jsonValue(column, cell, offset)
	case column.Type == Boolean:
		word := strings.ToLower(trimmed)
		isTrue := slices.Contains(trueWords, word)
		if !isTrue && !slices.Contains(falseWords, word) {
			r.failType(cell, "true or false")
		}
		return r.newValue(jsondoc.Bool, strconv.FormatBool(isTrue), offset)
	case column.Type == Integer:
		return r.newValue(jsondoc.Number, r.integerToken(cell, trimmed), offset)
	}
	return r.newValue(jsondoc.Number, r.decimalToken(cell, trimmed, style), offset)
}

func (r *reader) failType(cell Cell, wanted string) {
	r.reportCell(model.SeverityError, cell, CodeCellInvalid,
		`%.60q is not %s; correct the cell, or change the column's type under "columns" in the envelope`, cell.Text, wanted)
}

func (r *reader) integerToken(cell Cell, text string) string {
	token, written := readNumber(text)
	whole, fraction, _ := strings.Cut(token, ".")
	switch {
	case written == notANumber || skipDigits(strings.TrimPrefix(whole, "-")) != "":
	case fraction != "" && r.Format != XLSX && oneGroupPattern.MatchString(text) && (written == commaOrThousands || fraction == "000"):
		r.reportAmbiguous(model.SeverityError, cell, text)
		return whole
	case strings.Trim(fraction, "0") == "":
		return whole
	}
	r.failType(cell, "a whole number")
	return whole
}

// decimalToken reads a number. One such as 1,234 or 1.234 is judged by the other numbers of the table.
func (r *reader) decimalToken(cell Cell, text string, style numberStyle) string {
	token, written := readNumber(text)
	mayBeThousands := written == plain && r.Table.allowsDecimalComma() && oneGroupPattern.MatchString(text)
	switch {
	case written == notANumber:
		r.failType(cell, "a number")
	case written == commaOrThousands && style.hasComma && !style.hasPoint,
		mayBeThousands && r.Table.Separator == ';' && style == numberStyle{}:
		r.reportAmbiguous(model.SeverityWarning, cell, text)
	case written == commaOrThousands, mayBeThousands && style.hasComma:
		r.reportAmbiguous(model.SeverityError, cell, text)
	}
	return token
}

// reportAmbiguous reports a number such as 1,234. With a warning, it is read as a fraction.
func (r *reader) reportAmbiguous(severity model.Severity, cell Cell, text string) {
	whole, fraction, outcome := groupMarks.Replace(text), strings.Replace(text, ",", ".", 1), ""
	if severity == model.SeverityWarning {
		outcome = ", and is read as " + fraction
	}
	r.reportCell(severity, cell, CodeNumberAmbiguous,
		`%s could be %s or %s%s; write %s or %s0, or save the table as .xlsx. If it is a text, declare that under "columns"`,
		text, whole, fraction, outcome, whole, text)
}

func (r *reader) jsonValue(column *Column, cell Cell, offset int32) *jsondoc.Value {
	options := jsondoc.Options{Relaxed: true, MaxDepth: r.options.MaxDepth - len(column.Path) - 1, Source: r.options.Source}
	file, found := jsondoc.Read("", []byte(cell.Text), options)
	if file.Root == nil {
		r.reportCell(model.SeverityError, cell, CodeCellInvalid, "the column holds JSON, but %s", found[0].Message)
		return r.newValue(jsondoc.Null, "", offset)
	}
	file.Root.Walk(func(_ string, v *jsondoc.Value) { v.Offset = offset })
	return file.Root
}
