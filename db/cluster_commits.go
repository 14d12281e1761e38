package db

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
)

// A transaction on a Citus cluster commits in two phases. Each worker prepares its part, then the coordinator commits, which
// decides the outcome, and then each worker commits. A worker that fails before the last step keeps its part prepared, with
// its locks, until Citus recovers it. So a committed row can be invisible for a while, but only to a reader who takes no lock on it.

const (
	// longestRecoveryInterval is the most that citus.recover_2pc_interval may be.
	longestRecoveryInterval = 5 * time.Second
	commitsTimeout          = 2 * longestRecoveryInterval
	commitsPause            = 20 * time.Millisecond
)

// clusterSettings begins every transaction on a cluster. It gives the transaction one connection to each worker, so that a
// player's lock and their rows commit together, and a snapshot covers the whole worker. Without deadlock prevention, statements
// that write to several shards do not wait for each other: the order of our own locks does that work.
// Warnings must be sent, for requireFinishedCommit.
const clusterSettings = `SELECT set_config('citus.multi_shard_modify_mode', 'sequential', true),
	set_config('citus.max_adaptive_executor_pool_size', '1', true), set_config('citus.enable_deadlock_prevention', 'off', true),
	set_config('citus.select_opens_transaction_block', 'on', true), set_config('client_min_messages', 'warning', true)`

// The write gate is an empty table that Citus manages on the coordinator. Every write begins by deleting from it, for two reasons.
// Citus does not notice writes to ordinary tables, so it would commit a purchase on one worker apart from the stock on the
// coordinator. This statement makes it use two phases. And whoever locks the table holds back all writes.
const (
	createWriteGate = "CREATE TABLE write_gate (unused boolean); SELECT citus_add_local_table_to_metadata('write_gate')"
	enterWriteGate  = "DELETE FROM write_gate"
	closeWriteGate  = "LOCK TABLE write_gate IN SHARE MODE"
)

// AwaitCommits returns once every transaction that had committed before the call is wholly visible. Only a distributed
// database has to wait. Call it before relying on player state that no player's lock protects.
func (s *Session) AwaitCommits() error {
	if s.can.instantCommits {
		return nil
	}
	return awaitCommits(s.gorm.Statement.Context, s.gorm.Statement.ConnPool)
}

func awaitCommits(ctx context.Context, conn gorm.ConnPool) error {
	waiting, err := preparedTransactions(ctx, conn)
	for deadline := time.Now().Add(commitsTimeout); err == nil && len(waiting) > 0; {
		if time.Now().After(deadline) {
			return fmt.Errorf("%w: the transaction %s is still prepared", errWorker, waiting[0])
		}
		time.Sleep(commitsPause)
		var prepared []string
		prepared, err = preparedTransactions(ctx, conn)
		waiting = slices.DeleteFunc(waiting, func(name string) bool { return !slices.Contains(prepared, name) })
	}
	return err
}

// preparedTransactions names the parts of transactions that the workers have prepared, and not yet committed or rolled back.
func preparedTransactions(ctx context.Context, conn gorm.ConnPool) ([]string, error) {
	var names, failures string
	err := conn.QueryRowContext(ctx, `SELECT coalesce(string_agg(result, ' ') FILTER (WHERE success), ''),
			coalesce(string_agg(nodename || ':' || nodeport || ': ' || result, '; ') FILTER (WHERE NOT success), '')
		FROM run_command_on_workers($$SELECT coalesce(string_agg(gid, ' '), '') FROM pg_prepared_xacts
			WHERE database = current_database() AND gid LIKE 'citus%'$$)`).Scan(&names, &failures)
	if failures != "" {
		return nil, fmt.Errorf("%w: %s", errWorker, failures)
	}
	return strings.Fields(names), err
}
