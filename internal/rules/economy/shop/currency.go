package shop

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// CurrencyKind says who holds a shop's money.
type CurrencyKind string

// The kinds of currency.
const (
	Vault       CurrencyKind = "VAULT"
	Points      CurrencyKind = "POINTS"
	Placeholder CurrencyKind = "PLACEHOLDER"
)

// The keys of the built-in currencies.
const (
	PointsWallet = "points"
	VaultWallet  = "vault"
	// ExternalCurrency is the key of a PLACEHOLDER currency whose shop names no wallet.
	ExternalCurrency = "external"
)

// Currency is a kind of money.
type Currency struct {
	Kind CurrencyKind
	// Key names the wallet. For a PLACEHOLDER currency it is only a label.
	Key    string
	Symbol string
	// Name is empty unless the currency is declared with one.
	Name string
	// Max is the largest balance, if one is declared.
	Max *model.Money
	// droppedDecimals is how many of Money's two decimals the currency lacks.
	droppedDecimals int
	// These three serve a PLACEHOLDER currency.
	BalancePlaceholder, AddCommand, RemoveCommand string
}

// External reports whether the game holds the balance.
func (c Currency) External() bool { return c.Kind == Placeholder }

// Usable reports whether money can move in this currency.
func (c Currency) Usable() bool {
	return !c.External() || (c.BalancePlaceholder != "" && c.AddCommand != "" && c.RemoveCommand != "")
}

// Decimals is how many decimals an amount may have: 0, 1 or 2.
func (c Currency) Decimals() int { return 2 - c.droppedDecimals }

// Unit is the smallest amount.
func (c Currency) Unit() model.Money { return [...]model.Money{1, 10, 100}[c.droppedDecimals] }

// CheckAmount refuses an amount that is finer than the currency's unit.
func (c Currency) CheckAmount(amount model.Money) *model.Refusal {
	if amount%c.Unit() != 0 {
		return model.Refusef(CodeInvalidAmount, "%s is too fine: an amount of %s is a multiple of %s", amount, c.Key, c.Unit())
	}
	return nil
}

// Room returns how much may be added to a balance. One that is older than the max may be above it, and has no room.
func (c Currency) Room(balance model.Money) model.Money {
	if c.Max == nil {
		return model.MaxMoney - balance
	}
	return max(*c.Max-balance, 0)
}

// Wallets returns the currencies that are declared, or that a shop keeps in wallets, in order of key.
func (s *Set) Wallets() []Currency {
	return slices.SortedFunc(maps.Values(s.wallets), func(a, b Currency) int { return cmp.Compare(a.Key, b.Key) })
}

// Wallet describes the currency of a wallet, also one that the revision does not know.
func (s *Set) Wallet(key string) Currency {
	if currency, known := s.wallets[key]; known {
		return currency
	}
	if key == PointsWallet {
		return Currency{Kind: Points, Key: key}
	}
	return Currency{Kind: Vault, Key: key}
}

// declareCurrency reads a definition of KindCurrencies.
func (s *Set) declareCurrency(r reader, n shape.Node) {
	checkKey(n, r.definition.Key)
	currency := s.Wallet(r.definition.Key)
	currency.Name, currency.Symbol = readString(n.Key("name")), readString(n.Key("symbol"))
	currency.droppedDecimals = 2 - Constant(n.Key("decimals")).IntOr(2, 0, 2)
	if limit := readNumber(n.Key("max"), nil, 0, maxPrice); limit != nil {
		rounded, _ := toMoney(limit, model.Sell, currency.Unit())
		if fromMoney(rounded).Cmp(limit) != 0 {
			n.Key("max").Failf("is %s; it must be a multiple of %s", FormatDecimal(limit), currency.Unit())
		}
		currency.Max = &rounded
	}
	s.wallets[currency.Key] = currency
}

// withDeclaration adds to a shop's currency what is declared about it. The shop's own symbol wins.
func (s *Set) withDeclaration(currency Currency) Currency {
	declared := s.wallets[currency.Key]
	currency.Name, currency.Symbol = declared.Name, cmp.Or(currency.Symbol, declared.Symbol)
	currency.droppedDecimals = declared.droppedDecimals
	if !currency.External() {
		currency.Max = declared.Max
	}
	return currency
}

// addShopWallets adds the shops' currencies to the declared ones. A wallet without a symbol takes the first that a shop gives it.
func (s *Set) addShopWallets() {
	for _, shop := range s.Shops {
		if shop.Currency.External() {
			continue
		}
		wallet, known := s.wallets[shop.Currency.Key]
		if !known {
			wallet = shop.Currency
		}
		wallet.Symbol = cmp.Or(wallet.Symbol, shop.Currency.Symbol)
		s.wallets[wallet.Key] = wallet
	}
}
