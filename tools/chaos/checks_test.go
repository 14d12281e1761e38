package main

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// correctRun returns the history and stored state of a server that did nothing wrong.
func correctRun() (h history, b storedState) {
	requests := []request{
		{action: grant, quantity: 200},
		{action: buyOre, quantity: oreStock},
		{action: buyOre, quantity: 1},
		{action: sellOre, quantity: 2},
		{action: buyGem, quantity: gemsPerPlayer},
		{action: readStock},
		{action: gift, recipient: 1, quantity: 1},
		{action: openChest},
		{action: buyBundle, quantity: 2},
	}
	for i, r := range requests {
		op := operation{request: r, start: time.Duration(2 * i), end: time.Duration(2*i + 1)}
		b.shops[0], op.outcome = b.shops[0].apply(r)
		if op.total > 0 {
			op.trade = "trade" + strconv.Itoa(i)
			stored := op.asStored()
			stored.Number = i
			b.trades = append(b.trades, stored)
		}
		h.operations = append(h.operations, op)
	}
	for shop, state := range b.shops {
		b.stocks[shop] = state.stock()
	}
	b.supplies[0] = b.shops[0].balance[0] + b.shops[0].balance[1]
	h.editions, b.releases = map[string]string{"hash": "first"}, make([]storedRelease, 1)
	b.releases[0].Revision.Hash = "hash"
	b.releases[0].Revision.Pages.Nodes = slices.Repeat([]struct{ Name string }{{"first"}}, pages)
	return h, b
}

func TestEachCheckCanFail(t *testing.T) {
	require.NoError(t, check(correctRun()))
	for complaint, spoil := range map[string]func(*history, *storedState){
		"1 acknowledged trades are lost":   func(_ *history, b *storedState) { b.trades = b.trades[:3] },
		"a trade was made twice":           func(_ *history, b *storedState) { b.trades = append(b.trades, b.trades[1]) },
		"but stored as":                    func(_ *history, b *storedState) { b.trades[0].Total++ },
		"answered two requests":            func(h *history, _ *storedState) { h.operations[3].trade = h.operations[1].trade },
		"the stock came to -1":             func(_ *history, b *storedState) { b.trades[0].Quantity++ },
		"a limit was passed":               func(_ *history, b *storedState) { b.trades[2].Quantity++ },
		"shows a stock of 3":               func(_ *history, b *storedState) { b.stocks[0]++ },
		"players hold":                     func(_ *history, b *storedState) { b.shops[0].balance[0] += coins(200) },
		"but were told of":                 func(_ *history, b *storedState) { b.shops[0].shells[0]++ },
		"but its flows leave":              func(_ *history, b *storedState) { b.supplies[0]++ },
		"1 acknowledged releases are lost": func(_ *history, b *storedState) { b.releases = nil },
		"was released twice":               func(_ *history, b *storedState) { b.releases = append(b.releases, b.releases[0]) },
		"is not the whole of first":        func(_ *history, b *storedState) { b.releases[0].Revision.Pages.Nodes[7].Name = "other" },
		"linearizable: Illegal":            func(h *history, _ *storedState) { h.operations[5].stock = 0 },
	} {
		h, b := correctRun()
		spoil(&h, &b)
		require.ErrorContains(t, check(h, b), complaint)
	}
}

func TestAnOldStockMayBeReadOnlyWhileTheTradeIsInFlight(t *testing.T) {
	h, _ := correctRun()
	read := &h.operations[5]
	read.stock, read.start = 0, h.operations[3].start
	require.NoError(t, checkLinearizable(h))
}

func TestADistributedBalanceMayMissOnlyAChangeThatIsUnanswered(t *testing.T) {
	granted := operation{request: request{action: grant, quantity: 200}, start: 0, end: 1}
	bought := operation{request: request{action: buyOre, quantity: 1}, start: 2, end: 9}
	var state shopState
	state, granted.outcome = state.apply(granted.request)
	state, bought.outcome = state.apply(bought.request)
	newStock := operation{request: request{action: readStock}, answer: answer{outcome: outcome{stock: state.stock()}}, start: 3, end: 4}
	oldBalance := operation{request: request{action: readBalance}, answer: granted.answer, start: 5, end: 6}

	h := history{operations: []operation{granted, bought, newStock, oldBalance}}
	require.Error(t, checkLinearizable(h))
	h.distributed = true
	require.NoError(t, checkLinearizable(h))
	h.operations[1].end = 4
	require.Error(t, checkLinearizable(h))
}

func TestCopiesOfARequestMustAgree(t *testing.T) {
	made, refused := answer{trade: "a"}, answer{outcome: outcome{refusal: "OUT_OF_STOCK"}}
	joined, err := reconcile(refused, made)
	require.NoError(t, err)
	require.Equal(t, made, joined)
	_, err = reconcile(made, answer{trade: "b"})
	require.ErrorContains(t, err, "two answers")
	_, err = reconcile(answer{transaction: "a", shells: 1}, answer{transaction: "a", shells: 2})
	require.ErrorContains(t, err, "two answers")
}
