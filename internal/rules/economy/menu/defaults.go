package menu

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
)

func defaultButton(action Action, quantity int, snippet, material string, at cell) *element {
	return &element{
		action: action, quantity: quantity, snippet: "menu." + snippet, cells: []cell{at},
		icon: &shop.Item{Material: material, Amount: max(quantity, 1), StackSize: shop.DefaultStackSize},
	}
}

// addDefaultLayout fills the free cells of the content area with markers. A standalone menu keeps its last row for
// buttons. A menu of one row, or a tab, gets two paging buttons, and only if its products do not fit.
func (p *Plan) addDefaultLayout(s *screen, products int) {
	var free []cell
	for i := range s.content.size() {
		if at := s.content.at(i); s.cells[at.slot()] == nil || !s.cells[at.slot()].active() {
			free = append(free, at)
		}
	}
	var buttons []*element
	switch last := s.content.height - 1; {
	case !p.tabbed() && last > 0:
		free = free[:last*Columns]
		buttons = append(pagingButtons(cell{3, last}, cell{5, last}), defaultButton(Close, 0, "close", "BARRIER", cell{4, last}))
		if len(p.Shop.Texts.InfoMessage) > 0 {
			buttons = append(buttons, defaultButton(Info, 0, "info", "BOOK", cell{0, last}))
		}
	case products > len(free) && len(free) > 2 && !s.has(NextPage):
		free, buttons = free[:len(free)-2], pagingButtons(free[len(free)-2], free[len(free)-1])
	}
	marker := &element{marker: true}
	for _, at := range free {
		s.put(marker, at)
	}
	for _, button := range buttons {
		s.put(button, button.cells[0])
	}
}

func pagingButtons(previous, next cell) []*element {
	return []*element{
		defaultButton(PrevPage, 0, "previous_page", "ARROW", previous),
		defaultButton(NextPage, 0, "next_page", "ARROW", next),
	}
}

func (s *screen) has(action Action) bool {
	return slices.ContainsFunc(s.cells[:], func(e *element) bool { return e != nil && e.action == action })
}

// defaultSubmenu has one row of quantities, buying on the left and selling on
// the right, with the product between them and the way back below.
func defaultSubmenu(rows int) *layout {
	const buying, selling = "LIME_STAINED_GLASS_PANE", "RED_STAINED_GLASS_PANE"
	y := (rows - 1) / 2
	return &layout{elements: []*element{
		defaultButton(BuyCustom, 0, "buy_custom", "OAK_SIGN", cell{0, y}),
		defaultButton(BuyMax, 0, "buy_max", buying, cell{1, y}),
		defaultButton(Buy, 10, "buy", buying, cell{2, y}),
		defaultButton(Buy, 1, "buy", buying, cell{3, y}),
		{marker: true, cells: []cell{{4, y}}},
		defaultButton(Sell, 1, "sell", selling, cell{5, y}),
		defaultButton(Sell, 10, "sell", selling, cell{6, y}),
		defaultButton(SellAll, 0, "sell_all", selling, cell{7, y}),
		defaultButton(SellCustom, 0, "sell_custom", "OAK_SIGN", cell{8, y}),
		defaultButton(Back, 0, "back", "ARROW", cell{4, rows - 1}),
	}}
}
