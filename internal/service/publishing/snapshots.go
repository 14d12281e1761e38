package publishing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// maxLoads is how many revisions are decoded at once, apart from current releases. Decoding keeps a processor busy.
	maxLoads = 1
	// minLoadsPerResponse is how many revisions one response can afford to load, however large they are.
	minLoadsPerResponse = 6
)

var loadWork = budget.Work.Called("the work of this query, which includes loading earlier revisions into memory,")

// loads lets one caller at a time load each revision.
type loads struct {
	// running holds, for each revision that is being loaded, a channel that is closed afterwards.
	running sync.Map
	slots   chan struct{}
}

// Snapshot returns the content of a revision as the caller may read it: see ShownTo. If that is not
// in memory and not a current release, the caller waits for its turn to load it, and is charged for it.
func (s *Service) Snapshot(ctx context.Context, revision *model.Revision) (*content.Snapshot, error) {
	whole, err := s.WholeSnapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return ShownTo(access.From(ctx), whole), nil
}

// ShownTo returns a whole revision to a key that reaches its setting, and the projection without its serverOnly content to all others.
func ShownTo(caller access.Caller, whole *content.Snapshot) *content.Snapshot {
	if caller.ReadsServerOnly(whole.Manifest.Setting) {
		return whole
	}
	return projection.Of(whole)
}

// WholeSnapshot is Snapshot for the server's rules. What it returns must not reach the caller.
func (s *Service) WholeSnapshot(ctx context.Context, revision *model.Revision) (*content.Snapshot, error) {
	if snapshot, isDraft := revision.Unreleased.(*content.Snapshot); isDraft {
		return snapshot, nil
	}
	if snapshot := s.memory.Get(revision.Hash); snapshot != nil {
		return snapshot, nil
	}
	if slices.Contains(s.channels.Load().hashes(), revision.Hash) {
		return s.loadOnce(ctx, revision.Setting, revision.Hash, nil)
	}
	select {
	case s.loads.slots <- struct{}{}:
		defer func() { <-s.loads.slots }()
		return s.loadOnce(ctx, revision.Setting, revision.Hash, budget.From(ctx))
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// SnapshotIn is WholeSnapshot for a caller that holds a session. It never decodes under
// the session's locks: see db.Outside, and return its error.
func (s *Service) SnapshotIn(session *db.Session, setting, hash string) (*content.Snapshot, error) {
	if snapshot := s.memory.Get(hash); snapshot != nil {
		return snapshot, nil
	}
	return db.Outside(session, hash, func(ctx context.Context) (*content.Snapshot, error) {
		// The revision may be a release that this server has not heard of, which must not wait for a turn.
		if err := s.refresh(ctx); err != nil {
			return nil, err
		}
		return s.WholeSnapshot(ctx, &model.Revision{World: model.World{Setting: setting}, Hash: hash})
	})
}

// loadOnce waits while another caller loads the revision. If that caller leaves, this one takes over.
func (s *Service) loadOnce(ctx context.Context, setting, hash string, counter *budget.Counter) (*content.Snapshot, error) {
	done := make(chan struct{})
	for {
		other, busy := s.loads.running.LoadOrStore(hash, done)
		if !busy {
			break
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer close(done)
	defer s.loads.running.Delete(hash)
	if snapshot := s.memory.Get(hash); snapshot != nil {
		return snapshot, nil
	}
	snapshot, err := s.load(ctx, setting, hash, counter)
	switch {
	case errors.Is(err, blobs.ErrNotFound):
		return nil, model.Errorf(model.Unavailable, "revision %s was pruned while it was being read; ask again", hash)
	case err != nil:
		return nil, fmt.Errorf("load revision %s: %w", hash, err)
	}
	return s.memory.Add(snapshot), nil
}

// load reads a revision from the database. The counter is nil if nobody is charged.
func (s *Service) load(ctx context.Context, setting, hash string, counter *budget.Counter) (*content.Snapshot, error) {
	charge := func(work int) error {
		if counter == nil || counter.Charge(loadWork, min(work, counter.Limit(loadWork)/minLoadsPerResponse)) {
			return nil
		}
		return counter.Err()
	}
	stored, err := db.Query(ctx, s.database, func(session *db.Session) (*db.StoredRevision, error) {
		return session.Revisions().Find(setting, hash)
	})
	switch {
	case err != nil:
		return nil, err
	case stored == nil:
		return nil, blobs.ErrNotFound
	case stored.IndexHash == "":
		if err := charge(stored.Bytes); err != nil {
			return nil, err
		}
		return s.loadBundle(ctx, setting, hash)
	}
	read := func(hash string) ([]byte, error) { return s.blobs.Read(ctx, setting, hash) }
	text, err := read(stored.IndexHash)
	if err != nil {
		return nil, err
	}
	index, err := content.ParseIndex(text)
	if err != nil {
		return nil, err
	}
	if err := charge(len(text) + index.WorkToDecode(s.memory)); err != nil {
		return nil, err
	}
	return index.Decode(interpreted.BuiltIn(), s.memory, read)
}

// loadBundle reads a revision that was stored before there were blobs.
func (s *Service) loadBundle(ctx context.Context, setting, hash string) (*content.Snapshot, error) {
	var bundle, origins []byte
	err := s.database.Read(ctx, func(session *db.Session) (err error) {
		bundle, origins, err = session.Revisions().Bundle(setting, hash)
		return err
	})
	if err != nil {
		return nil, err
	}
	if bundle == nil {
		return nil, blobs.ErrNotFound
	}
	return content.DecodeBundle(interpreted.BuiltIn(), bundle, origins)
}
