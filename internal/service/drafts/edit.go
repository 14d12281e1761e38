package drafts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/blobs"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// The bounds of one draft.
const (
	maxChanges    = 50_000
	maxValueBytes = 32 << 20
	maxFileBytes  = 2 << 30
	// maxRefusals bounds the changes that are named when a request is refused.
	maxRefusals = 100
)

// EditConflict refuses a change whose value is no longer the expected one.
type EditConflict struct {
	model.Refusal
	Current *jsondoc.Value
	// Actor is who last changed the value in the draft, or nil.
	Actor *string
}

// Refusals is the error of a request in which one or more changes are refused.
type Refusals []model.UserError

func (r Refusals) Error() string { return r[0].Error() }

// Unwrap returns the first refusal.
func (r Refusals) Unwrap() error { return r[0] }

// Edited is the result of adding changes.
type Edited struct {
	Draft *model.Draft
	// Added leaves out the changes that found their value already there.
	Added []edit.Entry
}

// Edit adds changes to a draft, all or none. The changes of whole files come first, and need no sizes.
// A change that expects JSON's null also accepts that there is no value.
func (s *Service) Edit(ctx context.Context, sequence int64, files, changes []edit.Change) (result Edited, err error) {
	err = s.withOpenDraft(ctx, sequence, func(current *Content) error {
		if err := cmp.Or(current.checkRole(ctx, files), s.measure(ctx, current.Draft.Setting, files)); err != nil {
			return err
		}
		all, fields := slices.Clone(files), make([][]string, len(files))
		for i := range files {
			fields[i] = []string{"files", strconv.Itoa(i)}
		}
		builtIn := newTextIndex(current)
		for i, change := range changes {
			if change.Expected.Is(jsondoc.Null) && !current.Edited.Value(change).Is(jsondoc.Null) {
				change.Expected = nil
			}
			for _, part := range builtIn.redirect(change) {
				all, fields = append(all, part), append(fields, []string{"changes", strconv.Itoa(i)})
			}
		}
		result, err = s.add(ctx, current, all, false, func(i int) []string { return fields[i] })
		return err
	})
	return result, err
}

// measure gives each uploaded file its size.
func (s *Service) measure(ctx context.Context, setting string, files []edit.Change) error {
	var hashes []string
	for i, file := range files {
		if file.Path == "" || file.Value != nil && !model.IsSHA256(file.Blob()) {
			return model.Refusef(model.CodeInvalidInput, "a file needs a path, and its sha256 is 64 hexadecimal digits in lower case").
				At("files", strconv.Itoa(i))
		}
		hashes = append(hashes, file.Blob())
	}
	if len(hashes) == 0 {
		return nil
	}
	sizes, err := s.blobs.Sizes(ctx, setting, hashes)
	if err != nil {
		return err
	}
	for i, file := range files {
		size, isStored := sizes[file.Blob()]
		if file.Value != nil && !isStored {
			return model.Refusef(publishing.CodeFilesMissing, "upload %.200q first, with PUT /blobs/%s/%s", file.Path, setting, file.Blob()).
				At("files", strconv.Itoa(i))
		}
		files[i].Bytes = size
	}
	return nil
}

// withOpenDraft is withDraft for work that changes the list of changes.
func (s *Service) withOpenDraft(ctx context.Context, sequence int64, work func(*Content) error) error {
	return s.withDraft(ctx, sequence, func(draft *model.Draft) error {
		if err := access.From(ctx).CheckWorld(draft.World); err != nil {
			return err
		}
		if draft.State != model.DraftOpen {
			return model.Refusef(CodeClosed, "the draft %q has been published, which closes it to edits; start another", draft.Key).At("draft")
		}
		current, err := s.Content(ctx, draft)
		if err != nil {
			return err
		}
		if current.Draft.EditVersion != draft.EditVersion {
			return errOvertaken
		}
		return work(current)
	})
}

