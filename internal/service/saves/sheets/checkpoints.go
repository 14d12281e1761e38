package sheets

import (
	"cmp"
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/model"
)

// FindCheckpoint returns the checkpoint with that id, or nil unless the caller may know of it.
func (s *Service) FindCheckpoint(ctx context.Context, id string) (*model.Checkpoint, error) {
	return saves.Find(ctx, s.database, model.TypeCheckpoint, id, findCheckpoint)
}

func findCheckpoint(session *db.Session, ref model.SaveRef) (*model.Checkpoint, error) {
	return session.Checkpoints().Find(ref)
}

var requiredCheckpoint = saves.Required[model.Checkpoint]("checkpoint")

// requireCheckpointToChange is requireToChange for the input field "checkpoint".
func (s *Service) requireCheckpointToChange(ctx context.Context, id string) (*model.Checkpoint, error) {
	found, err := requiredCheckpoint(s.FindCheckpoint(ctx, id))
	if err != nil {
		return nil, err
	}
	return found, saves.CheckAuthority(ctx, found.Sheet.Run)
}

// Checkpoints returns a sheet's checkpoints, newest first, starting below the number before.
func (s *Service) Checkpoints(ctx context.Context, of *model.Sheet, before int64, limit int) ([]*model.Checkpoint, error) {
	return db.Query(ctx, s.database, func(session *db.Session) ([]*model.Checkpoint, error) {
		return session.Checkpoints().List(of, before, limit)
	})
}

// CountCheckpoints counts a sheet's checkpoints.
func (s *Service) CountCheckpoints(ctx context.Context, of *model.Sheet) (int, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (int, error) { return session.Checkpoints().Count(of.SaveRef) })
}

// CheckpointDraft asks for a checkpoint of a sheet.
type CheckpointDraft struct {
	Sheet string
	Name  *string `json:",omitempty"`
}

// CreateCheckpoint saves a copy of a sheet's stored documents. The sheet's edit version stays the same.
func (s *Service) CreateCheckpoint(ctx context.Context, draft CheckpointDraft, retryKey string) (*model.Checkpoint, error) {
	of, err := s.requireToChange(ctx, draft.Sheet)
	if err := cmp.Or(err, checkName(draft.Name)); err != nil {
		return nil, err
	}
	command := saves.Command[CheckpointDraft]{Player: of.Player, RetryKey: retryKey, Operation: "sheetCheckpointCreate", Input: draft}
	return once(ctx, s, command, func(tx *db.Session) (int64, error) {
		stored, err := required(tx.Sheets().Find(of.SaveRef))
		if err != nil {
			return 0, err
		}
		if count, err := tx.Checkpoints().Count(of.SaveRef); err != nil {
			return 0, err
		} else if count >= s.limits.Checkpoints {
			return 0, model.OverLimit("the number of one sheet's checkpoints", int64(s.limits.Checkpoints), model.MaxCheckpoints)
		}
		checkpoint := &model.Checkpoint{
			SaveRef: model.SaveRef{Player: of.Player}, SheetDocuments: stored.SheetDocuments,
			Sheet: stored, SheetEditVersion: stored.EditVersion, Name: draft.Name, CreatedAt: s.now(),
		}
		if err := tx.Checkpoints().Create(checkpoint); err != nil {
			return 0, err
		}
		return checkpoint.Number, s.audit(ctx, tx, command.Operation, of.SaveRef, "made a checkpoint of")
	}, findCheckpoint)
}

// RestoreCheckpoint edits a sheet so that it reads as the checkpoint does. The checkpoint stays.
func (s *Service) RestoreCheckpoint(ctx context.Context, id string, expectedEditVersion int) (*model.Sheet, error) {
	checkpoint, err := s.requireCheckpointToChange(ctx, id)
	if err != nil {
		return nil, err
	}
	reading, err := s.Read(ctx, checkpoint.Sheet, checkpoint.SheetDocuments)
	if err != nil {
		return nil, err
	}
	return s.save(ctx, "sheetCheckpointRestore", checkpoint.Sheet, expectedEditVersion, reading.Character)
}

// DeleteCheckpoint removes a checkpoint, and returns its sheet.
func (s *Service) DeleteCheckpoint(ctx context.Context, id string) (*model.Sheet, error) {
	checkpoint, err := s.requireCheckpointToChange(ctx, id)
	if err != nil {
		return nil, err
	}
	err = saves.Write(ctx, s.database, checkpoint.Player, func(tx *db.Session) error {
		if _, err := requiredCheckpoint(findCheckpoint(tx, checkpoint.SaveRef)); err != nil {
			return err
		}
		if err := tx.Checkpoints().Delete(checkpoint.SaveRef); err != nil {
			return err
		}
		return s.audit(ctx, tx, "sheetCheckpointDelete", checkpoint.Sheet.SaveRef, "deleted a checkpoint of")
	})
	if err != nil {
		return nil, err
	}
	return checkpoint.Sheet, nil
}
