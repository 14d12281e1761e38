package menu_test

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

func TestMarkers(t *testing.T) {
	for name, c := range map[string]struct {
		fields string
		slots  []int
	}{
		"to the right, with a gap, repeated": {`"x": 1, "y": 1, "direction": "right", "count": 3, "gap": 2, "repeatY": 2`,
			[]int{10, 12, 14, 28, 30, 32}},
		"upwards, repeated": {`"x": 7, "y": 3, "direction": "up", "count": 3, "gap": 1, "repeatY": 2`,
			[]int{34, 25, 16, 35, 26, 17}},
		"left":         {`"x": 2, "direction": "left", "count": 3`, []int{2, 1, 0}},
		"down":         {`"direction": "down", "count": 2, "repeatY": 2`, []int{0, 9, 1, 10}},
		"no direction": {`"x": 4, "count": 3`, []int{4}},
		"editor zeros": {`"direction": "right", "count": 2, "gap": 0, "repeatY": 0`, []int{0, 1}},
	} {
		renderer := enter(t, products(9, nil)+","+mainLayout(`{"buttonType": "SHOP_ITEM", `+c.fields+`}`), "")
		want := map[string]int{}
		for i, slot := range c.slots {
			want[fmt.Sprint("i", i)] = slot
		}
		require.Equal(t, want, shown(renderer.Draw(menu.Position{})), name)
	}
}

func TestTheButtonsOfOtherMenusGoBackAndClose(t *testing.T) {
	for fields, want := range map[string]menu.Action{
		`"buttonType": "gui:back"`: menu.Back, `"buttonPrefix": "gui:", "buttonType": "back"`: menu.Back,
		`"buttonPrefix": "shop_button:", "buttonType": "gui:back"`: menu.Back, `"buttonPrefix": "gui:", "buttonType": "CLOSE"`: menu.Close,
	} {
		renderer := enter(t, products(1, nil)+","+mainLayout(markers(0, 0, 1), `{"x": 4, `+fields+`}`), "")
		require.Equal(t, want, press(t, renderer.Draw(menu.Position{}), 4, menu.LeftClick).Action, fields)
	}
}

func TestPinsAndPages(t *testing.T) {
	renderer := enter(t, products(15, map[int]string{0: `"guiSlot": 12`})+","+
		mainLayout(markers(1, 1, 7), button("PREV_PAGE", 0, 5), button("NEXT_PAGE", 8, 5)), "")
	page := renderer.Draw(menu.Position{})
	require.Equal(t, 3, page.PageCount)
	require.Len(t, shown(page), 1+6)
	require.Empty(t, slotAt(t, page, 45).Bindings, "pages do not wrap")
	for range 3 {
		page = renderer.Draw(press(t, page, 53, menu.LeftClick).Next)
	}
	require.Equal(t, map[string]int{"i0": 12, "i13": 10, "i14": 11}, shown(page))
	require.Equal(t, 1, press(t, page, 45, menu.LeftClick).Next.Page)
	require.Equal(t, 2, renderer.Draw(menu.Position{Page: 99}).Position.Page)
}

func TestWhatTakesACell(t *testing.T) {
	const decoration = `{"item": "kelp", "direction": "right", "count": 9}`
	for name, c := range map[string]struct{ fields, want string }{
		"active cells beat decoration, and filler takes unused markers": {
			products(1, nil) + `, "fillerItem": "pane",` + mainLayout(markers(0, 0, 3), button("CLOSE", 2, 0), decoration), "PFBDDDDDD FFFFFFFFF"},
		"overflow skips what is drawn": {
			products(4, map[int]string{0: `"guiSlot": 9`}) + "," + mainLayout(decoration, markers(0, 1, 1), button("CLOSE", 2, 1)),
			"DDDDDDDDD PPBPP...."},
		"without markers only pins show": {products(2, map[int]string{1: `"guiSlot": 4`}) + "," + mainLayout(), "....P.... ........."},
		"a pin that is out of range, held or on a button flows": {
			products(4, map[int]string{0: `"guiSlot": 18`, 1: `"guiSlot": 8`, 2: `"guiSlot": 8`, 3: `"guiSlot": 9`}) + "," +
				mainLayout(markers(0, 0, 4), button("CLOSE", 0, 1)), "PPP.....P B........"},
		"a locked item keeps its cell": {
			products(2, map[int]string{0: `"criteria": [{"fact": "rank", "value": 1}]`}) + "," + mainLayout(markers(0, 0, 4)),
			"LP....... ........."},
		"criteria and permissions hide": {
			mainLayout(`{"item": "kelp", "criteria": [{"fact": "rank", "value": 1}]}`, `{"item": "kelp", "x": 1, "viewPermission": "vip"}`,
				`{"item": "kelp", "x": 2}`), "..D...... ........."},
		"the default layout":            {products(3, nil), "PPP...... ....B...."},
		"the default layout, with more": {products(10, nil) + `, "infoMessage": ["Hi"]`, "PPPPPPPPP B...BB..."},
	} {
		require.Equal(t, c.want, picture(enter(t, `"rows": 2, `+c.fields, "").Draw(menu.Position{})), name)
	}
	require.Equal(t, "PPPPPPP.B", picture(enter(t, `"rows": 1, `+products(10, nil), "").Draw(menu.Position{})))
}

