package db

import (
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/lorekeep/lorekeep/internal/rules/content/retention"
	"github.com/lorekeep/lorekeep/model"
)

// PruneStore finds and deletes what one setting no longer needs.
type PruneStore struct {
	gorm    *gorm.DB
	session *Session
	setting string
}

// Pruning returns the store for pruning a setting.
func (s *Session) Pruning(setting string) PruneStore { return PruneStore{s.gorm, s, setting} }

func (s PruneStore) inSetting() *gorm.DB { return s.gorm.Where("setting = ?", s.setting) }

// Log returns the releases of all channels, oldest first.
func (s PruneStore) Log() ([]retention.Release, error) {
	query := s.inSetting().Select("id", "channel", "revision", "released_at", "restored_id").Order("id")
	return findAll(query, func(r *releaseRecord) retention.Release {
		return retention.Release{
			Sequence: r.ID, Channel: r.Channel, Revision: r.Revision, ReleasedAt: r.ReleasedAt, Restored: zeroIfNull(r.RestoredID),
		}
	})
}

// Unreferenced returns, oldest first, the revisions that are not among those kept, and that no run, trade or scheduled release names.
func (s PruneStore) Unreferenced(kept map[string]bool) ([]*model.PrunedRevision, error) {
	played, err := s.played()
	if err != nil {
		return nil, err
	}
	// Pending trades come before trades, so that one which settles meanwhile is seen at least once.
	pending, err := findAll(s.inSetting(), func(r *pendingTradeRecord) string { return r.Details.Revision })
	if err != nil {
		return nil, err
	}
	var unscheduled []*model.PrunedRevision
	err = s.inSetting().Model(&revisionRecord{}).
		Select("setting, hash, length(manifest) + coalesce(bundle_bytes, length(bundle) + length(origins)) AS bytes").
		Where("hash NOT IN (?)",
			s.inSetting().Model(&releaseRecord{}).Select("revision").Where("id IN (SELECT source_release FROM scheduled_releases)")).
		Order("published_at, hash").Scan(&unscheduled).Error
	if err != nil {
		return nil, err
	}
	return s.untraded(slices.DeleteFunc(unscheduled, func(r *model.PrunedRevision) bool {
		return kept[r.Hash] || slices.Contains(played, r.Hash) || slices.Contains(pending, r.Hash)
	}))
}

// played returns the revisions that runs are on. It first waits for the commits in progress, so that they count too.
func (s PruneStore) played() (hashes []string, err error) {
	if err := s.session.AwaitCommits(); err != nil {
		return nil, err
	}
	err = s.inSetting().Model(&runRecord{}).Distinct().Pluck("revision", &hashes).Error
	return hashes, err
}

// untraded returns those of the revisions under which nothing was traded.
func (s PruneStore) untraded(revisions []*model.PrunedRevision) (found []*model.PrunedRevision, err error) {
	// Naming the channels lets the database search the index trades_by_revision.
	var channels []string
	if err := s.inSetting().Model(&channelRecord{}).Pluck("channel", &channels).Error; err != nil {
		return nil, err
	}
	for _, revision := range revisions {
		trade, err := findOne[tradeRecord](s.inSetting().Select("id").Where("channel IN ? AND revision = ?", channels, revision.Hash))
		if err != nil {
			return nil, err
		}
		if trade == nil {
			found = append(found, revision)
		}
	}
	return found, nil
}

// ProtectRevision keeps a revision from being deleted until the transaction ends, and
// reports whether it is still stored. Whatever puts a run on a revision calls it first.
func (s PruneStore) ProtectRevision(hash string) (bool, error) {
	return s.lockRevision(hash, "KEY SHARE")
}

func (s PruneStore) lockRevision(hash, strength string) (bool, error) {
	record, err := findOne[revisionRecord](s.inSetting().Clauses(clause.Locking{Strength: strength}).Select("hash").Where("hash = ?", hash))
	return record != nil, err
}

// DeleteRevisions deletes revisions with their releases, and returns those that
// it deleted: it skips a revision that a run has started to use since Unreferenced listed it.
func (s PruneStore) DeleteRevisions(revisions []*model.PrunedRevision) (deleted []*model.PrunedRevision, err error) {
	if len(revisions) == 0 {
		return nil, nil
	}
	for _, revision := range revisions {
		if _, err := s.lockRevision(revision.Hash, clause.LockingStrengthUpdate); err != nil {
			return nil, err
		}
	}
	played, err := s.played()
	if err != nil {
		return nil, err
	}
	for _, revision := range revisions {
		if slices.Contains(played, revision.Hash) {
			continue
		}
		if err := s.deleteRevision(revision.Hash); err != nil {
			return nil, err
		}
		deleted = append(deleted, revision)
	}
	return deleted, nil
}

func (s PruneStore) deleteRevision(hash string) error {
	if err := s.inSetting().Where("revision = ?", hash).Delete(&releaseRecord{}).Error; err != nil {
		return err
	}
	return s.inSetting().Where("hash = ?", hash).Delete(&revisionRecord{}).Error
}

// ListsInUse returns the hashes of the revisions' indexes and of the releases' lists of sources, leaving out those of some revisions.
func (s PruneStore) ListsInUse(except []string) (indexes, sources []string, err error) {
	var revisions []revisionRecord
	if err := s.inSetting().Select("hash", "index_hash").Where("index_hash IS NOT NULL").Find(&revisions).Error; err != nil {
		return nil, nil, err
	}
	var releases []releaseRecord
	if err := s.inSetting().Distinct("revision", "sources_hash").Where("sources_hash IS NOT NULL").Find(&releases).Error; err != nil {
		return nil, nil, err
	}
	for _, r := range revisions {
		if !slices.Contains(except, r.Hash) {
			indexes = append(indexes, *r.IndexHash)
		}
	}
	for _, r := range releases {
		if !slices.Contains(except, r.Revision) {
			sources = append(sources, *r.SourcesHash)
		}
	}
	return indexes, sources, nil
}

// CountDelivered counts what DeleteDelivered would delete.
func (s PruneStore) CountDelivered(before time.Time) (int64, error) {
	n, err := count(s.delivered(before))
	return int64(n), err
}

// DeleteDelivered deletes up to limit deliveries that succeeded and are older than an instant, and counts them.
func (s PruneStore) DeleteDelivered(before time.Time, limit int) (int64, error) {
	// The status is checked again, since one may be replayed while this waits for its row.
	batch := s.delivered(before).Select("id").Limit(limit)
	deleted := s.gorm.Where("id IN (?) AND status = ?", batch, model.WebhookDeliveryStatusDelivered).Delete(&deliveryRecord{})
	return deleted.RowsAffected, deleted.Error
}

func (s PruneStore) delivered(before time.Time) *gorm.DB {
	return s.gorm.Model(&deliveryRecord{}).Where("webhook_id IN (?) AND status = ? AND created_at < ?",
		s.inSetting().Model(&webhookRecord{}).Select("id"), model.WebhookDeliveryStatusDelivered, before)
}
