package edit

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Edited is sources with a list of changes made in them.
type Edited struct {
	// Outcomes has one entry for each change.
	Outcomes []Outcome
	// Files holds the files that were rewritten, added or deleted, in the order of their paths.
	// It lacks those that a change gave whole, which are not read unless they must be.
	Files []File
	// UpdatedHashes lists the patches whose expectedHash was brought up to date.
	UpdatedHashes []UpdatedHash

	base *Sources
	// all has every file by its path, and written has the bytes of those in Files.
	all     map[string]compiler.File
	written map[string][]byte
	// plan holds the changes since the last one that replaced a data file. It is nil right after such a change.
	plan *plan
	err  error
}

// UpdatedHash is a patch whose target has changed.
type UpdatedHash struct {
	// Manifest and Patch are the paths of a package.json and of the patch's file.
	Manifest, Patch string
	Hash            string
}

// Apply makes changes in order, each in the file that wrote its value. It writes each file once, however many changes it gets.
func (s *Sources) Apply(changes []Change) *Edited { return s.apply(changes, nil) }

// apply passes over a change if isNeedless says so, given its position and a way to read the values so far.
func (s *Sources) apply(changes []Change, isNeedless func(i int, read func(Change) *jsondoc.Value) bool) *Edited {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	outcomes := make([]Outcome, len(changes))
	// Some refusals show only when a file is written. The rest is then applied again, without the refused changes.
	for {
		e := &Edited{Outcomes: outcomes, base: s, all: maps.Clone(s.files), written: map[string][]byte{}}
		e.plan = newPlan(s, e)
		for i, c := range changes {
			if outcomes[i].Err == nil && (isNeedless == nil || !isNeedless(i, e.value)) {
				outcomes[i] = e.applyOne(i, c)
			}
		}
		refused := countRefused(outcomes)
		e.flush()
		if countRefused(outcomes) == refused {
			e.listFiles()
			return e
		}
	}
}

func countRefused(outcomes []Outcome) (count int) {
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			count++
		}
	}
	return count
}

// Err returns the first refusal, or a failure to read or write the files. Without one, every change was made.
func (e *Edited) Err() error {
	for _, outcome := range e.Outcomes {
		if outcome.Err != nil {
			return outcome.Err
		}
	}
	return e.err
}

func (e *Edited) applyOne(index int, c Change) Outcome {
	c.Kind, c.Value = strings.ToLower(c.Kind), unplaced(c.Value)
	if c.Path != "" {
		return e.applyFile(c)
	}
	if err := e.ensurePlan(); err != nil {
		return Outcome{Recorded: c, Err: err}
	}
	e.plan.change = index
	switch {
	case c.Kind == "" || c.Key == "":
		return Outcome{Recorded: c, Err: invalidf(c, "a change needs a kind and a key")}
	case c.Pointer != "" && c.Pointer[0] != '/':
		return Outcome{Recorded: c, Err: invalidf(c, `the pointer must start with a slash, as in "/cost"`)}
	case c.Locale != "":
		return e.plan.translate(c)
	}
	return e.plan.setValue(c)
}

// unplaced returns a copy of a value that counts as read from no file.
func unplaced(v *jsondoc.Value) *jsondoc.Value {
	if v = v.Clone(); v != nil {
		v.Walk(func(_ string, part *jsondoc.Value) { part.Source = -1 })
	}
	return v
}

// ensurePlan compiles the files so far, if a change has replaced a data file.
func (e *Edited) ensurePlan() error {
	if e.plan != nil {
		return nil
	}
	fsys, err := compiler.NewFileList(e.All())
	if err != nil {
		return err
	}
	sources, err := OpenCompiled(fsys, e.base.options, e.compile(compiler.Recompile))
	if err == nil {
		e.plan = newPlan(sources, e)
	}
	return err
}

func (e *Edited) applyFile(c Change) Outcome {
	c.Path = compiler.CleanPath(c.Path)
	file := compiler.File{SourceFile: model.SourceFile{Path: c.Path, SHA256: c.Value.Str(), Bytes: c.Bytes}, Open: c.Open}
	if _, err := compiler.NewFileList([]compiler.File{file}); err != nil {
		return Outcome{Recorded: c, Err: model.Refusef(CodeInvalid, "%v", err)}
	}
	if err := e.checkPlace(c); err != nil {
		return Outcome{Recorded: c, Err: err}
	}
	isInput := func(in compiler.Input) bool { return !in.IsAsset && in.Path == c.Path }
	if formats.Of(c.Path) != "" || slices.ContainsFunc(e.base.Result.Assembly.Inputs, isInput) {
		e.flush()
		e.plan = nil
	}
	outcome := Outcome{Current: e.hashOf(c.Path), Recorded: c}
	if outcome.Err = checkExpected(c, outcome.Current); outcome.Err != nil {
		return outcome
	}
	outcome.Recorded.Expected, outcome.Recorded.HasExpected = outcome.Current, true
	if c.Value == nil {
		e.put(c.Path, nil)
	} else if !jsondoc.Equal(c.Value, outcome.Current) {
		e.all[c.Path] = file
		delete(e.written, c.Path)
	}
	return outcome
}

