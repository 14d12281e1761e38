package shop

import (
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/model"
)

// State is what a world stores about one shop, apart from its counters.
type State struct {
	// Cycle rises with each reset and never goes back.
	Cycle int64 `json:"-"`
	// NextResetAt is zero for a shop that never resets by itself.
	NextResetAt time.Time `json:"-"`
	// Schedule describes the policy that NextResetAt came from.
	Schedule string `json:"schedule"`
	// Seed keeps players from foreseeing the draws.
	Seed uint64 `json:"seed"`
	// Draws holds, by pool, the keys of the products drawn in this cycle.
	Draws map[string][]string `json:"draws,omitempty"`
	// FirstReleased holds, by promotion, when it first reached this world.
	FirstReleased map[string]time.Time `json:"firstReleased,omitempty"`

	// The rest is what operators did without a publish.
	Paused      bool                `json:"paused,omitempty"`
	PausedItems map[string]bool     `json:"pausedItems,omitempty"`
	Overrides   map[string]Override `json:"overrides,omitempty"`
	Promotions  []*Promotion        `json:"promotions,omitempty"`
	// Ended holds the keys of the content's promotions that were ended early.
	Ended map[string]bool `json:"ended,omitempty"`
}

// Override replaces a product's list prices for a time. A nil price is left alone.
type Override struct {
	BuyPrice  *model.Money `json:"buyPrice,omitempty"`
	SellPrice *model.Money `json:"sellPrice,omitempty"`
	Until     time.Time    `json:"until"`
}

// CounterKey names a counter within a shop. Item is a product's key, or empty for all products. An empty Player stands for
// all players.
type CounterKey struct {
	Item, Player string
}

// Counter counts units within one reset cycle. One of an older cycle reads as fresh.
type Counter struct {
	Cycle int64
	// Bought and Sold are what players bought and sold, which the limits bound.
	Bought, Sold int64
	// Depleted is how many units the stock lacks. It sets the price.
	Depleted int64
	// Reserved is stock held for pending purchases, which raises what buyers pay.
	Reserved int64
	// PendingSales is the units of pending sales, which lower what sellers are paid.
	PendingSales int64
	// Lifetime is the units that one player has ever bought of one product. It outlives resets.
	Lifetime int64
	// LastPrice is the list buy price just before the latest trade. It outlives resets.
	LastPrice *model.Money
	// Trades is the number of the shop's latest trade, and is kept in the counter with the empty key. It outlives resets.
	Trades int64
}

// Since returns what has been added to a counter since it stood at before. Counts of an earlier cycle are taken as 0.
// The cycle and the last price are not differences, and stay as they are.
func (c Counter) Since(before Counter) Counter {
	c.Trades, c.Lifetime = c.Trades-before.Trades, c.Lifetime-before.Lifetime
	if before.Cycle == c.Cycle {
		c.Bought, c.Sold, c.Depleted = c.Bought-before.Bought, c.Sold-before.Sold, c.Depleted-before.Depleted
		c.Reserved, c.PendingSales = c.Reserved-before.Reserved, c.PendingSales-before.PendingSales
	}
	return c
}

// Advance brings the state up to a definition and an instant: it applies a due
// reset, follows a changed schedule, draws the pools and starts new promotions.
// It also corrects the times that a clock stored while it was wrongly ahead.
// The same arguments give the same result, so a reader that advances a copy sees
// what the next writer will store. It reports whether anything changed.
func (s *State) Advance(shop *Shop, now time.Time, serverZone *time.Location) bool {
	zone, changed := shop.Zone(serverZone), false
	if !s.NextResetAt.IsZero() && !now.Before(s.NextResetAt) {
		s.Cycle, s.Draws, changed = s.Cycle+1, nil, true
		s.NextResetAt = shop.Reset.CatchUp(s.NextResetAt, now, zone)
	}
	if schedule := shop.Reset.Describe(zone); schedule != s.Schedule {
		s.Schedule, s.NextResetAt, changed = schedule, shop.Reset.Next(now, zone), true
	}
	if shop.Reset.TooFar(s.NextResetAt, now, zone) {
		// The cycle began in the future, so it ends now. Only moving its end would never refill
		// a shop that is sold out: that shop makes no trade, and so stores no new state.
		s.Cycle, s.Draws, changed = s.Cycle+1, nil, true
		s.NextResetAt = shop.Reset.Rewind(s.NextResetAt, now, zone)
	}
	for _, promotion := range shop.Promotions {
		if released := s.FirstReleased[promotion.Key]; released.IsZero() || released.After(now) {
			s.FirstReleased, changed = with(s.FirstReleased, promotion.Key, now), true
		}
	}
	expired := s.dropExpired(now)
	return s.draw(shop) || changed || expired
}

