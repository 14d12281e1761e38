package ruleset

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

// Holding says what a catalog's entries are.
type Holding string

// What a catalog can hold.
const (
	HoldsRows      Holding = "rows"
	HoldsCreatures Holding = "creatures"
	HoldsItems     Holding = "items"
)

// FilterType says what values a filter takes.
type FilterType string

// The filter types.
const (
	FilterNumber FilterType = "number"
	FilterText   FilterType = "text"
	FilterTags   FilterType = "tags"
)

// Catalog is a list of things to pick from.
type Catalog struct {
	Term
	Holds   Holding
	Feeds   []string
	Filters []*Filter
	Entries []*Entry
	// Lender is the ruleset whose catalog this one starts from, or nil.
	Lender *Ruleset

	positions map[string]int
	// inline says that the ruleset's own file has all the entries.
	inline bool
	// header is the catalog as written, without its entries.
	header *jsondoc.Value
}

// Filter is a property by which a catalog's entries are narrowed down.
type Filter struct {
	Term
	Type FilterType
	// StartFrom names the field whose value a picker starts with, or is "".
	StartFrom string
}

// Entry returns an entry, hidden or not, or nil.
func (c *Catalog) Entry(key string) *Entry {
	if i, found := c.positions[key]; found {
		return c.Entries[i]
	}
	return nil
}

// Filter returns a filter, or nil.
func (c *Catalog) Filter(key string) *Filter { return find(c.Filters, key) }

// put adds an entry, or replaces the one with its key in place.
func (c *Catalog) put(entry *Entry) {
	position, found := c.positions[entry.Key]
	if !found {
		position = len(c.Entries)
		c.positions[entry.Key], c.Entries = position, append(c.Entries, nil)
	}
	entry.Position, c.Entries[position] = position, entry
}

func (r *reader) readCatalog(n shape.Node) *Catalog {
	catalog := &Catalog{
		Term:      readTerm(n),
		Holds:     shape.Word(n.Key("holds"), HoldsRows, HoldsRows, HoldsCreatures, HoldsItems),
		Feeds:     shape.Each(n.Key("feeds"), 1, 8, r.readListKey),
		Filters:   readKeyed(n.Key("filters"), 0, 8, r.readFilter),
		positions: map[string]int{},
	}
	if !n.Value.Is(jsondoc.Object) {
		return catalog
	}
	catalog.header = without(n.Value, "entries")
	if feeds := n.Key("feeds"); feeds.Present() && catalog.Holds != HoldsRows {
		feeds.Failf("is only for a catalog that holds rows; this one holds %s", catalog.Holds)
	}
	switch asset := n.Key("asset"); {
	case n.Key("from").Present():
		if asset.Present() {
			asset.Failf("cannot stand beside from; write the entries that you add under entries")
		}
		r.borrow(n.Key("from"), catalog)
	case ruletext.OneKey(n, "entries", "asset") == "entries":
		catalog.inline = true
	case asset.Present():
		r.readAsset(asset, catalog)
	}
	r.readEntries(n.Key("entries"), catalog, KindRulesets, r.Key)
	return catalog
}

func (r *reader) readFilter(n shape.Node) *Filter {
	filter := &Filter{Term: readTerm(n), Type: shape.Word(n.Key("type").Required(), "", FilterNumber, FilterText, FilterTags)}
	if field := r.readField(n.Key("startFrom").Key("field").Required()); field != nil {
		filter.StartFrom = field.ID
	}
	return filter
}

func (r *Ruleset) readField(n shape.Node) *sheet.Field {
	if !n.Expect(jsondoc.String) {
		return nil
	}
	field := r.Layout.Field(n.Value.Text)
	if field == nil {
		var known []string
		for _, other := range r.Layout.Fields {
			known = append(known, other.ID)
		}
		failUnknown(n, "a field of the sheet", known)
	}
	return field
}

// List returns one of the sheet's lists, or nil.
func (r *Ruleset) List(key string) *sheet.List {
	if i := slices.IndexFunc(r.Layout.Lists, func(list sheet.List) bool { return list.ID == key }); i >= 0 {
		return &r.Layout.Lists[i]
	}
	return nil
}

func (r *Ruleset) readListKey(n shape.Node) string {
	if n.Expect(jsondoc.String) && r.List(n.Value.Text) == nil {
		var known []string
		for _, list := range r.Layout.Lists {
			known = append(known, list.ID)
		}
		failUnknown(n, "a list of the sheet", known)
	}
	return n.Value.Str()
}

func (r *reader) readAsset(asset shape.Node, catalog *Catalog) {
	if want := rulepack.CatalogPath(catalog.Key); asset.Expect(jsondoc.String) && asset.Value.Text != want {
		asset.Failf("is %.80q; it must be %q", asset.Value.Text, want)
	}
	file, found := r.externals.catalogFile(catalog.Key, asset)
	if !found {
		return
	}
	file.Only("schemaVersion", "catalog", "entries")
	ruletext.Exactly(file.Key("schemaVersion"), 1)
	if named := file.Key("catalog").Required(); named.Expect(jsondoc.String) && named.Value.Text != catalog.Key {
		named.Failf("is %.80q, but this is the file of the catalog %q", named.Value.Text, catalog.Key)
	}
	r.readEntries(file.Key("entries").Required(), catalog, KindCatalogs, catalogDefinitionKey(r.Key, catalog.Key))
}

// borrow starts a catalog from another ruleset's. The entries were sound there,
// so one that uses a name which this ruleset lacks only loses that part.
func (r *reader) borrow(from shape.Node, catalog *Catalog) {
	lender, lent := r.findLent(from)
	if lent == nil {
		return
	}
	if lent.Holds != catalog.Holds {
		from.Failf(`the borrowed catalog holds %s; say "holds": %q here too`, lent.Holds, lent.Holds)
		return
	}
	catalog.Lender = lender
	if !slices.Contains(r.Lenders, lender) {
		r.Lenders = append(r.Lenders, lender)
	}
	warned := false
	for _, original := range lent.Entries {
		doc := original.Doc()
		if filters := doc.Get("filters"); filters != nil {
			// A borrower may leave out the filters that it has no use for.
			filters.Members = slices.DeleteFunc(filters.Members, func(m jsondoc.Member) bool { return catalog.Filter(m.Key) == nil })
		}
		n, report := shape.Read(doc, CodeInvalid)
		entry := r.readEntry(n, catalog)
		entry.json, entry.Address, entry.Label, entry.Summary = original.json, original.Address, original.Label, original.Summary
		catalog.put(entry)
		if report.Errors() > 0 && !warned {
			warned = true
			from.Warnf(CodeBorrowedMisfit, "the borrowed entry %q does not fit this ruleset, and others may not: %s",
				entry.Key, report.Problems[0].Diagnostic().Message)
		}
	}
}

func (r *reader) findLent(from shape.Node) (*Ruleset, *Catalog) {
	rulesetKey, catalogKey := from.Key("ruleset").Required(), from.Key("catalog").Required()
	switch key := ruletext.Slug(rulesetKey, maxKeyLength); key {
	case "":
		return nil, nil
	case r.Key:
		rulesetKey.Failf("a ruleset cannot borrow from itself")
		return nil, nil
	}
	lender := r.externals.lender(rulesetKey)
	if lender == nil {
		r.lenderFailed = true
		return nil, nil
	}
	return lender, readReference(catalogKey, lender.Catalogs, "a catalog of "+lender.Key)
}
