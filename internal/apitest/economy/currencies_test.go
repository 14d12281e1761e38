package economy_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
)

func TestADeclaredCurrencyRoundsPricesAndBoundsBalances(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		declare := func(fields string) {
			s.Publish(store(`"taxRate": 10`, `"economy-currencies": {"vault": {`+fields+`}}`, lamp))
		}
		s.Publish(store(`"taxRate": 10`, "", lamp))
		fund(s, "ann", "200.55")
		early := must(s, "shopBuy", vars{"player": "ann", "item": "lamp"})
		require.Equal(t, "21.99", outcome(early))

		declare(`"name": "Gold", "symbol": "g", "decimals": 0, "max": 160`)
		look(s, "ann", `currency { name symbol decimals max }`).Is("/currency", `{"name": "Gold", "symbol": "g", "decimals": 0, "max": "160.00"}`)
		look(s, "ann", `item(key: "lamp") { state { listBuyPrice listSellPrice } }`).
			Is("/item/state", `{"listBuyPrice": "20.00", "listSellPrice": "7.00"}`)
		require.Equal(t, "vault 178.56, lamp 1", purse(s, "ann"), "an older balance is kept")
		require.Equal(t, "INVALID_AMOUNT", sell(s, "ann", "lamp", 1))
		require.Equal(t, "INVALID_AMOUNT", call(s.Admin, "walletGrant", moneyStep("ann", "1")).Refusal())
		require.Equal(t, "INVALID_AMOUNT amount", refusalAt(call(s.Admin, "walletTake", moneyStep("ann", "0.56"))))
		require.Equal(t, "INVALID_PRICE", call(s.Admin, "shopPriceOverride",
			vars{"item": "lamp", "buyPrice": "19.50", "until": "2099-01-01T00:00:00Z", "reason": "sale"}).Refusal())
		require.Equal(t, "44.00", buy(s, "ann", "lamp", 2))
		require.Equal(t, "6.00", sell(s, "ann", "lamp", 1))

		must(s, "tradeReverse", vars{"trade": early.Text("/trade/key"), "reason": "mistake"})
		require.Equal(t, "vault 162.55, lamp 1", purse(s, "ann"), "a reversal ignores decimals and max")
		must(s, "walletSet", moneyStep("ann", "100")).Is("/wallet/balance", `"100.00"`)

		declare(`"decimals": 1`)
		require.Equal(t, "6.60", sell(s, "ann", "lamp", 1))
		require.Equal(t, "66.00", buy(s, "ann", "lamp", 3))
		requireBalancedBooks(t, s)
	})
}
