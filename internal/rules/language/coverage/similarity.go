package coverage

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
)

// The bounds below keep one search cheap however many texts there are, since a
// rewritten ruleset can leave thousands stale and as many missing.
const (
	// maxMatches is how many shared features one search counts, rarest first.
	maxMatches = 512
	// maxCompared is how many candidates are compared in full.
	maxCompared = 4
	// minLikeness is the share of trigrams that two texts must have in common.
	minLikeness = 0.5
	// shortText is the most words that a text may have to be found by its trigrams.
	shortText = 6
)

// feature is three characters of 21 bits each, or the hash of some words.
type feature uint64

// similarity finds the text that another most resembles. It is not safe for concurrent use.
type similarity struct {
	texts []*Text
	// grams is filled in only for the texts that are compared in full.
	grams   [][]feature
	holders map[feature][]int32
	// matches counts each text's shared features. It is all zero between searches.
	matches []int32
}

func newSimilarity(texts []*Text) *similarity {
	s := &similarity{texts: texts, grams: make([][]feature, len(texts)), holders: map[feature][]int32{}, matches: make([]int32, len(texts))}
	for i, text := range texts {
		for _, f := range featuresOf(locale.Fold(text.Source)) {
			s.holders[f] = append(s.holders[f], int32(i))
		}
	}
	return s
}

// featuresOf returns what a text is found by: each run of three words, which few
// long texts share; and for a short one, whose every word may change, its trigrams.
func featuresOf(folded string) []feature {
	var features []feature
	words := strings.FieldsFunc(folded, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	if len(words) <= shortText {
		features = trigramsOf(folded)
	}
	hash := fnv.New64a()
	for i := 3; i <= len(words); i++ {
		hash.Reset()
		hash.Write([]byte(strings.Join(words[i-3:i], " ")))
		features = append(features, feature(hash.Sum64()))
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// trigramsOf returns a text's distinct trigrams, sorted. The padding gives its
// two ends a weight that short texts need.
func trigramsOf(folded string) []feature {
	grams := make([]feature, 0, len(folded)+1)
	window := feature(' ')<<21 | ' '
	for _, r := range folded + " " {
		window = (window<<21 | feature(r)) & (1<<63 - 1)
		grams = append(grams, window)
	}
	slices.Sort(grams)
	return slices.Compact(grams)
}

// closest returns the most similar text, or nil if none is similar enough.
func (s *similarity) closest(source string) *Text {
	folded := locale.Fold(source)
	grams := trigramsOf(folded)
	var best *Text
	bestLikeness := 0.0
	for _, i := range s.bestCandidates(s.findCandidates(featuresOf(folded)), len(source)) {
		if s.grams[i] == nil {
			s.grams[i] = trigramsOf(locale.Fold(s.texts[i].Source))
		}
		if l := likeness(grams, s.grams[i]); l >= minLikeness && l > bestLikeness {
			best, bestLikeness = s.texts[i], l
		}
	}
	return best
}

// findCandidates returns the texts that have one of the rarest features, and counts their matches.
func (s *similarity) findCandidates(features []feature) []int32 {
	lists := make([][]int32, len(features))
	for i, f := range features {
		lists[i] = s.holders[f]
	}
	slices.SortStableFunc(lists, func(a, b []int32) int { return cmp.Compare(len(a), len(b)) })
	var candidates []int32
	left := maxMatches
	for _, holders := range lists {
		holders = holders[:min(len(holders), left)]
		left -= len(holders)
		for _, i := range holders {
			s.matches[i]++
			if s.matches[i] == 1 {
				candidates = append(candidates, i)
			}
		}
	}
	return candidates
}

// bestCandidates returns the candidates with the most matches for their length, and resets the counts.
func (s *similarity) bestCandidates(candidates []int32, sourceLength int) []int32 {
	score := func(i int32) float64 { return float64(s.matches[i]) / float64(sourceLength+len(s.texts[i].Source)) }
	best := make([]int32, 0, maxCompared+1)
	for _, i := range candidates {
		at := len(best)
		for at > 0 && score(best[at-1]) < score(i) {
			at--
		}
		best = slices.Insert(best, at, i)[:min(len(best)+1, maxCompared)]
	}
	for _, i := range candidates {
		s.matches[i] = 0
	}
	return best
}

// likeness is the Dice coefficient of two sorted sets.
func likeness(a, b []feature) float64 {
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