// checkPlace refuses a file outside the sources' folders. It also refuses a new hidden file, since a pull
// would write that among the files of the author's own tools, as in ".github" or ".vscode".
func (e *Edited) checkPlace(c Change) error {
	roots := e.base.Result.Sources.Roots
	_, exists := e.base.files[c.Path]
	refusal := invalidf(c, "the file is outside the folders of the sources, %q", roots)
	for _, root := range roots {
		relative, isInside := strings.CutPrefix(c.Path, compiler.CleanPath(root)+"/")
		if !isInside && root != "." {
			continue
		}
		if exists || !strings.Contains("/"+relative, "/.") {
			return nil
		}
		refusal = invalidf(c, "a new file cannot be hidden or in a hidden folder; use names that do not start with a dot")
	}
	return refusal
}

// hashOf returns the SHA-256 of a file as a string, or nil if there is no such file.
func (e *Edited) hashOf(name string) *jsondoc.Value {
	file, exists := e.all[name]
	if !exists {
		return nil
	}
	if file.SHA256 == "" {
		file.SHA256 = jsondoc.HashBytes(e.read(name))
	}
	return jsondoc.NewString(file.SHA256)
}

// read returns a file as it is by now. A failure is kept for Err.
func (e *Edited) read(name string) []byte {
	file, exists := e.all[name]
	if !exists {
		return nil
	}
	opened, err := file.Open()
	if err != nil {
		e.err = cmp.Or(e.err, err)
		return nil
	}
	defer opened.Close()
	data, err := io.ReadAll(opened)
	e.err = cmp.Or(e.err, err)
	return data
}

// put gives a file new bytes, or deletes it for nil.
func (e *Edited) put(name string, data []byte) {
	e.written[name] = data
	if data == nil {
		delete(e.all, name)
	} else {
		e.all[name] = compiler.FileOf(name, data)
	}
}

func (e *Edited) flush() {
	if e.plan != nil {
		e.plan.write()
	}
}

func (e *Edited) listFiles() {
	e.Files = nil
	for _, name := range slices.Sorted(maps.Keys(e.written)) {
		file := File{Path: name, Data: e.written[name]}
		if _, existed := e.base.files[name]; existed {
			original, err := fs.ReadFile(e.base.fsys, name)
			file.Original, e.err = original, cmp.Or(e.err, err)
		}
		if !bytes.Equal(file.Original, file.Data) || (file.Original == nil) != (file.Data == nil) {
			e.Files = append(e.Files, file)
		}
	}
}

// All returns every file of the edited sources, in the order of their paths.
func (e *Edited) All() []compiler.File {
	return slices.SortedFunc(maps.Values(e.all), func(a, b compiler.File) int { return strings.Compare(a.Path, b.Path) })
}

// Compile compiles the edited sources. It does again only the work that the changes make necessary.
func (e *Edited) Compile() compiler.Result {
	e.base.mutex.Lock()
	defer e.base.mutex.Unlock()
	return e.compile(compiler.RecompileEdit)
}

func (e *Edited) compile(recompile func(compiler.Result, fs.FS, compiler.Options) compiler.Result) compiler.Result {
	fsys, err := compiler.NewFileList(e.All())
	if err != nil {
		return compiler.Result{Diagnostics: []model.Diagnostic{{Severity: model.SeverityError, Code: "PATH_INVALID", Message: err.Error()}}}
	}
	result := recompile(e.base.latest, fsys, e.base.options)
	if result.Snapshot != nil {
		e.base.latest = result
	}
	return result
}

// Definition returns a definition as the changes leave it, or nil, even if the files no longer compile. The value is shared.
func (e *Edited) Definition(kind, key string) *jsondoc.Value {
	return e.Value(Change{Kind: kind, Key: key})
}

// Value returns the value, the translation or the file's hash that a further change would find, or nil.
func (e *Edited) Value(c Change) *jsondoc.Value {
	e.base.mutex.Lock()
	defer e.base.mutex.Unlock()
	return e.value(c)
}

func (e *Edited) value(c Change) *jsondoc.Value {
	if c.Path != "" {
		return e.hashOf(compiler.CleanPath(c.Path))
	}
	if e.ensurePlan() != nil {
		return nil
	}
	return e.plan.valueOf(c)
}
