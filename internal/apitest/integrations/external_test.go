package integrations

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// gameShop sells rope at 10, 12, 14, … and buys it at 4. A player may buy six, and has room for five.
const gameShop = `{
	"items": {"rope": {"stackSize": 5}, "lamp": {}},
	"shop-definitions": {"forge": {
		"currency": "PLACEHOLDER", "balancePlaceholder": "%coins%", "inventorySlots": 1, "globalPlayerLimit": 6,
		"addCommand": "coins give {player} {amount}", "removeCommand": "coins take {player} {amount}",
		"items": [
			{"item": "rope", "dynamicPricing": {"price": 10, "max": 30, "sellPrice": 4, "stockMax": 10}},
			{"item": "lamp", "priceMode": "FIXED", "fixedBuyPrice": 1},
		],
	}},
}`

const (
	applied = `{"status": "applied"}`
	refused = `{"status": "refused"}`
)

func setEndpoint(s *testkit.Server, url string) (secret string) {
	return s.Admin.Mutate(
		`mutation($url: String!) { currencyEndpointSet(input: {setting: "game", url: $url}) { secret userErrors { code message } } }`,
		testkit.Vars{"url": url}).Text("/secret")
}

func withGame(t *testing.T, test func(t *testing.T, s *testkit.Server, game *remote)) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(gameShop)
		game := newRemote(t)
		setEndpoint(s, game.URL)
		test(t, s, game)
		require.Empty(t, game.calls, "the game was called more often than the test expects")
		requireBalanced(t, s)
	}, allowLoopback)
}

// meanwhile starts work, and returns a function that waits for its result.
func meanwhile[T any](work func() T) func() T {
	done := make(chan T, 1)
	go func() {
		defer close(done)
		done <- work()
	}()
	return func() T { return <-done }
}

// play makes a trade while the game gives these answers, in turn. An empty one is a 500.
func play(game *remote, trade func() testkit.JSON, answers ...string) testkit.JSON {
	result := meanwhile(trade)
	for _, answer := range answers {
		status := http.StatusOK
		if answer == "" {
			status = http.StatusInternalServerError
		}
		game.next().reply(status, answer)
	}
	return result()
}

func buying(s *testkit.Server, player string, fields testkit.Vars) func() testkit.JSON {
	return func() testkit.JSON { return buy(s, player, fields) }
}

func balance(text string) string { return `{"balance": "` + text + `"}` }

// standing is "stock price limit-left rope-held trades pending", as ada sees them.
func standing(s *testkit.Server) string {
	world := s.Admin.Query(`{ setting(key: "game") {
		shop(key: "forge", player: "ada") { item(key: "rope") { state { stock listBuyPrice } remainingLimit } }
		player(key: "ada") { inventory { nodes { quantity } } } trades { totalCount } pendingTrades { totalCount }
	} }`, nil).At("/setting")
	held := append(world.Texts("/player/inventory/nodes", "/quantity"), "0")[0]
	return strings.Join([]string{
		"stock " + world.Text("/shop/item/state/stock"), "price " + world.Text("/shop/item/state/listBuyPrice"),
		"limit " + world.Text("/shop/item/remainingLimit"),
		"held " + held, "trades " + world.Text("/trades/totalCount"), "pending " + world.Text("/pendingTrades/totalCount"),
	}, ", ")
}

const (
	untouched   = "stock 10, price 10.00, limit 6, held 0, trades 0, pending 0"
	twoReserved = "stock 8, price 14.00, limit 4, held 0, trades 0, pending 1"
	twoBought   = "stock 8, price 14.00, limit 4, held 2, trades 1, pending 0"
)

var twoRopes = testkit.Vars{"quantity": 2, "idempotencyKey": "two ropes"}

