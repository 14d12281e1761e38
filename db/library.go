package db

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

type rulesetRecord struct {
	Ruleset        string `gorm:"primaryKey"`
	CurrentVersion int
	Stamp          int64
}

func (rulesetRecord) TableName() string { return "rulesets" }

type rulesetVersionRecord struct {
	Ruleset    string `gorm:"primaryKey"`
	Version    int    `gorm:"primaryKey;autoIncrement:false"`
	Name       string
	Hash       string
	Origin     model.RulesetOrigin
	Package    *model.PackageRef `gorm:"serializer:json"`
	Lenders    map[string]int    `gorm:"serializer:json"`
	ImportedAt time.Time
}

func (rulesetVersionRecord) TableName() string { return "ruleset_versions" }

func (r *rulesetVersionRecord) version() *model.RulesetVersion {
	return &model.RulesetVersion{
		Key: r.Ruleset, Version: r.Version, Name: r.Name, Hash: r.Hash, Origin: r.Origin,
		Package: r.Package, Lenders: r.Lenders, ImportedAt: r.ImportedAt.UTC(),
	}
}

type rulesetFileRecord struct {
	Ruleset string `gorm:"primaryKey"`
	Version int    `gorm:"primaryKey;autoIncrement:false"`
	Path    string `gorm:"primaryKey"`
	Data    []byte
}

func (rulesetFileRecord) TableName() string { return "ruleset_files" }

type rulesetTranslationRecord struct {
	Ruleset string       `gorm:"primaryKey"`
	Version int          `gorm:"primaryKey;autoIncrement:false"`
	Locale  model.Locale `gorm:"primaryKey"`
	Hash    string
	Data    []byte
}

func (rulesetTranslationRecord) TableName() string { return "ruleset_translations" }

type rulesetCorrectionsRecord struct {
	Ruleset string       `gorm:"primaryKey"`
	Locale  model.Locale `gorm:"primaryKey"`
	Hash    string
	Data    []byte
}

func (rulesetCorrectionsRecord) TableName() string { return "ruleset_corrections" }

func (r *rulesetCorrectionsRecord) stored() model.StoredTranslation {
	return model.StoredTranslation{Locale: r.Locale, Hash: r.Hash}
}

// LibraryStore holds imported rulesets. A writer takes the library's lock first, and ends with RecordChange.
type LibraryStore struct{ gorm *gorm.DB }

// Library returns the store of imported rulesets.
func (s *Session) Library() LibraryStore { return LibraryStore{s.gorm} }

// Stamp returns a number that rises with every change to the library.
func (s LibraryStore) Stamp() (int64, error) {
	var stamp int64
	err := s.gorm.Model(&rulesetRecord{}).Select("coalesce(max(stamp), 0)").Scan(&stamp).Error
	return stamp, err
}

// RecordChange records a change to a ruleset, and sets its current version.
func (s LibraryStore) RecordChange(key string, current int) error {
	stamp, err := s.Stamp()
	if err != nil {
		return err
	}
	return s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).Create(&rulesetRecord{key, current, stamp + 1}).Error
}

// Versions lists all versions, by key and newest first.
func (s LibraryStore) Versions() ([]*model.RulesetVersion, error) {
	versions, err := findAll(s.gorm.Order("ruleset, version DESC"), (*rulesetVersionRecord).version)
	if err != nil {
		return nil, err
	}
	var rulesets []rulesetRecord
	if err := s.gorm.Find(&rulesets).Error; err != nil {
		return nil, err
	}
	var translations []rulesetTranslationRecord
	if err := s.gorm.Omit("data").Order("locale").Find(&translations).Error; err != nil {
		return nil, err
	}
	var corrections []rulesetCorrectionsRecord
	if err := s.gorm.Omit("data").Order("locale").Find(&corrections).Error; err != nil {
		return nil, err
	}
	link(versions, rulesets, translations, corrections)
	return versions, nil
}

