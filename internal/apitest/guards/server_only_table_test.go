package guards

import (
	"slices"
	"strings"
)

// searchedArguments holds the arguments with which the search for hidden content asks for a field, once for each entry.
// A field that needs no argument needs no line. Nil says that the field cannot return content.
var searchedArguments = map[string][]string{
	"Query.setting": {`(key: "game")`},
	"Query.node":    {`(id: "$hiddenID") { ... on Definition { body } } y: node(id: "$hiddenID")`},
	"Query.run":     {`(id: "$run")`},
	// The library belongs to no revision.
	"Query.ruleset":         nil,
	"Query.rulesetVersions": nil,
	// Player.sheets gives the same sheets.
	"Query.sheet": nil,

	"Setting.shop":        {`(key: "store")`},
	"Setting.trade":       {`(key: "$trade")`},
	"Setting.placeholder": {`(name: "typewriter_shop:store:name")`},
	"Setting.expandText":  {`(template: "The twist")`},
	"Shop.item":           {`(key: "box")`, `(key: "rope")`},
	"Player.pityCount":    {`(table: "chest")`},
	"Run.adoptionPreview": {`(revision: "$old")`},

	"Revision.asset":               {`(path: "art/rope.txt")`},
	"Revision.definition":          {`(kind: "items", key: "rope")`, `(kind: "plots", key: "twist")`, `(kind: "kinds", key: "items")`},
	"Revision.diff":                {`(from: "$old")`},
	"Revision.lootTable":           {`(key: "chest")`},
	"Revision.ruleset":             {`(key: "ferry")`},
	"Revision.snippet":             {`(key: "unknown_shop_error")`},
	"Revision.translate":           {`(texts: ["The twist", "Rope"])`},
	"Revision.translationCoverage": {`(locale: "fr")`, `(locale: "de")`},

	"Ruleset.checkLayers":         {`(layers: [])`},
	"Ruleset.translationCoverage": {`(locale: "fr")`},
	"RulesetView.translate":       {`(texts: ["The twist"])`},
	"RulesetView.catalog":         {`(key: "any")`},
	"RulesetView.entry":           {`(reference: "any/any")`},
	"RulesetView.unit":            {`(key: "any")`},
	"RulesetView.lootTable":       {`(key: "any")`},
	"RulesetView.sheetMigration":  {`(document: {v: 1, build: {}})`},
	"SheetLayout.field":           {`(key: "any")`},

	// Markets and bags show only the ruleset that Run.ruleset gives.
	"Sheet.marketQuote":             {`(item: "any/any")`},
	"Mutation.marketVisit":          nil,
	"Mutation.marketBuy":            nil,
	"Mutation.marketSell":           nil,
	"Mutation.bagChange":            nil,
	"Mutation.bagLoot":              nil,
	"Subscription.marketDayChanged": nil,
	"Subscription.bagChanged":       nil,

	"Mutation.shopBuy":          {`(input: {` + game + `shop: "store", item: "box"` + retry + `})`},
	"Mutation.shopSell":         {`(input: {` + game + `shop: "store", item: "rope"` + retry + `})`},
	"Mutation.menuOpen":         {`(input: {` + game + `shop: "store"})`},
	"Mutation.menuClick":        {`(input: {ticket: "$ticket", slot: 0` + retry + `})`},
	"Mutation.menuRefresh":      {`(input: {` + game + `})`},
	"Mutation.runStart":         {`(input: {` + game + `ruleset: "ferry"` + retry + `})`},
	"Mutation.runAdoptRevision": {`(input: {run: "$run", revision: "$old", expectedEditVersion: 1` + retry + `})`},
	"Mutation.sheetCreate":      {`(input: {` + game + `ruleset: "ferry", document: {v: 1, build: {}}` + retry + `})`},
	// These return an id, or what the mutations above return.
	"Mutation.menuClose":              nil,
	"Mutation.runDelete":              nil,
	"Mutation.sheetEdit":              nil,
	"Mutation.sheetCopy":              nil,
	"Mutation.sheetDelete":            nil,
	"Mutation.sheetCheckpointCreate":  nil,
	"Mutation.sheetCheckpointRestore": nil,
	"Mutation.sheetCheckpointDelete":  nil,

	"Subscription.released":         {`(` + game + `)`},
	"Subscription.shopChanged":      {`(` + game + `shop: "store")`},
	"Subscription.stockChanged":     {`(` + game + `shop: "store")`},
	"Subscription.walletChanged":    {`(` + game + `)`},
	"Subscription.inventoryChanged": {`(` + game + `)`},
	"Subscription.menuChanged":      {`(` + game + `)`},
}

// emptyInTheGame lists the types of which hiddenGame gives a player no value. Each is filled from the
// value above it, which is searched, and reads no snapshot by itself. A name that ends in * stands for all that start so.
var emptyInTheGame = []string{
	// The parts of a ruleset, and of a sheet.
	"Ruleset*", "Sheet*", "Evaluated*", "DroppedLayer", "LayerToggle", "MigrationEffect", "Bag*", "Market*",
	// The parts of a diff, and of a report on translations.
	"BreakingChange", "Package*", "StaleTranslation*", "TokenMismatch*",
	// The parts of a storefront.
	"ItemQuantity", "MenuDialog", "MenuTab", "PriceOverride", "Sound", "TradeRefusal",
	// These hold no content.
	"ApiKey", "Fact*", "Launch", "PendingTrade",
	// These are hidden.
	"LootTable", "LootPick", "Criterion", "PriceCurvePoint",
}

func isEmptyInTheGame(typeName string) bool {
	return slices.ContainsFunc(emptyInTheGame, func(name string) bool {
		start, isPrefix := strings.CutSuffix(name, "*")
		return name == typeName || isPrefix && strings.HasPrefix(typeName, start)
	})
}
