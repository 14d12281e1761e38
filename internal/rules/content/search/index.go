package search

import (
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
)

// Document is one thing that can be found. All its parts are searched; Key and Name also decide its Score.
type Document struct {
	Key, Name string
	Texts     []string
}

// Index finds the documents of one list. It never changes, so readers need no lock.
//
// It keeps each distinct word once, with the positions of the documents that have it. A suffix array
// finds the words that contain a query's word, so a query costs by what it finds, not by the amount of text.
type Index struct {
	// vocabulary is the distinct words, each followed by a space. Word i begins at wordStarts[i].
	vocabulary *suffixarray.Index
	wordStarts []int32
	// postings[postingStarts[i]:postingStarts[i+1]] are the positions of the documents that have word i.
	postings, postingStarts []int32
	// titles has each document's key and name, folded, with a line break between them.
	titles []string
	size   int
}

// NewIndex indexes a list. A document's position is that of its element in the list.
func NewIndex[T any](list []T, describe func(T) Document) *Index {
	index := &Index{titles: make([]string, len(list))}
	var vocabulary []byte
	var postings [][]int32
	numbers := map[string]int{}
	for position, element := range list {
		document := describe(element)
		title := locale.Fold(strings.ReplaceAll(document.Key, "\n", " ") + "\n" + document.Name)
		index.titles[position] = title
		index.size += stringHeaderBytes + len(title)
		for word := range strings.FieldsSeq(title + " " + locale.Fold(strings.Join(document.Texts, " "))) {
			number, known := numbers[word]
			if !known {
				number = len(postings)
				numbers[word] = number
				postings = append(postings, nil)
				index.wordStarts = append(index.wordStarts, int32(len(vocabulary)))
				vocabulary = append(append(vocabulary, word...), ' ')
			}
			if have := postings[number]; !known || have[len(have)-1] != int32(position) {
				postings[number] = append(have, int32(position))
			}
		}
	}
	index.store(vocabulary, postings)
	return index
}

const (
	stringHeaderBytes = 16
	int32Bytes        = 4
)

// store keeps what NewIndex gathered, without the spare capacity that appending left.
func (x *Index) store(vocabulary []byte, postings [][]int32) {
	x.vocabulary = suffixarray.New(slices.Clone(vocabulary))
	x.wordStarts = slices.Clone(x.wordStarts)
	x.postings = slices.Concat(postings...)
	x.postingStarts = make([]int32, len(postings)+1)
	for i, positions := range postings {
		x.postingStarts[i+1] = x.postingStarts[i] + int32(len(positions))
	}
	x.size += len(vocabulary) + int32Bytes*(len(vocabulary)+len(x.wordStarts)+len(x.postings)+len(x.postingStarts))
}

// Size is about how many bytes of memory the index holds.
func (x *Index) Size() int { return x.size }

// Result is the documents that match a query. Its zero value has every document.
type Result struct {
	// Work counts the steps that the search took, for a caller who limits the work of a request.
	Work int

	index *Index
	query Query
	// found is nil if the query has no words.
	found bitSet
}

// Find returns the documents that have every word of the query.
func (x *Index) Find(query Query) Result {
	result := Result{index: x, query: query}
	for _, word := range query.words {
		having, work := x.having(word)
		result.Work += work
		if result.found != nil {
			having.intersect(result.found)
		}
		result.found = having
		if having.isEmpty() {
			break
		}
	}
	return result
}

// having returns the documents with a word that contains part.
func (x *Index) having(part string) (documents bitSet, work int) {
	documents, seen := newBitSet(len(x.titles)), newBitSet(len(x.wordStarts))
	offsets := x.vocabulary.Lookup([]byte(part), -1)
	work = len(documents) + len(seen) + len(offsets)
	for _, offset := range offsets {
		next, _ := slices.BinarySearch(x.wordStarts, int32(offset)+1)
		word := next - 1
		if seen.has(word) {
			continue
		}
		seen.add(word)
		positions := x.postings[x.postingStarts[word]:x.postingStarts[next]]
		work += len(positions)
		for _, position := range positions {
			documents.add(int(position))
		}
	}
	return documents, work
}

// Has reports whether the document at a position matches.
func (r Result) Has(position int) bool { return r.found == nil || r.found.has(position) }

// Score rates the document at a position.
func (r Result) Score(position int) Score {
	switch {
	case r.found == nil:
		return WordsAnywhere
	case !r.found.has(position):
		return NoMatch
	}
	key, name, _ := strings.Cut(r.index.titles[position], "\n")
	return r.query.score(key, name)
}

// Select returns the matching elements of the list that was indexed, in their order.
func Select[T any](list []T, result Result) []T {
	var selected []T
	for position := range list {
		if result.Has(position) {
			selected = append(selected, list[position])
		}
	}
	return selected
}

// SelectByRelevance is Select with the best matches first. Equal matches keep their order.
func SelectByRelevance[T any](list []T, result Result) []T {
	var byScore [ExactName + 1][]T
	for position := range list {
		if score := result.Score(position); score != NoMatch {
			byScore[ExactName-score] = append(byScore[ExactName-score], list[position])
		}
	}
	return slices.Concat(byScore[:]...)
}

type bitSet []uint64

func newBitSet(size int) bitSet { return make(bitSet, size/64+1) }

func (s bitSet) add(i int) { s[i/64] |= 1 << (i % 64) }

func (s bitSet) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }

func (s bitSet) isEmpty() bool { return slices.Max(s) == 0 }

func (s bitSet) intersect(other bitSet) {
	for i := range s {
		s[i] &= other[i]
	}
}
