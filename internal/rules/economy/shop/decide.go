package shop

import (
	"math/big"
	"slices"
	"sort"
	"sync"

	"github.com/lorekeep/lorekeep/model"
)

// The codes with which a shop refuses a trade.
const (
	CodeInsufficientFunds = "INSUFFICIENT_FUNDS"
	CodeMissingItems      = "MISSING_ITEMS"
	CodeOutOfStock        = "OUT_OF_STOCK"
	CodeLimitReached      = "LIMIT_REACHED"
	CodeInventoryFull     = "INVENTORY_FULL"
	CodeNotForSale        = "NOT_FOR_SALE"
	CodeCannotSell        = "CANNOT_SELL"
	CodeNotEnoughItems    = "NOT_ENOUGH_ITEMS"
	CodeCriteriaNotMet    = "CRITERIA_NOT_MET"
	CodePriceChanged      = "PRICE_CHANGED"
	CodeInvalidAmount     = "INVALID_AMOUNT"
	CodeNoEconomy         = "NO_ECONOMY"
	CodeTradePending      = "TRADE_PENDING"
	CodePaused            = "PAUSED"
)

// Measure says how an order's quantity is found.
type Measure string

// The measures.
const (
	// Exactly is the stated quantity, all or nothing.
	Exactly Measure = "EXACT"
	// Stack is one stack of the item.
	Stack Measure = "STACK"
	// Most is as many as can be bought, or all that is held and may be sold.
	Most Measure = "MAX"
)

// Order is what a customer asks of a shop.
type Order struct {
	Product  *Product
	Side     model.Side
	Measure  Measure
	Quantity int
	// PriceLimit is the highest cost or the lowest reward accepted, if any.
	PriceLimit *model.Money
}

// Denial is a shop's reason to refuse.
type Denial struct {
	Code string
	// Message is the shop's own. Its tokens are filled from the decision.
	Message Text
	// Available is how many units the stock, a limit, the room or the seller's
	// inventory would allow, where that is the reason.
	Available *int
	// Missing is what a barter lacks.
	Missing []Cost
	// Cause is set if a limit of the server was passed, which the shop's message does not mention.
	Cause error
}

// Decision is the outcome of an order: a quote, and a trade unless it is denied.
type Decision struct {
	Product  *Product
	Side     model.Side
	Quantity int
	// Price is nil for barter, and for an order that cannot be priced.
	Price      *model.Price
	Promotions []*Promotion
	// Payment is what a barter takes in all.
	Payment []Cost
	// Costs is what a purchase takes in all besides its price, and Bundle what each unit gives, if not the item.
	Costs  []model.Posting
	Bundle *Bundle
	Denial *Denial
	// Work is what deciding cost, in units of budget.Work.
	Work int
}

// Decide prices an order and checks it, without changing anything. Quotes and trades both come from here.
func (l *LiveState) Decide(order Order, customer *Customer) Decision {
	d := evaluations.Get().(*evaluation)
	defer func() {
		*d = evaluation{}
		evaluations.Put(d)
	}()
	d.LiveState, d.order, d.product, d.customer, d.texts = l, order, order.Product, customer, &l.Shop.Texts
	d.counter = l.stockCounter(d.product, customer.key())
	d.curve = l.Curve(d.product, order.Side)
	d.promotions = l.PromotionsOn(d.product, order.Side, customer)
	d.promotionFactor, d.bonusFactor = PromotionFactor(d.promotions), one
	if order.Side == model.Sell {
		d.bonusFactor = BonusFactor(d.promotions)
	}
	d.work = len(l.Shop.Promotions) + len(l.State.Promotions)
	switch {
	case order.Measure == Stack:
		return d.evaluate(d.product.Item.StackSize, d.checks())
	case order.Measure == Most && order.Side == model.Buy:
		return d.buyMost()
	case order.Measure == Most:
		return d.sellAll()
	}
	return d.evaluate(order.Quantity, d.checks())
}

