package request

import (
	"context"

	"github.com/lorekeep/lorekeep/model"
)

const (
	// BytesPerField is how much of an alias or an argument costs as much as a field.
	BytesPerField = 64
	// introspectionWeight makes the cost limit allow a whole schema, not dozens.
	// No client needs more, and types lead to each other without end.
	introspectionWeight = 10
)

// Budget is how far a response may grow.
type Budget struct {
	Bytes, Fields int64
	// Pace, if set, is told what share of a limit has been used, from 0 to 1. Its error stops the response.
	Pace func(share float64) error
}

// Spend counts a large value against the response's size, and reports whether
// it still fits. A value that does not should be left unwritten.
func Spend(ctx context.Context, bytes int) bool {
	r := from(ctx)
	return r.reachBytes(r.bytes.Add(int64(bytes)))
}

// SpendFields counts fields that are about to be resolved, and reports whether they may be.
func SpendFields(ctx context.Context, fields int) bool { return from(ctx).spendFields(fields, 1) }

// SpendIntrospection is SpendFields for fields that describe the schema. They weigh
// more against the limit but not against the pace, since tools ask for them often.
func SpendIntrospection(ctx context.Context, fields int) bool {
	return from(ctx).spendFields(fields, introspectionWeight)
}

func (r *Response) spendFields(fields, weight int) bool {
	if r.cost.Add(int64(fields*weight)) > r.budget.Fields {
		r.stop(model.OverLimit("the query's cost (its fields, times the length of their lists)", r.budget.Fields, model.MaxQueryCost))
	}
	return r.reach(r.fields.Add(int64(fields)), r.budget.Fields)
}

// Pace returns the budget's Pace, for an executor that keeps its own count. It may be nil.
func Pace(ctx context.Context) func(share float64) error { return from(ctx).budget.Pace }

// Settle says why a finished response of so many bytes must be refused, if it must.
func (r *Response) Settle(bytes int) error {
	if r.reachBytes(int64(bytes)) {
		return nil
	}
	return *r.stopped.Load()
}

func (r *Response) reachBytes(used int64) bool {
	if used > r.budget.Bytes {
		r.stop(model.OverLimit("the response, in bytes,", r.budget.Bytes, model.MaxResponseBytes))
	}
	return r.reach(used, r.budget.Bytes)
}

func (r *Response) reach(used, limit int64) bool {
	if r.budget.Pace != nil && r.stopped.Load() == nil {
		if err := r.budget.Pace(float64(used) / float64(limit)); err != nil {
			r.stop(err)
		}
	}
	return r.stopped.Load() == nil
}

func (r *Response) stop(cause error) { r.stopped.CompareAndSwap(nil, &cause) }
