package server

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/lorekeep/lorekeep/internal/edge/telemetry"
	"github.com/lorekeep/lorekeep/model"
)

// minBufferedBytes is the size of net/http's own buffers. Anything smaller is not counted.
const minBufferedBytes = 4 << 10

// buffers counts the memory that waits for clients: requests that are still
// arriving, and answers that have not been read. It bounds that for each client
// and in all. When it is full, it drops the oldest transfer of the client that
// holds the most, so that clients who do not read cannot shut out those who do.
type buffers struct {
	limit, clientLimit int64

	mu      sync.Mutex
	total   int64
	clients map[client]*clientBuffers
	// copies counts the transfers of each cached answer, whose memory counts only once in the total.
	copies map[*byte]int
}

type clientBuffers struct {
	bytes int64
	// transfers has the oldest first.
	transfers []*transfer
}

// transfer is one request or answer on its way.
type transfer struct {
	bytes int64
	// first is the address of an answer's first byte, and nil for a request.
	first *byte
	// drop makes the transfer fail at once.
	drop func()
	// required is set for the answer to a mutation, which has happened and so is never refused.
	required bool

	client   client
	counted  bool
	released bool
}

func newBuffers(limits Limits, metrics *telemetry.Metrics) *buffers {
	b := &buffers{
		limit: limits.BufferedBytes, clientLimit: limits.ClientBufferedBytes, clients: map[client]*clientBuffers{}, copies: map[*byte]int{},
	}
	metrics.Gauge("buffered_bytes", "The size of the requests and answers that are waiting for their clients.", func() float64 {
		b.mu.Lock()
		defer b.mu.Unlock()
		return float64(b.total)
	})
	return b
}

// hold counts a transfer until release is called. A transfer that is alone may be larger than either limit.
// A key has no limit of its own, and its transfers are never dropped.
func (b *buffers) hold(ctx context.Context, t *transfer) (release func(), err error) {
	t.client, t.counted = clientOf(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	held := b.heldBy(t.client)
	if t.counted && !t.required && held > 0 && held+t.bytes > b.clientLimit {
		return nil, b.refuseClient()
	}
	if b.copies[t.first] == 0 && !b.makeRoom(t.bytes, held) && !t.required {
		return nil, model.Overloaded("bytes that are waiting for clients", b.limit, model.MaxBufferedBytes)
	}
	b.add(t)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.remove(t)
	}, nil
}

// checkRoom refuses a client that is at its limit already. It is for a mutation, whose answer cannot be refused later.
func (b *buffers) checkRoom(ctx context.Context) error {
	who, counted := clientOf(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	if counted && b.heldBy(who) > b.clientLimit {
		return b.refuseClient()
	}
	return nil
}

func (b *buffers) refuseClient() error {
	return WithStatus(http.StatusTooManyRequests,
		model.OverLimit("the size of this client's unread answers and unfinished requests", b.clientLimit, model.MaxClientBufferedBytes))
}

func (b *buffers) heldBy(who client) int64 {
	if own := b.clients[who]; own != nil {
		return own.bytes
	}
	return 0
}

// makeRoom drops transfers of the clients that hold more than the asking client would, and reports whether the bytes then fit.
func (b *buffers) makeRoom(bytes, held int64) bool {
	for b.total > 0 && b.total+bytes > b.limit {
		largest := &clientBuffers{bytes: held + bytes}
		for _, other := range b.clients {
			if other.bytes > largest.bytes {
				largest = other
			}
		}
		if len(largest.transfers) == 0 {
			return false
		}
		oldest := largest.transfers[0]
		oldest.drop()
		b.remove(oldest)
	}
	return true
}

func (b *buffers) add(t *transfer) {
	if b.copies[t.first] == 0 {
		b.total += t.bytes
	}
	if t.first != nil {
		b.copies[t.first]++
	}
	if !t.counted {
		return
	}
	own := b.clients[t.client]
	if own == nil {
		own = &clientBuffers{}
		b.clients[t.client] = own
	}
	own.bytes, own.transfers = own.bytes+t.bytes, append(own.transfers, t)
}

func (b *buffers) remove(t *transfer) {
	if t.released {
		return
	}
	t.released = true
	if b.copies[t.first] > 1 {
		b.copies[t.first]--
	} else {
		b.total -= t.bytes
		delete(b.copies, t.first)
	}
	if !t.counted {
		return
	}
	own := b.clients[t.client]
	own.bytes -= t.bytes
	own.transfers = slices.DeleteFunc(own.transfers, func(other *transfer) bool { return other == t })
	if len(own.transfers) == 0 {
		delete(b.clients, t.client)
	}
}

// HoldAnswer counts an answer's body against the limits on buffers, until release is called after writing it.
func HoldAnswer(ctx context.Context, body []byte) (release func(), err error) {
	if len(body) < minBufferedBytes {
		return func() {}, nil
	}
	x := exchangeOf(ctx)
	return x.server.buffers.hold(ctx, &transfer{bytes: int64(len(body)), first: &body[0], drop: x.drop, required: x.mutated})
}

// HoldStream is HoldAnswer for an answer that is streamed, with so many bytes in memory at a time.
func HoldStream(ctx context.Context, bytes int64) (release func(), err error) {
	if bytes < minBufferedBytes {
		return func() {}, nil
	}
	x := exchangeOf(ctx)
	return x.server.buffers.hold(ctx, &transfer{bytes: bytes, drop: x.drop})
}

// holdRequest counts a request's body until release is called after reading it. Beyond
// --max-request-bytes it is an upload, and the number of those is bounded instead.
func (s *Server) holdRequest(r *http.Request) (release func(), err error) {
	bytes := s.config.Limits.RequestBytes
	if r.ContentLength >= 0 {
		bytes = min(bytes, r.ContentLength)
	}
	if bytes < minBufferedBytes {
		return func() {}, nil
	}
	return s.buffers.hold(r.Context(), &transfer{bytes: bytes, drop: exchangeOf(r.Context()).drop})
}
