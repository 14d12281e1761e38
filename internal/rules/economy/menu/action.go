package menu

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// Click is a way in which a player can press a slot.
type Click string

// The clicks that are defaults.
const (
	LeftClick      Click = "LEFT_CLICK"
	RightClick     Click = "RIGHT_CLICK"
	ShiftLeftClick Click = "SHIFT_LEFT_CLICK"
)

// Clicks lists every click.
var Clicks = []Click{
	LeftClick, RightClick, ShiftLeftClick, "SHIFT_RIGHT_CLICK", "MIDDLE_CLICK", "DOUBLE_CLICK",
	"NUMBER_KEY_1", "NUMBER_KEY_2", "NUMBER_KEY_3", "NUMBER_KEY_4", "NUMBER_KEY_5",
	"NUMBER_KEY_6", "NUMBER_KEY_7", "NUMBER_KEY_8", "NUMBER_KEY_9", "DROP", "DROP_ALL", "SWAP_OFFHAND",
	"MOVE_UP", "MOVE_DOWN", "MOVE_LEFT", "MOVE_RIGHT", "JUMP", "SNEAK", "SPRINT", "SCROLL_UP", "SCROLL_DOWN",
}

// Action is what a click does.
type Action string

// The actions. All but OpenView are spelled as a layout's buttonType.
const (
	Buy         Action = "BUY_1"
	Sell        Action = "SELL_1"
	BuyStack    Action = "BUY_STACK"
	SellStack   Action = "SELL_STACK"
	BuyMax      Action = "BUY_MAX"
	SellAll     Action = "SELL_ALL"
	BuyCustom   Action = "BUY_CUSTOM"
	SellCustom  Action = "SELL_CUSTOM"
	BuySubmenu  Action = "BUY_SUBMENU"
	SellSubmenu Action = "SELL_SUBMENU"
	NextPage    Action = "NEXT_PAGE"
	PrevPage    Action = "PREV_PAGE"
	Info        Action = "INFO"
	Close       Action = "CLOSE"
	Back        Action = "BACK"
	OpenView    Action = "OPEN_VIEW"
)

var navigationActions = []Action{NextPage, PrevPage, Info, Close, Back}

const navigationField = "navigationClick"

// productAction describes an action that needs a product.
type productAction struct {
	// field is the key in interactionConfig that picks the click.
	field string
	click Click
	side  model.Side
	// measure is empty for an action that does not trade by itself.
	measure shop.Measure
}

var productActions = map[Action]productAction{
	Buy:         {"buy1Click", LeftClick, model.Buy, shop.Exactly},
	Sell:        {"sell1Click", RightClick, model.Sell, shop.Exactly},
	BuyStack:    {"buyStackClick", LeftClick, model.Buy, shop.Stack},
	SellStack:   {"sellStackClick", LeftClick, model.Sell, shop.Stack},
	BuyMax:      {"buyMaxClick", LeftClick, model.Buy, shop.Most},
	SellAll:     {"sellAllClick", LeftClick, model.Sell, shop.Most},
	BuyCustom:   {"buyCustomClick", LeftClick, model.Buy, ""},
	SellCustom:  {"sellCustomClick", LeftClick, model.Sell, ""},
	BuySubmenu:  {"buySubmenuClick", ShiftLeftClick, model.Buy, ""},
	SellSubmenu: {"sellSubmenuClick", ShiftLeftClick, model.Sell, ""},
}

// NeedsProduct reports whether the action is about a product.
func (a Action) NeedsProduct() bool {
	_, ok := productActions[a]
	return ok
}

// opensSubmenu reports whether the action shows a product's submenu.
func (a Action) opensSubmenu() bool { return a == BuySubmenu || a == SellSubmenu }

// asksAmount reports whether the action opens the quantity dialog.
func (a Action) asksAmount() bool { return a == BuyCustom || a == SellCustom }

// Side returns the side that an action on a product is about.
func (a Action) Side() model.Side { return productActions[a].side }

// Measure returns how the action's trade finds its quantity, and false if it does not trade by itself.
func (a Action) Measure() (shop.Measure, bool) {
	measure := productActions[a].measure
	return measure, measure != ""
}

// Binding ties one click on a slot to an action.
type Binding struct {
	Click  Click  `json:"c"`
	Action Action `json:"a"`
	// Quantity is the units of Buy and Sell.
	Quantity int `json:"n,omitempty"`
	// View is where OpenView leads, in Shop if that is another shop.
	View string `json:"v,omitempty"`
	Shop string `json:"s,omitempty"`
}

// clickTable is a shop's interactionConfig.
type clickTable struct {
	byAction   map[Action]Click
	navigation Click
}

func readClickTable(n shape.Node) clickTable {
	table := clickTable{map[Action]Click{}, shape.Word(n.Key(navigationField).Nullable(), LeftClick, Clicks...)}
	fields := []string{navigationField}
	for _, name := range shop.Actions {
		if action, ok := productActions[Action(name)]; ok {
			table.byAction[Action(name)] = shape.Word(n.Key(action.field).Nullable(), action.click, Clicks...)
			fields = append(fields, action.field)
		}
	}
	for _, member := range n.Members() {
		if !slices.Contains(fields, member.Name()) && !strings.HasPrefix(member.Name(), "_") {
			member.Warnf(codeNoEffect, "is not a known key%s", shape.Suggest(member.Name(), fields))
		}
	}
	return table
}

func (t clickTable) of(action Action) Click {
	if click, ok := t.byAction[action]; ok {
		return click
	}
	return t.navigation
}

// clash is two actions of a product that are bound to the same click. Only won can be used.
type clash struct {
	lost, won Binding
}

// productBindings gives each of a product's actions its click. If two have the same click, shiftAction wins over
// secondaryAction, which wins over primaryAction.
func (t clickTable) productBindings(product *shop.Product, hasSubmenu bool) (bindings []Binding, clashes []clash) {
	for _, name := range []shop.Action{product.PrimaryAction, product.SecondaryAction, product.ShiftAction} {
		action := Action(name)
		if product.DisplayOnly || !action.NeedsProduct() || action.opensSubmenu() && !hasSubmenu {
			continue
		}
		binding := Binding{Click: t.of(action), Action: action}
		if action == Buy || action == Sell {
			binding.Quantity = 1
		}
		at := slices.IndexFunc(bindings, func(b Binding) bool { return b.Click == binding.Click })
		if at < 0 {
			bindings = append(bindings, binding)
			continue
		}
		if lost := bindings[at]; lost != binding && (!lost.Action.opensSubmenu() || !action.opensSubmenu()) {
			clashes = append(clashes, clash{lost, binding})
		}
		bindings[at] = binding
	}
	return bindings, clashes
}

// ParseQuantity reads a quantity that is written in ASCII digits.
func ParseQuantity(typed string) (int, bool) {
	quantity, err := strconv.ParseInt(strings.TrimSpace(typed), 10, 64)
	if err != nil || quantity < 1 || quantity > math.MaxInt32 {
		return 0, false
	}
	return int(quantity), true
}

// asciiDigit turns a digit of any script into the ASCII one, and leaves other characters alone.
// Unicode keeps digits in runs of ten that start with zero, and some runs follow each other.
func asciiDigit(character rune) rune {
	if !unicode.IsDigit(character) {
		return character
	}
	first := character
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (character-first)%10
}
