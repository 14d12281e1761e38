package economy_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// terms is what a release may change about the reference shop. Both of its
// items climb from a base price to double in ten steps, and sell for half.
type terms struct {
	base, stockMax, tax, discount                      int
	playerLimit, globalLimit                           int
	globalPlayerLimit, globalBuyLimit, globalSellLimit int
	perPlayer, reordered                               bool
}

var referenceItems = []string{"kelp", "rope"}

// A kit costs 3 and one kelp. It gives two ropes, and rolls for copper, which nothing else depends on.
const (
	kitsPerLife = 5
	kit         = `{"key": "kit", "item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 3, "lifetimeLimit": 5,
		"costs": [{"item": "kelp"}], "grants": [{"item": "rope", "amount": 2}, {"roll": "scrap"}]}`
	scrap = `"economy-loot-tables": {"scrap": {"entries": [{"item": "copper", "count": "1d6"}]}}`
)

func randomTerms(random *rand.Rand) terms {
	sometimes := func(least, spread int) int { return random.IntN(2) * (least + random.IntN(spread)) }
	return terms{
		base: 2 * (1 + random.IntN(9)), stockMax: 8 + random.IntN(20), tax: sometimes(1, 20), discount: sometimes(1, 40) * random.IntN(2),
		playerLimit: sometimes(4, 8), globalLimit: sometimes(10, 15),
		globalPlayerLimit: sometimes(8, 10), globalBuyLimit: sometimes(20, 20), globalSellLimit: sometimes(5, 15),
		perPlayer: random.IntN(3) == 0, reordered: random.IntN(2) == 0,
	}
}

func (r terms) content() string {
	var items []string
	for _, key := range referenceItems {
		items = append(items, fmt.Sprintf(`{"item": %q, "playerLimit": %d, "globalLimit": %d, "dynamicPricing":
			{"stockMax": %d, "price": %d, "max": %d, "sellPrice": %d, "sellPriceMax": %[5]d}}`, key, r.playerLimit, r.globalLimit, r.stockMax,
			r.base, 2*r.base, r.base/2))
	}
	if r.reordered {
		items[0], items[1] = items[1], items[0]
	}
	return store(fmt.Sprintf(`"taxRate": %d, "perPlayer": %t, "globalPlayerLimit": %d, "globalBuyLimit": %d, "globalSellLimit": %d, %s`,
		r.tax, r.perPlayer, r.globalPlayerLimit, r.globalBuyLimit, r.globalSellLimit, hourly),
		fmt.Sprintf(`"shop-promotions": {"p": {"targetShop": "store", "discountPercent": %d}}, %s`, r.discount, scrap), append(items, kit)...)
}

// reference is the economy at its plainest: integers, maps, and a loop over the units.
type reference struct {
	terms
	cents map[string]int
	// held is by "player item". So is gone, whose player is "" for a shared stock.
	held, gone map[string]int
	// bought is by "player item", either of which is "" for all.
	bought map[string]int
	sold   int
	// kits is by player, and outlives resets.
	kits map[string]int
}

func (r *reference) reset() { r.gone, r.bought, r.sold = map[string]int{}, map[string]int{}, 0 }

func (r *reference) shelf(player, item string) string {
	if !r.perPlayer {
		player = ""
	}
	return player + " " + item
}

func (r *reference) stock(player, item string) int {
	return max(r.stockMax-r.gone[r.shelf(player, item)], 0)
}

// unitCents is the price of a curve from base to twice that, at a stock.
func (r *reference) unitCents(base, stock int) int {
	return base * 10 * (10 + (r.stockMax-min(stock, r.stockMax))*10/r.stockMax)
}

