package translation

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/token"
)

// TokenMismatch is how a translation's {tokens} differ from its source's.
// Their order and how often each is used are the translator's choice.
type TokenMismatch struct {
	Lost, Invented []string
}

// CompareTokens returns the difference, and whether there is one.
func CompareTokens(source, text string) (TokenMismatch, bool) {
	wanted, found := tokensOf(source), tokensOf(text)
	mismatch := TokenMismatch{Lost: without(wanted, found), Invented: without(found, wanted)}
	return mismatch, len(mismatch.Lost)+len(mismatch.Invented) > 0
}

// String completes the sentence "the translation …".
func (m TokenMismatch) String() string {
	var faults []string
	if len(m.Lost) > 0 {
		faults = append(faults, "loses "+strings.Join(m.Lost, ", "))
	}
	if len(m.Invented) > 0 {
		faults = append(faults, "invents "+strings.Join(m.Invented, ", "))
	}
	return strings.Join(faults, " and ")
}

// tokensOf returns the distinct tokens of a text, sorted.
func tokensOf(text string) []string {
	tokens := token.All(text)
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

func without(tokens, sorted []string) []string {
	var rest []string
	for _, token := range tokens {
		if _, found := slices.BinarySearch(sorted, token); !found {
			rest = append(rest, token)
		}
	}
	return rest
}

func warnOfTokens(node shape.Node, source, text string) {
	if mismatch, differ := CompareTokens(source, text); differ {
		node.Warnf(CodeTokenMismatch, "the translation %s", mismatch)
	}
}
