package shop

import (
	"cmp"

	"github.com/lorekeep/lorekeep/internal/rules/economy/resets"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/token"
)

func (r reader) shop(n shape.Node, pools map[string]*Pool) *Shop {
	checkKey(n, r.definition.Key)
	shop := &Shop{
		Key: r.definition.Key, Definition: r.definition, Name: cmp.Or(readString(n.Key("name")), r.definition.Key),
		Criteria: ReadCriteria(n.Key("criteria")), Currency: r.set.withDeclaration(readCurrency(n)), Texts: r.texts(n),

		TaxRate: readNumber(n.Key("taxRate"), zero, 0, 100),
		TaxMode: shape.Word(n.Key("taxMode"), TaxPerTransaction, TaxPerTransaction, TaxPerItem),

		GlobalPlayerLimit: readCount(n.Key("globalPlayerLimit"), 0),
		GlobalBuyLimit:    readCount(n.Key("globalBuyLimit"), 0),
		GlobalSellLimit:   readCount(n.Key("globalSellLimit"), 0),
		PerPlayer:         n.Key("perPlayer").BoolOr(false),
		Reset:             resets.Read(n.Key("reset")), TimeZone: resets.ReadZone(n.Key("timeZone")),

		BuySound: readSound(n.Key("buySound")), SellSound: readSound(n.Key("sellSound")),
		DeniedSound: readSound(n.Key("deniedSound")),

		DefaultRefreshTicks:   readCount(n.Key("defaultRefreshTicks"), 20),
		AmountInputWidth:      readCount(n.Key("amountInputWidth"), 4),
		AmountInputMaxLength:  readCount(n.Key("amountInputMaxLength"), 10),
		NotificationWebhookID: readString(n.Key("notificationWebhookId")),

		byKey: map[string]*Product{}, items: r.items,
	}
	if slots := Constant(n.Key("inventorySlots")); slots.Present() {
		shop.InventorySlots = new(readCount(slots, 0))
	}
	r.products(n, shop, pools)
	return shop
}

func readCurrency(n shape.Node) Currency {
	currency := Currency{
		Kind:               shape.Word(n.Key("currency"), Vault, Vault, Placeholder, Points),
		Symbol:             readString(n.Key("currencySymbol")),
		BalancePlaceholder: readString(n.Key("balancePlaceholder")),
		AddCommand:         readCommand(n.Key("addCommand")),
		RemoveCommand:      readCommand(n.Key("removeCommand")),
	}
	wallet := n.Key("wallet")
	switch currency.Kind {
	case Vault:
		currency.Key = readKey(wallet, VaultWallet)
	case Placeholder:
		currency.Key = readKey(wallet, ExternalCurrency)
	case Points:
		currency.Key = PointsWallet
		if readKey(wallet, PointsWallet) != PointsWallet {
			wallet.Warnf(codeNoEffect, "has no effect, because the currency POINTS is always the wallet %q; use VAULT", PointsWallet)
		}
	}
	if !currency.Usable() {
		n.Key("currency").Warnf(codeUntradable,
			"needs balancePlaceholder, addCommand and removeCommand; until then every trade for money is refused")
	}
	return currency
}

// readCommand warns of a token that would reach the game unfilled.
func readCommand(n shape.Node) string {
	command := readString(n)
	for _, unknown := range token.Unknown(command, "player", "amount") {
		n.Warnf(codeUnknownToken, "has %.80s, which the game is sent as written; only {player} and {amount} are filled in", unknown)
	}
	return command
}

// products reads the shop's own products and takes in those of its pools.
func (r reader) products(n shape.Node, shop *Shop, pools map[string]*Pool) {
	defaultPrice := r.costs(n.Key("defaultItemPrice"))
	for _, entry := range n.Key("items").Items(0, shape.Unbounded) {
		warnUnknownKeys(entry, "item")
		if product := r.product(entry); product != nil && shop.addProduct(entry, product, defaultPrice) {
			shop.Products = append(shop.Products, product)
		}
	}
	for _, entry := range n.Key("itemPools").Items(0, shape.Unbounded) {
		definition, hint := readReference(entry, r.items.snapshot, KindPools)
		if hint != "" {
			entry.Warnf(codeUnknownRef, "%s", hint)
		}
		if definition == nil {
			continue
		}
		// Tax and the default barter price are the shop's, so each shop has its own copy.
		pool := *pools[definition.Key]
		pool.Products = nil
		for _, shared := range pools[definition.Key].Products {
			product := *shared
			product.Pool = &pool
			if shop.addProduct(entry, &product, defaultPrice) {
				pool.Products = append(pool.Products, &product)
			}
		}
		shop.Pools = append(shop.Pools, &pool)
	}
}

// addProduct registers a product's key, and gives it the shop's tax rate and default barter price. It returns false if the
// key is taken.
func (s *Shop) addProduct(n shape.Node, product *Product, defaultPrice []Cost) bool {
	if s.byKey[product.Key] != nil {
		failDuplicate(n, product.Key)
		return false
	}
	s.byKey[product.Key] = product
	product.unit = s.Currency.Unit()
	if product.TaxRate == nil || s.TaxMode != TaxPerItem {
		product.TaxRate = s.TaxRate
	}
	product.setTaxRate(product.TaxRate)
	if product.Mode == Barter && product.BarterPrice == nil {
		product.BarterPrice = defaultPrice
		if defaultPrice == nil && !product.HasOwnTerms() {
			n.Warnf(codeUntradable, "%q cannot be bought: it has no itemPrice, and the shop no defaultItemPrice", product.Key)
		}
	}
	return true
}

// selection reads a choice of a shop's products, by position and by key.
func (s *Shop) selection(indices, keys shape.Node) []*Product {
	var products []*Product
	chosen := map[*Product]bool{}
	choose := func(product *Product) {
		if !chosen[product] {
			chosen[product], products = true, append(products, product)
		}
	}
	for _, entry := range indices.Nullable().Items(0, shape.Unbounded) {
		if index := readCount(entry, 0); index < len(s.Products) {
			choose(s.Products[index])
		} else {
			entry.FailCodef(codeUnknownRef, "is %d, but shop %q has %d items, counted from 0", index, s.Key, len(s.Products))
		}
	}
	for _, entry := range keys.Nullable().Items(0, shape.Unbounded) {
		if key := readString(entry); s.byKey[key] != nil {
			choose(s.byKey[key])
		} else {
			entry.FailCodef(codeUnknownRef, "names %.80q, which is not an item of shop %q%s", key, s.Key, s.SuggestProduct(key))
		}
	}
	return products
}

// SuggestProduct returns `; did you mean "x"?` for a key that is nearly a product's, or "".
func (s *Shop) SuggestProduct(key string) string {
	var keys []string
	for _, product := range s.AllProducts() {
		keys = append(keys, product.Key)
	}
	return shape.Suggest(key, keys)
}

func (r reader) category(n shape.Node, shop *Shop) *Category {
	return &Category{
		Key: r.definition.Key, DisplayName: ReadText(r.definition, n.Key("displayName"), ""),
		Icon:     ReadItem(r.items.snapshot, r.definition, n.Key("icon")),
		Products: shop.selection(n.Key("itemIndices"), n.Key("items")),
		LayoutID: readString(n.Key("layoutId")),
	}
}
