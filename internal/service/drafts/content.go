package drafts

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/model"
)

var errUnreadable = model.Errorf(model.Unavailable, "a file of the draft could not be read; if that lasts, run `lorekeep verify`")

type sourcesKey struct{ setting, hash string }

// Content is one version of a draft, compiled. It never changes.
type Content struct {
	Draft   *model.Draft
	Entries []edit.Entry
	// Base is the sources without the changes.
	Base   *edit.Sources
	Edited *edit.Edited
	// Snapshot holds what could be assembled, which is valid only if Release is set.
	Snapshot     *content.Snapshot
	Presentation model.Presentation
	Diagnostics  []model.Diagnostic
	// Release is nil while the draft is invalid. It is on a channel whose name no real one can have, so nothing can trade in it.
	Release *model.Release
	// Diff compares Base with Snapshot.
	Diff func() *diff.Diff
	// Texts returns the texts of Snapshot.
	Texts func() *coverage.Inventory

	compiled compiler.Result
}

// openSources returns a compiled list of sources.
func (s *Service) openSources(ctx context.Context, setting, hash string) (*edit.Sources, error) {
	return s.sources.Load(sourcesKey{setting, hash}, func() (*edit.Sources, error) {
		// Other callers may be waiting for the same result.
		listed, err := s.publishing.Sources(context.WithoutCancel(ctx), setting, hash)
		if err != nil {
			return nil, err
		}
		files := make([]compiler.File, len(listed.Files))
		for i, file := range listed.Files {
			files[i] = compiler.File{SourceFile: file, Open: s.opener(setting, file.SHA256)}
		}
		fsys, err := compiler.NewFileList(files)
		if err != nil {
			return nil, err
		}
		failures := s.failedReads.Load()
		sources, err := edit.Open(fsys, compiler.Options{Roots: listed.Roots, Setting: setting, Limits: s.limits, KeepWrongCells: true})
		if (err != nil || sources.Result.Snapshot == nil) && s.failedReads.Load() != failures {
			return nil, errUnreadable
		}
		return sources, err
	})
}

// opener returns a compiler.File's Open for a blob. It outlives the request that made it, so it has no request's context.
func (s *Service) opener(setting, hash string) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		reader, err := s.blobs.Open(context.Background(), setting, hash)
		if err != nil {
			s.failedReads.Add(1)
			return nil, err
		}
		return countingReader{reader, s}, nil
	}
}

// countingReader counts its failures in Service.failedReads.
type countingReader struct {
	io.ReadCloser
	service *Service
}

func (r countingReader) Read(into []byte) (int, error) {
	n, err := r.ReadCloser.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		r.service.failedReads.Add(1)
	}
	return n, err
}

// Content returns the content of a draft, which may be newer than the draft that is given. It does not check the caller.
func (s *Service) Content(ctx context.Context, draft *model.Draft) (*Content, error) {
	if known, found := s.contents.Get(draft.Sequence); found && known.Draft.EditVersion == draft.EditVersion {
		return known, nil
	}
	var entries []edit.Entry
	var stored *model.Draft
	err := s.database.ReadConsistent(ctx, func(session *db.Session) (err error) {
		stored, err = session.Drafts().BySequence(draft.Sequence)
		if err == nil {
			entries, err = session.Drafts().Changes(draft.Sequence)
		}
		return err
	})
	if stored == nil || err != nil {
		return nil, cmp.Or(err, errOvertaken)
	}
	if known, found := s.contents.Get(draft.Sequence); found && known.Draft.EditVersion == stored.EditVersion {
		return known, nil
	}
	base, err := s.openSources(ctx, stored.Setting, stored.SourcesHash)
	if err != nil {
		return nil, err
	}
	edited, err := s.apply(stored.Setting, base, edit.ChangesOf(entries))
	if err != nil {
		return nil, err
	}
	loaded, err := s.compile(stored, entries, base, edited)
	if err == nil {
		s.contents.Set(draft.Sequence, loaded)
	}
	return loaded, err
}

// Revision returns the revision of a setting's draft, or nil unless it is valid and the caller may read it.
func (s *Service) Revision(ctx context.Context, setting, id string) (*model.Revision, error) {
	_, parts := model.ParseID(id)
	// No draft has the 0 that anything but a number gives.
	sequence, _ := strconv.ParseInt(strings.Join(parts, " "), 10, 64)
	draft, err := s.Find(ctx, sequence)
	if draft == nil || draft.Setting != setting || draft.ID() != id {
		return nil, err
	}
	current, err := s.Content(ctx, draft)
	if err != nil || current.Release == nil {
		return nil, err
	}
	return current.Release.Revision, nil
}

