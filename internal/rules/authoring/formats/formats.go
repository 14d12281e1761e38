// Package formats reads an author's data file, whether it is JSON, YAML, CSV,
// TSV or a workbook. The same data gives the same values in every format, and
// each value can be traced to its line and column, or to its sheet and cell.
package formats

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Format is a way of storing data, under the name that an envelope gives it.
type Format string

// The formats.
const (
	JSON Format = "json"
	YAML Format = "yaml"
	CSV  Format = "csv"
	TSV  Format = "tsv"
	XLSX Format = "xlsx"
)

// All lists the formats.
var All = []Format{JSON, YAML, CSV, TSV, XLSX}

var byExtension = map[string]Format{".json": JSON, ".yaml": YAML, ".yml": YAML, ".csv": CSV, ".tsv": TSV, ".xlsx": XLSX}

// Of returns the format that a file's extension stands for, or "" if it stands for none.
func Of(name string) Format { return byExtension[strings.ToLower(path.Ext(name))] }

// IsTable reports whether the format holds rows and columns.
func (f Format) IsTable() bool { return f == CSV || f == TSV || f == XLSX }

// The codes of this package's diagnostics, besides those of jsondoc.
const (
	CodeYAMLInvalid     = "YAML_INVALID"
	CodeTableInvalid    = "TABLE_INVALID"
	CodeCellInvalid     = "CELL_INVALID"
	CodeNumberAmbiguous = "NUMBER_AMBIGUOUS"
	CodeColumnMixed     = "COLUMN_MIXED"
	CodeRowsSkipped     = "ROWS_SKIPPED"
)

const (
	// DefaultMaxFileBytes is the size limit of a file unless Options says otherwise.
	DefaultMaxFileBytes = 16 << 20
	// tableExpansion is how many times the size limit of a file a table may take once it is unpacked.
	tableExpansion = 8
	// maxProblems bounds the errors, and the warnings, of one file.
	maxProblems = 100
)

// Options says how to read a file.
type Options struct {
	// Format is taken from the file's extension if it is "". An unknown extension means JSON.
	Format Format
	// Encoding names the encoding of a CSV, TSV or YAML file that is not UTF-8 and has no byte order mark.
	Encoding string
	// Sheet names a workbook's sheet. "" is the first visible one.
	Sheet string
	// KeyColumns identify a table's header row, and must be filled in every row below it.
	// With none, the header is the first row that is about as wide as the rows below it.
	KeyColumns []string
	// Columns gives the types of a table's columns, by header.
	Columns map[string]Type
	// DefaultType is the type of the other columns, except the keys. If it is "", their cells decide.
	DefaultType Type
	// SourceLocale makes a column such as "name@en" the field itself in a table that has no column "name".
	SourceLocale model.Locale
	// KeepWrongCells reads a cell that does not fit its column's type as a text. That is still an error, but the table has a Root.
	KeepWrongCells bool

	// MaxDepth bounds nesting; 0 means jsondoc.DefaultMaxDepth.
	MaxDepth int
	// MaxFileBytes bounds what YAML aliases, compression and merged cells expand to; 0 means DefaultMaxFileBytes.
	MaxFileBytes int64
	// Source is stamped on every value.
	Source int32
}

// Document is a file that has been read.
type Document struct {
	Path   string
	Format Format
	// Root is nil if the file has an error. For a table it is an array with an object for each row.
	// In JSON and YAML, a value's Offset is a byte offset into the text as UTF-8 without a byte order
	// mark; what a YAML alias stands for has the offsets of its anchor. In a table it is an index into Table.Cells.
	Root *jsondoc.Value
	// Table is nil unless the format is a table.
	Table *Table
	// ExpandedBytes is about how much data the file stands for, if that can be more than its size.
	ExpandedBytes int64

	// lines is nil for a workbook.
	lines *jsondoc.File
	// text is the content of a YAML, CSV or TSV file as UTF-8.
	text string
}

// Read reads a data file. The Document is never nil, and its Root is nil
// exactly when one of the diagnostics is an error.
func Read(name string, data []byte, options Options) (*Document, []model.Diagnostic) {
	return Reread(nil, name, data, options)
}

// Reread is Read, except that a JSON file shares what has not changed with an earlier version, as in jsondoc.Reread. Earlier may be nil.
func Reread(earlier *Document, name string, data []byte, options Options) (*Document, []model.Diagnostic) {
	var earlierFile *jsondoc.File
	if earlier != nil && earlier.Format == JSON {
		earlierFile = earlier.lines
	}
	options.MaxDepth = cmp.Or(options.MaxDepth, jsondoc.DefaultMaxDepth)
	options.MaxFileBytes = cmp.Or(options.MaxFileBytes, DefaultMaxFileBytes)
	format := cmp.Or(options.Format, Of(name), JSON)
	if format == JSON || options.Format == "" {
		// The first release read every file as JSON, so JSON under another extension is still JSON.
		file, found := jsondoc.Reread(earlierFile, name, data, jsondoc.Options{Relaxed: true, MaxDepth: options.MaxDepth, Source: options.Source})
		if format == JSON || file.Root.Is(jsondoc.Object) || file.Root.Is(jsondoc.Array) {
			return &Document{Path: name, Format: JSON, Root: file.Root, lines: file}, adviseOnExtension(name, found)
		}
	}
	r := &reader{Document: &Document{Path: name, Format: format}, options: options}
	switch format {
	case YAML:
		r.readYAML(data)
	case XLSX:
		r.readWorkbook(data)
	default:
		r.readSeparated(data)
	}
	if r.errors > 0 {
		r.Root = nil
	}
	return r.Document, r.diagnostics
}

