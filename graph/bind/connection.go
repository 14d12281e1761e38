package bind

import (
	"encoding/base64"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Connection is one page of a list. The schema binds to an alias per node type.
type Connection[T any] struct {
	Nodes []T

	hasNext, hasPrevious bool
	// position gives the unencoded cursor of a node.
	position func(i int) string
	count    func() (int, error)
	work     int
}

// Edge is a node with its cursor.
type Edge[T any] struct {
	Cursor string
	Node   T
}

// PageInfo says where a page stands in its list.
type PageInfo struct {
	HasNextPage, HasPreviousPage bool
	StartCursor, EndCursor       *string
}

// Edges pairs each node with its cursor.
func (c *Connection[T]) Edges() []*Edge[T] {
	edges := make([]*Edge[T], len(c.Nodes))
	for i, node := range c.Nodes {
		edges[i] = &Edge[T]{c.cursor(i), node}
	}
	return edges
}

// Work implements charges.Worker.
func (c *Connection[T]) Work() int {
	if c == nil {
		return 0
	}
	return c.work
}

// TotalCount counts the whole list, only when a client asks.
func (c *Connection[T]) TotalCount() (int, error) { return c.count() }

// PageInfo says where the page stands.
func (c *Connection[T]) PageInfo() *PageInfo {
	info := &PageInfo{HasNextPage: c.hasNext, HasPreviousPage: c.hasPrevious}
	if len(c.Nodes) > 0 {
		info.StartCursor, info.EndCursor = new(c.cursor(0)), new(c.cursor(len(c.Nodes)-1))
	}
	return info
}

// cursorMark starts every cursor, so that none is empty and other text is recognised as a mistake.
const cursorMark = ">"

var errBadCursor = model.Errorf(model.BadUserInput, "`after` is not a cursor of this list; pass the endCursor of the page before")

func (c *Connection[T]) cursor(i int) string {
	return base64.RawURLEncoding.EncodeToString([]byte(cursorMark + c.position(i)))
}

// Page is a connection's `first` and `after`. The server has checked First against its limit.
type Page struct {
	First int
	After *string
	// Work is what it cost to find the whole list, in units of budget.Work. The field is charged for it.
	Work int
}

// position decodes After; it is empty on the first page.
func (p Page) position() (string, error) {
	if p.After == nil {
		return "", nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(*p.After)
	position, marked := strings.CutPrefix(string(raw), cursorMark)
	if err != nil || !marked {
		return "", errBadCursor
	}
	return position, nil
}

func (p Page) number() (int64, error) {
	position, err := p.position()
	if err != nil || p.After == nil {
		return 0, err
	}
	n, err := strconv.ParseInt(position, 10, 64)
	if err != nil || n < 1 {
		return 0, errBadCursor
	}
	return n, nil
}

// newConnection makes a page from the start of items. There is a next page if items is longer than the page.
func newConnection[S, T any](page Page, items []S, node func(S) T, position func(i int) string, count func() (int, error)) *Connection[T] {
	return &Connection[T]{
		Nodes:   Map(items[:min(page.First, len(items))], node),
		hasNext: len(items) > page.First, hasPrevious: page.After != nil, position: position, count: count, work: page.Work,
	}
}

func lengthOf[S any](items []S) func() (int, error) {
	return func() (int, error) { return len(items), nil }
}

// PageByIndex pages a list that does not change, or only grows at its end.
func PageByIndex[S, T any](page Page, items []S, node func(S) T) (*Connection[T], error) {
	skipped, err := page.number()
	if err != nil {
		return nil, err
	}
	start := int(min(skipped, int64(len(items))))
	return newConnection(page, items[start:], node, func(i int) string { return strconv.Itoa(start + i + 1) }, lengthOf(items)), nil
}

// PageByKey pages a list in ordinal order of key. Its cursors survive changes to the list.
func PageByKey[S, T any](page Page, items []S, key func(S) string, node func(S) T) (*Connection[T], error) {
	after, err := page.position()
	if err != nil {
		return nil, err
	}
	rest := items
	if page.After != nil {
		rest = items[sort.Search(len(items), func(i int) bool { return jsondoc.CompareOrdinal(key(items[i]), after) > 0 }):]
	}
	return newConnection(page, rest, node, func(i int) string { return key(rest[i]) }, lengthOf(items)), nil
}

// rowWork is what reading one row from the database costs, in units of budget.Work.
const rowWork = 100

// Stored is a list in the database, paged by a position P that each row has.
type Stored[P, S any] struct {
	// Fetch returns up to limit rows past a position, which is zero at the start.
	Fetch    func(past P, limit int) ([]S, error)
	Count    func() (int, error)
	Position func(S) P
}

// PageBySequence pages stored rows by a positive number.
func PageBySequence[S, T any](page Page, list Stored[int64, S], node func(S) T) (*Connection[T], error) {
	return pageStored(page, list, node, page.number, func(n int64) string { return strconv.FormatInt(n, 10) })
}

// PageByText pages stored rows by a text that is never empty.
func PageByText[S, T any](page Page, list Stored[string, S], node func(S) T) (*Connection[T], error) {
	return pageStored(page, list, node, page.position, Same)
}

func pageStored[P, S, T any](
	page Page, list Stored[P, S], node func(S) T, decode func() (P, error), encode func(P) string,
) (*Connection[T], error) {
	past, err := decode()
	if err != nil {
		return nil, err
	}
	rows, err := list.Fetch(past, page.First+1)
	if err != nil {
		return nil, err
	}
	page.Work += rowWork * len(rows)
	return newConnection(page, rows, node, func(i int) string { return encode(list.Position(rows[i])) }, sync.OnceValues(list.Count)), nil
}

// Same is the conversion for a list whose items are its nodes.
func Same[T any](item T) T { return item }

// Map converts each item of a list.
func Map[S, T any](items []S, convert func(S) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Pointers points at each item of a list, as generated code wants them.
func Pointers[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}
