package shop

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// CheckPostings returns nil if the customer's holdings stay in range when the postings are applied in turn. Otherwise it
// returns a refusal that lists every shortfall, or names the first overflow. It ignores a currency's max, as reversals and refunds do.
func (c *Customer) CheckPostings(postings []model.Posting) error {
	shortfall := &ShortfallRefusal{}
	var lacks []string
	moved := model.Holdings{}
	for _, posting := range postings {
		held := c.Holdings[posting.Asset] + moved[posting.Asset]
		// promised includes the room that a pending trade keeps.
		promised := held + c.Incoming[posting.Asset]
		switch {
		case posting.Kind == model.AssetFact && (held+posting.Delta < math.MinInt32 || posting.Delta > math.MaxInt32-promised):
			return model.Refusef(CodeInvalidAmount, "a fact is from %d to %d, and would be %d", math.MinInt32, math.MaxInt32, held+posting.Delta)
		case posting.Kind == model.AssetFact:
			moved[posting.Asset] += posting.Delta
		case posting.Delta < -held && posting.Kind == model.AssetWallet:
			shortfall.Code, shortfall.MissingMoney = CodeInsufficientFunds, new(model.Money(-posting.Delta-held))
			lacks = append(lacks, DescribeAmount(posting.Asset, -posting.Delta-held))
		case posting.Delta < -held:
			shortfall.Code = CodeNotEnoughItems
			shortfall.MissingItems = append(shortfall.MissingItems, model.ItemAmount{Item: posting.Key, Quantity: int(-posting.Delta - held)})
			lacks = append(lacks, DescribeAmount(posting.Asset, -posting.Delta-held))
		case posting.Kind == model.AssetWallet && posting.Delta > int64(model.MaxMoney)-promised:
			return model.Refusef(CodeInvalidAmount, "the balance would pass the largest amount, %s", model.MaxMoney)
		case posting.Kind == model.AssetItem && posting.Delta > MaxCount-promised:
			return model.Refusef(CodeInventoryFull, "an inventory holds at most %d of one item", MaxCount)
		default:
			moved[posting.Asset] += posting.Delta
		}
	}
	if lacks == nil {
		return nil
	}
	shortfall.Message = fmt.Sprintf("player %q is short of %s", c.Key, strings.Join(lacks, " and "))
	return shortfall
}

// CheckPosting is CheckPostings for one posting, and also refuses to raise a balance above its currency's max.
func (s *Set) CheckPosting(customer *Customer, posting model.Posting) error {
	if posting.Kind == model.AssetWallet {
		currency, balance := s.Wallet(posting.Key), model.Money(customer.Holdings[posting.Asset]+customer.Incoming[posting.Asset])
		if currency.Max != nil && model.Money(posting.Delta) > currency.Room(balance) {
			return model.Refusef(CodeInvalidAmount, "the balance of player %q would pass %s, the max of %s",
				customer.Key, currency.Max, currency.Key)
		}
	}
	return customer.CheckPostings([]model.Posting{posting})
}

// DescribeAmount puts an amount of an asset in words: "19.99 points" or "3 × rope".
func DescribeAmount(asset model.Asset, amount int64) string {
	switch asset.Kind {
	case model.AssetWallet:
		return model.Money(amount).String() + " " + asset.Key
	case model.AssetItem:
		return fmt.Sprintf("%d × %s", amount, asset.Key)
	}
	return fmt.Sprintf("%d in fact %s", amount, asset.Key)
}

// Reversal returns the postings that undo a trade.
func Reversal(trade *model.Trade) []model.Posting {
	if trade.Granted == nil {
		return undo(Postings(trade))
	}
	// A bundle may give some of what it costs. The costs come back first, so that a player is short only of what they would end up owing.
	return append(Refund(trade), undo(Given(trade))...)
}

// Refund returns the postings that give back what a pending trade took.
func Refund(trade *model.Trade) []model.Posting { return undo(Taken(trade)) }

func undo(forward []model.Posting) []model.Posting {
	backward := make([]model.Posting, len(forward))
	for i, posting := range forward {
		backward[len(forward)-1-i] = model.Posting{Asset: posting.Asset, Delta: -posting.Delta}
	}
	return backward
}

// VisibleKeys lists, sorted, the keys of a player's holdings of one kind that are
// worth showing: those that are not 0, and every wallet that is declared or that a shop uses.
func (s *Set) VisibleKeys(holdings model.Holdings, kind model.AssetKind) []string {
	keys := slices.DeleteFunc(holdings.OfKind(kind), func(key string) bool { return holdings[model.Asset{Kind: kind, Key: key}] == 0 })
	if kind == model.AssetWallet {
		for _, currency := range s.Wallets() {
			keys = append(keys, currency.Key)
		}
	}
	slices.SortFunc(keys, jsondoc.CompareOrdinal)
	return slices.Compact(keys)
}

// CurrencyOf describes what a trade was paid in, even if its shop has changed since.
func (s *Set) CurrencyOf(trade *model.Trade) Currency {
	if shop := s.Shop(trade.Shop); shop != nil && shop.Currency.Key == trade.Currency && shop.Currency.External() == trade.External {
		return shop.Currency
	}
	if trade.External {
		return Currency{Kind: Placeholder, Key: trade.Currency}
	}
	return s.Wallet(trade.Currency)
}

// CheckAsset catches a mistyped key, which would create a holding that no shop
// uses. A holding that the player already has is accepted even if the content no longer defines it.
func (s *Set) CheckAsset(customer *Customer, asset model.Asset, maxFacts int) *model.Refusal {
	if asset.Kind == model.AssetFact && customer.Holdings[asset] == 0 && countFacts(customer) >= maxFacts {
		return model.Refusef(CodeLimitReached, "a player has at most %d facts; raise it with %s", maxFacts, model.MaxFacts)
	}
	if _, held := customer.Holdings[asset]; held {
		return nil
	}
	if !ValidKey(asset.Key) {
		return model.Refusef(model.CodeInvalidInput, "a key has 1 to %d bytes and no control characters", MaxKeyBytes)
	}
	switch asset.Kind {
	case model.AssetWallet:
		wallets := []string{PointsWallet, VaultWallet}
		for _, currency := range s.Wallets() {
			if !slices.Contains(wallets, currency.Key) {
				wallets = append(wallets, currency.Key)
			}
		}
		if !slices.Contains(wallets, asset.Key) {
			return model.Refusef(model.CodeNotFound, "no shop uses a wallet %q, and it is not declared; the wallets are %s",
				asset.Key, strings.Join(wallets, ", "))
		}
	case model.AssetItem:
		if s.Items.Find(asset.Key) == nil {
			return model.Refusef(model.CodeNotFound, "there is no item %q%s", asset.Key, shape.Suggest(asset.Key, s.Items.Keys()))
		}
	}
	return nil
}

// CheckRoom refuses a posting of items that the shop's inventorySlots cannot hold.
func (s *Shop) CheckRoom(customer *Customer, posting model.Posting) *model.Refusal {
	if room := s.Room(s.items.Get(posting.Key), customer); posting.Delta > int64(room) {
		return model.Refusef(CodeInventoryFull, "player %q has room for %d more of %q", customer.Key, room, posting.Key)
	}
	return nil
}

// countFacts leaves out the facts that are 0, for which earlier versions kept a row.
func countFacts(customer *Customer) (facts int) {
	for asset, value := range customer.Holdings {
		if asset.Kind == model.AssetFact && value != 0 {
			facts++
		}
	}
	return facts
}
