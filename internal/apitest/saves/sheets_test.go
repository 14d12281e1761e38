package saves

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// requireSheet compares documents as text, so the order of keys and the spelling of numbers count.
func requireSheet(t *testing.T, sheet testkit.JSON, storedLayout int, document, live string) {
	t.Helper()
	require.Equal(t, document, sheet.Text("/document"))
	require.Equal(t, live, sheet.Text("/live"))
	require.Equal(t, storedLayout, sheet.Int("/storedLayout"))
}

func TestASheetIsMigratedOnReadingAndStoredByTheNextEdit(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenContent(1))
		ana := saver{s.Player("ana")}
		id := ana.Mutate(testkit.Operation(t, "rulesets", "SheetCreate"), testkit.Vars{
			"setting": "game", "ruleset": "fen", "document": json.RawMessage(fenWitch), "live": json.RawMessage(fenMana), "retryKey": "k",
		}).Text("/sheet/id")
		read := func() testkit.JSON {
			return ana.Query(testkit.Operation(t, "rulesets", "Sheet"), testkit.Vars{"id": id}).At("/sheet")
		}
		requireSheet(t, read(), 1, fenWitch, fenMana)
		checkpoint := ana.checkpoint(id).Text("/checkpoint/id")

		s.Publish(fenContent(2))
		requireSheet(t, read(), 1, fenWitchMigrated, fenManaMigrated)
		s.Publish(fenContent(1))
		requireSheet(t, read(), 1, fenWitch, fenMana)
		s.Publish(fenContent(2))

		// The edit hides the pool that the player saw their mana in, which must not move it again.
		const retrained = `{"v":2,"build":{"fields":{"r_other":4}}}`
		ana.edit(id, 1, testkit.Vars{"document": json.RawMessage(retrained)}).Is("/sheet/editVersion", "2")
		requireSheet(t, read(), 2, retrained, fenManaMigrated)

		requireSheet(t, ana.read(checkpoint, "SheetCheckpoint", `storedLayout document live`), 1, fenWitchMigrated, fenManaMigrated)
		require.Equal(t, "VERSION_CONFLICT", ana.restore(checkpoint, 1).Refusal())
		ana.restore(checkpoint, 2).Is("/sheet/editVersion", "3")
		requireSheet(t, read(), 2, fenWitchMigrated, fenManaMigrated)

		s.Publish(`{` + fenModes + `}`)
		requireSheet(t, read(), 2, fenWitchMigrated, fenManaMigrated)
		ana.read(id, "Sheet", `ruleset { key } evaluation { proficiencyBonus }`).Is("", `{"ruleset": null, "evaluation": null}`)
	})
}

func TestASheetInARunFollowsTheRunsRulesetAndLayers(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenContent(1))
		ana := saver{s.Player("ana")}
		run := ana.start(testkit.Vars{"mode": "lab", "ruleset": "fen", "layers": []string{"flat"}}).Text("/run/id")
		inRun := ana.create(testkit.Vars{"run": run, "name": "Isa"}).Text("/sheet/id")
		second := s.Publish(fenContent(2))
		requireSheet(t, ana.sheet(inRun), 1, fenWitch, fenMana)

		copied := ana.copy(testkit.Vars{"sheet": inRun}).At("/sheet")
		requireSheet(t, copied, 1, fenWitchMigrated, fenManaMigrated)
		require.Equal(t, []string{"Isa", "null"}, []string{copied.Text("/name"), copied.Text("/run")})
		requireSheet(t, ana.copy(testkit.Vars{"sheet": copied.Text("/id"), "run": run}).At("/sheet"), 1, fenWitch, fenMana)

		ana.adopt(run, second, 1, "k").Is("/userErrors", "[]")
		requireSheet(t, ana.sheet(inRun), 1, fenWitchMigrated, fenManaMigrated)

		const values = `evaluation { fields { stored effective } derived { key value } pools { key value max isHidden } }`
		layered := ana.read(inRun, "Sheet", values).At("/evaluation")
		layered.Is("/fields/0", `{"stored": "Hill", "effective": "Coast"}`)
		layered.Is("/derived", `[{"key": "climb", "value": 0}]`)
		layered.Is("/pools", `[{"key": "hex", "value": 3, "max": 4, "isHidden": false}, {"key": "grit", "value": 0, "max": 0, "isHidden": true}]`)
		ana.read(copied.Text("/id"), "Sheet", values).Is("/evaluation/derived/0/value", "2")

		const counts = `{ setting(key: "game") { player { all: sheets { totalCount } library: sheets(inRun: false) { totalCount }
			runs { nodes { sheets { totalCount } } } } } }`
		ana.Query(counts, nil).
			Is("/setting/player", `{"all": {"totalCount": 3}, "library": {"totalCount": 1}, "runs": {"nodes": [{"sheets": {"totalCount": 2}}]}}`)
		checkpoint := ana.checkpoint(inRun).Text("/checkpoint/id")
		require.Equal(t, "RUN_HAS_SHEETS", ana.deleteRun(testkit.Vars{"run": run}).Refusal())
		ana.deleteRun(testkit.Vars{"run": run, "deleteSheets": true}).Is("/userErrors", "[]")
		ana.Query(counts, nil).Is("/setting/player", `{"all": {"totalCount": 1}, "library": {"totalCount": 1}, "runs": {"nodes": []}}`)
		ana.read(checkpoint, "SheetCheckpoint", "id").Is("", "null")
	})
}

