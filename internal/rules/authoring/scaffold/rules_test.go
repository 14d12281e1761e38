package scaffold_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/scaffold"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
)

var (
	inferring = scaffold.Options{Name: "game", Infer: true}
	updating  = scaffold.Options{Name: "game", Infer: true, Update: true}
)

type files = map[string]string

func replaceIn(t *testing.T, folder fstest.MapFS, name, old, replacement string) {
	t.Helper()
	require.Contains(t, string(folder[name].Data), old)
	folder[name].Data = []byte(strings.Replace(string(folder[name].Data), old, replacement, 1))
}

// outline lists each kind that holds the game's data, with its keys.
func outline(snapshot *content.Snapshot) string {
	var kinds []string
	for _, kind := range snapshot.Kinds() {
		line := kind + ":"
		for _, definition := range snapshot.Definitions(kind) {
			line += " " + definition.Key
		}
		if kind != "kinds" && kind != "translations" {
			kinds = append(kinds, line)
		}
	}
	return strings.Join(kinds, "; ")
}

func TestKindsAndKeys(t *testing.T) {
	t.Parallel()
	const wolf, good = "name: Wolf\nhp: 3\n", "id,name\nok,Fine\n"
	for name, c := range map[string]struct {
		files         files
		infer         bool
		want, warning string
	}{
		"title and semicolons":   {files: files{"Foes.csv": "All;of;the;foes\r\n\r\nID;hp\r\nwolf;1,5\r\n"}, want: "foes: wolf"},
		"key named for its kind": {files: files{"foes.tsv": "name\tFoeId\nWolf\t7\n"}, want: "foes: 7"},
		"first column":           {files: files{"foes.csv": "编号,名称\n1,狼\n"}, want: "foes: 1"},
		"look-alike kind":        {files: files{"moves.csv": good}, want: "moves: ok"},
		"lock file":              {files: files{"a.csv": good, "~$a.xlsx": "x"}, want: "a: ok"},
		"YAML map and list":      {files: files{"foes.yml": "wolf: {hp: 1}", "maps.yaml": "id: a\n---\nid: b"}, want: "foes: wolf; maps: a b"},
		"repeated id": {
			files: files{"a.csv": good, "b [old].csv": "id,name,hp\n1,A,1\n1,B,2\n,C,1\n2,D,1\n"}, infer: true,
			want: "a: ok", warning: `rows 2 and 3 both have "1", row 4 has none`,
		},
		"failed formula":  {files: files{"a.csv": good, "b.csv": "id,hp\n1,#REF!\n"}, want: "a: ok", warning: "row 2, column B"},
		"old workbook":    {files: files{"a.csv": good, "b.xls": "x"}, want: "a: ok", warning: "saved as .xlsx"},
		"broken workbook": {files: files{"a.csv": good, "b.xlsx": "x"}, want: "a: ok", warning: "cannot be read as a workbook"},
		"built-in kind":   {files: files{"shop-definitions.csv": "id,items\nok,3\n"}, want: "game-shop-definitions: ok", warning: "built-in"},
		"reserved kind":   {files: files{"translations.csv": "key,en,fr\nhi,Hi,Salut\n"}, want: "game-translations: hi", warning: "built-in"},
		"one name twice":  {files: files{"a/foes.csv": good, "b/foes.csv": good}, want: "b-foes: ok; foes: ok"},
		"one kind in two": {files: files{"a/foes.csv": good, "b/foes.csv": "id\nelk\n"}, want: "foes: elk ok"},
		"folders of definitions": {
			files: files{
				"data/foes/low/wolf.yml": wolf, "data/foes/high/bear.yaml": wolf, "data/foes/list.yml": "- id: x", "data/foes/broken.yml": "a: [",
				"data/gear/axe.json": `{"id": "a1", "price": 1}`, "data/gear/bow.json": `{"id": "b1", "price": 2}`,
			},
			want: "foes: bear wolf; gear: a1 b1; list: x", warning: "left out",
		},
		"unlike folders": {
			files: files{"base/foes/a.yml": wolf, "base/foes/b.yml": wolf, "base/gear/c.yml": "price: 1", "base/gear/d.yml": "price: 2"},
			want:  "foes: a b; gear: c d",
		},
		"unlike files":     {files: files{"cfg/audio.yml": "volume: 1", "cfg/video.yml": "fps: 60"}, want: "audio: audio; video: video"},
		"below _source":    {files: files{"_source/foes/a.yml": wolf, "_source/foes/b.yml": wolf}, want: "foes: a b"},
		"the folder alone": {files: files{"a.json": `{"hp": 1}`, "b.json": `{"hp": 2}`}, infer: true, want: "game: a b"},
		"shared prefix":    {files: files{"DT_Foes.csv": good, "DT_Gear.csv": good}, infer: true, want: "foes: ok; gear: ok"},
		"key of two fields": {
			files: files{"drops.csv": "foe_id,count,gear_id\n1,1,1\n1,2,2\n2,1,1\n"}, infer: true, want: "drops: 1.1 1.2 2.1",
		},
		"copy without --infer": {files: files{"en/a.csv": good, "de/a.csv": good}, want: "a: ok", warning: "--infer imports them"},
	} {
		t.Run(name, func(t *testing.T) {
			plan, result := apply(t, folderOf(c.files), scaffold.Options{Name: "game", Infer: c.infer})
			require.Equal(t, c.want, outline(result.Snapshot))
			require.Empty(t, result.Diagnostics)
			require.Equal(t, c.warning == "", len(plan.Diagnostics) == 0, "%v", plan.Diagnostics)
			require.Contains(t, fmt.Sprint(plan.Diagnostics), c.warning)
		})
	}
}

