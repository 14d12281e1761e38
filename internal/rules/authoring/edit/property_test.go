package edit_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// patchedGame has each format as a definition and as a patch, with each strategy. Every value is on a line of its own or shares a row.
var patchedGame = files{
	"base/package.json": `{"packageId": "base", "version": "1.0.0", "content": [
		{"kind": "beasts", "sourcePath": "beasts.json"},
		{"kind": "spells", "sourcePath": "spells.yml", "idKey": "id"},
		{"kind": "gear", "sourcePath": "gear.csv"},
		{"kind": "towns", "sourcePath": "towns/*.yaml", "each": "file"}
	]}`,
	"base/beasts.json": `{ // The beasts
  "wolf": {
    "name": "Wolf", // keep: a name
    "hp": 12,
    "stats": {"speed": 1.50, "size": "m"},
    "tags": ["beast", "pack"],
    "drops": [
      {"item": "pelt", "count": 2},
      {"item": "fang", "count": 1},
      {"item": "bone", "count": 3},
    ]
  },
  /* keep: flying */
  "bat": {"name": "Bat", "hp": 2, "night": true},
  "elk": {"name": "Elk", "hp": 20, "stats": {"speed": 2}}
}
`,
	"base/spells.yml": strings.ReplaceAll(`# keep: the spells
- id: fire
  name: 'Fire'   # hot
  cost: &cost
    mana: 3
    gold: 0x10
  text: |
    Burns.
    Twice.
  tags: [hot, "fast"]
  steps:
  - key: aim
    time: 1
  - key: cast
    time: 2

# keep: cold
- id: ice
  name: Ice
  cost:
    <<: *cost
    gold: 5
  note:
- {id: gust, name: "Gust", cost: *cost}
`, "\n", "\r\n"),
	"base/gear.csv": "\ufeffGear list\nid;name;price;stats.weight;tags[];drops[0].item;drops[0].count;#notes\n" +
		"axe;\"Axe\";10;1,5;sharp|heavy;wood;2;fine\n# keep: ranged\nbow;Bow;25;0,5;;;;\ncap;\"The \"\"Cap\"\"\";3;;soft\n",
	"base/towns/ash.yaml": "name: Ash\npeople: 10\n",
	"base/towns/elm.yaml": "---\nname: Elm # keep: old\nshops:\n  - inn\n  - smith\n",

	"mod/package.json": `{"packageId": "mod", "version": "1.0.0", "dependencies": [{"packageId": "base"}], "content": [
		{"operation": "patch", "sourcePath": "beasts.yml", "target": {"kind": "beasts"}, "patchStrategy": "mergeByKey"},
		{"operation": "patch", "sourcePath": "beasts.csv", "target": {"kind": "beasts"}},
		{"operation": "patch", "sourcePath": "fire.json", "target": {"kind": "spells", "definitionId": "fire"}},
		{"operation": "patch", "sourcePath": "gear.json", "target": {"kind": "gear"}},
		{"operation": "patch", "sourcePath": "ash.json", "target": {"kind": "towns", "definitionId": "ash"}, "patchStrategy": "replace"}
	]}`,
	"mod/settings/default.json": `{"settingId": "default", "packages": [{"packageId": "mod"}]}`,
	"mod/beasts.yml": `wolf:
  stats:
    size: null
    sight: 4
  drops:
    - item: pelt
      count: 5
    - {item: fang, $remove: true}
    - item: tail
      count: 1
elk: null
imp:
  name: Imp
  hp: 1
`,
	"mod/beasts.csv": "id, hp, stats.speed, drops[0].count\r\nwolf, 14, , 6\r\nbat, , 3,",
	"mod/fire.json":  "{\n  \"cost\": {\n    \"mana\": 4\n  },\n  \"tags\": [\"hot\"]\n}\n",
	"mod/gear.json":  "{\n\t\"bow\": {\"price\": 30},\n\t\"dart\": {\"id\": \"dart\", \"price\": 1}\n}",
	"mod/ash.json":   `{"name": "New Ash", "walls": [1, 2]}`,
}

var (
	awkwardTexts = []string{
		"plain", "no", "null", "007", "12", "1,5", "true", `say "hi"`, "a;b,c", "=1+1", "it's", "a: b", "a #b", "- x", " padded ", "two\nlines",
		"ends\n", "a|b", "é漢🙂", "*x", "{x}", "#REF!", "tab\there", "2024-03-09", "back\\slash", "cr\r\nlf", "",
	}
	otherValues = []string{
		`7`, `-3`, `2.5`, `1.234`, `1000000`, `true`, `false`, `null`, `[]`, `{}`, `["x", "y"]`, `[1, "two"]`, `{"deep": {"er": 1}}`,
		`{"a": null, "b": 2}`, `[{"item": "gem", "count": 1}]`, `{"item": "orb", "count": 9}`,
	}
	kinds = []string{"beasts", "spells", "gear", "towns"}
)

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func randomValue(t *testing.T, random *rand.Rand) *jsondoc.Value {
	if random.IntN(2) == 0 {
		return jsondoc.NewString(pick(random, awkwardTexts))
	}
	return contenttest.JSON(t, pick(random, otherValues))
}

