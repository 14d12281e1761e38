package menu

import (
	"cmp"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
)

var breadcrumbSeparator = richtext.Literal(" > ")

func (p *painter) title() richtext.Text {
	for _, v := range p.plan.ancestry(p.view) {
		if v.title.Source != "" {
			return p.render(v.title, p.tokens)
		}
	}
	return p.renderOr(p.plan.title, p.tokens, p.Wording.ShopName(p.plan.Shop))
}

// screenTokens are those that every text of a menu may use.
func (p *painter) screenTokens(token string) (richtext.Text, bool) {
	switch token {
	case "page":
		return number(p.menu.Position.Page + 1), true
	case "pages":
		return number(p.menu.PageCount), true
	case "view", "root", "breadcrumb":
		return p.viewPath(token), true
	}
	return richtext.Text{}, false
}

func (p *painter) viewPath(token string) richtext.Text {
	var names []richtext.Text
	for _, v := range slices.Backward(p.plan.ancestry(p.view)) {
		names = append(names, p.viewName(v))
	}
	switch {
	case len(names) == 0:
		return richtext.Text{}
	case token == "view":
		return names[len(names)-1]
	case token == "root":
		return names[0]
	}
	return richtext.Join(breadcrumbSeparator, names...)
}

func (p *painter) viewName(v *view) richtext.Text { return p.renderOr(v.name, nil, v.id) }

// isActive holds for the view on display and for its ancestors.
func (p *painter) isActive(v *view) bool { return slices.Contains(p.plan.ancestry(p.view), v) }

func (p *painter) tabs() []Tab {
	var tabs []Tab
	for _, declared := range slices.Concat(p.plan.views, p.plan.siblingViews) {
		v := p.plan.tabTarget(declared.id)
		if p.Customer.Meets(v.visibleIf) && !slices.ContainsFunc(tabs, func(tab Tab) bool { return tab.Key == v.id }) {
			tabs = append(tabs, Tab{Key: v.id, Shop: cmp.Or(v.shop, p.plan.Shop.Key), Name: p.viewName(v), Active: p.isActive(v)})
		}
	}
	return tabs
}

// tab finishes the slot of a tab. It returns nil if the player may not see its view.
func (p *painter) tab(e *element, slot *Slot) *Slot {
	target := p.plan.tabTarget(e.view)
	if target == nil || !p.Customer.Meets(target.visibleIf) {
		return nil
	}
	slot.Kind, slot.Active = SlotTab, p.isActive(target)
	if e.name.Source == "" {
		slot.Name = p.viewName(target)
	}
	if len(e.lore) == 0 {
		// The item is only the tab's picture, so its own lore would mislead.
		slot.Lore = nil
	}
	if slot.Icon == nil && target.category != nil {
		slot.Icon = iconOf(target.category.Icon)
	}
	if p.Customer.Meets(e.clickableIf) {
		slot.Bindings = []Binding{{Click: p.plan.clicks.navigation, Action: OpenView, View: target.id, Shop: target.shop}}
	}
	if slot.Active {
		p.highlight(slot, target.active)
	}
	return slot
}

func (p *painter) highlight(slot *Slot, style activeStyle) {
	if slot.Icon == nil && style.material != "" {
		slot.Icon = &Icon{Amount: 1}
	}
	if icon := slot.Icon; icon != nil {
		icon.Glint, icon.Material, icon.CustomModelData = style.glint, cmp.Or(style.material, icon.Material), style.customModelData
	}
	tokens := firstOf(richtext.Values{"name": slot.Name}.Lookup, p.tokens)
	if style.nameFormat.Source != "" {
		slot.Name = p.render(style.nameFormat, tokens)
	}
	slot.Lore = append(slot.Lore, p.renderLines(nil, style.loreSuffix, tokens)...)
}
