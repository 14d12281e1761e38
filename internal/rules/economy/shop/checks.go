package shop

import "github.com/lorekeep/lorekeep/model"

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
		return denyIf(len(e.product.BarterPrice) == 0, CodeNoEconomy, e.texts.NoEconomy)
	}
	// A player may have only one pending trade, and Incoming is filled only by that trade.
	if e.Shop.Currency.External() && e.customer != nil && len(e.customer.Incoming) > 0 {
		return &Denial{Code: CodeTradePending, Message: e.texts.TradePending}
	}
	return denyIf(!e.Shop.Currency.Usable(), CodeNoEconomy, e.texts.NoEconomy)
}

// checkAmount refuses an order whose cost no wallet or inventory could hold.
func (e *evaluation) checkAmount(decision *Decision) *Denial {
	tooLarge := e.product.Mode != Barter && decision.Price == nil
	for _, cost := range decision.Payment {
		tooLarge = tooLarge || cost.Quantity > MaxCount
	}
	if tooLarge {
		decision.Payment = nil
	}
	return denyIf(tooLarge, CodeInvalidAmount, e.texts.InvalidAmount)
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

func (e *evaluation) checkFunds(decision *Decision) *Denial {
	if decision.Price != nil {
		funds, known := e.funds()
		return denyIf(known && decision.Price.Total > funds, CodeInsufficientFunds, e.texts.CannotAfford)
	}
	if e.customer == nil {
		return nil
	}
	var missing []Cost
	for _, cost := range decision.Payment {
		if short := cost.Quantity - e.holding(cost.Item); short > 0 {
			missing = append(missing, Cost{cost.Item, short})
		}
	}
	if missing == nil {
		return nil
	}
	return &Denial{Code: CodeMissingItems, Message: e.texts.CannotAffordItems, Missing: missing}
}

// checkRoom measures room before a barter's payment leaves.
func (e *evaluation) checkRoom(decision *Decision) *Denial {
	if e.customer == nil {
		return nil
	}
	return denyAbove(e.Shop.Room(e.product.Item, e.customer), decision, CodeInventoryFull, e.texts.InventoryFull)
}

func (e *evaluation) checkWalletRoom(decision *Decision) *Denial {
	funds, _ := e.funds()
	return denyIf(decision.Price.Total > e.Shop.Currency.Room(max(funds, 0)), CodeInvalidAmount, e.texts.BalanceFull)
}
