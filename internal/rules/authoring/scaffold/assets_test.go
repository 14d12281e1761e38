package scaffold_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/scaffold"
)

const picture = `<svg width="1" height="1"/>`

func gameWithMedia() fstest.MapFS {
	return folderOf(files{
		"items.csv": "id,icon,frames[],cry\naxe,art/axe.svg,art/axe.svg|art/more/Bow.SVG,hit.ogg\nbow,,,miss.ogg\n",
		"hit.ogg":   "sound", "art/axe.svg": picture, "art/more/Bow.SVG": picture,
		"art/.old/axe.svg": picture, "settings/logo.svg": picture, "notes.txt": "",
	})
}

func TestAssetsAreGuessed(t *testing.T) {
	plan, result := apply(t, gameWithMedia(), inferring)
	require.Empty(t, plan.Diagnostics)
	require.Empty(t, result.Diagnostics)
	require.Equal(t, "items: axe bow; package-assets: art/axe.svg art/more/Bow.SVG hit.ogg", outline(result.Snapshot))
	require.Equal(t, `["frames[]","icon"]`, result.Snapshot.Kind("items").Declaration.Body.Get("assets").String())
	require.Contains(t, plan.Guesses, scaffold.Guess{
		Subject: "items.cry", Conclusion: "may name assets, but this is not declared",
		Evidence: `1 of its 2 values are not paths of files, such as "miss.ogg"`,
	})

	_, result = apply(t, gameWithMedia(), options)
	require.Equal(t, "items: axe bow", outline(result.Snapshot))
}

func TestAnAssetThatIsTooLargeIsLeftOutAlone(t *testing.T) {
	folder := folderOf(files{"gear.csv": "id\naxe\n", "art/small.ogg": "1", "art/large.ogg": "123"})
	plan, result := apply(t, folder, scaffold.Options{Name: "game", Infer: true, Limits: compiler.Limits{AssetBytes: 2}})
	require.Equal(t, "gear: axe; package-assets: art/small.ogg", outline(result.Snapshot))
	require.Len(t, plan.Diagnostics, 1)
	require.Equal(t, "art/large.ogg", plan.Diagnostics[0].File)
}

func TestUpdateAddsNewAssetsButNoExcludedOnes(t *testing.T) {
	folder := folderOf(files{"gear.csv": "id\naxe\n"})
	apply(t, folder, inferring)
	replaceIn(t, folder, "package.json", `"idKey"`, `"exclude": ["art/secret.svg"], "idKey"`)
	folder["art/secret.svg"], folder["art/axe.svg"] = &fstest.MapFile{Data: []byte(picture)}, &fstest.MapFile{Data: []byte(picture)}
	_, result := apply(t, folder, updating)
	require.Equal(t, "gear: axe; package-assets: art/axe.svg", outline(result.Snapshot))
	require.Equal(t, scaffold.Result{}, scaffold.Plan(t.Context(), folder, updating))
}
