package reads

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const twoTools = `{"tools": {"awl": {"name": "Awl", "size": 1}, "saw": {"name": "Saw", "size": 2}}}`

func TestANullVariableIsRefusedWhereNullIsNotAllowed(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(twoTools)
		null := testkit.Vars{"v": nil}
		for _, query := range []string{
			`query($v: Int) { setting(key: "game") { shops(first: $v) { totalCount } } }`,
			`query($v: Int = 5) { ...F } fragment F on Query { settings(first: $v) { totalCount } }`,
			`query($v: String = "game") { setting(key: $v) { key } }`,
			`query($v: String = "awl") { setting(key: "game") { revision { definitions(keys: [$v]) { totalCount } } } }`,
			`query($v: Boolean) { ruleset(key: "x") { view { items(sort: {by: LABEL, descending: $v}) { totalCount } } } }`,
			`query($v: Boolean = true) { server @include(if: $v) { version } }`,
			`mutation($v: Int) { storagePrune(input: {olderThanDays: $v}) { deliveryCount } }`,
			`mutation($v: Boolean) { storagePrune(input: {dryRun: $v}) { deliveryCount } }`,
		} {
			refused := s.Admin.Do(query, null)
			require.Equal(t, "BAD_USER_INPUT", refused.Code(), query)
			require.Contains(t, refused.Message(), "$v is null")
			require.NotContains(t, refused.Body, `"data"`, "nothing ran")
			s.Admin.Query(query, nil)
		}
		require.Equal(t, "GRAPHQL_VALIDATION_FAILED", s.Admin.Do(`mutation($v: StoragePruneInput!) { storagePrune(input: $v) { deliveryCount } }`,
			testkit.Vars{"v": testkit.Vars{"dryRun": nil}}).Code())
		s.Admin.Query(`query($v: String) { settings(after: $v) { totalCount } }`, null)
		for _, query := range []string{
			`query($v: String = "awl") { tool(key: $v) { name } }`,
			`query($v: Int = 1) { tools(where: {size: {in: [$v]}}) { totalCount } }`,
			`query($v: Boolean = true) { _revision @skip(if: $v) }`,
		} {
			require.Equal(t, "BAD_USER_INPUT", s.Anyone.At(typedRoute).Do(query, null).Code(), query)
		}
	})
}

func TestAWholeNumberIsAnIntHoweverItIsWritten(t *testing.T) {
	const (
		main  = `query($n: Int!) { setting(key: "game") { revision { definitions(first: $n) { nodes { key } } } } }`
		typed = `query($n: Int, $f: _IntFilter) { tools(first: $n, where: {size: $f}) { nodes { _key } } }`
		prune = `mutation($in: StoragePruneInput!) { storagePrune(input: $in) { deliveryCount } }`
	)
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(twoTools)
		for _, written := range []string{"1.0", "1e0", "10E-1", `"1"`} {
			require.Len(t, s.Anyone.Query(main, testkit.Vars{"n": json.RawMessage(written)}).List("/setting/revision/definitions/nodes"), 1)
		}
		two, fraction := json.Number("2.0"), testkit.Vars{"n": json.Number("1.5")}
		s.Admin.Query(prune, testkit.Vars{"in": testkit.Vars{"keepRollbacks": two}})
		s.Anyone.At(typedRoute).Query(typed, testkit.Vars{"n": two, "f": testkit.Vars{"in": []any{two}}}).Is("/tools/nodes", `[{"_key": "saw"}]`)
		require.Equal(t, "GRAPHQL_VALIDATION_FAILED", s.Anyone.Do(main, fraction).Code())
		require.Equal(t, "GRAPHQL_VALIDATION_FAILED", s.Anyone.At(typedRoute).Do(typed, fraction).Code())
	})
}

func TestAClientThatAlsoTakesStreamsGetsCachedJSON(t *testing.T) {
	const urql = "application/graphql-response+json, application/graphql+json, application/json, text/event-stream, multipart/mixed"
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.Publish(twoTools)
		for _, route := range []string{"/graphql", typedRoute} {
			s.Anyone.At(route).Query(`{ __typename }`, nil)
			for _, accept := range []string{urql, "text/event-stream;q=0, */*"} {
				answer := s.Anyone.At(route).WithHeader("Accept", accept).Do(`{ __typename }`, nil)
				answer.Is("/data/__typename", `"Query"`)
				require.Equal(t, "Lorekeep; hit", answer.Header.Get("Cache-Status"))
			}
		}
		refused := s.Anyone.WithHeader("Accept", "text/event-stream;q=0").
			Do(`subscription { stockChanged(setting: "game", shop: "s") { id } }`, nil)
		require.Contains(t, refused.Message(), "a subscription needs a websocket")
	})
}

func TestDeferredFieldsAreInTheOneResponse(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		s.PublishEdition(model.LiveChannel, 1, "Reef")
		const query = `query($later: Boolean = true) {
			setting(key: "game") { key ... @defer(if: $later) { displayName } ...F @defer(label: "f") } }
			fragment F on Setting { revision { ... @defer { kinds { key } } } }`
		const want = `{"key": "game", "displayName": "Reef", "revision": {"kinds": [{"key": "tools"}]}}`
		s.Anyone.Query(query, nil).Is("/setting", want)
		stream := s.Anyone.Subscribe(query, nil)
		defer stream.Close()
		first, _ := stream.Receive()
		first.Is("/data/setting", want)
		_, more := stream.Receive()
		require.False(t, more)
		s.Anyone.At(typedRoute).Query(`{ tool(key: "awl") { ... @defer { edition } } }`, nil).Is("/tool/edition", "1")
	})
}

func TestAnUploadWithoutTheRoleIsRefusedForTheRole(t *testing.T) {
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		upload := func(bytes int) testkit.Vars {
			return testkit.Vars{"input": testkit.Vars{"files": []testkit.Vars{{"path": "a", "base64": strings.Repeat("A", bytes)}}}}
		}
		reader, large := s.As(model.RoleReader), upload(1<<20)
		// This is more than a connection's buffers hold, so the client is still sending when it is refused.
		refused := reader.Do(testkit.PublishMutation, upload(8<<20))
		require.Equal(t, http.StatusForbidden, refused.Status)
		require.Equal(t, "Mutation.revisionPublish needs a key with the role AUTHOR or EDITOR or TRANSLATOR", refused.Message())
		require.Equal(t, "UNAUTHENTICATED", s.Anyone.Do(testkit.PublishMutation, large).Code())
		require.Contains(t, reader.Do(`{ __typename }`, large).Message(), "--max-request-bytes")
	})
}
