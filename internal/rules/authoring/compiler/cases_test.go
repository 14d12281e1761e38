package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	zapHash  = "17f27bfcb65c6925aedec5a1ab7ea7f797011b39ebbd9839149fdf86b74abc65"
	zapBody  = `{"cardId":"zap","hp":5}`
	tinyHash = "7f7027910e837e503c74dbef28fbfee0ba533c167b4f575962283ec6ba34cdc3"
	tinyFile = "_game/settings/tiny.json"
)

var zap = define("cards/a.json", `{"zap": {"hp": 5}}`)

func expecting(hash string) string { return `"expectedHash": "` + hash + `"` }

func TestResolution(t *testing.T) {
	inRange := func(versions string) folder {
		return graph("a@"+versions, "a@1.2.0", "a@1.9.0", "a@2.0.0-beta", "a@2.0.0")
	}
	for name, c := range map[string]struct {
		files folder
		chain string
	}{
		"a missing number is zero":     {graph("a@1.4.0", "a@1.4"), "a@1.4"},
		"pre-releases compare as text": {graph("a", "a@1.0.0-rc.9", "a@1.0.0-rc.10"), "a@1.0.0-rc.9"},
		"caret range":                  {inRange("^1.2"), "a@2.0.0-beta"},
		"wildcard range":               {inRange("1.x"), "a@1.9.0"},
		"tilde range":                  {inRange("~1.2"), "a@1.2.0"},
		"exact version":                {inRange("1.9"), "a@1.9.0"},
		"a lower version that fits":    {graph("a,b@1", "a@2 b@^2", "a@1 b@^1", "b@1", "b@2"), "b@1 a@1"},
		"the listed order is kept":     {graph("zinc,alum", "zinc@1", "alum@1"), "zinc@1 alum@1"},
		"a dependency comes first":     {graph("a,m,z", "a@1 z", "m@1", "z@1"), "z@1 a@1 m@1"},
		"dependencies go by key":       {graph("r", "r@1 b z", "b@1", "z@1 a", "a@1"), "a@1 b@1 z@1 r@1"},
		"repeated keys combine":        {graph("a@>1,a@<3", "a@1", "a@2", "a@3"), "a@2"},
		"an earlier choice is freed":   {graph("a,z", "a@2 only", "a@1", "only@1", "z@1 a@1"), "a@1 z@1"},
		"a missing package":            {graph("a", "a@2 gone", "a@1"), "a@1"},
		"a conflict out of range":      {graph("a,b", "a@1 !b@2", "b@1"), "a@1 b@1"},
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, c.chain, strings.Join(c.files.snapshot(t).Manifest.Chain, " ")) })
	}
}

func TestBodies(t *testing.T) {
	board := func(body, change string) folder {
		return single(define("boards/a.json", `{"zap": `+body+`}`), patch("boards/a.json#zap", change))
	}
	for name, c := range map[string]struct {
		files folder
		body  string
	}{
		"keys in any letter case": {single(define("cards/a.json", zap.file, `"OPERATION": "DEFINITION"`)), zapBody},
		"a backslash in a path": {
			single(zap).edit("p/package.json", "0.json", `data\\zap.json`).plus(folder{"p/data/zap.json": zap.file, "p/0.json": removed}), zapBody,
		},
		"an unknown kind":         {single(define("spells/a.json", zap.file)), `{"hp":5}`},
		"a map file":              {single(zap), zapBody},
		"a single definition":     {single(define("cards/a.json", `{"hp": 5}`, `"definitionId": "zap"`)), zapBody},
		"an id key in any case":   {single(define("cards/a.json", `{"zap": {"CardId": "zap"}}`)), `{"CardId":"zap"}`},
		"one key in two kinds":    {single(zap, define("actions/a.json", `{"zap": {}}`)), `{"actionId":"zap"}`},
		"a matching hash":         {single(zap, patch("cards/a.json#zap", `{"hp": 6}`, expecting(zapHash))), `{"cardId":"zap","hp":6}`},
		"merge":                   {board(`{"l": [1, 2], "o": {"x": 1, "y": 2}}`, `{"l": [9], "o": {"y": null}}`), `{"l":[9],"o":{"x":1}}`},
		"null in a new value":     {board(`{}`, `{"n": {"k": null}}`), `{"n":{"k":null}}`},
		"merge keeps letter case": {board(`{"Max": 1}`, `{"max": 2}`), `{"Max":1,"max":2}`},
		"replace":                 {single(zap, patch("cards/a.json#zap", `{"mp": 1}`, `"patchStrategy": "Replace"`)), `{"cardId":"zap","mp":1}`},
		"object over array":       {board(`{"a": [1]}`, `{"a": {"k": null, "b": 1}}`), `{"a":{"b":1}}`},
		"removed, re-added": {
			single(zap, patch("cards/a.json", `{"zap": null}`), patch("cards/a.json", `{"zap": {"mp": 1}}`)), `{"cardId":"zap","mp":1}`,
		},
		"artifact replaced": {single(define("cards/a.json", `{"a": {}}`), patch("cards/a.json", zap.file, `"patchStrategy": 1`)), zapBody},
		"annotations": {
			single(define("cards/a.json", "\uFEFF{\"$schema\": \"x\", // why\r\n\"$comment\": \"y\", \"zap\": {\"hp\": 5,},}")), zapBody,
		},
		"array": {single(define("cards/a.json", `[{"id": 7}, {"id": "zap"}]`, `"idKey": "id"`),
			patch("cards/a.json#zap", `{"hp": 1}`)), `{"hp":1,"id":"zap"}`},
		"a decomposed name": {
			single(zap).edit("p/package.json", "0.json", "é.json").plus(folder{"p/e\u0301.json": zap.file, "p/0.json": removed}), zapBody,
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := c.files.compile(t)
			require.Contains(t, []string{"", "patch_near_miss"}, codes(result))
			snapshot := result.Snapshot
			require.Equal(t, c.body, snapshot.Definition(snapshot.Kinds()[0], "zap").Body.String())
		})
	}
}

