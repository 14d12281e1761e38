package publishing

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/model"
)

// WarnOfServerOnly is the Check of what a release uncovers, and of what it hides too late.
func WarnOfServerOnly(_ context.Context, change Change) (warnings []model.Diagnostic, _ error) {
	if change.Before == nil {
		return nil, nil
	}
	before, after := change.Before.Snapshot, change.After.Snapshot
	for _, name := range projection.Shown(before, after) {
		warnings = append(warnings, model.Warningf("SERVER_ONLY_UNCOVERED",
			"%s was hidden from the players of channel %q, and this release lets them read it", name, change.World.Channel))
	}
	for _, name := range projection.Shown(after, before) {
		warnings = append(warnings, model.Warningf("SERVER_ONLY_WAS_PUBLIC",
			"%s is hidden from now on, but players can still read it in revision %.12s, and in earlier ones, until those are pruned",
			name, before.Manifest.Revision))
	}
	return warnings, nil
}
