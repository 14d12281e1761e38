package registry

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

// After a reader's retry fails, the next waits this long, doubling each time.
const (
	firstBackOff = 2 * time.Second
	maxBackOff   = time.Hour
)

// cause is why packs are fetched. Only a fetch that a reader causes waits for the retry delay.
type cause uint8

const (
	causeRead cause = iota + 1
	// causeEvent is an installation, an author's request, or the server's start.
	causeEvent
)

// retryQueue holds each installed ruleset at most once, which bounds it.
type retryQueue struct {
	mu      sync.Mutex
	waiting map[string]cause
	wake    chan struct{}
}

func (q *retryQueue) add(ruleset string, why cause) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting[ruleset] = max(q.waiting[ruleset], why)
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *retryQueue) takeAll() map[string]cause {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.waiting
	q.waiting = map[string]cause{}
	return taken
}

// NoteRead is told of each read of a library ruleset. If the reader's language
// has a pack that is not held, it is fetched in the background. It never blocks.
func (s *Service) NoteRead(ruleset string, version int, preference locale.Preference) {
	if !s.Configured() || preference.IsZero() {
		return
	}
	state := (*s.states.Load())[versionID{ruleset, version}]
	if !slices.ContainsFunc(state.Packs, func(pack model.LanguagePack) bool { return pack.Hash == "" }) || !s.isDue(state) {
		return
	}
	if record := s.library.Index().Version(ruleset, version); record == nil || !record.IsCurrent {
		return
	}
	missing := s.missing(state)
	chain := locale.Chain(preference, localesOf(s.wanted(state.Packs)), model.DefaultLocale)
	if slices.ContainsFunc(chain, func(l model.Locale) bool { return slices.Contains(missing, l) }) {
		s.retries.add(ruleset, causeRead)
	}
}

func (s *Service) isDue(state model.PackState) bool {
	return state.Retries == 0 || !s.now().Before(state.RetryAt)
}

// RetryAt returns the time before which no reader causes a retry, and false if the next one may.
func (s *Service) RetryAt(version *model.RulesetVersion) (time.Time, bool) {
	state := s.state(version)
	return state.RetryAt, !s.isDue(state)
}

func (s *Service) scheduleRetry(state *model.PackState, why cause) {
	if why != causeRead || len(s.missing(*state)) == 0 {
		state.Retries, state.RetryAt = 0, s.now()
		return
	}
	const enoughDoublings = 16
	state.RetryAt = s.now().Add(min(firstBackOff<<min(state.Retries, enoughDoublings), maxBackOff))
	state.Retries++
}

// FetchPacks brings the packs of a ruleset's current version up to date at once. The key is the ruleset's or its package's.
func (s *Service) FetchPacks(ctx context.Context, key string) (outcome Outcome, err error) {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return outcome, err
	}
	err = s.exclusively(ctx, func() (err error) {
		outcome.Before, err = s.current(key)
		switch {
		case err != nil:
			return err
		case outcome.Before.Origin != model.OriginCatalog:
			return model.Refusef(library.CodeOriginConflict, "the ruleset %s was imported from a file, so it has no packs",
				outcome.Before.Key).At("ruleset")
		case !s.Configured():
			return NotConfigured()
		}
		if err := s.retry(ctx, outcome.Before.Key, causeEvent); err != nil {
			return err
		}
		outcome.Current, err = s.current(key)
		return err
	})
	return outcome, err
}

func (s *Service) work(ctx context.Context) {
	ctx = access.AsServer(ctx)
	for events.Await(ctx, s.retries.wake) {
		waiting := s.retries.takeAll()
		for _, ruleset := range slices.Sorted(maps.Keys(waiting)) {
			err := s.exclusively(ctx, func() error { return s.retry(ctx, ruleset, waiting[ruleset]) })
			if err != nil && ctx.Err() == nil {
				s.log.WarnContext(ctx, "could not bring language packs up to date", "ruleset", ruleset, "error", err)
			}
		}
	}
}

func (s *Service) retry(ctx context.Context, ruleset string, why cause) error {
	version := s.library.Index().Version(ruleset, library.CurrentVersion)
	if version == nil {
		return nil
	}
	// Another server, or earlier work on this one, may have fetched the packs already.
	state := s.state(version)
	if why == causeRead && (len(s.missing(state)) == 0 || !s.isDue(state)) {
		return nil
	}
	index, err := s.fetchIndex(ctx)
	if err != nil {
		return s.keepPacks(ctx, version, err.Error(), why)
	}
	entry := index.Find(version.Package.Key, version.Package.Version)
	if entry == nil {
		return s.keepPacks(ctx, version, fmt.Sprintf("the catalog no longer lists %s %s", version.Package.Key, version.Package.Version), why)
	}
	return s.syncPacks(ctx, version, entry, s.track(entry, sizeOf(s.packsToFetch(entry, state))), why)
}
