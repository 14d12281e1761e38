package db

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

const (
	// DefaultShards is how many parts Distribute divides the players into, unless it is told otherwise.
	DefaultShards = 32
	maxShards     = 1024
)

// distributedTables hold player state, and each comes after those that it refers to. All the rows of one player are
// on one worker. Every other table stays whole on the coordinator.
var distributedTables = []string{
	"players", "receipts", "holdings", "player_counters", "trades", "ledger_entries", "transaction_parts", "open_menus",
	"pending_trades", "save_counters", "runs", "market_days", "sheets", "sheet_checkpoints",
}

func isPlayerState(table string) bool { return slices.Contains(distributedTables, table) }

// shardKeys changes the constraints that a shard could not check alone. The ids of trades are random in part, and their numbers
// come from the coordinator, so both stay unique. ProtectRevision does the work of the foreign key.
const shardKeys = `
	ALTER TABLE trades DROP CONSTRAINT trades_pkey, ADD PRIMARY KEY (setting, channel, id, player);
	DROP INDEX trades_by_number;
	CREATE UNIQUE INDEX trades_by_number ON trades (setting, channel, shop, number, player);
	ALTER TABLE pending_trades DROP CONSTRAINT pending_trades_setting_channel_id_key, ADD UNIQUE (setting, channel, id, player);
	ALTER TABLE runs DROP CONSTRAINT runs_setting_revision_fkey`

// Distribution is how player state is spread over a Citus cluster. It is zero for a database that is not distributed.
type Distribution struct {
	Shards int `json:"shards,omitempty"`
	// Workers counts the nodes that hold shards.
	Workers int `json:"workers,omitempty"`
}

func (d Distribution) String() string {
	if d.Workers == 1 {
		return fmt.Sprintf("%d shards on one worker", d.Shards)
	}
	return fmt.Sprintf("%d shards on %d workers", d.Shards, d.Workers)
}

// Distribute migrates a database and spreads its player state over a Citus cluster, all or nothing. It returns where
// the database stood, and how it is spread now. A database that is distributed already keeps its shards.
func Distribute(ctx context.Context, config Config, shards int) (before Schema, now Distribution, err error) {
	if config.URL == "" {
		return before, now, model.Errorf(model.BadUserInput,
			"SQLite cannot be distributed; `lorekeep restore` a backup on the coordinator of a Citus cluster, and give its --database-url")
	}
	if shards < 2 || shards > maxShards {
		return before, now, model.Errorf(model.BadUserInput, "--shards must be from 2 to %d", maxShards)
	}
	before, err = withConnection(ctx, config, toOwn, func(c *connection) (Schema, error) {
		return c.alter(ctx, func(tx rawTx, before Schema) (err error) {
			if err := before.Check(); err != nil {
				return err
			}
			if err := tx.checkCluster(ctx); err != nil {
				return err
			}
			if err := tx.distribute(ctx, before, shards); err != nil {
				return err
			}
			now, err = tx.distribution(ctx)
			return err
		})
	})
	return before, now, err
}

func (tx rawTx) distribute(ctx context.Context, before Schema, shards int) error {
	if before.Shards > 0 {
		return tx.migrateUp(ctx, before)
	}
	var alone bool
	if err := tx.QueryRowContext(ctx, "SELECT pg_try_advisory_xact_lock("+servingLock+")").Scan(&alone); err != nil {
		return err
	} else if !alone {
		return model.Errorf(model.Unavailable, "a server is running on %s; stop every server first, and start them again afterwards", tx.location)
	}
	if _, err := tx.ExecContext(ctx, clusterSettings); err != nil {
		return err
	}
	if err := tx.migrateUp(ctx, before); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, shardKeys+"; "+createWriteGate)
	if err == nil {
		_, err = tx.ExecContext(ctx, "SELECT create_distributed_table('players', 'player', colocate_with => 'none', shard_count => $1)", shards)
	}
	if err == nil {
		err = tx.distributeTables(ctx)
	}
	if err != nil {
		return fmt.Errorf("%s was left as it was: %w", tx.location, err)
	}
	return nil
}

