package coalesce

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// call is one caller. Its read returns the parts, once it is told how to end.
type call struct {
	end   chan error
	leave context.CancelFunc
	parts []int
	err   error
}

type group = Group[string, int, []int]

func start(t *testing.T, g *group, key string, part int) *call {
	ctx, leave := context.WithCancel(t.Context())
	c := &call{end: make(chan error, 1), leave: leave}
	go func() {
		c.parts, c.err = g.Read(ctx, key, part, func(parts []int) ([]int, error) {
			select {
			case err := <-c.end:
				return parts, err
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
	}()
	synctest.Wait()
	return c
}

func (c *call) finish(err error) {
	c.end <- err
	synctest.Wait()
}

func TestCallersShareOnlyAReadThatBeginsAfterThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g group
		first, second, third, other := start(t, &g, "a", 1), start(t, &g, "a", 2), start(t, &g, "a", 3), start(t, &g, "b", 4)
		other.finish(nil)
		require.Equal(t, []int{4}, other.parts)
		first.finish(nil)
		require.Equal(t, []int{1}, first.parts)
		require.Nil(t, third.parts)

		late, failure := start(t, &g, "a", 5), errors.New("no database")
		second.finish(failure)
		require.Equal(t, []int{2, 3}, third.parts)
		require.ErrorIs(t, third.err, failure)
		late.finish(nil)
		require.Equal(t, []int{5}, late.parts)
		require.NoError(t, late.err)
		require.Empty(t, g.latest)
	})
}

func TestACallerWhoLeavesFailsNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g group
		first, runner, waiter, stayer := start(t, &g, "a", 1), start(t, &g, "a", 2), start(t, &g, "a", 3), start(t, &g, "a", 4)
		first.finish(nil)
		for _, c := range []*call{waiter, runner} {
			c.leave()
			synctest.Wait()
			require.ErrorIs(t, c.err, context.Canceled)
		}
		stayer.finish(nil)
		require.NoError(t, stayer.err)
		require.Equal(t, []int{4}, stayer.parts)
	})
}

func TestAReadIsBoundedInSizeAndInItsWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g group
		stuck := start(t, &g, "a", -1)
		var calls []*call
		for i := range maxCallers + 1 {
			calls = append(calls, start(t, &g, "a", i))
		}
		time.Sleep(maxWait)
		calls[0].finish(nil)
		calls[maxCallers].finish(nil)
		require.Len(t, calls[1].parts, maxCallers)
		require.Equal(t, []int{maxCallers}, calls[maxCallers].parts)
		stuck.finish(nil)
		require.Empty(t, g.latest)
	})
}
