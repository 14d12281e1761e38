package typedschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/content/contenttest"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/model"
)

const grimoire = `{
	"kinds": {
		"spells": {"references": [
			{"path": "school", "kind": "schools"}, {"path": "classes[].index", "kind": "classes"},
			{"path": "costs[].reagentId", "kind": "reagents", "except": "any"}, {"path": "yields{}", "kind": "reagents"},
			{"path": "summons.ref", "kind": "classes", "when": {"type": "class"}}, {"path": "summons.ref", "kind": "reagents",
				"when": {"type": "reagent"}}]},
		"reagents": {"text": ["name", "rarity"], "schema": {"properties": {"name": {"type": "string"}, "rarity": {"enum": ["common", "rare",
			"epic"]}}}}},
	"schools": {"evo": {"name": "Evocation"}, "abj": {"name": "Warding"}},
	"classes": {"wizard": {"index": "wizard", "name": "Wizard", "die": 6}, "cleric": {"index": "cleric", "name": "Cleric", "die": 8}},
	"reagents": {"ash": {"name": "Ash", "rarity": "epic"}, "salt": {"name": "Salt", "rarity": "common"}, "wax": {"name": "Wax",
		"rarity": "rare"}},
	"spells": {
		"bolt": {"name": "Bolt", "level": 1, "power": 2.50, "seed": 9007199254740993, "school": "evo", "tags": ["fire"],
			"desc": ["It \"burns\"."],
			"classes": [{"index": "wizard", "name": "W"}], "costs": [{"reagentId": "ash", "amount": 1}, {"reagentId": "salt", "amount": 5}]},
		"fog": {"name": "Fog", "level": 3, "power": 10, "seed": -5, "school": "abj", "tags": ["fireproof", "air"], "yields": {"wax": 1, "ash": 2},
			"classes": [{"index": "wizard", "name": "W"}, {"index": "cleric", "name": "C"}], "summons": {"type": "class", "ref": "cleric"}},
		"ward": {"name": "Ward", "level": 3, "seed": 9007199254740992, "school": "abj", "tags": [], "classes": [],
			"costs": [{"reagentId": "any", "amount": 2}], "summons": {"type": "reagent", "ref": "wax"}}},
	"translations": {"fr": {"_meta": {"locale": "fr"},
		"strings": {"Bolt": "Éclair", "Fog": "Brume", "Warding": "Abjuration", "Wizard": "Magicien", "epic": "épique"},
		"overrides": {"spells": {"bolt": {"/desc": ["Ça brûle.", "Fort."]}}}}}}`

func keysOf(t *testing.T, schema *typedschema.Schema, field, arguments string) string {
	t.Helper()
	page := contenttest.JSON(t, ask(t, schema, fmt.Sprintf(`{ page: %s(%s) { nodes { _key } } }`, field, arguments)))
	var keys []string
	for _, node := range page.At("/page/nodes").Items {
		keys = append(keys, node.Get("_key").Text)
	}
	return strings.Join(keys, " ")
}

