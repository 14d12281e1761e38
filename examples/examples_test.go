package examples_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/examples"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
)

func TestTidewrackCompilesWithoutAWarning(t *testing.T) {
	result := compiler.Compile(examples.Tidewrack, compiler.Options{})
	require.Empty(t, result.Diagnostics)
	require.Equal(t, "tidewrack", result.Setting)
	require.NotNil(t, result.Presentation.Launch)

	ferry := result.Snapshot.Definition("wrecks", "marigold")
	require.Equal(t, "tidewrack.storms", result.Snapshot.OriginOf("/depth", ferry.Body.Get("depth")).Package.Key)
	require.Equal(t, "tidewrack.base", result.Snapshot.OriginOf("/name", ferry.Body.Get("name")).Package.Key)
}
