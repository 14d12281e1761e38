package db_test

import (
	"errors"
	"net"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/model"
)

type column struct {
	Name     string
	Type     string
	Nullable bool
	InKey    bool
}

var columnsQuery = map[string]string{
	"sqlite": `SELECT name, lower(type) AS type, NOT "notnull" AND pk = 0 AS nullable, pk > 0 AS in_key FROM pragma_table_info(?)`,
	"postgres": `SELECT attname AS name, format_type(atttypid, NULL) AS type, NOT attnotnull AS nullable,
		EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indisprimary AND attnum = ANY (indkey)) AS in_key
		FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped`,
}

var columnTypes = map[schema.DataType][]string{
	schema.String: {"text"},
	schema.Bool:   {"boolean"},
	schema.Int:    {"integer", "bigint"},
	schema.Bytes:  {"blob", "bytea"},
	schema.Time:   {"datetime", "timestamp with time zone"},
}

func TestRecordsMatchTheMigratedSchema(t *testing.T) {
	dbtest.EachNew(t, func(t *testing.T, config db.Config) {
		handle := dbtest.Open(t, config).Gorm()
		tables, err := handle.Migrator().GetTables()
		require.NoError(t, err)
		described := []string{"schema_migrations"}
		for _, record := range db.Records {
			described = append(described, record.TableName())
			requireMatchingColumns(t, handle, record)
		}
		require.ElementsMatch(t, described, slices.DeleteFunc(tables, func(name string) bool { return strings.HasPrefix(name, "sqlite_") }))
	})
}

func requireMatchingColumns(t *testing.T, handle *gorm.DB, record schema.Tabler) {
	statement := &gorm.Statement{DB: handle}
	require.NoError(t, statement.Parse(record))
	var columns []column
	require.NoError(t, handle.Raw(columnsQuery[handle.Name()], record.TableName()).Scan(&columns).Error)
	require.Len(t, columns, len(statement.Schema.DBNames), record.TableName())
	for _, c := range columns {
		name := record.TableName() + "." + c.Name
		field := statement.Schema.FieldsByDBName[c.Name]
		require.NotNil(t, field, name)
		require.Contains(t, columnTypes[field.GORMDataType], c.Type, name)
		require.Equal(t, field.PrimaryKey, c.InKey, "%s: primary key", name)
		if kind := field.FieldType.Kind(); kind != reflect.Slice && kind != reflect.Map {
			require.Equal(t, kind == reflect.Pointer, c.Nullable, "%s: a pointer exactly where the column is nullable", name)
		}
	}
}

func TestAnErrorRollsBackAndAnnouncesNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database, refusal := dbtest.Open(t, config), errors.New("no")
		err := database.Write(t.Context(), func(tx *db.Session) error {
			tx.AfterCommit(func() { t.Error("announced without a commit") })
			return errors.Join(tx.Keys().SetSecret("s", []byte("x")), refusal)
		})
		require.ErrorIs(t, err, refusal)
		secret, err := db.Query(t.Context(), database, func(s *db.Session) ([]byte, error) { return s.Keys().Secret("s") })
		require.NoError(t, err)
		require.Nil(t, secret)
	})
}

func TestAPlayersLockSerialisesWriters(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database, world := dbtest.Open(t, config), model.World{Setting: "s", Channel: "live"}
		appendOne := func(tx *db.Session) error {
			if _, err := tx.Players().Lock(world, "b", "a", "b").Get(); err != nil {
				return err
			}
			tally, err := tx.Keys().Secret("tally")
			if err != nil {
				return err
			}
			return tx.Keys().SetSecret("tally", append(tally, 1))
		}
		var writers errgroup.Group
		for range 16 {
			writers.Go(func() error { return database.Write(t.Context(), appendOne) })
		}
		require.NoError(t, writers.Wait())
		tally, err := db.Query(t.Context(), database, func(s *db.Session) ([]byte, error) { return s.Keys().Secret("tally") })
		require.NoError(t, err)
		require.Len(t, tally, 16)
	})
}

func TestAnUnreachableDatabaseIsNamedWithoutItsPassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	_, err = db.Open(t.Context(), db.Config{URL: "postgres://u:hunter2@" + listener.Addr().String() + "/x"})
	require.Equal(t, model.Unavailable, model.CodeOf(err))
	require.ErrorContains(t, err, listener.Addr().String())
	require.NotContains(t, err.Error(), "hunter2")
}
