package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/model"
)

type (
	revisionDiffResolver           struct{ *Resolver }
	revisionPublishPayloadResolver struct{ *Resolver }
)

func (r root) RevisionDiff() generated.RevisionDiffResolver { return revisionDiffResolver(r) }
func (r root) RevisionPublishPayload() generated.RevisionPublishPayloadResolver {
	return revisionPublishPayloadResolver(r)
}

func (r revisionResolver) Diff(ctx context.Context, revision *model.Revision, from string) (*diff.Diff, error) {
	type diffKey struct{ from, to string }
	found, err := request.Once(ctx, diffKey{from, revision.Hash}, func() (*diff.Diff, error) {
		return r.PublishingService.Diff(ctx, from, revision)
	})
	return mutableIfNil(ctx, found), err
}

func (r revisionPublishPayloadResolver) Diff(ctx context.Context, payload *bind.RevisionPublishPayload) (_ *diff.Diff, err error) {
	if payload.Compiled == nil {
		return nil, nil
	}
	var before *content.Snapshot
	if payload.Previous != nil {
		before, err = r.PublishingService.Snapshot(ctx, payload.Previous.Revision)
		if err != nil {
			return nil, err
		}
	}
	return diff.Between(before, payload.Compiled), nil
}

func (r revisionDiffResolver) Definitions(
	_ context.Context, d *diff.Diff, kind *string, first int, after *string,
) (*bind.DefinitionChangeConnection, error) {
	definitions := d.Definitions
	if kind != nil {
		definitions = d.OfKind(*kind)
	}
	return bind.PageByIndex(bind.Page{First: first, After: after}, definitions, func(changed diff.Definition) *bind.DefinitionChange {
		return &bind.DefinitionChange{Definition: changed, Diff: d}
	})
}
