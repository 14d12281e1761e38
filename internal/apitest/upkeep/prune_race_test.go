package upkeep

import (
	"database/sql"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// obstacle is a transaction whose lock stops requests at a chosen statement.
type obstacle struct {
	t       *testing.T
	pool    *sql.DB
	tx      *sql.Tx
	backend int
	stopped sync.WaitGroup
	count   int
}

func obstruct(t *testing.T, url, statement string) *obstacle {
	pool, err := sql.Open("pgx", url)
	require.NoError(t, err)
	t.Cleanup(func() { pool.Close() })
	o := &obstacle{t: t, pool: pool}
	o.tx, err = pool.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	require.NoError(t, o.tx.QueryRowContext(t.Context(), "SELECT pg_backend_pid()").Scan(&o.backend))
	_, err = o.tx.ExecContext(t.Context(), statement)
	require.NoError(t, err)
	return o
}

// stop starts a request, and returns once it waits for the obstacle, or for a request that does.
func (o *obstacle) stop(request func()) {
	o.stopped.Go(request)
	o.count++
	require.Eventually(o.t, func() bool {
		var waiting int
		err := o.pool.QueryRowContext(o.t.Context(), `WITH first AS (SELECT pid FROM pg_stat_activity WHERE $1 = ANY(pg_blocking_pids(pid)))
			SELECT count(*) FROM pg_stat_activity WHERE pg_blocking_pids(pid) && array_append(ARRAY(SELECT pid FROM first), $1)`, o.backend).
			Scan(&waiting)
		return err == nil && waiting == o.count
	}, testkit.Patience, 5*time.Millisecond)
}

func (o *obstacle) lift() {
	require.NoError(o.t, o.tx.Rollback())
	o.stopped.Wait()
}

func TestARunAndPruningMeetOnOneRevision(t *testing.T) {
	t.Parallel()
	database := dbtest.Postgres(t)
	s := testkit.Start(t, database)
	lost := s.Publish(game(1))
	s.Publish(game(2))
	pruneAll := func() []string {
		s.Clock.Advance(time.Second)
		return prune(t, s, "--older-than-days", "0", "--keep-rollbacks", "0").Texts("/revisions", "/hash")
	}
	run := change(s, "runStart", "run { id }", as("bob", "first", testkit.Vars{})).Text("/run/id")

	var started, adopted testkit.JSON
	players := obstruct(t, database.URL, "SELECT FROM players FOR UPDATE")
	players.stop(func() { started = try(s, "runStart", as("bob", "late", testkit.Vars{"revision": lost})) })
	players.stop(func() {
		adopted = try(s, "runAdoptRevision", testkit.Vars{"run": run, "revision": lost, "expectedEditVersion": 1, "idempotencyKey": "later"})
	})
	require.Equal(t, []string{lost}, pruneAll())
	players.lift()
	for _, refused := range []testkit.JSON{started, adopted} {
		require.Equal(t, "NOT_FOUND", refused.Refusal())
		require.Contains(t, refused.Text("/userErrors/0/message"), "has just been pruned")
	}

	won := s.Publish(game(3))
	s.Publish(game(4))
	var pruned []string
	receipts := obstruct(t, database.URL, "LOCK TABLE receipts IN SHARE MODE")
	receipts.stop(func() { started = try(s, "runStart", as("bob", "early", testkit.Vars{"revision": won})) })
	receipts.stop(func() { pruned = pruneAll() })
	receipts.lift()
	started.Is("/userErrors", "[]")
	require.Empty(t, pruned)
}
