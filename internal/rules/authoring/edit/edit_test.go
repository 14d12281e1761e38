package edit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

var shapes = game(`// the beasts
	{"kind": "beasts", "sourcePath": "map.json"},
	{"kind": "beasts", "sourcePath": "data\\list.json", "idKey": "id"},
	{"kind": "beasts", "sourcePath": "one.json", "definitionId": "elk"},
	{"kind": "beasts", "sourcePath": "each/*.yml", "each": "file"},
	{"kind": "beasts", "sourcePath": "documents.yml", "idKey": "id"},
	{"kind": "beasts", "sourcePath": "table.csv"}`, files{
	"map.json":       `{"ant": {"hp": 1}, /* c */ "bat": {"hp": 5}}`,
	"data/list.json": `[{"id": "cat", "hp": 1}, /* c */ {"id": "dog", "hp": 5}]`,
	"one.json":       `{/* c */ "hp": 5}`,
	"each/gnu.yml":   "hp: 5 # c",
	"documents.yml":  "id: hen\n--- # c\nid: ibis\nhp: 5\n",
	"table.csv":      "id,hp\njay,5",
})

func TestReviseChangesOnlyTheDefinitionInEachShapeOfFile(t *testing.T) {
	base := open(t, shapes)
	for _, key := range []string{"bat", "dog", "elk", "gnu", "ibis", "jay"} {
		e := base.Apply(nil)
		require.NoError(t, e.Revise(base.Result.Snapshot.Definition("beasts", key), func(body *jsondoc.Value) *jsondoc.Value {
			body = body.Shallow()
			body.Set("hp", jsondoc.NewInt(9))
			return body
		}))
		require.Len(t, e.Files, 1)
		require.Equal(t, strings.Replace(shapes[e.Files[0].Path], "5", "9", 1), string(e.Files[0].Data))
		require.Equal(t, "9", e.Definition("beasts", key).Get("hp").Text)
	}
}

func TestDocumentsOfAYAMLFileComeAndGo(t *testing.T) {
	added := change(t, "beasts/kea", `{"hp": 2}`)
	added.Beside = "hen"
	_, written := mustApply(t, shapes, added)
	require.Equal(t, shapes["documents.yml"]+"---\nid: kea\nhp: 2\n", written["documents.yml"])
	_, written = mustApply(t, shapes, change(t, "beasts/hen", ""))
	require.Equal(t, "id: ibis\nhp: 5\n", written["documents.yml"])
}

func TestAddListsTheNewFileInTheManifest(t *testing.T) {
	e := open(t, shapes).Apply(nil)
	require.NoError(t, e.Add(0, "beasts", "fox", "fox.json", contenttest.JSON(t, `{"hp": 3}`)))
	require.Contains(t, shapes.with(e)["package.json"], "// the beasts")
	require.Equal(t, `{"hp":3}`, e.Compile().Snapshot.Definition("beasts", "fox").Body.String())
	require.ErrorContains(t, e.Add(0, "beasts", "owl", "MAP.json", jsondoc.NewObject()), "is in the way")

	e, _ = mustApply(t, shapes, change(t, "plants/oak", `{"name": "Oak"}`), change(t, "plants/an elm", "{}"))
	require.Len(t, e.Compile().Snapshot.Definitions("plants"), 2)
}
