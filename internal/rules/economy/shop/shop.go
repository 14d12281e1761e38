// Package shop holds the rules of trading: what a shop's definition means,
// what a trade costs, and whether it may happen. Arithmetic is exact, and
// nothing here reads a clock or a database: state goes in, a decision comes out.
package shop

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/resets"
	"github.com/lorekeep/lorekeep/model"
)

// The kinds of definition that this package reads.
const (
	KindShops      = "shop-definitions"
	KindPromotions = "shop-promotions"
	KindCategories = "shop-categories"
	KindPools      = "item-pools"
	KindItems      = "items"
	KindCurrencies = "economy-currencies"
	// KindMenus holds the shells that shops share. Package menu reads them.
	KindMenus = "menus"
)

// Shop is a shop's definition, without the layout of its menu.
type Shop struct {
	Key        string
	Definition *content.Definition
	// Name is the author's label, which is the key unless they wrote one.
	Name string
	// Products are the shop's own. Those of its Pools follow them while drawn.
	Products   []*Product
	Pools      []*Pool
	Promotions []*Promotion
	Categories []*Category
	Criteria   Criteria
	Currency   Currency

	// TaxRate is a percentage.
	TaxRate *big.Rat
	TaxMode TaxMode
	// The limits count units per reset cycle, and 0 is none.
	GlobalPlayerLimit, GlobalBuyLimit, GlobalSellLimit int
	// PerPlayer gives each player a stock of their own.
	PerPlayer bool
	// InventorySlots bounds a buyer's inventory, unless it is nil.
	InventorySlots *int

	Reset resets.Policy
	// TimeZone is nil where the server's applies.
	TimeZone *time.Location

	Texts Texts
	// The sounds are nil for silence.
	BuySound, SellSound, DeniedSound *Sound

	DefaultRefreshTicks                    int
	AmountInputWidth, AmountInputMaxLength int
	NotificationWebhookID                  string

	byKey map[string]*Product
	items *Items
}

// TaxMode says whether products may have tax rates of their own.
type TaxMode string

// The tax modes. Both are proportional.
const (
	TaxPerTransaction TaxMode = "PER_TRANSACTION"
	TaxPerItem        TaxMode = "PER_ITEM"
)

// PriceMode says how a product is priced.
type PriceMode string

// The price modes.
const (
	Fixed   PriceMode = "FIXED"
	Dynamic PriceMode = "DYNAMIC"
	Barter  PriceMode = "ITEMS"
)

// Action is what a click on a product does.
type Action string

// Actions lists the values of a product's three action fields.
var Actions = []Action{
	"NONE", "BUY_1", "SELL_1", "BUY_STACK", "SELL_STACK", "BUY_MAX", "SELL_ALL",
	"BUY_SUBMENU", "SELL_SUBMENU", "BUY_CUSTOM", "SELL_CUSTOM",
}

// Product is a shop's offer of an item. Packages and the API call it an item of the shop.
type Product struct {
	// Key is unique in the shop. Stock and limits follow it across releases.
	Key  string
	Item *Item
	// Definition and Pointer say where the product is written.
	Definition *content.Definition
	Pointer    string
	// Name may be empty; see Label.
	Name     Text
	Lore     []Text
	Criteria Criteria

	BuyEnabled, SellEnabled, BuyMaxEnabled, SellAllEnabled bool

	Mode PriceMode
	// BuyCurve and SellCurve are nil for barter, and flat for a fixed price.
	BuyCurve, SellCurve *Curve
	// BarterPrice is the cost of one unit. It is empty if there is no usable one.
	BarterPrice []Cost
	// Bundle is nil for a product that gives its Item.
	Bundle *Bundle
	// Costs is what one unit takes besides its price, as amounts above 0, with one posting for each asset.
	Costs []model.Posting
	// TaxRate is the percentage that applies, be it the shop's or the product's.
	TaxRate *big.Rat
	// buyTax and sellTax are its factors.
	// unit is the smallest amount of the shop's currency, to which prices are rounded.
	unit            model.Money
	buyTax, sellTax *big.Rat
	// StockMax is 0 where stock is not tracked, and a limit is 0 where there is none.
	StockMax, PlayerLimit, GlobalLimit, LifetimeLimit int

	PrimaryAction, SecondaryAction, ShiftAction Action
	// GUISlot is negative for a product that is not pinned.
	GUISlot      int
	RefreshTicks int

	// Pool is nil for a shop's own product. The fields below apply only to a pool's products.
	Pool *Pool
	// DisplayOnly marks a product without price fields, which cannot be traded.
	DisplayOnly bool
	IsLimited   bool
	Limit       int
	weight      float64
}

// Label returns the product's name, else that of its item.
func (p *Product) Label() Text { return p.Name.Or(p.Item.Label()) }

// Cost is a number of units of an item.
type Cost struct {
	Item     *Item
	Quantity int
}

// Pool is a set of products of which a shop shows some in each reset cycle.
type Pool struct {
	Key      string
	Products []*Product
	// DisplayCount is 0 where all are shown.
	DisplayCount               int
	LimitedLore, UnlimitedLore Text
}

// Category is a named part of a shop's products.
type Category struct {
	Key         string
	DisplayName Text
	// Icon may be nil.
	Icon     *Item
	Products []*Product
	LayoutID string
}

// Product returns the product with a key, drawn or not, or nil.
func (s *Shop) Product(key string) *Product { return s.byKey[key] }

// Item returns any item of the shop's revision, as Items.Get does.
func (s *Shop) Item(key string) *Item { return s.items.Get(key) }

// ProductByKeyOrIndex is like Product, but also accepts an index among the shop's own products.
func (s *Shop) ProductByKeyOrIndex(name string) *Product {
	if product := s.byKey[name]; product != nil {
		return product
	}
	if index, err := strconv.Atoi(name); err == nil && index >= 0 && index < len(s.Products) {
		return s.Products[index]
	}
	return nil
}

// AllProducts returns the shop's own products and then every product of its pools.
func (s *Shop) AllProducts() []*Product {
	products := slices.Clip(s.Products)
	for _, pool := range s.Pools {
		products = append(products, pool.Products...)
	}
	return products
}

// Zone returns the time zone of the shop's resets.
func (s *Shop) Zone(fallback *time.Location) *time.Location { return cmp.Or(s.TimeZone, fallback) }
