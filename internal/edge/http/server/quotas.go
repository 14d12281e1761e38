package server

import (
	"context"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// burstSeconds is how many seconds' worth of requests may come at once.
	burstSeconds = 2
	// maxTracked bounds the callers whose rate is remembered.
	maxTracked = 100_000
	// ipv6CustomerBits is the length of the prefix that a provider gives to one customer.
	ipv6CustomerBits = 64
)

// customerOf returns the same address for all the addresses of one provider's customer.
func customerOf(address netip.Addr) netip.Addr {
	if address.Is6() {
		network, _ := address.Prefix(ipv6CustomerBits)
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
	return client{address: customerOf(exchangeOf(ctx).address)}, true
}

// bucket is what one client has left of its rate.
type bucket struct {
	*rate.Limiter
	// building is how many requests the client's unfinished answers count as.
	building atomic.Int64
	// queued holds a value while one of the client's large answers waits for its turn.
	queued chan struct{}
}

// take reports whether the client has so many requests left, and if so counts them.
func (b *bucket) take(now time.Time, requests int) bool {
	if b.AllowN(now, requests) {
		return true
	}
	// A limiter refills from the time of the last request that it allowed, which lies ahead if the
	// clock has stepped back. Setting the limit again makes it refill from now.
	b.SetLimitAt(now, b.Limit())
	return false
}

// quotas counts each client's requests and open subscriptions on this server.
type quotas struct {
	limits  Limits
	now     model.Clock
	buckets cache.Cache[client, *bucket]

	mu         sync.Mutex
	subscribed map[client]int
}

func newQuotas(limits Limits, now model.Clock) *quotas {
	return &quotas{
		limits: limits, now: now, subscribed: map[client]int{},
		buckets: cache.Counted[client, *bucket](maxTracked),
	}
}

func (q *quotas) spend(ctx context.Context, requests int) error {
	if requests <= 0 {
		return nil
	}
	if bucket := q.bucketOf(ctx); bucket != nil && !bucket.take(q.now(), requests) {
		return q.tooFast("the number of requests a second")
	}
	return nil
}

// bucketOf returns nil for a caller whose rate is not limited.
func (q *quotas) bucketOf(ctx context.Context) *bucket {
	if q.limits.Rate == 0 {
		return nil
	}
	who, counted := clientOf(ctx)
	if !counted {
		return nil
	}
	return q.buckets.Make(who, func() *bucket {
		return &bucket{Limiter: rate.NewLimiter(rate.Limit(q.limits.Rate), q.limits.Rate*burstSeconds), queued: make(chan struct{}, 1)}
	})
}

func (q *quotas) tooFast(what string) error {
	return WithStatus(http.StatusTooManyRequests, model.OverLimit(what, int64(q.limits.Rate), model.RateLimit))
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
		return model.OverLimit("the number of open subscriptions", int64(q.limits.Subscriptions), model.MaxSubscriptions)
	}
	q.subscribed[who]++
	context.AfterFunc(ctx, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.subscribed[who]--
		if q.subscribed[who] == 0 {
			delete(q.subscribed, who)
		}
	})
	return nil
}
