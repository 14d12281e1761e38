package trust

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzOrigins(f *testing.F) {
	f.Add("https://*.a.example:443/, capacitor://localhost,*")
	f.Fuzz(func(t *testing.T, list string) {
		var origins Origins
		if origins.Set(list) == nil {
			for _, origin := range origins {
				require.True(t, origins.allow(origin))
			}
		}
	})
}

func FuzzForwardedFor(f *testing.F) {
	f.Add("10.0.0.0/8,::1", "192.0.2.1:80, [::1]:1,,10.0.0.2")
	f.Fuzz(func(t *testing.T, list, forwarded string) {
		var trusted Networks
		if trusted.Set(list) != nil {
			return
		}
		r := &http.Request{RemoteAddr: "10.0.0.1:1000", Header: http.Header{forwardedFor: {forwarded}}}
		client := trusted.ClientOf(r)
		require.True(t, client.IsValid())
		require.True(t, trusted.Has(PeerOf(r)) || client == PeerOf(r))
	})
}
