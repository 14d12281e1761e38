// Package saves holds what runs, sheets and checkpoints have in common: each is
// one player's, is found by an id that names them, and changes under their lock.
package saves

import (
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// Find returns what an id of that type names, or nil unless the caller may know of it.
func Find[T any](ctx context.Context, database *db.DB, typeName, id string, find func(*db.Session, model.SaveRef) (*T, error)) (*T, error) {
	ref, ok := model.ParseSaveID(typeName, id)
	if !ok || !access.From(ctx).Sees(ref.Player) {
		return nil, nil
	}
	return db.Query(ctx, database, func(session *db.Session) (*T, error) { return find(session, ref) })
}

// Required returns a check of a look-up, which refuses the input field if nothing was found.
func Required[T any](field string) func(*T, error) (*T, error) {
	return func(found *T, err error) (*T, error) {
		if found == nil && err == nil {
			return nil, model.Refusef(model.CodeNotFound, "there is no such %s", field).At(field)
		}
		return found, err
	}
}

// CheckAuthority fails if the caller holds a player's token, and the run has the server's authority. The run may be nil.
func CheckAuthority(ctx context.Context, run *model.Run) error {
	if run != nil && run.ServerAuthority && access.From(ctx).Player != nil {
		return model.Errorf(model.Forbidden,
			"in a run with authority SERVER, a player's token only reads, buys and sells at the default price level; use a BACKEND key")
	}
	return nil
}

// Write runs a transaction that holds a player's lock.
func Write(ctx context.Context, database *db.DB, player model.Player, change func(*db.Session) error) error {
	return database.Write(ctx, func(tx *db.Session) error {
		if _, err := tx.Players().Lock(player.World, player.Key).Get(); err != nil {
			return err
		}
		return change(tx)
	})
}

// Command is a mutation that is safe to send again.
type Command[Input any] struct {
	Player              model.Player
	RetryKey, Operation string
	Input               Input
}

// Once is Write for a command. If its key has been used, it gives the first answer instead.
func Once[Input, Answer any](
	ctx context.Context, database *db.DB, now model.Clock, command Command[Input], work func(*db.Session) (Answer, error),
) (answer Answer, replayed bool, err error) {
	key, err := access.From(ctx).RetryKey(command.Player, command.RetryKey)
	if err != nil {
		return answer, false, err
	}
	request, err := idempotency.NewRequest(key, command.Operation, command.Input)
	if err != nil {
		return answer, false, err
	}
	err = Write(ctx, database, command.Player, func(tx *db.Session) (err error) {
		receipts := idempotency.NewReceipts(tx)
		answer, replayed, err = idempotency.Do(receipts, request, now(), func() (Answer, error) { return work(tx) })
		if err != nil {
			return err
		}
		return receipts.Flush()
	})
	if err != nil {
		var none Answer
		return none, false, err
	}
	return answer, replayed, nil
}
