package shop_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

const (
	arrows     = `"priceMode": "FIXED", "fixedBuyPrice": 10, "grants": [{"item": "pearl", "amount": 20}, {"fact": "packs", "add": 1}]`
	recipe     = `"priceMode": "FIXED", "fixedBuyPrice": 25, "costs": [{"item": "iron", "amount": 3}, {"currency": "vault", "amount": 5}]`
	openedBox  = `"costs": [{"item": "kelp"}, {"currency": "points", "amount": 1}], "grants": [{"roll": "chest"}]`
	fewPoints  = `"economy-currencies": {"points": {"max": 20}}`
	withTables = lootTables + "," + fewPoints
)

func TestABundleGivesItsGrantsAndCannotBeSoldBack(t *testing.T) {
	v := enter(t, arrows, `"inventorySlots": 4, "taxRate": 10`, "").withCents(100_00)
	require.Equal(t, "INVENTORY_FULL", v.buy(4))
	require.Equal(t, "3 for 33.00", v.buyMax(), "60 pearls fill four slots of 16")
	require.Equal(t, model.Holdings{model.WalletAsset("vault"): 67_00, model.ItemAsset("pearl"): 60, model.FactAsset("packs"): 3},
		v.customer.Holdings)
	require.Equal(t, "CANNOT_SELL", v.holding("rope", 1).sell(1))
}

func TestCostsAreTakenBesideThePriceAndAreNotDiscounted(t *testing.T) {
	v := enter(t, recipe, "", promotions(20)).withCents(24_99).holding("iron", 7)
	require.Equal(t, "INSUFFICIENT_FUNDS", v.buy(1), "the price and a cost in the same wallet add up")
	require.Equal(t, "MISSING_ITEMS", v.withCents(100_00).buy(3))
	require.Equal(t, "2 for 40.00", v.buyMax())
	require.Equal(t, model.Holdings{model.WalletAsset("vault"): 50_00, model.ItemAsset("iron"): 1, model.ItemAsset("rope"): 2},
		v.customer.Holdings)

	barter := enter(t, `"priceMode": "ITEMS", "itemPrice": [{"item": "iron"}], "costs": [{"item": "iron", "amount": 2}]`, "", "")
	require.Equal(t, "MISSING_ITEMS", barter.holding("iron", 2).buy(1))
	require.Equal(t, "1 for 0.00", barter.holding("iron", 3).buy(1))
}

func TestAProductWithGrantsOrCostsNeedsNoPrice(t *testing.T) {
	for _, mode := range []string{"FIXED", "DYNAMIC", "ITEMS"} {
		product := `"priceMode": "` + mode + `", "costs": [{"item": "iron"}]`
		require.Empty(t, findingsOf(bundle(t, product, "", "")), mode)
		require.Equal(t, "2 for 0.00", enter(t, product, "", "").holding("iron", 2).buyMax(), mode)
	}
}

func TestReversingABundleReturnsItsPriceBeforeItTakesItsGrants(t *testing.T) {
	v := enter(t, `"priceMode": "FIXED", "fixedBuyPrice": 10, "grants": [{"currency": "vault", "amount": 4}]`, "", "")
	decision := v.Decide(shop.Order{Product: v.rope, Side: model.Buy, Quantity: 1}, v.customer)
	trade := v.Apply(decision, "ann")
	trade.Granted, _ = decision.Bundle.Open(1, v.customer.Holdings, nil)
	vault := model.WalletAsset("vault")
	require.Equal(t, []model.Posting{{Asset: vault, Delta: 10_00}, {Asset: vault, Delta: -4_00}}, shop.Reversal(trade))
	require.NoError(t, v.withCents(0).customer.CheckPostings(shop.Reversal(trade)))
}

func TestALifetimeLimitOutlivesResets(t *testing.T) {
	v := enter(t, productF+`, "lifetimeLimit": 3`, "", "")
	require.Equal(t, "2 for 39.98", v.buy(2))
	v.State.Reset(v.Shop, noon, noon.Location())
	require.Equal(t, "LIMIT_REACHED", v.buy(2))
	require.Equal(t, "1 for 19.99", v.buyMax())
}