// distributeTables spreads the tables of player state that are still whole, in the same way as players.
func (tx rawTx) distributeTables(ctx context.Context) error {
	for _, table := range distributedTables {
		_, err := tx.ExecContext(ctx, `SELECT create_distributed_table($1::text::regclass, 'player', colocate_with => 'players')
			WHERE NOT EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = $1::text::regclass)`, table)
		if err != nil {
			return fmt.Errorf("distribute %s: %w", table, err)
		}
	}
	// Citus leaves the rows that it has copied on the coordinator too, where an erasure would not reach them.
	_, err := tx.ExecContext(ctx, `SELECT truncate_local_data_after_distributing_table(name::regclass)
		FROM unnest($1::text[]) AS name WHERE pg_relation_size(name::regclass) > 0`, distributedTables)
	return err
}

func (tx rawTx) hasCitus(ctx context.Context) (found bool, err error) {
	if tx.dialect == postgresDialect {
		err = tx.QueryRowContext(ctx, "SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')").Scan(&found)
	}
	return found, err
}

// ofPlayerShards finds where each shard of the table players is.
const ofPlayerShards = `FROM pg_dist_shard JOIN pg_dist_placement USING (shardid)
	WHERE logicalrelid = to_regclass(quote_ident(current_schema()) || '.players')`

func (tx rawTx) distribution(ctx context.Context) (d Distribution, err error) {
	if found, err := tx.hasCitus(ctx); !found {
		return d, err
	}
	err = tx.QueryRowContext(ctx, "SELECT count(DISTINCT shardid), count(DISTINCT groupid) "+ofPlayerShards).Scan(&d.Shards, &d.Workers)
	return d, err
}

// checkCluster refuses a cluster on which the promises could not be kept.
func (tx rawTx) checkCluster(ctx context.Context) error {
	refuse := func(fault string) error { return model.Errorf(model.BadUserInput, "%s %s", tx.location, fault) }
	if found, err := tx.hasCitus(ctx); err != nil {
		return err
	} else if !found {
		return refuse("does not have Citus; install it on every node, and run CREATE EXTENSION citus in this database on each")
	}
	var isCoordinator, knowsItself bool
	var workers, copies, recoveryMillis int
	err := tx.QueryRowContext(ctx, `SELECT (SELECT groupid = 0 FROM pg_dist_local_group), EXISTS (SELECT FROM pg_dist_node WHERE groupid = 0),
		(SELECT count(*) FROM pg_dist_node WHERE groupid <> 0 AND isactive AND shouldhaveshards AND noderole = 'primary'),
		current_setting('citus.shard_replication_factor')::int,
		(SELECT setting::int FROM pg_settings WHERE name = 'citus.recover_2pc_interval')`).
		Scan(&isCoordinator, &knowsItself, &workers, &copies, &recoveryMillis)
	switch recovery := time.Duration(recoveryMillis) * time.Millisecond; {
	case err != nil:
		return err
	case !isCoordinator:
		return refuse("is a worker; give --database-url the cluster's coordinator")
	case workers == 0:
		return refuse("has no workers; add each with SELECT citus_add_node('host', port)")
	case !knowsItself:
		return refuse("is not listed in its own cluster; run SELECT citus_set_coordinator_host('host', port)")
	case copies != 1:
		return refuse("would keep several copies of each shard; set citus.shard_replication_factor = 1, and give each worker a standby")
	case recovery <= 0 || recovery > longestRecoveryInterval:
		return refuse(fmt.Sprintf("would take too long to finish a commit that a worker's failure interrupts; "+
			"set citus.recover_2pc_interval to %s or less, and reload its configuration", longestRecoveryInterval))
	}
	return nil
}
