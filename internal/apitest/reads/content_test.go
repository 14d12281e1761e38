package reads

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const tinyContent = `{
	"tools": {
		"awl": {"name": "Awl", "weight": 1.50, "tags": ["Sharp"]},
		"Saw": {"name": "Saw", "Tags": ["sharp"], "maker": "ida"},
		"mallet": {"name": "Mallet"}
	},
	"makers": {"ida": {"name": "Ida"}},
	"kinds": {"tools": {"references": [{"path": "maker", "kind": "makers"}]}},
	"translations": {"fr": {"_meta": {"locale": "fr"}, "strings": {"Awl": "Alêne"}}}
}`

const currentRevisionQuery = `query($channel: String, $hash: String) {
	setting(key: "game", channel: $channel) { revision(hash: $hash) { hash } } }`

func TestDefinitionsArePagedAndFiltered(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		find := func(arguments string) testkit.JSON {
			return s.Anyone.Query(`{ setting(key: "game") { revision { definitions(`+arguments+`) {
				totalCount nodes { key } edges { cursor } pageInfo { hasNextPage endCursor }
			} } } }`, nil).At("/setting/revision/definitions")
		}
		first := find(`kind: "TOOLS", first: 2`)
		require.Equal(t, []string{"Saw", "awl"}, first.Texts("/nodes", "/key"))
		require.Equal(t, 3, first.Int("/totalCount"))
		require.Equal(t, first.Text("/edges/1/cursor"), first.Text("/pageInfo/endCursor"))
		last := find(fmt.Sprintf(`kind: "tools", first: 2, after: %q`, first.Text("/pageInfo/endCursor")))
		require.Equal(t, []string{"mallet"}, last.Texts("/nodes", "/key"))
		last.Is("/pageInfo/hasNextPage", "false")

		for arguments, want := range map[string][]string{
			`tag: "SHARP"`:                  {"Saw", "awl"},
			`keys: ["mallet", "ida", "x"]`:  {"ida", "mallet"},
			`search: "alene", locale: "fr"`: {"awl"},
			`kind: "nothing"`:               nil,
		} {
			require.Equal(t, want, find(arguments).Texts("/nodes", "/key"), arguments)
		}
		require.Equal(t, "BAD_USER_INPUT", s.Anyone.Do(`{ settings(after: "nonsense") { totalCount } }`, nil).Code())
	})
}

func TestADefinitionReadsAsWrittenOrTranslated(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		s.Restart()
		const query = `query($locale: Locale) { setting(key: "game") { revision {
			awl: definition(kind: "tools", key: "awl") { name(locale: $locale) body(locale: $locale) }
			saw: definition(kind: "tools", key: "Saw") { references { pointer target { key } } }
		} } }`
		french := s.Anyone.WithHeader("Accept-Language", "de;q=0.9, fr-CA;q=0.5")
		require.Equal(t, `{"name":"Alêne","tags":["Sharp"],"weight":1.50}`, french.Query(query, nil).Text("/setting/revision/awl/body"))
		english := french.Query(query, testkit.Vars{"locale": "EN_gb"})
		english.Is("/setting/revision/awl/name", `"Awl"`)
		english.Is("/setting/revision/saw/references", `[{"pointer": "/maker", "target": {"key": "ida"}}]`)
		require.Equal(t, "BAD_USER_INPUT", french.Do(query, testkit.Vars{"locale": "not a tag"}).Code())
	})
}

func TestARefusedPublicationLeavesTheRelease(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		hash := s.Publish(tinyContent)
		broken := testkit.Package(t, tinyContent)
		broken["makers.json"] = &fstest.MapFile{Data: []byte("{\n  \"ida\": nope\n}")}
		refused := s.Admin.Try(testkit.PublishMutation, testkit.Vars{"input": testkit.Vars{"files": testkit.Upload(t, broken)}})
		require.Equal(t, "COMPILE_FAILED", refused.Refusal())
		require.Equal(t, "makers.json:2:10",
			refused.Text("/diagnostics/0/file")+":"+refused.Text("/diagnostics/0/line")+":"+refused.Text("/diagnostics/0/column"))

		for _, file := range []testkit.Vars{{"path": "../x.json", "text": "{}"}, {"path": "x.json"}, {"path": "x.json", "base64": "!"}} {
			require.Equal(t, "INVALID_INPUT", s.Admin.Try(testkit.PublishMutation,
				testkit.Vars{"input": testkit.Vars{"files": []testkit.Vars{file}}}).Refusal())
		}
		require.Equal(t, hash, s.Anyone.Query(currentRevisionQuery, nil).Text("/setting/revision/hash"))
	})
}

