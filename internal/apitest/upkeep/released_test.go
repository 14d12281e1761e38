package upkeep

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/examples"
	"github.com/lorekeep/lorekeep/internal/edge/cli/root"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

const (
	releasedCommands = "testdata/released/commands.txt"
	// releasedPackages holds the example game as each release had it, in a file named by its revision.
	releasedPackages = "testdata/released/packages"
)

// commandLines has a line for each command, and one for each of its flags.
func commandLines(command *cobra.Command) []string {
	lines := []string{command.CommandPath()}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		lines = append(lines, command.CommandPath()+" --"+flag.Name)
		if flag.Shorthand != "" {
			lines = append(lines, command.CommandPath()+" -"+flag.Shorthand)
		}
	})
	for _, below := range command.Commands() {
		lines = append(lines, commandLines(below)...)
	}
	return lines
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	requireReleasedLines(t, releasedCommands, commandLines(root.Command()))
}

// requireReleasedLines fails for each line of a record that current lacks. With -freeze it then adds the new lines to the record.
func requireReleasedLines(t *testing.T, record string, current []string) {
	released, err := os.ReadFile(record)
	if !*freeze {
		require.NoError(t, err)
	}
	for line := range strings.Lines(string(released)) {
		line = strings.TrimSpace(line)
		if !slices.Contains(current, line) {
			t.Errorf("`%s` was released; keep it, as deprecated, beside what replaces it", line)
		}
	}
	if *freeze && !t.Failed() {
		require.NoError(t, os.MkdirAll(filepath.Dir(record), 0o755))
		require.NoError(t, os.WriteFile(record, []byte(strings.Join(slices.Sorted(slices.Values(current)), "\n")+"\n"), 0o644))
	}
}

func TestReleasedPackagesKeepTheirRevision(t *testing.T) {
	s := testkit.Start(t, dbtest.SQLite(t))
	if *freeze {
		var file bytes.Buffer
		packed := zip.NewWriter(&file)
		require.NoError(t, packed.AddFS(examples.Tidewrack))
		require.NoError(t, packed.Close())
		require.NoError(t, os.MkdirAll(releasedPackages, 0o755))
		require.NoError(t,
			os.WriteFile(filepath.Join(releasedPackages, s.PublishFolder(model.LiveChannel, examples.Tidewrack)+".zip"), file.Bytes(), 0o644))
	}
	files, err := os.ReadDir(releasedPackages)
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		packages, err := zip.OpenReader(filepath.Join(releasedPackages, file.Name()))
		require.NoError(t, err)
		require.Equal(t, file.Name(), s.PublishFolder(model.LiveChannel, packages)+".zip")
		require.NoError(t, packages.Close())
	}
}
