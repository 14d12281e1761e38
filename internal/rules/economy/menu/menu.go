package menu

import (
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// tick is the game's unit of time.
const tick = time.Second / 20

// Position is where in a shop's menu a player is.
type Position struct {
	Shop string `json:"shop"`
	View string `json:"view,omitempty"`
	Page int    `json:"page,omitempty"`
	// Item is the key of the product whose submenu is shown.
	Item string `json:"item,omitempty"`
	// Question is set while the quantity dialog is open.
	Question *Question `json:"ask,omitempty"`
}

// Question is what the quantity dialog asks about.
type Question struct {
	Item string     `json:"item"`
	Side model.Side `json:"side"`
}

// Menu is one screen, ready to draw.
type Menu struct {
	// Position is the one asked for, moved to the nearest that exists.
	Position  Position
	Title     richtext.Text
	Rows      int
	PageCount int
	// Slots holds the cells that show something, in order.
	Slots []*Slot
	// Tabs lists the views that the player may see.
	Tabs []Tab
	// Selected is the product of a submenu.
	Selected *shop.Product
	Dialog   *Dialog
	// Denied is the shop's message for a player who fails its criteria. There are no slots then.
	Denied *richtext.Text

	watched map[string]watchedStock
}

// SlotKind says what a slot holds.
type SlotKind string

// The kinds of slot.
const (
	SlotProduct    SlotKind = "PRODUCT"
	SlotLocked     SlotKind = "LOCKED"
	SlotButton     SlotKind = "BUTTON"
	SlotTab        SlotKind = "TAB"
	SlotDecoration SlotKind = "DECORATION"
	SlotFiller     SlotKind = "FILLER"
)

// Slot is one cell of a menu.
type Slot struct {
	Index int
	Kind  SlotKind
	// Icon may be nil.
	Icon *Icon
	Display
	// Product is the product that the slot shows or that its actions trade, if any.
	Product  *shop.Product
	Bindings []Binding
	// Active is set on the tab of the view that is shown.
	Active bool
}

// Column counts from 0, at the left.
func (s *Slot) Column() int { return s.Index % Columns }

// Row counts from 0, at the top.
func (s *Slot) Row() int { return s.Index / Columns }

// Display is the name and the lines that a player reads on a slot.
type Display struct {
	Name richtext.Text
	Lore []richtext.Text
}

// Icon is the picture of a slot.
type Icon struct {
	// Item has no key if it is only a material.
	Item            *shop.Item
	Material        string
	Amount          int
	Glint           bool
	CustomModelData int
}

func iconOf(item *shop.Item) *Icon {
	if item == nil {
		return nil
	}
	return &Icon{Item: item, Material: item.Material, Amount: max(item.Amount, 1)}
}

// Tab is a view that the player can switch to.
type Tab struct {
	Key string
	// Shop is the key of the shop whose menu has the view.
	Shop   string
	Name   richtext.Text
	Active bool
}

// Dialog asks for a quantity.
type Dialog struct {
	Product                *shop.Product
	Side                   model.Side
	Prompt, Label, Confirm richtext.Text
	InitialValue           string
	Width, MaxLength       int
}

type watchedStock struct {
	stock    int
	interval time.Duration
}

// Interval returns the least time between two redraws for changed stock, and
// false if nothing on the menu is redrawn for that.
func (m *Menu) Interval() (time.Duration, bool) {
	return m.leastInterval(func(string, watchedStock) bool { return true })
}

// StockChange reports whether the stock shown differs from an earlier drawing's,
// and how long after that drawing it may be shown.
func (m *Menu) StockChange(earlier *Menu) (time.Duration, bool) {
	return m.leastInterval(func(key string, now watchedStock) bool {
		before, shown := earlier.watched[key]
		return shown && before.stock != now.stock
	})
}

func (m *Menu) leastInterval(counts func(string, watchedStock) bool) (least time.Duration, found bool) {
	for key, watched := range m.watched {
		if counts(key, watched) && (!found || watched.interval < least) {
			least, found = watched.interval, true
		}
	}
	return least, found
}
