// Package runs records who plays what. A run stays on its revision until it is
// told to adopt another, and keeps its ruleset and layers for life.
package runs

import (
	"context"
	"fmt"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/model"
)

// DefaultMaxRuns bounds the runs of one player in one world.
const DefaultMaxRuns = 1000

// CodeHasSheets refuses to delete a run that has sheets, unless the caller asked to delete those too.
const CodeHasSheets = "RUN_HAS_SHEETS"

// Service starts, moves and deletes runs.
type Service struct {
	database *db.DB
	content  *publishing.Service
	library  *library.Service
	ledger   *ledger.Service
	now      model.Clock
	maxRuns  int
}

// New returns a service that allows each player maxRuns runs.
func New(
	database *db.DB, content *publishing.Service, rulesets *library.Service, books *ledger.Service, now model.Clock, maxRuns int,
) *Service {
	return &Service{database, content, rulesets, books, now, maxRuns}
}

// Find returns the run with that id, or nil unless the caller may know of it.
func (s *Service) Find(ctx context.Context, id string) (*model.Run, error) {
	return saves.Find(ctx, s.database, model.TypeRun, id, find)
}

func find(session *db.Session, ref model.SaveRef) (*model.Run, error) {
	return session.Runs().Find(ref)
}

var required = saves.Required[model.Run]("run")

// Require is Find for a mutation's input field "run", which refuses what it cannot find.
func (s *Service) Require(ctx context.Context, id string) (*model.Run, error) {
	return required(s.Find(ctx, id))
}

// RequireToChange is Require, and also fails if the run's authority does not let the caller change it.
func (s *Service) RequireToChange(ctx context.Context, id string) (*model.Run, error) {
	run, err := s.Require(ctx, id)
	if err != nil {
		return nil, err
	}
	return run, saves.CheckAuthority(ctx, run)
}

// Reload reads a run again in a transaction that holds its player's lock.
func Reload(tx *db.Session, ref model.SaveRef) (*model.Run, error) { return required(find(tx, ref)) }

// List returns a player's runs, newest first, starting below the number before.
func (s *Service) List(ctx context.Context, player model.Player, before int64, limit int) ([]*model.Run, error) {
	return db.Query(ctx, s.database, func(session *db.Session) ([]*model.Run, error) { return session.Runs().List(player, before, limit) })
}

// Count counts a player's runs.
func (s *Service) Count(ctx context.Context, player model.Player) (int, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (int, error) { return session.Runs().Count(player) })
}

// Revision returns the revision that a run is pinned to.
func (s *Service) Revision(ctx context.Context, run *model.Run) (*model.Revision, error) {
	revision, err := s.content.Revision(ctx, run.Player.World, run.Revision)
	if revision == nil && err == nil {
		return nil, fmt.Errorf("revision %s of a run has no release", run.Revision)
	}
	return revision, err
}

// Ruleset returns a run's ruleset, or nil if it has none.
func (s *Service) Ruleset(ctx context.Context, run *model.Run) (*rulesetview.Source, error) {
	switch {
	case run.Ruleset == "":
		return nil, nil
	case run.LibraryVersion != 0:
		return s.library.Source(ctx, run.Ruleset, run.LibraryVersion)
	}
	revision, err := s.Revision(ctx, run)
	if err != nil {
		return nil, err
	}
	return s.rulesetIn(ctx, revision, run.Ruleset)
}

// CurrentRuleset returns what a key means in a world today: the ruleset of its
// release, else the library's current version, else nil.
func (s *Service) CurrentRuleset(ctx context.Context, world model.World, key string) (*rulesetview.Source, error) {
	if release := s.content.Current(ctx, world); release != nil {
		if source, err := s.rulesetIn(ctx, release.Revision, key); source != nil || err != nil {
			return source, err
		}
	}
	return s.library.Source(ctx, key, library.CurrentVersion)
}

func (s *Service) rulesetIn(ctx context.Context, revision *model.Revision, key string) (*rulesetview.Source, error) {
	snapshot, err := s.content.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return rulesetview.Of(revision, snapshot, revision.SourceLocale, key), nil
}

// Delete removes a run. One that has sheets is refused, unless they are to go too.
func (s *Service) Delete(ctx context.Context, id string, withSheets bool) error {
	run, err := s.RequireToChange(ctx, id)
	if err != nil {
		return err
	}
	return s.ledger.DeleteSheets(ctx, run.Player, func(tx *db.Session) ([]int64, error) {
		if _, err := Reload(tx, run.SaveRef); err != nil {
			return nil, err
		}
		sheets, err := tx.Sheets().Numbers(db.SheetFilter{Player: run.Player, RunNumber: run.Number})
		if err != nil {
			return nil, err
		}
		if len(sheets) > 0 && !withSheets {
			return nil, model.Refusef(CodeHasSheets, "the run still has sheets (%d); copy those to keep, then set deleteSheets", len(sheets)).
				At("deleteSheets")
		}
		if err := tx.Runs().Delete(run.SaveRef); err != nil {
			return nil, err
		}
		return sheets, s.audit(ctx, tx, "runDelete", run, "deleted")
	})
}

func (s *Service) audit(ctx context.Context, tx *db.Session, action string, run *model.Run, did string) error {
	return access.Audit(ctx, tx, model.AuditEntry{
		At: s.now(), Action: action, World: run.Player.World, Player: run.Player.Key,
		Summary: fmt.Sprintf("%s run %d of player %q, on revision %s", did, run.Number, run.Player.Key, run.Revision),
	})
}
