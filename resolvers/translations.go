package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/rules/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/translation"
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

func (r revisionResolver) Translate(ctx context.Context, revision *model.Revision, texts []string, locale *model.Locale) ([]*translation.Result, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return bind.Pointers(bind.Map(texts, translatorOf(ctx, revision, snapshot, locale).Lookup)), nil
}

func (r revisionResolver) TranslationCoverage(ctx context.Context, revision *model.Revision, locale model.Locale) (*bind.TranslationCoverage, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return bind.NewTranslationCoverage(coverage.Of(snapshot).Report(locale, revision.SourceLocale)), nil
}

func (r revisionResolver) TranslationCoverages(ctx context.Context, revision *model.Revision) ([]*bind.TranslationCoverage, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return bind.Map(coverage.Of(snapshot).Reports(revision.SourceLocale), bind.NewTranslationCoverage), nil
}
