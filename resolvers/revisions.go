package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// relevanceWork is what scoring one definition and sorting it costs, in units of budget.Work.
const relevanceWork = 40

type (
	revisionResolver   struct{ *Resolver }
	bundleResolver     struct{ *Resolver }
	definitionResolver struct{ *Resolver }
	gameItemResolver   struct{ *Resolver }
)

func (r root) Revision() generated.RevisionResolver     { return revisionResolver(r) }
func (r root) Bundle() generated.BundleResolver         { return bundleResolver(r) }
func (r root) Definition() generated.DefinitionResolver { return definitionResolver(r) }
func (r root) GameItem() generated.GameItemResolver     { return gameItemResolver(r) }

// translatorOf returns the revision's texts in the reader's language.
func translatorOf(ctx context.Context, revision *model.Revision, snapshot *content.Snapshot, locale *model.Locale) translation.Translator {
	return translation.Of(snapshot).Translator(request.Preference(ctx, locale), revision.SourceLocale)
}

func (r *Resolver) findRevision(ctx context.Context, parts []string) (*model.Revision, error) {
	return r.PublishingService.Revision(ctx, worldOf(parts), parts[2])
}

func (r *Resolver) findDefinition(ctx context.Context, parts []string) (*bind.Definition, error) {
	revision, err := r.findRevision(ctx, parts)
	if revision == nil {
		return nil, err
	}
	return revisionResolver{r}.Definition(ctx, revision, parts[3], parts[4])
}

func (r revisionResolver) Bundle(ctx context.Context, revision *model.Revision) (*bind.Bundle, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	return &bind.Bundle{World: revision.World, Snapshot: snapshot}, err
}

func (r bundleResolver) Document(ctx context.Context, bundle *bind.Bundle) (*jsondoc.Value, error) {
	if err := access.From(ctx).CheckWorld(bundle.World); err != nil {
		return nil, err
	}
	return bundle.Snapshot.Document(), nil
}

func (r revisionResolver) Kinds(ctx context.Context, revision *model.Revision) ([]*api.Kind, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return kindsOf(snapshot), nil
}

func kindsOf(snapshot *content.Snapshot) []*api.Kind {
	return bind.Map(snapshot.Kinds(), func(kind string) *api.Kind {
		return &api.Kind{Key: kind, DefinitionCount: len(snapshot.Definitions(kind))}
	})
}

func (r revisionResolver) Definition(ctx context.Context, revision *model.Revision, kind, key string) (*bind.Definition, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return bind.NewDefinition(revision, snapshot, kind, key), nil
}

func (r revisionResolver) Definitions(
	ctx context.Context, revision *model.Revision, kind *string, keys []string, tag, words *string,
	locale *model.Locale, orderBy api.DefinitionOrder, first int, after *string,
) (*bind.DefinitionConnection, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	page, translator := bind.Page{First: first, After: after}, translatorOf(ctx, revision, snapshot, locale)
	found, work := search.Find(snapshot, search.Filter{Kind: kind, Keys: keys, Tag: tag, Search: words}, translator)
	page.Work = work
	show := func(d *content.Definition) *bind.Definition {
		return &bind.Definition{Revision: revision, Snapshot: snapshot, Source: d}
	}
	if text := valueOr(words, ""); orderBy == api.DefinitionOrderRelevance && text != "" {
		page.Work += relevanceWork * len(found)
		return bind.PageByKey(page, search.ByRelevance(snapshot, found, text, translator), search.Scored.SortKey,
			func(scored search.Scored) *bind.Definition { return show(scored.Definition) })
	}
	return bind.PageByKey(page, found, search.SortKey, show)
}

func (r definitionResolver) Body(ctx context.Context, d *bind.Definition, locale *model.Locale) (*jsondoc.Value, error) {
	return translatorOf(ctx, d.Revision, d.Snapshot, locale).Body(d.Snapshot, d.Source), nil
}

func (r definitionResolver) Name(ctx context.Context, d *bind.Definition, locale *model.Locale) (*string, error) {
	body, err := r.Body(ctx, d, locale)
	return bind.OrNull(search.Name(body)), err
}

func (r definitionResolver) TypedID(ctx context.Context, d *bind.Definition, locale *model.Locale) (string, error) {
	// A revision that is named by its hash is read in the source language of its first release.
	translator := translation.Of(d.Snapshot).Translator(request.Preference(ctx, locale), d.Revision.FirstSourceLocale)
	return typedschema.IDOf(d.Snapshot, translator.Key(), d.Source), nil
}

func (r gameItemResolver) Definition(ctx context.Context, item *bind.GameItem) (*bind.Definition, error) {
	definition, snapshot := item.Source()
	if definition == nil {
		return nil, nil
	}
	world := access.From(ctx).World(snapshot.Manifest.Setting, nil)
	revision, err := r.PublishingService.Revision(ctx, world, snapshot.Manifest.Revision)
	if revision == nil {
		return nil, err
	}
	return &bind.Definition{Revision: revision, Snapshot: snapshot, Source: definition}, nil
}
