package edit

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Sources is the files of a setting, compiled once so that many lists of changes can be applied to them.
// It is safe for concurrent use.
type Sources struct {
	// Result is the compilation of the files as they are.
	Result compiler.Result

	fsys    fs.FS
	options compiler.Options
	files   map[string]compiler.File
	// byKind holds the indexes of each kind's inputs.
	byKind map[string][]int

	// mutex guards what follows, and the values that compilations share.
	mutex     sync.Mutex
	documents map[int]*document
	// latest is the last valid compilation of these files or of an edit, with which the next one shares its work.
	latest compiler.Result
}

// Open compiles sources. It fails if they are so faulty that it cannot be told which file holds what.
func Open(fsys fs.FS, options compiler.Options) (*Sources, error) {
	return OpenCompiled(fsys, options, compiler.Compile(fsys, options))
}

// OpenCompiled is Open for a caller that has compiled the sources.
func OpenCompiled(fsys fs.FS, options compiler.Options, result compiler.Result) (*Sources, error) {
	if result.Assembly == nil {
		return nil, model.Refusef(CodeInvalid, "the files cannot be edited until they compile: %s", model.FirstError(result.Diagnostics))
	}
	options.Setting = result.Setting
	s := &Sources{
		Result: result, fsys: fsys, options: options, latest: result,
		files: map[string]compiler.File{}, byKind: map[string][]int{}, documents: map[int]*document{},
	}
	for _, file := range compiler.ListFiles(fsys, result.Sources.Roots) {
		s.files[file.Path] = file
	}
	for i, in := range result.Assembly.Inputs {
		kind := strings.ToLower(in.Kind)
		s.byKind[kind] = append(s.byKind[kind], i)
	}
	return s, nil
}

func (s *Sources) snapshot() *content.Snapshot { return s.Result.Assembly.Snapshot }

func (s *Sources) input(i int) *compiler.Input { return &s.Result.Assembly.Inputs[i] }

func (s *Sources) folderOf(in *compiler.Input) string {
	return s.Result.Assembly.Folders[in.PackageIndex]
}

// Origin is the place where a value is written.
type Origin struct {
	File string
	// Position names the sheet and the cell in a table, and is "" in other files.
	Position string
	// ReadOnly is set for a workbook and for an asset.
	ReadOnly bool
}

// Origin returns where a value is written, or else the nearest one above it. It gives false if there is no such definition.
func (s *Sources) Origin(kind, key, pointer string) (Origin, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	d := s.snapshot().Definition(kind, key)
	if d == nil {
		return Origin{}, false
	}
	value := d.Body.Nearest(jsondoc.KeyedPointers{}.ByPosition(d.Body, pointer))
	in := s.input(int(value.Source))
	origin := Origin{File: in.Path, ReadOnly: in.Format == formats.XLSX || in.IsAsset}
	if in.Format.IsTable() {
		if doc, err := s.document(int(value.Source)); err == nil {
			origin.Position = doc.Position(value)
		}
	}
	return origin, true
}

// document is a data file as it is written. The compiler's values will not do, since it sorts their keys and adds to them.
type document struct {
	*formats.Document
	input *compiler.Input
	// original is nil for a new file.
	original []byte
	// positions has the position of each entry among the items or members of the root. It is nil if the root is the only entry.
	positions map[entryKey]int
}

// entryKey identifies a definition in a file. In a table of texts it has a row for each language.
type entryKey struct {
	key    string
	locale model.Locale
}

func (s *Sources) document(index int) (*document, error) {
	if known := s.documents[index]; known != nil {
		return known, nil
	}
	in := s.input(index)
	original, err := fs.ReadFile(s.fsys, in.Path)
	if err != nil {
		return nil, err
	}
	read, diagnostics := formats.Read(in.Path, original, in.Options)
	if read.Root == nil {
		return nil, fmt.Errorf("the file changed while it was edited: %s", model.FirstError(diagnostics))
	}
	doc := &document{Document: read, input: in, original: original}
	if !doc.isOneDefinition() {
		doc.positions = map[entryKey]int{}
		for i, item := range doc.entries().Items {
			key, _ := in.KeyOf(item)
			doc.positions[entryKey{key, in.LocaleOf(item)}] = i
		}
		for i, member := range doc.entries().Members {
			doc.positions[entryKey{key: member.Key}] = i
		}
	}
	s.documents[index] = doc
	return doc, nil
}

func (d *document) isOneDefinition() bool { return d.input.DefinitionID != "" || d.input.EachFile }

// entries returns the array or the map of definitions. A lone YAML document with a key is a list of one.
func (d *document) entries() *jsondoc.Value {
	if d.input.KeyFields != nil && !d.Root.Is(jsondoc.Array) {
		return jsondoc.NewArray(d.Root)
	}
	return d.Root
}

// entry returns what the file says of a definition, or nil.
func (d *document) entry(key entryKey) *jsondoc.Value {
	i, isThere := d.positions[key]
	switch {
	case d.isOneDefinition():
		return d.Root
	case !isThere:
		return nil
	case d.input.KeyFields != nil:
		return d.entries().Items[i]
	}
	return d.Root.Members[i].Value
}

// column returns the column of a table that holds the value at a pointer, or nil.
func (d *document) column(tag model.Locale, pointer string) *formats.Column {
	if d.Table != nil {
		for _, column := range d.Table.Columns {
			if column.Locale == tag && column.Pointer() == pointer {
				return column
			}
		}
	}
	return nil
}

func (s *Sources) manifestPath(packageIndex int) string {
	return path.Join(s.Result.Assembly.Folders[packageIndex], compiler.ManifestName)
}