func TestFilterSearchAndOrder(t *testing.T) {
	schema := schemaOf(t, grimoire)
	for arguments, want := range map[string]string{
		`where: {}`:                                                  "bolt fog ward",
		`where: {level: {gte: 3}}`:                                   "fog ward",
		`where: {level: {gt: 1, lt: 3}}`:                             "",
		`where: {level: {lte: 1, eq: null}}`:                         "bolt",
		`where: {level: {in: []}}`:                                   "",
		`where: {power: {eq: 2.5}}`:                                  "bolt",
		`where: {power: {lt: 99}}`:                                   "bolt fog",
		`where: {power: {isNull: true}}`:                             "ward",
		`where: {not: {power: {in: [10]}}}`:                          "bolt ward",
		`where: {seed: {gt: "9007199254740992"}}`:                    "bolt",
		`where: {seed: {lt: -4}}`:                                    "fog",
		`where: {or: [{level: {eq: 1}}, {_key: {eq: "ward"}}]}`:      "bolt ward",
		`where: {or: []}`:                                            "",
		`where: {and: [{level: {eq: 3}}, {name: {contains: "OG"}}]}`: "fog",
		`where: {tags: {contains: "fire"}}`:                          "bolt",
		`where: {tags: {some: {contains: "fire"}}}`:                  "bolt fog",
		`where: {tags: {in: "air"}}`:                                 "fog",
		`where: {costs: {isNull: false}}`:                            "bolt ward",
		`where: {costs: {amount: {gt: 1}, reagentId: {eq: "ash"}}}`:  "",
		`where: {costs: {reagent: {rarity: {eq: epic}}}}`:            "bolt",
		`where: {classes: {die: {eq: 8}}}`:                           "fog",
		`where: {not: {classes: {die: {eq: 6}}}}`:                    "ward",
		`where: {summons: {type: {isNull: true}}}`:                   "bolt",
		`where: {school_raw: {eq: "evo"}}`:                           "bolt",
		`where: {school: {name: {eq: "Abjuration"}}}, locale: "fr"`:  "fog ward",
		`where: {name: {in: ["Bolt", "Ward"]}}, locale: "fr"`:        "ward",
		`where: {name: {lt: "f"}}, locale: "fr"`:                     "bolt fog",
		`search: "BURNS bolt"`:                                       "bolt",
		`search: "eclair brule", locale: "fr-CA"`:                    "bolt",
		`search: "burns", locale: "fr"`:                              "",
		`orderBy: {name: ASC}, locale: "fr"`:                         "fog bolt ward",
		`orderBy: {level: DESC}`:                                     "fog ward bolt",
		`orderBy: [{level: DESC}, {name: DESC}]`:                     "ward fog bolt",
		`orderBy: {power: DESC}`:                                     "fog bolt ward",
		`orderBy: {seed: ASC}`:                                       "fog ward bolt",
		`orderBy: {school: {name: ASC}}`:                             "bolt fog ward",
		`orderBy: {school: {name: ASC}}, locale: "fr"`:               "fog ward bolt",
	} {
		require.Equal(t, want, keysOf(t, schema, "spells", arguments), arguments)
	}
	require.Equal(t, "salt wax ash", keysOf(t, schema, "reagents", `orderBy: {rarity: ASC}`))
}

func TestReferencesResolveBothWays(t *testing.T) {
	schema := schemaOf(t, grimoire)
	require.Equal(t,
		"classes: [Class!]!, classes_raw: [Spell__classes!]!, costs: [Spell__costs!], desc: [String!], level: Int!, name: String!, "+
			"power: Float, "+
			"school: School!, school_raw: String!, seed: BigInt!, summons: Spell__summons, tags: [String!]!, yields_ref: "+
			"[Reagent!], yields: JSON", fieldsOf(t, schema, "Spell"))
	require.JSONEq(t, `{
		"bolt": {"desc": ["Ça brûle.", "Fort."], "seed": "9007199254740993", "school": {"name": "Evocation"}, "school_raw": "evo",
			"classes": [{"name": "Magicien", "_referencedBy": {"spells": {"totalCount": 2, "nodes": [{"name": "Brume"}]}}}],
				"classes_raw": [{"index": "wizard"}]},
		"fog": {"yields_ref": [{"_key": "wax", "rarity": "rare"}, {"_key": "ash", "rarity": "epic"}],
			"summons": {"ref": {"__typename": "Class", "die": 8}}},
		"ward": {"costs": [{"reagentId": "any", "reagent": null}], "summons": {"ref": {"_key": "wax"}}},
		"none": null}`,
		ask(t, schema, `{
			bolt: spell(key: "bolt", locale: "fr") { desc seed school { name } school_raw classes_raw { index }
				classes { name _referencedBy { spells(first: 1, orderBy: {name: ASC}) { totalCount nodes { name } } } } }
			fog: spell(key: "fog", locale: "fr") { yields_ref { _key rarity } summons { ref { __typename ... on Class { die } ... on Reagent {
				name } } } }
			ward: spell(key: "ward") { costs { reagentId reagent { name } } summons { ref { _key } } }
			none: spell(key: "Bolt") { name } }`))
}

func TestBlankReferenceMakesItsFieldNullable(t *testing.T) {
	schema := schemaOf(t,
		`{"kinds": {"quests": {"references": [{"path": "next", "kind": "quests"}]}}, "quests": {"a": {"next": "b"}, "b": {"next": ""}}}`)
	require.Equal(t, "next: Quest, next_raw: String!, _referencedBy: _QuestReferrers!", fieldsOf(t, schema, "Quest"))
}

