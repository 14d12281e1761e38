package ruleset

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// maxUnsold bounds the unsold filters of a market and of all its layers together.
const maxUnsold = 24

// Market says where items are sold, and by whom.
type Market struct {
	Prices []*PriceLevel
	// Places are in order of size, smallest first.
	Places  []*Place
	BuyBack *float64
	Sellers []*Seller
	Unsold  []ItemFilter

	sales []sale
}

// PriceLevel is a named multiplier of list prices.
type PriceLevel struct {
	Term
	Times   float64
	Default bool
}

// Place is a size of settlement.
type Place struct {
	Term
	// Size is the place's position in the market's list.
	Size  int
	Purse Cost
}

// Seller is a kind of merchant.
type Seller struct {
	Term
	Sells []ItemFilter
	// Place is the smallest place that has this seller; nil means any.
	Place *Place
	// Stock is the base table that the seller's odd stock is rolled on, or nil.
	Stock *LootTable
	// removedBy holds the declared layers that name the seller; see Layered.SellerRemovedBy.
	removedBy LayerSet
}

// sale says where, and how many at a time, the items that match are sold.
type sale struct {
	filter  ItemFilter
	place   *Place
	limited string
}

// Has reports whether this place is at least as large as needed. A nil place stands for any.
func (p *Place) Has(needed *Place) bool { return p == nil || needed == nil || p.Size >= needed.Size }

// SellerRemovedBy returns the applied layers that remove a seller. If they
// would leave the market with nobody, they remove nobody.
func (l *Layered) SellerRemovedBy(seller *Seller) LayerSet {
	stays := func(s *Seller) bool { return !l.Applied.Meets(s.removedBy) }
	if !slices.ContainsFunc(l.Ruleset.Items.Market.Sellers, stays) {
		return 0
	}
	return seller.removedBy & l.Applied
}

// ForSale reports whether any seller may offer an entry.
func (l *Layered) ForSale(entry *Entry) bool {
	item := entry.Item
	return item != nil && !item.neverSold && !l.Applied.Meets(entry.HiddenBy|item.UnsoldBy) && l.Price(item.Cost).Coin != nil
}

// Sells reports whether an entry is among a seller's wares in a place; a nil place stands for any.
func (l *Layered) Sells(seller *Seller, entry *Entry, place *Place) bool {
	return l.ForSale(entry) && anyMatches(seller.Sells, entry.Item) && place.Has(seller.Place) && place.Has(entry.Item.Place)
}

// readMarket reads all but the sellers, which name loot tables and so are read after them.
func (items *Items) readMarket(n shape.Node) *Market {
	if !n.Expect(jsondoc.Object) {
		return nil
	}
	market := &Market{
		Prices:  readPriceLevels(n.Key("prices").Required()),
		BuyBack: optional(n.Key("buyBack"), n.Key("buyBack").FloatOr(0, 0, math.MaxFloat64)),
		Unsold:  shape.Each(n.Key("unsold"), 1, maxUnsold, items.readFilter),
	}
	market.Places = readKeyed(n.Key("places").Required(), 1, 12, func(n shape.Node) *Place {
		return &Place{Term: readTerm(n), Purse: items.readCost(n.Key("purse"))}
	})
	for size, place := range market.Places {
		place.Size = size
	}
	market.sales = shape.Each(n.Key("sold"), 0, 48, func(n shape.Node) sale {
		rule := market.readSale(n)
		rule.filter = items.readFilter(n.Key("filter").Required())
		return rule
	})
	return market
}

func readPriceLevels(n shape.Node) []*PriceLevel {
	defaults := 0
	levels := readKeyed(n, 1, 8, func(n shape.Node) *PriceLevel {
		level := &PriceLevel{readTerm(n), n.Key("times").Required().FloatOr(1, 0, math.MaxFloat64), n.Key("default").BoolOr(false)}
		if level.Default {
			defaults++
		}
		return level
	})
	if len(levels) > 0 && defaults != 1 {
		n.Failf(`must have exactly one price with "default": true; it has %d`, defaults)
	}
	return levels
}

func (m *Market) readSale(n shape.Node) sale {
	rule := sale{place: readReference(n.Key("place"), m.Places, "a place of the market")}
	if limited := n.Key("limited").Value; limited.Is(jsondoc.String) || limited.Is(jsondoc.Number) {
		rule.limited = strings.Clone(limited.Text)
	}
	return rule
}

// place settles where an item is sold: as the item itself says, or else as the first matching rule does.
func (m *Market) place(item *Item, own sale) {
	item.Place, item.Limited = own.place, own.limited
	for _, rule := range m.sales {
		if rule.filter.Matches(item) {
			item.Place, item.Limited = cmp.Or(item.Place, rule.place), cmp.Or(item.Limited, rule.limited)
		}
	}
	item.neverSold = item.neverSold || anyMatches(m.Unsold, item)
}

func (items *Items) readSeller(n shape.Node) *Seller {
	return &Seller{
		Term:  readTerm(n),
		Sells: shape.Each(n.Key("sells").Required(), 1, 12, items.readFilter),
		Place: readReference(n.Key("place"), items.Market.Places, "a place of the market"),
		Stock: readReference(n.Key("stock").Key("table").Required(), items.LootTables, "a loot table"),
	}
}
