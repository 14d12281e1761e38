package scaffold_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
	"github.com/lorekeep/lorekeep/model"
)

func corpusFolder(t *testing.T, name string) fstest.MapFS {
	t.Helper()
	folder, fsys := fstest.MapFS{}, os.DirFS(corpus.Path(t, "corpus/"+name))
	require.NoError(t, fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			folder[name] = &fstest.MapFile{}
			folder[name].Data, err = fs.ReadFile(fsys, name)
		}
		return err
	}))
	return folder
}

// referencesOf lists every reference that is declared, as "kind.path -> target".
func referencesOf(snapshot *content.Snapshot) (found []string) {
	for _, kind := range snapshot.Kinds() {
		for _, r := range snapshot.Kind(kind).References {
			found = append(found, strings.TrimSpace(kind+"."+r.Path.String()+" -> "+r.Kinds[0]+" "+r.By))
		}
	}
	return found
}

// shown returns the text that readers of a language get at a pointer of a definition.
func shown(t *testing.T, snapshot *content.Snapshot, l model.Locale, kind, key, pointer string) string {
	t.Helper()
	translator := translation.Of(snapshot).Translator(locale.Prefer(l), "en")
	for displayed := range translation.DisplayedIn(snapshot, snapshot.Definition(kind, key)) {
		if displayed.Pointer == pointer {
			return strings.Join(translator.Render(displayed).Texts(), "\n")
		}
	}
	require.Failf(t, "not displayed", "%s/%s%s", kind, key, pointer)
	return ""
}

func TestPokeAPITables(t *testing.T) {
	t.Parallel()
	plan, result := apply(t, corpusFolder(t, "pokeapi/csv"), inferring)
	require.Empty(t, plan.Diagnostics)
	require.Empty(t, result.Diagnostics)
	require.Equal(t, []string{
		"moves.type_id -> types", "pokemon_stats.pokemon_id -> pokemon", "pokemon_stats.stat_id -> stats",
		"pokemon_types.pokemon_id -> pokemon", "pokemon_types.type_id -> types",
		"type_efficacy.damage_type_id -> types", "type_efficacy.target_type_id -> types",
	}, referencesOf(result.Snapshot), "contest_type_id has only numbers of types, but is none")
	require.Len(t, result.Snapshot.Definitions("pokemon_stats"), 8106)
	require.Equal(t, "45", result.Snapshot.Definition("pokemon_stats", "1.1").Body.Get("base_stat").Text)
	require.Equal(t, "Thunderbolt", shown(t, result.Snapshot, "en", "moves", "85", "/name"))
	require.Equal(t, "Tonnerre", shown(t, result.Snapshot, "fr", "moves", "85", "/name"))
}

func TestFoundrySpells(t *testing.T) {
	t.Parallel()
	plan, result := apply(t, corpusFolder(t, "foundry-dnd5e"), options)
	require.Empty(t, result.Diagnostics)
	require.Equal(t, []string{"spells"}, result.Snapshot.Kinds())
	require.Len(t, result.Snapshot.Definitions("spells"), 73)
	require.Equal(t, "Light", result.Snapshot.Definition("spells", "light").Body.Get("name").Text)
	require.Len(t, plan.Diagnostics, 2, "each _folder.yml is listed")
}

func TestLubanTables(t *testing.T) {
	t.Parallel()
	folder := corpusFolder(t, "luban")
	plan, result := apply(t, folder, options)
	require.Empty(t, result.Diagnostics)
	require.Len(t, result.Snapshot.Definitions("demo.item"), 2)
	require.Equal(t, "10", result.Snapshot.Definition("demo.item", "1001").Body.Get("count").String())
	require.Equal(t, "100", result.Snapshot.Definition("demo.item", "1002").Body.Get("count").String())
	require.Len(t, result.Snapshot.Definitions("detect_csv_encoding_utf8"), 3)
	require.Len(t, result.Snapshot.Definitions("detect_csv_encoding_big5"), 3)

	require.Len(t, plan.Diagnostics, 1)
	_, envelope, _ := strings.Cut(plan.Diagnostics[0].Message, "the envelope for package.json is ")
	replaceIn(t, folder, "package.json", `"content": [`, `"content": [`+strings.Replace(envelope, "…", "gbk", 1)+",")
	snapshot := compiler.Compile(folder, compiler.Options{}).Snapshot
	require.Len(t, snapshot.Definitions("detect_csv_encoding_gb2312"), 3)
	require.Equal(t, "测试编码", snapshot.Definition("detect_csv_encoding_gb2312", "1").Body.Get("name").Text)
}

func TestSRDWithItsFrench(t *testing.T) {
	t.Parallel()
	_, result := apply(t, corpusFolder(t, "5e-srd"), inferring)
	require.Subset(t, referencesOf(result.Snapshot), []string{
		"spells.classes[].index -> classes", "spells.school.index -> magic-schools", "spells.damage.damage_type.index -> damage-types",
		"spells.dc.dc_type.index -> ability-scores", "spells.subclasses[].index -> subclasses", "subclasses.class.index -> classes",
	})
	require.Len(t, result.Snapshot.Definitions("spells"), 319)
	for _, l := range []model.Locale{"fr", "fr-FR", "fr-CA"} {
		require.Equal(t, "Boule de feu", shown(t, result.Snapshot, l, "spells", "fireball", "/name"))
	}
	require.Equal(t, "27 mètres", shown(t, result.Snapshot, "fr", "spells", "acid-arrow", "/range"))
}
