package guards

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

var full = flag.Bool("full", false, "try every limit at its default, which takes about a minute and several GB")

// flags sets limits as the command line does, each as name=value.
func flags(t *testing.T, settings ...string) testkit.Option {
	return func(c *app.Config) {
		for _, setting := range settings {
			name, value, _ := strings.Cut(setting, "=")
			require.NoError(t, limitNamed(t, c, name).Set(value))
		}
	}
}

func limitNamed(t *testing.T, c *app.Config, name string) app.Limit {
	limits := c.Limits()
	i := slices.IndexFunc(limits, func(l app.Limit) bool { return l.Flag == name })
	require.GreaterOrEqual(t, i, 0, name)
	return limits[i]
}

func requireOverLimit(t *testing.T, response testkit.Response, flag string) {
	t.Helper()
	require.Equal(t, "LIMIT_EXCEEDED", response.Code(), response.Message())
	require.Contains(t, response.Message(), flag)
}

// attempt returns who sends which request, to reach exactly n of a limit.
type attempt func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte)

var boundaries = []struct {
	flag     string
	standard int
	// tried is a lower value to set without -full, where the default would take long to reach.
	tried   int
	attempt attempt
}{
	{"max-request-bytes", mebibyte, 0, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		return s.Anyone, padded(t, n)
	}},
	{"max-upload-bytes", 160 * mebibyte, 2 * mebibyte, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		return s.As(model.RoleAuthor), padded(t, n)
	}},
	{"max-query-tokens", 10_000, 0, asAnyone(func(n int) string {
		return "{" + repeat("a#: __typename", (n-2)/3) + repeat("__typename", (n-2)%3) + "}"
	})},
	{"max-query-depth", 20, 0, asAnyone(func(n int) string {
		return `{ __type(name: "Query") {` + nest("ofType {", "name", "}", n-2) + "} }"
	})},
	{"max-page-size", 500, 0, asAnyone(func(n int) string { return fmt.Sprintf("{ settings(first: %d) { nodes { key } } }", n) })},
	{"max-query-cost", 1_000_000, 0, asAnyone(func(n int) string {
		// settings and nodes cost one each, and each key one for every node of the page.
		return "{ settings(first: 500) { nodes {" + repeat("a#: key", (n-2)/500) + "} }" + repeat("a#: __typename", (n-2)%500) + "}"
	})},
	{"max-response-bytes", 64 * mebibyte, 100_000, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		// Copies of a long name, and a text that fills the rest.
		const copies = 99
		name := strings.Repeat("a", n/(copies+1))
		s.Publish(`{"notes": {"long": {"name": "` + name + `"}}}`)
		names := strings.TrimSuffix(strings.ReplaceAll(repeat(`"a#":"`+name+`"`, copies), " ", ","), ",")
		rest := n - len(`{"setting":{"revision":{"definition":{`+names+`},"translate":[{"text":""}]}}}`)
		return s.Anyone, request(t, `{ setting(key: "game") { revision { definition(kind: "notes", key: "long") {`+repeat("a#: name", copies)+
			`} translate(texts: ["`+strings.Repeat("b", rest)+`"]) { text } } } }`, nil)
	}},

	{"max-file-bytes", 16 * mebibyte, mebibyte, publishing(func(files fstest.MapFS, n int) {
		files["notes.json"].Data = []byte("{}" + strings.Repeat(" ", n-2))
	})},
	{"max-files", 50_000, 500, publishing(func(files fstest.MapFS, n int) {
		for i := 0; len(files) < n; i++ {
			setting := fmt.Appendf(nil, `{"settingId": "other%d", "packages": [{"packageId": "base"}]}`, i)
			files[fmt.Sprintf("settings/other%d.json", i)] = &fstest.MapFile{Data: setting}
		}
	})},
	{"max-bundle-bytes", 256 * mebibyte, mebibyte, publishing(func(files fstest.MapFS, n int) {
		// The sources count against it too. The compiler's tests try a bundle that outgrows them.
		for _, file := range files {
			n -= len(file.Data)
		}
		files["notes.json"].Data = append(files["notes.json"].Data, strings.Repeat(" ", n)...)
	})},
	{"max-json-depth", 64, 0, publishing(func(files fstest.MapFS, n int) { files["notes.json"].Data = []byte(nest(`{"a":`, "1", "}", n)) })},

	{"max-trade-units", 1_000_000, 0, asAda(func(n int) string {
		return fmt.Sprintf(`shopBuy(input: {setting: "game", shop: "store", item: "sand", quantity: %d, %s})`, n, retryKey())
	})},
	{"max-key-bytes", 128, 0, asAda(func(n int) string {
		return `runStart(input: {setting: "game", idempotencyKey: "` + strings.Repeat("k", n) + `"})`
	})},
	{"max-key-bytes", 128, 0, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		return s.Admin, request(t,
			`mutation($key: String!) { playerTokenCreate(input: {setting: "game", player: $key}) { userErrors { message } } }`,
			testkit.Vars{"key": strings.Repeat("é", n/2) + strings.Repeat("e", n%2)})
	}},
	{"max-runs", 1000, 20, asAdaInTurn(func(int) string { return `runStart(input: {setting: "game", ` + retryKey() + `})` })},
	{"max-sheets", 500, 20, asAdaInTurn(func(int) string { return createSheet() })},
	{"max-checkpoints", 50, 0, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		sheet := change(s.Player("ada"), createSheet(), "sheet { id }").Text("/sheet/id")
		create := `a#: sheetCheckpointCreate(input: {sheet: "` + sheet + `", idempotencyKey: "` + sheet + `#"}) { userErrors { message } }`
		return s.Player("ada"), request(t, "mutation {"+repeat(create, n)+"}", nil)
	}},
}

