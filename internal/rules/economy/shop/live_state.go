package shop

import (
	"cmp"
	"math/big"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// LiveState is one shop at one instant: its definition and all the state that
// decides a trade. State must have been advanced to Now.
type LiveState struct {
	Shop  *Shop
	State *State
	// Counters holds at least those of the products and players that are asked about.
	Counters map[CounterKey]Counter
	Now      time.Time
	// MaxUnits bounds one trade.
	MaxUnits int
	// HidesUpcoming makes Promotions leave out those that have not started. It changes no price.
	HidesUpcoming bool
}

// Customer is the player who looks at a shop or trades there. Nil means that there is no player: funds, room and personal
// limits are not checked, and every fact reads 0.
type Customer struct {
	Key      string
	Holdings model.Holdings
	// ExternalBalance is what the game holds in a PLACEHOLDER currency, if known.
	ExternalBalance *model.Money
	// Incoming is what a pending trade has reserved room for.
	Incoming model.Holdings
}

func (c *Customer) key() string {
	if c == nil {
		return ""
	}
	return c.Key
}

// Meets reports whether the customer's facts pass the criteria.
func (c *Customer) Meets(criteria Criteria) bool {
	if c == nil {
		return criteria.Pass(nil)
	}
	return criteria.Pass(c.Holdings)
}

// Products returns what is on display: the shop's own products, then those drawn from its pools. A product's index is its
// index in this list.
func (l *LiveState) Products() []*Product {
	products := slices.Clip(l.Shop.Products)
	for _, pool := range l.Shop.Pools {
		products = append(products, l.State.drawn(l.Shop, pool)...)
	}
	return products
}

// Product returns the product with a key if it is on display, or nil.
func (l *LiveState) Product(key string) *Product {
	product := l.Shop.Product(key)
	if product != nil && product.Pool != nil && !slices.Contains(l.State.drawn(l.Shop, product.Pool), product) {
		return nil
	}
	return product
}

// Counter returns a counter as it stands in the current cycle.
func (l *LiveState) Counter(key CounterKey) Counter {
	counter := l.Counters[key]
	if counter.Cycle != l.State.Cycle {
		return Counter{Cycle: l.State.Cycle, LastPrice: counter.LastPrice, Trades: counter.Trades, Lifetime: counter.Lifetime}
	}
	return counter
}

// StockKey names the counter that holds a product's stock as one player sees it.
func (s *Shop) StockKey(item, player string) CounterKey {
	if !s.PerPlayer {
		player = ""
	}
	return CounterKey{item, player}
}

// stockCounter returns the counter of a product's stock. Where stock is private and there is no player, it returns the
// counter of a player who has not traded yet.
func (l *LiveState) stockCounter(product *Product, player string) Counter {
	if l.Shop.PerPlayer && player == "" {
		return Counter{}
	}
	return l.Counter(l.Shop.StockKey(product.Key, player))
}

// depletion returns how many units the stock lacks. It is capped because a release may have lowered
// StockMax.
func (p *Product) depletion(counter Counter) int {
	return int(min(counter.Depleted, int64(p.StockMax)))
}

// depletionFor returns the depletion that sets one side's price. A buyer is priced as if every pending purchase had settled
// and no pending sale had, and a seller the other way round. So trades that are pending together cannot gain by it.
func (p *Product) depletionFor(side model.Side, counter Counter) int {
	if side == model.Buy {
		return min(p.depletion(counter)+int(counter.Reserved), p.StockMax)
	}
	return max(p.depletion(counter)-int(counter.PendingSales), 0)
}

func (p *Product) stock(counter Counter) int {
	return max(p.StockMax-p.depletion(counter)-int(counter.Reserved), 0)
}

// Trend says how a list buy price has moved since just before the latest trade.
type Trend string

// The trends.
const (
	TrendUp      Trend = "UP"
	TrendDown    Trend = "DOWN"
	TrendStable  Trend = "STABLE"
	TrendUnknown Trend = "UNKNOWN"
)

var trendOfSign = map[int]Trend{1: TrendUp, -1: TrendDown, 0: TrendStable}

// Listing is the live state of a product.
type Listing struct {
	// Stock and StockMax are nil where stock is not tracked.
	Stock, StockMax *int
	// The list prices are for the next unit, before promotions and tax. They
	// are nil where that side is not offered for money.
	ListBuyPrice, ListSellPrice *model.Money
	Trend                       Trend
	PriceDelta                  model.Money
	// Paused is true if the product or its shop is.
	Paused   bool
	Override *Override
}

// Listing returns a product's live state as one player sees it. The player may be "".
func (l *LiveState) Listing(product *Product, player string) Listing {
	counter, override := l.stockCounter(product, player), l.override(product)
	listing := Listing{
		ListBuyPrice:  product.listPrice(override.curve(product, model.Buy), model.Buy, product.depletionFor(model.Buy, counter)),
		ListSellPrice: product.listPrice(override.curve(product, model.Sell), model.Sell, product.depletionFor(model.Sell, counter)),
		Trend:         TrendUnknown, Paused: l.paused(product), Override: override,
	}
	if product.StockMax > 0 {
		listing.Stock, listing.StockMax = new(product.stock(counter)), new(product.StockMax)
	}
	if counter.LastPrice != nil && listing.ListBuyPrice != nil {
		listing.PriceDelta = *listing.ListBuyPrice - *counter.LastPrice
		listing.Trend = trendOfSign[cmp.Compare(listing.PriceDelta, 0)]
	}
	return listing
}

func (l *LiveState) paused(product *Product) bool {
	return l.State.Paused || l.State.PausedItems[product.Key]
}

// Promotions returns the content's promotions and then the operators', with
// their starts fixed, leaving out those that are over.
func (l *LiveState) Promotions() []*Promotion {
	var promotions []*Promotion
	for _, promotion := range l.Shop.Promotions {
		if promotion.StartsAt.IsZero() {
			started := *promotion
			started.StartsAt, promotion = l.State.FirstReleased[promotion.Key], &started
		}
		if !promotion.Over(l.Now) && !l.State.Ended[promotion.Key] {
			promotions = append(promotions, promotion)
		}
	}
	promotions = append(promotions, l.State.Promotions...)
	if l.HidesUpcoming {
		return slices.DeleteFunc(promotions, func(p *Promotion) bool { return !p.Active(l.Now) })
	}
	return promotions
}

// PromotionsOn returns the promotions that a customer gets now on one side of a product.
func (l *LiveState) PromotionsOn(product *Product, side model.Side, customer *Customer) []*Promotion {
	return slices.DeleteFunc(l.Promotions(), func(p *Promotion) bool {
		return !p.Active(l.Now) || !p.Covers(product, side) || !customer.Meets(p.Criteria)
	})
}

// PromotionFactor returns the share of a price that overlapping promotions leave.
func PromotionFactor(promotions []*Promotion) *big.Rat {
	switch middle := len(promotions) / 2; len(promotions) {
	case 0:
		return one
	case 1:
		return promotions[0].Factor()
	default:
		// Multiplying halves keeps most of the fractions short.
		return mul(PromotionFactor(promotions[:middle]), PromotionFactor(promotions[middle:]))
	}
}

// BonusFactor returns what the bonuses of overlapping promotions multiply a reward by.
func BonusFactor(promotions []*Promotion) *big.Rat {
	factor := one
	for _, promotion := range promotions {
		if promotion.HasBonus() {
			factor = mul(factor, add(one, quo(promotion.Bonus, hundred)))
		}
	}
	return factor
}

// Remaining returns how many more units the limits let a customer trade in
// this cycle, and false if no limit applies.
func (l *LiveState) Remaining(product *Product, side model.Side, customer *Customer) (units int, limited bool) {
	bound := func(limit int, key CounterKey, used func(Counter) int64) {
		if limit <= 0 {
			return
		}
		if left := int(max(int64(limit)-used(l.Counter(key)), 0)); !limited || left < units {
			units, limited = left, true
		}
	}
	bought := func(c Counter) int64 { return c.Bought }
	if side == model.Sell {
		bound(l.Shop.GlobalSellLimit, CounterKey{}, func(c Counter) int64 { return c.Sold })
		return units, limited
	}
	bound(l.Shop.GlobalBuyLimit, CounterKey{}, bought)
	bound(product.GlobalLimit, CounterKey{Item: product.Key}, bought)
	if customer != nil {
		bound(l.Shop.GlobalPlayerLimit, CounterKey{Player: customer.Key}, bought)
		own := CounterKey{product.Key, customer.Key}
		bound(product.PlayerLimit, own, bought)
		bound(product.LifetimeLimit, own, func(c Counter) int64 { return c.Lifetime })
	}
	return units, limited
}

// Room returns how many more units of an item fit in a customer's inventory:
// the free space in their stacks, and a stack for each empty slot.
func (s *Shop) Room(item *Item, customer *Customer) int {
	held, stack := customer.withIncoming(model.ItemAsset(item.Key)), int64(item.StackSize)
	if s.InventorySlots == nil {
		return int(MaxCount - held)
	}
	inOpenStack := (stack - held%stack) % stack
	return int(min(MaxCount-held, inOpenStack+s.freeSlots(customer)*stack))
}

// freeSlots counts the empty slots of a customer's inventory. InventorySlots must be set.
func (s *Shop) freeSlots(customer *Customer) int64 {
	free := int64(*s.InventorySlots)
	occupy := func(asset model.Asset) {
		if asset.Kind == model.AssetItem {
			free -= s.items.Get(asset.Key).slotsFor(customer.withIncoming(asset))
		}
	}
	for asset := range customer.Holdings {
		occupy(asset)
	}
	for asset := range customer.Incoming {
		if _, counted := customer.Holdings[asset]; !counted {
			occupy(asset)
		}
	}
	return max(free, 0)
}
