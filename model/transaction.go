package model

import (
	"math/big"
	"time"
)

// Transaction is a list of changes to the holdings of some players, of which all were made together.
type Transaction struct {
	// Key is unique everywhere. Keys sort by time.
	Key   string
	World World
	// Source is the game's label, such as "quest".
	Source string
	Reason string
	// Actor is the name of the API key that applied it.
	Actor string
	// Revision is the one whose loot tables were rolled.
	Revision string
	// Players is in order of key.
	Players []string
	// Steps is in order of index. It lacks the steps of a player who has been erased.
	Steps     []*TransactionStep
	CreatedAt time.Time
	// ReversedAt is nil unless the transaction was reversed.
	ReversedAt *time.Time
}

// ID is the transaction's opaque id.
func (t *Transaction) ID() string {
	return NewID("Transaction", t.World.Setting, t.World.Channel, t.Key)
}

// TransactionAction says what a step does.
type TransactionAction string

// The actions of steps.
const (
	ActionChangeWallet TransactionAction = "CHANGE_WALLET"
	ActionChangeItem   TransactionAction = "CHANGE_ITEM"
	ActionChangeFact   TransactionAction = "CHANGE_FACT"
	ActionSetFact      TransactionAction = "SET_FACT"
	ActionRoll         TransactionAction = "ROLL"
)

// TransactionStep is one change to one player. It is stored as JSON.
type TransactionStep struct {
	// Index is the step's place in its transaction, from 0.
	Index  int               `json:"index"`
	Player string            `json:"-"`
	Action TransactionAction `json:"action"`
	// Key names the currency, the item, the fact or the loot table.
	Key string `json:"key"`
	// Amount is the change, with a wallet's in cents. For SET_FACT it is the new value, and for ROLL the number of times.
	Amount int64 `json:"amount"`
	// Picks is what a roll chose, in order.
	Picks []LootPick `json:"picks,omitempty"`
}

// Asset returns the holding that a step changes. A roll has none.
func (s *TransactionStep) Asset() Asset {
	switch s.Action {
	case ActionChangeWallet:
		return WalletAsset(s.Key)
	case ActionChangeItem:
		return ItemAsset(s.Key)
	case ActionChangeFact, ActionSetFact:
		return FactAsset(s.Key)
	}
	return Asset{}
}

// FormatAmount prints the amount as a decimal.
func (s *TransactionStep) FormatAmount() string { return s.Asset().Kind.Format(big.NewInt(s.Amount)) }
