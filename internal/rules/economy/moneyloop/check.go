package moneyloop

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// Code is that of the warning about a money loop.
const Code = "SHOP_MONEY_LOOP"

// Check warns of each money loop, at the product whose sale ends it. It takes
// for granted that some player meets all criteria, and that any pool product can be drawn.
func Check(snapshot *content.Snapshot) []content.Finding {
	var findings []content.Finding
	var offers []offer
	for _, s := range shop.Of(snapshot).Shops {
		offers = append(offers, contentOffer(s))
	}
	warned := map[*shop.Product]bool{}
	for _, loop := range append(find(offers), sellBacksByBonus(offers)...) {
		product := loop.last.product
		if warned[product] {
			continue
		}
		warned[product] = true
		findings = append(findings, content.Finding{Definition: product.Definition, Problem: shape.Problem{
			Severity: model.SeverityWarning, Code: Code, Pointer: product.Pointer, Message: describe(loop),
		}})
	}
	return findings
}

// sellBacksByBonus finds the products that a bonus lets players sell back at a gain. Package shop checks only discounts.
func sellBacksByBonus(offers []offer) []*route {
	raising := slices.DeleteFunc(slices.Clone(offers), func(s offer) bool { return !slices.ContainsFunc(s.promotions, raisesReward) })
	return slices.DeleteFunc(findSellBacks(raising), func(loop *route) bool {
		return !slices.ContainsFunc(loop.last.promotions, raisesReward)
	})
}

func describe(loop *route) string {
	steps := loop.plan(one)
	phrases := make([]string, len(steps))
	for i, s := range steps {
		phrases[i] = s.describe()
	}
	if len(loop.following) > maxSteps {
		phrases[len(phrases)-1] = "sell the rest"
	}
	gain := mul(loop.last.gets.units, new(big.Rat).Sub(one, loop.cost()))
	ending := "no stock or limit stops them from repeating it"
	if slices.ContainsFunc(steps, step.limited) {
		ending = "they can repeat it as far as stock and limits allow"
	}
	return fmt.Sprintf("players can gain %s %s: %s; %s", decimal(gain, 2), loop.last.currencyName(loop.last.gets.asset),
		strings.Join(phrases, ", then "), ending)
}

func (s step) describe() string {
	verb, terms := "buy", s.gives
	switch {
	case s.side == model.Sell:
		verb, terms = "sell", []amount{s.gets}
	case s.product.Mode == shop.Barter:
		verb = "barter for"
	}
	prices := make([]string, len(terms))
	for i, term := range terms {
		prices[i] = decimal(mul(term.units, s.times), 2) + " " + s.currencyName(term.asset)
		if !term.money {
			prices[i] = decimal(mul(term.units, s.times), 0) + " " + s.nameOf(term.key)
		}
	}
	if len(terms) == 0 {
		prices = []string{"nothing"}
	}
	joint := "for"
	if s.product.Mode == shop.Barter {
		joint = "with"
	}
	name := s.nameOf(s.product.Item.Key)
	if s.product.Key != s.product.Item.Key {
		// Another product of the shop may offer the same item, and have the item's key.
		name = fmt.Sprintf("%.80q (item %s)", s.product.Key, name)
	}
	phrase := fmt.Sprintf("%s %s %s at %q %s %s", verb, decimal(s.times, 0), name, s.shop.Key, joint, strings.Join(prices, " and "))
	switch s.override {
	case duringOverride:
		phrase += " (price override)"
	case afterOverride:
		phrase += " (once its price override has ended)"
	}
	for _, promotion := range s.promotions {
		phrase += fmt.Sprintf(" (promotion %q)", promotion.Key)
	}
	if s.scarce {
		phrase += " (once its stock has run out)"
	}
	return phrase
}

// currencyName returns the key under which a currency is shown.
func (e *exchange) currencyName(currency asset) string {
	if currency == currencyOf(e.shop) {
		return e.shop.Currency.Key
	}
	return currency.key
}

// nameOf returns the quoted key of an item, or its label if the key is a hash.
func (s step) nameOf(key string) string {
	item := s.shop.Item(key)
	if item.Definition == nil {
		key = item.Label().Source
	}
	return fmt.Sprintf("%.80q", key)
}

// decimal prints a number with at least so many decimals, and with up to four where it has them.
func decimal(number *big.Rat, least int) string {
	const most = 4
	digits, exact := number.FloatPrec()
	if !exact {
		digits = most
	}
	return number.FloatString(min(max(digits, least), most))
}
