package publishing

import (
	"context"
	"strings"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// releasedKey identifies a cached revision. Callers share an entry only if they may read the same channels.
type releasedKey struct {
	setting, hash string
	// channels is empty for all.
	channels string
}

// Revision returns a revision of the world's setting, or nil unless it has been
// released on a channel that the caller may read. It has the source language of
// its first release, because what is read by hash may be cached forever.
func (s *Service) Revision(ctx context.Context, world model.World, hash string) (*model.Revision, error) {
	found, err := s.findRevision(ctx, world, hash)
	if found == nil {
		return nil, err
	}
	pinned := found.SeenFrom(world)
	pinned.SourceLocale = pinned.FirstSourceLocale
	return pinned, nil
}

func (s *Service) findRevision(ctx context.Context, world model.World, hash string) (*model.Revision, error) {
	if current := s.Current(ctx, world); current != nil && current.Revision.Hash == hash {
		return current.Revision, nil
	}
	caller := access.From(ctx)
	if !caller.Reads(world) {
		return nil, nil
	}
	channels := caller.Channels(world.Setting)
	key := releasedKey{world.Setting, hash, strings.Join(channels, " ")}
	revision, known := s.released.Get(key)
	if !known {
		release, err := db.Query(ctx, s.database, func(session *db.Session) (*model.Release, error) {
			return session.Releases().LatestOf(world.Setting, hash, channels)
		})
		if release == nil {
			return nil, err
		}
		revision = release.Revision
		s.released.Set(key, revision)
	}
	return revision, nil
}

// Revisions returns the newest release of each revision that the caller may
// read, newest first, starting below the sequence before.
func (s *Service) Revisions(ctx context.Context, setting string, before int64, limit int) ([]*model.Release, error) {
	return db.Query(ctx, s.database, func(session *db.Session) ([]*model.Release, error) {
		return session.Releases().PerRevision(setting, access.From(ctx).Channels(setting), before, limit)
	})
}

// CountRevisions counts what Revisions pages through.
func (s *Service) CountRevisions(ctx context.Context, setting string) (int, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (int, error) {
		return session.Releases().CountRevisions(setting, access.From(ctx).Channels(setting))
	})
}

// Release returns a release by its sequence, or nil if the caller may not read it.
func (s *Service) Release(ctx context.Context, sequence int64) (*model.Release, error) {
	if sequence == 0 {
		return nil, nil
	}
	release, err := db.Query(ctx, s.database, func(session *db.Session) (*model.Release, error) {
		return session.Releases().BySequence(sequence)
	})
	if release == nil || !access.From(ctx).Reads(release.World) {
		return nil, err
	}
	return release, nil
}
