// Package corpus finds the real-world samples that tests read. They belong to
// other people, so they live beside the repository, in ../shared, not in it.
package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Path returns the path of a file or folder below ../shared. Without it the
// test is skipped, or fails when CI=true.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(ModuleRoot(t)), "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("CI needs the sample ../shared/%s: %v", name, err)
		}
		t.Skipf("the sample ../shared/%s is not beside the repository", name)
	}
	return path
}

// Read returns the contents of a file below ../shared.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, name))
	require.NoError(t, err)
	return data
}

// ModuleRoot returns the folder that holds go.mod.
func ModuleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		require.NotEqual(t, dir, parent, "no go.mod above the working directory")
		dir = parent
	}
}
