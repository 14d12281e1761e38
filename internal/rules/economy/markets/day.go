package markets

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// unlimited is the stock of an item that has no limit.
const unlimited = math.MaxInt64

// unnamedSeller is the one seller of a market that declares none. Its empty filter matches every item.
var unnamedSeller = &ruleset.Seller{Sells: []ruleset.ItemFilter{{}}}

// Visit makes the rolls of a new day in the place with that key.
func (r *Rules) Visit(placeKey string, random *rand.Rand) (model.MarketState, error) {
	place := r.findPlace(placeKey)
	switch {
	case r.items.Market == nil:
		return model.MarketState{}, r.refuse(CodeNoMarket, "none")
	case place == nil:
		return model.MarketState{}, r.refuse(model.CodeNotFound, "unknown_place", "place", placeKey).At("place")
	}
	state := model.MarketState{
		Seed: random.Uint64(), Stock: map[string]map[string]int64{}, Bought: map[string]int64{}, PaidOut: map[string]int64{},
	}
	for _, seller := range r.sellersIn(place) {
		if seller.Stock == nil {
			continue
		}
		state.Stock[seller.Key] = map[string]int64{}
		for _, rolled := range r.roll(seller.Stock, func(item *ruleset.Item) bool { return !item.CursedOrFake }, random) {
			if entry := r.findItem(rolled.Key); entry != nil && r.layered.MayStock(entry) {
				state.Stock[seller.Key][rolled.Key] = rolled.Quantity
			}
		}
	}
	return state, nil
}

// findPlace returns the place with that key, or nil.
func (r *Rules) findPlace(key string) *ruleset.Place {
	if market := r.items.Market; market != nil {
		if i := slices.IndexFunc(market.Places, func(place *ruleset.Place) bool { return place.Key == key }); i >= 0 {
			return market.Places[i]
		}
	}
	return nil
}

// sellersIn lists the sellers whom a place has, and whom no layer removes.
func (r *Rules) sellersIn(place *ruleset.Place) []*ruleset.Seller {
	if len(r.items.Market.Sellers) == 0 {
		return []*ruleset.Seller{unnamedSeller}
	}
	return slices.DeleteFunc(slices.Clone(r.items.Market.Sellers), func(seller *ruleset.Seller) bool {
		return !place.Has(seller.Place) || r.layered.SellerRemovedBy(seller) != 0
	})
}

// findLevel returns the price level with that key, or nil. Without a key it returns the default level.
func (r *Rules) findLevel(key *string) *ruleset.PriceLevel {
	for _, level := range r.items.Market.Prices {
		if key == nil && level.Default || key != nil && *key == level.Key {
			return level
		}
	}
	return nil
}

// IsOtherLevel reports whether a key names one of the market's price levels other than the default.
func (r *Rules) IsOtherLevel(key *string) bool {
	if r.items.Market == nil {
		return false
	}
	level := r.findLevel(key)
	return level != nil && !level.Default
}

// Day is a market day under the rules.
type Day struct {
	rules *Rules
	state *model.MarketDay
	// place is nil if the run has no day, or has adopted a revision that lacks the day's place.
	place *ruleset.Place
}

// Day returns the rules of a run's market day, which is nil before its first visit.
func (r *Rules) Day(state *model.MarketDay) Day {
	if state == nil {
		return Day{rules: r}
	}
	return Day{r, state, r.findPlace(state.Place)}
}

// offer is what one seller has of an item today.
type offer struct {
	seller *ruleset.Seller
	// rolled is what is left of the seller's own stock, and usual is what is left of the place's limit.
	rolled, usual int64
}

func (o offer) available() int64 {
	if o.usual == unlimited {
		return unlimited
	}
	return o.rolled + o.usual
}

// lists reports whether an entry is among a seller's wares today, even if it is sold out.
func (d Day) lists(seller *ruleset.Seller, entry *ruleset.Entry) bool {
	if d.rules.layered.Sells(seller, entry, d.place) {
		return true
	}
	stock := d.state.Stock[seller.Key]
	if len(stock) == 0 {
		return false
	}
	_, rolled := stock[entry.Reference()]
	return rolled && d.rules.layered.MayStock(entry)
}

// offerOf returns what a seller has of an item that they list.
func (d Day) offerOf(seller *ruleset.Seller, entry *ruleset.Entry) offer {
	has := offer{seller: seller, rolled: d.state.Stock[seller.Key][entry.Reference()]}
	switch {
	case !d.rules.layered.Sells(seller, entry, d.place):
	case entry.Item.Limit == nil:
		has.usual = unlimited
	default:
		has.usual = max(d.limitOf(entry)-d.state.Bought[entry.Reference()], 0)
	}
	return has
}

// limitOf returns the day's roll of an item's limit, which is the same each time that it is asked for.
func (d Day) limitOf(entry *ruleset.Entry) int64 {
	hash := fnv.New64a()
	hash.Write([]byte(entry.Reference()))
	return int64(entry.Item.Limit.Roll(rand.New(rand.NewPCG(d.state.Seed, hash.Sum64()))))
}

// purseLeft returns what the sellers can still pay out in a family, and false if the place sets no bound on it.
func (d Day) purseLeft(family *ruleset.Currency) (int64, bool) {
	purse := d.place.Purse
	if purse.Coin == nil || purse.Coin.Currency != family {
		return 0, false
	}
	return max(purse.Worth()-d.state.PaidOut[family.Key], 0), true
}
