package publishing

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// The codes that refuse a change to the schedule.
const (
	CodeAlreadyReleased  = "ALREADY_RELEASED"
	CodeTooManyScheduled = "TOO_MANY_SCHEDULED"
)

const (
	// maxPending bounds the pending releases of one channel.
	maxPending = 100
	// maxScheduleWait bounds the lateness that a clock change or a suspended machine can cause.
	maxScheduleWait = 30 * time.Second
	// scheduleRetryWait is the pause after a release that failed.
	scheduleRetryWait = 2 * time.Second
)

// planKeyOwner stands in for a player in the idempotency keys of plans. No player's key can hold a control character.
const planKeyOwner = "\x02schedule"

// planned changes when any server has scheduled a release.
var planned = events.NewTopic("releases planned")

// Plan is a release to schedule.
type Plan struct {
	Move
	Source Source
	At     time.Time
	// Follows is the sequence of a pending release that this one is planned to follow, or nil.
	Follows *int64
	// IdempotencyKey may be nil.
	IdempotencyKey *string
}

// Schedule plans a release of what its source has now. The warnings compare that with the channel as it is now.
// A plan that is sent again under its idempotency key gives the first scheduled release, as that is by now.
func (s *Service) Schedule(ctx context.Context, plan Plan) (scheduled *model.ScheduledRelease, warnings []model.Diagnostic, err error) {
	var previous, source *model.Release
	err = s.withChannel(ctx, plan.Move, func(tx *db.Session, current *model.Release) error {
		previous = current
		sequence, err := s.planOnce(ctx, tx, plan, func() (int64, error) { return s.addPlan(ctx, tx, plan, current) })
		if err != nil {
			return err
		}
		scheduled, err = tx.ScheduledReleases().BySequence(sequence)
		if err != nil {
			return err
		}
		source, err = tx.Releases().BySequence(scheduled.SourceRelease)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return scheduled, s.warningsBetween(ctx, plan.World, previous, source, plan.At), nil
}

// planOnce calls add, unless the plan's idempotency key has an answer. The world's lock guards the key.
func (s *Service) planOnce(ctx context.Context, tx *db.Session, plan Plan, add func() (sequence int64, err error)) (int64, error) {
	if plan.IdempotencyKey == nil {
		return add()
	}
	key, err := access.From(ctx).RetryKey(model.Player{World: plan.World, Key: planKeyOwner}, *plan.IdempotencyKey)
	if err != nil {
		return 0, err
	}
	request, err := idempotency.NewRequest(key, "releaseSchedule", struct {
		Source  Source
		At      time.Time
		Follows *int64
		Note    string
	}{plan.Source, plan.At.UTC(), plan.Follows, plan.Note})
	if err != nil {
		return 0, err
	}
	receipts := idempotency.NewReceipts(tx)
	sequence, _, err := idempotency.Do(receipts, request, s.now(), add)
	if err != nil {
		return 0, err
	}
	return sequence, receipts.Flush()
}

// addPlan checks and stores a plan, and returns its sequence.
func (s *Service) addPlan(ctx context.Context, tx *db.Session, plan Plan, current *model.Release) (int64, error) {
	if err := plan.checkExpected(current); err != nil {
		return 0, err
	}
	source, err := plan.Source.find(tx, plan.Setting)
	if err != nil {
		return 0, err
	}
	if err := s.checkBreakingStored(tx, plan.Move, current, source); err != nil {
		return 0, err
	}
	if _, err := s.checkStoredEdits(tx, current, source, promoted(source.Sequence, false)); err != nil {
		return 0, err
	}
	now := s.now()
	series, err := plan.check(tx.ScheduledReleases(), now)
	if err != nil {
		return 0, err
	}
	scheduled, err := tx.ScheduledReleases().Add(&model.ScheduledRelease{
		World: plan.World, SourceRelease: source.Sequence, Series: series, At: plan.At,
		Note: plan.Note, Actor: access.From(ctx).Actor(), CreatedAt: now,
	})
	if err != nil {
		return 0, err
	}
	tx.AfterCommit(func() { s.bus.Publish(planned) })
	return scheduled.Sequence, access.Audit(ctx, tx, model.AuditEntry{
		At: now, Action: "releaseSchedule", World: plan.World, Reason: plan.Note,
		Summary: fmt.Sprintf("scheduled revision %s for %s", source.Revision.Hash, scheduled.At.Format(time.RFC3339)),
	})
}

// check checks a plan against the clock and the channel's other plans, and returns the series that it joins, or 0.
func (p Plan) check(store db.ScheduledReleaseStore, now time.Time) (series int64, err error) {
	if !p.At.After(now) {
		return 0, model.Refusef(model.CodeInvalidInput, "the time must be in the future; the server's clock reads %s",
			now.Format(time.RFC3339)).At("at")
	}
	pending, err := store.List(p.World, []model.ScheduledReleaseState{model.SchedulePending}, 0, maxPending)
	switch {
	case err != nil:
		return 0, err
	case len(pending) == maxPending:
		return 0, model.Refusef(CodeTooManyScheduled, "a channel has at most %d pending releases; cancel one first", maxPending)
	case p.Follows == nil:
		return 0, nil
	}
	for _, earlier := range pending {
		if earlier.Sequence == *p.Follows && !earlier.At.After(p.At) {
			return earlier.Series, nil
		}
	}
	return 0, model.Refusef(model.CodeInvalidInput, "the release to follow must be pending on channel %q, and due no later than this one",
		p.Channel).At("follows")
}

// Scheduled returns a scheduled release, or nil if the caller may not know of it.
func (s *Service) Scheduled(ctx context.Context, sequence int64) (*model.ScheduledRelease, error) {
	scheduled, err := db.Query(ctx, s.database, func(session *db.Session) (*model.ScheduledRelease, error) {
		return session.ScheduledReleases().BySequence(sequence)
	})
	if caller := access.From(ctx); scheduled == nil || caller.Key == nil || caller.CheckWorld(scheduled.World) != nil {
		return nil, err
	}
	return scheduled, nil
}

// ListScheduled returns a channel's scheduled releases in those states (nil means any), newest first, starting below before.
// A world without a channel stands for all those of its setting.
func (s *Service) ListScheduled(
	ctx context.Context, world model.World, states []model.ScheduledReleaseState, before int64, limit int,
) ([]*model.ScheduledRelease, error) {
	return readWorld(ctx, s, world, func(session *db.Session) ([]*model.ScheduledRelease, error) {
		return session.ScheduledReleases().List(world, states, before, limit)
	})
}

// CountScheduled counts what ListScheduled pages through.
func (s *Service) CountScheduled(ctx context.Context, world model.World, states []model.ScheduledReleaseState) (int, error) {
	return readWorld(ctx, s, world, func(session *db.Session) (int, error) { return session.ScheduledReleases().Count(world, states...) })
}

// Cancel cancels a scheduled release that has not happened. Cancelling it again changes nothing.
func (s *Service) Cancel(ctx context.Context, sequence int64) (*model.ScheduledRelease, error) {
	found, err := s.Scheduled(ctx, sequence)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, model.Refusef(model.CodeNotFound, "there is no such scheduled release").At("id")
	}
	return s.updateScheduled(ctx, found, func(tx *db.Session, _ *model.Release, scheduled *model.ScheduledRelease) error {
		switch scheduled.State {
		case model.ScheduleReleased:
			return model.Refusef(CodeAlreadyReleased, "this release has already happened; roll the channel back instead").At("id")
		case model.ScheduleCancelled:
			return nil
		}
		scheduled.State, scheduled.Reason = model.ScheduleCancelled, "cancelled by "+access.From(ctx).Actor()
		return access.Audit(ctx, tx, model.AuditEntry{
			At: s.now(), Action: "scheduledReleaseCancel", World: scheduled.World,
			Summary: "cancelled the release scheduled for " + scheduled.At.Format(time.RFC3339),
		})
	})
}

// updateScheduled reads a scheduled release again under its world's lock, and stores what
// decide makes of it. That is why only one of several servers acts on it.
func (s *Service) updateScheduled(
	ctx context.Context, seen *model.ScheduledRelease, decide func(*db.Session, *model.Release, *model.ScheduledRelease) error,
) (*model.ScheduledRelease, error) {
	return db.Transact(ctx, s.database, func(tx *db.Session) (*model.ScheduledRelease, error) {
		current, err := s.lockToRelease(tx, seen.World)
		if err != nil {
			return nil, err
		}
		scheduled, err := tx.ScheduledReleases().BySequence(seen.Sequence)
		if err != nil {
			return nil, err
		}
		if err := decide(tx, current, scheduled); err != nil {
			return nil, err
		}
		return scheduled, tx.ScheduledReleases().UpdateState(scheduled)
	})
}

// RunSchedule makes scheduled releases happen until ctx ends. Start it after every OnRelease.
func (s *Service) RunSchedule(ctx context.Context, log *slog.Logger) {
	changed := s.bus.Watch(ctx, planned)
	for ctx.Err() == nil {
		wait, err := s.ReleaseDue(ctx)
		if err != nil && ctx.Err() == nil {
			log.WarnContext(ctx, "could not make the scheduled releases; will try again", "error", err)
			wait = scheduleRetryWait
		}
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
}

// ReleaseDue makes the releases that are due, in order, and returns how long to wait before looking again.
func (s *Service) ReleaseDue(ctx context.Context) (wait time.Duration, err error) {
	const batch = 2 * maxPending
	ctx = access.AsServer(ctx)
	pending, err := db.Query(ctx, s.database, func(session *db.Session) ([]*model.ScheduledRelease, error) {
		return session.ScheduledReleases().Pending(batch)
	})
	// After a failure, the later releases of that channel wait. Other channels go on.
	failed := map[model.World]bool{}
	for _, scheduled := range pending {
		if wait := scheduled.At.Sub(s.now()); wait > 0 {
			return min(wait, maxScheduleWait), err
		}
		if !failed[scheduled.World] {
			failure := s.releaseScheduled(ctx, scheduled)
			failed[scheduled.World], err = failure != nil, errors.Join(err, failure)
		}
	}
	if len(pending) == batch {
		return 0, err
	}
	return maxScheduleWait, err
}

func (s *Service) releaseScheduled(ctx context.Context, seen *model.ScheduledRelease) error {
	_, err := s.updateScheduled(ctx, seen, func(tx *db.Session, current *model.Release, scheduled *model.ScheduledRelease) error {
		if scheduled.State != model.SchedulePending {
			return nil
		}
		source, err := tx.Releases().BySequence(scheduled.SourceRelease)
		if err != nil {
			return err
		}
		next := copyOf(source)
		next.World, next.Note, next.Actor = scheduled.World, scheduled.Note, scheduled.Actor
		outcome, err := s.release(ctx, tx, cause{"scheduledRelease", scheduled.Series, promoted(source.Sequence, false)}, current, next)
		if err != nil {
			return err
		}
		scheduled.State, scheduled.ResultingRelease = model.ScheduleReleased, outcome.Release.Sequence
		return nil
	})
	if refusal, refused := errors.AsType[model.UserError](err); refused {
		_, err = s.updateScheduled(ctx, seen, func(_ *db.Session, _ *model.Release, scheduled *model.ScheduledRelease) error {
			if scheduled.State == model.SchedulePending {
				scheduled.State, scheduled.Reason = model.ScheduleHeld, refusal.Error()
			}
			return nil
		})
	}
	return err
}
