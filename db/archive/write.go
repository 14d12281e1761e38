package archive

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
)

// Writer writes an archive, which is incomplete until Close.
type Writer struct {
	compressed *gzip.Writer
	lines      *json.Encoder
	table      Table
	rows       int64
}

// NewWriter starts an archive.
func NewWriter(out io.Writer, header Header) (*Writer, error) {
	compressed := gzip.NewWriter(out)
	w := &Writer{compressed: compressed, lines: json.NewEncoder(compressed)}
	w.lines.SetEscapeHTML(false)
	return w, w.lines.Encode(headerLine{formatName, formatVersion, header})
}

// Table starts a table.
func (w *Writer) Table(table Table) error {
	w.table = table
	return w.lines.Encode(marker{Table: &table})
}

// Row adds a row to the latest table.
func (w *Writer) Row(row Row) (err error) {
	cells := make([]any, len(row))
	for i, column := range w.table.Columns {
		cells[i], err = column.Type.encode(row[i])
		if err != nil {
			return fmt.Errorf("column %s: %w", column.Name, err)
		}
	}
	w.rows++
	return w.lines.Encode(cells)
}

// Rows counts the rows written.
func (w *Writer) Rows() int64 { return w.rows }

// Close marks the archive as whole. Call it only if nothing has failed.
func (w *Writer) Close() error {
	if err := w.lines.Encode(marker{End: &end{w.rows}}); err != nil {
		return err
	}
	return w.compressed.Close()
}
