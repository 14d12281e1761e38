// Package ruleset reads rulesets and applies their layers. A Ruleset never
// changes once it is read. Whatever a layer hides or removes is marked with
// that layer at import, so a choice of layers is one bit mask over the shared
// base, and costs no copy of it.
package ruleset

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

// The codes of this package's diagnostics and refusals.
const (
	CodeInvalid        = "RULESET_INVALID"
	CodeCatalogMissing = "RULESET_CATALOG_MISSING"
	CodeCatalogUnused  = "RULESET_CATALOG_UNUSED"
	CodeLenderMissing  = "RULESET_LENDER_MISSING"
	CodeBorrowedMisfit = "RULESET_BORROWED_MISFIT"
	CodeEntryMissing   = "RULESET_ENTRY_MISSING"
	CodeValueUnusable  = "RULESET_VALUE_UNUSABLE"
	CodeLayerUnknown   = "RULESET_LAYER_UNKNOWN"
	CodeLayerConflict  = "RULESET_LAYER_CONFLICT"
)

// Ruleset is one version of a ruleset, checked and ready to be layered.
type Ruleset struct {
	Key      string
	Version  int
	Name     ruletext.Text
	Edition  ruletext.Text
	License  *License
	Coverage Coverage

	Resolution ResolutionKind
	Ladder     []Step
	GM         GM
	Layout     *sheet.Layout
	Items      Items
	Catalogs   []*Catalog
	// Layers are in declaration order: the ruleset's own, then those of other packages.
	Layers []*Layer
	// Lenders are the rulesets whose catalogs this one borrows.
	Lenders []*Ruleset

	// removedValues holds, for each value of a narrowed field, the declared layers that remove it.
	removedValues map[string][]LayerSet
	// doc is the ruleset without its comments. Its catalogs have no entries.
	doc                  *jsondoc.Value
	docBytes, entryBytes int
}

// License says on what terms a ruleset may be used.
type License struct {
	SPDX        *string
	Attribution *string
}

// Coverage says which parts of play a ruleset has rules for.
type Coverage struct {
	Summary                                        ruletext.Text
	Checks, Saves, Sheet, Resources, Rests, Combat bool
}

// GM is what a game master is told. It is never translated.
type GM struct {
	CheckGuidance string
	WorldGuidance string
	SheetGuidance string
	Reference     string
}

// Term is a word that a ruleset declares, with the label it is shown by.
type Term struct {
	Key   string
	Label ruletext.Text
}

func (t Term) key() string { return t.Key }

func (r *Ruleset) key() string { return r.Key }

// Layer returns a layer, or nil.
func (r *Ruleset) Layer(key string) *Layer { return find(r.Layers, key) }

// Catalog returns a catalog, or nil.
func (r *Ruleset) Catalog(key string) *Catalog { return find(r.Catalogs, key) }

// keyed is anything that is looked up by the id its author gave it.
type keyed interface{ key() string }

// find returns the element with that key, or the zero value. It scans: the
// lists that it is used on are short.
func find[T keyed](list []T, key string) (found T) {
	if i := slices.IndexFunc(list, func(element T) bool { return element.key() == key }); i >= 0 {
		return list[i]
	}
	return found
}

func keysOf[T keyed](list []T) []string {
	keys := make([]string, len(list))
	for i, element := range list {
		keys[i] = element.key()
	}
	return keys
}
