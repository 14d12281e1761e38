package content

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// diffLocally compares the packages at two lists of roots, without a server.
func diffLocally(ctx context.Context, source *PackageSource, from, to []string, limit int) (review, error) {
	after, err := source.Compile(to)
	if err != nil {
		return review{}, err
	}
	r := review{build: after, diagnostics: after.Diagnostics}
	if after.Snapshot == nil {
		return r, nil
	}
	before, err := source.Compile(from)
	if err != nil {
		return r, err
	}
	if before.Snapshot == nil {
		return review{diagnostics: before.Diagnostics}, nil
	}
	breaking, err := typedschema.BreakingChanges(before.Snapshot, after.Snapshot)
	if err != nil {
		return r, err
	}
	r.diff = describeDiff(diff.Between(before.Snapshot, after.Snapshot), limit)
	r.diff.BreakingChanges = append([]schemadiff.Change{}, breaking...)
	r.diff.SettingChanges = append([]model.SettingChange{},
		model.SettingChanges(&model.Release{Presentation: before.Presentation}, after.Presentation)...)

	// The other checks of a release need a channel's players and shops.
	var checks publishing.Service
	checks.AddCheck(publishing.WarnOfLostTranslations)
	checks.AddCheck(publishing.WarnOfMovedOverrides)
	r.diff.Warnings = append([]model.Diagnostic{}, checks.Warnings(ctx, publishing.Change{
		Before: &publishing.Content{Snapshot: before.Snapshot, Presentation: before.Presentation},
		After:  publishing.Content{Snapshot: after.Snapshot, Presentation: after.Presentation},
	})...)
	r.diagnostics = append(r.diagnostics, r.diff.Warnings...)
	return r, nil
}

// describeDiff gives a diff the form in which a server sends it, with at most limit definitions unless that is 0.
func describeDiff(d *diff.Diff, limit int) *revisionDiff {
	definitions := d.Definitions
	if limit > 0 {
		definitions = definitions[:min(limit, len(definitions))]
	}
	return &revisionDiff{
		From: d.From(), To: d.To(), AddedCount: d.AddedCount, RemovedCount: d.RemovedCount, ChangedCount: d.ChangedCount,
		Packages: bind.Map(d.Packages, func(p diff.Package) generated.PackageChange {
			return generated.PackageChange{Key: p.Key, Change: generated.ChangeType(p.Change), VersionBefore: p.Before, VersionAfter: p.After}
		}),
		Definitions: bind.Map(definitions, func(d diff.Definition) generated.DefinitionChange {
			return generated.DefinitionChange{
				Kind: d.Kind, Key: d.Key, Change: generated.ChangeType(d.Change), Fields: bind.Map(d.Fields(), describeField),
			}
		}),
	}
}

func describeField(f diff.Field) generated.FieldChange {
	origin := func(o content.Origin) generated.Origin {
		return generated.Origin{Package: o.Package, SourcePath: o.SourcePath, Operation: generated.PackageOperation(o.Operation)}
	}
	described := generated.FieldChange{Pointer: f.Pointer, Change: generated.ChangeType(f.Change), Origin: origin(f.Origin)}
	if f.Before != nil {
		described.Before = jsondoc.Compact.Append(nil, f.Before)
	}
	if f.After != nil {
		described.After = jsondoc.Compact.Append(nil, f.After)
	}
	if f.PreviousOrigin != nil {
		described.PreviousOrigin = new(origin(*f.PreviousOrigin))
	}
	return described
}
