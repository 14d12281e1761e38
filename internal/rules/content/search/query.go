// Package search finds documents by words. A document matches when each word of
// the query occurs somewhere in its key or texts, in any order, even inside a
// longer word. Spellings that readers take as the same are equal: see locale.Fold.
package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
)

// Query is what a reader typed, folded and split into words.
type Query struct {
	// Typed counts the words, repeats included.
	Typed int
	// words are distinct, and the longest come first because they match the fewest documents.
	words []string
	// phrase is all the words in the order typed.
	phrase string
}

// joiningHyphen is read as a space, so that "half-elf" finds "Half Elf". One beside a digit may be a sign or a range.
var joiningHyphen = regexp.MustCompile(`(\pL)-(\pL)`)

// Parse reads a query. Any text is valid.
func Parse(text string) Query {
	words := strings.Fields(locale.Fold(text))
	typed, phrase := len(words), strings.Join(words, " ")
	words = strings.Fields(joiningHyphen.ReplaceAllString(phrase, "$1 $2"))
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return Query{typed, slices.Compact(words), asPhrase(phrase)}
}

// IsEmpty reports whether the query has no words, and so matches everything.
func (q Query) IsEmpty() bool { return q.Typed == 0 }

// Words returns the distinct folded words, longest first. The slice is shared.
func (q Query) Words() []string { return q.words }

// Matches judges a text that is in no index.
func (q Query) Matches(text string) bool { return q.isIn(locale.Fold(text)) }

func (q Query) isIn(folded string) bool {
	return !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(folded, word) })
}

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
	case q.isIn(name):
		return WordsInName
	}
	return WordsAnywhere
}
