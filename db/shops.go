package db

import (
	"encoding/json"
	"fmt"
	"slices"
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

// ShopStore holds the shops' states.
type ShopStore struct{ session *Session }

// Shops returns the store of shops.
func (s *Session) Shops() ShopStore { return ShopStore{s} }

var shopStatesByKey = newProbe("shop_states", "shop, cycle, next_reset_at, details", "shop")

// States returns the states of some shops, by key.
func (s ShopStore) States(world model.World, shops []string) Queued[map[string]*shop.State] {
	states := map[string]*shop.State{}
	shopStatesByKey.queue(s.session, world, tuplesOfOne(shops), func(row gorm.Rows) error {
		var r shopStateRecord
		if err := row.Scan(&r.Shop, &r.Cycle, &r.NextResetAt, &r.Details); err != nil {
			return err
		}
		states[r.Shop] = &shop.State{Cycle: r.Cycle, NextResetAt: zeroIfNull(utc(r.NextResetAt))}
		if err := json.Unmarshal(r.Details, states[r.Shop]); err != nil {
			return fmt.Errorf("decode the state of shop %q: %w", r.Shop, err)
		}
		return nil
	})
	return queued(s.session, &states)
}

// Lock holds shops until the transaction ends: shared to rely on their states, exclusively to change a state or
// to have a shop's counters to itself. It comes after the world's lock and before the players'.
func (s ShopStore) Lock(world model.World, shops []string, exclusively bool) {
	names := make([]string, len(shops))
	for i, key := range slices.Sorted(slices.Values(shops)) {
		names[i] = "shop/" + world.Setting + "/" + world.Channel + "/" + key
	}
	s.session.queueLocks(names, exclusively)
}

// SaveStates stores the states of shops. The shops, or their world, must be locked exclusively.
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
	queueInsert(s.session, s.session.byColumns(clause.OnConflict{UpdateAll: true}), rows, itself, nil)
	return nil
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
