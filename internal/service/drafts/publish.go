package drafts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// Choices settles conflicts, each named by its ID.
type Choices struct{ KeepDraft, KeepChannel []string }

// Conflict is a change that cannot be made in a channel's sources.
type Conflict struct {
	// ID covers Current, so that a choice holds only for the value that a person has seen.
	ID           string
	Change       edit.Entry
	Current      *jsondoc.Value
	CanKeepDraft bool
	Message      string
}

// replay is a draft's changes, made in the current sources of a channel.
type replay struct {
	// release is nil for a new channel.
	release *model.Release
	base    *edit.Sources
	edited  *edit.Edited
	// made holds the changes that made a difference, as they were recorded there. Settled holds those that a choice was about.
	made, settled []edit.Entry
	conflicts     []Conflict
}

func (s *Service) replay(ctx context.Context, current *Content, channel string, choices Choices) (*replay, error) {
	setting := current.Draft.Setting
	r := &replay{base: current.Base}
	release, err := s.publishing.Latest(ctx, model.World{Setting: setting, Channel: channel})
	if err == nil {
		r.release = release
		r.base, err = s.openSources(ctx, setting, release.SourcesHash)
	} else if model.IsRefusal(err) {
		err = nil
	}
	if err != nil {
		return nil, err
	}
	keepDraft := map[string]bool{}
	for _, id := range choices.KeepDraft {
		keepDraft[id] = true
	}
	for _, id := range choices.KeepChannel {
		keepDraft[id] = false
	}
	// Settling one change can settle a later one, or bring up another conflict, so the list is made again until it stays the same.
	for entries, isSame := edit.Combine(current.Entries), false; !isSame; {
		r.edited, err = s.apply(setting, r.base, edit.ChangesOf(entries))
		if err != nil {
			return nil, err
		}
		entries, isSame = r.settle(entries, keepDraft)
	}
	return r, nil
}

// settle sorts the outcomes of the entries, and returns the entries as the choices leave them.
func (r *replay) settle(entries []edit.Entry, keepDraft map[string]bool) (next []edit.Entry, isSame bool) {
	r.made, r.conflicts, isSame = nil, nil, true
	for i, entry := range entries {
		outcome := r.edited.Outcomes[i]
		if outcome.Err == nil {
			next = append(next, entry)
			if entry.Change = outcome.Recorded; !entry.Change.DoesNothing() {
				r.made = append(r.made, entry)
			}
			continue
		}
		conflict, parts := r.conflictOf(entry, outcome), entry.Parts()
		switch wins, isChosen := keepDraft[conflict.ID]; {
		case conflict.CanKeepDraft && outcome.Current != nil && parts[0].Change.Pointer != entry.Change.Pointer:
			// The change set a whole object, and the channel may have changed other values of it.
			next, isSame = append(next, parts...), false
		case isChosen && !wins:
			r.settled, isSame = append(r.settled, entry), false
		case isChosen && conflict.CanKeepDraft:
			entry.Change.HasExpected = false
			next, r.settled, isSame = append(next, entry), append(r.settled, entry), false
		default:
			next, r.conflicts = append(next, entry), append(r.conflicts, conflict)
		}
	}
	return next, isSame
}

func (r *replay) conflictOf(entry edit.Entry, outcome edit.Outcome) Conflict {
	const idLength = 24
	c := entry.Change
	seen := fmt.Appendf(nil, "%d %q ", entry.Number, c.Pointer)
	if outcome.Current != nil {
		seen = jsondoc.Compact.Append(seen, outcome.Current)
	}
	refusal, _ := errors.AsType[model.UserError](outcome.Err)
	isGone := c.Pointer != "" && r.edited.Definition(c.Kind, c.Key) == nil
	return Conflict{
		ID: jsondoc.HashBytes(seen)[:idLength], Change: entry, Current: outcome.Current, Message: outcome.Err.Error(),
		CanKeepDraft: refusal != nil && refusal.Reason().Code == edit.CodeConflict && c.HasExpected && !isGone,
	}
}

