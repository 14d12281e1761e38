package db

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/model"
)

// marketDayRecord has the key of its run.
type marketDayRecord struct {
	Key       saveKey `gorm:"embedded"`
	Day       int
	Place     string
	State     model.MarketState `gorm:"serializer:json"`
	StartedAt time.Time
}

func (marketDayRecord) TableName() string { return "market_days" }

// MarketDayStore holds the latest market day of each run. Whatever changes one holds its player's lock.
type MarketDayStore struct{ gorm *gorm.DB }

// MarketDays returns the store of market days.
func (s *Session) MarketDays() MarketDayStore { return MarketDayStore{s.gorm} }

// Of returns a run's market day, or nil before its first visit.
func (s MarketDayStore) Of(run *model.Run) (*model.MarketDay, error) {
	return findFirst(ofSave(s.gorm, run.SaveRef), func(r *marketDayRecord) *model.MarketDay {
		return &model.MarketDay{Run: run, Number: r.Day, Place: r.Place, StartedAt: r.StartedAt.UTC(), MarketState: r.State}
	})
}

// Save stores a day in place of its run's last.
func (s MarketDayStore) Save(day *model.MarketDay) error {
	return s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).
		Create(&marketDayRecord{keyOfSave(day.Run.SaveRef), day.Number, day.Place, day.MarketState, day.StartedAt}).Error
}
