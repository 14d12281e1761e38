package economy_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// eachCluster runs a test with a way to spread calls over servers. One server's
// queue would put trades in order by itself, so PostgreSQL gets two.
func eachCluster(t *testing.T, content string, test func(t *testing.T, s *testkit.Server, on func(i int) *testkit.Server)) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(content)
		servers := []*testkit.Server{s}
		if s.Database.Shared() {
			servers = append(servers, s.Peer())
		}
		test(t, s, func(i int) *testkit.Server { return servers[i%len(servers)] })
		requireBalancedBooks(t, s)
	})
}

func fundAll(t *testing.T, s *testkit.Server, players int, amount string) {
	race(t, players, func(i int) string {
		fund(s, playerKey(i), amount)
		return ""
	})
}

func TestTwentyBuyersOfTheLastUnit(t *testing.T) {
	eachCluster(t, store("", "", lamp), func(t *testing.T, s *testkit.Server, on func(int) *testkit.Server) {
		fundAll(t, s, 20, "100")
		must(s, "shopStockSet", vars{"item": "lamp", "stock": 1})
		require.Equal(t, map[string]int{"19.99": 1, "OUT_OF_STOCK": 19},
			race(t, 20, func(i int) string { return buy(on(i), playerKey(i), "lamp", 1) }))
		require.Equal(t, 1, s.Scalar("SELECT count(*) FROM trades"))
		require.Zero(t, stock(s, "", "lamp"))
	})
}

func TestSixtyFourBuyersEachMeetTheirOwnPrice(t *testing.T) {
	eachCluster(t, store(`"globalBuyLimit": 45`, "", rope), func(t *testing.T, s *testkit.Server, on func(int) *testkit.Server) {
		fundAll(t, s, 64, "200")
		require.Equal(t, map[string]int{"100.00": 10, "110.00": 10, "120.00": 10, "130.00": 10, "140.00": 5, "LIMIT_REACHED": 19},
			race(t, 64, func(i int) string { return buy(on(i), playerKey(i), "rope", 1) }))
		require.Equal(t, 55, stock(s, "", "rope"))
	})
}

func TestOneWalletInTwoShops(t *testing.T) {
	content := fmt.Sprintf(`{%s, "shop-definitions": {"store": {"items": [%[2]s]}, "stall": {"items": [%[2]s]}}}`, goods, lamp)
	eachCluster(t, content, func(t *testing.T, s *testkit.Server, on func(int) *testkit.Server) {
		fund(s, "ann", "100")
		require.Equal(t, map[string]int{"19.99": 5, "INSUFFICIENT_FUNDS": 15}, race(t, 20, func(i int) string {
			return outcome(call(on(i).Admin, "shopBuy", vars{"shop": []string{"store", "stall"}[i%2], "item": "lamp", "player": "ann"}))
		}))
		require.Equal(t, "vault 0.05, lamp 5", purse(s, "ann"))
	})
}

func TestCopiesOfOneRequest(t *testing.T) {
	eachCluster(t, store("", "", lamp), func(t *testing.T, s *testkit.Server, on func(int) *testkit.Server) {
		require.Equal(t, map[string]int{"100.00": 8}, race(t, 8, func(i int) string {
			return must(on(i), "walletGrant",
				vars{"player": "ann", "currency": "vault", "amount": "100", "idempotencyKey": "g"}).Text("/wallet/balance")
		}))
		require.Len(t, race(t, 8, func(i int) string {
			return must(on(i), "shopBuy", vars{"player": "ann", "item": "lamp", "idempotencyKey": "b"}).Text("/trade/id")
		}), 1)
		require.Equal(t, "vault 80.01, lamp 1", purse(s, "ann"))
	})
}

// Nothing of the player is stored yet, so there is no row to lock.
func TestAFirstEverPurchase(t *testing.T) {
	const gift = `{"item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 5, "playerLimit": 1}`
	content := fmt.Sprintf(`{%s, "shop-definitions": {"store": {"items": [%[2]s]}, "stall": {"items": [%[2]s]}}, "shop-promotions": {
		"a": {"targetShop": "store", "discountPercent": 100}, "b": {"targetShop": "stall", "discountPercent": 100}}}`, goods, gift)
	eachCluster(t, content, func(t *testing.T, s *testkit.Server, on func(int) *testkit.Server) {
		require.Equal(t, map[string]int{"0.00": 2, "LIMIT_REACHED": 14}, race(t, 16, func(i int) string {
			return outcome(call(on(i).Admin, "shopBuy", vars{"shop": []string{"store", "stall"}[i/2%2], "item": "lamp", "player": "new"}))
		}))
		require.Equal(t, "vault 0.00, lamp 2", purse(s, "new"))
	})
}

