package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/model"
)

func (r revisionResolver) TypedSchema(ctx context.Context, revision *model.Revision) (string, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return "", err
	}
	schema, err := typedschema.Of(snapshot)
	if err != nil || !request.Charge(ctx, budget.Bytes, len(schema.SDL())) {
		return "", err
	}
	return schema.SDL(), nil
}

func (r revisionDiffResolver) BreakingChanges(ctx context.Context, d *diff.Diff) ([]*schemadiff.Change, error) {
	if d.From() == nil {
		return nil, nil
	}
	type breakingKey struct{ from, to string }
	return request.Once(ctx, breakingKey{d.Before.Manifest.Revision, d.After.Manifest.Revision}, func() ([]*schemadiff.Change, error) {
		changes, err := typedschema.BreakingChanges(d.Before, d.After)
		return bind.Pointers(changes), err
	})
}
