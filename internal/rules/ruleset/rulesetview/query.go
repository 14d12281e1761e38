package rulesetview

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// SortKey says what entries are ordered by.
type SortKey string

// The orders of entries.
const (
	SortDeclared  SortKey = "DECLARED"
	SortLabel     SortKey = "LABEL"
	SortPrice     SortKey = "PRICE"
	SortFilter    SortKey = "FILTER"
	SortRelevance SortKey = "RELEVANCE"
)

// The bounds of one query, which keep its work close to one pass over the entries.
const (
	maxSearchWords = 16
	maxConditions  = 16
)

// Query picks and orders entries. Everything that is given must match.
type Query struct {
	// Search is words that must all be in the key, or in the label or the summary that the reader sees.
	Search *string
	Where  *Where
	Sort   *Sort
}

// Where narrows entries down by their keys, their filters, their items and what layers do to them.
type Where struct {
	Keys                  []string
	Filters               []*Condition
	Category, Rarity, Tag *string
	ChangedByLayers       *bool
}

// Condition tests one of a catalog's filters. An entry without that filter fails it.
type Condition struct {
	Key          string
	Min, Max     *float64
	AnyOf, AllOf []string
}

// Sort is an order of entries. Those that lack the value come last, and ties go by label.
type Sort struct {
	By         SortKey
	Filter     *string
	Descending bool
}

// Matches is the answer to a query. Its entries are wrapped only when they are shown.
type Matches struct {
	Entries []*ruleset.Entry
	// Work is what finding and ordering them cost, in units of budget.Work.
	Work int
	view *View
}

// Show returns one of the entries as the reader sees it.
func (m Matches) Show(entry *ruleset.Entry) *Entry { return m.view.entry(entry) }

type test func(*ruleset.Entry) bool

// Entries answers a query on the catalog.
func (c *Catalog) Entries(query Query, includeHidden bool) (Matches, error) {
	return c.view.find([]*ruleset.Catalog{c.catalog}, query, func(entry *ruleset.Entry) bool {
		return includeHidden || !c.view.layered.Hides(entry)
	})
}

// Items answers a query on all the catalogs that hold items.
func (v *View) Items(query Query, includeHidden bool) (Matches, error) {
	return v.find(v.itemCatalogs(), query, func(entry *ruleset.Entry) bool { return includeHidden || !v.layered.Hides(entry) })
}

func (v *View) itemCatalogs() []*ruleset.Catalog {
	return where(v.ruleset().Catalogs, func(c *ruleset.Catalog) bool { return c.Holds == ruleset.HoldsItems })
}

func (v *View) find(catalogs []*ruleset.Catalog, query Query, admits test) (Matches, error) {
	words, err := parseSearch(query.Search)
	if err != nil {
		return Matches{}, err
	}
	tests, err := v.tests(catalogs, query.Where)
	if err != nil {
		return Matches{}, err
	}
	var found []*ruleset.Entry
	scores, byRelevance := map[*ruleset.Entry]search.Score{}, query.Sort != nil && query.Sort.By == SortRelevance
	work := 0
	for _, catalog := range catalogs {
		var matching search.Result
		if !words.IsEmpty() {
			matching = v.index(catalog).words().Find(words)
		}
		work += matching.Work + len(catalog.Entries)*(1+len(tests))
		found = slices.Grow(found, len(catalog.Entries))
		for i, entry := range catalog.Entries {
			fails := func(passes test) bool { return !passes(entry) }
			if matching.Has(i) && admits(entry) && !slices.ContainsFunc(tests, fails) {
				found = append(found, entry)
				if byRelevance {
					scores[entry] = matching.Score(i)
				}
			}
		}
	}
	if byRelevance {
		slices.SortStableFunc(found, func(a, b *ruleset.Entry) int { return cmp.Compare(scores[b], scores[a]) })
	}
	if query.Sort != nil {
		work += 2 * len(found) * bits.Len(uint(len(found)))
	}
	return Matches{found, work, v}, v.sort(catalogs, found, query.Sort)
}

func parseSearch(text *string) (query search.Query, err error) {
	if text != nil {
		query = search.Parse(*text)
	}
	if query.Typed > maxSearchWords {
		err = badInput("`search` has %d words; the most allowed is %d", query.Typed, maxSearchWords)
	}
	return query, err
}

