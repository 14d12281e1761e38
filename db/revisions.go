package db

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

type revisionRecord struct {
	Setting     string `gorm:"primaryKey"`
	Hash        string `gorm:"primaryKey"`
	PublishedAt time.Time
	Bundle      []byte
	Origins     []byte
}

func (revisionRecord) TableName() string { return "revisions" }

// RevisionStore holds encoded bundles, which never change.
type RevisionStore struct{ gorm *gorm.DB }

// Revisions returns the store of revisions.
func (s *Session) Revisions() RevisionStore { return RevisionStore{s.gorm} }

// Add stores a revision unless it is there already, and reports whether it was new.
func (s RevisionStore) Add(setting, hash string, bundle, origins []byte, at time.Time) (bool, error) {
	result := s.gorm.Clauses(clause.OnConflict{DoNothing: true}).Create(&revisionRecord{setting, hash, at, bundle, origins})
	return result.RowsAffected > 0, result.Error
}

// Load returns what Add stored. The bundle is nil if there is no such revision.
func (s RevisionStore) Load(setting, hash string) (bundle, origins []byte, err error) {
	record, err := findOne[revisionRecord](s.gorm.Where("setting = ? AND hash = ?", setting, hash))
	if record == nil {
		return nil, nil, err
	}
	return record.Bundle, record.Origins, nil
}
