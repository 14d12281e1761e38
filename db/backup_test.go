package db_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/archive"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/model"
)

func write(t *testing.T, database *db.DB, change func(*db.Session) error) {
	t.Helper()
	require.NoError(t, database.Write(t.Context(), change))
}

func restore(t *testing.T, config db.Config, file []byte) error {
	_, err := db.Restore(t.Context(), config, bytes.NewReader(file))
	return err
}

func TestRestoreKeepsOddValuesAndNumbering(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, source db.Config) {
		entries := make([]model.AuditEntry, 150)
		for i := range entries {
			entries[i] = model.AuditEntry{At: time.Date(1969, 1, 1, 0, 0, 0, i*1000, time.UTC), Summary: "'\"$1?\n\\ é 𝄞 2030-01-01"}
		}
		entries[0].At = time.Time{}
		database := dbtest.Open(t, source)
		write(t, database, func(tx *db.Session) error { tx.Audit().Append(entries...); return nil })
		write(t, database, func(tx *db.Session) error { return tx.Keys().SetSecret("empty", []byte{}) })
		write(t, database, func(tx *db.Session) error { return tx.Keys().SetSecret("binary", []byte{0, 255}) })
		require.NoError(t, db.Exec(t.Context(), source, "DELETE FROM audit_entries WHERE id > 140"))

		for _, target := range []db.Config{dbtest.SQLite(t), dbtest.Postgres(t)} {
			require.NoError(t, restore(t, target, dbtest.Backup(t, source)))
			require.Equal(t, dbtest.Dump(t, source), dbtest.Dump(t, target))
			write(t, dbtest.Open(t, target), func(tx *db.Session) error {
				tx.Audit().Append(entries[1])
				newest, err := tx.Audit().List(nil, 0, 2)
				require.EqualValues(t, 151, newest[0].Sequence)
				require.Equal(t, entries[139].At, newest[1].At)
				require.Equal(t, entries[139].Summary, newest[1].Summary)
				return err
			})
		}
	})
}

// interrupted does something else when a backup has only just begun to write.
type interrupted struct {
	bytes.Buffer
	meanwhile func()
}

func (w *interrupted) Write(data []byte) (int, error) {
	w.meanwhile()
	return w.Buffer.Write(data)
}

func TestABackupIsOfOneInstantAndHoldsUpNoWriter(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database := dbtest.Open(t, config)
		file := &interrupted{meanwhile: sync.OnceFunc(func() {
			write(t, database, func(tx *db.Session) error {
				_, err := tx.Players().Lock(model.World{Setting: "s", Channel: "live"}, "late").Get()
				return err
			})
		})}
		written, err := db.Backup(t.Context(), config, file, archive.Header{})
		require.NoError(t, err)
		require.Zero(t, written.Rows)
		require.Len(t, dbtest.Dump(t, config)["players"], 1)
	})
}

func TestADamagedBackupRestoresNothing(t *testing.T) {
	dbtest.EachNew(t, func(t *testing.T, config db.Config) {
		source := dbtest.SQLite(t)
		write(t, dbtest.Open(t, source), func(tx *db.Session) error { return tx.Keys().SetSecret("s", []byte(rand.Text())) })
		whole := dbtest.Backup(t, source)
		badChecksum := bytes.Clone(whole)
		badChecksum[len(whole)-6] ^= 1

		require.ErrorContains(t, restore(t, config, whole[:len(whole)-20]), "cut short")
		require.ErrorContains(t, restore(t, config, badChecksum), "invalid checksum")
		requireVersion(t, config, 0)

		require.NoError(t, restore(t, config, whole))
		require.ErrorContains(t, restore(t, config, whole), "is not empty (it has secrets)")
	})
}

func TestAnOlderDatabaseIsBackedUpAsItIsAndMigratedOnRestore(t *testing.T) {
	dbtest.EachNew(t, func(t *testing.T, source db.Config) {
		require.NoError(t, db.MigrateTo(t.Context(), source, 3))
		require.NoError(t, db.Exec(t.Context(), source, "INSERT INTO players VALUES ('s', 'live', 'ada', NULL)"))
		file := dbtest.Backup(t, source)
		requireVersion(t, source, 3)

		target := dbtest.SQLite(t)
		require.NoError(t, restore(t, target, file))
		requireVersion(t, target, db.LatestVersion())
		require.Equal(t, dbtest.Dump(t, source)["players"], dbtest.Dump(t, target)["players"])
	})
}

func TestRestoreRefusesWhatThisBuildDidNotWrite(t *testing.T) {
	t.Parallel()
	made := func(version int, tables ...archive.Table) []byte {
		var file bytes.Buffer
		writer, err := archive.NewWriter(&file, archive.Header{SchemaVersion: version, Lorekeep: "v9"})
		require.NoError(t, err)
		for _, table := range tables {
			require.NoError(t, writer.Table(table))
		}
		require.NoError(t, writer.Close())
		return file.Bytes()
	}
	config, columns := dbtest.SQLite(t), []archive.Column{{Name: "name", Type: archive.Text}}
	for message, file := range map[string][]byte{
		"not a Lorekeep backup":                []byte(strings.Repeat("text ", 9)),
		"restore it with Lorekeep v9 or later": made(db.LatestVersion() + 1),
		"lacks the table api_keys":             made(1),
		`unexpected table "schema_migrations"`: made(1, archive.Table{Name: "schema_migrations", Columns: columns}),
		"secrets has other columns":            made(1, archive.Table{Name: "secrets", Columns: columns}),
	} {
		require.ErrorContains(t, restore(t, config, file), message)
	}
	_, err := db.Backup(t.Context(), config, io.Discard, archive.Header{})
	require.ErrorContains(t, err, "holds nothing of Lorekeep's")
}
