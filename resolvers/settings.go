package resolvers

import (
	"cmp"
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

type settingResolver struct{ *Resolver }

func (r root) Setting() generated.SettingResolver { return settingResolver(r) }

func (r queryResolver) Setting(ctx context.Context, key string, channel *string) (*bind.Setting, error) {
	return mutableIfNil(ctx, bind.NewSetting(r.PublishingService.Current(ctx, access.From(ctx).World(key, channel)))), nil
}

// mutableIfNil returns found. If that is nil it marks the response as mutable, because a later release may add the value.
func mutableIfNil[T any](ctx context.Context, found *T) *T {
	if found == nil {
		request.MarkMutable(ctx)
	}
	return found
}

func (r *Resolver) findSetting(ctx context.Context, parts []string) (*bind.Setting, error) {
	return bind.NewSetting(r.PublishingService.Current(ctx, worldOf(parts))), nil
}

func (r *Resolver) findRelease(ctx context.Context, parts []string) (*model.Release, error) {
	return r.PublishingService.Release(ctx, sequenceOf(parts))
}

func (r queryResolver) Settings(
	ctx context.Context, playable *bool, channel *string, allChannels bool, first int, after *string,
) (*bind.SettingConnection, error) {
	caller := access.From(ctx)
	releases := slices.DeleteFunc(r.PublishingService.Readable(ctx), func(release *model.Release) bool {
		otherChannel := !allChannels && release.World != caller.World(release.Setting, channel)
		return otherChannel || playable != nil && *playable != (release.Launch != nil)
	})
	key := func(release *model.Release) string { return release.Setting + " " + release.Channel }
	return bind.PageByKey(bind.Page{First: first, After: after}, releases, key, bind.NewSetting)
}

func (r settingResolver) Channels(ctx context.Context, setting *bind.Setting) ([]*bind.Setting, error) {
	releases := slices.DeleteFunc(r.PublishingService.Readable(ctx), func(release *model.Release) bool {
		return release.Setting != setting.Key()
	})
	return bind.Map(releases, bind.NewSetting), nil
}

func (r settingResolver) DisplayName(ctx context.Context, setting *bind.Setting, locale *model.Locale) (string, error) {
	return r.translate(ctx, setting, locale, cmp.Or(setting.Release.DisplayName, setting.Key()))
}

func (r settingResolver) Description(ctx context.Context, setting *bind.Setting, locale *model.Locale) (string, error) {
	return r.translate(ctx, setting, locale, setting.Release.Description)
}

// translate leaves the revision unloaded for a reader of the source language, so a launcher's list stays cheap.
func (r settingResolver) translate(ctx context.Context, setting *bind.Setting, locale *model.Locale, text string) (string, error) {
	if request.Preference(ctx, locale).IsZero() {
		return text, nil
	}
	snapshot, err := r.PublishingService.Snapshot(ctx, setting.Release.Revision)
	if err != nil {
		return "", err
	}
	return translatorOf(ctx, setting.Release.Revision, snapshot, locale).Text(text), nil
}

func (r settingResolver) Revision(ctx context.Context, setting *bind.Setting, hash *string) (*model.Revision, error) {
	if hash == nil {
		return setting.Release.Revision, nil
	}
	revision, err := r.PublishingService.Revision(ctx, setting.Release.World, *hash)
	return mutableIfNil(ctx, revision), err
}

func (r settingResolver) Revisions(ctx context.Context, setting *bind.Setting, first int, after *string) (*bind.RevisionConnection, error) {
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.Release]{
		Fetch: func(before int64, limit int) ([]*model.Release, error) {
			return r.PublishingService.Revisions(ctx, setting.Key(), before, limit)
		},
		Count:    func() (int, error) { return r.PublishingService.CountRevisions(ctx, setting.Key()) },
		Position: func(release *model.Release) int64 { return release.Sequence },
	}, func(release *model.Release) *model.Revision { return release.Revision.SeenFrom(setting.Release.World) })
}