func (r *replay) refuseConflicts() error {
	if r.conflicts == nil {
		return nil
	}
	first := r.conflicts[0]
	refusal := model.Refusef(edit.CodeConflict,
		"%d of the draft's changes conflict with the channel; for each, keep the draft's value or the channel's. The first: %s",
		len(r.conflicts), first.Message)
	return &EditConflict{Refusal: *refusal.At("draft"), Current: first.Current}
}

// Review is what publishing a draft on a channel would do.
type Review struct {
	Channel     string
	EditVersion int
	Publishable bool
	Conflicts   []Conflict
	Diff        *diff.Diff
	Diagnostics []model.Diagnostic
	// ChangedFiles and UpdatedPatches are paths.
	ChangedFiles, UpdatedPatches []string
}

// Review works out what Publish would do now. An empty channel is the draft's own.
func (s *Service) Review(ctx context.Context, current *Content, channel string, choices Choices) (*Review, error) {
	channel = cmp.Or(channel, current.Draft.Channel)
	r, err := s.replay(ctx, current, channel, choices)
	if err != nil {
		return nil, err
	}
	result, err := s.compile(current.Draft, r.made, r.base, r.edited)
	if err != nil {
		return nil, err
	}
	var before *content.Snapshot
	if r.release != nil {
		before = r.base.Result.Assembly.Snapshot
	}
	review := &Review{
		Channel: channel, EditVersion: current.Draft.EditVersion, Publishable: result.Release != nil && r.conflicts == nil,
		Conflicts: r.conflicts, Diff: diff.Between(before, result.Snapshot), Diagnostics: result.Diagnostics,
	}
	for _, file := range r.edited.Files {
		review.ChangedFiles = append(review.ChangedFiles, file.Path)
	}
	for _, entry := range r.made {
		if entry.Change.Path != "" {
			review.ChangedFiles = append(review.ChangedFiles, entry.Change.Path)
		}
	}
	slices.Sort(review.ChangedFiles)
	review.ChangedFiles = slices.Compact(review.ChangedFiles)
	for _, updated := range r.edited.UpdatedHashes {
		review.UpdatedPatches = append(review.UpdatedPatches, updated.Patch)
	}
	if result.Release == nil {
		return review, nil
	}
	outcome, err := s.publishing.PublishCompiled(access.ForReading(ctx), result.compiled,
		publishing.Publication{Channel: channel, DryRun: true, Edits: r.edits(current.Draft, result.compiled)})
	review.Diagnostics = outcome.Diagnostics
	return review, err
}

// edits returns what a release of the replayed changes must record.
func (r *replay) edits(draft *model.Draft, compiled compiler.Result) publishing.Edits {
	edits := publishing.Edits{Pulled: []int64{draft.BaseRelease}, Draft: draft.Sequence}
	if r.release != nil {
		edits.Pulled = []int64{r.release.Sequence}
	}
	used := map[string]bool{}
	for _, file := range compiled.Sources.Files {
		used[file.Path] = true
	}
	for _, entry := range r.made {
		// An uploaded file that no package uses is not among the release's sources, so there is nothing to pull.
		if entry.Change.Blob() == "" || used[entry.Change.Path] {
			entry.Draft = draft.Key
			edits.Entries = append(edits.Entries, entry)
		}
	}
	return edits
}

// Rebase moves a draft onto the current sources of its channel.
func (s *Service) Rebase(ctx context.Context, sequence int64, choices Choices) (draft *model.Draft, err error) {
	err = s.withOpenDraft(ctx, sequence, func(current *Content) error {
		r, err := s.replay(ctx, current, current.Draft.Channel, choices)
		switch {
		case err != nil:
			return err
		case r.release == nil || r.release.SourcesHash == current.Draft.SourcesHash:
			draft = current.Draft
			return nil
		}
		if err := cmp.Or(current.checkRole(ctx, edit.ChangesOf(r.settled)), r.refuseConflicts()); err != nil {
			return err
		}
		u := update{draft: *current.Draft, added: r.made, base: r.base, edited: r.edited}
		u.draft.BaseRelease, u.draft.SourcesHash = r.release.Sequence, r.release.SourcesHash
		for _, entry := range current.Entries {
			u.removed = append(u.removed, entry.Number)
		}
		draft, err = s.save(ctx, current, u)
		return err
	})
	return draft, err
}

