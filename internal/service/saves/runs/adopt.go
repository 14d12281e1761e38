package runs

import (
	"cmp"
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/adoption"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/model"
)

// Adoption asks for a run to move to another revision.
type Adoption struct {
	Run, Revision       string
	ExpectedEditVersion int
}

// Adopt moves a run. A retry gets its first answer before anything is checked, then the version is
// checked, and only then the rules. Adopting the run's own revision always works.
func (s *Service) Adopt(ctx context.Context, request Adoption, retryKey string) (Outcome, error) {
	seen, err := s.RequireToChange(ctx, request.Run)
	if err != nil {
		return Outcome{}, err
	}
	_, unreleased := s.releaseOf(ctx, seen.Player.World, &request.Revision)
	command := saves.Command[Adoption]{Player: seen.Player, RetryKey: retryKey, Operation: "runAdoptRevision", Input: request}
	moved, replayed, err := saves.Once(ctx, s.database, s.now, command, func(tx *db.Session) (*model.Run, error) {
		run, err := Reload(tx, seen.SaveRef)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(model.CheckEditVersion("run", run.EditVersion, request.ExpectedEditVersion), unreleased); err != nil {
			return nil, err
		}
		return run, s.move(ctx, tx, run, request.Revision)
	})
	return Outcome{moved, replayed}, err
}

func (s *Service) move(ctx context.Context, tx *db.Session, run *model.Run, hash string) error {
	if err := protectRevision(tx, run.Player.Setting, hash); err != nil {
		return err
	}
	blockers, err := s.blockers(tx, run, hash)
	if err != nil {
		return err
	}
	if len(blockers) > 0 {
		return blockers[0]
	}
	run.Revision, run.EditVersion, run.UpdatedAt = hash, run.EditVersion+1, s.now()
	if err := tx.Runs().Update(run); err != nil {
		return err
	}
	return s.audit(ctx, tx, "runAdoptRevision", run, "moved")
}

func (s *Service) blockers(session *db.Session, run *model.Run, targetHash string) ([]*model.Refusal, error) {
	current, err := s.content.SnapshotIn(session, run.Player.Setting, run.Revision)
	if err != nil {
		return nil, err
	}
	target, err := s.content.SnapshotIn(session, run.Player.Setting, targetHash)
	if err != nil {
		return nil, err
	}
	return adoption.Blockers(run, current, target), nil
}

// MayAdopt reports whether a run's mode lets it leave its revision.
func (s *Service) MayAdopt(ctx context.Context, run *model.Run) (bool, error) {
	revision, err := s.Revision(ctx, run)
	if err != nil {
		return false, err
	}
	snapshot, err := s.content.WholeSnapshot(ctx, revision)
	return err == nil && adoption.Allowed(snapshot, run.Mode), err
}

// Preview reports what an adoption would do, and changes nothing. A nil hash means the channel's
// current revision. The result is nil for a revision that the run's player may not read.
func (s *Service) Preview(ctx context.Context, run *model.Run, hash *string) (*adoption.Preview, error) {
	release, err := s.releaseOf(ctx, run.Player.World, hash)
	if _, refused := errors.AsType[*model.Refusal](err); refused {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	preview := &adoption.Preview{Run: run, To: release.Revision.SeenFrom(run.Player.World)}
	preview.Blockers, err = db.Query(ctx, s.database, func(session *db.Session) ([]*model.Refusal, error) {
		return s.blockers(session, run, preview.To.Hash)
	})
	return preview, err
}
