package events

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"
)

// A subscription reads this often at most, so that watching something busy cannot slow it.
const readsPerSecond, readBurst = 10, 20

// NewPace returns the bound on how often one subscription, or one shared read, goes to the database.
func NewPace() *rate.Limiter { return rate.NewLimiter(readsPerSecond, readBurst) }

// SharedReads lets the subscribers that read the same thing after a change share one read.
// The zero value is ready to use.
type SharedReads[T any] struct {
	mu    sync.Mutex
	reads map[Topic]*sharedRead[T]
}

type sharedRead[T any] struct {
	bus     *Bus
	changed <-chan struct{}
	pace    *rate.Limiter
	// readers is guarded by the lock of SharedReads. The last reader to leave calls stop.
	readers int
	stop    context.CancelFunc
	// begun counts the reads that have begun.
	begun atomic.Int64

	// lock guards the rest. It is a channel, so that a reader can stop waiting.
	lock  chan struct{}
	value T
	// number is that of the read which gave value.
	number int64
}

// Reader is one subscriber's use of a shared read. It is for one goroutine.
type Reader[T any] struct {
	shared  *sharedRead[T]
	started bool
}

// Join returns a reader, until ctx ends, of a value that changes with the topics.
// All who join under one name must read the same value, whoever they are.
func (s *SharedReads[T]) Join(ctx context.Context, bus *Bus, name Topic, topics []Topic) *Reader[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	shared := s.reads[name]
	if shared == nil {
		watching, stop := context.WithCancel(context.Background())
		shared = &sharedRead[T]{bus: bus, changed: bus.Watch(watching, topics...), pace: NewPace(), stop: stop, lock: make(chan struct{}, 1)}
		if s.reads == nil {
			s.reads = map[Topic]*sharedRead[T]{}
		}
		s.reads[name] = shared
	}
	shared.readers++
	context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		shared.readers--
		if shared.readers == 0 {
			shared.stop()
			delete(s.reads, name)
		}
	})
	return &Reader[T]{shared: shared}
}

// Read returns a value that shows every change announced before the call. It calls read, with the value
// before, only if no other reader has done so since. The value is shared, so nobody may change it.
func (r *Reader[T]) Read(ctx context.Context, read func(before T) (T, error)) (none T, err error) {
	s := r.shared
	begunBefore := s.begun.Load()
	select {
	case s.lock <- struct{}{}:
		defer func() { <-s.lock }()
	case <-ctx.Done():
		return none, ctx.Err()
	}
	// A first read must be new, because it must also show what was not announced, such as the passing of time.
	first := !r.started
	r.started = true
	if s.number > begunBefore || !first && s.number == s.begun.Load() && !s.bus.isSignalled(s.changed) {
		return s.value, nil
	}
	if !first {
		if err := s.pace.Wait(ctx); err != nil {
			return none, err
		}
	}
	select {
	case <-s.changed:
	default:
	}
	number := s.begun.Add(1)
	value, err := read(s.value)
	if err != nil {
		return none, err
	}
	s.value, s.number = value, number
	return value, nil
}

// isSignalled takes the lock, so that it waits until a change that has woken one watcher has woken all.
func (b *Bus) isSignalled(changed <-chan struct{}) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(changed) > 0
}
