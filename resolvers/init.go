package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/scaffold"
)

func (r mutationResolver) PackageInit(ctx context.Context, input api.PackageInitInput) (*api.PackageInitPayload, error) {
	var plan scaffold.Result
	files, err := givenFiles(input.Files)
	for _, name := range input.OtherPaths {
		files = append(files, compiler.FileOf(name, nil))
	}
	if err == nil {
		plan, err = r.PublishingService.PlanPackage(ctx, files, scaffold.Options{Name: input.Name, Server: input.URL, Infer: input.Infer})
	}
	userErrors, err := refusals(err)
	return &api.PackageInitPayload{
		Files: bind.Map(plan.Files, func(file scaffold.File) *api.PlannedFile {
			return &api.PlannedFile{Path: file.Path, Text: string(file.Data)}
		}),
		Guesses: bind.Pointers(plan.Guesses), Diagnostics: bind.Pointers(plan.Diagnostics), UserErrors: userErrors,
	}, err
}