// Reset starts a new cycle at once, and schedules the next from now.
func (s *State) Reset(shop *Shop, now time.Time, serverZone *time.Location) {
	s.Cycle, s.Draws = s.Cycle+1, nil
	s.NextResetAt = shop.Reset.Next(now, shop.Zone(serverZone))
	s.draw(shop)
}

// CheckAt returns when time alone will next change a stock or a list price, or the zero time.
func (s *State) CheckAt() time.Time {
	at := s.NextResetAt
	for _, override := range s.Overrides {
		if at.IsZero() || override.Until.Before(at) {
			at = override.Until
		}
	}
	return at
}

func with[V any](entries map[string]V, key string, value V) map[string]V {
	if entries == nil {
		entries = map[string]V{}
	}
	entries[key] = value
	return entries
}

func (s *State) dropExpired(now time.Time) bool {
	before := len(s.Overrides) + len(s.Promotions)
	maps.DeleteFunc(s.Overrides, func(_ string, o Override) bool { return !now.Before(o.Until) })
	s.Promotions = slices.DeleteFunc(s.Promotions, func(p *Promotion) bool { return p.Over(now) })
	return len(s.Overrides)+len(s.Promotions) != before
}

// draw picks products until each pool has DisplayCount of them. What was drawn in this cycle stays, so a release causes a
// new draw only to replace a product that it removed.
func (s *State) draw(shop *Shop) (changed bool) {
	for _, pool := range shop.Pools {
		if pool.showsAll() {
			continue
		}
		for len(s.drawn(shop, pool)) < pool.DisplayCount {
			salt := fnv.New64a()
			salt.Write([]byte(pool.Key))
			kept := s.Draws[pool.Key]
			random := rand.New(rand.NewPCG(s.Seed+uint64(s.Cycle), salt.Sum64()+uint64(len(kept))))
			s.Draws, changed = with(s.Draws, pool.Key, append(kept, pool.pick(kept, random).Key)), true
		}
	}
	return changed
}

func (p *Pool) showsAll() bool { return p.DisplayCount == 0 || p.DisplayCount >= len(p.Products) }

// drawn returns the products that a pool shows in this cycle, in the order drawn.
func (s *State) drawn(shop *Shop, pool *Pool) []*Product {
	if pool.showsAll() {
		return pool.Products
	}
	var products []*Product
	for _, key := range s.Draws[pool.Key] {
		if product := shop.Product(key); product != nil && product.Pool == pool && len(products) < pool.DisplayCount {
			products = append(products, product)
		}
	}
	return products
}

// pick draws by weight among the products not yet taken. Without weights it takes the first.
func (p *Pool) pick(taken []string, random *rand.Rand) *Product {
	isTaken := make(map[string]bool, len(taken))
	for _, key := range taken {
		isTaken[key] = true
	}
	var chosen *Product
	total := 0.0
	for _, product := range p.Products {
		if isTaken[product.Key] {
			continue
		}
		// Each product replaces the choice with a probability of its weight over the total so far.
		total += product.weight
		if chosen == nil || random.Float64()*total < product.weight {
			chosen = product
		}
	}
	return chosen
}
