package menu_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

const (
	ingot  = `{"case": "custom_item", "value": {"components": [{"case": "material", "value": {"material": "COPPER_INGOT"}}]}}`
	barter = `"priceMode": "ITEMS", "itemPrice": [{"item": ` + ingot + `, "amount": 12}, {"item": "kelp", "amount": 3}]`
	curve  = `"dynamicPricing": {"price": 100, "max": 200, "sellPrice": 12.5, "stockMax": 10}`
)

func describe(renderer menu.Renderer, index int) []string {
	display := renderer.Describe(renderer.Products()[index])
	return append([]string{display.Name.Plain()}, plains(display.Lore)...)
}

func TestProductTexts(t *testing.T) {
	for name, c := range map[string]struct {
		item, shop string
		want       []string
	}{
		"defaults": {`"item": "rope", ` + priced, "", []string{"Rope", "Tarred.", "Buy: 5.00", "Sell: 2.00"}},
		"every token": {
			`"item": ` + ingot + `, "name": "{item} {stock}/{stock_max}", "lore": ["{buy_total}|{sell_total}|{currency}|{other}"], ` + curve,
			`"currencySymbol": "§", "priceFormat": "{currency}{amount}", "taxRate": 10`,
			[]string{"Copper Ingot 10/10", "§110.00|§11.25|§|{other}", "Buy: §100.00", "Sell: §12.50"},
		},
		"default formats": {
			`"item": "kelp", ` + priced, `"defaultNameFormat": "* {item}", "defaultLoreFormat": ["{stock} left"], "priceLore": []`,
			[]string{"* Kelp", "0 left"},
		},
		"a side that is off drops its lines and the name": {
			`"item": "kelp", "name": "Only {sell}", "lore": ["{buy} or {sell}", "{item_price}"], "sellEnabled": false, ` + priced, "",
			[]string{"Kelp", "Buy: 5.00"},
		},
		"a price of zero": {`"item": "kelp", "priceMode": "FIXED", "fixedSellPrice": 1`, "", []string{"Kelp", "Sell: 1.00"}},
		"barter": {
			`"item": "lock", "lore": ["Costs:", " {item_price}"], ` + barter, "",
			[]string{"Shut", "Costs:", " - 12 × copper ingot", " - 3 × Kelp"},
		},
	} {
		require.Equal(t, c.want, describe(enter(t, `"items": [{`+c.item+`}], `+c.shop, ""), 0), name)
	}
}

func TestPoolLines(t *testing.T) {
	renderer := enter(t, `"itemPools": ["p"]`, `"item-pools": {"p": {"items": [
		{"item": "kelp", "isLimited": true, "limit": 3}, {"item": "lock", `+priced+`}]}}`)
	require.Equal(t, []string{"Kelp", "Limited: 3"}, describe(renderer, 0))
	require.Equal(t, []string{"Shut", "Buy: 5.00", "Sell: 2.00", "Unlimited"}, describe(renderer, 1))
	require.Empty(t, slotAt(t, renderer.Draw(menu.Position{}), 0).Bindings)
}

func TestPlaceholders(t *testing.T) {
	renderer := enter(t, `"name": "quay", "reset": {"case": "interval", "value": {"seconds": 93784}},
		"items": [{"item": "rope", `+curve+`}, {"item": "lock", `+barter+`}]`,
		`"shop-promotions": {"p": {"targetShop": "s", "discountPercent": 5}}, "shop-definitions": {"t": {`+products(1, nil)+`}}`)
	for placeholder, want := range map[string]string{
		"s:cooldown": "1d:02h:03m:04s", "s:cooldown_{h}h{m}m": "02h03m",
		"s:cooldown_{h}:{m}": "02:03", "s:name": "quay", "quay:entryid": "s",
		"s:0:buy_price": "100.0", "s:rope:sell_price": "12.5", "s:1:buy_price": "—", "s:0:stock": "10", "s:0:stock_max": "10",
		"s:0:has_promotion": "true", "t:0:has_promotion": "false", "t:0:stock": "0",
		"s:0:trend": "unknown", "s:0:trend_icon": "●", "s:0:price_delta": "0.0",
		"t:cooldown": "", "x:name": "", "s:2:stock": "", "s:0:colour": "",
	} {
		value, known := renderer.Placeholder("%typewriter_shop:" + placeholder + "%")
		require.Equal(t, want, value.Plain(), placeholder)
		require.Equal(t, want != "", known, placeholder)
	}

	rope := renderer.Products()[0]
	renderer.SetStock(rope, "", 9)
	key := renderer.Shop.StockKey("rope", "")
	counter := renderer.Counters[key]
	counter.LastPrice = new(model.Money(10000))
	renderer.Counters[key] = counter
	require.Equal(t, "<red>▲</red> up 10.0 [] 5%", renderer.Expand(
		"%typewriter_shop:s:0:trend_icon% %typewriter_shop:s:0:trend% %typewriter_shop:s:0:price_delta% [%typewriter_shop:x:name%] 5%").Source())
}

