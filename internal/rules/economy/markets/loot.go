package markets

import (
	"math/rand/v2"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// Loot rolls the table with that key, and returns what drops into a bag.
func (r *Rules) Loot(bag model.BagContents, key string, random *rand.Rand) ([]Change, error) {
	i := slices.IndexFunc(r.items.LootTables, func(table *ruleset.LootTable) bool { return table.Key == key })
	if i < 0 {
		return nil, r.refuse(model.CodeNotFound, "unknown_table", "table", key).At("table")
	}
	changes := r.roll(r.items.LootTables[i], func(item *ruleset.Item) bool { return !item.Service }, random)
	if refusal := r.checkCounts(bag, changes); refusal != nil {
		return nil, refusal
	}
	return changes, nil
}

// roll rolls the table that stands in for a base table. Of the items that are not hidden, it gives only those that are wanted.
func (r *Rules) roll(base *ruleset.LootTable, wanted func(*ruleset.Item) bool, random *rand.Rand) []Change {
	written := r.layered.LootTable(base)
	// A line's prize is the keys that it picks evenly among. A pick of a line without any is spent.
	table := loot.Table[[]string]{Rolls: loot.Fixed(1)}
	for _, line := range written.Lines {
		count, _ := loot.ParseDice(line.Count)
		table.Entries = append(table.Entries, loot.Entry[[]string]{Weight: float64(line.Weight), Count: count, Prize: r.keysOf(line, wanted)})
	}
	rolls, _ := loot.ParseDice(written.Rolls)
	var changes []Change
	for _, pick := range table.Roll(min(rolls.Roll(random), loot.MaxPicks), nil, random) {
		if keys := pick.Entry.Prize; len(keys) > 0 {
			changes = append(changes, Change{keys[random.IntN(len(keys))], int64(pick.Count)})
		}
	}
	return netChanges(changes)
}

// keysOf lists the coin or the items that a line can give.
func (r *Rules) keysOf(line ruleset.LootLine, wanted func(*ruleset.Item) bool) (keys []string) {
	drops := func(entry *ruleset.Entry) bool {
		return entry.Item != nil && !r.layered.Hides(entry) && wanted(entry.Item)
	}
	switch {
	case line.Coin != nil && !r.isRemoved(line.Coin):
		return []string{line.Coin.Key}
	case line.Entry != nil && drops(line.Entry):
		return []string{line.Entry.Reference()}
	case line.Filter == nil:
		return nil
	}
	for _, catalog := range r.layered.Ruleset.Catalogs {
		for _, entry := range catalog.Entries {
			if drops(entry) && line.Filter.Matches(entry.Item) {
				keys = append(keys, entry.Reference())
			}
		}
	}
	return keys
}
