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
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

type (
	revisionResolver   struct{ *Resolver }
	bundleResolver     struct{ *Resolver }
	definitionResolver struct{ *Resolver }
)

func (r root) Revision() generated.RevisionResolver     { return revisionResolver(r) }
func (r root) Bundle() generated.BundleResolver         { return bundleResolver(r) }
func (r root) Definition() generated.DefinitionResolver { return definitionResolver(r) }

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
	return bind.Map(snapshot.Kinds(), func(kind string) *api.Kind {
		return &api.Kind{Key: kind, DefinitionCount: len(snapshot.Definitions(kind))}
	}), nil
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
	locale *model.Locale, first int, after *string,
) (*bind.DefinitionConnection, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	found := search.Find(snapshot, search.Filter{Kind: kind, Keys: keys, Tag: tag, Search: words},
		translatorOf(ctx, revision, snapshot, locale))
	return bind.PageByKey(bind.Page{First: first, After: after}, found, search.SortKey, func(d *content.Definition) *bind.Definition {
		return &bind.Definition{Revision: revision, Snapshot: snapshot, Source: d}
	})
}

func (r definitionResolver) Body(ctx context.Context, d *bind.Definition, locale *model.Locale) (*jsondoc.Value, error) {
	return translatorOf(ctx, d.Revision, d.Snapshot, locale).Body(d.Snapshot, d.Source), nil
}

func (r definitionResolver) Name(ctx context.Context, d *bind.Definition, locale *model.Locale) (*string, error) {
	body, err := r.Body(ctx, d, locale)
	return bind.OrNull(search.Name(body)), err
}
