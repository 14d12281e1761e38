// Package cache is a bounded map for concurrent use.
//
// It is otter behind an interface. Go compiles a generic type's methods again
// in every package that can reach the type, and otter has enough of them to
// add seconds to the build of each. So otter is instantiated once, here.
package cache

import (
	"context"
	"math"
	"time"

	"github.com/maypok86/otter/v2"
)

// Cache keeps the entries that are most likely to be wanted again.
type Cache[K comparable, V any] struct{ store store }

// Counted returns a cache of at most so many entries.
func Counted[K comparable, V any](entries int) Cache[K, V] { return Expiring[K, V](entries, 0) }

// Expiring is Counted, and also drops an entry that has not been read for a while.
func Expiring[K comparable, V any](entries int, idle time.Duration) Cache[K, V] {
	return Cache[K, V]{newStore(int64(entries), idle, func(any, any) int64 { return 1 })}
}

// Sized returns a cache bounded in bytes. No entry counts as more than half of
// them: one too large to stay would be built again for every request.
func Sized[K comparable, V any](bytes int64, size func(K, V) int) Cache[K, V] {
	return Cache[K, V]{newStore(max(bytes, 2), 0, func(key, value any) int64 { return min(int64(size(key.(K), value.(V))), bytes/2) })}
}

// Get returns the value under a key, if it is there.
func (c Cache[K, V]) Get(key K) (V, bool) {
	held, ok := c.store.GetIfPresent(key)
	value, _ := held.(V)
	return value, ok
}

// Set stores or replaces a value.
func (c Cache[K, V]) Set(key K, value V) { c.store.Set(key, value) }

// SetIfAbsent stores a value unless the key has one, and returns the one that is stored.
func (c Cache[K, V]) SetIfAbsent(key K, value V) V {
	held, _ := c.store.SetIfAbsent(key, value)
	return held.(V)
}

// Load returns the value under a key, making it if need be. Callers who miss
// together share one call of load. A failure is not kept.
func (c Cache[K, V]) Load(key K, load func() (V, error)) (V, error) {
	if value, ok := c.Get(key); ok {
		return value, nil
	}
	held, err := c.store.load(key, func() (any, error) { return load() })
	value, _ := held.(V)
	return value, err
}

// Make is Load for a value that is always there to be made.
func (c Cache[K, V]) Make(key K, build func() V) V {
	value, _ := c.Load(key, func() (V, error) { return build(), nil })
	return value
}

// Clear drops every entry.
func (c Cache[K, V]) Clear() { c.store.InvalidateAll() }

type store interface {
	GetIfPresent(key any) (any, bool)
	Set(key, value any) (any, bool)
	SetIfAbsent(key, value any) (any, bool)
	InvalidateAll()
	load(key any, load func() (any, error)) (any, error)
}

type otterStore struct{ *otter.Cache[any, any] }

//go:noinline
func newStore(capacity int64, idle time.Duration, weigh func(key, value any) int64) store {
	options := &otter.Options[any, any]{
		MaximumWeight: uint64(capacity),
		Weigher:       func(key, value any) uint32 { return uint32(max(1, min(weigh(key, value), math.MaxUint32))) },
		Logger:        &otter.NoopLogger{},
	}
	if idle > 0 {
		options.ExpiryCalculator = otter.ExpiryAccessing[any, any](idle)
	}
	return otterStore{otter.Must(options)}
}

func (s otterStore) load(key any, load func() (any, error)) (any, error) {
	return s.Get(context.Background(), key, otter.LoaderFunc[any, any](func(context.Context, any) (any, error) { return load() }))
}
