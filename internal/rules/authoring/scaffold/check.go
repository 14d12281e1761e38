package scaffold

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// compile compiles the plan, and takes out or renames what has errors until it has none. It reports whether that worked.
// Afterwards p.compiled.Snapshot is nil only if the plan defines nothing.
func (p *planner) compile() bool {
	for !p.failed() {
		fsys, err := compiler.NewFileList(p.filesToCompile())
		if err != nil {
			p.report(model.SeverityError, "PATH_INVALID", "", "%v", err)
			return false
		}
		p.compiled = compiler.Recompile(p.compiled, fsys, compiler.Options{Limits: p.Limits})
		faults := slices.DeleteFunc(errorsOf(p.compiled.Diagnostics), func(d model.Diagnostic) bool { return d.Code == "SETTING_EMPTY" })
		if len(faults) == 0 {
			return true
		}
		if !p.mend(faults) {
			p.Diagnostics = append(p.Diagnostics, faults...)
		}
	}
	return false
}

// filesToCompile returns the folder as the plan would leave it, with a setting of this package alone.
func (p *planner) filesToCompile() []compiler.File {
	byPath := map[string]compiler.File{}
	for _, file := range p.files {
		if !strings.HasPrefix(strings.ToLower(file.Path), "settings/") {
			byPath[file.Path] = file
		}
	}
	for _, file := range p.data {
		byPath[file.path] = file.hashed
	}
	planned, envelopes := p.contentFiles()
	manifest := File{Path: compiler.ManifestName}
	if p.existing == nil {
		manifest.Data = p.manifest(envelopes)
	} else {
		manifest.Data = p.existing.with(envelopes, p.excluded, true).Indented()
	}
	for _, file := range append(planned, manifest, File{Path: settingPath, Data: p.setting()}) {
		byPath[file.Path] = compiler.FileOf(file.Path, file.Data)
	}
	return slices.Collect(maps.Values(byPath))
}

// mend changes the sources that have errors, and reports whether there were any.
func (p *planner) mend(faults []model.Diagnostic) bool {
	bySource := map[*source][]model.Diagnostic{}
	for _, fault := range faults {
		if s := p.sourceAt(fault); s != nil {
			bySource[s] = append(bySource[s], fault)
		}
	}
	// A new name may also end the faults of other kinds, so nothing is left out while one can be tried.
	for _, s := range p.sources {
		if faults := bySource[s]; faults != nil && s.operation == "" && s.generated == nil && interpreted.BuiltIn()[s.kind] != nil {
			p.renameBuiltIn(s, faults[0])
			return true
		}
	}
	p.sources = slices.DeleteFunc(p.sources, func(s *source) bool { return bySource[s] != nil && !p.leaveOutFaulty(s, bySource[s]) })
	return len(bySource) > 0
}

// sourceAt returns the source in whose envelope or files a fault is, or nil.
func (p *planner) sourceAt(fault model.Diagnostic) *source {
	if steps := jsondoc.Segments(fault.Pointer); fault.File == compiler.ManifestName && len(steps) > 1 {
		i, err := strconv.Atoi(steps[1])
		if p.existing != nil && !p.existing.needsOthers {
			i -= len(p.existing.envelopes())
		}
		if err == nil && 0 <= i && i < len(p.sources) {
			return p.sources[i]
		}
	}
	for _, s := range p.sources {
		isInSheet := s.sheet == "" || strings.Contains(fault.Message, fmt.Sprintf("sheet %q", s.sheet))
		if s.path == fault.File && isInSheet || slices.Contains(s.files, fault.File) {
			return s
		}
	}
	return nil
}

func (p *planner) renameBuiltIn(s *source, fault model.Diagnostic) {
	renamed := "game-" + s.kind
	fault.Severity, fault.Code = model.SeverityWarning, "KIND_RENAMED"
	fault.Message = fmt.Sprintf("the kind is called %q, since %q is a built-in kind whose rules this data breaks: %s",
		renamed, s.kind, fault.Message)
	p.Diagnostics, s.kind = append(p.Diagnostics, fault), renamed
}

// leaveOutFaulty leaves out the files of a source that have faults, and reports whether it has others.
func (p *planner) leaveOutFaulty(s *source, faults []model.Diagnostic) bool {
	byFile := map[string][]model.Diagnostic{}
	for _, fault := range faults {
		if fault.File == compiler.ManifestName || s.generated != nil {
			// The position is in a file that will not be written like this.
			fault = model.Diagnostic{File: s.path, Message: fault.Message}
		}
		byFile[fault.File] = append(byFile[fault.File], fault)
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		p.leaveOutFor(name, byFile[name]...)
	}
	s.files = slices.DeleteFunc(s.files, func(name string) bool { return byFile[name] != nil })
	return len(s.files) > 0 && byFile[s.path] == nil
}

// canDeclare reports whether the plan adds a kind, and none of the folder's own files declares it.
func (p *planner) canDeclare(kind string) bool {
	isNew := slices.ContainsFunc(p.sources, func(s *source) bool { return s.kind == kind && s.operation == "" })
	if !isNew || kind == content.KindOfKinds || kind == translation.Kind {
		return false
	}
	// The compiler declares a kind's translated columns itself, but only if no file declares the kind.
	written := p.compiled.Snapshot.Kind(kind).Declaration
	return written == nil || p.declarations.Get(kind) != nil || strings.Contains(written.Artifact, "/"+compiler.GeneratedPrefix)
}

// declaration returns what the plan declares about a kind, which is at first nothing.
func (p *planner) declaration(kind string) *jsondoc.Value {
	if p.declarations.Get(kind) == nil {
		p.declarations.Set(kind, jsondoc.NewObject())
	}
	return p.declarations.Get(kind)
}

// declareLookAlikeKinds declares the kinds that the compiler would take for mistyped ones, such as "moves" for "modes".
func (p *planner) declareLookAlikeKinds() {
	for !p.keepsFirstRules() && p.compile() {
		before := len(p.declarations.Members)
		for _, d := range p.compiled.Diagnostics {
			if s := p.sourceAt(d); s != nil && d.Code == "KIND_UNKNOWN" && p.canDeclare(s.kind) {
				p.declaration(s.kind)
			}
		}
		// A new declaration may make yet another kind look mistyped.
		if len(p.declarations.Members) == before {
			return
		}
	}
}
