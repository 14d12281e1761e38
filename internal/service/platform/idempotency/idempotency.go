// Package idempotency makes a request safe to send again: the same key and
// input gives the first answer, and the same key with another input is refused.
package idempotency

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/platform/expiry"
	"github.com/lorekeep/lorekeep/model"
)

// Expiry says how long a key is remembered.
var Expiry = expiry.Rule{What: "idempotency keys", Age: 30 * 24 * time.Hour, Delete: func(tx *db.Session, before time.Time, limit int) (int, error) {
	return tx.Receipts().DeleteBefore(before, limit)
}}

// Request is a key together with the input that it was sent with.
type Request struct {
	Key         model.RetryKey
	Fingerprint string
}

// NewRequest digests an operation's name and input. Stored digests outlive
// upgrades, so a field added to an input later must be omitted when unset.
func NewRequest[Input any](key model.RetryKey, operation string, input Input) (Request, error) {
	encoded, err := json.Marshal(input)
	if err != nil {
		return Request{}, fmt.Errorf("digest the input of %s: %w", operation, err)
	}
	sum := sha256.Sum256(append([]byte(operation+" "), encoded...))
	return Request{key, base64.RawStdEncoding.EncodeToString(sum[:18])}, nil
}

// Replay returns the answer in a receipt, or refuses a request with other input.
func Replay[Answer any](request Request, receipt model.Receipt) (answer Answer, err error) {
	if receipt.Fingerprint != request.Fingerprint {
		return answer, model.Refusef(model.CodeIdempotencyConflict,
			"this idempotency key was used for a different request; use a new key").At("idempotencyKey")
	}
	err = json.Unmarshal(receipt.Answer, &answer)
	return answer, err
}

// NewReceipt records the answer to a request.
func NewReceipt[Answer any](request Request, answer Answer, now time.Time) (model.Receipt, error) {
	encoded, err := json.Marshal(answer)
	return model.Receipt{RetryKey: request.Key, Fingerprint: request.Fingerprint, Answer: encoded, CreatedAt: now}, err
}

// Once does the work of a new request, and replays a known one. The player must
// be locked. A refusal stores nothing, so its key may be used again.
func Once[Answer any](tx *db.Session, request Request, now time.Time, work func() (Answer, error)) (answer Answer, err error) {
	receipts, err := tx.Receipts().Find(request.Key)
	if err != nil {
		return answer, err
	}
	if receipt, known := receipts[request.Key]; known {
		return Replay[Answer](request, receipt)
	}
	if answer, err = work(); err != nil {
		return answer, err
	}
	receipt, err := NewReceipt(request, answer, now)
	if err != nil {
		return answer, err
	}
	return answer, tx.Receipts().Add(receipt)
}
