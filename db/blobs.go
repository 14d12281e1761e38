package db

import (
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// hashesPerStatement keeps a list of parameters within what both databases accept.
const hashesPerStatement = 5000

type blobRecord struct {
	ID        int64
	Setting   string
	Hash      *string
	Bytes     int64
	Damaged   bool
	KeepUntil *time.Time
	// PublicMediaType is null unless the blob has been a public asset on the live channel.
	PublicMediaType *string
}

func (blobRecord) TableName() string { return "blobs" }

type blobChunkRecord struct {
	BlobID   int64 `gorm:"primaryKey;autoIncrement:false"`
	Number   int64 `gorm:"primaryKey;autoIncrement:false"`
	Checksum int64
	Data     []byte
}

func (blobChunkRecord) TableName() string { return "blob_chunks" }

// BlobChunk is one compressed piece of a blob. The first has the number 0.
type BlobChunk struct {
	Number   int64
	Checksum int64
	Data     []byte
}

// BlobStore holds the blobs of one setting.
type BlobStore struct {
	session *Session
	setting string
}

// Blobs returns the store of a setting's blobs.
func (s *Session) Blobs(setting string) BlobStore { return BlobStore{s, setting} }

func (s BlobStore) blobs() *gorm.DB {
	return s.session.gorm.Model(&blobRecord{}).Where("setting = ?", s.setting)
}

// Lock keeps the setting's blobs and revisions from being pruned until the transaction ends.
func (s BlobStore) Lock() error { return s.session.Lock("revisions/" + s.setting) }

// Begin adds a blob that has no hash yet, and returns its id.
func (s BlobStore) Begin(keepUntil time.Time) (int64, error) {
	record := blobRecord{Setting: s.setting, KeepUntil: &keepUntil}
	err := s.session.gorm.Create(&record).Error
	return record.ID, err
}

// AddChunks adds to a blob that Begin returned.
func (s BlobStore) AddChunks(id int64, chunks []BlobChunk) error {
	return insert(s.session.gorm, chunks, func(c BlobChunk) blobChunkRecord { return blobChunkRecord{id, c.Number, c.Checksum, c.Data} })
}

// Finish gives a blob its hash, which makes it readable. It replaces a blob with the same hash. Call Lock first.
func (s BlobStore) Finish(id int64, hash string, bytes int64) error {
	var replaced []blobRecord
	if err := s.blobs().Model(&replaced).Clauses(clause.Returning{}).Where("hash = ?", hash).Delete(&replaced).Error; err != nil {
		return err
	}
	finished := &blobRecord{Hash: &hash, Bytes: bytes}
	if len(replaced) > 0 {
		finished.PublicMediaType = replaced[0].PublicMediaType
	}
	return s.blobs().Where("id = ?", id).Updates(finished).Error
}

// Delete deletes blobs with their chunks.
func (s BlobStore) Delete(ids ...int64) error {
	return s.blobs().Where("id IN ?", ids).Delete(&blobRecord{}).Error
}

// Sizes returns the size in bytes of each of these blobs that is stored and not known to be damaged.
func (s BlobStore) Sizes(hashes []string) (map[string]int64, error) {
	sizes := make(map[string]int64, len(hashes))
	for some := range slices.Chunk(hashes, hashesPerStatement) {
		var found []blobRecord
		if err := s.blobs().Select("hash", "bytes").Where("hash IN ? AND NOT damaged", some).Find(&found).Error; err != nil {
			return nil, err
		}
		for _, record := range found {
			sizes[*record.Hash] = record.Bytes
		}
	}
	return sizes, nil
}

// FoundChunk is a chunk with the size of its whole blob. Data is empty if the blob has lost that chunk.
type FoundChunk struct {
	BlobBytes int64
	Checksum  int64
	Data      []byte
}

// Chunk returns one chunk of a blob, or nil if there is no such blob.
func (s BlobStore) Chunk(hash string, number int64) (*FoundChunk, error) {
	return findOne[FoundChunk](s.blobs().Select("bytes AS blob_bytes, coalesce(checksum, 0) AS checksum, data").
		Joins("LEFT JOIN blob_chunks ON blob_id = blobs.id AND number = ?", number).Where("hash = ?", hash))
}

// MarkDamaged makes Sizes leave a blob out, so that it is uploaded again.
func (s BlobStore) MarkDamaged(hash string) error {
	return s.blobs().Where("hash = ?", hash).Update("damaged", true).Error
}

// MarkUsed ends the time for which these blobs are kept just because they are new.
func (s BlobStore) MarkUsed(hashes []string) error {
	for some := range slices.Chunk(hashes, hashesPerStatement) {
		if err := s.blobs().Where("hash IN ? AND keep_until IS NOT NULL", some).Update("keep_until", nil).Error; err != nil {
			return err
		}
	}
	return nil
}

// ListedBlob describes a stored blob. Hash is empty if it is not readable.
type ListedBlob struct {
	ID    int64
	Hash  string
	Bytes int64
}

// All lists the readable blobs.
func (s BlobStore) All() ([]ListedBlob, error) { return s.list(s.blobs().Where("hash IS NOT NULL")) }

// Prunable lists the blobs that are no longer kept for being new.
func (s BlobStore) Prunable(now time.Time) ([]ListedBlob, error) {
	return s.list(s.blobs().Where("keep_until IS NULL OR keep_until < ?", now))
}

func (s BlobStore) list(query *gorm.DB) ([]ListedBlob, error) {
	return findAll(query.Order("id"), func(r *blobRecord) ListedBlob { return ListedBlob{r.ID, zeroIfNull(r.Hash), r.Bytes} })
}

// RemoveHashes makes blobs unreadable, which is quick however large they are. Call Lock first, and Delete afterwards.
func (s BlobStore) RemoveHashes(ids []int64) error {
	for some := range slices.Chunk(ids, hashesPerStatement) {
		if err := s.blobs().Where("id IN ?", some).Update("hash", nil).Error; err != nil {
			return err
		}
	}
	return nil
}

// SettingsWithBlobs lists the settings that have a blob, whether or not they have a release.
func (s *Session) SettingsWithBlobs() (settings []string, err error) {
	err = s.gorm.Model(&blobRecord{}).Distinct().Pluck("setting", &settings).Error
	return settings, err
}

// MarkPublic records that these blobs are public assets of one media type.
func (s BlobStore) MarkPublic(mediaType string, hashes []string) error {
	for some := range slices.Chunk(hashes, hashesPerStatement) {
		unmarked := s.blobs().Where("hash IN ? AND coalesce(public_media_type, '') <> ?", some, mediaType)
		if err := unmarked.Update("public_media_type", mediaType).Error; err != nil {
			return err
		}
	}
	return nil
}

// PublicAsset is a blob that MarkPublic has marked.
type PublicAsset struct{ Setting, MediaType string }

// PublicAssets lists the public assets of all settings that have a hash, the oldest first and the damaged ones last.
func (s *Session) PublicAssets(hash string) ([]PublicAsset, error) {
	return findAll(s.gorm.Where("hash = ? AND public_media_type IS NOT NULL", hash).Order("damaged, id"),
		func(r *blobRecord) PublicAsset { return PublicAsset{r.Setting, *r.PublicMediaType} })
}