func launching(launch string, entries ...entry) folder {
	return single(entries...).edit(tinyFile, `"packages"`, `"launch": `+launch+`, "packages"`)
}

func TestRefusals(t *testing.T) {
	runs := define("runs/a.json", `{"r1": {}, "r2": {}}`)
	for name, c := range map[string]struct {
		files          folder
		codes, message string
	}{
		"bad operation": {
			single(define("cards/a.json", "{}", `"operation": "remove"`)), "PACKAGE_MANIFEST_INVALID", "must be definition or patch",
		},
		"bad operation, unused": {
			single(zap).with("q", define("cards/a.json", "{}", `"operation": "remove"`)), "package_manifest_invalid", "does not use this package",
		},
		"ids differ in case":  {graph("moss", "Moss@1", "moss@2"), "PACKAGE_ID_CASE_COLLISION package_id_case_collision", `"Moss"`},
		"a version with v":    {graph("a", "a@v1.4.0"), "PACKAGE_MISSING PACKAGE_VERSION_INVALID", "until its package.json is mended"},
		"no version in range": {graph("a@>=1.3 <1.9", "a@1.2.0", "a@1.9.0"), "VERSION_UNSATISFIED", "there are 1.9.0, 1.2.0"},
		"conflict":            {graph("a,b", "a@2 !b", "a@1", "b@1"), "PACKAGE_CONFLICT", "a 2 cannot be used with b 1"},
		"cycle":               {graph("a", "a b", "b a"), "DEPENDENCY_CYCLE", "a -> b -> a"},
		"dot in a path":       {single(zap).edit("p/package.json", "0.json", "./0.json"), "PATH_INVALID", `segment "."`},
		"parent in a path":    {single(zap).edit("p/package.json", "0.json", "data/../0.json"), "PATH_INVALID", `segment ".."`},
		"upper-case prefix":   {single(zap).edit("p/package.json", "cards/a", "Cards/a"), "PATH_INVALID", `in lower case: "cards/"`},
		"id is not the key":   {single(define("cards/a.json", `{"zap": {"cardId": "Zap"}}`)), "DEFINITION_ID_MISMATCH", `cardId is "Zap"`},
		"no definitionId":     {single(define("cards/a.json", `{"cardId": "zap"}`)), "DEFINITION_INVALID", `add "definitionId"`},
		"repeated key":        {single(zap, define("cards/b.json", zap.file)), "DEFINITION_DUPLICATE", `already in "cards/a.json"`},
		"wrong hash": {single(zap, patch("cards/a.json#zap", "{}",
			expecting(single(define("boards/a.json", zap.file)).snapshot(t).Definition("boards", "zap").Hash))), "PATCH_HASH_MISMATCH", zapHash},
		"patch changes the id": {single(zap, patch("cards/a.json#zap", `{"cardId": "zip"}`)), "DEFINITION_ID_MISMATCH", `"zip"`},
		"removed but referenced": {single(zap, define("runs/a.json", `{"r": {"startingCards": ["zap"]}}`),
			patch("cards/a.json", `{"zap": null}`)),
			"REFERENCE_MISSING", "runs/r startingCards.0: names cards/zap"},
		"hash before a patch": {game("r").with("p", zap).with("q p", patch("cards/a.json#zap", `{"hp": 6}`, expecting(zapHash))).
			with("r q", patch("cards/a.json#zap", `{"hp": 7}`, expecting(zapHash))), "PATCH_HASH_MISMATCH", `last changed by q 1.0.0 in "0.json"`},
		"patch before target": {
			game("addon", "core").with("core", zap).with("addon", patch("cards/a.json#zap", "{}")), "PATCH_TARGET_MISSING", "core defines it later",
		},
		"patch without dependency": {
			game("core", "addon").with("core", zap).with("addon", patch("cards/a.json#zap", "{}")), "patch_without_dependency", "addon patches core",
		},
		"mode of another run": {launching(`{"runDefinitionId": "r1", "modeId": "m"}`, runs,
			define("modes/a.json", `{"m": {"runDefinitionId": "r2"}}`)),
			"SETTING_LAUNCH_INVALID", `is for the run "r2"`},
	} {
		t.Run(name, func(t *testing.T) { requireDiagnostics(t, c.files, c.codes, c.message) })
	}
}

