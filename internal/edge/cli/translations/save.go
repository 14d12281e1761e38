package translations

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/content"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	compiled "github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// save writes nothing unless the files, as they would then be, are valid.
func (i *translationImport) save(texts *localTexts) error {
	if i.changes.File.Empty() && (!i.prune || texts.set.File(i.result.Locale) == nil) {
		return nil
	}
	revise := func(document *jsondoc.Value) *jsondoc.Value {
		document = i.changes.ApplyTo(document)
		if i.prune {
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
	for _, file := range edits {
		if slices.Equal(file.Original, file.Data) {
			continue
		}
		if err := writeEdit(file); err != nil {
			return err
		}
		i.result.Files = append(i.result.Files, file.Path)
	}
	return nil
}

// reviser returns a translation file's document as the import leaves it, or a new one for nil.
type reviser func(*jsondoc.Value) *jsondoc.Value

func (i *translationImport) planForRuleset(texts *localTexts, revise reviser) ([]edit.File, error) {
	l := i.result.Locale
	target := rulepack.File{Path: filepath.Join(filepath.Dir(texts.rulesetPath), rulepack.LocalePath(string(l)))}
	var document *jsondoc.Value
	if held := texts.set.File(l); held != nil {
		document = held.JSON() // It may be inside a package file, which a file beside replaces whole.
	}
	for _, file := range texts.translations {
		if root, _ := jsondoc.ParseFile(file.Data); translation.ReadDefinition(root).Locale == l {
			target, document = file, root
		}
	}
	planned, err := edit.JSON(target.Path, target.Data, revise(document))
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	if file, diagnostics := translation.Parse(planned.Path, planned.Data, translation.Expect{}); file == nil {
		return nil, model.Refusef(translation.CodeInvalid, "nothing was written, because %s would not be valid: %.400s",
			planned.Path, model.FirstError(diagnostics).Message)
	}
	return []edit.File{planned}, nil
}

func (i *translationImport) planForPackages(texts *localTexts, revise reviser) ([]edit.File, error) {
	b := texts.build
	packages := b.Snapshot.Packages()
	owner := packages[len(packages)-1].PackageRef
	if i.packageKey != "" {
		at := slices.IndexFunc(packages, func(p compiled.Package) bool { return p.Key == i.packageKey })
		if at < 0 {
			return nil, cli.Usagef("--package: the setting has no package %q, only %s",
				i.packageKey, cli.Join(packages, func(p compiled.Package) string { return p.Key }))
		}
		owner = packages[at].PackageRef
	}
	files := edit.Packages{Files: b.Files, Options: compiler.Options{Roots: b.Roots, Setting: b.Setting, Limits: *i.packages.Limits}}
	edits, err := i.reviseOrAdd(files, b.Snapshot, owner, revise)
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	if err := i.checkEdits(b, files, edits); err != nil {
		return nil, err
	}
	for n, file := range edits {
		edits[n].Path = b.Located([]model.Diagnostic{{File: file.Path}})[0].File
	}
	return edits, nil
}

// reviseOrAdd changes the last file that defines the language, or else gives owner a new file.
func (i *translationImport) reviseOrAdd(
	files edit.Packages, snapshot *compiled.Snapshot, owner model.PackageRef, revise reviser,
) ([]edit.File, error) {
	l := i.result.Locale
	for _, definition := range slices.Backward(snapshot.InPackageOrder(translation.Kind)) {
		origin := snapshot.OriginOf("", definition.Body.At("/_meta/locale"))
		editable := origin.Operation == compiled.OperationDefinition && (i.packageKey == "" || origin.Package == owner) &&
			!strings.HasPrefix(definition.Key, compiler.GeneratedPrefix)
		if editable && translation.ReadDefinition(definition.Body).Locale == l {
			file, err := files.Revise(origin.Package, definition, revise)
			return []edit.File{file}, err
		}
	}
	return files.Add(owner, translation.Kind, fmt.Sprintf("%s.%s", owner.Key, l), fmt.Sprintf("%s/%s.json", translation.Kind, l), revise(nil))
}

// checkEdits fails if the edited packages would not compile, and warns of translations that they would not show.
func (i *translationImport) checkEdits(b *content.Build, files edit.Packages, edits []edit.File) error {
	result, err := files.Compile(edits)
	if err != nil {
		return err
	}
	if result.Snapshot == nil {
		return model.Refusef(translation.CodeInvalid,
			"nothing was written, because the packages would no longer compile; name another with --package:\n%s",
			model.FirstError(b.Located(result.Diagnostics)))
	}
	if shadowed := i.changes.NotIn(translation.Of(result.Snapshot)); shadowed > 0 {
		i.note(model.Diagnostic{Severity: model.SeverityWarning, Code: coverage.CodeShadowed, Message: fmt.Sprintf(
			"%s will not be shown, because a later package or a patch has its own; name that package with --package",
			cli.Count(shadowed, "translation"))})
	}
	return nil
}

// writeEdit replaces a file in one step. A new file never overwrites one that is there.
func writeEdit(e edit.File) error {
	if e.Original == nil {
		err := cli.CreateFile(e.Path, e.Data)
		if errors.Is(err, os.ErrExist) {
			return fmt.Errorf("nothing was written, because %s is in the way: it is not in use as this language's file; list it, or move it", e.Path)
		}
		return err
	}
	info, err := os.Stat(e.Path)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(e.Path), ".lorekeep-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(e.Data)
	if err := errors.Join(err, draft.Chmod(info.Mode().Perm()), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), e.Path)
}
