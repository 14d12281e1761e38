package publishing

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const (
	releasePayloadFields = `{ changed release { revision { hash } restores { id } } setting { displayName }
		userErrors { code field ... on ReleaseConflict { current { revision { hash } } } } }`
	promoteMutation  = `mutation($input: RevisionReleaseInput!) { revisionRelease(input: $input) ` + releasePayloadFields + ` }`
	rollbackMutation = `mutation($input: ReleaseRollbackInput!) { releaseRollback(input: $input) ` + releasePayloadFields + ` }`
)

// moveInput is the input of a mutation on the test setting, from pairs of a field and its value.
func moveInput(pairs ...string) testkit.Vars {
	input := testkit.Vars{"setting": testkit.Setting}
	for i := 0; i < len(pairs); i += 2 {
		input[pairs[i]] = pairs[i+1]
	}
	return testkit.Vars{"input": input}
}

func releasedOnLive(s *testkit.Server) string {
	return s.Admin.Query(`{ setting(key: "game") { revision { hash } } }`, nil).Text("/setting/revision/hash")
}

func liveHistory(s *testkit.Server) []string {
	return s.Admin.Query(`{ setting(key: "game") { releases(first: 500) { nodes { revision { hash } } } } }`, nil).
		Texts("/setting/releases/nodes", "/revision/hash")
}

func TestPromoteAndRollBack(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first, second := s.PublishEdition("live", 1, "One"), s.PublishEdition("live", 2, "Two")
		third := s.PublishEdition("staging", 3, "Draft")
		s.PublishEdition("staging", 3, "Three")
		s.PublishEdition("staging", 2, "Two, renamed on staging")

		promoted := s.Admin.Mutate(promoteMutation, moveInput("revision", third, "expectedRevision", second, "note", "ship it"))
		promoted.Is("/setting/displayName", `"Three"`)
		promoted.Is("/release/restores", "null")
		s.Admin.Mutate(promoteMutation, moveInput("revision", third)).Is("/changed", "false")

		s.Admin.Mutate(rollbackMutation, moveInput()).Is("/setting/displayName", `"Two"`)
		s.Restart()
		require.Equal(t, first, s.Admin.Mutate(rollbackMutation, moveInput()).Text("/release/revision/hash"),
			"a second rollback goes further back")
		require.Equal(t, "NO_EARLIER_RELEASE", s.Admin.Try(rollbackMutation, moveInput()).Refusal())
		s.Admin.Mutate(rollbackMutation, moveInput("revision", third))
		require.Equal(t, []string{third, first, second, third, second, first}, liveHistory(s))

		vars := testkit.Vars{"setting": "game", "channel": "beta", "revision": first}
		s.Admin.Mutate(testkit.Operation(t, "content", "Release"), vars).Is("/release", `{"channel": "beta", "revision": {"hash": "`+first+`"}}`)
		require.Equal(t, "NOT_FOUND", s.Admin.Try(rollbackMutation, moveInput("channel", "beta", "revision", third)).Refusal())
		require.Equal(t, "NOT_FOUND", s.Admin.Try(rollbackMutation, moveInput("channel", "none")).Refusal())
		require.Equal(t, "NOT_FOUND", s.Admin.Try(promoteMutation, moveInput("revision", "f00")).Refusal())
		require.Equal(t, "INVALID_INPUT", s.Admin.Try(promoteMutation, moveInput("revision", first, "channel", "a b")).Refusal())
		require.Equal(t, "FORBIDDEN", s.As(model.RoleAuthor, "other").Do(rollbackMutation, moveInput()).Code())
		require.Equal(t, "FORBIDDEN", s.As(model.RoleReader, "other").Do(`{ setting(key: "game") { releases { totalCount } } }`, nil).Code())
	})
}

func TestOfAuthorsWhoExpectOneRevisionOnlyOneReleases(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		start := s.PublishEdition("live", 0, "")
		answers := make([]testkit.JSON, 6)
		var drafts []string
		for i := range answers {
			drafts = append(drafts, s.PublishEdition("staging", i+1, ""))
		}
		var authors sync.WaitGroup
		for i, draft := range drafts {
			authors.Go(func() {
				answers[i] = s.Admin.Try(promoteMutation, moveInput("revision", draft, "expectedRevision", start))
			})
		}
		authors.Wait()
		history := liveHistory(s)
		require.Len(t, history, 2)
		for i, answer := range answers {
			if drafts[i] != history[0] {
				answer.Is("/userErrors",
					`[{"code": "VERSION_CONFLICT", "field": ["expectedRevision"], "current": {"revision": {"hash": "`+history[0]+`"}}}]`)
			}
		}
		require.Equal(t, "VERSION_CONFLICT", s.Admin.Try(rollbackMutation, moveInput("expectedRevision", start)).Refusal())
		require.Equal(t, "VERSION_CONFLICT", s.Admin.Try(testkit.PublishMutation, testkit.Vars{"input": testkit.Vars{
			"files": testkit.Upload(t, testkit.Package(t, `{"tools": {}}`)), "expectedRevision": "",
		}}).Refusal())
		s.Admin.Mutate(promoteMutation, moveInput("revision", start, "channel", "new", "expectedRevision", ""))
	})
}

