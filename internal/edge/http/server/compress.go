package server

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/lorekeep/lorekeep/internal/edge/http/negotiate"
)

// minLargeBytes is the size from which an answer is compressed even though it is sent only once.
const minLargeBytes = 8 << 10

var quickCompressors = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
	return compressor
}}

// Compress returns the body to send. If that is large, not compressed yet, and the client accepts gzip, it compresses it and says so.
func Compress(header http.Header, r *http.Request, body []byte) []byte {
	if len(body) < minLargeBytes || header["Content-Encoding"] != nil {
		return body
	}
	if !slices.ContainsFunc(header["Vary"], func(line string) bool { return strings.Contains(line, "Accept-Encoding") }) {
		header.Add("Vary", "Accept-Encoding")
	}
	if !negotiate.AcceptsGzip(r.Header) || r.Header["Range"] != nil {
		return body
	}
	var packed bytes.Buffer
	compressor := quickCompressors.Get().(*gzip.Writer)
	defer quickCompressors.Put(compressor)
	compressor.Reset(&packed)
	// Writing to memory cannot fail.
	_, _ = compressor.Write(body)
	_ = compressor.Close()
	header.Set("Content-Encoding", "gzip")
	return packed.Bytes()
}
