// Package dbtest gives each test an empty database, on SQLite and on a real PostgreSQL.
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

// Each runs a test once per database, in parallel.
func Each(t *testing.T, test func(t *testing.T, config db.Config)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, SQLite(t))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, Postgres(t))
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
	schema := "test_" + strings.ToLower(rand.Text())
	execute(t, base, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { execute(t, base, "DROP SCHEMA "+schema+" CASCADE") })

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
