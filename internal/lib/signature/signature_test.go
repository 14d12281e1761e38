package signature_test

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/lib/signature"
)

// The figures are the test vector that the standard's libraries share.
func TestTheStandardsVector(t *testing.T) {
	const encoded, want = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
	secret, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	require.Equal(t, "whsec_"+encoded, signature.Secret(secret).String())

	headers := signature.Headers("msg_p5jXN8AQM9LWM0D4loKWxJek", time.Unix(1614265330, 0),
		[]byte(`{"test": 2432232314}`), []byte("newer"), secret)
	require.Equal(t, []string{"1614265330"}, headers["Webhook-Timestamp"])
	signatures := strings.Split(headers["Webhook-Signature"][0], " ")
	require.Len(t, signatures, 2)
	require.NotEqual(t, want, signatures[0])
	require.Equal(t, want, signatures[1])
}
