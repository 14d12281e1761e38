package app

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/lorekeep/lorekeep/model"
)

// Limit is a model.LimitFlag with its value, which a flag sets and the API reports. It is a pflag.Value.
type Limit struct {
	model.LimitFlag

	get     func() int64
	set     func(int64)
	minimum int64
}

func limit[N int | int64](definition model.LimitFlag, field *N) Limit {
	return Limit{definition, func() int64 { return int64(*field) }, func(n int64) { *field = N(n) }, 1}
}

// allowZero accepts the value 0, which turns the limit off.
func (l Limit) allowZero() Limit {
	l.minimum = 0
	return l
}

// Limits lists every limit, each tied to its field of c.
func (c *Config) Limits() []Limit {
	http, files := &c.Server.Limits, &c.Publishing.Limits
	return []Limit{
		limit(model.MaxRequestBytes, &http.RequestBytes),
		limit(model.MaxUploadBytes, &http.UploadBytes),
		limit(model.MaxResponseBytes, &http.ResponseBytes),
		limit(model.MaxQueryTokens, &http.QueryTokens),
		limit(model.MaxQueryDepth, &http.QueryDepth),
		limit(model.MaxQueryCost, &http.QueryCost),
		limit(model.MaxQueryWork, &http.QueryWork),
		limit(model.MaxPageSize, &http.PageSize),
		limit(model.MaxSubscriptions, &http.Subscriptions),
		limit(model.RateLimit, &http.Rate).allowZero(),
		limit(model.MaxRequests, &http.Requests),
		limit(model.MaxStreams, &http.Streams),
		limit(model.MaxUploads, &http.Uploads),
		limit(model.MaxLargeAnswers, &http.LargeAnswers).allowZero(),
		limit(model.MaxBufferedBytes, &http.BufferedBytes),
		limit(model.MaxClientBufferedBytes, &http.ClientBufferedBytes),
		limit(model.MaxKeyBytes, &c.Access.MaxKeyBytes),
		limit(model.MaxTradeUnits, &c.Trading.MaxUnits),
		limit(model.MaxQueuedTrades, &c.Trading.QueueSize),
		limit(model.MaxFacts, &c.MaxFacts),

		limit(model.MaxRuns, &c.MaxRuns),
		limit(model.MaxSheets, &c.Sheets.Sheets),
		limit(model.MaxCheckpoints, &c.Sheets.Checkpoints),

		limit(model.MaxFileBytes, &files.FileBytes),
		limit(model.MaxFiles, &files.Files),
		limit(model.MaxBundleBytes, &files.BundleBytes),
		limit(model.MaxJSONDepth, &files.Depth),
		limit(model.MaxAssetBytes, &files.AssetBytes),
		limit(model.MaxTotalAssetBytes, &files.TotalAssetBytes),
		limit(model.ResponseCache, &http.ResponseCache).allowZero(),
		limit(model.RevisionCache, &c.Publishing.CacheBytes),
		limit(model.LibraryCache, &c.Library.CacheBytes),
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
	if err != nil || n < l.minimum {
		return fmt.Errorf("it must be a whole number, %d or more", l.minimum)
	}
	l.set(n)
	return nil
}
