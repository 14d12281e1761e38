package rulesetview

import (
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
)

// Item is the part of an entry that makes it a thing to own.
type Item struct {
	Category, Rarity *Term
	Tags             []*Term
	IsService        bool
	// BasePrice is the price as written, whatever the layers do.
	BasePrice *Price
	Place     *Place
	Limited   *string
	IsForSale bool
	UnsoldBy  []*Layer
}

// ItemFilter matches the items that have all of its terms.
type ItemFilter struct{ Category, Rarity, Tag *Term }

// Unsold takes the items that match off the market.
type Unsold struct {
	Filter *ItemFilter
	// AddedBy is nil for a filter of the base.
	AddedBy *Layer
}

// Market says where items are sold, and by whom.
type Market struct {
	BuyBack *float64

	view   *View
	market *ruleset.Market
}

// PriceLevel is a named multiplier of list prices.
type PriceLevel struct {
	Term
	Times     float64
	IsDefault bool
}

// Place is a size of settlement.
type Place struct {
	Term
	Purse *Price
}

// Seller is a kind of merchant.
type Seller struct {
	Term
	Sells     []*ItemFilter
	Place     *Place
	RemovedBy []*Layer

	view   *View
	seller *ruleset.Seller
}

// ItemCategories lists the categories of items.
func (v *View) ItemCategories() []*Term { return each(v.ruleset().Items.Categories, v.term) }

// ItemRarities lists the rarities of items.
func (v *View) ItemRarities() []*Term { return each(v.ruleset().Items.Rarities, v.term) }

// ItemTags lists the tags of items.
func (v *View) ItemTags() []*Term { return each(v.ruleset().Items.Tags, v.term) }

// Item is nil unless the entry is an item.
func (e *Entry) Item() *Item {
	v := e.view
	return maybe(e.entry.Item, func(item *ruleset.Item) *Item {
		return &Item{
			Category: maybe(item.Category, v.term), Rarity: maybe(item.Rarity, v.term), Tags: each(item.Tags, v.term),
			IsService: item.Service, BasePrice: v.writtenPrice(item.Cost),
			Place: maybe(item.Place, v.place), Limited: optional(item.Limited),
			IsForSale: v.layered.ForSale(e.entry), UnsoldBy: v.applied(item.UnsoldBy),
		}
	})
}

func (v *View) itemFilter(f ruleset.ItemFilter) *ItemFilter {
	return &ItemFilter{maybe(f.Category, v.term), maybe(f.Rarity, v.term), maybe(f.Tag, v.term)}
}

func (v *View) place(p *ruleset.Place) *Place { return &Place{*v.term(&p.Term), v.price(p.Purse)} }

// Market is nil if the ruleset has none.
func (v *View) Market() *Market {
	return maybe(v.ruleset().Items.Market, func(m *ruleset.Market) *Market { return &Market{m.BuyBack, v, m} })
}

// PriceLevels lists the multipliers of list prices.
func (m *Market) PriceLevels() []*PriceLevel {
	return each(m.market.Prices, func(p *ruleset.PriceLevel) *PriceLevel { return &PriceLevel{*m.view.term(&p.Term), p.Times, p.Default} })
}

// Places lists the sizes of settlement, smallest first.
func (m *Market) Places() []*Place { return each(m.market.Places, m.view.place) }

// Unsold lists the base's filters, then each applied layer's.
func (m *Market) Unsold() []*Unsold {
	v := m.view
	unsold := each(m.market.Unsold, func(f ruleset.ItemFilter) *Unsold { return &Unsold{Filter: v.itemFilter(f)} })
	for _, layer := range v.layered.Layers() {
		for _, filter := range layer.Unsold {
			unsold = append(unsold, &Unsold{v.itemFilter(filter), v.layer(layer)})
		}
	}
	return unsold
}

// Sellers lists the sellers who trade, or all of them; with a place, only those that it has.
func (m *Market) Sellers(place *string, includeRemoved bool) ([]*Seller, error) {
	in, err := m.view.declaredPlace(place)
	return where(each(m.market.Sellers, m.view.seller), func(s *Seller) bool {
		return in.Has(s.seller.Place) && (includeRemoved || !s.IsRemoved())
	}), err
}

// Seller returns a seller, removed or not, or nil.
func (m *Market) Seller(key string) *Seller {
	return maybe(first(m.market.Sellers, func(s *ruleset.Seller) bool { return s.Key == key }), m.view.seller)
}

func (v *View) seller(s *ruleset.Seller) *Seller {
	return &Seller{*v.term(&s.Term), each(s.Sells, v.itemFilter), maybe(s.Place, v.place), v.layersIn(v.layered.SellerRemovedBy(s)), v, s}
}

func (v *View) declaredPlace(key *string) (*ruleset.Place, error) {
	places := v.ruleset().Items.Market.Places
	term, err := declaredTerm("place", each(places, func(p *ruleset.Place) *ruleset.Term { return &p.Term }), key)
	return first(places, func(p *ruleset.Place) bool { return &p.Term == term }), err
}

// IsRemoved reports whether the seller has left the market.
func (s *Seller) IsRemoved() bool { return len(s.RemovedBy) > 0 }

// Stock is the table that the seller's odd stock is rolled on, or nil.
func (s *Seller) Stock() *LootTable { return maybe(s.seller.Stock, s.view.lootTable) }

// Wares answers a query on what the seller offers in a place, or anywhere. A removed seller offers nothing.
func (s *Seller) Wares(query Query, place *string) (Matches, error) {
	in, err := s.view.declaredPlace(place)
	if err != nil {
		return Matches{}, err
	}
	return s.view.find(s.view.itemCatalogs(), query, func(entry *ruleset.Entry) bool {
		return !s.IsRemoved() && s.view.layered.Sells(s.seller, entry, in)
	})
}
