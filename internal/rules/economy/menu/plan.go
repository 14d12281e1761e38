// Package menu works out what a shop's menu shows to one player, and what each
// click on it means. A client only draws the slots and reports clicks.
package menu

import (
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// These bound the work of drawing and checking one menu.
const (
	maxLayouts  = 256
	maxElements = 512
	maxViews    = 128
)

// Plan is all that a revision says about one shop's menu.
type Plan struct {
	Shop *shop.Shop

	// shell is the shop's own layouts and views over those of its base menus.
	shell
	own *shell
	// rootShell is the key of the last base menu, and empty unless the shop is a tab.
	rootShell string
	rows      int
	content   area
	// root is nil where the default layout applies.
	root, submenu  *layout
	defaultLayout  bool
	filler, locked *shop.Item
	clicks         clickTable
	// siblingViews are declared by other shops in the same shell.
	siblingViews []*view
	// productNodes holds the nodes of the shop's own products, by pointer.
	productNodes map[string]shape.Node
}

// Rows returns the height of the shop's main menu.
func (p *Plan) Rows() int { return p.grid().height }

func (p *Plan) tabbed() bool { return p.rootShell != "" }

func (p *Plan) grid() area {
	switch {
	case !p.tabbed():
		return p.standalone()
	case p.main.id != "" && p.layouts[p.main.id+extendedSuffix] != nil:
		return area{width: Columns, height: extendedRows}
	}
	return area{width: Columns, height: standardRows}
}

func (p *Plan) standalone() area { return area{width: Columns, height: p.rows} }

// extendedSuffix ends the id of the ten-row layout that replaces a shell's root.
const extendedSuffix = "_extended"

type plans struct {
	byShop   map[string]*Plan
	findings []content.Finding
}

var derivedPlans = content.Derive(readPlans, shop.KindMenus)

// PlanOf returns the menu of a shop, or nil if there is no such shop.
func PlanOf(snapshot *content.Snapshot, shopKey string) *Plan {
	return derivedPlans.Of(snapshot).byShop[shopKey]
}

// Check is the content.Check of shop menus and their shells.
func Check(snapshot *content.Snapshot) []content.Finding {
	// The shop's reader has already said what is wrong with the fields that both read.
	known := map[content.Finding]bool{}
	for _, finding := range shop.Check(snapshot) {
		finding.Code = codeInvalid
		known[finding] = true
	}
	findings := slices.DeleteFunc(slices.Clone(derivedPlans.Of(snapshot).findings), func(f content.Finding) bool { return known[f] })
	return append(findings, checkPlaceholders(snapshot)...)
}

func readPlans(snapshot *content.Snapshot) plans {
	type opened struct {
		definition *content.Definition
		report     *shape.Report
	}
	var roots []opened
	open := func(definition *content.Definition) (reader, shape.Node) {
		root, report := shape.Read(definition.Body, codeInvalid)
		roots = append(roots, opened{definition, report})
		return reader{snapshot, definition}, root
	}
	shells := map[string]*shell{}
	for _, definition := range snapshot.Definitions(shop.KindMenus) {
		r, root := open(definition)
		shells[definition.Key] = r.shell(root)
	}
	all := plans{byShop: map[string]*Plan{}}
	var ordered []*Plan
	for _, s := range shop.Of(snapshot).Shops {
		r, root := open(s.Definition)
		plan := r.plan(root, s, shells)
		all.byShop[s.Key], ordered = plan, append(ordered, plan)
	}
	linkSiblings(ordered)
	for _, plan := range ordered {
		plan.check()
	}
	for _, root := range roots {
		all.findings = append(all.findings, root.definition.Findings(root.report)...)
	}
	return all
}

func (r reader) plan(n shape.Node, s *shop.Shop, shells map[string]*shell) *Plan {
	plan := &Plan{
		Shop: s, own: r.shell(n), rows: readRows(n.Key("rows")), clicks: readClickTable(n.Key("interactionConfig").Nullable()),
		filler: r.item(n.Key("fillerItem")), locked: r.item(n.Key("lockedItem")), productNodes: map[string]shape.Node{},
	}
	for _, item := range n.Key("items").Items(0, shape.Unbounded) {
		plan.productNodes[item.Pointer()] = item
	}
	plan.inherit(shells)
	plan.addCategories()
	plan.content = plan.standalone()
	if plan.tabbed() {
		plan.content = readContentArea(n, plan.grid())
	}
	plan.root = plan.resolve(plan.main)
	if plan.grid().height == extendedRows {
		plan.root = plan.layouts[plan.main.id+extendedSuffix]
	}
	plan.defaultLayout = !plan.hasMarkers() && (plan.main.id == "" || plan.tabbed() && len(plan.own.layouts) == 0)
	plan.submenu = plan.resolve(r.reference(n.Key("subMenuLayoutId")))
	if plan.submenu == nil && plan.defaultLayout {
		plan.submenu = defaultSubmenu(plan.rows)
	}
	return plan
}

func readRows(n shape.Node) int {
	written := readInt(n, standardRows)
	rows := min(max(written, 1), standardRows)
	if rows != written {
		n.Warnf(codeNoEffect, "is %d, which counts as %d", written, rows)
	}
	return rows
}

func readContentArea(n shape.Node, grid area) area {
	content := area{
		cell{readInt(n.Key("contentX"), 0), readInt(n.Key("contentY"), 2)},
		readInt(n.Key("contentColumns"), Columns), readInt(n.Key("contentRows"), 3),
	}
	if content.width < 1 || content.height < 1 || !grid.has(content.origin) || !grid.has(content.at(content.size()-1)) {
		n.Key("contentRows").FailCodef(codeOffGrid,
			"contentX, contentY, contentColumns and contentRows make a rectangle of %d by %d at (%d, %d), which does not fit the grid of %d by %d",
			content.width, content.height, content.origin.x, content.origin.y, grid.width, grid.height)
		return grid
	}
	return content
}

// resolve returns the layout that a field names, or nil.
func (p *Plan) resolve(ref reference) *layout {
	found := p.layouts[ref.id]
	switch {
	case ref.id == "":
		return nil
	case found == nil:
		ref.node.FailCodef(codeUnknownLayout, "names %.80q, which is not a layout of shop %q%s", ref.id, p.Shop.Key,
			shape.Suggest(ref.id, slices.Sorted(maps.Keys(p.layouts))))
	case found.unsupported != "":
		ref.node.FailCodef(codeUnknownLayout, "names %.80q, a layout of case %.40q; only simple and frame layouts can be drawn", ref.id,
			found.unsupported)
	}
	return found
}
