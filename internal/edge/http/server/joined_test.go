package server

import (
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestJoinedWritesDeliverEverySize(t *testing.T) {
	data := make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.RawQuery)
		w.Header().Set("Content-Length", r.URL.RawQuery)
		writeWhole(w, r, data[:size])
	}))
	site.Listener = JoinWrites(site.Config, site.Listener)
	site.Start()
	defer site.Close()

	sizes := []int{len(data), maxHeldBytes, maxHeldBytes + 1}
	for size := 0; size < 2*maxHeldBytes; size += 61 {
		sizes = append(sizes, size)
	}
	for _, size := range sizes {
		for method, want := range map[string][]byte{http.MethodGet: data[:size], http.MethodHead: {}} {
			request, err := http.NewRequestWithContext(t.Context(), method, site.URL+"?"+strconv.Itoa(size), nil)
			require.NoError(t, err)
			response, err := site.Client().Do(request)
			require.NoError(t, err)
			got, err := io.ReadAll(response.Body)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			require.True(t, string(want) == string(got), "%s of %d bytes", method, size)
		}
	}
}
