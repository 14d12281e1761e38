package resolvers

import (
	"cmp"
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

type rulesetVersionResolver struct{ *Resolver }

func (r root) RulesetVersion() generated.RulesetVersionResolver { return rulesetVersionResolver(r) }

type libraryIndexKey struct{}

// libraryIndex returns the one state of the library that all of a query's root fields see.
func (r *Resolver) libraryIndex(ctx context.Context) *library.Index {
	index, _ := request.Once(ctx, libraryIndexKey{}, func() (*library.Index, error) { return r.LibraryService.Index(), nil })
	return index
}

func (r queryResolver) Ruleset(ctx context.Context, key string, version *int) (*rulesetview.Source, error) {
	if version != nil && *version < 1 {
		return nil, nil
	}
	return r.LibraryService.SourceOn(ctx, r.libraryIndex(ctx), key, valueOr(version, library.CurrentVersion))
}

func (r queryResolver) Rulesets(ctx context.Context, first int, after *string) (*bind.RulesetConnection, error) {
	var failure error
	page, err := bind.PageByKey(bind.Page{First: first, After: after}, r.libraryIndex(ctx).Current,
		func(version *model.RulesetVersion) string { return version.Key },
		func(version *model.RulesetVersion) *rulesetview.Source {
			source, err := r.Ruleset(ctx, version.Key, &version.Version)
			failure = cmp.Or(failure, err)
			return source
		})
	return page, cmp.Or(err, failure)
}

func (r queryResolver) RulesetVersions(ctx context.Context, key string, first int, after *string) (*bind.RulesetVersionConnection, error) {
	versions := r.libraryIndex(ctx).Versions(key)
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.RulesetVersion]{
		Fetch: func(past int64, _ int) ([]*model.RulesetVersion, error) {
			rest := versions
			for past > 0 && len(rest) > 0 && int64(rest[0].Version) >= past {
				rest = rest[1:]
			}
			return rest, nil
		},
		Count:    func() (int, error) { return len(versions), nil },
		Position: func(version *model.RulesetVersion) int64 { return int64(version.Version) },
	}, bind.Same)
}

func (r rulesetVersionResolver) Ruleset(ctx context.Context, version *model.RulesetVersion) (*rulesetview.Source, error) {
	return r.LibraryService.Source(ctx, version.Key, version.Version)
}

func (r mutationResolver) RulesetImport(ctx context.Context, input api.RulesetImportInput) (*api.RulesetImportPayload, error) {
	var outcome library.Outcome
	payload := &api.RulesetImportPayload{}
	files, err := uploadedFiles(append([]*api.FileInput{input.File}, input.Translations...))
	if err == nil {
		outcome, err = r.LibraryService.Import(ctx, library.Upload{File: files[0], Translations: files[1:], Carry: input.CarryTranslations})
	}
	if err == nil {
		payload.Ruleset, err = r.LibraryService.Source(ctx, outcome.Key, outcome.Version)
	}
	payload.IsNew, payload.KeptLocales, payload.DiscardedLocales = outcome.IsNew, outcome.Kept, outcome.Discarded
	payload.CarriedLocales, payload.Diagnostics = outcome.Carried, bind.Pointers(outcome.Diagnostics)
	payload.UserErrors, err = refusals(err)
	return payload, err
}

func uploadedFiles(inputs []*api.FileInput) ([]rulepack.File, error) {
	files := make([]rulepack.File, len(inputs))
	for i, input := range inputs {
		data, err := uploadedBytes(input)
		if err != nil {
			return nil, err
		}
		files[i] = rulepack.File{Path: input.Path, Data: data}
	}
	return files, nil
}

func (r mutationResolver) RulesetCurrentSet(ctx context.Context, input api.RulesetCurrentSetInput) (*api.RulesetCurrentSetPayload, error) {
	payload := &api.RulesetCurrentSetPayload{}
	err := r.LibraryService.SetCurrent(ctx, input.Ruleset, input.Version)
	if err == nil {
		payload.Ruleset, err = r.LibraryService.Source(ctx, input.Ruleset, input.Version)
	}
	payload.UserErrors, err = refusals(err)
	return payload, err
}
