// Package negotiate reads what a request's headers say that its client can take.
package negotiate

import (
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// The media types of a GraphQL response.
const (
	JSON            = "application/json"
	GraphQLResponse = "application/graphql-response+json"
	EventStream     = "text/event-stream"
)

// choices yields what a header lists, in lower case and in order, each with its weight.
func choices(lines []string) iter.Seq2[string, float64] {
	return func(yield func(string, float64) bool) {
		for _, line := range lines {
			for choice := range strings.SplitSeq(strings.ToLower(line), ",") {
				name, parameters, _ := strings.Cut(choice, ";")
				if !yield(strings.TrimSpace(name), weightIn(parameters)) {
					return
				}
			}
		}
	}
}

// weightIn is 1 without a weight, and 0 for one that cannot be read.
func weightIn(parameters string) float64 {
	for parameter := range strings.SplitSeq(parameters, ";") {
		if text, isWeight := strings.CutPrefix(strings.TrimSpace(parameter), "q="); isWeight {
			weight, _ := strconv.ParseFloat(text, 64)
			return weight
		}
	}
	return 1
}

func names(lines []string, wanted string) bool {
	for name, weight := range choices(lines) {
		if name == wanted {
			return weight > 0
		}
	}
	return false
}

// AcceptsGzip reports whether Accept-Encoding names gzip, with a weight above 0.
func AcceptsGzip(header http.Header) bool { return names(header["Accept-Encoding"], "gzip") }

// AcceptsStream reports whether Accept names EventStream, with a weight above 0.
func AcceptsStream(header http.Header) bool { return names(header["Accept"], EventStream) }

// PrefersStream reports whether the client would rather have a stream than either type of JSON.
func PrefersStream(header http.Header) bool {
	return preferred(header["Accept"], GraphQLResponse, EventStream) == EventStream
}

// JSONType returns the type of JSON that the client prefers.
func JSONType(header http.Header) string { return preferred(header["Accept"], GraphQLResponse) }

// preferred chooses among JSON and the alternatives: the one with the highest weight, and of equals the first
// listed. A wildcard stands for JSON alone, and loses a tie. If nothing is acceptable, the answer is JSON.
func preferred(accept []string, alternatives ...string) string {
	best, bestWeight := JSON, 0.0
	wildcardWeight, namesJSON := 0.0, false
	for name, weight := range choices(accept) {
		namesJSON = namesJSON || name == JSON
		switch {
		case name == "*/*", name == "application/*":
			wildcardWeight = max(wildcardWeight, weight)
		case weight > bestWeight && (name == JSON || slices.Contains(alternatives, name)):
			best, bestWeight = name, weight
		}
	}
	if !namesJSON && wildcardWeight > bestWeight {
		return JSON
	}
	return best
}
