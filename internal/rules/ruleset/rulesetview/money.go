package rulesetview

import (
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
)

// Currency is a family of coins.
type Currency struct {
	Term
	PerWeight *float64
	RemovedBy []*Layer

	view  *View
	coins []*ruleset.Coin
}

// Coin is one unit of a currency.
type Coin struct {
	view *View
	coin *ruleset.Coin
}

// Price is an amount of one coin.
type Price struct {
	view *View
	// cost is what is asked, and written what the ruleset says.
	cost, written ruleset.Cost
}

// Currencies lists the families that are in use, or all of them.
func (v *View) Currencies(includeRemoved bool) []*Currency {
	return where(each(v.ruleset().Items.Currencies, v.currency), func(c *Currency) bool { return includeRemoved || !c.IsRemoved() })
}

func (v *View) currency(c *ruleset.Currency) *Currency {
	return &Currency{*v.term(&c.Term), c.PerWeight, v.applied(c.RemovedBy), v, c.Coins}
}

// IsRemoved reports whether the whole family is out of use.
func (c *Currency) IsRemoved() bool { return len(c.RemovedBy) > 0 }

// Units lists the coins that are in use, or all of them.
func (c *Currency) Units(includeRemoved bool) []*Coin {
	return where(each(c.coins, c.view.coin), func(coin *Coin) bool { return includeRemoved || !coin.IsRemoved() })
}

// Unit returns a coin of any family, removed or not, or nil.
func (v *View) Unit(key string) *Coin {
	return maybe(first(v.ruleset().Items.Coins, func(c *ruleset.Coin) bool { return c.Key == key }), v.coin)
}

func (v *View) coin(coin *ruleset.Coin) *Coin { return &Coin{v, coin} }

// Key is the coin's id.
func (c *Coin) Key() string { return c.coin.Key }

// Label names several of the coin.
func (c *Coin) Label() string { return c.view.Text(c.coin.Label) }

// One names exactly one of the coin, if Label does not.
func (c *Coin) One() *string { return c.view.optionalText(c.coin.One) }

// Value is the coin's worth in the smallest coin of its family.
func (c *Coin) Value() int { return c.coin.Value }

// Currency is the coin's family.
func (c *Coin) Currency() *Currency { return c.view.currency(c.coin.Currency) }

// IsRemoved reports whether the coin is out of use.
func (c *Coin) IsRemoved() bool { return c.view.layered.Applied.Meets(c.coin.RemovedBy) }

// RemovedBy lists the applied layers that remove the coin or its family.
func (c *Coin) RemovedBy() []*Layer { return c.view.applied(c.coin.RemovedBy) }

func (v *View) price(written ruleset.Cost) *Price {
	if cost := v.layered.Price(written); cost.Coin != nil {
		return &Price{v, cost, written}
	}
	return nil
}

func (v *View) writtenPrice(written ruleset.Cost) *Price {
	if written.Coin == nil {
		return nil
	}
	return &Price{v, written, written}
}

// Amount is the number of coins.
func (p *Price) Amount() int64 { return p.cost.Amount }

// Unit is the coin.
func (p *Price) Unit() *Coin { return p.view.coin(p.cost.Coin) }

// Worth is the price in the smallest coin of its family.
func (p *Price) Worth() int64 { return p.cost.Worth() }

// Text reads as "15 shillings".
func (p *Price) Text() string {
	label := p.cost.Coin.Label
	if p.cost.Amount == 1 && p.cost.Coin.One.Source != "" {
		label = p.cost.Coin.One
	}
	return strconv.FormatInt(p.cost.Amount, 10) + " " + p.view.Text(label)
}

// RepricedBy lists the applied layers that removed the coin that the price was written in.
func (p *Price) RepricedBy() []*Layer {
	if p.cost.Coin == p.written.Coin {
		return nil
	}
	return p.view.applied(p.written.Coin.RemovedBy)
}
