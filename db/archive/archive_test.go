package archive_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/archive"
)

// format1 is what released builds write. It must stay readable.
const format1 = `{"format":"lorekeep-backup","formatVersion":1,"schemaVersion":7,"createdAt":"2030-01-07T12:00:00Z","lorekeep":"v1"}
{"table":{"name":"t","columns":[{"name":"a","type":"text"},{"name":"b","type":"integer"},` +
	`{"name":"c","type":"boolean"},{"name":"d","type":"bytes"},{"name":"e","type":"time"}],"lastId":3}}
["é\u0000",9223372036854775807,true,"AP8=",-1]
[{"base64":"/w=="},null,false,"",null]
{"end":{"rows":2}}
`

type collected struct {
	tables []archive.Table
	rows   []archive.Row
}

func (c *collected) Table(table archive.Table) error {
	c.tables = append(c.tables, table)
	return nil
}

func (c *collected) Row(row archive.Row) error {
	c.rows = append(c.rows, row)
	return nil
}

func compressed(t *testing.T, text string) []byte {
	var file bytes.Buffer
	writer, err := gzip.NewWriterLevel(&file, gzip.NoCompression)
	require.NoError(t, err)
	_, err = io.WriteString(writer, text)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return file.Bytes()
}

func read(file []byte) (header archive.Header, found collected, err error) {
	reader, err := archive.NewReader(bytes.NewReader(file))
	if err != nil {
		return header, found, err
	}
	_, err = reader.Each(&found)
	return reader.Header, found, err
}

func TestFormat1StaysReadable(t *testing.T) {
	header, found, err := read(compressed(t, format1))
	require.NoError(t, err)
	require.Equal(t, []archive.Row{
		{"é\x00", int64(math.MaxInt64), true, []byte{0, 255}, time.UnixMicro(-1).UTC()},
		{"\xff", nil, false, []byte{}, nil},
	}, found.rows)

	var file bytes.Buffer
	writer, err := archive.NewWriter(&file, header)
	require.NoError(t, err)
	require.NoError(t, writer.Table(found.tables[0]))
	require.ErrorContains(t, writer.Row(archive.Row{"", "1", nil, nil, nil}), "column b: a string is no integer")
	for _, row := range found.rows {
		require.NoError(t, writer.Row(row))
	}
	require.NoError(t, writer.Close())
	plain, err := gzip.NewReader(&file)
	require.NoError(t, err)
	text, err := io.ReadAll(plain)
	require.NoError(t, err)
	require.Equal(t, format1, string(text))
}

func TestNoDamageGoesUnnoticed(t *testing.T) {
	const gzipHeader = 15
	whole := compressed(t, format1)
	_, want, _ := read(whole)
	for i := gzipHeader; i < len(whole); i++ {
		_, _, err := read(whole[:i])
		require.Error(t, err, "cut at %d", i)
		altered := bytes.Clone(whole)
		altered[i] ^= 4
		// A few bits of the compressed stream are padding.
		if _, found, err := read(altered); err == nil {
			require.Equal(t, want, found, "altered at %d", i)
		}
	}
}

func TestWhatIsNoReadableBackupIsRefused(t *testing.T) {
	for message, edit := range map[string][2]string{
		"has format 2":                {`"formatVersion":1`, `"formatVersion":2`},
		"not a Lorekeep backup":       {"lorekeep-backup", "other"},
		"should have 3 rows":          {`"rows":2`, `"rows":3`},
		"line 3: expected a row of 5": {",-1]", "]"},
		`column "c" of "t"`:           {"true", "1"},
		"more follows the end":        {"2}}\n", "2}}\n\n"},
	} {
		_, _, err := read(compressed(t, strings.Replace(format1, edit[0], edit[1], 1)))
		require.ErrorContains(t, err, message)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(format1)
	f.Fuzz(func(t *testing.T, text string) {
		_, found, _ := read(compressed(t, text))
		for _, row := range found.rows {
			require.True(t, slices.ContainsFunc(found.tables, func(table archive.Table) bool { return len(table.Columns) == len(row) }))
		}
	})
}
