package menu

import (
	"cmp"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// view is one tab.
type view struct {
	node         shape.Node
	id, parentID string
	name, title  shop.Text
	frames       map[string]string
	visibleIf    shop.Criteria
	active       activeStyle
	// category, if any, limits the products that the view shows.
	category *shop.Category
	// shop is the key of the shop that shows the view, if that is another one.
	shop string
}

// activeStyle is how a tab looks while its view is shown.
type activeStyle struct {
	glint           bool
	material        string
	customModelData int
	nameFormat      shop.Text
	loreSuffix      []shop.Text
}

func (r reader) view(n shape.Node) *view {
	style := n.Key("activeStyle").Nullable()
	read := &view{
		node: n, id: n.Key("id").Required().Text(1, shop.MaxKeyBytes), parentID: readString(n.Key("parentId")),
		name: shop.ReadText(r.definition, n.Key("name"), ""), title: shop.ReadText(r.definition, n.Key("title"), ""),
		frames: map[string]string{}, visibleIf: visibility(n),
		active: activeStyle{
			glint: style.Key("glint").BoolOr(true), material: readString(style.Key("material")),
			customModelData: readInt(style.Key("customModelData"), 0),
			nameFormat:      shop.ReadText(r.definition, style.Key("nameFormat"), ""),
			loreSuffix:      r.lines(style.Key("loreSuffix")),
		},
	}
	for _, entry := range n.Key("frames").Nullable().Members() {
		read.frames[entry.Name()] = readString(entry)
	}
	return read
}

func (s *shell) view(id string) *view { return findView(s.views, id) }

func findView(views []*view, id string) *view {
	if at := slices.IndexFunc(views, func(v *view) bool { return v.id == id }); at >= 0 {
		return views[at]
	}
	return nil
}

// addCategories ties each category to the view of the same id. Outside a shell
// every category is a view of its own.
func (p *Plan) addCategories() {
	if !p.tabbed() {
		p.views = nil
	}
	p.views = slices.Clone(p.views)
	for _, category := range p.Shop.Categories {
		if at := slices.Index(p.views, p.view(category.Key)); at >= 0 {
			tied := *p.views[at]
			tied.category, p.views[at] = category, &tied
			tied.name = tied.name.Or(category.DisplayName)
		} else if !p.tabbed() {
			p.views = append(p.views, &view{id: category.Key, name: category.DisplayName, category: category, active: activeStyle{glint: true}})
		}
	}
}

// linkSiblings lets a tab lead to a view that another shop in the same shell declares.
func linkSiblings(all []*Plan) {
	byShell := map[string][]*view{}
	for _, plan := range all {
		for _, own := range plan.own.views {
			if plan.tabbed() && len(byShell[plan.rootShell]) < maxViews {
				linked := *plan.view(own.id)
				linked.shop = plan.Shop.Key
				linked.visibleIf = slices.Concat(linked.visibleIf, plan.Shop.Criteria)
				byShell[plan.rootShell] = append(byShell[plan.rootShell], &linked)
			}
		}
	}
	for _, plan := range all {
		for _, linked := range byShell[plan.rootShell] {
			if plan.own.view(linked.id) == nil && findView(plan.siblingViews, linked.id) == nil {
				plan.siblingViews = append(plan.siblingViews, linked)
			}
		}
	}
}

// tabTarget returns the view that a tab leads to, or nil.
func (p *Plan) tabTarget(id string) *view { return cmp.Or(findView(p.siblingViews, id), p.view(id)) }

// activeView returns the first view that the customer may see, trying the requested one, the default, and then each
// declared one. It skips the views of other shops. Outside a shell it tries only the requested one, and may return nil.
func (p *Plan) activeView(requested string, customer *shop.Customer) *view {
	candidates := []*view{p.view(requested)}
	if p.tabbed() {
		candidates = append(append(candidates, p.view(p.defaultView.id)), p.views...)
	}
	for _, candidate := range candidates {
		if candidate != nil && findView(p.siblingViews, candidate.id) == nil && customer.Meets(candidate.visibleIf) {
			return candidate
		}
	}
	return nil
}

// ancestry returns a view and then its ancestors.
func (p *Plan) ancestry(v *view) []*view {
	var chain []*view
	for ; v != nil && !slices.Contains(chain, v); v = p.view(v.parentID) {
		chain = append(chain, v)
	}
	return chain
}
