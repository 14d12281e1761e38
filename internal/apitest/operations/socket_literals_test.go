package operations_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAWebsocketTakesAJSONLiteralWithoutVariables(t *testing.T) {
	s := open(t)
	importRuleset(t, s, "Lobo")
	k := connect(t, s.URL+"/graphql", "")
	k.send(vars{"type": "subscribe", "id": "1", "payload": vars{
		"query": `{ ruleset(key: "fen") { view { sheetMigration(document: {v: 1, build: {}, extra: {z: 1.50, a: 2}}) { document } } } }`,
	}})
	require.Contains(t, k.expect("next").String(), `{"z":1.50,"a":2}`)
}
