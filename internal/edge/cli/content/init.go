package content

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/scaffold"
	"github.com/lorekeep/lorekeep/model"
)

// initReport is what `init --json` prints.
type initReport struct {
	Created     []string           `json:"created"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
}

// InitCommand returns `lorekeep init`.
func InitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "init DIR", Short: "Make a folder into a package", Args: cobra.ExactArgs(1),
		Long: "Make a folder into a package. An empty one gets a small working game. Beside existing JSON data,\n" +
			"only package.json and the setting \"default\" are written. Nothing is overwritten.",
	}
	asJSON := cli.JSONFlag(cmd)
	server := cmd.Flags().String("url", "http://"+app.DefaultListen, "the server from which editors fetch the files' JSON Schemas")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		done, err := initialise(args[0], *server)
		if err != nil {
			return err
		}
		if *asJSON {
			return cmp.Or(cli.PrintJSON(cmd.OutOrStdout(), done), cli.PrintDiagnostics(io.Discard, done.Diagnostics))
		}
		for _, name := range done.Created {
			fmt.Fprintf(cmd.OutOrStdout(), "Created %s\n", cli.Printable(name))
		}
		if err := cli.PrintDiagnostics(cmd.ErrOrStderr(), done.Diagnostics); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "It compiles. With a server running, `lorekeep publish` releases it.\n")
		return nil
	}
	return cmd
}

// initialise writes a folder's package, and then compiles it to report any faults in the existing data.
func initialise(dir, server string) (initReport, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return initReport{}, err
	}
	files, diagnostics := scaffold.Plan(os.DirFS(dir), scaffold.Options{Name: filepath.Base(absolute), Server: server})
	done := initReport{Created: []string{}, Diagnostics: (&Build{Roots: []string{"."}, typed: []string{dir}}).Located(diagnostics)}
	if files == nil {
		return done, nil
	}
	for _, file := range files {
		name := filepath.Join(dir, file.Path)
		if err := cli.CreateFile(name, file.Data); err != nil {
			return done, err
		}
		done.Created = append(done.Created, name)
	}
	b, err := (&PackageSource{Setting: "default", Limits: &compiler.DefaultLimits}).Compile([]string{dir})
	if err != nil {
		return done, err
	}
	done.Diagnostics = append(done.Diagnostics, b.Diagnostics...)
	return done, nil
}
