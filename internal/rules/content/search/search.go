// Package search finds and names definitions the way a reader sees them.
package search

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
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
	for _, kind := range slices.SortedFunc(slices.Values(snapshot.Kinds()), jsondoc.CompareOrdinal) {
		all = append(all, snapshot.Definitions(kind)...)
	}
	return all
})

// SortKey orders definitions as Find does, by ordinal comparison.
func SortKey(definition *content.Definition) string { return definition.Kind + "\x00" + definition.Key }

// Find returns the definitions that match, by kind and then key. The slice may be shared.
func Find(snapshot *content.Snapshot, filter Filter, translator translation.Translator) []*content.Definition {
	var found []*content.Definition
	if filter.Kind != nil {
		found = snapshot.Definitions(*filter.Kind)
	} else {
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
	if filter.Search != nil && *filter.Search != "" {
		query := locale.Fold(*filter.Search)
		found = keep(found, func(d *content.Definition) bool { return mentions(snapshot, d, translator, query) })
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

func mentions(snapshot *content.Snapshot, definition *content.Definition, translator translation.Translator, query string) bool {
	found := strings.Contains(locale.Fold(definition.Key), query)
	if !found {
		snapshot.Kind(definition.Kind).VisitTexts(translator.Body(snapshot, definition), func(_ string, text *jsondoc.Value) {
			found = found || strings.Contains(locale.Fold(text.Str()), query)
		})
	}
	return found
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
