// Package registryindex reads the index of a registry of rulesets: what it
// offers, where each file is, and what that file must turn out to be.
package registryindex

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// MaxBytes is the largest index that the format allows.
const MaxBytes = 2 << 20

const codeInvalid = "CATALOG_INVALID"

// Index is the rulesets of a registry. Packages of other kinds are not in it.
type Index struct {
	// Entries are sorted by key, then newest first.
	Entries []*Entry
	// Dropped lists the rulesets whose entry is invalid.
	Dropped []Dropped

	listings cache.Cache[locale.Preference, listing]
}

// maxListings is how many readers' lists of languages keep their listing.
const maxListings = 16

// listing is the newest card of each package, sorted by name, as one reader sees them.
type listing struct {
	cards []Card
	words *search.Index
}

// Dropped is an entry that cannot be installed, and why.
type Dropped struct {
	Key, Version string
	// Code is that of the first problem.
	Code     string
	Problems []string
}

// Parse reads an index. An invalid entry is dropped, and the rest still loads.
func Parse(data []byte) (*Index, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it has %d bytes; an index may have %d", len(data), MaxBytes)
	}
	document, err := jsondoc.ParseFile(data)
	if err != nil {
		return nil, err
	}
	root, report := shape.Read(document, codeInvalid)
	if version := root.Key("schemaVersion").Required(); version.FloatOr(1, 0, 1e9) != 1 {
		version.Failf("is %.20s; this version of Lorekeep reads 1", version.Value.Text)
	}
	packages := root.Key("packages").Required().Items(0, shape.Unbounded)
	if report.Errors() > 0 {
		return nil, errors.New(strings.Join(messages(report), "; "))
	}
	index := &Index{listings: cache.Counted[locale.Preference, listing](maxListings)}
	for _, node := range packages {
		index.add(node.Value)
	}
	slices.SortStableFunc(index.Entries, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(a.Manifest.Key, b.Manifest.Key), rulepack.CompareVersions(b.Manifest.Version, a.Manifest.Version))
	})
	return index, nil
}

func (index *Index) add(value *jsondoc.Value) {
	isRuleset := func(kind *jsondoc.Value) bool { return kind.Str() == "ruleset" }
	if !slices.ContainsFunc(value.At("/manifest/kind").Elements(), isRuleset) {
		return
	}
	node, report := shape.Read(value, codeInvalid)
	entry := readEntry(node)
	if report.Errors() == 0 && index.Find(entry.Manifest.Key, entry.Manifest.Version) != nil {
		node.Key("manifest").Failf("is listed twice; the first entry counts")
	}
	if report.Errors() > 0 {
		index.Dropped = append(index.Dropped, Dropped{entry.Manifest.Key, entry.Manifest.Version, report.Problems[0].Code, messages(report)})
		return
	}
	index.Entries = append(index.Entries, entry)
}

func messages(report *shape.Report) []string {
	messages := make([]string, len(report.Problems))
	for i, problem := range report.Problems {
		messages[i] = problem.Diagnostic().Message
	}
	return messages
}

// Find returns a package's entry for a version, or for "" its newest, or nil.
func (index *Index) Find(key, version string) *Entry {
	for _, entry := range index.Entries {
		if entry.Manifest.Key == key && (version == "" || entry.Manifest.Version == version) {
			return entry
		}
	}
	return nil
}

// Card is an entry as a reader sees it in the store.
type Card struct {
	*Entry
	Name, Description string
	// Locale is the best language that the card has something in.
	Locale model.Locale
}

// Card returns the entry's name and description for a reader, each falling back on its own.
func (e *Entry) Card(preference locale.Preference) Card {
	card := Card{e, e.Manifest.Name, e.Manifest.Description, model.DefaultLocale}
	for _, l := range slices.Backward(locale.Chain(preference, e.Locales(), model.DefaultLocale)) {
		if pack := e.Pack(l); pack.Name+pack.Description != "" {
			card = Card{e, cmp.Or(pack.Name, card.Name), cmp.Or(pack.Description, card.Description), l}
		}
	}
	return card
}

// Locales lists the languages that some entry has a pack for, sorted.
func (index *Index) Locales() []model.Locale {
	var locales []model.Locale
	for _, entry := range index.Entries {
		locales = append(locales, entry.Locales()...)
	}
	slices.Sort(locales)
	return slices.Compact(locales)
}

// Search returns the newest card of each package that has every word of the
// query in its key, name or description, sorted by name as the reader sorts.
func (index *Index) Search(query string, preference locale.Preference) []Card {
	all := index.listings.Make(preference, func() listing { return index.listing(preference) })
	return search.Select(all.cards, all.words.Find(search.Parse(query)))
}

// SearchByRelevance is Search with the best matches first.
func (index *Index) SearchByRelevance(query string, preference locale.Preference) []Card {
	all := index.listings.Make(preference, func() listing { return index.listing(preference) })
	return search.SelectByRelevance(all.cards, all.words.Find(search.Parse(query)))
}

func (index *Index) listing(preference locale.Preference) listing {
	collation := model.DefaultLocale
	var cards []Card
	for i, entry := range index.Entries {
		if i > 0 && index.Entries[i-1].Manifest.Key == entry.Manifest.Key {
			continue
		}
		card := entry.Card(preference)
		cards = append(cards, card)
		if card.Locale != model.DefaultLocale {
			collation = card.Locale
		}
	}
	locale.SortBy(collation, cards, func(card Card) string { return card.Name })
	return listing{cards, search.NewIndex(cards, func(card Card) search.Document {
		return search.Document{Key: card.Manifest.Key, Name: card.Name, Texts: []string{card.Description}}
	})}
}
