package drafts

import (
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// maxMixedWarnings bounds the warnings of warnOfMixedColumns.
const maxMixedWarnings = 1000

// warnOfMixedColumns warns of each text that the entries put into a table's column of numbers, unless the compiler has marked it.
// The compiler takes such a text as meant, because the edit declares a type for the column that can hold it.
func warnOfMixedColumns(entries []edit.Entry, before *content.Snapshot, compiled compiler.Result) (warnings []model.Diagnostic) {
	if compiled.Assembly == nil {
		return nil
	}
	marked := map[[3]string]bool{}
	for _, d := range compiled.Diagnostics {
		marked[[3]string{d.Kind, d.Key, d.ValuePointer}] = true
	}
	inputs, seen, isNumeric := compiled.Assembly.Inputs, map[*content.Definition]bool{}, map[[2]string]bool{}
	for _, entry := range entries {
		d := compiled.Assembly.Snapshot.Definition(entry.Change.Kind, entry.Change.Key)
		if d == nil || seen[d] {
			continue
		}
		seen[d] = true
		d.Body.Walk(func(pointer string, value *jsondoc.Value) {
			isCell := value.Source >= 0 && int(value.Source) < len(inputs) && inputs[value.Source].Format.IsTable()
			if !isCell || !value.Is(jsondoc.String) || marked[[3]string{d.Kind, d.Key, pointer}] || len(warnings) == maxMixedWarnings {
				return
			}
			column := [2]string{d.Kind, pointer}
			if _, isKnown := isNumeric[column]; !isKnown {
				isNumeric[column] = hasOnlyNumbers(before.Definitions(d.Kind), pointer)
			}
			if isNumeric[column] {
				warning := model.Warningf(formats.CodeColumnMixed,
					"%s: %.40q is a text in a column of numbers; correct it, unless the game can read a text there",
					edit.Change{Kind: d.Kind, Key: d.Key, Pointer: pointer}, value.Text)
				warning.File, warning.Kind, warning.Key, warning.ValuePointer = inputs[value.Source].Path, d.Kind, d.Key, pointer
				warnings = append(warnings, warning)
			}
		})
	}
	return warnings
}

// hasOnlyNumbers reports whether some definition has a value at a pointer, and all such values are numbers.
func hasOnlyNumbers(definitions []*content.Definition, pointer string) (found bool) {
	for _, d := range definitions {
		switch value := d.Body.At(pointer); {
		case value.Is(jsondoc.Number):
			found = true
		case value != nil && !value.Is(jsondoc.Null):
			return false
		}
	}
	return found
}
