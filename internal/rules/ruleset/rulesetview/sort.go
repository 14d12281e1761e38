package rulesetview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
)

// sort orders entries, which arrive as declared, or by relevance if that is their order.
func (v *View) sort(catalogs []*ruleset.Catalog, entries []*ruleset.Entry, order *Sort) error {
	switch {
	case order == nil:
		return nil
	case (order.By == SortFilter) != (order.Filter != nil):
		return badInput("`sort.filter` must be given when `sort.by` is FILTER, and only then")
	case order.By != SortDeclared && order.By != SortRelevance:
		v.sortByLabel(catalogs, entries)
	}
	switch order.By {
	case SortPrice:
		v.sortByPrice(entries, order.Descending)
	case SortFilter:
		filter, err := declaredFilter(catalogs, *order.Filter)
		if err != nil {
			return err
		}
		v.sortByFilter(entries, filter, order.Descending)
	default:
		if order.Descending {
			slices.Reverse(entries)
		}
	}
	return nil
}

func (v *View) sortByLabel(catalogs []*ruleset.Catalog, entries []*ruleset.Entry) {
	if len(catalogs) != 1 {
		locale.SortBy(v.Locale(), entries, v.entryLabel)
		return
	}
	ranks := v.index(catalogs[0]).ranks()
	slices.SortFunc(entries, func(a, b *ruleset.Entry) int { return cmp.Compare(ranks[a.Position], ranks[b.Position]) })
}

// sortByPrice keeps each currency together, since families never convert into each other.
func (v *View) sortByPrice(entries []*ruleset.Entry, descending bool) {
	currencies := v.ruleset().Items.Currencies
	priced := moveToFront(entries, func(entry *ruleset.Entry) bool {
		return entry.Item != nil && v.layered.Price(entry.Item.Cost).Coin != nil
	})
	slices.SortStableFunc(priced, func(a, b *ruleset.Entry) int {
		x, y := a.Item.Cost, b.Item.Cost
		byCurrency := cmp.Compare(slices.Index(currencies, x.Coin.Currency), slices.Index(currencies, y.Coin.Currency))
		return cmp.Or(byCurrency, directed(cmp.Compare(x.Worth(), y.Worth()), descending))
	})
}

func (v *View) sortByFilter(entries []*ruleset.Entry, filter *ruleset.Filter, descending bool) {
	numeric := filter.Type == ruleset.FilterNumber
	valued := moveToFront(entries, func(entry *ruleset.Entry) bool {
		value := valueOf(entry, filter)
		return value != nil && (numeric || len(value.Texts) > 0)
	})
	if numeric {
		slices.SortStableFunc(valued, func(a, b *ruleset.Entry) int {
			return directed(cmp.Compare(valueOf(a, filter).Number, valueOf(b, filter).Number), descending)
		})
		return
	}
	// Reversing before and after a stable sort turns it around, and leaves ties as they were.
	if descending {
		slices.Reverse(valued)
		defer slices.Reverse(valued)
	}
	locale.SortBy(v.Locale(), valued, func(entry *ruleset.Entry) string {
		return strings.Join(each(v.filterOptions(entry, valueOf(entry, filter)), func(o *Option) string { return o.Label }), " ")
	})
}

// moveToFront partitions entries in place, keeping their order, and returns those that pass.
func moveToFront(entries []*ruleset.Entry, passes test) []*ruleset.Entry {
	rest := where(entries, func(entry *ruleset.Entry) bool { return !passes(entry) })
	front := entries[:copy(entries, where(entries, passes))]
	copy(entries[len(front):], rest)
	return front
}

func directed(order int, descending bool) int {
	if descending {
		return -order
	}
	return order
}
