package markets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// maxChanges bounds the changes of one request.
const maxChanges = 100

// Change adds to a bag's count of the coin or the item that Key names. A negative Quantity takes.
type Change struct {
	Key      string
	Quantity int64
}

func isItem(key string) bool { return strings.Contains(key, "/") }

// netChanges adds up the changes to each key, in the order in which the keys first appear, and leaves out those that come to 0.
func netChanges(changes []Change) []Change {
	var net []Change
	positions := map[string]int{}
	for _, change := range changes {
		if i, seen := positions[change.Key]; seen {
			net[i].Quantity += change.Quantity
			continue
		}
		positions[change.Key] = len(net)
		net = append(net, change)
	}
	return slices.DeleteFunc(net, func(change Change) bool { return change.Quantity == 0 })
}

// checkCounts refuses changes, one for each key, that would take a count of the bag out of range.
func (r *Rules) checkCounts(bag model.BagContents, changes []Change) *model.Refusal {
	for _, change := range changes {
		if refusal := r.checkCount(bag[change.Key], change); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (r *Rules) checkCount(held int64, change Change) *model.Refusal {
	switch missing := -change.Quantity - held; {
	case missing > 0 && isItem(change.Key):
		return r.refuse(shop.CodeNotEnoughItems, "not_enough_items", "item", r.label(change), "held", strconv.FormatInt(held, 10))
	case missing > 0:
		return r.refuse(shop.CodeInsufficientFunds, "insufficient_funds", "missing", r.coinsText(Change{change.Key, missing}))
	case change.Quantity > MaxAmount-held:
		return r.tooLarge()
	}
	return nil
}

func (r *Rules) tooLarge() *model.Refusal { return r.refuse(shop.CodeInvalidAmount, "too_large") }

// ChangeRequest is a change to a bag as a caller wrote it.
type ChangeRequest struct {
	Coin     *string `json:",omitempty"`
	Item     *string `json:",omitempty"`
	Quantity int
}

// CheckChanges returns what requests, applied in order, do to a bag.
func (r *Rules) CheckChanges(bag model.BagContents, requests []ChangeRequest) ([]Change, error) {
	if len(requests) == 0 || len(requests) > maxChanges {
		return nil, r.refuse(model.CodeInvalidInput, "change_count", "max", strconv.Itoa(maxChanges)).At("changes")
	}
	var changes []Change
	moved := model.BagContents{}
	for i, request := range requests {
		change, refusal := r.readChange(bag, request)
		if refusal == nil {
			refusal = r.checkCount(bag[change.Key]+moved[change.Key], change)
		}
		if refusal != nil {
			return nil, refusal.At(append([]string{"changes", strconv.Itoa(i)}, refusal.Field...)...)
		}
		moved[change.Key] += change.Quantity
		changes = append(changes, change)
	}
	return netChanges(changes), nil
}

// readChange lets a request take whatever the bag holds, even if the ruleset no longer has it.
func (r *Rules) readChange(bag model.BagContents, request ChangeRequest) (Change, *model.Refusal) {
	if (request.Coin == nil) == (request.Item == nil) {
		return Change{}, r.refuse(model.CodeInvalidInput, "coin_or_item")
	}
	change := Change{*cmp.Or(request.Coin, request.Item), int64(request.Quantity)}
	switch {
	case change.Quantity == 0:
		return change, r.refuse(shop.CodeInvalidAmount, "change_of_zero").At("quantity")
	case change.Quantity < 0 && bag[change.Key] > 0 && isItem(change.Key) == (request.Item != nil):
		return change, nil
	case request.Coin != nil:
		return change, r.checkCoin(change)
	}
	switch entry := r.findItem(change.Key); {
	case entry == nil:
		return change, r.unknownItem(change.Key).At("item")
	case entry.Item.Service:
		return change, r.refuse(model.CodeInvalidInput, "service", "item", r.label(change)).At("item")
	}
	return change, nil
}

func (r *Rules) checkCoin(change Change) *model.Refusal {
	switch coin := r.view.Unit(change.Key); {
	case coin == nil:
		return r.refuse(model.CodeNotFound, "unknown_coin", "coin", change.Key).At("coin")
	case coin.IsRemoved():
		return r.refuse(CodeCoinRemoved, "coin_removed", "coin", coin.Label()).At("coin")
	}
	return nil
}
