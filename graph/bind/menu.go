package bind

import (
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/economy/menus"
	"github.com/lorekeep/lorekeep/internal/service/economy/trading"
)

// Menu shows a drawn screen.
type Menu struct{ *menus.Screen }

// NewMenu shows a screen; nil gives nil.
func NewMenu(screen *menus.Screen) *Menu {
	if screen == nil {
		return nil
	}
	return &Menu{screen}
}

// Shop is the storefront that was drawn.
func (m *Menu) Shop() *Shop { return NewShop(m.Storefront) }

// Columns is the width of the grid.
func (m *Menu) Columns() int { return menu.Columns }

// Page counts from 0.
func (m *Menu) Page() int { return m.Position.Page }

// View is nil outside any view.
func (m *Menu) View() *string { return OrNull(m.Position.View) }

// SelectedItem is nil outside the submenu.
func (m *Menu) SelectedItem() *ShopItem { return m.product(m.Selected) }

func (m *Menu) product(item *shop.Product) *ShopItem {
	if item == nil {
		return nil
	}
	return m.Shop().Item(item.Key)
}

// Slots lists the cells that show something.
func (m *Menu) Slots() []*MenuSlot {
	return Map(m.Screen.Slots, func(slot *menu.Slot) *MenuSlot { return &MenuSlot{slot, m} })
}

// MenuDialog shows the quantity dialog.
type MenuDialog struct {
	*menu.Dialog
	Item *ShopItem
}

// Dialog is nil unless a quantity is being asked for.
func (m *Menu) Dialog() *MenuDialog {
	if m.Screen.Dialog == nil {
		return nil
	}
	return &MenuDialog{m.Screen.Dialog, m.product(m.Screen.Dialog.Product)}
}

// MenuSlot shows one cell.
type MenuSlot struct {
	*menu.Slot
	in *Menu
}

// Item is nil for a slot that has nothing to do with a product.
func (s *MenuSlot) Item() *ShopItem { return s.in.product(s.Product) }

// MenuIcon shows the picture of a slot.
type MenuIcon struct {
	Item            *GameItem
	Material        *string
	Amount          int
	Glint           bool
	CustomModelData int
}

// Icon is nil for a slot without a picture.
func (s *MenuSlot) Icon() *MenuIcon {
	icon := s.Slot.Icon
	if icon == nil {
		return nil
	}
	shown := &MenuIcon{Material: OrNull(icon.Material), Amount: icon.Amount, Glint: icon.Glint, CustomModelData: icon.CustomModelData}
	if icon.Item != nil && icon.Item.Key != "" {
		shown.Item = NewGameItem(s.in.Storefront.Wording, icon.Item)
		if icon.Material == icon.Item.Material {
			// The item's material may be hidden.
			shown.Material = shown.Item.Material()
		}
	}
	return shown
}

// MenuSlotAction shows what one click does.
type MenuSlotAction struct {
	Click    menu.Click
	Action   menu.Action
	Quantity *int
	View     *string

	slot *MenuSlot
}

// Actions lists the slot's clicks.
func (s *MenuSlot) Actions() []*MenuSlotAction {
	return Map(s.Bindings, func(b menu.Binding) *MenuSlotAction {
		return &MenuSlotAction{b.Click, b.Action, OrNull(b.Quantity), OrNull(b.View), s}
	})
}

// Quote is nil for an action that does not trade by itself.
func (a *MenuSlotAction) Quote() (*Quote, error) {
	measure, trades := a.Action.Measure()
	if !trades {
		return nil, nil
	}
	return a.slot.Item().Quote(a.Action.Side(), a.Quantity, measure)
}

// Menu draws the shop's menu.
func (s *Shop) Menu(view *string, page int, item *string) (*Menu, error) {
	at := menu.Position{Page: page}
	if view != nil {
		at.View = *view
	}
	if item != nil {
		at.Item = *item
	}
	screen, err := menus.Draw(s.Front, at)
	return NewMenu(screen), err
}

// Display is the product as its slot shows it.
func (i *ShopItem) Display() (menu.Display, error) {
	return trading.Render(i.Front, func(r menu.Renderer) menu.Display { return r.Describe(i.Product) })
}

// MenuRows is the height of the main menu.
func (s *Shop) MenuRows() int { return menu.PlanOf(s.Front.Wording.Snapshot, s.Key()).Rows() }

// DirectItemCount leaves out the items of pools.
func (s *Shop) DirectItemCount() int { return len(s.Front.Shop.Products) }

// PoolKeys names the pools that the shop draws from.
func (s *Shop) PoolKeys() []string {
	if s.Front.Wording.Hides(shop.KindShops, shop.KindPools) {
		return nil
	}
	return Map(s.Front.Shop.Pools, func(pool *shop.Pool) string { return pool.Key })
}

// Criteria guard the shop.
func (s *Shop) Criteria() []shop.Criterion {
	if s.Front.Wording.Hides(shop.KindShops) {
		return nil
	}
	return s.Front.Shop.Criteria
}

// Criteria guard the product.
func (i *ShopItem) Criteria() []shop.Criterion {
	if i.isDefinitionHidden() {
		return nil
	}
	return i.Product.Criteria
}

// HasName reports whether an author named the product or its item.
func (i *ShopItem) HasName() bool {
	return i.Product.Name.Source != "" || i.Item().item.Name.Source != ""
}
