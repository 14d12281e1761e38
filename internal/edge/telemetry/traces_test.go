package telemetry

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHeadersAreReadAndNeverRepeated(t *testing.T) {
	header, err := parseHeaders("authorization=Basic c2VjcmV0==, x-team = divers")
	require.NoError(t, err)
	require.Equal(t, http.Header{"Authorization": {"Basic c2VjcmV0=="}, "X-Team": {"divers"}}, header)
	for _, list := range []string{"Authorization: Bearer secret", "Authorization: Basic secret==", "a=secret\nb"} {
		_, err := parseHeaders(list)
		require.EqualError(t, err, "--otlp-headers must be written as name=value,name=value")
	}
}

func FuzzHeaders(f *testing.F) {
	f.Add("a=b, Authorization=Basic c2VjcmV0==")
	f.Fuzz(func(t *testing.T, list string) {
		header, _ := parseHeaders(list)
		for name, values := range header {
			require.NotContains(t, name+values[0], "\n")
			require.NotContains(t, name+values[0], "\r")
		}
	})
}
