package db_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/model"
)

func TestWritesUnderALockSucceedWhateverTheDefaultIsolation(t *testing.T) {
	t.Parallel()
	for _, level := range []string{"repeatable%20read", "serializable"} {
		config := dbtest.Postgres(t)
		config.URL += "&default_transaction_isolation=" + level
		database := dbtest.Open(t, config)
		var writers errgroup.Group
		for range 60 {
			writers.Go(func() error {
				return database.Write(t.Context(), func(tx *db.Session) error {
					if err := tx.Lock("count"); err != nil {
						return err
					}
					marks, err := tx.Keys().Secret("count")
					if err != nil {
						return err
					}
					return tx.Keys().SetSecret("count", append(marks, 'x'))
				})
			})
		}
		require.NoError(t, writers.Wait(), level)
		marks, err := db.Query(t.Context(), database, func(tx *db.Session) ([]byte, error) { return tx.Keys().Secret("count") })
		require.NoError(t, err)
		require.Len(t, marks, 60, level)
	}
}

func store(t *testing.T, database *db.DB, size int) error {
	return database.Write(t.Context(), func(tx *db.Session) error { return tx.Keys().SetSecret("s", make([]byte, size)) })
}

func execute(t *testing.T, database *db.DB, statement string) {
	t.Helper()
	require.NoError(t, database.Write(t.Context(), func(tx *db.Session) error { return tx.Gorm().Exec(statement).Error }))
}

func TestConnectionsThatHaveBecomeReadOnlyAreReplaced(t *testing.T) {
	t.Parallel()
	database := dbtest.Open(t, dbtest.Postgres(t))
	const demote = "SET default_transaction_read_only = on"
	// One connection is in use throughout, and the other is idle when it is found to be read-only.
	err := database.Write(t.Context(), func(tx *db.Session) error {
		execute(t, database, demote)
		refused := store(t, database, 1)
		require.Equal(t, model.Unavailable, model.CodeOf(refused))
		require.ErrorContains(t, refused, "the database is read-only")
		return tx.Gorm().Exec(demote).Error
	})
	require.NoError(t, err)
	require.NoError(t, store(t, database, 1))
}

func TestAReadOnlyServerIsRefusedButCanBeRead(t *testing.T) {
	t.Parallel()
	config := dbtest.Postgres(t)
	dbtest.Open(t, config)
	config.URL += "&default_transaction_read_only=on"
	_, err := db.Open(t.Context(), config)
	require.ErrorContains(t, err, "is read-only; give --database-url the primary server")
	requireVersion(t, config, db.LatestVersion())
}

func TestAFullDiskIsAFaultUntilThereIsRoom(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database := dbtest.Open(t, config)
		// SQLite reports its limit on pages as a full disk. On PostgreSQL a trigger raises that error.
		fill, free := "PRAGMA max_page_count = 1", "PRAGMA max_page_count = 1000000"
		if database.Shared() {
			execute(t, database, `CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'`)
			fill, free = "CREATE TRIGGER refuse BEFORE INSERT ON secrets EXECUTE FUNCTION refuse()", "DROP TRIGGER refuse ON secrets"
		}
		ctx, stop := context.WithCancel(t.Context())
		reports := make(chan error, 2)
		var watching sync.WaitGroup
		watching.Go(func() { database.WatchStorage(ctx, func(err error) { reports <- err }) })
		defer watching.Wait()
		defer stop()

		execute(t, database, fill)
		refused := store(t, database, 1<<20)
		require.Equal(t, model.Unavailable, model.CodeOf(refused))
		require.ErrorContains(t, refused, "disk is full")
		require.Error(t, <-reports)
		require.False(t, database.CanStore(ctx))
		require.ErrorIs(t, database.Fault(), db.ErrStorage)

		execute(t, database, free)
		require.NoError(t, <-reports)
		require.NoError(t, database.Fault())
		var left int
		require.NoError(t, database.Gorm().Raw("SELECT count(*) FROM secrets").Scan(&left).Error)
		require.Zero(t, left, "a trial write leaves nothing behind")
	})
}

func TestSQLiteFlushesTheDrivesCache(t *testing.T) {
	t.Parallel()
	on, err := db.Transact(t.Context(), dbtest.Open(t, dbtest.SQLite(t)), func(tx *db.Session) (on bool, err error) {
		err = tx.Gorm().Raw("PRAGMA fullfsync").Scan(&on).Error
		return on, err
	})
	require.NoError(t, err)
	require.True(t, on)
}

func TestAnotherApplicationsVersionTableIsNamedAndLeftAlone(t *testing.T) {
	const sameTool = "(version bigint PRIMARY KEY, dirty boolean); INSERT INTO schema_migrations VALUES "
	for name, table := range map[string]string{
		"other columns": "(version text PRIMARY KEY); INSERT INTO schema_migrations VALUES ('20240101120000')",
		"empty":         "(version bigint, inserted_at timestamp)",
		"lower":         sameTool + "(3, false); CREATE TABLE audit_entries (actor text)",
		"equal":         sameTool + fmt.Sprintf("(%d, false)", db.LatestVersion()),
		"higher":        sameTool + "(20240101120000, false)",
		"dirty":         sameTool + "(2, true)",
	} {
		t.Run(name, func(t *testing.T) {
			dbtest.EachNew(t, func(t *testing.T, config db.Config) {
				_, err := db.ForceVersion(t.Context(), config, 3)
				require.ErrorContains(t, err, "has none of Lorekeep's tables")
				require.NoError(t, db.Exec(t.Context(), config, "CREATE TABLE schema_migrations "+table))
				_, err = db.ForceVersion(t.Context(), config, 0)
				require.ErrorContains(t, err, "belongs to another application")
				_, err = db.Open(t.Context(), config)
				require.ErrorContains(t, err, "belongs to another application")
			})
		})
	}
}

func TestOtherRolesThatCanReadTheTablesAreFound(t *testing.T) {
	t.Parallel()
	config := dbtest.Postgres(t)
	database := dbtest.Open(t, config)
	var schema string
	require.NoError(t, database.Gorm().Raw("SELECT current_schema()").Scan(&schema).Error)
	role := "test_" + strings.ToLower(rand.Text())
	execute(t, database, "CREATE ROLE "+role)
	defer execute(t, database, "DROP ROLE "+role)
	defer execute(t, database, "DROP OWNED BY "+role)
	readersAfter := func(statement string) []string {
		execute(t, database, statement)
		readers, err := database.OtherReaders(t.Context())
		require.NoError(t, err)
		return readers
	}
	require.Empty(t, readersAfter("GRANT SELECT ON secrets TO "+role), "the schema is closed to it")
	require.Equal(t, []string{role}, readersAfter("GRANT USAGE ON SCHEMA "+schema+" TO "+role))
	require.Empty(t, readersAfter("REVOKE SELECT ON secrets FROM "+role))
	require.Empty(t, readersAfter("GRANT USAGE ON SCHEMA "+schema+" TO PUBLIC"))
	require.Subset(t, readersAfter("GRANT SELECT (player) ON trades TO PUBLIC"), []string{"PUBLIC", role})
}
