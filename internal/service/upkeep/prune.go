package upkeep

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/retention"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

const (
	maxDays = 36500
	// deliveriesPerTransaction is small enough that SQLite's one writer is soon free for trades again.
	deliveriesPerTransaction = 2000
)

// Pruning is a request to prune.
type Pruning struct {
	// Setting is nil for all that the caller's key is for.
	Setting       *string
	OlderThanDays int
	KeepRollbacks int
	DryRun        bool
}

// Pruned is what was deleted or, in a dry run, would be.
type Pruned struct {
	Revisions  []*model.PrunedRevision
	Deliveries int64
	Blobs      blobs.Pruned
}

// Prune deletes what is old and unused. If it is interrupted, running it again finishes the work.
func (s *Service) Prune(ctx context.Context, request Pruning) (pruned Pruned, err error) {
	switch {
	case request.OlderThanDays < 0 || request.OlderThanDays > maxDays:
		return pruned, model.Refusef(model.CodeInvalidInput, "the age is from 0 to %d days", maxDays).At("olderThanDays")
	case request.KeepRollbacks < 0:
		return pruned, model.Refusef(model.CodeInvalidInput, "the number of rollbacks must not be negative").At("keepRollbacks")
	}
	if err := access.From(ctx).CheckAllChannels(); err != nil {
		return pruned, err
	}
	settings, err := s.settings(ctx, request.Setting)
	if err != nil {
		return pruned, err
	}
	policy := retention.Policy{Since: s.now().AddDate(0, 0, -request.OlderThanDays), Rollbacks: request.KeepRollbacks}
	prune := s.pruneSetting
	if request.DryRun {
		prune = s.dryRun
	}
	for _, setting := range settings {
		more, err := prune(ctx, setting, policy)
		if err != nil {
			return Pruned{}, err
		}
		pruned.Revisions, pruned.Deliveries = append(pruned.Revisions, more.Revisions...), pruned.Deliveries+more.Deliveries
		pruned.Blobs = blobs.Pruned{Count: pruned.Blobs.Count + more.Blobs.Count, Bytes: pruned.Blobs.Bytes + more.Blobs.Bytes}
	}
	return pruned, nil
}

func (s *Service) settings(ctx context.Context, only *string) ([]string, error) {
	caller := access.From(ctx)
	// Files may have been uploaded for a setting that was never published.
	keys, err := db.Query(ctx, s.database, (*db.Session).SettingsWithBlobs)
	if err != nil {
		return nil, err
	}
	for _, release := range s.publishing.Channels(ctx).All() {
		keys = append(keys, release.Setting)
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return caller.CheckWorld(model.World{Setting: key}) != nil })
	slices.Sort(keys)
	if only == nil {
		return slices.Compact(keys), nil
	}
	if err := caller.CheckWorld(model.World{Setting: *only}); err != nil {
		return nil, err
	}
	if !slices.Contains(keys, *only) {
		return nil, model.Refusef(model.CodeNotFound, "there is no setting %.128q", *only).At("setting")
	}
	return []string{*only}, nil
}

// unneeded returns the revisions that can be deleted. It reads the log before it looks for references, because
// every trade under a release has committed by the time that the log shows the release as replaced.
func unneeded(store db.PruneStore, policy retention.Policy) ([]*model.PrunedRevision, error) {
	log, err := store.Log()
	if err != nil {
		return nil, err
	}
	return store.Unreferenced(policy.Needed(log))
}

func (s *Service) dryRun(ctx context.Context, setting string, policy retention.Policy) (pruned Pruned, err error) {
	err = s.database.ReadConsistent(ctx, func(session *db.Session) (err error) {
		pruned.Revisions, err = unneeded(session.Pruning(setting), policy)
		if err == nil {
			pruned.Deliveries, err = session.Pruning(setting).CountDelivered(policy.Since)
		}
		return err
	})
	if err != nil {
		return pruned, err
	}
	var hashes []string
	for _, revision := range pruned.Revisions {
		hashes = append(hashes, revision.Hash)
	}
	pruned.Blobs, err = s.blobs.WouldPrune(ctx, setting, hashes)
	return pruned, err
}

func (s *Service) pruneSetting(ctx context.Context, setting string, policy retention.Policy) (pruned Pruned, err error) {
	pruned.Deliveries, err = s.pruneDeliveries(ctx, setting, policy.Since)
	if err != nil {
		return pruned, err
	}
	err = s.database.Write(ctx, func(tx *db.Session) (err error) {
		if err := publishing.LockRevisions(tx, setting); err != nil {
			return err
		}
		revisions, err := unneeded(tx.Pruning(setting), policy)
		if err != nil {
			return err
		}
		pruned.Revisions, err = tx.Pruning(setting).DeleteRevisions(revisions)
		if err != nil || len(pruned.Revisions) == 0 && pruned.Deliveries == 0 {
			return err
		}
		s.publishing.Announce(ctx, tx)
		return access.Audit(ctx, tx, model.AuditEntry{At: s.now(), Action: "storagePrune", World: model.World{Setting: setting},
			Summary: fmt.Sprintf("deleted %d revisions and %d webhook deliveries", len(pruned.Revisions), pruned.Deliveries)})
	})
	if err != nil {
		return pruned, err
	}
	pruned.Blobs, err = s.blobs.Prune(ctx, setting)
	return pruned, err
}

func (s *Service) pruneDeliveries(ctx context.Context, setting string, before time.Time) (total int64, err error) {
	for {
		deleted, err := db.Transact(ctx, s.database, func(tx *db.Session) (int64, error) {
			return tx.Pruning(setting).DeleteDelivered(before, deliveriesPerTransaction)
		})
		total += deleted
		if deleted < deliveriesPerTransaction {
			return total, err
		}
	}
}
