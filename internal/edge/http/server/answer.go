package server

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/edge/http/negotiate"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/service/access"
)

const (
	// minCompressedBytes is about one packet, below which compression saves no time.
	minCompressedBytes = 1024
	// leastCompression is the ratio below which a compressed copy is not worth its memory.
	leastCompression = 2
	// etagDigits is 128 bits of the body's hash.
	etagDigits = 32
)

// answer is a response without errors that follows from content alone.
type answer struct {
	body      []byte
	basis     Basis
	immutable bool
	// effects are run each time that it is served from the cache.
	effects []func()
	// cached is set if it is in the response cache. Only then is compressing it well worth the time.
	cached bool

	etag    func() string
	gzipped func() []byte
}

func newAnswer(body []byte, basis Basis, o *operation) *answer {
	return &answer{
		body: body, basis: basis, immutable: basis.Pinned || o.reuse.Pinned, effects: o.effects,
		// The ETag is a hash of the body, so that all servers agree. It is weak, because it stands for both encodings.
		etag:    sync.OnceValue(func() string { return `W/"` + jsondoc.HashBytes(body)[:etagDigits] + `"` }),
		gzipped: sync.OnceValue(func() []byte { return compress(body) }),
	}
}

func (a *answer) sendFromCache(w http.ResponseWriter, r *http.Request) {
	for _, effect := range a.effects {
		effect()
	}
	w.Header()["Cache-Status"] = []string{"Lorekeep; hit"}
	a.send(w, r)
}

func (a *answer) send(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	if r.Method == http.MethodPost {
		header["Cache-Control"] = []string{noStore}
	} else {
		header["Cache-Control"] = []string{CacheControl(access.From(r.Context()), a.immutable)}
		header["Etag"] = []string{a.etag()}
		header["Vary"] = append(header["Vary"], "Accept, Accept-Encoding, Accept-Language, Authorization")
		if MatchesETag(r.Header["If-None-Match"], a.etag()) {
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	body := a.body
	if a.cached && negotiate.AcceptsGzip(r.Header) && a.gzipped() != nil {
		body, header["Content-Encoding"] = a.gzipped(), []string{"gzip"}
	}
	writeJSON(w, r, http.StatusOK, body)
}

// CacheControl returns that header for an answer about content.
func CacheControl(caller access.Caller, immutable bool) string {
	audience := "private"
	if caller.Anonymous() {
		audience = "public"
	}
	if immutable {
		return audience + ", max-age=31536000, immutable"
	}
	return audience + ", no-cache"
}

// MatchesETag compares weakly, as If-None-Match does.
func MatchesETag(lines []string, etag string) bool {
	for _, line := range lines {
		for held := range strings.SplitSeq(line, ",") {
			held = strings.TrimSpace(held)
			if held == "*" || held == etag || "W/"+held == etag {
				return true
			}
		}
	}
	return false
}

// compressors are reused, since each takes about a megabyte.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// compress returns nil for a body that gains too little.
func compress(body []byte) []byte {
	if len(body) < minCompressedBytes {
		return nil
	}
	var packed bytes.Buffer
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	// Writing to memory cannot fail.
	_, _ = compressor.Write(body)
	_ = compressor.Close()
	if packed.Len() > len(body)/leastCompression {
		return nil
	}
	return bytes.Clone(packed.Bytes())
}
