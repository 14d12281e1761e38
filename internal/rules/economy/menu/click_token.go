package menu

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

const maxClickTokenBytes = 64 << 10

// ClickToken is the API's Menu.ticket, which a client sends back with a click. It holds the menu's position and what each
// slot offered. A click therefore means what the player saw, however the shop has changed since, and no server has to
// remember the menu.
//
// It is not signed, because it grants nothing: who may trade what is decided
// again on every click.
type ClickToken struct {
	Setting  string `json:"setting"`
	Channel  string `json:"channel"`
	Revision string `json:"revision"`
	Player   string `json:"player,omitempty"`
	// Locale is the reader's preference, which the next menu keeps.
	Locale string `json:"locale,omitempty"`
	// Opening names the open menu that this drawing belongs to, if any.
	Opening  string      `json:"opening,omitempty"`
	Position Position    `json:"at"`
	Groups   []slotGroup `json:"offers,omitempty"`
}

// slotGroup is a set of bindings, with the slots that share it and the product in each.
type slotGroup struct {
	Bindings []Binding      `json:"do"`
	Slots    map[int]string `json:"in"`
}

// For returns the click token of one drawing.
func (t ClickToken) For(menu *Menu) ClickToken {
	t.Position, t.Groups = menu.Position, nil
	for _, slot := range menu.Slots {
		if len(slot.Bindings) == 0 {
			continue
		}
		at := slices.IndexFunc(t.Groups, func(o slotGroup) bool { return slices.Equal(o.Bindings, slot.Bindings) })
		if at < 0 {
			at, t.Groups = len(t.Groups), append(t.Groups, slotGroup{slot.Bindings, map[int]string{}})
		}
		t.Groups[at].Slots[slot.Index] = orZero(slot.Product).Key
	}
	return t
}

// World returns the world that the menu was drawn in.
func (t ClickToken) World() model.World { return model.World{Setting: t.Setting, Channel: t.Channel} }

// String returns the opaque form.
func (t ClickToken) String() string {
	data, _ := json.Marshal(t) // It holds only strings and numbers.
	return base64.RawURLEncoding.EncodeToString(data)
}

var errBadClickToken = errors.New("this is not the ticket of a menu; send back Menu.ticket unchanged")

// ParseClickToken reads the opaque form.
func ParseClickToken(text string) (ClickToken, error) {
	var token ClickToken
	if len(text) > maxClickTokenBytes {
		return token, errBadClickToken
	}
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(data, &token) != nil || !token.valid() {
		return ClickToken{}, errBadClickToken
	}
	return token, nil
}

func (t ClickToken) valid() bool {
	if question := t.Position.Question; question != nil && question.Side != model.Buy && question.Side != model.Sell {
		return false
	}
	for _, o := range t.Groups {
		for _, binding := range o.Bindings {
			if !binding.Action.NeedsProduct() && binding.Action != OpenView && !slices.Contains(navigationActions, binding.Action) {
				return false
			}
		}
	}
	if t.Opening != "" && !shop.ValidKey(t.Opening) {
		return false
	}
	return shop.ValidKey(t.Setting) && shop.ValidKey(t.Channel) && shop.ValidKey(t.Position.Shop) && t.Revision != ""
}

// Step is what a click asks for.
type Step struct {
	// Action is empty for a click that does nothing.
	Action Action
	// Next is where the player is afterwards.
	Next Position
	// Order is the trade to make, if any.
	Order *Order
	// BadAmount is set for a typed quantity that is not one.
	BadAmount bool
}

// Order is a trade, with its product named by key.
type Order struct {
	Item     string
	Side     model.Side
	Measure  shop.Measure
	Quantity int
}

// Press interprets a click on a slot, which dismisses an open dialog. With
// typed, an action that would ask for a quantity takes that as the answer.
func (t ClickToken) Press(slot int, click Click, typed *string) Step {
	binding, item := t.bindingAt(slot, click)
	step := Step{Action: binding.Action, Next: t.Position}
	step.Next.Question = nil
	measure, trades := binding.Action.Measure()
	switch action := binding.Action; {
	case trades:
		step.Order = &Order{item, action.Side(), measure, binding.Quantity}
	case action.asksAmount():
		step.Next.Question = &Question{item, action.Side()}
		if typed != nil {
			return answer(step.Next, *typed)
		}
	case action.opensSubmenu():
		step.Next.Item = item
	case action == NextPage:
		step.Next.Page++
	case action == PrevPage:
		step.Next.Page--
	case action == OpenView && binding.Shop != "":
		step.Next = Position{Shop: binding.Shop, View: binding.View}
	case action == OpenView:
		step.Next = Position{Shop: t.Position.Shop, View: binding.View}
	}
	return step
}

func (t ClickToken) bindingAt(slot int, click Click) (Binding, string) {
	for _, o := range t.Groups {
		item, inSlot := o.Slots[slot]
		if at := slices.IndexFunc(o.Bindings, func(b Binding) bool { return b.Click == click }); inSlot && at >= 0 {
			return o.Bindings[at], item
		}
	}
	return Binding{}, ""
}

// Answer interprets a quantity typed into the dialog. It returns false if none is open.
func (t ClickToken) Answer(typed string) (Step, bool) {
	if t.Position.Question == nil {
		return Step{}, false
	}
	return answer(t.Position, typed), true
}

func answer(at Position, typed string) Step {
	question := at.Question
	step := Step{Action: BuyCustom, Next: at}
	if question.Side == model.Sell {
		step.Action = SellCustom
	}
	quantity, valid := ParseQuantity(strings.Map(asciiDigit, typed))
	step.BadAmount = !valid
	if valid {
		step.Order, step.Next.Question = &Order{question.Item, question.Side, shop.Exactly, quantity}, nil
	}
	return step
}

// Before returns where BACK leads: from a submenu to its page, and from a view
// to its parent. It returns false at the top, where BACK closes the menu.
func (p *Plan) Before(at Position) (Position, bool) {
	if at.Item != "" {
		at.Item = ""
		return at, true
	}
	switch v := p.view(at.View); {
	case v == nil:
		return at, false
	case p.view(v.parentID) != nil:
		return Position{Shop: at.Shop, View: v.parentID}, true
	}
	return Position{Shop: at.Shop}, !p.tabbed()
}