func TestTheSameContentIsStoredOnce(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		first := s.Publish(tinyContent)
		again := s.Admin.Mutate(testkit.PublishMutation,
			testkit.Vars{"input": testkit.Vars{"files": testkit.Upload(t, testkit.Package(t, tinyContent))}})
		again.Is("/changed", "false")
		second := s.Publish(strings.Replace(tinyContent, "Mallet", "Maul", 1))
		require.Equal(t, first, s.Publish(tinyContent))

		revisions := s.Anyone.Query(`{ setting(key: "game") { revisions { totalCount nodes { hash } } } }`, nil).At("/setting/revisions")
		require.Equal(t, []string{first, second}, revisions.Texts("/nodes", "/hash"))
		require.Equal(t, 2, revisions.Int("/totalCount"))
	})
}

func TestRevisionsOutliveATinyCache(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		var hashes []string
		for i := range 5 {
			hashes = append(hashes, s.Publish(fmt.Sprintf(`{"tools": {"awl": {"weight": %d}}}`, i)))
		}
		for i, hash := range hashes {
			require.Equal(t, i, s.Anyone.Query(`query($hash: String) { setting(key: "game") { revision(hash: $hash) {
				definition(kind: "tools", key: "awl") { body } } } }`, testkit.Vars{"hash": hash}).Int("/setting/revision/definition/body/weight"))
		}
	}, func(c *app.Config) { c.Publishing.CacheBytes = 64 })
}

func TestWhatWasNeverLiveIsHiddenFromThePublic(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		secret := s.PublishFolder("staging", testkit.Package(t, `{"tools": {"laser": {}}}`))
		id := s.Admin.Query(`{ setting(key: "game", channel: "staging") { revision { id } } }`, nil).Text("/setting/revision/id")
		const query = `query($hash: String, $id: ID!, $forged: ID!) {
			staging: setting(key: "game", channel: "staging") { key }
			live: setting(key: "game", channel: "live") { revision(hash: $hash) { hash } revisions { nodes { hash } } channels { channel } }
			settings(allChannels: true) { nodes { revision { hash } } }
			node(id: $id) { ... on Revision { hash } }
			forged: node(id: $forged) { ... on Revision { hash } }
		}`
		vars := testkit.Vars{"hash": secret, "id": id, "forged": model.NewID("Revision", "game", "live", secret)}
		tester := s.PlayerIn(model.World{Setting: "game", Channel: "staging"}, "qa")
		for _, insider := range []testkit.Client{s.As(model.RoleReader), tester} {
			require.Equal(t, 5, strings.Count(insider.Query(query, vars).String(), secret))
		}
		for _, outsider := range []testkit.Client{s.Anyone, s.Player("ann"), s.As(model.RoleAdmin, "other")} {
			seen := outsider.Query(query, vars).String()
			require.NotContains(t, seen, secret)
			require.NotContains(t, seen, `"channel":"staging"`)
		}
		require.Equal(t, secret, tester.Query(currentRevisionQuery, nil).Text("/setting/revision/hash"), "a token's channel is the default")
	})
}

func TestNodesRefetch(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(tinyContent)
		data := s.Admin.Query(`{ viewer { apiKey { id } } setting(key: "game") {
			id release { id } player(key: "ann") { id } revision { id definition(kind: "tools", key: "awl") { id } } } }`, nil)
		for _, pointer := range []string{"/viewer/apiKey", "/setting", "/setting/release", "/setting/player", "/setting/revision",
			"/setting/revision/definition"} {
			id := data.Text(pointer + "/id")
			require.Equal(t, id, s.Admin.Query(`query($id: ID!) { node(id: $id) { id } }`, testkit.Vars{"id": id}).Text("/node/id"))
		}
		for _, id := range []string{"?", model.NewID("Revision"), data.Text("/viewer/apiKey/id"), data.Text("/setting/player/id")} {
			s.Anyone.Query(`query($id: ID!) { node(id: $id) { id } }`, testkit.Vars{"id": id}).Is("/node", "null")
		}
	})
}

func TestTheDemoChangesNothingTheSecondTime(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		const query = `{ settings(playable: true) { nodes { key release { id } } } auditLog { totalCount } }`
		before := s.Admin.Query(query, nil)
		require.Equal(t, []string{"tidewrack"}, before.Texts("/settings/nodes", "/key"))
		s.Restart()
		require.Equal(t, before.String(), s.Admin.Query(query, nil).String())
	}, func(c *app.Config) { c.Demo = true })
}
