package menu

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// The codes of this package's diagnostics.
const (
	codeInvalid       = "MENU_INVALID"
	codeNoEffect      = "MENU_NO_EFFECT"
	codeNoMarker      = "MENU_NO_MARKER"
	codeWrongPrefix   = "MENU_WRONG_PREFIX"
	codeUnknownButton = "MENU_UNKNOWN_BUTTON"
	codeUnknownLayout = "MENU_UNKNOWN_LAYOUT"
	codeUnknownShell  = "MENU_UNKNOWN_SHELL"
	codeUnknownView   = "MENU_UNKNOWN_VIEW"
	codeOffGrid       = "MENU_OFF_GRID"
	codeNoRoom        = "MENU_NO_ROOM"
	codeItemMoved     = "MENU_ITEM_MOVED"
	codeClickClash    = "MENU_CLICK_CLASH"
	codePlaceholder   = "MENU_UNKNOWN_PLACEHOLDER"
)

// inspector reports what goes wrong while a menu is drawn at publication, so
// that the diagnostics come from the code that draws. A nil one reports nothing.
type inspector struct {
	plan      *Plan
	inSubmenu bool
}

// check draws every screen as a player who passes all criteria would see it.
func (p *Plan) check() {
	shown, items := map[*shop.Item]bool{}, p.Shop.AllItems()
	anyMarker := false
	for _, v := range p.screens() {
		s, placed := p.mainScreen(v, items, everyone, &inspector{plan: p})
		anyMarker = anyMarker || len(s.markers) > 0
		p.checkPlacement(s, placed, shown)
	}
	hidden := slices.DeleteFunc(slices.Clone(items), func(item *shop.Item) bool { return shown[item] })
	switch {
	case len(hidden) == 0 || p.main.id != "" && p.root == nil:
	case !anyMarker:
		p.own.main.node.Warnf(codeNoMarker, "the menu has no %s marker, so it does not show %s; add a layout item with that buttonType",
			markerType, listItems(hidden))
	default:
		p.nodeOf(hidden[0]).Warnf(codeNoRoom, "the menu has no place for %s; add %s markers, free a slot, or add it to a category that is a view",
			listItems(hidden), markerType)
	}
	if p.submenu != nil {
		p.composeSubmenu(everyone, &inspector{plan: p, inSubmenu: true})
	}
	p.checkViews()
	p.checkUnused()
	for _, item := range items {
		p.checkClicks(item)
	}
}

func (p *Plan) checkPlacement(s *screen, placed placement, shown map[*shop.Item]bool) {
	for _, item := range placed.pins {
		shown[item] = true
	}
	if len(placed.slots) == 0 || len(placed.flowing) == 0 {
		return
	}
	for _, item := range placed.flowing {
		shown[item] = true
	}
	if placed.overflowed {
		p.nodeOf(placed.flowing[0]).Warnf(codeItemMoved, "pinned items take every %s marker, so the free cells of the content area hold %s",
			markerType, listItems(placed.flowing))
	}
	if most := len(placed.flowing) - p.undrawn(placed.flowing); most > len(placed.slots) && !s.has(NextPage) {
		p.own.main.node.Warnf(codeNoRoom, "the menu shows %d of %d products a page, but has no %s button to reach the rest",
			len(placed.slots), most, NextPage)
	}
}

// undrawn counts the pool items among items that a cycle leaves out.
func (p *Plan) undrawn(items []*shop.Item) (count int) {
	for _, pool := range p.Shop.Pools {
		if pool.DisplayCount > 0 && slices.ContainsFunc(items, func(item *shop.Item) bool { return item.Pool == pool }) {
			count += max(len(pool.Items)-pool.DisplayCount, 0)
		}
	}
	return count
}

func listItems(items []*shop.Item) string {
	const most = 3
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, fmt.Sprintf("%.40q", item.Key))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(items)-most)
	}
	return strings.Join(names, ", ")
}

// nodeOf returns the place of an item in its shop, which for a pool's is the list of pools.
func (p *Plan) nodeOf(item *shop.Item) shape.Node {
	if item.Pool != nil {
		return p.own.node.Key("itemPools")
	}
	return p.itemNodes[item.Pointer]
}

