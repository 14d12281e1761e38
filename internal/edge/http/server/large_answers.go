package server

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// turnTimeout is how long a large query waits for its turn before it is refused.
const turnTimeout = 10 * time.Second

// largeAnswers lets only a few large answers be built at once. That bounds their
// memory, and leaves processors free for small requests such as trades.
type largeAnswers struct{ turns chan struct{} }

func newLargeAnswers(limit int) largeAnswers {
	return largeAnswers{make(chan struct{}, cmp.Or(limit, max(runtime.GOMAXPROCS(0)/2, 1)))}
}

// await takes a turn, which release gives back. A client has only one answer in the queue, so clients take turns.
func (l largeAnswers) await(ctx context.Context, client *bucket, mayRefuse bool) (release func(), err error) {
	var timeout <-chan time.Time
	if mayRefuse {
		timeout = time.After(turnTimeout)
	}
	enter := func(places chan<- struct{}) error {
		select {
		case places <- struct{}{}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout:
			return model.Overloaded("large answers being built", int64(cap(l.turns)), model.MaxLargeAnswers)
		}
	}
	if err := enter(client.queued); err != nil {
		return nil, err
	}
	defer func() { <-client.queued }()
	if err := enter(l.turns); err != nil {
		return nil, err
	}
	return func() { <-l.turns }, nil
}
