package guards

import (
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

const mebibyte = 1 << 20

// repeat numbers its copies: # is the number, and + the next one.
func repeat(pattern string, count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "+", strconv.Itoa(i+1)).Replace(pattern) + " ")
	}
	return text.String()
}

func nest(open, core, shut string, depth int) string {
	return strings.Repeat(open, depth) + core + strings.Repeat(shut, depth)
}

// sendWithin fails if the process allocates more than maxBytes, garbage
// included, to answer. Unlike time, that is the same on every machine. Its
// callers must not be parallel tests.
func sendWithin(t *testing.T, maxBytes uint64, c testkit.Client, body []byte) testkit.Response {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	response := c.Send(http.MethodPost, body)
	runtime.ReadMemStats(&after)
	t.Logf("%d MiB in %s", (after.TotalAlloc-before.TotalAlloc)/mebibyte, time.Since(start))
	require.Less(t, after.TotalAlloc-before.TotalAlloc, maxBytes, "bytes allocated")
	require.Less(t, time.Since(start), testkit.Patience)
	return response
}

func request(t *testing.T, query string, vars testkit.Vars) []byte {
	body, err := json.Marshal(testkit.Vars{"query": query, "variables": vars})
	require.NoError(t, err)
	return body
}

// A flood's outcome is a flag, an error's code, or answered.
const (
	answered  = ""
	invalid   = "GRAPHQL_VALIDATION_FAILED"
	tooLong   = "--max-query-tokens"
	tooCostly = "--max-query-cost"
)

type flood struct {
	name, outcome, query string
	vars                 testkit.Vars
}

func (f flood) run(t *testing.T, c testkit.Client) {
	t.Run(f.name, func(t *testing.T) {
		response := sendWithin(t, 128*mebibyte, c, request(t, f.query, f.vars))
		require.Less(t, len(response.Body), mebibyte)
		if strings.HasPrefix(f.outcome, "--") {
			requireOverLimit(t, response, f.outcome)
		} else {
			require.Equal(t, f.outcome, response.Code(), response.Message())
		}
	})
}

func TestFloodsOfEitherEndpointAreCheap(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t))
	s.Publish(newEdition())
	long := strings.Repeat("a", 900_000)
	floods := []flood{
		{name: "standard introspection", outcome: answered, query: introspection.Query},
		{name: "distinct aliases", outcome: answered, query: "{" + repeat("a#: __typename", 3300) + "}"},
		{
			name: "many small fragments", outcome: answered,
			query: "{" + repeat("...F#", 100) + "}" + repeat("fragment F# on Query { __typename a#: __typename }", 100),
		},
		{name: "one field repeated", outcome: tooLong, query: "{" + repeat("__typename", 9900) + "}"},
		{name: "one object repeated", outcome: tooLong, query: "{" + repeat("__schema { description }", 2400) + "}"},
		{name: "conflicting aliases", outcome: tooLong, query: "{" + repeat("a: __typename a: __schema", 1600) + "}"},
		{name: "conflicts that just fit", outcome: invalid, query: "{" + repeat("a: __typename a: __schema", 200) + "}"},
		{
			name: "conflicts further down", outcome: invalid,
			query: "{" + strings.Repeat("__schema {"+repeat("a: description a: __typename", 100)+"}", 2) + "}",
		},
		{name: "nested inline fragments", outcome: tooLong, query: "{" + nest("... {", repeat("a#: __typename", 2000), "}", 900) + "}"},
		{
			name: "a chain of fragments", outcome: tooLong,
			query: "{ ...F0 }" + repeat("fragment F# on Query { ...F+ }", 1200) + "fragment F1200 on Query { __typename }",
		},
		{
			name: "fragments side by side", outcome: tooLong,
			query: "{" + repeat("...F#", 1000) + "}" + repeat("fragment F# on Query { a#: __typename }", 800),
		},
		{
			name: "a fragment bomb", outcome: tooCostly,
			query: "{ ...F0 }" + repeat("fragment F# on Query { ...F+ ...F+ }", 30) + "fragment F30 on Query { __typename }",
		},
		{
			name: "a fragment bomb in fields", outcome: tooLong,
			query: `{ __type(name: "Query") { ...F0 } }` +
				repeat("fragment F# on __Type { a: ofType { ...F+ } b: ofType { ...F+ } }", 60) + "fragment F60 on __Type { name }",
		},
		{name: "fragment cycles", outcome: invalid, query: "{ ...F0 }" + repeat("fragment F# on Query { ...F+ ...F0 }", 900)},
		{
			name: "operations that share a fragment", outcome: tooLong,
			query: repeat("query Q# { ...F }", 800) + "fragment F on Query {" + repeat("nope#", 4000) + "}",
		},
		{name: "unknown fields", outcome: invalid, query: "{" + repeat("nope#", 9000) + "}"},
		{name: "unknown directives", outcome: invalid, query: "{ __typename " + repeat("@nope", 4900) + "}"},
		{name: "a long unknown name", outcome: invalid, query: "{" + long[:500_000] + "}"},
		{name: "a long alias in a list", outcome: tooCostly, query: "{ __schema { types { fields { " + long + ": name } } } }"},
		{
			name: "nested introspection", outcome: tooCostly,
			query: "{ __schema { types {" + nest("fields { type { ofType {", "fields { name }", "} } }", 5) + "} } }",
		},
		{
			name: "deep introspection", outcome: "--max-query-depth",
			query: `{ __type(name: "Query") {` + nest("ofType {", "name", "}", 500) + "} }",
		},
	}
	for _, path := range []string{"/graphql", "/content/game/graphql"} {
		t.Run(path, func(t *testing.T) {
			for _, f := range floods {
				f.run(t, s.Anyone.At(path))
			}
		})
	}
}

