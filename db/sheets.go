package db

import (
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type sheetRecord struct {
	Key         saveKey `gorm:"embedded"`
	RunNumber   *int64
	Ruleset     string
	Name        *string
	EditVersion int
	CreatedAt   time.Time
	UpdatedAt   time.Time
	Document    []byte
	Live        []byte
}

func (sheetRecord) TableName() string { return "sheets" }

// sheet converts a record. Its Run holds only the run's reference; findSheets loads the rest.
func (r *sheetRecord) sheet() *model.Sheet {
	sheet := &model.Sheet{
		SaveRef: r.Key.ref(), SheetDocuments: model.SheetDocuments{Document: r.Document, Live: r.Live},
		Name: r.Name, Ruleset: r.Ruleset, EditVersion: r.EditVersion, CreatedAt: r.CreatedAt.UTC(), UpdatedAt: r.UpdatedAt.UTC(),
	}
	if r.RunNumber != nil {
		sheet.Run = &model.Run{SaveRef: model.SaveRef{Player: sheet.Player, Number: *r.RunNumber}}
	}
	return sheet
}

// SheetFilter selects among one player's sheets.
type SheetFilter struct {
	Player model.Player
	// RunNumber, unless 0, keeps the sheets of that run.
	RunNumber int64
	// InRun, unless nil, keeps the sheets that are in a run, or those that are in none.
	InRun *bool
}

// SheetScan selects the sheets of one ruleset, whoever they belong to.
type SheetScan struct {
	Ruleset string
	// A nil Settings means all settings, and a nil Channel all channels.
	Settings []string
	Channel  *string
}

// SheetStore holds sheets. Whatever changes one holds its player's lock.
type SheetStore struct{ gorm *gorm.DB }

// Sheets returns the store of sheets.
func (s *Session) Sheets() SheetStore { return SheetStore{s.gorm} }

// Create numbers a sheet and stores it.
func (s SheetStore) Create(sheet *model.Sheet) error {
	if err := numberSave(s.gorm, &sheet.SaveRef); err != nil {
		return err
	}
	record := sheetRecord{
		Key: keyOfSave(sheet.SaveRef), Ruleset: sheet.Ruleset, Name: sheet.Name, EditVersion: sheet.EditVersion,
		CreatedAt: sheet.CreatedAt, UpdatedAt: sheet.UpdatedAt, Document: sheet.Document, Live: sheet.Live,
	}
	if sheet.Run != nil {
		record.RunNumber = &sheet.Run.Number
	}
	return s.gorm.Create(&record).Error
}

// Find returns one sheet, or nil.
func (s SheetStore) Find(ref model.SaveRef) (*model.Sheet, error) {
	found, err := s.findSheets(ofSave(s.gorm, ref))
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// List returns sheets, newest first, starting below the number before.
func (s SheetStore) List(filter SheetFilter, before int64, limit int) ([]*model.Sheet, error) {
	return s.findSheets(newestFirst(s.matching(filter), "number", before, limit))
}

// Count counts what List pages through.
func (s SheetStore) Count(filter SheetFilter) (int, error) { return count(s.matching(filter)) }

// Numbers returns the numbers of the sheets that List pages through.
func (s SheetStore) Numbers(filter SheetFilter) (numbers []int64, err error) {
	err = s.matching(filter).Pluck("number", &numbers).Error
	return numbers, err
}

func (s SheetStore) matching(filter SheetFilter) *gorm.DB {
	query := ofPlayer(s.gorm.Model(&sheetRecord{}), filter.Player)
	if filter.RunNumber != 0 {
		query = query.Where("run_number = ?", filter.RunNumber)
	}
	if filter.InRun != nil {
		query = query.Where("(run_number IS NOT NULL) = ?", *filter.InRun)
	}
	return query
}

// Scan returns the sheets that follow after, in the order of their keys.
func (s SheetStore) Scan(scan SheetScan, after model.SaveRef, limit int) ([]*model.Sheet, error) {
	query := s.gorm.Where("ruleset = ? AND (setting, channel, player, number) > (?, ?, ?, ?)",
		scan.Ruleset, after.Player.Setting, after.Player.Channel, after.Player.Key, after.Number)
	if scan.Settings != nil {
		query = query.Where("setting IN ?", scan.Settings)
	}
	if scan.Channel != nil {
		query = query.Where("channel = ?", *scan.Channel)
	}
	return s.findSheets(query.Order("setting, channel, player, number").Limit(limit))
}

// findSheets gets the runs of all the sheets with one more query. It leaves out
// a sheet whose run was deleted between the two, which took the sheet with it.
func (s SheetStore) findSheets(query *gorm.DB) ([]*model.Sheet, error) {
	found, err := findAll(query, (*sheetRecord).sheet)
	if err != nil {
		return nil, err
	}
	runs, err := s.runsOf(found)
	if err != nil {
		return nil, err
	}
	sheets := found[:0]
	for _, sheet := range found {
		if sheet.Run != nil {
			sheet.Run = runs[sheet.Run.SaveRef]
			if sheet.Run == nil {
				continue
			}
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func (s SheetStore) runsOf(sheets []*model.Sheet) (map[model.SaveRef]*model.Run, error) {
	runs, wanted := map[model.SaveRef]*model.Run{}, s.gorm
	for _, sheet := range sheets {
		if sheet.Run == nil {
			continue
		}
		if _, asked := runs[sheet.Run.SaveRef]; !asked {
			runs[sheet.Run.SaveRef], wanted = nil, wanted.Or(ofSave(s.gorm, sheet.Run.SaveRef))
		}
	}
	if len(runs) == 0 {
		return runs, nil
	}
	found, err := findAll(wanted, (*runRecord).run)
	for _, run := range found {
		runs[run.SaveRef] = run
	}
	return runs, err
}

// Update stores an edit.
func (s SheetStore) Update(sheet *model.Sheet) error {
	return ofSave(s.gorm, sheet.SaveRef).Select("name", "document", "live", "edit_version", "updated_at").UpdateColumns(&sheetRecord{
		Name: sheet.Name, Document: sheet.Document, Live: sheet.Live, EditVersion: sheet.EditVersion, UpdatedAt: sheet.UpdatedAt,
	}).Error
}

// Delete removes a sheet and its checkpoints.
func (s SheetStore) Delete(ref model.SaveRef) error {
	return ofSave(s.gorm, ref).Delete(&sheetRecord{}).Error
}