func TestUnusableDataNeverGetsTheSampleGame(t *testing.T) {
	plan := scaffold.Plan(t.Context(), folderOf(files{"a.csv": "id\n1\n1\n"}), options)
	require.Empty(t, plan.Files)
	require.Equal(t, "NO_DEFINITIONS", plan.Diagnostics[1].Code)
}

func TestColumnsAreWrittenOutUnlessThatHidesAWarning(t *testing.T) {
	folder := folderOf(files{"foes.csv": "id,hp,rate,price,later\na,1,0.5,1,\nb,2,1,2,\nc,3,1,3O,\n"})
	_, result := apply(t, folder, options)
	require.Contains(t, string(folder["package.json"].Data), `"columns": { "id": "text", "hp": "integer", "rate": "number" }`)
	require.Equal(t, "COLUMN_MIXED", result.Diagnostics[0].Code)
}

func TestEachSheetIsAKind(t *testing.T) {
	book := excelize.NewFile()
	save := func(sheets map[string][]string) *fstest.MapFile {
		for sheet, column := range sheets {
			_, err := book.NewSheet(sheet)
			require.NoError(t, err)
			require.NoError(t, book.SetSheetCol(sheet, "A1", &column))
		}
		data, err := book.WriteToBuffer()
		require.NoError(t, err)
		return &fstest.MapFile{Data: data.Bytes()}
	}
	folder := fstest.MapFS{"Gear.xlsx": save(map[string][]string{"Sheet1": {"id", "axe"}, "Foes": {"id", "wolf"}, "Notes": {"x", "y", "y"}})}
	plan, result := apply(t, folder, options)
	require.Equal(t, "foes: wolf; gear: axe", outline(result.Snapshot))
	require.Contains(t, plan.Diagnostics[0].Message, `sheet "Notes"`)

	folder["Gear.xlsx"] = save(map[string][]string{"Pets": {"id", "cat"}})
	_, result = apply(t, folder, updating)
	require.Equal(t, "foes: wolf; gear: axe; pets: cat", outline(result.Snapshot))
}

func TestReferencesNeedBothNameAndValues(t *testing.T) {
	plan, result := apply(t, folderOf(files{
		"biomes.csv": "id,identifier\n1,fen\n2,moor\n3,wood\n",
		"gear.csv":   "id,name\naxe,Axe\nbow,Bow\ncap,Cap\n",
		"foes.csv":   "id,level,biomeId,home_biome,biomes,gear[],lostGear\n1,1,0,fen,2,axe|bow,axe\n2,2,3,moor,1,bow,bow\n3,3,1,fen,1,,cup\n",
	}), inferring)
	require.Equal(t, []string{"foes.biomeId -> biomes", "foes.gear[] -> gear", "foes.home_biome -> biomes identifier"},
		referencesOf(result.Snapshot))
	require.Contains(t, plan.Guesses, scaffold.Guess{
		Subject: "foes.lostGear", Conclusion: "may refer to gear, but this is not declared",
		Evidence: `1 of its 3 values are not keys of that kind, such as "cup"`,
	})
}

