package edit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

var owner = model.PackageRef{Key: "game", Version: "1.0.0"}

func packages() edit.Packages {
	return edit.Packages{Files: map[string][]byte{
		"game/package.json": []byte(`{"packageId": "game", "version": "1.0.0", "content": [ // the beasts
			{"kind": "beasts", "sourcePath": "map.json", "artifactPath": "beasts/map.json"},
			{"kind": "beasts", "sourcePath": "data\\list.json", "artifactPath": "beasts/list.json", "idKey": "id"},
			{"kind": "beasts", "sourcePath": "one.json", "artifactPath": "beasts/one.json", "definitionId": "elk"}
		]}`),
		"game/settings/default.json": []byte(`{"settingId": "default", "packages": [{"packageId": "game"}]}`),
		"game/map.json":              []byte(`{"ant": {"hp": 1}, /* c */ "bat": {"hp": 5}}`),
		"game/data/list.json":        []byte(`[{"id": "cat", "hp": 1}, /* c */ {"id": "dog", "hp": 5}]`),
		"game/one.json":              []byte(`{/* c */ "hp": 5}`),
	}}
}

func TestReviseChangesOnlyTheDefinitionInEachShapeOfFile(t *testing.T) {
	p := packages()
	before, err := p.Compile(nil)
	require.NoError(t, err)
	for key, name := range map[string]string{"bat": "game/map.json", "dog": "game/data/list.json", "elk": "game/one.json"} {
		file, err := p.Revise(owner, before.Snapshot.Definition("beasts", key), func(body *jsondoc.Value) *jsondoc.Value {
			body.Set("hp", jsondoc.NewInt(9))
			return body
		})
		require.NoError(t, err)
		require.Equal(t, name, file.Path)
		require.Equal(t, strings.Replace(string(p.Files[name]), "5", "9", 1), string(file.Data))
	}
}

func TestAddListsTheNewFileInTheManifest(t *testing.T) {
	p := packages()
	files, err := p.Add(owner, "beasts", "fox", "fox.json", contenttest.JSON(t, `{"hp": 3}`))
	require.NoError(t, err)
	require.Nil(t, files[0].Original)
	require.Contains(t, string(files[1].Data), "// the beasts")
	after, err := p.Compile(files)
	require.NoError(t, err)
	require.Equal(t, `{"hp":3}`, after.Snapshot.Definition("beasts", "fox").Body.String())

	_, err = p.Add(model.PackageRef{Key: "other"}, "beasts", "fox", "fox.json", jsondoc.NewObject())
	require.ErrorContains(t, err, "not among the files")
}
