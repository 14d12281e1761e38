package publishing

import (
	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/model"
)

// ReleaseLock is a lock on a world's release that a transaction has queued.
type ReleaseLock struct {
	service  *Service
	tx       *db.Session
	world    model.World
	sequence db.Queued[int64]
}

// LockRelease keeps a world's release in place until the transaction ends. It is the first lock of any transaction on a world.
func (s *Service) LockRelease(tx *db.Session, world model.World) ReleaseLock {
	return ReleaseLock{s, tx, world, tx.Releases().LockWorld(world, false)}
}

// Get waits for the lock, and returns the release with its content.
func (l ReleaseLock) Get() (*model.Release, *content.Snapshot, error) {
	release, err := l.release()
	if err != nil {
		return nil, nil, err
	}
	if release == nil {
		return nil, nil, NotReleased(l.world)
	}
	snapshot, err := l.service.SnapshotIn(l.tx, l.world.Setting, release.Revision.Hash)
	return release, snapshot, err
}

// release returns nil if the world has none.
func (l ReleaseLock) release() (*model.Release, error) {
	sequence, err := l.sequence.Get()
	if err != nil || sequence == 0 {
		return nil, err
	}
	if known := l.service.channels.Load().Of(l.world); known != nil && known.Sequence == sequence {
		return known, nil
	}
	return l.tx.Releases().BySequence(sequence)
}

// lockToRelease holds a world exclusively until the transaction ends, and returns its release or nil.
func (s *Service) lockToRelease(tx *db.Session, world model.World) (*model.Release, error) {
	return ReleaseLock{s, tx, world, tx.Releases().LockWorld(world, true)}.release()
}

// LockRevisions keeps a setting's revisions from being pruned while one of them
// is released or scheduled. It comes before the world's lock, and holds up no trade.
func LockRevisions(tx *db.Session, setting string) error { return tx.Blobs(setting).Lock() }

// LockIntegrations lets one transaction at a time change the endpoints that a
// world calls. It holds up no trade, and refuses a world that has no release.
func LockIntegrations(tx *db.Session, world model.World) error {
	release, err := tx.Releases().LockWorld(world, false).Get()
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
