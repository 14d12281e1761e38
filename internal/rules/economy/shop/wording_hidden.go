package shop

import (
	"cmp"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
)

// Shown returns the revision as the reader may see it.
func (w Wording) Shown() *content.Snapshot { return cmp.Or(w.projection, w.Snapshot) }

// Hides reports whether any of the kinds is hidden from the reader, in whole or in part.
func (w Wording) Hides(kinds ...string) bool {
	return w.projection != nil && slices.ContainsFunc(kinds, w.projection.Hides)
}

// hidesText reports whether a text is at a hidden path. A shop, or a part of one, whose
// whole kind is hidden stays open, so the texts that it displays are still shown.
func (w Wording) hidesText(text Text) bool {
	if !w.Hides(text.Kind) {
		return false
	}
	shown := w.projection.Definition(text.Kind, text.Key)
	if shown == nil {
		return text.Kind == KindItems || text.Kind == KindLootTables
	}
	return shown.Body.At(text.Pointer) == nil && w.Snapshot.Definition(text.Kind, text.Key).Body.At(text.Pointer) != nil
}

// Item returns an item without what is hidden from the reader.
func (w Wording) Item(item *Item) *Item {
	switch {
	case item.Definition == nil && w.Hides(KindShops, KindPools, KindCategories, KindMenus):
		// The body of an item object is a part of the definition that has it.
		shown := *item
		shown.Body = nil
		return &shown
	case item.Definition != nil && w.Hides(KindItems):
		return cmp.Or(definedItems.Of(w.projection)[item.Key], &Item{Key: item.Key, StackSize: DefaultStackSize, Amount: 1})
	}
	return item
}

// ShopName returns the author's label for a shop, or its key if the label is hidden.
func (w Wording) ShopName(shop *Shop) string {
	if w.hidesText(Text{Kind: KindShops, Key: shop.Key, Pointer: "/name"}) {
		return shop.Key
	}
	return shop.Name
}

// TableName returns a loot table's name, or its key if the name is hidden.
func (w Wording) TableName(table *LootTable) richtext.Text {
	if w.hidesText(table.Name) {
		return richtext.Literal(table.Key)
	}
	return w.Markup(table.Name)
}