func (p *Plan) checkClicks(item *shop.Item) {
	_, clashes := p.clicks.productBindings(item, p.submenu != nil)
	for _, c := range clashes {
		p.nodeOf(item).Warnf(codeClickClash, "%s and %s of %.40q both take %s, so only %[2]s can be used; set interactionConfig.%[5]s to another click",
			c.lost.Action, c.won.Action, item.Key, c.won.Click, itemActions[c.lost.Action].field)
	}
	if p.submenu == nil && (Action(item.PrimaryAction).opensSubmenu() || Action(item.SecondaryAction).opensSubmenu()) {
		p.nodeOf(item).Warnf(codeNoEffect, "%.40q opens the submenu, but the shop has no subMenuLayoutId", item.Key)
	}
}

func (p *Plan) checkViews() {
	if !p.tabbed() {
		if len(p.own.views) > 0 {
			p.own.node.Key("views").Warnf(codeNoEffect, "has no effect without a baseMenuId")
		}
		return
	}
	p.checkViewID(p.defaultView.node, p.defaultView.id, p.view)
	for _, v := range p.views {
		p.checkViewID(v.node.Key("parentId"), v.parentID, p.view)
		if chain := p.lineage(v); chain[len(chain)-1].parentID == v.id {
			v.node.Key("parentId").Failf("leads back to %q, so the views form a circle", v.id)
		}
	}
}

func (p *Plan) checkViewID(n shape.Node, id string, find func(string) *view) {
	if id == "" || find(id) != nil {
		return
	}
	var ids []string
	for _, v := range slices.Concat(p.views, p.siblingViews) {
		ids = append(ids, v.id)
	}
	n.Warnf(codeUnknownView, "names %.80q, which is not a view of shop %q%s", id, p.Shop.Key, shape.Suggest(id, ids))
}

// checkUnused catches the two ways to write a layout and never see it.
func (p *Plan) checkUnused() {
	if p.tabbed() && p.own.main.id != "" && p.root != nil && p.root.frames == nil {
		p.own.main.node.Warnf(codeNoEffect, "replaces the root layout of %q, so the shell is not drawn; leave it out to keep the shell", p.own.baseID.id)
	}
	for _, id := range slices.Sorted(maps.Keys(p.own.layouts)) {
		l := p.own.layouts[id]
		if p.defaultLayout && l != p.submenu && slices.ContainsFunc(l.elements, func(e *element) bool { return e.marker }) {
			p.own.main.node.Warnf(codeUnknownLayout, "names no layout, so the default one is used; did you mean %q?", id)
		}
	}
	for _, category := range p.Shop.Categories {
		if category.LayoutID != "" && p.layouts[category.LayoutID] == nil {
			p.own.node.Key("layoutPool").Warnf(codeUnknownLayout, "has no layout %.80q, which category %q names", category.LayoutID, category.Key)
		}
	}
}

func (i *inspector) drawn(e *element) {
	switch {
	case i == nil || e.snippet != "":
	case e.action == OpenView:
		i.plan.checkViewID(e.node.Key("buttonType"), e.view, i.plan.tabTarget)
	case e.action.NeedsItem() && !i.inSubmenu:
		e.node.Key("buttonType").Warnf(codeNoEffect, "%s acts on the selected product, so it does nothing outside the submenu", e.action)
	}
}

func (i *inspector) offGrid(e *element, at cell, grid area) {
	if i != nil {
		e.node.FailCodef(codeOffGrid, "reaches column %d, row %d; the menu of shop %q has columns 0 to %d and rows 0 to %d",
			at.x, at.y, i.plan.Shop.Key, grid.width-1, grid.height-1)
	}
}

func (i *inspector) offFrame(e *element, frame area) {
	if i != nil {
		e.node.Warnf(codeOffGrid, "is cut off by its frame, which is %d wide and %d high", frame.width, frame.height)
	}
}

func (i *inspector) endlessFrame(f frame) {
	if i != nil {
		f.node.Failf("holds a layout that it is itself part of, or is one of more than %d frames on one screen", maxFramesDrawn)
	}
}

func (i *inspector) unpinned(item *shop.Item, fault string) {
	if i != nil && fault != "" {
		i.plan.nodeOf(item).Warnf(codeItemMoved, "guiSlot %d of %.40q %s, so the item is not pinned", item.GUISlot, item.Key, fault)
	}
}

func (i *inspector) resolve(p *Plan, n shape.Node, id string) *layout {
	if i == nil {
		return p.layouts[id]
	}
	return p.resolve(reference{place{node: n}, id})
}
