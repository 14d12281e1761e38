package db

import (
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type checkpointRecord struct {
	Key              saveKey `gorm:"embedded"`
	SheetNumber      int64
	SheetEditVersion int
	Name             *string
	CreatedAt        time.Time
	Document         []byte
	Live             []byte
}

func (checkpointRecord) TableName() string { return "sheet_checkpoints" }

func (r *checkpointRecord) checkpoint(of *model.Sheet) *model.Checkpoint {
	return &model.Checkpoint{
		SaveRef: r.Key.ref(), SheetDocuments: model.SheetDocuments{Document: r.Document, Live: r.Live},
		Sheet: of, SheetEditVersion: r.SheetEditVersion, Name: r.Name, CreatedAt: r.CreatedAt.UTC(),
	}
}

// CheckpointStore holds the checkpoints of sheets, which never change.
type CheckpointStore struct{ gorm *gorm.DB }

// Checkpoints returns the store of checkpoints.
func (s *Session) Checkpoints() CheckpointStore { return CheckpointStore{s.gorm} }

// Create numbers a checkpoint and stores it.
func (s CheckpointStore) Create(c *model.Checkpoint) error {
	if err := numberSave(s.gorm, &c.SaveRef); err != nil {
		return err
	}
	return s.gorm.Create(&checkpointRecord{
		Key: keyOfSave(c.SaveRef), SheetNumber: c.Sheet.Number, SheetEditVersion: c.SheetEditVersion,
		Name: c.Name, CreatedAt: c.CreatedAt, Document: c.Document, Live: c.Live,
	}).Error
}

// Find returns one checkpoint, or nil.
func (s CheckpointStore) Find(ref model.SaveRef) (*model.Checkpoint, error) {
	record, err := findOne[checkpointRecord](ofSave(s.gorm, ref))
	if record == nil {
		return nil, err
	}
	of, err := SheetStore(s).Find(model.SaveRef{Player: ref.Player, Number: record.SheetNumber})
	if of == nil {
		return nil, err
	}
	return record.checkpoint(of), nil
}

// List returns a sheet's checkpoints, newest first, starting below the number before.
func (s CheckpointStore) List(sheet *model.Sheet, before int64, limit int) ([]*model.Checkpoint, error) {
	return findAll(newestFirst(s.of(sheet.SaveRef), "number", before, limit), func(r *checkpointRecord) *model.Checkpoint {
		return r.checkpoint(sheet)
	})
}

// Count counts a sheet's checkpoints.
func (s CheckpointStore) Count(sheet model.SaveRef) (int, error) { return count(s.of(sheet)) }

func (s CheckpointStore) of(sheet model.SaveRef) *gorm.DB {
	return ofPlayer(s.gorm.Model(&checkpointRecord{}), sheet.Player).Where("sheet_number = ?", sheet.Number)
}

// Delete removes a checkpoint.
func (s CheckpointStore) Delete(ref model.SaveRef) error {
	return ofSave(s.gorm, ref).Delete(&checkpointRecord{}).Error
}
