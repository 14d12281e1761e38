package events

import (
	"context"
	"strings"
	"sync"
	"time"
)

const (
	// maxOutgoing bounds the topics waiting to be sent. Polling covers the rest.
	maxOutgoing = 10_000
	// relayPause lets a burst of changes travel as one notification.
	relayPause = 20 * time.Millisecond
)

// Run exchanges events with the other servers until ctx ends. Notifications
// are sent after the commit, since one inside a transaction makes PostgreSQL
// commit such transactions one at a time.
func (b *Bus) Run(ctx context.Context) {
	if !b.database.Shared() {
		return
	}
	var loops sync.WaitGroup
	loops.Go(func() { b.send(ctx) })
	if b.database.CanListen() {
		loops.Go(func() { b.listen(ctx) })
	}
	for Sleep(ctx, b.pollInterval) {
		b.wakeAll()
	}
	loops.Wait()
}

func (b *Bus) wakeAll() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for topic := range b.watchers {
		b.wake(topic)
	}
}

func (b *Bus) send(ctx context.Context) {
	for Await(ctx, b.flush) {
		b.mu.Lock()
		var messages []string
		for topic := range b.outgoing {
			messages = append(messages, b.origin+string(topic))
		}
		clear(b.outgoing)
		b.mu.Unlock()
		if err := b.database.Notify(ctx, messages); err != nil && ctx.Err() == nil {
			b.log.WarnContext(ctx, "other servers were not notified, and will poll", "error", err)
		}
		Sleep(ctx, relayPause)
	}
}

func (b *Bus) listen(ctx context.Context) {
	for {
		err := b.database.Listen(ctx, func(message string) {
			if len(message) > len(b.origin) && !strings.HasPrefix(message, b.origin) {
				b.PublishHere(Topic(message[len(b.origin):]))
			}
		})
		if ctx.Err() != nil {
			return
		}
		b.log.WarnContext(ctx, "notifications are interrupted; polling meanwhile", "error", err)
		Sleep(ctx, b.pollInterval)
	}
}
