package db

import (
	"encoding/json"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
)

type publishedEditsRecord struct {
	ID         int64
	Setting    string
	DraftID    int64
	Body       string
	BlobHashes []string `gorm:"serializer:json"`
}

func (publishedEditsRecord) TableName() string { return "published_edits" }

type releaseEditsRecord struct {
	ReleaseID int64 `gorm:"primaryKey;autoIncrement:false"`
	Setting   string
	Edits     []EditsRef `gorm:"serializer:json"`
}

func (releaseEditsRecord) TableName() string { return "release_edits" }

// EditsRef names the changes that one draft made on one channel.
type EditsRef struct {
	ID    int64 `json:"id"`
	Draft int64 `json:"draft"`
	// Repeat is 0, unless the draft was published on a channel that had its edits already. It rises with each such publication.
	Repeat int `json:"repeat,omitempty"`
}

// PublishedEditStore holds the changes that a setting's drafts have published, and knows which releases have them.
type PublishedEditStore struct {
	gorm    *gorm.DB
	setting string
}

// PublishedEdits returns the store of a setting's published changes.
func (s *Session) PublishedEdits(setting string) PublishedEditStore {
	return PublishedEditStore{s.gorm, setting}
}

func (s PublishedEditStore) inSetting() *gorm.DB { return s.gorm.Where("setting = ?", s.setting) }

// Add stores the changes of a draft.
func (s PublishedEditStore) Add(draft int64, entries []edit.Entry) (EditsRef, error) {
	body, err := json.Marshal(entries)
	if err != nil {
		return EditsRef{}, err
	}
	record := publishedEditsRecord{Setting: s.setting, DraftID: draft, Body: string(body)}
	for _, entry := range entries {
		// A pull reads each version of a data file. Of an asset it reads only the last, which the release's sources keep.
		if blob := entry.Change.Blob(); blob != "" && formats.Of(entry.Change.Path) != "" {
			record.BlobHashes = append(record.BlobHashes, blob)
		}
	}
	err = s.gorm.Create(&record).Error
	return EditsRef{ID: record.ID, Draft: draft}, err
}

// Entries returns the changes that Add stored.
func (s PublishedEditStore) Entries(ref EditsRef) (entries []edit.Entry, err error) {
	var record publishedEditsRecord
	if err := s.inSetting().Where("id = ?", ref.ID).Take(&record).Error; err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(record.Body), &entries); err != nil {
		return nil, fmt.Errorf("read the published edits %d: %w", ref.ID, err)
	}
	return entries, nil
}

// Of returns the edits that some releases have, each release's in the order of their publication. Unknown releases have none.
func (s PublishedEditStore) Of(releases ...int64) ([]EditsRef, error) {
	if len(releases) == 0 {
		return nil, nil
	}
	lists, err := findAll(s.inSetting().Where("release_id IN ?", releases).Order("release_id DESC"),
		func(r *releaseEditsRecord) []EditsRef { return r.Edits })
	return slices.Concat(lists...), err
}

// Set records the edits that a new release has.
func (s PublishedEditStore) Set(release int64, refs []EditsRef) error {
	if len(refs) == 0 {
		return nil
	}
	return s.gorm.Create(&releaseEditsRecord{release, s.setting, refs}).Error
}

// BlobsInUse returns the hashes of the files that a pull may need.
func (s PublishedEditStore) BlobsInUse() ([]string, error) {
	lists, err := findAll(s.inSetting().Select("blob_hashes"), func(r *publishedEditsRecord) []string { return r.BlobHashes })
	return slices.Concat(lists...), err
}