func requireDiagnostics(t *testing.T, files folder, wantCodes, message string) {
	t.Helper()
	result := files.compile(t)
	require.Equal(t, wantCodes, codes(result), "%v", result.Diagnostics)
	require.Contains(t, fmt.Sprint(result.Diagnostics), message)
	require.Equal(t, wantCodes != strings.ToLower(wantCodes), result.Snapshot == nil)
}

func TestProvenance(t *testing.T) {
	snapshot := game("q").with("p", define("boards/a.json", `{"b1": {"w": 3, "h": 4, "tag": 1, "tags": [1], "none": null}}`)).
		with("q p", patch("boards/a.json", `{"b1": {"w": 5, "tag": null}, "b2": {}}`)).snapshot(t)
	var got []string
	for _, origin := range snapshot.Provenance(snapshot.Definition("boards", "b1")) {
		got = append(got, fmt.Sprint(origin))
	}
	require.Equal(t, []string{"{ {q 1.0.0} 0.json PATCH}", "{/h {p 1.0.0} 0.json DEFINITION}", "{/tags {p 1.0.0} 0.json DEFINITION}",
		"{/tags/0 {p 1.0.0} 0.json DEFINITION}", "{/w {q 1.0.0} 0.json PATCH}"}, got)
	require.Equal(t, 0, snapshot.Definition("boards", "b1").PackageIndex)
	require.Equal(t, 1, snapshot.Definition("boards", "b2").PackageIndex)
}

func TestCases26To28CanonicalForm(t *testing.T) {
	snapshot := single(define("boards/a.json", `{"26": {"b":1.50, "a":[1E3,-0], "Z":null},
		"27": {"t":"d'é+<\"\/\n😀"}, "28": {"\uFF21":1,"😀":2}}`)).snapshot(t)
	require.Equal(t, "4fe6c962f4ce350b738b88efc6b055d1e6de800e86dcd5582ec278dfb6eef314", snapshot.Definition("boards", "26").Hash)
	require.Equal(t, "cf4bab10f7e3a7c00fc0c174521aa9cfda07c8a3e652169d749f5f849d626688", snapshot.Definition("boards", "27").Hash)
	require.Contains(t, string(snapshot.Bundle()), `"28":{"\uD83D\uDE00":2,"\uFF21":1}`)
}

func TestCases29And31Revision(t *testing.T) {
	tiny := func() folder { return single(define("boards/a.json", `{"b1": {"w": 3}}`)) }
	require.Equal(t, tinyHash, tiny().snapshot(t).Manifest.Revision)
	require.Equal(t, tinyHash, tiny().edit(tinyFile, `"packages"`, `"description": "new", "packages"`).snapshot(t).Manifest.Revision)
	require.NotEqual(t, tinyHash, tiny().edit("p/package.json", "1.0.0", "1.0.1").snapshot(t).Manifest.Revision)
}

func TestTheLaunchPlayerIsNeverLookedUp(t *testing.T) {
	result := launching(`{"runDefinitionId": "r", "modeId": "m", "playerEntityId": "nobody"}`,
		define("runs/a.json", `{"r": {}}`), define("modes/a.json", `{"m": {}}`)).compile(t)
	require.Empty(t, result.Diagnostics)
	require.Equal(t, "nobody", result.Presentation.Launch.PlayerEntityID)
	require.Equal(t, "tiny", result.Presentation.DisplayName)
}
