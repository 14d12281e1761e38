package content

import "sync"

// Derived is something computed from a snapshot, such as its parsed shops. It
// is computed once per snapshot, on first use, and is freed with it.
type Derived[T any] struct {
	compute func(*Snapshot) T
}

// Derive declares a Derived. Keep the result in a package variable.
func Derive[T any](compute func(*Snapshot) T) *Derived[T] { return &Derived[T]{compute} }

// Of returns the value for one snapshot.
func (d *Derived[T]) Of(snapshot *Snapshot) T {
	once, ok := snapshot.derived.Load(d)
	if !ok {
		once, _ = snapshot.derived.LoadOrStore(d, sync.OnceValue(func() T { return d.compute(snapshot) }))
	}
	return once.(func() T)()
}
