// Package archive is the format of a backup: JSON lines in gzip. A header comes
// first, then each table followed by its rows, then an end that counts them. It
// knows no database, and holds one row in memory at a time.
//
// The format is published. Whatever one build wrote, every later one must read.
package archive

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"
)

const (
	formatName    = "lorekeep-backup"
	formatVersion = 1
)

// Header says what an archive holds.
type Header struct {
	SchemaVersion int       `json:"schemaVersion"`
	CreatedAt     time.Time `json:"createdAt"`
	// Lorekeep is the version of the build that wrote it.
	Lorekeep string `json:"lorekeep"`
}

// Table precedes its rows.
type Table struct {
	Name    string   `json:"name"`
	Columns []Column `json:"columns"`
	// LastID is the highest id that the table ever gave out, or 0. Its row may be gone.
	LastID int64 `json:"lastId,omitempty"`
}

// Column describes one value of each row of a table.
type Column struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// Type says how a column's values are written. Any of them may be null.
type Type string

// The types, and their values in Go: string, int64, bool, []byte and time.Time.
const (
	// Text is a JSON string or, if it is not valid UTF-8, {"base64": …}.
	Text    Type = "text"
	Integer Type = "integer"
	Boolean Type = "boolean"
	// Bytes are in base64.
	Bytes Type = "bytes"
	// Time is in microseconds since 1970.
	Time Type = "time"
)

// Row has a value for each column.
type Row []driver.Value

type headerLine struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"formatVersion"`
	Header
}

// marker is a line that is not a row.
type marker struct {
	Table *Table `json:"table,omitempty"`
	End   *end   `json:"end,omitempty"`
}

type end struct {
	Rows int64 `json:"rows"`
}

type rawText struct {
	Base64 []byte `json:"base64"`
}

// encode returns what encoding/json writes in the type's form.
func (t Type) encode(value driver.Value) (any, error) {
	switch v := value.(type) {
	case nil:
		return nil, nil
	case string:
		if t == Text && !utf8.ValidString(v) {
			return rawText{[]byte(v)}, nil
		} else if t == Text {
			return v, nil
		}
	case int64:
		switch t {
		case Boolean:
			return v != 0, nil
		case Integer:
			return v, nil
		}
	case bool:
		if t == Boolean {
			return v, nil
		}
	case []byte:
		if t == Bytes {
			// SQLite's driver gives an empty value as a nil slice, which would be written as null.
			return append([]byte{}, v...), nil
		}
	case time.Time:
		if t == Time {
			return v.UnixMicro(), nil
		}
	}
	return nil, fmt.Errorf("a %T is no %s", value, t)
}

func (t Type) decode(cell json.RawMessage) (driver.Value, error) {
	if string(cell) == "null" {
		return nil, nil
	}
	switch t {
	case Text:
		if cell[0] == '{' {
			raw, err := parse[rawText](cell)
			return string(raw.Base64), err
		}
		return parse[string](cell)
	case Integer:
		return parse[int64](cell)
	case Boolean:
		return parse[bool](cell)
	case Bytes:
		return parse[[]byte](cell)
	case Time:
		micros, err := parse[int64](cell)
		return time.UnixMicro(micros).UTC(), err
	}
	return nil, errors.New("its type is unknown")
}

func parse[T any](text []byte) (value T, err error) {
	err = json.Unmarshal(text, &value)
	return value, err
}
