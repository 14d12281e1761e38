package typedschema_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/model"
)

func TestAConditionThatBecomesEmptyIsLeftOut(t *testing.T) {
	schema := schemaOf(t, grimoire)
	for _, c := range [][2]string{
		{`not: {level: {eq: null}}`, "bolt fog ward"},
		{`not: {not: {level: {}}}`, "bolt fog ward"},
		{`not: {and: [{level: {eq: null}}]}`, "bolt fog ward"},
		{`not: {or: [{school: {name: {eq: null}}}]}`, "bolt fog ward"},
		{`or: [{level: {eq: null}}, {level: {eq: 1}}]`, "bolt"},
		{`or: [{level: {eq: null}}, {not: {name: null}}]`, "bolt fog ward"},
		{`costs: {amount: {gt: null}}`, "bolt fog ward"},
		{`tags: {some: {eq: null}}`, "bolt fog ward"},
		{`not: {school: {_referencedBy: {spells: {level: {eq: null}}}}}`, "bolt fog ward"},
		{`not: {level: {eq: null, gt: 1}}`, "bolt"},
		{`not: {or: []}`, "bolt fog ward"},
	} {
		require.Equal(t, c[1], keysOf(t, schema, "spells", "where: {"+c[0]+"}"), c[0])
	}
	require.JSONEq(t, `{"spells": {"totalCount": 3}}`,
		ask(t, schema, `query($x: Int) { spells(where: {not: {level: {eq: $x}}}) { totalCount } }`))
}

func TestFiltersReachTheReferrers(t *testing.T) {
	schema := schemaOf(t, grimoire)
	for _, c := range [][3]string{
		{"classes", `_referencedBy: {spells: {level: {eq: 1}}}`, "wizard"},
		{"classes", `_referencedBy: {spells: {level: {eq: 1}, name: {eq: "Fog"}}}`, ""},
		{"classes", `not: {_referencedBy: {spells: {level: {eq: 1}}}}`, "cleric"},
		{"classes", `_referencedBy: {spells: {isNull: false}}`, "cleric wizard"},
		{"classes", `_referencedBy: {spells: {isNull: true}}`, ""},
		{"spells", `classes: {_referencedBy: {spells: {_key: {eq: "bolt"}}}}`, "bolt fog"},
		{"spells", `costs: {reagent: {_referencedBy: {spells: {isNull: true}}}}`, "ward"},
	} {
		require.Equal(t, c[2], keysOf(t, schema, c[0], "where: {"+c[1]+"}"), c[1])
	}
}

func TestAnOffsetSkipsMatches(t *testing.T) {
	schema := schemaOf(t, grimoire)
	require.Equal(t, "fog", keysOf(t, schema, "spells", `offset: 1, first: 1`))
	require.Empty(t, keysOf(t, schema, "spells", `offset: 2147483647`))
	require.Equal(t, "ward", keysOf(t, schema, "spells", `offset: 1, after: `+endCursor(t, schema, "spells", "first: 1")))
	require.JSONEq(t, `{"spells": {"totalCount": 2, "nodes": [{"_key": "fog"}], "pageInfo": {"hasNextPage": false, "hasPreviousPage": true}}}`,
		ask(t, schema, `{ spells(where: {level: {eq: 3}}, orderBy: {name: DESC}, offset: 1, first: 1) {
			totalCount nodes { _key } pageInfo { hasNextPage hasPreviousPage } } }`))
}

func TestKeysSortAsNumbers(t *testing.T) {
	const ascending = "-10 -2 0 0.25 0.5 2 007 10 9999999999999999999 10000000000000000000"
	schema := schemaOf(t, `{"mobs": {"NaN": {}, "`+strings.ReplaceAll(ascending, " ", `": {}, "`)+`": {}}}`)
	require.Equal(t, ascending+" NaN", keysOf(t, schema, "mobs", `orderBy: {_keyAsNumber: ASC}`))
	require.Equal(t, "10 007 2", keysOf(t, schema, "mobs", `orderBy: {_keyAsNumber: DESC}, offset: 2, first: 3`))
}

