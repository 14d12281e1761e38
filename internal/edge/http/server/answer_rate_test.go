package server

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

func TestAClientsUnfinishedAnswersShareOneBurst(t *testing.T) {
	now := time.Unix(0, 0)
	limits := Limits{Rate: 50, ResponseBytes: 1000}
	s := &Server{config: Config{Limits: limits}, quotas: newQuotas(limits, func() time.Time { return now })}
	as := func(player string) context.Context {
		return access.With(t.Context(), access.Caller{Player: &model.Player{Key: player}})
	}
	// The clock moves on, so the rate alone would refuse nothing.
	grow := func(player string, share float64) (done func(), err error) {
		now = now.Add(time.Minute)
		counter, done := s.newCounter(as(player), false)
		return done, counter.Finish(int(share * 1000))
	}

	finishFirst, err := grow("ada", 0.6)
	require.NoError(t, err)
	finishRefused, err := grow("ada", 0.6)
	require.Equal(t, http.StatusTooManyRequests, StatusOf(err))
	_, err = grow("bob", 1)
	require.NoError(t, err)

	finishRefused()
	_, err = grow("ada", 0.6)
	require.Error(t, err, "a refused answer gave back more than it held")
	finishFirst()
	_, err = grow("ada", 1)
	require.NoError(t, err)
}

func TestARateRefillsAfterTheClockHasSteppedBack(t *testing.T) {
	now := time.Unix(1e9, 0)
	q := newQuotas(Limits{Rate: 1}, func() time.Time { return now })
	ctx := access.With(t.Context(), access.Caller{Player: &model.Player{Key: "ada"}})
	require.NoError(t, q.spend(ctx, burstSeconds))
	now = now.Add(-time.Hour)
	require.Error(t, q.spend(ctx, 1))
	now = now.Add(time.Second)
	require.NoError(t, q.spend(ctx, 1))
	require.Error(t, q.spend(ctx, 1))
}
