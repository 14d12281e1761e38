package transaction

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// The bounds of one transaction.
const (
	MaxSteps        = 100
	MaxRequirements = 100
	MaxPlayers      = 10
)

// The names of the input's lists.
const (
	StepsField   = "steps"
	RequireField = "require"
)

// StepInput is a step as a client wrote it.
type StepInput struct {
	Player                     string
	Currency, Item, Fact, Roll *string
	Amount                     *model.Amount
	Quantity, Add, Set, Times  *int
}

// Requirement is a comparison that one of a player's facts must pass before the first step.
type Requirement struct {
	Player string `json:"player"`
	shop.Criterion
}

// fieldsOf holds the input fields that say what a step concerns, and how much.
var fieldsOf = map[model.TransactionAction]struct{ key, amount string }{
	model.ActionChangeWallet: {"currency", "amount"},
	model.ActionChangeItem:   {"item", "quantity"},
	model.ActionChangeFact:   {"fact", "add"},
	model.ActionSetFact:      {"fact", "set"},
	model.ActionRoll:         {"roll", "times"},
}

// given lists the fields that are set, apart from the player.
func (in StepInput) given() (fields []string) {
	for _, field := range []struct {
		name  string
		isSet bool
	}{
		{"currency", in.Currency != nil}, {"item", in.Item != nil}, {"fact", in.Fact != nil}, {"roll", in.Roll != nil},
		{"amount", in.Amount != nil}, {"quantity", in.Quantity != nil}, {"add", in.Add != nil}, {"set", in.Set != nil},
		{"times", in.Times != nil},
	} {
		if field.isSet {
			fields = append(fields, field.name)
		}
	}
	return fields
}

// Read returns the step, or refuses what is wrong whatever the content and the holdings are.
func (in StepInput) Read(index int) (*model.TransactionStep, error) {
	step := &model.TransactionStep{Index: index, Player: in.Player}
	switch given := strings.Join(in.given(), ", "); given {
	case "currency, amount":
		if in.Amount.Fault != "" {
			return nil, model.Refusef(shop.CodeInvalidAmount, "%s", in.Amount.Fault).At("amount")
		}
		step.Action, step.Key, step.Amount = model.ActionChangeWallet, *in.Currency, int64(in.Amount.Money)
	case "item, quantity":
		step.Action, step.Key, step.Amount = model.ActionChangeItem, *in.Item, int64(*in.Quantity)
	case "fact, add":
		step.Action, step.Key, step.Amount = model.ActionChangeFact, *in.Fact, int64(*in.Add)
	case "fact, set":
		step.Action, step.Key, step.Amount = model.ActionSetFact, *in.Fact, int64(*in.Set)
	case "roll":
		step.Action, step.Key, step.Amount = model.ActionRoll, *in.Roll, 1
	case "roll, times":
		step.Action, step.Key, step.Amount = model.ActionRoll, *in.Roll, int64(*in.Times)
	default:
		return nil, model.Refusef(model.CodeInvalidInput, "besides its player, a step has one of {currency, amount}, {item, quantity}, "+
			"{fact, add}, {fact, set} and {roll, times}; this one has {%s}", given)
	}
	switch {
	case step.Action == model.ActionRoll && step.Amount < 1:
		return nil, model.Refusef(shop.CodeInvalidAmount, "times must be above 0").At("times")
	case step.Action != model.ActionSetFact && step.Amount == 0:
		field := fieldsOf[step.Action].amount
		return nil, model.Refusef(shop.CodeInvalidAmount, "%s must not be 0; leave the step out", field).At(field)
	}
	return step, nil
}

// CheckForm refuses a requirement that is wrong whatever the holdings are.
func (r Requirement) CheckForm() error {
	switch {
	case !shop.ValidKey(r.Fact):
		return model.Refusef(model.CodeInvalidInput, "a key has 1 to %d bytes and no control characters", shop.MaxKeyBytes).At("fact")
	case !slices.Contains(shop.Operators, r.Operator):
		return model.Refusef(model.CodeInvalidInput, "%.20q is not an operator; write one of %s", r.Operator, strings.Join(shop.Operators, " ")).
			At("operator")
	}
	return nil
}

var sourcePattern = regexp.MustCompile(`^\PC*$`)

// CheckSource refuses a source that is not a short label.
func CheckSource(source string) error {
	if utf8.RuneCountInString(source) > 64 || !sourcePattern.MatchString(source) {
		return model.Refusef(model.CodeInvalidInput, "a source is one line of at most 64 characters, such as quest").At("source")
	}
	return nil
}