func TestReadersNeverSeeTwoRevisionsInOneResponse(t *testing.T) {
	var query strings.Builder
	for i := range 20 {
		fmt.Fprintf(&query, `s%d: setting(key: "game") { displayName revision { hash definitions { nodes { body } } } } `, i)
	}
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		hashes := []string{s.PublishEdition("live", 0, "0"), s.PublishEdition("live", 1, "1")}
		whole := func(edition int) string {
			return fmt.Sprintf(`{"displayName":"%d","revision":{"hash":%q,`+
				`"definitions":{"nodes":[{"body":{"edition":%[1]d}},{"body":{"edition":%[1]d}}]}}}`, edition, hashes[edition])
		}
		var finished atomic.Bool
		var readers sync.WaitGroup
		for range 2 {
			readers.Go(func() {
				for last := false; !last; {
					last = finished.Load()
					body := s.Anyone.Do("{"+query.String()+"}", nil).Body
					if !assert.True(t, strings.Count(body, whole(0)) == 20 || strings.Count(body, whole(1)) == 20, body) {
						return
					}
				}
			})
		}
		defer readers.Wait()
		defer finished.Store(true)
		for i := range 100 {
			s.Admin.Mutate(promoteMutation, moveInput("revision", hashes[i%2])).Is("/changed", "true")
		}
	})
}

func TestReleasedSendsTheCurrentReleaseThenEachNewOne(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		operation, vars := testkit.Operation(t, "content", "Released"), testkit.Vars{"setting": "game"}
		early := s.Anyone.Subscribe(operation, vars)
		want := []string{s.PublishEdition("live", 1, "")}
		events, socket := s.Anyone.Subscribe(operation, vars), subscribeOverWebsocket(t, s, operation, vars)
		require.Equal(t, want[0], socket().Text("/released/revision/hash"))

		s.PublishEdition("staging", 9, "")
		for edition := 2; edition <= 5; edition++ {
			want = append(want, s.PublishEdition("live", edition, ""))
		}
		for i, hash := range want {
			release := `{"channel": "live", "revision": {"hash": "` + hash + `"}}`
			early.Next().Is("/released", release)
			events.Next().Is("/released", release)
			if i > 0 {
				socket().Is("/released", release)
			}
		}
		const staging = `subscription { released(setting: "game", channel: "staging") { channel } }`
		refused, _ := s.Anyone.Subscribe(staging, nil).Receive()
		require.Equal(t, "UNAUTHENTICATED", refused.Code())
		s.As(model.RoleReader).Subscribe(staging, nil).Next().Is("/released/channel", `"staging"`)
	})
}

// subscribeOverWebsocket speaks graphql-transport-ws, and returns what waits for the next event's data.
func subscribeOverWebsocket(t *testing.T, s *testkit.Server, query string, vars testkit.Vars) func() testkit.JSON {
	t.Helper()
	options := &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}
	socket, _, err := websocket.Dial(t.Context(), s.URL+"/graphql", options) //nolint:bodyclose // Dial closes it.
	require.NoError(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	await := func(kind string) testkit.JSON {
		for {
			_, text, err := socket.Read(t.Context())
			require.NoError(t, err)
			if message := testkit.ParseJSON(t, string(text)); message.Text("/type") != "ping" {
				require.Equal(t, kind, message.Text("/type"), "%s", text)
				return message
			}
		}
	}
	require.NoError(t, wsjson.Write(t.Context(), socket, testkit.Vars{"type": "connection_init"}))
	await("connection_ack")
	require.NoError(t, wsjson.Write(t.Context(), socket,
		testkit.Vars{"type": "subscribe", "id": "1", "payload": testkit.Vars{"query": query, "variables": vars}}))
	return func() testkit.JSON { return await("next").At("/payload/data") }
}

