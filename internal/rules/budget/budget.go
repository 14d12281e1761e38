// Package budget counts what one response uses while it is being built, and
// stops it at a limit. The main API, the typed schemas and the REST routes all
// charge this one counter.
package budget

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/model"
)

// Resource is something that a response uses up.
type Resource struct {
	index int
	// what is the subject of the message that refuses the response.
	what  string
	limit model.LimitFlag
}

// The resources. Their order is that of the fields of Limits.
var (
	Bytes  = Resource{0, "the response, in bytes,", model.MaxResponseBytes}
	Fields = Resource{1, "the query's cost (its fields, times the length of their lists)", model.MaxQueryCost}
	// Work is effort that the response's size does not show. Testing one condition on one value costs 1.
	Work = Resource{2, "the work of this query", model.MaxQueryWork}
)

// BytesPerField is the length of an alias or an argument that costs as much as one field.
const BytesPerField = 64

// Called returns the same resource, with other words for it in a refusal.
func (r Resource) Called(what string) Resource {
	r.what = what
	return r
}

// Limits is how much of each resource one response may use.
type Limits struct{ Bytes, Fields, Work int64 }

// RateFunc charges the caller's rate limit for a response that has used a
// share, from 0 to 1, of one of its limits. Its error stops the response.
type RateFunc func(share float64) error

// Counter counts for one response. It is safe for concurrent use.
type Counter struct {
	accounts [3]account
	rate     RateFunc
	stopped  atomic.Pointer[error]
	// large is set once the response has used a largeShare of a limit. From then on it needs its turn.
	large atomic.Bool
	turn  func() error
}

// largeShare is the part of a limit from which a response is large: a hundredth.
const largeShare = 100

type account struct {
	limit int64
	// rated is the part of used that also counts against the caller's rate limit.
	used, rated atomic.Int64
}

// NewCounter returns a counter at zero. rate is nil for a caller without a rate limit.
func NewCounter(limits Limits, rate RateFunc) *Counter {
	return &Counter{accounts: [...]account{{limit: limits.Bytes}, {limit: limits.Fields}, {limit: limits.Work}}, rate: rate}
}

// TakeTurnsBy makes the response, once it is large, wait until await has returned. An error stops the response.
// Call it before the counter is used.
func (c *Counter) TakeTurnsBy(await func() error) { c.turn = sync.OnceValue(await) }

// AwaitTurn waits until a large response may be built further, and reports whether the response
// may go on. The caller must hold nothing that another response could be waiting for.
func (c *Counter) AwaitTurn() bool {
	if c.turn != nil && c.large.Load() && c.Err() == nil {
		if err := c.turn(); err != nil {
			c.stop(err)
		}
	}
	return c.Err() == nil
}

// StopWith stops the response when ctx ends, as it does when the client leaves. Call release when the response is finished.
func (c *Counter) StopWith(ctx context.Context) (release func() bool) {
	return context.AfterFunc(ctx, func() { c.stop(ctx.Err()) })
}

type counterKey struct{}

// With returns a context in which services charge the counter for costly work.
func With(ctx context.Context, c *Counter) context.Context {
	return context.WithValue(ctx, counterKey{}, c)
}

// From returns the counter given to With, or nil for work that the server does of its own accord.
func From(ctx context.Context) *Counter {
	c, _ := ctx.Value(counterKey{}).(*Counter)
	return c
}

// Charge counts n units of a resource, and reports whether the response may go on.
func (c *Counter) Charge(r Resource, n int) bool {
	a := &c.accounts[r.index]
	return c.check(r, a.used.Add(int64(n)), a.rated.Add(int64(n)))
}

// ChargeUnrated is Charge for units that count against the response's limit, but not against the caller's rate limit.
func (c *Counter) ChargeUnrated(r Resource, n int) bool {
	a := &c.accounts[r.index]
	return c.check(r, a.used.Add(int64(n)), a.rated.Load())
}

// Limit returns how much of a resource the response may use in all.
func (c *Counter) Limit(r Resource) int { return int(c.accounts[r.index].limit) }

// BatchSize is how many units a tight loop may use before it must call Charge.
func (c *Counter) BatchSize(r Resource) int {
	const batches = 256
	a := &c.accounts[r.index]
	return int(min(a.limit/batches, a.limit-a.used.Load()))
}

// Finish checks the exact size of the finished response, and returns Err.
func (c *Counter) Finish(bytes int) error {
	c.check(Bytes, int64(bytes), int64(bytes))
	return c.Err()
}

// Err returns the first reason why the response was stopped, or nil. A stopped response is refused whole.
func (c *Counter) Err() error {
	if cause := c.stopped.Load(); cause != nil {
		return *cause
	}
	return nil
}

func (c *Counter) check(r Resource, used, rated int64) bool {
	limit := c.accounts[r.index].limit
	if rated > limit/largeShare {
		c.large.Store(true)
	}
	switch {
	case c.Err() != nil:
	case used > limit:
		c.stop(model.OverLimit(r.what, limit, r.limit))
	case c.rate != nil:
		if err := c.rate(float64(rated) / float64(limit)); err != nil {
			c.stop(err)
		}
	}
	return c.Err() == nil
}

func (c *Counter) stop(cause error) { c.stopped.CompareAndSwap(nil, &cause) }
