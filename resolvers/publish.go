package resolvers

import (
	"context"
	"encoding/base64"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

func (r mutationResolver) RevisionPublish(ctx context.Context, input api.RevisionPublishInput) (*bind.RevisionPublishPayload, error) {
	var outcome publishing.Outcome
	named := bind.Map(input.StoredFiles, func(file *api.StoredFileInput) model.SourceFile {
		return model.SourceFile{Path: file.Path, SHA256: valueOr(file.Sha256, "")}
	})
	files, err := givenFiles(input.Files)
	if err == nil {
		outcome, err = r.PublishingService.PublishUpload(ctx, publishing.Upload{Given: files, Named: named}, publishing.Publication{
			Roots: input.Roots, Setting: valueOr(input.Setting, ""),
			Channel: valueOr(input.Channel, model.LiveChannel), Note: valueOr(input.Note, ""),
			Expected: input.ExpectedRevision, ExpectedRelease: releaseSequence(input.ExpectedRelease),
			FailOnBreaking: input.FailOnBreaking, DryRun: input.DryRun,
			Edits: publishing.Edits{Pulled: input.PulledReleases, Discard: input.DiscardEdits},
		})
	}
	userErrors, err := refusals(err)
	return &bind.RevisionPublishPayload{
		Release: outcome.Release, Changed: outcome.Changed, Diagnostics: outcome.Diagnostics, UserErrors: userErrors,
		Compiled: outcome.Compiled, Previous: outcome.Previous, SettingKey: bind.OrNull(outcome.Setting),
		SettingChanges: outcome.SettingChanges, HeldReleases: outcome.Held,
		MissingFiles: bind.Map(outcome.Missing, func(file model.SourceFile) string { return file.Path }),
	}, err
}

func (r releaseResolver) Sources(ctx context.Context, release *model.Release) (*model.Sources, error) {
	if access.From(ctx).CheckWorld(release.World) != nil {
		return nil, nil
	}
	type sourcesKey struct{ sequence int64 }
	return request.Once(ctx, sourcesKey{release.Sequence}, func() (*model.Sources, error) {
		// A publication that changes only comments replaces a release's sources, so the release is read again.
		stored, err := r.PublishingService.Release(ctx, release.Sequence)
		if stored == nil || stored.SourcesHash == "" {
			return nil, err
		}
		sources, err := r.PublishingService.Sources(ctx, stored.Setting, stored.SourcesHash)
		request.Charge(ctx, budget.Work, len(sources.Files)*workPerSourceFile)
		return &sources, err
	})
}

// workPerSourceFile is the cost of reading one entry of a list of sources.
const workPerSourceFile = 50

func givenFiles(files []*api.FileInput) ([]compiler.File, error) {
	given := make([]compiler.File, len(files))
	for i, file := range files {
		data, err := uploadedBytes(file)
		if err != nil {
			return nil, err
		}
		given[i] = compiler.FileOf(file.Path, data)
	}
	return given, nil
}

func uploadedBytes(file *api.FileInput) ([]byte, error) {
	if (file.Text == nil) == (file.Base64 == nil) {
		return nil, model.Refusef(model.CodeInvalidInput, "%.200q needs exactly one of text and base64", file.Path)
	}
	if file.Text != nil {
		return []byte(*file.Text), nil
	}
	data, err := base64.StdEncoding.DecodeString(*file.Base64)
	if err != nil {
		return nil, model.Refusef(model.CodeInvalidInput, "%.200q is not standard base64: %v", file.Path, err)
	}
	return data, nil
}
