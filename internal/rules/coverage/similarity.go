package coverage

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/locale"
)

// The bounds below keep one search cheap however many texts there are, since a
// rewritten ruleset can leave thousands stale and as many missing.
const (
	// probeGrams is how many of a text's rarest trigrams nominate candidates.
	probeGrams = 24
	// probeTexts is how many candidates one trigram may nominate.
	probeTexts = 128
	// finalists is how many candidates are compared in full.
	finalists = 6
	// minLikeness is the share of trigrams that two texts must have in common.
	minLikeness = 0.5
)

// trigram is three characters, 21 bits each.
type trigram uint64

// similarity finds the text that another most resembles.
type similarity struct {
	texts   []*Text
	grams   [][]trigram
	holders map[trigram][]int32
}

func newSimilarity(texts []*Text) *similarity {
	s := &similarity{texts: texts, grams: make([][]trigram, len(texts)), holders: map[trigram][]int32{}}
	for i, text := range texts {
		s.grams[i] = trigramsOf(text.Source)
		for _, gram := range s.grams[i] {
			s.holders[gram] = append(s.holders[gram], int32(i))
		}
	}
	return s
}

// trigramsOf returns a text's distinct trigrams, sorted. The padding gives its
// two ends a weight that short texts need.
func trigramsOf(text string) []trigram {
	var grams []trigram
	window := trigram(' ')<<21 | ' '
	for _, r := range locale.Fold(text) + " " {
		window = (window<<21 | trigram(r)) & (1<<63 - 1)
		grams = append(grams, window)
	}
	slices.Sort(grams)
	return slices.Compact(grams)
}

// closest returns the most similar text, or nil if none is similar enough.
func (s *similarity) closest(source string) *Text {
	grams := trigramsOf(source)
	var best *Text
	bestLikeness := 0.0
	for _, i := range s.candidates(grams) {
		if l := likeness(grams, s.grams[i]); l >= minLikeness && l > bestLikeness {
			best, bestLikeness = s.texts[i], l
		}
	}
	return best
}

func (s *similarity) candidates(grams []trigram) []int32 {
	var lists [][]int32
	for _, gram := range grams {
		if holders := s.holders[gram]; len(holders) > 0 {
			lists = append(lists, holders)
		}
	}
	slices.SortStableFunc(lists, func(a, b []int32) int { return cmp.Compare(len(a), len(b)) })
	votes := map[int32]float64{}
	for _, holders := range lists[:min(len(lists), probeGrams)] {
		for _, i := range holders[:min(len(holders), probeTexts)] {
			// A long text holds most trigrams by chance, so its vote counts for less.
			votes[i] += 1 / float64(len(grams)+len(s.grams[i]))
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b int32) int {
		return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(a, b))
	})
	return ranked[:min(len(ranked), finalists)]
}

// likeness is the Dice coefficient of two sorted sets.
func likeness(a, b []trigram) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}
