package saves

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

func TestADevelopmentRunAdoptsAndAShowcaseRunKeepsItsContent(t *testing.T) {
	const changed = "Resources/modes/spire_showcase.json"
	published := os.DirFS(corpus.Path(t, "corpus/heroscript/configs/default"))
	edited := fstest.MapFS{}
	require.NoError(t, fs.WalkDir(published, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			edited[path] = &fstest.MapFile{}
			edited[path].Data, err = fs.ReadFile(published, path)
		}
		return err
	}))
	// The new revision would let the showcase adopt, if it were the one to decide.
	unpin := strings.NewReplacer("pinned_published", "development_versioned", "standard_gameplay", "dev_modder_tools", "experimental_tools",
		"dev_modder_tools")
	edited[changed].Data = []byte(unpin.Replace(string(edited[changed].Data)))

	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first := s.PublishFolder(model.LiveChannel, published)
		ana := saver{s.PlayerIn(model.World{Setting: "default", Channel: model.LiveChannel}, "ana")}
		start, adopt := testkit.Operation(t, "content", "RunStart"), testkit.Operation(t, "content", "RunAdopt")
		lab := ana.Mutate(start, testkit.Vars{"setting": "default", "mode": "development_lab", "retryKey": "lab"}).Text("/run/id")
		showcase := ana.Mutate(start, testkit.Vars{"setting": "default", "retryKey": "showcase"}).Text("/run/id")
		second := s.PublishFolder(model.LiveChannel, edited)
		policyOf := func(run string) string {
			return ana.read(run, "Run", `revision { definition(kind: "modes", key: "spire_showcase") { body } }`).
				Text("/revision/definition/body/contentBindingPolicyId")
		}
		require.Equal(t, "pinned_published", policyOf(lab), "publishing moves no run")
		ana.read(lab, "Run", `adoptionPreview { isAllowed diff { definitions { nodes { key } } } }`).
			Is("/adoptionPreview",
				`{"isAllowed": true, "diff": {"definitions": {"nodes": [{"key": "spire_showcase"}, {"key": "spire_showcase_experimental"}]}}}`)

		adopted := ana.Mutate(adopt, testkit.Vars{"run": lab, "revision": second, "editVersion": 1, "retryKey": "a"})
		require.Equal(t, second, adopted.Text("/run/revision/hash"))
		require.Equal(t, "development_versioned", policyOf(lab))

		refused := ana.Try(adopt, testkit.Vars{"run": showcase, "revision": second, "editVersion": 1, "retryKey": "b"})
		require.Equal(t, "RUN_PINNED", refused.Refusal())
		require.Equal(t, "pinned_published", policyOf(showcase))
		ana.read(showcase, "Run", `mode allowsHotReload launch { runDefinitionId modeId }`).
			Is("", `{"mode": "spire_showcase", "allowsHotReload": false,
				"launch": {"runDefinitionId": "spire_showcase_run", "modeId": "spire_showcase"}}`)
		ana.read(ana.start(testkit.Vars{"setting": "default"}).Text("/run/id"), "Run", `allowsHotReload`).Is("/allowsHotReload", "true")

		saved := ana.Query(testkit.Operation(t, "content", "SavedGames"), testkit.Vars{"setting": "default"})
		require.Equal(t, []string{second, first, second}, saved.Texts("/setting/player/runs/edges", "/node/revision/hash"))
	})
}

func TestAdoptionIsVersionedAndIdempotent(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first, ana := s.Publish(fenContent(1)), saver{s.Player("ana")}
		run := ana.start(testkit.Vars{"mode": "lab"}).Text("/run/id")
		pinned := ana.start(nil).Text("/run/id")
		second := s.Publish(fenContent(2))
		for version := 1; version < 4; version++ {
			ana.adopt(run, first, version, fmt.Sprint("stay", version)).Is("/userErrors", "[]")
		}

		adopted := ana.adopt(run, second, 4, "move")
		require.Equal(t, 5, adopted.Int("/run/editVersion"))
		adopted.Is("/replayed", "false")
		stale := ana.adopt(run, second, 4, "another")
		require.Equal(t, "VERSION_CONFLICT", stale.Refusal())
		require.Equal(t, 5, stale.Int("/userErrors/0/currentEditVersion"))
		require.Equal(t, first, ana.adopt(run, first, 5, "another").Text("/run/revision/hash"), "a run may go back, and a refused key is free")
		resent := ana.adopt(run, second, 4, "move")
		resent.Is("/run", adopted.Text("/run"))
		resent.Is("/replayed", "true")
		require.Equal(t, "IDEMPOTENCY_CONFLICT", ana.adopt(run, second, 6, "move").Refusal())

		require.Equal(t, "RUN_PINNED", ana.adopt(pinned, second, 1, "no mode").Refusal())
		require.Equal(t, 2, ana.adopt(pinned, first, 1, "its own").Int("/run/editVersion"))

		codes := make([]string, 6)
		var racers sync.WaitGroup
		for i := range codes {
			racers.Go(func() { codes[i] = ana.adopt(run, second, 6, fmt.Sprint("race", i)).Refusal() })
		}
		racers.Wait()
		require.Equal(t, 5, strings.Count(strings.Join(codes, " "), "VERSION_CONFLICT"), codes)
	})
}

