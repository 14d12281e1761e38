package search

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// Filter selects definitions. A nil part selects all.
type Filter struct {
	Kind   *string
	Keys   []string
	Tag    *string
	Search *string
}

var everything = content.Derive(func(snapshot *content.Snapshot) []*content.Definition {
	var all []*content.Definition
	for _, kind := range sortedKinds(snapshot) {
		all = append(all, snapshot.Definitions(kind)...)
	}
	return all
})

func sortedKinds(snapshot *content.Snapshot) []string {
	return slices.SortedFunc(slices.Values(snapshot.Kinds()), jsondoc.CompareOrdinal)
}

// SortKey orders definitions as Find does, by ordinal comparison.
func SortKey(definition *content.Definition) string { return definition.Kind + "\x00" + definition.Key }

// Find returns the definitions that match, by kind and then key. The slice may be shared.
// work is what that cost, in units of budget.Work.
func Find(snapshot *content.Snapshot, filter Filter, translator translation.Translator) (found []*content.Definition, work int) {
	var query Query
	if filter.Search != nil {
		query = Parse(*filter.Search)
	}
	switch {
	case !query.IsEmpty():
		found, work = findWords(snapshot, filter.Kind, query, translator)
	case filter.Kind != nil:
		found = snapshot.Definitions(*filter.Kind)
	default:
		found = everything.Of(snapshot)
	}
	if filter.Keys != nil {
		wanted := make(map[string]bool, len(filter.Keys))
		for _, key := range filter.Keys {
			wanted[key] = true
		}
		work += len(found) + len(wanted)
		found = keep(found, func(d *content.Definition) bool { return wanted[d.Key] })
	}
	if filter.Tag != nil {
		work += tagWork * len(found)
		found = keep(found, func(d *content.Definition) bool { return hasTag(d, *filter.Tag) })
	}
	return found, work
}

func findWords(
	snapshot *content.Snapshot, only *string, query Query, translator translation.Translator,
) (found []*content.Definition, work int) {
	building := 0
	for _, kind := range sortedKinds(snapshot) {
		if only != nil && kind != strings.ToLower(*only) {
			continue
		}
		index, built := indexOf(snapshot, kind, translator)
		if built {
			building += index.Size()
		}
		all, result := snapshot.Definitions(kind), index.Find(query)
		found, work = append(found, Select(all, result)...), work+result.Work+len(all)/skippedPerWork
	}
	return found, work + len(found) + min(building, maxBuildingWork)
}

const (
	// maxBuildingWork is the most that a search pays for the indexes that it had to build. It is
	// well under the default limit on work, so that the first search of a large game is answered.
	maxBuildingWork = 4_000_000
	// skippedPerWork is how many definitions that do not match a search cost one unit of work.
	skippedPerWork = 8
	// tagWork is what looking for a tag in one definition costs.
	tagWork = 4
)

func keep(definitions []*content.Definition, matches func(*content.Definition) bool) []*content.Definition {
	var kept []*content.Definition
	for _, definition := range definitions {
		if matches(definition) {
			kept = append(kept, definition)
		}
	}
	return kept
}

func hasTag(definition *content.Definition, tag string) bool {
	return slices.ContainsFunc(definition.Body.GetFold("tags").Elements(), func(v *jsondoc.Value) bool {
		return v.Is(jsondoc.String) && strings.EqualFold(v.Text, tag)
	})
}

type indexKey struct{ kind, languages string }

var indexes = content.NewMemo(func(_ indexKey, index *Index) int { return index.Size() })

// OfKind returns the index of snapshot.Definitions(kind), with the texts that the translator's reader sees.
// It is built on first use.
func OfKind(snapshot *content.Snapshot, kind string, translator translation.Translator) *Index {
	index, _ := indexOf(snapshot, kind, translator)
	return index
}

// indexOf also reports whether this call built the index.
func indexOf(snapshot *content.Snapshot, kind string, translator translation.Translator) (index *Index, built bool) {
	index = indexes.Of(snapshot, indexKey{kind, translator.Key()}, func() *Index {
		built = true
		declared := snapshot.Kind(kind)
		return NewIndex(snapshot.Definitions(kind), func(definition *content.Definition) Document {
			body := translator.Body(snapshot, definition)
			document := Document{Key: definition.Key, Name: Name(body)}
			declared.VisitTexts(body, func(_ string, text *jsondoc.Value) { document.Texts = append(document.Texts, text.Text) })
			return document
		})
	})
	return index, built
}

// Name returns what a body calls itself, or "".
func Name(body *jsondoc.Value) string {
	for _, key := range []string{"name", "displayName", "label", "title"} {
		if name := body.GetFold(key).Str(); name != "" {
			return name
		}
	}
	return ""
}
