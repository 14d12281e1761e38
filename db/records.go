package db

import "gorm.io/gorm/schema"

// records lists the record of every table, each after those that it refers to.
// A test compares it with the migrated schema. A backup takes the tables listed here.
var records = []schema.Tabler{
	&keyRecord{},
	&secretRecord{},
	&auditRecord{},

	&blobRecord{},
	&blobChunkRecord{},
	&revisionRecord{},
	&releaseRecord{},
	&channelRecord{},
	&scheduledReleaseRecord{},
	&draftRecord{},
	&draftChangeRecord{},
	&publishedEditsRecord{},
	&releaseEditsRecord{},

	&rulesetRecord{},
	&rulesetVersionRecord{},
	&rulesetFileRecord{},
	&rulesetTranslationRecord{},
	&rulesetCorrectionsRecord{},
	&packStateRecord{},

	&playerRecord{},
	&receiptRecord{},

	&shopStateRecord{},
	&sharedCounterRecord{},
	&playerCounterRecord{},
	&holdingRecord{},
	&tradeRecord{},
	&ledgerRecord{},
	&transactionPartRecord{},
	&flowDayRecord{},
	&flowChangeRecord{},
	&openMenuRecord{},

	&webhookRecord{},
	&deliveryRecord{},
	&currencyEndpointRecord{},
	&pendingTradeRecord{},
	&tradeDayRecord{},

	&saveCounterRecord{},
	&runRecord{},
	&marketDayRecord{},
	&sheetRecord{},
	&checkpointRecord{},
}
