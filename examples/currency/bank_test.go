package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestTheExampleHoldsAShopsMoney(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t), func(c *app.Config) { c.Outbound.AllowPrivate, c.CurrencyTimeout = true, testkit.Patience })
	s.Clock.Set(time.Now())
	s.Publish(`{"items": {"rope": {}}, "shop-definitions": {"forge": {
		"currency": "PLACEHOLDER", "balancePlaceholder": "%coins%",
		"addCommand": "give {player} {amount}", "removeCommand": "take {player} {amount}",
		"items": [{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 19.99, "fixedSellPrice": 7.35}]
	}}}`)
	endpoint := httptest.NewUnstartedServer(nil)
	defer endpoint.Close()
	secret := s.Admin.Mutate(`mutation($url: String!) {
		currencyEndpointSet(input: {setting: "game", url: $url}) { secret userErrors { code } }
	}`,
		testkit.Vars{"url": "http://" + endpoint.Listener.Addr().String()}).Text("/secret")
	file := filepath.Join(t.TempDir(), "bank.json")
	running, err := openBank(file, secret)
	require.NoError(t, err)
	endpoint.Config.Handler = running
	endpoint.Start()

	ada := s.Player("ada")
	key := ada.Mutate(`mutation {
		shopBuy(input: {setting: "game", shop: "forge", item: "rope", quantity: 3, idempotencyKey: "a"}) { trade { key } userErrors { code } }
	}`, nil).Text("/trade/key")
	ada.Mutate(`mutation {
		shopSell(input: {setting: "game", shop: "forge", item: "rope", idempotencyKey: "b"}) { userErrors { code } }
	}`, nil)
	ada.Query(`{ setting(key: "game") { shop(key: "forge") { externalBalance } } }`, nil).Is("/setting/shop/externalBalance", `"1197.88"`)

	restarted, err := openBank(file, secret)
	require.NoError(t, err)
	for key, want := range map[string]string{key: "applied", "new": "refused"} {
		reply, err := restarted.answer(request{Type: "debit", Player: "ada", Amount: "5000.00", IdempotencyKey: key})
		require.NoError(t, err)
		require.Equal(t, want, reply.Status)
	}
	require.EqualValues(t, 1197_88, restarted.books.Cents["ada"])

	unsigned := httptest.NewRecorder()
	running.ServeHTTP(unsigned,
		httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"type": "credit", "player": "ada", "amount": "1.00"}`)))
	require.Equal(t, http.StatusUnauthorized, unsigned.Code)
}
