package resolvers

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/spreadsheet"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/drafts"
	"github.com/lorekeep/lorekeep/model"
)

// maxImportedChangesShown bounds the changes that the answer to an import lists.
const maxImportedChangesShown = 1000

// draftRefusals is refusals for an error that may name several changes.
func draftRefusals(err error) ([]model.UserError, error) {
	if several, ok := errors.AsType[drafts.Refusals](err); ok {
		return several, nil
	}
	return refusals(err)
}

func draftPayload(draft *model.Draft, err error) (*api.DraftPayload, error) {
	userErrors, err := draftRefusals(err)
	return &api.DraftPayload{Draft: draft, UserErrors: userErrors}, err
}

func (r mutationResolver) DraftCreate(ctx context.Context, input api.DraftCreateInput) (*api.DraftPayload, error) {
	return draftPayload(r.DraftService.Create(ctx, access.From(ctx).World(input.Setting, input.Channel), input.Key))
}

func (r mutationResolver) DraftEdit(ctx context.Context, input api.DraftEditInput) (*api.DraftPayload, error) {
	for i, change := range input.Changes {
		if change.Remove && change.Value.Value() != nil || !change.Remove && !change.Value.IsSet() {
			return draftPayload(nil, model.Refusef(model.CodeInvalidInput, "a change has either a value or remove: true").
				At("changes", strconv.Itoa(i)))
		}
	}
	edited, err := r.DraftService.Edit(ctx, sequenceIn(input.Draft, "Draft"),
		bind.Map(input.Files, fileChange), bind.Map(input.Changes, valueChange))
	payload, err := draftPayload(edited.Draft, err)
	payload.AddedCount = len(edited.Added)
	return payload, err
}

func valueChange(input *api.DraftChangeInput) edit.Change {
	null := &jsondoc.Value{}
	change := edit.Change{
		Kind: input.Kind, Key: input.Key, Pointer: input.Pointer, Beside: valueOr(input.Beside, ""), HasExpected: input.Expected.IsSet(),
		Locale: valueOr(input.Locale, ""), OnlyHere: input.OnlyHere, CarryTranslations: input.CarryTranslations,
	}
	if !input.Remove {
		change.Value = cmp.Or(input.Value.Value(), null)
	}
	if change.HasExpected {
		change.Expected = cmp.Or(input.Expected.Value(), null)
	}
	return change
}

func fileChange(input *api.DraftFileInput) edit.Change {
	change := edit.Change{Path: input.Path, HasExpected: input.ExpectedSha256 != nil}
	if input.Sha256 != nil {
		change.Value = jsondoc.NewString(*input.Sha256)
	}
	if expected := valueOr(input.ExpectedSha256, ""); expected != "" {
		change.Expected = jsondoc.NewString(expected)
	}
	return change
}

func (r mutationResolver) DraftUndo(ctx context.Context, input api.DraftUndoInput) (*api.DraftPayload, error) {
	return draftPayload(r.DraftService.Undo(ctx, sequenceIn(input.Draft, "Draft"), input.Changes, input.EditVersion))
}

func (r mutationResolver) DraftRebase(ctx context.Context, input api.DraftRebaseInput) (*api.DraftPayload, error) {
	choices := drafts.Choices{KeepDraft: input.KeepDraft, KeepChannel: input.KeepChannel}
	return draftPayload(r.DraftService.Rebase(ctx, sequenceIn(input.Draft, "Draft"), choices))
}

func importPayload(imported drafts.Imported, err error) (*api.DraftImportPayload, error) {
	userErrors, err := draftRefusals(err)
	return &api.DraftImportPayload{
		Draft: imported.Draft, ChangeCount: len(imported.Added), Diagnostics: bind.Pointers(imported.Diagnostics), UserErrors: userErrors,
		Changes: bind.Map(imported.Added[:min(len(imported.Added), maxImportedChangesShown)], bind.NewDraftChange),
	}, err
}

func (r mutationResolver) DraftTableImport(ctx context.Context, input api.DraftTableImportInput) (*api.DraftImportPayload, error) {
	data, err := uploadedBytes(input.File)
	if err != nil {
		return importPayload(drafts.Imported{}, err)
	}
	upload := spreadsheet.Upload{Name: input.File.Path, Data: data, Encoding: valueOr(input.Encoding, ""), Overwrite: input.Overwrite}
	return importPayload(r.DraftService.ImportTable(ctx, sequenceIn(input.Draft, "Draft"), input.Kind, upload, input.DryRun))
}

func (r mutationResolver) DraftTranslationImport(
	ctx context.Context, input api.DraftTranslationImportInput,
) (*api.DraftImportPayload, error) {
	data, err := uploadedBytes(input.File)
	if err != nil {
		return importPayload(drafts.Imported{}, err)
	}
	upload := drafts.POUpload{Path: input.File.Path, Data: data, Locale: valueOr(input.Locale, ""), OnClash: coverage.OnClash(input.Overwrite)}
	return importPayload(r.DraftService.ImportPO(ctx, sequenceIn(input.Draft, "Draft"), upload, input.DryRun))
}

func (r mutationResolver) DraftPublish(ctx context.Context, input api.DraftPublishInput) (*api.DraftPublishPayload, error) {
	published, err := r.DraftService.Publish(ctx, drafts.Publication{
		Draft: sequenceIn(input.Draft, "Draft"), Channel: valueOr(input.Channel, ""), ExpectedVersion: input.ExpectedEditVersion,
		Choices:        drafts.Choices{KeepDraft: input.KeepDraft, KeepChannel: input.KeepChannel},
		FailOnBreaking: input.FailOnBreaking, Note: valueOr(input.Note, ""),
	})
	userErrors, err := refusals(err)
	return &api.DraftPublishPayload{
		Release: published.Release, Draft: published.Draft, Conflicts: bind.Pointers(published.Conflicts),
		Diagnostics: bind.Pointers(published.Diagnostics), UserErrors: userErrors,
	}, err
}

func (r mutationResolver) DraftDiscard(ctx context.Context, input api.DraftDiscardInput) (*api.DraftDiscardPayload, error) {
	err := r.DraftService.Discard(ctx, sequenceIn(input.Draft, "Draft"), input.ExpectedEditVersion)
	if err == nil {
		return &api.DraftDiscardPayload{DiscardedID: &input.Draft}, nil
	}
	userErrors, err := refusals(err)
	return &api.DraftDiscardPayload{UserErrors: userErrors}, err
}
