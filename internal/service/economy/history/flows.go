package history

import (
	"context"
	"log/slog"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// Changes are folded foldSize at a time, once that many wait. That bounds how many a reader
	// of the flows has to add up, and does not delay what the reader sees.
	foldSize     = 1000
	foldInterval = 15 * time.Second
	// foldPause lets trades on SQLite have their turn.
	foldPause = 10 * time.Millisecond
)

// Run folds the recent changes of wallets into the sums of their days, until ctx ends.
func (s *Service) Run(ctx context.Context, log *slog.Logger) {
	for wait := foldInterval; events.Sleep(ctx, wait); {
		folded, err := s.FoldFlows(ctx, foldSize)
		if err != nil && ctx.Err() == nil {
			log.WarnContext(ctx, "could not add up the flows of money", "error", err)
		}
		wait = foldInterval
		if folded {
			wait = foldPause
		}
	}
}

// FoldFlows folds so many changes, and reports false if fewer were waiting.
func (s *Service) FoldFlows(ctx context.Context, changes int) (bool, error) {
	enough, err := db.Query(ctx, s.database, func(tx *db.Session) (bool, error) { return tx.Flows().HasChanges(changes) })
	if !enough || err != nil {
		return false, err
	}
	folded, err := db.Transact(ctx, s.database, func(tx *db.Session) (int, error) { return tx.Flows().Fold(changes) })
	return folded == changes, err
}

// Flows is the days of one currency that a caller asked for.
type Flows struct {
	database *db.DB
	days     db.FlowDays
}

// Flows opens the flows of a currency, for every day that a time touches. From is included and until is not, and either may be nil.
func (s *Service) Flows(ctx context.Context, world model.World, currency string, from, until *time.Time) (Flows, error) {
	return Flows{s.database, db.NewFlowDays(world, currency, from, until)}, access.From(ctx).CheckWorld(world)
}

// List returns the days before a day on which money moved, newest first. An empty before starts at the newest.
func (f Flows) List(ctx context.Context, before string, limit int) (days []*model.DayFlow, err error) {
	if before != "" && (f.days.Before == "" || before < f.days.Before) {
		f.days.Before = before
	}
	err = f.database.ReadConsistent(ctx, func(tx *db.Session) (err error) {
		days, err = tx.Flows().Days(f.days, limit)
		return err
	})
	return days, err
}

// Count counts the days.
func (f Flows) Count(ctx context.Context) (int, error) {
	return db.Query(ctx, f.database, func(tx *db.Session) (int, error) { return tx.Flows().CountDays(f.days) })
}

// Currencies lists, in order, the keys of the wallets in which money has ever moved.
func (s *Service) Currencies(ctx context.Context, world model.World) ([]string, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(tx *db.Session) ([]string, error) { return tx.Flows().Currencies(world) })
}

// LargestWallets returns the wallets of a currency that hold the most, the largest first.
func (s *Service) LargestWallets(ctx context.Context, world model.World, currency string, limit int) ([]model.Holding, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(tx *db.Session) ([]model.Holding, error) { return tx.Holdings().Largest(world, currency, limit) })
}
