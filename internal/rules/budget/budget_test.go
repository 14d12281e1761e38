package budget_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/budget"
)

var limits = budget.Limits{Bytes: 10, Fields: 20, Work: 1000}

func TestEachResourceAdmitsItsLimitAndTheFirstRefusalStands(t *testing.T) {
	for resource, want := range map[budget.Resource]struct {
		limit int
		flag  string
	}{budget.Bytes: {10, "--max-response-bytes"}, budget.Fields: {20, "--max-query-cost"}, budget.Work: {1000, "--max-query-work"}} {
		counter := budget.NewCounter(limits, nil)
		require.True(t, counter.Charge(resource, want.limit))
		require.Zero(t, counter.BatchSize(resource))
		require.False(t, counter.ChargeUnrated(resource, 1))
		require.ErrorContains(t, counter.Finish(11), want.flag)
	}
}

func TestTheRateSeesOnlyRatedUnitsAndCanStopTheResponse(t *testing.T) {
	tooFast := errors.New("too fast")
	counter := budget.NewCounter(limits, func(share float64) error {
		if share > 0.25 {
			return tooFast
		}
		return nil
	})
	require.True(t, counter.ChargeUnrated(budget.Work, 500))
	require.True(t, counter.Charge(budget.Work, 250))
	require.False(t, counter.Charge(budget.Work, 1))
	require.ErrorIs(t, counter.Err(), tooFast)
}
