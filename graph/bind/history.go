package bind

import (
	"math/big"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// Pages of history.
type (
	TradeConnection        = Connection[*model.Trade]
	TradeEdge              = Edge[*model.Trade]
	TradeTotalConnection   = Connection[*model.TradeTotal]
	TradeTotalEdge         = Edge[*model.TradeTotal]
	LedgerEntryConnection  = Connection[*LedgerEntry]
	LedgerEntryEdge        = Edge[*LedgerEntry]
	TransactionConnection  = Connection[*model.Transaction]
	TransactionEdge        = Edge[*model.Transaction]
	EconomyDayConnection   = Connection[*EconomyDay]
	EconomyDayEdge         = Edge[*EconomyDay]
	PendingTradeConnection = Connection[*model.PendingTrade]
	PendingTradeEdge       = Edge[*model.PendingTrade]
)

// LedgerEntry shows an entry's amounts as decimals, so that one type serves wallets, items and facts.
type LedgerEntry struct {
	Key, PlayerKey, AssetKey                string
	Kind                                    model.AssetKind
	Change, Balance                         string
	Cause                                   model.LedgerCause
	TradeKey, TransactionKey, Source, Actor *string
	Reason                                  string
	CreatedAt                               time.Time
}

// NewLedgerEntry shows an entry.
func NewLedgerEntry(e *model.LedgerEntry) *LedgerEntry {
	return &LedgerEntry{
		Key: e.Key, AssetKey: e.Asset.Key, Kind: e.Kind, Cause: e.Cause, TradeKey: OrNull(e.Trade), Reason: e.Reason, CreatedAt: e.CreatedAt,
		PlayerKey: e.Player, TransactionKey: OrNull(e.Transaction), Source: OrNull(e.Source), Actor: OrNull(e.Actor),
		Change: e.Kind.Format(big.NewInt(e.Delta)), Balance: e.Kind.Format(big.NewInt(e.Balance)),
	}
}

// EconomyDay shows a day's flows as decimals, which unlike Money have no bound.
type EconomyDay struct {
	Day, CurrencyKey           string
	Created, Destroyed, Supply string
	Sources                    []*EconomyFlow
}

// EconomyFlow shows the flow of one source.
type EconomyFlow struct {
	Cause              model.LedgerCause
	Source             *string
	Created, Destroyed string
}

// NewEconomyDay shows a day's flows.
func NewEconomyDay(day *model.DayFlow) *EconomyDay {
	money := model.AssetWallet.Format
	return &EconomyDay{
		Day: day.Day, CurrencyKey: day.Currency, Created: money(day.Created), Destroyed: money(day.Destroyed), Supply: money(day.Supply),
		Sources: Map(day.Sources, func(flow *model.SourceFlow) *EconomyFlow {
			return &EconomyFlow{Cause: flow.Cause, Source: OrNull(flow.Source), Created: money(flow.Created), Destroyed: money(flow.Destroyed)}
		}),
	}
}
