package upkeep

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/archive"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

var freeze = flag.Bool("freeze", false,
	"record the commands and the example game, and make the fixture of the current schema version if it has none")

// A fixture is what one released schema version stored. No file of it ever changes.
type fixture string

// The files of a fixture.
const (
	// sqliteFile is the database as a server left it, and postgresFile a backup of another that ran on PostgreSQL.
	sqliteFile   = "sqlite.db.gz"
	postgresFile = "postgres.backup"
	// queryFile is everything.graphql as it was then. Each database's answer to it is in <dialect>.json.gz.
	queryFile = "query.graphql"
	// migrationsFile has the hashes of the migrations that made the tables.
	migrationsFile = "migrations.sha256"
)

func fixtureOf(version int) fixture { return fixture(fmt.Sprintf("testdata/fixtures/%04d", version)) }

func (f fixture) path(name string) string { return filepath.Join(string(f), name) }

func (f fixture) read(t *testing.T, name string) []byte {
	data, err := os.ReadFile(f.path(name))
	require.NoError(t, err)
	if filepath.Ext(name) == ".gz" {
		plain, err := gzip.NewReader(bytes.NewReader(data))
		require.NoError(t, err)
		data, err = io.ReadAll(plain)
		require.NoError(t, err)
	}
	return data
}

func (f fixture) write(t *testing.T, name string, data []byte) {
	if filepath.Ext(name) == ".gz" {
		var file bytes.Buffer
		compressed := gzip.NewWriter(&file)
		_, err := compressed.Write(data)
		require.NoError(t, err)
		require.NoError(t, compressed.Close())
		data = file.Bytes()
	}
	require.NoError(t, os.MkdirAll(string(f), 0o755))
	require.NoError(t, os.WriteFile(f.path(name), data, 0o644))
}

// migrationHashes lists both databases' migrations up to a version.
func migrationHashes(t *testing.T, version int) string {
	var list []byte
	for _, dialect := range []string{"postgres", "sqlite"} {
		for number := 1; number <= version; number++ {
			paths, err := filepath.Glob(fmt.Sprintf("../../../db/migrations/%s/%04d_*", dialect, number))
			require.NoError(t, err)
			require.Len(t, paths, 1, "migration %d for %s", number, dialect)
			text, err := os.ReadFile(paths[0])
			require.NoError(t, err)
			list = fmt.Appendf(list, "%x  %s/%s\n", sha256.Sum256(text), dialect, filepath.Base(paths[0]))
		}
	}
	return string(list)
}

func (f fixture) create(t *testing.T) {
	onSQLite, onPostgres := dbtest.SQLite(t), dbtest.Postgres(t)
	for dialect, database := range map[string]db.Config{"sqlite": onSQLite, "postgres": onPostgres} {
		s := populated(t, database)
		f.write(t, dialect+".json.gz", []byte(readEverything(t, s)))
		s.Stop()
	}
	for name, path := range map[string]string{
		sqliteFile: filepath.Join(onSQLite.DataDir, db.SQLiteFile), queryFile: "testdata/everything.graphql",
	} {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		f.write(t, name, data)
	}
	f.write(t, postgresFile, dbtest.Backup(t, onPostgres))
	f.write(t, migrationsFile, []byte(migrationHashes(t, db.LatestVersion())))
}

func TestTheCurrentSchemaHasAFixture(t *testing.T) {
	current := fixtureOf(db.LatestVersion())
	if _, err := os.Stat(current.path(migrationsFile)); err != nil && *freeze {
		current.create(t)
	}
	require.FileExists(t, current.path(migrationsFile), "a new schema version needs a fixture; run tools/freeze")
}

func TestEveryFixtureOpensWhole(t *testing.T) {
	t.Parallel()
	folders, err := os.ReadDir("testdata/fixtures")
	require.NoError(t, err)
	for _, folder := range folders {
		version, err := strconv.Atoi(folder.Name())
		require.NoError(t, err)
		f := fixtureOf(version)
		t.Run(folder.Name(), func(t *testing.T) {
			require.Equal(t, string(f.read(t, migrationsFile)), migrationHashes(t, version),
				"a released migration was edited; add a new one instead. If this version was never released, run tools/freeze --replace")
			dbtest.EachNew(t, f.open)
			t.Run("citus", func(t *testing.T) {
				t.Parallel()
				database := dbtest.Coordinator(t)
				succeeds(t, on(t, database, "restore", f.path(postgresFile)))
				succeeds(t, on(t, database, "migrate", "distribute", "--shards", "2"))
				f.requireServed(t, database, "postgres")
			})
		})
	}
}

func (f fixture) open(t *testing.T, database db.Config) {
	dialect := "postgres"
	if database.URL == "" {
		dialect = "sqlite"
		require.NoError(t, os.WriteFile(filepath.Join(database.DataDir, db.SQLiteFile), f.read(t, sqliteFile), 0o600))
		f.requireBackedUpWhole(t, database)
	} else {
		succeeds(t, on(t, database, "restore", f.path(postgresFile)))
	}
	f.requireServed(t, database, dialect)
}

func (f fixture) requireServed(t *testing.T, database db.Config, dialect string) {
	// The server keeps its default of calling no private address, so the fixture's endpoints hear nothing.
	s := testkit.Start(t, database)
	require.Equal(t, string(f.read(t, dialect+".json.gz")), string(s.Admin.Query(string(f.read(t, queryFile)), nil).Value.Indented()))
	requireSupplyOfPoints(t, s)
	requireUsable(t, s)
}

// requireBackedUpWhole checks that this build still knows every table of an older database.
func (f fixture) requireBackedUpWhole(t *testing.T, database db.Config) {
	var tables tableNames
	reader, err := archive.NewReader(bytes.NewReader(f.read(t, postgresFile)))
	require.NoError(t, err)
	_, err = reader.Each(&tables)
	require.NoError(t, err)
	require.ElementsMatch(t, tables, slices.Collect(maps.Keys(dbtest.Dump(t, database))))
}

type tableNames []string

func (n *tableNames) Row(archive.Row) error { return nil }

func (n *tableNames) Table(table archive.Table) error {
	*n = append(*n, table.Name)
	return nil
}
