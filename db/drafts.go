package db

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/model"
)

// changesPerStatement keeps a statement below both databases' limits on parameters.
const changesPerStatement = 2000

type draftRecord struct {
	ID          int64
	Setting     string
	Channel     string
	Key         string
	State       model.DraftState
	BaseRelease int64
	SourcesHash string
	EditVersion int
	ChangeCount int
	LastNumber  int
	CreatedBy   string
	CreatedAt   time.Time
	UpdatedAt   time.Time `gorm:"autoUpdateTime:false"`
}

func (draftRecord) TableName() string { return "drafts" }

func newDraftRecord(d *model.Draft) *draftRecord {
	return &draftRecord{
		ID: d.Sequence, Setting: d.Setting, Channel: d.Channel, Key: d.Key, State: d.State, BaseRelease: d.BaseRelease,
		SourcesHash: d.SourcesHash, EditVersion: d.EditVersion, ChangeCount: d.ChangeCount, LastNumber: d.LastNumber,
		CreatedBy: d.CreatedBy, CreatedAt: d.CreatedAt, UpdatedAt: d.UpdatedAt,
	}
}

func (r *draftRecord) draft() *model.Draft {
	return &model.Draft{
		Sequence: r.ID, World: model.World{Setting: r.Setting, Channel: r.Channel}, Key: r.Key, State: r.State, BaseRelease: r.BaseRelease,
		SourcesHash: r.SourcesHash, EditVersion: r.EditVersion, ChangeCount: r.ChangeCount, LastNumber: r.LastNumber,
		CreatedBy: r.CreatedBy, CreatedAt: r.CreatedAt.UTC(), UpdatedAt: r.UpdatedAt.UTC(),
	}
}

type draftChangeRecord struct {
	DraftID     int64 `gorm:"primaryKey;autoIncrement:false"`
	Number      int   `gorm:"primaryKey;autoIncrement:false"`
	EditVersion int
	Actor       string
	At          time.Time
	Body        string
	BlobHash    *string
}

func (draftChangeRecord) TableName() string { return "draft_changes" }

// DraftStore holds drafts and their changes.
type DraftStore struct{ gorm *gorm.DB }

// Drafts returns the store of drafts.
func (s *Session) Drafts() DraftStore { return DraftStore{s.gorm} }

// Add stores a new draft, and gives it its sequence.
func (s DraftStore) Add(draft *model.Draft) error {
	record := newDraftRecord(draft)
	err := s.gorm.Create(record).Error
	draft.Sequence = record.ID
	return err
}

// BySequence returns a draft, or nil.
func (s DraftStore) BySequence(sequence int64) (*model.Draft, error) {
	return findFirst(s.gorm.Where("id = ?", sequence), (*draftRecord).draft)
}

// ByKey returns the newest draft of a key, or nil. If one is open, it is the newest.
func (s DraftStore) ByKey(setting, key string) (*model.Draft, error) {
	return findFirst(s.of(setting, nil).Where("key = ?", key).Order("id DESC"), (*draftRecord).draft)
}

// List returns a setting's drafts in a state (nil means any), newest first, starting below before.
func (s DraftStore) List(setting string, state *model.DraftState, before int64, limit int) ([]*model.Draft, error) {
	return findAll(newestFirst(s.of(setting, state), "id", before, limit), (*draftRecord).draft)
}

// Count counts what List pages through.
func (s DraftStore) Count(setting string, state *model.DraftState) (int, error) {
	return count(s.of(setting, state))
}

func (s DraftStore) of(setting string, state *model.DraftState) *gorm.DB {
	query := s.gorm.Model(&draftRecord{}).Where("setting = ?", setting)
	if state != nil {
		query = query.Where("state = ?", *state)
	}
	return query
}

func (s DraftStore) unchanged(seen *model.Draft) *gorm.DB {
	return s.gorm.Model(&draftRecord{}).Where("id = ? AND edit_version = ? AND state = ?", seen.Sequence, seen.EditVersion, seen.State)
}

// Replace stores next and reports true, unless the draft is no longer as it was seen. It locks the draft.
func (s DraftStore) Replace(seen, next *model.Draft) (bool, error) {
	result := s.unchanged(seen).Select("*").Omit("id").Updates(newDraftRecord(next))
	return result.RowsAffected > 0, result.Error
}

// Delete deletes a draft with its changes and reports true, unless it is no longer as it was seen.
func (s DraftStore) Delete(seen *model.Draft) (bool, error) {
	result := s.unchanged(seen).Delete(&draftRecord{})
	return result.RowsAffected > 0, result.Error
}

// DeleteOldPublished deletes a setting's published drafts, except so many of those that were published last.
func (s DraftStore) DeleteOldPublished(setting string, keep int) error {
	published := new(model.DraftPublished)
	latest := s.of(setting, published).Select("id").Order("updated_at DESC, id DESC").Limit(keep)
	return s.of(setting, published).Where("id NOT IN (?)", latest).Delete(&draftRecord{}).Error
}

// Changes returns a draft's changes, oldest first.
func (s DraftStore) Changes(sequence int64) ([]edit.Entry, error) {
	var records []draftChangeRecord
	if err := s.gorm.Where("draft_id = ?", sequence).Order("number").Find(&records).Error; err != nil {
		return nil, err
	}
	entries := make([]edit.Entry, len(records))
	for i, r := range records {
		entries[i] = edit.Entry{Number: r.Number, EditVersion: r.EditVersion, Actor: r.Actor, At: r.At.UTC()}
		if err := json.Unmarshal([]byte(r.Body), &entries[i].Change); err != nil {
			return nil, fmt.Errorf("read change %d of draft %d: %w", r.Number, sequence, err)
		}
	}
	return entries, nil
}

// AddChanges stores more changes of a draft.
func (s DraftStore) AddChanges(sequence int64, entries []edit.Entry) error {
	records := make([]draftChangeRecord, len(entries))
	for i, entry := range entries {
		body, err := entry.Change.MarshalJSON()
		if err != nil {
			return err
		}
		records[i] = draftChangeRecord{
			sequence, entry.Number, entry.EditVersion, entry.Actor, entry.At, string(body), nullIfZero(entry.Change.Blob()),
		}
	}
	return s.gorm.CreateInBatches(records, changesPerStatement).Error
}

// DeleteChanges deletes the changes that have those numbers.
func (s DraftStore) DeleteChanges(sequence int64, numbers []int) error {
	for some := range slices.Chunk(numbers, changesPerStatement) {
		if err := s.gorm.Where("draft_id = ? AND number IN ?", sequence, some).Delete(&draftChangeRecord{}).Error; err != nil {
			return err
		}
	}
	return nil
}

// BlobsInUse returns the hashes of the lists of sources that a setting's drafts are on top of, and of the files that they add.
func (s DraftStore) BlobsInUse(setting string) (sources, files []string, err error) {
	if err := s.of(setting, nil).Distinct().Pluck("sources_hash", &sources).Error; err != nil {
		return nil, nil, err
	}
	err = s.gorm.Model(&draftChangeRecord{}).Where("blob_hash IS NOT NULL AND draft_id IN (?)", s.of(setting, nil).Select("id")).
		Pluck("blob_hash", &files).Error
	return sources, files, err
}
