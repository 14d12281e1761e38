package resolvers

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

type (
	releaseResolver          struct{ *Resolver }
	scheduledReleaseResolver struct{ *Resolver }
)

func (r root) Release() generated.ReleaseResolver { return releaseResolver(r) }
func (r root) ScheduledRelease() generated.ScheduledReleaseResolver {
	return scheduledReleaseResolver(r)
}

func channelMove(
	ctx context.Context, setting string, channel, expected, expectedRelease, note *string, failOnBreaking bool,
) publishing.Move {
	return publishing.Move{
		World: access.From(ctx).World(setting, channel), Expected: expected, ExpectedRelease: releaseSequence(expectedRelease),
		Note: valueOr(note, ""), FailOnBreaking: failOnBreaking,
	}
}

func releasePayload(outcome publishing.Outcome, err error) (*api.ReleasePayload, error) {
	userErrors, err := refusals(err)
	return &api.ReleasePayload{
		Release: outcome.Release, Setting: bind.NewSetting(outcome.Release), Changed: outcome.Changed, UserErrors: userErrors,
		SettingChanges: pointersTo(outcome.SettingChanges), HeldReleases: outcome.Held, Warnings: pointersTo(outcome.Diagnostics),
	}, err
}

func pointersTo[T any](values []T) []*T { return bind.Map(values, func(value T) *T { return &value }) }

func releaseSource(revision, channel, id *string) publishing.Source {
	return publishing.Source{Revision: revision, Channel: channel, Release: releaseSequence(id)}
}

// releaseSequence gives nil for nil.
func releaseSequence(id *string) *int64 {
	if id == nil {
		return nil
	}
	return new(sequenceIn(*id, "Release"))
}

func (r settingResolver) ReleaseDiff(
	ctx context.Context, setting *bind.Setting, from, to api.ReleaseSelector,
) (*publishing.Comparison, error) {
	comparison, err := r.PublishingService.Compare(ctx, setting.Release.World,
		releaseSource(from.Revision, from.Channel, from.Release), releaseSource(to.Revision, to.Channel, to.Release))
	refusal, refused := errors.AsType[model.UserError](err)
	switch {
	case !refused:
		return comparison, err
	case refusal.Reason().Code == model.CodeNotFound:
		return nil, nil
	}
	return nil, model.Errorf(model.BadUserInput, "%s", refusal.Reason().Message)
}

func (r mutationResolver) RevisionRelease(ctx context.Context, input api.RevisionReleaseInput) (*api.ReleasePayload, error) {
	move := channelMove(ctx, input.Setting, input.Channel, input.ExpectedRevision, input.ExpectedRelease, input.Note, input.FailOnBreaking)
	move.Edits.Discard = input.DiscardEdits
	return releasePayload(r.PublishingService.Promote(ctx, move, releaseSource(input.Revision, input.FromChannel, input.Release)))
}

func (r mutationResolver) ReleaseRollback(ctx context.Context, input api.ReleaseRollbackInput) (*api.ReleasePayload, error) {
	move := channelMove(ctx, input.Setting, input.Channel, input.ExpectedRevision, input.ExpectedRelease, input.Note, input.FailOnBreaking)
	return releasePayload(r.PublishingService.Rollback(ctx, move, releaseSource(input.Revision, nil, input.Release)))
}

func (r subscriptionResolver) Released(ctx context.Context, setting string, channel *string) (<-chan *model.Release, error) {
	return r.PublishingService.Follow(ctx, access.From(ctx).World(setting, channel))
}

func (r settingResolver) Releases(ctx context.Context, setting *bind.Setting, first int, after *string) (*bind.ReleaseConnection, error) {
	world := setting.Release.World
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.Release]{
		Fetch: func(before int64, limit int) ([]*model.Release, error) {
			return r.PublishingService.History(ctx, world, before, limit)
		},
		Count:    func() (int, error) { return r.PublishingService.CountHistory(ctx, world) },
		Position: func(release *model.Release) int64 { return release.Sequence },
	}, bind.Same)
}

