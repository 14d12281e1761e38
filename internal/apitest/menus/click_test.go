package menus_test

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/examples"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// TestTheWeaponShop follows the first steps of the Shops manual, from its page to a purchase and a sale.
func TestTheWeaponShop(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		into := t.TempDir()
		for name, file := range testkit.Package(t, `{}`) {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(into, name)), 0o755))
			require.NoError(t, os.WriteFile(filepath.Join(into, name), file.Data, 0o644))
		}
		imported := testkit.Run(t, "shop", "import", "testdata/weapons.json", "--into", into)
		require.Zero(t, imported.Status, imported.Stderr)
		s.PublishFolder(model.LiveChannel, os.DirFS(into))
		require.Contains(t, s.Run("shop", "list").Stdout, "- Wp7Kq2Lm9Xa4Bc1 | weapon_shop | items=1 | pools=0")
		fund(s, "ann", "600")
		ann := s.Player("ann")

		menu := ann.Mutate(openMutation, testkit.Vars{"input": testkit.Vars{"setting": "game", "shop": "Wp7Kq2Lm9Xa4Bc1"}}).At("/menu")
		menu.Is("/title/spans", `[{"text": "Weapons", "colorName": "gold"}]`)
		require.Equal(t, 3, menu.Int("/rows"))
		require.Len(t, menu.List("/slots"), 27)
		require.Equal(t, "GRAY_STAINED_GLASS_PANE", slot(t, menu, 11).Text("/icon/material"), "an unused marker is filled")
		sword := slot(t, menu, 10)
		require.Equal(t, "Sword", sword.Text("/name/plain"))
		require.Equal(t, []string{"Buy: 500.00", "Sell: 100.00"}, sword.Texts("/lore", "/plain"))
		sword.Is("/actions", `[{"click": "LEFT_CLICK", "action": "BUY_1", "quantity": 1, "quote": {"total": "500.00"}},
			{"click": "RIGHT_CLICK", "action": "SELL_1", "quantity": 1, "quote": {"total": "100.00"}}]`)

		bought := click(ann, menu, testkit.Vars{"slot": 10, "click": "LEFT_CLICK"})
		require.Equal(t, "100.00", bought.Text("/wallet/balance"))
		require.Equal(t, []string{"<green>Purchased x1 for 500.00"}, bought.Texts("/messages", "/source"))
		require.Equal(t, "INSUFFICIENT_FUNDS", click(ann, bought.At("/menu"), testkit.Vars{"slot": 10}).Refusal())

		sold := click(ann, bought.At("/menu"), testkit.Vars{"slot": 10, "click": "RIGHT_CLICK"})
		require.Equal(t, "200.00", sold.Text("/wallet/balance"))
		require.Equal(t, "Sold x1 for 100.00", sold.Text("/messages/0/plain"))

		require.Equal(t, "null", click(ann, sold.At("/menu"), testkit.Vars{"slot": 22}).Text("/menu"))
	})
}

