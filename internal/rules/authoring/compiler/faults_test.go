package compiler_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/model"
)

const manifest = "p/package.json"

func declaring(declaration, spells string) folder {
	return single(define("kinds/a.json", `{"spells": `+declaration+`}`), define("spells/a.json", spells))
}

func TestFaults(t *testing.T) {
	source := func(path string) folder { return single(zap).edit(manifest, "0.json", path) }
	for name, c := range map[string]struct {
		files          folder
		codes, message string
	}{
		"no package":   {folder{"a.json": "{}"}, "PACKAGE_NOT_FOUND", "lorekeep init"},
		"no setting":   {folder{}.with("p"), "SETTING_NOT_FOUND", `{"packageId": "p"}`},
		"two settings": {single(zap).plus(folder{"p/Settings/x/b.JSON": `{"settingId": "b"}`}), "SETTING_AMBIGUOUS", "(b, tiny)"},
		"one setting twice": {
			single(zap).plus(folder{"p/settings/b.json": game("p")[tinyFile]}), "SETTING_DUPLICATE SETTING_DUPLICATE", "p/settings/b.json",
		},
		"broken setting":      {single(zap).edit(tinyFile, "{", "{'"), "SETTING_INVALID", "straight double quotes"},
		"no packages listed":  {game().with("p"), "SETTING_PACKAGE_INVALID", "at least one package"},
		"nothing defined":     {game("_game"), "SETTING_EMPTY", "define nothing"},
		"bad source locale":   {single(zap).edit(tinyFile, "{", `{"sourceLocale": "not a tag",`), "SETTING_INVALID", "language tag"},
		"schema version 2":    {single(zap).edit(manifest, "{", `{"schemaVersion": 2,`), "PACKAGE_SCHEMA_UNSUPPORTED", "only 1"},
		"schema version 1.0":  {single(zap).edit(manifest, "{", `{"schemaVersion": 1.0,`), "PACKAGE_MANIFEST_INVALID", "whole number"},
		"code":                {single(zap).edit(manifest, "{", `{"dataOnly": false,`), "PACKAGE_CODE_REJECTED", "never code"},
		"key repeated folded": {single(zap).edit(manifest, "{", `{"VERSION": "2",`), "JSON_DUPLICATE_KEY", `repeats "version"`},
		"misspelt key": {
			single(zap, patch("cards/a.json#zap", "{}", `"expectedHsh": "1"`)), "key_unknown", `did you mean "expectedHash"?`,
		},
		"one version twice": {single(zap).
			plus(folder{"copy/package.json": `{"packageId": "p", "version": "1.0.0"}`}), "PACKAGE_DUPLICATE PACKAGE_DUPLICATE", `also in "p"`},
		"bad range":        {game("p").with("p q@1||2", zap), "PACKAGE_DEPENDENCY_INVALID", `like "*"`},
		"misspelt package": {graph("moon,sun", "moons"), "PACKAGE_MISSING PACKAGE_MISSING", `did you mean "moons"?`},
		"chain": {graph("a,z", "a@1 b@^1", "b@1.5 c@^2", "z@1 c@1", "c@1", "c@2"), "VERSION_UNSATISFIED",
			"\n  setting tiny -> a 1 -> b 1.5 -> c ^2\n  setting tiny -> z 1 -> c 1"},
		"self-dependency":      {graph("a", "a a"), "DEPENDENCY_CYCLE", "a -> a"},
		"newer version broken": {graph("a", "a@1", "a@2").edit("a@2/package.json", "]}", ""), "PACKAGE_MANIFEST_INVALID", "a@2/package.json:2:"},
		"other package broken": {graph("a", "a", "b").edit("b/package.json", "]}", ""), "package_manifest_invalid", "does not use"},
		"miscased manifest":    {game("p").plus(folder{"p/Package.json": "{}"}), "PACKAGE_MISSING SOURCE_CASE_MISMATCH", `"Package.json"`},
		"missing file":         {source("0.jsno"), "SOURCE_MISSING", `did you mean "0.json"?`},
		"miscased path":        {source("data/Zap.json").plus(folder{"p/Data/zap.json": "{}"}), "SOURCE_CASE_MISMATCH", `write "Data/zap.json"`},
		"folder as a file":     {source("data").plus(folder{"p/data/zap.json": "{}"}), "SOURCE_UNREADABLE", "is a folder"},
		"drive letter":         {source(`C:\\x.json`), "PATH_INVALID", "absolute"},
		"unescaped backslash":  {source(`data\new.json`), "PATH_INVALID", "control character"},
		"case collision": {
			single(zap).plus(folder{"p/art/A.png": "", "p/art/a.png": ""}), "PACKAGE_PATH_CASE_COLLISION", `"A.png" and "a.png"`,
		},
		"Windows-1252":        {single(define("cards/a.json", "{\"caf\xe9\": {}}")), "ENCODING_UNSUPPORTED", "Windows-1252"},
		"repeated key":        {single(define("cards/a.json", `{"a": {}, "a": {}}`)), "JSON_DUPLICATE_KEY", "p/0.json:1:11"},
		"array without idKey": {single(define("cards/a.json", `[]`)), "DEFINITION_INVALID", `add "idKey"`},
		"array faults": {single(define("cards/a.json", `[{"id": 1}, 2, {"id": "1"}]`,
			`"idKey": "id"`)), "DEFINITION_INVALID DEFINITION_DUPLICATE", "items 0 and 2"},
		"artifact twice": {single(zap, define("cards/A.json", "{}")), "ARTIFACT_DUPLICATE", "never overrides"},
		"patch without word": {single(zap, patch("cards/a.json", "{}")).edit(manifest, `"operation": "patch",`,
			""), "PACKAGE_MANIFEST_INVALID", `add "operation": "patch"`},
		"patch too early":      {single(patch("cards/a.json", "{}"), zap), "PATCH_TARGET_MISSING", "move the patch below"},
		"patch of no such key": {single(zap, patch("cards/a.json#zapp", "{}")), "PATCH_TARGET_MISSING", `did you mean "zap"?`},
		"patch miscased":       {single(zap, patch("cards/A.json", "{}")), "PATCH_TARGET_MISMATCH", `write "cards/a.json"`},
		"patch of another's": {single(zap, patch("cards/a.json", "{}")).edit(manifest, `"target": {`,
			`"target": {"packageId": "q",`), "PATCH_TARGET_MISMATCH", `defined by "p"`},
		"patch to a non-object": {single(zap, patch("cards/a.json#zap", "null")), "DEFINITION_INVALID", "is null"},
		"nearly a known kind":   {single(define("card/a.json", "{}")), "kind_unknown", `the kind "cards"?`},
		"launch of no mode": {
			launching(`{"runDefinitionId": "r", "modeId": "m"}`, define("runs/a.json", `{"r": {}}`)), "SETTING_LAUNCH_INVALID", "modes/m",
		},
		"built-in, kind absent": {
			single(define("cards/a.json", `{"a": {"x": [{"StatusId": "wet"}]}}`)), "reference_missing", "status-effects/wet",
		},
		"declared, kind absent": {declaring(`{"references": [{"path": "by", "kind": "mages"}]}`,
			`{"a": {"by": "ana"}}`), "REFERENCE_MISSING", `no file has the kind "mages"`},
		"an unseen space": {
			single(zap, define("runs/a.json", `{"r": {"startingCards": ["zap\u00a0"]}}`)), "REFERENCE_MISSING", `cards/"zap\u00a0"`,
		},
		"empty manifest": {
			game("p").plus(folder{manifest: "\n"}), "PACKAGE_MISSING PACKAGE_MANIFEST_INVALID", "may be one whose package.json is at fault",
		},
		"empty file":     {single(define("cards/a.json", " \n")), "JSON_INVALID", "is empty"},
		"Markdown fence": {single(define("cards/a.json", "```json\n{}\n```")), "JSON_INVALID", "remove the Markdown fence"},
		"NaN":            {single(define("cards/a.json", `{"a": {"n": NaN}}`)), "JSON_INVALID", "JSON has no NaN"},
		"declared key":   {declaring(`{"idKey": "index"}`, `{"a": {"index": "b"}, "c": {}}`), "DEFINITION_ID_MISMATCH", `index is "b"`},
		"schema": {declaring(`{"schema": {"required": ["name"], "additionalProperties": false, "properties": {"level": {"maximum": 9}}}}`,
			`{"a": {"level": 10, "x": 1}}`), "SCHEMA_VIOLATION SCHEMA_VIOLATION SCHEMA_VIOLATION", "spells/a name: is required"},
		"schema of another kind": {declaring(
			`{"schema": {"$ref": "named#/$defs/it"}}, "named": {"schema": {"$defs": {"it": {"required": ["name"]}}}}`, `{"a": {}}`),
			"SCHEMA_VIOLATION", "name: is required"},
		"schema outside": {declaring(`{"schema": {"$ref": "file:///nowhere/schema.json"}}`, `{}`), "KIND_SCHEMA_INVALID", "not in the bundle"},
		"schema invalid": {declaring(`{"schema": {"minimum": "3"}}`, `{}`), "KIND_SCHEMA_INVALID", "kinds/spells schema.minimum"},
		"nearly a field": {declaring(`{"text": ["name", "lore"], "references": [{"path": "scool.id", "kind": "spells"}]}`,
			`{"a": {"name": "A", "School": {"id": "a"}}}`),
			"key_unknown", `references.0.path: selects nothing, since no definition has a field "scool"; did you mean "School"?`},
		"schema, vast": {declaring(`{"schema": {"properties": {"n": {"minimum": 1}}}}`,
			`{"a": {"n": 1e999999999}}`), "SCHEMA_VIOLATION", "too long, large or small"},
		"a lost file causes no further faults": {single(define("cards/a.json", "{"), patch("cards/a.json#zap", "{}"),
			define("runs/a.json", `{"r": {"startingCards": ["zap"]}}`), define("relics/a.json", `{"r": 1}`)),
			"JSON_INVALID DEFINITION_INVALID", "p/3.json"},
	} {
		t.Run(name, func(t *testing.T) { requireDiagnostics(t, c.files, c.codes, c.message) })
	}
}

