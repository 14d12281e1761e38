package db_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
)

func requireVersion(t *testing.T, config db.Config, version int) {
	t.Helper()
	schema, err := db.SchemaOf(t.Context(), config)
	require.NoError(t, err)
	require.Equal(t, db.Schema{Location: schema.Location, Version: version}, schema)
}

func TestServersStartingTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	config := dbtest.Postgres(t)
	found := make([]int, 6)
	var servers errgroup.Group
	for i := range found {
		servers.Go(func() error {
			before, err := db.Migrate(t.Context(), config)
			found[i] = before.Version
			return err
		})
	}
	require.NoError(t, servers.Wait())
	latest := db.LatestVersion()
	require.ElementsMatch(t, []int{0, latest, latest, latest, latest, latest}, found)
	requireVersion(t, config, latest)
}

func TestASQLiteFileHasOneServer(t *testing.T) {
	t.Parallel()
	config := dbtest.SQLite(t)
	first, err := db.Open(t.Context(), config)
	require.NoError(t, err)
	_, err = db.Open(t.Context(), config)
	require.ErrorContains(t, err, "another server is using")

	linked := dbtest.SQLite(t)
	require.NoError(t, os.Symlink(filepath.Join(config.DataDir, db.SQLiteFile), filepath.Join(linked.DataDir, db.SQLiteFile)))
	_, err = db.Open(t.Context(), linked)
	require.ErrorContains(t, err, "another server is using")

	requireVersion(t, config, db.LatestVersion())
	require.NoError(t, first.Close())
	dbtest.Open(t, config)
}

func TestAFailedMigrationLeavesTheDatabaseAsItWas(t *testing.T) {
	dbtest.EachNew(t, func(t *testing.T, config db.Config) {
		require.NoError(t, db.MigrateTo(t.Context(), config, 2))
		require.NoError(t, db.Exec(t.Context(), config, "CREATE TABLE open_menus (theirs text)"))
		_, err := db.Open(t.Context(), config)
		require.ErrorContains(t, err, "was left as it was: migration 9 failed")
		requireVersion(t, config, 2)

		require.NoError(t, db.Exec(t.Context(), config, "DROP TABLE open_menus"))
		dbtest.Open(t, config)
	})
}

func TestADirtyOrNewerDatabaseIsRefusedWithTheCure(t *testing.T) {
	dbtest.EachNew(t, func(t *testing.T, config db.Config) {
		require.NoError(t, db.MigrateTo(t.Context(), config, 2))
		require.NoError(t, db.Exec(t.Context(), config, fmt.Sprintf("UPDATE schema_migrations SET version = %d", db.LatestVersion()+1)))
		_, err := db.Open(t.Context(), config)
		require.ErrorContains(t, err, "run the newer Lorekeep")

		require.NoError(t, db.Exec(t.Context(), config, "UPDATE schema_migrations SET version = 3, dirty = true"))
		_, err = db.Open(t.Context(), config)
		require.ErrorContains(t, err, "Run `lorekeep migrate force 2` if none of its changes are there, or `lorekeep migrate force 3` if all are")

		_, err = db.ForceVersion(t.Context(), config, db.LatestVersion()+1)
		require.ErrorContains(t, err, "this build knows schema versions 0 to")
		_, err = db.ForceVersion(t.Context(), config, 2)
		require.NoError(t, err)
		dbtest.Open(t, config)
		requireVersion(t, config, db.LatestVersion())
	})
}