func resolve(s *testkit.Server, outcome string) testkit.JSON {
	key := s.Admin.Query(`{ setting(key: "game") { pendingTrades { nodes { key } } } }`, nil).Text("/setting/pendingTrades/nodes/0/key")
	return s.As(model.RoleOperator).Mutate(`mutation($trade: String!, $outcome: PendingTradeOutcome!) {
		pendingTradeResolve(input: {setting: "game", trade: $trade, outcome: $outcome, reason: "looked it up"}) {
			trade { total } userErrors { code message } }
	}`, testkit.Vars{"trade": key, "outcome": outcome})
}

func resetForge(s *testkit.Server) {
	s.Admin.Mutate(`mutation { shopReset(input: {setting: "game", shop: "forge"}) { userErrors { code message } } }`, nil)
}

func TestAnExternalBuyReservesThenSettles(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		secret := s.Admin.Mutate(
			`mutation($url: String!) { currencyEndpointSet(input: {setting: "game", url: $url, rotateSecret: true}) {
				secret userErrors { code } } }`,
			testkit.Vars{"url": game.URL}).Text("/secret")
		require.Equal(t, "null", setEndpoint(s, game.URL+"/moved"), "a new URL keeps the secret")

		result := meanwhile(buying(s, "ada", twoRopes))
		game.next().reply(http.StatusOK, balance("1,250.5")).Is("", `{"type": "balance", "setting": "game", "channel": "live",
			"shop": "forge", "player": "ada", "currency": "external", "placeholder": "%coins%"}`)
		debit := game.next()
		require.True(t, debit.signedWith(secret))
		require.Equal(t, []string{"debit", "22.00", "coins take ada 22.00"},
			[]string{debit.Text("/type"), debit.Text("/amount"), debit.Text("/command")})
		require.Equal(t, twoReserved, standing(s))

		// No lock is held during the call: the player, the shop and the world can each be taken.
		fund(s, "ada", "1")
		require.Equal(t, "OUT_OF_STOCK", buy(s, "bo", testkit.Vars{"quantity": 9}).Refusal())
		s.Publish(strings.Replace(gameShop, `"forge": {`, `"forge": {"title": "New",`, 1))
		require.Equal(t, "TRADE_PENDING", buy(s, "ada", nil).Refusal())
		require.Equal(t, "IDEMPOTENCY_CONFLICT", buy(s, "ada", testkit.Vars{"idempotencyKey": "two ropes"}).Refusal())

		debit.reply(http.StatusOK, applied)
		bought := result()
		bought.Is("", `{"trade": {"key": "`+debit.Text("/idempotencyKey")+
			`", "total": "22.00"}, "message": {"plain": "Purchased x2 for 22.00"}, "userErrors": []}`)
		require.Equal(t, bought.String(), buy(s, "ada", twoRopes).String())
		require.Equal(t, twoBought, standing(s))
	})
}

func TestFillingAStockLeavesOutTheReservedUnits(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		play(game, buying(s, "bo", nil), balance("100"), applied)
		result := meanwhile(buying(s, "ada", twoRopes))
		game.next().reply(http.StatusOK, balance("100"))
		debit := game.next()
		s.Admin.Mutate(`mutation { shopStockUpdate(input: {setting: "game", shop: "forge", changes: [{item: "rope", fill: true}]}) {
			states { stock reserved } userErrors { code message } } }`, nil).Is("/states", `[{"stock": 8, "reserved": 2}]`)
		debit.reply(http.StatusOK, refused)
		result()
		require.Contains(t, standing(s), "stock 10,")
	})
}

