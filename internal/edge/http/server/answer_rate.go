package server

import (
	"context"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/budget"
)

// answerRate makes an answer count as more requests as it grows. An answer that
// reaches a limit counts as a whole burst. So the rate bounds a client's work,
// and the burst bounds the memory of all its unfinished answers together.
type answerRate struct {
	quotas *quotas
	bucket *bucket
	// allowDebt delays the client's next requests instead of stopping this answer.
	allowDebt bool

	mu sync.Mutex
	// extra is how many requests the answer counts as, beyond the first.
	extra int
}

func (l *Limits) budget() budget.Limits {
	return budget.Limits{Bytes: l.ResponseBytes, Fields: int64(l.QueryCost), Work: int64(l.QueryWork)}
}

// newCounter returns the counter for one answer to the caller. Call done once the answer has been built.
func (s *Server) newCounter(ctx context.Context, allowDebt bool) (counter *budget.Counter, done func()) {
	bucket := s.quotas.bucketOf(ctx)
	if bucket == nil {
		counter = budget.NewCounter(s.config.Limits.budget(), nil)
		forget := counter.StopWith(ctx)
		return counter, func() { forget() }
	}
	a := &answerRate{quotas: s.quotas, bucket: bucket, allowDebt: allowDebt}
	counter = budget.NewCounter(s.config.Limits.budget(), a.charge)
	var endTurn func()
	counter.TakeTurnsBy(func() (err error) {
		endTurn, err = s.largeAnswers.await(ctx, bucket, !allowDebt)
		return err
	})
	forget := counter.StopWith(ctx)
	return counter, func() {
		forget()
		a.close()
		if endTurn != nil {
			endTurn()
		}
	}
}

// Counting returns a context in which costly work outside a GraphQL operation, such as
// loading an earlier revision, counts against the caller's rate. Call done afterwards.
func (s *Server) Counting(ctx context.Context) (counting context.Context, done func()) {
	counter, done := s.newCounter(ctx, true)
	return budget.With(ctx, counter), done
}

// BuildAnswer makes an answer that is not GraphQL's, within the same limits. build finds its counter with budget.From.
func (s *Server) BuildAnswer(ctx context.Context, build func(context.Context) ([]byte, error)) ([]byte, error) {
	counter, done := s.newCounter(ctx, false)
	defer done()
	body, err := build(budget.With(ctx, counter))
	if err != nil {
		return nil, err
	}
	return body, counter.Finish(len(body))
}

func (a *answerRate) charge(share float64) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	burst := a.bucket.Burst()
	due := int(share*float64(burst)) - 1 - a.extra
	if due <= 0 {
		return nil
	}
	a.extra += due
	building := a.bucket.building.Add(int64(due))
	switch {
	case a.allowDebt:
		a.bucket.ReserveN(a.quotas.now(), due)
	case building > int64(burst) || !a.bucket.take(a.quotas.now(), due):
		// Released at once, so that the client's other answers have room to finish.
		a.release()
		return a.quotas.tooFast("the number of requests a second, with a large answer counting as several,")
	}
	return nil
}

func (a *answerRate) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.release()
}

func (a *answerRate) release() {
	a.bucket.building.Add(-int64(a.extra))
	a.extra = 0
}
