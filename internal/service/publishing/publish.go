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
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// CodeCompileFailed refuses packages whose diagnostics hold an error.
const CodeCompileFailed = "COMPILE_FAILED"

// Publication is packages to compile, and where to release the result.
type Publication struct {
	Files fs.FS
	Roots []string
	// Setting may be empty when the packages have only one.
	Setting string
	Channel string
	Note    string
	// Expected and FailOnBreaking are as in Move.
	Expected       *string
	FailOnBreaking bool
	// OnlyIfNew leaves the channel alone if the revision has been stored before.
	OnlyIfNew bool
	// DryRun tells what would come of it, and stores nothing.
	DryRun bool
}

// Outcome is what came of moving a channel. A refused publication has its diagnostics too.
type Outcome struct {
	// Release is nil after a dry run, and Previous for a channel that had no release.
	Release, Previous *model.Release
	// Changed is false when the channel already had this revision and presentation.
	Changed bool
	// Compiled is set by a publication that was not refused.
	Compiled    *content.Snapshot
	Diagnostics []model.Diagnostic
}

// Publish compiles, stores and releases, all or nothing.
func (s *Service) Publish(ctx context.Context, publication Publication) (Outcome, error) {
	compiled, err := s.compile(ctx, publication)
	if err != nil {
		return Outcome{Diagnostics: compiled.Diagnostics}, err
	}
	return s.PublishCompiled(ctx, compiled, publication)
}

// PublishCompiled is Publish for packages that this process has compiled without error.
func (s *Service) PublishCompiled(ctx context.Context, compiled compiler.Result, publication Publication) (Outcome, error) {
	move := Move{
		model.World{Setting: compiled.Setting, Channel: publication.Channel}, publication.Expected, publication.Note, publication.FailOnBreaking,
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
		outcome, err = s.store(ctx, compiled, move, publication.OnlyIfNew)
	}
	if err != nil {
		return Outcome{Diagnostics: compiled.Diagnostics}, err
	}
	outcome.Compiled, outcome.Diagnostics = compiled.Snapshot, slices.Concat(compiled.Diagnostics, checkSourceLocale(compiled, outcome))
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
	changed := !isSame(current, compiled.Snapshot.Manifest.Revision, compiled.Presentation)
	return Outcome{Previous: current, Changed: changed}, move.checkExpected(current)
}

func (s *Service) store(ctx context.Context, compiled compiler.Result, move Move, onlyIfNew bool) (Outcome, error) {
	hash := compiled.Snapshot.Manifest.Revision
	manifest := jsondoc.Compact.Append(nil, compiled.Snapshot.Document().Get("manifest"))
	bundle, origins := content.Encode(compiled.Snapshot)
	return db.Transact(ctx, s.database, func(tx *db.Session) (Outcome, error) {
		if err := LockRevisions(tx, move.Setting); err != nil {
			return Outcome{}, err
		}
		// Stored before the world is locked, so that trades do not wait for a large write.
		isNew, err := tx.Revisions().Add(move.Setting, hash, manifest, bundle, origins, s.now())
		if err != nil {
			return Outcome{}, err
		}
		if isNew {
			// A revision that was already stored may have another provenance, so only a new one is cached.
			tx.AfterCommit(func() { s.snapshots.Set(hash, compiled.Snapshot) })
		}
		current, err := s.lockChannel(tx, move)
		if err != nil || current != nil && onlyIfNew && !isNew {
			return Outcome{Release: current, Previous: current}, err
		}
		if err := s.checkBreakingLocked(tx, move, current, compiled.Snapshot); err != nil {
			return Outcome{}, err
		}
		next, err := s.release(ctx, tx, cause{action: "revisionPublish"}, current, &model.Release{
			World: move.World, Presentation: compiled.Presentation, Revision: &model.Revision{Hash: hash}, Note: move.Note,
		})
		return Outcome{Release: next, Previous: current, Changed: next != current}, err
	})
}

func (s *Service) compile(ctx context.Context, publication Publication) (compiler.Result, error) {
	select {
	case s.compiling <- struct{}{}:
		defer func() { <-s.compiling }()
	case <-ctx.Done():
		return compiler.Result{}, ctx.Err()
	}
	result := compiler.Compile(publication.Files,
		compiler.Options{Roots: publication.Roots, Setting: publication.Setting, Limits: s.config.Limits})
	if result.Snapshot == nil {
		return result, model.Refusef(CodeCompileFailed, "the packages have errors, which the diagnostics list; nothing was published").At("files")
	}
	return result, nil
}
