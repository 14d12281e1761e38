package server

import (
	"context"
	"net/http"
	"net/netip"
	"sync"

	"golang.org/x/time/rate"

	"github.com/lorekeep/lorekeep/internal/rules/cache"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// burstSeconds is how many seconds' worth of requests may come at once.
	burstSeconds = 2
	// maxTracked bounds the callers whose rate is remembered.
	maxTracked = 100_000
	// ipv6Subscriber is the prefix that one customer of a provider holds whole.
	ipv6Subscriber = 64
)

// subscriberOf returns the address that stands for all of one customer's.
func subscriberOf(address netip.Addr) netip.Addr {
	if address.Is6() {
		network, _ := address.Prefix(ipv6Subscriber)
		return network.Addr()
	}
	return address
}

// client is whom a quota counts: a player, or else an address.
type client struct {
	player  model.Player
	address netip.Addr
}

// clientOf reports false for a key, which has no quota.
func clientOf(ctx context.Context) (client, bool) {
	caller := access.From(ctx)
	switch {
	case caller.Key != nil:
		return client{}, false
	case caller.Player != nil:
		return client{player: *caller.Player}, true
	}
	return client{address: subscriberOf(exchangeOf(ctx).address)}, true
}

// quotas counts each client's requests and open subscriptions on this server.
type quotas struct {
	limits  Limits
	now     model.Clock
	buckets cache.Cache[client, *rate.Limiter]

	mu         sync.Mutex
	subscribed map[client]int
}

func newQuotas(limits Limits, now model.Clock) *quotas {
	return &quotas{
		limits: limits, now: now, subscribed: map[client]int{},
		buckets: cache.Counted[client, *rate.Limiter](maxTracked),
	}
}

func (q *quotas) spend(ctx context.Context, requests int) error {
	if requests <= 0 {
		return nil
	}
	if bucket := q.bucketOf(ctx); bucket != nil && !bucket.AllowN(q.now(), requests) {
		return q.tooFast("the number of requests a second")
	}
	return nil
}

// pace makes a response count as more requests as it grows: one that reaches a
// limit is a whole burst. So a client's rate also bounds the work and the memory
// that it can ask for. Unless strict, the client goes into debt instead of being refused.
func (q *quotas) pace(ctx context.Context, strict bool) func(share float64) error {
	bucket := q.bucketOf(ctx)
	if bucket == nil {
		return nil
	}
	var mu sync.Mutex
	// The request itself has been counted.
	paid := 1
	return func(share float64) error {
		mu.Lock()
		defer mu.Unlock()
		due := int(share*float64(q.burst())) - paid
		switch {
		case due <= 0:
			return nil
		case !strict:
			bucket.ReserveN(q.now(), due)
		case !bucket.AllowN(q.now(), due):
			return q.tooFast("the number of requests a second, with a large answer counting as several,")
		}
		paid += due
		return nil
	}
}

// bucketOf returns nil for a caller whose rate is not limited.
func (q *quotas) bucketOf(ctx context.Context) *rate.Limiter {
	if q.limits.Rate == 0 {
		return nil
	}
	who, counted := clientOf(ctx)
	if !counted {
		return nil
	}
	return q.buckets.Make(who, func() *rate.Limiter { return rate.NewLimiter(rate.Limit(q.limits.Rate), q.burst()) })
}

func (q *quotas) burst() int { return q.limits.Rate * burstSeconds }

func (q *quotas) tooFast(what string) error {
	return withStatus(http.StatusTooManyRequests, model.OverLimit(what, int64(q.limits.Rate), "rate-limit"))
}

// subscribe counts a subscription until ctx ends.
func (q *quotas) subscribe(ctx context.Context) error {
	who, counted := clientOf(ctx)
	if !counted {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.subscribed[who] >= q.limits.Subscriptions {
		return model.OverLimit("the number of open subscriptions", int64(q.limits.Subscriptions), "max-subscriptions")
	}
	q.subscribed[who]++
	context.AfterFunc(ctx, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.subscribed[who]--; q.subscribed[who] == 0 {
			delete(q.subscribed, who)
		}
	})
	return nil
}
