package db

import (
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

// saveKey is the primary key of a run, a sheet or a checkpoint.
type saveKey struct {
	Setting string `gorm:"primaryKey"`
	Channel string `gorm:"primaryKey"`
	Player  string `gorm:"primaryKey"`
	Number  int64  `gorm:"primaryKey;autoIncrement:false"`
}

func keyOfSave(ref model.SaveRef) saveKey {
	return saveKey{ref.Player.Setting, ref.Player.Channel, ref.Player.Key, ref.Number}
}

func (k saveKey) ref() model.SaveRef {
	return model.SaveRef{Player: model.Player{World: model.World{Setting: k.Setting, Channel: k.Channel}, Key: k.Player}, Number: k.Number}
}

func ofSave(query *gorm.DB, ref model.SaveRef) *gorm.DB {
	return ofPlayer(query, ref.Player).Where("number = ?", ref.Number)
}

type saveCounterRecord struct {
	Setting string `gorm:"primaryKey"`
	Channel string `gorm:"primaryKey"`
	Player  string `gorm:"primaryKey"`
	Latest  int64
}

func (saveCounterRecord) TableName() string { return "save_counters" }

// numberSave gives a new run, sheet or checkpoint its player's next number.
func numberSave(session *gorm.DB, ref *model.SaveRef) error {
	return session.Raw(`INSERT INTO save_counters (setting, channel, player, latest) VALUES (?, ?, ?, 1)
		ON CONFLICT (setting, channel, player) DO UPDATE SET latest = save_counters.latest + 1 RETURNING latest`,
		ref.Player.Setting, ref.Player.Channel, ref.Player.Key).Scan(&ref.Number).Error
}

type runRecord struct {
	Key             saveKey `gorm:"embedded"`
	Revision        string
	Mode            string
	Launch          *model.Launch `gorm:"serializer:json"`
	Ruleset         string
	LibraryVersion  int
	Layers          []string `gorm:"serializer:json"`
	ServerAuthority bool
	EditVersion     int
	CreatedAt       time.Time
	UpdatedAt       time.Time
}

func (runRecord) TableName() string { return "runs" }

func (r *runRecord) run() *model.Run {
	return &model.Run{
		SaveRef: r.Key.ref(), Revision: r.Revision, Mode: r.Mode, Launch: r.Launch,
		Ruleset: r.Ruleset, LibraryVersion: r.LibraryVersion, Layers: r.Layers, ServerAuthority: r.ServerAuthority,
		EditVersion: r.EditVersion, CreatedAt: r.CreatedAt.UTC(), UpdatedAt: r.UpdatedAt.UTC(),
	}
}

// RunStore holds runs. Whatever changes one holds its player's lock.
type RunStore struct{ gorm *gorm.DB }

// Runs returns the store of runs.
func (s *Session) Runs() RunStore { return RunStore{s.gorm} }

// Create numbers a run and stores it.
func (s RunStore) Create(r *model.Run) error {
	if err := numberSave(s.gorm, &r.SaveRef); err != nil {
		return err
	}
	return s.gorm.Create(&runRecord{
		Key: keyOfSave(r.SaveRef), Revision: r.Revision, Mode: r.Mode, Launch: r.Launch,
		Ruleset: r.Ruleset, LibraryVersion: r.LibraryVersion, Layers: r.Layers, ServerAuthority: r.ServerAuthority,
		EditVersion: r.EditVersion, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt,
	}).Error
}

// Find returns one run, or nil.
func (s RunStore) Find(ref model.SaveRef) (*model.Run, error) {
	return findFirst(ofSave(s.gorm, ref), (*runRecord).run)
}

// List returns a player's runs, newest first, starting below the number before.
func (s RunStore) List(player model.Player, before int64, limit int) ([]*model.Run, error) {
	return findAll(newestFirst(ofPlayer(s.gorm, player), "number", before, limit), (*runRecord).run)
}

// Count counts a player's runs.
func (s RunStore) Count(player model.Player) (int, error) {
	return count(ofPlayer(s.gorm.Model(&runRecord{}), player))
}

// Update stores the run's revision and edit version, which are all that can change.
func (s RunStore) Update(r *model.Run) error {
	return ofSave(s.gorm, r.SaveRef).Select("revision", "edit_version", "updated_at").
		UpdateColumns(&runRecord{Revision: r.Revision, EditVersion: r.EditVersion, UpdatedAt: r.UpdatedAt}).Error
}

// Delete removes a run, with its market day, its sheets and their checkpoints.
func (s RunStore) Delete(ref model.SaveRef) error {
	return ofSave(s.gorm, ref).Delete(&runRecord{}).Error
}
