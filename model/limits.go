package model

import "fmt"

// LimitFlag is a bound that the operator sets with a flag. Package app ties each one to its value.
type LimitFlag struct {
	// Flag is the flag's name, without the leading dashes.
	Flag        string
	Description string
}

// String returns the flag as the operator types it.
func (l LimitFlag) String() string { return "--" + l.Flag }

// The limits.
var (
	MaxRequestBytes  = LimitFlag{"max-request-bytes", "size of a GraphQL request"}
	MaxUploadBytes   = LimitFlag{"max-upload-bytes", "size of a request by a key that works on content, and of one uploaded file"}
	MaxResponseBytes = LimitFlag{"max-response-bytes", "size of a GraphQL response"}
	MaxQueryTokens   = LimitFlag{"max-query-tokens", "names and punctuation marks in a query"}
	MaxQueryDepth    = LimitFlag{"max-query-depth", "nesting of a query's fields"}
	MaxQueryCost     = LimitFlag{"max-query-cost", "a query's fields, times the size of their pages"}
	MaxQueryWork     = LimitFlag{"max-query-work", "work of one query, such as searching, sorting and pricing; testing one value costs 1"}
	MaxPageSize      = LimitFlag{"max-page-size", "entries in one page"}
	MaxSubscriptions = LimitFlag{"max-subscriptions", "open subscriptions on one server, per player or anonymous address"}
	RateLimit        = LimitFlag{"rate-limit", "requests a second on one server, per player or anonymous address; 0 for no limit"}
	MaxRequests      = LimitFlag{"max-requests", "requests that one server is working on"}
	MaxStreams       = LimitFlag{"max-streams", "open websockets and event streams on one server"}
	MaxUploads       = LimitFlag{"max-uploads", "requests larger than --max-request-bytes that one server is handling"}
	MaxLargeAnswers  = LimitFlag{
		"max-large-answers", "large answers that one server builds at once for callers with a rate; 0 for one per two processors",
	}

	MaxBufferedBytes       = LimitFlag{"max-buffered-bytes", "size of all unread answers and unfinished requests on one server"}
	MaxClientBufferedBytes = LimitFlag{
		"max-client-buffered-bytes", "size of the unread answers and unfinished requests on one server, per player or anonymous address",
	}

	MaxKeyBytes     = LimitFlag{"max-key-bytes", "size of a player's key, or of an idempotency key"}
	MaxTradeUnits   = LimitFlag{"max-trade-units", "units in one trade"}
	MaxQueuedTrades = LimitFlag{"max-queued-trades", "trades waiting for one shop on one server"}
	MaxFacts        = LimitFlag{"max-facts", "facts of one player"}
	MaxRuns         = LimitFlag{"max-runs", "runs of one player in one world"}
	MaxSheets       = LimitFlag{"max-sheets", "sheets of one player in one world"}
	MaxCheckpoints  = LimitFlag{"max-checkpoints", "checkpoints of one sheet"}

	MaxFileBytes   = LimitFlag{"max-file-bytes", "size of one file of a package"}
	MaxFiles       = LimitFlag{"max-files", "files in one publication"}
	MaxBundleBytes = LimitFlag{"max-bundle-bytes", "size of a compiled bundle"}
	MaxJSONDepth   = LimitFlag{"max-json-depth", "nesting of a package's JSON"}

	MaxAssetBytes      = LimitFlag{"max-asset-bytes", "size of one asset"}
	MaxTotalAssetBytes = LimitFlag{"max-total-asset-bytes", "size of all assets in one publication"}

	ResponseCache = LimitFlag{"response-cache", "memory for answers about content; 0 keeps none"}
	RevisionCache = LimitFlag{"revision-cache", "memory for revisions and what is made from them, by estimate"}
	LibraryCache  = LimitFlag{"library-cache", "memory for the library's rulesets, by estimate"}
)

// OverLimit refuses a request that exceeds a limit. The message names the limit's value and the flag that raises it.
func OverLimit(what string, value int64, limit LimitFlag) error {
	return Errorf(LimitExceeded, "%s is over the limit of %d; raise it with %s", what, value, limit)
}

// Overloaded refuses a request that may succeed once other requests have finished.
func Overloaded(what string, value int64, limit LimitFlag) error {
	return &Error{Code: Unavailable, LimitFlag: limit.Flag,
		Message: fmt.Sprintf("the server is at its limit of %d %s; try again shortly, or raise it with %s", value, what, limit)}
}
