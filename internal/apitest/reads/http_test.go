package reads

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

func TestMalformedRequestsGetACodeAndNoEcho(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		for _, body := range []string{`{"query": "needle`, `["needle"]`, `{}`, `{"query": "{__typename}", "variables": "needle"}`,
			"{\"query\": \"needle\xE9\"}"} {
			response := s.Anyone.Send("POST", []byte(body))
			require.Equal(t, 400, response.Status, body)
			require.Equal(t, "BAD_USER_INPUT", response.Code())
			require.NotContains(t, response.Body, "needle")
		}
		require.Equal(t, 415, s.Anyone.WithHeader("Content-Type", "text/plain").Send("POST", []byte(`{"query": "{__typename}"}`)).Status)
		require.Equal(t, 405, s.Admin.At("/graphql?query="+url.QueryEscape("mutation { playerTokenSecretRotate { rotatedAt } }")).
			Send("GET", nil).Status)
		require.Equal(t, "BAD_USER_INPUT", s.Anyone.Do(`query($key: String!) { setting(key: $key) { key } }`,
			testkit.Vars{"key": "a\x00"}).Code())

		invalid := s.Anyone.Do(`{ nothing }`, nil)
		require.Equal(t, 200, invalid.Status)
		require.Equal(t, "GRAPHQL_VALIDATION_FAILED", invalid.Code())
		require.NotContains(t, invalid.Body, `"data"`)
		require.Equal(t, 400, s.Anyone.WithHeader("Accept", "application/graphql-response+json").Do(`{ nothing }`, nil).Status)
	})
}

func TestAPersistedQueryIsServedOverGet(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const query = "{__typename}"
		byHash := "/graphql?extensions=" + url.QueryEscape(fmt.Sprintf(`{"persistedQuery": {"version": 1, "sha256Hash": %q}}`,
			jsondoc.HashBytes([]byte(query))))
		require.Equal(t, "PERSISTED_QUERY_NOT_FOUND", s.Anyone.At(byHash).Send("GET", nil).Code())
		s.Anyone.At(byHash+"&query="+url.QueryEscape(query)).Send("GET", nil).Data()
		s.Anyone.At(byHash).Send("GET", nil).Is("/data", `{"__typename": "Query"}`)
	})
}

func TestOversizedQueriesNameTheirLimit(t *testing.T) {
	nested := func(depth int) string {
		return `{ setting(key: "game") {` + strings.Repeat("channels {", depth-2) + "key" + strings.Repeat("}", depth)
	}
	bomb := "{ ...F0 } fragment F30 on Query { __typename }"
	for i := range 30 {
		bomb += fmt.Sprintf(" fragment F%d on Query { ...F%d ...F%[2]d }", i, i+1)
	}
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(`{"tools": {"awl": {"text": "` + strings.Repeat("a", 600_000) + `"}}}`)
		for flag, query := range map[string]string{
			"--max-query-depth": nested(21),
			"--max-query-cost": `{ settings(first: 500) {
				nodes { revisions(first: 500) { nodes { definitions(first: 500) { nodes { key } } } } } } }`,
			"--max-page-size":     `{ settings(first: 501) { totalCount } }`,
			"--max-query-tokens":  "{" + strings.Repeat(" __typename", 10_001) + "}",
			"--max-request-bytes": "{__typename}" + strings.Repeat(" ", 1<<20),
			"--max-response-bytes": `{ setting(key: "game") {
				revision { definition(kind: "tools", key: "awl") { a: body b: body c: body d: body } } } }`,
		} {
			response := s.Anyone.Do(query, nil)
			require.Equal(t, "LIMIT_EXCEEDED", response.Code(), flag)
			require.Contains(t, response.Message(), flag)
		}
		require.Contains(t, s.Anyone.Do(bomb, nil).Message(), "--max-query-cost")
		s.Anyone.Query(introspection.Query, nil)
		s.Anyone.Query(`{ settings(first: 500) { totalCount } }`, nil)

		for _, role := range []model.Role{model.RoleAuthor, model.RoleEditor, model.RoleTranslator} {
			uploader := s.As(role)
			uploader.Query("{__typename}"+strings.Repeat(" ", 1<<20), nil)
			require.Contains(t, uploader.Do("{__typename}"+strings.Repeat(" ", 1<<21), nil).Message(), "--max-upload-bytes")
		}
	}, func(c *app.Config) { c.Server.Limits.ResponseBytes, c.Server.Limits.UploadBytes = 2<<20, 2<<20 })
}

func TestTheRateLimitCountsEachPlayerApartAndNoKey(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		ann, bo := s.Player("ann"), s.Player("bo")
		for _, caller := range []testkit.Client{ann, bo, s.Anyone} {
			caller.Query(`{__typename}`, nil)
			caller.Query(`{__typename}`, nil)
			refused := caller.Do(`{__typename}`, nil)
			require.Equal(t, 429, refused.Status)
			require.Equal(t, "1", refused.Header.Get("Retry-After"))
			require.Contains(t, refused.Message(), "--rate-limit")
		}
		s.Clock.Advance(time.Second)
		require.Equal(t, 429, ann.Do(`mutation { a: __typename b: __typename }`, nil).Status, "each mutation field counts")
		bo.Query(`{__typename}`, nil)
	}, func(c *app.Config) { c.Server.Limits.Rate = 1 })
}

func TestTheCommandLineReportsMisuseAndFailureApart(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		for _, c := range []struct {
			args   []string
			status int
			want   string
		}{
			{nil, 2, "name a command"},
			{[]string{"serv"}, 2, `did you mean "serve"?`},
			{[]string{"key", "create", "--role", "king"}, 2, "--role must be one of"},
			{[]string{"serve", "--max-page-size", "-1"}, 2, "1 or more"},
			{[]string{"serve", "--listen", strings.TrimPrefix(s.URL, "http://")}, 1, "choose another address with --listen"},
			{[]string{"serve", "--listen", "127.0.0.1:0", "--database-url", "mysql://x"}, 1, "must start with postgres://"},
			{[]string{"key", "list", "--key", "wrong"}, 1, "UNAUTHENTICATED"},
			{[]string{"schema"}, 0, "type Query"},
			{[]string{"version", "--json"}, 0, `"version"`},
		} {
			result := s.Run(c.args...)
			require.Equal(t, c.status, result.Status, "%v: %s", c.args, result.Stderr)
			require.Contains(t, result.Stdout+result.Stderr, c.want)
		}
	})
}
