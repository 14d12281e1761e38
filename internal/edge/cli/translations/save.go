package translations

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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
	plan := i.planForRuleset
	if texts.build != nil {
		plan = i.planForPackages
	}
	edits, err := plan(texts)
	if err != nil {
		return err
	}
	i.adviseOnRegion(texts)
	// A new file is saved before the package.json that lists it.
	for _, isNew := range []bool{true, false} {
		for _, file := range edits {
			if (file.Original == nil) != isNew || slices.Equal(file.Original, file.Data) {
				continue
			}
			if err := saveFile(file); err != nil {
				return err
			}
			i.result.Files = append(i.result.Files, file.Path)
		}
	}
	return nil
}

func (i *translationImport) reviser(texts *localTexts, changes *coverage.Changes) reviser {
	return func(document *jsondoc.Value) *jsondoc.Value {
		document = changes.ApplyTo(document)
		if i.prune {
			document, i.result.PrunedCount = texts.report(i.result.Locale).Prune(document)
		}
		return document
	}
}

// reviser returns a translation file's document as the import leaves it, or a new one for nil.
type reviser func(*jsondoc.Value) *jsondoc.Value

func (i *translationImport) planForRuleset(texts *localTexts) ([]edit.File, error) {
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
	planned, err := edit.JSON(target.Path, target.Data, i.reviser(texts, i.changes)(document))
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	if file, diagnostics := translation.Parse(planned.Path, planned.Data, translation.Expect{}); file == nil {
		return nil, model.Refusef(translation.CodeInvalid, "nothing was written, because %s would not be valid: %.400s",
			planned.Path, model.FirstError(diagnostics).Message)
	}
	return []edit.File{planned}, nil
}

func (i *translationImport) planForPackages(texts *localTexts) ([]edit.File, error) {
	b := texts.build
	packages := b.Snapshot.Packages()
	owner := len(packages) - 1
	if i.packageKey != "" {
		owner = slices.IndexFunc(packages, func(p compiled.Package) bool { return p.Key == i.packageKey })
	}
	if owner < 0 {
		return nil, cli.Usagef("--package: the setting has no package %q, only %s",
			i.packageKey, cli.Join(packages, func(p compiled.Package) string { return p.Key }))
	}
	sources, err := b.Edit()
	if err != nil {
		return nil, err
	}
	cells, rest := i.splitOffCells(sources)
	edited := sources.Apply(cells)
	if err := cmp.Or(edited.Err(), i.reviseOrAdd(edited, texts, owner, rest)); err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	if err := i.checkEdits(b, edited.Compile()); err != nil {
		return nil, err
	}
	for n, file := range edited.Files {
		edited.Files[n].Path = b.PathOf(file.Path)
	}
	return edited.Files, nil
}

// splitOffCells separates the translations that tables hold, which are corrected there, from those for a translation file.
func (i *translationImport) splitOffCells(sources *edit.Sources) (cells []edit.Change, rest *coverage.Changes) {
	rest = new(*i.changes)
	rest.File = new(*rest.File)
	rest.File.Overrides = maps.Clone(rest.File.Overrides)
	for _, address := range slices.SortedFunc(maps.Keys(rest.File.Overrides), translation.CompareAddresses) {
		c := edit.Change{
			Kind: address.Kind, Key: address.Key, Pointer: address.Pointer, Locale: i.result.Locale, Value: rest.File.Overrides[address].JSON(),
		}
		if i.packageKey == "" && sources.IsInTable(c) {
			cells = append(cells, c)
			delete(rest.File.Overrides, address)
		}
	}
	return cells, rest
}

// reviseOrAdd changes the last file that defines the language, or else gives the package at owner a new file.
func (i *translationImport) reviseOrAdd(edited *edit.Edited, texts *localTexts, owner int, changes *coverage.Changes) error {
	l, snapshot, revise := i.result.Locale, texts.build.Snapshot, i.reviser(texts, changes)
	ref := snapshot.Packages()[owner].PackageRef
	for _, definition := range slices.Backward(snapshot.InPackageOrder(translation.Kind)) {
		origin := snapshot.OriginOf("", definition.Body.At("/_meta/locale"))
		editable := origin.Operation == compiled.OperationDefinition && (i.packageKey == "" || origin.Package == ref) &&
			!strings.HasPrefix(definition.Key, compiler.GeneratedPrefix)
		if editable && translation.ReadDefinition(definition.Body).Locale == l {
			return edited.Revise(definition, revise)
		}
	}
	if changes.File.Empty() {
		return nil
	}
	return edited.Add(owner, translation.Kind, fmt.Sprintf("%s.%s", ref.Key, l), fmt.Sprintf("%s/%s.json", translation.Kind, l), revise(nil))
}

// checkEdits fails if the edited packages would not compile, and warns of translations that they would not show.
func (i *translationImport) checkEdits(b *content.Build, result compiler.Result) error {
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

func saveFile(file edit.File) error {
	err := content.SaveFile(file)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("nothing was written, because %s is in the way: it is not in use as this language's file; list it, or move it",
			file.Path)
	}
	return err
}