func (r *reference) buy(player, item string, n int) string {
	stock, list := r.stock(player, item), 0
	if n > stock {
		return "OUT_OF_STOCK"
	}
	limits := map[string]int{player + " " + item: r.playerLimit, " " + item: r.globalLimit, player + " ": r.globalPlayerLimit,
		" ": r.globalBuyLimit}
	for counter, limit := range limits {
		if limit > 0 && r.bought[counter]+n > limit {
			return "LIMIT_REACHED"
		}
	}
	for i := range n {
		list += r.unitCents(r.base, stock-i)
	}
	total := (list*(100-r.discount)*(100+r.tax) + 9999) / 10000
	if total > r.cents[player] {
		return "INSUFFICIENT_FUNDS"
	}
	for counter := range limits {
		r.bought[counter] += n
	}
	r.gone[r.shelf(player, item)] += n
	r.held[player+" "+item] += n
	r.cents[player] -= total
	return model.Money(total).String()
}

func (r *reference) buyKits(player string, n int) string {
	limits := map[string]int{player + " ": r.globalPlayerLimit, " ": r.globalBuyLimit}
	for counter, limit := range limits {
		if limit > 0 && r.bought[counter]+n > limit {
			return "LIMIT_REACHED"
		}
	}
	total := (n*300*(100-r.discount)*(100+r.tax) + 9999) / 10000
	switch {
	case r.kits[player]+n > kitsPerLife:
		return "LIMIT_REACHED"
	case total > r.cents[player]:
		return "INSUFFICIENT_FUNDS"
	case n > r.held[player+" kelp"]:
		return "MISSING_ITEMS"
	}
	for counter := range limits {
		r.bought[counter] += n
	}
	r.kits[player] += n
	r.held[player+" kelp"] -= n
	r.held[player+" rope"] += 2 * n
	r.cents[player] -= total
	return model.Money(total).String()
}

func (r *reference) sell(player, item string, n int) string {
	if n > r.held[player+" "+item] {
		return "NOT_ENOUGH_ITEMS"
	}
	if r.globalSellLimit > 0 && r.sold+n > r.globalSellLimit {
		return "LIMIT_REACHED"
	}
	stock, list := r.stock(player, item), 0
	for i := range n {
		list += r.unitCents(r.base/2, stock+1+i)
	}
	total := list * (100 - r.discount) * (100 - r.tax) / 10000
	r.gone[r.shelf(player, item)] = max(r.stockMax-stock-n, 0)
	r.held[player+" "+item] -= n
	r.cents[player] += total
	r.sold += n
	return model.Money(total).String()
}

// game plays the same moves on a server and on the reference.
type game struct {
	*reference
	t        *testing.T
	s        *testkit.Server
	random   *rand.Rand
	outcomes map[string]int
}

func (g *game) agree(want, got string) (refused bool) {
	require.Equal(g.t, want, got)
	_, err := model.ParseMoney(got)
	if err != nil {
		g.outcomes[got]++
	}
	return err != nil
}

func (g *game) move(player, item string, n int) {
	switch roll := g.random.IntN(100); {
	case roll < 10:
		g.gift(player, playerKey(g.random.IntN(3)), item, n)
	case roll < 45:
		g.agree(g.buy(player, item, n), buy(g.s, player, item, n))
	case roll < 65:
		g.agree(g.sell(player, item, n), sell(g.s, player, item, n))
	case roll < 69:
		g.buyKitsAndCountCopper(player, (n+1)/2)
	case roll < 75:
		g.buyAndSellBack(player, item, n)
	case roll < 85:
		g.cents[player] += n * 25_01
		fund(g.s, player, model.Money(n*25_01).String())
	case roll < 89:
		g.held[player+" "+item] += n
		give(g.s, player, item, n)
	case roll < 92:
		g.gone[g.shelf(player, item)] = g.stockMax - n
		change := vars{"item": item, "stock": n}
		if g.perPlayer {
			change["player"] = player
		}
		must(g.s, "shopStockSet", change)
	case roll < 94:
		g.reset()
		must(g.s, "shopReset", nil)
	case roll < 96:
		g.reset()
		g.s.Clock.Advance(time.Duration(n) * time.Hour)
	default:
		g.terms = randomTerms(g.random)
		g.s.Publish(g.content())
	}
}

