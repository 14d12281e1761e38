// Package registry installs rulesets from a registry: an index, somewhere on the
// web, of package files and their language packs. Nothing that it fetches is
// trusted before its size, SHA-256, name and language match the index.
package registry

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

// DefaultTimeout is enough for the largest package file on a slow line.
const DefaultTimeout = 2 * time.Minute

// The codes with which the registry refuses.
const (
	CodeNotConfigured     = "CATALOG_NOT_CONFIGURED"
	CodeUnavailable       = "CATALOG_UNAVAILABLE"
	CodeEntryInvalid      = "CATALOG_ENTRY_INVALID"
	CodeFileMismatch      = "CATALOG_FILE_MISMATCH"
	CodeDowngrade         = "CATALOG_DOWNGRADE"
	CodeNoPreviousVersion = "NO_PREVIOUS_VERSION"
)

// packsChanged changes when any server has committed a change to a pack's state.
var packsChanged = events.NewTopic("catalog packs")

// Config holds the operator's choices about the registry.
type Config struct {
	// URL is the index's. Without one, nothing is ever fetched.
	URL string
	// Timeout bounds the fetching of a package file, and that of all its packs together.
	Timeout time.Duration
}

// Service is the client of one registry.
type Service struct {
	database *db.DB
	library  *library.Service
	bus      *events.Bus
	now      model.Clock
	log      *slog.Logger
	config   Config
	client   *outbound.Client

	index    indexCache
	download atomic.Pointer[Download]
	// working admits one installation or retry at a time, which bounds memory.
	working chan struct{}

	// states is a copy of the stored ones, so that a read can tell at no cost whether to retry.
	states     atomic.Pointer[map[versionID]model.PackState]
	refreshing sync.Mutex
	retries    retryQueue
}

type versionID struct {
	ruleset string
	version int
}

// Dependencies are what a Service works with.
type Dependencies struct {
	Database *db.DB
	Library  *library.Service
	Bus      *events.Bus
	Now      model.Clock
	Log      *slog.Logger
	Outbound outbound.Options
}

// New checks the registry's URL, without calling it.
func New(ctx context.Context, with Dependencies, config Config) (*Service, error) {
	if config.Timeout <= 0 {
		return nil, errors.New("--catalog-timeout must be above 0")
	}
	with.Outbound.RequireHTTPS = true
	s := &Service{
		database: with.Database, library: with.Library, bus: with.Bus, now: with.Now, log: with.Log, config: config,
		client: outbound.New(with.Outbound), working: make(chan struct{}, 1),
		retries: retryQueue{waiting: map[string]cause{}, wake: make(chan struct{}, 1)},
	}
	if err := s.client.CheckURL(config.URL); s.Configured() && err != nil {
		return nil, fmt.Errorf("--catalog-url: %w", err)
	}
	return s, s.refresh(ctx)
}

// Configured reports whether the operator has named a registry.
func (s *Service) Configured() bool { return s.config.URL != "" }

// NotConfigured returns the refusal of a server that has no registry.
func NotConfigured() error {
	return model.Refusef(CodeNotConfigured, "the server has no catalog; start it with --catalog-url")
}

// Run brings the installed rulesets' packs up to date, and then retries those
// that readers miss, until ctx ends.
func (s *Service) Run(ctx context.Context) {
	defer s.client.Close()
	var following sync.WaitGroup
	defer following.Wait()
	following.Go(func() { s.bus.RefreshOnChange(ctx, packsChanged, "the catalog's packs", s.refresh) })

	for _, version := range s.installed() {
		s.retries.add(version.Key, causeEvent)
	}
	s.work(ctx)
}

// installed lists the current version of each ruleset that came from the registry.
func (s *Service) installed() []*model.RulesetVersion {
	var versions []*model.RulesetVersion
	for _, version := range s.library.Index().Current {
		if version.Origin == model.OriginCatalog {
			versions = append(versions, version)
		}
	}
	return versions
}

// Installed returns the current version of the ruleset that a package brought, or nil.
func (s *Service) Installed(packageKey string) *model.RulesetVersion {
	for _, version := range s.installed() {
		if version.Package.Key == packageKey {
			return version
		}
	}
	return nil
}

func (s *Service) refresh(ctx context.Context) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	stored, err := db.Query(ctx, s.database, func(session *db.Session) ([]model.PackState, error) { return session.Packs().List("") })
	if err != nil {
		return err
	}
	states := make(map[versionID]model.PackState, len(stored))
	for _, state := range stored {
		states[versionID{state.Ruleset, state.Version}] = state
	}
	s.states.Store(&states)
	return nil
}

func (s *Service) state(version *model.RulesetVersion) model.PackState {
	state := (*s.states.Load())[versionID{version.Key, version.Version}]
	state.Ruleset, state.Version = version.Key, version.Version
	return state
}

// exclusively runs work once no other is running on this server, and on current state.
func (s *Service) exclusively(ctx context.Context, work func() error) error {
	select {
	case s.working <- struct{}{}:
		defer func() { <-s.working }()
		defer s.download.Store(nil)
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := s.library.Refresh(ctx); err != nil {
		return err
	}
	if err := s.refresh(ctx); err != nil {
		return err
	}
	return work()
}
