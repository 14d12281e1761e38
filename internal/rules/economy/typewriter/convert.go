package typewriter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// gameOnlyFields are those of a layout item that only the game can act on.
var gameOnlyFields = []string{
	"allowPickup", "isGhost", "cooldownTicks", "modifiers", "triggers", "interactionList", "input", "storageId", "animation",
}

// convertEntry edits an entry into the body of a definition.
func (im *importer) convertEntry(e entry) {
	im.fixCriteria(e.Node)
	switch e.kind() {
	case shop.KindShops:
		fixProducts(e.Node)
		fixEditorZeros(e.Node)
		fixLayouts(e.Node)
		e.Value.Delete("artifact")
	case shop.KindPools:
		fixProducts(e.Node)
	case shop.KindMenus:
		fixLayouts(e.Node)
		dropGameOnly(e.Node, "criteria", "modifiers", "triggers")
	case shop.KindPromotions:
		if isZero(e.Value.Get("createdAt")) {
			dropZero(e.Key("createdAt"), e.Node, "the promotion starts when it is first released")
		}
	case shop.KindCategories:
		im.assignCategory(e)
	}
	dropComputed(e.Node)
	for _, member := range slices.Clone(e.Value.Members) {
		if member.Key == "id" || member.Key == "blueprintId" || member.Key == "type" || strings.HasPrefix(member.Key, "_") {
			e.Value.Delete(member.Key)
		}
	}
}

// list returns the objects in the array under a key. Any other value is left for the compiler to report.
func list(n shape.Node, key string) []shape.Node {
	if !n.Value.Get(key).Is(jsondoc.Array) {
		return nil
	}
	return slices.DeleteFunc(n.Key(key).Items(0, shape.Unbounded), func(item shape.Node) bool { return !item.Value.Is(jsondoc.Object) })
}

func children(n shape.Node) []shape.Node {
	switch {
	case n.Value.Is(jsondoc.Object):
		return n.Members()
	case n.Value.Is(jsondoc.Array):
		return n.Items(0, shape.Unbounded)
	}
	return nil
}

func isComputed(v *jsondoc.Value) bool { return v.Get("_kind").Str() == "backed" }

func holdsComputed(v *jsondoc.Value) (found bool) {
	if v != nil {
		v.Walk(func(_ string, inner *jsondoc.Value) { found = found || isComputed(inner) })
	}
	return found
}

func isZero(v *jsondoc.Value) bool {
	number, ok := v.Float()
	return ok && number == 0
}

// isUnset reports whether a field is as the editor leaves it.
func isUnset(v *jsondoc.Value) bool {
	return v == nil || isZero(v) || !v.IsTrue() && !v.Is(jsondoc.Number) && v.Str() == "" && len(v.Items)+len(v.Members) == 0
}

// dropComputed removes the computed values that are left, which only affect looks.
func dropComputed(n shape.Node) {
	for _, child := range children(n) {
		if isComputed(child.Value) {
			child.Warnf(codeComputed, "was left out: the game computes it from the variable %s", quoted(child.Value.Get("ref").Str()))
		} else {
			dropComputed(child)
		}
	}
	n.Value.Items = slices.DeleteFunc(n.Value.Items, isComputed)
	n.Value.Members = slices.DeleteFunc(n.Value.Members, func(m jsondoc.Member) bool { return isComputed(m.Value) })
}

// fixCriteria warns once of each fact, and makes a criterion with a computed value fail for everyone.
func (im *importer) fixCriteria(n shape.Node) {
	for _, criterion := range list(n, "criteria") {
		if fact := criterion.Value.Get("fact").Str(); fact != "" && !im.facts[fact] {
			im.facts[fact] = true
			criterion.Key("fact").Warnf(codeFact, "reads the fact %s%s, which is 0 until the game's backend sets it", quoted(fact), im.nameOf(fact))
		}
		if value := criterion.Key("value"); isComputed(value.Value) {
			value.Warnf(codeComputed, "is computed by the game, so the criterion was made to fail for everyone; give it a number")
			criterion.Value.Set("operator", jsondoc.NewString("<"))
			criterion.Value.Set("value", jsondoc.NewInt(-1<<31))
		}
	}
	for _, child := range children(n) {
		im.fixCriteria(child)
	}
}

func (im *importer) nameOf(id string) string {
	if name := im.byID[id].Value.Get("name").Str(); name != "" {
		return " (" + quoted(name) + ")"
	}
	return ""
}

// fixProducts replaces what the game computes in products. It never removes one, because promotions, categories and
// placeholders refer to products by index.
func fixProducts(owner shape.Node) {
	defaultComputed := dropComputedPrice(owner, "defaultItemPrice")
	keys := map[string]bool{}
	for i, product := range list(owner, "items") {
		computed := dropComputedPrice(product, "itemPrice") || defaultComputed && isUnset(product.Value.Get("itemPrice"))
		if computed && product.Value.Get("priceMode").Str() == string(shop.Barter) {
			product.Value.Set("buyEnabled", jsondoc.NewBool(false))
		}
		item := product.Key("item")
		if identityComputed(item.Value) || isUnset(item.Value) || itemKey(item.Value) == "" && item.Value.Get("case").Str() == "custom_item" {
			item.Warnf(codeComputed, "is empty or computed by the game, so a barrier that cannot be traded keeps its place")
			product.Value.Set("item", barrier())
			product.Value.Set("buyEnabled", jsondoc.NewBool(false))
			product.Value.Set("sellEnabled", jsondoc.NewBool(false))
		}
		key := cmp.Or(product.Value.Get("key").Str(), itemKey(product.Value.Get("item")))
		if key != "" && keys[key] {
			key = fmt.Sprintf("%s-%d", owner.Value.Get("id").Str(), i)
			product.Warnf(codeChanged, "offers the same item as an earlier product, so it was given the key %s", quoted(key))
			product.Value.Set("key", jsondoc.NewString(key))
		}
		keys[key] = true
	}
}

