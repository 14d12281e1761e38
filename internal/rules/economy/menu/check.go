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

// reporter reports what goes wrong while a menu is drawn at publication, so
// that the diagnostics come from the code that draws. A nil one reports nothing.
type reporter struct {
	plan      *Plan
	inSubmenu bool
}

// check draws every screen as a player who passes all criteria would see it.
func (p *Plan) check() {
	shown, products := map[*shop.Product]bool{}, p.Shop.AllProducts()
	anyMarker := false
	for _, v := range p.screens() {
		s, placed := p.mainScreen(v, products, meetsAll, &reporter{plan: p})
		anyMarker = anyMarker || len(s.markers) > 0
		p.checkPlacement(s, placed, shown)
	}
	hidden := slices.DeleteFunc(slices.Clone(products), func(product *shop.Product) bool { return shown[product] })
	switch {
	case len(hidden) == 0 || p.main.id != "" && p.root == nil:
	case !anyMarker:
		p.own.main.node.Warnf(codeNoMarker, "the menu has no %s marker, so it does not show %s; add a layout item with that buttonType",
			markerType, listProducts(hidden))
	default:
		p.nodeOf(hidden[0]).Warnf(codeNoRoom, "the menu has no place for %s; add %s markers, free a slot, or add it to a category that is a view",
			listProducts(hidden), markerType)
	}
	if p.submenu != nil {
		p.composeSubmenu(meetsAll, &reporter{plan: p, inSubmenu: true})
	}
	p.checkViews()
	p.checkUnused()
	for _, product := range products {
		p.checkClicks(product)
	}
}

func (p *Plan) checkPlacement(s *screen, placed placement, shown map[*shop.Product]bool) {
	for _, product := range placed.pins {
		shown[product] = true
	}
	if len(placed.slots) == 0 || len(placed.flowing) == 0 {
		return
	}
	for _, product := range placed.flowing {
		shown[product] = true
	}
	if placed.overflowed {
		p.nodeOf(placed.flowing[0]).Warnf(codeItemMoved, "pinned items take every %s marker, so the free cells of the content area hold %s",
			markerType, listProducts(placed.flowing))
	}
	if most := len(placed.flowing) - p.undrawn(placed.flowing); most > len(placed.slots) && !s.has(NextPage) {
		p.own.main.node.Warnf(codeNoRoom, "the menu shows %d of %d products a page, but has no %s button to reach the rest",
			len(placed.slots), most, NextPage)
	}
}

// undrawn counts how many of the pool products in a list are not drawn in any one cycle.
func (p *Plan) undrawn(products []*shop.Product) (count int) {
	for _, pool := range p.Shop.Pools {
		if pool.DisplayCount > 0 && slices.ContainsFunc(products, func(product *shop.Product) bool { return product.Pool == pool }) {
			count += max(len(pool.Products)-pool.DisplayCount, 0)
		}
	}
	return count
}

func listProducts(products []*shop.Product) string {
	const most = 3
	var names []string
	for _, product := range products[:min(len(products), most)] {
		names = append(names, fmt.Sprintf("%.40q", product.Key))
	}
	if len(products) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(products)-most)
	}
	return strings.Join(names, ", ")
}

// nodeOf returns the node at which to report a problem with a product. For a pool's product that is the shop's itemPools.
func (p *Plan) nodeOf(product *shop.Product) shape.Node {
	if product.Pool != nil {
		return p.own.node.Key("itemPools")
	}
	return p.productNodes[product.Pointer]
}

func (p *Plan) checkClicks(product *shop.Product) {
	_, clashes := p.clicks.productBindings(product, p.submenu != nil)
	for _, c := range clashes {
		p.nodeOf(product).Warnf(codeClickClash,
			"%s and %s of %.40q both take %s, so only %[2]s can be used; set interactionConfig.%[5]s to another click",
			c.lost.Action, c.won.Action, product.Key, c.won.Click, productActions[c.lost.Action].field)
	}
	if p.submenu == nil && (Action(product.PrimaryAction).opensSubmenu() || Action(product.SecondaryAction).opensSubmenu()) {
		p.nodeOf(product).Warnf(codeNoEffect, "%.40q opens the submenu, but the shop has no subMenuLayoutId", product.Key)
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
		if chain := p.ancestry(v); chain[len(chain)-1].parentID == v.id {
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
		p.own.main.node.Warnf(codeNoEffect, "replaces the root layout of %q, so the shell is not drawn; leave it out to keep the shell",
			p.own.baseID.id)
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

func (r *reporter) drawn(e *element) {
	switch {
	case r == nil || e.snippet != "":
	case e.action == OpenView:
		r.plan.checkViewID(e.node.Key("buttonType"), e.view, r.plan.tabTarget)
	case e.action.NeedsProduct() && !r.inSubmenu:
		e.node.Key("buttonType").Warnf(codeNoEffect, "%s acts on the selected product, so it does nothing outside the submenu", e.action)
	}
}

func (r *reporter) offGrid(e *element, at cell, grid area) {
	if r != nil {
		e.node.FailCodef(codeOffGrid, "reaches column %d, row %d; the menu of shop %q has columns 0 to %d and rows 0 to %d",
			at.x, at.y, r.plan.Shop.Key, grid.width-1, grid.height-1)
	}
}

func (r *reporter) offFrame(e *element, frame area) {
	if r != nil {
		e.node.Warnf(codeOffGrid, "is cut off by its frame, which is %d wide and %d high", frame.width, frame.height)
	}
}

func (r *reporter) endlessFrame(f frame) {
	if r != nil {
		f.node.Failf("holds a layout that it is itself part of, or is one of more than %d frames on one screen", maxFramesDrawn)
	}
}

func (r *reporter) unpinned(product *shop.Product, fault string) {
	if r != nil && fault != "" {
		r.plan.nodeOf(product).Warnf(codeItemMoved, "guiSlot %d of %.40q %s, so the item is not pinned", product.GUISlot, product.Key, fault)
	}
}

func (r *reporter) resolve(p *Plan, n shape.Node, id string) *layout {
	if r == nil {
		return p.layouts[id]
	}
	return p.resolve(reference{n, id})
}
