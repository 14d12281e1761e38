// Package negotiate reads what a request's headers say that its client can take.
package negotiate

import (
	"net/http"
	"strconv"
	"strings"
)

// AcceptsGzip reports whether Accept-Encoding names gzip, with a weight above 0.
func AcceptsGzip(header http.Header) bool {
	for choice := range strings.SplitSeq(strings.ToLower(header.Get("Accept-Encoding")), ",") {
		if coding, weight, weighted := strings.Cut(choice, ";"); strings.TrimSpace(coding) == "gzip" {
			quality, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(weight), "q="), 64)
			return !weighted || err == nil && quality > 0
		}
	}
	return false
}
