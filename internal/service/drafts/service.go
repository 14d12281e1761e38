// Package drafts keeps named lists of changes on top of a channel's sources, and publishes them.
// The database holds only the changes. Each server works out a draft's files and content from them.
package drafts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// The codes that refuse work on a draft.
const (
	CodeExists       = "DRAFT_EXISTS"
	CodeClosed       = "DRAFT_CLOSED"
	CodeTooLarge     = "DRAFT_TOO_LARGE"
	CodeTooMany      = "TOO_MANY_DRAFTS"
	CodeImportFailed = "IMPORT_FAILED"
)

const (
	// maxOpen and maxPublished bound the drafts of one setting. The published ones beyond that are deleted, the oldest first.
	maxOpen      = 100
	maxPublished = 100
	maxKeyLength = 80

	// Compiled drafts are needed only while people work on them, so few are kept, and not for long.
	cachedSources = 4
	cachedDrafts  = 16
	cacheLife     = 15 * time.Minute

	// maxAttempts bounds the repetitions of work whose draft or channel another server has changed meanwhile.
	maxAttempts = 8
)

// errOvertaken tells withDraft that what the work had read has changed.
var errOvertaken = model.Errorf(model.Unavailable, "the draft or its channel kept changing; try again")

// Service creates, edits and publishes drafts.
type Service struct {
	database   *db.DB
	bus        *events.Bus
	blobs      *blobs.Service
	publishing *publishing.Service
	now        model.Clock
	limits     compiler.Limits

	sources  cache.Cache[sourcesKey, *edit.Sources]
	contents cache.Cache[int64, *Content]
	// turns lets one request at a time change a draft on this server, so that none has to repeat its work. Drafts share them.
	turns [8]chan struct{}
	// failedReads counts the stored files that could not be read. The compiler would report that as a fault of the file.
	failedReads atomic.Int64
}

// New returns the service.
func New(
	database *db.DB, bus *events.Bus, store *blobs.Service, content *publishing.Service, now model.Clock, limits compiler.Limits,
) *Service {
	s := &Service{
		database: database, bus: bus, blobs: store, publishing: content, now: now, limits: limits,
		sources:  cache.Expiring[sourcesKey, *edit.Sources](cachedSources, cacheLife),
		contents: cache.Expiring[int64, *Content](cachedDrafts, cacheLife),
	}
	for i := range s.turns {
		s.turns[i] = make(chan struct{}, 1)
	}
	store.AddUser(keepBlobs)
	return s
}

func keepBlobs(session *db.Session, usage *blobs.Usage) error {
	sources, files, err := session.Drafts().BlobsInUse(usage.Setting)
	usage.Keep(files...)
	for i := 0; err == nil && i < len(sources); i++ {
		err = publishing.KeepSources(session, usage, sources[i])
	}
	return err
}

func topicOf(sequence int64) events.Topic {
	return events.NewTopic("draft", strconv.FormatInt(sequence, 10))
}

// Create starts a draft on the current sources of a channel.
func (s *Service) Create(ctx context.Context, world model.World, key string) (*model.Draft, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	if key = strings.TrimSpace(key); key == "" || utf8.RuneCountInString(key) > maxKeyLength || strings.ContainsFunc(key, unicode.IsControl) {
		return nil, model.Refusef(model.CodeInvalidInput, "a draft's key is one line of 1 to %d characters", maxKeyLength).At("key")
	}
	release, err := s.publishing.Latest(ctx, world)
	if err != nil {
		return nil, err
	}
	if _, err := s.openSources(ctx, world.Setting, release.SourcesHash); err != nil {
		return nil, err
	}
	now := s.now()
	return db.Transact(ctx, s.database, func(tx *db.Session) (*model.Draft, error) {
		// This also lets one transaction at a time add a draft to the setting.
		if err := blobs.Require(tx, world.Setting, release.SourcesHash); err != nil {
			return nil, err
		}
		if err := checkRoom(tx.Drafts(), world.Setting, key); err != nil {
			return nil, err
		}
		draft := &model.Draft{
			World: world, Key: key, State: model.DraftOpen, BaseRelease: release.Sequence, SourcesHash: release.SourcesHash,
			EditVersion: 1, CreatedBy: access.From(ctx).Actor(), CreatedAt: now, UpdatedAt: now,
		}
		if err := tx.Drafts().Add(draft); err != nil {
			return nil, err
		}
		return draft, s.audit(ctx, tx, "draftCreate", draft, "started")
	})
}

func checkRoom(store db.DraftStore, setting, key string) error {
	same, findErr := store.ByKey(setting, key)
	open, countErr := store.Count(setting, new(model.DraftOpen))
	switch err := cmp.Or(findErr, countErr); {
	case err != nil:
		return err
	case same != nil && same.State == model.DraftOpen:
		return model.Refusef(CodeExists, "%s has already started a draft %q; work on that one, or choose another key",
			same.CreatedBy, key).At("key")
	case open >= maxOpen:
		return model.Refusef(CodeTooMany, "a setting has at most %d open drafts; publish or discard one", maxOpen)
	}
	return nil
}

func (s *Service) audit(ctx context.Context, tx *db.Session, action string, draft *model.Draft, verb string) error {
	return access.Audit(ctx, tx, model.AuditEntry{
		At: s.now(), Action: action, World: draft.World, Summary: fmt.Sprintf("%s the draft %q", verb, draft.Key),
	})
}

