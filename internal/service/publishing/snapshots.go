package publishing

import (
	"context"
	"fmt"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/model"
)

// memoryPerByte estimates the heap of a parsed, indexed bundle per byte of its text.
const memoryPerByte = 8

// snapshotCache is keyed by hash alone, which covers the setting.
type snapshotCache = cache.Cache[string, *content.Snapshot]

func newSnapshotCache(bytes int64) snapshotCache {
	return cache.Sized(bytes, func(_ string, snapshot *content.Snapshot) int { return snapshot.Size() * memoryPerByte })
}

// Snapshot returns the content of a revision.
func (s *Service) Snapshot(ctx context.Context, revision *model.Revision) (*content.Snapshot, error) {
	return s.snapshots.Load(revision.Hash, func() (*content.Snapshot, error) {
		// Others may be waiting for the same load, so it outlives a caller who leaves.
		return db.Query(context.WithoutCancel(ctx), s.database, func(session *db.Session) (*content.Snapshot, error) {
			return load(session, revision.Setting, revision.Hash)
		})
	})
}

// SnapshotIn is Snapshot for a caller that holds a session.
func (s *Service) SnapshotIn(session *db.Session, setting, hash string) (*content.Snapshot, error) {
	if snapshot, ok := s.snapshots.Get(hash); ok {
		return snapshot, nil
	}
	snapshot, err := load(session, setting, hash)
	if err != nil {
		return nil, err
	}
	return s.snapshots.SetIfAbsent(hash, snapshot), nil
}

func load(session *db.Session, setting, hash string) (*content.Snapshot, error) {
	bundle, origins, err := session.Revisions().Load(setting, hash)
	if err != nil {
		return nil, err
	}
	if bundle == nil {
		return nil, model.Errorf(model.Unavailable, "revision %s was pruned while it was being read; ask again", hash)
	}
	snapshot, err := content.Decode(interpreted.BuiltIn(), bundle, origins)
	if err != nil {
		return nil, fmt.Errorf("decode revision %s: %w", hash, err)
	}
	return snapshot, nil
}

// LockRelease keeps a world's release in place until the transaction ends, and returns
// it with its content. It is the first lock of any transaction on a world.
func (s *Service) LockRelease(tx *db.Session, world model.World) (*model.Release, *content.Snapshot, error) {
	release, err := s.lock(tx, world, false)
	if err != nil {
		return nil, nil, err
	}
	if release == nil {
		return nil, nil, NotReleased(world)
	}
	snapshot, err := s.SnapshotIn(tx, world.Setting, release.Revision.Hash)
	return release, snapshot, err
}

// LockRevisions keeps a setting's revisions from being pruned while one of them
// is released or scheduled. It comes before the world's lock, and holds up no trade.
func LockRevisions(tx *db.Session, setting string) error { return tx.Lock("revisions/" + setting) }

// LockIntegrations lets one transaction at a time change the endpoints that a
// world calls. It holds up no trade, and refuses a world that has no release.
func LockIntegrations(tx *db.Session, world model.World) error {
	release, err := tx.Releases().LockWorld(world, false)
	if err != nil {
		return err
	}
	if release == 0 {
		return NotReleased(world)
	}
	return tx.Lock("integrations/" + world.Setting + "/" + world.Channel)
}

// NotReleased refuses a change to a world that has no release.
func NotReleased(world model.World) error {
	return model.Refusef(model.CodeNotFound, "setting %.128q has no release on channel %.128q", world.Setting, world.Channel).At("setting")
}

func (s *Service) lock(tx *db.Session, world model.World, exclusively bool) (*model.Release, error) {
	sequence, err := tx.Releases().LockWorld(world, exclusively)
	if err != nil || sequence == 0 {
		return nil, err
	}
	if known := s.channels.Load().Of(world); known != nil && known.Sequence == sequence {
		return known, nil
	}
	return tx.Releases().BySequence(sequence)
}
