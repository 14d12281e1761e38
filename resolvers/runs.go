package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/adoption"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/model"
)

type (
	runResolver             struct{ *Resolver }
	adoptionPreviewResolver struct{ *Resolver }
)

func (r root) Run() generated.RunResolver                         { return runResolver(r) }
func (r root) AdoptionPreview() generated.AdoptionPreviewResolver { return adoptionPreviewResolver(r) }

func (r queryResolver) Run(ctx context.Context, id string) (*model.Run, error) {
	return r.RunService.Find(ctx, id)
}

func (r *Resolver) findRun(ctx context.Context, parts []string) (*model.Run, error) {
	return r.RunService.Find(ctx, model.NewID(model.TypeRun, parts...))
}

func (r playerResolver) Runs(ctx context.Context, player *model.Player, first int, after *string) (*bind.RunConnection, error) {
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.Run]{
		Fetch: func(before int64, limit int) ([]*model.Run, error) {
			return r.RunService.List(ctx, *player, before, limit)
		},
		Count:    func() (int, error) { return r.RunService.Count(ctx, *player) },
		Position: func(run *model.Run) int64 { return run.Number },
	}, bind.Same)
}

func (r runResolver) Revision(ctx context.Context, run *model.Run) (*model.Revision, error) {
	return r.RunService.Revision(ctx, run)
}

func (r runResolver) Mode(_ context.Context, run *model.Run) (*string, error) {
	return bind.OrNull(run.Mode), nil
}

func (r runResolver) AllowsHotReload(ctx context.Context, run *model.Run) (bool, error) {
	return r.RunService.MayAdopt(ctx, run)
}

func (r runResolver) Ruleset(ctx context.Context, run *model.Run) (*rulesetview.Source, error) {
	return r.RunService.Ruleset(ctx, run)
}

func (r runResolver) View(ctx context.Context, run *model.Run, locale *model.Locale) (*rulesetview.View, error) {
	source, err := r.RunService.Ruleset(ctx, run)
	if source == nil {
		return nil, err
	}
	return source.View(run.Layers, r.readerOf(ctx, source, locale)), nil
}

func (r runResolver) Sheets(ctx context.Context, run *model.Run, first int, after *string) (*bind.SheetConnection, error) {
	return r.pageOfSheets(ctx, sheets.Filter{Player: run.Player, RunNumber: run.Number}, bind.Page{First: first, After: after})
}

func (r runResolver) AdoptionPreview(ctx context.Context, run *model.Run, revision *string) (*adoption.Preview, error) {
	return r.RunService.Preview(ctx, run, revision)
}

func (r adoptionPreviewResolver) Blockers(_ context.Context, preview *adoption.Preview) ([]model.UserError, error) {
	return bind.Map(preview.Blockers, func(blocker *model.Refusal) model.UserError { return blocker }), nil
}

func (r adoptionPreviewResolver) Diff(ctx context.Context, preview *adoption.Preview) (*diff.Diff, error) {
	return r.PublishingService.Diff(ctx, preview.Run.Revision, preview.To)
}

func (r adoptionPreviewResolver) View(ctx context.Context, preview *adoption.Preview, locale *model.Locale) (*rulesetview.View, error) {
	return runResolver(r).View(ctx, preview.Adopted(), locale)
}

func (r mutationResolver) RunStart(ctx context.Context, input api.RunStartInput) (*api.RunPayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, input.Player)
	if err != nil {
		return nil, err
	}
	return runPayload(r.RunService.Start(ctx, player, runs.Choice{
		Revision: input.Revision, Mode: input.Mode, Ruleset: input.Ruleset, RulesetVersion: input.RulesetVersion, Layers: input.Layers,
		ServerAuthority: valueOr(input.Authority, model.RunAuthorityPlayer) == model.RunAuthorityServer,
	}, input.IdempotencyKey))
}

func (r mutationResolver) RunAdoptRevision(ctx context.Context, input api.RunAdoptRevisionInput) (*api.RunPayload, error) {
	return runPayload(r.RunService.Adopt(ctx, runs.Adoption{
		Run: input.Run, Revision: input.Revision, ExpectedEditVersion: input.ExpectedEditVersion,
	}, input.IdempotencyKey))
}

func runPayload(outcome runs.Outcome, err error) (*api.RunPayload, error) {
	userErrors, err := refusals(err)
	return &api.RunPayload{Run: outcome.Run, Replayed: outcome.Replayed, UserErrors: userErrors}, err
}

func (r mutationResolver) RunDelete(ctx context.Context, input api.RunDeleteInput) (*api.RunDeletePayload, error) {
	if err := r.RunService.Delete(ctx, input.Run, input.DeleteSheets); err != nil {
		userErrors, err := refusals(err)
		return &api.RunDeletePayload{UserErrors: userErrors}, err
	}
	return &api.RunDeletePayload{DeletedID: &input.Run}, nil
}