// evaluation holds what stays the same while an order is tried with several quantities.
type evaluation struct {
	*LiveState
	order           Order
	product         *Product
	customer        *Customer
	texts           *Texts
	counter         Counter
	curve           *Curve
	promotions      []*Promotion
	promotionFactor *big.Rat
	bonusFactor     *big.Rat
	// room is worked out by checkRoom, once.
	room      int
	knowsRoom bool
	work      int
	// decision is the one being checked. It is kept here, so that each quantity tried needs no memory of its own.
	decision Decision
}

// evaluations holds zero values for reuse, because a storefront decides an order for each product.
var evaluations = sync.Pool{New: func() any { return new(evaluation) }}

// What the parts of a decision cost, in units of budget.Work.
const (
	quantityWork  = 150
	stepWork      = 4
	promotionWork = 4
)

// A check refuses a priced decision, or returns nil.
type check func(*evaluation, *Decision) *Denial

// The order of the checks decides which reason a player is given.
var (
	buyChecks = []check{
		(*evaluation).checkAccess, (*evaluation).checkForSale, (*evaluation).checkLaterUnits, (*evaluation).checkStock,
		(*evaluation).checkLimits, (*evaluation).checkCurrency, (*evaluation).checkAmount, (*evaluation).checkPriceLimit,
		(*evaluation).checkFunds, (*evaluation).checkRoom,
	}
	buyMostChecks = []check{
		(*evaluation).checkAccess, (*evaluation).checkForSale, (*evaluation).checkLaterUnits, (*evaluation).checkStock,
		(*evaluation).checkCurrency, (*evaluation).checkAmount, (*evaluation).checkPriceLimit, (*evaluation).checkFunds,
		(*evaluation).checkRoom, (*evaluation).checkLimits,
	}
	sellChecks = []check{
		(*evaluation).checkAccess, (*evaluation).checkSellable, (*evaluation).checkHeld, (*evaluation).checkLimits, (*evaluation).checkCurrency,
		(*evaluation).checkAmount, (*evaluation).checkReward, (*evaluation).checkPriceLimit, (*evaluation).checkWalletRoom,
	}
)

func (e *evaluation) checks() []check {
	if e.order.Side == model.Buy {
		return buyChecks
	}
	return sellChecks
}

func (e *evaluation) evaluate(quantity int, checks []check) Decision {
	e.work += quantityWork + promotionWork*len(e.promotions)
	if e.curve != nil && quantity > 1 {
		e.work += stepWork * e.curve.stepsIn(quantity)
	}
	if bundle := e.product.Bundle; bundle != nil {
		e.work += len(bundle.most)
	}
	e.decision = Decision{Product: e.product, Side: e.order.Side, Quantity: quantity, Promotions: e.promotions, Work: e.work}
	decision := &e.decision
	if quantity < 1 || quantity > e.MaxUnits {
		decision.Denial = &Denial{Code: CodeInvalidAmount, Message: e.texts.InvalidAmount}
		if quantity > e.MaxUnits {
			decision.Denial.Cause = model.OverLimit("the quantity", int64(e.MaxUnits), model.MaxTradeUnits)
		}
		return *decision
	}
	e.price(decision)
	for _, check := range checks {
		decision.Denial = check(e, decision)
		if decision.Denial != nil {
			break
		}
	}
	return *decision
}

func (e *evaluation) price(decision *Decision) {
	if e.order.Side == model.Buy && e.product.BuyEnabled {
		decision.Costs, decision.Bundle = forUnits(e.product.Costs, decision.Quantity), e.product.Bundle
		for _, cost := range e.product.BarterPrice {
			decision.Payment = append(decision.Payment, Cost{cost.Item, cost.Quantity * decision.Quantity})
		}
	}
	if !e.listed() {
		return
	}
	subtotal := e.curve.Subtotal(e.order.Side, e.product.depletionFor(e.order.Side, e.counter), decision.Quantity)
	factor := e.promotionFactor
	if e.promotionsCanChange(decision) && subtotal.Sign() > 0 {
		factor = quo(e.discountUnitByUnit(decision), subtotal)
	}
	if price, fits := e.product.priceOf(subtotal, factor, e.bonusFactor, e.order.Side); fits {
		decision.Price = &price
	}
}