func TestEachUnitMustMeetTheCriteriaThatEarlierUnitsChange(t *testing.T) {
	for _, c := range []struct {
		operator              string
		value, held, add, max int
	}{
		{"==", 0, 0, 1, 1}, {">=", 1, 3, -1, 3}, {">", 0, 5, -2, 3}, {"<", 4, 0, 1, 4}, {"<=", 4, 0, 2, 3}, {"!=", 6, 0, 2, 3},
	} {
		criteria := fmt.Sprintf(`"criteria": [{"fact": "f", "operator": %q, "value": %d}]`, c.operator, c.value)
		grants := fmt.Sprintf(`"grants": [{"item": "iron"}, {"fact": "f", "add": %d}]`, c.add)
		for _, v := range []*visit{enter(t, grants+","+criteria, "", ""), enter(t, grants, criteria, "")} {
			v.customer.Holdings[model.FactAsset("f")] = int64(c.held)
			require.Equal(t, "CRITERIA_NOT_MET", v.buy(c.max+1), criteria)
			require.Equal(t, fmt.Sprintf("%d for 0.00", c.max), v.buyMax(), criteria)
			require.Equal(t, "CRITERIA_NOT_MET", v.buy(1), criteria)
		}
	}
	const neverFails = `"grants": [{"fact": "f", "add": 2}],
		"criteria": [{"fact": "f", "operator": "!=", "value": 3}, {"fact": "f", "operator": ">=", "value": 0}, {"fact": "other", "value": 0}]`
	require.Equal(t, "50 for 0.00", enter(t, neverFails, "", "").buy(50))
}

func TestEachUnitHasThePromotionsThatItWouldHaveAlone(t *testing.T) {
	const grants = `, "grants": [{"item": "iron"}, {"fact": "f", "add": 1}]`
	for criterion, want := range map[string]string{
		`"value": 0`:                   "4 for 35.00",
		`"value": 2`:                   "4 for 35.00",
		`"operator": "!=", "value": 1`: "4 for 25.00",
		`"operator": "<", "value": 2`:  "4 for 30.00",
		`"operator": ">=", "value": 3`: "4 for 35.00",
		`"operator": ">", "value": 3`:  "4 for 40.00",
	} {
		promotion := `"shop-promotions": {"p": {"targetShop": "s", "discountPercent": 50, "criteria": [{"fact": "f", ` + criterion + `}]}}`
		fixed := enter(t, `"priceMode": "FIXED", "fixedBuyPrice": 10`+grants, "", promotion)
		decision := fixed.Decide(shop.Order{Product: fixed.rope, Side: model.Buy, Quantity: 4}, fixed.customer)
		require.Equal(t, want == "4 for 40.00", len(decision.Promotions) == 0, criterion)
		require.Equal(t, want, fixed.buy(4), criterion)

		together, apart := enter(t, productE+grants, "", promotion), enter(t, productE+grants, "", promotion)
		require.Contains(t, together.buy(4), "4 for")
		for range 4 {
			apart.buy(1)
		}
		require.Equal(t, apart.balance(), together.balance(), criterion)
	}
}

func TestOneRequestMakesABoundedNumberOfPicks(t *testing.T) {
	v := enter(t, `"grants": [{"roll": "chest"}]`, "", lootTables)
	require.Equal(t, "INVALID_AMOUNT", v.buy(167))
	require.Equal(t, "166 for 0.00", v.buyMax(), "one roll makes up to six picks")
}

// A decision is made without a random source. So it is enough that whatever an accepted order then rolls stays within
// every bound, for players who are close to each of them.
func TestNoRefusalDependsOnARoll(t *testing.T) {
	v, random := enter(t, openedBox, `"inventorySlots": 6`, withTables), rand.New(rand.NewPCG(7, 8))
	met := map[string]int{}
	for range 1500 {
		before := model.Holdings{
			model.ItemAsset("kelp"): random.Int64N(4), model.ItemAsset("pearl"): random.Int64N(40), model.ItemAsset("copper"): random.Int64N(129),
			model.WalletAsset("points"): 100 * random.Int64N(19), model.FactAsset("relics"): math.MaxInt32 - random.Int64N(12),
			model.PityAsset("chest"): random.Int64N(3),
		}
		decision := v.Decide(shop.Order{Product: v.rope, Side: model.Buy, Quantity: 1 + random.IntN(2)}, &shop.Customer{Holdings: before})
		if decision.Denial != nil {
			met[decision.Denial.Code]++
			continue
		}
		met["accepted"]++
		trade := v.Apply(decision, "ann")
		for range 20 {
			trade.Granted, _ = decision.Bundle.Open(trade.Quantity, before, random)
			require.NoError(t, (&shop.Customer{Holdings: before}).CheckPostings(shop.Postings(trade)))
			after := maps.Clone(before)
			for _, posting := range shop.Postings(trade) {
				after[posting.Asset] += posting.Delta
			}
			slots := (after[model.ItemAsset("pearl")]+15)/16 + (after[model.ItemAsset("copper")]+63)/64 + min(after[model.ItemAsset("kelp")], 1)
			require.LessOrEqual(t, slots, int64(6))
			require.LessOrEqual(t, after[model.WalletAsset("points")], int64(20_00))
		}
	}
	for _, outcome := range []string{"accepted", "MISSING_ITEMS", "INSUFFICIENT_FUNDS", "INVENTORY_FULL", "INVALID_AMOUNT"} {
		require.Greater(t, met[outcome], 20, outcome)
	}
}

