package guards

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// largeShop returns a game whose shop has so many products, each with a price that moves with every unit.
func largeShop(products int) string {
	return `{"items": {"rope": {}, ` + repeat(`"item#": {"name": "Item #"},`, products) + `}, "shop-definitions": {"store": {"items": [` +
		repeat(`{"item": "item#", "dynamicPricing": {"stockMax": 1000, "price": 2000, "max": 4000, "step": 0}},`, products) +
		`{"item": "rope", "dynamicPricing": {"stockMax": 1000, "price": 2}}]}}}`
}

func inSetting(selection string) string { return `{ setting(key: "game") {` + selection + `} }` }

func TestWorkThatTheAnswerDoesNotShowIsCharged(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, "max-query-work=200000"))
	hash := s.Publish(largeShop(499))
	fundAda(s)
	for name, c := range map[string]struct {
		around, field string
		copies        int
	}{
		"quotes in a planned list": {`shop(key: "store") { items(first: 50) { nodes { %s } } }`, `quote(side: BUY, measure: MAX) { total }`, 4},
		"quotes by gqlgen":         {`shop(key: "store") { item(key: "item0") { %s } }`, `quote(side: BUY, measure: MAX) { total }`, 150},
		"searches":                 {`revision { %s }`, `definitions(search: "item", first: 0) { totalCount }`, 250},
		"tags":                     {`revision { %s }`, `definitions(tag: "none", first: 0) { totalCount }`, 150},
		"pages of products":        {`shop(key: "store") { %s }`, `items(first: 0) { totalCount }`, 250},
		"diffs":                    {`revision { %s }`, `diff(from: "` + hash + `") { addedCount }`, 150},
		"menus":                    {`shop(key: "store") { %s }`, `menu { page }`, 15},
		"reads of the database":    {`%s`, `shop(key: "store") { key }`, 60},
	} {
		t.Run(name, func(t *testing.T) {
			ada := s.Player("ada")
			query := func(copies int) string { return inSetting(fmt.Sprintf(c.around, repeat("a#: "+c.field, copies))) }
			ada.Query(query(1), nil)
			requireOverLimit(t, ada.Do(query(c.copies), nil), "--max-query-work")
		})
	}
}

// startCounted starts a server, and counts its reads of shops' counters. onRead runs during each.
func startCounted(t *testing.T, onRead func(), options ...testkit.Option) (*testkit.Server, *atomic.Int64) {
	var reads atomic.Int64
	database := dbtest.SQLite(t)
	database.OnStatement = func(sql string, _ time.Duration) {
		if strings.HasPrefix(sql, "SELECT") && strings.Contains(sql, "shop_counters") {
			reads.Add(1)
			onRead()
		}
	}
	return testkit.Start(t, database, options...), &reads
}

// post asks for an answer that is not compressed.
func post(ctx context.Context, t *testing.T, s *testkit.Server, query string) (*http.Response, error) {
	sent, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/graphql", strings.NewReader(string(request(t, query, nil))))
	require.NoError(t, err)
	sent.Header.Set("Content-Type", "application/json")
	sent.Header.Set("Accept-Encoding", "identity")
	return http.DefaultClient.Do(sent)
}

func TestLargeAnswersTakeTurnsAndSmallOnesDoNotWait(t *testing.T) {
	var pause atomic.Bool
	paused, resume := make(chan struct{}), make(chan struct{})
	s, reads := startCounted(t, func() {
		if pause.CompareAndSwap(true, false) {
			close(paused)
			<-resume
		}
	}, flags(t, "rate-limit=200", "max-large-answers=1", "max-query-work=100000"))
	s.Publish(largeShop(1))
	// With this limit on work, one read of the database makes an answer large.
	large := inSetting(`shop(key: "store") { key }`)
	ada, bob := s.Player("ada"), s.Player("bob")
	pause.Store(true)
	answers := make(chan testkit.Response)
	go func() { answers <- ada.Do(large, nil) }()
	<-paused
	go func() { answers <- bob.Do(large, nil) }()
	for range 20 {
		s.Anyone.Query(inSetting("key"), nil)
	}
	require.EqualValues(t, 1, reads.Load())
	close(resume)
	require.Empty(t, (<-answers).Code()+(<-answers).Code())
}

func TestSubscribersOfOneShopShareItsReads(t *testing.T) {
	const subscribers, trades = 20, 5
	s, reads := startCounted(t, func() {})
	s.Publish(largeShop(2))
	fundAda(s)
	ada := s.Player("ada")
	buyRope(ada)
	before := reads.Load()
	buyRope(ada)
	readsOfATrade := reads.Load() - before

	var all []*testkit.Subscription
	for i := range subscribers {
		player := s.Player(fmt.Sprint("player", i))
		subscription := player.Subscribe(`subscription { stockChanged(setting: "game", shop: "store") { stock } }`, nil)
		for range 3 {
			subscription.Next()
		}
		all = append(all, subscription)
	}
	before = reads.Load()
	for trade := range trades {
		buyRope(ada)
		for _, subscription := range all {
			require.Equal(t, 997-trade, subscription.Next().Int("/stockChanged/stock"))
		}
	}
	// The rest allows for an announcement that came without a change.
	require.Less(t, reads.Load()-before, trades*(readsOfATrade+2))
}
