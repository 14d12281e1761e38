package coverage

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// CodeOverrideMoved is the code of the warnings that MovedOverrides gives.
const CodeOverrideMoved = "TRANSLATION_OVERRIDE_MOVED"

// MovedOverrides warns of each override that names an array's item by its position, and that has stayed
// the same between two revisions while another text or another object has come to that position.
func MovedOverrides(before, after *content.Snapshot) (warnings []model.Diagnostic) {
	oldAddresses, newAddresses := translation.AddressesIn(before), translation.AddressesIn(after)
	for _, definition := range after.InPackageOrder(translation.Kind) {
		file := translation.ReadDefinition(definition.Body)
		oldFile, newFile := translation.Of(before).File(file.Locale), translation.Of(after).File(file.Locale)
		if oldFile == nil || newFile == nil {
			continue
		}
		for _, written := range slices.SortedFunc(maps.Keys(file.Overrides), translation.CompareAddresses) {
			oldAddress, newAddress := oldAddresses.ByPosition(written), newAddresses.ByPosition(written)
			texts := file.Overrides[written].Texts
			if !hasPosition(after, written, newAddress) || !slices.Equal(oldFile.Overrides[oldAddress].Texts, texts) ||
				!slices.Equal(newFile.Overrides[newAddress].Texts, texts) {
				continue
			}
			oldTarget, wasFound := ruleset.OverrideTarget(before, oldAddress)
			newTarget, isFound := ruleset.OverrideTarget(after, newAddress)
			oldKeyed := oldAddresses.ByKey(oldAddress)
			if !wasFound || !isFound || slices.Equal(oldTarget.Texts(), newTarget.Texts()) && newAddresses.ByPosition(oldKeyed) == newAddress {
				continue
			}
			cure := "check that it still fits"
			if oldKeyed != written {
				cure = fmt.Sprintf("to keep it with its object, write the pointer as %.200q", oldKeyed.Pointer)
			}
			warnings = append(warnings, model.Diagnostic{Severity: model.SeverityWarning, Code: CodeOverrideMoved, Message: fmt.Sprintf(
				"the %s override %.60q at %.200s was written for %.60q, but that position now holds another text, %.60q; %s", file.Locale,
				strings.Join(texts, " "), written, strings.Join(oldTarget.Texts(), " "), strings.Join(newTarget.Texts(), " "), cure)})
		}
	}
	return warnings
}

// hasPosition reports whether an address, as it is written, names an item of an array by its position.
func hasPosition(snapshot *content.Snapshot, written, byPosition translation.Address) bool {
	definition := snapshot.Definition(written.Kind, written.Key)
	if definition == nil {
		return false
	}
	value, resolved := definition.Body, jsondoc.Segments(byPosition.Pointer)
	for i, segment := range jsondoc.Segments(written.Pointer) {
		if _, err := strconv.Atoi(segment); err == nil && value.Is(jsondoc.Array) {
			return true
		}
		value = value.At(jsondoc.Child("", resolved[i]))
	}
	return false
}
