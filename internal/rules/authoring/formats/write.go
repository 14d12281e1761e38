package formats

import (
	"errors"

	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
)

// Rewritten is a file with new values.
type Rewritten struct {
	Data []byte
	// Columns are the types that the envelope of a table must now declare, so that each cell is read as the value that it was given.
	Columns map[string]Type
}

// Rewrite returns the file that d was read from, changed as little as it takes to hold wanted.
// Comments, order, quoting, the encoding and the line ends stay. A workbook cannot be rewritten.
//
// A row of a table must be one of d's, a copy of one with the same Source and Offset, or a new row with a negative Source.
// Translations replace those of the same row and language; their Row is an index into wanted.
func (d *Document) Rewrite(original []byte, options Options, wanted *jsondoc.Value, translations []Translation) (Rewritten, error) {
	var rewritten Rewritten
	var content string
	var err error
	switch d.Format {
	case JSON:
		rewritten.Data, err = jsonedit.UpdateParsed(original, d.Root, wanted)
		return rewritten, err
	case XLSX:
		return rewritten, errors.New("a workbook is never written")
	case YAML:
		content, err = rewriteYAML(d, options, wanted)
	default:
		content, rewritten.Columns, err = rewriteTable(d, options, wanted, translations)
	}
	if err == nil {
		rewritten.Data, err = text.EncodeAs(original, []byte(content), options.Encoding)
	}
	return rewritten, err
}

// Write returns a new YAML file that holds value, or a JSON file for any other format.
func Write(format Format, value *jsondoc.Value) []byte {
	if format == YAML {
		return []byte((&yamlWriter{lineEnd: "\n"}).block(value, "") + "\n")
	}
	return value.Indented()
}

// Position names the cell of a table that a value was read from, with its sheet. It is "" in other formats.
func (d *Document) Position(v *jsondoc.Value) string {
	if d.Table == nil {
		return ""
	}
	return d.Table.describe(d.Table.Cells[v.Offset])
}

// Pointer returns the column's Path as a JSON pointer.
func (c *Column) Pointer() string { return (*jsondoc.Trail)(&c.Path).Pointer() }
