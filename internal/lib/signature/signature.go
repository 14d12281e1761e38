// Package signature signs messages as Standard Webhooks 1.0 describes, so that
// a receiver can check them with any of that standard's libraries.
package signature

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Secret is a signing key.
type Secret []byte

// NewSecret makes a random secret.
func NewSecret() Secret {
	secret := make(Secret, 32)
	_, _ = rand.Read(secret) // It never fails.
	return secret
}

// String returns the secret as a receiver is given it.
func (s Secret) String() string { return "whsec_" + base64.StdEncoding.EncodeToString(s) }

// Headers returns the headers that identify and sign one attempt to send a
// message. Two secrets sign while one replaces the other.
func Headers(id string, at time.Time, body []byte, secrets ...Secret) map[string][]string {
	timestamp := strconv.FormatInt(at.Unix(), 10)
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		mac := hmac.New(sha256.New, secret)
		fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
		signatures[i] = "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
	}
	return map[string][]string{
		"Webhook-Id":        {id},
		"Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {strings.Join(signatures, " ")},
	}
}
