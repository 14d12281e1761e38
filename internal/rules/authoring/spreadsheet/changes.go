package spreadsheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// maxDiagnostics bounds the faults that are reported for one upload.
const maxDiagnostics = 100

// Upload is an edited table.
type Upload struct {
	// Name has the extension .xlsx, .csv or .tsv.
	Name string
	Data []byte
	// Encoding is for a CSV file that is not UTF-8.
	Encoding string
	// Overwrite lets an edited cell replace a value that somebody else has changed since the download.
	Overwrite bool
}

// comparison compares an upload with the download that it came from, and with the content as it is now.
type comparison struct {
	layout
	upload   Upload
	snapshot *content.Snapshot
	kind     string
	document *formats.Document
	// present has the upload's columns of fields.
	present []presentColumn
	// downloads has the digests of each row's values, by the digest of its key.
	downloads map[string]map[string]string

	changes     []edit.Change
	diagnostics []model.Diagnostic
}

type presentColumn struct {
	column
	digest string
	// isKnown is false for a column that the editor added.
	isKnown bool
}

// Changes returns a change for each cell that differs from the download, and for each row that is new or is marked for removal.
// A missing row or column changes nothing. If a diagnostic is an error, there are no changes.
func Changes(snapshot *content.Snapshot, kind string, upload Upload) ([]edit.Change, []model.Diagnostic) {
	if len(snapshot.Definitions(kind)) == 0 {
		refusal := unknownKind(snapshot, kind)
		return nil, []model.Diagnostic{{Severity: model.SeverityError, Code: refusal.Code, Message: refusal.Message, File: upload.Name}}
	}
	c := &comparison{layout: layoutOf(snapshot.Definitions(kind)), upload: upload, snapshot: snapshot, kind: strings.ToLower(kind)}
	if c.read(); c.document.Root != nil {
		c.compareRows()
	}
	if slices.ContainsFunc(c.diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.SeverityError }) {
		return nil, c.diagnostics
	}
	return c.changes, c.diagnostics
}

func (c *comparison) read() {
	options := formats.Options{
		Format: formats.CSV, Encoding: c.upload.Encoding, KeyColumns: []string{c.key},
		Columns: map[string]formats.Type{c.key: formats.Text, removeHeader: formats.Boolean, downloadedHeader: formats.Text},
	}
	if format := formats.Of(c.upload.Name); format.IsTable() {
		options.Format = format
	}
	known := map[string]column{}
	for _, col := range c.columns {
		known[col.header], options.Columns[col.header] = col, col.kind
		if col.kind == formats.JSONText {
			options.Columns[col.header] = formats.Text
		}
	}
	c.document, c.diagnostics = formats.Read(c.upload.Name, c.upload.Data, options)
	for i := range c.diagnostics {
		// An upload has no envelope, so advice on one would mislead.
		c.diagnostics[i].Message = envelopeAdvice.ReplaceAllString(c.diagnostics[i].Message, "")
	}
	if c.document.Root == nil {
		return
	}
	for _, col := range c.document.Table.Columns {
		if col.Locale != "" || strings.EqualFold(col.Header, c.key) || col.Header == removeHeader || col.Header == downloadedHeader {
			continue
		}
		field, isKnown := known[col.Header]
		if !isKnown {
			field = column{col.Header, col.Pointer(), col.Type, col.IsList}
		}
		c.present = append(c.present, presentColumn{field, digest(col.Header), isKnown})
	}
	// A row finds its marks by its key, so it does no harm to copy a row, or to sort without the hidden column.
	c.downloads = map[string]map[string]string{}
	for _, row := range c.document.Root.Items {
		if key, values := readMarks(row.Get(downloadedHeader).Str()); values != nil {
			c.downloads[key] = values
		}
	}
}

var envelopeAdvice = regexp.MustCompile(`(, or|;|\.) [^;,]*(under "(columns|idKey)"|in the envelope).*$`)

func (c *comparison) failf(at *jsondoc.Value, code, format string, args ...any) {
	if len(c.diagnostics) < maxDiagnostics || c.diagnostics[len(c.diagnostics)-1].Severity != model.SeverityError {
		fault := model.Diagnostic{Severity: model.SeverityError, Code: code, Message: fmt.Sprintf(format, args...)}
		c.diagnostics = append(c.diagnostics, c.document.Locate(at.Offset, fault))
	}
}

func (c *comparison) compareRows() {
	keys, seen := make([]string, len(c.document.Root.Items)), map[string]bool{}
	for i, row := range c.document.Root.Items {
		key := unprotect(row.GetFold(c.key).Str())
		d := c.snapshot.Definition(c.kind, key)
		switch keys[i] = key; {
		case seen[key]:
			c.failf(row, "DEFINITION_DUPLICATE", "a row above has the key %.140q too; keep one, or give this one another key", key)
		case row.Get(removeHeader).IsTrue():
			c.removeRow(row, d)
		case d != nil:
			c.compareRow(row, d)
		default:
			c.addRow(row, key)
		}
		seen[key] = true
	}
	for _, translated := range c.document.Table.Translations {
		translated.Body.Walk(func(pointer string, text *jsondoc.Value) {
			if text.Is(jsondoc.String) {
				c.changes = append(c.changes, edit.Change{
					Kind: c.kind, Key: keys[translated.Row], Pointer: pointer, Locale: translated.Locale, Value: c.text(text), OnlyHere: true,
				})
			}
		})
	}
}

