package archive

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/lorekeep/lorekeep/model"
)

// maxHeaderBytes keeps some other gzip file from being read whole in search of a line's end.
const maxHeaderBytes = 64 << 10

// Reader reads an archive.
type Reader struct {
	Header
	lines *bufio.Reader
	line  int64
}

// Sink receives what an archive holds.
type Sink interface {
	Table(Table) error
	Row(Row) error
}

// NewReader reads the header.
func NewReader(in io.Reader) (*Reader, error) {
	notABackup := model.Errorf(model.BadUserInput, "this is not a Lorekeep backup; `lorekeep backup` makes one")
	plain, err := gzip.NewReader(in)
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, notABackup
	} else if err != nil {
		return nil, err
	}
	r := &Reader{lines: bufio.NewReaderSize(plain, maxHeaderBytes), line: 1}
	first, err := r.lines.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return nil, r.damaged(err)
	}
	header, err := parse[headerLine](first)
	switch {
	case header.Format == formatName && header.FormatVersion > formatVersion:
		return nil, model.Errorf(model.BadUserInput,
			"this backup has format %d, and this build reads only up to %d; restore it with a newer Lorekeep", header.FormatVersion, formatVersion)
	case err != nil || header.Format != formatName || header.SchemaVersion < 1:
		return nil, notABackup
	}
	r.Header = header.Header
	return r, nil
}

// Each hands over every table and row, and counts the rows. The checksum comes
// last, so nothing that the sink was given may be trusted unless Each succeeds.
func (r *Reader) Each(sink Sink) (rows int64, err error) {
	var table Table
	for {
		r.line++
		line, err := r.lines.ReadBytes('\n')
		if err != nil {
			return rows, r.damaged(err)
		}
		if line[0] == '[' {
			row, err := table.decode(line)
			if err != nil {
				return rows, r.damaged(err)
			}
			if err := sink.Row(row); err != nil {
				return rows, r.damageOr(err)
			}
			rows++
			continue
		}
		switch next, err := parse[marker](line); {
		case err == nil && next.End != nil:
			return rows, r.finish(next.End.Rows, rows)
		case err != nil || next.Table == nil || len(next.Table.Columns) == 0:
			return rows, r.damaged(errors.New("expected a table, a row or the end"))
		default:
			table = *next.Table
		}
		if err := sink.Table(table); err != nil {
			return rows, r.damageOr(err)
		}
	}
}

func (t Table) decode(line []byte) (Row, error) {
	cells, err := parse[[]json.RawMessage](line)
	if err != nil || len(cells) != len(t.Columns) || len(cells) == 0 {
		return nil, fmt.Errorf("expected a row of %d values", len(t.Columns))
	}
	row := make(Row, len(cells))
	for i, column := range t.Columns {
		row[i], err = column.Type.decode(cells[i])
		if err != nil {
			return nil, fmt.Errorf("column %q of %q: %w", column.Name, t.Name, err)
		}
	}
	return row, nil
}

func (r *Reader) finish(expected, read int64) error {
	// Only reading to the end makes gzip compare its checksum.
	if _, err := r.lines.ReadByte(); err == nil {
		return r.damaged(errors.New("more follows the end"))
	} else if !errors.Is(err, io.EOF) {
		return r.damaged(err)
	}
	if expected != read {
		return r.damaged(fmt.Errorf("it should have %d rows, and has %d", expected, read))
	}
	return nil
}

// damageOr reads the rest of the archive after the sink has refused something. If the checksum is wrong it reports
// the damage, which is the likely cause. Otherwise it returns the sink's error.
func (r *Reader) damageOr(refusal error) error {
	if _, err := io.Copy(io.Discard, r.lines); err != nil {
		return r.damaged(err)
	}
	return refusal
}

func (r *Reader) damaged(cause error) error {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		cause = errors.New("it is cut short")
	}
	return model.Errorf(model.BadUserInput, "the backup is damaged near line %d: %v", r.line, cause)
}
