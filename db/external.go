package db

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/model"
)

type currencyEndpointRecord struct {
	Setting   string `gorm:"primaryKey"`
	Channel   string `gorm:"primaryKey"`
	URL       string
	Secret    []byte
	UpdatedAt time.Time `gorm:"autoUpdateTime:false"`
}

func (currencyEndpointRecord) TableName() string { return "currency_endpoints" }

// CurrencyEndpointStore holds where each world's game keeps its money.
type CurrencyEndpointStore struct{ gorm *gorm.DB }

// CurrencyEndpoints returns the store of currency endpoints.
func (s *Session) CurrencyEndpoints() CurrencyEndpointStore { return CurrencyEndpointStore{s.gorm} }

// Of returns a world's endpoint, or nil.
func (s CurrencyEndpointStore) Of(world model.World) (*model.CurrencyEndpoint, error) {
	r, err := findOne[currencyEndpointRecord](inWorld(s.gorm, world))
	if r == nil {
		return nil, err
	}
	return &model.CurrencyEndpoint{World: world, URL: r.URL, Secret: r.Secret, UpdatedAt: r.UpdatedAt.UTC()}, nil
}

// Put stores a world's endpoint, in place of any other.
func (s CurrencyEndpointStore) Put(e *model.CurrencyEndpoint) error {
	record := currencyEndpointRecord{e.Setting, e.Channel, e.URL, e.Secret, e.UpdatedAt}
	return s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).Create(&record).Error
}

// Delete removes a world's endpoint.
func (s CurrencyEndpointStore) Delete(world model.World) error {
	return inWorld(s.gorm, world).Delete(&currencyEndpointRecord{}).Error
}

type pendingTradeRecord struct {
	Setting  string `gorm:"primaryKey"`
	Channel  string `gorm:"primaryKey"`
	Player   string `gorm:"primaryKey"`
	ID       string
	Details  model.PendingTrade `gorm:"serializer:json"`
	Attempts int
	Failure  string
	DueAt    time.Time
}

func (pendingTradeRecord) TableName() string { return "pending_trades" }

func (r *pendingTradeRecord) pending() *model.PendingTrade {
	p := r.Details
	p.Attempts, p.Failure, p.NextAttemptAt = r.Attempts, r.Failure, r.DueAt.UTC()
	return &p
}

// PendingTradeStore holds the trades that wait for a game. One is added and
// deleted only under its player's lock.
type PendingTradeStore struct{ *Session }

// PendingTrades returns the store of pending trades.
func (s *Session) PendingTrades() PendingTradeStore { return PendingTradeStore{s} }

// Add stores pending trades.
func (s PendingTradeStore) Add(trades []*model.PendingTrade) {
	queueInsert(s.Session, s.byColumns(), trades, func(p *model.PendingTrade) pendingTradeRecord {
		return pendingTradeRecord{Setting: p.World.Setting, Channel: p.World.Channel, Player: p.Player, ID: p.Key, Details: *p,
			DueAt: p.NextAttemptAt}
	}, nil)
}

// Delete reports false if the trade was no longer pending.
func (s PendingTradeStore) Delete(p *model.PendingTrade) (bool, error) {
	deleted := s.row(p).Delete(&pendingTradeRecord{})
	return deleted.RowsAffected > 0, deleted.Error
}

// Find returns the pending trade with a key, or nil.
func (s PendingTradeStore) Find(world model.World, key string) (*model.PendingTrade, error) {
	return onePending(inWorld(s.gorm, world).Where("id = ?", key))
}

// Of returns a player's pending trade, or nil.
func (s PendingTradeStore) Of(player model.Player) (*model.PendingTrade, error) {
	return onePending(ofPlayer(s.gorm, player))
}

// List returns a world's pending trades with keys past after, oldest first.
func (s PendingTradeStore) List(world model.World, after string, limit int) ([]*model.PendingTrade, error) {
	return findAll(inWorld(s.gorm, world).Where("id > ?", after).Order("id").Limit(limit), (*pendingTradeRecord).pending)
}

// Count counts what List pages through.
func (s PendingTradeStore) Count(world model.World) (int, error) {
	return count(inWorld(s.gorm.Model(&pendingTradeRecord{}), world))
}

// CountAll counts the pending trades of every world.
func (s PendingTradeStore) CountAll() (int, error) { return count(s.gorm.Model(&pendingTradeRecord{})) }

// longestRetryWait is well above any wait between two attempts at a pending trade.
const longestRetryWait = time.Hour

// whereDue keeps the rows whose attempt is due. One that is further off than any
// wait was planned by a clock that was wrongly ahead, and is due too.
func whereDue(query *gorm.DB, now time.Time) *gorm.DB {
	return query.Where("(due_at <= ? OR due_at > ?)", now, now.Add(longestRetryWait))
}

// Due returns trades of any world that should be tried again, the longest waiting first.
func (s PendingTradeStore) Due(now time.Time, limit int) ([]*model.PendingTrade, error) {
	return findAll(whereDue(s.gorm, now).Order("due_at").Limit(limit), (*pendingTradeRecord).pending)
}

// Claim puts off a due trade's next attempt, and reports false if another server did so first.
func (s PendingTradeStore) Claim(p *model.PendingTrade, now, next time.Time) (bool, error) {
	claimed := whereDue(s.row(p), now).Update("due_at", next)
	return claimed.RowsAffected > 0, claimed.Error
}

// NoteFailure records a call that brought no answer.
func (s PendingTradeStore) NoteFailure(p *model.PendingTrade, failure string) error {
	return s.row(p).Clauses(clause.Set{
		{Column: clause.Column{Name: "attempts"}, Value: gorm.Expr("attempts + 1")},
		{Column: clause.Column{Name: "failure"}, Value: failure},
	}).Updates(&pendingTradeRecord{}).Error
}

func (s PendingTradeStore) row(p *model.PendingTrade) *gorm.DB {
	return inWorld(s.gorm.Model(&pendingTradeRecord{}), p.World).Where("player = ? AND id = ?", p.Player, p.Key)
}

func onePending(query *gorm.DB) (*model.PendingTrade, error) {
	record, err := findOne[pendingTradeRecord](query)
	if record == nil {
		return nil, err
	}
	return record.pending(), nil
}
