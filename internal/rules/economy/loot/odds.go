package loot

import "math"

// Outcome is a prize with its count. Entries that give the same, in any of the nested tables, are one outcome.
type Outcome[Prize comparable] struct {
	Prize Prize
	Count Dice
}

// Odds says how likely one pick of a table is to end in an outcome, with nested tables followed.
type Odds[Prize comparable] struct {
	Outcome[Prize]
	// Probability is the chance of getting it at least once, without pity.
	Probability float64
	// Rate is how often it comes per pick in the long run, with pity. Each table is taken to have its pity count to itself.
	Rate float64
}

// OddsOf returns the odds of each outcome, in the order of the entries. No dice of the table may have a sum below 0.
func OddsOf[Prize comparable](table *Table[Prize]) []Odds[Prize] {
	return oddsByTable[Prize]{}.of(table)
}

// oddsByTable keeps a table that is nested in several others from being worked out again.
type oddsByTable[Prize comparable] map[*Table[Prize]][]Odds[Prize]

func (known oddsByTable[Prize]) of(t *Table[Prize]) []Odds[Prize] {
	if all, found := known[t]; found {
		return all
	}
	var all []Odds[Prize]
	indexes := map[Outcome[Prize]]int{}
	total, tagged := t.weight(false), t.weight(true)
	for _, entry := range t.possible() {
		for _, odds := range known.ofEntry(entry) {
			if _, listed := indexes[odds.Outcome]; !listed {
				indexes[odds.Outcome], all = len(all), append(all, Odds[Prize]{Outcome: odds.Outcome})
			}
			sum := &all[indexes[odds.Outcome]]
			if t.All {
				sum.Probability += (1 - sum.Probability) * odds.Probability
				sum.Rate += odds.Rate
			} else {
				sum.Probability += odds.Probability * entry.Weight / total
				sum.Rate += odds.Rate * t.longRunShare(&entry, total, tagged)
			}
		}
	}
	known[t] = all
	return all
}

// ofEntry returns the odds once an entry has been picked.
func (known oddsByTable[Prize]) ofEntry(entry Entry[Prize]) (all []Odds[Prize]) {
	if entry.Table == nil {
		return []Odds[Prize]{{Outcome[Prize]{entry.Prize, entry.Count}, 1, 1}}
	}
	for _, odds := range known.of(entry.Table) {
		odds.Probability = entry.Count.atLeastOnce(entry.Table.Rolls.atLeastOnce(odds.Probability))
		odds.Rate *= entry.Count.Mean() * entry.Table.Rolls.Mean()
		all = append(all, odds)
	}
	return all
}

// longRunShare returns the share of the table's picks that go to an entry, given the weight of all entries and of the tagged ones.
func (t *Table[Prize]) longRunShare(entry *Entry[Prize], total, tagged float64) float64 {
	if t.Pity == nil || tagged == total {
		return entry.Weight / total
	}
	// One tagged pick ends each run of picks, and a run is on average (1 - (1-chance)^After) / chance picks long.
	chance := tagged / total
	share := min(chance/-math.Expm1(float64(t.Pity.After)*math.Log1p(-chance)), 1)
	if t.tagged(entry) {
		return share * entry.Weight / tagged
	}
	return (1 - share) * entry.Weight / (total - tagged)
}