func TestASearchIsOrderedByRelevance(t *testing.T) {
	schema := schemaOf(t, `{"spells": {"a": {"name": "Wand", "desc": "Casts fireball."}, "b": {"name": "Delayed Fireball"},
		"c": {"name": "Fireball"}, "d": {"name": "Wand of wands"}}}`)
	const best = `orderBy: {_relevance: DESC}, search: `
	require.Equal(t, "c b a", keysOf(t, schema, "spells", best+`"fireball"`))
	require.Equal(t, "a d", keysOf(t, schema, "spells", best+`"wand"`))
	require.Equal(t, "a b c d", keysOf(t, schema, "spells", best+`null`))
	cursor := endCursor(t, schema, "spells", best+`"fireball", first: 1`)
	require.Equal(t, "b a", keysOf(t, schema, "spells", best+`"fireball", after: `+cursor))
}

func endCursor(t *testing.T, schema *typedschema.Schema, field, arguments string) string {
	t.Helper()
	query := fmt.Sprintf(`{ page: %s(%s) { pageInfo { endCursor } } }`, field, arguments)
	return contenttest.JSON(t, ask(t, schema, query)).At("/page/pageInfo/endCursor").String()
}

func TestACursorKeepsItsPlaceWhenItsDefinitionChanges(t *testing.T) {
	mobs := func(b string) *typedschema.Schema {
		return schemaOf(t, `{"mobs": {"a": {"hp": 1}, `+b+` "c": {"hp": 3}, "d": {"hp": 4}}}`)
	}
	const order = `orderBy: [{hp: ASC}], `
	for _, before := range []string{`"b": {"hp": 2},`, `"b": {"hp": 2.5},`} {
		after := order + "after: " + endCursor(t, mobs(before), "mobs", order+"first: 2")
		for b, want := range map[string]string{
			before: "c d", `"b": {"hp": 99},`: "c d b", `"b": {"hp": 0.5},`: "c d", `"b": {},`: "c d b", ``: "c d",
		} {
			require.Equal(t, want, keysOf(t, mobs(b), "mobs", after), "%s, then %s", before, b)
		}
	}
	released := model.NewID("ContentCursor", "mobs", "c")
	require.Equal(t, "d", keysOf(t, mobs(""), "mobs", order+`after: "`+released+`"`), "the first release's cursors hold only a key")
}

func TestPagingGoesOnAfterTheLastDefinitionIsRemoved(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var definitions []string
	for i := range 24 {
		definitions = append(definitions, fmt.Sprintf(`"%d": {"n": %s, "f": %s, "s": %s, "b": %s, "e": %s}`, i,
			pick(random, []string{"-3", "0", "12", "null"}), pick(random, []string{"1.5", "1.50", "1e-7", "2"}),
			pick(random, []string{`""`, `"é"`, `"E"`, `"e"`, `"a10"`, `"a2"`, "null"}), pick(random, []string{"true", "false"}),
			pick(random, []string{`"rare"`, `"epic"`})))
	}
	without := func(i int) *typedschema.Schema {
		return schemaOf(t, `{"kinds": {"mobs": {"schema": {"properties": {"n": {"type": ["integer", "null"]}, "f": {"type": "number"},
			"s": {"type": ["string", "null"]}, "b": {"type": "boolean"}, "e": {"enum": ["rare", "epic"]}}}}},
			"mobs": {`+strings.Join(slices.Delete(slices.Clone(definitions), i, min(i+1, len(definitions))), ",")+`}}`)
	}
	whole := without(len(definitions))
	for i := range definitions {
		later := without(i)
		for range 5 {
			sortKey := func() string {
				return "{" + pick(random, []string{"n", "f", "s", "b", "e", "_keyAsNumber"}) + ": " + pick(random, []string{"ASC", "DESC"}) + "}"
			}
			order := "orderBy: [" + sortKey() + sortKey() + "]"
			keys := strings.Fields(keysOf(t, whole, "mobs", order))
			seen := slices.Index(keys, fmt.Sprint(i)) + 1
			cursor := endCursor(t, whole, "mobs", fmt.Sprint(order, ", first: ", seen))
			require.Equal(t, strings.Join(keys[seen:], " "), keysOf(t, later, "mobs", order+", after: "+cursor), order)
		}
	}
}
