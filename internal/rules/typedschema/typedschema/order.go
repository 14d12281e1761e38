package typedschema

import (
	"cmp"
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
	"github.com/lorekeep/lorekeep/model"
)

// sortingWork is what ordering one definition by one field costs.
const sortingWork = 40

// order is the definitions of one kind, sorted.
type order struct {
	entries []*entry
	// rankOf gives, for the index of an entry in its table, its index in entries.
	rankOf []int
}

type orderKey struct{ view, kind, orderBy string }

func weighOrder(key orderKey, o *order) int {
	const bytesPerEntry, overhead = 16, 256
	return overhead + len(key.orderBy) + len(o.entries)*bytesPerEntry
}

// sortKey is one item of "orderBy".
type sortKey struct {
	slots      []int
	typ        *valueType
	descending bool
}

func (r *run) order(v *view, t *table, orderBy *jsondoc.Value) (*order, error) {
	var keys []sortKey
	for i, item := range orderBy.Elements() {
		key, ok := readSortKey(t.object, item)
		if !ok {
			return nil, model.Errorf(model.BadUserInput,
				"orderBy.%d must name exactly one field; to order by several, give a list, as in [{level: DESC}, {name: ASC}]", i)
		}
		keys = append(keys, key)
	}
	key := orderKey{kind: t.kind.Name}
	if len(keys) > 0 {
		key.view, key.orderBy = v.key, orderBy.String()
	}
	sorted, ok := orders.Get(r.schema.snapshot, key)
	work := len(keys) * len(t.entries) * sortingWork
	if ok {
		r.work.unrated += work
	}
	// It is charged even if it is kept, so that whether a query fits does not depend on those before it.
	if !r.charge(work) {
		return nil, r.fatal
	}
	if !ok {
		sorted = v.sort(t, keys)
		orders.Add(r.schema.snapshot, key, sorted)
	}
	return sorted, nil
}

func readSortKey(object *objectType, item *jsondoc.Value) (key sortKey, ok bool) {
	for ; item.Is(jsondoc.Object); item = item.Members[0].Value {
		if len(item.Members) != 1 {
			return key, false
		}
		slot := object.byName[item.Members[0].Key]
		key.slots, key.typ = append(key.slots, slot), object.fields[slot].typ
		object = key.typ.inner()
	}
	key.descending = item.Text == "DESC"
	return key, true
}

func (v *view) sort(t *table, keys []sortKey) *order {
	sorted := &order{entries: make([]*entry, len(t.entries)), rankOf: make([]int, len(t.entries))}
	for i := range t.entries {
		sorted.entries[i] = &t.entries[i]
	}
	for _, key := range slices.Backward(keys) {
		ranks := v.ranks(t, key)
		slices.SortStableFunc(sorted.entries, func(a, b *entry) int { return cmp.Compare(ranks[a.index], ranks[b.index]) })
	}
	for rank, e := range sorted.entries {
		sorted.rankOf[e.index] = rank
	}
	return sorted
}

// ranks numbers each entry by its value: equal values alike, and null last.
func (v *view) ranks(t *table, key sortKey) []int {
	type valued struct {
		index int
		text  string
	}
	ranks := make([]int, len(t.entries))
	var values []valued
	for i := range t.entries {
		c := &cell{form: composite, target: &t.entries[i]}
		for _, slot := range key.slots {
			c = v.field(c, slot)
		}
		ranks[i] = math.MaxInt
		if c.form != null {
			values = append(values, valued{i, normalize(key.typ.class, c.text)})
		}
	}
	compare := key.typ.comparer()
	slices.SortFunc(values, func(a, b valued) int { return compare(a.text, b.text) })
	if key.typ.class == outline.String {
		// Texts that collate alike stay in byte order, so equal ones are neighbours.
		locale.SortBy(v.translator.Locale(), values, func(value valued) string { return value.text })
	}
	rank, stride := 0, 1
	if key.descending {
		stride = -1
	}
	for i, value := range values {
		if i > 0 && value.text != values[i-1].text {
			rank += stride
		}
		ranks[value.index] = rank
	}
	return ranks
}

// comparer orders an enum as it was declared, so that "common" comes before "rare" and "epic".
func (t *valueType) comparer() func(a, b string) int {
	if t.enum == nil {
		return scalarComparer(t.class)
	}
	declared := map[string]int{}
	for rank, choice := range t.enum.choices {
		declared[t.enum.names[choice.Value]] = rank
	}
	return func(a, b string) int { return cmp.Compare(declared[a], declared[b]) }
}