// add makes more changes and, unless it is a dry run, stores them. FieldOf names the input that a change came from.
func (s *Service) add(
	ctx context.Context, current *Content, changes []edit.Change, dryRun bool, fieldOf func(int) []string,
) (Edited, error) {
	if err := cmp.Or(current.checkRole(ctx, changes), checkCount(len(changes))); err != nil {
		return Edited{}, err
	}
	edited, err := s.apply(current.Draft.Setting, current.Base, append(edit.ChangesOf(current.Entries), changes...))
	if err != nil {
		return Edited{}, err
	}
	var refusals Refusals
	var added []edit.Entry
	made := edit.Entry{Actor: access.From(ctx).Actor(), At: s.now(), EditVersion: current.Draft.EditVersion + 1}
	for i, outcome := range edited.Outcomes[len(current.Entries):] {
		switch made.Change = outcome.Recorded; {
		case len(refusals) == maxRefusals:
		case outcome.Err != nil:
			refusals = append(refusals, current.refusalOf(outcome, fieldOf(i)))
		case made.Change.Locale != "" && made.Change.Locale == current.Presentation.SourceLocale:
			refusals = append(refusals, model.Refusef(edit.CodeInvalid,
				"%s: the content is written in that language; change the text itself, without a locale", made.Change).At(fieldOf(i)...))
		case !made.Change.DoesNothing():
			added = append(added, made)
		}
	}
	if refusals != nil {
		return Edited{}, refusals
	}
	if err := checkSize(slices.Concat(current.Entries, added)); err != nil {
		return Edited{}, err
	}
	if dryRun || added == nil {
		return Edited{current.Draft, added}, nil
	}
	draft, err := s.save(ctx, current, update{draft: *current.Draft, kept: current.Entries, added: added, base: current.Base, edited: edited})
	return Edited{draft, added}, err
}

func (c *Content) refusalOf(outcome edit.Outcome, field []string) model.UserError {
	refusal := *model.Refusef(edit.CodeInvalid, "%v", outcome.Err)
	if known, ok := errors.AsType[model.UserError](outcome.Err); ok {
		refusal = *known.Reason()
	}
	if refusal.Field = field; refusal.Code != edit.CodeConflict {
		return &refusal
	}
	conflict := &EditConflict{Refusal: refusal, Current: outcome.Current}
	for _, entry := range slices.Backward(c.Entries) {
		if entry.Change.Overlaps(outcome.Recorded) && entry.Change.Locale == outcome.Recorded.Locale {
			conflict.Actor = &entry.Actor
			conflict.Message += "; " + entry.Actor + " changed it"
			break
		}
	}
	return conflict
}

func checkCount(changes int) error {
	if changes > maxChanges {
		return model.Refusef(CodeTooLarge, "a draft has at most %d changes; publish this one, and go on in another", maxChanges)
	}
	return nil
}

func checkSize(entries []edit.Entry) error {
	var values, files int64
	var text []byte
	for _, entry := range entries {
		c := entry.Change
		text = text[:0]
		for _, value := range []*jsondoc.Value{c.Value, c.Expected} {
			if value != nil {
				text = jsondoc.Compact.Append(text, value)
			}
		}
		values, files = values+int64(len(text)+len(c.Kind)+len(c.Key)+len(c.Pointer)+len(c.Path)+len(c.Beside)), files+c.Bytes
	}
	if values > maxValueBytes || files > maxFileBytes {
		return model.Refusef(CodeTooLarge, "a draft holds at most %d MiB of values and %d GiB of files; publish this one, and go on in another",
			maxValueBytes>>20, maxFileBytes>>30)
	}
	return checkCount(len(entries))
}

// checkRole fails if the caller is a translator and a change is not of a translation into one of their languages.
func (c *Content) checkRole(ctx context.Context, changes []edit.Change) error {
	caller := access.From(ctx)
	if caller.Has(model.RoleAuthor, model.RoleEditor) {
		return nil
	}
	for _, change := range changes {
		switch tag := c.languageOf(change); {
		case tag == "":
			return model.Errorf(model.Forbidden, "a TRANSLATOR key changes only translations, and %s is not one", change)
		case caller.Key.Locales != nil && !slices.Contains(caller.Key.Locales, tag):
			return model.Errorf(model.Forbidden, "this key is limited to the languages %s, so it cannot change %s", caller.Key.Locales, change)
		}
	}
	return nil
}

// languageOf returns the language whose translations a change is of, or "" for any other change.
func (c *Content) languageOf(change edit.Change) model.Locale {
	if change.Locale != "" || change.Path != "" || !strings.EqualFold(change.Kind, translation.Kind) {
		return change.Locale
	}
	body := c.Edited.Definition(translation.Kind, change.Key)
	segments := jsondoc.Segments(change.Pointer)
	switch {
	case len(segments) > 0 && slices.Contains([]string{"strings", "ruleset", "overrides"}, segments[0]):
		if body == nil {
			return localeInKey(change.Key)
		}
	case change.Pointer == "" && change.HasExpected && change.Expected == nil && change.Value != nil:
		// The change starts a language's file.
		body = change.Value
		if tag, _ := locale.Parse(body.At("/_meta/locale").Str()); tag != localeInKey(change.Key) {
			return ""
		}
	default:
		return ""
	}
	tag, _ := locale.Parse(body.At("/_meta/locale").Str())
	return tag
}

