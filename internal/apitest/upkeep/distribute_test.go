package upkeep

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestAGameInPlayIsDistributedAndGoesOn(t *testing.T) {
	t.Parallel()
	database := dbtest.Coordinator(t)
	s := populated(t, database)
	before := readEverything(t, s)
	fails(t, on(t, database, "migrate", "distribute"), 1, "stop every server first")
	s.Stop()
	rows := dbtest.Dump(t, database)

	// PostgreSQL ends the server's sessions a moment after the server has closed them.
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		result := on(t, database, "migrate", "distribute", "--shards", "4")
		require.Contains(c, result.Stdout, "is now distributed: 4 shards on ", result.Stderr)
	}, testkit.Patience, 50*time.Millisecond)
	require.Equal(t, rows, dbtest.Dump(t, database))
	require.Zero(t, s.Scalar("SELECT pg_relation_size('players') + pg_relation_size('ledger_entries')"), "the coordinator keeps no copy")

	s.Restart()
	require.Contains(t, succeeds(t, on(t, database, "migrate", "distribute")), "was distributed already: 4 shards")
	require.Contains(t, succeeds(t, on(t, database, "migrate", "status")), "Its player state is distributed: 4 shards")
	require.Contains(t, succeeds(t, on(t, database, "migrate", "status", "--json")), `"shards": 4`)
	require.Equal(t, before, readEverything(t, s))
	requireUsable(t, s)
}

func TestABackupIsRestoredOntoACluster(t *testing.T) {
	t.Parallel()
	source, target := dbtest.SQLite(t), dbtest.Citus(t)
	s, file := populated(t, source), filepath.Join(t.TempDir(), "game.backup")
	succeeds(t, on(t, source, "backup", file))
	succeeds(t, on(t, target, "restore", file))
	moved := testkit.Start(t, target)
	require.Equal(t, readEverything(t, s), readEverything(t, moved))
	requireUsable(t, moved)
}
