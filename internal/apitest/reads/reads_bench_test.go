package reads

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/http/server"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// BenchmarkLayeredList is for profiles. Figures to compare come from tools/bench.
func BenchmarkLayeredList(b *testing.B) {
	query := `{ ruleset(key: "large") { view(layers: ["l0"], locale: "` + rulesettest.Languages[0] + `") { catalog(key: "c0") {
		entries(first: 100) { totalCount nodes { key label summary price { text unit { key } } } } } } } }`
	body, err := json.Marshal(testkit.Vars{"query": query})
	require.NoError(b, err)
	for name, size := range map[string]int64{"cached": server.DefaultLimits.ResponseCache, "uncached": 0} {
		b.Run(name, func(b *testing.B) {
			s := testkit.Start(b, dbtest.SQLite(b), func(c *app.Config) { c.Server.Limits.ResponseCache = size })
			s.ImportRuleset(rulesettest.Pack(rulesettest.Generate(b, "large", rulesettest.Size{Entries: 200, Rules: 1})))
			require.Len(b, s.Anyone.Query(query, nil).List("/ruleset/view/catalog/entries/nodes"), 100)
			client := &http.Client{Transport: &http.Transport{DisableCompression: true}}
			defer client.CloseIdleConnections()
			b.ReportAllocs()
			for b.Loop() {
				request, err := http.NewRequestWithContext(b.Context(), http.MethodPost, s.URL+"/graphql", bytes.NewReader(body))
				require.NoError(b, err)
				request.Header.Set("Content-Type", "application/json")
				response, err := client.Do(request)
				require.NoError(b, err)
				_, err = io.Copy(io.Discard, response.Body)
				require.NoError(b, err)
				require.NoError(b, response.Body.Close())
			}
		})
	}
}
