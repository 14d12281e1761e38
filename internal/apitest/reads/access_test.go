package reads

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const (
	viewerQuery    = `{ viewer { apiKey { prefix role } playerKey channel } }`
	revokeMutation = `mutation($prefix: String!) { apiKeyRevoke(input: {prefix: $prefix}) { userErrors { code } } }`
)

func prefixOf(holder testkit.Client) string {
	return holder.Query(viewerQuery, nil).Text("/viewer/apiKey/prefix")
}

func TestOnlyAnAuthorOfTheSettingPublishes(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		vars := testkit.Vars{"input": testkit.Vars{"files": testkit.Upload(t, testkit.Package(t, `{"tools": {"adze": {}}}`))}}
		before := s.Anyone.Query(currentRevisionQuery, nil).String()
		require.Equal(t, "UNAUTHENTICATED", s.Anyone.Do(testkit.PublishMutation, vars).Code())
		for _, caller := range []testkit.Client{
			s.Player("ann"), s.As(model.RoleReader), s.As(model.RoleOperator), s.As(model.RoleBackend), s.As(model.RoleAuthor, "other"),
		} {
			require.Equal(t, "FORBIDDEN", caller.Do(testkit.PublishMutation, vars).Code())
		}
		require.Equal(t, before, s.Anyone.Query(currentRevisionQuery, nil).String())

		author := s.As(model.RoleAuthor, "game")
		author.Mutate(testkit.PublishMutation, vars)
		s.Admin.Query(`{ auditLog(setting: "game", first: 1) { nodes { action actor channel } } }`, nil).
			Is("/auditLog/nodes/0", `{"action": "revisionPublish", "actor": "test (`+prefixOf(author)+`)", "channel": "live"}`)
	})
}

func TestAFieldIsCheckedOnlyWhenItIsIncluded(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const query = `query($admin: Boolean!) { server { version } ...Keys @include(if: $admin) }
			fragment Keys on Query { apiKeys { totalCount } }`
		require.Empty(t, s.Anyone.Do(query, testkit.Vars{"admin": false}).Code())
		require.Equal(t, "Query.apiKeys needs a key with the role ADMIN", s.Anyone.Do(query, testkit.Vars{"admin": true}).Message())
	})
}

func TestABadCredentialIsNeverAnonymous(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		var claims jwt.MapClaims
		_, _, err := jwt.NewParser().ParseUnverified(s.Player("ann").Credential, &claims)
		require.NoError(t, err)
		unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, claims).SignedString(jwt.UnsafeAllowNoneSignatureType)
		require.NoError(t, err)
		resigned, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte("guess"))
		require.NoError(t, err)

		for _, header := range []string{"Bearer nonsense", "Bearer", "Basic " + testkit.AdminKey, "Bearer " + unsigned, "Bearer " + resigned} {
			response := s.Anyone.WithHeader("Authorization", header).Do(viewerQuery, nil)
			require.Equal(t, 401, response.Status, header)
			require.Equal(t, "UNAUTHENTICATED", response.Code())
		}
	})
}

func TestATokenEndsWithItsTimeItsKeyOrTheSecret(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		backend := s.As(model.RoleBackend)
		mint := func(by testkit.Client) testkit.Client {
			holder := s.With(by.Mutate(testkit.Operation(t, "content", "PlayerToken"), testkit.Vars{"setting": "game", "player": "ann"}).
				Text("/token"))
			holder.Query(viewerQuery, nil).Is("/viewer", `{"apiKey": null, "playerKey": "ann", "channel": "live"}`)
			return holder
		}

		holder := mint(backend)
		s.Restart()
		s.Clock.Advance(time.Hour - time.Second)
		require.Empty(t, holder.Do(viewerQuery, nil).Code())
		s.Clock.Advance(time.Second)
		require.Contains(t, holder.Do(viewerQuery, nil).Message(), "expired")

		holder = mint(backend)
		s.Admin.Mutate(revokeMutation, testkit.Vars{"prefix": prefixOf(backend)})
		require.Contains(t, holder.Do(viewerQuery, nil).Message(), "revoked")
		require.Contains(t, backend.Do(viewerQuery, nil).Message(), "revoked")

		holder = mint(s.Admin)
		s.Admin.Mutate(`mutation { playerTokenSecretRotate { userErrors { code } } }`, nil)
		require.Contains(t, holder.Do(viewerQuery, nil).Message(), "rotated")
	})
}

