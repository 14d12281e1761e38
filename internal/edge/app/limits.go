package app

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Limit is a bound that a flag sets and the API reports. It is a pflag.Value.
type Limit struct {
	Flag        string
	Description string

	get   func() int64
	set   func(int64)
	least int64
}

func limit[N int | int64](flag string, field *N, description string) Limit {
	return Limit{flag, description, func() int64 { return int64(*field) }, func(n int64) { *field = N(n) }, 1}
}

// orOff lets 0 through, for a limit that 0 turns off.
func (l Limit) orOff() Limit {
	l.least = 0
	return l
}

// Limits lists every limit, each tied to its field of c.
func (c *Config) Limits() []Limit {
	http, files := &c.Server.Limits, &c.Publishing.Limits
	return []Limit{
		limit("max-request-bytes", &http.RequestBytes, "size of a GraphQL request"),
		limit("max-upload-bytes", &http.UploadBytes, "size of a request by an AUTHOR or ADMIN key"),
		limit("max-response-bytes", &http.ResponseBytes, "size of a GraphQL response"),
		limit("max-query-tokens", &http.QueryTokens, "names and punctuation marks in a query"),
		limit("max-query-depth", &http.QueryDepth, "nesting of a query's fields"),
		limit("max-query-cost", &http.QueryCost, "a query's fields, times the size of their pages"),
		limit("max-query-work", &http.QueryWork, "values that one query of a typed schema may test or sort"),
		limit("max-page-size", &http.PageSize, "entries in one page"),
		limit("max-subscriptions", &http.Subscriptions, "open subscriptions on one server, per player or anonymous address"),
		limit("rate-limit", &http.Rate, "requests a second on one server, per player or anonymous address; 0 for no limit").orOff(),
		limit("max-requests", &http.Requests, "requests that one server is working on"),
		limit("max-streams", &http.Streams, "open websockets and event streams on one server"),
		limit("max-uploads", &http.Uploads, "requests larger than --max-request-bytes that one server is handling"),
		limit("max-key-bytes", &c.Access.MaxKeyBytes, "size of a player's key, or of an idempotency key"),
		limit("max-trade-units", &c.Trading.MaxUnits, "units in one trade"),
		limit("max-queued-trades", &c.Trading.QueueSize, "trades waiting for one shop on one server"),
		limit("max-facts", &c.Trading.MaxFacts, "facts of one player"),

		limit("max-runs", &c.MaxRuns, "runs of one player in one world"),
		limit("max-sheets", &c.Sheets.Sheets, "sheets of one player in one world"),
		limit("max-checkpoints", &c.Sheets.Checkpoints, "checkpoints of one sheet"),

		limit("max-file-bytes", &files.FileBytes, "size of one file of a package"),
		limit("max-files", &files.Files, "files in one publication"),
		limit("max-bundle-bytes", &files.BundleBytes, "size of a compiled bundle"),
		limit("max-json-depth", &files.Depth, "nesting of a package's JSON"),
		limit("response-cache", &http.ResponseCache, "memory for answers about content; 0 keeps none").orOff(),
		limit("revision-cache", &c.Publishing.CacheBytes, "memory for revisions, by estimate"),
		limit("library-cache", &c.Library.CacheBytes, "memory for the library's rulesets, by estimate"),
	}
}

// Value returns the limit in force.
func (l Limit) Value() int64 { return l.get() }

func (l Limit) isSize() bool {
	return strings.HasSuffix(l.Flag, "-bytes") || strings.HasSuffix(l.Flag, "-cache")
}

// Type implements pflag.Value.
func (l Limit) Type() string {
	if l.isSize() {
		return "size"
	}
	return "int"
}

// String implements pflag.Value.
func (l Limit) String() string {
	const mebibyte = 1 << 20
	if n := l.get(); l.isSize() && n > 0 && n%mebibyte == 0 {
		return fmt.Sprintf("%dMiB", n/mebibyte)
	}
	return strconv.FormatInt(l.get(), 10)
}

// Set implements pflag.Value. A size may have a unit, as in 16MiB.
func (l Limit) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil && l.isSize() {
		var size uint64
		size, err = humanize.ParseBytes(text)
		n = int64(size)
	}
	if err != nil || n < l.least {
		return fmt.Errorf("it must be a whole number, %d or more", l.least)
	}
	l.set(n)
	return nil
}