// apply makes changes in sources. The refusals are in the result's outcomes.
func (s *Service) apply(setting string, base *edit.Sources, changes []edit.Change) (*edit.Edited, error) {
	for i, change := range changes {
		if blob := change.Blob(); blob != "" {
			changes[i].Open = s.opener(setting, blob)
		}
	}
	failures := s.failedReads.Load()
	edited := base.Apply(changes)
	switch err := edited.Err(); {
	case err != nil && s.failedReads.Load() != failures:
		return nil, errUnreadable
	case err != nil && !model.IsRefusal(err):
		return nil, err
	}
	return edited, nil
}

func (s *Service) compile(draft *model.Draft, entries []edit.Entry, base *edit.Sources, edited *edit.Edited) (*Content, error) {
	failures := s.failedReads.Load()
	compiled := edited.Compile()
	if compiled.Snapshot == nil && s.failedReads.Load() != failures {
		return nil, errUnreadable
	}
	compiled.Diagnostics = slices.Concat(compiled.Diagnostics, warnOfMixedColumns(entries, base.Result.Assembly.Snapshot, compiled))
	c := &Content{
		Draft: draft, Entries: entries, Base: base, Edited: edited, compiled: compiled,
		Snapshot: base.Result.Assembly.Snapshot, Presentation: base.Result.Presentation, Diagnostics: withValues(compiled.Diagnostics),
	}
	if compiled.Assembly != nil {
		c.Snapshot = compiled.Assembly.Snapshot
	}
	if compiled.Snapshot != nil {
		c.Snapshot, c.Presentation = compiled.Snapshot, compiled.Presentation
		c.Release = previewRelease(draft, compiled)
	}
	c.Diff = sync.OnceValue(func() *diff.Diff { return diff.Between(base.Result.Assembly.Snapshot, c.Snapshot) })
	c.Texts = sync.OnceValue(func() *coverage.Inventory {
		return coverage.Of(c.Snapshot).Titled(c.Presentation.DisplayName, c.Presentation.Description)
	})
	return c, nil
}

// withValues gives each diagnostic of a table's cell the value that another diagnostic of the same cell names.
func withValues(diagnostics []model.Diagnostic) []model.Diagnostic {
	completed := slices.Clone(diagnostics)
	for i, d := range completed {
		namesValue := func(other model.Diagnostic) bool {
			return other.Kind != "" && other.File == d.File && other.Line == d.Line && other.Column == d.Column
		}
		if j := slices.IndexFunc(diagnostics, namesValue); d.Kind == "" && j >= 0 {
			completed[i].Kind, completed[i].Key, completed[i].ValuePointer = diagnostics[j].Kind, diagnostics[j].Key, diagnostics[j].ValuePointer
		}
	}
	return completed
}

func previewRelease(draft *model.Draft, compiled compiler.Result) *model.Release {
	world := model.World{Setting: draft.Setting, Channel: "draft:" + strconv.FormatInt(draft.Sequence, 10)}
	shown := compiled.Presentation
	return &model.Release{World: world, Presentation: shown, ReleasedAt: draft.UpdatedAt, Revision: &model.Revision{
		World: world, Hash: compiled.Snapshot.Manifest.Revision, DisplayName: shown.DisplayName, Description: shown.Description,
		SourceLocale: shown.SourceLocale, FirstSourceLocale: shown.SourceLocale, PublishedAt: draft.UpdatedAt,
		DraftID: draft.ID(), Unreleased: compiled.Snapshot,
	}}
}

// Files lists the stored files of a draft by path: its sources and its uploads, without the changes of values.
func (c *Content) Files() []model.SourceFile {
	files := map[string]model.SourceFile{}
	for _, file := range c.Base.Result.Sources.Files {
		files[file.Path] = file
	}
	for _, entry := range c.Entries {
		if change := entry.Change; change.Path != "" {
			files[change.Path] = model.SourceFile{Path: change.Path, SHA256: change.Blob(), Bytes: change.Bytes}
		}
	}
	var listed []model.SourceFile
	for _, file := range files {
		if file.SHA256 != "" {
			listed = append(listed, file)
		}
	}
	slices.SortFunc(listed, func(a, b model.SourceFile) int { return strings.Compare(a.Path, b.Path) })
	return listed
}

// WorkbookOf returns the path of the workbook that defines a definition of Snapshot, or "".
func (c *Content) WorkbookOf(definition *content.Definition) string {
	inputs := cmp.Or(c.compiled.Assembly, c.Base.Result.Assembly).Inputs
	if source := int(definition.Body.Source); source >= 0 && source < len(inputs) && inputs[source].Format == formats.XLSX {
		return inputs[source].Path
	}
	return ""
}