func TestWhatRefusesAnExternalBuyChangesNothing(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		for _, c := range []struct {
			want    string
			answers []string
		}{
			{"INSUFFICIENT_FUNDS", []string{balance("21.9999 coins")}},
			{"INSUFFICIENT_FUNDS", []string{`{"balance": 1.234}`}},
			{"INSUFFICIENT_FUNDS", []string{balance("12.5k"), refused}},
			{"NO_ECONOMY", []string{balance("n/a")}},
			{"NO_ECONOMY", []string{`{"balance": 1e999999999}`}},
			{"NO_ECONOMY", []string{"<html>"}},
			{"NO_ECONOMY", []string{""}},
		} {
			require.Equal(t, c.want, play(game, buying(s, "ada", twoRopes), c.answers...).Refusal(), c.answers)
			require.Equal(t, untouched, standing(s), c.answers)
		}
		require.Equal(t, "UNSAFE_PLAYER_KEY", buy(s, "ada 0; op ada", nil).Refusal())
		most := play(game, buying(s, "ada", testkit.Vars{"measure": "MAX", "idempotencyKey": "two ropes"}), balance("35"), applied)
		require.Equal(t, "22.00", most.Text("/trade/total"), "a refusal left the key free, and the game's balance bounds the most")

		asked := func() testkit.JSON {
			return s.Player("ada").Query(`{ setting(key: "game") { shop(key: "forge") { a: externalBalance b: externalBalance } } }`, nil)
		}
		play(game, asked, balance("12.5k")).Is("/setting/shop", `{"a": "12500.00", "b": "12500.00"}`)

		s.Admin.Mutate(`mutation { currencyEndpointDelete(input: {setting: "game"}) { userErrors { code } } }`, nil)
		require.Equal(t, "NO_ECONOMY", buy(s, "ada", nil).Refusal())
	})
}

func TestOnlyADefiniteAnswerEndsAPendingTrade(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		require.Equal(t, "TRADE_PENDING", play(game, buying(s, "ada", twoRopes), balance("100"), "").Refusal())
		const pendingQuery = `{ setting(key: "game") { pendingTrades { nodes { id key failedAttempts failure } } } }`
		pending := s.Admin.Query(pendingQuery, nil).At("/setting/pendingTrades/nodes/0")
		require.Contains(t, pending.Text("/failure"), "answered 500")
		s.Player("bo").Query(`query($id: ID!) { node(id: $id) { id } }`, testkit.Vars{"id": pending.Text("/id")}).Is("/node", "null")

		for status, body := range map[int]string{
			http.StatusPaymentRequired: refused, http.StatusAccepted: applied, http.StatusOK: `{"status": "ok"}`,
		} {
			result := meanwhile(buying(s, "ada", twoRopes))
			require.Equal(t, pending.Text("/key"), game.next().reply(status, body).Text("/idempotencyKey"))
			result().Is("",
				`{"trade": null, "message": null, "userErrors": [{"code": "TRADE_PENDING", "message": "Your last trade is still being settled"}]}`)
		}
		retry := func() testkit.JSON {
			return s.Admin.Mutate(
				`mutation($trade: String!) { pendingTradeRetry(input: {setting: "game", trade: $trade}) {
					pendingTrade { failedAttempts } userErrors { code } } }`,
				testkit.Vars{"trade": pending.Text("/key")})
		}
		require.Equal(t, 5, play(game, retry, "").Int("/pendingTrade/failedAttempts"))
		require.Equal(t, twoReserved, standing(s))

		s.Restart(func(c *app.Config) { c.CurrencyTimeout = time.Nanosecond })
		require.Equal(t, "TRADE_PENDING", buy(s, "ada", twoRopes).Refusal())
		require.Contains(t, s.Admin.Query(pendingQuery, nil).Text("/setting/pendingTrades/nodes/0/failure"), "no complete answer came in time")
		s.Stop()

		// The player has left, and the server finishes the trade by itself.
		s.Clock.Advance(time.Minute)
		s.Restart(allowLoopback)
		require.Equal(t, pending.Text("/key"), game.next().reply(http.StatusOK, applied).Text("/idempotencyKey"))
		require.Eventually(t, func() bool { return standing(s) == twoBought }, testkit.Patience, 5*time.Millisecond)
		require.Equal(t, pending.Text("/key"), buy(s, "ada", twoRopes).Text("/trade/key"))
	})
}

