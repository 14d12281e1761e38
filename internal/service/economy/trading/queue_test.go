package trading

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/model"
)

func TestQueuesAreBoundedAndServedInTurn(t *testing.T) {
	batches, proceed := make(chan []string), make(chan struct{})
	q := newQueues(3, 1, func(batch []*queuedOrder) {
		var items []string
		for _, order := range batch {
			items = append(items, order.Item)
		}
		batches <- items
		<-proceed
	})
	add := func(shop, item string) error {
		return q.add(&queuedOrder{Order: Order{Shop: shop, Item: item}, answered: make(chan struct{})})
	}
	require.NoError(t, add("busy", "first"))
	require.Equal(t, []string{"first"}, <-batches)

	for _, item := range []string{"a", "b", "c"} {
		require.NoError(t, add("busy", item))
	}
	full := add("busy", "d")
	require.Equal(t, model.Unavailable, model.CodeOf(full))
	require.ErrorContains(t, full, "--max-queued-trades")
	require.NoError(t, add("quiet", "x"))

	left, leave := context.WithCancel(t.Context())
	leave()
	require.Equal(t, model.Unavailable, model.CodeOf(q.await(left, &queuedOrder{Order: Order{Shop: "quiet", Item: "abandoned"}})))

	close(proceed)
	require.Equal(t, []string{"a", "x", "b", "c"}, <-batches)
	q.close()
	require.Empty(t, q.worlds)
	require.ErrorContains(t, add("quiet", "late"), "stopping")
}