// withPrivateFields returns a release whose actor, note and rollback target the caller may read. A key
// that is limited to other settings can read what is live, but finds those fields blank.
func withPrivateFields(ctx context.Context, release *model.Release) *model.Release {
	if access.From(ctx).CheckWorld(release.World) == nil {
		return release
	}
	return &model.Release{}
}

func (r releaseResolver) Actor(ctx context.Context, release *model.Release) (string, error) {
	return withPrivateFields(ctx, release).Actor, nil
}

func (r releaseResolver) Note(ctx context.Context, release *model.Release) (string, error) {
	return withPrivateFields(ctx, release).Note, nil
}

func (r releaseResolver) Restores(ctx context.Context, release *model.Release) (*model.Release, error) {
	return r.PublishingService.Release(ctx, withPrivateFields(ctx, release).RestoredSequence)
}

func scheduledReleasePayload(scheduled *model.ScheduledRelease, err error) (*api.ScheduledReleasePayload, error) {
	userErrors, err := refusals(err)
	return &api.ScheduledReleasePayload{ScheduledRelease: scheduled, UserErrors: userErrors}, err
}

// sequenceIn gives 0, which nothing has, for the id of any other type.
func sequenceIn(id, wanted string) int64 {
	if typeName, parts := model.ParseID(id); typeName == wanted {
		return sequenceOf(parts)
	}
	return 0
}

func (r mutationResolver) ReleaseSchedule(ctx context.Context, input api.ReleaseScheduleInput) (*api.ScheduledReleasePayload, error) {
	move := channelMove(ctx, input.Setting, input.Channel, input.ExpectedRevision, input.ExpectedRelease, input.Note, input.FailOnBreaking)
	plan := publishing.Plan{
		Move: move, Source: releaseSource(input.Revision, input.FromChannel, input.Release), At: input.At, IdempotencyKey: input.IdempotencyKey,
	}
	if input.Follows != nil {
		plan.Follows = new(sequenceIn(*input.Follows, "ScheduledRelease"))
	}
	scheduled, warnings, err := r.PublishingService.Schedule(ctx, plan)
	payload, err := scheduledReleasePayload(scheduled, err)
	payload.Warnings = pointersTo(warnings)
	return payload, err
}

func (r mutationResolver) ScheduledReleaseCancel(
	ctx context.Context, input api.ScheduledReleaseCancelInput,
) (*api.ScheduledReleasePayload, error) {
	return scheduledReleasePayload(r.PublishingService.Cancel(ctx, sequenceIn(input.ID, "ScheduledRelease")))
}

func (r *Resolver) findScheduledRelease(ctx context.Context, parts []string) (*model.ScheduledRelease, error) {
	return r.PublishingService.Scheduled(ctx, sequenceOf(parts))
}

func (r settingResolver) ScheduledReleases(
	ctx context.Context, setting *bind.Setting, states []model.ScheduledReleaseState, allChannels bool, first int, after *string,
) (*bind.ScheduledReleaseConnection, error) {
	world := setting.Release.World
	if allChannels {
		world.Channel = ""
	}
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.ScheduledRelease]{
		Fetch: func(before int64, limit int) ([]*model.ScheduledRelease, error) {
			return r.PublishingService.ListScheduled(ctx, world, states, before, limit)
		},
		Count:    func() (int, error) { return r.PublishingService.CountScheduled(ctx, world, states) },
		Position: func(scheduled *model.ScheduledRelease) int64 { return scheduled.Sequence },
	}, bind.Same)
}

func (r scheduledReleaseResolver) Source(ctx context.Context, scheduled *model.ScheduledRelease) (*model.Release, error) {
	return r.PublishingService.Release(ctx, scheduled.SourceRelease)
}

func (r scheduledReleaseResolver) Revision(ctx context.Context, scheduled *model.ScheduledRelease) (*model.Revision, error) {
	source, err := r.Source(ctx, scheduled)
	if source == nil {
		return nil, err
	}
	return source.Revision.SeenFrom(scheduled.World), nil
}

func (r scheduledReleaseResolver) Release(ctx context.Context, scheduled *model.ScheduledRelease) (*model.Release, error) {
	return r.PublishingService.Release(ctx, scheduled.ResultingRelease)
}
