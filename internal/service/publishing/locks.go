package publishing

import (
	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/model"
)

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
func LockRevisions(tx *db.Session, setting string) error { return tx.Blobs(setting).Lock() }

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
