// Package search finds documents by words. A document matches when each word of
// the query occurs somewhere in its key or texts, in any order, even inside a
// longer word. Spellings that readers take as the same are equal: see locale.Fold.
package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
)

// Query is what a reader typed, folded and split at white space.
type Query struct {
	// Typed counts the words, repeats included.
	Typed int
	// words are distinct, and the longest come first because they match the fewest documents.
	words []string
	// phrase is all the words in the order typed.
	phrase string
}

// Parse reads a query. Any text is valid.
func Parse(text string) Query {
	words := strings.Fields(locale.Fold(text))
	phrase := strings.Join(words, " ")
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return Query{len(words), slices.Compact(words), asPhrase(phrase)}
}

// IsEmpty reports whether the query has no words, and so matches everything.
func (q Query) IsEmpty() bool { return q.Typed == 0 }

// asPhrase writes folded text with one space between its words, so that "basic_attack" equals "basic attack".
func asPhrase(folded string) string {
	return strings.Join(strings.Fields(separators.Replace(folded)), " ")
}

var separators = strings.NewReplacer("_", " ", "-", " ")

// Score says how well a document matches. A higher score is a better match.
type Score int

// The scores, from worst to best.
const (
	NoMatch Score = iota
	WordsAnywhere
	WordsInName
	NameStartsWith
	ExactKey
	ExactName
)

// score rates a document that matches, by its folded key and name.
func (q Query) score(key, name string) Score {
	switch phrase := asPhrase(name); {
	case q.phrase == "":
		return WordsAnywhere
	case phrase == q.phrase:
		return ExactName
	case asPhrase(key) == q.phrase:
		return ExactKey
	case strings.HasPrefix(phrase, q.phrase):
		return NameStartsWith
	case !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(name, word) }):
		return WordsInName
	}
	return WordsAnywhere
}