func TestPaging(t *testing.T) {
	const query = `query($after: String, $order: [_SpellOrder!]) { spells(first: 1, after: $after, where: {level: {eq: 3}}, orderBy: $order) {
		totalCount edges { cursor node { _key } } pageInfo { hasNextPage hasPreviousPage endCursor } } }`
	schema := schemaOf(t, grimoire)
	first := contenttest.JSON(t, ask(t, schema, query, `{"order": {"name": "DESC"}}`)).Get("spells")
	cursor := first.At("/edges/0/cursor").String()
	require.JSONEq(t, `{"totalCount": 2, "edges": [{"cursor": `+cursor+`, "node": {"_key": "ward"}}],
		"pageInfo": {"hasNextPage": true, "hasPreviousPage": false, "endCursor": `+cursor+`}}`, first.String())
	second := contenttest.JSON(t, ask(t, schema, query, `{"order": {"name": "DESC"}, "after": `+cursor+`}`)).Get("spells")
	require.Equal(t, "fog false true",
		second.At("/edges/0/node/_key").Text+" "+second.At("/pageInfo/hasNextPage").Text+" "+second.At("/pageInfo/hasPreviousPage").Text)

	later := schemaOf(t, `{"spells": {"a": {"name": "A"}, "z": {"name": "Z"}}}`)
	require.Equal(t, "z", keysOf(t, later, "spells", "after: "+cursor), "in order of key, a cursor outlives its definition")
	require.Equal(t, "a", keysOf(t, later, "spells", "orderBy: {name: DESC}, after: "+cursor))
	result := later.Execute(prepare(t, later, `{ spells(orderBy: {name: ASC}, after: `+cursor+`) { totalCount } }`, ""))
	require.ErrorContains(t, result.Errors, `after names "ward", which this revision does not have`)
}

func TestIDsCoverLanguageAndRefetch(t *testing.T) {
	schema := schemaOf(t, grimoire)
	request := prepare(t, schema,
		`{ asked: spell(key: "fog") { id } en: spell(key: "fog", locale: "de") { id } fr: spell(key: "fog", locale: "FR") { id } }`, "")
	request.Languages = locale.ParseAcceptLanguage("de, fr;q=0.5")
	ids := contenttest.JSON(t, string(schema.Execute(request).Data))
	require.Equal(t, ids.At("/fr/id").Text, ids.At("/asked/id").Text)
	require.JSONEq(t, `{"en": {"name": "Fog"}, "fr": {"name": "Brume"}, "other": null}`, ask(t, schema, fmt.Sprintf(
		`{ en: node(id: %s) { ...S } fr: node(id: %s) { ...S } other: node(id: 7) { id } } fragment S on Spell { name }`,
		ids.At("/en/id"), ids.At("/fr/id"))))
}

func TestFieldsMergeAndDirectivesApplyPerRequest(t *testing.T) {
	const query = `query($more: Boolean = true) { spell(key: "bolt") {
		school { name } ...More @include(if: $more) level @skip(if: $more) ... on Definition { k: _key } school { __typename } } }
		fragment More on Spell { school { _key } level }`
	schema := schemaOf(t, grimoire)
	for range 2 {
		require.Equal(t, `{"spell":{"school":{"name":"Evocation","_key":"evo","__typename":"School"},"level":1,"k":"bolt"}}`,
			ask(t, schema, query))
		require.Equal(t, `{"spell":{"school":{"name":"Evocation","__typename":"School"},"level":1,"k":"bolt"}}`,
			ask(t, schema, query, `{"more": false}`))
	}
}

func TestEmptyListAsADefaultIsNotNull(t *testing.T) {
	require.JSONEq(t, `{"a": {"totalCount": 0}, "b": {"totalCount": 0}}`,
		ask(t, schemaOf(t, grimoire), `query($f: _IntFilter = {in: []}, $l: [Int!] = []) {
		a: spells(where: {level: $f}) { totalCount } b: spells(where: {level: {in: $l}}) { totalCount } }`))
}

func TestErrorsNullTheNearestNullableField(t *testing.T) {
	schema := schemaOf(t, grimoire)
	result := schema.Execute(prepare(t, schema, `{ spells(first: 1) { nodes { name costs {
		r: reagent { name _referencedBy { spells(first: -1) { totalCount } } } amount } } } }`, ""))
	require.JSONEq(t, `{"spells": {"nodes": [{"name": "Bolt", "costs": [{"r": null, "amount": 1}, {"r": null, "amount": 5}]}]}}`,
		string(result.Data))
	require.Len(t, result.Errors, 2)
	require.Equal(t, "spells.nodes[0].costs[1].r._referencedBy.spells", result.Errors[1].Path.String())
}

