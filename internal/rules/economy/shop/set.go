package shop

import (
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// Set holds the shops of one revision.
type Set struct {
	// Shops is in order of key.
	Shops []*Shop
	Items *Items

	byKey    map[string]*Shop
	wallets  map[string]Currency
	findings []content.Finding

	// lootTables holds nil for a table that has an error.
	lootTables   map[string]*LootTable
	writtenMoney []writtenMoney
}

var sets = content.Derive(readSet, KindShops, KindPools, KindPromotions, KindLootTables)

// Of returns the shops of a snapshot, which are read once.
func Of(snapshot *content.Snapshot) *Set { return sets.Of(snapshot) }

// Check reports what is wrong with a bundle's currencies, shops, pools, promotions and categories.
func Check(snapshot *content.Snapshot) []content.Finding { return slices.Clone(Of(snapshot).findings) }

// Shop returns the shop with a key, or nil.
func (s *Set) Shop(key string) *Shop { return s.byKey[key] }

// SuggestShop returns `; did you mean "x"?` for a key that is nearly a shop's, or "".
func (s *Set) SuggestShop(key string) string {
	return shape.Suggest(key, slices.Sorted(maps.Keys(s.byKey)))
}

func readSet(snapshot *content.Snapshot) *Set {
	s := &Set{Items: &Items{snapshot: snapshot, objects: map[string]*Item{}}, byKey: map[string]*Shop{}, wallets: map[string]Currency{}}
	s.readEach(KindCurrencies, "currency", s.declareCurrency)
	s.readLootTables()
	pools := map[string]*Pool{}
	s.readEach(KindPools, "pool", func(r reader, n shape.Node) { pools[r.definition.Key] = r.pool(n) })
	s.readEach(KindShops, "shop", func(r reader, n shape.Node) {
		shop := r.shop(n, pools)
		s.Shops, s.byKey[shop.Key] = append(s.Shops, shop), shop
	})
	s.addShopWallets()
	s.readEach(KindPromotions, "promotion", func(r reader, n shape.Node) {
		if shop := s.owner(n.Key("targetShop")); shop != nil {
			shop.Promotions = append(shop.Promotions, r.promotion(n, shop))
		}
	})
	s.readEach(KindCategories, "category", func(r reader, n shape.Node) {
		if shop := s.owner(n.Key("shop")); shop != nil {
			shop.Categories = append(shop.Categories, r.category(n, shop))
		}
	})
	s.checkStackSizes()
	s.checkWrittenMoney()
	return s
}

func (s *Set) readEach(kind, form string, read func(reader, shape.Node)) {
	for _, definition := range s.Items.snapshot.Definitions(kind) {
		root, report := shape.Read(definition.Body, codeInvalid)
		warnUnknownKeys(root, form)
		read(reader{definition: definition, items: s.Items, set: s}, root)
		s.findings = append(s.findings, definition.Findings(report)...)
	}
}

// owner returns the shop that a promotion or a category belongs to, or nil.
func (s *Set) owner(n shape.Node) *Shop {
	definition, hint := readReference(n, s.Items.snapshot, KindShops)
	switch {
	case definition != nil:
		return s.byKey[definition.Key]
	case hint != "":
		n.FailCodef(codeUnknownRef, "%s", hint)
	default:
		n.Warnf(codeNoEffect, "names no shop, so this definition has no effect")
	}
	return nil
}

// checkStackSizes checks only the items that a shop trades, because the others may be any object.
func (s *Set) checkStackSizes() {
	seen := map[*content.Definition]bool{nil: true}
	for _, shop := range s.Shops {
		for _, product := range shop.AllProducts() {
			if definition := product.Item.Definition; !seen[definition] {
				seen[definition] = true
				root, report := shape.Read(definition.Body, codeInvalid)
				readStackSize(root)
				s.findings = append(s.findings, definition.Findings(report)...)
			}
		}
	}
}
