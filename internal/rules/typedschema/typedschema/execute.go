package typedschema

import (
	"slices"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// Request is a query that has been validated against the schema's AST.
type Request struct {
	// Query is the text that Operation was parsed from.
	Query     string
	Operation *ast.OperationDefinition
	// Variables are as validator.VariableValues returns them, defaults included.
	Variables map[string]any
	// Languages apply to the root fields that have no "locale".
	Languages    locale.Preference
	SourceLocale model.Locale
	Limits       Limits
	// Pace, if set, is told what share of a limit has been used, from 0 to 1. Its error stops the request.
	Pace func(share float64) error
}

// Limits bound what one request may ask for.
type Limits struct {
	PageSize      int
	ResponseBytes int
	// Work bounds planning, filtering and sorting, which cannot be told from the
	// query alone. Testing one condition on one value costs 1.
	Work int
}

// Result is the answer to a request.
type Result struct {
	// Data is JSON. It is nil when the request as a whole was refused.
	Data []byte
	// Errors each wrap their cause, which is a *model.Error if a client may read it.
	Errors gqlerror.List

	buffer *[]byte
}

// maxErrors bounds the errors of one answer: a bad argument in a list fails once for each item.
const maxErrors = 100

// run is the state of one request.
type run struct {
	schema    *Schema
	request   Request
	variables map[string]*jsondoc.Value
	listings  map[listingKey]*listing

	out    []byte
	errors gqlerror.List
	// discarded counts the bytes that a null has replaced. They count towards the size limit.
	discarded  int
	work, size meter
	// fatal is the limit that stopped the request.
	fatal error
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Execute answers a query.
func (s *Schema) Execute(request Request) Result {
	r := &run{schema: s, request: request, work: meter{limit: request.Limits.Work}, size: meter{limit: request.Limits.ResponseBytes}}
	if err := r.readVariables(); err != nil {
		return refused(err)
	}
	p := r.plan()
	if r.fatal != nil {
		return refused(r.fatal)
	}
	buffer := buffers.Get().(*[]byte)
	r.out = (*buffer)[:0]
	if !r.object(p.root, source{}) {
		r.out = append(r.out[:0], "null"...)
	}
	if !r.withinSize() {
		return refused(r.fatal)
	}
	return Result{Data: r.out, Errors: r.errors, buffer: buffer}
}

func refused(err error) Result { return Result{Errors: gqlerror.List{gqlerror.Wrap(err)}} }

// Release lets a later request reuse the memory of Data. It is optional, and may be called once.
func (r Result) Release() {
	const largestKept = 1 << 20
	if r.buffer != nil && cap(r.Data) <= largestKept {
		*r.buffer = r.Data
		buffers.Put(r.buffer)
	}
}

// meter follows the use of one limit.
type meter struct {
	used, limit int
	// spared is the part of used that did not have to be done, and is left out of the pace.
	spared int
	// mark is the use beyond which it is next looked at. Until then it costs one comparison.
	mark int
}

// charge adds to the request's work, and reports whether it may go on.
func (r *run) charge(work int) bool {
	if r.work.used += work; r.work.used > r.work.mark {
		r.review(&r.work, "the work of filtering, ordering and planning this query", model.MaxQueryWork)
	}
	return r.fatal == nil
}

func (r *run) withinSize() bool {
	if r.size.used = len(r.out) + r.discarded; r.size.used > r.size.mark {
		r.review(&r.size, "the size of the response", model.MaxResponseBytes)
	}
	return r.fatal == nil
}

func (r *run) review(m *meter, what string, flag model.Limit) {
	const reviews = 256
	m.mark = min(m.used+m.limit/reviews, m.limit)
	switch {
	case r.fatal != nil:
	case m.used > m.limit:
		r.fatal = model.OverLimit(what, int64(m.limit), flag)
	case r.request.Pace != nil:
		r.fatal = r.request.Pace(float64(m.used-m.spared) / float64(m.limit))
	}
}

// fail records a field's error. Its path is filled in as the writers return.
func (r *run) fail(s *step, err error) bool {
	if len(r.errors) < maxErrors {
		failure := gqlerror.Wrap(err)
		if at := s.field.Position; at != nil {
			failure.Locations = []gqlerror.Location{{Line: at.Line, Column: at.Column}}
		}
		r.errors = append(r.errors, failure)
	}
	return false
}

// mark is where the output and the errors stood before a value was written.
type mark struct{ out, errors int }

func (r *run) mark() mark { return mark{len(r.out), len(r.errors)} }

// settle ends a field or a list item. One that failed becomes null if its type
// allows; otherwise its parent fails in turn.
func (r *run) settle(written bool, from mark, t *ast.Type, place ast.PathElement) bool {
	for _, failure := range r.errors[from.errors:] {
		failure.Path = slices.Insert(failure.Path, 0, place)
	}
	if written || t.NonNull || r.fatal != nil {
		return written
	}
	r.discarded += len(r.out) - from.out
	r.out = append(r.out[:from.out], "null"...)
	return true
}
