package ruleset

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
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
	// Only is nil for a seller who sells to anyone.
	Only *Only
	// removedBy holds the declared layers that name the seller; see Layered.SellerRemovedBy.
	removedBy LayerSet
}

// Only says whom a seller sells to.
type Only struct {
	// Requirement is nil if it cannot be read, and then nobody meets it.
	Requirement *sheet.Requirement
	// Label may be empty.
	Label ruletext.Text
}

// sale says where, and how many at a time, the items that match are sold.
type sale struct {
	filter  ItemFilter
	place   *Place
	limited string
	limit   *loot.Dice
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

// isTraded reports whether an entry is an item that has a price and that no layer hides.
func (l *Layered) isTraded(entry *Entry) bool {
	return entry.Item != nil && !l.Hides(entry) && l.Price(entry.Item.Cost).Coin != nil
}

// MayStock reports whether a seller may offer an entry from their rolled stock.
func (l *Layered) MayStock(entry *Entry) bool { return l.isTraded(entry) && !entry.Item.CursedOrFake }

// ForSale reports whether any seller may offer an entry among their usual wares.
func (l *Layered) ForSale(entry *Entry) bool {
	return l.MayStock(entry) && !entry.Item.unsold && !l.Applied.Meets(entry.Item.UnsoldBy)
}

// Buys reports whether a seller pays for an entry.
func (l *Layered) Buys(seller *Seller, entry *Entry) bool {
	return l.Ruleset.Items.Market.BuyBack != nil && l.isTraded(entry) && anyMatches(seller.Sells, entry.Item)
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
	if market.BuyBack != nil && *market.BuyBack > 1 {
		n.Key("buyBack").Warnf(CodeValueUnusable, "is above 1, so selling would pay more than buying costs; at play it counts as 1")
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
	if n.Key("limited").Present() {
		rule.limit = new(readLimit(n.Key("limited")))
	}
	return rule
}

// readLimit reads a whole number or dice. The format does not check a limit, so anything else is a warning, and reads as 0.
func readLimit(n shape.Node) loot.Dice {
	if number, ok := n.Value.Float(); ok && number >= 0 && number <= math.MaxInt32 && number == math.Trunc(number) {
		return loot.Fixed(int(number))
	}
	dice, ok := loot.ParseDice(n.Value.Str())
	if !ok {
		n.Warnf(CodeValueUnusable, `is neither a whole number nor dice such as "1d4"; at play it counts as 0`)
	}
	return dice
}

// place settles where an item is sold: as the item itself says, or else as the first matching rule does.
func (m *Market) place(item *Item, own sale) {
	item.Place, item.Limited, item.Limit = own.place, own.limited, own.limit
	for _, rule := range m.sales {
		if rule.filter.Matches(item) {
			item.Place, item.Limited = cmp.Or(item.Place, rule.place), cmp.Or(item.Limited, rule.limited)
			item.Limit = cmp.Or(item.Limit, rule.limit)
		}
	}
	item.unsold = anyMatches(m.Unsold, item)
}

func (r *Ruleset) readSeller(n shape.Node) *Seller {
	items := &r.Items
	return &Seller{
		Term:  readTerm(n),
		Sells: shape.Each(n.Key("sells").Required(), 1, 12, items.readFilter),
		Place: readReference(n.Key("place"), items.Market.Places, "a place of the market"),
		Stock: readReference(n.Key("stock").Key("table").Required(), items.LootTables, "a loot table"),
		Only:  r.readSellerOnly(n.Key("only")),
	}
}

// readSellerOnly reads whom a seller sells to. The format does not check that, so a fault in it is only a warning.
func (r *Ruleset) readSellerOnly(n shape.Node) *Only {
	if !n.Present() {
		return nil
	}
	only := &Only{}
	if label := n.Value.Get("label").Str(); label != "" {
		only.Label = ruletext.TextAt(n.Key("label"), label)
	}
	apart, report := shape.Read(n.Value, CodeInvalid)
	only.Requirement = r.Layout.ReadRequirement(apart)
	if report.Errors() > 0 {
		only.Requirement = nil
		n.Warnf(CodeValueUnusable, "cannot be read, so this seller sells to nobody: %s", report.Problems[0].Diagnostic().Message)
	}
	return only
}
