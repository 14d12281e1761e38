package publishing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/model"
)

// CodeEditsNotPulled refuses a release that would undo what a draft has changed on its channel.
const CodeEditsNotPulled = "EDITS_NOT_PULLED"

// maxPulledReleases bounds the releases that a lock file names for one setting.
const maxPulledReleases = 1000

// Edits says how new content relates to the changes that drafts have published.
type Edits struct {
	// Pulled lists releases whose edits the content was made with. It may change their values again.
	Pulled []int64
	// Discard lets the content undo the channel's other edits.
	Discard bool
	// Draft is the sequence of the draft that is being published, and Entries are its changes.
	Draft   int64
	Entries []edit.Entry

	// isRollback is set when the release has the edits of Pulled, and no others.
	isRollback bool
	// isPromotion is set when the content is another release's, and not a folder's.
	isPromotion bool
}

// promoted returns the Edits of content that is taken from another release.
func promoted(source int64, discard bool) Edits {
	return Edits{Pulled: []int64{source}, Discard: discard, isPromotion: true}
}

// draftEdits is the changes of one draft on a channel.
type draftEdits struct {
	ref     db.EditsRef
	entries []edit.Entry
}

// unpulled returns the edits of a release that none of the pulled releases has, oldest first.
func unpulled(store db.PublishedEditStore, release int64, pulled []int64) (lacking []draftEdits, err error) {
	if len(pulled) > maxPulledReleases {
		return nil, model.Errorf(model.BadUserInput, "pulledReleases has at most %d entries", maxPulledReleases)
	}
	all, err := store.Of(release)
	if len(all) == 0 {
		return nil, err
	}
	known, err := store.Of(pulled...)
	if err != nil {
		return nil, err
	}
	for _, ref := range withoutSame(all, known) {
		entries, err := store.Entries(ref)
		if err != nil {
			return nil, err
		}
		lacking = append(lacking, draftEdits{ref, entries})
	}
	return lacking, nil
}

// withoutSame returns the edits that are none of the others. A draft's edits count as the same on every channel,
// but as new ones when they are repeated, since a folder that has pulled them may have changed their values in between.
func withoutSame(refs, others []db.EditsRef) []db.EditsRef {
	type identity struct {
		draft  int64
		repeat int
	}
	known := map[identity]bool{}
	for _, other := range others {
		known[identity{other.Draft, other.Repeat}] = true
	}
	return slices.DeleteFunc(slices.Clone(refs), func(ref db.EditsRef) bool { return known[identity{ref.Draft, ref.Repeat}] })
}

// nextRepeat returns the Repeat of a draft's edits that are published on top of refs.
func nextRepeat(refs []db.EditsRef, draft int64) (repeat int) {
	for _, ref := range refs {
		if ref.Draft == draft {
			repeat = max(repeat, ref.Repeat+1)
		}
	}
	return repeat
}

// UnpulledEdits returns the changes that drafts have made in a release, and that none of the pulled releases has, oldest first.
func (s *Service) UnpulledEdits(ctx context.Context, release *model.Release, pulled []int64) ([]edit.Entry, error) {
	if err := access.From(ctx).CheckWorld(release.World); err != nil {
		return nil, err
	}
	lacking, err := db.Query(ctx, s.database, func(session *db.Session) ([]draftEdits, error) {
		return unpulled(session.PublishedEdits(release.Setting), release.Sequence, pulled)
	})
	entries := []edit.Entry{}
	for _, edits := range lacking {
		entries = append(entries, edits.entries...)
	}
	return entries, err
}

// versionOf returns the content and the files of a stored revision.
func (s *Service) versionOf(session *db.Session, setting string, release *model.Release) (edit.Version, error) {
	snapshot, err := s.SnapshotIn(session, setting, release.Revision.Hash)
	if err != nil || release.SourcesHash == "" {
		return edit.Version{Snapshot: snapshot}, err
	}
	text, err := blobs.ReadIn(session, setting, release.SourcesHash)
	if err != nil {
		return edit.Version{}, err
	}
	sources, err := parseSources(text)
	return edit.Version{Snapshot: snapshot, Files: sources.Files}, err
}

