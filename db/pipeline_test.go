package db_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/model"
)

func TestAQueuedStatementThatFailsRollsBackAndAnnouncesNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database, world := dbtest.Open(t, config), model.World{Setting: "s", Channel: "live"}
		receipt := model.Receipt{RetryKey: model.RetryKey{Player: model.Player{World: world, Key: "ann"}, Key: "k"}, Answer: []byte("{}")}
		for name, last := range map[string]func(*db.Session) error{
			"nothing follows": func(*db.Session) error { return nil },
			"a later error is ignored": func(tx *db.Session) error { //nolint:unparam // Ignoring the error is the case.
				require.Error(t, tx.Keys().SetSecret("s", []byte("x")))
				return nil
			},
		} {
			err := database.Write(t.Context(), func(tx *db.Session) error {
				tx.AfterCommit(func() { t.Error("announced without a commit") })
				tx.Players().Lock(world, "ann")
				tx.Receipts().Add(receipt)
				tx.Receipts().Add(receipt)
				return last(tx)
			})
			require.ErrorContains(t, err, "receipts", name)
			players, err := db.Query(t.Context(), database, func(s *db.Session) (int, error) { return s.Players().Count(world, "") })
			require.NoError(t, err)
			require.Zero(t, players, name)
		}
	})
}

func TestChangesAddUpInASharedCounterUntilItsCycleEnds(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database, world, key := dbtest.Open(t, config), model.World{Setting: "s", Channel: "live"}, db.ShopCounterKey{Shop: "store"}
		add := func(change shop.Counter) shop.Counter {
			counters, err := db.Transact(t.Context(), database, func(tx *db.Session) ([]db.ShopCounter, error) {
				tx.Counters().AddToShared(world, []db.ShopCounter{{ShopCounterKey: key, Counter: change}})
				return tx.Counters().Find(world, []db.ShopCounterKey{key}).Get()
			})
			require.NoError(t, err)
			return counters[0].Counter
		}
		add(shop.Counter{Cycle: 1, Bought: 3, Depleted: 3, Trades: 1})
		require.Equal(t, shop.Counter{Cycle: 1, Bought: 3, Sold: 5, Trades: 2}, add(shop.Counter{Cycle: 1, Sold: 5, Depleted: -5, Trades: 1}),
			"no count goes below 0")
		require.Equal(t, shop.Counter{Cycle: 2, Bought: 1, Trades: 3}, add(shop.Counter{Cycle: 2, Bought: 1, Trades: 1}))
	})
}

func TestAQueuedQueryThatFailsBeforeItsFirstRowReturnsItsError(t *testing.T) {
	_, err := db.Query(t.Context(), dbtest.Open(t, dbtest.Postgres(t)), func(s *db.Session) ([]*model.Webhook, error) {
		return s.Webhooks().InWorld(model.World{Setting: "\xff"}).Get()
	})
	require.Equal(t, model.BadUserInput, model.CodeOf(err))
}
