package db

import (
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

const oneDay = 24 * time.Hour

// HistoryStore reads the trades and the ledger, and keeps the trades' daily sums.
type HistoryStore struct{ *Session }

// History returns the store of history.
func (s *Session) History() HistoryStore { return HistoryStore{s} }

// Trades returns the matching trades with keys below before, newest first.
func (s HistoryStore) Trades(world model.World, filter model.TradeFilter, before string, limit int) ([]*model.Trade, error) {
	// One upper bound, since SQLite seeks by only one and might pick the looser.
	if filter.Until != nil && (before == "" || model.FirstTimeKey(*filter.Until) < before) {
		before = model.FirstTimeKey(*filter.Until)
	}
	filter.Until = nil
	return findAll(newestKeysFirst(s.trades(world, filter), before, limit), (*tradeRecord).trade)
}

// CountTrades counts what Trades pages through. Whole days come from their
// sums, so it reads only the trades of two part days, or of one player.
func (s HistoryStore) CountTrades(world model.World, filter model.TradeFilter) (int, error) {
	whole := filter
	var parts []model.TradeFilter
	if filter.From != nil {
		whole.From = new(nextMidnight(*filter.From))
		parts = append(parts, between(filter, filter.From, whole.From))
	}
	if filter.Until != nil {
		whole.Until = new(filter.Until.Truncate(oneDay))
		parts = append(parts, between(filter, whole.Until, filter.Until))
	}
	if filter.Player != nil || len(parts) == 2 && whole.From.After(*whole.Until) {
		return count(s.trades(world, filter))
	}
	var total int
	if err := s.days(world, whole).Select("coalesce(sum(trades), 0)").Scan(&total).Error; err != nil {
		return 0, err
	}
	for _, part := range parts {
		more, err := count(s.trades(world, part))
		if err != nil {
			return 0, err
		}
		total += more
	}
	return total, nil
}

func between(filter model.TradeFilter, from, until *time.Time) model.TradeFilter {
	filter.From, filter.Until = from, until
	return filter
}

// nextMidnight returns the first start of a day in UTC that is not before an instant.
func nextMidnight(at time.Time) time.Time { return at.Add(oneDay - 1).Truncate(oneDay) }

func (s HistoryStore) trades(world model.World, filter model.TradeFilter) *gorm.DB {
	return during(s.matching(inWorld(s.gorm.Model(&tradeRecord{}), world), filter), filter)
}

// during keeps the rows whose ids are of a filter's time.
func during(query *gorm.DB, filter model.TradeFilter) *gorm.DB {
	if filter.From != nil {
		query = query.Where("id >= ?", model.FirstTimeKey(*filter.From))
	}
	if filter.Until != nil {
		query = query.Where("id < ?", model.FirstTimeKey(*filter.Until))
	}
	return query
}

// matching applies a filter's keys, the likely narrowest first. SQLite has no
// statistics to choose an index by, and a "+" keeps it from those of the others.
func (s HistoryStore) matching(query *gorm.DB, filter model.TradeFilter) *gorm.DB {
	columns, prefix := []string{"player", "shop_item", "revision", "shop"}, ""
	for i, value := range []*string{filter.Player, filter.Item, filter.Revision, filter.Shop} {
		query = whereSet(query, prefix+columns[i]+" = ?", value)
		if value != nil && !s.can.statistics {
			prefix = "+"
		}
	}
	return query
}

func whereSet[T any](query *gorm.DB, condition string, value *T) *gorm.DB {
	if value == nil {
		return query
	}
	return query.Where(condition, *value)
}

func newestKeysFirst(query *gorm.DB, before string, limit int) *gorm.DB {
	if before != "" {
		query = query.Where("id < ?", before)
	}
	return query.Order("id DESC").Limit(limit)
}

// LedgerFilter narrows a player's ledger. A nil field narrows nothing, except that facts and bags are left out unless Kind asks for them.
type LedgerFilter struct {
	Kind                      *model.AssetKind
	Asset, Trade, Transaction *string
}

// Ledger returns a player's matching entries with keys below before, newest first.
func (s HistoryStore) Ledger(player model.Player, filter LedgerFilter, before string, limit int) ([]*model.LedgerEntry, error) {
	return findAll(newestKeysFirst(s.ledger(player, filter), before, limit), (*ledgerRecord).entry)
}

// CountLedger counts what Ledger pages through.
func (s HistoryStore) CountLedger(player model.Player, filter LedgerFilter) (int, error) {
	return count(s.ledger(player, filter))
}

func (s HistoryStore) ledger(player model.Player, filter LedgerFilter) *gorm.DB {
	query := ofKind(ofPlayer(s.gorm.Model(&ledgerRecord{}), player), filter.Kind)
	query = whereSet(query, "asset = ?", filter.Asset)
	return whereSet(whereSet(query, "trade_id = ?", filter.Trade), "transaction_id = ?", filter.Transaction)
}

func ofKind(query *gorm.DB, kind *model.AssetKind) *gorm.DB {
	if kind == nil {
		return query.Where("kind IN ?", valuables)
	}
	return query.Where("kind = ?", *kind)
}

// EntriesOfTrade returns the entries of every kind that a trade and its reversal made, oldest first.
func (s HistoryStore) EntriesOfTrade(trade *model.Trade) ([]*model.LedgerEntry, error) {
	return s.entriesSince(trade.World, []string{trade.Player}, trade.CreatedAt, "trade_id = ?", trade.Key)
}

// EntriesOfTransaction is EntriesOfTrade for a transaction.
func (s HistoryStore) EntriesOfTransaction(t *model.Transaction) ([]*model.LedgerEntry, error) {
	return s.entriesSince(t.World, t.Players, t.CreatedAt, "transaction_id = ?", t.Key)
}

// entriesSince searches the primary key from a day before an instant, because a later entry may come from a server whose clock is behind.
func (s HistoryStore) entriesSince(
	world model.World, players []string, since time.Time, condition, key string,
) ([]*model.LedgerEntry, error) {
	query := inWorld(s.gorm, world).Where("player IN ? AND id >= ?", players, model.FirstTimeKey(since.Add(-oneDay)))
	return findAll(query.Where(condition, key).Order("id"), (*ledgerRecord).entry)
}

// WorldLedger returns the entries of all players that come after an entry, by player and then oldest first.
// Only the filter's Player, From and Until apply.
func (s HistoryStore) WorldLedger(
	world model.World, filter model.TradeFilter, kind *model.AssetKind, after *model.LedgerEntry, limit int,
) ([]*model.LedgerEntry, error) {
	query := during(whereSet(ofKind(inWorld(s.gorm, world), kind), "player = ?", filter.Player), filter)
	if after != nil {
		query = query.Where("(player, id) > (?, ?)", after.Player, after.Key)
	}
	return findAll(query.Order("player, id").Limit(limit), (*ledgerRecord).entry)
}