func TestAChestOfManyItemsNeedsRoomOnlyForOneRoll(t *testing.T) {
	table := `"economy-loot-tables": {"any": {"entries": [{"item": "kelp"}, {"item": "iron"}, {"item": "copper"}]}}`
	require.Equal(t, "1 for 0.00", enter(t, `"grants": [{"roll": "any"}]`, `"inventorySlots": 1`, table).buyMax())
}

func TestABonusRaisesOnlyRewards(t *testing.T) {
	v := enter(t, productF, `"taxRate": 10`, `"shop-promotions": {"up": {"targetShop": "s", "bonusPercent": 50},
		"down": {"targetShop": "s", "discountPercent": 20, "appliesTo": "SELL"}}`).holding("rope", 2)
	sale := v.Decide(shop.Order{Product: v.rope, Side: model.Sell, Quantity: 2}, v.customer)
	require.Equal(t, model.Price{Subtotal: 14_70, Discount: 2_94, Bonus: 5_88, Tax: 1_77, Total: 15_87}, *sale.Price)
	purchase := v.Decide(shop.Order{Product: v.rope, Side: model.Buy, Quantity: 1}, v.customer)
	require.Equal(t, model.Price{Subtotal: 19_99, Tax: 2_00, Total: 21_99}, *purchase.Price)
	require.Empty(t, purchase.Promotions)
}

func TestKeysThatDoNotChangeTheTradeAreReported(t *testing.T) {
	const barter = `"priceMode": "ITEMS", "itemPrice": [{"item": "iron"}], `
	for product, want := range map[string]string{
		productF + `, "amount": 20`:                        `items.0.amount: is ignored; to give several units at once, write "grants"`,
		productF + `, "itemPrice": [{"item": "iron"}]`:     `items.0.itemPrice: is ignored, because priceMode is FIXED`,
		barter + `"fixedBuyPrice": 25`:                     `list the items or the other money under "costs"`,
		productF + `, "grants": [{"item": "iron"}]`:        "items.0.fixedSellPrice: is ignored, because a product with grants",
		`"fixedBuyPrice": 5, "grants": [{"item": "iron"}]`: `so the product costs no money; add "priceMode": "FIXED"`,
		`"grants": [{"roll": "chst"}]`:                     `did you mean "chest"?`,
		`"grants": [{"item": "iron", "count": 2}]`:         "items.0.grants.0.count: is not a known key here",
		`"costs": [{"fact": "rank", "add": 1}]`:            "must have exactly one of the keys item, currency",
		`"costs": [{"currency": "gems", "amount": 0.5}]`:   "0.50 is too fine",
	} {
		require.Contains(t, findingsOf(bundle(t, product, "", lootTables+`, "economy-currencies": {"gems": {"decimals": 0}}`)), want)
	}
	require.Empty(t, findingsOf(bundle(t, barter+`"fixedBuyPrice": 0, "dynamicPricing": {"price": 0}`, "", "")))
}

func TestAPackageThatUsedTheNewKeysForItsOwnDataTradesAsBefore(t *testing.T) {
	for _, own := range []string{`"grants": "a wish"`, `"grants": ["flight"]`, `"costs": 3`, `"lifetimeLimit": "none"`} {
		require.Contains(t, findingsOf(bundle(t, productF+","+own, "", "")), "is ignored, because it is")
		v := enter(t, productF+","+own, "", "")
		require.Equal(t, []string{"2 for 39.98", "2 for 14.70"}, []string{v.buy(2), v.sell(2)})
	}
	stored := shop.Of(bundle(t, productF+`, "grants": [{"power": "flight"}]`, "", "")).Shop("s").Products[0]
	require.Nil(t, stored.Bundle)
	require.True(t, stored.SellEnabled)
}
