package db

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

type shopStateRecord struct {
	Setting     string `gorm:"primaryKey"`
	Channel     string `gorm:"primaryKey"`
	Shop        string `gorm:"primaryKey"`
	Cycle       int64
	NextResetAt *time.Time
	CheckAt     *time.Time
	Details     []byte
}

func (shopStateRecord) TableName() string { return "shop_states" }

type counterRecord struct {
	Setting      string `gorm:"primaryKey"`
	Channel      string `gorm:"primaryKey"`
	Shop         string `gorm:"primaryKey"`
	Player       string `gorm:"primaryKey"`
	Item         string `gorm:"primaryKey"`
	Cycle        int64
	Bought       int64
	Sold         int64
	Depleted     int64
	Reserved     int64
	LastPrice    *model.Money
	Trades       int64
	PendingSales int64
	Lifetime     int64
}

func (counterRecord) TableName() string { return "shop_counters" }

// ShopCounterKey names a counter within a world.
type ShopCounterKey struct {
	Shop string
	shop.CounterKey
}

// ShopCounter is a counter with its name.
type ShopCounter struct {
	ShopCounterKey
	shop.Counter
}

// ShopStore holds the shops' states and counters.
type ShopStore struct{ session *Session }

// Shops returns the store of shops.
func (s *Session) Shops() ShopStore { return ShopStore{s} }

// States returns the states of some shops, by key.
func (s ShopStore) States(world model.World, shops []string) (map[string]*shop.State, error) {
	return readStates(s.session.gorm, world, shops)
}

// Lock is States, and holds the shops until the transaction ends. It comes
// after the world's lock and before the players'.
func (s ShopStore) Lock(world model.World, shops []string) (map[string]*shop.State, error) {
	return readStates(s.session.gorm.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Order("shop"), world, shops)
}

func readStates(query *gorm.DB, world model.World, shops []string) (map[string]*shop.State, error) {
	states := map[string]*shop.State{}
	if len(shops) == 0 {
		return states, nil
	}
	var rows []shopStateRecord
	if err := inWorld(query, world).Where("shop IN ?", shops).Find(&rows).Error; err != nil {
		return nil, err
	}
	for _, row := range rows {
		state := &shop.State{Cycle: row.Cycle}
		if err := json.Unmarshal(row.Details, state); err != nil {
			return nil, fmt.Errorf("decode the state of shop %q: %w", row.Shop, err)
		}
		if row.NextResetAt != nil {
			state.NextResetAt = row.NextResetAt.UTC()
		}
		states[row.Shop] = state
	}
	return states, nil
}

// SaveStates stores the states of shops that are locked or new.
func (s ShopStore) SaveStates(world model.World, states map[string]*shop.State) error {
	var rows []shopStateRecord
	for key, state := range states {
		details, err := json.Marshal(state)
		if err != nil {
			return fmt.Errorf("encode the state of shop %q: %w", key, err)
		}
		rows = append(rows, shopStateRecord{
			world.Setting, world.Channel, key, state.Cycle, nilIfZero(state.NextResetAt), nilIfZero(state.CheckAt()), details,
		})
	}
	return insert(s.session.gorm.Clauses(clause.OnConflict{UpdateAll: true}), rows, func(r shopStateRecord) shopStateRecord { return r })
}

func nilIfZero(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC())
}

// Due returns, by world, the shops in which time has changed something.
func (s ShopStore) Due(now time.Time) (map[model.World][]string, error) {
	var rows []shopStateRecord
	err := s.session.gorm.Select("setting", "channel", "shop").Where("check_at <= ?", now.UTC()).Find(&rows).Error
	due := map[model.World][]string{}
	for _, row := range rows {
		world := model.World{Setting: row.Setting, Channel: row.Channel}
		due[world] = append(due[world], row.Shop)
	}
	return due, err
}

// Counters returns those of the named counters that exist.
func (s ShopStore) Counters(world model.World, keys []ShopCounterKey) ([]ShopCounter, error) {
	wanted := make([][]string, len(keys))
	for i, key := range keys {
		wanted[i] = []string{key.Shop, key.Player, key.Item}
	}
	return s.probeCounters(world, []string{"shop", "player", "item"}, wanted)
}

// CountersSeenBy returns all the shared counters of some shops, and one player's own.
func (s ShopStore) CountersSeenBy(world model.World, shops []string, player string) ([]ShopCounter, error) {
	var wanted [][]string
	for _, key := range shops {
		wanted = append(wanted, []string{key, ""})
		if player != "" {
			wanted = append(wanted, []string{key, player})
		}
	}
	return s.probeCounters(world, []string{"shop", "player"}, wanted)
}

// probeCounters scans by hand, since a storefront reads a row for each item, and reflection took a fifth of its time.
func (s ShopStore) probeCounters(world model.World, columns []string, wanted [][]string) ([]ShopCounter, error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	const selected = "shop, player, item, cycle, bought, sold, depleted, reserved, last_price, trades, pending_sales, lifetime"
	rows, err := probeQuery(s.session, world, counterRecord{}.TableName(), selected, columns, wanted).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var counters []ShopCounter
	var c ShopCounter
	var lastPrice sql.NullInt64
	fields := []any{
		&c.Shop, &c.Player, &c.Item, &c.Cycle, &c.Bought, &c.Sold, &c.Depleted, &c.Reserved,
		&lastPrice, &c.Trades, &c.PendingSales, &c.Lifetime,
	}
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return nil, err
		}
		c.LastPrice = nil
		if lastPrice.Valid {
			c.LastPrice = new(model.Money(lastPrice.Int64))
		}
		counters = append(counters, c)
	}
	return counters, rows.Err()
}

// SaveCounters stores counters of locked shops.
func (s ShopStore) SaveCounters(world model.World, counters []ShopCounter) error {
	return insert(s.session.gorm.Clauses(byColumns{}, clause.OnConflict{UpdateAll: true}), counters, func(c ShopCounter) counterRecord {
		return counterRecord{
			world.Setting, world.Channel, c.Shop, c.Player, c.Item,
			c.Cycle, c.Bought, c.Sold, c.Depleted, c.Reserved, c.LastPrice, c.Trades, c.PendingSales, c.Lifetime,
		}
	})
}

// TradeCounts returns, by shop, the number of its latest trade.
func (s ShopStore) TradeCounts(world model.World) (map[string]int64, error) {
	var shops []string
	if err := inWorld(s.session.gorm.Model(&shopStateRecord{}), world).Pluck("shop", &shops).Error; err != nil {
		return nil, err
	}
	keys := make([]ShopCounterKey, len(shops))
	for i, key := range shops {
		keys[i].Shop = key
	}
	counters, err := s.Counters(world, keys)
	counts := map[string]int64{}
	for _, counter := range counters {
		counts[counter.Shop] = counter.Trades
	}
	return counts, err
}
