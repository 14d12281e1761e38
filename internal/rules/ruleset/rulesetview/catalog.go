package rulesetview

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
)

// Catalog is a list of things to pick from.
type Catalog struct {
	Term
	Holds ruleset.Holding

	view    *View
	catalog *ruleset.Catalog
}

// Filter is a property by which a catalog's entries are narrowed down.
type Filter struct {
	Term
	Type      ruleset.FilterType
	StartFrom *string

	catalog *Catalog
	filter  *ruleset.Filter
}

// FilterOption is a text or tag that some entries have.
type FilterOption struct {
	Value, Label string
	EntryCount   int
}

// Entry is one thing in a catalog.
type Entry struct {
	view  *View
	entry *ruleset.Entry
}

// FilterValue is what an entry says for one filter.
type FilterValue struct {
	Term
	Number  *float64
	Options []*Option
}

// Row is what picking an entry adds to one list of a sheet.
type Row struct {
	List string
	// Values is what to store, and DisplayValues the same with its texts translated.
	Values, DisplayValues *jsondoc.Value
}

// Catalogs lists the catalogs.
func (v *View) Catalogs() []*Catalog { return each(v.ruleset().Catalogs, v.catalog) }

// Catalog returns a catalog, or nil.
func (v *View) Catalog(key string) *Catalog { return maybe(v.ruleset().Catalog(key), v.catalog) }

func (v *View) catalog(c *ruleset.Catalog) *Catalog { return &Catalog{*v.term(&c.Term), c.Holds, v, c} }

// Entry returns the entry named "<catalog>/<entry>", hidden or not, or nil.
func (v *View) Entry(reference string) *Entry {
	catalogKey, entryKey, _ := strings.Cut(reference, "/")
	return maybe(v.ruleset().Catalog(catalogKey), func(c *ruleset.Catalog) *Entry { return maybe(c.Entry(entryKey), v.entry) })
}

func (v *View) entry(entry *ruleset.Entry) *Entry { return &Entry{v, entry} }

// Entry returns an entry, hidden or not, or nil.
func (c *Catalog) Entry(key string) *Entry { return maybe(c.catalog.Entry(key), c.view.entry) }

// BorrowedFrom is the key of the ruleset that the catalog starts from, if any.
func (c *Catalog) BorrowedFrom() *string {
	return maybe(c.catalog.Lender, func(lender *ruleset.Ruleset) *string { return &lender.Key })
}

// Feeds lists the sheet's lists that the catalog adds rows to.
func (c *Catalog) Feeds() []*List { return each(c.catalog.Feeds, c.view.Sheet().listWith) }

// Filters lists the catalog's own filters.
func (c *Catalog) Filters() []*Filter {
	return each(c.catalog.Filters, func(f *ruleset.Filter) *Filter {
		return &Filter{*c.view.term(&f.Term), f.Type, optional(f.StartFrom), c, f}
	})
}

// values visits what the entries that are not hidden say for the filter.
func (f *Filter) values(visit func(*ruleset.FilterValue)) {
	for _, entry := range f.catalog.catalog.Entries {
		if value := entry.Value(f.filter); value != nil && !f.catalog.view.layered.Hides(entry) {
			visit(value)
		}
	}
}

// Options lists the texts or tags in use, in the order of the reader's language.
// One stands for many entries, so no entry's override names it.
func (f *Filter) Options() []*FilterOption {
	view := f.catalog.view
	var options []*FilterOption
	byValue := map[string]*FilterOption{}
	f.values(func(value *ruleset.FilterValue) {
		for i, text := range value.Texts {
			if byValue[text] == nil {
				byValue[text] = &FilterOption{Value: text, Label: view.translator.Text(text)}
				options = append(options, byValue[text])
			}
			if slices.Index(value.Texts, text) == i {
				byValue[text].EntryCount++
			}
		}
	})
	locale.SortBy(view.Locale(), options, func(o *FilterOption) string { return o.Label })
	return options
}

// Numbers lists the distinct numbers in use, rising.
func (f *Filter) Numbers() []float64 {
	var numbers []float64
	if f.Type == ruleset.FilterNumber {
		f.values(func(value *ruleset.FilterValue) { numbers = append(numbers, value.Number) })
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// Key is the entry's id in its catalog.
func (e *Entry) Key() string { return e.entry.Key }

// Reference is the name by which sheets and loot tables refer to the entry.
func (e *Entry) Reference() string { return e.entry.Reference() }

// Label is the entry's name.
func (e *Entry) Label() string { return e.view.entryLabel(e.entry) }

// Summary may be absent.
func (e *Entry) Summary() *string {
	return optional(e.view.entryText(e.entry, "summary", e.entry.Summary))
}

// IsHidden reports whether the entry has left pickers and shops.
func (e *Entry) IsHidden() bool { return e.view.layered.Hides(e.entry) }

// HiddenBy lists the applied layers that hide the entry.
func (e *Entry) HiddenBy() []*Layer { return e.view.applied(e.entry.HiddenBy) }

// Price is nil for an entry that is not an item, has no cost, or whose currency is gone.
func (e *Entry) Price() *Price {
	if e.entry.Item == nil {
		return nil
	}
	return e.view.price(e.entry.Item.Cost)
}

// Filters lists what the entry says for its catalog's filters.
func (e *Entry) Filters() []*FilterValue {
	return each(e.entry.Filters, func(value ruleset.FilterValue) *FilterValue {
		shown := &FilterValue{Term: *e.view.term(&value.Filter.Term), Options: e.view.filterOptions(e.entry, &value)}
		if value.Filter.Type == ruleset.FilterNumber {
			shown.Number = &value.Number
		}
		return shown
	})
}

// filterOptions labels the text or the tags that an entry has for a filter.
func (v *View) filterOptions(entry *ruleset.Entry, value *ruleset.FilterValue) []*Option {
	at := entry.Address.Child("filters").Child(value.Filter.Key)
	if value.Filter.Type == ruleset.FilterText {
		return []*Option{{Value: value.Texts[0], Label: v.value(at, value.Texts[0])}}
	}
	return v.options(at, value.Texts, nil)
}

// Rows lists what picking the entry adds to a sheet.
func (e *Entry) Rows() []*Row {
	return eachAt(e.entry.Address.Child("rows"), e.entry.Doc().Get("rows").Elements(), func(at translation.Address, doc *jsondoc.Value) *Row {
		return e.view.row(at.Child("values"), doc.Get("list").Str(), doc.Get("values"))
	})
}

func (v *View) row(at translation.Address, listKey string, values *jsondoc.Value) *Row {
	row := &Row{List: listKey, Values: values, DisplayValues: values.Shallow()}
	for i, cell := range values.Fields() {
		if cell.Value.Is(jsondoc.String) {
			row.DisplayValues.Members[i].Value = jsondoc.NewString(v.cell(at.Child(cell.Key), listKey, cell.Key, cell.Value.Text))
		}
	}
	return row
}

// cell returns a stored text as it is shown: free text translated, or an enum's label.
func (v *View) cell(at translation.Address, listKey, columnKey, stored string) string {
	if v.ruleset().IsTextCell(listKey, columnKey) {
		return v.value(at, stored)
	}
	if option := v.Sheet().columnOption(listKey, columnKey, stored); option != nil {
		return option.Label
	}
	return stored
}

// Document returns the entry as the view's document has it.
func (e *Entry) Document() *jsondoc.Value {
	return e.view.layered.EntryDocument(e.entry, e.view.translation())
}
