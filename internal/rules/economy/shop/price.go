package shop

import (
	"math/big"
	"slices"

	"github.com/lorekeep/lorekeep/model"
)

// TaxFactor returns what tax multiplies a cost or a reward by.
func (p *Product) TaxFactor(side model.Side) *big.Rat {
	if side == model.Buy {
		return p.buyTax
	}
	return p.sellTax
}

func (p *Product) setTaxRate(rate *big.Rat) {
	p.TaxRate, p.buyTax, p.sellTax = rate, one, one
	if rate.Sign() != 0 {
		share := quo(rate, hundred)
		p.buyTax, p.sellTax = add(one, share), sub(one, share)
	}
}

// Curve returns the content's curve for one side, or nil if that side is not offered for money.
func (p *Product) Curve(side model.Side) *Curve {
	switch {
	case side == model.Buy && p.BuyEnabled:
		return p.BuyCurve
	case side == model.Sell && p.SellEnabled:
		return p.SellCurve
	}
	return nil
}

// Curve returns the product's curve for one side, with an operator's override applied.
func (l *LiveState) Curve(product *Product, side model.Side) *Curve {
	return l.override(product).curve(product, side)
}

// override returns the override in force, or nil. An override that fails its checks after a later release is ignored, so
// that buying and selling back can never make money.
func (l *LiveState) override(product *Product) *Override {
	if override, found := l.State.Overrides[product.Key]; found && override.Fault(product) == "" {
		return new(override)
	}
	return nil
}

func (o *Override) curve(product *Product, side model.Side) *Curve {
	curve := product.Curve(side)
	switch {
	case o == nil || curve == nil:
		return curve
	case side == model.Buy && o.BuyPrice != nil:
		return flatCurve(fromMoney(*o.BuyPrice))
	case side == model.Sell && o.SellPrice != nil:
		return flatCurve(fromMoney(*o.SellPrice))
	}
	return curve
}

// Fault applies the checks of content prices to an override. It returns what is wrong, or "".
func (o *Override) Fault(product *Product) string {
	outOfRange := func(price *model.Money) bool { return price != nil && (*price < 0 || *price > maxPrice*100) }
	tooFine := func(price *model.Money) bool { return price != nil && *price%max(product.unit, 1) != 0 }
	switch {
	case product.Mode == Barter || product.DisplayOnly:
		return "is not traded for money"
	case o.BuyPrice != nil && !product.BuyEnabled:
		return "cannot be bought, because buyEnabled is false"
	case o.SellPrice != nil && !product.SellEnabled:
		return "cannot be sold, because sellEnabled is false"
	case outOfRange(o.BuyPrice) || outOfRange(o.SellPrice):
		return "needs a price from 0 to " + model.Money(maxPrice*100).String()
	case tooFine(o.BuyPrice) || tooFine(o.SellPrice):
		return "needs a price that is a multiple of " + product.unit.String()
	}
	return product.sellAboveBuy(o.curve(product, model.Buy), o.curve(product, model.Sell))
}

// Subtotal returns the exact list price of n units traded while the stock lacks depleted units. A purchase goes up the
// curve from there. A sale goes back down, and each unit is priced at the depletion after its return, so that buying a
// unit and selling it back use the same depletion.
func (c *Curve) Subtotal(side model.Side, depleted, n int) *big.Rat {
	if side == model.Sell {
		return c.sum(depleted-n, n)
	}
	return c.sum(depleted, n)
}

func (p *Product) listPrice(curve *Curve, side model.Side, depleted int) *model.Money {
	if curve == nil {
		return nil
	}
	exact := curve.Subtotal(side, depleted, 1)
	price, fits := toMoney(exact, side, p.unit)
	if exact.Sign() == 0 || !fits {
		return nil
	}
	return &price
}

// priceOf applies promotions and then tax to an exact subtotal. Each stage is
// rounded from its exact value, and discount, bonus and tax are the differences.
// It returns false if an amount is too large to hold.
func (p *Product) priceOf(subtotal, promotionFactor, bonusFactor *big.Rat, side model.Side) (model.Price, bool) {
	discounted := scale(subtotal, promotionFactor)
	before, beforeFits := toMoney(subtotal, side, p.unit)
	lowered := before
	if discounted != subtotal {
		lowered, _ = toMoney(discounted, side, p.unit)
	}
	untaxed, untaxedFits := lowered, true
	if bonusFactor != one {
		untaxed, untaxedFits = toMoney(discounted, side, p.unit, bonusFactor)
	}
	after, afterFits := toMoney(discounted, side, p.unit, bonusFactor, p.TaxFactor(side))
	if !beforeFits || !untaxedFits || !afterFits {
		return model.Price{}, false
	}
	return model.Price{
		Subtotal: before, Discount: before - lowered, Bonus: untaxed - lowered, Tax: max(after-untaxed, untaxed-after), Total: after,
	}, true
}

// CurvePoint is a product's list prices at one stock.
type CurvePoint struct {
	Stock                       int
	ListBuyPrice, ListSellPrice *model.Money
}

// Plot returns the content's list prices from a full stock down to none, as evenly spread points. The argument bounds
// their number. Without tracked stock there are no points.
func (p *Product) Plot(most int) []CurvePoint {
	if p.StockMax == 0 || p.Mode == Barter {
		return nil
	}
	gaps := min(max(most-1, 1), p.StockMax)
	points := make([]CurvePoint, 0, gaps+1)
	for gap := range gaps + 1 {
		depleted := p.StockMax * gap / gaps
		points = append(points, CurvePoint{
			Stock:         p.StockMax - depleted,
			ListBuyPrice:  p.listPrice(p.Curve(model.Buy), model.Buy, depleted),
			ListSellPrice: p.listPrice(p.Curve(model.Sell), model.Sell, depleted),
		})
	}
	return slices.Clip(points)
}
