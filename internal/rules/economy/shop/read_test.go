package shop_test

import (
	"bytes"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

func TestFindings(t *testing.T) {
	promotion := func(fields string) string { return `"shop-promotions": {"p": {"discountPercent": 5, ` + fields + `}}` }
	for _, c := range []struct{ item, shop, kinds, want string }{
		{`"priceMode": "FIXED", "fixedBuyPrice": -1`, "", "", "error SHOP_INVALID: items.0.fixedBuyPrice: is -1; it must be from 0 to"},
		{`"priceMode": "FIXED", "fixedBuyPrice": 1e-999999999`, "", "", "write it with at most 40 digits"},
		{`"priceMode": "fixed"`, "", "", "it must be one of FIXED, DYNAMIC, ITEMS"},
		{`"priceMode": "FIXED", "fixedBuyPrice": 1, "fixedSellPrice": 1.001`, "", "",
			"error SHOP_SELL_ABOVE_BUY: items.0: sells for 1.001 but costs 1.00,"},
		{dynamic(`"price": 10, "max": 20, "sellPrice": 5, "sellPriceMax": 30, "stockMax": 10`), "", "",
			"sells for 15.00 but costs 14.00 at a stock of 6"},
		{dynamic(`"price": 10, "min": 30, "max": 20`), "", "", "dynamicPricing.min: is 30, above max, which is 20"},
		{dynamic(`"price": 10, "step": 0.00001`), "", "", "must be at least 0.0001"},
		{`"fixedBuyPrice": 3`, "", "", "warning SHOP_UNTRADABLE: items.0: has no price above 0 for priceMode DYNAMIC"},
		{`"priceMode": "ITEMS"`, "", "", "it has no itemPrice, and the shop no defaultItemPrice"},
		{`"priceMode": "ITEMS", "itemPrice": [{"item": "kelpp"}]`, "", "",
			`error SHOP_UNKNOWN_REFERENCE: items.0.itemPrice.0.item: names "kelpp", which is not in items; did you mean "kelp"?`},
		{`"name": {"_kind": "backed", "ref": "v"}`, "", "", "error SHOP_COMPUTED_VALUE: items.0.name"},
		{`"playerLimit": -1`, "", "", "items.0.playerLimit: is -1"},
		{`"stockMax": 5`, "", "", "it belongs inside dynamicPricing"},
		{`"key": "a\u0000"`, "", "", "no control characters"},
		{productF, `"taxrate": 5`, "", `warning SHOP_UNKNOWN_KEY: taxrate: is not a known key, and is ignored; did you mean "taxRate"?`},
		{productF, `"taxRate": 101`, "", "it must be from 0 to 100"},
		{productF, `"timeZone": "Mars/Olympus"`, "", "Mars/Olympus"},
		{productF, `"reset": {"case": "interval", "value": {"seconds": 0}}`, "", "reset.value.seconds"},
		{productF, `"currency": "PLACEHOLDER"`, "", "needs balancePlaceholder, addCommand and removeCommand"},
		{productF, withPool, "", "warning SHOP_UNKNOWN_REFERENCE: itemPools.0"},
		{productF, withPool, pool(`{"item": "rope"}`),
			`error SHOP_DUPLICATE_KEY: itemPools.0: repeats the item key "rope"; give one of the two a "key"`},
		{productF, "", pool(`{"weight": 2}`), "items.0.item: is required"},
		{productF, "", promotion(`"targetShop": "z"`), "error SHOP_UNKNOWN_REFERENCE: targetShop"},
		{productF, "", promotion(`"targetShop": "s", "targetItemIndices": [1]`), `is 1, but shop "s" has 1 items`},
		{productF, "", promotion(`"targetShop": "s", "targetItems": ["ropes"]`), `did you mean "rope"?`},
		{productF, "", promotion(`"targetShop": "s", "endsAt": "tomorrow"`), "write a time with its offset"},
		{productF, "", promotions(-5), "is -5, which counts as 0"},
		{productF, "", `"shop-promotions": {"p": {"targetShop": "s"}}`, "warning SHOP_NO_EFFECT: discountPercent: is missing"},
		{productF, `"addCommand": "pay {player} {price}"`, "", "warning SHOP_UNKNOWN_TOKEN: addCommand: has {price}"},
		{productF, "", pool(`{"item": {"case": "custom_item", "value": {"components": [{"case": "flag", "value": {}}, {"case": ` +
			`"Material", "value": {}}]}}}`),
			`is "Material", which is kept but not read; did you mean "material"?`},
		{productF, "", promotions(70),
			`warning SHOP_PROMOTION_PROFIT: discountPercent: lets players buy "rope" for 5.997 and later sell it back for 7.35`},
		{productF, "", `"shop-categories": {"c": {"displayName": "Tools"}}`, "names no shop"},
	} {
		findings := shop.Check(bundle(t, c.item, c.shop, c.kinds))
		require.Len(t, findings, 1, "%s: %v", c.want, findings)
		require.Contains(t, findings[0].Diagnostic().String(), c.want)
	}
}

func TestItemsThatNoShopTradesMayBeAnyObject(t *testing.T) {
	const odd = `{"items": {"odd": {"name": 1, "lore": {}, "stackSize": "big"}}}`
	require.Empty(t, shop.Check(contenttest.Snapshot(t, odd)))
	findings := shop.Check(contenttest.Snapshot(t, odd, `{"shop-definitions": {"s": {"items": [{"item": "odd"}]}}}`))
	require.Len(t, findings, 1)
	require.Equal(t, "odd/stackSize", findings[0].Definition.Key+findings[0].Pointer)
}

const typeWriterShop = `{"id": "x", "name": "ship_chandler", "blueprintId": "shop_definition", "_omniGuiSchema": 2,
	"title": "<aqua>Chandler", "rows": 3, "currency": "POINTS", "taxRate": 7.5, "artifact": "", "defaultViewId": null,
	"reset": {"case": "weekly", "value": {"day": 5, "hour": 18, "minute": 0}},
	"fillerItem": {"case": "custom_item", "value": {"components": []}}, "deniedSound": null,
		"sellSound": {"soundId": {"type": "default", "value": ""}},
	"buySound": {"soundId": {"type": "default", "value": "bell"}, "soundSource": {"type": "self"}, "track": "MASTER", "volume": 1, "pitch": 2},
	"items": [
		{"item": {"case": "custom_item", "value": {"components": [
			{"case": "material", "value": {"material": "COPPER_INGOT"}}, {"case": "amount", "value": {"amount": 5}}]}}, ` + productD + `},
		{"item": {"case": "serialized_item", "value": {"material": "BOW", "name": "Old bow", "amount": 1, "bytes": "AAEC"}},
		 "priceMode": "ITEMS", "itemPrice": [{"amount": 6,
			"item": {"case": "custom_item", "value": {"components": [{"case": "material", "value": {"material": "COPPER_INGOT"}}]}}}]}]}`

func TestTypeWriterItemsAreKnownByAllButTheirAmount(t *testing.T) {
	snapshot := contenttest.Snapshot(t, `{"shop-definitions": {"s": `+typeWriterShop+`}}`)
	require.Empty(t, shop.Check(snapshot))
	chandler := shop.Of(snapshot).Shop("s")
	ingot, bow := chandler.Products[0], chandler.Products[1]
	require.Regexp(t, "^sha256:[0-9a-f]{64}$", ingot.Key)
	require.Equal(t, ingot.Key, bow.BarterPrice[0].Item.Key)
	require.Equal(t, []string{"Copper Ingot", "Old bow"}, []string{ingot.Label().Source, bow.Label().Source})
	require.Same(t, bow, chandler.ProductByKeyOrIndex("1"))
	require.Equal(t, &shop.Sound{Key: "bell", Source: "self", Track: "MASTER", Volume: 1, Pitch: 2}, chandler.BuySound)
	require.Nil(t, chandler.SellSound)
}

func TestEditorSchemas(t *testing.T) {
	parse := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		require.NoError(t, err)
		return value
	}
	for kind, c := range map[string]struct{ item, bad string }{
		shop.KindShops:      {typeWriterShop, `{"items": [{"item": "rope", "priceMode": "FREE"}]}`},
		shop.KindPools:      {`{"items": [` + weightedTrio + `]}`, `{"items": [{"weight": 1}]}`},
		shop.KindPromotions: {`{"targetShop": "s", "discountPercent": 5}`, `{"appliesTo": "ALL"}`},
		shop.KindCategories: {`{"shop": "s", "items": ["rope"]}`, `{"itemIndices": ["0"]}`},
	} {
		compiler := jsonschema.NewCompiler()
		require.NoError(t, compiler.AddResource("schema.json", parse(shop.EditorSchema(kind).String())))
		schema, err := compiler.Compile("schema.json")
		require.NoError(t, err)
		require.NoError(t, schema.Validate(parse(`{"$schema": "schema.json", "a": `+c.item+`}`)))
		require.Error(t, schema.Validate(parse(`{"a": `+c.bad+`}`)))
	}
}