func (v *View) tests(catalogs []*ruleset.Catalog, w *Where) ([]test, error) {
	if w == nil {
		return nil, nil
	}
	if len(w.Filters) > maxConditions {
		return nil, badInput("`filters` has %d conditions; the most allowed is %d", len(w.Filters), maxConditions)
	}
	var tests []test
	if w.Keys != nil {
		keys := setOf(w.Keys)
		tests = append(tests, func(entry *ruleset.Entry) bool { return keys[entry.Key] })
	}
	if w.ChangedByLayers != nil {
		tests = append(tests, func(entry *ruleset.Entry) bool { return v.layersChange(entry) == *w.ChangedByLayers })
	}
	for _, condition := range w.Filters {
		passes, err := condition.test(catalogs)
		if err != nil {
			return nil, err
		}
		tests = append(tests, passes)
	}
	items := &v.ruleset().Items
	category, categoryErr := declaredTerm("category", items.Categories, w.Category)
	rarity, rarityErr := declaredTerm("rarity", items.Rarities, w.Rarity)
	tag, tagErr := declaredTerm("tag", items.Tags, w.Tag)
	if filter := (ruleset.ItemFilter{Category: category, Rarity: rarity, Tag: tag}); filter != (ruleset.ItemFilter{}) {
		tests = append(tests, func(entry *ruleset.Entry) bool { return entry.Item != nil && filter.Matches(entry.Item) })
	}
	return tests, cmp.Or(categoryErr, rarityErr, tagErr)
}

// layersChange reports whether an applied layer hides an entry, reprices it or takes it off the market.
func (v *View) layersChange(entry *ruleset.Entry) bool {
	item := entry.Item
	return v.layered.Hides(entry) || item != nil && (v.layered.Applied.Meets(item.UnsoldBy) || v.layered.Price(item.Cost) != item.Cost)
}

func (c *Condition) test(catalogs []*ruleset.Catalog) (test, error) {
	filter, err := declaredFilter(catalogs, c.Key)
	if err != nil {
		return nil, err
	}
	numeric := filter.Type == ruleset.FilterNumber
	if numeric && (c.AnyOf != nil || c.AllOf != nil) || !numeric && (c.Min != nil || c.Max != nil) {
		return nil, badInput("%q is a %s filter; `min` and `max` test numbers, `anyOf` and `allOf` test text and tags", c.Key, filter.Type)
	}
	anyOf, allOf := setOf(c.AnyOf), slices.Compact(slices.Sorted(slices.Values(c.AllOf)))
	return func(entry *ruleset.Entry) bool {
		value := valueOf(entry, filter)
		return value != nil && (c.Min == nil || value.Number >= *c.Min) && (c.Max == nil || value.Number <= *c.Max) &&
			(c.AnyOf == nil || slices.ContainsFunc(value.Texts, func(text string) bool { return anyOf[text] })) &&
			!slices.ContainsFunc(allOf, func(text string) bool { return !slices.Contains(value.Texts, text) })
	}, nil
}

// valueOf matches a filter by key and type, because a query may span catalogs that each declare it.
func valueOf(entry *ruleset.Entry, filter *ruleset.Filter) *ruleset.FilterValue {
	for i := range entry.Filters {
		if own := entry.Filters[i].Filter; own.Key == filter.Key && own.Type == filter.Type {
			return &entry.Filters[i]
		}
	}
	return nil
}

func declaredFilter(catalogs []*ruleset.Catalog, key string) (*ruleset.Filter, error) {
	var known []string
	for _, catalog := range catalogs {
		for _, filter := range catalog.Filters {
			if filter.Key == key {
				return filter, nil
			}
			known = append(known, filter.Key)
		}
	}
	return nil, badInput("there is no filter %.80q here%s", key, shape.Suggest(key, known))
}

func declaredTerm(what string, terms []*ruleset.Term, key *string) (*ruleset.Term, error) {
	if key == nil {
		return nil, nil
	}
	if term := first(terms, func(t *ruleset.Term) bool { return t.Key == *key }); term != nil {
		return term, nil
	}
	known := each(terms, func(t *ruleset.Term) string { return t.Key })
	return nil, badInput("the ruleset has no %s %.80q%s", what, *key, shape.Suggest(*key, known))
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

func badInput(format string, args ...any) error {
	return model.Errorf(model.BadUserInput, format, args...)
}
