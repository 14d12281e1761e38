package menu

import (
	"github.com/lorekeep/lorekeep/internal/rules/content"
	"github.com/lorekeep/lorekeep/internal/rules/shop"
	"github.com/lorekeep/lorekeep/internal/rules/snippet"
)

// DefaultTexts visits the texts that a revision's shops show although no
// definition writes them, so that translators can be given those too.
func DefaultTexts(snapshot *content.Snapshot, visit func(kind, key, pointer, text string)) {
	catalog := shop.Of(snapshot)
	if len(catalog.Shops) == 0 {
		return
	}
	catalog.VisitTexts(func(text shop.Text) {
		if definition := snapshot.Definition(text.Kind, text.Key); definition != nil && definition.Body.At(text.Pointer).Str() == "" {
			visit(text.Kind, text.Key, text.Pointer, text.Source)
		}
	})
	for _, unchanged := range snippet.Defaults(snapshot) {
		visit(snippet.Kind, "defaults", "/"+unchanged.Key, unchanged.Default)
	}
}
