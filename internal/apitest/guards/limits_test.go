package guards

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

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
	// tried is a lower value to set, where the default would take long to reach.
	tried   int
	attempt attempt
}{
	{"max-request-bytes", mebibyte, 0, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) { return s.Anyone, padded(t, n) }},
	{"max-upload-bytes", 160 * mebibyte, 2 * mebibyte, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		return s.As(model.RoleAuthor), padded(t, n)
	}},
	{"max-query-tokens", 10_000, 0, asAnyone(func(n int) string {
		return "{" + repeat("a#: __typename", (n-2)/3) + repeat("__typename", (n-2)%3) + "}"
	})},
	{"max-query-depth", 20, 0, asAnyone(func(n int) string { return `{ __type(name: "Query") {` + nest("ofType {", "name", "}", n-2) + "} }" })},
	{"max-page-size", 500, 0, asAnyone(func(n int) string { return fmt.Sprintf("{ settings(first: %d) { nodes { key } } }", n) })},
	{"max-query-cost", 1_000_000, 0, asAnyone(func(n int) string {
		// settings and nodes cost one each, and each key one for every place on the page.
		return "{ settings(first: 500) { nodes {" + repeat("a#: key", (n-2)/500) + "} }" + repeat("a#: __typename", (n-2)%500) + "}"
	})},
	{"max-response-bytes", 64 * mebibyte, 100_000, asAnyone(func(n int) string {
		const frame = `{"setting":{"revision":{"translate":[{"text":""}]}}}`
		return `{ setting(key: "game") { revision { translate(texts: ["` + strings.Repeat("a", n-len(frame)) + `"]) { text } } } }`
	})},

	{"max-file-bytes", 16 * mebibyte, mebibyte, publishing(func(files fstest.MapFS, n int) {
		files["notes.json"].Data = []byte("{}" + strings.Repeat(" ", n-2))
	})},
	{"max-files", 50_000, 500, publishing(func(files fstest.MapFS, n int) {
		for i := 0; len(files) < n; i++ {
			files[fmt.Sprintf("settings/other%d.json", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"settingId": "other%d", "packages": [{"packageId": "base"}]}`, i)}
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

	{"max-trade-units", 1_000_000, 0, asAda(0, func(n int) string {
		return fmt.Sprintf(`shopBuy(input: {setting: "game", shop: "store", item: "sand", quantity: %d, %s})`, n, retryKey())
	})},
	{"max-key-bytes", 128, 0, asAda(0, func(n int) string {
		return `runStart(input: {setting: "game", idempotencyKey: "` + strings.Repeat("k", n) + `"})`
	})},
	{"max-key-bytes", 128, 0, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		return s.Admin, request(t, `mutation($key: String!) { playerTokenCreate(input: {setting: "game", player: $key}) { userErrors { message } } }`,
			testkit.Vars{"key": strings.Repeat("é", n/2) + strings.Repeat("e", n%2)})
	}},
	{"max-runs", 1000, 20, asAda(20, func(int) string { return `runStart(input: {setting: "game", ` + retryKey() + `})` })},
	{"max-sheets", 500, 20, asAda(20, func(int) string { return createSheet() })},
	{"max-checkpoints", 50, 0, func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		sheet := change(s.Player("ada"), createSheet(), "sheet { id }").Text("/sheet/id")
		return s.Player("ada"), request(t, "mutation {"+repeat(`a#: sheetCheckpointCreate(input: {sheet: "`+sheet+`", idempotencyKey: "`+sheet+`#"}) { userErrors { message } }`, n)+"}", nil)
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

// asAda sends a mutation. With a quota, it is the last of that many, or the one after.
func asAda(quota int, mutation func(n int) string) attempt {
	return func(t *testing.T, s *testkit.Server, n int) (testkit.Client, []byte) {
		ada := s.Player("ada")
		for i := 1; n == quota && i < quota; i++ {
			change(ada, mutation(n), "")
		}
		return ada, request(t, "mutation { "+mutation(n)+" { userErrors { message } } }", nil)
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
			if b.tried > 0 {
				limit = b.tried
			}
			s := testkit.Start(t, dbtest.SQLite(t), flags(t, b.flag+"="+strconv.Itoa(limit)))
			s.Publish(newEdition())
			change(s.Admin, `rulesetImport(input: {file: `+ferryFile+`})`, "")
			fund(s, "ada")

			client, body := b.attempt(t, s, limit)
			require.NotContains(t, sendWithin(t, 128*mebibyte, client, body).Body, `"message"`)

			client, body = b.attempt(t, s, limit+1)
			refusal := sendWithin(t, 64*mebibyte, client, body).Body
			require.Contains(t, refusal, "--"+b.flag)
			require.Contains(t, refusal, strconv.Itoa(limit))
		})
	}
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
