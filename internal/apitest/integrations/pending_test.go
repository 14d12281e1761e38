package integrations

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const gameMoney = `"currency": "PLACEHOLDER", "balancePlaceholder": "%coins%",
	"addCommand": "coins give {player} {amount}", "removeCommand": "coins take {player} {amount}"`

// tradeTogether has four players start a trade each, and settles none before all are pending. It returns the sum of the totals.
func tradeTogether(t *testing.T, game *remote, trade func(player string) testkit.JSON) (sum model.Money) {
	var results []func() testkit.JSON
	var transfers []*remoteCall
	for _, player := range []string{"ada", "bo", "cy", "di"} {
		results = append(results, meanwhile(func() testkit.JSON { return trade(player) }))
		game.next().reply(http.StatusOK, balance("1000"))
		transfers = append(transfers, game.next())
	}
	for i, transfer := range transfers {
		transfer.reply(http.StatusOK, applied)
		total, err := model.ParseMoney(results[i]().Text("/trade/total"))
		require.NoError(t, err)
		sum += total
	}
	return sum
}

func TestPlayersWhoseTradesArePendingTogetherGainNothing(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		// Eight units cost 10, 12, … 24 and sell for nine tenths of that. At the prices of one stock they would cost 88, and sell for 165.60.
		for discount, want := range map[int][]string{0: {"136.00", "122.40"}, 10: {"122.40", "122.40"}} {
			s.Publish(fmt.Sprintf(`{"items": {"rope": {}}, "shop-definitions": {"forge": {%s, "items": [
				{"item": "rope", "dynamicPricing": {"price": 10, "max": 30, "sellPrice": 9, "sellPriceMax": 27, "stockMax": 10}}]}},
				"shop-promotions": {"p": {"targetShop": "forge", "appliesTo": "BUY", "discountPercent": %d}}}`, gameMoney, discount))
			paid := tradeTogether(t, game, func(player string) testkit.JSON { return buy(s, player, testkit.Vars{"quantity": 2}) })
			earned := tradeTogether(t, game, func(player string) testkit.JSON { return sell(s, player, testkit.Vars{"quantity": 2}) })
			require.Equal(t, want, []string{paid.String(), earned.String()})
		}
	})
}

// boxShop's box takes a lamp and 10 of the game's coins. It gives a rope, or by pity at the second pick 5 gems.
const boxShop = `{"items": {"rope": {}, "lamp": {}, "box": {}}, "economy-currencies": {"gems": {"max": 5}},
	"economy-loot-tables": {"box": {"pity": {"tag": "rare", "after": 2}, "entries": [
		{"item": "rope", "weight": 1e12}, {"currency": "gems", "amount": 5, "tag": "rare", "weight": 1e-12}]}},
	"shop-definitions": {"forge": {` + gameMoney + `, "items": [
		{"item": "box", "priceMode": "FIXED", "fixedBuyPrice": 10, "lifetimeLimit": 2,
			"costs": [{"item": "lamp"}], "grants": [{"roll": "box"}]},
		{"item": "lamp", "grants": [{"item": "lamp", "amount": 2}]}]}}}`

func TestAPendingPurchaseTakesItsCostsKeepsRoomAndRollsWhenItSettles(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		s.Publish(boxShop)
		box := testkit.Vars{"item": "box"}
		held := func() string {
			player := s.Admin.Query(`{ setting(key: "game") { player(key: "ada") {
				pityCount(table: "box") wallets { balance } inventory { nodes { quantity item { key } } } } } }`, nil).At("/setting/player")
			return fmt.Sprint(player.Texts("/inventory/nodes", "/item/key"), player.Texts("/inventory/nodes", "/quantity"),
				" gems ", player.Text("/wallets/0/balance"), " pity ", player.Text("/pityCount"))
		}
		grantGem := func() string {
			return s.Admin.Try(`mutation { walletGrant(input: {setting: "game", player: "ada", currency: "gems", amount: "1", idempotencyKey: "g"}) {
				userErrors { code } } }`, nil).Refusal()
		}
		require.Empty(t, buy(s, "ada", testkit.Vars{"item": "lamp"}).Refusal(), "what is free needs no call to the game")
		require.Equal(t, "INSUFFICIENT_FUNDS", play(game, buying(s, "ada", box), balance("50"), refused).Refusal())
		require.Equal(t, "[lamp] [2] gems 0.00 pity 0", held())
		bought := play(game, buying(s, "ada", box), balance("50"), applied)
		require.Equal(t, "Purchased x1 for 10.00, 1 × lamp\nYou got: 1 × rope", bought.Text("/message/plain"))
		require.Equal(t, "[lamp rope] [1 1] gems 0.00 pity 1", held())

		require.Equal(t, "TRADE_PENDING", play(game, buying(s, "ada", box), balance("50"), "").Refusal())
		require.Equal(t, "[rope] [1] gems 0.00 pity 1", held())
		require.Equal(t, "INVALID_AMOUNT", grantGem(), "the room for five gems is kept")
		s.Publish(strings.Replace(boxShop, `"amount": 5`, `"amount": 1`, 1))
		resolve(s, "APPLIED")
		require.Equal(t, "[rope] [1] gems 5.00 pity 0", held(), "the table is the one that the player agreed to")
		require.Equal(t, "LIMIT_REACHED", buy(s, "ada", box).Refusal())
		require.Zero(t, s.Scalar("SELECT count(*) FROM holdings WHERE incoming > 0"))
	})
}
