package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

func (r revisionResolver) Locales(ctx context.Context, revision *model.Revision) ([]model.Locale, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return translation.Of(snapshot).Besides(revision.SourceLocale), nil
}

func (r revisionResolver) Language(ctx context.Context, revision *model.Revision, locale *model.Locale) (*bind.Language, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	translator := translatorOf(ctx, revision, snapshot, locale)
	return &bind.Language{Locale: translator.Locale(), Direction: translator.Direction()}, nil
}

func (r revisionResolver) Translate(
	ctx context.Context, revision *model.Revision, texts []string, locale *model.Locale,
) ([]*translation.Result, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return bind.Pointers(bind.Map(texts, translatorOf(ctx, revision, snapshot, locale).Lookup)), nil
}

func (r revisionResolver) TranslationCoverage(
	ctx context.Context, revision *model.Revision, locale model.Locale,
) (*bind.TranslationCoverage, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	texts := coverage.Of(snapshot).Titled(revision.DisplayName, revision.Description)
	return bind.NewTranslationCoverage(texts.Report(locale, revision.SourceLocale)), nil
}

func (r revisionResolver) TranslationCoverages(ctx context.Context, revision *model.Revision) ([]*bind.TranslationCoverage, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	texts := coverage.Of(snapshot).Titled(revision.DisplayName, revision.Description)
	return bind.Map(texts.Reports(revision.SourceLocale), bind.NewTranslationCoverage), nil
}

func (r rulesetResolver) TranslationCoverage(
	_ context.Context, source *rulesetview.Source, locale model.Locale,
) (*bind.TranslationCoverage, error) {
	if source.Revision != nil {
		return nil, nil
	}
	return bind.NewTranslationCoverage(r.LibraryService.Inventory(source).Report(locale, source.SourceLocale)), nil
}

func (r rulesetResolver) TranslationCoverages(_ context.Context, source *rulesetview.Source) ([]*bind.TranslationCoverage, error) {
	if source.Revision != nil {
		return nil, nil
	}
	return bind.Map(r.LibraryService.Inventory(source).Reports(source.SourceLocale), bind.NewTranslationCoverage), nil
}

func (r mutationResolver) RulesetTranslationImport(
	ctx context.Context, input api.RulesetTranslationImportInput,
) (*api.RulesetTranslationImportPayload, error) {
	var outcome library.POOutcome
	payload := &api.RulesetTranslationImportPayload{}
	data, err := uploadedBytes(input.File)
	if err == nil {
		outcome, err = r.LibraryService.ImportPO(ctx, library.POUpload{
			Ruleset: input.Ruleset, Version: valueOr(input.Version, library.CurrentVersion),
			Path: input.File.Path, Data: data, Locale: valueOr(input.Locale, ""), Prune: input.Prune,
		})
	}
	if err == nil {
		payload.Locale, payload.ChangedCount, payload.PrunedCount = &outcome.File.Locale, outcome.Texts(), outcome.Pruned
		payload.UnchangedCount, payload.UnconfirmedCount = outcome.Unchanged, outcome.Unconfirmed
		payload.Ruleset, err = r.LibraryService.Source(ctx, input.Ruleset, outcome.Version)
	}
	payload.Diagnostics = bind.Pointers(outcome.Diagnostics)
	payload.UserErrors, err = refusals(err)
	return payload, err
}
