package ruleset_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
)

func basePackage(t *testing.T) string {
	fen := rulesettest.Fen(t, "/catalogs/-", beastsHeader, "/layers", layerA(``))
	return fmt.Sprintf(`{"rulesets":{"fen":%s},"ruleset-catalogs":{"fen.beasts":%s}}`, fen, beastsFile)
}

func TestLayersFromOtherPackages(t *testing.T) {
	snapshot := contenttest.Snapshot(t, basePackage(t),
		`{"ruleset-layers":{"zeal":{"ruleset":"fen","label":"Zeal","conflicts":["a","calm"],"gm":{"guidance":"Zeal."}}}}`,
		`{"ruleset-layers":{"any key":{"ruleset":"fen","id":"calm","label":"Calm","catalogs":[{"id":"beasts","hide":{"filter":"size",`+
			`"above":2}}]}}}`)
	require.Empty(t, ruleset.Check(snapshot))
	r := ruleset.FromSnapshot(snapshot, "fen")

	require.Equal(t, []string{"zeal"}, applied(apply(r, "calm", "zeal")), "the earlier package wins")
	l := apply(r, "calm", "zeal", "a")
	require.Equal(t, []string{"a", "calm"}, applied(l))
	require.Equal(t, []string{"wolf"}, shown(l, "beasts"))
	require.JSONEq(t, `{"id":"zeal","label":"Zeal","conflicts":["a","calm"],"gm":{"guidance":"Zeal."}}`, document(l).At("/layers/1").String())

	var texts []string
	ruleset.DefinitionTexts(snapshot, snapshot.Definition(ruleset.KindCatalogs, "fen.beasts"), func(pointer, text string) {
		texts = append(texts, pointer+" "+text)
	})
	require.Equal(t, []string{"/entries/0/label Wolf", "/entries/1/label Bear"}, texts)
}

func TestFindingsNameTheirDefinition(t *testing.T) {
	var many []string
	for i := range 49 {
		many = append(many, fmt.Sprintf(`"l%02d":{"ruleset":"fen","label":"L"}`, i))
	}
	borrowing := func(key, lender string) string {
		fen := rulesettest.Fen(t, "/id", `"`+key+`"`, "/catalogs/0/from", `{"ruleset":"`+lender+`","catalog":"spells"}`)
		return fmt.Sprintf(`%q:%s`, key, fen)
	}
	for want, added := range map[string]string{
		`ruleset-layers x id: "a" is the id of another layer`: `{"ruleset-layers":{"x":{"ruleset":"fen","id":"a","label":"A"}}}`,
		`ruleset-layers x currencies.removeUnits.0: "bit" is the small`: `{"ruleset-layers":{"x":{"ruleset":"fen","label":"X",` +
			`"currencies":{"removeUnits":["bit"]}}}}`,
		`ruleset-layers x ruleset: no package of this setting defines`: `{"ruleset-layers":{"x":{"ruleset":"fan","label":"X"}}}`,
		`ruleset-layers x ruleset: is required`:                        `{"ruleset-layers":{"x":{"label":"X"}}}`,
		`ruleset-layers l48 fen already has 48 layers`:                 `{"ruleset-layers":{` + strings.Join(many, ",") + `}}`,
		`ruleset-catalogs fen.birds "fen.birds" is no catalog's file`:  `{"ruleset-catalogs":{"fen.birds":{}}}`,
		`rulesets bog id: is "fen", but the definition's key is "bog"`: `{"rulesets":{"bog":` + string(rulesettest.Fen(t)) + `}}`,
		`rulesets bog catalogs.0.from.ruleset: no package`:             `{"rulesets":{` + borrowing("bog", "moor") + `}}`,
		`rulesets moor catalogs.0.from.ruleset: "bog" borrows from`: `{"rulesets":{` + borrowing("bog", "moor") + "," +
			borrowing("moor", "bog") + `}}`,
	} {
		findings := ruleset.Check(contenttest.Snapshot(t, basePackage(t), added))
		require.Len(t, findings, 1, want)
		require.Contains(t, findings[0].Definition.Kind+" "+findings[0].Definition.Key+" "+findings[0].Diagnostic().Message, want)
	}
	snapshot := contenttest.Snapshot(t, basePackage(t), `{"rulesets":{`+borrowing("bog", "fen")+`}}`)
	require.Empty(t, ruleset.Check(snapshot))
	require.Len(t, ruleset.InSnapshot(snapshot), 2)
}

