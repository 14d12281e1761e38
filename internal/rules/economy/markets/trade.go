package markets

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/model"
)

// Order asks to buy or to sell. What is nil takes its default.
type Order struct {
	Side       model.Side
	Item       string
	Quantity   int
	Seller     *string `json:",omitempty"`
	PriceLevel *string `json:",omitempty"`
}

// Customer is the sheet that trades.
type Customer struct {
	Sheet *sheet.Reading
	Bag   model.BagContents
}

// Customer reads a stored character under the run's layers.
func (r *Rules) Customer(stored sheet.Character, bag model.BagContents) Customer {
	return Customer{sheet.NewReading(r.layered.Layout(), stored), bag}
}

// Decision is what an order comes to.
type Decision struct {
	// Refusal is nil if the trade can be made.
	Refusal *model.Refusal
	// Total is nil if the order was refused before it had a price.
	Total   *Money
	Changes []Change
	// Record notes in the day's state what the trade took from its stock or its purse. It is nil for a refusal.
	Record func()
}

// Decide works out an order, and changes nothing.
func (d Day) Decide(order Order, customer Customer) Decision {
	r := d.rules
	entry, refusal := d.checkOrder(order)
	if refusal != nil {
		return Decision{Refusal: refusal}
	}
	sellers := slices.DeleteFunc(r.sellersIn(d.place), func(seller *ruleset.Seller) bool {
		return order.Seller != nil && seller.Key != *order.Seller
	})
	decide := d.buy
	if order.Side == model.Sell {
		decide = d.sell
	}
	decision := decide(order, entry, sellers, customer)
	decision.Refusal = cmp.Or(decision.Refusal, r.checkCounts(customer.Bag, decision.Changes))
	if decision.Refusal != nil {
		decision.Changes, decision.Record = nil, nil
	}
	return decision
}

// checkOrder refuses an order that has no market or that names something unknown. It returns the order's item.
func (d Day) checkOrder(order Order) (*ruleset.Entry, *model.Refusal) {
	r := d.rules
	entry := r.findItem(order.Item)
	isNamed := func(seller *ruleset.Seller) bool { return seller.Key == *order.Seller }
	switch {
	case r.items.Market == nil:
		return nil, r.refuse(CodeNoMarket, "none")
	case d.place == nil:
		return nil, r.refuse(CodeNoMarket, "not_visited")
	case order.Quantity < 1:
		return nil, r.refuse(shop.CodeInvalidAmount, "quantity").At("quantity")
	case entry == nil:
		return nil, r.unknownItem(order.Item).At("item")
	case order.Seller != nil && !slices.ContainsFunc(r.items.Market.Sellers, isNamed):
		return nil, r.refuse(model.CodeNotFound, "unknown_seller", "seller", *order.Seller).At("seller")
	case r.findLevel(order.PriceLevel) == nil:
		return nil, r.unknownLevel(*order.PriceLevel).At("priceLevel")
	}
	return entry, nil
}

func (r *Rules) unknownLevel(key string) *model.Refusal {
	return r.refuse(model.CodeNotFound, "unknown_price_level", "level", key)
}

func (d Day) buy(order Order, entry *ruleset.Entry, sellers []*ruleset.Seller, customer Customer) Decision {
	r, quantity, label := d.rules, int64(order.Quantity), d.rules.label(Change{Key: order.Item})
	sellers = slices.DeleteFunc(sellers, func(seller *ruleset.Seller) bool { return !d.lists(seller, entry) })
	if len(sellers) == 0 {
		return Decision{Refusal: r.refuse(shop.CodeNotForSale, "not_for_sale", "item", label).At("item")}
	}
	total := r.totalPrice(entry.Item, r.findLevel(order.PriceLevel), quantity)
	chosen, refusal := d.chooseOffer(entry, quantity, sellers, customer.Sheet)
	if refusal != nil {
		return Decision{Total: total, Refusal: refusal}
	}
	if total == nil {
		return Decision{Refusal: r.tooLarge().At("quantity")}
	}
	family := entry.Item.Cost.Coin.Currency
	changes, missing := r.pay(customer.Bag, family, total.Worth)
	if missing > 0 {
		text := r.coinsText(r.inLargestCoins(family, missing).Coins...)
		return Decision{Total: total, Refusal: r.refuse(shop.CodeInsufficientFunds, "insufficient_funds", "missing", text)}
	}
	if !entry.Item.Service {
		changes = append(changes, Change{order.Item, quantity})
	}
	return Decision{Total: total, Changes: changes, Record: func() {
		fromStock := min(quantity, chosen.rolled)
		if fromStock > 0 {
			d.state.Stock[chosen.seller.Key][order.Item] -= fromStock
		}
		if fromStock < quantity && chosen.usual != unlimited {
			d.state.Bought[order.Item] += quantity - fromStock
		}
	}}
}

