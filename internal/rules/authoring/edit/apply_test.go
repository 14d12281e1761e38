package edit_test

import (
	"fmt"
	"maps"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// game returns a package with some envelopes and files.
func game(envelopes string, content files) files {
	f := files{
		"package.json":          `{"packageId": "game", "version": "1.0.0", "content": [` + envelopes + "]}",
		"settings/default.json": `{"settingId": "default", "packages": [{"packageId": "game"}]}`,
	}
	maps.Copy(f, content)
	return f
}

// change reads "kind/key/pointer@locale" and a value as JSON, which is "" to remove.
func change(t testing.TB, address, value string) edit.Change {
	address, tag, _ := strings.Cut(address, "@")
	parts := append(strings.SplitN(address, "/", 3), "")
	c := edit.Change{Kind: parts[0], Key: parts[1], Pointer: strings.TrimSuffix("/"+parts[2], "/"), Locale: model.Locale(tag)}
	if value != "" {
		c.Value = contenttest.JSON(t, value)
	}
	return c
}

func mustApply(t *testing.T, f files, changes ...edit.Change) (*edit.Edited, files) {
	t.Helper()
	e := open(t, f).Apply(changes)
	require.NoError(t, e.Err())
	result := e.Compile()
	require.NotNil(t, result.Snapshot, "%v", result.Diagnostics)
	return e, f.with(e)
}

func TestEachChangeTouchesOnlyItsOwnLines(t *testing.T) {
	for _, c := range []struct{ address, value, want string }{
		{"beasts/wolf/name", "", "base/beasts.json:\n-    \"name\": \"Wolf\", // keep: a name\n"},
		{"beasts/wolf/tags/0", "", "base/beasts.json:\n-    \"tags\": [\"beast\", \"pack\"],\n+    \"tags\": [\"pack\"],\n"},
		{"beasts/wolf/drops/item=bone", "", "base/beasts.json:\n-      {\"item\": \"bone\", \"count\": 3},\n"},
		{"beasts/wolf/drops/-", `{"item": "eye"}`, "mod/beasts.yml:\n+    - item: eye\n"},
		{"beasts/wolf/hp", "15", "mod/beasts.csv:\n-wolf, 14, , 6\r\n+wolf, 15, , 6\r\n"},
		{"beasts/wolf/stats/size", `"no"`, "mod/beasts.yml:\n-    size: null\n+    size: \"no\"\n"},
		{"spells/fire/name", `"It's"`, "base/spells.yml:\n-  name: 'Fire'   # hot\r\n+  name: 'It''s'   # hot\r\n"},
		{"spells/fire/text", `"Burns.\nOnce.\n"`, "base/spells.yml:\n-    Twice.\r\n+    Once.\r\n"},
		{"spells/fire/steps/key=aim", "", "base/spells.yml:\n-  - key: aim\r\n-    time: 1\r\n"},
		{"spells/ice/cost/mana", "9", "base/spells.yml:\n+    mana: 9\r\n"},
		{"spells/fire/cost/mana", "", "mod/fire.json:\n-    \"mana\": 4\n+    \"mana\": null\n"},
		{"spells/new", `{"name": "New"}`, "base/spells.yml:\n+- id: new\r\n+  name: New\r\n"},
		{"gear/bow/stats/weight", "0.75", "base/gear.csv:\n-bow;Bow;25;0,5;;;;\n+bow;Bow;25;0,75;;;;\n"},
		{"gear/axe", "", "base/gear.csv:\n-axe;\"Axe\";10;1,5;sharp|heavy;wood;2;fine\n"},
		{"gear/hat", `{"name": "5\" hat", "tags": ["a", "b"]}`, "base/gear.csv:\n+hat;\"5\"\" hat\";;;a|b;;;\n"},
		{"towns/oak", `{"name": "Oak"}`, "base/towns/oak.yaml:\n+name: Oak\n"},
	} {
		t.Run(c.address, func(t *testing.T) {
			_, written := mustApply(t, patchedGame, change(t, c.address, c.value))
			require.Equal(t, c.want, patchedGame.changedIn(written))
		})
	}
}

func TestATextAmongNumbersChangesNoOtherValue(t *testing.T) {
	f := game(`{"kind": "gear", "sourcePath": "gear.csv", "encoding": "windows-1252"}`, files{"gear.csv": "id,hp,code\na,1,x\xe9\nb,2,7\n"})
	e, written := mustApply(t, f, change(t, "gear/a/hp", `"très"`), change(t, "gear/a/code", `"8"`))
	require.Equal(t, "id,hp,code\na,\"\"\"tr\xe8s\"\"\",8\nb,2,7\n", written["gear.csv"])
	require.Contains(t, written["package.json"], `"columns": {"code": "text", "hp": "json"}`)
	require.Equal(t, `{"code":"7","hp":2,"id":"b"}`, e.Compile().Snapshot.Definition("gear", "b").Body.String())

	// The other changes are made without one that the file cannot hold.
	e = open(t, f).Apply([]edit.Change{change(t, "gear/a/code", `"漢"`), change(t, "gear/b/hp", "3")})
	require.ErrorContains(t, e.Outcomes[0].Err, "lacks a character")
	require.Equal(t, "gear.csv:\n-b,2,7\n+b,3,7\n", f.changedIn(f.with(e)))
}

func TestAWrongValueInADeclaredColumnStaysWithItsDiagnostic(t *testing.T) {
	f := game(`{"kind": "gear", "sourcePath": "gear.csv", "columns": {"hp": "integer"}}`, files{"gear.csv": "id,hp\na,1\n"})
	e := open(t, f).Apply([]edit.Change{change(t, "gear/a/hp", `"lots"`)})
	require.NoError(t, e.Err())
	require.Equal(t, `"lots"`, e.Value(change(t, "gear/a/hp", "")).String())
	require.Equal(t, "CELL_INVALID", e.Compile().Diagnostics[0].Code)
}

func workbook(t *testing.T, rows ...[]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.String()
}

func TestAWorkbookIsOnlyReplacedWhole(t *testing.T) {
	f := game(`{"kind": "gear", "sourcePath": "gear.xlsx"}, {"operation": "patch", "sourcePath": "p.json", "target": {"kind": "gear"}}`,
		files{"gear.xlsx": workbook(t, []any{"id", "hp"}, []any{"a", 1}), "p.json": `{"a": {"x": 1}}`})
	base := open(t, f)
	e := base.Apply([]edit.Change{change(t, "gear/a/hp", "2")})
	require.ErrorContains(t, e.Err(), `gear.xlsx, sheet "Sheet1", row 2, column B ("hp")`)
	origin, _ := base.Origin("gear", "a", "/hp")
	require.True(t, origin.ReadOnly)

	upload := edit.FileChange(compiler.FileOf("gear.xlsx", []byte(workbook(t, []any{"id", "hp"}, []any{"a", 5}))))
	e, _ = mustApply(t, f, change(t, "gear/a/x", "2"), upload, change(t, "gear/a/y", "3"))
	require.Equal(t, `{"hp":5,"id":"a","x":2,"y":3}`, e.Compile().Snapshot.Definition("gear", "a").Body.String())

	replay := e.Outcomes[1].Recorded
	require.Len(t, base.Pull([]edit.Change{replay}).Files, 1)
	f["gear.xlsx"] = workbook(t, []any{"id", "hp"}, []any{"a", 9})
	require.ErrorContains(t, open(t, f).Pull([]edit.Change{replay}).Err(), "gear.xlsx is now")
	require.ErrorContains(t, base.Apply([]edit.Change{edit.FileChange(compiler.FileOf("../x.png", nil))}).Err(), "refused")
}

func TestAChangeAddsNoHiddenFile(t *testing.T) {
	base := open(t, game(`{"kind": "gear", "sourcePath": ".data/gear.json"}`, files{".data/gear.json": `{"a": {}}`}))
	upload := func(name string) []edit.Change {
		return []edit.Change{edit.FileChange(compiler.FileOf(name, []byte(`{"b": {}}`)))}
	}
	for _, name := range []string{".vscode/tasks.json", `art\.git\config`, ".envrc"} {
		require.ErrorContains(t, base.Apply(upload(name)).Err(), "cannot be hidden", name)
		require.ErrorContains(t, base.Pull(upload(name)).Err(), "cannot be hidden", name)
	}
	for _, name := range []string{".data/gear.json", "art/axe.v2.png"} {
		require.NoError(t, base.Apply(upload(name)).Err(), name)
	}
}

func TestAnExpectedHashFollowsItsTarget(t *testing.T) {
	hash := jsondoc.HashBytes([]byte(`{"hp":1}`))
	f := game(`{"kind": "gear", "sourcePath": "gear.json"}, {"operation": "patch", "sourcePath": "p.json",
		"target": {"kind": "gear", "definitionId": "a"}, "expectedHash": "`+hash+`"}`,
		files{"gear.json": `{"a": {"hp": 1}, "b": {}}`, "p.json": `{"x": 1}`})
	e, written := mustApply(t, f, change(t, "gear/a/hp", "2"))
	updated := jsondoc.HashBytes([]byte(`{"hp":2}`))
	require.Equal(t, []edit.UpdatedHash{{Manifest: "package.json", Patch: "p.json", Hash: updated}}, e.UpdatedHashes)
	require.Equal(t, strings.Replace(f["package.json"], hash, updated, 1), written["package.json"])

	_, written = mustApply(t, f, change(t, "gear/a", ""))
	require.NotContains(t, written, "p.json")
}

func TestTranslationsGoWhereTheLanguageIsKept(t *testing.T) {
	f := game(`{"kind": "gear", "sourcePath": "gear.csv"},
		{"operation": "texts", "kind": "gear", "sourcePath": "texts.csv", "localeKey": "lang", "locales": {"9": "en", "5": "es"}},
		{"kind": "translations", "sourcePath": "l/*.yml", "each": "file"}`, files{
		"gear.csv":  "id,name,name@fr\na,Axe,Hache\nb,Axe,\nc,Cap,\n",
		"texts.csv": "id,lang,description\na,9,Sharp\na,5,Afilada\nb,9,Blunt\n",
		"l/de.yml":  "_meta: {locale: de}\nstrings:\n  Axe: Axt\n  Cap: Kappe\n",
	})
	onlyHere, shared, alone := change(t, "gear/b/name@de", `"Beil"`), change(t, "gear/a/name", `"Adze"`), change(t, "gear/c/name", `"Hat"`)
	onlyHere.OnlyHere, shared.CarryTranslations, alone.CarryTranslations = true, true, true
	for want, c := range map[string]edit.Change{
		"gear.csv:\n-a,Axe,Hache\n+a,Axe,Cognée\n":                               change(t, "gear/a/name@fr", `"Cognée"`),
		"gear.csv:\n-b,Axe,\n+b,Axe,1984\n":                                      change(t, "gear/b/name@FR", `"1984"`),
		"gear.csv:\n-a,Axe,Hache\n+a,Axe,\n":                                     change(t, "gear/a/name@fr", ""),
		"texts.csv:\n-a,5,Afilada\n+a,5,\"Sí, mucho\"\n":                         change(t, "gear/a/description@es", `"Sí, mucho"`),
		"texts.csv:\n+b,5,Roma\n":                                                change(t, "gear/b/description@es", `"Roma"`),
		"texts.csv:\n-b,9,Blunt\n+b,9,Dull\n":                                    change(t, "gear/b/description", `"Dull"`),
		"l/de.yml:\n-  Axe: Axt\n+  Axe: \"no\"\n":                               change(t, "gear/b/name@de", `"no"`),
		"l/de.yml:\n+overrides:\n+  gear:\n+    b:\n+      /name: Beil\n":        onlyHere,
		"gear.csv:\n-a,Axe,Hache\n+a,Adze,Hache\nl/de.yml:\n+  Adze: Axt\n":      shared,
		"gear.csv:\n-c,Cap,\n+c,Hat,\nl/de.yml:\n-  Cap: Kappe\n+  Hat: Kappe\n": alone,
		"l/game.it.yml:\n+_meta:\n+  locale: it\n+strings:\n+  Cap: Berretto\n":  change(t, "gear/c/name@it", `"Berretto"`),
	} {
		t.Run(c.String(), func(t *testing.T) {
			e, written := mustApply(t, f, c)
			require.Equal(t, want, f.changedIn(written))
			require.Equal(t, c.Value.Str(), open(t, written).Apply(nil).Value(e.Outcomes[0].Recorded).Str())
		})
	}
}

func TestReplayFollowsKeysAndReportsConflicts(t *testing.T) {
	version := func(body string) files {
		return game(`{"kind": "shops", "sourcePath": "s.json"}`, files{"s.json": `{"a": ` + body + "}"})
	}
	old := version(`{"hp": 1, "mp": 1, "tags": ["x", "y"], "items": [{"key": "p", "n": 1}, {"key": "q", "n": 1}]}`)
	e, published := mustApply(t, old, change(t, "shops/a/items/1/n", "2"), change(t, "shops/a/tags/0", `"z"`), change(t, "shops/a/hp", "2"))
	var recorded []edit.Change
	for _, outcome := range e.Outcomes {
		recorded = append(recorded, outcome.Recorded)
	}

	local := version(`{"hp": 1.0, "mp": 7, "tags": ["x", "y"], "items": [{"key": "q", "n": 1}]}`)
	pulled := local.with(open(t, local).Pull(recorded))
	require.Equal(t, `{"a": {"hp": 2, "mp": 7, "tags": ["z", "y"], "items": [{"key": "q", "n": 2}]}}`, pulled["s.json"])

	clashing := open(t, version(`{"hp": 5, "tags": ["x", "y", "w"], "items": [{"key": "q", "n": 2}]}`))
	outcomes := clashing.Pull(recorded).Outcomes
	require.NoError(t, outcomes[0].Err)
	require.ErrorContains(t, outcomes[1].Err, "shops/a /tags is now")
	require.EqualError(t, outcomes[2].Err, "shops/a /hp is now 5, but the change to 2 was made when it was 1")
	require.Equal(t, "5", outcomes[2].Current.String())

	live := edit.Version{Snapshot: open(t, published).Result.Snapshot}
	require.Equal(t, []int{1, 2}, edit.Undone(recorded, live, edit.Version{Snapshot: clashing.Result.Snapshot}))
	require.Empty(t, edit.Undone(recorded, live, edit.Version{Snapshot: open(t, pulled).Result.Snapshot}))
}

func TestDiagnosticsCoverTheFilesThatDidNotChange(t *testing.T) {
	base := open(t, game(`{"kind": "kinds", "sourcePath": "kinds.json"}, {"kind": "ores", "sourcePath": "ores.json"},
		{"kind": "mines", "sourcePath": "mines.json"}`, files{
		"kinds.json": `{"mines": {"references": [{"path": "ore", "kind": "ores"}]}}`,
		"ores.json":  `{"tin": {}, "lead": {}}`, "mines.json": `{"pit": {"ore": "tin"}}`,
	}))
	require.Empty(t, base.Apply([]edit.Change{change(t, "ores/lead", "")}).Compile().Diagnostics)
	broken := base.Apply([]edit.Change{change(t, "ores/tin", "")}).Compile()
	require.Equal(t, "mines.json", model.FirstError(broken.Diagnostics).File)
}

func TestALockSurvivesBeingSaved(t *testing.T) {
	lock, err := edit.ParseLock(nil)
	require.NoError(t, err)
	lock.SetRelease("default", "live", 7)
	lock, err = edit.ParseLock(append([]byte("\ufeff"), lock.Encode()...))
	require.NoError(t, err)
	require.Equal(t, []int{7, 0}, []int{lock.Release("default", "live"), lock.Release("default", "staging")})
	_, err = edit.ParseLock([]byte("<<<<<<< HEAD"))
	require.ErrorContains(t, err, "merge conflict")
}

// largeGame has 10,000 definitions with references, in some kinds that have a file each.
func largeGame(kinds int) files {
	content, envelopes, declarations := files{}, "", ""
	for kind := range kinds {
		var text strings.Builder
		for i := range 10_000 / kinds {
			fmt.Fprintf(&text, `,
  "d%d": {"name": "Thing %[1]d", "description": "What thing %[1]d does, in a sentence.", "cost": %d, "stats": {"hp": %[1]d, "speed": 1.5},
    "tags": ["a", "b"], "next": "d%[3]d", "drops": [{"item": "x", "count": 1}, {"item": "y", "count": 2}]}`, i, i%9, i/2)
		}
		content[fmt.Sprintf("k%d.json", kind)] = "{" + text.String()[1:] + "\n}\n"
		envelopes += fmt.Sprintf(`, {"kind": "k%d", "sourcePath": "k%[1]d.json"}`, kind)
		declarations += fmt.Sprintf(`, "k%d": {"references": [{"path": "next", "kind": "k0"}]}`, kind)
	}
	content["kinds.json"] = "{" + declarations[1:] + "}"
	return game(`{"kind": "kinds", "sourcePath": "kinds.json"}`+envelopes, content)
}

// BenchmarkEdit reports the time from a change to its diagnostics, as a share of that of a full compile.
func BenchmarkEdit(b *testing.B) {
	for _, c := range []struct{ kinds, changes int }{{10, 1}, {1, 1}, {10, 1000}} {
		b.Run(fmt.Sprintf("files=%d/changes=%d", c.kinds, c.changes), func(b *testing.B) {
			base := open(b, largeGame(c.kinds))
			require.NotNil(b, base.Result.Snapshot, "%v", base.Result.Diagnostics)
			fsys, err := compiler.NewFileList(base.Apply([]edit.Change{change(b, "k0/d0/cost", "0")}).All())
			require.NoError(b, err)
			var full, edited time.Duration
			for n := 10; b.Loop(); n++ {
				changes := make([]edit.Change, c.changes)
				for i := range changes {
					changes[i] = edit.Change{Kind: "k0", Key: fmt.Sprint("d", i), Pointer: "/cost", Value: jsondoc.NewInt(int64(n))}
				}
				runtime.GC()
				start := time.Now()
				compiler.Compile(fsys, compiler.Options{})
				full += time.Since(start)
				runtime.GC()
				start = time.Now()
				result := base.Apply(changes).Compile()
				edited += time.Since(start)
				require.Equal(b, fmt.Sprint(n), result.Snapshot.Definition("k0", "d0").Body.Get("cost").Text)
			}
			b.ReportMetric(float64(edited)/float64(full), "edit/compile")
		})
	}
}
