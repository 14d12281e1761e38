package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

// maxChosenLayers is far above the layers that a ruleset can have, and bounds the work of reporting unknown ones.
const maxChosenLayers = 256

type (
	rulesetResolver        struct{ *Resolver }
	rulesetViewResolver    struct{ *Resolver }
	rulesetCatalogResolver struct{ *Resolver }
	rulesetSellerResolver  struct{ *Resolver }
)

func (r root) Ruleset() generated.RulesetResolver               { return rulesetResolver(r) }
func (r root) RulesetView() generated.RulesetViewResolver       { return rulesetViewResolver(r) }
func (r root) RulesetCatalog() generated.RulesetCatalogResolver { return rulesetCatalogResolver(r) }
func (r root) RulesetSeller() generated.RulesetSellerResolver   { return rulesetSellerResolver(r) }

func (r revisionResolver) Ruleset(ctx context.Context, revision *model.Revision, key string) (*rulesetview.Source, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return rulesetview.Of(revision, snapshot, revision.SourceLocale, key), nil
}

func (r revisionResolver) Rulesets(
	ctx context.Context, revision *model.Revision, first int, after *string,
) (*bind.RulesetConnection, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	sources := rulesetview.AllOf(revision, snapshot, revision.SourceLocale)
	return bind.PageByKey(bind.Page{First: first, After: after}, sources, (*rulesetview.Source).Key, bind.Same)
}

// findRuleset reads the start of the id of a ruleset, a view or an entry.
func (r *Resolver) findRuleset(ctx context.Context, parts []string) (*rulesetview.Source, error) {
	address, ok := rulesetview.AddressOf(parts)
	if !ok {
		return nil, nil
	}
	if address.Revision == "" {
		return queryResolver{r}.Ruleset(ctx, address.Key, &address.Version)
	}
	revision, err := r.PublishingService.Revision(ctx, address.World, address.Revision)
	if revision == nil {
		return nil, err
	}
	return revisionResolver{r}.Ruleset(ctx, revision, address.Key)
}

// findRulesetView is a nodeFinder of its own, because a view's id has a part for each dropped layer.
func (r *Resolver) findRulesetView(ctx context.Context, parts []string) (bind.Node, error) {
	source, err := r.findRuleset(ctx, parts)
	if source == nil || len(parts) > rulesetview.ViewParts+maxChosenLayers {
		return nil, err
	}
	if view := source.ViewByID(parts); view != nil {
		return view, nil
	}
	return nil, nil
}

func (r *Resolver) findRulesetEntry(ctx context.Context, parts []string) (*rulesetview.Entry, error) {
	source, err := r.findRuleset(ctx, parts)
	if source == nil {
		return nil, err
	}
	return source.EntryByID(parts), nil
}

func (r rulesetResolver) LibraryVersion(_ context.Context, source *rulesetview.Source) (*model.RulesetVersion, error) {
	if source.Revision != nil {
		return nil, nil
	}
	// The latest index, since a mutation before this field may have changed it.
	return r.LibraryService.Index().Version(source.Key(), source.Version()), nil
}

func (r rulesetResolver) View(
	ctx context.Context, source *rulesetview.Source, layers []string, locale *model.Locale,
) (*rulesetview.View, error) {
	if err := checkLayerCount(layers); err != nil {
		return nil, err
	}
	return source.View(layers, r.readerOf(ctx, source, locale)), nil
}

func (r rulesetResolver) CheckLayers(
	ctx context.Context, source *rulesetview.Source, layers []string, locale *model.Locale,
) (*rulesetview.Choice, error) {
	if err := checkLayerCount(layers); err != nil {
		return nil, err
	}
	return source.CheckLayers(layers, r.readerOf(ctx, source, locale)), nil
}

func checkLayerCount(layers []string) error {
	if len(layers) > maxChosenLayers {
		return model.Errorf(model.BadUserInput, "`layers` has %d keys; the most allowed is %d", len(layers), maxChosenLayers)
	}
	return nil
}

func (r rulesetViewResolver) Document(_ context.Context, view *rulesetview.View, entries bool) (*jsondoc.Value, error) {
	return view.Document(entries), nil
}

func (r rulesetViewResolver) Items(
	_ context.Context, view *rulesetview.View, search *string, where *rulesetview.Where, sort *rulesetview.Sort,
	includeHidden bool, first int, after *string,
) (*bind.RulesetEntryConnection, error) {
	matches, err := view.Items(rulesetview.Query{Search: search, Where: where, Sort: sort}, includeHidden)
	return pageOfEntries(bind.Page{First: first, After: after}, matches, err)
}

func (r rulesetCatalogResolver) Entries(
	_ context.Context, catalog *rulesetview.Catalog, search *string, where *rulesetview.Where,
	sort *rulesetview.Sort, includeHidden bool, first int, after *string,
) (*bind.RulesetEntryConnection, error) {
	matches, err := catalog.Entries(rulesetview.Query{Search: search, Where: where, Sort: sort}, includeHidden)
	return pageOfEntries(bind.Page{First: first, After: after}, matches, err)
}

func (r rulesetSellerResolver) Wares(
	_ context.Context, seller *rulesetview.Seller, place, search *string, where *rulesetview.Where,
	sort *rulesetview.Sort, first int, after *string,
) (*bind.RulesetEntryConnection, error) {
	matches, err := seller.Wares(rulesetview.Query{Search: search, Where: where, Sort: sort}, place)
	return pageOfEntries(bind.Page{First: first, After: after}, matches, err)
}

func pageOfEntries(page bind.Page, matches rulesetview.Matches, err error) (*bind.RulesetEntryConnection, error) {
	if err != nil {
		return nil, err
	}
	page.Work = matches.Work
	return bind.PageByIndex(page, matches.Entries, matches.Show)
}