func TestEditingASheet(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenContent(1))
		ana := saver{s.Player("ana")}
		draft := testkit.Vars{"ruleset": "fen", "name": "Isa", "idempotencyKey": "once"}
		id := ana.create(draft).Text("/sheet/id")
		require.Equal(t, id, ana.create(draft).Text("/sheet/id"))

		reset := ana.edit(id, 1, testkit.Vars{"live": testkit.Vars{}, "document": nil}).At("/sheet")
		requireSheet(t, reset, 1, fenWitch, `{}`)
		require.Equal(t, "Isa", reset.Text("/name"))
		ana.edit(id, 2, testkit.Vars{"name": nil})
		ana.sheet(id).Is("/name", "null")

		conflicts := make([]string, 6)
		var racers sync.WaitGroup
		for i := range conflicts {
			racers.Go(func() { conflicts[i] = ana.edit(id, 3, testkit.Vars{"name": fmt.Sprint(i)}).Text("/userErrors") })
		}
		racers.Wait()
		require.Equal(t, 5, strings.Count(strings.Join(conflicts, ""), `"currentEditVersion":4`), conflicts)

		require.Equal(t, "VERSION_CONFLICT", ana.deleteSheet(testkit.Vars{"sheet": id, "expectedEditVersion": 3}).Refusal())
		require.Equal(t, id, ana.deleteSheet(testkit.Vars{"sheet": id}).Text("/deletedId"))
		ana.sheet(id).Is("", "null")
		require.Equal(t, "NOT_FOUND", ana.create(draft).Refusal(), "a late retry does not bring it back")
	})
}

func TestWhatIsNotASheetIsRefusedWithItsPath(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenContent(1))
		ana := saver{s.Player("ana")}
		id := ana.create(testkit.Vars{"ruleset": "fen"}).Text("/sheet/id")
		for _, c := range []struct{ field, value, code, path string }{
			{"document", `{"v": 1, "build": {"lists": {"gear": [{"name": null}]}}}`, "SHEET_INVALID",
				`["document", "build", "lists", "gear", "0", "name"]`},
			{"document", `"a sheet"`, "SHEET_INVALID", `["document"]`},
			{"document", `{"v": 1, "build": {}, "x": "` + strings.Repeat("a", 65536) + `"}`, "SHEET_TOO_LARGE", `["document"]`},
			{"live", `{"pools": {"mana": 3}}`, "SHEET_INVALID", `["live", "pools", "mana"]`},
			{"name", `"two\nlines"`, "INVALID_INPUT", `["name"]`},
		} {
			value := json.RawMessage(c.value)
			for _, refused := range []testkit.JSON{ana.create(testkit.Vars{"ruleset": "fen", c.field: value}),
				ana.edit(id, 1, testkit.Vars{c.field: value})} {
				require.Equal(t, c.code, refused.Refusal())
				refused.Is("/userErrors/0/field", c.path)
			}
		}
		requireSheet(t, ana.sheet(id), 1, fenWitch, fenMana)

		bare, run := ana.start(nil).Text("/run/id"), ana.start(testkit.Vars{"ruleset": "fen"}).Text("/run/id")
		require.Equal(t, "INVALID_INPUT", ana.create(nil).Refusal())
		require.Equal(t, "RULESET_MISSING", ana.create(testkit.Vars{"ruleset": "moor"}).Refusal())
		require.Equal(t, "RULESET_MISSING", ana.create(testkit.Vars{"run": bare}).Refusal())
		require.Equal(t, "RULESET_MISMATCH", ana.create(testkit.Vars{"run": run, "ruleset": "moor"}).Refusal())

		const odd = `{"v":1,"build":{"fields":{"trade":"a\u0000<b>","rank":1e2}},"":12345678901234567890123}`
		requireSheet(t, ana.sheet(ana.create(testkit.Vars{"run": run, "document": json.RawMessage(odd), "live": nil}).Text("/sheet/id")),
			1, odd, `{}`)
	})
}

