// Package coalesce lets callers who want the same thing at about the same time share one read of it.
//
// It is not a cache. A caller joins only a read that has yet to begin, so what it gets is never older than its call.
package coalesce

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// maxCallers bounds the size of one read.
	maxCallers = 128
	// maxWait is how long a read waits for the one before it, so that one stuck read does not hold up the others.
	maxWait = 20 * time.Millisecond
)

var errPanicked = errors.New("a shared read panicked")

// Group runs the reads of each key one after another. Callers who arrive during one share the next. Each adds a part of its own,
// such as a player, to what is read. The zero value is ready to use.
type Group[Key comparable, Part, Value any] struct {
	mu sync.Mutex
	// latest has only the keys that are being read or waited for.
	latest map[Key]*sharedRead[Part, Value]
}

type sharedRead[Part, Value any] struct {
	// parts and begun are guarded by the group's lock.
	parts []Part
	begun bool

	// The rest may be read once done is closed.
	done  chan struct{}
	value Value
	err   error
	// abandoned is set if it failed because the caller who ran it had left.
	abandoned bool
}

// Read returns the result of a call of read that began after this call did, and whose parts include part. All callers with one
// key must pass functions that do the same, each under its caller's ctx. The value is shared, so nobody may change it.
func (g *Group[Key, Part, Value]) Read(ctx context.Context, key Key, part Part, read func([]Part) (Value, error)) (none Value, _ error) {
	for {
		shared, before, isFirst := g.join(key, part)
		if isFirst {
			g.run(ctx, key, shared, before, read)
			return shared.value, shared.err
		}
		select {
		case <-shared.done:
		case <-ctx.Done():
			return none, ctx.Err()
		}
		if !shared.abandoned {
			return shared.value, shared.err
		}
	}
}

// join adds a part to the next read. The first caller to join must run it, once before is closed, unless that is nil.
func (g *Group[Key, Part, Value]) join(key Key, part Part) (next *sharedRead[Part, Value], before <-chan struct{}, isFirst bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if latest := g.latest[key]; latest != nil {
		if !latest.begun && len(latest.parts) < maxCallers {
			latest.parts = append(latest.parts, part)
			return latest, nil, false
		}
		before = latest.done
	}
	if g.latest == nil {
		g.latest = map[Key]*sharedRead[Part, Value]{}
	}
	next = &sharedRead[Part, Value]{parts: []Part{part}, done: make(chan struct{}), err: errPanicked}
	g.latest[key] = next
	return next, before, true
}

func (g *Group[Key, Part, Value]) run(
	ctx context.Context, key Key, shared *sharedRead[Part, Value], before <-chan struct{}, read func([]Part) (Value, error),
) {
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.latest[key] == shared {
			delete(g.latest, key)
		}
		close(shared.done)
	}()
	if before != nil {
		select {
		case <-before:
		case <-time.After(maxWait):
		}
	}
	g.mu.Lock()
	shared.begun = true
	g.mu.Unlock()
	shared.value, shared.err = read(shared.parts)
	shared.abandoned = shared.err != nil && ctx.Err() != nil
}
