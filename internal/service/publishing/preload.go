package publishing

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/model"
)

// Preload brings the content of every current release into memory, where it stays,
// so that no trade waits for it and an outage finds it there. Live channels go first.
func (s *Service) Preload(ctx context.Context) (failures error) {
	releases := s.channels.Load().All()
	for _, live := range []bool{true, false} {
		for _, release := range releases {
			if (release.Channel == model.LiveChannel) == live {
				// The context has no caller, so this builds the projection too.
				_, err := s.Snapshot(ctx, release.Revision)
				failures = errors.Join(failures, err)
			}
		}
	}
	_, needed := s.memory.Bytes()
	isOver := needed > s.config.CacheBytes
	if wasOver := s.overCache.Swap(isOver); isOver && !wasOver {
		s.log.WarnContext(ctx, "the current releases take more memory than "+model.RevisionCache.String()+
			" allows; they stay in memory all the same, so raise it", "bytes", needed, "limit", s.config.CacheBytes)
	}
	return failures
}

// MemoryBytes estimates the memory of the revisions that are loaded, and of what is derived from them.
func (s *Service) MemoryBytes() int64 {
	all, _ := s.memory.Bytes()
	return all
}
