package model

import (
	"math/big"
	"time"
)

// TradeFilter narrows a world's history. A nil field narrows nothing.
type TradeFilter struct {
	// Item is a product's key within its shop.
	Player, Shop, Item, Revision *string
	// From is included, and Until is not.
	From, Until *time.Time
}

// TradeTotalKey names one item's trading on one day.
type TradeTotalKey struct {
	// Day is a date in UTC, such as "2030-01-31".
	Day, ShopKey, ItemKey string
	// Currency is empty for barter.
	Currency string
}

// TradeTotal adds up trades. Apart from TradeCount it leaves out those that were
// reversed, and money stops at MaxMoney.
type TradeTotal struct {
	TradeTotalKey
	TradeCount, ReversedCount int64
	// Players bought and sold the units, and the shop took the money in and paid it out.
	UnitsBought, UnitsSold int64
	MoneyIn, MoneyOut      Money
}

// CurrencyKey is nil for barter.
func (t *TradeTotal) CurrencyKey() *string {
	if t.Currency == "" {
		return nil
	}
	return &t.Currency
}

// AverageBuyPrice is what players paid per unit, or nil.
func (t *TradeTotal) AverageBuyPrice() *Money { return t.average(t.MoneyIn, t.UnitsBought) }

// AverageSellPrice is what players were paid per unit, or nil.
func (t *TradeTotal) AverageSellPrice() *Money { return t.average(t.MoneyOut, t.UnitsSold) }

func (t *TradeTotal) average(sum Money, units int64) *Money {
	if units == 0 || t.Currency == "" {
		return nil
	}
	n := Money(units)
	return new(sum/n + sum%n*2/n)
}

// Verification is the result of checking one world's holdings against its ledger.
type Verification struct {
	World
	HoldingCount, LedgerEntryCount, DifferenceCount int64
	// Differences holds the first ones.
	Differences []HoldingDifference
}

// Balanced reports whether every holding equals the sum of its entries.
func (v *Verification) Balanced() bool { return v.DifferenceCount == 0 }

// HoldingDifference is a holding that its ledger does not explain.
type HoldingDifference struct {
	PlayerKey string
	Asset
	// Stored and Computed are decimal numbers, since a damaged ledger may add up to anything.
	Stored, Computed string
}

// Format prints a wallet's cents with two decimals, and any other amount whole.
func (k AssetKind) Format(amount *big.Int) string {
	if k == AssetWallet {
		return new(big.Rat).SetFrac(amount, big.NewInt(100)).FloatString(2)
	}
	return amount.String()
}
