package guards

// Callers, as a set. Every operation is about the player ada, in the setting "game", on the live channel.
type callers uint

const (
	anonymous callers = 1 << iota
	ada
	bob
	adaOnStaging
	adaInOtherSetting

	reader
	translator
	editor
	author
	operator
	backend
	admin

	// Keys that are limited to "game".
	gameReader
	gameTranslator
	gameEditor
	gameAuthor
	gameOperator
	gameBackend
	gameAdmin

	// Keys that are limited to another setting.
	otherReader
	otherTranslator
	otherEditor
	otherAuthor
	otherOperator
	otherBackend
	otherAdmin

	// Keys that may change only the live channel, only another channel, and only French.
	liveAdmin
	stagingAdmin
	frenchTranslator
)

// These follow docs/security.md, and deliberately not the schema's directives.
const (
	everyone    = frenchTranslator<<1 - 1
	anyKey      = everyone &^ (reader - 1)
	admins      = admin | gameAdmin | liveAdmin
	authors     = admins | author | gameAuthor
	operators   = admins | operator | gameOperator
	backends    = admins | backend | gameBackend
	staff       = operators | backends
	editors     = authors | editor | gameEditor
	translators = editors | translator | gameTranslator | frenchTranslator
	readers     = translators | staff | reader | gameReader
	// librarians may change what every setting shares.
	librarians = admin | author
)

// rule says who is served an operation of one root field. A $name is filled in by a fixture.
type rule struct {
	allowed   callers
	operation string
	// answer is part of what the allowed get. Without it, they must get no refusal, no null and no empty list.
	answer string
}

// readBy adds the key that is limited to another channel, since that limit is only on changes.
func readBy(allowed callers) callers {
	if allowed&admin != 0 {
		return allowed | liveAdmin | stagingAdmin
	}
	return allowed
}

func query(allowed callers, field string) rule {
	return rule{allowed: readBy(allowed), operation: "{" + field + "}"}
}

func inGame(allowed callers, field string) rule {
	return query(allowed, `setting(key: "game") {`+field+"}")
}

func node(allowed callers, id string) rule { return query(allowed, `node(id: "`+id+`") { id }`) }

func mutation(allowed callers, field, input string) rule {
	return rule{allowed: allowed, operation: "mutation { " + field + "(input: {" + input + "}) { userErrors { code message } } }"}
}

func subscription(allowed callers, field string) rule {
	return rule{allowed: readBy(allowed), operation: "subscription {" + field + "}"}
}

func (r rule) answers(part string) rule {
	r.answer = part
	return r
}

// after makes a fixture that the operation needs but does not name.
func (r rule) after(fixture string) rule {
	r.operation += " # " + fixture
	return r
}

const (
	game      = `setting: "game", channel: "live", `
	forAda    = game + `player: "ada", `
	inStore   = game + `shop: "store", reason: "test", `
	retry     = `, idempotencyKey: "$unique"`
	anywhere  = `url: "$receiver"`
	ropeName  = `kind: "items", key: "rope", pointer: "/name", value: "Cord"`
	noCatalog = "CATALOG_NOT_CONFIGURED"
)

