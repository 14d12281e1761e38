package testkit

import (
	"embed"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

//go:embed operations/*.graphql
var operations embed.FS

// Operation returns one of the operations that the API must serve, from operations/<file>.graphql.
func Operation(t testing.TB, file, name string) string {
	t.Helper()
	source, err := operations.ReadFile("operations/" + file + ".graphql")
	require.NoError(t, err)
	document, err := parser.ParseQuery(&ast.Source{Input: string(source)})
	require.NoError(t, err)
	operation := document.Operations.ForName(name)
	require.NotNil(t, operation, name)
	var text strings.Builder
	formatter.NewFormatter(&text).FormatQueryDocument(&ast.QueryDocument{Operations: ast.OperationList{operation}})
	return text.String()
}
