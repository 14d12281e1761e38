package typewriter_test

import (
	"fmt"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/typewriter"
	"github.com/lorekeep/lorekeep/model"
)

func marketPage(t testing.TB) typewriter.Page {
	data, err := os.ReadFile("testdata/market.json")
	require.NoError(t, err)
	return typewriter.Page{Path: "pages/Market Day.json", Data: data}
}

func compile(t *testing.T, definitions []typewriter.Definition) compiler.Result {
	files := typewriter.NewPackage("My Shops")
	added, err := typewriter.Files(definitions, files[compiler.ManifestName])
	require.NoError(t, err)
	maps.Copy(files, added)
	fsys, err := compiler.NewFiles(files)
	require.NoError(t, err)
	return compiler.Compile(fsys, compiler.Options{})
}

func TestWhatIsNotCarriedIsListed(t *testing.T) {
	_, notes := typewriter.Import([]typewriter.Page{marketPage(t)})
	var got []string
	for _, note := range notes {
		got = append(got, fmt.Sprintf("%d %s %s", note.Line, note.Code, note.Pointer))
	}
	require.ElementsMatch(t, []string{
		"5 IMPORT_EDITOR_ZERO /entries/0/rows",
		"6 IMPORT_FACT /entries/0/criteria/0/fact",
		"7 IMPORT_EDITOR_ZERO /entries/0/items",
		"10 IMPORT_COMPUTED_VALUE /entries/0/items/1/item",
		"11 IMPORT_CHANGED /entries/0/items/2",
		"13 IMPORT_COMPUTED_VALUE /entries/0/items/2/criteria/0/value",
		"15 IMPORT_COMPUTED_VALUE /entries/0/items/3/itemPrice",
		"19 IMPORT_COMPUTED_VALUE /entries/0/layoutPool/0/items/1/displayName",
		"19 IMPORT_GAME_ONLY /entries/0/layoutPool/0/items/1/triggers",
		"21 IMPORT_EDITOR_ZERO /entries/1/createdAt",
		"22 IMPORT_CHANGED /entries/2",
		"23 IMPORT_ENTRY_SKIPPED /entries/3",
		"24 IMPORT_ENTRY_SKIPPED /entries/4",
		"25 IMPORT_ENTRY_SKIPPED /entries/5",
		"26 IMPORT_ENTRY_SKIPPED /entries/6",
	}, got)
}

func TestAnImportCompilesAndOpensNothingUp(t *testing.T) {
	definitions, _ := typewriter.Import([]typewriter.Page{marketPage(t)})
	require.Equal(t, "shop-definitions/market-day.json", definitions[0].File())
	require.Equal(t, "2.50", definitions[0].Body.At("/items/0/fixedBuyPrice").Text)
	result := compile(t, definitions)
	require.NotNil(t, result.Snapshot, result.Diagnostics)

	fishmonger := shop.Of(result.Snapshot).Shop("Qm3xT8aLk2Zp0Vd")
	require.Equal(t, "fishmonger", fishmonger.Name)
	require.Len(t, fishmonger.Products, 4, "positions hold")
	require.False(t, fishmonger.Products[1].BuyEnabled)
	require.False(t, fishmonger.Products[2].Criteria.Pass(model.Holdings{model.FactAsset("f9Rank"): 5}))
	require.False(t, fishmonger.Products[3].BuyEnabled)
	require.Equal(t, []string{"Qm3xT8aLk2Zp0Vd-2"}, fishmonger.Promotions[0].Items)
	require.True(t, fishmonger.Promotions[0].StartsAt.IsZero())
	require.Len(t, fishmonger.Categories[0].Products, 2)
}

func TestBadPagesImportNothing(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:              "this is not a TypeWriter page",
		`{"entries": {}}`: "entries: must be an array",
		`{"entries": [`:   "JSON_INVALID",
		`{"entries": [{"id": "glut", "type": "item_pool"}]}`: `the id "glut" is already used in pages/Market Day.json`,
	} {
		definitions, diagnostics := typewriter.Import([]typewriter.Page{marketPage(t), {Path: "bad.json", Data: []byte(text)}})
		require.Empty(t, definitions)
		require.Contains(t, fmt.Sprint(diagnostics), want)
	}
}

func TestTheManifestKeepsItsCommentsAndGetsEachEnvelopeOnce(t *testing.T) {
	definitions, _ := typewriter.Import([]typewriter.Page{marketPage(t)})
	first, err := typewriter.Files(definitions, []byte("{\n  // ours\n  \"PackageId\": \"p\",\n  \"Content\": []\n}\n"))
	require.NoError(t, err)
	manifest := first[compiler.ManifestName]
	require.Contains(t, string(manifest), "// ours")
	require.NotContains(t, string(manifest), `"content"`)
	second, err := typewriter.Files(definitions, manifest)
	require.NoError(t, err)
	require.Equal(t, first, second)

	_, err = typewriter.Files(definitions, []byte(`{"name": "a-node-project"}`))
	require.ErrorContains(t, err, "has no packageId")
}

func FuzzImport(f *testing.F) {
	f.Add(marketPage(f).Data)
	f.Fuzz(func(t *testing.T, data []byte) {
		definitions, _ := typewriter.Import([]typewriter.Page{{Path: "p.json", Data: data}})
		for _, diagnostic := range compile(t, definitions).Diagnostics {
			require.NotEqual(t, "SHOP_COMPUTED_VALUE", diagnostic.Code)
		}
	})
}
