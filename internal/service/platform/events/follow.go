package events

import (
	"context"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// refreshTimeout keeps a dead connection from blocking RefreshOnChange forever.
const refreshTimeout = 30 * time.Second

// Follow feeds a subscription. It calls next at once and after each change to
// the topics, and sends what that returns. Since a watcher also wakes when nothing
// has changed, next must return only what it has not returned before.
//
// An error from the first call is returned. Later, an unavailable database is
// waited out, and any other error ends the subscription.
func Follow[T any](ctx context.Context, bus *Bus, topics []Topic, next func(context.Context) ([]T, error)) (<-chan T, error) {
	ctx, stop := context.WithCancel(ctx)
	changed := bus.Watch(ctx, topics...)
	values, err := next(ctx)
	if err != nil {
		stop()
		return nil, err
	}
	out := make(chan T)
	go func() {
		defer close(out)
		defer stop()
		for sendAll(ctx, out, values) && Await(ctx, changed) {
			values, err = next(ctx)
			if err != nil && ctx.Err() == nil && model.CodeOf(err) != model.Unavailable {
				bus.log.ErrorContext(ctx, "a subscription ended", "error", err)
				return
			}
		}
	}()
	return out, nil
}

func sendAll[T any](ctx context.Context, out chan<- T, values []T) bool {
	for _, value := range values {
		select {
		case out <- value:
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// RefreshOnChange calls refresh at once and after each change to a topic, until ctx ends.
// It keeps a copy in memory current; while refresh fails, the old copy stays in use.
func (b *Bus) RefreshOnChange(ctx context.Context, topic Topic, what string, refresh func(context.Context) error) {
	changed := b.Watch(ctx, topic)
	for ok := true; ok; ok = Await(ctx, changed) {
		bounded, cancel := context.WithTimeout(ctx, refreshTimeout)
		err := refresh(bounded)
		cancel()
		if err != nil && ctx.Err() == nil {
			b.log.WarnContext(ctx, "could not refresh "+what, "error", err)
		}
	}
}

// Await waits for a signal, and reports false if ctx ended first.
func Await[T any](ctx context.Context, signal <-chan T) bool {
	select {
	case <-signal:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// Sleep waits, and reports false if ctx ended first.
func Sleep(ctx context.Context, duration time.Duration) bool { return Await(ctx, time.After(duration)) }