func mayRead(ctx context.Context, setting string) bool {
	caller := access.From(ctx)
	return caller.Key != nil && caller.CheckWorld(model.World{Setting: setting}) == nil
}

// Find returns a draft, or nil if there is none that the caller may know of.
func (s *Service) Find(ctx context.Context, sequence int64) (*model.Draft, error) {
	draft, err := db.Query(ctx, s.database, func(session *db.Session) (*model.Draft, error) { return session.Drafts().BySequence(sequence) })
	if draft == nil || !mayRead(ctx, draft.Setting) {
		return nil, err
	}
	return draft, nil
}

// FindByKey is Find for a setting's newest draft of a key.
func (s *Service) FindByKey(ctx context.Context, setting, key string) (*model.Draft, error) {
	if !mayRead(ctx, setting) {
		return nil, nil
	}
	return db.Query(ctx, s.database, func(session *db.Session) (*model.Draft, error) { return session.Drafts().ByKey(setting, key) })
}

// List returns a setting's drafts in a state (nil means any), newest first, starting below before.
func (s *Service) List(ctx context.Context, setting string, state *model.DraftState, before int64, limit int) ([]*model.Draft, error) {
	if err := access.From(ctx).CheckWorld(model.World{Setting: setting}); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(session *db.Session) ([]*model.Draft, error) {
		return session.Drafts().List(setting, state, before, limit)
	})
}

// Count counts what List pages through. It does not check the caller.
func (s *Service) Count(ctx context.Context, setting string, state *model.DraftState) (int, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (int, error) { return session.Drafts().Count(setting, state) })
}

// Watch sends a draft at once and after each change. It sends nil and ends once there is no such draft.
func (s *Service) Watch(ctx context.Context, sequence int64) (<-chan *model.Draft, error) {
	ctx, stop := context.WithCancel(ctx)
	var last *model.Draft
	var wasBehind bool
	drafts, err := events.Follow(ctx, s.bus, []events.Topic{topicOf(sequence), publishing.Topic},
		func(ctx context.Context) ([]*model.Draft, error) {
			draft, err := s.Find(ctx, sequence)
			switch {
			case err != nil:
				return nil, err
			case draft == nil:
				return []*model.Draft{nil}, nil
			}
			isBehind := s.IsBehind(ctx, draft)
			if last != nil && *last == *draft && wasBehind == isBehind {
				return nil, nil
			}
			last, wasBehind = draft, isBehind
			return []*model.Draft{draft}, nil
		})
	if err != nil {
		stop()
		return nil, err
	}
	return untilNil(ctx, drafts, stop), nil
}

// untilNil passes values on, up to and including the first nil. Then it calls stop.
func untilNil(ctx context.Context, in <-chan *model.Draft, stop func()) <-chan *model.Draft {
	out := make(chan *model.Draft)
	go func() {
		defer close(out)
		defer stop()
		for draft := range in {
			select {
			case out <- draft:
			case <-ctx.Done():
			}
			if draft == nil {
				return
			}
		}
	}()
	return out
}

// IsBehind reports whether an open draft's channel has other sources by now.
func (s *Service) IsBehind(ctx context.Context, draft *model.Draft) bool {
	current := s.publishing.Current(ctx, draft.World)
	return draft.State == model.DraftOpen && current != nil && current.Sequence >= draft.BaseRelease &&
		current.SourcesHash != draft.SourcesHash
}

// Discard deletes a draft. A translator may discard only changes that they could have made.
func (s *Service) Discard(ctx context.Context, sequence int64, expectedVersion *int) error {
	return s.withDraft(ctx, sequence, func(draft *model.Draft) error {
		if err := cmp.Or(access.From(ctx).CheckWorld(draft.World), checkVersion(draft, expectedVersion)); err != nil {
			return err
		}
		if !access.From(ctx).Has(model.RoleAuthor, model.RoleEditor) {
			current, err := s.Content(ctx, draft)
			if err != nil {
				return err
			}
			if err := current.checkRole(ctx, edit.ChangesOf(current.Entries)); err != nil {
				return err
			}
		}
		return s.database.Write(ctx, func(tx *db.Session) error {
			if deleted, err := tx.Drafts().Delete(draft); !deleted {
				return cmp.Or(err, errOvertaken)
			}
			tx.AfterCommit(func() { s.bus.Publish(topicOf(sequence)) })
			return s.audit(ctx, tx, "draftDiscard", draft, "discarded")
		})
	})
}

func checkVersion(draft *model.Draft, expected *int) error {
	if expected == nil || *expected == draft.EditVersion {
		return nil
	}
	return model.Refusef(model.CodeVersionConflict, "the draft has changed since you saw it: it is at version %d, not %d; review it again",
		draft.EditVersion, *expected).At("expectedEditVersion")
}

// withDraft runs work on a draft as it is stored now, and again if that fails with errOvertaken.
func (s *Service) withDraft(ctx context.Context, sequence int64, work func(*model.Draft) error) error {
	turn := s.turns[uint64(sequence)%uint64(len(s.turns))]
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for attempt := 1; ; attempt++ {
		draft, err := s.Find(ctx, sequence)
		if draft == nil {
			return cmp.Or[error](err, model.Refusef(model.CodeNotFound, "there is no such draft; it may have been discarded").At("draft"))
		}
		err = work(draft)
		if attempt == maxAttempts || !errors.Is(err, errOvertaken) {
			return err
		}
	}
}
