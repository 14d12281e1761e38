// Package expiry deletes what is kept only for a time. It takes a few rows per
// transaction, so that trades on SQLite get their turn.
package expiry

import (
	"context"
	"log/slog"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// firstWait is short, so that a server that is often restarted still sweeps.
	firstWait, interval = time.Minute, time.Hour

	batchSize, batchPause = 1000, 10 * time.Millisecond
)

// Rule says how long one kind of row is kept, at least.
type Rule struct {
	// What names the rows in the log.
	What string
	Age  time.Duration
	// Delete removes up to limit rows older than an instant, and counts them.
	Delete func(tx *db.Session, before time.Time, limit int) (int, error)
}

// Sweep deletes all that is past its age.
func (r Rule) Sweep(ctx context.Context, database *db.DB, now time.Time) error {
	for {
		deleted, err := db.Transact(ctx, database, func(tx *db.Session) (int, error) { return r.Delete(tx, now.Add(-r.Age), batchSize) })
		if deleted < batchSize || !events.Sleep(ctx, batchPause) {
			return err
		}
	}
}

// Run sweeps hourly until ctx ends.
func Run(ctx context.Context, database *db.DB, now model.Clock, log *slog.Logger, rules ...Rule) {
	for wait := firstWait; events.Sleep(ctx, wait); wait = interval {
		for _, rule := range rules {
			if err := rule.Sweep(ctx, database, now()); err != nil && ctx.Err() == nil {
				log.WarnContext(ctx, "could not expire "+rule.What, "error", err)
			}
		}
	}
}
