package publishing

import (
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/model"
)

// maxCatchUp bounds the releases that a subscriber who fell behind is sent. It gets the newest.
const maxCatchUp = 1000

// History returns a channel's releases, newest first, starting below the sequence before.
func (s *Service) History(ctx context.Context, world model.World, before int64, limit int) ([]*model.Release, error) {
	return readWorld(ctx, s, world, func(session *db.Session) ([]*model.Release, error) {
		return session.Releases().History(world, before, limit)
	})
}

// CountHistory counts what History pages through.
func (s *Service) CountHistory(ctx context.Context, world model.World) (int, error) {
	return readWorld(ctx, s, world, func(session *db.Session) (int, error) { return session.Releases().CountHistory(world) })
}

// readWorld runs a query about a channel's past or plans, which only the setting's own keys may know.
func readWorld[T any](ctx context.Context, s *Service, world model.World, read func(*db.Session) (T, error)) (T, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		var none T
		return none, err
	}
	return db.Query(ctx, s.database, read)
}

// Follow sends a channel's current release, then each new one in order, until ctx ends.
func (s *Service) Follow(ctx context.Context, world model.World) (<-chan *model.Release, error) {
	if caller := access.From(ctx); !caller.Reads(world) {
		return nil, caller.CheckWorld(world)
	}
	started, sent := false, int64(0)
	return events.Follow(ctx, s.bus, []events.Topic{Topic}, func(ctx context.Context) (releases []*model.Release, err error) {
		current := s.channels.Load().Of(world)
		switch {
		case current == nil || current.Sequence <= sent:
		case !started:
			releases = []*model.Release{current}
		default:
			// Events merge, so there may have been more than one.
			releases, err = db.Query(ctx, s.database, func(session *db.Session) ([]*model.Release, error) {
				return session.Releases().Between(world, sent, current.Sequence, maxCatchUp)
			})
		}
		started = true
		if len(releases) > 0 {
			sent = current.Sequence
		}
		return releases, err
	})
}

// Diff compares a revision with another of its setting, or returns nil if the caller may not read that one.
func (s *Service) Diff(ctx context.Context, fromHash string, to *model.Revision) (*diff.Diff, error) {
	from, err := s.Revision(ctx, to.World, fromHash)
	if from == nil {
		return nil, err
	}
	before, err := s.Snapshot(ctx, from)
	if err != nil {
		return nil, err
	}
	after, err := s.Snapshot(ctx, to)
	if err != nil {
		return nil, err
	}
	return diff.Between(before, after), nil
}

// Manifest returns a revision's manifest as JSON, without loading its bundle, or nil unless the caller may read it.
func (s *Service) Manifest(ctx context.Context, hash string) ([]byte, error) {
	found, err := s.manifests(ctx, func(store db.RevisionStore) ([]db.StoredManifest, error) { return store.ManifestsOf(hash) })
	if len(found) == 0 {
		return nil, err
	}
	return found[0].JSON, nil
}

// EachManifest visits the manifest of every revision that the caller may read, in order of hash.
func (s *Service) EachManifest(ctx context.Context, visit func(manifest []byte) error) error {
	const batch = 100
	for after, more := "", true; more; {
		found, err := s.manifests(ctx, func(store db.RevisionStore) ([]db.StoredManifest, error) {
			all, err := store.Manifests(after, batch)
			more = len(all) == batch
			if more {
				after = all[batch-1].Hash
			}
			return all, err
		})
		for i := 0; err == nil && i < len(found); i++ {
			err = visit(found[i].JSON)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) manifests(
	ctx context.Context, fetch func(db.RevisionStore) ([]db.StoredManifest, error),
) (readable []db.StoredManifest, err error) {
	all, err := db.Query(ctx, s.database, func(session *db.Session) ([]db.StoredManifest, error) { return fetch(session.Revisions()) })
	caller := access.From(ctx)
	for _, manifest := range all {
		if slices.ContainsFunc(manifest.Channels, func(channel string) bool {
			return caller.Reads(model.World{Setting: manifest.Setting, Channel: channel})
		}) {
			if manifest.PublicJSON != nil && !caller.ReadsServerOnly(manifest.Setting) {
				manifest.JSON = manifest.PublicJSON
			}
			readable = append(readable, manifest)
		}
	}
	return readable, err
}
