package rulesetview

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
)

// LootTable is a weighted list of what can be found.
type LootTable struct {
	Term
	Rolls string
	Lines []*LootLine
	// ReplacedBy is nil for a table of the base.
	ReplacedBy *Layer
}

// LootLine is one outcome of a table.
type LootLine struct {
	Entry  *Entry
	Filter *ItemFilter
	Unit   *Coin
	Weight int
	Count  string
	// DropsNothing marks a line whose coin is removed or whose entry is missing. Its weight still counts.
	DropsNothing bool
}

// LootTables lists the tables in force.
func (v *View) LootTables() []*LootTable { return each(v.ruleset().Items.LootTables, v.lootTable) }

// LootTable returns the table in force under a key, or nil.
func (v *View) LootTable(key string) *LootTable {
	tables := v.ruleset().Items.LootTables
	if i := slices.IndexFunc(tables, func(t *ruleset.LootTable) bool { return t.Key == key }); i >= 0 {
		return v.lootTable(tables[i])
	}
	return nil
}

func (v *View) lootTable(base *ruleset.LootTable) *LootTable {
	table := v.layered.LootTable(base)
	return &LootTable{*v.term(&table.Term), table.Rolls, each(table.Lines, v.lootLine), maybe(table.Layer, v.layer)}
}

func (v *View) lootLine(line ruleset.LootLine) *LootLine {
	shown := &LootLine{Entry: maybe(line.Entry, v.entry), Unit: maybe(line.Coin, v.coin), Weight: line.Weight, Count: line.Count}
	if line.Filter != nil {
		shown.Filter = v.itemFilter(*line.Filter)
	}
	shown.DropsNothing = shown.Entry == nil && shown.Filter == nil && (shown.Unit == nil || shown.Unit.IsRemoved())
	return shown
}
