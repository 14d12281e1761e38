package publishing

import (
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/model"
)

// Source names a release whose content and presentation are wanted. Revision alone names that revision's
// latest release on any channel. With Channel or Release, it is the revision that that release must have.
type Source struct {
	Revision *string
	// Channel names a channel's current release.
	Channel *string
	// Release is a release's sequence. With Channel, it must be that channel's current release.
	Release *int64
}

// Latest reads a channel's current release from the database, or refuses with model.CodeNotFound. It does not check the caller.
func (s *Service) Latest(ctx context.Context, world model.World) (*model.Release, error) {
	release, err := s.find(ctx, world.Setting, Source{Channel: &world.Channel})
	if model.IsRefusal(err) {
		return nil, NotReleased(world)
	}
	return release, err
}

func (s *Service) find(ctx context.Context, setting string, source Source) (*model.Release, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (*model.Release, error) { return source.find(session, setting) })
}

func (s Source) find(tx *db.Session, setting string) (*model.Release, error) {
	release, err := s.lookUp(tx.Releases(), setting)
	if err != nil {
		return nil, err
	}
	if s.Release != nil && *s.Release != release.Sequence {
		return nil, model.Refusef(model.CodeVersionConflict,
			"that is not the current release of channel %q: it stands at %s, released by %s; look at that, then try again",
			release.Channel, release.Revision.Hash, release.Actor).At("release")
	}
	if s.Revision != nil && *s.Revision != release.Revision.Hash {
		return nil, model.Refusef(model.CodeVersionConflict, "that release of channel %q has revision %s, not %.64q; look at it, then try again",
			release.Channel, release.Revision.Hash, *s.Revision).At("revision")
	}
	return release, nil
}

func (s Source) lookUp(releases db.ReleaseStore, setting string) (*model.Release, error) {
	switch {
	case s.Release != nil && s.Channel == nil:
		release, err := releases.BySequence(*s.Release)
		if err == nil && (release == nil || release.Setting != setting) {
			err = model.Refusef(model.CodeNotFound, "setting %.128q has no release with that id", setting).At("release")
		}
		return release, err
	case s.Channel != nil:
		latest, err := releases.History(model.World{Setting: setting, Channel: *s.Channel}, 0, 1)
		if err != nil {
			return nil, err
		}
		if len(latest) == 0 {
			return nil, model.Refusef(model.CodeNotFound, "setting %.128q has no channel %.128q", setting, *s.Channel).At("fromChannel")
		}
		return latest[0], nil
	case s.Revision != nil:
		release, err := releases.LatestOf(setting, *s.Revision, nil)
		if release == nil && err == nil {
			err = model.Refusef(model.CodeNotFound, "setting %.128q has no revision %.64q; publish it first", setting, *s.Revision).At("revision")
		}
		return release, err
	}
	return nil, model.Refusef(model.CodeInvalidInput, "name a revision, a channel or a release").At("revision")
}
