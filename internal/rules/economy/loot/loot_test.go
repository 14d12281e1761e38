package loot_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
)

type (
	table = loot.Table[string]
	entry = loot.Entry[string]
)

var once = loot.Fixed(1)

// chest makes one pick, which may roll a table that makes several.
func chest(pity *loot.Pity) *table {
	relics := &table{Key: "relics", Rolls: loot.Dice{Count: 1, Sides: 3}, Entries: []entry{
		{Prize: "crown", Weight: 1, Count: once}, {Prize: "gems", Weight: 3, Count: once},
	}}
	kit := &table{Key: "kit", Rolls: once, All: true, Entries: []entry{{Prize: "torch", Count: once}, {Table: relics, Count: loot.Fixed(2)}}}
	return &table{Key: "chest", Rolls: once, Pity: pity, Entries: []entry{
		{Prize: "rope", Weight: 12, Count: loot.Dice{Count: 1, Sides: 4}}, {Prize: "gems", Weight: 5, Count: once},
		{Table: relics, Weight: 1, Count: once, Tag: "rare"}, {Table: kit, Weight: 0.5, Count: once, Tag: "rare"},
		{Prize: "nothing", Weight: 1.5, Count: once}, {Prize: "never", Count: once, Tag: "rare"},
	}}
}

const million = 1_000_000

func TestAMillionPicksAgreeWithTheProbabilities(t *testing.T) {
	plain, random := chest(nil), rand.New(rand.NewPCG(1, 2))
	hits, lastHit := map[string]float64{}, map[string]int{}
	for i := 1; i <= million; i++ {
		for _, pick := range plain.Roll(1, nil, random) {
			if prize := pick.Entry.Prize; pick.Entry.Table == nil && lastHit[prize] != i {
				hits[prize], lastHit[prize] = hits[prize]+1, i
			}
		}
	}
	all := loot.OddsOf(plain)
	require.Len(t, all, len(hits))
	require.InDelta(t, 0.6, all[0].Probability, 0)
	for _, odds := range all {
		deviation := math.Sqrt(odds.Probability * (1 - odds.Probability) / million)
		require.InDelta(t, odds.Probability, hits[odds.Prize]/million, 4*deviation, odds.Prize)
	}
}

func TestAMillionPicksAgreeWithTheRatesAndPityNeverFails(t *testing.T) {
	kind, random := chest(&loot.Pity{Key: "luck", Tag: "rare", After: 10}), rand.New(rand.NewPCG(3, 4))
	hits, misses, run, longest := map[string]float64{}, map[string]int{}, 0, 0
	for range million {
		picks := kind.Roll(1, misses, random)
		due := run == 9
		run++
		if picks[0].Entry.Tag == "rare" {
			run = 0
		}
		if picks[0].Misses != run || picks[0].ByPity != due {
			t.Fatalf("after %d misses the pick is %+v", run, picks[0])
		}
		longest = max(longest, run)
		for _, pick := range picks {
			hits[pick.Entry.Prize]++
		}
	}
	require.Equal(t, 9, longest)
	require.Zero(t, hits["never"])
	for _, odds := range loot.OddsOf(kind) {
		require.InEpsilon(t, odds.Rate, hits[odds.Prize]/million, 0.015, odds.Prize)
	}
}

func TestTablesWithOneKeyShareACount(t *testing.T) {
	short, misses := chest(&loot.Pity{Key: "luck", Tag: "rare", After: 3}), map[string]int{"luck": 7}
	require.True(t, short.Roll(1, misses, loot.Unpredictable())[0].ByPity, "a longer table left the count above this one's bound")
	require.Equal(t, map[string]int{"luck": 0}, misses)
}

func TestNoRollPassesTheMostAndSomeRollReachesIt(t *testing.T) {
	box := chest(nil)
	most := loot.Most(box, func(e entry) (string, int64) { return e.Prize, int64(e.Count.Max()) })
	delete(most, "")
	require.Equal(t, map[string]int64{"rope": 4, "gems": 6, "crown": 6, "torch": 1, "nothing": 1}, most)
	random, mostPicks := rand.New(rand.NewPCG(5, 6)), 0
	for range 20_000 {
		picks, given := box.Roll(1, nil, random), map[string]int64{}
		mostPicks = max(mostPicks, len(picks))
		for _, pick := range picks {
			if pick.Entry.Table == nil {
				given[pick.Entry.Prize] += int64(pick.Count)
				require.LessOrEqual(t, given[pick.Entry.Prize], most[pick.Entry.Prize])
			}
		}
	}
	require.EqualValues(t, box.MostPicks(), mostPicks)
}

func TestTheMostOfADeepTableStopsAtTheLargestNumber(t *testing.T) {
	deep := chest(nil)
	for range 100 {
		deep = &table{Rolls: once, All: true, Entries: []entry{{Table: deep, Count: once}, {Table: deep, Count: once}}}
	}
	require.EqualValues(t, int64(math.MaxInt64), deep.MostPicks())
}

func TestDiceAreReadAsPeopleWriteThem(t *testing.T) {
	for written, want := range map[string]string{"2d6": "2d6", "D8 + 2": "1d8+2", "1d4-1": "1d4-1", "12": "12"} {
		dice, ok := loot.ParseDice(written)
		require.True(t, ok, written)
		require.Equal(t, want, dice.String())
	}
	for _, written := range []string{"", "0d6", "1d0", "1-4", "d", "1000d6", "2d6+", "-3"} {
		_, ok := loot.ParseDice(written)
		require.False(t, ok, written)
	}
}