func TestAPendingTradeHoldsUpTheOtherItemsOfAShopWithoutSlots(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		s.Publish(strings.Replace(gameShop, `"inventorySlots": 1,`, "", 1))
		play(game, buying(s, "ada", twoRopes), balance("100"), "")
		require.Equal(t, "TRADE_PENDING", buy(s, "ada", testkit.Vars{"item": "lamp"}).Refusal())
		pending, err := db.Query(t.Context(), s.Database, func(tx *db.Session) (int, error) { return tx.PendingTrades().CountAll() })
		require.NoError(t, err)
		require.Equal(t, 1, pending)
	})
}

func TestAnExternalSaleHoldsItsItemsAndTheirRoom(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		giveRope(s, "ada", 5)
		all := func() testkit.JSON { return sell(s, "ada", testkit.Vars{"quantity": 5, "idempotencyKey": "all"}) }
		require.Equal(t, "NO_ECONOMY", play(game, all, "").Refusal())
		require.Equal(t, "TRADE_PENDING", play(game, all, balance("n/a"), "").Refusal())
		require.Equal(t, "stock 10, price 10.00, limit 6, held 0, trades 0, pending 1", standing(s))
		require.Equal(t, "INVENTORY_FULL", s.Admin.Try(`mutation {
			inventoryGrant(input: {setting: "game", player: "ada", item: "lamp", quantity: 1, roomIn: "forge", idempotencyKey: "lamp"}) {
				userErrors { code } }
		}`, nil).Refusal())

		require.Equal(t, "CANNOT_SELL", play(game, all, refused).Refusal())
		require.Equal(t, "stock 10, price 10.00, limit 6, held 5, trades 0, pending 0", standing(s))

		result := meanwhile(all)
		game.next().reply(http.StatusOK, balance("0"))
		credit := game.next().reply(http.StatusOK, applied)
		require.Equal(t, []string{"credit", "coins give ada 20.00"}, []string{credit.Text("/type"), credit.Text("/command")})
		require.Equal(t, "Sold x5 for 20.00", result().Text("/message/plain"))
		ledger := s.Admin.Query(`{ setting(key: "game") { player(key: "ada") { ledger { nodes { cause } } } } }`, nil)
		require.Equal(t, []string{"TRADE", "REFUND", "TRADE", "GRANT"}, ledger.Texts("/setting/player/ledger/nodes", "/cause"))
	})
}

func TestAReservationStaysInItsOwnCycle(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		play(game, buying(s, "ada", twoRopes), balance("100"), "")
		resetForge(s)
		play(game, buying(s, "bo", twoRopes), balance("100"), applied)
		resolve(s, "REFUSED").Is("/trade", "null")
		require.Equal(t, "stock 8, price 14.00, limit 6, held 0, trades 1, pending 0", standing(s))

		play(game, buying(s, "ada", twoRopes), balance("100"), "")
		resetForge(s)
		resolve(s, "APPLIED").Is("/trade", `{"total": "30.00"}`)
		require.Equal(t, "stock 10, price 10.00, limit 6, held 2, trades 2, pending 0", standing(s))
	})
}

func TestAPendingTradeOutlivesItsShop(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		play(game, buying(s, "ada", twoRopes), balance("100"), "")
		s.Publish(`{"items": {"lamp": {}}}`)
		require.Equal(t, "22.00", play(game, buying(s, "ada", twoRopes), applied).Text("/trade/total"))
		s.Publish(gameShop)
		require.Equal(t, twoBought, standing(s))
	})
}

func TestALateAnswerThatContradictsAnOperatorIsAudited(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		result := meanwhile(buying(s, "ada", twoRopes))
		game.next().reply(http.StatusOK, balance("100"))
		debit := game.next()
		resolve(s, "REFUSED")
		debit.reply(http.StatusOK, applied)
		require.Equal(t, "INSUFFICIENT_FUNDS", result().Refusal())
		require.Equal(t, untouched, standing(s))
		require.Contains(t, s.Admin.Query(`{ auditLog { nodes { summary } } }`, nil).Text("/auditLog/nodes/0/summary"), "needs correcting")
	})
}

