// Package history answers what has happened in a world's economy: its trades,
// their totals, the flows of money, the ledger, and whether the holdings still follow from it.
package history

import (
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Service reads history.
type Service struct{ database *db.DB }

// New returns the service.
func New(database *db.DB) *Service { return &Service{database} }

// Tally keeps the daily totals. It must take part in every transaction that stores or reverses trades.
func Tally(_ context.Context, tx *db.Session, _ *content.Snapshot, trades []*model.Trade) error {
	tx.History().Tally(trades)
	return nil
}

// Trades is the part of a world's trades that one caller asked for and may read.
type Trades struct {
	database *db.DB
	world    model.World
	filter   model.TradeFilter
}

// Trades opens a world's trades. A player's token finds only its own.
func (s *Service) Trades(ctx context.Context, world model.World, filter model.TradeFilter) (Trades, error) {
	caller := access.From(ctx)
	if caller.Player == nil && filter.Player == nil {
		return Trades{s.database, world, filter}, caller.CheckWorld(world)
	}
	player, err := caller.Subject(world, filter.Player)
	filter.Player = &player.Key
	return Trades{s.database, world, filter}, err
}

// List returns the trades with keys below before, newest first.
func (t Trades) List(ctx context.Context, before string, limit int) ([]*model.Trade, error) {
	return db.Query(ctx, t.database, func(tx *db.Session) ([]*model.Trade, error) {
		return tx.History().Trades(t.world, t.filter, before, limit)
	})
}

// Count counts the trades.
func (t Trades) Count(ctx context.Context) (int, error) {
	return db.Query(ctx, t.database, func(tx *db.Session) (int, error) { return tx.History().CountTrades(t.world, t.filter) })
}

// Totals returns the totals per item and day past a key, the newest day first.
func (t Trades) Totals(ctx context.Context, past model.TradeTotalKey, limit int) ([]*model.TradeTotal, error) {
	return db.Query(ctx, t.database, func(tx *db.Session) ([]*model.TradeTotal, error) {
		return tx.History().Totals(t.world, t.filter, past, limit)
	})
}

// CountTotals counts what Totals pages through.
func (t Trades) CountTotals(ctx context.Context) (int, error) {
	return db.Query(ctx, t.database, func(tx *db.Session) (int, error) { return tx.History().CountTotals(t.world, t.filter) })
}

// LedgerFilter narrows a player's ledger.
type LedgerFilter = db.LedgerFilter

// Ledger is the part of a player's ledger that a caller asked for.
type Ledger struct {
	database *db.DB
	player   model.Player
	filter   LedgerFilter
}

// Ledger opens the ledger of a player whom the caller sees.
func (s *Service) Ledger(player model.Player, filter LedgerFilter) Ledger {
	return Ledger{s.database, player, filter}
}

// List returns the entries with keys below before, newest first.
func (l Ledger) List(ctx context.Context, before string, limit int) ([]*model.LedgerEntry, error) {
	return db.Query(ctx, l.database, func(tx *db.Session) ([]*model.LedgerEntry, error) {
		return tx.History().Ledger(l.player, l.filter, before, limit)
	})
}

// Count counts the entries.
func (l Ledger) Count(ctx context.Context) (int, error) {
	return db.Query(ctx, l.database, func(tx *db.Session) (int, error) { return tx.History().CountLedger(l.player, l.filter) })
}

// EntriesOfTrade returns the ledger entries of a trade that the caller sees, and of its reversal, oldest first.
func (s *Service) EntriesOfTrade(ctx context.Context, trade *model.Trade) ([]*model.LedgerEntry, error) {
	return db.Query(ctx, s.database, func(tx *db.Session) ([]*model.LedgerEntry, error) { return tx.History().EntriesOfTrade(trade) })
}

// EntriesOfTransaction is EntriesOfTrade for a transaction.
func (s *Service) EntriesOfTransaction(ctx context.Context, t *model.Transaction) ([]*model.LedgerEntry, error) {
	return db.Query(ctx, s.database, func(tx *db.Session) ([]*model.LedgerEntry, error) { return tx.History().EntriesOfTransaction(t) })
}
