// Package dbtest gives each test an empty database, on SQLite, on a real PostgreSQL, and on a Citus cluster if it is given one.
package dbtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest/cluster"
)

// connections is small, so that parallel tests fit a server's default limit.
const connections = 8

// Shards is small, so that a test starts quickly. Of two workers, one gets several shards.
const Shards = 3

// Each runs a test once per database, in parallel. On Citus the database has its tables already, and is distributed.
func Each(t *testing.T, test func(t *testing.T, config db.Config)) {
	t.Helper()
	runOn(t, "sqlite", SQLite, test)
	EachShared(t, test)
}

// EachShared is Each for a test with several servers, which SQLite does not admit.
func EachShared(t *testing.T, test func(t *testing.T, config db.Config)) {
	t.Helper()
	runOn(t, "postgres", Postgres, test)
	runOn(t, "citus", Citus, test)
}

// EachNew is Each for a test that needs a database without tables, which a distributed one never is.
func EachNew(t *testing.T, test func(t *testing.T, config db.Config)) {
	t.Helper()
	runOn(t, "sqlite", SQLite, test)
	runOn(t, "postgres", Postgres, test)
}

func runOn(t *testing.T, name string, create func(testing.TB) db.Config, test func(t *testing.T, config db.Config)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(t, create(t))
	})
}

// Open opens a database until the test ends.
func Open(t testing.TB, config db.Config) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	return database
}

// SQLite returns the configuration of a new SQLite database.
func SQLite(t testing.TB) db.Config {
	return db.Config{DataDir: t.TempDir(), Connections: connections}
}

// throwaway lasts as long as the test process.
var throwaway *cluster.Cluster

var serverURL = sync.OnceValues(func() (string, error) {
	if given := os.Getenv("LOREKEEP_TEST_DATABASE_URL"); given != "" {
		return given, nil
	}
	var err error
	throwaway, err = cluster.Start("fsync=off")
	if err != nil {
		return "", err
	}
	return throwaway.URL(), nil
})

// Postgres returns a new schema of the test server, which is dropped afterwards.
func Postgres(t testing.TB) db.Config {
	t.Helper()
	base, err := serverURL()
	if err != nil {
		giveUp := t.Skipf
		if os.Getenv("CI") == "true" {
			giveUp = t.Fatalf
		}
		giveUp("no PostgreSQL: install it, or set LOREKEEP_TEST_DATABASE_URL: %v", err)
	}
	return newSchema(t, base, "")
}

// Citus returns a new, distributed schema of the cluster whose coordinator LOREKEEP_TEST_CITUS_URL names.
func Citus(t testing.TB) db.Config {
	t.Helper()
	config := Coordinator(t)
	_, _, err := db.Distribute(t.Context(), config, Shards)
	require.NoError(t, err)
	return config
}

// Coordinator is Citus for a schema that has no tables yet. Without a cluster, it skips the test.
func Coordinator(t testing.TB) db.Config {
	t.Helper()
	base := os.Getenv("LOREKEEP_TEST_CITUS_URL")
	if base == "" {
		t.Skip("no Citus cluster: set LOREKEEP_TEST_CITUS_URL")
	}
	// Citus deadlocks if two schemas are dropped at once.
	return newSchema(t, base, "SELECT pg_advisory_xact_lock(hashtext('drop a test schema'));")
}

func newSchema(t testing.TB, base, beforeDrop string) db.Config {
	t.Helper()
	schema := "test_" + strings.ToLower(rand.Text())
	execute(t, base, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { execute(t, base, beforeDrop+"DROP SCHEMA "+schema+" CASCADE") })

	location, err := url.Parse(base)
	require.NoError(t, err)
	query := location.Query()
	query.Set("search_path", schema)
	location.RawQuery = query.Encode()
	return db.Config{URL: location.String(), DataDir: t.TempDir(), Connections: connections}
}

func execute(t testing.TB, url, statement string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	require.NoError(t, err)
}