func TestAPlayerKnowsOnlyOfThemselves(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		const query = `query($key: String) { setting(key: "game") { player(key: $key) { key } } }`
		ann := s.Player("ann")
		ann.Query(query, nil).Is("/setting/player", `{"key": "ann"}`)
		ann.Query(query, testkit.Vars{"key": "bo"}).Is("/setting/player", "null")
		s.As(model.RoleOperator, "other").Query(query, testkit.Vars{"key": "bo"}).Is("/setting/player", "null")
		require.Equal(t, "BAD_USER_INPUT", s.Admin.Do(query, nil).Code())
		require.Empty(t, s.Admin.Do(query, testkit.Vars{"key": strings.Repeat("k", 128)}).Code())
		require.Contains(t, s.Admin.Do(query, testkit.Vars{"key": strings.Repeat("k", 129)}).Message(), "--max-key-bytes")
	})
}

func TestKeysAreManagedOnlyByAnUnlimitedAdmin(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		limited := s.As(model.RoleAdmin, "game")
		for _, operation := range []string{
			`{ apiKeys { totalCount } }`,
			`mutation { apiKeyCreate(input: {name: "x", role: ADMIN}) { secret } }`,
			`mutation { apiKeyRevoke(input: {prefix: "x"}) { userErrors { code } } }`,
			`mutation { playerTokenSecretRotate { rotatedAt } }`,
		} {
			require.Equal(t, "FORBIDDEN", limited.Do(operation, nil).Code(), operation)
		}
		limited.Query(`{ auditLog { totalCount } }`, nil).Is("/auditLog/totalCount", "0")
		require.Equal(t, "LAST_ADMIN_KEY", s.Admin.Try(revokeMutation, testkit.Vars{"prefix": prefixOf(s.Admin)}).Refusal())
		require.Equal(t, "BAD_USER_INPUT", s.Admin.Do(`mutation($role: Role!) { apiKeyCreate(input: {name: "x", role: $role}) { secret } }`,
			testkit.Vars{"role": "admin"}).Code())
	})
}

func TestAPrivateServerAnswersOnlyCredentials(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		hash := s.Publish(tinyContent)
		for _, query := range []string{currentRevisionQuery, `{ __typename }`} {
			require.Equal(t, "UNAUTHENTICATED", s.Anyone.Do(query, nil).Code())
		}
		require.Equal(t, hash, s.Player("ann").Query(currentRevisionQuery, nil).Text("/setting/revision/hash"))
		require.Equal(t, 200, s.Anyone.At("/readyz").Send("GET", nil).Status)
	}, func(c *app.Config) { c.Access.Private = true })
}

func TestAKeyForAnUnknownSettingDrawsAWarning(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		require.NotContains(t, s.Run("key", "create", "--role", "reader", "--setting", "game").Stderr, "warning")
		created := s.Run("key", "create", "--role", "reader", "--setting", "gamee")
		require.Zero(t, created.Status)
		require.Regexp(t, `warning: no setting "gamee" has been published yet.*"game"`, created.Stderr)
	})
}

func TestTheKeyCommandsFindTheGeneratedAdminKey(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		dir := s.DataDir()
		saved, err := os.Stat(app.AdminKeyPath(dir))
		require.NoError(t, err)
		if runtime.GOOS != "windows" {
			require.Equal(t, os.FileMode(0o600), saved.Mode())
		}
		s.Restart()
		key := func(args ...string) testkit.Result {
			return testkit.Run(t, append([]string{"key", "--url", s.URL, "--data-dir", dir}, args...)...)
		}

		created := key("create", "ci", "--role", "author", "--setting", "game")
		require.Zero(t, created.Status, created.Stderr)
		secret := strings.TrimSpace(created.Stdout)
		prefix := prefixOf(s.With(secret))
		listed := key("list", "--json").Stdout
		require.ElementsMatch(t, []string{"admin", "ci"}, testkit.ParseJSON(t, listed).Texts("", "/name"))
		require.NotContains(t, listed, secret)

		require.Zero(t, key("revoke", prefix).Status)
		require.Contains(t, key("list").Stdout, "revoked 2030-01-07")
		require.Equal(t, testkit.Result{Stderr: "lorekeep: NOT_FOUND: no key has that prefix\n", Status: 1}, key("revoke", "lk_none"))
	}, func(c *app.Config) { c.AdminKey = "" })
}
