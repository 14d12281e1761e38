package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/model"
)

type checkpointResolver struct{ *Resolver }

func (r root) SheetCheckpoint() generated.SheetCheckpointResolver { return checkpointResolver(r) }

func (r *Resolver) findCheckpoint(ctx context.Context, parts []string) (*model.Checkpoint, error) {
	return r.SheetService.FindCheckpoint(ctx, model.NewID(model.TypeCheckpoint, parts...))
}

func (r sheetResolver) Checkpoints(
	ctx context.Context, of *model.Sheet, first int, after *string,
) (*bind.SheetCheckpointConnection, error) {
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.Checkpoint]{
		Fetch: func(before int64, limit int) ([]*model.Checkpoint, error) {
			return withinResponse(ctx, func() ([]*model.Checkpoint, error) { return r.SheetService.Checkpoints(ctx, of, before, limit) })
		},
		Count:    func() (int, error) { return r.SheetService.CountCheckpoints(ctx, of) },
		Position: func(c *model.Checkpoint) int64 { return c.Number },
	}, bind.Same)
}

func (r checkpointResolver) StoredLayout(ctx context.Context, c *model.Checkpoint) (int, error) {
	return fromReading(ctx, r.Resolver, c.Sheet, &c.SheetDocuments, (*sheet.Reading).StoredLayout)
}

func (r checkpointResolver) Document(ctx context.Context, c *model.Checkpoint) (*jsondoc.Value, error) {
	return fromReading(ctx, r.Resolver, c.Sheet, &c.SheetDocuments, documentOf)
}

func (r checkpointResolver) Live(ctx context.Context, c *model.Checkpoint) (*jsondoc.Value, error) {
	return fromReading(ctx, r.Resolver, c.Sheet, &c.SheetDocuments, liveOf)
}

func (r checkpointResolver) Evaluation(ctx context.Context, c *model.Checkpoint) (*sheet.Evaluation, error) {
	return fromReading(ctx, r.Resolver, c.Sheet, &c.SheetDocuments, (*sheet.Reading).Evaluation)
}

func (r mutationResolver) SheetCheckpointCreate(
	ctx context.Context, input api.SheetCheckpointCreateInput,
) (*api.SheetCheckpointPayload, error) {
	checkpoint, err := r.SheetService.CreateCheckpoint(ctx, sheets.CheckpointDraft{Sheet: input.Sheet, Name: input.Name}, input.IdempotencyKey)
	userErrors, err := refusals(err)
	return &api.SheetCheckpointPayload{Checkpoint: checkpoint, UserErrors: userErrors}, err
}

func (r mutationResolver) SheetCheckpointRestore(ctx context.Context, input api.SheetCheckpointRestoreInput) (*api.SheetPayload, error) {
	return sheetPayload(r.SheetService.RestoreCheckpoint(ctx, input.Checkpoint, input.ExpectedEditVersion))
}

func (r mutationResolver) SheetCheckpointDelete(ctx context.Context, input api.SheetCheckpointDeleteInput) (*api.SheetPayload, error) {
	return sheetPayload(r.SheetService.DeleteCheckpoint(ctx, input.Checkpoint))
}
