package typedschema

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/content/search"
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
	// derived is keyAsNumber or relevance, if the value is not the field itself.
	derived string
}

// sorter reads the values that a listing is ordered by.
type sorter struct {
	view *view
	keys []sortKey
	// found scores each definition's relevance.
	found search.Result
	// orderBy is the argument as text. It is empty for the order of keys.
	orderBy string
}

func newSorter(v *view, t *table, orderBy *jsondoc.Value, found search.Result) (*sorter, error) {
	s := &sorter{view: v, found: found}
	for i, item := range orderBy.Elements() {
		key, ok := readSortKey(t.object, item)
		switch {
		case !ok:
			return nil, model.Errorf(model.BadUserInput,
				"orderBy.%d must name exactly one field; to order by several, give a list, as in [{level: DESC}, {name: ASC}]", i)
		case key.derived == relevance && len(key.slots) > 0:
			return nil, model.Errorf(model.BadUserInput, "orderBy.%d has %s inside a reference; only what is searched has one", i, relevance)
		}
		s.keys = append(s.keys, key)
	}
	if len(s.keys) > 0 {
		s.orderBy = orderBy.String()
	}
	return s, nil
}

// order sorts a table, or finds it sorted. searched is the text that s.found was found by.
func (r *run) order(s *sorter, t *table, searched string) (*order, error) {
	keys, key := s.keys, orderKey{kind: t.kind.Name}
	if len(keys) > 0 {
		key.view, key.orderBy = s.view.key, s.orderBy
	}
	if slices.ContainsFunc(keys, func(k sortKey) bool { return k.derived == relevance }) {
		key.orderBy += searched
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
		sorted = s.sort(t)
		orders.Add(r.schema.snapshot, key, sorted)
	}
	return sorted, nil
}

func readSortKey(object *objectType, item *jsondoc.Value) (key sortKey, ok bool) {
	for ; item.Is(jsondoc.Object); item = item.Members[0].Value {
		if len(item.Members) != 1 {
			return key, false
		}
		switch name := item.Members[0].Key; name {
		case relevance:
			key.derived, key.typ = name, &valueType{class: outline.Int}
		case keyAsNumber:
			key.derived, key.typ, key.slots = name, &valueType{class: outline.Float}, append(key.slots, keySlot)
		default:
			slot := object.byName[name]
			key.slots, key.typ = append(key.slots, slot), object.fields[slot].typ
			object = key.typ.inner()
		}
	}
	key.descending = item.Text == "DESC"
	return key, true
}

func (s *sorter) sort(t *table) *order {
	sorted := &order{entries: make([]*entry, len(t.entries)), rankOf: make([]int, len(t.entries))}
	for i := range t.entries {
		sorted.entries[i] = &t.entries[i]
	}
	for _, key := range slices.Backward(s.keys) {
		ranks := s.ranks(t, key)
		slices.SortStableFunc(sorted.entries, func(a, b *entry) int { return cmp.Compare(ranks[a.index], ranks[b.index]) })
	}
	for rank, e := range sorted.entries {
		sorted.rankOf[e.index] = rank
	}
	return sorted
}

// sortValue is what one definition has for one sortKey. Equal values have the same text.
type sortValue struct {
	text    string
	present bool
}

var (
	integerText = regexp.MustCompile(`^-?\d+$`)
	numberText  = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,3})?$`)
)

func (s *sorter) value(e *entry, key sortKey) sortValue {
	if key.derived == relevance {
		return sortValue{strconv.Itoa(int(s.found.Score(e.index))), true}
	}
	c := &cell{form: composite, target: e}
	for _, slot := range key.slots {
		c = s.view.field(c, slot)
	}
	switch {
	case c.form == null, key.derived == keyAsNumber && !numberText.MatchString(c.text):
		return sortValue{}
	case key.derived == keyAsNumber:
		return sortValue{c.text, true}
	}
	return sortValue{normalize(key.typ.class, c.text), true}
}

// ranks numbers each entry by its value: equal values alike, and null last.
func (s *sorter) ranks(t *table, key sortKey) []int {
	type valued struct {
		index int
		text  string
	}
	ranks := make([]int, len(t.entries))
	var values []valued
	for i := range t.entries {
		ranks[i] = math.MaxInt
		if value := s.value(&t.entries[i], key); value.present {
			values = append(values, valued{i, value.text})
		}
	}
	compare := key.comparer()
	slices.SortFunc(values, func(a, b valued) int { return compare(a.text, b.text) })
	if key.typ.class == outline.String {
		// Texts that collate alike stay in byte order, so equal ones are neighbours.
		locale.SortBy(s.view.translator.Locale(), values, func(value valued) string { return value.text })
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

// comparer orders values that need no collation. An enum is ordered
// as it was declared, so that "common" comes before "rare" and "epic".
func (k sortKey) comparer() func(a, b string) int {
	t := k.typ
	if k.derived == keyAsNumber {
		return compareNumbers
	}
	if t.enum == nil {
		return scalarComparer(t.class)
	}
	declared := map[string]int{}
	for rank, choice := range t.enum.choices {
		declared[t.enum.names[choice.Value]] = rank
	}
	return func(a, b string) int { return cmp.Compare(declared[a], declared[b]) }
}

// compareNumbers orders numbers of any spelling. It also tells apart the integers that a float rounds alike, such as 64-bit ids.
func compareNumbers(a, b string) int {
	if order := cmp.Compare(parseFloat(a), parseFloat(b)); order != 0 {
		return order
	}
	return compareIntegers(a, b)
}
