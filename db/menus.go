package db

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/model"
)

// OpenMenu is the menu that one player has open.
type OpenMenu struct {
	// Opening is a time key, new each time that a menu is opened, so that a late click on an earlier one moves nothing.
	Opening  string
	Position menu.Position `gorm:"column:place;serializer:json"`
	// Revision is the one under which the player came to Position.
	Revision string
	// Language is the preference that it was opened with, and empty for the subscriber's own.
	Language string
	// Refreshes counts the redraws that were asked for.
	Refreshes int64
}

type openMenuRecord struct {
	Setting string   `gorm:"primaryKey"`
	Channel string   `gorm:"primaryKey"`
	Player  string   `gorm:"primaryKey"`
	Menu    OpenMenu `gorm:"embedded"`
}

func (openMenuRecord) TableName() string { return "open_menus" }

// MenuStore holds at most one open menu per player.
type MenuStore struct{ gorm *gorm.DB }

// Menus returns the store of open menus.
func (s *Session) Menus() MenuStore { return MenuStore{s.gorm} }

// Find returns a player's open menu, or nil.
func (s MenuStore) Find(player model.Player) (*OpenMenu, error) {
	record, err := findOne[openMenuRecord](ofPlayer(s.gorm, player))
	if record == nil {
		return nil, err
	}
	return &record.Menu, nil
}

// Open replaces whatever the player had open.
func (s MenuStore) Open(player model.Player, open OpenMenu) error {
	return s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).Create(&openMenuRecord{player.Setting, player.Channel, player.Key, open}).Error
}

// Move stores a new position and revision, and reports whether that opening is still the player's.
func (s MenuStore) Move(player model.Player, open OpenMenu) (bool, error) {
	query := ofPlayer(s.gorm, player).Where("opening = ?", open.Opening)
	return touched(query.Select("place", "revision").UpdateColumns(&openMenuRecord{Menu: open}))
}

// Refresh asks for a redraw, and reports whether a menu is open.
func (s MenuStore) Refresh(player model.Player) (bool, error) {
	return touched(ofPlayer(s.gorm.Model(&openMenuRecord{}), player).UpdateColumn("refreshes", gorm.Expr("refreshes + 1")))
}

// Close ends one opening, or with "" whichever there is, and reports whether it did.
func (s MenuStore) Close(player model.Player, opening string) (bool, error) {
	query := ofPlayer(s.gorm, player)
	if opening != "" {
		query = query.Where("opening = ?", opening)
	}
	return touched(query.Delete(&openMenuRecord{}))
}

// DeleteBefore closes up to limit menus that were opened before an instant, and counts them.
func (s MenuStore) DeleteBefore(cutoff time.Time, limit int) (int, error) {
	return deleteSome[openMenuRecord](s.gorm, "setting, channel, player", limit, "opening < ?", model.FirstTimeKey(cutoff))
}

func touched(result *gorm.DB) (bool, error) { return result.RowsAffected > 0, result.Error }
