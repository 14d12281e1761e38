package model

import "time"

// Side says which way items move, as the player sees it.
type Side string

// The sides of a trade.
const (
	Buy  Side = "BUY"
	Sell Side = "SELL"
)

// AssetKind says what a player's holding counts.
type AssetKind string

// The kinds of holding. A wallet, an item or what is in a bag is the sum of its ledger entries. A fact has entries too,
// but may be older than they are. A pity count has none.
const (
	AssetWallet AssetKind = "WALLET"
	AssetItem   AssetKind = "ITEM"
	AssetFact   AssetKind = "FACT"
	AssetPity   AssetKind = "PITY"
	AssetBag    AssetKind = "BAG"
)

// Asset is one thing that a player can hold an amount of: a wallet's cents, an
// item's units or a fact's value.
type Asset struct {
	Kind AssetKind
	Key  string
}

// WalletAsset names the balance of a currency.
func WalletAsset(currency string) Asset { return Asset{AssetWallet, currency} }

// ItemAsset names the count of an item in an inventory.
func ItemAsset(item string) Asset { return Asset{AssetItem, item} }

// FactAsset names the value of a fact.
func FactAsset(fact string) Asset { return Asset{AssetFact, fact} }

// PityAsset names a player's count of picks in a row that missed a loot table's pity tag.
func PityAsset(key string) Asset { return Asset{AssetPity, key} }

// Holdings is what one player has. What is absent counts as 0.
type Holdings map[Asset]int64

// OfKind lists the keys of one kind, in no order.
func (h Holdings) OfKind(kind AssetKind) []string {
	var keys []string
	for asset := range h {
		if asset.Kind == kind {
			keys = append(keys, asset.Key)
		}
	}
	return keys
}

// Holding is how much of one asset a player has.
type Holding struct {
	Player Player
	Asset
	Amount int64
}

// Amount is money as a client wrote it. One that cannot be read is refused by
// the rules, as data, instead of failing the whole request.
type Amount struct {
	Money Money
	// Fault says why it cannot be read, and is empty if it can.
	Fault string `json:",omitempty"`
}

// Posting is one change to a player's wallet, item or fact.
type Posting struct {
	Asset
	Delta int64
}

// Price is what a trade costs or pays, in parts. A buy's Total is
// Subtotal - Discount + Tax, and a sale's is Subtotal - Discount + Bonus - Tax.
type Price struct {
	Subtotal Money `json:"subtotal"`
	Discount Money `json:"discount"`
	Bonus    Money `json:"bonus,omitempty"`
	Tax      Money `json:"tax"`
	Total    Money `json:"total"`
}

// ItemAmount is a number of units of one item.
type ItemAmount struct {
	Item     string `json:"item"`
	Quantity int    `json:"quantity"`
}

// TradeStatus says how far a trade has come.
type TradeStatus string

// The statuses of a trade. A pending one is shown to clients only as a PendingTrade.
const (
	TradeSettled  TradeStatus = "SETTLED"
	TradeReversed TradeStatus = "REVERSED"
	TradePending  TradeStatus = "PENDING"
)

// Trade is one purchase or sale.
type Trade struct {
	// Key is unique everywhere. Keys sort by time.
	Key    string
	World  World
	Shop   string
	Player string
	// ShopItem is the product's key in the shop, and Item is the key of the item that moved.
	ShopItem  string
	ItemIndex int
	Item      string
	Side      Side
	Quantity  int
	// Overstock counts the units of a sale that a full shop paid for but did not stock.
	Overstock int
	// Currency is empty for barter.
	Currency string
	// External is set where the game, not a wallet, held the money.
	External bool
	Price
	// Payment is what a barter took.
	Payment []ItemAmount
	// Costs is what a purchase took besides its price, as amounts above 0.
	Costs []Posting `json:",omitempty"`
	// Granted is nil unless the product has grants. Item is then only what was shown. It is empty while the trade is pending.
	Granted  *Granted `json:",omitempty"`
	Status   TradeStatus
	Revision string
	// Cycle is the shop's reset cycle, whose stock and limits the trade used.
	Cycle int64
	// Number counts a shop's trades from 1, in the order of their commits.
	Number int64
	// Actor is who asked for the trade, as in a LedgerEntry.
	Actor     string `json:",omitempty"`
	CreatedAt time.Time
	// ReversedAt is nil unless the trade was reversed.
	ReversedAt *time.Time
}

// ID is the trade's opaque id.
func (t *Trade) ID() string { return NewID("Trade", t.World.Setting, t.World.Channel, t.Key) }

// LedgerCause says what made a ledger entry.
type LedgerCause string

// The causes of ledger entries.
const (
	CauseTrade    LedgerCause = "TRADE"
	CauseGrant    LedgerCause = "GRANT"
	CauseTake     LedgerCause = "TAKE"
	CauseSet      LedgerCause = "SET"
	CauseReversal LedgerCause = "REVERSAL"
	CauseRefund   LedgerCause = "REFUND"

	CauseTransaction LedgerCause = "TRANSACTION"
)

// ActorPlayer is the actor of what a player did with their own token.
const ActorPlayer = "player"

// LedgerEntry records one posting.
type LedgerEntry struct {
	// Key is unique everywhere. A player's keys sort in the order in which the entries were made.
	Key    string
	World  World
	Player string
	Posting
	// Balance is the holding just after the posting.
	Balance int64
	Cause   LedgerCause
	// Trade is the key of the trade that was made or reversed, if any.
	Trade string
	// Transaction is the key of the transaction that was applied or reversed, if any.
	Transaction string
	// Source is the shop of a trade, or the label of a transaction.
	Source string
	// Actor is the name of the API key that asked for the change, or ActorPlayer. It is empty if unknown.
	Actor     string
	Reason    string
	CreatedAt time.Time
}
