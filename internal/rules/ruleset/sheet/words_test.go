package sheet

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
)

// FuzzWords holds hasWord to trying every position.
func FuzzWords(f *testing.F) {
	f.Add("Witchfinder, sea-WITCH2", "witch")
	f.Add("ÉÉ hedge \u00a0Mage", "Hedge mage")
	f.Fuzz(func(t *testing.T, text, word string) {
		text, word = fold(text), fold(word)
		require.Equal(t, text, fold(text))
		runes, length := []rune(" "+text+" "), len([]rune(word))
		want := false
		for i := 1; i+length < len(runes) && length > 0; i++ {
			bounded := !unicode.IsLetter(runes[i-1]) && !unicode.IsLetter(runes[i+length])
			want = want || bounded && strings.HasPrefix(string(runes[i:i+length]), word)
		}
		require.Equal(t, want, hasWord(text, word))
	})
}
