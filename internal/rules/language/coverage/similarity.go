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
	// maxVotes is how many nominations one search takes, from its rarest features.
	maxVotes = 512
	// finalists is how many candidates are compared in full.
	finalists = 4
	// minLikeness is the share of trigrams that two texts must have in common.
	minLikeness = 0.5
	// shortText is the most words that a text may have to be nominated by its trigrams.
	shortText = 6
)

// feature is three characters of 21 bits each, or the hash of some words.
type feature uint64

// similarity finds the text that another most resembles. It is not safe for concurrent use.
type similarity struct {
	texts []*Text
	// grams is filled in for finalists only.
	grams   [][]feature
	holders map[feature][]int32
	// votes is all zero between searches.
	votes []int32
}

func newSimilarity(texts []*Text) *similarity {
	s := &similarity{texts: texts, grams: make([][]feature, len(texts)), holders: map[feature][]int32{}, votes: make([]int32, len(texts))}
	for i, text := range texts {
		for _, f := range featuresOf(locale.Fold(text.Source)) {
			s.holders[f] = append(s.holders[f], int32(i))
		}
	}
	return s
}

// featuresOf returns what nominates a text: each run of three words, which few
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
	for _, i := range s.elect(s.nominate(featuresOf(folded)), len(source)) {
		if s.grams[i] == nil {
			s.grams[i] = trigramsOf(locale.Fold(s.texts[i].Source))
		}
		if l := likeness(grams, s.grams[i]); l >= minLikeness && l > bestLikeness {
			best, bestLikeness = s.texts[i], l
		}
	}
	return best
}

// nominate gives a vote to each text that has one of the rarest features, and returns those texts.
func (s *similarity) nominate(features []feature) []int32 {
	lists := make([][]int32, len(features))
	for i, f := range features {
		lists[i] = s.holders[f]
	}
	slices.SortStableFunc(lists, func(a, b []int32) int { return cmp.Compare(len(a), len(b)) })
	var nominees []int32
	left := maxVotes
	for _, holders := range lists {
		holders = holders[:min(len(holders), left)]
		left -= len(holders)
		for _, i := range holders {
			if s.votes[i]++; s.votes[i] == 1 {
				nominees = append(nominees, i)
			}
		}
	}
	return nominees
}

// elect returns the nominees with the most votes for their length, and clears the votes.
func (s *similarity) elect(nominees []int32, sourceLength int) []int32 {
	score := func(i int32) float64 { return float64(s.votes[i]) / float64(sourceLength+len(s.texts[i].Source)) }
	leaders := make([]int32, 0, finalists+1)
	for _, i := range nominees {
		at := len(leaders)
		for at > 0 && score(leaders[at-1]) < score(i) {
			at--
		}
		leaders = slices.Insert(leaders, at, i)[:min(len(leaders)+1, finalists)]
	}
	for _, i := range nominees {
		s.votes[i] = 0
	}
	return leaders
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