func TestFindingsPointAtTheFileThatWroteThem(t *testing.T) {
	result := single(
		define("kinds/a.json", `{"spells": {"schema": {"properties": {"level": {"type": "integer"}}}}}`),
		define("spells/a.json", "[{\"id\": \"a\", \"level\": 1},\n {\"id\": \"b\", \"level\": \"x\"}, {\"id\": \"c\"}]", `"idKey": "id"`),
		patch("spells/a.json#a", "{\r\n\t\"level\": 1.5}"),
		patch("spells/a.json", `{"b": {"more": 1}, "c": {"level": true}}`),
	).compile(t)
	var places []string
	for _, d := range result.Diagnostics {
		places = append(places, fmt.Sprintf("%s:%d:%d %s", d.File, d.Line, d.Column, d.Pointer))
	}
	require.Equal(t, []string{"p/1.json:2:23 /1/level", "p/2.json:2:11 /level", "p/3.json:1:35 /c/level"}, places)
	require.Equal(t, "p/2.json:2:11: error SCHEMA_VIOLATION: spells/a level: got number, want integer\n"+
		"    \"level\": 1.5}\n"+
		"             ^", result.Diagnostics[1].String())
}

func TestABrokenSettingBlocksOnlyItself(t *testing.T) {
	files := single(zap).plus(folder{"p/settings/other.json": `{"settingId": "other", "packages": 1}`})
	require.Equal(t, "setting_invalid", codes(files.compileWith(t, compiler.Options{Setting: "tiny"})))
	require.Equal(t, "SETTING_INVALID", codes(files.compileWith(t, compiler.Options{Setting: "other"})))
	require.Equal(t, "SETTING_NOT_FOUND", codes(files.compileWith(t, compiler.Options{Setting: "tin"})))
}