func TestNestingIsBoundedInPackagesToo(t *testing.T) {
	snapshot := contenttest.Snapshot(t, basePackage(t))
	deep := jsondoc.NewObject()
	for range jsondoc.DefaultMaxDepth {
		deep = jsondoc.NewArray(deep)
	}
	snapshot.Definition(ruleset.KindCatalogs, "fen.beasts").Body.At("/entries/0").Set("mechanics", deep)
	require.Equal(t, jsondoc.CodeTooDeep, ruleset.Check(snapshot)[0].Code)
	require.Empty(t, ruleset.InSnapshot(snapshot))
}

func TestAPatchChangesARulesetAndItsCatalog(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	compile := func(patch string) compiler.Result {
		return compiler.Compile(fstest.MapFS{
			"settings/game.json": file(`{"settingId": "game", "packages": [{"packageId": "base"}]}`),
			"package.json": file(`{"packageId": "base", "version": "1.0.0", "content": [
				{"kind": "rulesets", "sourcePath": "fen.json", "artifactPath": "rulesets/all.json"},
				{"kind": "ruleset-catalogs", "sourcePath": "beasts.json", "artifactPath": "ruleset-catalogs/all.json"},
				{"operation": "patch", "sourcePath": "patch.json", "target": {"kind": "rulesets", "artifactPath": "rulesets/all.json",
					"definitionId": "fen"}},
				{"operation": "patch", "sourcePath": "cull.json", "target": {"kind": "ruleset-catalogs",
					"artifactPath": "ruleset-catalogs/all.json", "definitionId": "fen.beasts"}}]}`),
			"fen.json":    file(`{"fen": ` + string(rulesettest.Fen(t, "/catalogs/-", beastsHeader)) + `}`),
			"beasts.json": file(`{"fen.beasts": ` + beastsFile + `}`),
			"patch.json":  file(patch),
			"cull.json":   file(`{"entries": [{"id": "hare", "label": "Hare", "creature": {}}]}`),
		}, compiler.Options{})
	}
	patched := compile(`{"name": "Deep Fen"}`)
	require.Empty(t, patched.Diagnostics)
	r := ruleset.FromSnapshot(patched.Snapshot, "fen")
	require.Equal(t, "Deep Fen", r.Name.Source)
	require.Equal(t, []string{"hare"}, shown(apply(r), "beasts"))

	fault := compile(`{"gm": {"checkGuidance": "[roll]"}}`).Diagnostics[0]
	require.Equal(t, "patch.json /gm/checkGuidance", fault.File+" "+fault.Pointer)
}

func TestAnOverrideOfWhatIsNotDisplayedDrawsAWarning(t *testing.T) {
	for pointer, isShown := range map[string]bool{
		"/name": true, "/sheet/fields/0/values/0": true, "/catalogs/0/entries/1/rows/0/values/name": true,
		"/id": false, "/gm/checkGuidance": false, "/sheet/fields/0/values/1": false, "/sheet/fields/0/values": false,
		"/catalogs/0/entries/1/rows/0/values/harm": false, "/catalogs/0/entries/9/label": false, "/catalogs/00/label": false,
	} {
		findings := ruleset.CheckTranslations(contenttest.Snapshot(t, basePackage(t),
			fmt.Sprintf(`{"translations":{"fr":{"_meta":{"locale":"fr"},"overrides":{"rulesets":{"fen":{%q:"Marais"}}}}}}`, pointer)))
		require.Equal(t, isShown, len(findings) == 0, pointer)
	}
}
