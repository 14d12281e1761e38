package main

import "fmt"

const mebibyte = 1 << 20

// limits are the flags in the formula for the server's memory. They are below
// the defaults, so that a missing bound soon passes what the formula allows.
type limits struct {
	revisionCache, libraryCache, responseCache            int
	bufferedBytes, requestBytes, responseBytes, queryCost int
	largeAnswers, requests, streams                       int
}

func limitsFor(size size) limits {
	return limits{
		revisionCache: size.revisionCache, libraryCache: mebibyte, responseCache: 4 * mebibyte,
		bufferedBytes: 16 * mebibyte, requestBytes: 64 << 10, responseBytes: 8 * mebibyte, queryCost: 50_000,
		largeAnswers: 1, requests: 40, streams: 200,
	}
}

func (l limits) flags() (flags []string) {
	for name, value := range map[string]int{
		"revision-cache": l.revisionCache, "library-cache": l.libraryCache, "response-cache": l.responseCache,
		"max-buffered-bytes": l.bufferedBytes, "max-request-bytes": l.requestBytes, "max-response-bytes": l.responseBytes,
		"max-query-cost": l.queryCost, "max-large-answers": l.largeAnswers, "max-requests": l.requests, "max-streams": l.streams,
	} {
		flags = append(flags, fmt.Sprintf("--%s=%d", name, value))
	}
	return flags
}

// megabytes is the formula of docs/operations.md.
func (l limits) megabytes() float64 {
	answer := 6*l.responseBytes + 512*l.queryCost
	held := 64*mebibyte + l.revisionCache + l.libraryCache + l.responseCache + 3*l.bufferedBytes +
		l.largeAnswers*answer + l.requests*(answer/100+4*l.requestBytes) + l.streams*(128<<10)
	return 2 * float64(held) / 1e6
}
