package economy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const gemsAndChests = `"economy-currencies": {"gems": {"name": "Gems", "symbol": "◆", "decimals": 0, "max": 100}},
	"economy-loot-tables": {
		"sack": {"entries": [{"item": "kelp", "count": "1d1000"}]},
		"pouch": {"entries": [{"currency": "gems", "amount": 60}, {"nothing": true, "weight": 1000000}]},
		"chest": {"pity": {"tag": "rare", "after": 3}, "entries": [{"item": "glass", "tag": "rare"}, {"nothing": true, "weight": 1e12}]}}`

func moneyStep(player, amount string) vars {
	return vars{"player": player, "currency": "vault", "amount": amount}
}

func itemStep(player, item string, quantity int) vars {
	return vars{"player": player, "item": item, "quantity": quantity}
}

func apply(s *testkit.Server, steps ...vars) testkit.JSON {
	return call(s.Admin, "transactionApply", vars{"steps": steps})
}

func undo(s *testkit.Server, applied testkit.JSON) testkit.JSON {
	return call(s.Admin, "transactionReverse", vars{"transaction": applied.Text("/transaction/key"), "reason": "mistake"})
}

// refusalAt says why a payload was refused and where, as "NOT_FOUND steps.1.item".
func refusalAt(payload testkit.JSON) string {
	return payload.Refusal() + " " + strings.Join(payload.Texts("/userErrors/0/field", ""), ".")
}

func TestAQuestRewardIsPaidOnceAndInWhole(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(hourly, gemsAndChests, lamp))
		backend := s.As(model.RoleBackend)
		reward := func(retryKey, amount string) testkit.JSON {
			return backend.Try(testkit.Operation(t, "transactions", "Transact"), vars{
				"setting": "game", "source": "quest", "retryKey": retryKey,
				"require": []vars{{"player": "ann", "fact": "done", "operator": "<", "value": 1}, {"player": "cy", "fact": "foe", "value": 0}},
				"steps": []vars{
					moneyStep("ann", amount), itemStep("bo", "rope", 2), {"player": "ann", "fact": "done", "set": 1},
					{"player": "ann", "fact": "karma", "add": -3},
				},
			})
		}
		first := reward("one", "12.50")
		first.Is("/transaction/entries", `[
			{"playerKey": "ann", "kind": "WALLET", "assetKey": "vault", "change": "12.50", "balance": "12.50"},
			{"playerKey": "bo", "kind": "ITEM", "assetKey": "rope", "change": "2", "balance": "2"},
			{"playerKey": "ann", "kind": "FACT", "assetKey": "done", "change": "1", "balance": "1"},
			{"playerKey": "ann", "kind": "FACT", "assetKey": "karma", "change": "-3", "balance": "-3"}]`)
		again := reward("one", "12.5")
		again.Is("/replayed", "true")
		again.Is("/transaction", first.At("/transaction").String())
		require.Equal(t, "IDEMPOTENCY_CONFLICT idempotencyKey", refusalAt(reward("one", "13")))
		require.Equal(t, "CRITERIA_NOT_MET require.0", refusalAt(reward("two", "12.50")))

		key := first.Text("/transaction/key")
		seen := s.Admin.Query(`query($id: ID!) { node(id: $id) { ... on Transaction { source actor players { key } steps { index action } } }
			setting(key: "game") { players { totalCount } transactions(player: "bo") { totalCount nodes { key players { key } } }
				player(key: "ann") { ledger { nodes { kind cause source transactionKey actor } } facts: ledger(kind: FACT) { totalCount } } }
			verify { balanced ledgerEntryCount } }`, vars{"id": first.Text("/transaction/id")})
		seen.Is("/setting/player/ledger/nodes", fmt.Sprintf(
			`[{"kind": "WALLET", "cause": "TRANSACTION", "source": "quest", "transactionKey": %q, "actor": %q}]`, key, seen.Text("/node/actor")))
		require.NotEmpty(t, seen.Text("/node/actor"))
		seen.Is("/setting/player/facts/totalCount", "2")
		seen.Is("/setting/players/totalCount", "2")
		seen.Is("/setting/transactions", `{"totalCount": 1, "nodes": [{"key": "`+key+`", "players": [{"key": "ann"}, {"key": "bo"}]}]}`)
		seen.Is("/verify", `[{"balanced": true, "ledgerEntryCount": 2}]`)
		require.Equal(t, []string{"CHANGE_WALLET", "CHANGE_ITEM", "SET_FACT", "CHANGE_FACT"}, seen.Texts("/node/steps", "/action"))
		require.Equal(t, "FORBIDDEN", s.Player("ann").Do(`{ setting(key: "game") { player { ledger { nodes { actor } } } } }`, nil).Code())
	})
}

func TestBadInputNamesItsStepAndChangesNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(`"inventorySlots": 1`, gemsAndChests, lamp))
		good := moneyStep("ann", "5")
		for want, bad := range map[string][]vars{
			"NOT_FOUND steps.1.item":     {{"item": "rpoe", "quantity": 1}},
			"NOT_FOUND steps.1.currency": {{"currency": "gem", "amount": "1"}},
			"NOT_FOUND steps.1.roll":     {{"roll": "chset"}},
			"INVALID_INPUT steps.1": {
				{}, {"item": "rope"}, {"item": "rope", "amount": "1"}, {"fact": "f", "add": 1, "set": 1}, {"currency": "vault", "item": "rope"},
			},
			"INVALID_INPUT steps.1.fact":   {{"fact": "", "add": 1}},
			"INVALID_INPUT steps.1.player": {{"player": "", "roll": "sack"}, {"player": strings.Repeat("x", 200), "roll": "sack"}},
			"INVALID_AMOUNT steps.1.amount": {
				{"currency": "vault", "amount": "0"}, {"currency": "vault", "amount": "0.001"}, {"currency": "gems", "amount": "1.5"},
				{"currency": "gems", "amount": "101"}, {"currency": "vault", "amount": model.MaxMoney.String()},
			},
			"INVALID_AMOUNT steps.1.times": {
				{"roll": "sack", "times": 0}, {"roll": "chest", "times": 2_000_000_000}, {"roll": "pouch", "times": 2},
			},
			"INSUFFICIENT_FUNDS steps.1.amount": {{"currency": "vault", "amount": "-5.01"}},
			"NOT_ENOUGH_ITEMS steps.1.quantity": {{"item": "rope", "quantity": -1}},
			"INVENTORY_FULL steps.1.quantity":   {{"item": "lamp", "quantity": 5}},
			"INVENTORY_FULL steps.1.times":      {{"roll": "sack"}},
		} {
			for _, step := range bad {
				if step["player"] == nil {
					step["player"] = "ann"
				}
				payload := call(s.Admin, "transactionApply", vars{"steps": []vars{good, step}, "roomIn": "store"})
				require.Equal(t, want, refusalAt(payload), step)
				require.Contains(t, payload.Text("/userErrors/0/message"), "steps[1]: ")
			}
		}
		var crowd []vars
		for i := range 11 {
			crowd = append(crowd, moneyStep(playerKey(i), "1"))
		}
		for want, input := range map[string]vars{
			"INVALID_INPUT steps.10.player": {"steps": crowd},
			"INVALID_INPUT steps":           {"steps": slices.Repeat([]vars{good}, 101)},
			"INVALID_INPUT source":          {"steps": []vars{good}, "source": "two\nlines"},
			"NOT_FOUND roomIn":              {"steps": []vars{good}, "roomIn": "stroe"},
			"INVALID_INPUT require.0.operator": {
				"steps": []vars{good}, "require": []vars{{"player": "a", "fact": "f", "operator": "=", "value": 1}},
			},
			"INVALID_AMOUNT steps.1.add": {
				"steps": []vars{{"player": "a", "fact": "f", "set": 2147483647}, {"player": "a", "fact": "f", "add": 1}},
			},
		} {
			require.Equal(t, want, refusalAt(call(s.Admin, "transactionApply", input)))
		}
		for _, table := range []string{"players", "holdings", "ledger_entries", "transaction_parts", "flow_changes", "receipts"} {
			require.Zero(t, s.Scalar("SELECT count(*) FROM "+table), table)
		}
	})
}

func TestARetryNeverRollsAgainAndNoRefusalDependsOnARoll(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(hourly, gemsAndChests, lamp))
		sack := vars{"player": "ann", "roll": "sack"}
		require.Equal(t, "NOT_ENOUGH_ITEMS steps.1.quantity", refusalAt(apply(s, sack, itemStep("ann", "kelp", -1))),
			"a sack always holds kelp, but a take is checked as if it held none")
		gems := vars{"player": "ann", "currency": "gems", "amount": "41"}
		require.Equal(t, "INVALID_AMOUNT steps.1.amount", refusalAt(apply(s, vars{"player": "ann", "roll": "pouch"}, gems)),
			"a pouch is nearly always empty, but room is checked as if it were full")

		answers := race(t, 6, func(int) string {
			return call(s.Admin, "transactionApply", vars{"steps": []vars{sack}, "idempotencyKey": "once"}).At("/transaction").String()
		})
		require.Len(t, answers, 1)
		for answer := range answers {
			require.Equal(t, "gems 0.00, vault 0.00, kelp "+testkit.ParseJSON(t, answer).Text("/steps/0/picks/0/amount"), purse(s, "ann"))
		}

		chests := func(times int) []string {
			return apply(s, vars{"player": "bo", "roll": "chest", "times": times}).Texts("/transaction/steps/0/picks", "/pityCount")
		}
		require.Equal(t, []string{"1", "2"}, chests(2))
		s.Restart()
		require.Equal(t, []string{"0", "1"}, chests(2))
		require.Equal(t, "gems 0.00, vault 0.00, glass 1", purse(s, "bo"))
		requireBalancedBooks(t, s)
	})
}

func TestAReversalUndoesAllOrNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(hourly, gemsAndChests, lamp))
		fund(s, "ann", "10")
		setRank := func(value int) { must(s, "factSet", vars{"player": "ann", "fact": "rank", "value": value}) }
		setRank(2)
		gift := apply(s, moneyStep("ann", "-10"), moneyStep("bo", "10"), vars{"player": "ann", "fact": "rank", "set": 5},
			vars{"player": "ann", "fact": "rank", "add": 1}, vars{"player": "ann", "fact": "gifts", "add": 1})
		must(s, "factGrant", vars{"player": "ann", "fact": "gifts", "value": 4})

		setRank(7)
		require.Equal(t, "NOT_REVERSIBLE transaction", refusalAt(undo(s, gift)))
		setRank(6)
		must(s, "walletTake", moneyStep("bo", "4"))
		undo(s, gift).Is("/userErrors/0/missingMoney", `"4.00"`)
		require.Equal(t, "gems 0.00, vault 0.00", purse(s, "ann"))
		fund(s, "bo", "4")

		result := s.Run("transaction", "reverse", gift.Text("/transaction/key"), "--reason", "mistake")
		require.Zero(t, result.Status, result.Stderr)
		require.Equal(t, "NOT_REVERSIBLE transaction", refusalAt(undo(s, gift)))
		require.Equal(t, []string{"gems 0.00, vault 10.00", "gems 0.00, vault 0.00"}, []string{purse(s, "ann"), purse(s, "bo")})
		s.Admin.Query(`{ setting(key: "game") { player(key: "ann") { facts { nodes { key value } } } } }`, nil).
			Is("/setting/player/facts/nodes", `[{"key": "gifts", "value": 4}, {"key": "rank", "value": 2}]`)
		requireBalancedBooks(t, s)
	})
}

func TestGiftsInBothDirectionsAtOnceCreateAndLoseNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(hourly, "", lamp))
		fundAll(t, s, 2, "100")
		give(s, playerKey(0), "rope", 1)
		outcomes := race(t, 24, func(i int) string {
			from, to := playerKey(i%2), playerKey(1-i%2)
			if i%3 == 0 {
				return apply(s, itemStep(to, "rope", 1), itemStep(from, "rope", -1)).Refusal()
			}
			return apply(s, moneyStep(from, "-3"), moneyStep(to, "3")).Refusal()
		})
		require.Equal(t, 24, outcomes[""]+outcomes["NOT_ENOUGH_ITEMS"])
		require.Equal(t, 1, s.Scalar("SELECT sum(amount) FROM holdings WHERE asset = 'rope'"))
		require.Equal(t, 2, s.Scalar("SELECT count(*) FROM holdings WHERE asset = 'vault' AND amount = 10000"))
		requireBalancedBooks(t, s)
	})
}

func TestATransactionOfAHundredStepsTakesTheStatementsOfOne(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database db.Config) {
		statements := dbtest.CountStatements(t, &database, func(sql string) bool {
			// Only this test's own requests name its players, or insert anything.
			return strings.Contains(sql, "player-") || strings.HasPrefix(sql, "INSERT")
		})
		s := testkit.Start(t, database)
		s.Publish(store(hourly, gemsAndChests, lamp))
		count := func(steps ...vars) int64 {
			before := statements.Load()
			require.Empty(t, apply(s, steps...).Refusal())
			return statements.Load() - before
		}
		var hundred []vars
		for i := range 25 {
			player := playerKey(i % 10)
			hundred = append(hundred, moneyStep(player, "1"), itemStep(player, "rope", 1),
				vars{"player": player, "fact": fmt.Sprint("f", i), "add": 1}, vars{"player": player, "roll": "chest"})
		}
		one := count(moneyStep(playerKey(0), "1"))
		require.Positive(t, one)
		require.Equal(t, one, count(hundred...))
	})
}

func TestATradeShowsItsEntriesAndItsActor(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(store(hourly, "", lamp))
		fund(s, "ann", "100")
		key := call(s.Player("ann"), "shopBuy", vars{"item": "lamp"}).Text("/trade/key")
		must(s, "tradeReverse", vars{"trade": key, "reason": "mistake"})
		trade := s.Admin.Query(`query($key: String!) { setting(key: "game") { trade(key: $key) { actor entries { change source actor } } } }`,
			vars{"key": key}).At("/setting/trade")
		require.Equal(t, []string{"-19.99", "1"}, trade.Texts("/entries", "/change")[:2])
		require.Equal(t, slices.Repeat([]string{"store"}, 4), trade.Texts("/entries", "/source"))
		trade.Is("/actor", `"player"`)
		require.NotEqual(t, "player", trade.Text("/entries/3/actor"))
	})
}