func createSheet() string {
	return `sheetCreate(input: {setting: "game", ruleset: "ferry", document: {v: 1, build: {}}, ` + retryKey() + `})`
}

func padded(t *testing.T, size int) []byte {
	body := request(t, "{ __typename }", nil)
	return append(body, strings.Repeat(" ", size-len(body))...)
}

func asAnyone(query func(n int) string) attempt {
	return func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		return s.Anyone, request(t, query(n), nil)
	}
}

func asAda(mutation func(n int) string) attempt {
	return func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		return s.Player("ada"), request(t, "mutation { "+mutation(n)+" { userErrors { message } } }", nil)
	}
}

// asAdaInTurn runs a mutation until its next run is the nth, and returns that one.
func asAdaInTurn(mutation func(n int) string) attempt {
	done := map[*testkit.Server]int{}
	return func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		ada := s.Player("ada")
		for done[s]++; done[s] < n; done[s]++ {
			change(ada, mutation(n), "")
		}
		return asAda(mutation)(t, s, n)
	}
}

func publishing(grow func(files fstest.MapFS, n int)) attempt {
	return func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		files := testkit.Package(t, `{"notes": {}}`)
		grow(files, n)
		return s.Admin, request(t, `mutation($files: [FileInput!]!) {
			revisionPublish(input: {setting: "game", files: $files}) { diagnostics { message } userErrors { message } }
		}`, testkit.Vars{"files": testkit.Upload(t, files)})
	}
}

func TestEachLimitAdmitsItsValueAndRefusesOneMore(t *testing.T) {
	for _, b := range boundaries {
		t.Run(b.flag, func(t *testing.T) {
			require.EqualValues(t, b.standard, limitNamed(t, new(app.DefaultConfig()), b.flag).Value(), "the default")
			limit := b.standard
			if b.tried > 0 && !*full {
				limit = b.tried
			}
			settings := []string{b.flag + "=" + strconv.Itoa(limit)}
			if b.flag == "max-bundle-bytes" {
				// These would be met first.
				settings = append(settings, "max-file-bytes=1GiB", "max-upload-bytes=1GiB")
			}
			s := testkit.Start(t, dbtest.SQLite(t), flags(t, settings...))
			s.Publish(newEdition())
			change(s.Admin, `rulesetImport(input: {file: `+ferryFile+`})`, "")
			fundAda(s)

			client, body := b.attempt(t, s, limit)
			require.NotContains(t, sendWithin(t, 128*mebibyte+allowance(b.flag, limit, body), client, body).Body, `"message"`)

			client, body = b.attempt(t, s, limit+1)
			refusal := sendWithin(t, 64*mebibyte+allowance(b.flag, limit, body), client, body).Body
			require.Contains(t, refusal, "--"+b.flag)
			require.Contains(t, refusal, strconv.Itoa(limit))
		})
	}
}

// allowance is the memory that a request gets for its own size and its answer's, garbage and the test's copies included.
func allowance(flag string, limit int, body []byte) uint64 {
	const copies, bytesPerFile = 16, 8 << 10
	switch flag {
	case "max-response-bytes":
		return uint64(copies * limit)
	case "max-files":
		return uint64(bytesPerFile * limit)
	}
	return uint64(copies * len(body))
}

func TestTheFiftyFirstSubscriptionIsRefused(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t))
	s.Publish(newEdition())
	const released = `subscription { released(setting: "game") { id } }`
	ada := s.Player("ada")
	for range 50 {
		ada.Subscribe(released, nil).Next()
	}
	refusal, _ := ada.Subscribe(released, nil).Receive()
	requireOverLimit(t, refusal, "50; raise it with --max-subscriptions")
	s.Player("bob").Subscribe(released, nil).Next()
}

