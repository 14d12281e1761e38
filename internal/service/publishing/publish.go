package publishing

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content"
	"github.com/lorekeep/lorekeep/internal/service/access"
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
	// OnlyIfNew leaves the channel alone if the revision has been stored before.
	OnlyIfNew bool
}

// Outcome is what came of a publication. A refused one has its diagnostics too.
type Outcome struct {
	Release *model.Release
	// Changed is false when the channel already stood where it was asked to.
	Changed     bool
	Diagnostics []model.Diagnostic
}

// Publish compiles, stores and releases, all or nothing.
func (s *Service) Publish(ctx context.Context, publication Publication) (Outcome, error) {
	if err := checkChannel(publication.Channel); err != nil {
		return Outcome{}, err
	}
	compiled, err := s.compile(ctx, publication)
	outcome := Outcome{Diagnostics: compiled.Diagnostics}
	if err != nil {
		return outcome, err
	}
	world := model.World{Setting: compiled.Setting, Channel: publication.Channel}
	if err := access.From(ctx).Enter(world); err != nil {
		return outcome, err
	}

	hash := compiled.Snapshot.Manifest.Revision
	bundle, origins := content.Encode(compiled.Snapshot)
	err = s.database.Write(ctx, func(tx *db.Session) error {
		// Stored before the world is locked, so that trades do not wait for a large write.
		isNew, err := tx.Revisions().Add(world.Setting, hash, bundle, origins, s.now())
		if err != nil {
			return err
		}
		if isNew {
			// Only then is this compilation's provenance the stored one.
			tx.AfterCommit(func() { s.snapshots.Set(hash, compiled.Snapshot) })
		}
		current, err := s.lock(tx, world, true)
		if err != nil {
			return err
		}
		if current != nil && publication.OnlyIfNew && !isNew {
			outcome.Release, outcome.Changed = current, false
			return nil
		}
		outcome.Release, err = s.release(ctx, tx, "revisionPublish", current, &model.Release{
			World: world, Presentation: compiled.Presentation, Revision: &model.Revision{Hash: hash}, Note: publication.Note,
		})
		outcome.Changed = outcome.Release != current
		return err
	})
	if err != nil {
		return Outcome{Diagnostics: compiled.Diagnostics}, err
	}
	return outcome, nil
}

func checkChannel(channel string) error {
	if !model.IsIdentifier(channel) {
		return model.Refusef(model.CodeInvalidInput, "a channel's name is 1 to 128 letters, digits, dots, hyphens and underscores").At("channel")
	}
	return nil
}

func (s *Service) compile(ctx context.Context, publication Publication) (compiler.Result, error) {
	select {
	case s.compiling <- struct{}{}:
		defer func() { <-s.compiling }()
	case <-ctx.Done():
		return compiler.Result{}, ctx.Err()
	}
	result := compiler.Compile(publication.Files, compiler.Options{Roots: publication.Roots, Setting: publication.Setting, Limits: s.config.Limits})
	if result.Snapshot == nil {
		return result, model.Refusef(CodeCompileFailed, "the packages have errors, which the diagnostics list; nothing was published").At("files")
	}
	return result, nil
}

// release is the one place where a channel moves. The world must be locked
// exclusively. It returns current itself if next would change nothing.
func (s *Service) release(ctx context.Context, tx *db.Session, action string, current, next *model.Release) (*model.Release, error) {
	if current != nil && current.Revision.Hash == next.Revision.Hash && current.Equal(next.Presentation) {
		return current, nil
	}
	next.Actor, next.ReleasedAt = access.From(ctx).Actor(), s.now()
	next, err := tx.Releases().Append(next)
	if err != nil {
		return nil, err
	}
	for _, hook := range s.hooks {
		if err := hook(ctx, tx, current, next); err != nil {
			return nil, err
		}
	}
	tx.AfterCommit(func() {
		// The release stands even if this read fails, and Run will try again.
		_ = s.refresh(context.WithoutCancel(ctx))
		s.bus.Publish(stored)
	})
	return next, access.Audit(ctx, tx, model.AuditEntry{
		At: next.ReleasedAt, Action: action, World: next.World, Reason: next.Note,
		Summary: fmt.Sprintf("released revision %s", next.Revision.Hash),
	})
}
