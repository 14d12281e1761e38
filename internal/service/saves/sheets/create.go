package sheets

import (
	"cmp"
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/adoption"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/model"
)

// CodeRulesetMismatch refuses a sheet for a run that has another ruleset.
const CodeRulesetMismatch = "RULESET_MISMATCH"

// Destination says where a new sheet goes: into a run, or with only Ruleset into its player's library.
type Destination struct {
	Ruleset *string `json:",omitempty"`
	Run     *string `json:",omitempty"`
}

// Draft is a sheet to create.
type Draft struct {
	Destination
	Name      *string `json:",omitempty"`
	Character sheet.Character
}

// Create stores a sheet exactly as it is given, in whatever layout that is.
func (s *Service) Create(ctx context.Context, player model.Player, draft Draft, retryKey string) (*model.Sheet, error) {
	created, refused := s.newSheet(ctx, player, draft.Destination)
	command := saves.Command[Draft]{Player: player, RetryKey: retryKey, Operation: "sheetCreate", Input: draft}
	return insert(ctx, s, command, func() (*model.Sheet, error) {
		if err := cmp.Or(refused, checkName(draft.Name), Check(draft.Character)); err != nil {
			return nil, err
		}
		created.Name, created.SheetDocuments = draft.Name, encode(draft.Character)
		return created, nil
	})
}

// Copy asks for a second sheet like the first, in a run or else in the same player's library.
type Copy struct {
	Sheet string
	Run   *string `json:",omitempty"`
	Name  *string `json:",omitempty"`
}

// Copy copies the stored documents without migrating them, so that a run on an older ruleset can read the copy.
func (s *Service) Copy(ctx context.Context, request Copy, retryKey string) (*model.Sheet, error) {
	original, err := required(s.Find(ctx, request.Sheet))
	if err != nil {
		return nil, err
	}
	copied, refused := s.newSheet(ctx, original.Player, Destination{Ruleset: &original.Ruleset, Run: request.Run})
	command := saves.Command[Copy]{Player: original.Player, RetryKey: retryKey, Operation: "sheetCopy", Input: request}
	return insert(ctx, s, command, func() (*model.Sheet, error) {
		if err := cmp.Or(refused, checkName(request.Name)); err != nil {
			return nil, err
		}
		copied.Name, copied.SheetDocuments = cmp.Or(request.Name, original.Name), original.SheetDocuments
		return copied, nil
	})
}

// newSheet starts a sheet that has no documents yet.
func (s *Service) newSheet(ctx context.Context, player model.Player, to Destination) (*model.Sheet, error) {
	created := &model.Sheet{SaveRef: model.SaveRef{Player: player}, EditVersion: 1}
	switch {
	case s.content.Current(ctx, player.World) == nil:
		return nil, publishing.NotReleased(player.World)
	case to.Run != nil:
		return created, s.putInRun(ctx, created, *to.Run, to.Ruleset)
	case to.Ruleset == nil:
		return nil, model.Refusef(model.CodeInvalidInput, "give a ruleset, for a sheet in the player's library, or a run").At("ruleset")
	}
	created.Ruleset = *to.Ruleset
	source, err := s.runs.CurrentRuleset(ctx, player.World, created.Ruleset)
	if source == nil && err == nil {
		return nil, runs.MissingRuleset(created.Ruleset)
	}
	return created, err
}

func (s *Service) putInRun(ctx context.Context, created *model.Sheet, id string, ruleset *string) error {
	run, err := s.runs.RequireToChange(ctx, id)
	switch {
	case err != nil:
		return err
	case run.Player != created.Player:
		return model.Refusef(model.CodeNotFound, "player %q has no such run on channel %q", created.Player.Key, created.Player.Channel).At("run")
	case run.Ruleset == "":
		return model.Refusef(adoption.CodeRulesetMissing, "the run was started without a ruleset, so it cannot have sheets").At("run")
	case ruleset != nil && *ruleset != run.Ruleset:
		return model.Refusef(CodeRulesetMismatch, "the run's ruleset is %q, not %.80q", run.Ruleset, *ruleset).At("run")
	}
	created.Run, created.Ruleset = run, run.Ruleset
	return nil
}

// once creates something, and returns it as it is now. A receipt holds only its
// number, since a copy of the documents would outlive their deletion.
func once[Input, T any](
	ctx context.Context, s *Service, command saves.Command[Input],
	create func(*db.Session) (number int64, err error), find func(*db.Session, model.SaveRef) (*T, error),
) (*T, error) {
	number, _, err := saves.Once(ctx, s.database, s.now, command, create)
	if err != nil {
		return nil, err
	}
	made, err := db.Query(ctx, s.database, func(session *db.Session) (*T, error) {
		return find(session, model.SaveRef{Player: command.Player, Number: number})
	})
	if made == nil && err == nil {
		return nil, model.Refusef(model.CodeNotFound, "what this idempotency key created has since been deleted; use a new key").
			At("idempotencyKey")
	}
	return made, err
}

// insert stores the sheet that prepare returns. A retry is answered before prepare can refuse it.
func insert[Input any](
	ctx context.Context, s *Service, command saves.Command[Input], prepare func() (*model.Sheet, error),
) (*model.Sheet, error) {
	return once(ctx, s, command, func(tx *db.Session) (int64, error) {
		created, err := prepare()
		if err != nil {
			return 0, err
		}
		if err := s.checkRunAndLimit(tx, created); err != nil {
			return 0, err
		}
		created.CreatedAt = s.now()
		created.UpdatedAt = created.CreatedAt
		if err := tx.Sheets().Create(created); err != nil {
			return 0, err
		}
		return created.Number, s.audit(ctx, tx, command.Operation, created.SaveRef, "created")
	}, findSheet)
}

func (s *Service) checkRunAndLimit(tx *db.Session, created *model.Sheet) error {
	if created.Run != nil {
		if _, err := runs.Reload(tx, created.Run.SaveRef); err != nil {
			return err
		}
	}
	count, err := tx.Sheets().Count(Filter{Player: created.Player})
	if err == nil && count >= s.limits.Sheets {
		return model.OverLimit("the number of one player's sheets", int64(s.limits.Sheets), model.MaxSheets)
	}
	return err
}
