package locale

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/lorekeep/lorekeep/model"
)

func newCollator(l model.Locale) *collate.Collator {
	return collate.New(language.Make(string(l)), collate.Numeric)
}

// Comparer returns a comparison in the order of SortBy. It is for one goroutine.
func Comparer(l model.Locale) func(a, b string) int { return newCollator(l).CompareString }

// SortBy sorts items by their texts as a reader of l expects, with 2 before 10.
// Items with equal texts keep their order.
func SortBy[T any](l model.Locale, items []T, text func(T) string) {
	type keyed struct {
		key  []byte
		item T
	}
	// A collator keeps state, so each sort has its own.
	collator := newCollator(l)
	var buffer collate.Buffer
	sorted := make([]keyed, len(items))
	for i, item := range items {
		sorted[i] = keyed{collator.KeyFromString(&buffer, text(item)), item}
	}
	slices.SortStableFunc(sorted, func(a, b keyed) int { return bytes.Compare(a.key, b.key) })
	for i := range sorted {
		items[i] = sorted[i].item
	}
}

// plainLetters spells out what Unicode does not decompose but people type plainly.
var plainLetters = strings.NewReplacer(
	"æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "\u0640", "", "・", "",
	"’", "'", "‘", "'", "ʼ", "'", "“", `"`, "”", `"`,
)

// optionalMarks are the accents and vowel points that a searcher leaves out.
// Other marks, such as Devanagari vowels and Japanese voicing, spell the word.
var optionalMarks = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036F, Stride: 1},
	{Lo: 0x0591, Hi: 0x05BD, Stride: 1},
	{Lo: 0x05BF, Hi: 0x05C2, Stride: 1},
	{Lo: 0x064B, Hi: 0x065F, Stride: 1},
	{Lo: 0x0670, Hi: 0x0670, Stride: 1},
}}

// Fold returns the form in which texts are searched: without letter case,
// accents or character width, with one kind of hyphen, and with katakana written
// as hiragana. Fold both the text and what is looked for.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(optionalMarks, r) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text)))
	return strings.Map(commonSpelling, norm.NFC.String(plainLetters.Replace(bare)))
}

// commonSpelling returns the one character that stands for all those read as r, or -1 if r is invisible.
func commonSpelling(r rune) rune {
	const softHyphen, zeroWidthSpace, wordJoiner = '\u00AD', '\u200B', '\u2060'
	switch {
	case r == softHyphen, r == zeroWidthSpace, r == wordJoiner:
		return -1
	case unicode.Is(unicode.Dash, r):
		return '-'
	case 'ァ' <= r && r <= 'ヶ', r == 'ヽ', r == 'ヾ':
		return r - 'ァ' + 'ぁ'
	}
	return r
}
