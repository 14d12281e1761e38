package search

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// Scored is a definition with how well it matches a search.
type Scored struct {
	*content.Definition
	Score Score
}

// SortKey orders definitions as ByRelevance does, by ordinal comparison.
func (s Scored) SortKey() string { return strconv.Itoa(int(ExactName-s.Score)) + SortKey(s.Definition) }

// ByRelevance orders what Find found for a text, with the best matches first. Equal matches keep their order.
func ByRelevance(snapshot *content.Snapshot, found []*content.Definition, text string, translator translation.Translator) []Scored {
	query, scored := Parse(text), make([]Scored, len(found))
	var ofKind []*content.Definition
	var result Result
	for i, definition := range found {
		if i == 0 || definition.Kind != found[i-1].Kind {
			ofKind, result = snapshot.Definitions(definition.Kind), OfKind(snapshot, definition.Kind, translator).Find(query)
		}
		position, _ := slices.BinarySearchFunc(ofKind, definition.Key, func(d *content.Definition, key string) int {
			return jsondoc.CompareOrdinal(d.Key, key)
		})
		scored[i] = Scored{definition, result.Score(position)}
	}
	slices.SortStableFunc(scored, func(a, b Scored) int { return cmp.Compare(b.Score, a.Score) })
	return scored
}
