package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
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
	result := &api.SheetDryRunResult{Diagnostics: bind.Pointers(diagnostics)}
	if imported == nil {
		// The diagnostics say why the file was refused.
		_, err = refusals(err)
		return result, err
	}
	result.DryRun, err = r.SheetService.DryRun(ctx, imported.Ruleset, setting, channel)
	return result, err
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
