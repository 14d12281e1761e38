package typedschema

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
	"github.com/lorekeep/lorekeep/model"
)

// searchStepsPerUnit is how many steps of a search count as one unit of work.
const searchStepsPerUnit = 16

// listing is the arguments of one connection field, read once however many
// parents the field has.
type listing struct {
	view   *view
	sorter *sorter
	order  *order
	// where and found are nil when the field has no filter and no search.
	where         predicate
	found         *search.Result
	first, offset int
	// start is the rank in the order where the page may begin.
	start       int
	hasPrevious bool
	// subject is reused for each definition judged.
	subject cell
	err     error
}

type listingKey struct {
	step *step
	view *view
}

// page is the answer of a connection field.
type page struct {
	listing    *listing
	candidates []*entry
	entries    []*entry
	hasNext    bool
}

// listing reads a connection field's arguments. A root field has no view yet, and chooses one.
func (r *run) listing(s *step, v *view) *listing {
	key := listingKey{s, v}
	l := r.listings[key]
	if l == nil {
		l = &listing{view: v}
		l.err = r.readListing(l, s)
		if r.listings == nil {
			r.listings = map[listingKey]*listing{}
		}
		r.listings[key] = l
	}
	return l
}

func (r *run) readListing(l *listing, s *step) error {
	arguments, err := r.arguments(s)
	if err != nil {
		return err
	}
	l.first, err = r.pageSize(arguments.Get("first"))
	if err != nil {
		return err
	}
	if l.view == nil {
		l.view, err = r.viewFor(arguments)
		if err != nil {
			return err
		}
	}
	if where := arguments.Get("where"); where != nil {
		l.where = filterer{r, l.view}.value(&valueType{class: outline.Object, object: s.table.object}, where)
	}
	text := arguments.Get("search").Str()
	if !r.charge(len(text) / foldedPerUnit) {
		return r.fatal
	}
	var found search.Result
	if query := search.Parse(text); !query.IsEmpty() {
		found = search.OfKind(l.view.schema.snapshot, s.table.kind.Name, l.view.translator).Find(query)
		l.found = &found
		r.charge(l.found.Work / searchStepsPerUnit)
	}
	l.sorter, err = newSorter(l.view, s.table, arguments.Get("orderBy"), found)
	if err != nil {
		return err
	}
	l.order, err = r.order(l.sorter, s.table, text)
	if err != nil {
		return err
	}
	return l.readStart(s.table, arguments.Get("after"), arguments.Get("offset"))
}

func (l *listing) readStart(t *table, after, offset *jsondoc.Value) (err error) {
	if offset != nil {
		// It was coerced to an Int.
		l.offset, _ = strconv.Atoi(offset.Text)
	}
	if l.offset < 0 {
		return model.Errorf(model.BadUserInput, "offset is %d; it cannot be negative", l.offset)
	}
	l.hasPrevious = after != nil || l.offset > 0
	if after != nil {
		l.start, err = l.sorter.startAfter(t, l.order, after.Text)
	}
	return err
}

func (r *run) pageSize(first *jsondoc.Value) (int, error) {
	largest := r.request.PageSize
	if first == nil {
		return min(DefaultPageSize, largest), nil
	}
	// It was coerced to an Int.
	size, _ := strconv.Atoi(first.Text)
	switch {
	case size < 0:
		return 0, model.Errorf(model.BadUserInput, "first is %d; it cannot be negative", size)
	case size > largest:
		return 0, model.OverLimit("a page of "+first.Text, int64(largest), model.MaxPageSize)
	}
	return size, nil
}

// sorted puts some definitions of the listed kind in the listing's order.
func (r *run) sorted(l *listing, entries []*entry) []*entry {
	r.charge(len(entries))
	byRank := func(a, b *entry) int { return cmp.Compare(l.order.rankOf[a.index], l.order.rankOf[b.index]) }
	if slices.IsSortedFunc(entries, byRank) {
		return entries
	}
	r.charge(len(entries) * sortingWork / 4)
	return slices.SortedFunc(slices.Values(entries), byRank)
}

// page takes one page of candidates, which are in the listing's order. It
// stops at the first match beyond the page.
func (r *run) page(l *listing, candidates []*entry) *page {
	p := &page{listing: l, candidates: candidates}
	start, _ := slices.BinarySearchFunc(candidates, l.start, func(e *entry, rank int) int {
		return cmp.Compare(l.order.rankOf[e.index], rank)
	})
	rest := candidates[start:]
	if l.keepsAll() {
		rest = rest[min(l.offset, len(rest)):]
		p.entries, p.hasNext = rest[:min(l.first, len(rest))], len(rest) > l.first
		return p
	}
	p.entries = make([]*entry, 0, min(l.first, len(rest)))
	skipped := 0
	for _, e := range rest {
		switch {
		case !r.matches(l, e):
		case skipped < l.offset:
			skipped++
		case len(p.entries) == l.first:
			p.hasNext = true
			return p
		default:
			p.entries = append(p.entries, e)
		}
	}
	return p
}

func (r *run) total(p *page) int {
	if p.listing.keepsAll() {
		return len(p.candidates)
	}
	total := 0
	for _, e := range p.candidates {
		if r.matches(p.listing, e) {
			total++
		}
	}
	return total
}

func (l *listing) keepsAll() bool { return l.where == nil && l.found == nil }

func (r *run) matches(l *listing, e *entry) bool {
	if !r.charge(1) || l.found != nil && !l.found.Has(e.index) {
		return false
	}
	l.subject = linkCell(e)
	return l.where == nil || l.where(&l.subject)
}
