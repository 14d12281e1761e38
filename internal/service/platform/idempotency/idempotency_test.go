package idempotency_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/service/platform/idempotency"
	"github.com/lorekeep/lorekeep/model"
)

func TestASweepForgetsEveryKeyOlderThanThirtyDaysAndNoOther(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		database, now := dbtest.Open(t, config), time.Date(2030, 3, 1, 0, 0, 0, 0, time.UTC)
		player := model.Player{World: model.World{Setting: "game", Channel: "live"}, Key: "ann"}
		var keys []model.RetryKey
		var receipts []model.Receipt
		// More than one transaction of a sweep deletes.
		for i := range 1100 {
			keys = append(keys, model.RetryKey{Player: player, Key: fmt.Sprint(i)})
			receipts = append(receipts, model.Receipt{
				RetryKey: keys[i], Answer: []byte("{}"), CreatedAt: now.AddDate(0, 0, -30).Add(-time.Duration(i) * time.Second),
			})
		}
		require.NoError(t, database.Write(t.Context(), func(tx *db.Session) error { tx.Receipts().Add(receipts...); return nil }))

		require.NoError(t, idempotency.Expiry.Sweep(t.Context(), database, now))
		kept, err := db.Query(t.Context(), database, func(tx *db.Session) (map[model.RetryKey]model.Receipt, error) {
			return tx.Receipts().Find(keys...).Get()
		})
		require.NoError(t, err)
		require.Len(t, kept, 1)
		require.Contains(t, kept, keys[0])
	})
}
