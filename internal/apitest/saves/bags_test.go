package saves

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func fenWithMarket(t *testing.T, edits ...string) string {
	return `{` + fenModes + `, "rulesets": {"fen": ` + string(rulesettest.Fen(t, edits...)) + `}}`
}

func requireBalanced(t *testing.T, s *testkit.Server, holdings int) {
	t.Helper()
	verified := s.Admin.Query(`{ verify(setting: "game") { balanced holdingCount } }`, nil).List("/verify")[0]
	verified.Is("/balanced", "true")
	require.Equal(t, holdings, verified.Int("/holdingCount"))
}

func TestAFaultyChangeLeavesTheBagAsItWas(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		warden := withGravewatch(t, s).newWarden(t).holding("1 crown, 2 kit/grave-spade", "town")
		for changes, code := range map[string]string{
			"1 penny, -1 shilling":        "INSUFFICIENT_FUNDS",
			"-1 crown, -1 crown, 1 crown": "INSUFFICIENT_FUNDS",
			"1 penny, -3 kit/grave-spade": "NOT_ENOUGH_ITEMS",
			"1 penny, 0 penny":            "INVALID_AMOUNT",
			"1 penny, 1 ducat":            "NOT_FOUND",
			"1 penny, 1 kit/moon":         "NOT_FOUND",
			"1 kit/watch-house-bed":       "INVALID_INPUT",
		} {
			require.Equal(t, code, warden.change(changes).Refusal(), changes)
		}
		for _, changes := range [][]testkit.Vars{{}, {{"quantity": 1}}, {{"coin": "penny", "item": "kit/grave-spade", "quantity": 1}}} {
			require.Equal(t, "INVALID_INPUT", warden.call("BagChange", testkit.Vars{"sheet": warden.sheet, "changes": changes}).Refusal())
		}
		require.Equal(t, "1 crown, 2 kit/grave-spade", warden.bag())

		copied := warden
		copied.sheet = warden.copy(testkit.Vars{"sheet": warden.sheet, "run": warden.run}).Text("/sheet/id")
		require.Empty(t, copied.bag())
		copied.sheet = warden.copy(testkit.Vars{"sheet": warden.sheet}).Text("/sheet/id")
		copied.read(copied.sheet, "Sheet", `bag { id }`).Is("/bag", "null")
		require.Equal(t, "INVALID_INPUT", copied.change("1 penny").Refusal())
		require.Equal(t, "NOT_FOUND", warden.as(s.Player("bob")).change("1 penny").Refusal())
	})
}

func TestAKeyThatIsUsedAgainWithAnotherReasonIsRefused(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		warden := withGravewatch(t, s).newWarden(t)
		pay := func(reason string) testkit.JSON {
			return warden.Try(`mutation($sheet: ID!, $reason: String) {
				bagChange(input: {sheet: $sheet, changes: [{coin: "penny", quantity: 1}], reason: $reason, idempotencyKey: "pay"}) {
					replayed userErrors { code } } }`, testkit.Vars{"sheet": warden.sheet, "reason": reason})
		}
		pay("wages").Is("/replayed", "false")
		pay("wages").Is("/replayed", "true")
		require.Equal(t, "IDEMPOTENCY_CONFLICT", pay("a gift").Refusal())
		require.Equal(t, "1 penny", warden.bag())
	})
}

