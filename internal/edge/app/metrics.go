package app

import (
	"context"
	"math"
	"time"

	"github.com/lorekeep/lorekeep/db"

	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/model"
)

// countTimeout is well within the ten seconds that Prometheus gives a scrape.
const countTimeout = 3 * time.Second

func (a *App) measureState(metrics *telemetry.Metrics) {
	metrics.Gauge("database_up", "0 while the database does not answer, is read-only or has a full disk, else 1.", func() float64 {
		if a.Database.Fault() == nil {
			return 1
		}
		return 0
	})
	metrics.Gauge("database_connections_in_use", "Connections that are running a query or a transaction.",
		func() float64 { return float64(a.Database.Stats().InUse) })
	metrics.Total("database_wait_seconds_total", "Time spent waiting for a free connection.",
		func() float64 { return a.Database.Stats().WaitDuration.Seconds() })
	metrics.Gauge("webhook_deliveries_waiting", "Deliveries that have yet to arrive, on all servers.",
		a.stored(func(s *db.Session) (int, error) { return s.Deliveries().CountWaiting() }))
	metrics.Gauge("trades_pending", "Trades that await the game's answer about its currency, on all servers.",
		a.stored(func(s *db.Session) (int, error) { return s.PendingTrades().CountAll() }))
	metrics.Gauge("release_sequence", "The newest release that this server serves. A server that lags shows a lower one.", func() float64 {
		var newest int64
		for _, release := range a.Publishing.Channels(context.Background()).All() {
			newest = max(newest, release.Sequence)
		}
		return float64(newest)
	})
}

// stored reads a figure from the database. It is not a number while that is slow or down.
func (a *App) stored(count func(*db.Session) (int, error)) func() float64 {
	return func() float64 {
		ctx, cancel := context.WithTimeout(a.workers, countTimeout)
		defer cancel()
		n, err := db.Query(ctx, a.Database, count)
		if err != nil {
			return math.NaN()
		}
		return float64(n)
	}
}

// countTrades returns a recorder of trades.
func countTrades(metrics *telemetry.Metrics) func(context.Context, *db.Session, *content.Snapshot, []*model.Trade) error {
	count := metrics.Counter("trades_total", "Trades that this server has completed.", "side", string(model.Buy), string(model.Sell))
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
