// Package interpreted lists the kinds whose definitions the server itself reads.
// To add one, add an entry to Kinds: the compiler, the stored revisions, the
// translator's tools and the editors' schemas all follow this list.
package interpreted

import (
	"cmp"
	"embed"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/projection"
	"github.com/lorekeep/lorekeep/internal/rules/economy/menu"
	"github.com/lorekeep/lorekeep/internal/rules/economy/moneyloop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/notification"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
)

// Kind is all that the program knows about one interpreted kind.
type Kind struct {
	// Name is in lower case. A package that declares the kind adds to what is here.
	Name string
	// Form is the form in which its definitions are hashed: jsondoc.Canonical if unset,
	// or jsondoc.CanonicalOrdered if the order of keys has meaning. Changing it changes revision ids.
	Form jsondoc.Form
	// Check runs on every compilation, even if there is no definition of this kind.
	// It is nil if the Check of a related kind covers this one.
	Check content.Check
	// Texts are the paths of the displayed texts, which can be translated.
	Texts []string
	// EditorSchema returns the JSON Schema of a file of this kind, given Name. It may be nil.
	EditorSchema func(name string) []byte
}

// Kinds lists every interpreted kind.
var Kinds = []Kind{
	{
		Name: content.KindOfKinds, EditorSchema: schemaFile,
		Check: all(content.CheckDeclarations, typedschema.Check, projection.Check, checkPublicRulesets),
	},
	{
		Name: content.KindOfAssets,
	},
	{
		Name: translation.Kind, Check: ruleset.CheckTranslations, EditorSchema: schemaFile,
	},
	{
		Name: ruleset.KindRulesets, Check: ruleset.Check,
		Form: jsondoc.CanonicalOrdered,
		Texts: []string{
			"**.label", "**.short", "**.summary", "**.valueLabels{}", "**.traits[].name", "**.traits[].text", "**.actions[].name", "name",
			"edition", "**.pools[].unit", "**.pools[].units", "**.units[].one", "**.display.tab", "**.display.by.labels{}",
		},
	},
	{
		Name: ruleset.KindCatalogs,
		Texts: []string{
			"**.label", "**.short", "**.summary", "**.valueLabels{}", "**.traits[].name", "**.traits[].text", "**.actions[].name",
		},
	},
	{
		Name:  ruleset.KindLayers,
		Texts: []string{"**.label", "summary"},
	},
	{
		Name: shop.KindItems,
		Texts: []string{
			"**.name", "**.displayName", "**.label", "**.title", "**.summary", "**.description", "**.desc", "**.text", "lore",
		},
	},
	{
		Name: shop.KindShops, Check: all(shop.Check, moneyloop.Check), EditorSchema: shopSchema,
		Texts: []string{
			"title", "layoutPool[].**.displayName", "layoutPool[].**.name", "layoutPool[].**.lore", "views[].name", "views[].title",
			"views[].activeStyle.nameFormat", "views[].activeStyle.loreSuffix", "fillerItem.**.name", "fillerItem.**.lore",
			"lockedItem.**.name", "lockedItem.**.lore", "items[].name", "items[].lore", "purchaseMessage", "sellMessage",
			"cannotAffordMessage", "cannotAffordItemsMessage", "inventoryFullMessage", "cannotSellMessage", "notEnoughItemsMessage",
			"limitReachedMessage", "criteriaFailMessage", "invalidAmountMessage", "noEconomyMessage", "infoMessage", "outOfStockMessage",
			"priceChangedMessage", "pausedMessage", "tradePendingMessage", "balanceFullMessage", "subMenuTitle", "buyAmountPrompt",
			"sellAmountPrompt", "amountConfirmButton", "amountInputLabel", "unknownItemName", "defaultItemName", "noPriceText", "priceLore",
			"priceFormat", "defaultNameFormat", "defaultLoreFormat", "itemPriceLineFormat", "missingItemFormat", "missingItemSeparator",
			"cooldownFormat", "grantLineFormat", "costLineFormat", "oddsLineFormat", "pityLineFormat", "rolledMessage",
		},
	},
	{
		Name: shop.KindCurrencies, EditorSchema: shopSchema,
		Texts: []string{"name"},
	},
	{
		Name: shop.KindPromotions, EditorSchema: shopSchema,
		Texts: []string{"displayName"},
	},
	{
		Name: shop.KindCategories, EditorSchema: shopSchema,
		Texts: []string{"displayName"},
	},
	{
		Name: shop.KindPools, EditorSchema: shopSchema,
		Texts: []string{"limitedLore", "unlimitedLore", "items[].name", "items[].lore"},
	},
	{
		Name: shop.KindLootTables, EditorSchema: schemaFile,
		Texts: []string{"name"},
	},
	{
		Name: shop.KindMenus, Check: menu.Check,
		Texts: []string{
			"title", "layoutPool[].**.displayName", "layoutPool[].**.name", "layoutPool[].**.lore", "views[].name", "views[].title",
			"views[].activeStyle.nameFormat", "views[].activeStyle.loreSuffix",
		},
	},
	{
		Name: notification.Kind, Check: notification.Check, EditorSchema: schemaFile,
		Texts: []string{"buy", "sell", "reversal", "release", "**.content", "**.title", "**.description", "**.footer"},
	},
	{
		Name: snippet.Kind, Check: snippet.Check,
		Texts: []string{"{}", "{}{}", "{}{}{}", "{}{}{}{}"},
	},
}

// BuiltIn returns the interpreted kinds and the gameplay kinds, as a snapshot needs them.
var BuiltIn = sync.OnceValue(func() content.BuiltInKinds {
	kinds := content.GameplayKinds()
	for _, kind := range Kinds {
		kinds[kind.Name] = &content.Kind{
			Name: kind.Name, Form: cmp.Or(kind.Form, jsondoc.Canonical), Text: content.MustParsePaths(kind.Texts), Interpreted: true,
		}
	}
	return kinds
})

func all(checks ...content.Check) content.Check {
	return func(snapshot *content.Snapshot) (findings []content.Finding) {
		for _, check := range checks {
			findings = append(findings, check(snapshot)...)
		}
		return findings
	}
}

//go:embed *.schema.json
var schemaFiles embed.FS

// schemaFile returns the file <name>.schema.json of this folder.
func schemaFile(name string) []byte {
	schema, _ := schemaFiles.ReadFile(name + ".schema.json") // A test finds one that is missing.
	return schema
}

func shopSchema(name string) []byte { return shop.EditorSchema(name).Indented() }
