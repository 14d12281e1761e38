package ruleset_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
)

const everyEffect = `[
	{"id":"a","label":"A","conflicts":["b"],"gm":{"guidance":"Cold."},"difficultyLadder":[{"label":"Grim","dc":12}],
	 "fields":[{"id":"origin","removeValues":["Coast"],"default":"Hill"}],
	 "catalogs":[{"id":"spells","hide":{"filter":"traits","notIn":["holy"]}}],
	 "currencies":{"removeUnits":["shield"],"removeFamilies":["favor"]},
	 "items":{"market":{"removeSellers":["baker"],"unsold":[{"tag":"silver"}]},
	          "lootTables":[{"id":"pockets","label":"Thin","entries":[{"filter":{"category":"food"}}]}]}},
	{"id":"b","label":"B"}]`

// randomLayers writes layers that are each valid alone, and may clash in any way together.
func randomLayers(random *rand.Rand, count int) string {
	shuffled := func(words ...string) []string {
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		return words
	}
	allButOne := func(words []string) string {
		return `["` + strings.Join(words[1:2+random.IntN(len(words)-1)], `","`) + `"]`
	}
	var layers []string
	for i := range count {
		origins := shuffled("Coast", "Hill", "Marsh", "Steppe")
		effects := shuffled(
			fmt.Sprintf(`"conflicts":["l%d"]`, (i+1+random.IntN(count-1))%count),
			fmt.Sprintf(`"gm":{"guidance":"Rule %d."}`, i),
			fmt.Sprintf(`"difficultyLadder":[{"label":"Step","dc":%d}]`, i),
			fmt.Sprintf(`"fields":[{"id":"origin","removeValues":%s,"default":%q}]`, allButOne(origins), origins[0]),
			fmt.Sprintf(`"catalogs":[{"id":"spells","hide":{"filter":"level","above":%d}}]`, random.IntN(4)),
			`"currencies":`+shuffled(
				`{"removeUnits":`+allButOne(shuffled("groat", "shield", "sun"))+`}`, `{"removeUnits":["shield"]}`,
				`{"removeFamilies":`+allButOne(shuffled("realm", "favor"))+`}`)[0],
			`"items":{"market":{"removeSellers":`+allButOne(shuffled("baker", "cooper", "tinker"))+`}}`,
		)
		layers = append(layers, fmt.Sprintf(`{"id":"l%d","label":"L",%s}`, i, strings.Join(effects[:3], ",")))
	}
	return "[" + strings.Join(layers, ",") + "]"
}

func TestAnySubsetOfLayers(t *testing.T) {
	const layers = 6
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := fen(t, randomLayers(random, layers), "/catalogs/1/entries/0/item/cost/amount", fmt.Sprint(random.IntN(1000)))
		base := document(apply(r))
		for subset := range ruleset.LayerSet(1 << layers) {
			var keys []string
			for _, layer := range r.LayersIn(subset) {
				keys = append(keys, layer.Key)
			}
			layered := r.Apply(keys)
			view := document(layered)
			about := fmt.Sprintf("seed %d, layers %v", seed, keys)

			random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
			require.Equal(t, layered.Dropped, r.Apply(keys).Dropped, about)
			require.Equal(t, view.String(), document(r.Apply(keys)).String(), about)
			requireNothingAdded(t, base, view, about)
			requireWorthKept(t, base, view, about)
		}
		require.Equal(t, base.String(), document(apply(r)).String(), "seed %d: the base changed", seed)
		require.Len(t, r.Layout.Field("origin").Values, 4)
	}
}

// offered lists the ids and enum values of a document, each with the lists that lead to it.
func offered(doc *jsondoc.Value) []string {
	var names []string
	doc.Walk(func(pointer string, value *jsondoc.Value) {
		if value.Is(jsondoc.String) && (strings.HasSuffix(pointer, "/id") || strings.HasPrefix(pointer, "/sheet/fields/0/values/")) {
			path := slices.DeleteFunc(jsondoc.Segments(pointer), func(s string) bool { return s[0] <= '9' })
			names = append(names, strings.Join(path, ".")+"="+value.Text)
		}
	})
	return names
}

func requireNothingAdded(t *testing.T, base, view *jsondoc.Value, about string) {
	known := offered(base)
	require.Empty(t, slices.DeleteFunc(offered(view), func(name string) bool { return slices.Contains(known, name) }), about)
	require.NotEmpty(t, view.At("/sheet/fields/0/values").Items, about)
	require.NotEmpty(t, view.At("/items/market/sellers").Items, about)
}

// worth reads a cost with nothing but the coins that its own document offers.
func worth(doc, cost *jsondoc.Value) (family string, total float64) {
	amount, _ := cost.Get("amount").Float()
	for _, currency := range doc.At("/items/currencies").Items {
		for _, unit := range currency.Get("units").Items {
			if value, _ := unit.Get("value").Float(); unit.Get("id").Str() == cost.Get("unit").Str() {
				return currency.Get("id").Str(), amount * value
			}
		}
	}
	return "", 0
}

func requireWorthKept(t *testing.T, base, view *jsondoc.Value, about string) {
	for i, entry := range base.At("/catalogs/1/entries").Items {
		family, before := worth(base, entry.At("/item/cost"))
		cost := view.At("/catalogs/1/entries").Items[i].At("/item/cost")
		if !slices.Contains(offered(view), "items.currencies.id="+family) {
			require.Nil(t, cost, about)
			continue
		}
		familyAfter, after := worth(view, cost)
		require.Equal(t, family, familyAfter, about)
		require.Equal(t, before, after, about)
	}
}
