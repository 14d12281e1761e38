package markets

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

// Coins is a number of coins of one kind, as a reader sees it. Unit is nil if the ruleset no longer defines the coin.
type Coins struct {
	Key, Label string
	Quantity   int64
	Unit       *rulesetview.Coin
}

// Items is a number of items of one kind, as a reader sees it. Entry is nil if the ruleset no longer defines the item.
type Items struct {
	Reference, Label string
	Quantity         int64
	Entry            *rulesetview.Entry
}

// ShownChange is a Change as a reader sees it. It has either Coin or Item.
type ShownChange struct {
	Coin, Item *string
	Label      string
	Quantity   int64
}

// Total is Money as a reader sees it.
type Total struct {
	Text  string
	Worth int64
	Coins []Coins
}

// Quote is a Decision as a reader sees it.
type Quote struct {
	Total   *Total
	Changes []*ShownChange
	Refusal model.UserError
}

// label names the coin or the item of a change. It is the key itself if the ruleset no longer defines that.
func (r *Rules) label(change Change) string {
	if entry := r.view.Entry(change.Key); entry != nil {
		return entry.Label()
	}
	switch coin := r.view.Unit(change.Key); {
	case coin == nil:
		return change.Key
	case coin.One() != nil && (change.Quantity == 1 || change.Quantity == -1):
		return *coin.One()
	default:
		return coin.Label()
	}
}

// coinsText reads as "1 crown, 2 shillings".
func (r *Rules) coinsText(coins ...Change) string {
	parts := make([]string, len(coins))
	for i, some := range coins {
		parts[i] = strconv.FormatInt(some.Quantity, 10) + " " + r.label(some)
	}
	return strings.Join(parts, ", ")
}

func (r *Rules) showCoins(coins Change) Coins {
	return Coins{coins.Key, r.label(coins), coins.Quantity, r.view.Unit(coins.Key)}
}

// CoinsIn lists a bag's coins by family and then the largest first. Those that the ruleset no longer defines come last.
func (r *Rules) CoinsIn(bag model.BagContents) []Coins {
	var keys []string
	for _, family := range r.items.Currencies {
		for _, coin := range largestFirst(family) {
			keys = append(keys, coin.Key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(bag)) {
		if !isItem(key) && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	var coins []Coins
	for _, key := range keys {
		if bag[key] > 0 {
			coins = append(coins, r.showCoins(Change{key, bag[key]}))
		}
	}
	return coins
}

// ItemsIn lists the references of a bag's items, sorted.
func ItemsIn(bag model.BagContents) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(bag)), func(key string) bool { return !isItem(key) })
}

// ShowItems shows some units of an item.
func (r *Rules) ShowItems(reference string, quantity int64) *Items {
	return &Items{reference, r.label(Change{reference, quantity}), quantity, r.view.Entry(reference)}
}

// ShowChanges shows what a bag gained and lost.
func (r *Rules) ShowChanges(changes []Change) []*ShownChange {
	shown := make([]*ShownChange, len(changes))
	for i, change := range changes {
		shown[i] = &ShownChange{Coin: &change.Key, Label: r.label(change), Quantity: change.Quantity}
		if isItem(change.Key) {
			shown[i].Coin, shown[i].Item = nil, &change.Key
		}
	}
	return shown
}

// ShowTotal shows an amount of money, or returns nil for nil.
func (r *Rules) ShowTotal(money *Money) *Total {
	if money == nil {
		return nil
	}
	total := &Total{Text: r.coinsText(money.Coins...), Worth: money.Worth}
	for _, coins := range money.Coins {
		total.Coins = append(total.Coins, r.showCoins(coins))
	}
	return total
}

// Quote shows what an order would come to.
func (d Day) Quote(order Order, customer Customer) *Quote {
	decision := d.Decide(order, customer)
	quote := &Quote{Total: d.rules.ShowTotal(decision.Total), Changes: d.rules.ShowChanges(decision.Changes)}
	if decision.Refusal != nil {
		quote.Refusal = decision.Refusal
	}
	return quote
}

// Place shows the day's place, or returns nil if the ruleset no longer has it.
func (d Day) Place() *rulesetview.Place { return d.rules.view.ShowPlace(d.place) }

// Purse shows what the sellers can still pay out, or returns nil if the place has no purse in a family that is in use.
func (d Day) Purse() *Total {
	if d.place == nil || d.rules.layered.Price(d.place.Purse).Coin == nil {
		return nil
	}
	family := d.place.Purse.Coin.Currency
	left, _ := d.purseLeft(family)
	return d.rules.ShowTotal(new(d.rules.inLargestCoins(family, left)))
}

// Seller is a seller on one day, as a reader sees them. The unnamed seller has no Key and no Label.
type Seller struct {
	Key, Label, Requirement *string

	day    Day
	seller *ruleset.Seller
}

// Sellers lists the sellers who are here.
func (d Day) Sellers() []*Seller {
	if d.place == nil {
		return nil
	}
	var sellers []*Seller
	for _, seller := range d.rules.sellersIn(d.place) {
		shown := &Seller{day: d, seller: seller}
		if seller != unnamedSeller {
			shown.Key, shown.Label = &seller.Key, new(d.rules.view.Text(seller.Label))
		}
		if seller.Only != nil && seller.Only.Label.Source != "" {
			shown.Requirement = new(d.rules.view.Text(seller.Only.Label))
		}
		sellers = append(sellers, shown)
	}
	return sellers
}

// Ware is an item that a seller offers. Price is nil if it is above MaxAmount, and Stock is nil if there is no limit.
type Ware struct {
	Entry *rulesetview.Entry
	Price *rulesetview.Price
	Stock *int64
}

// Wares is the answer to a query on a seller's wares. They are priced only when they are shown.
type Wares struct {
	rulesetview.Matches
	seller *Seller
	level  *ruleset.PriceLevel
}

// Wares answers a query on what the seller offers, at a price level or else at the default one.
func (s *Seller) Wares(query rulesetview.Query, priceLevel *string) (Wares, error) {
	r := s.day.rules
	level := r.findLevel(priceLevel)
	if level == nil {
		return Wares{}, model.Errorf(model.BadUserInput, "%s", r.unknownLevel(*priceLevel).Message)
	}
	matches, err := r.view.ItemsThat(func(entry *ruleset.Entry) bool { return s.day.lists(s.seller, entry) }, query)
	return Wares{matches, s, level}, err
}

// Show returns one of the entries with its price and its stock.
func (w Wares) Show(entry *ruleset.Entry) *Ware {
	day, ware := w.seller.day, &Ware{Entry: w.Matches.Show(entry)}
	if price, fits := day.rules.unitPrice(entry.Item, w.level); fits {
		ware.Price = day.rules.view.ShowPrice(price, entry.Item.Cost)
	}
	if stock := day.offerOf(w.seller.seller, entry).available(); stock != unlimited {
		ware.Stock = &stock
	}
	return ware
}