func TestAClickGivesItsMessageSoundAndNextMenu(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay(`"buySound": "ding", "deniedSound": "thud", "infoMessage": ["One", "Two"], "globalPlayerLimit": 4,
			"reset": {"case": "interval", "value": {"seconds": 60}},
			"limitReachedMessage": "No more {item} for %typewriter_shop:quay:cooldown_{m}:{s}%"`, ""))
		fund(s, "ann", "100")
		ann := s.Player("ann")
		menu := drawQuay(ann)

		bought := click(ann, menu, testkit.Vars{"slot": 0})
		require.Equal(t, "ding", bought.Text("/sound/key"))
		require.Equal(t, "9 left", slot(t, bought.At("/menu"), 0).Text("/lore/0/plain"))

		dearer := click(ann, menu, testkit.Vars{"slot": 0, "maxTotal": slot(t, menu, 0).Text("/actions/0/quote/total")})
		require.Equal(t, "PRICE_CHANGED", dearer.Refusal())
		require.Equal(t, "thud", dearer.Text("/sound/key"))

		require.Equal(t, []string{"One", "Two"}, click(ann, menu, testkit.Vars{"slot": 9}).Texts("/messages", "/plain"))
		for _, idle := range []testkit.Vars{{"slot": 5}, {"slot": -1}, {"slot": 0, "click": "JUMP"}} {
			nothing := click(ann, menu, idle)
			require.Equal(t, []string{"null", "", "quay"}, []string{nothing.Text("/action"), nothing.Refusal(), nothing.Text("/menu/shop/key")})
		}

		asking := click(ann, menu, testkit.Vars{"slot": 1}).At("/menu")
		asking.Is("/dialog", `{"prompt": {"plain": "Enter amount to buy:"}, "side": "BUY", "item": {"key": "gem"}}`)
		wrong := click(ann, asking, testkit.Vars{"amount": "1,000"})
		wrong.Is("/userErrors", `[{"code": "INVALID_AMOUNT", "message": "Please enter a valid amount", "field": ["amount"]}]`)
		right := click(ann, wrong.At("/menu"), testkit.Vars{"amount": " 03 "})
		require.Equal(t, []string{"9.00", "null"}, []string{right.Text("/trade/total"), right.Text("/menu/dialog")})

		submenu := click(ann, menu, testkit.Vars{"slot": 0, "click": "SHIFT_LEFT_CLICK"}).At("/menu")
		require.Equal(t, "Rope Options", submenu.Text("/title/plain"))
		require.Equal(t, "No more Rope for 01:00", click(ann, submenu, testkit.Vars{"slot": 3}).Text("/messages/0/plain"))
		require.Equal(t, "No more Rope for 01:00", ann.Try(`mutation {
			shopBuy(input: {setting: "game", shop: "quay", item: "deal", idempotencyKey: "k"}) { userErrors { message } } }`,
			nil).Text("/userErrors/0/message"))
		require.Equal(t, "No more Rope for 01:00", ann.Query(`{ setting(key: "game") { shop(key: "quay") { item(key: "deal") {
			quote { refusal { message } } } } } }`, nil).Text("/setting/shop/item/quote/refusal/message"))
		require.Equal(t, "null", click(ann, submenu, testkit.Vars{"slot": 13}).Text("/menu/selectedItem"))
	})
}

func TestAClickOnAMenuFromBeforeARelease(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay("", ""))
		fund(s, "ann", "100")
		ann := s.Player("ann")
		old := drawQuay(ann)
		asking := click(ann, old, testkit.Vars{"slot": 1}).At("/menu")
		first := click(ann, old, testkit.Vars{"slot": 0, "idempotencyKey": "once"})

		// The same slot and the same key now stand for other goods.
		s.Publish(strings.Replace(quay("", ""), `"key": "deal", "item": "rope"`, `"key": "deal", "item": "kelp"`, 1))
		for _, late := range []testkit.JSON{
			click(ann, old, testkit.Vars{"slot": 0}), click(ann, old, testkit.Vars{"slot": 1}), click(ann, asking, testkit.Vars{"amount": "1"}),
			click(ann, old, testkit.Vars{"slot": 0, "click": "SHIFT_LEFT_CLICK"}),
		} {
			require.Equal(t, "MENU_OUTDATED", late.Refusal())
			require.Equal(t, "The shop has changed. Please look again.", late.Text("/messages/0/plain"))
			require.Equal(t, []string{"Kelp", "null"}, []string{slot(t, late.At("/menu"), 0).Text("/name/plain"), late.Text("/menu/dialog")})
		}

		retried := click(ann, old, testkit.Vars{"slot": 0, "idempotencyKey": "once"})
		require.Equal(t, []string{"true", first.Text("/trade/key")}, []string{retried.Text("/replayed"), retried.Text("/trade/key")})
		require.Equal(t, "IDEMPOTENCY_CONFLICT",
			click(ann, old, testkit.Vars{"slot": 0, "click": "RIGHT_CLICK", "idempotencyKey": "once"}).Refusal())
		ann.Query(`{ setting(key: "game") { player { wallets { balance } } } }`, nil).Is("/setting/player/wallets", `[{"balance": "90.00"}]`)

		s.Publish(`{"items": {"rope": {}}}`)
		gone := click(ann, old, testkit.Vars{"slot": 0})
		require.Equal(t, []string{"MENU_OUTDATED", "null"}, []string{gone.Refusal(), gone.Text("/menu")})
	})
}

func TestATicketGrantsNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(quay(`"criteria": [{"fact": "banned"}]`, ""))
		fund(s, "ann", "100")
		ann, backend := s.Player("ann"), s.As(model.RoleBackend)
		menu, anyones := drawQuay(ann), drawQuay(s.Anyone)
		buy := testkit.Vars{"slot": 0}

		require.Equal(t, "FORBIDDEN", s.Player("bob").Do(clickMutation, clickInput(menu, buy)).Code())
		require.Equal(t, "FORBIDDEN", s.As(model.RoleBackend, "other").Do(clickMutation, clickInput(menu, buy)).Code())
		require.Equal(t, "UNAUTHENTICATED", s.Anyone.Do(clickMutation, clickInput(menu, buy)).Code())
		require.Contains(t, backend.Do(clickMutation, clickInput(anyones, buy)).Message(), "drawn for nobody")
		for _, bad := range []testkit.Vars{{"ticket": "e30", "slot": 0}, {}, {"amount": "1"}} {
			require.Equal(t, "BAD_USER_INPUT", ann.Do(clickMutation, clickInput(menu, bad)).Code())
		}
		require.Equal(t, "10.00", click(backend, menu, buy).Text("/trade/total"))

		backend.Mutate(`mutation { factSet(input: {setting: "game", player: "ann", fact: "banned", value: 1}) { userErrors { code } } }`, nil)
		for _, index := range []int{0, 1} {
			banned := click(ann, menu, testkit.Vars{"slot": index})
			require.Equal(t, "CRITERIA_NOT_MET", banned.Refusal())
			require.Equal(t, "You cannot access this shop", banned.Text("/menu/deniedMessage/plain"))
		}
		require.Equal(t, "CRITERIA_NOT_MET",
			ann.Try(openMutation, testkit.Vars{"input": testkit.Vars{"setting": "game", "shop": "quay"}}).Refusal())
	})
}

func TestTheExampleHasTabsAndASubmenu(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.PublishFolder(model.LiveChannel, examples.Tidewrack)
		mara := s.PlayerIn(model.World{Setting: "tidewrack", Channel: model.LiveChannel}, "mara")
		wares := mara.Mutate(openMutation, testkit.Vars{"input": testkit.Vars{"setting": "tidewrack", "shop": "chandlery"}}).At("/menu")
		require.Equal(t, []string{"wares", "diving_gear", "stores", "salvage"}, wares.Texts("/tabs", "/key"))

		gear := click(mara, wares, testkit.Vars{"slot": 2}).At("/menu")
		require.Equal(t, "All wares > Diving gear", gear.Text("/title/plain"))
		require.Equal(t, "LOCKED", slot(t, gear, 21).Text("/kind"))
		require.Equal(t, "air_flask", click(mara, gear, testkit.Vars{"slot": 19, "click": "SHIFT_LEFT_CLICK"}).Text("/menu/selectedItem/key"))
		require.Equal(t, "salvage_yard", click(mara, gear, testkit.Vars{"slot": 7}).Text("/menu/shop/key"))
	})
}

func TestAnEditedTicketGainsNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"items": {"rope": {}, "gem": {}, "kelp": {}}, "shop-definitions": {"quay": {"items": [
			{"item": "rope", "priceMode": "FIXED", "fixedBuyPrice": 1, "buyMaxEnabled": false},
			{"item": "gem", "priceMode": "FIXED", "fixedBuyPrice": 1, "criteria": [{"fact": "rank", "value": 3}]},
			{"item": "kelp", "priceMode": "FIXED", "fixedBuyPrice": 1, "buyEnabled": false}]}}}`)
		fund(s, "ann", "100")
		fund(s, "bob", "100")
		ann := s.Player("ann")
		drawn := drawQuay(ann)
		ticket, err := base64.RawURLEncoding.DecodeString(drawn.Text("/ticket"))
		require.NoError(t, err)
		edited := func(from, to string) testkit.Vars {
			require.Contains(t, string(ticket), from)
			return testkit.Vars{"slot": 0, "ticket": base64.RawURLEncoding.EncodeToString(bytes.ReplaceAll(ticket, []byte(from), []byte(to)))}
		}
		for _, c := range []struct{ from, to, code string }{
			{`"0":"rope"`, `"0":"gem"`, "CRITERIA_NOT_MET"},
			{`"0":"rope"`, `"0":"kelp"`, "NOT_FOR_SALE"},
			{`"BUY_1"`, `"BUY_MAX"`, "NOT_FOR_SALE"},
			{`"n":1`, `"n":-5`, "INVALID_AMOUNT"},
		} {
			require.Equal(t, c.code, click(ann, drawn, edited(c.from, c.to)).Refusal(), c.to)
		}
		for _, c := range []struct{ from, to, code string }{
			{`"ann"`, `"bob"`, "FORBIDDEN"},
			{`"live"`, `"staging"`, "FORBIDDEN"},
			{`"at":`, `"opening":"\u0000","at":`, "BAD_USER_INPUT"},
		} {
			require.Equal(t, c.code, ann.Do(clickMutation, clickInput(drawn, edited(c.from, c.to))).Code(), c.to)
		}
		require.Zero(t, s.Scalar("SELECT count(*) FROM trades"))
	})
}
