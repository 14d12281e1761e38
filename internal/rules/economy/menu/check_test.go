package menu_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

func TestDiagnostics(t *testing.T) {
	one, row := products(1, nil)+",", markers(0, 0, 2)
	for _, c := range []struct{ fields, kinds, want string }{
		{one + mainLayout(row), "", ""},
		{one, "", ""},
		{one + mainLayout(), "", `warning MENU_NO_MARKER: mainLayoutId: the menu has no SHOP_ITEM marker, so it does not show "i0"`},
		{one + mainLayout(row, `{"buttonType": "CLOSE", "x": 3}`), "",
			`warning MENU_WRONG_PREFIX: layoutPool.0.items.1.buttonPrefix: is "", so the button "CLOSE" does nothing`},
		{one + mainLayout(row, button("close", 3, 0)), "",
			`warning MENU_UNKNOWN_BUTTON: layoutPool.0.items.1.buttonType: is "close", so the button does nothing; did you mean "CLOSE"?`},
		{one + mainLayout(row, button("BUY_MAX", 3, 0)), "",
			`warning MENU_NO_EFFECT: layoutPool.0.items.1.buttonType: BUY_MAX acts on the selected product`},
		{one + `"subMenuLayoutId": "q", "layoutPool": [{"id": "q", "items": [` + button("BUY_1:0", 3, 0) + `]}]`, "",
			`error MENU_INVALID: layoutPool.0.items.0.buttonType: asks for 0 units`},
		{one + `"mainLayoutId": "mian", "layoutPool": [{"id": "main"}]`, "",
			`error MENU_UNKNOWN_LAYOUT: mainLayoutId: names "mian", which is not a layout of shop "s"; did you mean "main"?`},
		{`"mainLayoutId": "m", "layoutPool": [{"case": "scrollable", "value": {"id": "m"}}]`, "",
			`error MENU_UNKNOWN_LAYOUT: mainLayoutId: names "m", a layout of case "scrollable"`},
		{one + `"layoutPool": [{"id": "main", "items": [` + row + `]}]`, "",
			`warning MENU_UNKNOWN_LAYOUT: mainLayoutId: names no layout, so the default one is used; did you mean "main"?`},
		{one + mainLayout(markers(1, 0, 2147483647)), "", `error MENU_OFF_GRID: layoutPool.0.items.0: reaches column 9, row 0`},
		{products(3, nil) + "," + mainLayout(row), "",
			`warning MENU_NO_ROOM: mainLayoutId: the menu shows 2 of 3 products a page, but has no NEXT_PAGE button`},
		{products(2, map[int]string{0: `"guiSlot": 0`}) + `, "rows": 1,` + mainLayout(`{"item": "pane", "direction": "right", "count": 9}`,
			markers(0, 0, 1)), "",
			`warning MENU_NO_ROOM: items.1: the menu has no place for "i1"`},
		{products(2, map[int]string{0: `"guiSlot": 0`}) + "," + mainLayout(markers(0, 0, 1)), "",
			`warning MENU_ITEM_MOVED: items.1: pinned items take every SHOP_ITEM marker`},
		{products(1, map[int]string{0: `"guiSlot": 54`}), "",
			`warning MENU_ITEM_MOVED: items.0: guiSlot 54 of "i0" lies outside the content area`},
		{products(1, map[int]string{0: `"secondaryAction": "SELL_ALL"`}), "",
			`warning MENU_CLICK_CLASH: items.0: BUY_1 and SELL_ALL of "i0" both take LEFT_CLICK, so only SELL_ALL can be used; ` +
				`set interactionConfig.buy1Click to another click`},
		{`"baseMenuId": "hall"`, "", `error MENU_UNKNOWN_SHELL: baseMenuId: names "hall", which is not in menus`},
		{`"baseMenuId": "a"`, `"menus": {"a": {"baseMenuId": "a"}}`, `error MENU_INVALID: baseMenuId: leads back to "a"`},
		{`"baseMenuId": "a", "contentRows": 5`, `"menus": {"a": {}}`, `error MENU_OFF_GRID: contentRows: contentX, contentY`},
		{`"baseMenuId": "a", "defaultViewId": "x"`, `"menus": {"a": {}}`, `warning MENU_UNKNOWN_VIEW: defaultViewId: names "x"`},
		{`"baseMenuId": "a", "views": [{"id": "v", "parentId": "v"}]`, `"menus": {"a": {}}`,
			`error MENU_INVALID: views.0.parentId: leads back to "v"`},
		{`"mainLayoutId": "m", "layoutPool": [{"id": "m", "frames": [{"layoutId": "m"}]}]`, "",
			`error MENU_INVALID: layoutPool.0.frames.0: holds a layout that it is itself part of`},
		{`"items": 5`, "", ""}, // The shop's own check says this.
		{`"fillerItem": {"_kind": "backed"}`, "", `error SHOP_COMPUTED_VALUE: fillerItem`},
		{`"title": "%typewriter_shop:s:4:stock%"`, "",
			`warning MENU_UNKNOWN_PLACEHOLDER: title: %typewriter_shop:s:4:stock% is shown as nothing: it names no item`},
	} {
		findings := menu.Check(bundle(t, c.fields, c.kinds))
		if c.want == "" {
			require.Empty(t, findings)
			continue
		}
		require.Len(t, findings, 1, c.want)
		require.Contains(t, findings[0].Diagnostic().String(), c.want)
	}
}

// FuzzLayout holds that whatever passes publication can be drawn.
func FuzzLayout(f *testing.F) {
	f.Add(mainLayout(markers(1, 1, 7), button("BUY_1:3", 0, 0)) + `, "subMenuLayoutId": "main"`)
	f.Add(`"baseMenuId": "hall", "contentX": 0, "views": [{"id": "gear", "parentId": "about", "frames": {"body": "bar"}}]`)
	shared := bundle(f, "", shells)
	f.Fuzz(func(t *testing.T, fields string) {
		body, err := jsondoc.Parse(fmt.Appendf(nil, `{"items": [{"key": "i1", "item": "rope", "guiSlot": 3}], %s}`, fields), 0)
		if err != nil {
			return
		}
		definitions := append([]*content.Definition{{Kind: shop.KindShops, Key: "s", Body: body}}, shared.Definitions(shop.KindMenus)...)
		snapshot := content.New(interpreted.BuiltIn(), model.Manifest{}, append(definitions, shared.Definitions(shop.KindItems)...))
		menu.Check(snapshot)
		renderer := rendererOf(snapshot, "s")
		for _, at := range []menu.Position{{}, {View: "gear", Page: 1}, {Item: "i1"}} {
			drawn := renderer.Draw(at)
			for _, slot := range drawn.Slots {
				require.Less(t, slot.Index, drawn.Rows*menu.Columns)
			}
		}
	})
}
