package db

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/model"
)

type packStateRecord struct {
	Ruleset string               `gorm:"primaryKey"`
	Version int                  `gorm:"primaryKey;autoIncrement:false"`
	Packs   []model.LanguagePack `gorm:"serializer:json"`
	Retries int
	RetryAt time.Time
}

func (packStateRecord) TableName() string { return "catalog_pack_states" }

// PackStore holds the state of the registry's language packs.
type PackStore struct{ gorm *gorm.DB }

// Packs returns the store of language packs.
func (s *Session) Packs() PackStore { return PackStore{s.gorm} }

// List returns the states of one ruleset's versions. An empty ruleset means all rulesets.
func (s PackStore) List(ruleset string) ([]model.PackState, error) {
	return findAll(s.gorm.Where(&packStateRecord{Ruleset: ruleset}).Order("ruleset, version"), func(r *packStateRecord) model.PackState {
		r.RetryAt = r.RetryAt.UTC()
		return model.PackState(*r)
	})
}

// Set stores or replaces the state of one version.
func (s PackStore) Set(state model.PackState) error {
	return s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).Create(new(packStateRecord(state))).Error
}