// totalPrice says the price of some units in the coin of one. It returns nil for a worth above MaxAmount.
func (r *Rules) totalPrice(item *ruleset.Item, level *ruleset.PriceLevel, quantity int64) *Money {
	unit, fits := r.unitPrice(item, level)
	if !fits || unit.Worth() > MaxAmount/quantity {
		return nil
	}
	return &Money{unit.Worth() * quantity, []Change{{unit.Coin.Key, unit.Amount * quantity}}}
}

// chooseOffer picks, among sellers who list an item, one who sells to the buyer and has enough. Rolled stock is sold first.
func (d Day) chooseOffer(entry *ruleset.Entry, quantity int64, sellers []*ruleset.Seller, buyer *sheet.Reading) (offer, *model.Refusal) {
	r := d.rules
	var offers []offer
	for _, seller := range sellers {
		if seller.Only == nil || buyer.Meets(seller.Only.Requirement) {
			offers = append(offers, d.offerOf(seller, entry))
		}
	}
	if len(offers) == 0 {
		seller, requirement := r.view.Text(sellers[0].Label), r.view.Text(sellers[0].Only.Label)
		if requirement == "" {
			return offer{}, r.refuse(shop.CodeCriteriaNotMet, "not_served", "seller", seller)
		}
		return offer{}, r.refuse(shop.CodeCriteriaNotMet, "criteria_not_met", "seller", seller, "requirement", requirement)
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.rolled, a.rolled) })
	var most int64
	for _, has := range offers {
		if has.available() >= quantity {
			return has, nil
		}
		most = max(most, has.available())
	}
	label := r.label(Change{Key: entry.Reference()})
	return offer{}, r.refuse(shop.CodeOutOfStock, "out_of_stock", "item", label, "available", strconv.FormatInt(most, 10)).At("quantity")
}

func (d Day) sell(order Order, entry *ruleset.Entry, sellers []*ruleset.Seller, customer Customer) Decision {
	r, sold := d.rules, Change{order.Item, -int64(order.Quantity)}
	if !slices.ContainsFunc(sellers, func(seller *ruleset.Seller) bool { return r.layered.Buys(seller, entry) }) {
		return Decision{Refusal: r.refuse(shop.CodeCannotSell, "cannot_sell", "item", r.label(sold)).At("item")}
	}
	worth, fits := r.salePrice(entry.Item, order.Quantity)
	switch {
	case !fits:
		return Decision{Refusal: r.tooLarge().At("quantity")}
	case worth == 0:
		return Decision{Refusal: r.refuse(shop.CodeCannotSell, "worthless", "item", r.label(sold)).At("quantity")}
	}
	family := entry.Item.Cost.Coin.Currency
	total := r.inLargestCoins(family, worth)
	if refusal := r.checkCount(customer.Bag[order.Item], sold); refusal != nil {
		return Decision{Total: &total, Refusal: refusal.At("quantity")}
	}
	left, bounded := d.purseLeft(family)
	if bounded && worth > left {
		text := r.coinsText(r.inLargestCoins(family, left).Coins...)
		return Decision{Total: &total, Refusal: r.refuse(shop.CodeLimitReached, "purse_spent", "left", text)}
	}
	return Decision{Total: &total, Changes: append([]Change{sold}, total.Coins...), Record: func() {
		if bounded {
			d.state.PaidOut[family.Key] += worth
		}
	}}
}

// salePrice returns what a seller pays for some units, and false if that is above MaxAmount.
func (r *Rules) salePrice(item *ruleset.Item, quantity int) (int64, bool) {
	unit, fits := r.unitPrice(item, r.findLevel(nil))
	if !fits {
		return 0, false
	}
	exact := times(unit.Worth(), min(*r.items.Market.BuyBack, 1))
	return roundDown(exact.Mul(exact, big.NewRat(int64(quantity), 1)))
}
