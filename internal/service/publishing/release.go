package publishing

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// CodeNoEarlierRelease refuses a rollback that has nowhere to go.
const CodeNoEarlierRelease = "NO_EARLIER_RELEASE"

const maxNoteLength = 2000

// Move holds the fields that every request to move a channel has.
type Move struct {
	model.World
	// Expected is the revision that the channel must have now, "" for a channel
	// without a release, or nil for any.
	Expected *string
	// ExpectedRelease is the sequence of the release that the channel must have now, or nil for any.
	ExpectedRelease *int64
	Note            string
	// FailOnBreaking refuses a revision that would break clients of the channel's typed schema.
	FailOnBreaking bool
	Edits          Edits
}

func (s *Service) checkMove(ctx context.Context, m Move) error {
	if err := access.From(ctx).CheckWorld(m.World); err != nil {
		return err
	}
	if !model.IsIdentifier(m.Channel) {
		return model.Refusef(model.CodeInvalidInput, "a channel's name is 1 to 128 letters, digits, dots, hyphens and underscores").At("channel")
	}
	if twin := s.channels.Load().sameNameInOtherCase(m.World); twin != "" {
		return model.Refusef(model.CodeInvalidInput,
			"%q would be a new channel that differs only in letter case from %q; write that, or choose another name",
			m.Channel, twin).At("channel")
	}
	if utf8.RuneCountInString(m.Note) > maxNoteLength {
		return model.Refusef(model.CodeInvalidInput, "a note has at most %d characters", maxNoteLength).At("note")
	}
	return nil
}

func (m Move) checkExpected(current *model.Release) error {
	actual, state := "", "has no release"
	if current != nil {
		actual = current.Revision.Hash
		state = fmt.Sprintf("stands at %s, released by %s", actual, current.Actor)
	}
	var field string
	switch {
	case m.Expected != nil && *m.Expected != actual:
		field = "expectedRevision"
	case m.ExpectedRelease != nil && (current == nil || current.Sequence != *m.ExpectedRelease):
		field = "expectedRelease"
	default:
		return nil
	}
	refusal := model.Refusef(model.CodeVersionConflict, "channel %q is not where you expected: it %s; look at that, then try again",
		m.Channel, state)
	return &model.ReleaseConflict{Refusal: *refusal.At(field), Current: current}
}

// lockChannel locks a channel against everyone else, and returns its release if that is the expected one.
func (s *Service) lockChannel(tx *db.Session, move Move) (*model.Release, error) {
	current, err := s.lockToRelease(tx, move.World)
	if err != nil {
		return nil, err
	}
	return current, move.checkExpected(current)
}

// withChannel runs change in a transaction that has locked the channel. It is for change to call Move.checkExpected.
func (s *Service) withChannel(ctx context.Context, move Move, change func(tx *db.Session, current *model.Release) error) error {
	if err := s.checkMove(ctx, move); err != nil {
		return err
	}
	return s.database.Write(ctx, func(tx *db.Session) error {
		if err := LockRevisions(tx, move.Setting); err != nil {
			return err
		}
		current, err := s.lockToRelease(tx, move.World)
		if err != nil {
			return err
		}
		return change(tx, current)
	})
}