func (g *game) buyKitsAndCountCopper(player string, n int) {
	payload := buyBundle(g.s, player, "kit", n, fmt.Sprint(g.random.Uint64()))
	if g.agree(g.buyKits(player, n), outcome(payload)) {
		return
	}
	g.outcomes["kit"]++
	require.Len(g.t, payload.List("/trade/picks"), n)
	for _, pick := range payload.List("/trade/picks") {
		copper, err := strconv.Atoi(pick.Text("/amount"))
		require.NoError(g.t, err)
		g.held[player+" copper"] += copper
	}
	require.Equal(g.t, g.held[player+" copper"], g.s.Scalar(`SELECT amount FROM holdings WHERE asset = 'copper' AND player = '`+player+`'`))
}

func (g *game) buyAndSellBack(player, item string, n int) {
	before := g.cents[player]
	if g.agree(g.buy(player, item, n), buy(g.s, player, item, n)) || g.agree(g.sell(player, item, n), sell(g.s, player, item, n)) {
		return
	}
	if g.discount == 0 {
		require.LessOrEqual(g.t, g.cents[player], before)
		g.outcomes["round trip"]++
	}
}

// gift moves items and money in one transaction, and sometimes has it reversed.
func (g *game) gift(from, to, item string, n int) {
	want := ""
	switch {
	case g.held[from+" "+item] < n:
		want = "NOT_ENOUGH_ITEMS"
	case g.cents[from] < n*100:
		want = "INSUFFICIENT_FUNDS"
	}
	payload := apply(g.s, itemStep(from, item, -n), moneyStep(from, fmt.Sprint(-n)), itemStep(to, item, n), moneyStep(to, fmt.Sprint(n)))
	require.Equal(g.t, want, payload.Refusal())
	switch {
	case want != "":
	case g.random.IntN(3) == 0:
		require.Empty(g.t, undo(g.s, payload).Refusal())
	default:
		g.held[from+" "+item] -= n
		g.held[to+" "+item] += n
		g.cents[from] -= n * 100
		g.cents[to] += n * 100
		g.outcomes["gift"]++
	}
	g.compare(to, item)
}

func (g *game) compare(player, item string) {
	seen := look(g.s, player, `wallet { balance } item(key: "`+item+`") { held state { stock } }`)
	require.Equal(g.t, []int{g.stock(player, item), g.held[player+" "+item]}, []int{seen.Int("/item/state/stock"), seen.Int("/item/held")})
	require.Equal(g.t, model.Money(g.cents[player]).String(), seen.Text("/wallet/balance"))
}

// The reference refuses whatever would leave a stock, a balance or a limit out
// of range, so a server that agrees with it at every step does too.
func TestRandomPlayAgreesWithTheReference(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			testkit.Each(t, func(t *testing.T, s *testkit.Server) {
				random := rand.New(rand.NewPCG(seed, 5))
				g := &game{&reference{terms: randomTerms(random), cents: map[string]int{}, held: map[string]int{}}, t, s, random, map[string]int{}}
				g.kits = map[string]int{}
				g.reset()
				s.Publish(g.content())
				for range 240 {
					player, item := playerKey(random.IntN(3)), referenceItems[random.IntN(2)]
					g.move(player, item, 1+random.IntN(5))
					g.compare(player, item)
				}
				for _, met := range []string{"OUT_OF_STOCK", "LIMIT_REACHED", "INSUFFICIENT_FUNDS", "NOT_ENOUGH_ITEMS", "round trip", "gift"} {
					require.Positive(t, g.outcomes[met], "the play never met %s", met)
				}
				require.Positive(t, g.outcomes["kit"], "no kit was ever bought")
				requireBalancedBooks(t, s)
			})
		})
	}
}
