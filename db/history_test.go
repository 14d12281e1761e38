package db_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/model"
)

const historyPage = 50

var historyWorld = model.World{Setting: "game", Channel: model.LiveChannel}

// fillHistory stores n trades, a microsecond apart. Each filter has 100 old
// ones under the value "rare", which a scan from the newest would reach last.
func fillHistory(t testing.TB, database *db.DB, n int) {
	t.Helper()
	id := `printf('%015x', i) || '0000000000000000'`
	if database.Shared() {
		id = `lpad(to_hex(i), 15, '0') || '0000000000000000'`
	}
	value := func(block int, common string) string {
		return fmt.Sprintf("CASE WHEN i / 100 = %d THEN 'rare' ELSE %s END", block, common)
	}
	require.NoError(t, database.Write(t.Context(), func(tx *db.Session) error {
		return tx.Gorm().Exec(fmt.Sprintf(`WITH RECURSIVE numbers (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM numbers WHERE i + 1 < %d)
			INSERT INTO trades (setting, channel, id, number, player, shop, shop_item, revision, item_index, item, side, quantity,
				currency, external, subtotal, discount, tax, total, status, cycle, created_at)
			SELECT 'game', 'live', %s, i, %s, %s, %s, %s, 0, 'rope', 'BUY', 1, 'vault', false, 1, 0, 0, 1,
				'SETTLED', 0, '1970-01-01 00:00:00+00:00' FROM numbers`,
			n, id, value(0, "'player' || (i % 1000)"), value(1, "'forge'"), value(2, "'item' || (i % 5)"),
			value(3, fmt.Sprintf("'revision' || (i / %d)", n/2)))).Error
	}))
	if database.Shared() {
		require.NoError(t, database.Gorm().Exec("ANALYZE trades").Error)
	}
}

type historyQuery struct {
	filter model.TradeFilter
	before string
}

// historyQueries each find a full page among n trades.
func historyQueries(n int) map[string]historyQuery {
	rare, middle := new("rare"), time.UnixMicro(int64(n/2)).UTC()
	return map[string]historyQuery{
		"newest":        {},
		"deep page":     {before: model.FirstTimeKey(middle)},
		"time":          {filter: model.TradeFilter{From: new(time.UnixMicro(100)), Until: &middle}},
		"player":        {filter: model.TradeFilter{Player: rare}},
		"player's shop": {filter: model.TradeFilter{Player: rare, Shop: new("forge")}},
		"quiet shop":    {filter: model.TradeFilter{Shop: rare}},
		"busy shop":     {filter: model.TradeFilter{Shop: new("forge")}},
		"item":          {filter: model.TradeFilter{Item: rare}},
		"shop's item":   {filter: model.TradeFilter{Shop: new("forge"), Item: rare}},
		"old revision":  {filter: model.TradeFilter{Revision: new("revision0")}},
		"rare revision": {filter: model.TradeFilter{Shop: new("forge"), Revision: rare}},
	}
}

func readHistory(t testing.TB, database *db.DB, query historyQuery) {
	trades, err := db.Query(t.Context(), database, func(tx *db.Session) ([]*model.Trade, error) {
		return tx.History().Trades(historyWorld, query.filter, query.before, historyPage)
	})
	require.NoError(t, err)
	require.Len(t, trades, historyPage)
}

// The plans show what a page costs without timing it: one seek, in page order.
func TestAPageOfHistoryReadsOnlyItsOwnRows(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, config db.Config) {
		const stored = 10_000
		var statement string
		config.OnStatement = func(sql string, _ time.Duration) { statement = sql }
		database := dbtest.Open(t, config)
		fillHistory(t, database, stored)
		seeks := map[string]string{
			"deep page": "id<?", "time": "id>? AND id<?", "newest": "channel=?", "player": "player=?",
			"player's shop": "player=?", "quiet shop": "shop=?",
			"busy shop": "shop=?", "item": "shop_item=?", "shop's item": "shop_item=?", "old revision": "revision=?", "rare revision": "revision=?",
		}
		for name, query := range historyQueries(stored) {
			readHistory(t, database, query)
			if database.Shared() {
				var plan []string
				require.NoError(t, database.Gorm().Raw("EXPLAIN ANALYZE "+statement).Scan(&plan).Error)
				require.NotRegexp(t, `(Removed by Filter: |actual .*rows=)\d{4}`, strings.Join(plan, "\n"), name)
				continue
			}
			var plan []struct{ Detail string }
			require.NoError(t, database.Gorm().Raw("EXPLAIN QUERY PLAN "+statement).Scan(&plan).Error)
			require.Len(t, plan, 1, name)
			require.Contains(t, plan[0].Detail, seeks[name]+")", name)
		}
	})
}

// BenchmarkHistoryPage reports, per query, the time with 1,000,000 trades stored over the time with 1,000.
func BenchmarkHistoryPage(b *testing.B) {
	sizes := [2]int{1000, 1_000_000}
	for dialect, place := range map[string]func(testing.TB) db.Config{"sqlite": dbtest.SQLite, "postgres": dbtest.Postgres} {
		var databases [2]*db.DB
		for i, n := range sizes {
			databases[i] = dbtest.Open(b, place(b))
			fillHistory(b, databases[i], n)
		}
		for _, name := range slices.Sorted(maps.Keys(historyQueries(0))) {
			b.Run(dialect+"/"+name, func(b *testing.B) {
				queries := [2]historyQuery{historyQueries(sizes[0])[name], historyQueries(sizes[1])[name]}
				var spent [2]time.Duration
				for b.Loop() {
					for i, database := range databases {
						start := time.Now()
						readHistory(b, database, queries[i])
						spent[i] += time.Since(start)
					}
				}
				b.ReportMetric(float64(spent[1])/float64(spent[0]), "large/small")
			})
		}
	}
}
