// Package loot rolls weighted tables, and works out their odds and the most that they can give. It knows nothing of
// what an entry gives: that is the type parameter Prize. A roll depends only on the table, the pity counts and the random source.
package loot

import (
	cryptorand "crypto/rand"
	"math/rand/v2"
	"slices"
)

// MaxPicks bounds the picks of one request, those of nested tables included.
const MaxPicks = 1000

// Table is a list of entries to pick from. Tables may nest, but not in a cycle.
type Table[Prize any] struct {
	Key string
	// Rolls is the number of picks in one roll of the table.
	Rolls Dice
	// All gives every entry in place of each pick.
	All bool
	// Pity may be nil.
	Pity *Pity
	// Entries must hold one with a weight above 0, unless All is set.
	Entries []Entry[Prize]
}

// Entry gives Count of its Prize or, if Table is set, rolls that table Count times.
type Entry[Prize any] struct {
	Weight float64
	Count  Dice
	Tag    string
	Prize  Prize
	Table  *Table[Prize]
}

// Pity bounds a run of bad luck: the After-th pick in a row without Tag is drawn from the entries that have it.
// The table must have such an entry, with a weight above 0.
type Pity struct {
	// Key names the count of picks in a row without the tag. Tables may share one.
	Key   string
	Tag   string
	After int
}

// Pick is one entry that a roll chose.
type Pick[Prize any] struct {
	Table *Table[Prize]
	Entry *Entry[Prize]
	// Count is what the entry's dice gave.
	Count int
	// Misses is the table's pity count after this pick, and ByPity says that pity narrowed the choice.
	Misses int
	ByPity bool
}

// Unpredictable returns a random source that nobody can foresee. It is for one goroutine.
func Unpredictable() *rand.Rand {
	var seed [32]byte
	_, _ = cryptorand.Read(seed[:]) // It never fails.
	return rand.New(rand.NewChaCha8(seed))
}

// Roll rolls the table some times, and returns the picks in order. The pick of a nested table comes before that table's
// own picks. Roll updates misses, which holds the pity counts by key and may be nil if no table has pity.
func (t *Table[Prize]) Roll(times int, misses map[string]int, random *rand.Rand) []Pick[Prize] {
	var picks []Pick[Prize]
	give := func(pick Pick[Prize]) {
		pick.Count = pick.Entry.Count.Roll(random)
		picks = append(picks, pick)
		if nested := pick.Entry.Table; nested != nil {
			picks = append(picks, nested.Roll(pick.Count, misses, random)...)
		}
	}
	for range times {
		for range t.Rolls.Roll(random) {
			if !t.All {
				give(t.pick(misses, random))
				continue
			}
			for i := range t.Entries {
				give(Pick[Prize]{Table: t, Entry: &t.Entries[i]})
			}
		}
	}
	return picks
}

func (t *Table[Prize]) pick(misses map[string]int, random *rand.Rand) Pick[Prize] {
	pick := Pick[Prize]{Table: t, ByPity: t.Pity != nil && misses[t.Pity.Key]+1 >= t.Pity.After}
	left := random.Float64() * t.weight(pick.ByPity)
	for i := range t.Entries {
		entry := &t.Entries[i]
		if entry.Weight == 0 || pick.ByPity && !t.tagged(entry) {
			continue
		}
		// If rounding leaves a little over, the last entry takes it.
		pick.Entry, left = entry, left-entry.Weight
		if left < 0 {
			break
		}
	}
	if t.Pity != nil {
		if !t.tagged(pick.Entry) {
			pick.Misses = misses[t.Pity.Key] + 1
		}
		misses[t.Pity.Key] = pick.Misses
	}
	return pick
}

func (t *Table[Prize]) tagged(entry *Entry[Prize]) bool {
	return t.Pity != nil && entry.Tag == t.Pity.Tag
}

// weight adds up the weights of all entries, or of those with the pity's tag.
func (t *Table[Prize]) weight(onlyTagged bool) (sum float64) {
	for i := range t.Entries {
		if !onlyTagged || t.tagged(&t.Entries[i]) {
			sum += t.Entries[i].Weight
		}
	}
	return sum
}

// possible returns the entries that a roll can give.
func (t *Table[Prize]) possible() []Entry[Prize] {
	return slices.DeleteFunc(slices.Clone(t.Entries), func(entry Entry[Prize]) bool { return entry.Weight == 0 && !t.All })
}

// WithNested returns the table and every table that it can roll, each once.
func (t *Table[Prize]) WithNested() []*Table[Prize] {
	tables, seen := []*Table[Prize]{t}, map[*Table[Prize]]bool{t: true, nil: true}
	for i := 0; i < len(tables); i++ {
		for _, entry := range tables[i].Entries {
			if !seen[entry.Table] {
				tables, seen[entry.Table] = append(tables, entry.Table), true
			}
		}
	}
	return tables
}
