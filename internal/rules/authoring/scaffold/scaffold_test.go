package scaffold_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/scaffold"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/model"
)

var options = scaffold.Options{Name: `Zoë's "game"`, Server: "http://127.0.0.1:4400/"}

func folderOf(files map[string]string) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

// apply writes a plan into a folder, and compiles that.
func apply(t *testing.T, folder fstest.MapFS, options scaffold.Options) (scaffold.Result, compiler.Result) {
	t.Helper()
	plan := scaffold.Plan(t.Context(), folder, options)
	require.False(t, model.HasErrors(plan.Diagnostics), "%v", plan.Diagnostics)
	for _, file := range plan.Files {
		require.Equal(t, file.Exists, folder[file.Path] != nil, file.Path)
		folder[file.Path] = &fstest.MapFile{Data: file.Data}
	}
	result := compiler.Compile(folder, compiler.Options{})
	require.NotNil(t, result.Snapshot, "%v", result.Diagnostics)
	return plan, result
}

func initialise(t *testing.T, folder fstest.MapFS) (*content.Snapshot, []model.Diagnostic) {
	t.Helper()
	plan, result := apply(t, folder, options)
	require.Empty(t, result.Diagnostics)
	require.Equal(t, "default", result.Setting)
	require.Equal(t, options.Name, result.Presentation.DisplayName)
	return result.Snapshot, plan.Diagnostics
}

func TestEmptyFolder(t *testing.T) {
	folder := folderOf(map[string]string{"README.md": "", ".vscode/settings.json": "{}"})
	snapshot, diagnostics := initialise(t, folder)
	require.Empty(t, diagnostics)
	require.Equal(t, []string{"creatures", "items", "kinds", "translations"}, snapshot.Kinds())
	for name, schema := range map[string]string{
		"package.json": "package", "settings/default.json": "setting", "content/kinds.json": "kinds", "content/translations.json": "translations",
	} {
		require.Contains(t, string(folder[name].Data), `"$schema": "http://127.0.0.1:4400/schemas/`+schema+`.schema.json"`)
	}
}

func TestExistingData(t *testing.T) {
	snapshot, diagnostics := initialise(t, folderOf(map[string]string{
		"Magic-Schools.JSON": `[{"id": 1, "slug": "a", "key": "k"}, {"id": 1, "slug": "b"}]`,
		"data/foes.json":     `{"$comment": "", "eel": {}}`,
		"Game Config.json":   `{"gravity": 9.8}`,
		"names.json":         `["Ana"]`,
	}))
	require.Equal(t, []string{"foes", "game config", "magic-schools"}, snapshot.Kinds())
	require.NotNil(t, snapshot.Definition("magic-schools", "b"))
	require.NotNil(t, snapshot.Definition("foes", "eel"))
	require.NotNil(t, snapshot.Definition("game config", "Game-Config"))
	require.Len(t, diagnostics, 1)
	require.Equal(t, "names.json", diagnostics[0].File)
}

func TestRefusals(t *testing.T) {
	for name, code := range map[string]string{
		"package.json": "PACKAGE_EXISTS", "mod/package.json": "PACKAGE_EXISTS", "broken.json": "JSON_INVALID",
	} {
		plan := scaffold.Plan(t.Context(), folderOf(map[string]string{name: "{"}), options)
		require.Empty(t, plan.Files)
		require.Len(t, plan.Diagnostics, 1)
		require.Equal(t, code, plan.Diagnostics[0].Code)
	}
}
