package db

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type playerRecord struct {
	Setting     string `gorm:"primaryKey"`
	Channel     string `gorm:"primaryKey"`
	Player      string `gorm:"primaryKey"`
	DisplayName *string
}

func (playerRecord) TableName() string { return "players" }

// PlayerStore holds one row per player, which is that player's lock.
type PlayerStore struct{ *Session }

// Players returns the store of players.
func (s *Session) Players() PlayerStore { return PlayerStore{s} }

// Lock holds the players until the transaction ends, creating those that are
// new. It comes after the world's and the shop's lock, and only once, so that
// every transaction locks in one order.
func (s PlayerStore) Lock(world model.World, keys ...string) error {
	_, err := s.LockAndListNew(world, keys...)
	return err
}

// LockAndListNew is Lock, and also returns the players that it created.
func (s PlayerStore) LockAndListNew(world model.World, keys ...string) (created []string, err error) {
	var values []any
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		values = append(values, world.Setting, world.Channel, key)
	}
	if len(values) == 0 {
		return nil, nil
	}
	// An update that matches nothing still locks the row, and neither returns it nor writes a new version of it.
	err = s.gorm.Raw(`INSERT INTO players (setting, channel, player) VALUES (?, ?, ?)`+strings.Repeat(", (?, ?, ?)", len(values)/3-1)+`
		ON CONFLICT (setting, channel, player) DO UPDATE SET display_name = excluded.display_name WHERE false RETURNING player`,
		values...).Find(&created).Error
	return created, err
}

// Discard removes players that this transaction created, and stored nothing for.
func (s PlayerStore) Discard(world model.World, keys ...string) error {
	if len(keys) == 0 {
		return nil
	}
	return inWorld(s.gorm, world).Where("player IN ?", keys).Delete(&playerRecord{}).Error
}

// SetDisplayName names a player, who must be locked. Nil removes the name.
func (s PlayerStore) SetDisplayName(player model.Player, name *string) error {
	return ofPlayer(s.gorm.Model(&playerRecord{}), player).Update("display_name", name).Error
}

// DisplayNames returns the names of those players who have one.
func (s PlayerStore) DisplayNames(world model.World, keys ...string) (map[string]string, error) {
	var rows []playerRecord
	err := inWorld(s.gorm, world).Where("player IN ? AND display_name IS NOT NULL", keys).Find(&rows).Error
	names := map[string]string{}
	for _, row := range rows {
		names[row.Player] = *row.DisplayName
	}
	return names, err
}

func inWorld(query *gorm.DB, world model.World) *gorm.DB {
	return query.Where("setting = ? AND channel = ?", world.Setting, world.Channel)
}

func ofPlayer(query *gorm.DB, player model.Player) *gorm.DB {
	return inWorld(query, player.World).Where("player = ?", player.Key)
}
