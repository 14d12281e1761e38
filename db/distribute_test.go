package db_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/archive"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/model"
)

func TestEveryTableWithAPlayerIsDistributedOrKnownToStayWhole(t *testing.T) {
	t.Parallel()
	whole := []string{"audit_entries", "flow_changes", "webhook_deliveries"}
	require.ElementsMatch(t, db.ErasedTables(), slices.Concat(db.DistributedTables, whole), "add a table of player state to distributedTables")
}

func TestDistributeRefusesWhatIsNoCluster(t *testing.T) {
	t.Parallel()
	refused := func(config db.Config, shards int, message string) {
		_, _, err := db.Distribute(t.Context(), config, shards)
		require.ErrorContains(t, err, message)
		require.Equal(t, model.BadUserInput, model.CodeOf(err))
	}
	refused(dbtest.SQLite(t), db.DefaultShards, "SQLite cannot be distributed")
	config := dbtest.Postgres(t)
	refused(config, 1, "--shards must be from 2 to 1024")
	refused(config, 1025, "--shards must be from 2 to 1024")
	refused(config, db.DefaultShards, "does not have Citus")
	requireVersion(t, config, 0)
}

func TestDistributeRefusesCopiesOfShards(t *testing.T) {
	t.Parallel()
	config := dbtest.Coordinator(t)
	config.URL += "&citus.shard_replication_factor=2"
	_, _, err := db.Distribute(t.Context(), config, dbtest.Shards)
	require.ErrorContains(t, err, "set citus.shard_replication_factor = 1")
	requireVersion(t, config, 0)
}

func TestAFailedDistributionLeavesTheDatabaseAsItWas(t *testing.T) {
	t.Parallel()
	config := dbtest.Coordinator(t)
	require.NoError(t, db.MigrateTo(t.Context(), config, db.LatestVersion()))
	require.NoError(t, db.Exec(t.Context(), config, "CREATE UNIQUE INDEX theirs ON sheets (name)"))
	_, _, err := db.Distribute(t.Context(), config, dbtest.Shards)
	require.ErrorContains(t, err, "was left as it was: distribute sheets")
	requireVersion(t, config, db.LatestVersion())

	require.NoError(t, db.Exec(t.Context(), config, "DROP INDEX theirs"))
	_, now, err := db.Distribute(t.Context(), config, dbtest.Shards)
	require.NoError(t, err)
	require.Equal(t, dbtest.Shards, now.Shards)
}

func TestABackupHasAllOfATransactionOrNone(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		const playersEach = 5
		database, world := dbtest.Open(t, config), model.World{Setting: "s", Channel: "live"}
		// On a cluster, the secret is on the coordinator and the players are on the workers.
		addSome := func(tx *db.Session) error {
			var keys []string
			for range playersEach {
				keys = append(keys, rand.Text())
			}
			tx.Players().Lock(world, keys...)
			return tx.Keys().SetSecret(rand.Text(), []byte{1})
		}
		write(t, database, addSome)
		writing, stop := context.WithCancel(t.Context())
		var writers errgroup.Group
		for range 3 {
			writers.Go(func() (err error) {
				for i := 0; i < 200 && err == nil && writing.Err() == nil; i++ {
					err = database.Write(t.Context(), addSome)
				}
				return err
			})
		}
		defer func() {
			stop()
			require.NoError(t, writers.Wait())
		}()
		for range 3 {
			rows := dbtest.Dump(t, config)
			require.Len(t, rows["players"], playersEach*len(rows["secrets"]))
		}
	})
}

// This test is not parallel, because a prepared transaction holds up every schema of the cluster.
func TestAnUnfinishedCommitIsAwaited(t *testing.T) {
	config := dbtest.Citus(t)
	database := dbtest.Open(t, config)
	onWorkers := func(command string) {
		var succeeded bool
		query := "SELECT bool_and(success) FROM run_command_on_workers(?)"
		require.NoError(t, database.Gorm().Raw(query, command).Scan(&succeeded).Error)
		require.True(t, succeeded, command)
	}
	name := "citus_test_" + rand.Text()
	onWorkers(fmt.Sprintf("BEGIN; PREPARE TRANSACTION '%s'", name))
	finish := sync.OnceFunc(func() { onWorkers(fmt.Sprintf("COMMIT PREPARED '%s'", name)) })
	defer finish()

	for _, wait := range []func(context.Context) error{
		func(ctx context.Context) error { return database.Read(ctx, (*db.Session).AwaitCommits) },
		func(ctx context.Context) error {
			_, err := db.Backup(ctx, config, io.Discard, archive.Header{})
			return err
		},
	} {
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		require.Error(t, wait(impatient))
		require.Error(t, impatient.Err(), "it waits until it is given up")
		cancel()
	}
	finish()
	require.NoError(t, database.Read(t.Context(), (*db.Session).AwaitCommits))
	dbtest.Backup(t, config)
}

func TestTradesOnAClusterAreFollowedOnlyAsFarAsTheFirstThatIsNotVisible(t *testing.T) {
	t.Parallel()
	database, world := dbtest.Open(t, dbtest.Citus(t)), model.World{Setting: "s", Channel: "live"}
	store := func(player string, number int64) {
		require.NoError(t, database.InsertTrade(&model.Trade{World: world, Key: fmt.Sprint(number), Shop: "store", Number: number,
			Player: player, Quantity: 1}))
	}
	after := func(number int64) (numbers []int64) {
		trades, err := db.Query(t.Context(), database, func(s *db.Session) ([]*model.Trade, error) {
			return s.Trades().After(world, "store", number, 10)
		})
		require.NoError(t, err)
		for _, trade := range trades {
			numbers = append(numbers, trade.Number)
		}
		return numbers
	}
	store("ada", 1)
	store("bob", 3)
	require.Equal(t, []int64{1}, after(0))
	require.Empty(t, after(1))

	store("cy", 2)
	require.Equal(t, []int64{2, 3}, after(1))

	// While a player is erased, their trade can be seen on both its old shard and its new one.
	store("erased", 2)
	require.Equal(t, []int64{1, 2, 3}, after(0))
}
