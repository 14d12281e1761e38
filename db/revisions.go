package db

import (
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

type revisionRecord struct {
	Setting     string `gorm:"primaryKey"`
	Hash        string `gorm:"primaryKey"`
	PublishedAt time.Time
	Manifest    []byte
	// PublicManifest is null unless the revision hides something.
	PublicManifest []byte
	// Bundle and Origins are empty unless IndexHash and BundleBytes are null.
	Bundle      []byte
	Origins     []byte
	IndexHash   *string
	BundleBytes *int
}

func (revisionRecord) TableName() string { return "revisions" }

// RevisionStore holds revisions, which never change.
type RevisionStore struct{ gorm *gorm.DB }

// Revisions returns the store of revisions.
func (s *Session) Revisions() RevisionStore { return RevisionStore{s.gorm} }

// StoredRevision says where a revision's content is.
type StoredRevision struct {
	// IndexHash names the blob that lists its other blobs. It is empty for a revision that is stored as one bundle.
	IndexHash string
	// Bytes is the size of its bundle.
	Bytes int
}

// Add stores a revision unless it is there already, and reports whether it was new.
func (s RevisionStore) Add(setting, hash string, manifest, publicManifest []byte, stored StoredRevision, at time.Time) (bool, error) {
	record := revisionRecord{setting, hash, at, manifest, publicManifest, []byte{}, []byte{}, &stored.IndexHash, &stored.Bytes}
	result := s.gorm.Clauses(clause.OnConflict{DoNothing: true}).Create(&record)
	return result.RowsAffected > 0, result.Error
}

// Find returns a revision, or nil.
func (s RevisionStore) Find(setting, hash string) (*StoredRevision, error) {
	return findOne[StoredRevision](s.gorm.Model(&revisionRecord{}).Where("setting = ? AND hash = ?", setting, hash).
		Select("coalesce(index_hash, '') AS index_hash, coalesce(bundle_bytes, length(bundle)) AS bytes"))
}

// Bundle returns a revision that has no index. The bundle is nil if there is no such revision.
func (s RevisionStore) Bundle(setting, hash string) (bundle, origins []byte, err error) {
	record, err := findOne[revisionRecord](s.gorm.Where("setting = ? AND hash = ?", setting, hash))
	if record == nil {
		return nil, nil, err
	}
	return record.Bundle, record.Origins, nil
}

// Count counts the revisions of all settings.
func (s RevisionStore) Count() (int, error) { return count(s.gorm.Model(&revisionRecord{})) }

// StoredManifest is a revision's manifest, with the channels that the revision has been on.
type StoredManifest struct {
	Setting, Hash string
	JSON          []byte
	// PublicJSON is the manifest of the projection. It is nil unless the revision hides something.
	PublicJSON []byte
	Channels   []string
}

// ManifestsOf returns the manifest with that hash, if there is one.
func (s RevisionStore) ManifestsOf(hash string) ([]StoredManifest, error) {
	return s.manifests(s.gorm.Where("hash = ?", hash))
}

// Manifests returns the manifests of all settings in order of hash, starting above after.
func (s RevisionStore) Manifests(after string, limit int) ([]StoredManifest, error) {
	return s.manifests(s.gorm.Where("hash > ?", after).Order("hash").Limit(limit))
}

func (s RevisionStore) manifests(query *gorm.DB) ([]StoredManifest, error) {
	var settings, hashes []string
	found, err := findAll(query.Select("setting", "hash", "manifest", "public_manifest"), func(r *revisionRecord) StoredManifest {
		settings, hashes = append(settings, r.Setting), append(hashes, r.Hash)
		return StoredManifest{Setting: r.Setting, Hash: r.Hash, JSON: r.Manifest, PublicJSON: r.PublicManifest}
	})
	if len(found) == 0 {
		return nil, err
	}
	var releases []releaseRecord
	err = s.gorm.Distinct("revision", "channel").Where("setting IN ? AND revision IN ?", settings, hashes).Find(&releases).Error
	for _, release := range releases {
		manifest := &found[slices.Index(hashes, release.Revision)]
		manifest.Channels = append(manifest.Channels, release.Channel)
	}
	return found, err
}