func dropComputedPrice(n shape.Node, key string) bool {
	computed := slices.ContainsFunc(n.Value.Get(key).Elements(), func(line *jsondoc.Value) bool {
		return identityComputed(line.Get("item")) || isComputed(line.Get("amount"))
	})
	if computed {
		n.Key(key).Warnf(codeComputed, "was left out, and nothing can be bought at this price: the game computes part of it")
		n.Value.Delete(key)
	}
	return computed
}

// identityComputed reports whether the game decides what an item is. The amount does not count: it only affects the icon.
func identityComputed(item *jsondoc.Value) bool {
	return isComputed(item) || slices.ContainsFunc(item.Get("value").Get("components").Elements(), func(component *jsondoc.Value) bool {
		return component.Get("case").Str() != "amount" && holdsComputed(component)
	})
}

// itemKey returns the key that an item field will have, or "" if it holds no item.
func itemKey(item *jsondoc.Value) string {
	if !item.Is(jsondoc.Object) {
		return item.Str()
	}
	node, _ := shape.Read(item, codePageInvalid)
	if item := shop.ReadItem(content.New(interpreted.BuiltIn(), model.Manifest{}, nil), &content.Definition{}, node); item != nil {
		return item.Key
	}
	return ""
}

func barrier() *jsondoc.Value {
	item, _ := jsondoc.Parse([]byte(`{"case":"custom_item","value":{"components":[{"case":"material","value":{"material":"BARRIER"}}]}}`), 0)
	return item
}

// fixEditorZeros deals with the zeros that the web editor writes into fields that nobody touched.
func fixEditorZeros(definition shape.Node) {
	if isZero(definition.Value.Get("rows")) {
		dropZero(definition.Key("rows"), definition, "the menu has 6 rows")
	}
	products := list(definition, "items")
	pinned := slices.DeleteFunc(slices.Clone(products), func(p shape.Node) bool { return !isZero(p.Value.Get("guiSlot")) })
	if len(pinned) > 1 {
		definition.Key("items").Warnf(codeEditorZero,
			"%d products have guiSlot 0, as the editor writes for a field left alone; none of them is pinned", len(pinned))
		for _, product := range pinned {
			product.Value.Delete("guiSlot")
		}
	}
	for _, product := range products {
		if definition.Value.Get("taxMode").Str() == string(shop.TaxPerItem) && isZero(product.Value.Get("taxRateOverride")) {
			product.Key("taxRateOverride").Warnf(codeEditorZero, "is 0 and was kept, so the product is free of tax; write -1 for the shop's rate")
		}
	}
	if definition.Value.Get("baseMenuId").Str() == "" {
		return
	}
	for _, key := range []string{"contentColumns", "contentRows"} {
		if isZero(definition.Value.Get(key)) {
			dropZero(definition.Key(key), definition, "its default applies")
		}
	}
}

func dropZero(field, owner shape.Node, outcome string) {
	field.Warnf(codeEditorZero, "is 0, as the editor writes for a field left alone; it was left out, so %s", outcome)
	owner.Value.Delete(field.Name())
}

func fixLayouts(owner shape.Node) {
	for _, layout := range list(owner, "layoutPool") {
		if form := layout.Value.Get("case").Str(); form != "" && layout.Value.Get("value").Is(jsondoc.Object) {
			if form != "simple" && form != "frame" {
				layout.Warnf(codeGameOnly, "is a layout of case %s, which is kept but cannot be drawn", quoted(form))
			}
			layout = layout.Key("value")
		}
		for _, item := range list(layout, "items") {
			dropGameOnly(item, gameOnlyFields...)
		}
	}
}

func dropGameOnly(n shape.Node, keys ...string) {
	for _, key := range keys {
		if field := n.Key(key); !isUnset(field.Value) {
			field.Warnf(codeGameOnly, "was left out: only the game can act on it")
		}
		n.Value.Delete(key)
	}
}

// assignCategory gives a category, which names no shop on a page, the only shop there is.
func (im *importer) assignCategory(category entry) {
	shops := slices.DeleteFunc(slices.Clone(im.entries), func(e entry) bool { return e.kind() != shop.KindShops })
	switch {
	case category.Value.Get("shop") != nil:
	case len(shops) == 1:
		category.Value.Set("shop", jsondoc.NewString(shops[0].id))
		category.Warnf(codeChanged, "named no shop, and was given the only one imported, %s", quoted(shops[0].id))
	default:
		category.Warnf(codeChanged, `names no shop, so it has no effect until you add "shop"`)
	}
}