func TestPagesOfSheetsCountAgainstTheResponseEvenUnselected(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenContent(1))
		ana := saver{s.Player("ana")}
		large := testkit.Vars{"v": 1, "build": testkit.Vars{}, "notes": strings.Repeat("a", 4000)}
		id := ana.create(testkit.Vars{"ruleset": "fen", "document": large}).Text("/sheet/id")
		const nested = `{ setting(key: "game") { player { sheets { nodes { checkpoints { nodes { id } } } } } } }`
		ana.checkpoint(id)
		require.Empty(t, ana.Do(nested, nil).Code())
		ana.checkpoint(id)
		require.Equal(t, "LIMIT_EXCEEDED", ana.Do(nested, nil).Code())
	}, func(c *app.Config) { c.Server.Limits.ResponseBytes = 10_000 })
}

func TestAnotherPlayersRunsAndSheetsAreNull(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		revision := s.Publish(fenContent(1))
		s.PublishFolder("staging", testkit.Package(t, fenContent(1)))
		ana := saver{s.Player("ana")}
		run := ana.start(testkit.Vars{"ruleset": "fen"}).Text("/run/id")
		sheet := ana.create(testkit.Vars{"run": run}).Text("/sheet/id")
		checkpoint := ana.checkpoint(sheet).Text("/checkpoint/id")
		ids := testkit.Vars{"run": run, "sheet": sheet, "checkpoint": checkpoint}
		const all = `query($run: ID!, $sheet: ID!, $checkpoint: ID!) { run(id: $run) { id } sheet(id: $sheet) { id }
			node(id: $checkpoint) { id } }`

		for _, other := range []saver{{s.Player("bo")}, {s.PlayerIn(model.World{Setting: "game", Channel: "staging"}, "ana")},
			{s.As(model.RoleBackend, "other")}} {
			other.Query(all, ids).Is("", `{"run": null, "sheet": null, "node": null}`)
			for _, refused := range []testkit.JSON{
				other.adopt(run, revision, 1, "k"), other.deleteRun(testkit.Vars{"run": run, "deleteSheets": true}),
				other.edit(sheet, 1, nil), other.copy(testkit.Vars{"sheet": sheet}), other.deleteSheet(testkit.Vars{"sheet": sheet}),
				other.checkpoint(sheet), other.restore(checkpoint, 1), other.deleteCheckpoint(checkpoint),
			} {
				require.Equal(t, "NOT_FOUND", refused.Refusal())
			}
		}
		backend := saver{s.As(model.RoleBackend)}
		require.Equal(t, "NOT_FOUND", backend.create(testkit.Vars{"player": "bo", "run": run}).Refusal())
		backend.edit(sheet, 1, nil).Is("/sheet/editVersion", "2")
		require.Equal(t, checkpoint, s.As(model.RoleOperator).Query(all, ids).Text("/node/id"))
		saver{s.Anyone}.read(sheet, "Node", "__typename").Is("", "null")
		for _, id := range []string{"", run, model.NewID("Sheet", "game", "live", "a\x00", "1")} {
			backend.Query(`query($id: ID!) { sheet(id: $id) { id } }`, testkit.Vars{"id": id}).Is("/sheet", "null")
		}
	})
}
