package webhooks

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/service/platform/outbound"
)

var noon = time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)

func answer(status int, body string, headers ...string) *outbound.Response {
	response := &outbound.Response{Status: status, Header: http.Header{}, Body: []byte(body)}
	for i := 0; i < len(headers); i += 2 {
		response.Header.Set(headers[i], headers[i+1])
	}
	return response
}

func TestRequestedPause(t *testing.T) {
	for want, response := range map[time.Duration]*outbound.Response{
		0:                       answer(200, `{"retry_after": 9}`, "X-RateLimit-Remaining", "1", "X-RateLimit-Reset-After", "2"),
		1500 * time.Millisecond: answer(204, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset-After", "1.5"),
		2250 * time.Millisecond: answer(429, `{"retry_after": 2.25}`, "Retry-After", "2"),
		30 * time.Second:        answer(429, "<html>", "Retry-After", "30"),
		2 * time.Minute:         answer(503, "", "Retry-After", "Mon, 07 Jan 2030 12:02:00 GMT"),
		time.Hour:               answer(429, `{"retry_after": 1e30}`),
	} {
		require.Equal(t, want, requestedPause(response, noon))
	}
}

// Whatever a 429 says, the endpoint is left alone for a while, and never for good.
func FuzzRateLimitAnswer(f *testing.F) {
	f.Add("NaN", `{"retry_after": -1}`)
	f.Add("Inf", `{"retry_after": "soon"}`)
	f.Fuzz(func(t *testing.T, header, body string) {
		limited := outcome{pause: requestedPause(answer(429, body, "Retry-After", header), noon)}
		limited.HTTPStatus, limited.Failure = new(429), new("slow down")
		pause := pauseAfter([]outcome{limited})
		require.Positive(t, pause)
		require.LessOrEqual(t, pause, maxPause)
	})
}