func TestClicks(t *testing.T) {
	renderer := enter(t, products(2, map[int]string{1: `"secondaryAction": "BUY_MAX", "shiftAction": "SELL_ALL"`})+
		`, "interactionConfig": {"sellAllClick": "DROP"}`, "")
	page := renderer.Draw(menu.Position{})
	require.Equal(t, &menu.Order{Item: "i0", Side: model.Buy, Measure: shop.Exactly, Quantity: 1}, press(t, page, 0, menu.LeftClick).Order)
	require.Equal(t, model.Sell, press(t, page, 0, menu.RightClick).Order.Side)
	require.Equal(t, []menu.Binding{{Click: menu.LeftClick, Action: menu.BuyMax}, {Click: "DROP", Action: menu.SellAll}},
		slotAt(t, page, 1).Bindings)
	require.Equal(t, menu.Step{Next: page.Position}, press(t, page, 0, "DROP"))

	submenu := renderer.Draw(press(t, page, 0, menu.ShiftLeftClick).Next)
	require.Equal(t, "......... ......... BBBBPBBBB ......... ......... ....B....", picture(submenu))
	require.Equal(t, "Sell 10", slotAt(t, submenu, 24).Name.Plain())
	require.Equal(t, 10, press(t, submenu, 24, menu.LeftClick).Order.Quantity)
	before, stays := menu.PlanOf(renderer.Wording.Snapshot, "s").Before(submenu.Position)
	require.True(t, stays)
	require.Equal(t, page.Position, before)
}

func TestSubmenuAndDialog(t *testing.T) {
	renderer := enter(t, products(1, map[int]string{0: `"name": "<aqua>Line"`})+`, "rows": 1, "amountInputPlaceholder": "8",
		"mainLayoutId": "main", "subMenuLayoutId": "sub", "layoutPool": [
			{"id": "main", "items": [`+markers(0, 0, 1)+`,`+button("BUY_1", 1, 0)+`]},
			{"case": "simple", "value": {"id": "sub", "items": [`+button("SELL_1:10", 0, 0)+`,`+button("BUY_CUSTOM", 1, 0)+`,
				{"buttonPrefix": "shop_button:", "buttonType": "BUY_MAX", "x": 2, "clickPermission": "vip", "lore": ["{buy} each",
					"{item_price}"]}]}}]`, "")
	page := renderer.Draw(menu.Position{})
	require.Empty(t, slotAt(t, page, 1).Bindings, "trade buttons do nothing outside the submenu")

	submenu := renderer.Draw(press(t, page, 0, menu.ShiftLeftClick).Next)
	require.Equal(t, "<yellow><aqua>Line</aqua> Options", submenu.Title.Source())
	require.Equal(t, []menu.Binding{{Click: menu.RightClick, Action: menu.Sell, Quantity: 10}}, slotAt(t, submenu, 0).Bindings)
	require.Equal(t, []string{"5.00 each"}, plains(slotAt(t, submenu, 2).Lore))
	require.Empty(t, slotAt(t, submenu, 2).Bindings)
	renderer.Customer.Holdings[model.FactAsset("vip")] = 1
	require.Len(t, slotAt(t, renderer.Draw(submenu.Position), 2).Bindings, 1)

	asking := renderer.Draw(press(t, submenu, 1, menu.LeftClick).Next)
	require.Equal(t, "Enter amount to buy:", asking.Dialog.Prompt.Plain())
	require.Equal(t, "8", asking.Dialog.InitialValue)
	wrong, _ := clickTokenOf(t, asking).Answer("many")
	require.Equal(t, menu.Step{Action: menu.BuyCustom, Next: asking.Position, BadAmount: true}, wrong)
	right, _ := clickTokenOf(t, asking).Answer(" 12 ")
	require.Equal(t, &menu.Order{Item: "i0", Side: model.Buy, Measure: shop.Exactly, Quantity: 12}, right.Order)
	require.Equal(t, submenu.Position, right.Next)
	_, open := clickTokenOf(t, submenu).Answer("1")
	require.False(t, open)
}

