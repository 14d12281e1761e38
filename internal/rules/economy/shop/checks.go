package shop

import (
	"fmt"
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/model"
)

func denyIf(refused bool, code string, message Text) *Denial {
	if !refused {
		return nil
	}
	return &Denial{Code: code, Message: message}
}

func denyAbove(available int, decision *Decision, code string, message Text) *Denial {
	if decision.Quantity <= available {
		return nil
	}
	return &Denial{Code: code, Message: message, Available: new(available)}
}

func (e *evaluation) checkAccess(*Decision) *Denial {
	if !e.customer.Meets(e.Shop.Criteria) || !e.customer.Meets(e.product.Criteria) {
		return &Denial{Code: CodeCriteriaNotMet, Message: e.texts.CriteriaFail}
	}
	return denyIf(e.paused(e.product), CodePaused, e.texts.Paused)
}

// checkLaterUnits refuses the units that could not be bought one at a time, because the units before them change a fact
// that the criteria read.
func (e *evaluation) checkLaterUnits(decision *Decision) *Denial {
	if e.customer == nil || e.product.Bundle == nil {
		return nil
	}
	_, allowed := slices.Concat(e.Shop.Criteria, e.product.Criteria).afterUnits(e.customer.Holdings, e.product.Bundle, 0, decision.Quantity)
	return denyAbove(allowed, decision, CodeCriteriaNotMet, e.texts.CriteriaFail)
}

func (e *evaluation) onDisplay() bool { return e.Product(e.product.Key) != nil }

func (e *evaluation) checkForSale(*Decision) *Denial {
	offered := e.onDisplay() && e.product.BuyEnabled && (e.product.Mode == Barter || e.listed())
	return denyIf(!offered || (e.order.Measure == Most && !e.product.BuyMaxEnabled), CodeNotForSale, e.texts.CannotAfford)
}

func (e *evaluation) checkSellable(*Decision) *Denial {
	return denyIf(!e.onDisplay() || !e.listed() || (e.order.Measure == Most && !e.product.SellAllEnabled), CodeCannotSell, e.texts.CannotSell)
}

func (e *evaluation) checkStock(decision *Decision) *Denial {
	if e.product.StockMax == 0 {
		return nil
	}
	return denyAbove(e.product.stock(e.counter), decision, CodeOutOfStock, e.texts.OutOfStock)
}

func (e *evaluation) checkHeld(decision *Decision) *Denial {
	if e.customer == nil {
		return nil
	}
	return denyAbove(e.holding(e.product.Item), decision, CodeNotEnoughItems, e.texts.NotEnoughItems)
}

func (e *evaluation) checkLimits(decision *Decision) *Denial {
	left, limited := e.Remaining(e.product, e.order.Side, e.customer)
	if !limited {
		return nil
	}
	return denyAbove(left, decision, CodeLimitReached, e.texts.LimitReached)
}

func (e *evaluation) checkCurrency(*Decision) *Denial {
	if e.product.Mode == Barter {
		return denyIf(!e.product.Barterable(), CodeNoEconomy, e.texts.NoEconomy)
	}
	// A player may have only one pending trade, and Incoming is filled only by that trade.
	if e.Shop.Currency.External() && e.customer != nil && len(e.customer.Incoming) > 0 {
		return &Denial{Code: CodeTradePending, Message: e.texts.TradePending}
	}
	return denyIf(!e.Shop.Currency.Usable(), CodeNoEconomy, e.texts.NoEconomy)
}

// checkAmount refuses an order whose cost no wallet or inventory could hold, or that could make too many picks.
func (e *evaluation) checkAmount(decision *Decision) *Denial {
	tooLarge := e.product.Mode != Barter && decision.Price == nil
	for _, cost := range decision.Payment {
		tooLarge = tooLarge || cost.Quantity > MaxCount
	}
	for _, cost := range decision.Costs {
		tooLarge = tooLarge || cost.Delta == math.MaxInt64 || cost.Kind == model.AssetItem && cost.Delta > MaxCount
	}
	if tooLarge {
		decision.Payment, decision.Costs = nil, nil
		return &Denial{Code: CodeInvalidAmount, Message: e.texts.InvalidAmount}
	}
	if decision.Bundle == nil || decision.Bundle.picks == 0 {
		return nil
	}
	denial := denyAbove(int(loot.MaxPicks/decision.Bundle.picks), decision, CodeInvalidAmount, e.texts.InvalidAmount)
	if denial != nil {
		denial.Cause = fmt.Errorf("one request makes at most %d picks, which is %d of this product", loot.MaxPicks, *denial.Available)
	}
	return denial
}

