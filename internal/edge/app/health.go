package app

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/internal/rules/content"
	"github.com/lorekeep/lorekeep/model"
)

// ready says why the server should be sent no requests. Anyone may read the reason.
func (a *App) ready(ctx context.Context) error {
	if a.draining.Load() {
		return errors.New("the server is stopping")
	}
	if a.Database.Ping(ctx) != nil {
		return errors.New("the database is unavailable")
	}
	return nil
}

func (a *App) watchDatabase(ctx context.Context) {
	a.Database.Watch(ctx, a.config.DatabaseTimeout, func(err error) {
		if err != nil {
			a.config.Log.Error("the database is unavailable; serving content from memory", "error", err)
		} else {
			a.config.Log.Info("the database is back")
		}
	})
}

// preload fills memory before the first request. Content that cannot be loaded fails only its own readers.
func (a *App) preload(ctx context.Context) {
	if err := errors.Join(a.Publishing.Preload(ctx), a.Library.Preload(ctx)); err != nil {
		a.config.Log.WarnContext(ctx, "could not load all current content", "error", err)
	}
}

func (a *App) measureState(metrics *telemetry.Metrics) {
	metrics.Gauge("database_up", "0 while PostgreSQL does not answer, else 1.", func() float64 {
		if a.Database.Reachable() {
			return 1
		}
		return 0
	})
	metrics.Gauge("database_connections_in_use", "Connections that are running a query or a transaction.",
		func() float64 { return float64(a.Database.Stats().InUse) })
	metrics.Total("database_wait_seconds_total", "Time spent waiting for a free connection.",
		func() float64 { return a.Database.Stats().WaitDuration.Seconds() })
	metrics.Gauge("release_sequence", "The newest release that this server serves. A server that lags shows a lower one.", func() float64 {
		var newest int64
		for _, release := range a.Publishing.Channels(context.Background()).All() {
			newest = max(newest, release.Sequence)
		}
		return float64(newest)
	})
}

// countTrades returns a recorder of trades.
func countTrades(metrics *telemetry.Metrics) func(context.Context, *db.Session, *content.Snapshot, []*model.Trade) error {
	count := metrics.Counter("trades_total", "Trades that this server has completed.", "side")
	return func(_ context.Context, tx *db.Session, _ *content.Snapshot, trades []*model.Trade) error {
		tx.AfterCommit(func() {
			for _, trade := range trades {
				if trade.ReversedAt == nil {
					count(string(trade.Side))
				}
			}
		})
		return nil
	}
}
