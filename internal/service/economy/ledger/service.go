// Package ledger is the one way in which players' wallets, inventories, facts and bags
// change. Every change takes the same steps in one database transaction:
//
//  1. Service.Begin locks the world and the players, and loads what they hold.
//  2. Once checks the idempotency key.
//  3. Tx.Post applies the postings in memory.
//  4. Tx.Flush records them, with one statement per table.
//
// So the entries always add up to the holdings, and the number of statements
// does not grow with the players, the postings or the keys of a transaction.
package ledger

import (
	"strings"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// DefaultMaxFacts bounds one player's facts unless a flag says otherwise.
const DefaultMaxFacts = 10_000

const maxReasonLength = 500

// Service keeps the holdings of every world's players.
type Service struct {
	database   *db.DB
	bus        *events.Bus
	publishing *publishing.Service
	now        model.Clock
	maxFacts   int
}

// New returns the service.
func New(database *db.DB, bus *events.Bus, content *publishing.Service, now model.Clock, maxFacts int) *Service {
	return &Service{database: database, bus: bus, publishing: content, now: now, maxFacts: maxFacts}
}

// PlayerTopic changes with a player's wallets, inventory, facts, bags, market days and name.
func PlayerTopic(player model.Player) events.Topic {
	return events.NewTopic("player", player.Setting, player.Channel, player.Key)
}

// NewRequest pairs a caller's idempotency key, which belongs to one player, with the input that it was sent with.
func NewRequest[Input any](caller access.Caller, player model.Player, key, operation string, input Input) (idempotency.Request, error) {
	retryKey, err := caller.RetryKey(player, key)
	if err != nil {
		return idempotency.Request{}, err
	}
	return idempotency.NewRequest(retryKey, operation, input)
}

// ActorOf names a caller in the ledger. It never holds a player's key, so that an erasure need not change it.
func ActorOf(caller access.Caller) string {
	if caller.Key == nil {
		return model.ActorPlayer
	}
	return caller.Actor()
}

// CheckReason refuses a reason that is too long to record.
func CheckReason(reason string) error {
	if utf8.RuneCountInString(reason) > maxReasonLength {
		return model.Refusef(model.CodeInvalidInput, "a reason has at most %d characters", maxReasonLength).At("reason")
	}
	return nil
}

// RequireReason is CheckReason, and also refuses a blank reason.
func RequireReason(reason string) error {
	if strings.TrimSpace(reason) == "" {
		return model.Refusef(model.CodeInvalidInput, "give a reason, for the audit log").At("reason")
	}
	return CheckReason(reason)
}