func (e *evaluation) checkReward(decision *Decision) *Denial {
	return denyIf(decision.Price.Total <= 0, CodeCannotSell, e.texts.CannotSell)
}

func (e *evaluation) checkPriceLimit(decision *Decision) *Denial {
	if e.order.PriceLimit == nil || decision.Price == nil {
		return nil
	}
	if e.order.Side == model.Buy {
		return denyIf(decision.Price.Total > *e.order.PriceLimit, CodePriceChanged, e.texts.PriceChanged)
	}
	return denyIf(decision.Price.Total < *e.order.PriceLimit, CodePriceChanged, e.texts.PriceChanged)
}

// funds returns the customer's balance in the shop's currency, and false if it is not known.
func (e *evaluation) funds() (model.Money, bool) {
	switch {
	case e.customer == nil:
		return 0, false
	case !e.Shop.Currency.External():
		return model.Money(e.customer.Holdings[model.WalletAsset(e.Shop.Currency.Key)]), true
	case e.customer.ExternalBalance == nil:
		return 0, false
	}
	return *e.customer.ExternalBalance, true
}

// checkFunds counts nothing that the trade itself gives, so that no refusal depends on a roll.
func (e *evaluation) checkFunds(decision *Decision) *Denial {
	if e.customer == nil {
		return nil
	}
	var total model.Money
	if decision.Price != nil {
		total = decision.Price.Total
	}
	funds, known := e.funds()
	short := known && total > funds && total > 0
	for _, cost := range decision.Costs {
		left := e.customer.Holdings[cost.Asset]
		if cost.Key == e.Shop.Currency.Key && !e.Shop.Currency.External() {
			left -= int64(total)
		}
		short = short || cost.Kind == model.AssetWallet && cost.Delta > left
	}
	if short {
		return &Denial{Code: CodeInsufficientFunds, Message: e.texts.CannotAfford}
	}
	if missing := e.missingItems(decision); missing != nil {
		return &Denial{Code: CodeMissingItems, Message: e.texts.CannotAffordItems, Missing: missing}
	}
	return nil
}

// missingItems returns what the customer lacks of a barter's payment and the costs together.
func (e *evaluation) missingItems(decision *Decision) (missing []Cost) {
	needed := slices.Clone(decision.Payment)
	for _, cost := range decision.Costs {
		at := slices.IndexFunc(needed, func(line Cost) bool { return line.Item.Key == cost.Key })
		switch {
		case cost.Kind != model.AssetItem:
		case at >= 0:
			needed[at].Quantity += int(cost.Delta)
		default:
			needed = append(needed, Cost{e.Shop.items.Get(cost.Key), int(cost.Delta)})
		}
	}
	for _, line := range needed {
		if short := line.Quantity - e.holding(line.Item); short > 0 {
			missing = append(missing, Cost{line.Item, min(short, MaxCount)})
		}
	}
	return missing
}

// checkRoom measures room before anything that the trade takes has left, and as if every roll gave the most.
func (e *evaluation) checkRoom(decision *Decision) *Denial {
	if e.customer == nil {
		return nil
	}
	if !e.knowsRoom {
		e.room, e.knowsRoom = e.Shop.RoomFor(e.product, e.customer), true
	}
	if e.product.Bundle != nil {
		if inBalances := e.Shop.roomInBalances(e.product.Bundle, e.customer); inBalances < e.room {
			return denyAbove(inBalances, decision, CodeInvalidAmount, e.texts.BalanceFull)
		}
	}
	return denyAbove(e.room, decision, CodeInventoryFull, e.texts.InventoryFull)
}

func (e *evaluation) checkWalletRoom(decision *Decision) *Denial {
	funds, _ := e.funds()
	if e.customer != nil && !e.Shop.Currency.External() {
		funds = model.Money(e.customer.withIncoming(model.WalletAsset(e.Shop.Currency.Key)))
	}
	return denyIf(decision.Price.Total > e.Shop.Currency.Room(max(funds, 0)), CodeInvalidAmount, e.texts.BalanceFull)
}