func randomChange(t *testing.T, random *rand.Rand, e *edit.Edited) edit.Change {
	c := edit.Change{Kind: pick(random, kinds), Value: randomValue(t, random)}
	keys := map[string][]string{
		"beasts": {"wolf", "wolf", "bat", "elk", "imp"}, "spells": {"fire", "fire", "ice", "gust"},
		"gear": {"axe", "bow", "cap", "dart"}, "towns": {"ash", "elm"},
	}
	c.Key = pick(random, append(keys[c.Kind], "new"))
	body := e.Definition(c.Kind, c.Key)
	if body == nil {
		c.Value = jsondoc.NewObject(jsondoc.Member{Key: "name", Value: c.Value})
		return c
	}
	var pointers []string
	body.Walk(func(pointer string, _ *jsondoc.Value) { pointers = append(pointers, pointer) })
	c.Pointer = pick(random, pointers)
	switch old, roll := body.At(c.Pointer), random.IntN(5); {
	case roll == 0:
		c.Value = nil
	case old.Is(jsondoc.Object) && (roll > 1 || c.Pointer == ""):
		c.Pointer += pick(random, []string{"/extra", "/size", "/no"})
	case old.Is(jsondoc.Array) && roll > 1:
		c.Pointer += "/-"
	case old.Is(jsondoc.Number) && roll > 2:
		c.Value = jsondoc.NewInt(random.Int64N(100))
	}
	return c
}

// requireGives checks that the files compile to the definitions that the changes were said to give.
func requireGives(t *testing.T, e *edit.Edited, written files, note string) *edit.Sources {
	t.Helper()
	sources := open(t, written)
	result := sources.Result
	require.NotNil(t, result.Snapshot, "%v\n%s", model.FirstError(result.Diagnostics), note)
	require.Equal(t, result.Snapshot.Manifest.Revision, e.Compile().Snapshot.Manifest.Revision, note)
	for _, kind := range kinds {
		for _, key := range strings.Fields("wolf bat elk imp fire ice gust axe bow cap dart ash elm new") {
			var got *jsondoc.Value
			if d := result.Snapshot.Definition(kind, key); d != nil {
				got = d.Body
			}
			want := e.Definition(kind, key)
			require.True(t, jsondoc.Equal(want, got), "%s/%s\nwant %s\ngot  %s\n%s", kind, key, want, got, note)
		}
	}
	return sources
}

func TestRandomChangesGiveTheirValuesAndPullToTheSameRevision(t *testing.T) {
	base, made := open(t, patchedGame), 0
	// The author has changed these files meanwhile, so that every offset differs.
	local := maps.Clone(patchedGame)
	local["base/beasts.json"] = "// mine\n" + local["base/beasts.json"]
	local["base/spells.yml"] = "# mine\r\n" + local["base/spells.yml"]
	author := open(t, local)
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			e, recorded := makeRandomChanges(t, base, rand.New(rand.NewPCG(seed, 19)))
			made += len(recorded)
			written := patchedGame.with(e)
			list, _ := json.Marshal(recorded)
			note := fmt.Sprintf("%s\n%s", list, patchedGame.changedIn(written))
			requireGives(t, e, written, note)

			pulled := author.Pull(recorded)
			require.NoError(t, pulled.Err(), note)
			again := requireGives(t, e, local.with(pulled), note).Pull(recorded)
			require.Contains(t, local.with(pulled)["base/beasts.json"], "// mine")
			require.NoError(t, again.Err(), note)
			require.Empty(t, again.Files, note)
		})
	}
	require.Greater(t, made, 3*seeds)
}

func makeRandomChanges(t *testing.T, base *edit.Sources, random *rand.Rand) (e *edit.Edited, recorded []edit.Change) {
	e = base.Apply(nil)
	for range 1 + random.IntN(8) {
		next := base.Apply(append(slices.Clip(recorded), randomChange(t, random, e)))
		if next.Err() == nil {
			e, recorded = next, append(recorded, stored(t, next.Outcomes[len(recorded)].Recorded))
		} else {
			require.Regexp(t, `key is in|has columns for the parts|holds lists`, next.Err().Error())
		}
	}
	return e, recorded
}

const seeds = 100

func TestAChangeOfOneNumberOrTextChangesOneLine(t *testing.T) {
	base := open(t, patchedGame)
	for _, kind := range kinds {
		for _, d := range base.Result.Snapshot.Definitions(kind) {
			d.Body.Walk(func(pointer string, old *jsondoc.Value) {
				// A value under an anchor is shared, and one of several lines has more than one to change.
				isShared := kind == "spells" && strings.HasPrefix(pointer, "/cost/")
				if !old.Is(jsondoc.Number) && !old.Is(jsondoc.String) || isShared || pointer == "/id" || pointer == "/text" ||
					strings.HasSuffix(pointer, "/item") {
					return
				}
				values := []*jsondoc.Value{jsondoc.NewInt(77)}
				if old.Is(jsondoc.String) {
					values = []*jsondoc.Value{jsondoc.NewString("no"), jsondoc.NewString(`it's "a; b": c`), jsondoc.NewString("=1+1")}
				}
				for _, value := range values {
					e := base.Apply([]edit.Change{{Kind: kind, Key: d.Key, Pointer: pointer, Value: value}})
					require.NoError(t, e.Err())
					written := patchedGame.with(e)
					changed := patchedGame.changedIn(written)
					require.Regexp(t, `^[^\n]+:\n-[^\n]*\n\+[^\n]*\n$`, changed, "%s %s", d.Key, pointer)
					origin, _ := base.Origin(kind, d.Key, pointer)
					require.Equal(t, origin.File, e.Files[0].Path)
					requireGives(t, e, written, changed)
				}
			})
		}
	}
}
