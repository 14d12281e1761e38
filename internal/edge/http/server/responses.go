package server

import (
	"context"
	"net/http"
	"strings"

	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// maxKeyedBytes is the largest request that is cached, so that an upload is not copied into a key.
	maxKeyedBytes = 64 << 10
	// largestShare keeps one answer from pushing out more than a quarter of the cache.
	largestShare = 4
	// answerOverhead estimates what an entry takes besides its key and body.
	answerOverhead = 512
)

// Basis identifies the content from which an answer was built. A cached answer
// is reused only while its basis equals the endpoint's current one.
type Basis struct {
	// Releases and Library count changes, for an endpoint that serves all content.
	Releases, Library int64
	// Revision and SourceLocale are for an endpoint that serves one revision.
	Revision     string
	SourceLocale model.Locale
	// Pinned is set if the address names that revision.
	Pinned bool
}

// BasisFunc returns an endpoint's basis at this moment. It runs for every request.
type BasisFunc func(context.Context) Basis

// responseCache keeps answers about content. The basis is in the answer and
// not in the key, so that a new answer replaces the outdated one.
type responseCache struct {
	answers cache.Cache[string, *answer]
	bytes   int64
}

func newResponseCache(bytes int64) *responseCache {
	return &responseCache{cache.Sized(bytes, func(key string, a *answer) int { return footprint(key, a.body) }), bytes}
}

// footprint leaves room for the compressed copy, which may be made later.
func footprint(key string, body []byte) int {
	return answerOverhead + len(key) + len(body) + len(body)/leastCompression
}

// keyOf returns "" for a request that is never cached. The key is the
// request as it was sent, so that a hit needs no decoding, parsing or
// validation: the same bytes passed all of those before.
func (c *responseCache) keyOf(r *http.Request, body []byte) string {
	if c.bytes == 0 || len(r.RequestURI)+len(body) > maxKeyedBytes {
		return ""
	}
	method := http.MethodGet
	if r.Method == http.MethodPost {
		method = http.MethodPost
	}
	// Only the last part can hold a line break, so different requests have different keys.
	return method + r.RequestURI + "\n" + reachOf(access.From(r.Context())) + "\n" + r.Header.Get("Accept-Language") + "\n" + string(body)
}

// reachOf is equal for callers who may read the same channels and have the
// same one by default. Content depends on nothing else about a caller.
func reachOf(caller access.Caller) string {
	switch {
	case caller.Player != nil:
		return "player " + caller.Player.Setting + " " + caller.Player.Channel
	case caller.Key == nil:
		return "anyone"
	case caller.Key.Settings == nil:
		return "key"
	}
	return "key of " + strings.Join(caller.Key.Settings, " ")
}

func (c *responseCache) find(key string, basis Basis) *answer {
	if found, ok := c.answers.Get(key); ok && found.basis == basis {
		return found
	}
	return nil
}

func (c *responseCache) accepts(key string, body []byte) bool {
	return key != "" && int64(footprint(key, body)) <= c.bytes/largestShare
}

func (c *responseCache) add(key string, a *answer) *answer {
	a.cached = true
	c.answers.Set(key, a)
	return a
}
