// Package library keeps the imported rulesets. A version's content never
// changes; its translations can. Readers are served from memory, and the
// database decides what a writer sees.
package library

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/model"
)

// DefaultCacheBytes is the memory for rulesets unless Config says otherwise.
const DefaultCacheBytes = 1 << 30

// stored changes when any server has committed a change to the library.
var stored = events.NewTopic("library stored")

// Config holds the operator's choices about the library.
type Config struct {
	// Locales narrows the translations that are kept. With none, all are.
	Locales    []model.Locale
	CacheBytes int64
}

// Service imports and serves rulesets.
type Service struct {
	database *db.DB
	bus      *events.Bus
	now      model.Clock
	config   Config

	index atomic.Pointer[Index]
	// refreshing keeps an older read from replacing a newer one.
	refreshing sync.Mutex
	cache      versionCache
	loading    singleflight.Group
	// inventories are keyed by the set of translations, which is replaced whenever one of them changes.
	inventories cache.Cache[*translation.Set, *coverage.Inventory]
	// importing admits one upload at a time, which bounds memory.
	importing chan struct{}
}

// New reads the list of versions. Their content is loaded by Preload, or when it is first asked for.
func New(ctx context.Context, database *db.DB, bus *events.Bus, now model.Clock, config Config) (*Service, error) {
	s := &Service{
		database: database, bus: bus, now: now, config: config, cache: newCache(config.CacheBytes), importing: make(chan struct{}, 1),
		inventories: cache.Expiring[*translation.Set, *coverage.Inventory](cachedInventories, inventoryLife),
	}
	s.index.Store(&Index{})
	return s, s.Refresh(ctx)
}

// Run follows other servers' changes until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var preloaded *Index
	s.bus.RefreshOnChange(ctx, stored, "the library", func(ctx context.Context) error {
		err := s.Refresh(ctx)
		if current := s.Index(); err == nil && current != preloaded {
			err = s.Preload(ctx)
			if model.CodeOf(err) != model.Unavailable {
				preloaded = current
			}
		}
		return err
	})
}

// Locales returns the languages that the operator has limited the library to, if any.
func (s *Service) Locales() []model.Locale { return s.config.Locales }

// Index returns the list of versions as it stands.
func (s *Service) Index() *Index { return s.index.Load() }

// Refresh reads the list of versions now, without waiting to hear of a change.
func (s *Service) Refresh(ctx context.Context) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	return s.database.ReadConsistent(ctx, func(session *db.Session) error {
		index, err := s.indexIn(session)
		if err == nil {
			s.index.Store(index)
		}
		return err
	})
}

// indexIn returns the list of versions that a session sees.
func (s *Service) indexIn(session *db.Session) (*Index, error) {
	stamp, err := session.Library().Stamp()
	if known := s.Index(); err != nil || stamp == known.Stamp {
		return known, err
	}
	versions, err := session.Library().Versions()
	return newIndex(stamp, versions), err
}

// Index is the library's list of versions at one moment. It never changes.
type Index struct {
	// Stamp rises with every import and every change of a translation or a
	// current version, and is the same on all servers. It can key a cache.
	Stamp int64
	// Current has each ruleset's current version, in order of key.
	Current []*model.RulesetVersion

	byKey  map[string][]*model.RulesetVersion
	states map[*model.RulesetVersion]string
}

func newIndex(stamp int64, versions []*model.RulesetVersion) *Index {
	index := &Index{Stamp: stamp, byKey: map[string][]*model.RulesetVersion{}, states: map[*model.RulesetVersion]string{}}
	for _, version := range versions {
		index.byKey[version.Key] = append(index.byKey[version.Key], version)
		if version.IsCurrent {
			index.Current = append(index.Current, version)
		}
	}
	for _, version := range versions {
		index.stateOf(version)
	}
	return index
}

// Versions lists a ruleset's versions, highest first. The slice is shared.
func (x *Index) Versions(key string) []*model.RulesetVersion { return x.byKey[key] }

// CurrentVersion stands for whichever version is current.
const CurrentVersion = 0

// Version returns one version, or nil.
func (x *Index) Version(key string, version int) *model.RulesetVersion {
	versions := x.byKey[key]
	i := slices.IndexFunc(versions, func(v *model.RulesetVersion) bool {
		return v.Version == version || version == CurrentVersion && v.IsCurrent
	})
	if i < 0 {
		return nil
	}
	return versions[i]
}
