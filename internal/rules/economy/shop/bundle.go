package shop

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/model"
)

// Bundle is what one unit of a product gives in place of its item.
type Bundle struct {
	Grants []Grant
	// most has a posting for each asset, with the most of it that one unit can give.
	most []model.Posting
	// slots is the most inventory slots that one unit can fill, and picks the most picks that it can make.
	slots, picks int64
}

// Grant is one line of a bundle: an amount of an asset or, if Table is set, Delta rolls of that table.
type Grant struct {
	model.Posting
	Table *LootTable
}

func newBundle(grants []Grant, items *Items) *Bundle {
	b, most := &Bundle{Grants: grants}, model.Holdings{}
	for _, grant := range grants {
		switch {
		case grant.Table != nil:
			for asset, amount := range grant.Table.Most {
				most[asset] = loot.AddTimes(most[asset], amount, int(grant.Delta))
			}
			b.slots = loot.AddTimes(b.slots, grant.Table.slots, int(grant.Delta))
			b.picks += int64(grant.Table.PickLimit) * grant.Delta
		case grant.Delta > 0:
			most[grant.Asset] = loot.AddTimes(most[grant.Asset], grant.Delta, 1)
		}
		if grant.Kind == model.AssetItem {
			b.slots = loot.AddTimes(b.slots, items.Get(grant.Key).slotsFor(grant.Delta), 1)
		}
	}
	for asset, amount := range most {
		b.most = append(b.most, model.Posting{Asset: asset, Delta: amount})
	}
	return b
}

// HasOwnTerms reports whether the product has grants or costs, and so is offered even at a price of 0.
func (p *Product) HasOwnTerms() bool { return p.Bundle != nil || p.Costs != nil }

// Barterable reports whether the product has a usable barter price, or is a barter that needs none.
func (p *Product) Barterable() bool {
	return len(p.BarterPrice) > 0 || p.Mode == Barter && p.BarterPrice == nil && p.HasOwnTerms()
}

// Open returns what some units give, and the new value of each pity count that changed. It rolls, so call it only once
// nothing can refuse the trade.
func (b *Bundle) Open(units int, holdings model.Holdings, random *rand.Rand) (granted *model.Granted, pity model.Holdings) {
	granted, pity = &model.Granted{}, model.Holdings{}
	counts := model.Holdings{}
	for _, asset := range b.pityAssets() {
		counts[asset] = holdings[asset]
	}
	for _, grant := range b.Grants {
		if grant.Table == nil {
			granted.Postings = append(granted.Postings, model.Posting{Asset: grant.Asset, Delta: grant.Delta * int64(units)})
			continue
		}
		rolled := grant.Table.Draw(int(grant.Delta)*units, counts, random)
		granted.Postings, granted.Picks = append(granted.Postings, rolled.Postings...), append(granted.Picks, rolled.Picks...)
		for asset, count := range rolled.Pity {
			counts[asset], pity[asset] = count, count
		}
	}
	granted.Postings = addUp(granted.Postings)
	return granted, pity
}

// FixedChange returns what one unit does to an asset, apart from its rolls.
func (b *Bundle) FixedChange(asset model.Asset) (change int64) {
	for _, grant := range b.Grants {
		if grant.Table == nil && grant.Asset == asset {
			change += grant.Delta
		}
	}
	return change
}

func (b *Bundle) pityAssets() (assets []model.Asset) {
	for _, grant := range b.Grants {
		if grant.Table != nil {
			assets = append(assets, grant.Table.PityAssets...)
		}
	}
	return assets
}

// assets lists the holdings that opening the bundle can read or change.
func (b *Bundle) assets() []model.Asset {
	assets := b.pityAssets()
	for _, posting := range b.most {
		assets = append(assets, posting.Asset)
	}
	for _, grant := range b.Grants {
		if grant.Delta < 0 {
			assets = append(assets, grant.Asset)
		}
	}
	return assets
}

// RoomFor returns how many units of a product fit in a customer's inventory, if every roll gives the most.
func (s *Shop) RoomFor(product *Product, customer *Customer) int {
	b := product.Bundle
	if b == nil {
		return s.Room(product.Item, customer)
	}
	units := int64(MaxCount)
	items := slices.DeleteFunc(slices.Clone(b.most), func(most model.Posting) bool { return most.Kind != model.AssetItem })
	for _, most := range items {
		units = min(units, (MaxCount-customer.withIncoming(most.Asset))/most.Delta)
	}
	if s.InventorySlots == nil {
		return int(units)
	}
	free := s.freeSlots(customer)
	// Two bounds hold for the slots that are filled. The first is the lower for a table with many items, of which a roll gives few.
	return sort.Search(int(units), func(fitting int) bool {
		var filled int64
		for _, most := range items {
			item, held := s.items.Get(most.Key), customer.withIncoming(most.Asset)
			filled += item.slotsFor(held+most.Delta*int64(fitting+1)) - item.slotsFor(held)
		}
		return min(loot.AddTimes(0, b.slots, fitting+1), filled) > free
	})
}

// roomInBalances returns how many units of a bundle a customer's wallets and facts can take, if every roll gives the most.
func (s *Shop) roomInBalances(b *Bundle, customer *Customer) int {
	units := int64(MaxCount)
	for _, most := range b.most {
		switch held := customer.withIncoming(most.Asset); most.Kind {
		case model.AssetWallet:
			units = min(units, int64(Of(s.items.snapshot).Wallet(most.Key).Room(model.Money(held)))/most.Delta)
		case model.AssetFact:
			units = min(units, (math.MaxInt32-held)/most.Delta)
		}
	}
	lowered := model.Holdings{}
	for _, grant := range b.Grants {
		if grant.Delta < 0 {
			lowered[grant.Asset] -= grant.Delta
			units = min(units, (customer.Holdings[grant.Asset]-math.MinInt32)/lowered[grant.Asset])
		}
	}
	return int(max(units, 0))
}

// withIncoming returns a holding together with what a pending trade keeps room for.
func (c *Customer) withIncoming(asset model.Asset) int64 {
	return c.Holdings[asset] + c.Incoming[asset]
}

// RoomToKeep returns what may arrive when a pending trade ends: the most that it gives if it settles, and what it took if not.
// It is never empty, because kept room is also what shows that a player has a pending trade.
func RoomToKeep(product *Product, trade *model.Trade) model.Holdings {
	room := model.Holdings{}
	if trade.Granted == nil || len(product.Bundle.most) == 0 {
		room[model.ItemAsset(trade.Item)] = int64(trade.Quantity)
	} else {
		for _, most := range product.Bundle.most {
			room[most.Asset] = most.Delta * int64(trade.Quantity)
		}
	}
	for _, cost := range trade.Costs {
		room[cost.Asset] += cost.Delta
	}
	return room
}

// forUnits returns the postings, each multiplied by a number of units. An amount that is too large stops at math.MaxInt64.
func forUnits(postings []model.Posting, units int) []model.Posting {
	multiplied := slices.Clone(postings)
	for i := range multiplied {
		multiplied[i].Delta = loot.AddTimes(0, multiplied[i].Delta, units)
	}
	return multiplied
}
