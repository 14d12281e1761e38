// Package request carries what the fields of one GraphQL response share.
package request

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// maxQueuedAtOnce is how many of a response's queued fields run at the same time.
const maxQueuedAtOnce = 4

// Response is the shared state of one response, or of one event of a subscription.
type Response struct {
	preference func() locale.Preference
	counter    *budget.Counter
	memos      sync.Map
	// mutable is set once a field is null that a release may fill in.
	mutable     atomic.Bool
	uncacheable atomic.Bool
	// largeDocument is held while a large document is in memory as a tree.
	largeDocument sync.Mutex
	// queue holds a value for each queued field that is running.
	queue chan struct{}

	mu      sync.Mutex
	effects []func()
}

type (
	responseKey  struct{}
	variablesKey struct{}
)

// Begin starts a response whose fields charge counter.
func Begin(ctx context.Context, acceptLanguage string, counter *budget.Counter) (context.Context, *Response) {
	preference := sync.OnceValue(func() locale.Preference { return locale.ParseAcceptLanguage(acceptLanguage) })
	response := &Response{counter: counter, preference: preference, queue: make(chan struct{}, maxQueuedAtOnce)}
	return context.WithValue(budget.With(ctx, counter), responseKey{}, response), response
}

func from(ctx context.Context) *Response { return ctx.Value(responseKey{}).(*Response) }

// Counter returns the counter of the response.
func Counter(ctx context.Context) *budget.Counter { return from(ctx).counter }

// Charge counts n units of a resource, and reports whether the response may go on.
// If not, the field may return anything, because the response will be refused whole.
func Charge(ctx context.Context, resource budget.Resource, n int) bool {
	return Counter(ctx).Charge(resource, n)
}

// Stopped reports whether the response will be refused, so that more work on it is wasted.
func Stopped(ctx context.Context) bool { return Counter(ctx).Err() != nil }

// Preference returns the reader's languages: a `locale` argument, else Accept-Language.
func Preference(ctx context.Context, argument *model.Locale) locale.Preference {
	if argument != nil {
		return locale.Prefer(*argument)
	}
	return from(ctx).preference()
}

// LockLargeDocument waits until no other field of the response is building a large
// value, so that the memory for it is needed only once.
func LockLargeDocument(ctx context.Context) (unlock func()) {
	response := from(ctx)
	response.largeDocument.Lock()
	return response.largeDocument.Unlock
}

// EnterQueue waits until few enough of the response's costly fields are running. The caller must call LeaveQueue.
func EnterQueue(ctx context.Context) { from(ctx).queue <- struct{}{} }

// LeaveQueue lets the next field run.
func LeaveQueue(ctx context.Context) { <-from(ctx).queue }

// MarkMutable notes that a field is null only until something is released, so
// the response is not immutable.
func MarkMutable(ctx context.Context) { from(ctx).mutable.Store(true) }

// Mutable reports whether any field called MarkMutable.
func (r *Response) Mutable() bool { return r.mutable.Load() }

// MarkUncacheable notes that the response holds a value that expires, so no cache may keep it.
func MarkUncacheable(ctx context.Context) { from(ctx).uncacheable.Store(true) }

// Uncacheable reports whether any field called MarkUncacheable.
func (r *Response) Uncacheable() bool { return r.uncacheable.Load() }

// OnEachRead runs effect now, and again whenever the response is served from
// the cache. It must be quick, and the cache keeps alive whatever it refers to.
func OnEachRead(ctx context.Context, effect func()) {
	effect()
	response := from(ctx)
	response.mu.Lock()
	defer response.mu.Unlock()
	response.effects = append(response.effects, effect)
}

// Effects returns what was given to OnEachRead.
func (r *Response) Effects() []func() {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.effects
}

// Once computes a value at most once per response, however many fields ask at
// the same time. Give each use a key type of its own.
func Once[K comparable, T any](ctx context.Context, key K, compute func() (T, error)) (T, error) {
	once, _ := from(ctx).memos.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}

// WithVariables keeps an operation's variables as they were sent, because
// decoding them into maps loses the order of keys.
func WithVariables(ctx context.Context, raw []byte) context.Context {
	return context.WithValue(ctx, variablesKey{}, sync.OnceValues(func() (*jsondoc.Value, error) {
		// Room for a document of the usual depth inside an input object.
		return jsondoc.Parse(raw, 2*jsondoc.DefaultMaxDepth)
	}))
}

// Variables returns what WithVariables kept, or nil.
func Variables(ctx context.Context) (*jsondoc.Value, error) {
	if parse, ok := ctx.Value(variablesKey{}).(func() (*jsondoc.Value, error)); ok {
		return parse()
	}
	return nil, nil
}