func TestATargetThatLacksWhatARunUsesIsRefused(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenContent(1))
		ana := saver{s.Player("ana")}
		run := ana.start(testkit.Vars{"mode": "lab", "ruleset": "fen", "layers": []string{"foggy", "flat"}}).Text("/run/id")
		preview := func(revision string) testkit.JSON {
			return ana.read(run, "Run", fmt.Sprintf(`adoptionPreview(revision: %q) { isAllowed blockers { code } view { appliedLayers { key } } }`,
				revision)).At("/adoptionPreview")
		}
		for content, codes := range map[string][]string{
			`{` + fenModes + `}`: {"RULESET_MISSING"},
			`{"rulesets": {"fen": ` + fenRuleset(1, fenLayers) + `}}`:                                     {"MODE_MISSING"},
			`{` + fenModes + `, "rulesets": {"fen": ` + fenRuleset(1, `{"id": "x", "label": "X"}`) + `}}`: {"LAYER_MISSING", "LAYER_MISSING"},
		} {
			target := s.Publish(content)
			require.Equal(t, codes, preview(target).Texts("/blockers", "/code"))
			require.Equal(t, codes[0], ana.adopt(run, target, 1, "key").Refusal())
		}

		staged := s.PublishFolder("staging", testkit.Package(t, fenContent(2)))
		preview(staged).Is("", "null")
		require.Equal(t, "NOT_FOUND", saver{s.Admin}.adopt(run, staged, 1, "key").Refusal(), "no key can put a live player on unreleased content")
		require.Equal(t, "NOT_FOUND", saver{s.Admin}.start(testkit.Vars{"player": "ana", "revision": staged}).Refusal())

		s.Publish(fenContent(2))
		preview(staged).Is("", `{"isAllowed": true, "blockers": [], "view": {"appliedLayers": [{"key": "flat"}, {"key": "foggy"}]}}`)
		ana.read(run, "Run", `editVersion`).Is("/editVersion", "1")
	})
}

func TestStartingARun(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first, ana := s.Publish(fenContent(1)), saver{s.Player("ana")}
		s.Publish(fenContent(2))
		for code, input := range map[string]testkit.Vars{
			"RULESET_LAYER_CONFLICT": {"ruleset": "fen", "layers": []string{"steep", "flat"}},
			"RULESET_LAYER_UNKNOWN":  {"ruleset": "fen", "layers": []string{"gone"}},
			"RULESET_MISSING":        {"ruleset": "moor"},
			"MODE_MISSING":           {"mode": "arena"},
			"INVALID_INPUT":          {"layers": []string{"flat"}},
			"NOT_FOUND":              {"revision": "beef"},
		} {
			require.Equal(t, code, ana.start(input).Refusal())
		}

		old := testkit.Vars{"revision": first, "ruleset": "fen", "idempotencyKey": "once"}
		started := ana.start(old)
		started.Is("/run/ruleset/version", "1")
		ana.start(old).Is("/run", started.Text("/run"))
		newest := ana.start(nil).Text("/run/id")

		const page = `query($after: String) { setting(key: "game") {
			player { runs(first: 1, after: $after) { totalCount nodes { id } pageInfo { endCursor hasNextPage } } } } }`
		runs := ana.Query(page, nil).At("/setting/player/runs")
		require.Equal(t, []string{"2", newest}, []string{runs.Text("/totalCount"), runs.Text("/nodes/0/id")})
		runs = ana.Query(page, testkit.Vars{"after": runs.Text("/pageInfo/endCursor")}).At("/setting/player/runs")
		require.Equal(t, []string{"false", started.Text("/run/id")}, []string{runs.Text("/pageInfo/hasNextPage"), runs.Text("/nodes/0/id")})
	})
}

func TestPerPlayerLimits(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(fenContent(1))
		ana := saver{s.Player("ana")}
		run := ana.start(nil).Text("/run/id")
		sheet := ana.create(testkit.Vars{"ruleset": "fen"}).Text("/sheet/id")
		checkpoint := ana.checkpoint(sheet).Text("/checkpoint/id")
		for flag, mutation := range map[string]string{
			"--max-runs":        `runStart(input: {setting: "game", idempotencyKey: "k"})`,
			"--max-sheets":      `sheetCopy(input: {sheet: "` + sheet + `", idempotencyKey: "k"})`,
			"--max-checkpoints": `sheetCheckpointCreate(input: {sheet: "` + sheet + `", idempotencyKey: "k"})`,
		} {
			response := ana.Do(`mutation { `+mutation+` { userErrors { code } } }`, nil)
			require.Equal(t, "LIMIT_EXCEEDED", response.Code())
			require.Contains(t, response.Message(), "limit of 1; raise it with "+flag)
		}
		saver{s.Player("bo")}.start(nil).Is("/userErrors", "[]")

		ana.deleteCheckpoint(checkpoint).Is("/sheet/checkpoints/totalCount", "0")
		require.NotEqual(t, checkpoint, ana.checkpoint(sheet).Text("/checkpoint/id"), "an id never comes back")
		require.Equal(t, run, ana.deleteRun(testkit.Vars{"run": run}).Text("/deletedId"))
		ana.start(nil).Is("/userErrors", "[]")
	}, func(c *app.Config) { c.MaxRuns, c.Sheets.Sheets, c.Sheets.Checkpoints = 1, 1, 1 })
}
