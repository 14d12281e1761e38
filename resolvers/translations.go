package resolvers

import (
	"context"
	"maps"
	"slices"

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
			OnClash: coverage.OnClash(input.Overwrite), AllowOtherRuleset: input.AllowOtherRuleset, DryRun: input.DryRun,
		})
	}
	if err == nil {
		payload.Locale, payload.ChangedCount, payload.PrunedCount = &outcome.File.Locale, outcome.Texts(), len(outcome.Pruned)
		payload.Changes, payload.Clashes = firstTranslationChanges(outcome.Changes), bind.Pointers(outcome.Clashes)
		payload.UnchangedCount, payload.UnconfirmedCount = outcome.Unchanged, outcome.Unconfirmed
		payload.Ruleset, err = r.LibraryService.Source(ctx, input.Ruleset, outcome.Version)
	}
	payload.Diagnostics = bind.Pointers(outcome.Diagnostics)
	payload.UserErrors, err = refusals(err)
	return payload, err
}

func firstTranslationChanges(changes *coverage.Changes) []*api.TranslationChange {
	const most = 1000
	sources := slices.Sorted(maps.Keys(changes.File.Ruleset))
	return bind.Map(sources[:min(len(sources), most)], func(source string) *api.TranslationChange {
		return &api.TranslationChange{Source: source, Before: bind.OrNull(changes.Before(source)), After: changes.File.Ruleset[source]}
	})
}

func (r mutationResolver) RulesetTranslationEdit(
	ctx context.Context, input api.RulesetTranslationEditInput,
) (*api.RulesetTranslationEditPayload, error) {
	changes := bind.Map(input.Changes, func(change *library.TextChange) library.TextChange { return *change })
	version := valueOr(input.Version, library.CurrentVersion)
	version, clashes, err := r.LibraryService.EditTranslation(ctx, input.Ruleset, version, input.Locale, changes)
	payload := &api.RulesetTranslationEditPayload{Clashes: bind.Pointers(clashes)}
	if err == nil {
		payload.Ruleset, err = r.LibraryService.Source(ctx, input.Ruleset, version)
	}
	payload.UserErrors, err = refusals(err)
	return payload, err
}

func (r mutationResolver) RulesetTranslationRemove(
	ctx context.Context, input api.RulesetTranslationRemoveInput,
) (*api.RulesetTranslationRemovePayload, error) {
	payload := &api.RulesetTranslationRemovePayload{}
	version, err := r.LibraryService.RemoveLanguage(ctx, input.Ruleset, valueOr(input.Version, library.CurrentVersion), input.Locale)
	if err == nil {
		payload.Ruleset, err = r.LibraryService.Source(ctx, input.Ruleset, version)
	}
	payload.UserErrors, err = refusals(err)
	return payload, err
}