func TestDiffAndDryRun(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		live := s.Publish(`{"tools": {"awl": {"weight": 1, "old": true}, "saw": {}}, "makers": {"ida": {}}}`)
		dir := packageOnDisk(t, `{"tools": {"awl": {"weight": 1.50, "tags": ["\u001b[2J"]}, "adze": {}}, "makers": {"ida": {}}}`)
		shown := succeeded(t, s.Run("publish", dir, "--dry-run"))
		require.Equal(t, shown, succeeded(t, s.Run("diff", dir)))
		s.Admin.Query(`{ setting(key: "game") { revisions { totalCount } } }`, nil).Is("/setting/revisions/totalCount", "1")

		staged := succeededJSON(t, s.Run("publish", dir, "--channel", "staging", "--json")).Text("/revision")
		require.Equal(t, `+ tools/adze  (base: tools.json)
~ tools/awl
    - /old: true  (base: tools.json)
    + /tags: ["\u001B[2J"]  (base: tools.json)
    ~ /weight: 1 -> 1.50  (base: tools.json)
- tools/saw  (base: tools.json)
! breaking: Tool.old was removed
! breaking: Tool.weight changed from Int to Float
1 added, 1 removed, 1 changed: `+live[:12]+" -> "+staged[:12]+"\n", shown)
		require.Equal(t, shown, succeeded(t, s.Run("diff", live[:8], "staging")))
		require.Contains(t, succeeded(t, s.Run("diff", "live", "staging", "--limit", "1")), "and 2 more")
		require.Contains(t, succeeded(t, s.Run("diff", dir, "--channel", "staging")), "No content differs")

		const query = `query($from: String!) { setting(key: "game") { revision { diff(from: $from) {
			artifacts { path change } definitions(kind: "Tools", first: 1) {
				totalCount nodes { key change hashAfter fields { before origin { package { key } } } } }
		} } } }`
		s.Admin.Query(query, testkit.Vars{"from": staged}).
			Is("/setting/revision/diff", `{"artifacts": [{"path": "tools/all.json", "change": "CHANGED"}],
			"definitions": {"totalCount": 3, "nodes": [{"key": "adze", "change": "REMOVED", "hashAfter": null,
				"fields": [{"before": {}, "origin": {"package": {"key": "base"}}}]}]}}`)
		s.Anyone.Query(query, testkit.Vars{"from": staged}).Is("/setting/revision/diff", "null")
	})
}

func TestADiffLongerThanAPageIsListedWhole(t *testing.T) {
	var tools []string
	for i := range 1100 {
		tools = append(tools, fmt.Sprintf(`"t%d": {}`, i))
	}
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		listed := succeededJSON(t, s.Run("diff", packageOnDisk(t, `{"tools": {`+strings.Join(tools, ",")+`}}`), "--limit", "0", "--json"))
		listed.Is("/from", "null")
		require.Len(t, listed.List("/definitions"), 1100)
		listed.Is("/definitions/1099/key", `"t999"`)
	})
}

func TestReleaseCommands(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first, second := s.PublishEdition("live", 1, ""), s.PublishEdition("staging", 2, "")
		stale := s.Run("release", "staging", "--expected-revision", second)
		require.Equal(t, 1, stale.Status)
		require.Contains(t, stale.Stderr, "VERSION_CONFLICT")
		require.Equal(t, "game on live is now at "+second+"\n",
			succeeded(t, s.Run("release", "staging", "--expected-revision", first[:6], "--note", "go")))
		require.Equal(t, first, succeededJSON(t, s.Run("rollback", "--json")).Text("/release/revision/hash"))

		plan := succeededJSON(t, s.Run("release", second[:12], "--channel", "launch", "--at", "2030-02-01T09:00:00-03:00", "--json")).
			Text("/scheduledRelease/id")
		listed := succeeded(t, s.Run("releases"))
		require.Regexp(t, `live +`+first[:12]+` +current, rollback .*\nlive +`+second[:12]+` .* go\n`, listed)
		require.Regexp(t, `launch +`+second[:12]+` +pending +2030-02-01T12:00:00Z +`+plan, listed)
		succeeded(t, s.Run("release", "--cancel", plan))
		history := succeededJSON(t, s.Run("releases", "--channel", "live", "--limit", "2", "--json"))
		require.Equal(t, []string{first, second}, history.Texts("/releases", "/revision/hash"))
		succeededJSON(t, s.Run("releases", "--json")).Is("/scheduled", "[]")

		for _, misuse := range [][]string{{"release"}, {"release", "staging", "--at", "tomorrow"}, {"release", "staging", "--at", ""},
			{"diff", "live"}} {
			require.Equal(t, 2, s.Run(misuse...).Status, misuse)
		}
		require.Contains(t, s.Run("release", "staging", "--expected-revision", "").Stderr, "VERSION_CONFLICT")
		succeeded(t, s.Run("release", "staging", "--expected-revision", "", "--channel", "qa"))
		for _, twin := range []string{"Live", "QA"} {
			require.Contains(t, s.Run("release", "staging", "--channel", twin).Stderr, "differs only in letter case")
		}
		require.Contains(t, s.Run("release", "stagin").Stderr, "which has live, qa, staging")
		require.Equal(t, first, releasedOnLive(s))
	})
}

