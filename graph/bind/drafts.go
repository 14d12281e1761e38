package bind

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/spreadsheet"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/diff"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/drafts"
	"github.com/lorekeep/lorekeep/model"
)

// maxReferrers bounds the list of values that name a definition.
const maxReferrers = 1000

// Pages of drafts and their changes.
type (
	DraftConnection       = Connection[*model.Draft]
	DraftEdge             = Edge[*model.Draft]
	DraftChangeConnection = Connection[*DraftChange]
	DraftChangeEdge       = Edge[*DraftChange]
)

// DraftChange is one change of a draft.
type DraftChange struct {
	Number, EditVersion int
	Kind, Key, Pointer  string
	Locale              *model.Locale
	Path                *string
	Change              diff.Change
	Before, After       *jsondoc.Value
	Actor               string
	At                  time.Time
}

// NewDraftChange shows a recorded change.
func NewDraftChange(entry edit.Entry) *DraftChange {
	c, change := entry.Change, diff.Changed
	if c.Value == nil {
		change = diff.Removed
	} else if c.Expected == nil {
		change = diff.Added
	}
	return &DraftChange{
		Number: entry.Number, EditVersion: entry.EditVersion, Kind: c.Kind, Key: c.Key, Pointer: c.Pointer, Locale: OrNull(c.Locale),
		Path: OrNull(c.Path), Change: change, Before: c.Expected, After: c.Value, Actor: entry.Actor, At: entry.At,
	}
}

// DraftCell is a value that differs from a draft's sources.
type DraftCell struct {
	Key, Pointer string
	Change       diff.Change
	Before       *jsondoc.Value
}

// DraftProblem is a diagnostic with the value that it concerns.
type DraftProblem struct {
	Key, Pointer string
	Diagnostic   *model.Diagnostic
}

// DraftTable is one kind of a draft.
type DraftTable struct {
	content *drafts.Content
	kind    *content.Kind
}

// NewDraftTable shows a kind, which need not have a definition.
func NewDraftTable(current *drafts.Content, kind string) *DraftTable {
	return &DraftTable{current, current.Snapshot.Kind(kind)}
}

func (t *DraftTable) definitions() []*content.Definition {
	return t.content.Snapshot.Definitions(t.kind.Name)
}

// Kind is in lower case.
func (t *DraftTable) Kind() string { return t.kind.Name }

// Schema is the declared schema, or else one that is inferred. That comes from the sources if they have the kind,
// so that a wrong value in the draft does not change the type of its column.
func (t *DraftTable) Schema() *jsondoc.Value {
	snapshot := t.content.Base.Result.Assembly.Snapshot
	if t.kind.Schema != nil || snapshot.Definitions(t.kind.Name) == nil {
		snapshot = t.content.Snapshot
	}
	if schema := editorschema.SettingFile(snapshot, "kinds/"+t.kind.Name); schema != nil {
		return schema
	}
	return jsondoc.NewObject(jsondoc.Member{Key: "type", Value: jsondoc.NewString("object")})
}

// IDKey is the field that repeats the key, or nil.
func (t *DraftTable) IDKey() *string { return OrNull(t.kind.IDKey) }

// TextPaths lists the paths of the displayed texts.
func (t *DraftTable) TextPaths() []string { return Map(t.kind.Text, content.Path.String) }

// DraftReferencePath is a path at which definitions name others.
type DraftReferencePath struct {
	Path  string
	Kinds []string
	By    *string
}

// References lists the kind's references.
func (t *DraftTable) References() []*DraftReferencePath {
	return Map(t.kind.References, func(r content.Reference) *DraftReferencePath {
		return &DraftReferencePath{r.Path.String(), r.Kinds, OrNull(r.By)}
	})
}

// Keys lists the key of every definition.
func (t *DraftTable) Keys() []string {
	return Map(t.definitions(), func(d *content.Definition) string { return d.Key })
}

// Rows returns the definitions that have one of the keys, or all for nil.
func (t *DraftTable) Rows(keys []string) *jsondoc.Value {
	if keys == nil {
		keys = t.Keys()
	}
	rows := jsondoc.NewObject()
	for _, key := range slices.Compact(slices.SortedFunc(slices.Values(keys), jsondoc.CompareOrdinal)) {
		if d := t.content.Snapshot.Definition(t.kind.Name, key); d != nil {
			rows.Members = append(rows.Members, jsondoc.Member{Key: key, Value: d.Body})
		}
	}
	return rows
}

// ChangedCells lists the values that differ from the sources.
func (t *DraftTable) ChangedCells() []*DraftCell { return t.changedCells(nil) }

func (t *DraftTable) changedCells(only *string) (cells []*DraftCell) {
	for _, changed := range t.content.Diff().OfKind(t.kind.Name) {
		if only != nil && changed.Key != *only {
			continue
		}
		for _, field := range changed.Fields() {
			cells = append(cells, &DraftCell{changed.Key, field.Pointer, field.Change, field.Before})
		}
	}
	return cells
}

