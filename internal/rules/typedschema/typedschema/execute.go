package typedschema

import (
	"slices"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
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
	// PageSize is the largest page that the query may ask for.
	PageSize int
	// AssetURL returns the address of an asset.
	AssetURL func(*content.Asset) string
	// Counter is charged for the bytes of the answer, and for the work of planning, filtering and sorting.
	Counter *budget.Counter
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
	work, size tally
	// fatal is the limit that stopped the request.
	fatal error
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Execute answers a query.
func (s *Schema) Execute(request Request) Result {
	r := &run{schema: s, request: request, work: tally{resource: budget.Work}, size: tally{resource: responseSize}}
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

// tally adds up the use of one resource, so that the counter is charged in batches and a step costs one comparison.
type tally struct {
	resource      budget.Resource
	used, charged int
	// unrated is the part of the batch that a cache saved, and that the caller's rate limit is not charged for.
	unrated int
	// batchEnd is the value of used beyond which the counter is charged.
	batchEnd int
}

var responseSize = budget.Bytes.Called("the size of the response")

// charge adds to the request's work, and reports whether it may go on.
func (r *run) charge(work int) bool {
	r.work.used += work
	if r.work.used > r.work.batchEnd {
		r.flush(&r.work)
	}
	return r.fatal == nil
}

func (r *run) withinSize() bool {
	r.size.used = len(r.out) + r.discarded
	if r.size.used > r.size.batchEnd {
		r.flush(&r.size)
	}
	return r.fatal == nil
}

func (r *run) flush(t *tally) {
	counter := r.request.Counter
	counter.ChargeUnrated(t.resource, t.unrated)
	counter.Charge(t.resource, t.used-t.charged-t.unrated)
	t.charged, t.unrated, t.batchEnd = t.used, 0, t.used+counter.BatchSize(t.resource)
	counter.AwaitTurn()
	r.fatal = counter.Err()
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

// finishValue ends a field or a list item. One that failed becomes null if its type
// allows; otherwise its parent fails in turn.
func (r *run) finishValue(written bool, from mark, t *ast.Type, element ast.PathElement) bool {
	for _, failure := range r.errors[from.errors:] {
		failure.Path = slices.Insert(failure.Path, 0, element)
	}
	if written || t.NonNull || r.fatal != nil {
		return written
	}
	r.discarded += len(r.out) - from.out
	r.out = append(r.out[:from.out], "null"...)
	return true
}