// promotionsCanChange reports whether the first units of a purchase change a fact that a promotion's criteria read.
func (e *evaluation) promotionsCanChange(decision *Decision) bool {
	if decision.Bundle == nil || decision.Quantity == 1 || e.customer == nil {
		return false
	}
	changes := func(c Criterion) bool { return decision.Bundle.FixedChange(model.FactAsset(c.Fact)) != 0 }
	return slices.ContainsFunc(e.Promotions(), func(p *Promotion) bool { return slices.ContainsFunc(p.Criteria, changes) })
}

// discountUnitByUnit returns the exact price before tax of a purchase in which each unit has the promotions that it would
// have if the units were bought one at a time. It sets the decision's promotions to all that were used.
func (e *evaluation) discountUnitByUnit(decision *Decision) *big.Rat {
	offered := slices.DeleteFunc(e.Promotions(), func(p *Promotion) bool { return !p.Active(e.Now) || !p.Covers(e.product, model.Buy) })
	total, used := zero, map[*Promotion]bool{}
	for bought := 0; bought < decision.Quantity; {
		var applied []*Promotion
		units := decision.Quantity - bought
		for _, promotion := range offered {
			var pass bool
			pass, units = promotion.Criteria.afterUnits(e.customer.Holdings, decision.Bundle, bought, units)
			if pass {
				applied, used[promotion] = append(applied, promotion), true
			}
		}
		subtotal := e.curve.Subtotal(model.Buy, e.product.depletionFor(model.Buy, e.counter)+bought, units)
		total = add(total, mul(subtotal, PromotionFactor(applied)))
		bought += units
		e.work += quantityWork + promotionWork*len(offered) + stepWork*e.curve.stepsIn(units)
	}
	decision.Promotions, decision.Work = slices.DeleteFunc(offered, func(p *Promotion) bool { return !used[p] }), e.work
	return total
}

// listed reports whether the next unit has a list price. One of 0 means not offered, except to a buyer of a product with
// grants or costs.
func (e *evaluation) listed() bool {
	if e.curve == nil {
		return false
	}
	mayBeFree := e.order.Side == model.Buy && e.product.HasOwnTerms()
	return mayBeFree || e.curve.Subtotal(e.order.Side, e.product.depletionFor(e.order.Side, e.counter), 1).Sign() > 0
}

// buyMost finds the largest quantity that an ordinary buy would get. Every
// check that refuses a quantity refuses all larger ones, so it can bisect.
func (e *evaluation) buyMost() Decision {
	decision := e.evaluate(e.mostAvailable(), buyMostChecks)
	if decision.Denial == nil {
		return decision
	}
	most := sort.Search(decision.Quantity-1, func(n int) bool { return e.evaluate(n+1, buyMostChecks).Denial != nil })
	return e.evaluate(max(most, 1), buyMostChecks)
}

// mostAvailable returns how many units the stock, the limits and the customer's room allow, or 1 if they allow none.
func (e *evaluation) mostAvailable() int {
	decision := Decision{Quantity: e.MaxUnits}
	for _, check := range []check{(*evaluation).checkStock, (*evaluation).checkLimits, (*evaluation).checkRoom} {
		if denial := check(e, &decision); denial != nil {
			decision.Quantity = *denial.Available
		}
	}
	return max(decision.Quantity, 1)
}

func (e *evaluation) sellAll() Decision {
	most := 1
	if e.customer != nil {
		most = min(e.holding(e.product.Item), e.MaxUnits)
	}
	if left, limited := e.Remaining(e.product, model.Sell, e.customer); limited {
		most = min(most, left)
	}
	return e.evaluate(max(most, 1), sellChecks)
}

func (e *evaluation) holding(item *Item) int {
	return int(e.customer.Holdings[model.ItemAsset(item.Key)])
}
