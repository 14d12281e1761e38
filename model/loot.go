package model

import "math/big"

// LootPick is one entry that a roll of a loot table chose. It is stored as JSON, so its names must stay readable.
type LootPick struct {
	// Table is the key of the table that has the entry.
	Table string
	// Posting is what the entry gave. It is zero if it gave nothing, or rolled NestedTable, whose picks follow.
	Posting
	NestedTable string `json:",omitempty"`
	Tag         string `json:",omitempty"`
	// PityCount is the number of picks in a row without the tag, after this one. It is nil for a table without pity.
	PityCount *int `json:",omitempty"`
	// ByPity says that the pick was drawn from the tagged entries alone.
	ByPity bool `json:",omitempty"`
}

// NestedTableKey is nil unless the pick rolled another table.
func (p LootPick) NestedTableKey() *string {
	if p.NestedTable == "" {
		return nil
	}
	return &p.NestedTable
}

// Granted is what a product with grants gave in place of its item. It is stored as JSON.
type Granted struct {
	// Postings has one posting for each asset, with what the picks gave included.
	Postings []Posting
	Picks    []LootPick `json:",omitempty"`
}

// Picks returns the picks of the trade's rolls, in order.
func (t *Trade) Picks() []LootPick {
	if t.Granted == nil {
		return nil
	}
	return t.Granted.Picks
}

// ItemKey is nil unless the asset is an item.
func (a Asset) ItemKey() *string { return a.keyIf(AssetItem) }

// CurrencyKey is nil unless the asset is a wallet.
func (a Asset) CurrencyKey() *string { return a.keyIf(AssetWallet) }

// FactKey is nil unless the asset is a fact.
func (a Asset) FactKey() *string { return a.keyIf(AssetFact) }

func (a Asset) keyIf(kind AssetKind) *string {
	if a.Kind != kind {
		return nil
	}
	return &a.Key
}

// FormatDelta prints money with two decimals, and any other amount whole.
func (p Posting) FormatDelta() string { return p.Kind.Format(big.NewInt(p.Delta)) }
