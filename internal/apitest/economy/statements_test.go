package economy_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// shelves makes content with some shops, the first named "store", of so many items each.
func shelves(shops, items int, fields string) string {
	var defined, listed, definitions []string
	for i := range items {
		defined = append(defined, fmt.Sprintf(`"item-%d": {}`, i))
		listed = append(listed,
			fmt.Sprintf(`{"item": "item-%d", "playerLimit": 900000, "dynamicPricing": {"price": 1, "max": 2, "stockMax": 1000000}}`, i))
	}
	for i := range shops {
		definitions = append(definitions, fmt.Sprintf(`%q: {"items": [%s], %s}`, shopKey(i), strings.Join(listed, ","), fields))
	}
	return fmt.Sprintf(`{"items": {%s}, "shop-definitions": {%s}}`, strings.Join(defined, ","), strings.Join(definitions, ","))
}

func shopKey(i int) string {
	if i == 0 {
		return "store"
	}
	return fmt.Sprint("store-", i)
}

// eachCounted gives a test a way to count the statements on the economy's tables that some work takes.
func eachCounted(t *testing.T, test func(t *testing.T, s *testkit.Server, count func(work func()) int)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database db.Config) {
		statements := dbtest.CountStatements(t, &database, func(sql string) bool {
			// The rest is background work: keys, releases, webhooks and the check for due resets.
			return economyTables.MatchString(sql) && !strings.Contains(sql, "check_at <=")
		})
		test(t, testkit.Start(t, database), func(work func()) int {
			before := statements.Load()
			work()
			return int(statements.Load() - before)
		})
	})
}

var economyTables = regexp.MustCompile(`\b(shop_states|shop_counters|player_counters|holdings|players|trades|ledger_entries|receipts)\b`)

func TestAStorefrontTakesFourStatementsWhateverItsSize(t *testing.T) {
	eachCounted(t, func(t *testing.T, s *testkit.Server, count func(func()) int) {
		for _, size := range []int{1, 50} {
			s.Publish(shelves(size/10+1, size, `"inventorySlots": 90, `+hourly))
			fund(s, "ann", "1000")
			race(t, size, func(i int) string { return buy(s, "ann", fmt.Sprint("item-", i), 1) })
			s.Clock.Advance(time.Hour)
			require.Equal(t, 4, count(func() {
				front := s.Admin.Query(testkit.Operation(t, "shops", "Storefront"), vars{"setting": "game", "shop": "store", "player": "ann"})
				require.Len(t, front.List("/setting/shop/items/nodes"), size)
			}))
			require.Equal(t, 4, count(func() {
				s.Admin.Query(`{ setting(key: "game") { shops(player: "ann", first: 10) { nodes {
					wallet { balance } items { nodes { held room quote(measure: MAX) { total } } } } } } }`, nil)
			}))
		}
	})
}

func TestAResetWritesOneRowHoweverManyPlayersHaveTraded(t *testing.T) {
	eachCounted(t, func(t *testing.T, s *testkit.Server, count func(func()) int) {
		s.Publish(store(`"perPlayer": true, `+hourly, "", lamp))
		fundAll(t, s, 10, "100")
		race(t, 10, func(i int) string { return buy(s, playerKey(i), "lamp", 1) })
		s.Clock.Advance(time.Hour)
		require.Equal(t, 2, count(func() { require.NoError(t, s.Trading.ApplyDue(t.Context())) }), "a read and a write")
		require.Zero(t, s.Scalar("SELECT count(*) FROM player_counters WHERE cycle <> 1"))
		require.Equal(t, 10, stock(s, playerKey(3), "lamp"))
	})
}

func TestALedgerTransactionTakesTheSameStatementsForOnePostingOrAHundred(t *testing.T) {
	eachCounted(t, func(t *testing.T, s *testkit.Server, count func(func()) int) {
		s.Publish(store(hourly, "", lamp))
		post := func(players int, deltas ...int64) error {
			scope, postings := ledger.Scope{World: model.World{Setting: testkit.Setting, Channel: model.LiveChannel}}, []model.Posting{}
			for i := range players {
				scope.Players = append(scope.Players, playerKey(i))
			}
			for _, delta := range deltas {
				postings = append(postings, model.Posting{Asset: model.WalletAsset("vault"), Delta: delta})
			}
			_, err := ledger.Transact(t.Context(), s.Ledger, scope, func(tx *ledger.Tx) (none struct{}, err error) {
				for _, player := range scope.Players {
					err = errors.Join(err, tx.Post(model.LedgerEntry{Player: player, Cause: model.CauseGrant}, postings...))
				}
				return none, err
			})
			return err
		}
		require.Equal(t, 5, count(func() { require.NoError(t, post(1, 5)) }), "a lock, two reads and two writes")
		require.Equal(t, 5, count(func() { require.NoError(t, post(10, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)) }))
		require.ErrorContains(t, post(2, -15), "is short of 0.05 vault", "the first player could pay, but the second cannot")
		require.Equal(t, 105, s.Scalar("SELECT sum(amount) FROM holdings"))
		require.Equal(t, 105, s.Scalar("SELECT sum(delta) FROM ledger_entries"))
	})
}
