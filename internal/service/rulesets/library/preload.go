package library

import (
	"cmp"
	"context"
	"errors"
)

// Preload brings each ruleset's current version into memory, so that an outage
// finds it there. It stops when the cache is full.
func (s *Service) Preload(ctx context.Context) (failures error) {
	room := cmp.Or(s.config.CacheBytes, DefaultCacheBytes)
	index := s.Index()
	for _, version := range index.Current {
		if room <= 0 {
			break
		}
		_, err := s.SourceOn(ctx, index, version.Key, version.Version)
		failures = errors.Join(failures, err)
		if held, ok := s.cache.Get(versionID{version.Key, version.Version}); ok {
			room -= int64(held.weight())
		}
	}
	return failures
}