func link(
	versions []*model.RulesetVersion, rulesets []rulesetRecord,
	translations []rulesetTranslationRecord, corrections []rulesetCorrectionsRecord,
) {
	corrected := map[string][]model.StoredTranslation{}
	for _, record := range corrections {
		corrected[record.Ruleset] = append(corrected[record.Ruleset], record.stored())
	}
	type id struct {
		key     string
		version int
	}
	byID := make(map[id]*model.RulesetVersion, len(versions))
	for _, version := range versions {
		byID[id{version.Key, version.Version}] = version
		version.Corrections = corrected[version.Key]
	}
	for _, record := range rulesets {
		if version := byID[id{record.Ruleset, record.CurrentVersion}]; version != nil {
			version.IsCurrent = true
		}
	}
	for _, record := range translations {
		if version := byID[id{record.Ruleset, record.Version}]; version != nil {
			version.Translations = append(version.Translations, model.StoredTranslation{Locale: record.Locale, Hash: record.Hash})
		}
	}
}

// Add stores a new version with its files. A ruleset's first version becomes its current one.
func (s LibraryStore) Add(v *model.RulesetVersion, files []rulepack.File) error {
	err := s.gorm.Clauses(clause.OnConflict{DoNothing: true}).Create(&rulesetRecord{Ruleset: v.Key, CurrentVersion: v.Version}).Error
	if err != nil {
		return err
	}
	err = s.gorm.Create(&rulesetVersionRecord{v.Key, v.Version, v.Name, v.Hash, v.Origin, v.Package, v.Lenders, v.ImportedAt}).Error
	if err != nil {
		return err
	}
	return insert(s.gorm, files, func(f rulepack.File) rulesetFileRecord { return rulesetFileRecord{v.Key, v.Version, f.Path, f.Data} })
}

// SetPackage records the package that last brought a version.
func (s LibraryStore) SetPackage(v *model.RulesetVersion, from *model.PackageRef) error {
	return s.of(v).Select("package").Updates(&rulesetVersionRecord{Package: from}).Error
}

// Files returns the files of a version.
func (s LibraryStore) Files(v *model.RulesetVersion) ([]rulepack.File, error) {
	return findAll(s.of(v).Order("path"), func(r *rulesetFileRecord) rulepack.File { return rulepack.File{Path: r.Path, Data: r.Data} })
}

// Translation returns a language's file, or nil.
func (s LibraryStore) Translation(v *model.RulesetVersion, locale model.Locale) ([]byte, error) {
	record, err := findOne[rulesetTranslationRecord](s.of(v).Where("locale = ?", locale))
	if record == nil {
		return nil, err
	}
	return record.Data, nil
}

// SetTranslation stores a language's file, in place of the one before.
func (s LibraryStore) SetTranslation(v *model.RulesetVersion, stored model.StoredTranslation, data []byte) error {
	record := &rulesetTranslationRecord{v.Key, v.Version, stored.Locale, stored.Hash, data}
	return s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).Create(record).Error
}

// RemoveTranslation deletes a language's file.
func (s LibraryStore) RemoveTranslation(v *model.RulesetVersion, locale model.Locale) error {
	return s.of(v).Where("locale = ?", locale).Delete(&rulesetTranslationRecord{}).Error
}

// CorrectedLanguages lists the languages in which a ruleset has corrections.
func (s LibraryStore) CorrectedLanguages(key string) ([]model.StoredTranslation, error) {
	return findAll(s.gorm.Omit("data").Where("ruleset = ?", key).Order("locale"), (*rulesetCorrectionsRecord).stored)
}

// Corrections returns the file of a language's corrections, or nil.
func (s LibraryStore) Corrections(key string, locale model.Locale) ([]byte, error) {
	record, err := findOne[rulesetCorrectionsRecord](s.gorm.Where("ruleset = ? AND locale = ?", key, locale))
	if record == nil {
		return nil, err
	}
	return record.Data, nil
}

// SetCorrections stores the file of a language's corrections, in place of the one before.
func (s LibraryStore) SetCorrections(key string, stored model.StoredTranslation, data []byte) error {
	return s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).Create(&rulesetCorrectionsRecord{key, stored.Locale, stored.Hash, data}).Error
}

// RemoveCorrections deletes the file of a language's corrections.
func (s LibraryStore) RemoveCorrections(key string, locale model.Locale) error {
	return s.gorm.Where("ruleset = ? AND locale = ?", key, locale).Delete(&rulesetCorrectionsRecord{}).Error
}

func (s LibraryStore) of(v *model.RulesetVersion) *gorm.DB {
	return s.gorm.Where("ruleset = ? AND version = ?", v.Key, v.Version)
}
