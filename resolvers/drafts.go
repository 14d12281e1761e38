package resolvers

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/service/drafts"
	"github.com/lorekeep/lorekeep/model"
)

type (
	draftResolver         struct{ *Resolver }
	draftConflictResolver struct{ *Resolver }
)

func (r root) Draft() generated.DraftResolver                 { return draftResolver(r) }
func (r root) DraftConflict() generated.DraftConflictResolver { return draftConflictResolver(r) }

func (r queryResolver) Draft(ctx context.Context, id string) (*model.Draft, error) {
	return r.DraftService.Find(ctx, sequenceIn(id, "Draft"))
}

func (r *Resolver) findDraft(ctx context.Context, parts []string) (*model.Draft, error) {
	return r.DraftService.Find(ctx, sequenceOf(parts))
}

func (r settingResolver) Draft(ctx context.Context, setting *bind.Setting, key string) (*model.Draft, error) {
	return r.DraftService.FindByKey(ctx, setting.Key(), key)
}

func (r settingResolver) Drafts(
	ctx context.Context, setting *bind.Setting, state *model.DraftState, first int, after *string,
) (*bind.DraftConnection, error) {
	return bind.PageBySequence(bind.Page{First: first, After: after}, bind.Stored[int64, *model.Draft]{
		Fetch: func(before int64, limit int) ([]*model.Draft, error) {
			return r.DraftService.List(ctx, setting.Key(), state, before, limit)
		},
		Count:    func() (int, error) { return r.DraftService.Count(ctx, setting.Key(), state) },
		Position: func(draft *model.Draft) int64 { return draft.Sequence },
	}, bind.Same)
}

func (r settingResolver) UnpulledEdits(ctx context.Context, setting *bind.Setting, pulled []int64) (*api.UnpulledEdits, error) {
	entries, err := r.PublishingService.UnpulledEdits(ctx, setting.Release, pulled)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(entries)
	return &api.UnpulledEdits{Release: setting.Release.Sequence, Changes: jsondoc.Verbatim(string(text))}, err
}

func (r subscriptionResolver) DraftChanged(ctx context.Context, draft string) (<-chan *model.Draft, error) {
	return r.DraftService.Watch(ctx, sequenceIn(draft, "Draft"))
}

// content gives all the fields of a draft in one response the same content.
func (r draftResolver) content(ctx context.Context, draft *model.Draft) (*drafts.Content, error) {
	type contentKey struct {
		sequence int64
		version  int
	}
	return request.Once(ctx, contentKey{draft.Sequence, draft.EditVersion}, func() (*drafts.Content, error) {
		current, err := r.DraftService.Content(ctx, draft)
		if model.IsRefusal(err) {
			err = model.Errorf(model.BadUserInput, "%v", err)
		}
		return current, err
	})
}

// fromContent resolves a field that is read from a draft's content.
func fromContent[T any](ctx context.Context, r draftResolver, draft *model.Draft, read func(*drafts.Content) T) (value T, err error) {
	current, err := r.content(ctx, draft)
	if err != nil {
		return value, err
	}
	return read(current), nil
}

func (r draftResolver) Behind(ctx context.Context, draft *model.Draft) (bool, error) {
	return r.DraftService.IsBehind(ctx, draft), nil
}

func (r draftResolver) Valid(ctx context.Context, draft *model.Draft) (bool, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) bool { return c.Release != nil })
}

func (r draftResolver) Revision(ctx context.Context, draft *model.Draft) (*model.Revision, error) {
	current, err := r.content(ctx, draft)
	if err != nil || current.Release == nil {
		return nil, err
	}
	return current.Release.Revision, nil
}

func (r draftResolver) Shop(ctx context.Context, draft *model.Draft, key string, locale *model.Locale) (*bind.Shop, error) {
	current, err := r.content(ctx, draft)
	if err != nil || current.Release == nil {
		return nil, err
	}
	return settingResolver(r).Shop(ctx, bind.NewSetting(current.Release), key, nil, locale)
}

func (r draftResolver) Diagnostics(ctx context.Context, draft *model.Draft) ([]*model.Diagnostic, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) []*model.Diagnostic { return bind.Pointers(c.Diagnostics) })
}

func (r draftResolver) Diff(ctx context.Context, draft *model.Draft) (*diff.Diff, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) *diff.Diff { return c.Diff() })
}

func (r draftResolver) Changes(
	ctx context.Context, draft *model.Draft, sinceEditVersion *int, first int, after *string,
) (*bind.DraftChangeConnection, error) {
	current, err := r.content(ctx, draft)
	if err != nil {
		return nil, err
	}
	entries := slices.DeleteFunc(slices.Clone(current.Entries), func(entry edit.Entry) bool {
		return entry.EditVersion <= valueOr(sinceEditVersion, 0)
	})
	// The cursor is the change's number, so that paging skips nothing when somebody undoes a change meanwhile.
	key := func(entry edit.Entry) string { return fmt.Sprintf("%010d", entry.Number) }
	return bind.PageByKey(bind.Page{First: first, After: after, Work: len(current.Entries)}, entries, key, bind.NewDraftChange)
}

func (r draftResolver) Kinds(ctx context.Context, draft *model.Draft) ([]*api.Kind, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) []*api.Kind { return kindsOf(c.Snapshot) })
}

func (r draftResolver) Table(ctx context.Context, draft *model.Draft, kind string) (*bind.DraftTable, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) *bind.DraftTable { return bind.NewDraftTable(c, kind) })
}

func (r draftResolver) Definition(ctx context.Context, draft *model.Draft, kind, key string) (*bind.DraftDefinition, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) *bind.DraftDefinition { return bind.NewDraftDefinition(c, kind, key) })
}

func (r draftResolver) Files(ctx context.Context, draft *model.Draft) ([]*model.SourceFile, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) []*model.SourceFile { return bind.Pointers(c.Files()) })
}

func (r draftResolver) SourceLocale(ctx context.Context, draft *model.Draft) (model.Locale, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) model.Locale { return c.Presentation.SourceLocale })
}

func (r draftResolver) Locales(ctx context.Context, draft *model.Draft) ([]model.Locale, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) []model.Locale {
		return translation.Of(c.Snapshot).Besides(c.Presentation.SourceLocale)
	})
}

func (r draftResolver) TranslationCoverage(
	ctx context.Context, draft *model.Draft, locale model.Locale,
) (*bind.TranslationCoverage, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) *bind.TranslationCoverage {
		return bind.NewTranslationCoverage(c.Texts().Report(locale, c.Presentation.SourceLocale))
	})
}

func (r draftResolver) TranslationCoverages(ctx context.Context, draft *model.Draft) ([]*bind.TranslationCoverage, error) {
	return fromContent(ctx, r, draft, func(c *drafts.Content) []*bind.TranslationCoverage {
		return bind.Map(c.Texts().Reports(c.Presentation.SourceLocale), bind.NewTranslationCoverage)
	})
}

func (r draftResolver) Review(
	ctx context.Context, draft *model.Draft, channel *string, keepDraft, keepChannel []string,
) (*drafts.Review, error) {
	current, err := r.content(ctx, draft)
	if err != nil {
		return nil, err
	}
	review, err := r.DraftService.Review(ctx, current, valueOr(channel, ""), drafts.Choices{KeepDraft: keepDraft, KeepChannel: keepChannel})
	if model.IsRefusal(err) {
		err = model.Errorf(model.BadUserInput, "%v", err)
	}
	return review, err
}

func (r draftConflictResolver) Change(_ context.Context, conflict *drafts.Conflict) (*bind.DraftChange, error) {
	return bind.NewDraftChange(conflict.Change), nil
}
