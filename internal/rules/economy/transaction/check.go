// Package transaction holds the rules of a transaction: several changes to the holdings of several players, of which all
// or none are made. Whether it may happen is decided before any loot table is rolled, so no refusal depends on a roll.
package transaction

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// Check holds what a transaction is judged by.
type Check struct {
	Shops *shop.Set
	// Customers has all that each player of the transaction holds. Run does not change it.
	Customers map[string]*shop.Customer
	// RoomIn, if not nil, is the shop whose inventorySlots must hold the items.
	RoomIn   *shop.Shop
	MaxFacts int
}

// Run returns the first refusal, or nil if the steps can be applied whatever their rolls give.
func (c Check) Run(requirements []*Requirement, steps []*model.TransactionStep) error {
	for i, required := range requirements {
		if holdings := c.Customers[required.Player].Holdings; !(shop.Criteria{required.Criterion}).Pass(holdings) {
			return Locate(model.Refusef(shop.CodeCriteriaNotMet, "fact %s of player %q is %d, and must be %s %d", required.Fact, required.Player,
				holdings[model.FactAsset(required.Fact)], required.Operator, required.Value), RequireField, i, "")
		}
	}
	t := trial{Check: c, least: cloneAll(c.Customers), most: cloneAll(c.Customers)}
	for _, step := range steps {
		try := t.change
		if step.Action == model.ActionRoll {
			try = t.roll
		}
		if err := try(step); err != nil {
			return Locate(err, StepsField, step.Index, fieldsOf[step.Action].amount)
		}
	}
	return nil
}

// Locate makes a refusal name an entry of an input list, in its message and its field. The path ends with the field that
// the refusal already names, or else with fallback.
func Locate(err error, list string, index int, fallback string) error {
	if refusal, refused := errors.AsType[model.UserError](err); refused {
		reason := refusal.Reason()
		if reason.Field == nil && fallback != "" {
			reason.Field = []string{fallback}
		}
		reason.Field = slices.Concat([]string{list, strconv.Itoa(index)}, reason.Field)
		reason.Message = fmt.Sprintf("%s[%d]: %s", list, index, reason.Message)
	}
	return err
}

// trial follows the holdings through the steps twice: as if every roll gave nothing, and as if it gave the most.
type trial struct {
	Check
	least, most map[string]*shop.Customer
	picks       int64
}

func cloneAll(customers map[string]*shop.Customer) map[string]*shop.Customer {
	clones := make(map[string]*shop.Customer, len(customers))
	for key, customer := range customers {
		clones[key] = new(*customer)
		clones[key].Holdings = maps.Clone(customer.Holdings)
	}
	return clones
}

func (t *trial) change(step *model.TransactionStep) error {
	least, most := t.least[step.Player], t.most[step.Player]
	if refusal := t.Shops.CheckAsset(least, step.Asset(), t.MaxFacts); refusal != nil {
		return refusal.At(fieldsOf[step.Action].key)
	}
	if step.Action == model.ActionChangeWallet {
		if refusal := t.Shops.Wallet(step.Key).CheckAmount(model.Money(step.Amount)); refusal != nil {
			return refusal
		}
	}
	if err := t.post(least, Posting(step, least.Holdings)); err != nil {
		return err
	}
	return t.post(most, Posting(step, most.Holdings))
}

func (t *trial) roll(step *model.TransactionStep) error {
	table := t.Shops.LootTable(step.Key)
	if table == nil {
		return model.Refusef(model.CodeNotFound, "there is no loot table %.128q%s", step.Key, t.Shops.SuggestLootTable(step.Key)).At("roll")
	}
	t.picks += step.Amount * int64(table.PickLimit)
	if t.picks > loot.MaxPicks {
		return model.Refusef(shop.CodeInvalidAmount, "the rolls could make %d picks, and a request may make %d", t.picks, loot.MaxPicks)
	}
	// In order of key, so that the same request always gets the same refusal.
	for _, asset := range slices.SortedFunc(maps.Keys(table.Most), compareAssets) {
		posting := model.Posting{Asset: asset, Delta: loot.AddTimes(0, table.Most[asset], int(step.Amount))}
		if refusal, refused := errors.AsType[model.UserError](t.post(t.most[step.Player], posting)); refused {
			refusal.Reason().Message = "there must be room for the most that a roll can give: " + refusal.Reason().Message
			return refusal
		}
	}
	return nil
}

func compareAssets(a, b model.Asset) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Key, b.Key))
}

func (t *trial) post(customer *shop.Customer, posting model.Posting) error {
	if err := t.Shops.CheckPosting(customer, posting); err != nil {
		return err
	}
	if t.RoomIn != nil && posting.Kind == model.AssetItem {
		if refusal := t.RoomIn.CheckRoom(customer, posting); refusal != nil {
			return refusal
		}
	}
	customer.Holdings[posting.Asset] += posting.Delta
	return nil
}

// Posting returns what a step other than a roll does to its player's holdings.
func Posting(step *model.TransactionStep, holdings model.Holdings) model.Posting {
	posting := model.Posting{Asset: step.Asset(), Delta: step.Amount}
	if step.Action == model.ActionSetFact {
		posting.Delta -= holdings[posting.Asset]
	}
	return posting
}
