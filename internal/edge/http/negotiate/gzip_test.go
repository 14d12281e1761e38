package negotiate

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func accepts(codings string) bool { return AcceptsGzip(http.Header{"Accept-Encoding": {codings}}) }

func TestGzipIsAcceptedUnlessItsWeightIsZero(t *testing.T) {
	for codings, want := range map[string]bool{
		"gzip": true, "br, GZip": true, "gzip ; q=0.5, br": true,
		"": false, "br": false, "x-gzipped": false, "gzip;q=0": false, "gzip; q=0.000": false, "gzip;q=much": false,
	} {
		require.Equal(t, want, accepts(codings), codings)
	}
}

func FuzzAcceptsGzip(f *testing.F) {
	f.Add("br;q=1, gzip;q=0.1")
	f.Fuzz(func(t *testing.T, codings string) {
		require.True(t, !accepts(codings) || strings.Contains(strings.ToLower(codings), "gzip"))
		require.False(t, accepts("gzip;q=0,"+codings))
	})
}
