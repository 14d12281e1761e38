package publishing

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// maxWarnings bounds the warnings of one check.
const maxWarnings = 100

// Content is what a release serves.
type Content struct {
	Snapshot *content.Snapshot
	model.Presentation
}

// Change is a release that has just been made, or that might be.
type Change struct {
	World model.World
	// Before is nil for a channel's first release.
	Before *Content
	After  Content
	// At is when the release takes effect.
	At time.Time
	// JustCompiled is set when the author also gets the compiler's diagnostics, which a check need not repeat.
	JustCompiled bool
}

// Check warns of something that a release does and its author may not intend. It holds no lock, and cannot refuse.
type Check func(context.Context, Change) ([]model.Diagnostic, error)

// AddCheck adds to the checks of every release. Package app adds them all, before it serves.
func (s *Service) AddCheck(check Check) { s.checks = append(s.checks, check) }

// Warnings runs every check. The release may have been made already, so a check that fails becomes a warning too.
func (s *Service) Warnings(ctx context.Context, change Change) (all []model.Diagnostic) {
	for _, check := range s.checks {
		warnings, err := check(ctx, change)
		if more := len(warnings) - maxWarnings; more > 0 {
			warnings = append(warnings[:maxWarnings], model.Warningf(warnings[maxWarnings].Code, "%d more warnings like these are not shown", more))
		}
		all = append(all, warnings...)
		if err != nil {
			all = append(all, checkFailed(err))
		}
	}
	return all
}

func checkFailed(err error) model.Diagnostic {
	return model.Warningf("RELEASE_CHECK_FAILED", "a check of this release failed with %s, so warnings may be missing; "+
		"a diff of the two revisions runs it again", model.CodeOf(err))
}

// contentOf returns nil for nil.
func (s *Service) contentOf(ctx context.Context, release *model.Release) (*Content, error) {
	if release == nil {
		return nil, nil
	}
	snapshot, err := s.WholeSnapshot(ctx, release.Revision)
	return &Content{snapshot, release.Presentation}, err
}

// warningsBetween checks the replacement of one release, which may be nil, with the content of another.
func (s *Service) warningsBetween(ctx context.Context, world model.World, from, to *model.Release, at time.Time) []model.Diagnostic {
	after, err := s.contentOf(ctx, to)
	if err != nil {
		return []model.Diagnostic{checkFailed(err)}
	}
	return s.warningsAfter(ctx, from, Change{World: world, After: *after, At: at})
}

// warningsAfter is Warnings for a change whose Before is the content of a release, which may be nil.
func (s *Service) warningsAfter(ctx context.Context, previous *model.Release, change Change) []model.Diagnostic {
	if isSame(previous, change.After.Snapshot.Manifest.Revision, change.After.Presentation) {
		return nil
	}
	before, err := s.contentOf(ctx, previous)
	if err != nil {
		return []model.Diagnostic{checkFailed(err)}
	}
	change.Before = before
	return s.Warnings(ctx, change)
}

// heldWarnings names the scheduled releases that a move holds back or, in a dry run, would.
func heldWarnings(held []*model.ScheduledRelease) (warnings []model.Diagnostic) {
	for _, scheduled := range held {
		verb, note := "is now", ""
		if scheduled.State == model.SchedulePending {
			verb = "would be"
		}
		if scheduled.Note != "" {
			note = fmt.Sprintf(" (%.200q)", scheduled.Note)
		}
		warnings = append(warnings, model.Warningf("SCHEDULED_RELEASE_HELD",
			"the release %s that %s scheduled for %s%s %s held, and a held release does not happen; plan it again if it is still wanted",
			scheduled.ID(), scheduled.Actor, scheduled.At.Format(time.RFC3339), note, verb))
	}
	return warnings
}

// Comparison is what replacing one release with another does, besides changing definitions.
type Comparison struct {
	SettingChanges []model.SettingChange
	Warnings       []model.Diagnostic
}

// Compare compares two releases of a world's setting. The checks look at the players and shops of the first one's channel.
func (s *Service) Compare(ctx context.Context, world model.World, from, to Source) (*Comparison, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	before, beforeErr := s.find(ctx, world.Setting, from)
	after, afterErr := s.find(ctx, world.Setting, to)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	return &Comparison{model.SettingChanges(before, after.Presentation), s.warningsBetween(ctx, before.World, before, after, s.now())}, nil
}
