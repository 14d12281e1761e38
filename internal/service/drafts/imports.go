package drafts

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/spreadsheet"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// Imported is the result of turning a file into changes. A refused import has only its diagnostics.
type Imported struct {
	Edited
	Diagnostics []model.Diagnostic
}

// importFile adds the changes that read finds in a file.
func (s *Service) importFile(
	ctx context.Context, sequence int64, dryRun bool, read func(*Content) ([]edit.Change, []model.Diagnostic, error),
) (result Imported, err error) {
	err = s.withOpenDraft(ctx, sequence, func(current *Content) error {
		changes, diagnostics, err := read(current)
		if result.Diagnostics = diagnostics; err != nil {
			return err
		}
		if model.HasErrors(diagnostics) {
			return model.Refusef(CodeImportFailed, "the file has errors, which the diagnostics list; nothing was imported").At("file")
		}
		result.Edited, err = s.add(ctx, current, changes, dryRun, func(int) []string { return []string{"file"} })
		return err
	})
	return result, err
}

// ImportTable adds a change for each cell of an uploaded table that differs from its download.
func (s *Service) ImportTable(ctx context.Context, sequence int64, kind string, upload spreadsheet.Upload, dryRun bool) (Imported, error) {
	return s.importFile(ctx, sequence, dryRun, func(current *Content) ([]edit.Change, []model.Diagnostic, error) {
		changes, diagnostics := spreadsheet.Changes(current.Snapshot, kind, upload)
		return changes, diagnostics, nil
	})
}

// POUpload is a PO file for a draft.
type POUpload struct {
	Path string
	Data []byte
	// Locale is "" to use the language that the file declares.
	Locale  model.Locale
	OnClash coverage.OnClash
}

// ImportPO adds a change for each confirmed entry of a PO file that is new or different.
func (s *Service) ImportPO(ctx context.Context, sequence int64, upload POUpload, dryRun bool) (Imported, error) {
	file, faults := po.Parse(upload.Path, upload.Data)
	return s.importFile(ctx, sequence, dryRun, func(current *Content) ([]edit.Change, []model.Diagnostic, error) {
		if file == nil {
			return nil, faults, nil
		}
		source := current.Presentation.SourceLocale
		tag, err := coverage.LocaleFor(upload.Path, file, upload.Locale, source, translation.Of(current.Snapshot).Locales())
		if err != nil {
			return nil, faults, model.Refusef(model.CodeInvalidInput, "%v", err).At("locale")
		}
		found := current.Texts().Report(tag, source).ImportPO(upload.Path, file, upload.OnClash)
		return newTextIndex(current).changesOf(found.File), slices.Concat(faults, found.Warnings), nil
	})
}

// textIndex turns translations of source texts into changes of a draft.
type textIndex struct {
	*Content
	// started holds the languages for which a change has been made that starts their file.
	started map[model.Locale]bool
	// sourceAt holds the source text of every address. It is nil until it is needed.
	sourceAt map[translation.Address]string
}

func newTextIndex(current *Content) *textIndex {
	return &textIndex{Content: current, started: map[model.Locale]bool{}}
}

func (t *textIndex) valueAt(address translation.Address) *jsondoc.Value {
	return t.Edited.Value(edit.Change{Kind: address.Kind, Key: address.Key, Pointer: address.Pointer})
}

// changesOf returns the changes that give a language the texts and overrides of a file.
func (t *textIndex) changesOf(file *translation.File) (changes []edit.Change) {
	held := cmp.Or(translation.Of(t.Snapshot).File(file.Locale), &translation.File{})
	addresses := map[string][]translation.Address{}
	for _, text := range t.Texts().Report(file.Locale, t.Presentation.SourceLocale).Texts {
		addresses[text.Source] = text.Addresses
	}
	at := func(address translation.Address, value *jsondoc.Value) edit.Change {
		return edit.Change{Kind: address.Kind, Key: address.Key, Pointer: address.Pointer, Locale: file.Locale, Value: value}
	}
	texts := map[string]string{}
	maps.Copy(texts, file.Ruleset)
	maps.Copy(texts, file.Strings)
	var unplaced []edit.Change
	for _, source := range slices.Sorted(maps.Keys(texts)) {
		value, isEverywhere := jsondoc.NewString(texts[source]), addresses[source] != nil
		// Each address gets a change, since a table has a cell for each. Where they share an entry, only the first does something.
		for _, address := range addresses[source] {
			if _, isOverridden := held.Overrides[address]; !isOverridden && t.valueAt(address).Str() == source {
				changes = append(changes, at(address, value))
			} else {
				isEverywhere = false
			}
		}
		if !isEverywhere {
			unplaced = append(unplaced, t.bySource(edit.Change{Locale: file.Locale, Value: value}, source)...)
		}
	}
	for _, address := range slices.SortedFunc(maps.Keys(file.Overrides), translation.CompareAddresses) {
		change := at(address, overrideValue(file.Overrides[address]))
		change.OnlyHere = true
		changes = append(changes, change)
	}
	return append(unplaced, changes...)
}

func overrideValue(override translation.Override) *jsondoc.Value {
	list := jsondoc.NewArray()
	for _, text := range override.Texts {
		list.Items = append(list.Items, jsondoc.NewString(text))
	}
	if override.IsArray {
		return list
	}
	return list.Items[0]
}

// redirect returns a change as it is, unless it translates a text that no definition holds, such as a shop's built-in one.
func (t *textIndex) redirect(change edit.Change) []edit.Change {
	address := translation.Address{Kind: change.Kind, Key: change.Key, Pointer: change.Pointer}
	if change.Locale == "" || change.OnlyHere || t.valueAt(address) != nil {
		return []edit.Change{change}
	}
	if t.sourceAt == nil {
		t.sourceAt = map[translation.Address]string{}
		for _, text := range t.Texts().Report(change.Locale, t.Presentation.SourceLocale).Texts {
			for _, address := range text.Addresses {
				t.sourceAt[address] = text.Source
			}
		}
	}
	if source, isDisplayed := t.sourceAt[address]; isDisplayed {
		return t.bySource(change, source)
	}
	return []edit.Change{change}
}

// bySource returns the changes that make a translation in its language's own file, under its source text.
func (t *textIndex) bySource(translated edit.Change, source string) (changes []edit.Change) {
	tag, key := translated.Locale, ""
	for _, d := range t.Snapshot.InPackageOrder(translation.Kind) {
		if written, _ := locale.Parse(d.Body.At("/_meta/locale").Str()); written == tag && d.Key[:1] != compiler.GeneratedPrefix {
			key = d.Key
		}
	}
	if key == "" {
		packages := t.Snapshot.Packages()
		key = packages[len(packages)-1].Key + "." + string(tag)
		if !t.started[tag] {
			meta := jsondoc.NewObject(jsondoc.Member{Key: "locale", Value: jsondoc.NewString(string(tag))})
			body := jsondoc.NewObject(jsondoc.Member{Key: "_meta", Value: meta}, jsondoc.Member{Key: "strings", Value: jsondoc.NewObject()})
			changes = append(changes, edit.Change{Kind: translation.Kind, Key: key, Value: body, HasExpected: true})
		}
		t.started[tag] = true
	}
	if translated.Value.Is(jsondoc.String) && translated.Value.Str() == "" {
		translated.Value = nil
	}
	translated.Kind, translated.Key, translated.Pointer, translated.Locale = translation.Kind, key, jsondoc.Child("/strings", source), ""
	return append(changes, translated)
}
