package translations

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/content"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	compiled "github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// fileEdit is a file to be written. Its original is nil if it is new.
type fileEdit struct {
	path           string
	original, data []byte
}

// newEdit gives an author's file a new value, keeping its comments and layout.
func newEdit(path string, original []byte, value *jsondoc.Value) fileEdit {
	return fileEdit{path, original, jsonedit.Update(original, value)}
}

// rootOf returns the value of a file that is known to be sound.
func rootOf(data []byte) *jsondoc.Value {
	file, _ := jsondoc.Read("", data, jsondoc.Options{Relaxed: true, MaxDepth: compiled.MaxDepth})
	return file.Root
}

// save writes nothing unless the files, as they would then be, are sound.
func (i *translationImport) save(texts *localTexts) error {
	if i.changes.File.Empty() && (!i.prune || texts.set.File(i.result.Locale) == nil) {
		return nil
	}
	revise := func(document *jsondoc.Value) *jsondoc.Value {
		if document = i.changes.ApplyTo(document); i.prune {
			document, i.result.PrunedCount = texts.report(i.result.Locale).Prune(document)
		}
		return document
	}
	plan := i.planForRuleset
	if texts.build != nil {
		plan = i.planForPackages
	}
	edits, err := plan(texts, revise)
	if err != nil {
		return err
	}
	i.adviseOnRegion(texts)
	for _, edit := range edits {
		if slices.Equal(edit.original, edit.data) {
			continue
		}
		if err := edit.write(); err != nil {
			return err
		}
		i.result.Files = append(i.result.Files, edit.path)
	}
	return nil
}

// reviser returns a translation file's document as the import leaves it, or a new one for nil.
type reviser func(*jsondoc.Value) *jsondoc.Value

func (i *translationImport) planForRuleset(texts *localTexts, revise reviser) ([]fileEdit, error) {
	l := i.result.Locale
	target := rulepack.File{Path: filepath.Join(filepath.Dir(texts.rulesetPath), rulepack.LocalePath(string(l)))}
	var document *jsondoc.Value
	if held := texts.set.File(l); held != nil {
		document = held.JSON() // It may be inside a package file, which a file beside replaces whole.
	}
	for _, file := range texts.translations {
		if root := rootOf(file.Data); translation.ReadDefinition(root).Locale == l {
			target, document = file, root
		}
	}
	edit := newEdit(target.Path, target.Data, revise(document))
	if file, diagnostics := translation.Parse(edit.path, edit.data, translation.Expect{}); file == nil {
		return nil, model.Refusef(translation.CodeInvalid, "nothing was written, because %s would not be valid: %.400s", edit.path, model.FirstError(diagnostics).Message)
	}
	return []fileEdit{edit}, nil
}

func (i *translationImport) planForPackages(texts *localTexts, revise reviser) ([]fileEdit, error) {
	b := texts.build
	packages := b.Snapshot.Packages()
	owner := packages[len(packages)-1].PackageRef
	if i.packageKey != "" {
		at := slices.IndexFunc(packages, func(p compiled.Package) bool { return p.Key == i.packageKey })
		if at < 0 {
			return nil, cli.Usagef("--package: the setting has no package %q, only %s", i.packageKey, cli.Join(packages, func(p compiled.Package) string { return p.Key }))
		}
		owner = packages[at].PackageRef
	}
	var edits []fileEdit
	for _, definition := range slices.Backward(b.Snapshot.InPackageOrder(translation.Kind)) {
		origin := b.Snapshot.OriginOf("", definition.Body.At("/_meta/locale"))
		inReach := origin.Operation == compiled.OperationDefinition && (i.packageKey == "" || origin.Package == owner)
		if inReach && translation.ReadDefinition(definition.Body).Locale == i.result.Locale {
			edits = []fileEdit{editDefinition(b, origin, definition.Key, revise)}
			break
		}
	}
	if edits == nil {
		edits = addTranslation(b, owner, i.result.Locale, revise(nil))
	}
	if err := i.tryOut(b, edits); err != nil {
		return nil, err
	}
	for n, edit := range edits {
		edits[n].path = b.Located([]model.Diagnostic{{File: edit.path}})[0].File
	}
	return edits, nil
}