func TestTypedQuantities(t *testing.T) {
	for typed, want := range map[string]int{
		"007": 7, "+5": 5, "0": 0, "-3": 0, "1.5": 0, "1,000": 0, "1k": 0, "2147483648": 0, "2147483647": 2147483647, "": 0, "1_0": 0,
	} {
		got, valid := menu.ParseQuantity(typed)
		require.Equal(t, want, got, typed)
		require.Equal(t, want > 0, valid, typed)
	}
}

func TestTheDialogTakesTheDigitsOfAnyScript(t *testing.T) {
	token := menu.ClickToken{Position: menu.Position{Question: &menu.Question{Item: "rope", Side: model.Buy}}}
	//nolint:gocritic // The spaces around a number are part of what is typed.
	for typed, want := range map[string]int{"٣": 3, "۱۰": 10, "२९": 29, " １２ ": 12, "𝟡": 9, "1٣": 13, "٠": 0, "²": 0, "Ⅲ": 0, "٣٫٥": 0} {
		step, _ := token.Answer(typed)
		require.Equal(t, want == 0, step.BadAmount, typed)
		if want > 0 {
			require.Equal(t, want, step.Order.Quantity, typed)
		}
	}
}

const shells = `"menus": {
	"bare": {"mainLayoutId": "root", "defaultViewId": "about", "title": "{breadcrumb} ({root})", "layoutPool": [
		{"case": "frame", "value": {"id": "root", "frames": [
			{"id": "bar", "layoutId": "bar"}, {"id": "body", "x": 1, "y": 2, "width": 7, "height": 2, "layoutId": "@view"}]}},
		{"case": "simple", "value": {"id": "bar", "items": []}}]},
	"hall": {"baseMenuId": "bare", "views": [{"id": "about", "name": "About"}, {"id": "staff", "viewPermission": "staff"}], "layoutPool": [
		{"case": "simple", "value": {"id": "about_body", "items": [{"item": "kelp"}]}},
		{"case": "simple", "value": {"id": "bar", "items": [
			{"buttonPrefix": "view:", "buttonType": "about", "item": "pane"}, {"buttonPrefix": "view:", "buttonType": "staff", "x": 1},
			{"buttonPrefix": "view:", "buttonType": "gear", "x": 2, "item": "pane"}, {"buttonPrefix": "view:", "buttonType": "food", "x": 3}]}}]}},
	"shop-definitions": {"galley": {"baseMenuId": "hall", "views": [{"id": "food"}], "items": [{"item": "kelp", ` + priced + `}]}},
	"shop-categories": {"rare": {"shop": "s", "displayName": "Rare", "items": ["i1"]}}`

