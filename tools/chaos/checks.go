package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"
)

const linearizeTimeout = time.Minute

// check compares the stored state with what clients were told.
func check(h history, b storedState) error {
	return errors.Join(checkExactlyOnce(h, b), checkBounds(b), checkHoldings(h, b), checkSupply(b),
		checkReleases(h, b), checkLinearizable(h))
}

// checkExactlyOnce: the stored trades are the acknowledged ones. Every request
// was retried until it was answered, so none is in doubt.
func checkExactlyOnce(h history, b storedState) error {
	told := map[string]storedTrade{}
	for _, op := range h.operations {
		if _, taken := told[op.trade]; taken {
			return fmt.Errorf("trade %s answered two requests", op.trade)
		}
		if op.trade != "" {
			told[op.trade] = op.asStored()
		}
	}
	for _, stored := range b.trades {
		stored.Number = 0
		switch acknowledged, ok := told[stored.Key]; {
		case !ok:
			return fmt.Errorf("a trade was made twice, or never acknowledged: %+v", stored)
		case acknowledged != stored:
			return fmt.Errorf("a trade was acknowledged as %+v but stored as %+v", acknowledged, stored)
		}
		delete(told, stored.Key)
	}
	for _, lost := range told {
		return fmt.Errorf("%d acknowledged trades are lost, such as %+v", len(told), lost)
	}
	return nil
}

func (op operation) asStored() storedTrade {
	trade := storedTrade{
		Key: op.trade, ShopKey: shopKey(op.shop), ItemKey: op.item(), PlayerKey: playerKey(op.shop, op.player),
		Side: "BUY", Quantity: op.quantity, Total: op.total,
	}
	if op.action == sellOre {
		trade.Side = "SELL"
	}
	return trade
}

// checkBounds: replayed in their stored order, a shop's trades never pass its stock or a limit.
func checkBounds(b storedState) error {
	ordered := slices.SortedFunc(slices.Values(b.trades), func(x, y storedTrade) int { return cmp.Compare(x.Number, y.Number) })
	for shop := range shops {
		stock, gems, gemsOf := oreStock, 0, map[string]int{}
		for _, trade := range ordered {
			switch {
			case trade.ItemKey == gemKey(shop):
				gems += trade.Quantity
				gemsOf[trade.PlayerKey] += trade.Quantity
			case trade.ItemKey == oreKey(shop) && trade.Side == "BUY":
				stock -= trade.Quantity
			case trade.ItemKey == oreKey(shop):
				stock += trade.Quantity
			}
			if stock < 0 || stock > oreStock {
				return fmt.Errorf("the stock came to %d with %+v", stock, trade)
			}
			if gems > gemsInAll || gemsOf[trade.PlayerKey] > gemsPerPlayer {
				return fmt.Errorf("a limit was passed by %+v", trade)
			}
		}
		if stock != b.stocks[shop] {
			return fmt.Errorf("%s shows a stock of %d, but its trades leave %d", shopKey(shop), b.stocks[shop], stock)
		}
	}
	return nil
}

// checkHoldings: wallets and inventories are the sum of what was acknowledged, grants, gifts and chests included.
func checkHoldings(h history, b storedState) error {
	var want [shops]shopState
	for _, op := range h.operations {
		state := &want[op.shop]
		switch {
		case op.refusal != "":
		case op.action == grant:
			state.balance[op.player] += coins(op.quantity)
		case op.action == gift:
			state.give(op.request)
		case op.action == openChest:
			state.balance[op.player] -= coins(chestPrice)
			state.shells[op.player] += op.shells
		case op.action == buyBundle:
			state.balance[op.player] -= op.total + coins((bundleCost-bundleRebate)*op.quantity)
			state.shells[op.player] += op.shells
		case op.action == buyOre:
			state.balance[op.player] -= op.total
			state.ore[op.player] += op.quantity
		case op.action == sellOre:
			state.balance[op.player] += op.total
			state.ore[op.player] -= op.quantity
		case op.action == buyGem:
			state.balance[op.player] -= op.total
			state.gems[op.player] += op.quantity
		}
	}
	if want != b.shops {
		return fmt.Errorf("players hold %+v, but were told of %+v", b.shops, want)
	}
	return nil
}

// checkSupply: what the flows say was created, less what was destroyed, is what the wallets hold.
func checkSupply(b storedState) error {
	for shop, state := range b.shops {
		var held money
		for _, balance := range state.balance {
			held += balance
		}
		if held != b.supplies[shop] {
			return fmt.Errorf("the wallets of %s hold %s, but its flows leave %s", walletKey(shop), held, b.supplies[shop])
		}
	}
	return nil
}

// checkReleases: each acknowledged publication was released once, and is whole.
func checkReleases(h history, b storedState) error {
	seen := map[string]bool{}
	for _, release := range b.releases {
		revision := release.Revision
		edition, acknowledged := h.editions[revision.Hash]
		if !acknowledged || seen[revision.Hash] {
			return fmt.Errorf("revision %s was released twice, or never acknowledged", revision.Hash)
		}
		seen[revision.Hash] = true
		stale := slices.ContainsFunc(revision.Pages.Nodes, func(page struct{ Name string }) bool { return page.Name != edition })
		if stale || len(revision.Pages.Nodes) != pages {
			return fmt.Errorf("revision %s is not the whole of %s", revision.Hash, edition)
		}
	}
	if lost := len(h.editions) - len(seen); lost > 0 {
		return fmt.Errorf("%d acknowledged releases are lost", lost)
	}
	return nil
}

// checkLinearizable: each shop behaved as if it took requests one at a time, each between its sending and its answer.
func checkLinearizable(h history) error {
	specification := porcupine.Model{
		Init: func() any { return shopState{} },
		Step: func(state, input, output any) (bool, any) {
			next, decided := state.(shopState).apply(input.(request))
			return decided == output, next
		},
	}
	var byShop [shops][]porcupine.Operation
	for _, op := range h.operations {
		if h.distributed && op.action == readBalance {
			op.start = h.oldestVisible(op)
		}
		byShop[op.shop] = append(byShop[op.shop], porcupine.Operation{
			Input: op.request, Output: op.outcome, Call: int64(op.start), Return: int64(op.end),
		})
	}
	for shop, operations := range byShop {
		if result := porcupine.CheckOperationsTimeout(specification, operations, linearizeTimeout); result != porcupine.Ok {
			return fmt.Errorf("the %d operations of %s were not shown linearizable: %s", len(operations), shopKey(shop), result)
		}
	}
	return nil
}

// oldestVisible returns the earliest instant that a read of a distributed player may show: its own start, or else the start of
// a change to that player which was still unanswered then.
func (h history) oldestVisible(read operation) time.Duration {
	oldest := read.start
	for _, op := range h.operations {
		changes := op.action != readStock && op.action != readBalance && op.refusal == ""
		concerns := op.shop == read.shop && (op.player == read.player || op.action == gift && op.recipient == read.player)
		if changes && concerns && op.end >= read.start {
			oldest = min(oldest, op.start)
		}
	}
	return oldest
}