// Problems lists the diagnostics about the kind's values.
func (t *DraftTable) Problems() (problems []*DraftProblem) {
	for _, diagnostic := range t.content.Diagnostics {
		if diagnostic.Kind == t.kind.Name {
			problems = append(problems, &DraftProblem{diagnostic.Key, diagnostic.ValuePointer, &diagnostic})
		}
	}
	return problems
}

// DraftWorkbook is a workbook with the definitions of one kind that it holds.
type DraftWorkbook struct {
	File *model.SourceFile
	Keys []string
}

// Workbooks lists the workbooks that define the kind's definitions.
func (t *DraftTable) Workbooks() (workbooks []*DraftWorkbook) {
	keys := map[string][]string{}
	for _, d := range t.definitions() {
		if path := t.content.WorkbookOf(d); path != "" {
			keys[path] = append(keys[path], d.Key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	for _, file := range t.content.Files() {
		if keys[file.Path] != nil {
			workbooks = append(workbooks, &DraftWorkbook{&file, keys[file.Path]})
		}
	}
	return workbooks
}

// TableFormat is the format of a downloaded table.
type TableFormat string

// DownloadedFile is a file to save.
type DownloadedFile struct{ Name, Base64 string }

// Download returns the table as a file, or nil if it has no rows.
func (t *DraftTable) Download(format TableFormat) (*DownloadedFile, error) {
	if len(t.definitions()) == 0 {
		return nil, nil
	}
	name := t.kind.Name + "." + strings.ToLower(string(format))
	data, err := spreadsheet.Export(t.content.Snapshot, t.kind.Name, formats.Of(name))
	if model.IsRefusal(err) {
		err = model.Errorf(model.BadUserInput, "%v", err)
	}
	return &DownloadedFile{name, base64.StdEncoding.EncodeToString(data)}, err
}

// DraftDefinition is one definition of a draft.
type DraftDefinition struct {
	*content.Definition
	table *DraftTable
}

// NewDraftDefinition looks a definition up, and returns nil if there is none.
func NewDraftDefinition(current *drafts.Content, kind, key string) *DraftDefinition {
	definition := current.Snapshot.Definition(kind, key)
	if definition == nil {
		return nil
	}
	return &DraftDefinition{definition, NewDraftTable(current, kind)}
}

// ChangedCells lists the values that differ from the sources.
func (d *DraftDefinition) ChangedCells() []*DraftCell { return d.table.changedCells(&d.Key) }

// Problems lists the diagnostics about it.
func (d *DraftDefinition) Problems() []*DraftProblem {
	return slices.DeleteFunc(d.table.Problems(), func(problem *DraftProblem) bool { return problem.Key != d.Key })
}

// DraftOrigin is where a value is written.
type DraftOrigin struct {
	Pointer string
	edit.Origin
}

// Origin returns where the sources write a value, or nil for a definition that they lack.
func (d *DraftDefinition) Origin(pointer string) *DraftOrigin {
	origin, found := d.table.content.Base.Origin(d.Kind, d.Key, pointer)
	if !found {
		return nil
	}
	return &DraftOrigin{pointer, origin}
}

// ReadOnly lists the values that a workbook writes.
func (d *DraftDefinition) ReadOnly() (origins []*DraftOrigin) {
	d.Body.Walk(func(pointer string, value *jsondoc.Value) {
		if origin := d.Origin(pointer); origin != nil && origin.ReadOnly && !value.Is(jsondoc.Object) {
			origins = append(origins, origin)
		}
	})
	return origins
}

// DraftReferrer is a value that names a definition.
type DraftReferrer struct{ Kind, Key, Pointer string }

// Referrers lists the values that name the definition.
func (d *DraftDefinition) Referrers() (referrers []*DraftReferrer) {
	snapshot := d.table.content.Snapshot
	for _, name := range snapshot.Kinds() {
		kind := snapshot.Kind(name)
		if !slices.ContainsFunc(kind.References, func(r content.Reference) bool { return slices.Contains(r.Kinds, d.Kind) }) {
			continue
		}
		for _, other := range snapshot.Definitions(name) {
			kind.VisitLinks(other.Body, func(link content.Link) {
				if len(referrers) < maxReferrers && snapshot.Target(link) == d.Definition {
					referrers = append(referrers, &DraftReferrer{name, other.Key, link.Pointer})
				}
			})
		}
	}
	return referrers
}

// Translation returns the translation that a change at a pointer would replace, or nil.
func (d *DraftDefinition) Translation(pointer string, locale model.Locale) *jsondoc.Value {
	return d.table.content.Edited.Value(edit.Change{Kind: d.Kind, Key: d.Key, Pointer: pointer, Locale: locale})
}