// adviseOnExtension tells the author of a file that is not JSON why it was read as JSON.
func adviseOnExtension(name string, found []model.Diagnostic) []model.Diagnostic {
	if len(found) == 0 || Of(name) != "" {
		return found
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".xls", ".xlsb", ".ods", ".numbers":
		found[0].Message += "; a spreadsheet must be saved as .xlsx or .csv"
	case ".txt", ".tab", ".xlsm":
		found[0].Message += `; it was read as JSON, so name another format under "format" in its envelope`
	}
	return found
}

// Locate fills in where a diagnostic points, given the Offset of the value at
// fault. In a table it also starts the message with the name of the cell.
func (d *Document) Locate(offset int32, diagnostic model.Diagnostic) model.Diagnostic {
	switch {
	case d.Table != nil:
		return d.locateCell(d.Table.Cells[offset], diagnostic)
	case d.lines != nil:
		return d.lines.Locate(offset, diagnostic)
	}
	diagnostic.File = d.Path
	return diagnostic
}

func (d *Document) locateCell(cell Cell, diagnostic model.Diagnostic) model.Diagnostic {
	diagnostic.Message = d.Table.describe(cell) + ": " + diagnostic.Message
	if d.lines != nil {
		return d.lines.Locate(cell.Start, diagnostic)
	}
	diagnostic.File, diagnostic.Line, diagnostic.Column = d.Path, int(cell.Row), int(cell.Column)
	return diagnostic
}

// reader fills in a Document, and collects its diagnostics.
type reader struct {
	// wrongCells counts the cells that Options.KeepWrongCells has kept. They do not count as errors of the file.
	wrongCells int
	*Document
	options          Options
	diagnostics      []model.Diagnostic
	errors, warnings int
}

// report records a diagnostic, at the position that locate gives it.
func (r *reader) report(severity model.Severity, code, message string, locate func(model.Diagnostic) model.Diagnostic) {
	count := &r.warnings
	if severity == model.SeverityError {
		count = &r.errors
	}
	*count++
	if *count <= maxProblems {
		r.diagnostics = append(r.diagnostics, locate(model.Diagnostic{Severity: severity, Code: code, Message: message}))
	}
}

// failFile records an error of the file as a whole.
func (r *reader) failFile(code, format string, args ...any) {
	r.report(model.SeverityError, code, fmt.Sprintf(format, args...), func(d model.Diagnostic) model.Diagnostic {
		d.File = r.Path
		return d
	})
}

// reportAt records a diagnostic at a byte offset of the text.
func (r *reader) reportAt(severity model.Severity, offset int32, code, format string, args ...any) {
	r.report(severity, code, fmt.Sprintf(format, args...), func(d model.Diagnostic) model.Diagnostic { return r.lines.Locate(offset, d) })
}

// reportCell records a diagnostic at a cell.
func (r *reader) reportCell(severity model.Severity, cell Cell, code, format string, args ...any) {
	r.report(severity, code, fmt.Sprintf(format, args...), func(d model.Diagnostic) model.Diagnostic { return r.locateCell(cell, d) })
}

// expand counts bytes of data that the file stands for. It reports whether the total is within limit, and fails once if not.
func (r *reader) expand(bytes, limit int64) bool {
	wasWithin := r.ExpandedBytes <= limit
	r.ExpandedBytes += bytes
	if wasWithin && r.ExpandedBytes > limit {
		r.failFile(string(model.LimitExceeded), "the file expands to more than %d bytes of data; split it, or raise the limit with %s",
			limit, model.MaxFileBytes)
	}
	return r.ExpandedBytes <= limit
}

// decode returns a text file as UTF-8, and whether it could.
func (r *reader) decode(data []byte) (string, bool) {
	var decoded []byte
	var err error
	if r.options.Encoding == "" {
		decoded, err = text.Decode(data)
	} else {
		decoded, err = text.DecodeAs(data, r.options.Encoding)
	}
	content := string(decoded)
	r.lines, r.text = jsondoc.NewFile(r.Path, content), content
	if invalid, ok := errors.AsType[*text.NotUTF8Error](err); ok {
		r.reportAt(model.SeverityError, int32(invalid.Offset), jsondoc.CodeEncoding, `byte 0x%02X is not UTF-8; save the file as UTF-8, `+
			`or name its encoding in the envelope, as in "encoding": "windows-1252", "gbk" or "shift_jis"`, invalid.Byte)
	} else if err != nil {
		r.failFile(jsondoc.CodeEncoding, "%v", err)
	}
	return content, err == nil
}

func (r *reader) newValue(kind jsondoc.Kind, text string, offset int32) *jsondoc.Value {
	return &jsondoc.Value{Kind: kind, Text: text, Source: r.options.Source, Offset: offset}
}