// moveTo releases what choose returns.
func (s *Service) moveTo(
	ctx context.Context, move Move, action string, choose func(*db.Session, *model.Release) (*model.Release, Edits, error),
) (Outcome, error) {
	var outcome Outcome
	err := s.withChannel(ctx, move, func(tx *db.Session, current *model.Release) error {
		if err := move.checkExpected(current); err != nil {
			return err
		}
		next, edits, err := choose(tx, current)
		if err != nil {
			return err
		}
		if err := s.checkBreakingStored(tx, move, current, next); err != nil {
			return err
		}
		next.World, next.Note = move.World, move.Note
		outcome, err = s.release(ctx, tx, cause{action: action, edits: edits}, current, next)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	outcome.SettingChanges = model.SettingChanges(outcome.Previous, outcome.Release.Presentation)
	outcome.Diagnostics = append(heldWarnings(outcome.Held), s.warningsBetween(ctx, move.World, outcome.Previous, outcome.Release, s.now())...)
	return outcome, nil
}

func copyOf(source *model.Release) *model.Release {
	return &model.Release{Revision: source.Revision, Presentation: source.Presentation, SourcesHash: source.SourcesHash}
}

// Promote gives a channel the revision and the presentation of another release.
func (s *Service) Promote(ctx context.Context, move Move, source Source) (Outcome, error) {
	return s.moveTo(ctx, move, "revisionRelease", func(tx *db.Session, _ *model.Release) (*model.Release, Edits, error) {
		release, err := source.find(tx, move.Setting)
		if err != nil {
			return nil, Edits{}, err
		}
		return copyOf(release), promoted(release.Sequence, move.Edits.Discard), nil
	})
}

// Rollback returns a channel to one of its releases: the one that source names, else its
// latest of the source's revision, else the release before the current one.
func (s *Service) Rollback(ctx context.Context, move Move, source Source) (Outcome, error) {
	return s.moveTo(ctx, move, "releaseRollback", func(tx *db.Session, current *model.Release) (*model.Release, Edits, error) {
		if current == nil {
			return nil, Edits{}, NotReleased(move.World)
		}
		target, err := rollbackTarget(tx, current, source)
		if err != nil {
			return nil, Edits{}, err
		}
		next := copyOf(target)
		next.RestoredSequence = cmp.Or(target.RestoredSequence, target.Sequence)
		return next, Edits{Pulled: []int64{target.Sequence}, isRollback: true}, nil
	})
}

func rollbackTarget(tx *db.Session, current *model.Release, source Source) (*model.Release, error) {
	if source.Release != nil {
		target, err := source.find(tx, current.Setting)
		if err == nil && target.Channel != current.Channel {
			err = model.Refusef(model.CodeNotFound, "that release was on channel %q, not on %q; promote it instead",
				target.Channel, current.Channel).At("release")
		}
		return target, err
	}
	if hash := source.Revision; hash != nil {
		target, err := tx.Releases().LatestOf(current.Setting, *hash, []string{current.Channel})
		if target == nil && err == nil {
			err = model.Refusef(model.CodeNotFound, "revision %.64q was never on channel %q", *hash, current.Channel).At("revision")
		}
		return target, err
	}
	// After a rollback, go back from the release that it restored. Otherwise a second rollback would undo the first.
	earlier, err := tx.Releases().History(current.World, cmp.Or(current.RestoredSequence, current.Sequence), 1)
	if len(earlier) == 0 {
		return nil, cmp.Or[error](err, model.Refusef(CodeNoEarlierRelease, "channel %q is at its first release", current.Channel))
	}
	return earlier[0], nil
}

// cause is why a channel moves.
type cause struct {
	// action names it in the audit log.
	action string
	// series is that of the scheduled release that has come due, or 0.
	series int64
	edits  Edits
}

// release is the only function that moves a channel. The world must be locked
// exclusively. The outcome's release is current itself if next would change nothing.
func (s *Service) release(ctx context.Context, tx *db.Session, why cause, current, next *model.Release) (Outcome, error) {
	if isSame(current, next.Revision.Hash, next.Presentation) {
		return Outcome{Release: current, Previous: current}, s.updateSources(ctx, tx, current, next.SourcesHash)
	}
	next.Actor, next.ReleasedAt = cmp.Or(next.Actor, access.From(ctx).Actor()), s.now()
	remains, err := s.checkStoredEdits(tx, current, next, why.edits)
	if err != nil {
		return Outcome{}, err
	}
	next, err = tx.Releases().Append(next)
	if err != nil {
		return Outcome{}, err
	}
	if err := recordEdits(tx, current, next, why.edits, remains); err != nil {
		return Outcome{}, err
	}
	for _, hook := range s.hooks {
		if err := hook(ctx, tx, current, next); err != nil {
			return Outcome{}, err
		}
	}
	summary := "released revision " + next.Revision.Hash
	held, err := tx.ScheduledReleases().Hold(next.World, why.series,
		fmt.Sprintf("the channel moved after this was planned: %s %s", next.Actor, summary))
	if err != nil {
		return Outcome{}, err
	}
	if len(held) > 0 {
		summary += fmt.Sprintf(", which holds back %d scheduled", len(held))
	}
	s.Announce(ctx, tx)
	return Outcome{Release: next, Previous: current, Changed: true, Held: held}, access.Audit(ctx, tx, model.AuditEntry{
		At: next.ReleasedAt, Action: why.action, World: next.World, Reason: next.Note, Summary: summary,
	})
}

// updateSources gives a release other sources of the same revision, such as files in which only comments differ.
func (s *Service) updateSources(ctx context.Context, tx *db.Session, release *model.Release, sourcesHash string) error {
	if sourcesHash == "" {
		return nil
	}
	changed, err := tx.Releases().SetSources(release.Sequence, sourcesHash)
	if changed {
		s.Announce(ctx, tx)
	}
	return err
}

// Announce has every server read the releases again once the transaction commits.
func (s *Service) Announce(ctx context.Context, tx *db.Session) {
	tx.AfterCommit(func() {
		// The change is committed even if this read fails, and Run will try again.
		_ = s.refresh(context.WithoutCancel(ctx))
		s.bus.Publish(stored)
	})
}

func isSame(current *model.Release, hash string, presentation model.Presentation) bool {
	return current != nil && current.Revision.Hash == hash && current.Equal(presentation)
}