func TestTabs(t *testing.T) {
	renderer := enter(t, products(2, nil)+`, "baseMenuId": "hall", "defaultViewId": "gear", "fillerItem": "pane",
		"contentX": 1, "contentColumns": 7, "contentRows": 2, "layoutPool": [{"id": "shelf", "items": [`+markers(0, 0, 3)+`]}],
		"views": [{"id": "gear", "name": "Gear", "frames": {"body": "shelf"}, "activeStyle": {"nameFormat": "[{name}]", "material": "GOLD"}},
			{"id": "rare", "parentId": "gear"}]`, shells)
	gear := renderer.Draw(menu.Position{})
	require.Equal(t, "T.TT..... ......... .PPFFFFF. .FFFFFFF. ......... .........", picture(gear))
	require.Equal(t, "[Gear]", slotAt(t, gear, 2).Name.Plain())
	require.Equal(t, []any{true, "GOLD"}, []any{slotAt(t, gear, 2).Icon.Glint, slotAt(t, gear, 2).Icon.Material})
	require.False(t, slotAt(t, gear, 0).Active)
	require.Equal(t, "gear", renderer.Draw(menu.Position{View: "staff"}).Position.View, "a hidden view gives way to the default")

	about := renderer.Draw(press(t, gear, 0, menu.LeftClick).Next)
	require.Equal(t, "T.TT..... ......... .D....... ......... ......... .........", picture(about))

	rare := renderer.Draw(menu.Position{View: "rare"})
	require.Equal(t, map[string]int{"i1": 19}, shown(rare), "a view takes its parent's frames, and its category's items")
	require.Equal(t, "Gear > Rare (Gear)", rare.Title.Plain())
	parent, _ := menu.PlanOf(renderer.Wording.Snapshot, "s").Before(rare.Position)
	require.Equal(t, gear.Position, parent)

	next := press(t, gear, 3, menu.LeftClick).Next
	require.Equal(t, menu.Position{Shop: "galley", View: "food"}, next)
	renderer = rendererOf(renderer.Wording.Snapshot, "galley")
	require.Equal(t, map[string]int{"kelp": 18}, shown(renderer.Draw(next)), "a tab without a layout fills its rectangle")
}

func TestAnExtendedShellHasTenRows(t *testing.T) {
	renderer := enter(t, products(1, nil)+`, "baseMenuId": "tall"`, `"menus": {"tall": {"mainLayoutId": "root", "layoutPool": [
		{"id": "root", "items": []}, {"id": "root_extended", "items": [`+button("CLOSE", 8, 9)+`]}]}}`)
	page := renderer.Draw(menu.Position{})
	require.Equal(t, 10, page.Rows)
	require.Equal(t, menu.Close, press(t, page, 89, menu.LeftClick).Action)
}

func TestAShopsCriteriaHideEverything(t *testing.T) {
	page := enter(t, products(1, nil)+`, "criteria": [{"fact": "rank", "value": 1}]`, "").Draw(menu.Position{Item: "i0"})
	require.Equal(t, "You cannot access this shop", page.Denied.Plain())
	require.Empty(t, page.Slots)
}

func FuzzTicket(f *testing.F) {
	renderer := enter(f, products(2, nil), "")
	f.Add(clickTokenOf(f, renderer.Draw(menu.Position{Item: "i0", Question: &menu.Question{Item: "i0", Side: model.Buy}})).String(), 18, "3")
	f.Fuzz(func(t *testing.T, text string, slot int, typed string) {
		if token, err := menu.ParseClickToken(text); err == nil {
			next := renderer.Draw(token.Press(slot, menu.LeftClick, &typed).Next)
			require.Equal(t, next.Position, clickTokenOf(t, next).Position)
		}
	})
}

func FuzzPlaceholder(f *testing.F) {
	f.Add("%typewriter_shop:s:i1:stock%")
	f.Add("%typewriter_shop:s:cooldown_{h}:{m}% %typewriter_shop:s:0:trend_icon%")
	renderer := enter(f, `"reset": {"case": "daily"}, "items": [{"key": "i1", "item": "rope", "dynamicPricing": {"stockMax": 9, `+
		`"price": 2}}]`, "")
	f.Fuzz(func(t *testing.T, written string) {
		renderer.Expand(written)
		if _, answered := renderer.Placeholder(written); answered {
			require.Contains(t, written, "typewriter_shop:")
		}
	})
}

// A quantity is accepted exactly when it is digits, after an optional plus, for a number in range.
func FuzzParseQuantity(f *testing.F) {
	for _, seed := range []string{" +007\n", "2147483647", "2147483648", "-0", "1e3", "0x10", "٣"} {
		f.Add(seed)
	}
	digits := regexp.MustCompile(`^\+?[0-9]+$`)
	f.Fuzz(func(t *testing.T, typed string) {
		want := 0
		if trimmed := strings.TrimSpace(typed); digits.MatchString(trimmed) {
			if number, _ := new(big.Int).SetString(trimmed, 10); number.Cmp(big.NewInt(math.MaxInt32)) <= 0 {
				want = int(number.Int64())
			}
		}
		quantity, valid := menu.ParseQuantity(typed)
		require.Equal(t, want, quantity)
		require.Equal(t, want > 0, valid)
	})
}
