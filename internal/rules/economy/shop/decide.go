package shop

import (
	"math/big"
	"sort"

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
	// Stack is one stack of the goods.
	Stack Measure = "STACK"
	// Most is as many as can be bought, or all that is held and may be sold.
	Most Measure = "MAX"
)

// Order is what a customer asks of a shop.
type Order struct {
	Item     *Item
	Side     model.Side
	Measure  Measure
	Quantity int
	// Worst is the highest cost or the lowest reward accepted, if any.
	Worst *model.Money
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
	// Cause is a limit of the server, for which the shop has no words.
	Cause error
}

// Decision is the outcome of an order: a quote, and a trade unless it is denied.
type Decision struct {
	Item     *Item
	Side     model.Side
	Quantity int
	// Price is nil for barter, and for an order that cannot be priced.
	Price      *model.Price
	Promotions []*Promotion
	// Payment is what a barter takes in all.
	Payment []Cost
	Denial  *Denial
}

// Decide judges an order. Quotes and trades both come from here, and it changes nothing.
func (m *Market) Decide(order Order, customer *Customer) Decision {
	d := &deal{Market: m, order: order, item: order.Item, customer: customer, texts: &m.Shop.Texts}
	d.counter = m.stockCounter(d.item, customer.key())
	d.curve = m.Curve(d.item, order.Side)
	d.promotions = m.PromotionsOn(d.item, order.Side, customer)
	d.promotionFactor = promotionFactor(d.promotions)
	switch {
	case order.Measure == Stack:
		return d.judge(d.item.Good.StackSize, d.checks())
	case order.Measure == Most && order.Side == model.Buy:
		return d.buyMost()
	case order.Measure == Most:
		return d.sellAll()
	}
	return d.judge(order.Quantity, d.checks())
}

// deal holds what stays the same while an order is tried with several quantities.
type deal struct {
	*Market
	order           Order
	item            *Item
	customer        *Customer
	texts           *Texts
	counter         Counter
	curve           *Curve
	promotions      []*Promotion
	promotionFactor *big.Rat
}

// A check refuses a priced decision, or returns nil.
type check func(*deal, *Decision) *Denial

// The order of the checks decides which reason a player is given.
var (
	buyChecks = []check{
		(*deal).access, (*deal).forSale, (*deal).inStock, (*deal).withinLimits, (*deal).economy,
		(*deal).priced, (*deal).accepted, (*deal).affordable, (*deal).fitsInventory,
	}
	buyMostChecks = []check{
		(*deal).access, (*deal).forSale, (*deal).inStock, (*deal).economy,
		(*deal).priced, (*deal).accepted, (*deal).affordable, (*deal).fitsInventory, (*deal).withinLimits,
	}
	sellChecks = []check{
		(*deal).access, (*deal).wanted, (*deal).held, (*deal).withinLimits, (*deal).economy,
		(*deal).priced, (*deal).rewarding, (*deal).accepted, (*deal).fitsWallet,
	}
)

func (d *deal) checks() []check {
	if d.order.Side == model.Buy {
		return buyChecks
	}
	return sellChecks
}

func (d *deal) judge(quantity int, checks []check) Decision {
	decision := Decision{Item: d.item, Side: d.order.Side, Quantity: quantity, Promotions: d.promotions}
	if quantity < 1 || quantity > d.MaxUnits {
		decision.Denial = &Denial{Code: CodeInvalidAmount, Message: d.texts.InvalidAmount}
		if quantity > d.MaxUnits {
			decision.Denial.Cause = model.OverLimit("the quantity", int64(d.MaxUnits), "max-trade-units")
		}
		return decision
	}
	d.price(&decision)
	for _, check := range checks {
		if decision.Denial = check(d, &decision); decision.Denial != nil {
			break
		}
	}
	return decision
}

func (d *deal) price(decision *Decision) {
	if d.order.Side == model.Buy && d.item.BuyEnabled {
		for _, cost := range d.item.BarterPrice {
			decision.Payment = append(decision.Payment, Cost{cost.Good, cost.Quantity * decision.Quantity})
		}
	}
	if !d.listed() {
		return
	}
	subtotal := d.curve.Subtotal(d.order.Side, d.item.depletion(d.counter), decision.Quantity)
	if price, fits := priceOf(subtotal, d.promotionFactor, d.item.TaxFactor(d.order.Side), d.order.Side); fits {
		decision.Price = &price
	}
}

// listed reports whether the next unit has a list price. One of 0 means not offered.
func (d *deal) listed() bool {
	return d.curve != nil && d.curve.Subtotal(d.order.Side, d.item.depletion(d.counter), 1).Sign() > 0
}

// buyMost finds the largest quantity that an ordinary buy would get. Every
// check that refuses a quantity refuses all larger ones, so it can bisect.
func (d *deal) buyMost() Decision {
	most := sort.Search(d.MaxUnits, func(n int) bool { return d.judge(n+1, buyMostChecks).Denial != nil })
	return d.judge(max(most, 1), buyMostChecks)
}

func (d *deal) sellAll() Decision {
	most := 1
	if d.customer != nil {
		most = min(d.holding(d.item.Good), d.MaxUnits)
	}
	if left, limited := d.Remaining(d.item, model.Sell, d.customer); limited {
		most = min(most, left)
	}
	return d.judge(max(most, 1), sellChecks)
}

func (d *deal) holding(good *Good) int { return int(d.customer.Holdings[model.ItemAsset(good.Key)]) }
