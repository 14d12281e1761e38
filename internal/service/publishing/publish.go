package publishing

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/model"
)

// Publication is packages to compile, and where to release the result.
type Publication struct {
	// Files must stay readable until the call returns, because the files that were compiled are stored from it.
	Files fs.FS
	Roots []string
	// Setting may be empty when the packages have only one.
	Setting string
	Channel string
	Note    string
	// Expected, ExpectedRelease and FailOnBreaking are as in Move.
	Expected        *string
	ExpectedRelease *int64
	FailOnBreaking  bool
	// OnlyIfNew leaves the channel alone if the revision has been stored before.
	OnlyIfNew bool
	// DryRun tells what would come of it, and stores nothing.
	DryRun bool
	Edits  Edits
	// BeforeRelease may be nil. It runs in the release's transaction once the channel is locked, and can refuse the release.
	BeforeRelease func(tx *db.Session) error
}

// Outcome is what came of moving a channel. A refused publication has its diagnostics too.
type Outcome struct {
	// Release is nil after a dry run, and Previous for a channel that had no release.
	Release, Previous *model.Release
	// Changed is false when the channel already had this revision and presentation.
	Changed bool
	// Compiled is set by a publication that was not refused.
	Compiled *content.Snapshot
	// Held lists the scheduled releases that the move held back or, in a dry run, would.
	Held           []*model.ScheduledRelease
	SettingChanges []model.SettingChange
	// Diagnostics are the compiler's, if it ran, and then the warnings about the release.
	Diagnostics []model.Diagnostic
	// Setting is the key of a publication's setting, if that is known.
	Setting string
	// Missing is set by a refusal with CodeFilesMissing.
	Missing []model.SourceFile
}

// Publish compiles, stores and releases, all or nothing.
func (s *Service) Publish(ctx context.Context, publication Publication) (Outcome, error) {
	compiled, err := s.compile(ctx, publication.Files,
		compiler.Options{Roots: publication.Roots, Setting: publication.Setting, Limits: s.config.Limits}, "")
	if err != nil {
		return Outcome{Setting: compiled.Setting, Diagnostics: compiled.Diagnostics}, err
	}
	return s.PublishCompiled(ctx, compiled, publication)
}

// PublishCompiled is Publish for packages that this process has compiled without error.
func (s *Service) PublishCompiled(ctx context.Context, compiled compiler.Result, publication Publication) (Outcome, error) {
	move := Move{
		World: model.World{Setting: compiled.Setting, Channel: publication.Channel}, Expected: publication.Expected, Note: publication.Note,
		ExpectedRelease: publication.ExpectedRelease, FailOnBreaking: publication.FailOnBreaking, Edits: publication.Edits,
	}
	var outcome Outcome
	err := s.checkMove(ctx, move)
	if err == nil {
		err = s.checkBreakingUnlocked(ctx, move, compiled.Snapshot)
	}
	switch {
	case err != nil:
	case publication.DryRun:
		outcome, err = s.dryRun(ctx, compiled, move)
	default:
		outcome, err = retryIfPruned(func() (Outcome, error) { return s.store(ctx, compiled, move, publication) })
	}
	if err != nil {
		return Outcome{Setting: compiled.Setting, Diagnostics: compiled.Diagnostics}, err
	}
	outcome.Compiled = compiled.Snapshot
	outcome.Diagnostics = slices.Concat(compiled.Diagnostics, checkSourceLocale(compiled, outcome), outcome.Diagnostics)
	if outcome.Changed {
		change := Change{World: move.World, After: Content{compiled.Snapshot, compiled.Presentation}, At: s.now(), JustCompiled: true}
		outcome.SettingChanges = model.SettingChanges(outcome.Previous, compiled.Presentation)
		outcome.Diagnostics = slices.Concat(outcome.Diagnostics, heldWarnings(outcome.Held), s.warningsAfter(ctx, outcome.Previous, change))
	}
	outcome.Setting = compiled.Setting
	return outcome, nil
}

// checkSourceLocale tells an author that a corrected source language will not reach every reader.
func checkSourceLocale(compiled compiler.Result, outcome Outcome) []model.Diagnostic {
	release := cmp.Or(outcome.Release, outcome.Previous)
	if release == nil || release.Revision.Hash != compiled.Snapshot.Manifest.Revision ||
		release.Revision.FirstSourceLocale == compiled.Presentation.SourceLocale {
		return nil
	}
	return []model.Diagnostic{{Severity: model.SeverityWarning, Code: "SOURCE_LOCALE_PINNED", Message: fmt.Sprintf(
		"this revision was first released with the sourceLocale %q, which runs and clients that name its hash go on reading; "+
			"raise a package's version to make a revision that is %q for all", release.Revision.FirstSourceLocale,
		compiled.Presentation.SourceLocale)}}
}

func (s *Service) dryRun(ctx context.Context, compiled compiler.Result, move Move) (Outcome, error) {
	// Another server may have released a moment ago.
	if err := s.refresh(ctx); err != nil {
		return Outcome{}, err
	}
	current := s.channels.Load().Of(move.World)
	if err := move.checkExpected(current); err != nil || isSame(current, compiled.Snapshot.Manifest.Revision, compiled.Presentation) {
		return Outcome{Previous: current}, err
	}
	warnings, err := s.warnOfEdits(ctx, current, compiled, move.Edits)
	if err != nil {
		return Outcome{}, err
	}
	held, err := db.Query(ctx, s.database, func(session *db.Session) ([]*model.ScheduledRelease, error) {
		return session.ScheduledReleases().WouldHold(move.World, 0)
	})
	return Outcome{Previous: current, Changed: true, Held: held, Diagnostics: warnings}, err
}

func (s *Service) store(ctx context.Context, compiled compiler.Result, move Move, publication Publication) (Outcome, error) {
	hash := compiled.Snapshot.Manifest.Revision
	stored, err := s.putBlobs(ctx, compiled, publication.Files)
	if err != nil {
		return Outcome{}, err
	}
	return db.Transact(ctx, s.database, func(tx *db.Session) (Outcome, error) {
		isNew, err := s.addRevision(tx, compiled.Snapshot, stored)
		if err != nil {
			return Outcome{}, err
		}
		current, err := s.lockChannel(tx, move)
		if err != nil || current != nil && publication.OnlyIfNew && !isNew {
			return Outcome{Release: current, Previous: current}, err
		}
		if err := s.checkBreakingLocked(tx, move, current, compiled.Snapshot); err != nil {
			return Outcome{}, err
		}
		why := cause{action: "revisionPublish", edits: move.Edits}
		if publication.BeforeRelease != nil {
			if err := publication.BeforeRelease(tx); err != nil {
				return Outcome{}, err
			}
		}
		if move.Edits.Draft != 0 {
			why.action = "draftPublish"
		}
		return s.release(ctx, tx, why, current, &model.Release{
			World: move.World, Presentation: compiled.Presentation, Revision: &model.Revision{Hash: hash}, Note: move.Note,
			SourcesHash: stored.sources,
		})
	})
}
