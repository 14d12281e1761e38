package sheets

import (
	"cmp"
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/model"
)

// Edit changes a sheet. A document that is nil stays as it reads now.
type Edit struct {
	Sheet               string
	ExpectedEditVersion int
	sheet.Character
	// Name counts only if Rename is set. Nil then removes the name.
	Rename bool
	Name   *string
}

// Edit stores a sheet in its migrated form.
func (s *Service) Edit(ctx context.Context, edit Edit) (*model.Sheet, error) {
	current, err := s.requireToChange(ctx, edit.Sheet)
	if err != nil {
		return nil, err
	}
	// Migrate the stored sheet first: how live state migrates depends on the document as the player saw it, before this edit.
	seen, err := s.Read(ctx, current, current.SheetDocuments)
	if err != nil {
		return nil, err
	}
	edited := sheet.Character{Document: cmp.Or(edit.Document, seen.Document), Live: cmp.Or(edit.Live, seen.Live)}
	if err := cmp.Or(checkName(edit.Name), Check(edited)); err != nil {
		return nil, err
	}
	if edit.Rename {
		current.Name = edit.Name
	}
	return s.save(ctx, "sheetEdit", current, edit.ExpectedEditVersion, seen.Again(edited).Character)
}

// save replaces the documents of a sheet that nobody has edited since it was read.
func (s *Service) save(
	ctx context.Context, action string, read *model.Sheet, expected int, migrated sheet.Character,
) (*model.Sheet, error) {
	// Migrating copies values, so it can take a sheet over the limit.
	if err := cmp.Or(model.CheckEditVersion("sheet", read.EditVersion, expected), Check(migrated)); err != nil {
		return nil, err
	}
	saved := *read
	saved.SheetDocuments, saved.EditVersion = encode(migrated), expected+1
	err := saves.Write(ctx, s.database, read.Player, func(tx *db.Session) error {
		if err := checkUnedited(tx, read.SaveRef, &expected); err != nil {
			return err
		}
		saved.UpdatedAt = s.now()
		if err := tx.Sheets().Update(&saved); err != nil {
			return err
		}
		return s.audit(ctx, tx, action, saved.SaveRef, "edited")
	})
	if err != nil {
		return nil, err
	}
	return &saved, nil
}

// checkUnedited requires a sheet to exist, at the expected version if there is one.
func checkUnedited(tx *db.Session, ref model.SaveRef, expected *int) error {
	stored, err := required(tx.Sheets().Find(ref))
	if err != nil || expected == nil {
		return err
	}
	return model.CheckEditVersion("sheet", stored.EditVersion, *expected)
}

// Delete removes a sheet, its checkpoints and its bag. A nil version skips that check.
func (s *Service) Delete(ctx context.Context, id string, expectedEditVersion *int) error {
	found, err := s.requireToChange(ctx, id)
	if err != nil {
		return err
	}
	return s.ledger.DeleteSheets(ctx, found.Player, func(tx *db.Session) ([]int64, error) {
		if err := checkUnedited(tx, found.SaveRef, expectedEditVersion); err != nil {
			return nil, err
		}
		if err := tx.Sheets().Delete(found.SaveRef); err != nil {
			return nil, err
		}
		return []int64{found.Number}, s.audit(ctx, tx, "sheetDelete", found.SaveRef, "deleted")
	})
}
