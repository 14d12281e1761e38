package menu_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

const (
	priced          = `"priceMode": "FIXED", "fixedBuyPrice": 5, "fixedSellPrice": 2`
	itemDefinitions = `"items": {"rope": {"name": "Rope", "lore": ["Tarred."]}, "kelp": {"name": "Kelp"}, "pane": {"material": ` +
		`"GLASS"}, "lock": {"name": "Shut"}}`
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

// products returns an items field with the keys i0, i1, …, and with more fields for some of them.
func products(count int, more map[int]string) string {
	var items []string
	for i := range count {
		items = append(items, fmt.Sprintf(`{"key": "i%d", "item": "rope", %s, %s}`, i, priced, more[i]))
	}
	return `"items": [` + strings.Join(items, ",") + `]`
}

func button(kind string, x, y int) string {
	return fmt.Sprintf(`{"buttonPrefix": "shop_button:", "buttonType": %q, "x": %d, "y": %d}`, kind, x, y)
}

func markers(x, y, count int) string {
	return fmt.Sprintf(`{"buttonType": "SHOP_ITEM", "x": %d, "y": %d, "count": %d, "direction": "right"}`, x, y, count)
}

func mainLayout(elements ...string) string {
	return `"mainLayoutId": "main", "layoutPool": [{"id": "main", "items": [` + strings.Join(elements, ",") + `]}]`
}

// bundle holds the shop "s", and any other kinds.
func bundle(t testing.TB, fields, kinds string) *content.Snapshot {
	t.Helper()
	return contenttest.Snapshot(t, fmt.Sprintf(`{%s, "shop-definitions": {"s": {%s}}}`, itemDefinitions, fields), "{"+kinds+"}")
}

// freshStorefront returns a shop in which nobody has traded, as the player ann sees it.
func freshStorefront(snapshot *content.Snapshot, key string) *shop.Storefront {
	s := shop.Of(snapshot).Shop(key)
	live := &shop.LiveState{Shop: s, State: &shop.State{}, Counters: map[shop.CounterKey]shop.Counter{}, Now: noon, MaxUnits: 1000}
	live.State.Advance(s, noon, time.UTC)
	return &shop.Storefront{
		LiveState: live, Customer: &shop.Customer{Key: "ann", Holdings: model.Holdings{}}, Wording: shop.Wording{Snapshot: snapshot},
	}
}

// rendererOf returns a renderer with all template data loaded.
func rendererOf(snapshot *content.Snapshot, key string) menu.Renderer {
	data := menu.TemplateData{PlayerName: new("Ann"), Shops: map[string]*shop.Storefront{}}
	for _, s := range shop.Of(snapshot).Shops {
		data.Shops[s.Key] = freshStorefront(snapshot, s.Key)
	}
	return menu.NewRenderer(data.Shops[key], data)
}

func enter(t testing.TB, fields, kinds string) menu.Renderer {
	t.Helper()
	snapshot := bundle(t, fields, kinds)
	for _, finding := range append(shop.Check(snapshot), menu.Check(snapshot)...) {
		require.NotEqual(t, model.SeverityError, finding.Severity, finding.Diagnostic().String())
	}
	return rendererOf(snapshot, "s")
}

// shown returns the slot of each product, by key.
func shown(m *menu.Menu) map[string]int {
	slots := map[string]int{}
	for _, slot := range m.Slots {
		if slot.Kind == menu.SlotProduct {
			slots[slot.Product.Key] = slot.Index
		}
	}
	return slots
}

// picture draws a menu with the first letter of each slot's kind, and a row per word.
func picture(m *menu.Menu) string {
	cells := []byte(strings.Repeat(".", m.Rows*menu.Columns))
	for _, slot := range m.Slots {
		cells[slot.Index] = slot.Kind[0]
	}
	var rows []string
	for row := range m.Rows {
		rows = append(rows, string(cells[row*menu.Columns:][:menu.Columns]))
	}
	return strings.Join(rows, " ")
}

func slotAt(t testing.TB, m *menu.Menu, index int) *menu.Slot {
	t.Helper()
	for _, slot := range m.Slots {
		if slot.Index == index {
			return slot
		}
	}
	require.Failf(t, "empty slot", "slot %d of %s", index, picture(m))
	return nil
}

func plains(texts []richtext.Text) []string {
	var lines []string
	for _, text := range texts {
		lines = append(lines, text.Plain())
	}
	return lines
}

// press clicks through the opaque form of the click token, as a client does.
func press(t testing.TB, m *menu.Menu, slot int, click menu.Click) menu.Step {
	t.Helper()
	return clickTokenOf(t, m).Press(slot, click, nil)
}

func clickTokenOf(t testing.TB, m *menu.Menu) menu.ClickToken {
	t.Helper()
	token, err := menu.ParseClickToken(menu.ClickToken{Setting: "test", Channel: "live", Revision: "r"}.For(m).String())
	require.NoError(t, err)
	return token
}