func TestBagsAreInTheLedgerAndNotInTheWorldsEconomy(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenWithMarket(t))
		first := saver{s.Player("ann")}.newShopper(t, testkit.Vars{"ruleset": "fen"}).holding("1 sun, 1 kit/loaf", "town")
		second, third := first.another(`{}`).holding("2 bit", "town"), first.another(`{}`).holding("3 bit", "town")
		other := first.newShopper(t, testkit.Vars{"ruleset": "fen"}).holding("4 bit", "town")
		s.Admin.Query(`{ setting(key: "game") { walletCurrencies { key } player(key: "ann") {
			wallets { id } inventory { totalCount } ledger { totalCount } bags: ledger(kind: BAG) { totalCount } } } }`, nil).
			Is("/setting", `{"walletCurrencies": [], "player": {
				"wallets": [], "inventory": {"totalCount": 0}, "ledger": {"totalCount": 0}, "bags": {"totalCount": 5}}}`)
		require.Zero(t, s.Scalar(`SELECT (SELECT count(*) FROM flow_changes) + (SELECT count(*) FROM flow_days)`))
		requireBalanced(t, s, 5)

		const stored = `SELECT (SELECT count(*) FROM holdings) + (SELECT count(*) FROM market_days)`
		require.Empty(t, second.deleteSheet(testkit.Vars{"sheet": second.sheet}).Refusal())
		require.Equal(t, "3 bit", third.bag())
		requireBalanced(t, s, 5)
		require.Empty(t, first.deleteRun(testkit.Vars{"run": first.run, "deleteSheets": true}).Refusal())
		require.Equal(t, "4 bit", other.bag())
		require.Equal(t, 2, s.Scalar(stored))
		requireBalanced(t, s, 5)

		s.Scalar(`UPDATE holdings SET amount = 9 RETURNING amount`)
		s.Admin.Query(`{ verify(setting: "game") { differences { kind stored computed } } }`, nil).
			Is("/verify/0/differences", `[{"kind": "BAG", "stored": "9", "computed": "4"}]`)
		s.Admin.Mutate(`mutation { playerErase(input: {setting: "game", player: "ann"}) { userErrors { code } } }`, nil)
		require.Zero(t, s.Scalar(stored))
		requireBalanced(t, s, 0)
	})
}

func TestABagKeepsWhatANewRevisionLacks(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenWithMarket(t))
		buyer := saver{s.Player("ann")}.newShopper(t, testkit.Vars{"ruleset": "fen", "mode": "lab"}).holding("2 sun, 2 kit/loaf", "hamlet")
		without := s.Publish(fenWithMarket(t, "/catalogs", "", "/items", ""))
		require.Empty(t, buyer.adopt(buyer.run, without, 1, "adopt").Refusal())
		buyer.read(buyer.sheet, "Sheet", `bag { coins { label unit { key } } items { nodes { label entry { key } } } }`).
			Is("/bag", `{"coins": [{"label": "sun", "unit": null}], "items": {"nodes": [{"label": "kit/loaf", "entry": null}]}}`)
		buyer.read(buyer.run, "Run", `marketDay { place { key } purse { text } sellers { key } }`).
			Is("/marketDay", `{"place": null, "purse": null, "sellers": []}`)
		require.Equal(t, "NO_MARKET", buyer.sell("loaf", 1).Refusal())
		require.Equal(t, "NOT_FOUND", buyer.change("1 sun").Refusal())
		require.Equal(t, "1 sun, 1 kit/loaf", contentsOf(buyer.change("-1 sun, -1 kit/loaf").At("/bag")))
	})
}

func TestSubscribersFollowABagAndAMarketDay(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		warden := withGravewatch(t, s).newWarden(t).holding("1 kit/lantern-coat", "hamlet")
		bags := warden.Subscribe(`subscription($sheet: ID!) { bagChanged(sheet: $sheet) { `+bagFields+` } }`, testkit.Vars{"sheet": warden.sheet})
		days := warden.Subscribe(`subscription($run: ID!) { marketDayChanged(run: $run) { number purse { worth } } }`,
			testkit.Vars{"run": warden.run})
		require.Equal(t, "1 kit/lantern-coat", contentsOf(bags.Next().At("/bagChanged")))
		days.Next().Is("/marketDayChanged", `{"number": 1, "purse": {"worth": 120}}`)

		warden.another(`{}`).change("1 penny")
		warden.sell("lantern-coat", 1)
		require.Equal(t, "4 shilling", contentsOf(bags.Next().At("/bagChanged")))
		days.Next().Is("/marketDayChanged", `{"number": 1, "purse": {"worth": 72}}`)
		warden.visit("village")
		days.Next().Is("/marketDayChanged", `{"number": 2, "purse": {"worth": 360}}`)
		warden.deleteSheet(testkit.Vars{"sheet": warden.sheet})
		require.Empty(t, contentsOf(bags.Next().At("/bagChanged")))
	})
}

