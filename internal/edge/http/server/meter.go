package server

import (
	"context"
	"sync"

	"github.com/lorekeep/lorekeep/graph/request"
)

// meter makes an answer count as more requests as it grows: one that reaches a
// limit is a whole burst. The rate then bounds a client's work, and the burst
// its memory, even while the server is too busy to use the rate up.
type meter struct {
	quotas *quotas
	bucket *bucket
	// lenient puts the client in debt instead of stopping the answer.
	lenient bool

	mu sync.Mutex
	// extra is what has been counted beyond the request itself.
	extra int
}

func (l *Limits) budget() request.Budget {
	return request.Budget{Bytes: l.ResponseBytes, Fields: int64(l.QueryCost)}
}

// budget returns how far an answer may grow. Call done once it has been built.
func (s *Server) budget(ctx context.Context, lenient bool) (budget request.Budget, done func()) {
	budget = s.config.Limits.budget()
	bucket := s.quotas.bucketOf(ctx)
	if bucket == nil {
		return budget, func() {}
	}
	m := &meter{quotas: s.quotas, bucket: bucket, lenient: lenient}
	budget.Pace = m.pace
	return budget, m.close
}

// Weigh counts an answer that is not GraphQL's against the size limit, and against its caller's rate.
func (s *Server) Weigh(ctx context.Context, bytes int) error {
	budget, done := s.budget(ctx, false)
	defer done()
	_, response := request.Begin(ctx, "", budget)
	return response.Settle(bytes)
}

func (m *meter) pace(share float64) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	burst := m.bucket.Burst()
	due := int(share*float64(burst)) - 1 - m.extra
	if due <= 0 {
		return nil
	}
	m.extra += due
	building := m.bucket.building.Add(int64(due))
	switch {
	case m.lenient:
		m.bucket.ReserveN(m.quotas.now(), due)
	case building > int64(burst) || !m.bucket.AllowN(m.quotas.now(), due):
		// At once, so that the client's other answers can be finished.
		m.release()
		return m.quotas.tooFast("the number of requests a second, with a large answer counting as several,")
	}
	return nil
}

func (m *meter) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.release()
}

func (m *meter) release() {
	m.bucket.building.Add(-int64(m.extra))
	m.extra = 0
}
