package sheet

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isSpace is JavaScript's idea of whitespace, which the format was defined by.
func isSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

// fold returns text in a form that is equal for all its spellings in any letter
// case, with one space for each run of whitespace and none at the ends.
func fold(text string) string {
	return strings.Map(foldRune, strings.Join(strings.FieldsFunc(text, isSpace), " "))
}

// foldRune returns the lowest letter that differs from r only by case.
func foldRune(r rune) rune {
	lowest := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if other < lowest && unicode.IsLetter(other) {
			lowest = other
		}
	}
	return lowest
}

// hasWord reports whether a word or phrase occurs in text with no letter just
// before or after it. Both are folded. Digits end a word, so "Guard3" has "guard".
func hasWord(text, word string) bool {
	for start := 0; word != ""; start++ {
		found := strings.Index(text[start:], word)
		if found < 0 {
			break
		}
		start += found
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[start+len(word):])
		if !unicode.IsLetter(before) && !unicode.IsLetter(after) {
			return true
		}
	}
	return false
}
