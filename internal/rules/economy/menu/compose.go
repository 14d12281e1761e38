package menu

import (
	"cmp"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
)

// maxFramesDrawn bounds the frames of one screen, however they nest.
const maxFramesDrawn = 256

// screen is the layouts on display, flattened onto one grid.
type screen struct {
	grid area
	// content is where products and filler go. It is empty on a view that is not the shop's.
	content area
	// cells holds the element that each slot shows.
	cells [maxCells]*element
	// markers are the slots for products, in the order of filling.
	markers []int
}

func (s *screen) put(e *element, at cell) {
	slot := at.slot()
	if holder := s.cells[slot]; holder != nil && holder.active() && !e.active() {
		return
	}
	wasMarker := s.cells[slot] != nil && s.cells[slot].marker
	s.cells[slot] = e
	if e.marker && !wasMarker {
		s.markers = append(s.markers, slot)
	} else if wasMarker && !e.marker {
		s.markers = slices.DeleteFunc(s.markers, func(marker int) bool { return marker == slot })
	}
}

// composer draws layouts onto a screen.
type composer struct {
	*Plan
	screen   *screen
	ancestry []*view
	// meets judges criteria for the player.
	meets func(shop.Criteria) bool
	// reporter is told of what cannot be drawn. It is nil except at publication.
	reporter *reporter
	// within holds the layouts that are being drawn, outermost first.
	within []*layout
	frames int
}

func meetsAll(shop.Criteria) bool { return true }

// composeMain lays out the product pages of a view, which may be nil.
func (p *Plan) composeMain(v *view, meets func(shop.Criteria) bool, reporter *reporter) *screen {
	root := p.root
	if v != nil && v.category != nil && !p.tabbed() {
		root = cmp.Or(p.layouts[v.category.LayoutID], root)
	}
	c := composer{Plan: p, screen: &screen{grid: p.grid(), content: p.content}, ancestry: p.ancestry(v), meets: meets, reporter: reporter}
	c.draw(root, c.screen.grid)
	return c.screen
}

// composeSubmenu lays out the submenu, which never stands in a shell.
func (p *Plan) composeSubmenu(meets func(shop.Criteria) bool, reporter *reporter) *screen {
	c := composer{Plan: p, screen: &screen{grid: p.standalone(), content: p.standalone()}, meets: meets, reporter: reporter}
	c.draw(p.submenu, c.screen.grid)
	return c.screen
}

// hasMarkers reports whether any view, for any player, has a place for products.
func (p *Plan) hasMarkers() bool {
	return slices.ContainsFunc(p.screens(), func(v *view) bool { return len(p.composeMain(v, meetsAll, nil).markers) > 0 })
}

// screens lists the views that can be shown. A nil entry stands for the menu without a view.
func (p *Plan) screens() []*view {
	if p.tabbed() && len(p.views) > 0 {
		return p.views
	}
	return append([]*view{nil}, p.views...)
}

// showsProducts reports whether a view is one that the shop's products belong on.
func (p *Plan) showsProducts(v *view) bool {
	switch {
	case !p.tabbed() || v == nil || v.category != nil:
		return true
	case len(p.own.views) > 0:
		return p.own.view(v.id) != nil
	}
	return v == cmp.Or(p.view(p.defaultView.id), p.views[0])
}

func (c *composer) draw(l *layout, into area) {
	if l == nil {
		return
	}
	c.within = append(c.within, l)
	for _, e := range l.elements {
		if c.meets(e.visibleIf) {
			c.drawElement(e, into)
		}
	}
	for _, f := range l.frames {
		inner := c.layoutIn(f)
		c.frames++
		if slices.Contains(c.within, inner) || c.frames > maxFramesDrawn {
			c.reporter.endlessFrame(f)
			continue
		}
		c.draw(inner, area{into.origin.plus(f.origin), f.width, f.height})
	}
	c.within = c.within[:len(c.within)-1]
}

// drawElement puts an element on the screen. A marker's cells are relative to the content area, and those of any other
// element to its frame.
func (c *composer) drawElement(e *element, frame area) {
	origin := frame.origin
	if e.marker {
		origin, frame = c.screen.content.origin, c.screen.grid
	}
	c.reporter.drawn(e)
	for _, local := range e.cells {
		switch at := origin.plus(local); {
		case !c.screen.grid.has(at):
			c.reporter.offGrid(e, at, c.screen.grid)
			return
		case !frame.has(at):
			c.reporter.offFrame(e, frame)
		default:
			c.screen.put(e, at)
		}
	}
}

// layoutIn finds what a frame holds: its own layout, or the nearest view's.
func (c *composer) layoutIn(f frame) *layout {
	if f.layoutID != viewFrame {
		return c.reporter.resolve(c.Plan, f.node.Key("layoutId"), f.layoutID)
	}
	for _, v := range c.ancestry {
		if id := v.frames[f.id]; id != "" {
			return c.reporter.resolve(c.Plan, v.node.Key("frames").Key(f.id), id)
		}
		if named := c.layouts[v.id+"_"+f.id]; named != nil {
			return named
		}
	}
	return nil
}
