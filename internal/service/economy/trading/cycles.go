package trading

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

// FollowRelease gives new shops their state, and brings the others up to the
// new content. Readers therefore never have to write.
func (s *Service) FollowRelease(_ context.Context, tx *db.Session, _, next *model.Release) error {
	snapshot, err := s.publishing.SnapshotIn(tx, next.Setting, next.Revision.Hash)
	if err != nil {
		return err
	}
	shops := shop.Of(snapshot).Shops
	states, err := tx.Shops().States(next.World, keysOf(shops)).Get()
	if err != nil {
		return err
	}
	for _, definition := range shops {
		if states[definition.Key] == nil {
			states[definition.Key] = &shop.State{Cycle: 1, Seed: rand.Uint64()}
		}
		states[definition.Key].Advance(definition, next.ReleasedAt, s.config.TimeZone)
	}
	return tx.Shops().SaveStates(next.World, states)
}

func keysOf(shops []*shop.Shop) []string {
	keys := make([]string, len(shops))
	for i, definition := range shops {
		keys[i] = definition.Key
	}
	return keys
}

// ApplyDue stores the resets that are due and the overrides that have ended,
// and tells subscribers. Under the shop's lock each is found due only once,
// however many servers look.
func (s *Service) ApplyDue(ctx context.Context) error {
	due, err := db.Query(ctx, s.database, func(session *db.Session) (map[model.World][]string, error) {
		return session.Shops().Due(s.now())
	})
	for world, shops := range due {
		for some := range slices.Chunk(shops, maxBatch) {
			// Locking a shop applies what is due, so there is nothing more to change.
			_, failure := transact(ctx, s, shopScope(world, some...), func(*shopTx) (struct{}, error) { return struct{}{}, nil })
			err = errors.Join(err, failure)
		}
	}
	return err
}
