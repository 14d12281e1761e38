package economy_test

import (
	"crypto/rand"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// BenchmarkHotItem is for profiles. Figures to compare come from tools/bench.
func BenchmarkHotItem(b *testing.B) {
	const buy = `mutation($input: ShopBuyInput!) { shopBuy(input: $input) { trade { key quantity total } state { stock }
		wallet { balance } userErrors { code } } }`
	s := testkit.Start(b, dbtest.Postgres(b))
	s.Publish(store(`"taxRate": 5`, "", `{"item": "rope", "dynamicPricing":
		{"price": 10, "max": 20, "sellPrice": 5, "sellPriceMax": 10, "stockMax": 10000000, "step": 0}}`))
	players := make([]testkit.Client, 32)
	for i := range players {
		call(s.Admin, "walletGrant", vars{"player": fmt.Sprint(i), "currency": "vault", "amount": "1000000000"})
		players[i] = s.Player(fmt.Sprint(i))
	}
	var turn atomic.Int64
	b.SetParallelism(max(len(players)/runtime.GOMAXPROCS(0), 1))
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(more *testing.PB) {
		player := players[int(turn.Add(1))%len(players)]
		for more.Next() {
			player.Mutate(buy, vars{"input": vars{"setting": testkit.Setting, "shop": "store", "item": "rope", "idempotencyKey": rand.Text()}})
		}
	})
}
