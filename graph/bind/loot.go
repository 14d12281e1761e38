package bind

import (
	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// AssetAmount is an amount of an asset in one reader's language.
type AssetAmount struct {
	model.Posting
	wording shop.Wording
}

// NewAssetAmounts shows postings as amounts.
func NewAssetAmounts(wording shop.Wording, postings []model.Posting) []*AssetAmount {
	return Map(postings, func(posting model.Posting) *AssetAmount { return &AssetAmount{posting, wording} })
}

// Name is that of the asset.
func (a *AssetAmount) Name() richtext.Text { return a.wording.AssetName(a.Asset) }

// Grant is one line of a product's grants.
type Grant struct {
	model.Posting
	LootTable *LootTable
	table     *shop.LootTable
	wording   shop.Wording
}

// newGrants shows what some units of a product give. The bundle may be nil.
func newGrants(wording shop.Wording, bundle *shop.Bundle, units int) []*Grant {
	if bundle == nil {
		return nil
	}
	return Map(bundle.Grants, func(grant shop.Grant) *Grant {
		grant.Delta *= int64(units)
		return &Grant{grant.Posting, NewLootTable(wording, grant.Table), grant.Table, wording}
	})
}

// Name is that of the asset or the table.
func (g *Grant) Name() richtext.Text {
	if g.table != nil {
		return g.wording.TableName(g.table)
	}
	return g.wording.AssetName(g.Asset)
}

// Grants is what one unit gives in place of the item.
func (i *ShopItem) Grants() []*Grant { return newGrants(i.Front.Wording, i.Product.Bundle, 1) }

// Costs is what one unit takes besides its price.
func (i *ShopItem) Costs() []*AssetAmount { return NewAssetAmounts(i.Front.Wording, i.Product.Costs) }

// LifetimeLimit is nil for none.
func (i *ShopItem) LifetimeLimit() *int { return OrNull(i.Product.LifetimeLimit) }

// Grants is what the units would give in place of the item.
func (q *Quote) Grants() []*Grant { return newGrants(q.front.Wording, q.decision.Bundle, q.Quantity) }

// Costs is what the units would take besides the price.
func (q *Quote) Costs() []*AssetAmount { return NewAssetAmounts(q.front.Wording, q.decision.Costs) }

// LootTable is a loot table in one reader's language.
type LootTable struct {
	Key, Rolls string
	All        bool
	Pity       *loot.Pity

	table   *shop.LootTable
	wording shop.Wording
}

// NewLootTable shows a table. It returns nil for nil, and for a reader from whom loot tables are hidden.
func NewLootTable(wording shop.Wording, table *shop.LootTable) *LootTable {
	if table == nil || wording.Hides(shop.KindLootTables) {
		return nil
	}
	return &LootTable{table.Key, table.Rolls.String(), table.All, table.Pity, table, wording}
}

// Name is never empty.
func (t *LootTable) Name() richtext.Text { return t.wording.Markup(t.table.Name) }

// Outcomes lists all that a pick can end in.
func (t *LootTable) Outcomes() []*LootOutcome {
	return Map(t.table.Odds(), func(odds shop.LootOdds) *LootOutcome {
		least, most := shop.RangeOf(odds)
		return &LootOutcome{odds.Prize.Asset, least.FormatDelta(), most.FormatDelta(), odds.Probability, odds.Rate, t.wording}
	})
}

// LootOutcome is one thing that a loot table can give, with its odds.
type LootOutcome struct {
	model.Asset
	MinAmount, MaxAmount string
	Probability, Rate    float64
	wording              shop.Wording
}

// Name is that of the asset.
func (o *LootOutcome) Name() richtext.Text { return o.wording.AssetName(o.Asset) }
