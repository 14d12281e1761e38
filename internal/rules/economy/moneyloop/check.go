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
	for _, loop := range find(offers) {
		product := loop.last.product
		findings = append(findings, content.Finding{Definition: product.Definition, Problem: shape.Problem{
			Severity: model.SeverityWarning, Code: Code, Pointer: product.Pointer, Message: describe(loop),
		}})
	}
	return findings
}

func describe(loop *route) string {
	steps := loop.plan(one)
	phrases := make([]string, len(steps))
	for i, s := range steps {
		phrases[i] = s.describe()
	}
	gain := mul(loop.last.gets.units, new(big.Rat).Sub(one, loop.cost()))
	ending := "no stock or limit stops them from repeating it"
	if slices.ContainsFunc(steps, step.limited) {
		ending = "they can repeat it as far as stock and limits allow"
	}
	return fmt.Sprintf("players can gain %s %s: %s; %s", decimal(gain, 2), loop.last.shop.Currency.Key, strings.Join(phrases, ", then "),
		ending)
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
		prices[i] = decimal(mul(term.units, s.times), 2) + " " + s.shop.Currency.Key
		if !term.money {
			prices[i] = decimal(mul(term.units, s.times), 0) + " " + s.nameOf(term.key)
		}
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

// nameOf returns the quoted key of one of the step's items, or its label if the key is a hash.
func (s step) nameOf(key string) string {
	item := s.product.Item
	if at := slices.IndexFunc(s.product.BarterPrice, func(cost shop.Cost) bool { return cost.Item.Key == key }); at >= 0 {
		item = s.product.BarterPrice[at].Item
	}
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
