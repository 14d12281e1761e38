package dbtest

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/archive"
)

// Backup returns an archive of a database.
func Backup(t testing.TB, config db.Config) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := db.Backup(t.Context(), config, &file, archive.Header{})
	require.NoError(t, err)
	return file.Bytes()
}

// Dump returns each table's rows as sorted text, which is the same for both databases.
func Dump(t testing.TB, config db.Config) map[string][]string {
	t.Helper()
	reader, err := archive.NewReader(bytes.NewReader(Backup(t, config)))
	require.NoError(t, err)
	sink := &dump{rows: map[string][]string{}}
	_, err = reader.Each(sink)
	require.NoError(t, err)
	for _, rows := range sink.rows {
		slices.Sort(rows)
	}
	return sink.rows
}

type dump struct {
	table archive.Table
	rows  map[string][]string
}

func (d *dump) Table(table archive.Table) error {
	d.table, d.rows[table.Name] = table, nil
	return nil
}

func (d *dump) Row(row archive.Row) error {
	var text []byte
	for i, value := range row {
		verb := "%s=%v "
		if _, binary := value.([]byte); binary {
			verb = "%s=%s "
		}
		text = fmt.Appendf(text, verb, d.table.Columns[i].Name, value)
	}
	d.rows[d.table.Name] = append(d.rows[d.table.Name], string(text))
	return nil
}
