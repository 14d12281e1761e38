package ruleset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// Entry is one thing in a catalog.
type Entry struct {
	Key string
	// Label and Summary are written at Address, under "label" and "summary".
	Label, Summary string
	Catalog        *Catalog
	// Position is the entry's index in its catalog.
	Position int
	// Address is where a package would write the entry, which for a borrowed one is in its lender.
	Address translation.Address
	Filters []FilterValue
	// Item is nil unless the entry is an item.
	Item *Item
	// HiddenBy holds the declared layers that hide the entry.
	HiddenBy LayerSet

	// json is the whole entry. Catalogs are most of a ruleset's size, and as a
	// tree they would take about ten times the memory.
	json string
}

// FilterValue is what an entry says for one filter: a number, one text, or tags.
type FilterValue struct {
	Filter *Filter
	Number float64
	Texts  []string
}

func (e *Entry) key() string { return e.Key }

// Reference is the name by which sheets, bags and loot tables refer to the entry.
func (e *Entry) Reference() string { return e.Catalog.Key + "/" + e.Key }

// Doc returns the entry as written, without comments. The caller owns the result.
func (e *Entry) Doc() *jsondoc.Value {
	doc, err := jsondoc.Parse([]byte(e.json), 0)
	if err != nil {
		panic(fmt.Sprintf("entry %q was written from a document, yet cannot be read: %v", e.Key, err))
	}
	return doc
}

// Value returns what the entry says for a filter, or nil.
func (e *Entry) Value(filter *Filter) *FilterValue {
	if i := slices.IndexFunc(e.Filters, func(v FilterValue) bool { return v.Filter == filter }); i >= 0 {
		return &e.Filters[i]
	}
	return nil
}

// readEntries reads the entries that the definition of that kind and key has.
func (r *Ruleset) readEntries(n shape.Node, catalog *Catalog, kind, key string) {
	for _, item := range ruletext.Unique(n.Items(0, maxMembers)) {
		entry := r.readEntry(item, catalog)
		entry.json, entry.Address = item.Value.String(), translation.Address{Kind: kind, Key: key, Pointer: item.Pointer()}
		catalog.put(entry)
	}
}

// readEntry clones each text that it keeps, so that the file it came from can be freed.
func (r *Ruleset) readEntry(n shape.Node, catalog *Catalog) *Entry {
	entry := &Entry{
		Key:     strings.Clone(ruletext.Slug(n.Key("id").Required(), 80)),
		Label:   strings.Clone(ruletext.Safe(n.Key("label").Required(), 120)),
		Summary: strings.Clone(n.Key("summary").Text(0, 300)),
		Catalog: catalog,
	}
	for _, member := range n.Key("filters").Members() {
		if value, ok := catalog.readFilterValue(member); ok {
			entry.Filters = append(entry.Filters, value)
		}
	}
	switch catalog.contentKey(n) {
	case "rows":
		for _, row := range n.Key("rows").Items(1, 6) {
			r.checkRow(row)
		}
	case "creature":
		n.Key("creature").Expect(jsondoc.Object)
	case "item":
		entry.Item = r.Items.readItem(n.Key("item"))
	}
	return entry
}

// contentKey returns the key under which an entry has its content, or "" if it has none that fits.
func (c *Catalog) contentKey(n shape.Node) string {
	bare := n.Value.Get("rows") == nil && n.Value.Get("creature") == nil && n.Value.Get("item") == nil
	if bare && n.Value.Get("grants") != nil {
		return ""
	}
	want := "rows"
	if c.Holds != HoldsRows {
		want = strings.TrimSuffix(string(c.Holds), "s")
	}
	key := ruletext.OneKey(n, "rows", "creature", "item")
	if key != "" && key != want {
		n.Key(key).Failf("does not belong in a catalog that holds %s", c.Holds)
		return ""
	}
	return key
}

func (r *Ruleset) checkRow(n shape.Node) {
	r.readListKey(n.Key("list").Required())
	for _, cell := range n.Key("values").Required().Members() {
		ruletext.Scalar(cell)
	}
}

func (c *Catalog) readFilterValue(n shape.Node) (FilterValue, bool) {
	value := FilterValue{Filter: c.Filter(n.Name())}
	if value.Filter == nil {
		n.Failf("is not a filter of the catalog %q%s", c.Key, shape.Suggest(n.Name(), keysOf(c.Filters)))
		return value, false
	}
	text := func(n shape.Node) string { return strings.Clone(n.Text(0, 80)) }
	before := n.Report().Errors()
	switch value.Filter.Type {
	case FilterNumber:
		value.Number = ruletext.Number(n, 0)
	case FilterText:
		value.Texts = []string{text(n)}
	case FilterTags:
		value.Texts = shape.Each(n, 0, 24, text)
	}
	return value, n.Report().Errors() == before
}
