package rulesetview

import "github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"

// Layered returns the rules that the view shows, for code that plays by them.
func (v *View) Layered() *ruleset.Layered { return v.layered }

// ShowPrice returns a price that was worked out from the cost that the ruleset writes.
func (v *View) ShowPrice(price, written ruleset.Cost) *Price { return &Price{v, price, written} }

// ShowPlace returns a place as the reader sees it, or nil for nil.
func (v *View) ShowPlace(place *ruleset.Place) *Place { return maybe(place, v.place) }

// ItemsThat answers a query on the items that pass a test.
func (v *View) ItemsThat(passes func(*ruleset.Entry) bool, query Query) (Matches, error) {
	return v.find(v.itemCatalogs(), query, passes)
}
