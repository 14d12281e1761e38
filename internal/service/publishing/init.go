package publishing

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/scaffold"
	"github.com/lorekeep/lorekeep/model"
)

// PlanPackage plans the files that make uploaded data into a package, within the limits of a compilation. It stores nothing.
func (s *Service) PlanPackage(ctx context.Context, files []compiler.File, options scaffold.Options) (scaffold.Result, error) {
	folder, err := compiler.NewFileList(files)
	if err != nil {
		return scaffold.Result{}, err
	}
	select {
	case s.compiling <- struct{}{}:
		defer func() { <-s.compiling }()
	case <-ctx.Done():
		return scaffold.Result{}, ctx.Err()
	}
	options.Limits = s.config.Limits
	plan := scaffold.Plan(ctx, folder, options)
	if ctx.Err() == nil && model.HasErrors(plan.Diagnostics) {
		return plan, model.Refusef(CodeCompileFailed, "no package can be made of the folder; the diagnostics say why").At("files")
	}
	return plan, ctx.Err()
}