// checkEdits refuses content that would undo edits which it was not made with. With Edits.Discard, it returns
// what is left of each draft's edits that are undone in part or in whole. It calls next only if there is something to compare.
func (s *Service) checkEdits(
	session *db.Session, current *model.Release, edits Edits, next func() (edit.Version, error),
) (remains map[db.EditsRef][]edit.Entry, err error) {
	if current == nil || edits.isRollback {
		return nil, nil
	}
	lacking, err := unpulled(session.PublishedEdits(current.Setting), current.Sequence, edits.Pulled)
	if len(lacking) == 0 {
		return nil, err
	}
	before, beforeErr := s.versionOf(session, current.Setting, current)
	after, afterErr := next()
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return nil, err
	}
	remains = map[db.EditsRef][]edit.Entry{}
	var undone []edit.Entry
	for _, draft := range lacking {
		positions := edit.Undone(edit.ChangesOf(draft.entries), before, after)
		if len(positions) == 0 {
			continue
		}
		remains[draft.ref] = []edit.Entry{}
		for i, entry := range draft.entries {
			if _, isUndone := slices.BinarySearch(positions, i); isUndone {
				undone = append(undone, entry)
			} else {
				remains[draft.ref] = append(remains[draft.ref], entry)
			}
		}
	}
	if len(undone) > 0 && !edits.Discard {
		return nil, edits.refuse(current.Channel, undone)
	}
	return remains, nil
}

func (e Edits) refuse(channel string, undone []edit.Entry) error {
	const mostListed = 10
	var listed []string
	for _, entry := range undone[:min(len(undone), mostListed)] {
		listed = append(listed, fmt.Sprintf("%s, changed by %s in draft %q", entry.Change, entry.Actor, entry.Draft))
	}
	if more := len(undone) - len(listed); more > 0 {
		listed = append(listed, fmt.Sprintf("and %d more", more))
	}
	cure := "Run `lorekeep pull` on the folder with --channel " + channel + ", and publish again"
	if e.isPromotion {
		cure = "Publish those drafts, or a folder that has pulled them, on the channel that you release from"
	}
	return model.Refusef(CodeEditsNotPulled, "this would undo what drafts have changed on channel %q: %s. %s; "+
		"or release now and discard the edits", channel, strings.Join(listed, "; "), cure)
}

// checkStoredEdits is checkEdits for a revision that is stored.
func (s *Service) checkStoredEdits(tx *db.Session, current, next *model.Release, edits Edits) (map[db.EditsRef][]edit.Entry, error) {
	return s.checkEdits(tx, current, edits, func() (edit.Version, error) { return s.versionOf(tx, current.Setting, next) })
}

// warnOfEdits is checkEdits for a dry run, which shows its diff whatever the release would undo.
func (s *Service) warnOfEdits(ctx context.Context, current *model.Release, c compiler.Result, edits Edits) ([]model.Diagnostic, error) {
	err := s.database.Read(ctx, func(session *db.Session) error {
		_, err := s.checkEdits(session, current, edits, func() (edit.Version, error) {
			return edit.Version{Snapshot: c.Snapshot, Files: c.Sources.Files}, nil
		})
		return err
	})
	if refusal, refused := errors.AsType[model.UserError](err); refused {
		return []model.Diagnostic{model.Warningf(CodeEditsNotPulled, "%s", refusal)}, nil
	}
	return nil, err
}

// recordEdits notes the edits that a new release has: those that it was made with, the channel's that it leaves in place, and its draft's.
func recordEdits(tx *db.Session, current, next *model.Release, edits Edits, remains map[db.EditsRef][]edit.Entry) error {
	store := tx.PublishedEdits(next.Setting)
	var refs []db.EditsRef
	releases := edits.Pulled[:min(len(edits.Pulled), maxPulledReleases)]
	if current != nil && !edits.isRollback {
		releases = append([]int64{current.Sequence}, releases...)
	}
	for _, release := range releases {
		more, err := store.Of(release)
		if err != nil {
			return err
		}
		refs = append(refs, withoutSame(more, refs)...)
	}
	if len(edits.Entries) > 0 {
		added := db.EditsRef{Draft: edits.Draft, Repeat: nextRepeat(refs, edits.Draft)}
		refs, remains = append(refs, added), map[db.EditsRef][]edit.Entry{added: edits.Entries}
	}
	var kept []db.EditsRef
	for _, ref := range refs {
		switch entries, isRewritten := remains[ref]; {
		case !isRewritten:
			kept = append(kept, ref)
		case len(entries) > 0:
			rewritten, err := store.Add(ref.Draft, entries)
			if err != nil {
				return err
			}
			rewritten.Repeat = ref.Repeat
			kept = append(kept, rewritten)
		}
	}
	return store.Set(next.Sequence, kept)
}