func TestBadArguments(t *testing.T) {
	schema := schemaOf(t, grimoire)
	for _, c := range []struct{ query, variables, data, want string }{
		{`{ spells(first: 501) { totalCount } }`, ``, `null`, "over the limit of 500"},
		{`{ spells(offset: -1) { totalCount } }`, ``, `null`, "offset is -1"},
		{`{ spells(orderBy: {school: {_relevance: DESC}}) { totalCount } }`, ``, `null`, "_relevance inside a reference"},
		{`{ spells(after: "x") { totalCount } }`, ``, `null`, "after is not a cursor of spells"},
		{`{ spells(orderBy: {level: ASC, name: ASC}) { totalCount } }`, ``, `null`, "orderBy.0 must name exactly one field"},
		{`{ spells(where: {seed: {eq: "1.5"}}) { totalCount } }`, ``, `null`, `where.seed.eq is "1.5", which is not a valid BigInt`},
		{`{ spell(key: "fog", locale: "not a tag") { name } }`, ``, `{"spell":null}`, "not a tag"},
		{`query($k: String = "fog") { spell(key: $k) { name } }`, `{"k": null}`, `{"spell":null}`, "key cannot be null"},
		{`query($n: Int) { spells(first: $n) { totalCount } }`, `{"n": "3"}`, ``, `$n is "3", which is not a valid Int`},
		{`query($n: Int) { spells(first: $n) { totalCount } }`, `{"n": 2147483648}`, ``, "not a valid Int"},
		{`query($o: [_SpellOrder!]) { spells(orderBy: $o) { totalCount } }`, `{"o": [{"name": "asc"}]}`, ``, "$o.0.name"},
	} {
		result := schema.Execute(prepare(t, schema, c.query, c.variables))
		require.Equal(t, c.data, string(result.Data), c.query)
		require.ErrorContains(t, result.Errors, c.want)
		require.NotEqual(t, model.Internal, model.CodeOf(result.Errors[0]))
	}
}

func TestLimits(t *testing.T) {
	schema := schemaOf(t, `{"kinds": {"rooms": {"references": [{"path": "exits", "kind": "rooms"}]}},
		"rooms": {"a": {"exits": ["a", "b", "c"]}, "b": {"exits": ["a", "b", "c"]}, "c": {"exits": ["a", "b", "c"]}}}`)
	refusal := func(query string, limits budget.Limits) string {
		request := prepare(t, schema, query, "")
		request.PageSize, request.Counter = 3, budget.NewCounter(limits, nil)
		result := schema.Execute(request)
		if len(result.Errors) == 0 {
			return ""
		}
		require.Nil(t, result.Data)
		require.Equal(t, model.LimitExceeded, model.CodeOf(result.Errors[0]))
		return result.Errors[0].Message
	}
	const small = `{ rooms { nodes { _key } } }`
	size := len(ask(t, schema, small))
	require.Empty(t, refusal(small, budget.Limits{Bytes: int64(size), Work: 1000}))
	require.Contains(t, refusal(small, budget.Limits{Bytes: int64(size - 1), Work: 1000}), "size of the response")

	tight := budget.Limits{Bytes: 1 << 16, Work: 100_000}
	nest := func(open, inner string) string { return strings.Repeat(open, 40) + inner + strings.Repeat("}", 40) }
	require.Contains(t, refusal(`{ room(key: "a") {`+nest("exits {", "_key")+`} }`, tight), "size of the response")
	require.Contains(t, refusal(`{ rooms(where: `+nest("{exits: ", `{_key: {eq: "z"}}`)+`) { totalCount } }`, tight), "the work of")

	bomb := `{ room(key: "none") { ...F0 } } fragment F12 on Room { _key }`
	for i := range 12 {
		bomb += fmt.Sprintf(` fragment F%d on Room { a: exits { ...F%[2]d } b: exits { ...F%[2]d } }`, i, i+1)
	}
	require.Empty(t, refusal(bomb, tight), "a fragment is planned once, however often it is spread")
}

func TestIntrospection(t *testing.T) {
	require.JSONEq(t, `{"__typename": "Query", "none": null, "__schema": {"queryType": {"name": "Query"}, "mutationType": null},
		"__type": {"kind": "OBJECT", "enumValues": null, "interfaces": [], "fields": [
			{"name": "x", "isDeprecated": false, "type": {"kind": "NON_NULL", "ofType": {"kind": "LIST", "ofType": {"name": "Int"}}}}]}}`,
		ask(t, schemaOf(t, `{"things": {"a": {"v": {"x": [1, null]}}}}`), `{ __typename none: __type(name: "None") { name }
			__schema { queryType { name } mutationType { name } }
			__type(name: "Thing__v") { kind enumValues { name } interfaces { name } fields { name isDeprecated type { kind ofType { kind ofType
				{ name } } } } } }`))
}