func TestRoots(t *testing.T) {
	result := single(zap).compileWith(t, compiler.Options{Roots: []string{"p", "_game/", ".", "gone"}})
	require.Equal(t, "package_root_missing", codes(result))
	require.NotNil(t, result.Snapshot)
}

func TestLimits(t *testing.T) {
	files := single(define("cards/a.json", `{"a": {"b": [[[[]]]]}}`+strings.Repeat(" ", 978)))
	total := 0
	for _, text := range files {
		total += len(text)
	}
	for flag, limits := range map[string]func(slack int) compiler.Limits{
		"--max-file-bytes":   func(slack int) compiler.Limits { return compiler.Limits{FileBytes: int64(1000 + slack)} },
		"--max-files":        func(slack int) compiler.Limits { return compiler.Limits{Files: len(files) + slack} },
		"--max-bundle-bytes": func(slack int) compiler.Limits { return compiler.Limits{BundleBytes: int64(total + slack)} },
		"--max-json-depth":   func(slack int) compiler.Limits { return compiler.Limits{Depth: 6 + slack} },
	} {
		require.Empty(t, files.compileWith(t, compiler.Options{Limits: limits(0)}).Diagnostics, flag)
		over := files.compileWith(t, compiler.Options{Limits: limits(-1)})
		require.Nil(t, over.Snapshot, flag)
		require.Len(t, over.Diagnostics, 1, flag)
		require.Contains(t, over.Diagnostics[0].Message, flag)
	}
}

