package menus_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/service/economy/menus"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const listen = `subscription { menuChanged(setting: "game") { cause menu { ` + menuFields + ` } } }`

func expect(t *testing.T, events *testkit.Subscription, cause string) testkit.JSON {
	t.Helper()
	event := events.Next().At("/menuChanged")
	require.Equal(t, cause, event.Text("/cause"))
	return event.At("/menu")
}

func succeed(t *testing.T, s *testkit.Server, args ...string) string {
	t.Helper()
	result := s.Run(append([]string{"shop"}, args...)...)
	require.Zero(t, result.Status, result.Stderr)
	return result.Stdout
}

func TestAnOpenMenuIsDelivered(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay("", ""))
		ann := s.Player("ann")
		// Where servers can share a database, the commands go to another one than the subscriber's.
		operator := s
		if s.Database.Shared() {
			operator = s.Peer()
		}
		events := ann.Subscribe(listen, nil)
		require.Equal(t, "null", expect(t, events, "CLOSED").String())

		require.Equal(t, "Opened quay for ann.\n", succeed(t, operator, "open", "quay", "ann"))
		first := expect(t, events, "OPENED")
		require.Equal(t, "Refreshed the shop session for ann.\n", succeed(t, operator, "refresh", "ann"))
		expect(t, events, "REFRESHED")

		click(ann, first, testkit.Vars{"slot": 1})
		require.Equal(t, "gem", expect(t, events, "NAVIGATED").Text("/dialog/item/key"))
		require.Equal(t, "gem", expect(t, ann.Subscribe(listen, nil), "OPENED").Text("/dialog/item/key"), "a reconnect resumes")

		s.Publish(quay(`"title": "New"`, ""))
		released := expect(t, events, "RELEASED")
		require.Equal(t, []string{"New", "null"}, []string{released.Text("/title/plain"), released.Text("/dialog")})
		succeed(t, s, "reset", "quay")
		expect(t, events, "RESET")

		succeed(t, operator, "open", "quay", "ann")
		second := expect(t, events, "OPENED")
		click(ann, released, testkit.Vars{"slot": 13})
		require.Equal(t, "Closed the shop session for ann.\n", succeed(t, operator, "close", "ann"), "closing an earlier menu left this one open")
		expect(t, events, "CLOSED")
		require.Equal(t, testkit.Result{Stderr: "ann has no shop open.\n", Status: 1}, s.Run("shop", "refresh", "ann"))
		click(ann, second, testkit.Vars{"slot": 1})
		ann.Query(`{ setting(key: "game") { player { openMenu { rows } } } }`, nil).Is("/setting/player/openMenu", "null")

		succeed(t, operator, "open", "quay", "ann")
		click(ann, expect(t, events, "OPENED"), testkit.Vars{"slot": 13})
		expect(t, events, "CLOSED")
	})
}

func TestAMenuExpiresADayAfterItWasOpened(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay("", ""))
		succeed(t, s, "open", "quay", "ann")
		succeed(t, s, "open", "quay", "bob")
		s.Clock.Advance(2 * time.Hour)
		succeed(t, s, "open", "quay", "bob")
		s.Clock.Advance(23 * time.Hour)
		require.NoError(t, menus.Expiry.Sweep(t.Context(), s.Database, s.Clock.Now()))
		require.Equal(t, "ann has no shop open.\n", s.Run("shop", "refresh", "ann").Stderr)
		succeed(t, s, "refresh", "bob")
	})
}

func TestStockRedrawsWaitForRefreshTicks(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay(`"defaultRefreshTicks": 2`, ""))
		succeed(t, s, "open", "quay", "ann")
		events := s.Player("ann").Subscribe(listen, nil)
		expect(t, events, "OPENED")

		// The server's clock stands still, so none of these may be drawn before the refresh.
		for _, stock := range []string{"9", "8", "7"} {
			succeed(t, s, "stock", "quay", "deal", "set", stock)
		}
		succeed(t, s, "refresh", "ann")
		require.Equal(t, "7 left", slot(t, expect(t, events, "REFRESHED"), 0).Text("/lore/0/plain"))

		succeed(t, s, "stock", "quay", "deal", "remove", "1")
		s.Clock.Advance(100 * time.Millisecond)
		require.Equal(t, "6 left", slot(t, expect(t, events, "STOCK_CHANGED"), 0).Text("/lore/0/plain"))
	})
}

