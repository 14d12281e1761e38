package publishing

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/internal/testkit/corpus"
)

func TestTablesAnswerTypedQueriesAfterInit(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(corpus.Path(t, "corpus/pokeapi/csv"))))
	require.Contains(t, succeeded(t, testkit.Run(t, "init", dir, "--infer")), "Guessed that moves.type_id refers to types: its name fits")
	testkit.Each(t, func(t *testing.T, s *testkit.Server) {
		succeeded(t, s.Run("publish", dir))
		s.Anyone.At("/content/default/graphql").Query(`{ move(key: "85", locale: "fr") { name power type { identifier name } } }`, nil).
			Is("/move", `{"name": "Tonnerre", "power": 90, "type": {"identifier": "electric", "name": "Électrik"}}`)
	})
}