func TestTranslationsAreFound(t *testing.T) {
	t.Parallel()
	const foes = "id,name\nwolf,Wolf\n"
	for name, folder := range map[string]files{
		"tags in a table":   {"foes.csv": "id\nwolf\n", "foe_texts.csv": "id,lang,name\nwolf,en_US,Wolf\nwolf,fr,Loup\n"},
		"sibling folder":    {"en/foes.csv": foes, "fr_FR/foes.csv": "id;name\nwolf;Loup\n"},
		"folder below":      {"foes.yml": "wolf: {name: Wolf}", "i18n/fr/foes.yml": "wolf: {name: Loup}"},
		"a file for each":   {"en/foes/wolf.yml": "name: Wolf", "en/foes/elk.yml": "name: Elk", "fr/foes/wolf.yml": "name: Loup"},
		"column and folder": {"foes.csv": "id,name,cry,cry@de\nwolf,Wolf,Howl,Heul\n", "fr/foes.csv": "id,name\nwolf,Loup\n"},
	} {
		t.Run(name, func(t *testing.T) {
			_, result := apply(t, folderOf(folder), inferring)
			require.Equal(t, "Loup", shown(t, result.Snapshot, "fr", "foes", "wolf", "/name"))
			require.Equal(t, "Wolf", shown(t, result.Snapshot, "en", "foes", "wolf", "/name"))
		})
	}
}

func TestUnknownLanguagesAreLeftToTheAuthor(t *testing.T) {
	folder := folderOf(files{"foes.csv": "id\n1\n", "foe_names.csv": "foe_id,language_id,name\n1,9,Wolf\n1,5,Loup\n"})
	_, result := apply(t, folder, inferring)
	require.Equal(t, "ROWS_SKIPPED", result.Diagnostics[0].Code)
	require.Contains(t, string(folder["package.json"].Data), `"locales": {}`)
}

func TestUpdateAddsOnlyWhatIsNew(t *testing.T) {
	folder := folderOf(files{
		"moves.csv": "id,name\n1,Bite\n", "keyless.csv": "id\n1\n1\n", "foes/a.yml": "hp: 1", "foes/b.yml": "hp: 2",
		"fr/moves.csv": "id,name\n1,Morsure\n",
	})
	apply(t, folder, inferring)
	replaceIn(t, folder, "package.json", `"version"`, "// Raise it for each release.\n  \"version\"")
	require.Equal(t, scaffold.Result{}, scaffold.Plan(t.Context(), folder, updating))

	folder["foes/c.yml"] = &fstest.MapFile{Data: []byte("hp: 3")}
	folder["pets.csv"] = &fstest.MapFile{Data: []byte("id,move_id\ncat,1\n")}
	folder["broken.csv"] = &fstest.MapFile{Data: []byte("id\n2\n2\n")}
	plan, result := apply(t, folder, updating)
	require.Equal(t, []string{"pets.csv"}, plan.Added)
	require.Len(t, plan.Files, 2)
	require.Equal(t, "foes: a b c; moves: 1; pets: cat", outline(result.Snapshot))
	require.Equal(t, []string{"pets.move_id -> moves"}, referencesOf(result.Snapshot))
	require.Contains(t, string(folder["package.json"].Data), "// Raise it for each release.")
	require.Empty(t, result.Diagnostics)
}

func TestUpdateOfAPackageThatNeedsOthers(t *testing.T) {
	plan := scaffold.Plan(t.Context(), folderOf(files{
		"package.json": `{"packageId": "mod", "version": "1", "dependencies": [{"packageId": "base"}],
			"content": [{"operation": "patch", "sourcePath": "fix.csv", "target": {"kind": "foes"}}]}`,
		"fix.csv": "id,hp\nwolf,1\n", "pets.csv": "id\ncat\n",
	}), updating)
	require.Equal(t, []string{"pets.csv"}, plan.Added)
	require.Empty(t, plan.Diagnostics)
}
