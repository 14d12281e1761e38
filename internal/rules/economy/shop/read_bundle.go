package shop

import (
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// maxBundleLines bounds a product's grants, and its costs.
const maxBundleLines = 100

var (
	costKeys  = []choice{{"item", "amount"}, {"currency", "amount"}}
	grantKeys = []choice{{"item", "amount"}, {"currency", "amount"}, {"fact", "add"}, {"roll", "times"}}
)

// addedKey reads a key that packages could once use for their own data. A value of another JSON type is still ignored.
func addedKey(n shape.Node, kind jsondoc.Kind) shape.Node {
	n = n.Nullable()
	if n.Present() && !n.Value.Is(kind) {
		n.Warnf(codeNoEffect, "is ignored, because it is %s and not %s", n.Value.Kind, kind)
		n.Value = nil
	}
	return n
}

// readLines reads grants or costs. It returns nil if a line has an error, so that a stored revision
// that has the key for data of its own still trades as it did.
func readLines[Line any](n shape.Node, read func(shape.Node) Line) []Line {
	n = addedKey(n, jsondoc.Array)
	if slices.ContainsFunc(n.Value.Elements(), func(line *jsondoc.Value) bool { return !line.Is(jsondoc.Object) }) {
		n.Warnf(codeNoEffect, `is ignored, because it is not a list of objects such as {"item": "rope", "amount": 2}`)
		return nil
	}
	errorsBefore := n.Report().Errors()
	lines := shape.Each(n, 0, maxBundleLines, read)
	if n.Report().Errors() > errorsBefore {
		return nil
	}
	return lines
}

// ownTerms reads a product's grants, costs and lifetimeLimit.
func (r reader) ownTerms(n shape.Node, product *Product) {
	product.LifetimeLimit = readCount(addedKey(n.Key("lifetimeLimit"), jsondoc.Number), 0)
	costs := readLines(n.Key("costs"), func(line shape.Node) model.Posting { return r.line(line, costKeys).Posting })
	product.Costs = addUp(costs)
	if slices.ContainsFunc(product.Costs, func(cost model.Posting) bool { return cost.Delta < 0 }) {
		n.Key("costs").Failf("adds up to more than the largest amount, %s", model.MaxMoney)
		product.Costs = nil
	}
	grants := readLines(n.Key("grants"), func(line shape.Node) Grant { return r.line(line, grantKeys) })
	if grants == nil {
		return
	}
	product.Bundle, product.SellEnabled = newBundle(grants, r.items), false
	if product.Bundle.picks > loot.MaxPicks {
		n.Key("grants").Failf("can make more than %d picks for one unit; roll fewer times", loot.MaxPicks)
	}
}

func (r reader) line(n shape.Node, keys []choice) (grant Grant) {
	switch oneOf(n, keys) {
	case "item":
		grant.Asset, grant.Delta = r.itemAsset(n.Key("item")), int64(n.Key("amount").IntOr(1, 1, MaxCount))
	case "currency":
		grant.Posting = r.money(n, readCents(n.Key("amount").Required()))
	case "fact":
		grant.Asset, grant.Delta = readFact(n.Key("fact")), int64(n.Key("add").Required().IntOr(1, math.MinInt32, math.MaxInt32))
	case "roll":
		grant.Table, grant.Delta = r.lootTable(n.Key("roll")), int64(n.Key("times").IntOr(1, 1, loot.MaxPicks))
	}
	return grant
}

const (
	useGrants = `to give several units at once, write "grants": [{"item": …, "amount": …}]`
	useCosts  = `to take money and items together, list the items or the other money under "costs"`
)

// misleadingKeys are keys that no product has, but that look as if they changed what is given or taken.
var misleadingKeys = map[string]string{
	"amount": useGrants, "quantity": useGrants, "count": useGrants,
	"rewards": `list what one unit gives under "grants"`, "reward": `list what one unit gives under "grants"`,
	"items": `list what one unit gives under "grants"`, "contents": `list what one unit gives under "grants"`,
	"roll": `write "grants": [{"roll": …}]`, "lootTable": `write "grants": [{"roll": …}]`,
	"ingredients": `list what one unit takes under "costs"`, "currency": `the price is in the shop's currency; list other money under "costs"`,
}

// warnIgnoredTerms warns of keys that look as if they changed the trade, and do not.
func warnIgnoredTerms(n shape.Node, product *Product) {
	for _, member := range n.Members() {
		if advice, misleading := misleadingKeys[member.Name()]; misleading && member.Nullable().Present() {
			member.Warnf(codeUnknownKey, "is ignored; %s", advice)
		}
	}
	// TypeWriter writes every key, so one is reported only if it holds a price.
	warnOfPrice := func(key shape.Node, format string, args ...any) {
		if price, _ := key.Value.Float(); price > 0 || len(key.Value.Elements()) > 0 {
			key.Warnf(codeNoEffect, format, args...)
		}
	}
	dynamic := n.Key("dynamicPricing")
	if !dynamic.Value.Is(jsondoc.Object) {
		dynamic.Value = nil
	}
	if product.Mode == Barter {
		warnOfPrice(n.Key("fixedBuyPrice"), "is ignored, because priceMode is ITEMS; %s", useCosts)
		warnOfPrice(dynamic.Key("price"), "is ignored, because priceMode is ITEMS; %s", useCosts)
	} else {
		warnOfPrice(n.Key("itemPrice"), "is ignored, because priceMode is %s; %s", product.Mode, useCosts)
	}
	if product.Mode == Dynamic && product.HasOwnTerms() && !product.BuyCurve.Offered() {
		warnOfPrice(n.Key("fixedBuyPrice"), `is ignored, so the product costs no money; add "priceMode": "FIXED"`)
	}
	if product.Bundle != nil {
		warnOfPrice(n.Key("fixedSellPrice"), "is ignored, because a product with grants cannot be sold back")
		warnOfPrice(dynamic.Key("sellPrice"), "is ignored, because a product with grants cannot be sold back")
	}
}
