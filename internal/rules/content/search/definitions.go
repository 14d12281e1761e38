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
func Find(snapshot *content.Snapshot, filter Filter, translator translation.Translator) []*content.Definition {
	var query Query
	if filter.Search != nil {
		query = Parse(*filter.Search)
	}
	var found []*content.Definition
	switch {
	case !query.IsEmpty():
		for _, kind := range sortedKinds(snapshot) {
			if filter.Kind == nil || kind == strings.ToLower(*filter.Kind) {
				found = append(found, Select(snapshot.Definitions(kind), OfKind(snapshot, kind, translator).Find(query))...)
			}
		}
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
		found = keep(found, func(d *content.Definition) bool { return wanted[d.Key] })
	}
	if filter.Tag != nil {
		found = keep(found, func(d *content.Definition) bool { return hasTag(d, *filter.Tag) })
	}
	return found
}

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
	return indexes.Of(snapshot, indexKey{kind, translator.Key()}, func() *Index {
		declared := snapshot.Kind(kind)
		return NewIndex(snapshot.Definitions(kind), func(definition *content.Definition) Document {
			body := translator.Body(snapshot, definition)
			document := Document{Key: definition.Key, Name: Name(body)}
			declared.VisitTexts(body, func(_ string, text *jsondoc.Value) { document.Texts = append(document.Texts, text.Text) })
			return document
		})
	})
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
