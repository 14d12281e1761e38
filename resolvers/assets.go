package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/model"
)

type assetResolver struct{ *Resolver }

func (r root) Asset() generated.AssetResolver { return assetResolver(r) }

func (r revisionResolver) Asset(ctx context.Context, revision *model.Revision, path string) (*bind.Asset, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return nil, err
	}
	return bind.NewAsset(snapshot, content.AssetOf(snapshot.Definition(content.KindOfAssets, path))), nil
}

func (r assetResolver) URL(ctx context.Context, asset *bind.Asset) (string, error) {
	type urlsKey struct{ *content.Snapshot }
	urlOf, err := request.Once(ctx, urlsKey{asset.Snapshot}, func() (func(*content.Asset) string, error) {
		return r.AssetService.URLs(ctx, asset.Snapshot, func() { request.MarkUncacheable(ctx) }), nil
	})
	return urlOf(asset.Source), err
}
