package coverage

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/notification"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/token"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
)

// OfRuleset returns the texts of a ruleset that stands alone, with its translations.
func OfRuleset(source *rulesetview.Source) *Inventory {
	r := source.Ruleset
	inv := &Inventory{name: r.Key, set: source.Translations, readable: source.Readable()}
	r.Texts(func(pointer, text string) {
		inv.byValue = append(inv.byValue, valueText{
			address: translation.Address{Kind: ruleset.KindRulesets, Key: r.Key, Pointer: pointer}, source: text,
		})
	})
	return inv
}

// Of returns the texts of a revision: its definitions', its rulesets', and the
// built-in ones that its shops show.
func Of(snapshot *content.Snapshot) *Inventory { return inventories.Of(snapshot) }

var inventories = content.Derive(func(snapshot *content.Snapshot) *Inventory {
	inv := &Inventory{name: snapshot.Manifest.Setting, set: translation.Of(snapshot), readable: translation.Of(snapshot), snapshot: snapshot}
	for _, kind := range snapshot.Kinds() {
		for _, definition := range snapshot.Definitions(kind) {
			inv.addDefinition(definition)
		}
	}
	if shops := shop.Of(snapshot); len(shops.Shops) > 0 {
		inv.addShopDefaults(shops)
	}
	return inv
})

func (inv *Inventory) addDefinition(definition *content.Definition) {
	if !translation.IsRulesetKind(definition.Kind) {
		inv.displayed = slices.AppendSeq(inv.displayed, translation.DisplayedIn(inv.snapshot, definition))
		return
	}
	ruleset.DefinitionTexts(inv.snapshot, definition, func(pointer, text string) {
		address := translation.Address{Kind: definition.Kind, Key: definition.Key, Pointer: pointer}
		inv.displayed = append(inv.displayed, translation.Displayed{Address: address, Value: jsondoc.NewString(text)})
	})
}

// addShopDefaults adds the texts that no definition writes. Those that only an
// operator reads are optional, and so are the stand-ins for a missing name.
func (inv *Inventory) addShopDefaults(shops *shop.Set) {
	written := map[translation.Address]bool{}
	for _, displayed := range inv.displayed {
		for _, item := range displayed.Items() {
			written[item.Address] = true
		}
	}
	shops.VisitTexts(func(text shop.Text) {
		if address := (translation.Address{Kind: text.Kind, Key: text.Key, Pointer: text.Pointer}); !written[address] {
			inv.byValue = append(inv.byValue, valueText{address: address, source: text.Source})
		}
	})
	for _, s := range snippet.Defaults(inv.snapshot) {
		address := translation.Address{Kind: snippet.Kind, Key: "default", Pointer: "/" + s.Key}
		inv.byValue = append(inv.byValue, valueText{address, s.Default, !strings.HasPrefix(s.Key, "menu.")})
	}
	labelled := map[valueText]bool{}
	shops.VisitLabels(func(item *shop.Product, label string) {
		text := valueText{translation.Address{Kind: item.Definition.Kind, Key: item.Definition.Key, Pointer: item.Pointer}, label, true}
		if !labelled[text] {
			labelled[text], inv.byValue = true, append(inv.byValue, text)
		}
	})
	messages := notification.Defaults()
	for _, occasion := range slices.Sorted(maps.Keys(messages)) {
		address := translation.Address{Kind: notification.Kind, Key: "default", Pointer: "/" + string(occasion)}
		inv.byValue = append(inv.byValue, valueText{address, messages[occasion], true})
	}
}

// hasLetter reports whether a text has anything to translate, besides its tags and tokens.
func hasLetter(text string) bool {
	if strings.ContainsAny(text, "<{") {
		text = richtext.Markup(text).Plain()
		for _, found := range token.All(text) {
			text = strings.Replace(text, found, "", 1)
		}
	}
	return strings.ContainsFunc(text, unicode.IsLetter)
}
