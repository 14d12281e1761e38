package model

import "fmt"

// Limit is a bound that the operator sets with a flag. Package app ties each one to its value.
type Limit struct {
	// Flag is the flag's name, without the leading dashes.
	Flag        string
	Description string
}

// String returns the flag as the operator types it.
func (l Limit) String() string { return "--" + l.Flag }

// The limits.
var (
	MaxRequestBytes  = Limit{"max-request-bytes", "size of a GraphQL request"}
	MaxUploadBytes   = Limit{"max-upload-bytes", "size of a request by an AUTHOR or ADMIN key"}
	MaxResponseBytes = Limit{"max-response-bytes", "size of a GraphQL response"}
	MaxQueryTokens   = Limit{"max-query-tokens", "names and punctuation marks in a query"}
	MaxQueryDepth    = Limit{"max-query-depth", "nesting of a query's fields"}
	MaxQueryCost     = Limit{"max-query-cost", "a query's fields, times the size of their pages"}
	MaxQueryWork     = Limit{"max-query-work", "values that one query of a typed schema may test or sort"}
	MaxPageSize      = Limit{"max-page-size", "entries in one page"}
	MaxSubscriptions = Limit{"max-subscriptions", "open subscriptions on one server, per player or anonymous address"}
	RateLimit        = Limit{"rate-limit", "requests a second on one server, per player or anonymous address; 0 for no limit"}
	MaxRequests      = Limit{"max-requests", "requests that one server is working on"}
	MaxStreams       = Limit{"max-streams", "open websockets and event streams on one server"}
	MaxUploads       = Limit{"max-uploads", "requests larger than --max-request-bytes that one server is handling"}

	MaxKeyBytes     = Limit{"max-key-bytes", "size of a player's key, or of an idempotency key"}
	MaxTradeUnits   = Limit{"max-trade-units", "units in one trade"}
	MaxQueuedTrades = Limit{"max-queued-trades", "trades waiting for one shop on one server"}
	MaxFacts        = Limit{"max-facts", "facts of one player"}
	MaxRuns         = Limit{"max-runs", "runs of one player in one world"}
	MaxSheets       = Limit{"max-sheets", "sheets of one player in one world"}
	MaxCheckpoints  = Limit{"max-checkpoints", "checkpoints of one sheet"}

	MaxFileBytes   = Limit{"max-file-bytes", "size of one file of a package"}
	MaxFiles       = Limit{"max-files", "files in one publication"}
	MaxBundleBytes = Limit{"max-bundle-bytes", "size of a compiled bundle"}
	MaxJSONDepth   = Limit{"max-json-depth", "nesting of a package's JSON"}

	ResponseCache = Limit{"response-cache", "memory for answers about content; 0 keeps none"}
	RevisionCache = Limit{"revision-cache", "memory for revisions, by estimate"}
	LibraryCache  = Limit{"library-cache", "memory for the library's rulesets, by estimate"}
)

// OverLimit refuses a request that exceeds a limit. The message names the limit's value and the flag that raises it.
func OverLimit(what string, value int64, limit Limit) error {
	return Errorf(LimitExceeded, "%s is over the limit of %d; raise it with %s", what, value, limit)
}

// Overloaded refuses a request that may succeed once other requests have finished.
func Overloaded(what string, value int64, limit Limit) error {
	return &Error{Code: Unavailable, LimitFlag: limit.Flag,
		Message: fmt.Sprintf("the server is at its limit of %d %s; try again shortly, or raise it with %s", value, what, limit)}
}
