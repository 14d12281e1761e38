package content

import (
	"slices"
	"strings"
	"sync"
)

// Derived is something computed from a snapshot, such as its parsed shops. It
// is computed once per snapshot, on first use, and is freed with it.
type Derived[T any] struct {
	compute func(*Snapshot) T
	kinds   []string
}

// Derive declares a Derived. Keep the result in a package variable. Name the kinds whose definitions it
// copies into another form, so that the Cache can estimate its memory. If there is a value for each language
// or each query, use a Memo instead.
func Derive[T any](compute func(*Snapshot) T, kinds ...string) *Derived[T] {
	return &Derived[T]{compute, kinds}
}

// Of returns the value for one snapshot.
func (d *Derived[T]) Of(snapshot *Snapshot) T {
	once, ok := snapshot.derived.Load(d)
	if !ok {
		once, _ = snapshot.derived.LoadOrStore(d, sync.OnceValue(func() T {
			value := d.compute(snapshot)
			snapshot.countDerived(value, d.kinds)
			return value
		}))
	}
	return once.(func() T)()
}

func (s *Snapshot) countDerived(value any, kinds []string) {
	// The snapshot itself takes no more memory. It is the projection of a revision that hides nothing.
	if value == s {
		return
	}
	const bytesPerDefinition = 16
	bytes := bytesPerDefinition * s.definitionCount()
	for _, artifact := range s.artifacts {
		if slices.Contains(kinds, strings.ToLower(artifact.Kind)) {
			bytes += artifact.heapBytes()
		}
	}
	// What is derived from a derived snapshot counts towards the one that it came from.
	if child, ok := value.(*Snapshot); ok && child != nil {
		child.memory.parent.Store(s)
	}
	s.CountMemory(bytes)
}

// KindSummary is a small value that is computed from the definitions of one kind alone.
// A snapshot that is rebuilt from another takes it over for each kind whose definitions are all alike.
type KindSummary[T any] struct {
	compute func([]*Definition) T
	summaryRule
}

// summaryRule is the key of a KindSummary's value in a snapshot.
type summaryRule struct{ areAlike func(a, b *Definition) bool }

// Summarize declares a KindSummary. Keep the result in a package variable.
// areAlike reports whether one definition can take the place of another without changing the value.
func Summarize[T any](compute func([]*Definition) T, areAlike func(a, b *Definition) bool) *KindSummary[T] {
	return &KindSummary[T]{compute, summaryRule{areAlike}}
}

// takeSummaries takes over the values of an earlier snapshot's summaries that still hold.
func (s *Snapshot) takeSummaries(previous *Snapshot) {
	for kind, held := range previous.derivedByKind {
		for rule, value := range held.Range {
			if slices.EqualFunc(previous.byKind[kind], s.byKind[kind], rule.(*summaryRule).areAlike) {
				s.derivedByKind[kind].Store(rule, value)
			}
		}
	}
}

// Of returns the value for one kind. It is shared.
func (k *KindSummary[T]) Of(snapshot *Snapshot, kind string) T {
	definitions, held := snapshot.Definitions(kind), snapshot.derivedByKind[strings.ToLower(kind)]
	if held == nil {
		return k.compute(definitions)
	}
	once, _ := held.LoadOrStore(&k.summaryRule, sync.OnceValue(func() T { return k.compute(definitions) }))
	return once.(func() T)()
}

// Memo is a family of values that are computed from a snapshot, one for each key, such as a search index for
// each language. Each counts towards the snapshot's Cache, which drops those that are not in use when it is full.
type Memo[K comparable, V any] struct{ size func(K, V) int }

// NewMemo declares a Memo, given the memory that a value takes. Keep the result in a package variable.
func NewMemo[K comparable, V any](size func(K, V) int) *Memo[K, V] { return &Memo[K, V]{size} }

type memoKey[K comparable, V any] struct {
	memo *Memo[K, V]
	key  K
}

type memoEntry[V any] struct {
	item
	value func() V
}

// Of returns the value for a key, and computes it if need be. Callers who miss together share one call of compute.
func (m *Memo[K, V]) Of(s *Snapshot, key K, compute func() V) V {
	if value, found := m.Get(s, key); found {
		return value
	}
	entry := &memoEntry[V]{}
	entry.forget = func() { s.derived.CompareAndDelete(memoKey[K, V]{m, key}, entry) }
	entry.value = sync.OnceValue(func() V {
		value := compute()
		s.addMemo(&entry.item, m.size(key, value))
		return value
	})
	held, _ := s.derived.LoadOrStore(memoKey[K, V]{m, key}, entry)
	return held.(*memoEntry[V]).value()
}

// Add keeps a value, unless its key has one.
func (m *Memo[K, V]) Add(s *Snapshot, key K, value V) { m.Of(s, key, func() V { return value }) }

// Get returns the value for a key, if it is there.
func (m *Memo[K, V]) Get(s *Snapshot, key K) (value V, found bool) {
	held, found := s.derived.Load(memoKey[K, V]{m, key})
	if !found {
		return value, false
	}
	entry := held.(*memoEntry[V])
	entry.markUsed()
	return entry.value(), true
}

// Grow counts more memory for a value that is filled as it is read.
func (m *Memo[K, V]) Grow(s *Snapshot, key K, bytes int) {
	if held, ok := s.derived.Load(memoKey[K, V]{m, key}); ok {
		held.(*memoEntry[V]).grow(bytes)
	}
}
