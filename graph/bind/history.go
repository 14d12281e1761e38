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
	PendingTradeConnection = Connection[*model.PendingTrade]
	PendingTradeEdge       = Edge[*model.PendingTrade]
)

// LedgerEntry shows an entry's amounts as decimals, so that one type serves wallets and items.
type LedgerEntry struct {
	Key, AssetKey   string
	Kind            model.AssetKind
	Change, Balance string
	Cause           model.LedgerCause
	TradeKey        *string
	Reason          string
	CreatedAt       time.Time
}

// NewLedgerEntry shows an entry.
func NewLedgerEntry(e *model.LedgerEntry) *LedgerEntry {
	return &LedgerEntry{
		Key: e.Key, AssetKey: e.Asset.Key, Kind: e.Kind, Cause: e.Cause, TradeKey: OrNull(e.Trade), Reason: e.Reason, CreatedAt: e.CreatedAt,
		Change: e.Kind.Format(big.NewInt(e.Delta)), Balance: e.Kind.Format(big.NewInt(e.Balance)),
	}
}
