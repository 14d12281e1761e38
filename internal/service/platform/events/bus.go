// Package events tells whoever watches a topic that something changed, on this
// server and on the others. An event carries no data: a watcher reads the
// current state. So events can be merged, a slow watcher delays nobody, and a
// lost event costs at most one poll interval.
package events

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"log/slog"
	"strconv"
	"sync"
	"time"

	"github.com/lorekeep/lorekeep/db"
)

// DefaultPollInterval is how soon a change on another server is seen without a notification.
const DefaultPollInterval = 2 * time.Second

// Topic names something that changes.
type Topic string

// NewTopic makes a topic. It is a digest, so that it fits a notification and holds no player's key.
func NewTopic(parts ...string) Topic {
	var raw []byte
	for _, part := range parts {
		raw = strconv.AppendQuote(raw, part)
	}
	sum := sha256.Sum256(raw)
	return Topic(base64.RawURLEncoding.EncodeToString(sum[:12]))
}

// Bus connects those who change things with those who watch them.
type Bus struct {
	database     *db.DB
	log          *slog.Logger
	pollInterval time.Duration
	// origin marks this server's notifications, which it has no need to hear.
	origin string

	mu       sync.Mutex
	watchers map[Topic]map[chan struct{}]bool
	planned  map[Topic]*plannedEvent
	outgoing map[Topic]bool
	flush    chan struct{}
}

// New returns a bus, which reaches other servers once it is Run.
func New(database *db.DB, log *slog.Logger, pollInterval time.Duration) *Bus {
	return &Bus{
		database: database, log: log, pollInterval: pollInterval, origin: rand.Text(),
		watchers: map[Topic]map[chan struct{}]bool{}, planned: map[Topic]*plannedEvent{},
		outgoing: map[Topic]bool{}, flush: make(chan struct{}, 1),
	}
}

// Publish announces a committed change. It never blocks.
func (b *Bus) Publish(topics ...Topic) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, topic := range topics {
		b.wake(topic)
		if b.database.Shared() && len(b.outgoing) < maxOutgoing {
			b.outgoing[topic] = true
		}
	}
	signal(b.flush)
}

// PublishHere announces a change to this server's own memory.
func (b *Bus) PublishHere(topic Topic) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.wake(topic)
}

// Watch returns a channel that is signalled after each change to the topics,
// and sometimes without one, until ctx ends. The channel is never closed.
func (b *Bus) Watch(ctx context.Context, topics ...Topic) <-chan struct{} {
	changed := make(chan struct{}, 1)
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, topic := range topics {
		if b.watchers[topic] == nil {
			b.watchers[topic] = map[chan struct{}]bool{}
		}
		b.watchers[topic][changed] = true
	}
	context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, topic := range topics {
			delete(b.watchers[topic], changed)
			if len(b.watchers[topic]) == 0 {
				delete(b.watchers, topic)
				b.cancelPlanned(topic)
			}
		}
	})
	return changed
}

// wake needs b.mu.
func (b *Bus) wake(topic Topic) {
	for watcher := range b.watchers[topic] {
		signal(watcher)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
