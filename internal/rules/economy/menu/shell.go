package menu

import (
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// shell holds the layouts and views of one definition, or of a chain of them.
type shell struct {
	node                      shape.Node
	title                     shop.Text
	layouts                   map[string]*layout
	views                     []*view
	main, defaultView, baseID reference
}

// reference is an id, with the node at which it is written.
type reference struct {
	node shape.Node
	id   string
}

func (r reader) reference(n shape.Node) reference { return reference{n, readString(n)} }

func (r reader) shell(n shape.Node) *shell {
	read := &shell{
		node: n, title: shop.ReadText(r.definition, n.Key("title"), ""), layouts: map[string]*layout{},
		main: r.reference(n.Key("mainLayoutId")), defaultView: r.reference(n.Key("defaultViewId")), baseID: r.reference(n.Key("baseMenuId")),
	}
	for _, layout := range shape.Each(n.Key("layoutPool").Nullable(), 0, maxLayouts, r.layout) {
		if read.layouts[layout.id] != nil {
			layout.node.Key("id").Failf("repeats the layout id %.80q", layout.id)
		}
		read.layouts[layout.id] = layout
	}
	for _, declared := range shape.Each(n.Key("views").Nullable(), 0, maxViews, r.view) {
		if read.view(declared.id) != nil {
			declared.node.Key("id").Failf("repeats the view id %.80q", declared.id)
		}
		read.views = append(read.views, declared)
	}
	return read
}

// over returns s with what it inherits from base. A view that replaces one of base's keeps that view's index.
func (s shell) over(base *shell) shell {
	layouts := maps.Clone(base.layouts)
	maps.Copy(layouts, s.layouts)
	views := slices.Clone(base.views)
	for _, own := range s.views {
		if at := slices.Index(views, base.view(own.id)); at >= 0 {
			views[at] = own
		} else {
			views = append(views, own)
		}
	}
	s.layouts, s.views, s.baseID = layouts, views, base.baseID
	if s.main.id == "" {
		s.main = base.main
	}
	if s.defaultView.id == "" {
		s.defaultView = base.defaultView
	}
	s.title = s.title.Or(base.title)
	return s
}

// inherit merges the chain of base menus under the shop's own layouts and views.
func (p *Plan) inherit(shells map[string]*shell) {
	p.shell = *p.own
	seen := map[string]bool{}
	for next := p.baseID; next.id != ""; next = p.baseID {
		switch {
		case shells[next.id] == nil:
			next.node.FailCodef(codeUnknownShell, "names %.80q, which is not in %s%s", next.id, shop.KindMenus,
				shape.Suggest(next.id, slices.Sorted(maps.Keys(shells))))
			return
		case seen[next.id]:
			next.node.Failf("leads back to %q, so the base menus form a circle", next.id)
			return
		}
		seen[next.id] = true
		p.shell, p.rootShell = p.over(shells[next.id]), next.id
	}
}
