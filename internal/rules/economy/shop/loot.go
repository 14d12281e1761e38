package shop

import (
	"math/rand/v2"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/model"
)

// LootTable is a definition of kind economy-loot-tables. An entry's prize is what one of its count gives: a unit of an
// item, some cents, or a step of a fact. It is the zero posting for an entry that gives nothing by itself.
type LootTable struct {
	*loot.Table[model.Posting]
	// Name is the key, unless the author wrote one.
	Name Text
	// Most holds the most of each asset that one roll can give.
	Most model.Holdings
	// PickLimit is the most picks that one roll can make.
	PickLimit int
	// PityAssets names the pity counts that a roll reads and changes.
	PityAssets []model.Asset
	// Odds returns the odds of each outcome. The caller must not change them.
	Odds func() []LootOdds
	// slots is the most inventory slots that one roll can fill.
	slots int64
}

// LootOdds is one outcome of a LootTable, with its odds.
type LootOdds = loot.Odds[model.Posting]

// RangeOf returns the least and the most that an outcome gives.
func RangeOf(odds LootOdds) (least, most model.Posting) {
	least, most = odds.Prize, odds.Prize
	least.Delta, most.Delta = least.Delta*int64(odds.Count.Min()), most.Delta*int64(odds.Count.Max())
	return least, most
}

func newLootTable(table *loot.Table[model.Posting], name Text, items *Items) *LootTable {
	t := &LootTable{Table: table, Name: name, PickLimit: int(table.MostPicks())}
	t.Odds = sync.OnceValue(func() []LootOdds { return loot.OddsOf(table) })
	t.Most = loot.Most(table, func(entry loot.Entry[model.Posting]) (model.Asset, int64) {
		return entry.Prize.Asset, loot.AddTimes(0, entry.Prize.Delta, entry.Count.Max())
	})
	delete(t.Most, model.Asset{})
	t.slots = loot.Most(table, func(entry loot.Entry[model.Posting]) (model.AssetKind, int64) {
		return entry.Prize.Kind, items.Get(entry.Prize.Key).slotsFor(int64(entry.Count.Max()))
	})[model.AssetItem]
	for _, nested := range table.WithNested() {
		if nested.Pity != nil {
			t.PityAssets = append(t.PityAssets, model.PityAsset(nested.Pity.Key))
		}
	}
	return t
}

// slotsFor returns how many inventory slots some units fill.
func (i *Item) slotsFor(units int64) int64 {
	return (units + int64(i.StackSize) - 1) / int64(i.StackSize)
}

// Rolled is what rolling a loot table gave.
type Rolled struct {
	Picks []model.LootPick
	// Postings has one posting for each asset, in the order in which they were first picked.
	Postings []model.Posting
	// Pity holds the new value of each pity count that changed.
	Pity model.Holdings
}

// Draw rolls the table some times for a player, whose holdings must include PityAssets. Call it only when nothing can
// refuse the request any more, or the player could roll again for free. Check room beforehand against Most.
func (t *LootTable) Draw(times int, holdings model.Holdings, random *rand.Rand) Rolled {
	misses := map[string]int{}
	for _, asset := range t.PityAssets {
		misses[asset.Key] = int(holdings[asset])
	}
	rolled := Rolled{Pity: model.Holdings{}}
	for _, pick := range t.Roll(times, misses, random) {
		record := recordPick(pick)
		rolled.Picks = append(rolled.Picks, record)
		rolled.Postings = append(rolled.Postings, record.Posting)
	}
	rolled.Postings = addUp(rolled.Postings)
	for _, asset := range t.PityAssets {
		if count := int64(misses[asset.Key]); count != holdings[asset] {
			rolled.Pity[asset] = count
		}
	}
	return rolled
}

func recordPick(pick loot.Pick[model.Posting]) model.LootPick {
	record := model.LootPick{Table: pick.Table.Key, Posting: pick.Entry.Prize, Tag: pick.Entry.Tag, ByPity: pick.ByPity}
	record.Delta *= int64(pick.Count)
	if pick.Entry.Table != nil {
		record.NestedTable = pick.Entry.Table.Key
	}
	if pick.Table.Pity != nil {
		record.PityCount = &pick.Misses
	}
	return record
}

// addUp returns one posting for each asset, in the order of first mention. It leaves out postings of 0.
func addUp(postings []model.Posting) (sums []model.Posting) {
	indexes := map[model.Asset]int{}
	for _, posting := range postings {
		if at, listed := indexes[posting.Asset]; listed {
			sums[at].Delta += posting.Delta
		} else if posting.Delta != 0 {
			indexes[posting.Asset], sums = len(sums), append(sums, posting)
		}
	}
	return sums
}
