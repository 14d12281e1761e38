package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/model"
)

type dryRunExampleResolver struct{ *Resolver }

func (r root) SheetDryRunExample() generated.SheetDryRunExampleResolver {
	return dryRunExampleResolver(r)
}

func (r rulesetViewResolver) SheetMigration(
	_ context.Context, view *rulesetview.View, document, live *jsondoc.Value,
) (*sheet.Reading, error) {
	character := sheet.Character{Document: document, Live: live}
	if err := sheets.Check(character); err != nil {
		return nil, model.Errorf(model.BadUserInput, "%v", err)
	}
	return sheet.NewReading(view.Layout(), character), nil
}

func (r rulesetResolver) SheetDryRun(ctx context.Context, source *rulesetview.Source, setting, channel *string) (*sheet.DryRun, error) {
	return r.SheetService.DryRun(ctx, source.Ruleset, setting, channel)
}

func (r queryResolver) SheetDryRun(ctx context.Context, file api.FileInput, setting, channel *string) (*api.SheetDryRunResult, error) {
	data, err := uploadedBytes(&file)
	if err != nil {
		return nil, model.Errorf(model.BadUserInput, "%v", err)
	}
	imported, diagnostics, err := r.LibraryService.Check(ctx, library.Upload{File: rulepack.File{Path: file.Path, Data: data}})
	if err != nil {
		return refusedDryRun(diagnostics, err)
	}
	dryRun, err := r.SheetService.DryRun(ctx, imported.Ruleset, setting, channel)
	return &api.SheetDryRunResult{DryRun: dryRun, Diagnostics: bind.Pointers(diagnostics)}, err
}

func (r catalogIndexResolver) SheetDryRun(
	ctx context.Context, _ *bind.CatalogIndex, packageKey string, version *string,
) (*api.SheetDryRunResult, error) {
	imported, diagnostics, err := r.RegistryService.Check(ctx, packageKey, valueOr(version, ""))
	if err != nil {
		return refusedDryRun(diagnostics, err)
	}
	dryRun, err := r.SheetService.DryRun(ctx, imported.Ruleset, nil, nil)
	return &api.SheetDryRunResult{DryRun: dryRun, Diagnostics: bind.Pointers(diagnostics)}, err
}

// refusedDryRun makes a diagnostic of a refusal, unless the file's own diagnostics say why it was refused.
func refusedDryRun(diagnostics []model.Diagnostic, err error) (*api.SheetDryRunResult, error) {
	refused, err := refusals(err)
	if len(refused) > 0 && !model.HasErrors(diagnostics) {
		reason := refused[0].Reason()
		diagnostics = append(diagnostics, model.Diagnostic{Severity: model.SeverityError, Code: reason.Code, Message: reason.Message})
	}
	return &api.SheetDryRunResult{Diagnostics: bind.Pointers(diagnostics)}, err
}

func (r revisionDiffResolver) SheetDryRuns(ctx context.Context, d *diff.Diff, setting, channel *string) ([]*sheet.DryRun, error) {
	var dryRuns []*sheet.DryRun
	for _, changed := range d.OfKind(ruleset.KindRulesets) {
		if candidate := ruleset.FromSnapshot(d.After, changed.Key); candidate != nil {
			dryRun, err := r.SheetService.DryRun(ctx, candidate, setting, channel)
			if err != nil {
				return nil, err
			}
			dryRuns = append(dryRuns, dryRun)
		}
	}
	return dryRuns, nil
}

func (r dryRunExampleResolver) SheetID(ctx context.Context, example *sheet.Example) (*string, error) {
	if !access.From(ctx).Sees(example.Of.Player) {
		return nil, nil
	}
	return new((&model.Sheet{SaveRef: example.Of}).ID()), nil
}

func (r dryRunExampleResolver) PlayerKey(ctx context.Context, example *sheet.Example) (*string, error) {
	if !access.From(ctx).Sees(example.Of.Player) {
		return nil, nil
	}
	return &example.Of.Player.Key, nil
}
