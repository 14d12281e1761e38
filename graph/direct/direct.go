// Package direct writes long lists, and the answer to a trade, without gqlgen's
// executor, which spends a goroutine on each element and a context on each field.
// A selection is planned once and then run for every element. Whatever has no
// table here is left to the generated code, and both give the same bytes.
package direct

import (
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
)

// Writer writes for one server. The zero value is ready to use.
type Writer struct{ written atomic.Int64 }

// Written returns how many values were written by a plan. The bytes of a response do not show that.
func (w *Writer) Written() int64 { return w.written.Load() }

// Write returns a field's value as JSON. ok is false if the generated code must
// write it: the value or the selection has no table, or a field failed.
//
// progress is told how many bytes and how much work were added since its last call.
// If it returns false, Write gives up and json is nil. The caller may hand json to Release.
func (w *Writer) Write(
	schema *ast.Schema, operation *graphql.OperationContext, field graphql.CollectedField, value any, progress func(bytes, work int) bool,
) (json []byte, ok bool) {
	p, out := planner{operation, schema}, &output{progress: progress}
	switch value := value.(type) {
	case []*rulesetview.Entry:
		ok = writeList(out, p, field, value, entry)
	case []*bind.Edge[*rulesetview.Entry]:
		ok = writeList(out, p, field, value, entryEdge)
	case []*bind.ShopItem:
		ok = writeList(out, p, field, value, shopItem)
	case []*bind.Edge[*bind.ShopItem]:
		ok = writeList(out, p, field, value, shopItemEdge)
	case *bind.TradePayload:
		ok = value != nil && len(value.UserErrors) == 0 && writeObject(out, p, field, value, tradePayload)
	}
	if !ok {
		return nil, false
	}
	out.report()
	if out.stopped {
		return nil, true
	}
	w.written.Add(1)
	return out.bytes, true
}

func writeList[T any](out *output, p planner, field graphql.CollectedField, items []*T, fields table[T]) bool {
	if len(items) == 0 {
		return false
	}
	write := planObject(p, field, fields)
	if write == nil {
		return false
	}
	out.bytes = *buffers.Get().(*[]byte)
	writeEach(out, items, write)
	return !out.failed
}

func writeObject[T any](out *output, p planner, field graphql.CollectedField, object *T, fields table[T]) bool {
	write := planObject(p, field, fields)
	if write == nil {
		return false
	}
	out.bytes = *buffers.Get().(*[]byte)
	write(out, object)
	return !out.failed
}
