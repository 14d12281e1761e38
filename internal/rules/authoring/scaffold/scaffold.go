// Package scaffold plans the files that turn a folder into a package: a small game if
// it holds no data, and otherwise a manifest for the data that is there. It compiles
// each plan before it returns it, and leaves out the files that do not compile.
package scaffold

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

const (
	settingPath = "settings/default.json"

	// CodeSkipped is the code of the warning for a file that is left out.
	CodeSkipped = "FILE_SKIPPED"
)

//go:embed starter
var starter embed.FS

// Options says what to plan.
type Options struct {
	// Name is the folder's, and gives the package its key.
	Name string
	// Server is the address at which editors find the JSON Schemas.
	Server string
	// Infer also guesses kind names, composite keys, references, translations and assets.
	Infer bool
	// Update adds to the folder's manifest the files that it neither names nor excludes.
	Update bool
	Limits compiler.Limits
}

// File is a file to write.
type File struct {
	Path string
	Data []byte
	// Exists is set for a file that Options.Update changes.
	Exists bool
}

// Guess is something that Options.Infer concluded from the data.
type Guess struct {
	Subject    string `json:"subject"`
	Conclusion string `json:"conclusion"`
	Evidence   string `json:"evidence"`
}

// Result is a plan. It has no files if a diagnostic is an error.
type Result struct {
	// Files ends with the manifest, so that until it is written the command can be run again.
	Files []File
	// Added has the sourcePath of each new envelope for the folder's own files.
	Added       []string
	Guesses     []Guess
	Diagnostics []model.Diagnostic
}

// planner holds a plan while it is made.
type planner struct {
	Options
	Result
	// stopped returns why the plan is no longer wanted, or nil.
	stopped    func() error
	folder     fs.FS
	packageKey string
	// existing is nil unless a manifest is updated.
	existing *existingPackage
	// files has all that the folder holds, and data the files for which no envelope exists yet.
	files []compiler.File
	data  []*dataFile
	// heldBytes is about how much the data files hold once they are unpacked.
	heldBytes int64
	// copies holds the data files that translate others, by the folder of their language.
	copies map[string][]translatedCopy

	sources []*source
	// excluded names the files and folders that are left out.
	excluded     []string
	declarations *jsondoc.Value
	sourceLocale model.Locale
	// compiled is the latest compilation of the plan.
	compiled compiler.Result
}

// Plan returns the files to write in a folder.
func Plan(ctx context.Context, folder fs.FS, options Options) Result {
	options.Limits = options.Limits.WithDefaults()
	p := &planner{
		Options: options, stopped: ctx.Err, folder: folder, packageKey: identifier(options.Name, "my-game"),
		declarations: jsondoc.NewObject(), sourceLocale: model.DefaultLocale,
	}
	hasData := p.survey()
	switch {
	case p.failed():
	case hasData || p.Update:
		p.planData()
	default:
		p.addStarter()
	}
	if !p.failed() && len(p.sources)+len(p.excluded) > 0 {
		p.Files = p.plannedFiles()
	}
	if err := ctx.Err(); err != nil {
		p.report(model.SeverityError, "SOURCE_UNREADABLE", "", "%v", err)
	}
	if p.failed() {
		return Result{Diagnostics: p.Diagnostics}
	}
	return p.Result
}

func (p *planner) planData() {
	languageTables := p.addSources(p.setCopiesAside())
	if !p.compile() {
		return
	}
	for _, table := range languageTables {
		p.addLanguageTable(table)
	}
	if !p.compile() {
		return
	}
	if len(p.sources) == 0 && !p.Update {
		p.report(model.SeverityError, "NO_DEFINITIONS", "",
			"none of the data files here holds definitions; mend one, or start in an empty folder")
		return
	}
	if p.Infer {
		p.addAssets()
	}
	if !p.compile() {
		return
	}
	if p.Infer && len(p.sources) > 0 {
		p.inferReferences()
		p.importCopies()
	}
	p.declareLookAlikeKinds()
	if !p.compile() {
		return
	}
	for _, s := range p.sources {
		if s.generated == nil {
			p.Added = append(p.Added, s.path)
		}
		p.Guesses = append(p.Guesses, s.guesses...)
	}
	for _, d := range p.compiled.Diagnostics {
		// An updated package may not compile by itself, so the caller cannot be asked to find these.
		if p.Update && d.File != compiler.ManifestName && p.sourceAt(d) != nil {
			p.Diagnostics = append(p.Diagnostics, d)
		}
	}
}

func (p *planner) addStarter() {
	// Embedded files cannot fail to be read.
	entries, _ := starter.ReadDir("starter/content")
	for _, entry := range entries {
		name, kind := path.Join("content", entry.Name()), strings.TrimSuffix(entry.Name(), ".json")
		data, _ := starter.ReadFile(path.Join("starter", name))
		if slices.Contains(editorschema.Files(), path.Base(editorschema.URL("", kind))) {
			data = append(fmt.Appendf(nil, "{\n  \"$schema\": %s,", quote(editorschema.URL(p.Server, kind))), data[1:]...)
		}
		p.sources = append(p.sources, &source{kind: kind, path: name, artifact: "base.json", generated: data})
	}
}

func (p *planner) failed() bool { return p.stopped() != nil || model.HasErrors(p.Diagnostics) }

func (p *planner) report(severity model.Severity, code, file, format string, args ...any) {
	p.Diagnostics = append(p.Diagnostics, model.Diagnostic{Severity: severity, Code: code, File: file, Message: fmt.Sprintf(format, args...)})
}

// leaveOut reports why a file is not in the package, and excludes it so that the compiler does not warn of it again.
func (p *planner) leaveOut(name, format string, args ...any) {
	p.leaveOutFor(name, model.Diagnostic{Message: fmt.Sprintf(format, args...)})
}

// leaveOutFor is leaveOut for the faults that a reader or the compiler found. It shows the first few.
func (p *planner) leaveOutFor(name string, faults ...model.Diagnostic) {
	const most = 5
	for i, fault := range faults[:min(len(faults), most)] {
		fault.Severity, fault.Code = model.SeverityWarning, CodeSkipped
		fault.File, fault.Message = cmp.Or(fault.File, name), "left out: "+fault.Message
		if i == most-1 && len(faults) > most {
			fault.Message += fmt.Sprintf(" (and %d more faults)", len(faults)-most)
		}
		p.Diagnostics = append(p.Diagnostics, fault)
	}
	p.excluded = append(p.excluded, name)
}

func errorsOf(diagnostics []model.Diagnostic) []model.Diagnostic {
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d model.Diagnostic) bool { return d.Severity != model.SeverityError })
}