// localeInKey returns the language of a key such as "base.fr".
func localeInKey(key string) model.Locale {
	tag, _ := locale.Parse(key[strings.LastIndex(key, ".")+1:])
	return tag
}

// update is the next version of a draft.
type update struct {
	// draft has the next version's base. Its counters are still those of the version before.
	draft model.Draft
	// The next version has the kept changes, and then the added ones. Removed has the numbers of the others.
	kept, added []edit.Entry
	removed     []int
	base        *edit.Sources
	edited      *edit.Edited
}

// save compiles and stores the next version of a draft. It numbers the added changes in place.
func (s *Service) save(ctx context.Context, current *Content, u update) (*model.Draft, error) {
	next, needed := &u.draft, []string{u.draft.SourcesHash}
	for i := range u.added {
		next.LastNumber++
		u.added[i].Number = next.LastNumber
		if blob := u.added[i].Change.Blob(); blob != "" {
			needed = append(needed, blob)
		}
	}
	entries := slices.Concat(u.kept, u.added)
	next.EditVersion, next.ChangeCount, next.UpdatedAt = next.EditVersion+1, len(entries), s.now()
	compiled, err := s.compile(next, entries, u.base, u.edited)
	if err != nil {
		return nil, err
	}
	err = s.database.Write(ctx, func(tx *db.Session) error {
		if len(needed) > 1 || next.SourcesHash != current.Draft.SourcesHash {
			if err := blobs.Require(tx, next.Setting, needed...); err != nil {
				return err
			}
		}
		if replaced, err := tx.Drafts().Replace(current.Draft, next); !replaced {
			return cmp.Or(err, errOvertaken)
		}
		if err := tx.Drafts().DeleteChanges(next.Sequence, u.removed); err != nil {
			return err
		}
		return tx.Drafts().AddChanges(next.Sequence, u.added)
	})
	if errors.Is(err, blobs.ErrNotFound) {
		// A file was pruned a moment ago. The next attempt names it.
		return nil, errOvertaken
	} else if err != nil {
		return nil, err
	}
	s.contents.Set(next.Sequence, compiled)
	s.bus.Publish(topicOf(next.Sequence))
	return next, nil
}

// Undo takes out the changes that have one of the numbers, or that led to editVersion.
func (s *Service) Undo(ctx context.Context, sequence int64, numbers []int, editVersion *int) (draft *model.Draft, err error) {
	if (numbers == nil) == (editVersion == nil) {
		return nil, model.Refusef(model.CodeInvalidInput, "give either changes or editVersion").At("changes")
	}
	numbers = slices.Sorted(slices.Values(numbers))
	err = s.withOpenDraft(ctx, sequence, func(current *Content) error {
		u := update{draft: *current.Draft, base: current.Base}
		var undone []edit.Change
		for _, entry := range current.Entries {
			if _, isNamed := slices.BinarySearch(numbers, entry.Number); isNamed || editVersion != nil && entry.EditVersion == *editVersion {
				undone, u.removed = append(undone, entry.Change), append(u.removed, entry.Number)
			} else {
				u.kept = append(u.kept, entry)
			}
		}
		if undone == nil {
			return model.Refusef(model.CodeNotFound, "the draft has no such change; it may have been undone already").At("changes")
		}
		if err := current.checkRole(ctx, undone); err != nil {
			return err
		}
		u.edited, err = s.apply(u.draft.Setting, u.base, edit.ChangesOf(u.kept))
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(u.edited.Outcomes, func(outcome edit.Outcome) bool { return outcome.Err != nil }); i >= 0 {
			later := u.kept[i]
			refusal := model.Refusef(edit.CodeConflict, "a later change builds on this: %s, by %s; undo that one too", later.Change, later.Actor)
			return &EditConflict{*refusal.At("changes"), current.Edited.Value(later.Change), &later.Actor}
		}
		draft, err = s.save(ctx, current, u)
		return err
	})
	return draft, err
}