func TestWhoReleasedAndWhyStaysWithinTheSetting(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.PublishEdition("live", 1, "")
		s.PublishEdition("live", 2, "")
		s.Admin.Mutate(rollbackMutation, moveInput("note", "the boss leaked"))
		const query = `{ setting(key: "game") { release { actor note restores { channel } } } }`
		own := s.As(model.RoleReader, "game").Query(query, nil).At("/setting/release")
		require.Contains(t, own.Text("/actor"), "admin")
		require.Equal(t, []string{"the boss leaked", "live"}, []string{own.Text("/note"), own.Text("/restores/channel")})
		s.As(model.RoleAdmin, "other").Query(query, nil).Is("/setting/release", `{"actor": "", "note": "", "restores": null}`)
	})
}

func TestAKeyForOtherSettingsReadsNoMoreThanAnyone(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.PublishEdition("live", 1, "")
		own, other := s.As(model.RoleAdmin, "game"), s.As(model.RoleAdmin, "other")
		for _, field := range []string{
			`revision { bundle { document } }`, `releases { totalCount }`, `scheduledReleases { totalCount }`,
			`players { totalCount }`, `trades { totalCount }`, `tradeTotals { totalCount }`, `pendingTrades { totalCount }`,
			`webhooks { totalCount }`, `webhook(key: "a") { key }`, `currencyEndpoint { url }`,
		} {
			query := `{ setting(key: "game") { ` + field + ` } }`
			own.Query(query, nil)
			assert.Equal(t, "UNAUTHENTICATED", s.Anyone.Do(query, nil).Code(), field)
			assert.Equal(t, "FORBIDDEN", other.Do(query, nil).Code(), field)
		}
		other.Query(`{ setting(key: "game") { player(key: "ana") { key } } }`, nil).Is("/setting/player", "null")
	})
}

func TestAPinnedRevisionKeepsItsSourceLanguage(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		files := testkit.Package(t,
			`{"tools": {"saw": {"name": "Serra"}}, "translations": {"en": {"_meta": {"locale": "en"}, "strings": {"Serra": "Saw"}}}}`)
		hash := s.PublishFolder("live", files)
		files["settings/game.json"].Data = []byte(`{"settingId": "game", "sourceLocale": "pt", "packages": [{"packageId": "base"}]}`)
		s.Admin.Mutate(`mutation($files: [FileInput!]!) {
			revisionPublish(input: {files: $files}) { changed diagnostics { code } userErrors { code } } }`,
			testkit.Vars{"files": testkit.Upload(t, files)}).Is("/diagnostics", `[{"code": "SOURCE_LOCALE_PINNED"}]`)

		const saw = `{ sourceLocale definition(kind: "tools", key: "saw") { name(locale: "en") } }`
		s.Anyone.Query(`query($hash: String) { setting(key: "game") { now: revision `+saw+` pinned: revision(hash: $hash) `+saw+` } }`,
			testkit.Vars{"hash": hash}).
			Is("/setting", `{"now": {"sourceLocale": "pt", "definition": {"name": "Saw"}},
				"pinned": {"sourceLocale": "en", "definition": {"name": "Serra"}}}`)
		const typed = `{ tool(key: "saw", locale: "en") { name } }`
		s.Anyone.At("/content/game/graphql").Query(typed, nil).Is("/tool/name", `"Saw"`)
		s.Anyone.At("/content/game/graphql?revision="+hash).Query(typed, nil).Is("/tool/name", `"Serra"`)
	})
}

func TestAFailedPublicationSaysWhyInItsJSON(t *testing.T) {
	s := testkit.Start(t, db.Config{DataDir: t.TempDir()})
	s.Publish(`{"tools": {"awl": {"weight": 1}}}`)
	dir := packageOnDisk(t, `{"tools": {"awl": {"mass": 1}}}`)
	for _, c := range []struct {
		code  string
		flags []string
	}{
		{"VERSION_CONFLICT", []string{"--expected-revision", strings.Repeat("0", 64)}},
		{"BREAKING_CHANGE", []string{"--fail-on-breaking"}},
		{"BREAKING_CHANGE", []string{"--fail-on-breaking", "--dry-run"}},
	} {
		result := s.Run(append([]string{"publish", dir, "--json"}, c.flags...)...)
		cause := testkit.ParseJSON(t, result.Stdout).At("/diagnostics/0")
		require.Equal(t, 1, result.Status, c.flags)
		require.Equal(t, []string{"ERROR", c.code}, []string{cause.Text("/severity"), cause.Text("/code")})
		require.Contains(t, result.Stderr, cause.Text("/message"))
	}
}