// Publication is a request to publish a draft.
type Publication struct {
	Draft int64
	// Channel is empty for the draft's own.
	Channel         string
	ExpectedVersion *int
	Choices         Choices
	FailOnBreaking  bool
	Note            string
}

// Published is the result of Publish. A refused publication has only its conflicts and diagnostics.
type Published struct {
	publishing.Outcome
	Draft     *model.Draft
	Conflicts []Conflict
}

// Publish makes a draft's changes in a channel's current sources, releases the result and closes the draft, all or nothing.
func (s *Service) Publish(ctx context.Context, p Publication) (result Published, err error) {
	err = s.withDraft(ctx, p.Draft, func(draft *model.Draft) (err error) {
		result, err = s.publish(ctx, draft, p)
		return err
	})
	return result, err
}

func (s *Service) publish(ctx context.Context, draft *model.Draft, p Publication) (Published, error) {
	target := model.World{Setting: draft.Setting, Channel: cmp.Or(p.Channel, draft.Channel)}
	if err := cmp.Or(access.From(ctx).CheckWorld(target), checkVersion(draft, p.ExpectedVersion)); err != nil {
		return Published{}, err
	}
	// Publishing closes an open draft, which is a change on the draft's own channel.
	barred := access.From(ctx).CheckWorld(draft.World)
	if barred != nil && draft.State == model.DraftOpen {
		return Published{}, model.Errorf(model.Forbidden, "publishing would close this open draft of channel %q, but %v", draft.Channel, barred)
	}
	current, err := s.Content(ctx, draft)
	if err != nil {
		return Published{}, err
	}
	r, err := s.replay(ctx, current, target.Channel, p.Choices)
	if err != nil {
		return Published{}, err
	}
	if err := r.refuseConflicts(); err != nil {
		return Published{Conflicts: r.conflicts}, err
	}
	result, err := s.compile(draft, r.made, r.base, r.edited)
	if err != nil {
		return Published{}, err
	}
	if result.Release == nil {
		return Published{Outcome: publishing.Outcome{Diagnostics: result.Diagnostics}}, model.Refusef(publishing.CodeCompileFailed,
			"the draft has errors, which the diagnostics list; nothing was published").At("draft")
	}
	files, err := compiler.NewFileList(r.edited.All())
	if err != nil {
		return Published{}, err
	}
	closed := *draft
	if barred == nil {
		closed.State, closed.UpdatedAt = model.DraftPublished, s.now()
	}
	outcome, err := s.publishing.PublishCompiled(ctx, result.compiled, publishing.Publication{
		Files: files, Channel: target.Channel, Note: cmp.Or(p.Note, fmt.Sprintf("Draft %q", draft.Key)), FailOnBreaking: p.FailOnBreaking,
		Edits:         r.edits(draft, result.compiled),
		BeforeRelease: func(tx *db.Session) error { return s.close(tx, draft, &closed, target, r.release) },
	})
	if err != nil {
		return Published{Outcome: outcome}, err
	}
	return Published{Outcome: outcome, Draft: &closed}, nil
}

// close marks a draft as published, unless it or the target channel has changed since the replay. Seen is nil for a new channel.
func (s *Service) close(tx *db.Session, draft, closed *model.Draft, target model.World, seen *model.Release) error {
	latest, err := tx.Releases().History(target, 0, 1)
	if err != nil {
		return err
	}
	if len(latest) > 0 && (seen == nil || latest[0].Sequence != seen.Sequence || latest[0].SourcesHash != seen.SourcesHash) {
		return errOvertaken
	}
	if replaced, err := tx.Drafts().Replace(draft, closed); !replaced {
		return cmp.Or(err, errOvertaken)
	}
	tx.AfterCommit(func() { s.bus.Publish(topicOf(draft.Sequence)) })
	return tx.Drafts().DeleteOldPublished(draft.Setting, maxPublished)
}
