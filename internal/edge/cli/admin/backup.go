package admin

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/archive"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/model"
)

// standardStream stands for standard input or output, in place of a file.
const standardStream = "-"

// BackupCommand returns `lorekeep backup`.
func BackupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Write the whole database to one file, while servers keep running", Args: cobra.ExactArgs(1),
		Long: "Write the whole database, as of one instant, to a new file that only you can read: it holds secrets.\n" +
			"Servers may keep running. A FILE of - is standard output.",
		Example: "  lorekeep backup monday.backup",
	}
	database, asJSON := databaseFlags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var written db.Archived
		write := func(out io.Writer) (err error) {
			written, err = db.Backup(cmd.Context(), *database, out, archive.Header{CreatedAt: model.SystemClock(), Lorekeep: cli.Version()})
			return err
		}
		if args[0] == standardStream {
			return write(cmd.OutOrStdout())
		}
		if err := createWhole(args[0], write); err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), written)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %d rows of schema version %d to %s.\n", written.Rows, written.SchemaVersion, args[0])
		return nil
	}
	return cmd
}

// createWhole makes a new file with mode 0600, which gets its name only once it is complete and on disk.
func createWhole(path string, write func(io.Writer) error) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists, and a backup overwrites nothing; choose another name", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// RestoreCommand returns `lorekeep restore`.
func RestoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore FILE", Short: "Fill an empty database from a backup", Args: cobra.ExactArgs(1),
		Long: "Fill an empty database from a backup, all or nothing. The backup may be of either database, and from any earlier version.\n" +
			"A FILE of - is standard input.",
		Example: "  lorekeep restore monday.backup --data-dir restored",
	}
	database, asJSON := databaseFlags(cmd), cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in := cmd.InOrStdin()
		if args[0] != standardStream {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			in = file
		}
		restored, err := db.Restore(cmd.Context(), *database, in)
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd.OutOrStdout(), restored)
		}
		fmt.Fprintf(cmd.OutOrStdout(),
			"Restored %d rows, as of %s.\nThe keys of that time work. admin.key is not in a backup: copy it, or run `lorekeep key recover`.\n",
			restored.Rows, restored.CreatedAt.Format(time.RFC3339))
		return nil
	}
	return cmd
}
