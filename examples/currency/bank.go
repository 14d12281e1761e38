package main

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// startingCents is what a new player has.
const startingCents = 1250_50

type request struct {
	Type           string `json:"type"`
	Player         string `json:"player"`
	Amount         string `json:"amount"`
	IdempotencyKey string `json:"idempotencyKey"`
}

type answer struct {
	Balance string `json:"balance,omitempty"`
	Status  string `json:"status,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// books are saved as a whole, so a balance never changes without its answer.
// A real game would use one database transaction.
type books struct {
	Cents   map[string]int64
	Answers map[string]answer
}

type bank struct {
	file   string
	secret []byte

	mu    sync.Mutex
	books books
}

func openBank(file, secret string) (*bank, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil || len(key) == 0 {
		return nil, errors.New("set CURRENCY_SECRET to the secret that currencyEndpointSet returned")
	}
	b := &bank{file: file, secret: key, books: books{map[string]int64{}, map[string]answer{}}}
	saved, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return b, nil
	} else if err != nil {
		return nil, err
	}
	return b, json.Unmarshal(saved, &b.books)
}

func (b *bank) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<16))
	var asked request
	if err != nil || !b.signed(r.Header, body) || json.Unmarshal(body, &asked) != nil {
		http.Error(w, "not a signed request", http.StatusUnauthorized)
		return
	}
	reply, err := b.answer(asked)
	if err != nil {
		log.Print(err)
		http.Error(w, "try again", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply)
}

// signed checks a Standard Webhooks signature that is at most five minutes old.
func (b *bank) signed(header http.Header, body []byte) bool {
	sent, _ := strconv.ParseInt(header.Get("Webhook-Timestamp"), 10, 64)
	mac := hmac.New(sha256.New, b.secret)
	fmt.Fprintf(mac, "%s.%d.%s", header.Get("Webhook-Id"), sent, body)
	want := []byte("v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return time.Since(time.Unix(sent, 0)).Abs() < 5*time.Minute &&
		slices.ContainsFunc(strings.Fields(header.Get("Webhook-Signature")), func(given string) bool { return hmac.Equal([]byte(given), want) })
}

func (b *bank) answer(asked request) (answer, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	cents, known := b.books.Cents[asked.Player]
	if !known {
		cents = startingCents
	}
	if asked.Type == "balance" {
		return answer{Balance: fmt.Sprintf("%d.%02d coins", cents/100, cents%100)}, nil
	}
	// A key gets its first answer for ever, even if that was a refusal.
	if first, repeated := b.books.Answers[asked.IdempotencyKey]; repeated {
		return first, nil
	}
	reply := answer{Status: "applied"}
	// An amount always has two decimals.
	switch amount, err := strconv.ParseInt(strings.Replace(asked.Amount, ".", "", 1), 10, 64); {
	case err == nil && asked.Type == "debit" && amount <= cents:
		cents -= amount
	case err == nil && asked.Type == "credit" && amount <= math.MaxInt64-cents:
		cents += amount
	default:
		reply = answer{Status: "refused", Reason: "the balance does not allow it"}
	}
	next := books{maps.Clone(b.books.Cents), maps.Clone(b.books.Answers)}
	next.Cents[asked.Player], next.Answers[asked.IdempotencyKey] = cents, reply
	return reply, b.save(next)
}

func (b *bank) save(next books) error {
	file, err := os.Create(b.file + ".new")
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(file).Encode(next), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), b.file); err != nil {
		return err
	}
	b.books = next
	return nil
}