// inTheMiddle has 16 players buy three lamps each, one by one, and runs an event
// after all their first purchases and before all their last.
func inTheMiddle(t *testing.T, on func(int) *testkit.Server, event func()) map[string]int {
	const players, rounds = 16, 3
	fundAll(t, on(0), players, "1000")
	done, happened := make(chan string, players*rounds), make(chan struct{})
	var firstRound sync.WaitGroup
	firstRound.Add(players)
	race(t, players+1, func(i int) string {
		if i == players {
			defer close(happened)
			firstRound.Wait()
			event()
			return ""
		}
		through := sync.OnceFunc(firstRound.Done)
		defer through()
		for round := range rounds {
			if round == rounds-1 {
				<-happened
			}
			bought := call(on(i).Admin, "shopBuy", vars{"player": playerKey(i), "item": "lamp"})
			if result := bought.Refusal(); result != "" {
				done <- result
			} else {
				done <- bought.Text("/trade/total") + " at " + bought.Text("/trade/revisionHash")
			}
			through()
		}
		return ""
	})
	close(done)
	return race(t, players*rounds, func(int) string { return <-done })
}

func TestAResetInTheMiddle(t *testing.T) {
	eachCluster(t, store("", "", lamp), func(t *testing.T, s *testkit.Server, on func(int) *testkit.Server) {
		require.Equal(t, 28, inTheMiddle(t, on, func() { must(s, "shopReset", nil) })["OUT_OF_STOCK"])
		for cycle := 1; cycle <= 2; cycle++ {
			require.Equal(t, 10, s.Scalar(fmt.Sprint("SELECT count(*) FROM trades WHERE cycle = ", cycle)))
		}
	})
}

func TestAReleaseInTheMiddle(t *testing.T) {
	priced := func(price model.Money) string {
		return store("", "", `{"item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": `+price.String()+`}`)
	}
	eachCluster(t, priced(10_00), func(t *testing.T, s *testkit.Server, on func(int) *testkit.Server) {
		old, current := s.Publish(priced(10_00)), ""
		results := inTheMiddle(t, on, func() { current = s.Publish(priced(25_00)) })
		require.Len(t, results, 2)
		require.GreaterOrEqual(t, results["10.00 at "+old], 16)
		require.GreaterOrEqual(t, results["25.00 at "+current], 16, "no server sells at the old price once the release has answered")
		require.Less(t, s.Scalar("SELECT max(number) FROM trades WHERE total = 1000"),
			s.Scalar("SELECT min(number) FROM trades WHERE total = 2500"))
	})
}

// Storefronts that are asked for together share a read, which must have every answered purchase and keep the players apart.
func TestEachOfManyStorefrontsShowsItsOwnPlayersLatestPurchase(t *testing.T) {
	const players, rounds = 12, 3
	const limited = `{"item": "rope", "playerLimit": 50, "dynamicPricing": {"price": 1, "max": 2, "stockMax": 1000}}`
	for _, perPlayer := range []bool{false, true} {
		t.Run(fmt.Sprint("perPlayer=", perPlayer), func(t *testing.T) {
			content := store(fmt.Sprint(`"perPlayer": `, perPlayer), "", limited)
			eachCluster(t, content, func(t *testing.T, s *testkit.Server, on func(int) *testkit.Server) {
				fundAll(t, s, players, "100")
				race(t, players, func(i int) string {
					for round := 1; round <= rounds; round++ {
						bought := must(on(i+round), "shopBuy", vars{"player": playerKey(i), "item": "rope", "quantity": i + 1})
						front := look(on(0), playerKey(i), `wallet { balance } items { nodes { held remainingLimit state { stock } } }`)
						assert.Equal(t, bought.Text("/wallet/balance"), front.Text("/wallet/balance"))
						assert.Equal(t, round*(i+1), front.Int("/items/nodes/0/held"))
						assert.Equal(t, 50-round*(i+1), front.Int("/items/nodes/0/remainingLimit"))
						if left := front.Int("/items/nodes/0/state/stock"); perPlayer {
							assert.Equal(t, 1000-round*(i+1), left)
						} else {
							assert.LessOrEqual(t, left, bought.Int("/state/stock"))
						}
					}
					return ""
				})
			})
		})
	}
}