// folderOf returns a package's folder among the build's files.
func folderOf(b *content.Build, ref model.PackageRef) string {
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		if path.Base(name) != compiler.ManifestName {
			continue
		}
		manifest := rootOf(b.Files[name])
		if manifest.GetFold("packageId").Str() == ref.Key && strings.TrimSpace(manifest.GetFold("version").Str()) == strings.TrimSpace(ref.Version) {
			return path.Dir(name)
		}
	}
	return "."
}

// editDefinition revises a translation in the file that defines it, alone or in a map of several.
func editDefinition(b *content.Build, origin compiled.Origin, key string, revise reviser) fileEdit {
	name := path.Join(folderOf(b, origin.Package), origin.SourcePath)
	root := rootOf(b.Files[name])
	if root.At("/_meta/locale").Is(jsondoc.String) {
		return newEdit(name, b.Files[name], revise(root))
	}
	root.Set(key, revise(root.Get(key)))
	return newEdit(name, b.Files[name], root)
}

// addTranslation gives a package a new file, and lists it in its package.json.
func addTranslation(b *content.Build, owner model.PackageRef, l model.Locale, document *jsondoc.Value) []fileEdit {
	folder, sourcePath, key := folderOf(b, owner), fmt.Sprintf("%s/%s.json", translation.Kind, l), fmt.Sprintf("%s.%s", owner.Key, l)
	envelope := jsondoc.NewObject()
	envelope.Set("kind", jsondoc.NewString(translation.Kind))
	envelope.Set("sourcePath", jsondoc.NewString(sourcePath))
	envelope.Set("artifactPath", jsondoc.NewString(translation.Kind+"/"+key+".json"))
	envelope.Set("definitionId", jsondoc.NewString(key))

	manifestName := path.Join(folder, compiler.ManifestName)
	manifest := rootOf(b.Files[manifestName])
	if list := manifest.GetFold("content"); list != nil {
		*list = *jsondoc.NewArray(append(list.Items, envelope)...)
	} else {
		manifest.Set("content", jsondoc.NewArray(envelope))
	}
	// The file comes first, so that an interruption leaves the package sound.
	return []fileEdit{newEdit(path.Join(folder, sourcePath), nil, document), newEdit(manifestName, b.Files[manifestName], manifest)}
}

// tryOut compiles the packages as the edits would leave them.
func (i *translationImport) tryOut(b *content.Build, edits []fileEdit) error {
	files := maps.Clone(b.Files)
	for _, edit := range edits {
		files[edit.path] = edit.data
	}
	edited, err := compiler.NewFiles(files)
	if err != nil {
		return err
	}
	result := compiler.Compile(edited, compiler.Options{Roots: b.Roots, Setting: b.Setting, Limits: *i.packages.Limits})
	if result.Snapshot == nil {
		return model.Refusef(translation.CodeInvalid, "nothing was written, because the packages would no longer compile; name another with --package:\n%s",
			model.FirstError(b.Located(result.Diagnostics)))
	}
	if shadowed := i.changes.NotIn(translation.Of(result.Snapshot)); shadowed > 0 {
		i.note(model.Diagnostic{Severity: model.SeverityWarning, Code: coverage.CodeShadowed, Message: fmt.Sprintf(
			"%s will not be shown, because a later package or a patch has its own; name that package with --package", cli.Count(shadowed, "translation"))})
	}
	return nil
}

// write replaces a file in one step, and never one that it did not read.
func (e fileEdit) write() error {
	if e.original == nil {
		err := cli.CreateFile(e.path, e.data)
		if errors.Is(err, os.ErrExist) {
			return fmt.Errorf("nothing was written, because %s is in the way: it is not in use as this language's file; list it, or move it", e.path)
		}
		return err
	}
	info, err := os.Stat(e.path)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(e.path), ".lorekeep-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(e.data)
	if err = errors.Join(err, draft.Chmod(info.Mode().Perm()), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), e.path)
}
