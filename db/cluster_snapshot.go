package db

import (
	"context"
	"fmt"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// gateTimeout is how long readCluster waits for the writes in progress. New writes wait meanwhile.
const gateTimeout = 5 * time.Second

// readCluster is readRaw for a distributed database, in which each node takes a snapshot of its own. It holds back all writes
// while the nodes take theirs, so that they all show the same transactions. Writes go on while work runs.
func readCluster[T any](ctx context.Context, c *connection, work func(rawTx) (T, error)) (result T, err error) {
	openGate, err := c.holdWrites(ctx)
	if err != nil {
		return result, model.Errorf(model.Unavailable,
			"cannot read %s as of one instant; that needs the coordinator itself, every worker, and a pause in writes: %v", c.location, err)
	}
	defer openGate()
	var before string
	result, err = readRaw(ctx, c, func(tx rawTx) (none T, err error) {
		// The query finds nothing, but it reaches every shard.
		if _, err := tx.ExecContext(ctx, clusterSettings+"; SELECT count(*) FROM players WHERE setting = ''"); err != nil {
			return none, err
		}
		openGate()
		if before, err = tx.placements(ctx); err != nil {
			return none, err
		}
		return work(tx)
	})
	if err != nil {
		return result, err
	}
	// A shard that has moved is not in the snapshot of its new worker.
	after, err := readRaw(ctx, c, func(tx rawTx) (string, error) { return tx.placements(ctx) })
	if err == nil && after != before {
		err = model.Errorf(model.Unavailable, "shards of %s moved while it was read; try again once the cluster is rebalanced", c.location)
	}
	return result, err
}

// holdWrites returns once no write is in progress on any node. None begins until release is called.
func (c *connection) holdWrites(ctx context.Context) (release func(), err error) {
	// A commit that a failure has interrupted can take seconds, so it is awaited first, while writes still go on.
	if err := awaitCommits(ctx, c.pool); err != nil {
		return nil, err
	}
	tx, err := c.pool.BeginTx(ctx, c.writeOptions())
	if err != nil {
		return nil, err
	}
	release = func() { _ = tx.Rollback() }
	_, err = tx.ExecContext(ctx, fmt.Sprintf("SET LOCAL lock_timeout = %d; %s", gateTimeout.Milliseconds(), closeWriteGate))
	if err == nil {
		err = awaitCommits(ctx, tx)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// placements describes where the shards are. Moving a shard gives it a new placement.
func (tx rawTx) placements(ctx context.Context) (list string, err error) {
	err = tx.QueryRowContext(ctx, "SELECT string_agg(placementid || '@' || groupid, ' ' ORDER BY placementid) "+ofPlayerShards).Scan(&list)
	return list, err
}
