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

func (d *evaluation) checkAccess(*Decision) *Denial {
	if !d.customer.Meets(d.Shop.Criteria) || !d.customer.Meets(d.product.Criteria) {
		return &Denial{Code: CodeCriteriaNotMet, Message: d.texts.CriteriaFail}
	}
	return denyIf(d.paused(d.product), CodePaused, d.texts.Paused)
}

func (d *evaluation) onDisplay() bool { return d.Product(d.product.Key) != nil }

func (d *evaluation) checkForSale(*Decision) *Denial {
	offered := d.onDisplay() && d.product.BuyEnabled && (d.product.Mode == Barter || d.listed())
	return denyIf(!offered || (d.order.Measure == Most && !d.product.BuyMaxEnabled), CodeNotForSale, d.texts.CannotAfford)
}

func (d *evaluation) checkSellable(*Decision) *Denial {
	return denyIf(!d.onDisplay() || !d.listed() || (d.order.Measure == Most && !d.product.SellAllEnabled), CodeCannotSell, d.texts.CannotSell)
}

func (d *evaluation) checkStock(decision *Decision) *Denial {
	if d.product.StockMax == 0 {
		return nil
	}
	return denyAbove(d.product.stock(d.counter), decision, CodeOutOfStock, d.texts.OutOfStock)
}

func (d *evaluation) checkHeld(decision *Decision) *Denial {
	if d.customer == nil {
		return nil
	}
	return denyAbove(d.holding(d.product.Item), decision, CodeNotEnoughItems, d.texts.NotEnoughItems)
}

func (d *evaluation) checkLimits(decision *Decision) *Denial {
	left, limited := d.Remaining(d.product, d.order.Side, d.customer)
	if !limited {
		return nil
	}
	return denyAbove(left, decision, CodeLimitReached, d.texts.LimitReached)
}

func (d *evaluation) checkCurrency(*Decision) *Denial {
	if d.product.Mode == Barter {
		return denyIf(len(d.product.BarterPrice) == 0, CodeNoEconomy, d.texts.NoEconomy)
	}
	// A player may have only one pending trade, and Incoming is filled only by that trade.
	if d.Shop.Currency.External() && d.customer != nil && len(d.customer.Incoming) > 0 {
		return &Denial{Code: CodeTradePending, Message: d.texts.TradePending}
	}
	return denyIf(!d.Shop.Currency.Usable(), CodeNoEconomy, d.texts.NoEconomy)
}

// checkAmount refuses an order whose cost no wallet or inventory could hold.
func (d *evaluation) checkAmount(decision *Decision) *Denial {
	tooLarge := d.product.Mode != Barter && decision.Price == nil
	for _, cost := range decision.Payment {
		tooLarge = tooLarge || cost.Quantity > MaxCount
	}
	if tooLarge {
		decision.Payment = nil
	}
	return denyIf(tooLarge, CodeInvalidAmount, d.texts.InvalidAmount)
}

func (d *evaluation) checkReward(decision *Decision) *Denial {
	return denyIf(decision.Price.Total <= 0, CodeCannotSell, d.texts.CannotSell)
}

func (d *evaluation) checkPriceLimit(decision *Decision) *Denial {
	if d.order.PriceLimit == nil || decision.Price == nil {
		return nil
	}
	if d.order.Side == model.Buy {
		return denyIf(decision.Price.Total > *d.order.PriceLimit, CodePriceChanged, d.texts.PriceChanged)
	}
	return denyIf(decision.Price.Total < *d.order.PriceLimit, CodePriceChanged, d.texts.PriceChanged)
}

// funds returns the customer's balance in the shop's currency, and false if it is not known.
func (d *evaluation) funds() (model.Money, bool) {
	switch {
	case d.customer == nil:
		return 0, false
	case !d.Shop.Currency.External():
		return model.Money(d.customer.Holdings[model.WalletAsset(d.Shop.Currency.Key)]), true
	case d.customer.ExternalBalance == nil:
		return 0, false
	}
	return *d.customer.ExternalBalance, true
}

func (d *evaluation) checkFunds(decision *Decision) *Denial {
	if decision.Price != nil {
		funds, known := d.funds()
		return denyIf(known && decision.Price.Total > funds, CodeInsufficientFunds, d.texts.CannotAfford)
	}
	if d.customer == nil {
		return nil
	}
	var missing []Cost
	for _, cost := range decision.Payment {
		if short := cost.Quantity - d.holding(cost.Item); short > 0 {
			missing = append(missing, Cost{cost.Item, short})
		}
	}
	if missing == nil {
		return nil
	}
	return &Denial{Code: CodeMissingItems, Message: d.texts.CannotAffordItems, Missing: missing}
}

// checkRoom measures room before a barter's payment leaves.
func (d *evaluation) checkRoom(decision *Decision) *Denial {
	if d.customer == nil {
		return nil
	}
	return denyAbove(d.Shop.Room(d.product.Item, d.customer), decision, CodeInventoryFull, d.texts.InventoryFull)
}

func (d *evaluation) checkWalletRoom(decision *Decision) *Denial {
	funds, _ := d.funds()
	_, fits := funds.Add(decision.Price.Total)
	return denyIf(!fits, CodeInvalidAmount, d.texts.BalanceFull)
}
