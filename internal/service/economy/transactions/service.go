// Package transactions applies several changes to the holdings of several players, all or none, and reverses them.
// The rules decide, and the ledger moves the value.
package transactions

import (
	"context"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

// Recorder takes part in the database transaction that applies or reverses a transaction. It is given the entries that this made.
type Recorder func(session *db.Session, t *model.Transaction, entries []model.LedgerEntry) error

// Service applies, reverses and finds the transactions of every world.
type Service struct {
	database  *db.DB
	ledger    *ledger.Service
	maxFacts  int
	recorders []Recorder
}

// New returns the service.
func New(database *db.DB, holdings *ledger.Service, maxFacts int) *Service {
	return &Service{database: database, ledger: holdings, maxFacts: maxFacts}
}

// OnTransaction adds a recorder. Call it before serving.
func (s *Service) OnTransaction(recorder Recorder) { s.recorders = append(s.recorders, recorder) }

// Outcome is a transaction as it stands after a request.
type Outcome struct {
	Transaction *model.Transaction
	// Replayed is set when the idempotency key was known, and nothing was changed.
	Replayed bool
}

// once makes a change under the locks of some players, unless its request is known. The stored answer is only the
// transaction's key, so that one player's receipt says nothing about another player, who may be erased later.
func (s *Service) once(
	ctx context.Context, players []string, request idempotency.Request, change func(*ledger.Tx) (*model.Transaction, error),
) (Outcome, error) {
	scope := ledger.Scope{World: request.Key.Player.World, Players: players, Keys: []model.RetryKey{request.Key}}
	return ledger.Transact(ctx, s.ledger, scope, func(tx *ledger.Tx) (Outcome, error) {
		var t *model.Transaction
		key, replayed, err := ledger.Once(tx, request, func() (key string, err error) {
			if t, err = change(tx); err != nil {
				return "", err
			}
			return t.Key, s.record(tx, t)
		})
		if replayed {
			t, err = tx.Session.Transactions().Find(tx.World, key)
		}
		if err != nil {
			return Outcome{}, err
		}
		// A player who is only named in a requirement, or who has been erased since the first answer, gains no state.
		tx.DiscardNewPlayers(t.Players)
		return Outcome{t, replayed}, nil
	})
}

func (s *Service) record(tx *ledger.Tx, t *model.Transaction) error {
	for _, recorder := range s.recorders {
		if err := recorder(tx.Session, t, tx.Entries()); err != nil {
			return err
		}
	}
	return nil
}

// Find returns a transaction, or nil if there is none that the caller may see. A player's token sees none.
func (s *Service) Find(ctx context.Context, world model.World, key string) (*model.Transaction, error) {
	if caller := access.From(ctx); !caller.Has(model.RoleOperator, model.RoleBackend) || caller.CheckWorld(world) != nil {
		return nil, nil
	}
	return db.Query(ctx, s.database, func(session *db.Session) (*model.Transaction, error) { return session.Transactions().Find(world, key) })
}

// List returns the transactions with keys below before, newest first. A nil player means any.
func (s *Service) List(ctx context.Context, world model.World, player *string, before string, limit int) ([]*model.Transaction, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	return db.Query(ctx, s.database, func(session *db.Session) ([]*model.Transaction, error) {
		return session.Transactions().List(world, player, before, limit)
	})
}

// Count counts what List pages through.
func (s *Service) Count(ctx context.Context, world model.World, player *string) (int, error) {
	return db.Query(ctx, s.database, func(session *db.Session) (int, error) { return session.Transactions().Count(world, player) })
}
