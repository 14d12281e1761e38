package loot

import "math"

// Most returns, for each thing that measure names, the most of it that one roll of a table can give. Measure says what an
// entry gives at its highest count, apart from its nested table. Amounts must not be negative, and stop at math.MaxInt64.
func Most[Prize any, Thing comparable](table *Table[Prize], measure func(Entry[Prize]) (Thing, int64)) map[Thing]int64 {
	known := map[*Table[Prize]]map[Thing]int64{nil: {}}
	var mostOf func(*Table[Prize]) map[Thing]int64
	mostOf = func(t *Table[Prize]) map[Thing]int64 {
		if most, found := known[t]; found {
			return most
		}
		most := map[Thing]int64{}
		for _, entry := range t.possible() {
			own, amount := measure(entry)
			ofEntry := map[Thing]int64{own: amount}
			for thing, nested := range mostOf(entry.Table) {
				ofEntry[thing] = AddTimes(ofEntry[thing], nested, entry.Count.Max())
			}
			for thing, amount := range ofEntry {
				if t.All {
					most[thing] = AddTimes(most[thing], amount, t.Rolls.Max())
				} else {
					most[thing] = max(most[thing], AddTimes(0, amount, t.Rolls.Max()))
				}
			}
		}
		known[t] = most
		return most
	}
	return mostOf(table)
}

// MostPicks returns the most picks that one roll can make, those of nested tables included.
func (t *Table[Prize]) MostPicks() int64 {
	return Most(t, func(Entry[Prize]) (string, int64) { return "picks", 1 })["picks"]
}

// AddTimes returns sum + amount×times, or math.MaxInt64 if that is less. No argument may be negative.
func AddTimes(sum, amount int64, times int) int64 {
	if times > 0 && amount > (math.MaxInt64-sum)/int64(times) {
		return math.MaxInt64
	}
	return sum + amount*int64(times)
}
