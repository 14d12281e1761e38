package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/registryindex"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/registry"
	"github.com/lorekeep/lorekeep/model"
)

type catalogIndexResolver struct{ *Resolver }

func (r root) CatalogIndex() generated.CatalogIndexResolver { return catalogIndexResolver(r) }

// readerOf returns the reader's languages, and has any pack that they miss of a ruleset fetched.
func (r *Resolver) readerOf(ctx context.Context, source *rulesetview.Source, argument *model.Locale) locale.Preference {
	preference := request.Preference(ctx, argument)
	if source != nil && source.Revision == nil && r.RegistryService.Configured() {
		key, version := source.Key(), source.Version()
		request.OnEachRead(ctx, func() { r.RegistryService.NoteRead(key, version, preference) })
	}
	return preference
}

func (r queryResolver) CatalogIndex(context.Context) (*bind.CatalogIndex, error) {
	if !r.RegistryService.Configured() {
		return nil, nil
	}
	return &bind.CatalogIndex{}, nil
}

func (r catalogIndexResolver) Packages(
	ctx context.Context, _ *bind.CatalogIndex, search *string, language *model.Locale,
	orderBy api.CatalogPackageOrder, first int, after *string,
) (*bind.CatalogPackageConnection, error) {
	index, err := r.RegistryService.Index(ctx)
	if err != nil {
		return nil, err
	}
	find := index.Search
	if orderBy == api.CatalogPackageOrderRelevance {
		find = index.SearchByRelevance
	}
	cards := find(valueOr(search, ""), request.Preference(ctx, language))
	return bind.PageByIndex(bind.Page{First: first, After: after}, cards, func(card registryindex.Card) *bind.CatalogPackage {
		return bind.NewCatalogPackage(card, r.RegistryService.Installed(card.Manifest.Key))
	})
}

func (r catalogIndexResolver) Locales(ctx context.Context, _ *bind.CatalogIndex) ([]model.Locale, error) {
	index, err := r.RegistryService.Index(ctx)
	if err != nil {
		return nil, err
	}
	return index.Locales(), nil
}

func (r catalogIndexResolver) Dropped(
	ctx context.Context, _ *bind.CatalogIndex, first int, after *string,
) (*bind.DroppedPackageConnection, error) {
	index, err := r.RegistryService.Index(ctx)
	if err != nil {
		return nil, err
	}
	return bind.PageByIndex(bind.Page{First: first, After: after}, bind.Pointers(index.Dropped), bind.Same)
}

func (r catalogIndexResolver) Download(context.Context, *bind.CatalogIndex) (*api.CatalogDownload, error) {
	download := r.RegistryService.Download()
	if download == nil {
		return nil, nil
	}
	return &api.CatalogDownload{Package: &download.Package, ReceivedBytes: download.ReceivedBytes(), TotalBytes: download.TotalBytes}, nil
}

func (r rulesetVersionResolver) Packs(_ context.Context, version *model.RulesetVersion) ([]*bind.LanguagePack, error) {
	retryAt, waiting := r.RegistryService.RetryAt(version)
	return bind.Map(r.RegistryService.Packs(version), func(pack model.LanguagePack) *bind.LanguagePack {
		shown := &bind.LanguagePack{Locale: pack.Locale, IsInstalled: pack.Hash != "", Failure: bind.OrNull(pack.Failure)}
		if waiting && !shown.IsInstalled {
			shown.RetryAt = &retryAt
		}
		return shown
	}), nil
}

func (r mutationResolver) RulesetInstall(ctx context.Context, input api.RulesetInstallInput) (*api.RulesetInstallPayload, error) {
	return installPayload(r.RegistryService.Install(ctx, input.Package, valueOr(input.Version, "")))
}

func (r mutationResolver) RulesetUpdate(ctx context.Context, input api.RulesetUpdateInput) (*api.RulesetInstallPayload, error) {
	return installPayload(r.RegistryService.Update(ctx, input.Ruleset))
}

func (r mutationResolver) RulesetRollback(ctx context.Context, input api.RulesetRollbackInput) (*api.RulesetInstallPayload, error) {
	return installPayload(r.RegistryService.Rollback(ctx, input.Ruleset))
}

func (r mutationResolver) RulesetPacksFetch(ctx context.Context, input api.RulesetPacksFetchInput) (*api.RulesetInstallPayload, error) {
	return installPayload(r.RegistryService.FetchPacks(ctx, input.Ruleset))
}

func installPayload(outcome registry.Outcome, err error) (*api.RulesetInstallPayload, error) {
	payload := &api.RulesetInstallPayload{Diagnostics: bind.Pointers(outcome.Diagnostics)}
	if err == nil {
		payload.Current, payload.Previous = outcome.Current, outcome.Before
	}
	payload.UserErrors, err = refusals(err)
	return payload, err
}
