package graph_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/schemadiff"
)

func readSDL(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func TestTheCommittedSDLIsCurrent(t *testing.T) {
	schema, _ := graph.Schema()
	require.True(t, graph.SDL(schema) == readSDL(t, "../schema.graphql"), "schema.graphql is out of date; run: go generate ./graph")
}

func TestNothingThatWasReleasedBreaks(t *testing.T) {
	released, err := gqlparser.LoadSchema(&ast.Source{Input: readSDL(t, "testdata/released.graphql")})
	require.NoError(t, err)
	schema, _ := graph.Schema()
	for _, change := range schemadiff.Compare(released, schema) {
		t.Errorf("%s: %s; keep the old form, with @deprecated, beside the new.", change.Code, change.Message)
	}
}
