package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// existingPackage is the package that Options.Update adds to. A nil one covers no file.
type existingPackage struct {
	manifest editedFile
	// kinds is the zero value unless the package keeps its declarations in kindsPath, as a map.
	kinds editedFile
	// needsOthers is set if the package depends on others. Then the new envelopes are compiled without the old ones.
	needsOthers bool
}

// editedFile is a JSON file as it is now.
type editedFile struct {
	bytes []byte
	root  *jsondoc.Value
}

func (p *planner) readEdited(name string) editedFile {
	data, err := fs.ReadFile(p.folder, name)
	if err != nil {
		p.report(model.SeverityError, "SOURCE_UNREADABLE", name, "%v", err)
		return editedFile{}
	}
	file, faults := jsondoc.Read(name, data, jsondoc.Options{Relaxed: true})
	p.Diagnostics = append(p.Diagnostics, faults...)
	return editedFile{data, file.Root}
}

// openExisting reads the manifest, and reports whether it can be added to.
func (p *planner) openExisting() bool {
	e := &existingPackage{manifest: p.readEdited(compiler.ManifestName)}
	p.existing, p.packageKey = e, e.manifest.root.GetFold("packageId").Str()
	if p.packageKey == "" && !p.failed() {
		p.report(model.SeverityError, "PACKAGE_MANIFEST_INVALID", compiler.ManifestName,
			`it has no "packageId", so it is not a package's manifest`)
	}
	e.needsOthers = len(e.manifest.root.GetFold("dependencies").Elements()) > 0
	for _, envelope := range e.envelopes() {
		isMap := envelope.GetFold("idKey") == nil && envelope.GetFold("definitionId") == nil
		if isMap && sourcePathOf(envelope) == kindsPath && envelope.GetFold("kind").Str() == content.KindOfKinds && !e.needsOthers {
			e.kinds = p.readEdited(kindsPath)
		}
	}
	return !p.failed()
}

func (e *existingPackage) envelopes() []*jsondoc.Value {
	if e == nil {
		return nil
	}
	return e.manifest.root.GetFold("content").Elements()
}

func sourcePathOf(envelope *jsondoc.Value) string {
	return compiler.CleanPath(envelope.GetFold("sourcePath").Str())
}

// covers reports whether the manifest names or excludes a file. A workbook that is named may still have new sheets.
func (e *existingPackage) covers(name string) bool {
	if formats.Of(name) == formats.XLSX && e.sheetsOf(name) != nil {
		return false
	}
	return slices.ContainsFunc(e.envelopes(), func(envelope *jsondoc.Value) bool {
		globs := []string{}
		for _, glob := range envelope.GetFold("exclude").Elements() {
			globs = append(globs, glob.Str())
		}
		return compiler.PathMatches(sourcePathOf(envelope), name) || compiler.Excludes(globs, name)
	}) || e != nil && strings.HasPrefix(path.Base(name), "_")
}

// sheetsOf returns the sheets of a workbook that the manifest names. "" stands for the first.
func (e *existingPackage) sheetsOf(name string) (sheets []string) {
	for _, envelope := range e.envelopes() {
		if sourcePathOf(envelope) == name {
			sheets = append(sheets, envelope.GetFold("sheet").Str())
		}
	}
	return sheets
}

// with returns the manifest with more envelopes and excluded files. If it is to be compiled, it needs no other package.
func (e *existingPackage) with(envelopes []*jsondoc.Value, excluded []string, toCompile bool) *jsondoc.Value {
	manifest := e.manifest.root.Clone()
	list := cmp.Or(manifest.GetFold("content"), jsondoc.NewArray())
	if manifest.GetFold("content") == nil {
		manifest.Set("content", list)
	}
	if toCompile && e.needsOthers {
		manifest.GetFold("dependencies").Items, list.Items = nil, nil
	}
	list.Items = append(list.Items, envelopes...)
	addExcluded(list.Items, excluded)
	return manifest
}