func TestUnderTheServersAuthorityATokenOnlyReadsBuysAndSells(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		ann := withGravewatch(t, s)
		backend := saver{s.As(model.RoleBackend)}.newShopper(t, testkit.Vars{"ruleset": "gravewatch", "player": "ann", "authority": "SERVER"}).
			holding("1 crown", "village")
		checkpoint, own := backend.checkpoint(backend.sheet).Text("/checkpoint/id"), ann.newWarden(t)
		sheet, run, retry := `sheet: "`+backend.sheet+`"`, `run: "`+backend.run+`"`, `, idempotencyKey: "`+rand.Text()+`"`
		for field, input := range map[string]string{
			"runStart":               `setting: "game", authority: SERVER` + retry,
			"runAdoptRevision":       run + `, revision: "any", expectedEditVersion: 1` + retry,
			"runDelete":              run + `, deleteSheets: true`,
			"sheetCreate":            run + `, setting: "game", document: {v: 1, build: {}}` + retry,
			"sheetCopy":              run + `, sheet: "` + own.sheet + `"` + retry,
			"sheetEdit":              sheet + `, expectedEditVersion: 1, name: "Mine"`,
			"sheetDelete":            sheet,
			"sheetCheckpointCreate":  sheet + retry,
			"sheetCheckpointRestore": `checkpoint: "` + checkpoint + `", expectedEditVersion: 1`,
			"sheetCheckpointDelete":  `checkpoint: "` + checkpoint + `"`,
			"marketVisit":            run + `, place: "city"` + retry,
			"bagChange":              sheet + `, changes: [{coin: "crown", quantity: 1}]` + retry,
			"bagLoot":                sheet + `, table: "grave_goods"` + retry,
			"marketBuy":              sheet + `, item: "kit/grave-spade", priceLevel: "cheap"` + retry,
		} {
			require.Equal(t, "FORBIDDEN", ann.Do(`mutation { `+field+`(input: {`+input+`}) { userErrors { code } } }`, nil).Code(), field)
		}
		player := backend.as(ann.Client)
		player.read(player.run, "Run", `authority`).Is("/authority", `"SERVER"`)
		player.read(own.run, "Run", `authority`).Is("/authority", `"PLAYER"`)
		player.buy("grave-spade", 1, testkit.Vars{"priceLevel": "fair"}).Is("/total/worth", "36")
		player.sell("grave-spade", 1).Is("/total/worth", "18")
		backend.buy("grave-spade", 1, testkit.Vars{"priceLevel": "cheap"}).Is("/total/worth", "27")
	})
}

func TestASheetListsWhatItsRulesetDoesNotAllow(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenWithMarket(t, "/layers", testkit.FenLayers))
		honest := saver{s.Player("ann")}.newShopper(t, testkit.Vars{"ruleset": "fen", "layers": []string{"lean"}})
		honest.read(honest.sheet, "Sheet", `violations { kind }`).Is("/violations", "[]")
		cheat := honest.another(`{"abilities": {"wits": 9999}, "fields": {"origin": "Hill"}}`)
		cheat.read(cheat.sheet, "Sheet", `violations { kind path value message }`).Is("/violations", `[
			{"kind": "OUT_OF_RANGE", "path": ["document", "build", "abilities", "wits"], "value": 9999,
			 "message": "document.build.abilities.wits must be from 0 to 5"},
			{"kind": "NOT_OFFERED", "path": ["document", "build", "fields", "origin"], "value": "Hill",
			 "message": "document.build.fields.origin must be one of: Marsh, Steppe"}]`)
	})
}
