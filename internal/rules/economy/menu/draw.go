package menu

import (
	"cmp"
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// painter fills the slots of one menu.
type painter struct {
	Renderer
	plan *Plan
	menu *Menu
	view *view
	// tokens are those of the whole screen.
	tokens lookup
}

// Draw returns the menu at a position in the renderer's shop. If the view, page or product is not available to this
// player, it draws the nearest one that is.
func (r Renderer) Draw(at Position) *Menu {
	plan := PlanOf(r.Wording.Snapshot, r.Shop.Key)
	p := painter{Renderer: r, plan: plan, view: plan.activeView(at.View, r.Customer), menu: &Menu{
		Position: Position{Shop: plan.Shop.Key}, Rows: plan.Rows(), PageCount: 1, watched: map[string]watchedStock{},
	}}
	p.tokens = p.screenTokens
	if !r.Customer.Meets(plan.Shop.Criteria) {
		p.menu.Title, p.menu.Denied = p.title(), new(r.render(plan.Shop.Texts.CriteriaFail, p.tokens))
		return p.menu
	}
	screen, placed := plan.mainScreen(p.view, r.Products(), r.Customer.Meets, nil)
	p.menu.PageCount = placed.pages()
	p.menu.Position.Page = min(max(at.Page, 0), placed.pages()-1)
	if p.view != nil {
		p.menu.Position.View = p.view.id
	}
	if selected := r.offered(at.Item); selected != nil && plan.submenu != nil {
		p.paintSubmenu(selected)
	} else {
		p.menu.Title, p.menu.Tabs = p.title(), p.tabs()
		p.paint(screen, placed.onPage(p.menu.Position.Page))
	}
	p.ask(at.Question)
	return p.menu
}

// offered returns a product that the player may trade, or nil.
func (r Renderer) offered(key string) *shop.Product {
	if product := r.Product(key); product != nil && !product.DisplayOnly && r.Customer.Meets(product.Criteria) {
		return product
	}
	return nil
}

func (p *painter) paintSubmenu(selected *shop.Product) {
	p.menu.Selected, p.menu.Position.Item, p.menu.Rows = selected, selected.Key, p.plan.rows
	p.tokens = firstOf(p.productTokens(selected), p.screenTokens)
	p.menu.Title = p.render(p.plan.Shop.Texts.SubMenuTitle, p.tokens)
	p.watch(selected)
	screen := p.plan.composeSubmenu(p.Customer.Meets, nil)
	var products [maxCells]*shop.Product
	for _, slot := range screen.markers {
		products[slot] = selected
	}
	p.paint(screen, products)
}

func (p *painter) ask(question *Question) {
	if question == nil || p.offered(question.Item) == nil {
		return
	}
	product, texts := p.offered(question.Item), &p.plan.Shop.Texts
	prompt, tokens := texts.BuyAmountPrompt, firstOf(p.productTokens(product), p.screenTokens)
	if question.Side == model.Sell {
		prompt = texts.SellAmountPrompt
	}
	p.menu.Position.Question = question
	p.menu.Dialog = &Dialog{
		Product: product, Side: question.Side, Prompt: p.render(prompt, tokens), Label: p.render(texts.AmountInputLabel, tokens),
		Confirm: p.render(texts.AmountConfirmButton, tokens), InitialValue: p.render(texts.AmountInputPlaceholder, tokens).Plain(),
		Width: p.plan.Shop.AmountInputWidth, MaxLength: p.plan.Shop.AmountInputMaxLength,
	}
}

func (p *painter) paint(s *screen, products [maxCells]*shop.Product) {
	for index := range s.grid.size() {
		var slot *Slot
		switch e := s.cells[index]; {
		case products[index] != nil:
			slot = p.product(products[index], e)
		case e != nil && !e.marker:
			slot = p.element(e)
		}
		if slot == nil && p.plan.filler != nil && s.content.has(s.grid.at(index)) {
			slot = &Slot{Kind: SlotFiller, Icon: iconOf(p.plan.filler), Display: p.displayOf(p.plan.filler)}
		}
		if slot != nil {
			slot.Index = index
			p.menu.Slots = append(p.menu.Slots, slot)
		}
	}
}

// product draws a product's slot. The element under it may be a marker, any other element, or nil.
func (p *painter) product(product *shop.Product, under *element) *Slot {
	if !p.Customer.Meets(product.Criteria) {
		slot := &Slot{Kind: SlotLocked, Icon: iconOf(p.plan.locked), Display: p.displayOf(p.plan.locked)}
		if slot.Name.IsEmpty() {
			slot.Name = p.snippet("menu.locked", p.tokens)
		}
		return slot
	}
	p.watch(product)
	slot := &Slot{Kind: SlotProduct, Icon: iconOf(product.Item), Product: product, Display: p.describe(product, p.screenTokens)}
	if under == nil || !under.marker || p.Customer.Meets(under.clickableIf) {
		slot.Bindings, _ = p.plan.clicks.productBindings(product, p.plan.submenu != nil && p.menu.Selected == nil)
	}
	return slot
}

func (p *painter) watch(product *shop.Product) {
	ticks := cmp.Or(product.RefreshTicks, p.plan.Shop.DefaultRefreshTicks)
	if product.StockMax > 0 && ticks > 0 {
		p.menu.watched[product.Key] = watchedStock{*p.listing(product).Stock, time.Duration(ticks) * tick}
	}
}

// displayOf returns the name and lore that an icon has by itself.
func (p *painter) displayOf(item *shop.Item) Display {
	if item == nil {
		return Display{}
	}
	return Display{Name: p.render(item.Name, p.tokens), Lore: p.renderLines(nil, item.Lore, p.tokens)}
}

// element draws a button, a tab or decoration. It returns nil for one that is not shown.
func (p *painter) element(e *element) *Slot {
	slot := &Slot{Kind: SlotDecoration, Icon: iconOf(e.icon), Display: p.displayOf(e.icon)}
	if e.name.Source != "" {
		slot.Name = p.render(e.name, p.tokens)
	}
	slot.Lore = append(slot.Lore, p.renderLines(p.menu.Selected, e.lore, p.tokens)...)
	switch {
	case e.action == OpenView:
		return p.tab(e, slot)
	case e.snippet != "":
		return p.defaultButton(e, slot)
	case e.action != "":
		slot.Kind = SlotButton
		p.bind(e, slot)
	case e.icon == nil && slot.Name.IsEmpty() && len(slot.Lore) == 0:
		return nil
	}
	return slot
}

func (p *painter) bind(e *element, slot *Slot) {
	if !p.applies(e.action) || !p.Customer.Meets(e.clickableIf) {
		return
	}
	slot.Bindings = []Binding{{Click: p.plan.clicks.of(e.action), Action: e.action, Quantity: e.quantity}}
	if e.action.NeedsProduct() {
		slot.Product = p.menu.Selected
	}
}

// applies reports whether a button has anything to do on this screen.
func (p *painter) applies(action Action) bool {
	inSubmenu, page := p.menu.Selected != nil, p.menu.Position.Page
	switch action {
	case NextPage:
		return !inSubmenu && page < p.menu.PageCount-1
	case PrevPage:
		return !inSubmenu && page > 0
	}
	return inSubmenu || !action.NeedsProduct()
}

// defaultButton draws a button of the default layouts, or returns nil if it would do nothing. The button also accepts the
// navigation click.
func (p *painter) defaultButton(e *element, slot *Slot) *Slot {
	p.bind(e, slot)
	if slot.Bindings == nil || slot.Product != nil && !p.tradable(slot.Product, e.action) {
		return nil
	}
	if first := slot.Bindings[0]; first.Click != p.plan.clicks.navigation {
		first.Click = p.plan.clicks.navigation
		slot.Bindings = slices.Insert(slot.Bindings, 0, first)
	}
	slot.Kind, slot.Name = SlotButton, p.snippet(e.snippet, firstOf(richtext.Values{"amount": number(e.quantity)}.Lookup, p.tokens))
	return slot
}

func (p *painter) tradable(product *shop.Product, action Action) bool {
	listing := p.listing(product)
	if action.Side() == model.Sell {
		return listing.ListSellPrice != nil && (action != SellAll || product.SellAllEnabled)
	}
	return (listing.ListBuyPrice != nil || barterable(product)) && (action != BuyMax || product.BuyMaxEnabled)
}
