package ruleset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// Items is what a ruleset says of items and money. It is empty if it says nothing.
type Items struct {
	Categories, Rarities, Tags []*Term
	Currencies                 []*Currency
	// Coins are those of all families.
	Coins      []*Coin
	Market     *Market
	LootTables []*LootTable
}

// Item is the part of a catalog entry that makes it a thing to own.
type Item struct {
	Category, Rarity *Term
	Tags             []*Term
	Cost             Cost
	Service          bool
	// Place is the smallest place that sells the item; nil means any.
	Place *Place
	// Limited is how many a place has on one day, as it is written. Limit is the same as dice, and nil means no bound.
	Limited string
	Limit   *loot.Dice
	// CursedOrFake marks an item that no seller offers, even from their rolled stock.
	CursedOrFake bool
	// UnsoldBy holds the declared layers that take the item off the market.
	UnsoldBy LayerSet
	// unsold marks an item that the base market does not sell.
	unsold bool
}

// ItemFilter matches the items that have all of its terms.
type ItemFilter struct{ Category, Rarity, Tag *Term }

// Matches reports whether the item has every term of the filter.
func (f ItemFilter) Matches(item *Item) bool {
	return (f.Category == nil || f.Category == item.Category) &&
		(f.Rarity == nil || f.Rarity == item.Rarity) &&
		(f.Tag == nil || slices.Contains(item.Tags, f.Tag))
}

func anyMatches(filters []ItemFilter, item *Item) bool {
	return slices.ContainsFunc(filters, func(f ItemFilter) bool { return f.Matches(item) })
}

// readVocabulary reads the parts that everything else about items refers to.
func (items *Items) readVocabulary(n shape.Node) {
	term := func(n shape.Node) *Term { return new(readTerm(n)) }
	items.Categories = readKeyed(n.Key("categories").Required(), 1, 24, term)
	items.Rarities = readKeyed(n.Key("rarities"), 0, 12, term)
	items.Tags = readKeyed(n.Key("tags"), 0, 48, term)
	items.Currencies = readKeyed(n.Key("currencies"), 0, 6, items.readCurrency)
}

func (items *Items) readFilter(n shape.Node) ItemFilter {
	someOf(n, "rarity", "category", "tag")
	return ItemFilter{
		Category: readReference(n.Key("category"), items.Categories, "an item category"),
		Rarity:   readReference(n.Key("rarity"), items.Rarities, "a rarity"),
		Tag:      readReference(n.Key("tag"), items.Tags, "an item tag"),
	}
}

func (items *Items) readItem(n shape.Node) *Item {
	item := &Item{
		Category:     readReference(n.Key("category").Required(), items.Categories, "an item category"),
		Rarity:       readReference(n.Key("rarity"), items.Rarities, "a rarity"),
		Tags:         readReferences(n.Key("tags"), 0, 16, items.Tags, "an item tag"),
		Cost:         items.readCost(n.Key("cost")),
		Service:      isOn(n.Value.Get("service")),
		CursedOrFake: n.Value.Get("passesFor") != nil || isOn(n.Value.Get("binds").Get("cursed")),
	}
	market := items.Market
	if market == nil {
		market = &Market{}
	}
	tooLarge := func(level *PriceLevel) bool { return float64(item.Cost.Worth())*level.Times > MaxWorth }
	if item.Cost.Coin != nil && slices.ContainsFunc(market.Prices, tooLarge) {
		n.Key("cost").Warnf(CodeValueUnusable, "is worth more than %d at one of the price levels, and cannot be paid there", int64(MaxWorth))
	}
	market.place(item, market.readSale(n.Key("sold")))
	return item
}

// isOn reads a switch whose other forms are only carried.
func isOn(v *jsondoc.Value) bool { return v != nil && (v.IsTrue() || !v.Is(jsondoc.Bool)) }

// readQuantity reads a whole number or dice, as text.
func readQuantity(n shape.Node, fallback string, least, most int) string {
	switch {
	case !n.Present():
		return fallback
	case n.Value.Is(jsondoc.String):
		text := strings.Clone(ruletext.Dice(n))
		if dice, _ := loot.ParseDice(text); dice.Min() < 0 {
			n.Warnf(CodeValueUnusable, "can come to less than 0, which counts as 0 at play")
		}
		return text
	}
	return strconv.Itoa(n.IntOr(least, least, most))
}
