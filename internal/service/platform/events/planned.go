package events

import "time"

// plannedEvent is the next time that a topic is to be published on this server.
type plannedEvent struct {
	at    time.Time
	timer *time.Timer
}

// PublishHereAfter announces a change that time alone will make, to this server's watchers of a topic.
// Only a topic's earliest event is kept, and only while it has watchers. So a watcher asks again each time it wakes.
func (b *Bus) PublishHereAfter(topic Topic, wait time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	event := &plannedEvent{at: time.Now().Add(wait)}
	if earlier := b.planned[topic]; len(b.watchers[topic]) == 0 || earlier != nil && !earlier.at.After(event.at) {
		return
	}
	b.cancelPlanned(topic)
	b.planned[topic] = event
	event.timer = time.AfterFunc(wait, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.cancelPlanned(topic)
		b.wake(topic)
	})
}

// cancelPlanned needs b.mu.
func (b *Bus) cancelPlanned(topic Topic) {
	if event := b.planned[topic]; event != nil {
		event.timer.Stop()
		delete(b.planned, topic)
	}
}
