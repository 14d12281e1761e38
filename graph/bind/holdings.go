package bind

import (
	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/model"
)

// Pages of players and of what they hold.
type (
	PlayerConnection         = Connection[*model.Player]
	PlayerEdge               = Edge[*model.Player]
	InventoryEntryConnection = Connection[*InventoryEntry]
	InventoryEntryEdge       = Edge[*InventoryEntry]
	FactConnection           = Connection[*Fact]
	FactEdge                 = Edge[*Fact]
)

// MarshalAmount writes an amount as Money.
func MarshalAmount(amount model.Amount) graphql.Marshaler { return MarshalMoney(amount.Money) }

// UnmarshalAmount reads Money for a mutation, which refuses a faulty amount as a user error.
func UnmarshalAmount(input any) (model.Amount, error) {
	money, err := UnmarshalMoney(input)
	if err != nil {
		return model.Amount{Fault: err.Error()}, nil
	}
	return model.Amount{Money: money}, nil
}

func holdingID(typeName string, h model.Holding) string {
	return model.NewID(typeName, h.Player.Setting, h.Player.Channel, h.Player.Key, h.Key)
}

// Wallet shows a holding of money.
type Wallet struct{ Holding model.Holding }

// NewWallet shows a holding of money.
func NewWallet(holding model.Holding) *Wallet { return &Wallet{holding} }

// ID implements Node.
func (w *Wallet) ID() string { return holdingID("Wallet", w.Holding) }

// PlayerKey names the owner.
func (w *Wallet) PlayerKey() string { return w.Holding.Player.Key }

// Player is the owner.
func (w *Wallet) Player() *model.Player { return &w.Holding.Player }

// Balance is what the wallet holds.
func (w *Wallet) Balance() model.Money { return model.Money(w.Holding.Amount) }

// InventoryEntry shows a holding of an item.
type InventoryEntry struct{ Holding model.Holding }

// NewInventoryEntry shows a holding of an item.
func NewInventoryEntry(holding model.Holding) *InventoryEntry { return &InventoryEntry{holding} }

// ID implements Node.
func (e *InventoryEntry) ID() string { return holdingID("InventoryEntry", e.Holding) }

// PlayerKey names the owner.
func (e *InventoryEntry) PlayerKey() string { return e.Holding.Player.Key }

// Quantity is the units held.
func (e *InventoryEntry) Quantity() int { return int(e.Holding.Amount) }

// Fact shows a holding of a fact.
type Fact struct{ Holding model.Holding }

// NewFact shows a holding of a fact.
func NewFact(holding model.Holding) *Fact { return &Fact{holding} }

// ID implements Node.
func (f *Fact) ID() string { return holdingID("Fact", f.Holding) }

// Key is the fact's name.
func (f *Fact) Key() string { return f.Holding.Key }

// Value is the fact's number.
func (f *Fact) Value() int { return int(f.Holding.Amount) }
