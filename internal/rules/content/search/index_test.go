package search_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
)

func indexOf(documents ...search.Document) *search.Index {
	return search.NewIndex(documents, func(d search.Document) search.Document { return d })
}

func TestSpellingsThatReadTheSameFindEachOther(t *testing.T) {
	for _, pair := range [][2]string{
		{"Épée", "EPEE"}, {"ゴブリン", "ごぶりん"}, {"ｺﾞﾌﾞﾘﾝ", "ごぶりん"}, {"Ｏｒｃ", "orc"},
		{"Half Elf", "half-elf"}, {"ハーフ・エルフ", "はーふえるふ"}, {"“Ka‘u”", `"ka'u"`},
		{"Half\u2011Elf", "half-elf"}, {"1\u20136", "1\u22126"}, {"Zauber\u00ADstab", "zauberstab"}, {"Brass lantern", "lantern\u3000brass"},
	} {
		require.True(t, indexOf(search.Document{Name: pair[0]}).Find(search.Parse(pair[1])).Has(0), pair)
		require.True(t, indexOf(search.Document{Name: pair[1]}).Find(search.Parse(pair[0])).Has(0), pair)
	}
	require.False(t, indexOf(search.Document{Name: "ゴブリン"}).Find(search.Parse("こふりん")).Has(0), "voicing spells the word")
}

func TestTheIndexFindsWhatAScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("abAé_- \nカか\x00")
	text := func(most int) string {
		runes := make([]rune, random.IntN(most))
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return string(runes)
	}
	documents := make([]search.Document, 150)
	for i := range documents {
		documents[i] = search.Document{Key: text(5), Name: text(8), Texts: []string{text(12), text(12)}}
	}
	index := indexOf(documents...)
	for range 300 {
		query := text(7)
		words, result := search.Parse(query).Words(), index.Find(search.Parse(query))
		for i, d := range documents {
			all := locale.Fold(d.Key + " " + d.Name + " " + strings.Join(d.Texts, " "))
			want := !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
			require.Equal(t, want, result.Has(i), "%q in %q", query, d)
		}
	}
	require.Empty(t, search.Select([]search.Document{}, indexOf().Find(search.Parse("a"))))
}

func TestTheExactNameScoresHighest(t *testing.T) {
	result := indexOf(
		search.Document{Name: "Rope"},
		search.Document{Name: "Lamp", Texts: []string{"A brass lantern."}},
		search.Document{Name: "Lantern of brass"},
		search.Document{Name: "Brass lantern oil"},
		search.Document{Key: "brass_lantern", Name: "Lamp"},
		search.Document{Name: "Brass Lantern"},
	).Find(search.Parse(" brass  lantern"))
	for position := range 6 {
		require.Equal(t, search.Score(position), result.Score(position))
	}
	require.Equal(t, []int{5, 4, 3, 2, 1}, search.SelectByRelevance([]int{0, 1, 2, 3, 4, 5}, result))
}

func TestALargeIndexKnowsItsSizeAndAnswersInFewSteps(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	documents := make([]search.Document, 100_000)
	for i := range documents {
		documents[i] = search.Document{Key: fmt.Sprint("item_", i), Name: fmt.Sprint("Lantern", i%1000, " brass", i%97)}
	}
	before := heap()
	index := indexOf(documents...)
	require.InEpsilon(t, heap()-before, index.Size(), 0.2)

	result := index.Find(search.Parse("brass42 lantern123"))
	require.Len(t, search.Select(documents, result), 1)
	require.Less(t, result.Work, len(documents)/10)
	t.Log(index.Size(), "bytes;", result.Work, "steps")
}