func TestFloodsThatPassTheEstimateAreStopped(t *testing.T) {
	// These work until they reach a limit, so lower limits keep the test short.
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, "max-query-cost=100000", "max-response-bytes=8MiB"))
	s.Publish(fmt.Sprintf(`{%s, "notes": {%s "long": {"name": %q}}}`, shopKinds, repeat(`"note#": {},`, 500), strings.Repeat("a", 500_000)))
	inRevision := func(selection string) string { return `{ setting(key: "game") { revision {` + selection + `} } }` }
	for _, f := range []flood{
		{
			name: "interfaces and their types", outcome: tooCostly,
			query: `{ __type(name: "Node") {` + nest("possibleTypes { interfaces {", "name", "} }", 3) + "} }",
		},
		{
			name: "the schema many times", outcome: tooCostly,
			query: "{" + repeat("a#: __schema { types { fields { name description args { name description } } } }", 9) + "}",
		},
		{name: "aliases in a list without pages", outcome: tooCostly, query: `{ setting(key: "game") { shop(key: "store") { item(key: "rope") {` +
			repeat("a#: priceCurve(points: 201) { ...F }", 50) + "} } } } fragment F on PriceCurvePoint {" + repeat("a#: stock", 300) + "}"},
		{
			name: "aliases of a long text", outcome: "--max-response-bytes",
			query: inRevision(`definition(kind: "notes", key: "long") {` + repeat("a#: name", 1000) + "}"),
		},
		{
			name: "aliases that share a long list", outcome: tooCostly, vars: testkit.Vars{"texts": slices.Repeat([]string{"a"}, 100_000)},
			query: "query($texts: [String!]!)" + inRevision(repeat("a#: translate(texts: $texts) { text }", 700)),
		},
		{
			name: "aliases that share a long text", outcome: tooCostly, vars: testkit.Vars{"text": strings.Repeat("A", 900_000)},
			query: "query($text: String)" + inRevision(repeat("a#: definitions(search: $text) { totalCount }", 700)),
		},
		{
			name: "an error for each entry", outcome: "BAD_USER_INPUT",
			query: inRevision(`definitions(first: 500) { nodes {` + repeat(`a#: name(locale: "!")`, 40) + "} }"),
		},
		{
			name: "a failed object for each entry", outcome: "BAD_USER_INPUT",
			query: inRevision(`definitions(first: 500) { nodes {` + repeat(`a#: body(locale: "!")`, 40) + "} }"),
		},
	} {
		f.run(t, s.Anyone)
	}
}