func (c *comparison) text(cell *jsondoc.Value) *jsondoc.Value {
	if !cell.Is(jsondoc.String) || c.document.Format == formats.XLSX {
		return cell
	}
	return jsondoc.NewString(unprotect(cell.Text))
}

// valueIn returns the value that a cell stands for, or nil if it is blank.
func (c *comparison) valueIn(row *jsondoc.Value, col column) *jsondoc.Value {
	cell := row.At(col.pointer)
	switch {
	case cell == nil || cell.Is(jsondoc.Null):
		return nil
	case col.isList && len(cell.Items) > 0:
		return jsondoc.NewArray(append([]*jsondoc.Value{c.text(cell.Items[0])}, cell.Items[1:]...)...)
	case col.kind != formats.JSONText:
		return c.text(cell)
	}
	value := readAny(c.text(cell).Text)
	if value == nil {
		_, err := jsondoc.Parse([]byte(cell.Text), 0)
		c.failf(cell, formats.CodeCellInvalid, "the cell starts like JSON, but %v; correct it, or put a text in double quotes", err)
	}
	return value
}

func (c *comparison) compareRow(row *jsondoc.Value, d *content.Definition) {
	download := c.downloads[digest(d.Key)]
	for _, col := range c.present {
		value, current := c.valueIn(row, col.column), d.Body.At(col.pointer)
		uploaded, now := digestOf(col.shown(value)), digestOf(col.shown(current))
		downloaded, isMarked := download[col.digest]
		if download == nil || !isMarked && !col.isKnown {
			downloaded = now
		}
		switch {
		case uploaded == downloaded || uploaded == now || value == nil && !isMarked && !col.isKnown:
		case now != downloaded && !c.upload.Overwrite:
			c.failf(row.Nearest(col.pointer), edit.CodeConflict,
				"%s/%.140s %s has become %.120s since the download; put that in the cell, or choose to overwrite it",
				c.kind, d.Key, col.pointer, cmp.Or(current, jsondoc.Verbatim("absent")))
		default:
			c.changes = append(c.changes, edit.Change{
				Kind: c.kind, Key: d.Key, Pointer: col.pointer, Value: value, Expected: current, HasExpected: true,
			})
		}
	}
}

func (c *comparison) removeRow(row *jsondoc.Value, d *content.Definition) {
	if d == nil {
		return
	}
	download := c.downloads[digest(d.Key)]
	hasChanged := func(col column) bool {
		return digestOf(col.shown(d.Body.At(col.pointer))) != download[digest(col.header)]
	}
	if download != nil && !c.upload.Overwrite && slices.ContainsFunc(c.columns, hasChanged) {
		c.failf(row, edit.CodeConflict, "%s/%.140s has been changed since the download; keep it, or choose to overwrite it", c.kind, d.Key)
	}
	c.changes = append(c.changes, edit.Change{Kind: c.kind, Key: d.Key, Expected: d.Body, HasExpected: true})
}

// addRow does not bring back a definition that somebody removed after the download, unless its row was edited and may overwrite.
func (c *comparison) addRow(row *jsondoc.Value, key string) {
	download, isEdited := c.downloads[digest(key)], false
	body := row.Clone()
	body.Delete(removeHeader)
	body.Delete(downloadedHeader)
	for _, col := range c.present {
		value := c.valueIn(row, col.column)
		if isEdited = isEdited || digestOf(col.shown(value)) != download[col.digest]; value != nil {
			*body.At(col.pointer) = *value
		}
		if value.Str() == tooLong {
			c.failf(row.At(col.pointer), formats.CodeCellInvalid, "this stands for a value that no cell can hold; clear the cell, or fill it in")
		}
	}
	body.Members = slices.DeleteFunc(body.Members, func(member jsondoc.Member) bool { return strings.EqualFold(member.Key, c.key) })
	if c.key != keyHeader {
		value := jsondoc.NewString(key)
		if number := readAny(key); c.keyIsANumber && number.Is(jsondoc.Number) {
			value = number
		}
		body.Members = slices.Insert(body.Members, 0, jsondoc.Member{Key: c.key, Value: value})
	}
	switch {
	case download != nil && !isEdited:
	case download != nil && !c.upload.Overwrite:
		c.failf(row, edit.CodeConflict, "%s/%.140s has been removed since the download; delete the row, or choose to overwrite", c.kind, key)
	default:
		c.changes = append(c.changes, edit.Change{Kind: c.kind, Key: key, Value: body, HasExpected: true})
	}
}