func TestEditorsShowTheDefaultTextsThatApply(t *testing.T) {
	properties := shop.EditorSchema(shop.KindShops).At("/$defs/shop/properties")
	seen := 0
	shop.Of(contenttest.Snapshot(t, `{"shop-definitions": {"s": {}}}`)).VisitTexts(func(text shop.Text) {
		field, line, _ := strings.Cut(text.Pointer[1:], "/")
		require.Equal(t, text.Source, properties.At(strings.TrimSuffix("/"+field+"/default/"+line, "/")).Str(), text.Pointer)
		seen++
	})
	require.Greater(t, seen, 30)
}

// Whatever passes the checks can be shown and quoted.
func FuzzDefinitions(f *testing.F) {
	f.Add([]byte(typeWriterShop))
	f.Add([]byte(`{"itemPools": ["s"], "targetShop": "s", "shop": "s", "discountPercent": 50, "displayCount": 1}`))
	f.Add([]byte(`{"items": [{"item": "s", "dynamicPricing": {"price": 1, "min": 2, "max": 3, "step": 0, "stockMax": 9}}]}`))
	f.Add(bytes.ReplaceAll([]byte(typeWriterShop), []byte(`"value": {"c`), []byte(`"value": null, "v": {"c`)))
	f.Fuzz(func(t *testing.T, data []byte) {
		body, err := jsondoc.Parse(data, 64)
		if err != nil || !body.Is(jsondoc.Object) {
			return
		}
		var definitions []*content.Definition
		for _, kind := range []string{shop.KindShops, shop.KindPools, shop.KindPromotions, shop.KindCategories, shop.KindItems} {
			definitions = append(definitions, &content.Definition{Kind: kind, Key: "s", Body: body})
		}
		snapshot := content.New(interpreted.BuiltIn(), model.Manifest{}, definitions)
		for _, finding := range shop.Check(snapshot) {
			if finding.Severity == model.SeverityError {
				return
			}
		}
		live := &shop.LiveState{Shop: shop.Of(snapshot).Shop("s"), State: &shop.State{}, Now: noon, MaxUnits: 1_000_000}
		live.State.Advance(live.Shop, noon, time.UTC)
		for _, product := range live.Products() {
			listing := live.Listing(product, "")
			decision := live.Decide(shop.Order{Product: product, Side: model.Buy, Measure: shop.Most}, nil)
			require.True(t, decision.Denial != nil || product.Mode == shop.Barter || listing.ListBuyPrice != nil)
		}
	})
}

func FuzzDecimal(f *testing.F) {
	f.Add("-12.50e-3")
	f.Fuzz(func(t *testing.T, text string) {
		if number, ok := shop.ParseDecimal(text); ok {
			printed, ok := new(big.Rat).SetString(shop.FormatDecimal(number))
			require.True(t, ok)
			require.Zero(t, number.Cmp(printed))
		}
	})
}
