package publishing

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/model"
)

// Preload brings the current releases' content into memory, so that an outage
// finds it there. Live channels go first, and it stops when the cache is full.
func (s *Service) Preload(ctx context.Context) (failures error) {
	room := s.config.CacheBytes
	releases := s.channels.Load().All()
	for _, live := range []bool{true, false} {
		for _, release := range releases {
			if room <= 0 || (release.Channel == model.LiveChannel) != live {
				continue
			}
			snapshot, err := s.Snapshot(ctx, release.Revision)
			if err != nil {
				failures = errors.Join(failures, err)
				continue
			}
			room -= int64(snapshot.Size() * memoryPerByte)
		}
	}
	return failures
}