func TestRacingCopiesOfExternalBuysPayOnceAndNeverOversell(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(gameShop)
		game := &purse{balance: 1000_00, seen: map[string]bool{}, reach: func(string) {}}
		endpoint := httptest.NewServer(game)
		defer endpoint.Close()
		setEndpoint(s, endpoint.URL)
		other := s
		if s.Database.Shared() {
			other = s.Peer()
		}
		var results []func() testkit.JSON
		for i := range 12 {
			player := fmt.Sprint("player", i)
			results = append(results, meanwhile(buying(s, player, twoRopes)), meanwhile(buying(other, player, twoRopes)))
		}
		totals := map[string]string{}
		for _, result := range results {
			if answer := result(); answer.Refusal() != "OUT_OF_STOCK" {
				totals[answer.Text("/trade/key")] = answer.Text("/trade/total")
			}
		}
		left := model.Money(1000_00)
		for _, text := range totals {
			total, err := model.ParseMoney(text)
			require.NoError(t, err)
			left -= total
		}
		require.Len(t, totals, 5)
		require.Equal(t, left.String(), game.read(nil))
		require.Equal(t, "stock 0, price 30.00, limit 6, held 0, trades 5, pending 0", standing(s))
		requireBalanced(t, s)
	}, allowLoopback)
}

func TestAClickPaysWithTheGamesMoney(t *testing.T) {
	withGame(t, func(t *testing.T, s *testkit.Server, game *remote) {
		ada := s.Player("ada")
		ticket := ada.Query(`{ setting(key: "game") { shop(key: "forge") { menu { ticket } } } }`, nil).Text("/setting/shop/menu/ticket")
		clicking := func(click, key string) func() testkit.JSON {
			return func() testkit.JSON {
				return ada.Try(`mutation($ticket: String!, $click: MenuClick!, $key: String!) {
					menuClick(input: {ticket: $ticket, slot: 0, click: $click, idempotencyKey: $key}) {
						trade { key } messages { plain } menu { page } userErrors { code message } } }`,
					testkit.Vars{"ticket": ticket, "click": click, "key": key})
			}
		}
		require.Equal(t, "INSUFFICIENT_FUNDS", play(game, clicking("LEFT_CLICK", "a"), balance("100"), refused).Refusal())
		require.Equal(t, untouched, standing(s))

		pending := play(game, clicking("LEFT_CLICK", "a"), balance("100"), "")
		require.Equal(t, []string{"TRADE_PENDING", "Your last trade is still being settled", "null", "0"},
			[]string{pending.Refusal(), pending.Text("/messages/0/plain"), pending.Text("/trade"), pending.Text("/menu/page")})
		bought := play(game, clicking("LEFT_CLICK", "a"), applied)
		require.Equal(t, "Purchased x1 for 10.00", bought.Text("/messages/0/plain"))
		require.Equal(t, "stock 9, price 12.00, limit 5, held 1, trades 1, pending 0", standing(s))

		undo := s.Admin.Try(
			`mutation($trade: String!) { tradeReverse(input: {setting: "game", trade: $trade, reason: "a mistake", idempotencyKey: "r"}) {
			userErrors { code message } } }`, testkit.Vars{"trade": bought.Text("/trade/key")})
		require.Equal(t, "NOT_REVERSIBLE", undo.Refusal())
		require.Contains(t, undo.Text("/userErrors/0/message"), "the game holds the money")
		require.Equal(t, "Sold x1 for 4.00", play(game, clicking("RIGHT_CLICK", "b"), balance("90"), applied).Text("/messages/0/plain"))
	})
}
