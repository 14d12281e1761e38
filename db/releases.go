package db

import (
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/model"
)

type releaseRecord struct {
	ID           int64
	Setting      string
	Channel      string
	Revision     string
	DisplayName  string
	Description  string
	SourceLocale model.Locale
	Launch       *model.Launch `gorm:"serializer:json"`
	Note         string
	Actor        string
	ReleasedAt   time.Time
	RestoredID   *int64
	SourcesHash  *string
}

func (releaseRecord) TableName() string { return "releases" }

type channelRecord struct {
	Setting   string `gorm:"primaryKey"`
	Channel   string `gorm:"primaryKey"`
	ReleaseID int64
}

func (channelRecord) TableName() string { return "channels" }

// releaseRow is a release joined with its revision.
type releaseRow struct {
	Release           releaseRecord `gorm:"embedded"`
	PublishedAt       time.Time
	FirstSourceLocale model.Locale
}

func (row *releaseRow) release() *model.Release {
	r := row.Release
	world := model.World{Setting: r.Setting, Channel: r.Channel}
	return &model.Release{
		Sequence: r.ID, World: world, Note: r.Note, Actor: r.Actor, ReleasedAt: r.ReleasedAt.UTC(), RestoredSequence: zeroIfNull(r.RestoredID),
		SourcesHash:  zeroIfNull(r.SourcesHash),
		Presentation: model.Presentation{DisplayName: r.DisplayName, Description: r.Description, SourceLocale: r.SourceLocale, Launch: r.Launch},
		Revision: &model.Revision{
			World: world, Hash: r.Revision, PublishedAt: row.PublishedAt.UTC(),
			DisplayName: r.DisplayName, Description: r.Description, SourceLocale: r.SourceLocale, FirstSourceLocale: row.FirstSourceLocale,
		},
	}
}

// ReleaseStore holds the log of releases, and each channel's current one.
type ReleaseStore struct{ *Session }

// Releases returns the store of releases.
func (s *Session) Releases() ReleaseStore { return ReleaseStore{s} }

// LockWorld is the first lock of any transaction on a world: shared to rely on
// its release, exclusive to replace it. It returns the current release's
// sequence, or 0 if there is none.
func (s ReleaseStore) LockWorld(world model.World, exclusively bool) Queued[int64] {
	var sequence int64
	read := func(row gorm.Rows) error { return row.Scan(&sequence) }
	if s.can.concurrentWrites {
		s.queue(read, "SELECT lock_world($1, $2, $3)", world.Setting, world.Channel, exclusively)
	} else {
		s.queue(read, "SELECT release_id FROM channels WHERE setting = $1 AND channel = $2", world.Setting, world.Channel)
	}
	return queued(s.Session, &sequence)
}

// Append logs a release and makes it its channel's current one.
func (s ReleaseStore) Append(r *model.Release) (*model.Release, error) {
	record := releaseRecord{
		Setting: r.Setting, Channel: r.Channel, Revision: r.Revision.Hash,
		DisplayName: r.DisplayName, Description: r.Description, SourceLocale: r.SourceLocale, Launch: r.Launch,
		Note: r.Note, Actor: r.Actor, ReleasedAt: r.ReleasedAt,
		RestoredID: nullIfZero(r.RestoredSequence), SourcesHash: nullIfZero(r.SourcesHash),
	}
	if err := s.gorm.Create(&record).Error; err != nil {
		return nil, err
	}
	if err := s.gorm.Clauses(clause.OnConflict{UpdateAll: true}).Create(&channelRecord{r.Setting, r.Channel, record.ID}).Error; err != nil {
		return nil, err
	}
	return s.BySequence(record.ID)
}

// SetSources replaces a release's sources, and reports whether it had others.
func (s ReleaseStore) SetSources(sequence int64, hash string) (bool, error) {
	result := s.gorm.Model(&releaseRecord{}).Where("id = ? AND coalesce(sources_hash, '') <> ?", sequence, hash).Update("sources_hash", hash)
	return result.RowsAffected > 0, result.Error
}

// BySequence returns one release, or nil.
func (s ReleaseStore) BySequence(sequence int64) (*model.Release, error) {
	return findFirst(s.rows().Where("releases.id = ?", sequence), (*releaseRow).release)
}

// Current returns the current release of every channel.
func (s ReleaseStore) Current() ([]*model.Release, error) {
	return findAll(s.rows().Joins("JOIN channels ON channels.release_id = releases.id"), (*releaseRow).release)
}

// History returns a channel's releases, newest first, starting below before.
func (s ReleaseStore) History(world model.World, before int64, limit int) ([]*model.Release, error) {
	return findAll(newestFirst(onChannel(s.rows(), world), "releases.id", before, limit), (*releaseRow).release)
}

// CountHistory counts what History pages through.
func (s ReleaseStore) CountHistory(world model.World) (int, error) {
	return count(onChannel(s.gorm.Model(&releaseRecord{}), world))
}

// Between returns a channel's releases with after < sequence <= last, oldest first. Beyond limit, it drops the oldest.
func (s ReleaseStore) Between(world model.World, after, last int64, limit int) ([]*model.Release, error) {
	query := onChannel(s.rows(), world).Where("releases.id > ?", after)
	releases, err := findAll(newestFirst(query, "releases.id", last+1, limit), (*releaseRow).release)
	slices.Reverse(releases)
	return releases, err
}

// LatestOf returns the newest release of a revision on those channels (nil means any), or nil.
func (s ReleaseStore) LatestOf(setting, hash string, channels []string) (*model.Release, error) {
	return findFirst(onChannels(s.rows(), setting, channels).Where("releases.revision = ?", hash).Order("releases.id DESC"),
		(*releaseRow).release)
}

// PerRevision returns the newest release of each revision on those channels
// (nil means any), newest first, starting below before.
func (s ReleaseStore) PerRevision(setting string, channels []string, before int64, limit int) ([]*model.Release, error) {
	newest := onChannels(s.gorm.Model(&releaseRecord{}), setting, channels).Select("max(id)").Group("revision")
	return findAll(newestFirst(s.rows().Where("releases.id IN (?)", newest), "releases.id", before, limit), (*releaseRow).release)
}

// CountRevisions counts what PerRevision pages through.
func (s ReleaseStore) CountRevisions(setting string, channels []string) (int, error) {
	return count(onChannels(s.gorm.Model(&releaseRecord{}), setting, channels).Distinct("revision"))
}

func (s ReleaseStore) rows() *gorm.DB {
	const firstSourceLocale = `(SELECT earliest.source_locale FROM releases AS earliest
		WHERE earliest.setting = releases.setting AND earliest.revision = releases.revision ORDER BY earliest.id LIMIT 1) AS first_source_locale`
	return s.gorm.Table("releases").Select("releases.*, revisions.published_at, " + firstSourceLocale).
		Joins("JOIN revisions ON revisions.setting = releases.setting AND revisions.hash = releases.revision")
}

func onChannel(query *gorm.DB, world model.World) *gorm.DB {
	return onChannels(query, world.Setting, []string{world.Channel})
}

func onChannels(query *gorm.DB, setting string, channels []string) *gorm.DB {
	query = query.Where("releases.setting = ?", setting)
	if channels != nil {
		query = query.Where("releases.channel IN ?", channels)
	}
	return query
}
