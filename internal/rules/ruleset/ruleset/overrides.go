package ruleset

import (
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// CheckTranslations is the content.Check of translations. It is here because
// only a ruleset knows which of its strings an override can reach.
func CheckTranslations(snapshot *content.Snapshot) []content.Finding {
	return translation.Check(snapshot, OverrideTarget)
}

// OverrideTarget is the translation.Targets of all kinds, this package's included.
func OverrideTarget(snapshot *content.Snapshot, address translation.Address) (translation.Displayed, bool) {
	definition := snapshot.Definition(address.Kind, address.Key)
	if definition == nil || !slices.Contains(kinds, address.Kind) {
		return translation.Target(snapshot, address)
	}
	target := translation.Displayed{Address: address, Value: definition.Body.At(address.Pointer)}
	if !target.Value.Is(jsondoc.String) {
		return target, false
	}
	// A ruleset that has errors cannot say, and needs no warnings on top of them.
	r := owner(snapshot, definition)
	return target, r == nil || r.displays(definition.Body, address.Pointer)
}

// displays reports whether a reader is shown the string that a document has at a pointer.
func (r *Ruleset) displays(doc *jsondoc.Value, pointer string) bool {
	w := textWalker{ruleset: r}
	for _, segment := range jsondoc.Segments(pointer) {
		next, child := jsondoc.KeyStep(segment), doc.Get(segment)
		if index, err := strconv.Atoi(segment); err == nil && doc.Is(jsondoc.Array) {
			next, child = jsondoc.ItemStep(index), doc.Items[index]
		}
		if isOpaque(next.Key, child) {
			return false
		}
		w.enter(doc, next)
		doc = child
	}
	return w.role(doc.Text) != roleRule
}
