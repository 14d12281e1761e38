package rulesetview

import (
	"slices"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
)

// maxIndexes bounds a ruleset's indexes: it is 12 catalogs in 20 languages.
const maxIndexes = 240

// indexes holds what searching and sorting need for a catalog in a language.
// An index covers the hidden entries too, so every choice of layers shares it.
type indexes struct {
	mu    sync.Mutex
	byKey map[indexKey]*index
}

type indexKey struct{ catalog, languages string }

// index is computed on first use. Both parts go by the entries' positions.
type index struct {
	// ranks order the entries by label.
	ranks func() []int32
	// words finds entries by key, label and summary.
	words func() *search.Index
}

func (v *View) index(catalog *ruleset.Catalog) *index {
	all, key := v.Source.indexes, indexKey{catalog.Key, v.translator.Key()}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byKey[key] != nil {
		return all.byKey[key]
	}
	if all.byKey == nil {
		all.byKey = map[indexKey]*index{}
	}
	for other := range all.byKey {
		if len(all.byKey) < maxIndexes {
			break
		}
		delete(all.byKey, other)
	}
	// The index outlives this view, and must not keep its choice of layers alive.
	reader := &View{Source: v.Source, translator: v.translator}
	all.byKey[key] = &index{
		ranks: sync.OnceValue(func() []int32 { return reader.rank(catalog.Entries) }),
		words: sync.OnceValue(func() *search.Index { return search.NewIndex(catalog.Entries, reader.searchable) }),
	}
	return all.byKey[key]
}

func (v *View) rank(entries []*ruleset.Entry) []int32 {
	sorted := slices.Clone(entries)
	locale.SortBy(v.Locale(), sorted, v.entryLabel)
	ranks := make([]int32, len(entries))
	for rank, entry := range sorted {
		ranks[entry.Position] = int32(rank)
	}
	return ranks
}

func (v *View) searchable(entry *ruleset.Entry) search.Document {
	return search.Document{Key: entry.Key, Name: v.entryLabel(entry), Texts: []string{v.entryText(entry, "summary", entry.Summary)}}
}
