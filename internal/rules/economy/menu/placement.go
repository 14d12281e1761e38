package menu

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
)

// placement says where a screen's products go.
type placement struct {
	// pins holds the products that keep one slot on every page.
	pins map[int]*shop.Product
	// flowing holds the other products, which fill slots in order, page after page.
	flowing []*shop.Product
	slots   []int
	// overflowed is set if pinned products took every marker. The slots are then the free cells of the content area.
	overflowed bool
}

// mainScreen composes a view and places its products, adding the default layout
// where it applies. The products are the shop's own, followed by some of its pools'.
func (p *Plan) mainScreen(v *view, products []*shop.Product, meets func(shop.Criteria) bool, reporter *reporter) (*screen, placement) {
	if v != nil && v.category != nil {
		drawn := products[len(p.Shop.Products):]
		products = slices.DeleteFunc(slices.Clone(v.category.Products), func(product *shop.Product) bool {
			return product.Pool != nil && !slices.Contains(drawn, product)
		})
	}
	s := p.composeMain(v, meets, reporter)
	switch {
	case len(s.markers) > 0:
	case !p.showsProducts(v):
		s.content = area{}
		return s, placement{}
	case p.defaultLayout:
		p.addDefaultLayout(s, len(products))
	}
	return s, s.placeProducts(products, reporter)
}

func (s *screen) placeProducts(products []*shop.Product, reporter *reporter) placement {
	placed := placement{pins: map[int]*shop.Product{}}
	for _, product := range products {
		if slot, fault := s.pin(product, placed.pins); slot >= 0 {
			placed.pins[slot] = product
		} else {
			reporter.unpinned(product, fault)
			placed.flowing = append(placed.flowing, product)
		}
	}
	for _, slot := range s.markers {
		if placed.pins[slot] == nil {
			placed.slots = append(placed.slots, slot)
		}
	}
	placed.overflowed = len(placed.slots) == 0 && len(s.markers) > 0
	if placed.overflowed {
		for i := range s.content.size() {
			if slot := s.content.at(i).slot(); s.cells[slot] == nil && placed.pins[slot] == nil {
				placed.slots = append(placed.slots, slot)
			}
		}
	}
	return placed
}

// pin returns the slot that a product is pinned to, or -1. The fault says why a product with a guiSlot is not pinned.
func (s *screen) pin(product *shop.Product, pins map[int]*shop.Product) (slot int, fault string) {
	switch {
	case product.GUISlot < 0:
		return -1, ""
	case product.GUISlot >= s.content.size():
		return -1, "lies outside the content area"
	}
	slot = s.content.at(product.GUISlot).slot()
	switch holder := s.cells[slot]; {
	case pins[slot] != nil:
		return -1, "is held by an earlier item"
	case holder != nil && holder.action != "":
		return -1, "is held by a button"
	}
	return slot, ""
}

func (p placement) pages() int {
	if len(p.slots) == 0 {
		return 1
	}
	return max((len(p.flowing)+len(p.slots)-1)/len(p.slots), 1)
}

// onPage returns the product in each slot of one page.
func (p placement) onPage(page int) (products [maxCells]*shop.Product) {
	for slot, product := range p.pins {
		products[slot] = product
	}
	for i, slot := range p.slots {
		if at := page*len(p.slots) + i; at < len(p.flowing) {
			products[slot] = p.flowing[at]
		}
	}
	return products
}