func TestExponentialWorkIsRefused(t *testing.T) {
	t.Run("versions", func(t *testing.T) {
		var wanted, packages []string
		for i := range 40 {
			wanted, packages = append(wanted, fmt.Sprint("a", i)), append(packages, fmt.Sprintf("a%d@1", i), fmt.Sprintf("a%d@2", i))
		}
		requireDiagnostics(t, graph(strings.Join(wanted, ",")+",z", append(packages, "z gone")...),
			"RESOLUTION_TOO_COMPLEX PACKAGE_MISSING", "z 1.0.0 -> gone")
	})
	t.Run("schemas", func(t *testing.T) {
		defs := `"d40": {"type": "object"}`
		for i := range 40 {
			defs += fmt.Sprintf(`, "d%d": {"allOf": [{"$ref": "#/$defs/d%d"}, {"$ref": "#/$defs/d%[2]d"}]}`, i, i+1)
		}
		requireDiagnostics(t, declaring(`{"schema": {"$ref": "#/$defs/d0", "$defs": {`+defs+`}}}`, `{"a": {}}`),
			"KIND_SCHEMA_INVALID", "takes too long")
	})
}

func TestALongerNameIsNoSlip(t *testing.T) {
	require.Empty(t, codes(single(define("subraces/a.json", "{}")).compile(t)))
}

func TestPatchesCannotRereadALargeTargetWithoutEnd(t *testing.T) {
	boards := define("boards/a.json", `{"b": {"map": "`+strings.Repeat(".", 10_000)+`"}}`)
	hash := single(boards).snapshot(t).Manifest.Artifacts[0].Hash
	patched := func(times int) string {
		entries := slices.Repeat([]entry{patch("boards/a.json", "{}", `"expectedHash": "`+hash+`"`)}, times)
		return codes(single(append([]entry{boards}, entries...)...).compileWith(t,
			compiler.Options{Limits: compiler.Limits{BundleBytes: 20_000}}))
	}
	require.Empty(t, patched(7))
	require.Equal(t, "LIMIT_EXCEEDED", patched(20))
}

func TestDiagnosticsAreBounded(t *testing.T) {
	result := single(define("cards/a.json", "["+strings.Repeat("1,", 600)+"]", `"idKey": "id"`)).compile(t)
	require.Len(t, result.Diagnostics, 501)
	require.Contains(t, result.Diagnostics[500].Message, "100 more errors")
}

func TestLinksAreRefused(t *testing.T) {
	for link, want := range map[string]string{
		"p/data/0.json":  "PACKAGE_LINK_REJECTED",
		"p/data":         "PACKAGE_LINK_REJECTED",
		"p":              "PACKAGE_MISSING PACKAGE_LINK_REJECTED",
		manifest:         "PACKAGE_MISSING PACKAGE_LINK_REJECTED",
		tinyFile:         "SETTING_PATH_INVALID",
		"_game/settings": "SETTING_PATH_INVALID",
	} {
		files, err := compiler.NewFiles(single(zap).edit(manifest, "0.json", "data/0.json").plus(folder{"p/data/0.json": zap.file}).bytes())
		require.NoError(t, err)
		root, outside := t.TempDir(), filepath.Join(t.TempDir(), "moved")
		require.NoError(t, os.CopyFS(root, files))
		require.NoError(t, os.Rename(filepath.Join(root, link), outside))
		require.NoError(t, os.Symlink(outside, filepath.Join(root, link)))
		require.Equal(t, want, codes(compiler.Compile(os.DirFS(root), compiler.Options{})), link)
	}
}

func TestUnsafeUploadsAreRefused(t *testing.T) {
	for _, name := range []string{"", "../a", `a\..\b`, "/etc/a", `C:\a`, "./a", "a\x00", "d//f", `d\f`, "d/f/g", "d"} {
		_, err := compiler.NewFiles(map[string][]byte{"d/f": nil, name: nil})
		require.Equal(t, model.BadUserInput, model.CodeOf(err), name)
	}
}

func TestTheSourcesAreOnlyWhatIsRead(t *testing.T) {
	files, err := compiler.NewFiles(single(zap).plus(folder{"p/.env": "secret", "p/unlisted.json": "{}"}).bytes())
	require.NoError(t, err)
	result := compiler.Compile(files, compiler.Options{})
	require.NotNil(t, result.Snapshot)
	var want []model.SourceFile
	for name, data := range single(zap).bytes() {
		want = append(want, compiler.FileOf(name, data).SourceFile)
	}
	require.ElementsMatch(t, want, result.Sources.Files)
}
