package server

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/lorekeep/lorekeep/internal/edge/http/negotiate"
)

const noStore = "private, no-store"

func respond(w http.ResponseWriter, r *http.Request, status int, response *graphql.Response) {
	w.Header().Set("Cache-Control", noStore)
	SetRefusalHeaders(w.Header(), status)
	withEncoded(response, func(body []byte) { writeJSON(w, r, status, body) })
}

func writeJSON(w http.ResponseWriter, r *http.Request, status int, body []byte) {
	contentType := negotiate.JSON + "; charset=utf-8"
	if negotiate.JSONType(r.Header) == negotiate.GraphQLResponse {
		contentType = negotiate.GraphQLResponse + "; charset=utf-8"
	}
	header := w.Header()
	body = Compress(header, r, body)
	release, err := HoldAnswer(r.Context(), body)
	if err != nil {
		header.Del("Etag")
		header.Del("Content-Encoding")
		exchangeOf(r.Context()).server.refuse(w, r, err)
		return
	}
	defer release()
	header["Content-Type"], header["Content-Length"] = []string{contentType}, []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	writeWhole(w, r, body)
}

// SetRefusalHeaders adds the headers that belong with a status.
func SetRefusalHeaders(header http.Header, status int) {
	switch status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
}

// maxReusedBytes keeps a rare large response from holding on to its memory.
const maxReusedBytes = 256 << 10

var bodyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// withEncoded calls use with the encoded response. The buffer is reused afterwards, so use must not keep it.
func withEncoded(response *graphql.Response, use func(body []byte)) {
	buffer := bodyBuffers.Get().(*[]byte)
	body := appendResponse((*buffer)[:0], response)
	use(body)
	if cap(body) <= maxReusedBytes {
		*buffer = body
	}
	bodyBuffers.Put(buffer)
}

func encode(response *graphql.Response) []byte { return appendResponse(nil, response) }

// appendResponse leaves out `data` if nothing was run. Unlike json.Marshal, it does not validate the data again.
func appendResponse(body []byte, response *graphql.Response) []byte {
	body = append(slices.Grow(body, len(response.Data)+len(`{"data":}`)), '{')
	if len(response.Errors) > 0 {
		// Errors hold only strings and numbers, which always marshal.
		listed, _ := json.Marshal(response.Errors)
		body = append(append(body, `"errors":`...), listed...)
	}
	if response.Data != nil {
		if len(response.Errors) > 0 {
			body = append(body, ',')
		}
		body = append(append(body, `"data":`...), response.Data...)
	}
	return append(body, '}')
}
