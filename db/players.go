package db

import (
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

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
type PlayerStore struct{ gorm *gorm.DB }

// Players returns the store of players.
func (s *Session) Players() PlayerStore { return PlayerStore{s.gorm} }

// Lock holds the players until the transaction ends, creating those that are
// new. It comes after the world's and the shop's lock, and only once, so that
// every transaction locks in one order.
func (s PlayerStore) Lock(world model.World, keys ...string) error {
	var rows []playerRecord
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		rows = append(rows, playerRecord{Setting: world.Setting, Channel: world.Channel, Player: key})
	}
	if len(rows) == 0 {
		return nil
	}
	// An update that matches nothing still locks the row, and writes no new version of it.
	return s.gorm.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "setting"}, {Name: "channel"}, {Name: "player"}},
		DoUpdates: clause.AssignmentColumns([]string{"display_name"}),
		Where:     clause.Where{Exprs: []clause.Expression{clause.Expr{SQL: "false"}}},
	}).Create(&rows).Error
}

func inWorld(query *gorm.DB, world model.World) *gorm.DB {
	return query.Where("setting = ? AND channel = ?", world.Setting, world.Channel)
}

func ofPlayer(query *gorm.DB, player model.Player) *gorm.DB {
	return inWorld(query, player.World).Where("player = ?", player.Key)
}
