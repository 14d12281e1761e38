package ruleset

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// LootTable is a weighted list of what can be found.
type LootTable struct {
	Term
	// Rolls is a number or dice.
	Rolls string
	Lines []LootLine
	// Layer is the layer that this table is a replacement in; nil for a base table.
	Layer *Layer
}

// LootLine is one outcome of a table. It has one of EntryName, Filter and Coin.
type LootLine struct {
	// EntryName is "<catalog>/<entry>". Entry is nil if a catalog file lacks it.
	EntryName string
	Entry     *Entry
	Filter    *ItemFilter
	Coin      *Coin
	Weight    int
	// Count is a number or dice.
	Count string
}

// LootTable returns what stands in for a base table: the last applied layer's
// replacement, else the table itself.
func (l *Layered) LootTable(base *LootTable) *LootTable {
	for _, layer := range slices.Backward(l.Layers()) {
		if replacement := find(layer.lootTables, base.Key); replacement != nil {
			return replacement
		}
	}
	return base
}

func (r *Ruleset) readLootTable(n shape.Node) *LootTable {
	table := &LootTable{
		Term:  readTerm(n),
		Rolls: readQuantity(n.Key("rolls"), "1", 0, 20),
		Lines: shape.Each(n.Key("entries").Required(), 1, 48, r.readLootLine),
	}
	if rolls, _ := loot.ParseDice(table.Rolls); rolls.Max() > loot.MaxPicks {
		n.Key("rolls").Warnf(CodeValueUnusable, "can come to %d, but at play the picks stop at %d", rolls.Max(), loot.MaxPicks)
	}
	return table
}

func (r *Ruleset) readLootLine(n shape.Node) LootLine {
	line := LootLine{Weight: n.Key("weight").IntOr(1, 1, 1000), Count: readQuantity(n.Key("count"), "1", 1, 999)}
	switch ruletext.OneKey(n, "item", "filter", "coins") {
	case "item":
		line.EntryName, line.Entry = n.Value.Get("item").Str(), r.readItemName(n.Key("item"))
	case "filter":
		line.Filter = new(r.Items.readFilter(n.Key("filter")))
	case "coins":
		line.Coin = readReference(n.Key("coins"), r.Items.Coins, "a coin of this ruleset")
	}
	return line
}

func (r *Ruleset) readItemName(n shape.Node) *Entry {
	if !n.Expect(jsondoc.String) {
		return nil
	}
	catalogKey, entryKey, _ := strings.Cut(n.Value.Text, "/")
	catalog := r.Catalog(catalogKey)
	switch {
	case entryKey == "":
		n.Failf("is %.80q; it must be <catalog id>/<entry id>", n.Value.Text)
	case catalog == nil:
		n.Failf("%.80q is not a catalog%s", catalogKey, shape.Suggest(catalogKey, keysOf(r.Catalogs)))
	case catalog.Holds != HoldsItems:
		n.Failf("the catalog %q holds %s, not items", catalogKey, catalog.Holds)
	case catalog.Entry(entryKey) != nil:
		return catalog.Entry(entryKey)
	case catalog.inline:
		n.Failf("the catalog %q has no entry %.80q%s", catalogKey, entryKey, shape.Suggest(entryKey, keysOf(catalog.Entries)))
	case len(catalog.Entries) > 0:
		n.Warnf(CodeEntryMissing, "the catalog %q has no entry %.80q, so this line drops nothing", catalogKey, entryKey)
	}
	return nil
}
