package ruleset

import (
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// MaxWorth bounds the worth of a trade, in the smallest coin. It is the largest whole number that JavaScript holds exactly.
const MaxWorth = 1<<53 - 1

// Currency is a family of coins. Families never convert into each other.
type Currency struct {
	Term
	PerWeight *float64
	Coins     []*Coin
	// RemovedBy holds the declared layers that remove the whole family.
	RemovedBy LayerSet
}

// Coin is one unit of a currency.
type Coin struct {
	Term
	// One replaces Label for an amount of exactly 1; it may be empty.
	One ruletext.Text
	// Value is the coin's worth in the smallest coin of its family.
	Value    int
	Currency *Currency
	// RemovedBy holds the declared layers that remove the coin, or its family.
	RemovedBy LayerSet
}

// Cost is an amount of one coin. The zero Cost means no price.
type Cost struct {
	Amount int64
	Coin   *Coin
}

// Worth returns the cost in the smallest coin of its family.
func (c Cost) Worth() int64 { return c.Amount * int64(c.Coin.Value) }

// Price restates a cost in a removed coin, exactly, in the largest remaining
// coin that divides it. It returns the zero Cost if the family is gone.
func (l *Layered) Price(cost Cost) Cost {
	if cost.Coin == nil || !l.Applied.Meets(cost.Coin.RemovedBy) {
		return cost
	}
	var price Cost
	for _, coin := range cost.Coin.Currency.Coins {
		pays := !l.Applied.Meets(coin.RemovedBy) && cost.Worth()%int64(coin.Value) == 0
		if pays && (price.Coin == nil || coin.Value > price.Coin.Value) {
			price = Cost{cost.Worth() / int64(coin.Value), coin}
		}
	}
	return price
}

func (items *Items) readCurrency(n shape.Node) *Currency {
	currency := &Currency{Term: readTerm(n)}
	currency.PerWeight = optional(n.Key("perWeight"), n.Key("perWeight").FloatOr(0, 0, math.MaxFloat64))
	units := n.Key("units").Required()
	before := n.Report().Errors()
	for _, unit := range units.Items(1, 10) {
		coin := readCoin(unit, currency)
		if coin.Key != "" && find(items.Coins, coin.Key) != nil {
			unit.Key("id").Failf("%.80q is used by another coin; coin ids are unique across families", coin.Key)
		}
		if other := currency.coinWorth(coin.Value); other != nil && coin.Value > 0 {
			unit.Key("value").Failf("is %d, the same as that of %.80q", coin.Value, other.Key)
		}
		currency.Coins, items.Coins = append(currency.Coins, coin), append(items.Coins, coin)
	}
	if units.Value.Is(jsondoc.Array) && n.Report().Errors() == before && currency.coinWorth(1) == nil {
		units.Failf("needs a smallest coin, of value 1")
	}
	return currency
}

func (c *Currency) coinWorth(value int) *Coin {
	if i := slices.IndexFunc(c.Coins, func(coin *Coin) bool { return coin.Value == value }); i >= 0 {
		return c.Coins[i]
	}
	return nil
}

func readCoin(n shape.Node, currency *Currency) *Coin {
	return &Coin{
		Term:     Term{Key: ruletext.IDOf(n), Label: ruletext.SafeText(n.Key("label").Required(), 40)},
		One:      ruletext.SafeText(n.Key("one"), 40),
		Value:    n.Key("value").Required().IntOr(0, 1, 1_000_000),
		Currency: currency,
	}
}

func (items *Items) readCost(n shape.Node) Cost {
	amount := n.Key("amount").Required().IntOr(0, 0, 1_000_000_000)
	coin := readReference(n.Key("unit").Required(), items.Coins, "a coin of this ruleset")
	if coin == nil {
		return Cost{}
	}
	return Cost{int64(amount), coin}
}
