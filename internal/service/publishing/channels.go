package publishing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Channels is the current release of every channel, at one instant.
type Channels struct {
	// Generation rises whenever this server learns of a release, or of pruning.
	Generation int64
	// releases is sorted by world.
	releases []*model.Release
	// revisions is the number of stored revisions. A change in it reveals that some were pruned.
	revisions int
}

// All returns the releases, sorted by setting and channel. The slice is shared.
func (c *Channels) All() []*model.Release { return c.releases }

// Of returns a world's release, or nil.
func (c *Channels) Of(world model.World) *model.Release {
	i, found := slices.BinarySearchFunc(c.releases, world, func(r *model.Release, w model.World) int { return compareWorlds(r.World, w) })
	if !found {
		return nil
	}
	return c.releases[i]
}

// hashes lists the revision of each release.
func (c *Channels) hashes() []string {
	hashes := make([]string, len(c.releases))
	for i, release := range c.releases {
		hashes[i] = release.Revision.Hash
	}
	return hashes
}

// sameNameInOtherCase returns the channel whose name differs from a new channel's only in letter case, or "".
func (c *Channels) sameNameInOtherCase(world model.World) string {
	if c.Of(world) != nil || world.Channel == model.LiveChannel {
		return ""
	}
	if strings.EqualFold(world.Channel, model.LiveChannel) {
		return model.LiveChannel
	}
	for _, release := range c.releases {
		if release.Setting == world.Setting && strings.EqualFold(release.Channel, world.Channel) {
			return release.Channel
		}
	}
	return ""
}

func compareWorlds(a, b model.World) int {
	return cmp.Or(cmp.Compare(a.Setting, b.Setting), cmp.Compare(a.Channel, b.Channel))
}

type pinKey struct{}

// Pin returns a context in which Channels always returns what it returned
// the first time, so that one response never mixes two releases.
func (s *Service) Pin(ctx context.Context) context.Context {
	return context.WithValue(ctx, pinKey{}, sync.OnceValue(s.channels.Load))
}

// Channels returns every current release, whoever the caller is.
func (s *Service) Channels(ctx context.Context) *Channels {
	if pinned, ok := ctx.Value(pinKey{}).(func() *Channels); ok {
		return pinned()
	}
	return s.channels.Load()
}

// Current returns a world's release, or nil if it has none or the caller may not read it.
func (s *Service) Current(ctx context.Context, world model.World) *model.Release {
	if !access.From(ctx).Reads(world) {
		return nil
	}
	return s.Channels(ctx).Of(world)
}

// Readable returns the current releases that the caller may read, sorted by setting and channel.
func (s *Service) Readable(ctx context.Context) []*model.Release {
	caller := access.From(ctx)
	return slices.DeleteFunc(slices.Clone(s.Channels(ctx).All()), func(r *model.Release) bool { return !caller.Reads(r.World) })
}

func (s *Service) refresh(ctx context.Context) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	var revisions int
	releases, err := db.Query(ctx, s.database, func(session *db.Session) (_ []*model.Release, err error) {
		revisions, err = session.Revisions().Count()
		if err != nil {
			return nil, err
		}
		return session.Releases().Current()
	})
	if err != nil {
		return err
	}
	slices.SortFunc(releases, func(a, b *model.Release) int { return compareWorlds(a.World, b.World) })
	known := s.channels.Load()
	sameRelease := func(a, b *model.Release) bool { return a.Sequence == b.Sequence && a.SourcesHash == b.SourcesHash }
	if revisions != known.revisions || !slices.EqualFunc(releases, known.releases, sameRelease) {
		current := &Channels{Generation: known.Generation + 1, releases: releases, revisions: revisions}
		s.memory.Pin(current.hashes())
		s.channels.Store(current)
		s.released.Clear()
		s.bus.PublishHere(Topic)
	}
	return nil
}

// WarnOfUnknown returns a warning for each of the settings that has no release.
func (s *Service) WarnOfUnknown(ctx context.Context, settings []string) (warnings []string) {
	var known []string
	for _, release := range s.Readable(ctx) {
		known = append(known, release.Setting)
	}
	known = slices.Compact(known)
	for _, setting := range settings {
		if !slices.Contains(known, setting) {
			warnings = append(warnings, fmt.Sprintf("no setting %q has been published yet%s", setting, shape.Suggest(setting, known)))
		}
	}
	return warnings
}