func TestTheRateIsTwoHundredASecondAfterABurst(t *testing.T) {
	require.Equal(t, 200, app.DefaultConfig().Server.Limits.Rate)
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, "rate-limit=200"))
	for _, allowed := range []int{400, 200} {
		for range allowed {
			s.Anyone.Query("{ __typename }", nil)
		}
		refusal := s.Anyone.Do("{ __typename }", nil)
		require.Equal(t, http.StatusTooManyRequests, refusal.Status)
		requireOverLimit(t, refusal, "200; raise it with --rate-limit")
		s.Clock.Advance(time.Second)
	}
}

func TestALargeAnswerCountsAsSeveralRequests(t *testing.T) {
	// A burst is 100 requests, so 1,000 fields or 10 KB count as one.
	s := testkit.Start(t, dbtest.SQLite(t),
		flags(t, "rate-limit=50", "max-query-cost=100000", "max-query-work=1000000", "max-response-bytes=1000000", "response-cache=0"))
	s.Publish(fmt.Sprintf(`{"notes": {%s "long": {"name": %q}}}`, repeat(`"note#": {},`, 499), strings.Repeat("a", 100_000)))
	for name, large := range map[string]struct{ path, query string }{
		"fields": {"/graphql",
			`{ setting(key: "game") { revision { definitions(first: 500) { nodes {` + repeat("a#: key", 80) + `} } } } }`},
		"bytes": {"/graphql",
			`{ setting(key: "game") { revision { definition(kind: "notes", key: "long") {` + repeat("a#: name", 4) + `} } } }`},
		"typed work":  {"/content/game/graphql", `{` + repeat(`a#: notes(where: {name: {contains: "b"}}, first: 0) { totalCount }`, 2) + `}`},
		"typed bytes": {"/content/game/graphql", `{ note(key: "long") {` + repeat("a#: name", 4) + `} }`},
	} {
		t.Run(name, func(t *testing.T) {
			client := s.Player(name).At(large.path)
			client.Query(large.query, nil)
			refusal := client.Do(large.query, nil)
			if refusal.Code() == "" {
				refusal = client.Do(large.query, nil)
			}
			require.Equal(t, http.StatusTooManyRequests, refusal.Status)
			require.Equal(t, "1", refusal.Header.Get("Retry-After"))
			requireOverLimit(t, refusal, "--rate-limit")

			s.Admin.At(large.path).Query(large.query, nil)
			s.Clock.Advance(2 * time.Second)
			client.Query(large.query, nil)
		})
	}
}

func TestAToolMayIntrospectSeveralTimesAtOnce(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, "rate-limit=200", "response-cache=0"))
	// The clock stands still, so they all share one burst.
	for range 5 {
		s.Anyone.Query(introspection.Query, nil)
	}
}

func TestStandardIntrospectionLeavesTheSchemaRoomToDouble(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t), func(c *app.Config) { c.Server.Limits.QueryCost /= 2 })
	s.Anyone.Query(introspection.Query, nil)
}

func TestPagingInOrderPaysTheRateForOneSort(t *testing.T) {
	// Sorting 500 notes is a fifth of the work limit, and so of a burst.
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, "rate-limit=50", "max-query-work=100000", "response-cache=0"))
	s.Publish(`{"notes": {` + repeat(`"note#": {"name": "#"},`, 499) + `"last": {"name": "z"}}}`)
	client := s.Player("ada").At("/content/game/graphql")
	var after *string
	for range 20 {
		page := client.Query(`query($after: String) { notes(orderBy: {name: ASC}, first: 25, after: $after) { pageInfo { endCursor } } }`,
			testkit.Vars{"after": after})
		after = new(page.Text("/notes/pageInfo/endCursor"))
	}
}

func TestALargeRESTAnswerCountsAsSeveralRequests(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, "rate-limit=50", "max-response-bytes=1000000"))
	s.Publish(fmt.Sprintf(`{"notes": {"long": {"name": %q}}}`, strings.Repeat("a", 600_000)))
	client := s.Player("ada").At("/api/v1/content/notes/long?configName=game")
	require.Equal(t, http.StatusOK, client.Send(http.MethodGet, nil).Status)
	require.Equal(t, http.StatusTooManyRequests, client.Send(http.MethodGet, nil).Status)
}

func TestAMutationIsNotCutShortByItsSizeButOwesForIt(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t), flags(t, "rate-limit=50", "max-response-bytes=1000000"))
	s.Publish(fmt.Sprintf(`{"notes": {"long": {"name": %q}}}`, strings.Repeat("a", 100_000)))
	ada := s.Player("ada")
	for range 2 {
		change(ada, `runStart(input: {setting: "game", `+retryKey()+`})`,
			`run { revision { definition(kind: "notes", key: "long") {`+repeat("a#: name", 6)+`} } }`)
	}
	require.Equal(t, http.StatusTooManyRequests, ada.Do("{ __typename }", nil).Status)
}
