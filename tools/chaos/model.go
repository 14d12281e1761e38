package main

type action string

const (
	buyOre      action = "buy ore"
	sellOre     action = "sell ore"
	buyGem      action = "buy gem"
	buyBundle   action = "buy bundle"
	grant       action = "grant"
	gift        action = "gift"
	openChest   action = "open chest"
	readStock   action = "read stock"
	readBalance action = "read balance"
)

// request is one thing that a client wants, however often it has to ask.
type request struct {
	action                 action
	shop, player, quantity int
	// recipient is the other player of a gift.
	recipient      int
	idempotencyKey string
}

// outcome is what the rules decide. What an action does not show is zero.
type outcome struct {
	refusal        string
	stock          int
	total, balance money
}

// shopState is the sequential specification of one shop, written from the manual.
type shopState struct {
	balance   [players]money
	ore, gems [players]int
	// shells come from chests. Their number is random, so only checkHoldings follows it.
	shells [players]int
}

func sum(counts [players]int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

func (s shopState) stock() int { return oreStock - sum(s.ore) }

// give moves a gift's coins and ore.
func (s *shopState) give(r request) {
	s.balance[r.player] -= coins(giftCoins)
	s.balance[r.recipient] += coins(giftCoins)
	s.ore[r.player] -= r.quantity
	s.ore[r.recipient] += r.quantity
}

func (s shopState) buyBundles(r request) (shopState, outcome) {
	balance := &s.balance[r.player]
	if coins((bundlePrice+bundleCost)*r.quantity) > *balance {
		return s, outcome{refusal: "INSUFFICIENT_FUNDS"}
	}
	*balance -= coins((bundlePrice + bundleCost - bundleRebate) * r.quantity)
	return s, outcome{total: coins(bundlePrice * r.quantity), balance: *balance}
}

// apply returns the state after a request, and its outcome.
func (s shopState) apply(r request) (shopState, outcome) {
	balance := &s.balance[r.player]
	switch r.action {
	case buyOre:
		if r.quantity > s.stock() {
			return s, outcome{refusal: "OUT_OF_STOCK"}
		}
		var cost money
		for unit := range r.quantity {
			cost += coins(orePrice + sum(s.ore) + unit)
		}
		if cost > *balance {
			return s, outcome{refusal: "INSUFFICIENT_FUNDS"}
		}
		s.ore[r.player] += r.quantity
		*balance -= cost
		return s, outcome{stock: s.stock(), total: cost, balance: *balance}
	case sellOre:
		if r.quantity > s.ore[r.player] {
			return s, outcome{refusal: "NOT_ENOUGH_ITEMS"}
		}
		s.ore[r.player] -= r.quantity
		*balance += coins(oreReward * r.quantity)
		return s, outcome{stock: s.stock(), total: coins(oreReward * r.quantity), balance: *balance}
	case buyGem:
		if s.gems[r.player]+r.quantity > gemsPerPlayer || sum(s.gems)+r.quantity > gemsInAll {
			return s, outcome{refusal: "LIMIT_REACHED"}
		}
		cost := coins(gemPrice * r.quantity)
		if cost > *balance {
			return s, outcome{refusal: "INSUFFICIENT_FUNDS"}
		}
		s.gems[r.player] += r.quantity
		*balance -= cost
		return s, outcome{total: cost, balance: *balance}
	case buyBundle:
		return s.buyBundles(r)
	case grant:
		*balance += coins(r.quantity)
		return s, outcome{balance: *balance}
	case gift:
		if coins(giftCoins) > *balance {
			return s, outcome{refusal: "INSUFFICIENT_FUNDS"}
		}
		if r.quantity > s.ore[r.player] {
			return s, outcome{refusal: "NOT_ENOUGH_ITEMS"}
		}
		s.give(r)
		return s, outcome{balance: *balance}
	case openChest:
		if coins(chestPrice) > *balance {
			return s, outcome{refusal: "INSUFFICIENT_FUNDS"}
		}
		*balance -= coins(chestPrice)
		return s, outcome{balance: *balance}
	case readStock:
		return s, outcome{stock: s.stock()}
	default:
		return s, outcome{balance: *balance}
	}
}
