package markets

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// Money is an amount in one family, with the coins that it is said in.
type Money struct {
	// Worth counts the family's smallest coin.
	Worth int64
	Coins []Change
}

// coinsOf returns the coins of a family that are in use, the largest first. Unless the
// whole family is removed, the last is worth 1, because no layer may remove that coin alone.
func (r *Rules) coinsOf(family *ruleset.Currency) []*ruleset.Coin {
	return slices.DeleteFunc(largestFirst(family), r.isRemoved)
}

func largestFirst(family *ruleset.Currency) []*ruleset.Coin {
	return slices.SortedFunc(slices.Values(family.Coins), func(a, b *ruleset.Coin) int { return cmp.Compare(b.Value, a.Value) })
}

// inLargestCoins says a worth in the largest coins first. A worth of 0 is said in the smallest coin.
func (r *Rules) inLargestCoins(family *ruleset.Currency, worth int64) Money {
	money := Money{Worth: worth}
	for _, coin := range r.coinsOf(family) {
		value := int64(coin.Value)
		if worth >= value || value == 1 && money.Worth == 0 {
			money.Coins = append(money.Coins, Change{coin.Key, worth / value})
			worth %= value
		}
	}
	return money
}

// pay returns the changes that take a worth out of a bag, or else how much the bag is short of. It takes the largest coins
// that fit in what is owed. If something is still owed, it breaks the smallest coin that is left, and gives change.
func (r *Rules) pay(bag model.BagContents, family *ruleset.Currency, owed int64) (changes []Change, missing int64) {
	var smallestLeft *ruleset.Coin
	for _, coin := range r.coinsOf(family) {
		taken := min(bag[coin.Key], owed/int64(coin.Value))
		owed -= taken * int64(coin.Value)
		changes = append(changes, Change{coin.Key, -taken})
		if taken < bag[coin.Key] {
			smallestLeft = coin
		}
	}
	if owed > 0 && smallestLeft == nil {
		return nil, owed
	}
	if owed > 0 {
		// A coin that was left did not fit, so it covers what is owed.
		changes = append(changes, Change{smallestLeft.Key, -1})
		changes = append(changes, r.inLargestCoins(family, int64(smallestLeft.Value)-owed).Coins...)
	}
	return netChanges(changes), 0
}

// unitPrice returns what one of an item costs at a price level, and false if that is above MaxAmount. The item must have a price.
func (r *Rules) unitPrice(item *ruleset.Item, level *ruleset.PriceLevel) (ruleset.Cost, bool) {
	exact := times(item.Cost.Worth(), level.Times)
	worth, fits := roundDown(exact.Add(exact, big.NewRat(1, 2)))
	if !fits {
		return ruleset.Cost{}, false
	}
	if item.Cost.Amount > 0 {
		worth = max(worth, 1)
	}
	coins := append([]*ruleset.Coin{item.Cost.Coin}, r.coinsOf(item.Cost.Coin.Currency)...)
	coin := coins[slices.IndexFunc(coins, func(coin *ruleset.Coin) bool { return !r.isRemoved(coin) && worth%int64(coin.Value) == 0 })]
	return ruleset.Cost{Amount: worth / int64(coin.Value), Coin: coin}, true
}

// times multiplies by a factor as its author wrote it in decimals, so that 0.29 of 100 is 29 and not just below.
func times(amount int64, factor float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(factor, 'g', -1, 64))
	return exact.Mul(exact, big.NewRat(amount, 1))
}

// roundDown returns false for an amount above MaxAmount.
func roundDown(amount *big.Rat) (int64, bool) {
	whole := new(big.Int).Quo(amount.Num(), amount.Denom())
	return whole.Int64(), whole.Cmp(big.NewInt(MaxAmount)) <= 0
}