func TestAnOpenMenuFollowsPricesAndHoldings(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay(`"defaultRefreshTicks": 0`, ""))
		succeed(t, s, "open", "quay", "ann")
		events := s.Player("ann").Subscribe(`subscription { menuChanged(setting: "game") { cause menu {
			shop { wallet { balance } } slots { actions { quote { total refusal { code } } } } } } }`, nil)
		expect(t, events, "OPENED")
		expectQuote := func(field, want string) {
			t.Helper()
			require.Equal(t, want, expect(t, events, "PRICES_CHANGED").Text("/slots/0/actions/0/quote/"+field))
		}
		operate := func(mutation, fields string) {
			s.Admin.Mutate(`mutation { `+mutation+`(input: {setting: "game", shop: "quay", reason: "fair", `+fields+`}) {
				userErrors { code message } } }`, nil)
		}
		const step = 20 * time.Millisecond
		after := func(wait time.Duration) string {
			return strconv.Quote(s.Clock.Now().Add(wait).Format(time.RFC3339Nano))
		}

		fund(s, "ann", "50")
		require.Equal(t, "50.00", expect(t, events, "HOLDINGS_CHANGED").Text("/shop/wallet/balance"))

		operate("shopPromotionStart", `key: "now", discountPercent: "50"`)
		expectQuote("total", "5.00")
		operate("shopPromotionEnd", `key: "now"`)
		expectQuote("total", "10.00")

		operate("shopPromotionStart", `key: "later", discountPercent: "20", startsAt: `+after(step)+`, endsAt: `+after(2*step))
		operate("shopPriceOverride", `item: "deal", buyPrice: "30", until: `+after(3*step))
		expectQuote("total", "30.00")
		for _, total := range []string{"24.00", "30.00", "10.00"} {
			s.Clock.Advance(step)
			expectQuote("total", total)
		}

		operate("shopPause", `item: "deal"`)
		expectQuote("refusal/code", "PAUSED")
	})
}

func TestWhoMayOpenAMenu(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay("", `"translations": {"pt": {"_meta": {"locale": "pt"}, "strings": {"Rope": "Corda",
			"Unknown shop: {shop}": "{shop}?"}}}`))
		forAnn := func(shop string) testkit.Vars {
			return testkit.Vars{"input": testkit.Vars{"setting": "game", "shop": shop, "player": "ann", "locale": "pt-BR"}}
		}
		require.Equal(t, "FORBIDDEN", s.Player("bob").Do(openMutation, forAnn("quay")).Code())
		require.Equal(t, "FORBIDDEN", s.As(model.RoleAuthor).Do(openMutation, forAnn("quay")).Code())
		s.Admin.Try(openMutation, forAnn("pier")).Is("/userErrors", `[{"code": "NOT_FOUND", "message": "pier?"}]`)
		s.As(model.RoleOperator).Mutate(openMutation, forAnn("quay"))
		require.Contains(t, s.Admin.Query(`{ auditLog { nodes { action } } }`, nil).Texts("/auditLog/nodes", "/action"), "menuOpen")

		spying, _ := s.Player("bob").Subscribe(`subscription { menuChanged(setting: "game", player: "ann") { cause } }`, nil).Receive()
		require.Equal(t, "FORBIDDEN", spying.Code())

		s.Restart()
		ann := s.Player("ann")
		menu := expect(t, ann.Subscribe(listen, nil), "OPENED")
		require.Equal(t, "Corda", slot(t, menu, 0).Text("/name/plain"), "the menu and its language outlive a restart")
		require.Equal(t, "Corda", slot(t, click(ann, menu, testkit.Vars{"slot": 5}).At("/menu"), 0).Text("/name/plain"))
	})
}