var rules = []rule{
	query(everyone, `server { version }`),
	query(everyone, `viewer { __typename }`),
	query(everyone, `settings(channel: "live") { nodes { key } }`),
	query(everyone, `ruleset(key: "ferry") { key }`),
	query(everyone, `rulesets { nodes { key } }`),
	query(everyone, `rulesetVersions(key: "ferry") { nodes { version } }`),
	query(readers|adaOnStaging, `setting(key: "game", channel: "staging") { key }`),
	query(anyKey, `catalogIndex { __typename }`).answers(`"catalogIndex":null`),
	query(admin, `apiKeys { nodes { name } }`),
	query(admins, `auditLog(setting: "game") { nodes { action } }`),
	query(operators, `verify(setting: "game") { balanced }`),
	query(authors, `sheetDryRun(file: $ferry, setting: "game") { dryRun { sheetCount } }`),
	query(readers, `draft(id: "$draft") { revision { hash } }`),
	query(translators, `draft(id: "$draft") { files { path } }`),
	inGame(readers, `drafts { nodes { key } }`),
	inGame(translators, `unpulledEdits { release }`),
	inGame(translators, `release { sources { roots } }`),
	query(staff|ada, `run(id: "$run") { id }`),
	query(staff|ada, `sheet(id: "$sheet") { id }`),

	inGame(everyone, `shop(key: "store") { key }`),
	inGame(readers|adaOnStaging, `revision(hash: "$staged") { hash }`),
	inGame(readers, `release { actor }`),
	inGame(readers, `releases { nodes { id } }`),
	query(staff|ada, `setting(key: "game", channel: "live") { player(key: "ada") { wallets { balance } } }`),
	query(staff|ada, `setting(key: "game", channel: "live") { shop(key: "store", player: "ada") { wallet { balance } } }`),
	query(staff|ada, `setting(key: "game", channel: "live") { trade(key: "$tradeKey") { total } }`),
	query(staff|ada, `setting(key: "game", channel: "live") { trades(filter: {player: "ada"}) { nodes { total } } }`),
	inGame(staff, `players { nodes { key } }`),
	inGame(staff, `tradeTotals { nodes { moneyIn } }`),
	inGame(staff, `trade(key: "$tradeKey") { actor }`),
	inGame(staff, `transaction(key: "$giftKey") { key }`),
	inGame(staff, `transactions { nodes { key } }`),
	inGame(staff, `walletCurrencies { key }`),
	inGame(staff, `economyFlows(currency: "vault") { nodes { supply } }`),
	inGame(staff, `largestWallets(currency: "vault") { balance }`),
	inGame(admins, `webhook(key: "$webhook") { url }`),

	node(readers|adaOnStaging, "$stagedID"),
	node(readers, "$scheduled"),
	node(staff|ada, "$player"),
	node(staff|ada, "$wallet"),
	node(staff|ada, "$holding"),
	node(staff|ada, "$fact"),
	node(staff|ada, "$storefront"),
	node(staff|ada, "$tradeID"),
	node(staff, "$giftID"),
	node(staff|ada, "$run"),
	node(staff|ada, "$sheet"),
	node(staff|ada, "$bagID"),
	node(staff|ada, "$dayID"),
	node(staff|ada, "$checkpoint"),
	node(admins, "$delivery"),
	{allowed: admin, operation: `{node(id: "$keyID") { id }}`},
	node(readers, "$draft"),

	subscription(everyone, `released(setting: "game", channel: "live") { id }`),
	subscription(readers|adaOnStaging, `released(setting: "game", channel: "staging") { id }`),
	subscription(everyone, `shopChanged(`+game+`shop: "store") { id }`),
	subscription(everyone, `stockChanged(`+game+`shop: "store") { id }`),
	subscription(staff|ada, `stockChanged(`+forAda+`shop: "store") { id }`),
	subscription(staff|ada, `bagChanged(sheet: "$shopper") { id }`),
	subscription(staff|ada, `marketDayChanged(run: "$visited") { id }`),
	subscription(staff|ada, `walletChanged(`+forAda+`) { id }`),
	subscription(staff|ada, `inventoryChanged(`+forAda+`) { id }`),
	subscription(staff|ada, `menuChanged(`+forAda+`) { cause }`),
	subscription(readers, `draftChanged(draft: "$draft") { key }`),
	subscription(staff, `tradeMade(`+game+`) { id }`),

	mutation(authors, "revisionPublish", `files: $edition`),
	// It reads and changes no setting, so a key's limits do not matter.
	mutation(authors|stagingAdmin|otherAuthor|otherAdmin, "packageInit", `name: "game", files: []`),
	mutation(authors, "revisionRelease", game+`revision: "$revision"`),
	mutation(authors, "releaseRollback", game+`revision: "$revision"`),
	mutation(authors, "releaseSchedule", game+`revision: "$revision", at: "$later"`),
	mutation(authors, "scheduledReleaseCancel", `id: "$scheduled"`),

	mutation(readBy(translators), "revisionPublish", `files: $edition, dryRun: true`),
	mutation(translators, "draftCreate", game+`key: "$unique"`),
	mutation(editors, "draftEdit", `draft: "$draft", changes: [{`+ropeName+`}]`),
	mutation(translators, "draftEdit", `draft: "$draft", changes: [{`+ropeName+`, locale: "fr"}]`),
	mutation(translators&^frenchTranslator, "draftEdit", `draft: "$draft", changes: [{`+ropeName+`, locale: "de"}]`),
	mutation(editors, "draftUndo", `draft: "$editedDraft", editVersion: 2`),
	mutation(editors, "draftTableImport", `draft: "$draft", kind: "items", file: {path: "items.txt", text: ""}`).answers("IMPORT_FAILED"),
	mutation(translators&^frenchTranslator, "draftTranslationImport",
		`draft: "$draft", locale: "de", file: {path: "de.po", text: "msgid \"Rope\"\nmsgstr \"Seil\"\n"}`),
	mutation(translators, "draftRebase", `draft: "$draft"`),
	mutation(authors, "draftPublish", `draft: "$draft"`),
	mutation(translators, "draftDiscard", `draft: "$draft"`),
	mutation(editors, "draftDiscard", `draft: "$editedDraft"`),

	mutation(librarians, "rulesetImport", `file: $ferry`),
	mutation(librarians, "rulesetCurrentSet", `ruleset: "ferry", version: 1`),
	mutation(librarians, "rulesetTranslationImport",
		`ruleset: "ferry", locale: "de", file: {path: "de.po", text: "msgid \"Last Ferry\"\nmsgstr \"Letzte Fähre\"\n"}`),
	mutation(librarians, "rulesetTranslationEdit", `ruleset: "ferry", locale: "de", changes: [{source: "Last Ferry", text: "Fähre"}]`),
	mutation(librarians, "rulesetTranslationRemove", `ruleset: "ferry", locale: "fi"`).answers("NOT_FOUND"),
	mutation(librarians, "rulesetInstall", `package: "ferry"`).answers(noCatalog),
	mutation(librarians, "rulesetUpdate", `ruleset: "ferry"`).answers("RULESET_ORIGIN_CONFLICT"),
	mutation(librarians, "rulesetPacksFetch", `ruleset: "ferry"`).answers("RULESET_ORIGIN_CONFLICT"),
	mutation(librarians, "rulesetRollback", `ruleset: "ferry"`).answers(`"userErrors":[{`),

	mutation(backends|ada, "runStart", forAda+retry),
	mutation(backends|ada, "runAdoptRevision", `run: "$run", revision: "$revision", expectedEditVersion: 1`+retry),
	mutation(backends|ada, "runDelete", `run: "$run"`),
	mutation(backends|ada, "marketVisit", `run: "$ferryRun", place: "quay"`+retry),
	mutation(backends|ada, "marketBuy", `sheet: "$shopper", item: "kit/oar"`+retry),
	mutation(backends|ada, "marketSell", `sheet: "$shopper", item: "kit/oar"`+retry),
	mutation(backends|ada, "bagChange", `sheet: "$inRun", changes: [{coin: "obol", quantity: 1}]`+retry),
	mutation(backends|ada, "bagLoot", `sheet: "$inRun", table: "purse"`+retry),
	mutation(backends|ada, "sheetCreate", forAda+`ruleset: "ferry", document: {v: 1, build: {}}`+retry),
	mutation(backends|ada, "sheetEdit", `sheet: "$sheet", expectedEditVersion: 1, name: "Edited"`),
	mutation(backends|ada, "sheetCopy", `sheet: "$sheet"`+retry),
	mutation(backends|ada, "sheetDelete", `sheet: "$sheet"`),
	mutation(backends|ada, "sheetCheckpointCreate", `sheet: "$sheet"`+retry),
	mutation(backends|ada, "sheetCheckpointRestore", `checkpoint: "$checkpoint", expectedEditVersion: 1`),
	mutation(backends|ada, "sheetCheckpointDelete", `checkpoint: "$checkpoint"`),

	mutation(backends|ada, "shopBuy", forAda+`shop: "store", item: "rope", quantity: 2`+retry),
	mutation(backends|ada, "shopSell", forAda+`shop: "store", item: "rope", quantity: 1`+retry),
	mutation(backends|ada, "menuClick", `ticket: "$ticket", slot: 0`+retry),
	mutation(staff|ada, "menuOpen", forAda+`shop: "store"`),
	mutation(staff|ada, "menuRefresh", forAda).after("$ticket"),
	mutation(staff|ada, "menuClose", forAda).after("$ticket"),

	mutation(staff, "walletGrant", forAda+`currency: "vault", amount: "1"`+retry),
	mutation(staff, "walletTake", forAda+`currency: "vault", amount: "1"`+retry),
	mutation(staff, "walletSet", forAda+`currency: "vault", amount: "90000"`+retry),
	mutation(staff, "inventoryGrant", forAda+`item: "sand", quantity: 1`+retry),
	mutation(staff, "inventoryTake", forAda+`item: "sand", quantity: 1`+retry),
	mutation(staff, "inventorySet", forAda+`item: "sand", quantity: 500`+retry),
	mutation(staff, "factGrant", forAda+`fact: "rank", value: 1`+retry),
	mutation(staff, "factTake", forAda+`fact: "rank", value: 1`+retry),
	mutation(staff, "factSet", forAda+`fact: "rank", value: 7`),
	mutation(staff, "playerDisplayNameSet", forAda+`displayName: "$unique"`),
	mutation(backends, "playerTokenCreate", forAda),

	mutation(operators, "shopStockSet", inStore+`item: "rope", stock: 900`),
	mutation(operators, "shopStockUpdate", inStore+`changes: [{item: "rope", stock: 800}]`),
	mutation(operators, "shopReset", inStore),
	mutation(operators, "shopPause", inStore),
	mutation(operators, "shopResume", inStore),
	mutation(operators, "shopPriceOverride", inStore+`item: "rope", buyPrice: "9", until: "$later"`),
	mutation(operators, "shopPriceRestore", inStore+`item: "rope"`).after("$override"),
	mutation(operators, "shopPromotionStart", inStore+`key: "$unique", discountPercent: "1"`),
	mutation(operators, "shopPromotionEnd", inStore+`key: "$promotion"`),
	mutation(operators, "tradeReverse", game+`trade: "$tradeKey", reason: "test"`+retry),
	mutation(staff, "transactionApply", game+`steps: [{player: "ada", fact: "met", add: 1}]`+retry),
	mutation(operators, "transactionReverse", game+`transaction: "$giftKey", reason: "test"`+retry),
	mutation(operators, "pendingTradeRetry", game+`trade: "$tradeKey"`).
		answers("no trade with that key is pending"),
	mutation(operators, "pendingTradeResolve", game+`trade: "$tradeKey", outcome: APPLIED, reason: "test"`).
		answers("no trade with that key is pending"),

	mutation(admins, "currencyEndpointSet", game+anywhere),
	mutation(admins, "currencyEndpointDelete", game).after("$endpoint"),
	mutation(admins, "webhookCreate", game+`key: "$unique", events: [WEBHOOK_TESTED], `+anywhere),
	mutation(admins, "webhookUpdate", game+`key: "$webhook", enabled: false`),
	mutation(admins, "webhookSecretRotate", game+`key: "$webhook"`),
	mutation(admins, "webhookTest", game+`key: "$webhook"`),
	mutation(admins, "webhookFailuresReplay", game+`key: "$webhook"`),
	mutation(admins, "webhookDeliveryReplay", `delivery: "$delivery"`),
	mutation(admins, "webhookDelete", game+`key: "$webhook"`),

	mutation(admins&^liveAdmin, "storagePrune", `setting: "game"`),
	mutation(backends, "playerErase", forAda),
	mutation(admin, "apiKeyCreate", `name: "new", role: READER, settings: ["game"]`),
	mutation(admin, "apiKeyRevoke", `prefix: "$keyPrefix"`),
	// Last, because it ends the players' tokens.
	{allowed: admin, operation: `mutation { playerTokenSecretRotate { userErrors { code message } } }`},
}
