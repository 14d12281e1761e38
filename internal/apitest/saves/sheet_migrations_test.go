package saves

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func fenFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func importFen(t *testing.T, s *testkit.Server, layout int) {
	t.Helper()
	result := s.Run("ruleset", "import", fenFile(t, "fen.json", fenRuleset(layout, fenLayers)))
	require.Zero(t, result.Status, result.Stderr)
}

func TestALibraryRulesetIsPinnedByARunAndFollowedByALibrarySheet(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{` + fenModes + `}`)
		importFen(t, s, 1)
		ana := saver{s.Player("ana")}
		run := ana.start(testkit.Vars{"mode": "lab", "ruleset": "fen", "layers": []string{"flat"}}).Text("/run/id")
		inRun, inLibrary := ana.create(testkit.Vars{"run": run}).Text("/sheet/id"), ana.create(testkit.Vars{"ruleset": "fen"}).Text("/sheet/id")

		importFen(t, s, 2)
		requireSheet(t, ana.sheet(inRun), 1, fenWitch, fenMana)
		requireSheet(t, ana.sheet(inLibrary), 1, fenWitchMigrated, fenManaMigrated)
		ana.start(testkit.Vars{"ruleset": "fen"}).Is("/run/ruleset/version", "2")
		ana.start(testkit.Vars{"ruleset": "fen", "rulesetVersion": 1}).Is("/run/ruleset/version", "1")
		require.Equal(t, "RULESET_MISSING", ana.start(testkit.Vars{"ruleset": "fen", "rulesetVersion": 9}).Refusal())

		both := s.Publish(fenContent(3))
		ana.start(testkit.Vars{"ruleset": "fen"}).Is("/run/ruleset/version", "3")
		ana.sheet(inLibrary).Is("/document/v", "3")
		ana.adopt(run, both, 1, "k").Is("/run/ruleset/version", "1")
	})
}

func TestADryRunReadsEverySheetAndStoresNothing(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenContent(1))
		ana := saver{s.Player("ana")}
		witch := ana.create(testkit.Vars{"run": ana.start(testkit.Vars{"ruleset": "fen", "layers": []string{"flat"}}).Text("/run/id")}).
			Text("/sheet/id")
		// More sheets than one batch holds, over several players.
		require.NoError(t, s.Database.Write(t.Context(), func(tx *db.Session) error {
			for i := range 150 {
				player := model.Player{World: model.World{Setting: testkit.Setting, Channel: model.LiveChannel}, Key: fmt.Sprint("cook", i%3)}
				_, err := tx.Players().Lock(player.World, player.Key).Get()
				require.NoError(t, err)
				require.NoError(t, tx.Sheets().Create(&model.Sheet{SaveRef: model.SaveRef{Player: player}, Ruleset: "fen", EditVersion: 1,
					SheetDocuments: model.SheetDocuments{Document: []byte(`{"v":1,"build":{"fields":{"rank":2,"trade":"Cook"}}}`), Live: []byte(`{}`)}}))
			}
			return nil
		}))
		next := fenFile(t, "fen.json", fenRuleset(2, fenLayers))

		result := s.Run("sheet", "dry-run", next, "--json")
		report := testkit.ParseJSON(t, result.Stdout)
		require.Equal(t, []int{151, 1, 151}, []int{report.Int("/sheetCount"), report.Int("/inRunCount"), report.Int("/changedCount")})
		require.Equal(t, []string{"151", "1"}, report.Texts("/steps", "/touchedCount"))
		require.Equal(t, []string{"150", "0"}, report.Texts("/steps", "/elseCount"))
		require.Equal(t, []string{"Sea witch", "Cook", "Cook", "Cook"}, report.Texts("/steps/0/examples", "/effect/text"))
		require.Equal(t, witch, report.Text("/steps/0/examples/0/sheetId"))
		require.Contains(t, s.Run("sheet", "dry-run", next).Stdout, `player "cook0": 2 goes to r_other (else), by the text "Cook"`)
		requireSheet(t, ana.sheet(witch), 1, fenWitch, fenMana)

		s.PublishFolder("staging", testkit.Package(t, fenContent(2)))
		require.Equal(t, result, s.Run("sheet", "dry-run", "fen", "--setting", "game", "--from", "staging", "--json"))
		require.Contains(t, s.Run("sheet", "dry-run", "moor", "--setting", "game", "--from", "staging").Stderr, `no ruleset "moor"`)
		testkit.ParseJSON(t, s.Run("sheet", "dry-run", next, "--channel", "staging", "--json").Stdout).Is("/sheetCount", "0")

		for _, flag := range []string{"--setting", "--channel"} {
			require.Contains(t, s.Run("sheet", "dry-run", next, flag, "typo").Stderr, "check the spelling")
		}

		byKey := func(c testkit.Client) testkit.JSON {
			return testkit.ParseJSON(t, s.Run("sheet", "dry-run", next, "--json", "--key", c.Credential).Stdout)
		}
		anonymous := byKey(s.As(model.RoleAuthor)).At("/steps/0/examples/0")
		require.Equal(t, []string{"null", "null"}, []string{anonymous.Text("/sheetId"), anonymous.Text("/playerKey")})
		byKey(s.As(model.RoleAuthor, "other")).Is("/sheetCount", "0")

		broken := s.Run("sheet", "dry-run", fenFile(t, "fen.json", strings.Replace(fenRuleset(2, ""), `"else": "grit"`, `"else": "grift"`, 1)))
		require.Equal(t, 1, broken.Status)
		require.Contains(t, broken.Stderr, `the sheet has no pool "grift"; did you mean "grit"?`)
	})
}

func TestMigratingAGivenDocument(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		importFen(t, s, 2)
		const query = `query($document: JSON!, $live: JSON) {
			ruleset(key: "fen") { view(layers: ["flat"]) { sheetMigration(document: $document, live: $live) {
			documentBefore document live evaluation { derived { value } } effects { step { kind } outcome targetKey }
		} } } }`
		migration := s.Anyone.Query(query, testkit.Vars{"document": json.RawMessage(fenWitch), "live": json.RawMessage(fenMana)}).
			At("/ruleset/view/sheetMigration")
		require.Equal(t, []string{fenWitch, fenWitchMigrated, fenManaMigrated},
			[]string{migration.Text("/documentBefore"), migration.Text("/document"), migration.Text("/live")})
		migration.Is("/effects", `[{"step": {"kind": "route"}, "outcome": "WRITTEN", "targetKey": "r_witch"},
			{"step": {"kind": "routeLive"}, "outcome": "WRITTEN", "targetKey": "hex"}]`)
		migration.Is("/evaluation/derived/0/value", "0")

		refused := s.Anyone.Do(query, testkit.Vars{"document": testkit.Vars{"v": 1}})
		require.Equal(t, []string{"BAD_USER_INPUT", "document.build: is required"}, []string{refused.Code(), refused.Message()})
	})
}

func TestSheetMigrateNeedsNoServer(t *testing.T) {
	rules, sheet := fenFile(t, "fen.json", fenRuleset(2, fenLayers)), fenFile(t, "witch.json", fenWitch)
	printed := testkit.Run(t, "sheet", "migrate", rules, sheet, "--live", fenFile(t, "live.json", fenMana), "--json")
	require.Equal(t, `{"sheet":`+fenWitchMigrated+`,"live":`+fenManaMigrated+`}`, testkit.ParseJSON(t, printed.Stdout).String())
	require.Contains(t, testkit.Run(t, "sheet", "migrate", rules, sheet).Stdout,
		`route field rank by trade: 4.0 goes to r_witch, by the text "Sea witch"`)

	refused := testkit.Run(t, "sheet", "migrate", rules, fenFile(t, "bad.json", `{"v": 1, "build": {"fields": {"rank": null}}}`), "--json")
	require.Equal(t, testkit.Result{Status: 1, Stderr: refused.Stderr}, refused)
	require.Contains(t, refused.Stderr, "bad.json:1:39: error SHEET_INVALID: build.fields.rank: must be a number")
}
