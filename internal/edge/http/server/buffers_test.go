package server

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

func TestACachedAnswerCountsOnceAndAMutationsAnswerIsNeverRefused(t *testing.T) {
	b := &buffers{limit: 100, clientLimit: 100, clients: map[client]*clientBuffers{}, copies: map[*byte]int{}}
	as := func(player string) context.Context {
		return access.With(t.Context(), access.Caller{Player: &model.Player{Key: player}})
	}
	var releases []func()
	hold := func(player string, held transfer) {
		held.drop = func() { t.Error("a transfer was dropped") }
		release, err := b.hold(as(player), &held)
		require.NoError(t, err)
		releases = append(releases, release)
	}
	cached := new(byte)
	for _, player := range []string{"ada", "bob", "cy"} {
		hold(player, transfer{bytes: 80, first: cached})
	}
	require.EqualValues(t, 80, b.total)
	hold("ada", transfer{bytes: 80, first: new(byte), required: true})
	require.ErrorContains(t, b.checkRoom(as("ada")), "--max-client-buffered-bytes")
	require.NoError(t, b.checkRoom(as("bob")))
	for _, release := range releases {
		release()
	}
	require.Zero(t, b.total)
	require.Empty(t, b.clients)
	require.Empty(t, b.copies)
}

func TestAStreamedAnswerCountsTowardsItsClientsLimit(t *testing.T) {
	const chunk = 2 * minBufferedBytes
	b := &buffers{limit: 10 * chunk, clientLimit: chunk, clients: map[client]*clientBuffers{}, copies: map[*byte]int{}}
	ctx := access.With(t.Context(), access.Caller{Player: &model.Player{Key: "ada"}})
	ctx = context.WithValue(ctx, exchangeKey{}, &exchange{server: &Server{buffers: b}})
	release, err := HoldStream(ctx, chunk)
	require.NoError(t, err)
	require.EqualValues(t, chunk, b.total)
	_, err = HoldStream(ctx, chunk)
	require.ErrorContains(t, err, "--max-client-buffered-bytes")
	release()
	require.Zero(t, b.total)
}
