// Package publishing stores revisions and points channels at them. Readers are
// served from memory; the database decides what a writer sees.
package publishing

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/model"
)

// DefaultCacheBytes is the memory for revisions unless Config says otherwise.
const DefaultCacheBytes = 512 << 20

// maxKnownRevisions bounds the cache that remembers which revisions were released on which channels.
const maxKnownRevisions = 10_000

var (
	// Topic changes once this server is serving a new release.
	Topic = events.NewTopic("releases served")
	// stored changes when any server has committed a release.
	stored = events.NewTopic("releases stored")
)

// Config holds the operator's choices about content.
type Config struct {
	Limits     compiler.Limits
	CacheBytes int64
}

// Hook takes part in the transaction of a release, and can refuse it. Previous is nil for a channel's first.
type Hook func(ctx context.Context, tx *db.Session, previous, next *model.Release) error

// Service publishes and serves content.
type Service struct {
	database *db.DB
	bus      *events.Bus
	blobs    *blobs.Service
	log      *slog.Logger
	now      model.Clock
	config   Config
	hooks    []Hook
	checks   []Check

	channels atomic.Pointer[Channels]
	// refreshing keeps an older read from replacing a newer one.
	refreshing sync.Mutex
	memory     *content.Cache
	loads      loads
	// overCache is set while the current releases alone exceed Config.CacheBytes.
	overCache atomic.Bool
	released  cache.Cache[releasedKey, *model.Revision]
	// compiling lets one upload be compiled at a time, which bounds memory.
	compiling chan struct{}
}

// New loads the current releases.
func New(
	ctx context.Context, database *db.DB, bus *events.Bus, store *blobs.Service, now model.Clock, log *slog.Logger, config Config,
) (*Service, error) {
	s := &Service{
		database: database, bus: bus, blobs: store, log: log, now: now, config: config,
		memory:    content.NewCache(config.CacheBytes),
		loads:     loads{slots: make(chan struct{}, maxLoads)},
		released:  cache.Counted[releasedKey, *model.Revision](maxKnownRevisions),
		compiling: make(chan struct{}, 1),
	}
	s.channels.Store(&Channels{})
	store.AddUser(keepBlobs)
	return s, s.refresh(ctx)
}

// OnRelease adds a hook. Package app adds them all, before it serves.
func (s *Service) OnRelease(hook Hook) { s.hooks = append(s.hooks, hook) }

// Run follows other servers' releases until ctx ends.
func (s *Service) Run(ctx context.Context) {
	var preloaded *Channels
	s.bus.RefreshOnChange(ctx, stored, "the releases", func(ctx context.Context) error {
		err := s.refresh(ctx)
		if current := s.channels.Load(); err == nil && current != preloaded {
			err = s.Preload(ctx)
			if model.CodeOf(err) != model.Unavailable {
				preloaded = current
			}
		}
		return err
	})
}
