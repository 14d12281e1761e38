package game

import "fmt"

// The shops and their customers.
const (
	// FrontShop has the 50 items of the storefront.
	FrontShop = "front"
	// HotShop has one item, whose price moves with every unit.
	HotShop = "hot"
	// SpreadShops is the number of further shops.
	SpreadShops = 50
	// SpreadItems is the number of items in each of them.
	SpreadItems = 20
	// Currency is the wallet that all shops take.
	Currency = "vault"
	// Players is the number of customers.
	Players = 256
	// Funds is what each customer starts with.
	Funds Cents = 1_000_000_000_00

	taxPercent = 5
)

// Cents is an amount of money.
type Cents int64

func (c Cents) String() string { return fmt.Sprintf("%d.%02d", c/100, c%100) }

// Shop is a shop and what it sells.
type Shop struct {
	Key, Title string
	Products   []Product
}

// Product is a shop's offer of an item. Its price rises from Price toward twice that as it sells out.
type Product struct {
	Key, Name string
	Price     Cents
	// StockMax is 0 if the stock is not tracked, and then the price is fixed.
	StockMax int
	// Steps is the number of times that the price moves; 0 is with every unit.
	Steps       int
	PlayerLimit int
}

// BuyPrice is the price of the next unit at a stock, before tax.
func (w Product) BuyPrice(stock int) Cents { return w.along(w.Price, stock) }

// SellPrice is what the shop pays for a unit, which takes it to the stock above.
func (w Product) SellPrice(stock int) Cents { return w.along(w.Price/2, min(stock+1, w.StockMax)) }

func (w Product) along(base Cents, stock int) Cents {
	if w.StockMax == 0 {
		return base
	}
	gone, all := Cents(w.StockMax-stock), Cents(w.StockMax)
	if w.Steps > 0 {
		gone, all = gone*Cents(w.Steps)/all, Cents(w.Steps)
	}
	return base + (2*base*gone+all)/(2*all)
}

// Total is what some units cost at a stock, with tax.
func (w Product) Total(stock, quantity int) Cents {
	var subtotal Cents
	for i := range quantity {
		subtotal += w.BuyPrice(stock - i)
	}
	return (subtotal*(100+taxPercent) + 99) / 100
}

// Shops returns the front shop, the hot shop, and then those of the spread.
func Shops() []Shop {
	shops := []Shop{
		newShop(FrontShop, 50, Product{StockMax: 100, Steps: 10, PlayerLimit: 80}),
		newShop(HotShop, 1, Product{StockMax: 10_000_000}),
	}
	for i := range SpreadShops {
		shops = append(shops, newShop(fmt.Sprintf("shop-%02d", i), SpreadItems, Product{StockMax: 100_000, Steps: 10}))
	}
	return shops
}

// UntrackedShop returns a shop whose products have neither stock nor limits. The baseline does not have it.
func UntrackedShop() Shop { return newShop("untracked", SpreadItems, Product{}) }

func newShop(key string, size int, product Product) Shop {
	shop := Shop{Key: key, Title: "The " + key}
	for i := range size {
		product.Key, product.Name, product.Price = fmt.Sprintf("%s-item-%02d", key, i), words(5, i, 2), Cents(1000+200*i)
		shop.Products = append(shop.Products, product)
	}
	return shop
}

// Player returns the key of customer number i.
func Player(i int) string { return fmt.Sprintf("player-%03d", i) }

// Text is a text without formatting.
type Text struct {
	Plain string `json:"plain"`
}

// Storefront is a shop as one player sees it.
type Storefront struct {
	Title Text  `json:"title"`
	Items Items `json:"items"`
}

// Items are those of a Storefront.
type Items struct {
	Nodes []*Item `json:"nodes"`
}

// Item is a Product as one player sees it.
type Item struct {
	Key            string `json:"key"`
	Index          int    `json:"index"`
	Name           Text   `json:"name"`
	State          State  `json:"state"`
	RemainingLimit *int   `json:"remainingLimit"`
	Quote          Quote  `json:"quote"`
}

// State is an item's stock and prices.
type State struct {
	Stock         int    `json:"stock"`
	StockMax      int    `json:"stockMax"`
	ListBuyPrice  string `json:"listBuyPrice"`
	ListSellPrice string `json:"listSellPrice"`
	Trend         string `json:"trend"`
}

// Quote is what one unit would come to.
type Quote struct {
	Total   string   `json:"total"`
	Refusal *Refusal `json:"refusal"`
}

// Refusal says why a purchase cannot be made.
type Refusal struct {
	Code string `json:"code"`
}

// PurchaseState is what a purchase of a Product by one player depends on.
type PurchaseState struct {
	Stock int
	// LastPrice is the price before the latest purchase, or 0.
	LastPrice Cents
	// Bought is by this player.
	Bought  int
	Balance Cents
}

// Refusal returns what stands in the way of a purchase, or nil.
func (w Product) Refusal(now PurchaseState, quantity int) *Refusal {
	switch {
	case quantity < 1:
		return &Refusal{"INVALID_AMOUNT"}
	case quantity > now.Stock:
		return &Refusal{"OUT_OF_STOCK"}
	case w.PlayerLimit > 0 && now.Bought+quantity > w.PlayerLimit:
		return &Refusal{"LIMIT_REACHED"}
	case w.Total(now.Stock, quantity) > now.Balance:
		return &Refusal{"INSUFFICIENT_FUNDS"}
	}
	return nil
}

// State returns the stock and prices.
func (w Product) State(now PurchaseState) State {
	price, trend := w.BuyPrice(now.Stock), "STABLE"
	if now.LastPrice == 0 {
		trend = "UNKNOWN"
	} else if price > now.LastPrice {
		trend = "UP"
	}
	return State{now.Stock, w.StockMax, price.String(), w.SellPrice(now.Stock).String(), trend}
}

// Shown returns the product at a place in a storefront, under a translated name.
func (w Product) Shown(index int, name string, now PurchaseState) *Item {
	item := &Item{
		Key: w.Key, Index: index, Name: Text{name}, State: w.State(now), Quote: Quote{w.Total(now.Stock, 1).String(), w.Refusal(now, 1)},
	}
	if w.PlayerLimit > 0 {
		item.RemainingLimit = new(w.PlayerLimit - now.Bought)
	}
	return item
}

// Purchase is the answer to an order.
type Purchase struct {
	Trade      *Trade     `json:"trade"`
	State      *State     `json:"state"`
	Wallet     *Wallet    `json:"wallet"`
	UserErrors []*Refusal `json:"userErrors"`
}

// Trade is a purchase that was made.
type Trade struct {
	Key      string `json:"key"`
	Quantity int    `json:"quantity"`
	Total    string `json:"total"`
}

// Wallet is a player's money.
type Wallet struct {
	Balance string `json:"balance"`
}
