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
var Expiry = expiry.Rule{What: "idempotency keys", Age: 30 * 24 * time.Hour,
	Delete: func(tx *db.Session, before time.Time, limit int) (int, error) {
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

// Receipts holds the answers that one transaction has looked up or given. The
// players whose keys it is asked about must be locked.
type Receipts struct {
	session *db.Session
	// known holds nil for a key that was looked up and is new.
	known map[model.RetryKey]*model.Receipt
	added []model.Receipt
	// err is set if work was done whose answer cannot be stored, so that Flush fails the transaction.
	err error
}

// NewReceipts returns the receipts of a transaction.
func NewReceipts(session *db.Session) *Receipts {
	return &Receipts{session: session, known: map[model.RetryKey]*model.Receipt{}}
}

// Queue looks up keys of one world in one statement. Call the function that it returns before any of them is used.
func (r *Receipts) Queue(keys ...model.RetryKey) (wait func() error) {
	queued := r.session.Receipts().Find(keys...)
	return func() error {
		found, err := queued.Get()
		if err != nil {
			return err
		}
		for _, key := range keys {
			r.known[key] = nil
			if receipt, ok := found[key]; ok {
				r.known[key] = &receipt
			}
		}
		return nil
	}
}

// Has reports whether a key that was loaded has an answer.
func (r *Receipts) Has(key model.RetryKey) bool { return r.known[key] != nil }

// Delete removes an answer that an earlier transaction stored, so that its key counts as new.
func (r *Receipts) Delete(key model.RetryKey) error {
	r.known[key] = nil
	return r.session.Receipts().Delete(key)
}

// Flush stores the new answers in one statement.
func (r *Receipts) Flush() error {
	if r.err == nil {
		r.session.Receipts().Add(r.added...)
	}
	return r.err
}

// Replay returns the first answer to a request, if its key is known. It refuses a known key with other input.
func Replay[Answer any](r *Receipts, request Request) (answer Answer, found bool, err error) {
	if _, loaded := r.known[request.Key]; !loaded {
		wait := r.Queue(request.Key)
		if err := wait(); err != nil {
			return answer, false, err
		}
	}
	receipt := r.known[request.Key]
	if receipt == nil {
		return answer, false, nil
	}
	if receipt.Fingerprint != request.Fingerprint {
		return answer, false, model.Refusef(model.CodeIdempotencyConflict,
			"this idempotency key was used for a different request; use a new key").At("idempotencyKey")
	}
	err = json.Unmarshal(receipt.Answer, &answer)
	return answer, err == nil, err
}

// Do replays a known request. For a new one it does the work, and keeps the answer
// for Flush. A refusal is not kept, so its key may be used again.
func Do[Answer any](r *Receipts, request Request, now time.Time, work func() (Answer, error)) (answer Answer, replayed bool, err error) {
	answer, replayed, err = Replay[Answer](r, request)
	if replayed || err != nil {
		return answer, replayed, err
	}
	answer, err = work()
	if err != nil {
		return answer, false, err
	}
	encoded, err := json.Marshal(answer)
	if err != nil {
		r.err = fmt.Errorf("encode an answer: %w", err)
		return answer, false, r.err
	}
	receipt := model.Receipt{RetryKey: request.Key, Fingerprint: request.Fingerprint, Answer: encoded, CreatedAt: now}
	r.known[request.Key], r.added = &receipt, append(r.added, receipt)
	return answer, false, nil
}
