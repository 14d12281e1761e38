package db

import (
	"cmp"
	"time"

	"gorm.io/gorm"

	"github.com/lorekeep/lorekeep/model"
)

type scheduledReleaseRecord struct {
	ID               int64
	Setting          string
	Channel          string
	SourceRelease    int64
	Series           *int64
	DueAt            time.Time
	State            model.ScheduledReleaseState
	Reason           string
	ResultingRelease *int64
	Note             string
	Actor            string
	CreatedAt        time.Time
}

func (scheduledReleaseRecord) TableName() string { return "scheduled_releases" }

func (r *scheduledReleaseRecord) scheduledRelease() *model.ScheduledRelease {
	return &model.ScheduledRelease{
		Sequence: r.ID, World: model.World{Setting: r.Setting, Channel: r.Channel},
		SourceRelease: r.SourceRelease, Series: cmp.Or(zeroIfNull(r.Series), r.ID), At: r.DueAt.UTC(),
		State: r.State, Reason: r.Reason, ResultingRelease: zeroIfNull(r.ResultingRelease),
		Note: r.Note, Actor: r.Actor, CreatedAt: r.CreatedAt.UTC(),
	}
}

// ScheduledReleaseStore holds planned releases. Change one only while its world is locked.
type ScheduledReleaseStore struct{ gorm *gorm.DB }

// ScheduledReleases returns the store of planned releases.
func (s *Session) ScheduledReleases() ScheduledReleaseStore { return ScheduledReleaseStore{s.gorm} }

// Add stores a pending release. A Series of 0 starts a new one.
func (s ScheduledReleaseStore) Add(r *model.ScheduledRelease) (*model.ScheduledRelease, error) {
	record := scheduledReleaseRecord{
		Setting: r.Setting, Channel: r.Channel, SourceRelease: r.SourceRelease, Series: nullIfZero(r.Series),
		DueAt: r.At.UTC(), State: model.SchedulePending, Note: r.Note, Actor: r.Actor, CreatedAt: r.CreatedAt,
	}
	if err := s.gorm.Create(&record).Error; err != nil {
		return nil, err
	}
	return s.BySequence(record.ID)
}

// BySequence returns one, or nil.
func (s ScheduledReleaseStore) BySequence(sequence int64) (*model.ScheduledRelease, error) {
	return findFirst(s.gorm.Where("id = ?", sequence), (*scheduledReleaseRecord).scheduledRelease)
}

// Pending returns the first of all worlds' pending releases, in the order in which they are due.
func (s ScheduledReleaseStore) Pending(limit int) ([]*model.ScheduledRelease, error) {
	// The state is a literal, so that the partial index applies.
	return findAll(s.gorm.Where("state = 'PENDING'").Order("due_at, id").Limit(limit), (*scheduledReleaseRecord).scheduledRelease)
}

// List returns a world's scheduled releases in those states (nil means any), newest first, starting below before.
// A world without a channel stands for all those of its setting.
func (s ScheduledReleaseStore) List(
	world model.World, states []model.ScheduledReleaseState, before int64, limit int,
) ([]*model.ScheduledRelease, error) {
	return findAll(newestFirst(s.of(world, states...), "id", before, limit), (*scheduledReleaseRecord).scheduledRelease)
}

// Count counts what List pages through.
func (s ScheduledReleaseStore) Count(world model.World, states ...model.ScheduledReleaseState) (int, error) {
	return count(s.of(world, states...))
}

// UpdateState stores a scheduled release's state, reason and resulting release.
func (s ScheduledReleaseStore) UpdateState(r *model.ScheduledRelease) error {
	return s.gorm.Model(&scheduledReleaseRecord{ID: r.Sequence}).Select("state", "reason", "resulting_release").
		Updates(scheduledReleaseRecord{State: r.State, Reason: r.Reason, ResultingRelease: nullIfZero(r.ResultingRelease)}).Error
}

// Hold holds back a world's pending releases, except those of one series, and returns them.
func (s ScheduledReleaseStore) Hold(world model.World, exceptSeries int64, reason string) ([]*model.ScheduledRelease, error) {
	held, err := s.WouldHold(world, exceptSeries)
	if len(held) == 0 {
		return nil, err
	}
	for _, scheduled := range held {
		scheduled.State, scheduled.Reason = model.ScheduleHeld, reason
	}
	return held, s.pendingOutside(world, exceptSeries).Select("state", "reason").
		Updates(scheduledReleaseRecord{State: model.ScheduleHeld, Reason: reason}).Error
}

// WouldHold returns what Hold would hold back, in the order in which they are due.
func (s ScheduledReleaseStore) WouldHold(world model.World, exceptSeries int64) ([]*model.ScheduledRelease, error) {
	return findAll(s.pendingOutside(world, exceptSeries).Order("due_at, id"), (*scheduledReleaseRecord).scheduledRelease)
}

func (s ScheduledReleaseStore) pendingOutside(world model.World, series int64) *gorm.DB {
	return s.of(world, model.SchedulePending).Where("coalesce(series, id) <> ?", series)
}

func (s ScheduledReleaseStore) of(world model.World, states ...model.ScheduledReleaseState) *gorm.DB {
	query := s.gorm.Model(&scheduledReleaseRecord{}).Where("setting = ?", world.Setting)
	if world.Channel != "" {
		query = query.Where("channel = ?", world.Channel)
	}
	if states != nil {
		query = query.Where("state IN ?", states)
	}
	return query
}