func TestTranslateFirstThenSubstitute(t *testing.T) {
	renderer := enter(t, `"title": "{player}'s shop", "rows": 2, "items": [{"item": "rope", "lore": ["One", "Two"], `+priced+`}]`,
		`"snippets": {"ours": {"menu": {"close": "Leave"}}},
		"translations": {"pt": {"_meta": {"locale": "pt"}, "strings": {
			"{player}'s shop": "Loja de {player}", "Rope": "Corda", "<yellow>Buy: {buy}": "{buy} para comprar", "Leave": "Sair", "Ann": "Ana",
			"<green>Purchased x{amount} for {price}": "Por {price}: {amount} × {item}"},
			"overrides": {"shop-definitions": {"s": {"/items/0/lore": ["Um e dois, {stock}"]}}}}}`)
	renderer.Wording.Translator = translation.Of(renderer.Wording.Snapshot).Translator(locale.Prefer("pt-BR"), "en")
	page := renderer.Draw(menu.Position{})
	require.Equal(t, "Loja de Ann", page.Title.Plain())
	require.Equal(t, "Sair", slotAt(t, page, 13).Name.Plain())
	require.Equal(t, []string{"Corda", "Tarred.", "Um e dois, 0", "5.00 para comprar", "Sell: 2.00"}, describe(renderer, 0))
	decision := renderer.Decide(shop.Order{Product: renderer.Product("rope"), Side: model.Buy, Quantity: 2}, nil)
	message := renderer.TradeMessage("rope", renderer.Wording.Message(renderer.Shop, decision))
	require.Equal(t, "Por 10.00: 2 × Corda", message.Plain())
}

func TestOnlyShownStockRedraws(t *testing.T) {
	renderer := enter(t, `"defaultRefreshTicks": 0, "items": [{"item": "rope", "refreshTicks": 100, `+curve+`}, {"item": "kelp", `+
		``+curve+`}]`, "")
	before := renderer.Draw(menu.Position{})
	renderer.SetStock(renderer.Product("kelp"), "", 3)
	_, changed := renderer.Draw(menu.Position{}).StockChange(before)
	require.False(t, changed)
	renderer.SetStock(renderer.Product("rope"), "", 3)
	interval, changed := renderer.Draw(menu.Position{}).StockChange(before)
	require.True(t, changed)
	require.Equal(t, 5*time.Second, interval)
}

func TestARendererReportsOnlyTheDataThatItsTextsLack(t *testing.T) {
	snapshot := bundle(t, `"items": [{"item": "rope", `+priced+`}]`,
		`"shop-definitions": {"far": {"items": [{"item": "kelp", `+priced+`}]}}`)
	front := freshStorefront(snapshot, "s")

	renderer := menu.NewRenderer(front, menu.TemplateData{})
	renderer.Draw(menu.Position{})
	require.Equal(t, "5.0 far", renderer.Expand("%typewriter_shop:s:rope:buy_price% %typewriter_shop:far:name%").Plain())
	require.True(t, renderer.Needs().IsEmpty())

	const template = "{player}: %typewriter_shop:far:kelp:buy_price%/%typewriter_shop:far:kelp:sell_price%"
	renderer.Expand(template)
	require.Equal(t, menu.Needs{PlayerName: true, Shops: []*shop.Shop{shop.Of(snapshot).Shop("far")}}, renderer.Needs())

	renderer = menu.NewRenderer(front, menu.TemplateData{
		PlayerName: new("Ann"), Shops: map[string]*shop.Storefront{"far": freshStorefront(snapshot, "far")},
	})
	require.Equal(t, "Ann: 5.0/2.0", renderer.Expand(template).Plain())
	require.True(t, renderer.Needs().IsEmpty())
}
